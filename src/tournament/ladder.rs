//! The ladder: the two with the most health duel, and the winner keeps its wounds.
//!
//! Each duel depends on the one before, but seldom in fact: a winner is usually too hurt to be
//! next. So the top pairs are all fought at once, on the guess that it will be so, and their results
//! are accepted in order for as long as the guess holds. The rest go back as they were.

use std::collections::{BinaryHeap, VecDeque};

use foldhash::HashMap;

use super::field::Field;
use super::results::Scores;
use super::ring::{CORNERS, Entrant};
use super::venue::{Pair, Venue, narrate};
use crate::amount::Amount;
use crate::engine::{Capability, Snapshot};
use crate::error::Result;

/// An entrant in the queue. It carries its state along, since the queue is read in order and any
/// table by place would be read at random.
struct Climber {
    place: u32,
    mould: u32,
    wins: u32,
    state: Snapshot,
    /// That of the seats in its last duel.
    generation: u32,
}

/// Those with one health. Among them the last to join is the first out, so all who have won a duel
/// rank above all who have yet to fight.
#[derive(Default)]
struct Rung {
    /// A place and its starter.
    fresh: Vec<(u32, u32)>,
    returned: Vec<Climber>,
}

struct Queue<'f> {
    rungs: HashMap<Amount, Rung>,
    /// The health of each rung.
    healths: BinaryHeap<Amount>,
    field: &'f Field,
}

impl<'f> Queue<'f> {
    fn new(field: &'f Field) -> Self {
        let mut queue = Self { rungs: HashMap::default(), healths: BinaryHeap::new(), field };
        for place in 0..field.len() as u32 {
            queue.rung(field.health(place)).fresh.push((place, field.starter(place)));
        }
        queue
    }

    #[inline]
    fn rung(&mut self, health: Amount) -> &mut Rung {
        self.rungs.entry(health).or_insert_with(|| {
            self.healths.push(health);
            Rung::default()
        })
    }

    #[inline]
    fn push(&mut self, (health, climber): (Amount, Climber)) {
        self.rung(health).returned.push(climber);
    }

    #[inline]
    fn pop(&mut self) -> Option<(Amount, Climber)> {
        loop {
            let health = *self.healths.peek()?;
            let rung = self.rungs.get_mut(&health)?;
            if let Some(climber) = rung.returned.pop() {
                return Some((health, climber));
            }
            if let Some((place, starter)) = rung.fresh.pop() {
                let Entrant { mould, state } = self.field.entrant_of(starter);
                return Some((
                    health,
                    Climber { place, mould, wins: 0, state: state.clone(), generation: 0 },
                ));
            }
            // An emptied rung stays until now, since a winner often goes straight back.
            self.rungs.remove(&health);
            self.healths.pop();
        }
    }
}

pub(super) fn hold(venue: &mut Venue) -> Result<Scores> {
    let Venue { rings: [ring, ..], field, narrator, draw, .. } = venue else {
        return Ok(Scores::default());
    };
    let mut scores = Scores::new(field.len());
    let keeps_seats = ring.roster.ruleset.capabilities.has(Capability::TELL_APART)
        || ring.roster.ruleset.is_reference;
    if !keeps_seats {
        ring.remember(field.len() as u64);
    }
    let (mut queue, mut left) = (Queue::new(field), field.len());
    let (mut batch, mut winners, mut streak) = (VecDeque::new(), Vec::new(), 0);
    while left > 1 {
        // A duel that is remembered runs no system, so it gains nothing from company.
        let guesses = if ring.arena.remembers() { 0 } else { streak / 2 };
        for lane in 0..(guesses + 1).min(ring.lanes()).min(left / 2) {
            let Some((second, first)) = queue.pop().zip(queue.pop()) else { break };
            let pair = [first, second];
            let entrants =
                pair.each_ref().map(|(_, one)| Entrant { mould: one.mould, state: &one.state });
            ring.open(
                lane,
                entrants,
                generation(&pair) * u32::from(keeps_seats),
                draw.dice(scores.bouts + lane as u64),
            );
            ring.name(lane, |corner| field.lineup.entrant(pair[corner].1.place));
            batch.push_back(pair);
        }
        if let Some(tell) = narrator {
            narrate(ring, tell)?;
        }

        let width = batch.len();
        let (mut lane, mut healthiest, mut weakest) = (0, Amount::ZERO, Amount::ZERO);
        while let Some(pair) = batch.pop_front_if(|[first, _]| healthiest < first.0) {
            ring.fight_until(lane..lane + 1, width);
            let decision = draw.decision(ring, lane, scores.bouts, field, places(&pair))?;
            let (corner, health) = (decision.survivor(), decision.health[decision.survivor()]);
            weakest = pair[0].0;
            let generation = generation(&pair);
            for (seat, (_, mut climber)) in pair.into_iter().enumerate() {
                if seat == corner && health > Amount::ZERO {
                    climber.wins += 1;
                    (climber.state, climber.generation) =
                        (ring.arena.snapshot(lane, CORNERS[corner]), generation);
                    winners.push((health, climber));
                    healthiest = healthiest.max(health);
                } else {
                    scores.wins[climber.place as usize] = climber.wins;
                    left -= 1;
                }
            }
            scores.bouts += 1;
            lane += 1;
        }
        // The guess would have held for one more pair if nobody came back as healthy as the last.
        streak = if batch.is_empty() && healthiest < weakest { streak + lane } else { 0 };
        while let Some([first, second]) = batch.pop_back() {
            queue.push(first);
            queue.push(second);
        }
        winners.drain(..).for_each(|winner| queue.push(winner));
        if scores.bouts % 1_024 < lane as u64 {
            venue.control.check()?;
            venue.control.report(scores.bouts, venue.expected);
        }
    }
    if let Some((health, climber)) = queue.pop() {
        scores.wins[climber.place as usize] = climber.wins;
        scores.winner = Some((climber.place, health));
    }
    Ok(scores)
}

fn places(pair: &[(Amount, Climber); 2]) -> Pair {
    [pair[0].1.place, pair[1].1.place]
}

/// A generation of seats that neither of a pair has met. They come round again after 4,095.
fn generation(pair: &[(Amount, Climber); 2]) -> u32 {
    (pair[0].1.generation.max(pair[1].1.generation) + 1) % 4_095
}
