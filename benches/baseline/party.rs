//! The built-in `party`, written out by hand.

const WARRIOR: usize = 0;
const ROGUE: usize = 1;
const PRIEST: usize = 2;
const MAGE: usize = 3;
const CHIEF: usize = 10;
const PARTY: u32 = 0b000_0000_1111;
const GOBLINS: u32 = 0b111_1111_0000;
const AC: [i32; 11] = [18, 15, 16, 12, 15, 15, 15, 15, 15, 15, 16];
const DEX: [i32; 11] = [1, 3, 0, 2, 2, 2, 2, 2, 2, 2, 2];

struct Fight {
    rng: u64,
    health: [i32; 11],
    standing: u32,
    blessed: u32,
}

fn seats(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let seat = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        seat
    })
}

impl Fight {
    fn d(&mut self, sides: i32) -> i32 {
        self.rng = self.rng.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.rng ^ (self.rng >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((u128::from(z ^ (z >> 31)) * sides as u128) >> 64) as i32 + 1
    }

    fn dice(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.d(sides)).sum()
    }

    fn pick(&mut self, among: u32) -> usize {
        let place = self.d(among.count_ones() as i32) - 1;
        seats(among).nth(place as usize).unwrap()
    }

    fn goblin_by(&self, key: impl Fn(i32) -> i32) -> usize {
        seats(self.standing & GOBLINS).min_by_key(|&seat| key(self.health[seat])).unwrap()
    }

    fn hurt(&mut self, target: usize, damage: i32) {
        self.health[target] -= damage;
        if self.health[target] <= 0 {
            self.standing &= !(1 << target);
        }
    }

    fn stands(&self, seat: usize) -> bool {
        self.standing >> seat & 1 == 1
    }

    /// How many times the damage dice are rolled: 0 on a miss, 2 on a natural 20.
    fn attack(&mut self, actor: usize, target: usize, to_hit: i32) -> i32 {
        match self.d(20) {
            20 => 2,
            1 => 0,
            roll => {
                let blessing = if self.blessed >> actor & 1 == 1 { self.d(4) } else { 0 };
                i32::from(roll + to_hit + blessing >= AC[target])
            }
        }
    }

    fn weapon(&mut self, actor: usize, target: usize, to_hit: i32, die: i32, bonus: i32) -> i32 {
        let count = self.attack(actor, target, to_hit);
        if count > 0 {
            let damage = self.dice(count, die) + bonus;
            self.hurt(target, damage);
        }
        count
    }

    fn party_wins(&mut self) -> bool {
        self.health = [28, 21, 24, 17, 0, 0, 0, 0, 0, 0, 55];
        for goblin in 4..CHIEF {
            self.health[goblin] = self.dice(2, 6) + 2;
        }
        (self.standing, self.blessed) = (PARTY | GOBLINS, 0);
        let (mut wind, mut blessing, mut prayers, mut spells) = (true, true, 3, 2);
        let mut order: [(i32, usize); 11] = std::array::from_fn(|seat| {
            (-(self.d(20) + DEX[seat]) * (1 << 20) + self.d(1 << 19), seat)
        });
        order.sort_unstable();
        for &(_, actor) in order.iter().cycle() {
            if !self.stands(actor) {
                continue;
            }
            match actor {
                WARRIOR => {
                    if wind && self.health[actor] <= 14 {
                        wind = false;
                        self.health[actor] += self.d(10) + 3;
                    }
                    self.weapon(actor, self.goblin_by(|health| health), 5, 8, 3);
                }
                ROGUE => {
                    let mut cheap_shot = self.standing & PARTY != 1 << ROGUE;
                    let mut target = self.goblin_by(|health| -health);
                    for _ in 0..2 {
                        if self.standing & GOBLINS == 0 {
                            break;
                        }
                        if !self.stands(target) {
                            target = self.goblin_by(|health| -health);
                        }
                        let count = self.weapon(actor, target, 5, 4, 2);
                        if count > 0 && cheap_shot && self.stands(target) {
                            cheap_shot = false;
                            let damage = self.dice(2 * count, 6);
                            self.hurt(target, damage);
                        }
                    }
                }
                PRIEST => {
                    if let Some(fallen) =
                        seats(!self.standing & PARTY).next().filter(|_| prayers > 0)
                    {
                        prayers -= 1;
                        self.health[fallen] = self.dice(2, 4) + 3;
                        self.standing |= 1 << fallen;
                    }
                    if blessing && prayers > 0 {
                        (blessing, prayers) = (false, prayers - 1);
                        self.blessed =
                            seats(self.standing & PARTY).take(3).map(|seat| 1 << seat).sum();
                    } else {
                        self.weapon(actor, self.goblin_by(|health| health), 4, 6, 2);
                    }
                }
                MAGE => {
                    let mut left = self.standing & GOBLINS;
                    if spells > 0 && left.count_ones() >= 3 {
                        spells -= 1;
                        for _ in 0..3 {
                            let target = self.pick(left);
                            left &= !(1 << target);
                            let halvings = i32::from(self.d(20) + DEX[target] >= 13)
                                + i32::from(target == CHIEF);
                            let damage = self.dice(3, 6) >> halvings;
                            self.hurt(target, damage);
                        }
                    } else {
                        let target = self.pick(left);
                        let count = self.attack(actor, target, 5);
                        let damage = self.dice(count, 10) >> i32::from(target == CHIEF);
                        self.hurt(target, damage);
                    }
                }
                CHIEF => {
                    let mut target = self.pick(self.standing & PARTY);
                    self.weapon(actor, target, 5, 10, 3);
                    if self.standing & PARTY != 0 {
                        if !self.stands(target) {
                            target = self.pick(self.standing & PARTY);
                        }
                        self.weapon(actor, target, 5, 10, 3);
                    }
                }
                _ => {
                    let target = self.pick(self.standing & PARTY);
                    self.weapon(actor, target, 4, 6, 2);
                }
            }
            if self.standing & PARTY == 0 || self.standing & GOBLINS == 0 {
                break;
            }
        }
        self.standing & PARTY != 0
    }
}

/// The share of `trials` fights that the party wins.
pub fn party_share(trials: u64) -> f64 {
    let mut fight = Fight { rng: 1, health: [0; 11], standing: 0, blessed: 0 };
    (0..trials).filter(|_| fight.party_wins()).count() as f64 / trials as f64
}
