//! Those who are still on the ladder, by health.

use std::collections::BinaryHeap;

use bevy_ecs::prelude::*;
use foldhash::HashMap;

use crate::base::Amount;
use crate::engine::Snapshot;
use crate::tournament::field::StartingField;
use crate::tournament::ring::Entrant;

/// An entrant in the queue. It carries its wounds along, since the queue is read in order and a
/// component would be read at random.
#[derive(Clone, Copy)]
pub(super) struct Climber {
    pub place: u32,
    mould: u32,
    pub state: Snapshot,
}

impl Climber {
    pub fn new(place: u32, Entrant { mould, state }: Entrant) -> Self {
        Self { place, mould, state }
    }

    pub fn entrant(&self) -> Entrant {
        Entrant { mould: self.mould, state: self.state }
    }

    pub fn health(&self) -> Amount {
        self.state.health.current()
    }
}

/// Those with one health. Among them the last to join is the first out, so all who have won a duel
/// rank above all who have yet to fight.
#[derive(Default)]
struct Rung {
    /// The places of those who have yet to be looked up.
    fresh: Vec<u32>,
    /// Those who rank above them.
    ready: Vec<Climber>,
}

#[derive(Resource, Default)]
pub(super) struct Queue {
    rungs: HashMap<Amount, Rung>,
    /// The health of each rung.
    healths: BinaryHeap<Amount>,
    len: usize,
    /// By place, the generation of the seats in its last duel.
    generations: Vec<u16>,
}

impl Queue {
    /// Puts the whole field in it, and nobody else.
    pub fn fill(&mut self, field: &StartingField) {
        self.rungs.clear();
        self.healths.clear();
        (self.len, self.generations) = (field.len(), vec![0; field.len()]);
        for place in 0..field.len() as u32 {
            self.rung(field.health(place)).fresh.push(place);
        }
    }

    /// A generation of seats for a duel, which neither has met. They come round again after 4,095.
    pub fn next_generation(&self, pair: [u32; 2]) -> u32 {
        let [first, second] = pair.map(|place| self.generations[place as usize]);
        ((first.max(second) + 1) % 4_095).into()
    }

    pub fn set_generation(&mut self, place: u32, generation: u32) {
        self.generations[place as usize] = generation as u16;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn rung(&mut self, health: Amount) -> &mut Rung {
        self.rungs.entry(health).or_insert_with(|| {
            self.healths.push(health);
            Rung::default()
        })
    }

    #[inline]
    pub fn push(&mut self, climber: Climber) {
        self.len += 1;
        self.rung(climber.health()).ready.push(climber);
    }

    /// At most `count` of those who are likely to be out next.
    pub fn next_few(&self, count: usize) -> impl Iterator<Item = &Climber> {
        let top = self.healths.peek().and_then(|health| self.rungs.get(health));
        top.map_or(&[][..], |rung| &rung.ready).iter().rev().take(count)
    }

    #[inline]
    pub fn pop(&mut self, field: &StartingField) -> Option<Climber> {
        self.len = self.len.checked_sub(1)?;
        loop {
            let health = *self.healths.peek()?;
            let rung = self.rungs.get_mut(&health)?;
            if rung.ready.is_empty() {
                // Many at once, so that the waits for memory overlap.
                let places = rung.fresh.drain(rung.fresh.len().saturating_sub(256)..);
                let climber = |place| Climber::new(place, *field.start(place));
                rung.ready.extend(places.map(climber));
            }
            if let Some(climber) = rung.ready.pop() {
                return Some(climber);
            }
            // An emptied rung stays until now, since a winner often goes straight back.
            self.rungs.remove(&health);
            self.healths.pop();
        }
    }
}
