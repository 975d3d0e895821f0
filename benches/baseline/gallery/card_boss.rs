//! A rogue with a fixed hand, against a boss that repeats three moves.

use fastrand::Rng;

struct Body {
    health: i32,
    block: i32,
}

impl Body {
    fn take(&mut self, damage: i32) {
        let blocked = damage.min(self.block);
        self.block -= blocked;
        self.health -= damage - blocked;
    }
}

pub fn rogue_wins(rng: &mut Rng) -> bool {
    let (mut rogue, mut warden) = (Body { health: 62, block: 0 }, Body { health: 190, block: 0 });
    let (mut round, mut poison, mut weak, mut strength) = (0, 0, 0, 0);
    while rogue.health > 0 {
        round += 1;
        // Venom is played on every turn. What the other two energy buy depends on what is coming.
        poison += 4;
        rogue.block = [9, 0, 5][round % 3];
        match round % 3 {
            0 => weak += 2,
            1 => warden.take(3 * rng.i32(1..=3) + 6),
            _ => warden.take(3 * rng.i32(1..=3)),
        }

        (warden.health, warden.block, poison) = (warden.health - poison, 0, poison - 1);
        if warden.health <= 0 {
            return true;
        }
        let blow = move |power: i32| (power + strength) * if weak > 0 { 3 } else { 4 } / 4;
        match round % 3 {
            1 => (strength, warden.block) = (strength + 2, 8),
            2 => rogue.take(blow(2) * rng.i32(2..=4)),
            _ => rogue.take(blow(rng.i32(16..=24))),
        }
        weak = 0.max(weak - 1);
    }
    false
}
