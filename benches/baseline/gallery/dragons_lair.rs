//! Four heroes and a dragon, in a line of three zones.

use fastrand::Rng;

const RANGER: usize = 2;
const WIZARD: usize = 3;
const DRAGON: usize = 4;

const AC: [i32; 5] = [18, 18, 15, 12, 18];
const DEX: [i32; 5] = [0, 0, 4, 2, 1];
/// The bonus to hit, and the count and sides of the dice, and what is added to them.
const WEAPONS: [[i32; 4]; 5] =
    [[7, 2, 6, 4], [7, 2, 6, 4], [7, 1, 8, 4], [7, 2, 10, 0], [8, 2, 8, 4]];

struct Lair<'r> {
    rng: &'r mut Rng,
    health: [i32; 5],
    zone: [i32; 5],
    has_reacted: [bool; 5],
    slots: u32,
    has_breath: bool,
}

impl Lair<'_> {
    fn dice(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.rng.i32(1..=sides)).sum()
    }

    fn attack(&mut self, me: usize, target: usize) {
        let ([bonus, count, sides, plus], roll) = (WEAPONS[me], self.dice(1, 20));
        let cover = if self.zone[target] == 0 { 2 } else { 0 };
        if roll == 20 || roll > 1 && roll + bonus >= AC[target] + cover {
            self.health[target] -= self.dice(count * (1 + roll / 20), sides) + plus;
        }
    }

    fn save_for_half(&mut self, target: usize, dc: i32, full: i32) {
        let has_saved = self.dice(1, 20) + DEX[target] >= dc;
        self.health[target] -= if has_saved { full / 2 } else { full };
    }

    fn heroes(&self) -> impl Iterator<Item = usize> + use<> {
        let health = self.health;
        (0..DRAGON).filter(move |&hero| health[hero] > 0)
    }

    /// Says whether it got there alive.
    fn walk(&mut self, me: usize, to: i32) -> bool {
        while self.zone[me] != to && self.health[me] > 0 {
            for &foe in if me == DRAGON { &[0, 1][..] } else { &[DRAGON] } {
                let is_there = self.health[foe] > 0 && self.zone[foe] == self.zone[me];
                if is_there && !std::mem::replace(&mut self.has_reacted[foe], true) {
                    self.attack(foe, me);
                }
            }
            self.zone[me] += (to - self.zone[me]).signum();
        }
        self.health[me] > 0
    }

    fn hero(&mut self, me: usize) {
        let (here, there) = (self.zone[me], self.zone[DRAGON]);
        let zones = [here, here - 1, here + 1].into_iter().filter(|zone| (0..3).contains(zone));
        let away = if me == RANGER { -1 } else { 1 };
        let to = zones.min_by_key(|zone| away * (zone - there).abs()).unwrap();
        if me == WIZARD && self.slots > 0 {
            self.slots -= 1;
            let full = self.dice(8, 6);
            self.save_for_half(DRAGON, 15, full);
        } else if me == WIZARD {
            self.attack(me, DRAGON);
        } else if self.walk(me, to) && (me == RANGER || to == there) {
            (0..2).for_each(|_| self.attack(me, DRAGON));
        }
    }

    fn dragon(&mut self) {
        let (zone, here) = (self.zone, self.zone[DRAGON]);
        if self.has_breath || self.dice(1, 6) >= 5 {
            let crowd = |hero: usize| self.heroes().filter(|&it| zone[it] == zone[hero]).count();
            let most = self.heroes().map(crowd).max().unwrap();
            let fullest: Vec<_> = self.heroes().filter(|&hero| crowd(hero) == most).collect();
            let there = zone[fullest[self.rng.usize(..fullest.len())]];
            self.has_breath = false;
            if self.walk(DRAGON, here.clamp(there - 1, there + 1)) {
                let (full, caught) =
                    (self.dice(7, 6), self.heroes().filter(|&it| zone[it] == there));
                caught.for_each(|hero| self.save_for_half(hero, 14, full));
            }
            return;
        }
        let weakest = self.heroes().min_by_key(|&hero| self.health[hero]).unwrap();
        for _ in 0..if self.walk(DRAGON, zone[weakest]) { 2 } else { 0 } {
            let beside = self.heroes().filter(|&hero| zone[hero] == zone[weakest]);
            if let Some(target) = beside.min_by_key(|&hero| self.health[hero]) {
                self.attack(DRAGON, target);
            }
        }
    }
}

pub fn party_wins(rng: &mut Rng) -> bool {
    let mut order = [0, 1, 2, 3, 4].map(|me| (-rng.i32(1..=20) - DEX[me], rng.u32(..), me));
    order.sort_unstable();
    let (health, zone) = ([44, 44, 40, 32, 170], [0, 0, 0, 0, 2]);
    let mut lair = Lair { rng, health, zone, has_reacted: [false; 5], slots: 2, has_breath: true };
    for &(.., me) in order.iter().cycle() {
        lair.has_reacted[me] = false;
        match me {
            _ if lair.health[DRAGON] <= 0 || lair.heroes().next().is_none() => break,
            DRAGON => lair.dragon(),
            _ if lair.health[me] > 0 => lair.hero(me),
            _ => {}
        }
    }
    lair.health[DRAGON] <= 0
}
