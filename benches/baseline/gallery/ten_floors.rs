//! A delver who finds an item on each of nine floors, and meets a dragon on the tenth.

use fastrand::Rng;

#[derive(Clone, Copy)]
struct Body {
    health: i32,
    power: i32,
    armour: i32,
}

impl Body {
    /// True if it hits.
    fn strike(&self, target: &mut Self, rng: &mut Rng) -> bool {
        let hits = rng.u8(..4) > 0;
        if hits {
            target.health -= 1.max(rng.i32(1..=6) + self.power - target.armour);
        }
        hits
    }
}

fn wins(delver: &mut Body, spikes: i32, monsters: &mut [Body], rng: &mut Rng) -> bool {
    while let Some(first) = monsters.iter_mut().find(|monster| monster.health > 0) {
        delver.strike(first, rng);
        for monster in monsters.iter_mut().filter(|monster| monster.health > 0) {
            if monster.strike(delver, rng) {
                if delver.health <= 0 {
                    return false;
                }
                monster.health -= spikes;
            }
        }
    }
    true
}

pub fn delver_wins(rng: &mut Rng) -> bool {
    let (mut delver, mut spikes) = (Body { health: 60, power: 3, armour: 0 }, 0);
    for floor in 1..=9 {
        let (monster, count) = match rng.bool() {
            true => (Body { health: 3 + floor, power: 0, armour: 0 }, rng.usize(1..=3)),
            false => (Body { health: 10 + 2 * floor, power: 1 + floor / 2, armour: 0 }, 1),
        };
        if !wins(&mut delver, spikes, &mut [monster; 3][..count], rng) {
            return false;
        }
        *[&mut spikes, &mut delver.power, &mut delver.armour][super::first_of_two(4, rng)] += 1;
        delver.health = 60.min(delver.health + 4);
    }
    wins(&mut delver, spikes, &mut [Body { health: 45, power: 4, armour: 1 }], rng)
}
