//! A knight and two mages against two imps and a wyrm, with turns by speed.

use std::ops::Range;

use fastrand::Rng;

const KNIGHT: usize = 0;
const BLACK_MAGE: usize = 1;
const WHITE_MAGE: usize = 2;
const WYRM: usize = 5;
const PARTY: Range<usize> = 0..3;
const IMPS: Range<usize> = 3..5;
const MONSTERS: Range<usize> = 3..6;

const MAX_HEALTH: [i32; 6] = [420, 190, 210, 110, 110, 1250];
const SPEED: [i32; 6] = [40, 50, 45, 60, 60, 45];
const STRENGTH: [i32; 6] = [55, 15, 15, 26, 26, 85];

#[derive(Default)]
struct Cave {
    health: [i32; 6],
    mp: [i32; 6],
    /// The turns for which each is still slowed, and the knight still provokes.
    slowed: [i32; 6],
    provoking: i32,
    wyrm_turns: i32,
}

pub fn party_wins(rng: &mut Rng) -> bool {
    let mut cave = Cave { health: MAX_HEALTH, mp: [0, 48, 40, 0, 0, 18], ..Cave::default() };
    let mut gauges = [0; 6];
    loop {
        for at in cave.standing(0..6) {
            gauges[at] += SPEED[at] - if cave.slowed[at] > 0 { 15 } else { 0 };
        }
        while let Some(actor) =
            cave.standing(0..6).filter(|&at| gauges[at] >= 50).min_by_key(|&at| -gauges[at])
        {
            gauges[actor] -= 50;
            cave.slowed[actor] -= 1;
            cave.act(actor, rng);
            let party_stands = cave.standing(PARTY).next().is_some();
            if !party_stands || cave.standing(MONSTERS).next().is_none() {
                return party_stands;
            }
        }
    }
}

/// From 90% to 110% of `power`, to the nearest point.
fn vary(power: i32, rng: &mut Rng) -> i32 {
    (power * rng.i32(90..=110) + 50) / 100
}

impl Cave {
    fn standing(&self, side: Range<usize>) -> impl Iterator<Item = usize> + Clone + use<> {
        let health = self.health;
        side.filter(move |&at| health[at] > 0)
    }

    fn weakest(&self, among: impl Iterator<Item = usize>) -> Option<usize> {
        among.min_by_key(|&at| self.health[at])
    }

    fn pays(&mut self, actor: usize, cost: i32) -> bool {
        let can = self.mp[actor] >= cost;
        self.mp[actor] -= if can { cost } else { 0 };
        can
    }

    fn act(&mut self, actor: usize, rng: &mut Rng) {
        let fallen = self.weakest(PARTY.filter(|&at| self.health[at] <= 0));
        let hurt =
            self.weakest(self.standing(PARTY).filter(|&at| 2 * self.health[at] < MAX_HEALTH[at]));
        self.wyrm_turns += i32::from(actor == WYRM);
        if actor == KNIGHT && self.provoking == 0 {
            self.provoking = 3;
        } else if actor == BLACK_MAGE && self.pays(actor, 6) {
            let target = self.weakest(self.standing(IMPS)).unwrap_or(WYRM);
            self.health[target] -= 2 * vary(60, rng);
        } else if let Some(ally) = fallen.filter(|_| actor == WHITE_MAGE && self.pays(actor, 12)) {
            self.health[ally] = (MAX_HEALTH[ally] + 2) / 4;
        } else if let Some(ally) = hurt.filter(|_| actor == WHITE_MAGE && self.pays(actor, 5)) {
            self.health[ally] = MAX_HEALTH[ally].min(self.health[ally] + 100);
        } else if actor == WYRM && self.wyrm_turns % 3 == 0 && self.pays(actor, 6) {
            for target in self.standing(PARTY) {
                self.health[target] -= vary(45, rng);
                self.slowed[target] = 3;
            }
        } else {
            self.provoking -= i32::from(actor == KNIGHT);
            self.attack(actor, rng);
        }
    }

    fn attack(&mut self, actor: usize, rng: &mut Rng) {
        let mut party = self.standing(PARTY);
        let target = if PARTY.contains(&actor) {
            self.weakest(self.standing(MONSTERS))
        } else if self.provoking > 0 && self.health[KNIGHT] > 0 {
            Some(KNIGHT)
        } else {
            party.nth(rng.usize(..party.clone().count()))
        };
        if let Some(target) = target.filter(|_| rng.u8(..10) < 9) {
            let damage = vary(STRENGTH[actor], rng);
            let is_in_front = target == KNIGHT || target == WYRM;
            self.health[target] -= if is_in_front { damage } else { (damage + 1) / 2 };
        }
    }
}
