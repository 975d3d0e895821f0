//! A climber with a deck that is shuffled, drawn and played card by card, through four fights.

use fastrand::Rng;

/// In the order in which they are played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Card {
    Insight,
    Bash,
    Cleave,
    Bulwark,
    Strike,
    Defend,
    Wound,
}

impl Card {
    fn cost(self) -> i32 {
        match self {
            Self::Insight => 0,
            Self::Cleave | Self::Strike | Self::Defend => 1,
            Self::Bash | Self::Bulwark => 2,
            Self::Wound => i32::MAX,
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Bat,
    Ringer,
    Gargoyle,
}

#[derive(Clone, Copy)]
struct Monster {
    kind: Kind,
    health: i32,
    exposed: i32,
}

impl Monster {
    fn new(kind: Kind, health: i32) -> Self {
        Self { kind, health, exposed: 0 }
    }

    fn take(&mut self, damage: i32) {
        self.health -= if self.exposed > 0 { damage * 3 / 2 } else { damage };
    }
}

#[derive(Default)]
struct Climber {
    health: i32,
    block: i32,
    pile: Vec<Card>,
    hand: Vec<Card>,
    discards: Vec<Card>,
}

impl Climber {
    fn draw(&mut self, count: usize, rng: &mut Rng) {
        for _ in 0..count {
            if self.pile.is_empty() {
                self.pile.append(&mut self.discards);
                rng.shuffle(&mut self.pile);
            }
            self.hand.extend(self.pile.pop());
        }
    }

    fn take_turn(&mut self, monsters: &mut Vec<Monster>, rng: &mut Rng) {
        let mut energy = 3;
        self.block = 0;
        self.draw(5, rng);
        while !monsters.is_empty() {
            let playable = (0..self.hand.len()).filter(|&at| self.hand[at].cost() <= energy);
            let Some(at) = playable.min_by_key(|&at| self.hand[at]) else { break };
            let card = self.hand.swap_remove(at);
            energy -= card.cost();
            match card {
                Card::Insight => self.draw(2, rng),
                Card::Bash => {
                    monsters[0].take(8);
                    monsters[0].exposed += 2;
                }
                Card::Cleave => monsters.iter_mut().for_each(|monster| monster.take(8)),
                Card::Bulwark => self.block += 14,
                Card::Strike => monsters[0].take(6),
                Card::Defend => self.block += 5,
                Card::Wound => {}
            }
            self.discards.extend((card != Card::Insight).then_some(card));
            monsters.retain(|monster| monster.health > 0);
        }
        self.discards.append(&mut self.hand);
    }

    fn wins(&mut self, deck: &[Card], mut monsters: Vec<Monster>, rng: &mut Rng) -> bool {
        self.pile.clear();
        deck.clone_into(&mut self.discards);
        let mut turn = 0;
        while self.health > 0 && !monsters.is_empty() {
            turn += 1;
            self.take_turn(&mut monsters, rng);
            for monster in &mut monsters {
                let damage = match monster.kind {
                    Kind::Bat => rng.i32(2..=5),
                    Kind::Ringer => 3 + 2 * turn,
                    Kind::Gargoyle if turn % 2 == 1 => {
                        self.discards.extend([Card::Wound; 2]);
                        7
                    }
                    Kind::Gargoyle => rng.i32(1..=6) + rng.i32(1..=6) + 6,
                };
                let blocked = damage.min(self.block);
                self.block -= blocked;
                self.health -= damage - blocked;
                monster.exposed = 0.max(monster.exposed - 1);
            }
        }
        self.health > 0
    }
}

pub fn climber_wins(rng: &mut Rng) -> bool {
    let mut climber = Climber { health: 70, ..Climber::default() };
    let mut deck = [&[Card::Bash][..], &[Card::Strike; 5], &[Card::Defend; 4]].concat();
    for _ in 0..3 {
        let monsters = match rng.bool() {
            true => vec![Monster::new(Kind::Bat, 11); 3],
            false => vec![Monster::new(Kind::Ringer, 42)],
        };
        if !climber.wins(&deck, monsters, rng) {
            return false;
        }
        deck.push([Card::Cleave, Card::Insight, Card::Bulwark][super::first_of_two(4, rng)]);
    }
    climber.wins(&deck, vec![Monster::new(Kind::Gargoyle, 120)], rng)
}
