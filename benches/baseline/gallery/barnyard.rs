//! Two lines of pets, whose abilities set each other off.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Chick,
    Hen,
    Sheepdog,
    Goose,
    Hedgehog,
    Goat,
    Crow,
}

#[derive(Clone, Copy)]
struct Pet {
    kind: Kind,
    health: i32,
    attack: i32,
}

/// Each hen has places for her chicks behind her, where they wait with no health.
const PETS: [(Kind, i32, i32); 12] = {
    use Kind::*;
    let (hen, chick, crow) = ((Hen, 3, 3), (Chick, 0, 2), (Crow, 4, 2));
    let (goose, sheepdog) = ((Goose, 3, 2), (Sheepdog, 4, 2));
    [
        hen,
        chick,
        chick,
        hen,
        chick,
        chick,
        goose,
        sheepdog,
        (Hedgehog, 2, 3),
        (Goat, 9, 2),
        crow,
        crow,
    ]
};
const SHEEPDOG: usize = 7;
const COOP: std::ops::Range<usize> = 0..8;
const HEDGEROW: std::ops::Range<usize> = 8..12;

struct Yard<'r> {
    pets: [Pet; 12],
    rng: &'r mut Rng,
}

pub fn coop_wins(rng: &mut Rng) -> bool {
    let mut yard =
        Yard { pets: PETS.map(|(kind, health, attack)| Pet { kind, health, attack }), rng };
    yard.snipe(HEDGEROW, 2);
    loop {
        let fronts = (yard.standing(COOP).next(), yard.standing(HEDGEROW).next());
        let (Some(ours), Some(theirs)) = fronts else { return fronts.0.is_some() };
        let they_fell = yard.wound(theirs, yard.pets[ours].attack, true);
        let we_fell = yard.wound(ours, yard.pets[theirs].attack, true);
        for (pet, fell) in [(theirs, they_fell), (ours, we_fell)] {
            if fell {
                yard.fall(pet);
            }
        }
    }
}

impl Yard<'_> {
    fn standing(&self, line: std::ops::Range<usize>) -> impl Iterator<Item = usize> + Clone {
        line.filter(|&at| self.pets[at].health > 0)
    }

    /// True if that puts it out.
    fn wound(&mut self, at: usize, damage: i32, is_hostile: bool) -> bool {
        let pet = &mut self.pets[at];
        pet.health -= damage;
        pet.attack += i32::from(pet.kind == Kind::Goat && is_hostile && pet.health > 0);
        pet.health <= 0
    }

    fn snipe(&mut self, line: std::ops::Range<usize>, damage: i32) {
        let count = self.standing(line.clone()).count();
        let pick = self.rng.usize(..count.max(1));
        let target = self.standing(line).nth(pick);
        if let Some(target) = target.filter(|&target| self.wound(target, damage, true)) {
            self.fall(target);
        }
    }

    fn fall(&mut self, at: usize) {
        if self.pets[at].kind == Kind::Hen {
            for chick in at + 1..=at + 2 {
                if self.standing(COOP).count() < 5 {
                    self.pets[chick].health = 1;
                    self.pets[chick].attack += i32::from(self.pets[SHEEPDOG].health > 0);
                }
            }
        } else if self.pets[at].kind == Kind::Hedgehog {
            let stood = self.pets.map(|pet| pet.health > 0);
            for target in (0..stood.len()).filter(|&target| stood[target]) {
                if self.pets[target].health > 0 && self.wound(target, 1, COOP.contains(&target)) {
                    self.fall(target);
                }
            }
        }
        for ally in HEDGEROW.filter(|_| HEDGEROW.contains(&at)) {
            if self.pets[ally].kind == Kind::Crow && self.pets[ally].health > 0 {
                self.snipe(COOP, 1);
            }
        }
    }
}
