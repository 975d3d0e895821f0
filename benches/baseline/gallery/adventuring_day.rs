//! A fighter, a cleric and a wizard meet three groups of orcs and hell hounds, by d20 rules.

use fastrand::Rng;

const FIGHTER: usize = 0;
const CLERIC: usize = 1;
const WIZARD: usize = 2;
const PARTY: usize = 3;

#[derive(Clone, Copy, Default)]
struct Creature {
    health: i32,
    max_health: i32,
    ac: i32,
    dex: i32,
    to_hit: i32,
    /// How many dice its weapon has, their sides, and what is added.
    weapon: (i32, i32, i32),
    resists_fire: bool,
    /// Fireballs or breaths.
    blasts: i32,
    slots: i32,
    hit_dice: i32,
    saves: i32,
    failures: i32,
    blessed: bool,
    shielded: bool,
}

fn creature(health: i32, ac: i32, dex: i32, to_hit: i32, weapon: (i32, i32, i32)) -> Creature {
    Creature {
        health,
        max_health: health,
        ac,
        dex,
        to_hit,
        weapon,
        hit_dice: 5,
        ..Creature::default()
    }
}

/// The party is first among `all`. The cleric is blessed for as long as she concentrates.
struct Day<'r> {
    all: Vec<Creature>,
    rng: &'r mut Rng,
}

pub fn party_wins(rng: &mut Rng) -> bool {
    let orc = creature(15, 13, 1, 5, (1, 12, 3));
    let hound = Creature { resists_fire: true, blasts: 1, ..creature(45, 15, 1, 5, (2, 6, 3)) };
    let all = vec![
        creature(44, 18, 1, 7, (2, 6, 4)),
        Creature { resists_fire: true, slots: 5, ..creature(38, 18, 0, 5, (1, 8, 2)) },
        Creature { blasts: 2, slots: 3, ..creature(27, 12, 2, 7, (2, 10, 0)) },
    ];
    let mut day = Day { all, rng };
    [&[orc; 6][..], &[hound; 2], &[hound, orc, orc, orc]].into_iter().all(|enemies| {
        let is_won = day.fight(enemies);
        day.rest();
        is_won
    })
}

impl Day<'_> {
    fn roll(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.rng.i32(1..=sides)).sum()
    }

    fn foes(&self, of: usize) -> impl Iterator<Item = usize> {
        let side = if of < PARTY { PARTY..self.all.len() } else { 0..PARTY };
        side.filter(|&at| self.all[at].health > 0)
    }

    /// Its standing enemies, in the order in which it would pick them.
    fn targets(&mut self, of: usize) -> Vec<usize> {
        let mut foes: Vec<usize> = self.foes(of).collect();
        if of < PARTY {
            foes.sort_by_key(|&at| self.all[at].health);
        } else {
            self.rng.shuffle(&mut foes);
        }
        foes
    }

    fn fight(&mut self, enemies: &[Creature]) -> bool {
        self.all.splice(PARTY.., enemies.iter().copied());
        let initiative =
            |at: usize| (-self.rng.i32(1..=20) - self.all[at].dex, self.rng.u32(..), at);
        let mut order: Vec<(i32, u32, usize)> = (0..self.all.len()).map(initiative).collect();
        order.sort_unstable();
        let decisive = order.iter().cycle().find(|&&(.., actor)| {
            self.take_turn(actor);
            self.foes(actor).next().is_none()
        });
        decisive.is_some_and(|&(.., actor)| actor < PARTY)
    }

    fn rest(&mut self) {
        for (one, con) in self.all.iter_mut().zip([3, 2, 1]) {
            while one.health > 0 && 2 * one.health <= one.max_health && one.hit_dice > 0 {
                one.hit_dice -= 1;
                one.health = one.max_health.min(one.health + self.rng.i32(1..=8) + con);
            }
        }
    }

    fn take_turn(&mut self, actor: usize) {
        let me = self.all[actor];
        if me.health <= 0 {
            return self.death_save(actor);
        }
        self.all[actor].shielded = false;
        let can_rise = |&at: &usize| self.all[at].health <= 0 && self.all[at].failures < 3;
        let dying = (0..PARTY).filter(can_rise).min_by_key(|&at| self.all[at].health);
        if actor == CLERIC && me.slots > 0 && (dying.is_some() || !me.blessed) {
            self.all[CLERIC].slots -= 1;
            match dying {
                Some(ally) => self.all[ally].health = self.roll(2, 4) + 4,
                None => self.all[..PARTY].iter_mut().for_each(|one| one.blessed = one.health > 0),
            }
        } else if me.blasts > 0 && (actor != WIZARD || self.foes(actor).count() >= 3) {
            self.all[actor].blasts -= 1;
            let (targets, dice, difficulty) = if actor == WIZARD { (3, 8, 15) } else { (2, 6, 12) };
            let flames = self.roll(dice, 6);
            for target in self.targets(actor).into_iter().take(targets) {
                let saves = self.roll(1, 20) + self.all[target].dex >= difficulty;
                self.wound(target, if saves { flames / 2 } else { flames }, true);
            }
        } else {
            for _ in 0..if actor == FIGHTER { 2 } else { 1 } {
                if let Some(&target) = self.targets(actor).first() {
                    self.attack(actor, target);
                }
            }
        }
    }

    fn death_save(&mut self, at: usize) {
        let one = &mut self.all[at];
        if at < PARTY && one.saves < 3 && one.failures < 3 {
            match self.rng.u8(1..=20) {
                20 => one.health = 1,
                10.. => one.saves += 1,
                1 => one.failures += 2,
                _ => one.failures += 1,
            }
        }
    }

    fn attack(&mut self, actor: usize, target: usize) {
        let Creature { to_hit, blessed, weapon: (count, sides, bonus), .. } = self.all[actor];
        let roll = self.roll(1, 20);
        let total = roll + to_hit + self.roll(blessed.into(), 4);
        let it = &mut self.all[target];
        let would_miss = roll < 20 && (it.ac..it.ac + 5).contains(&total);
        if target == WIZARD && would_miss && it.slots > 0 && !it.shielded {
            (it.slots, it.shielded) = (it.slots - 1, true);
        }
        if roll == 20 || roll > 1 && total >= it.ac + 5 * i32::from(it.shielded) {
            let die = |_| match self.roll(1, sides) {
                1 | 2 if actor == FIGHTER => self.roll(1, sides),
                face => face,
            };
            let damage: i32 = (0..if roll == 20 { 2 * count } else { count }).map(die).sum();
            self.wound(target, damage + bonus, actor == WIZARD);
        }
    }

    fn wound(&mut self, target: usize, damage: i32, is_fire: bool) {
        let it = &mut self.all[target];
        let damage = if is_fire && it.resists_fire { damage / 2 } else { damage };
        (it.health, it.saves, it.failures) = (it.health - damage, 0, 0);
        if target == CLERIC && (it.health <= 0 || self.roll(1, 20) + 2 < 10.max(damage / 2)) {
            self.all.iter_mut().for_each(|one| one.blessed = false);
        }
    }
}
