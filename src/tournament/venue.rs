//! Where a format has its duels held: on every thread's ring, or one by one for a narrator.

use super::field::Field;
use super::ring::{Decision, Ring};
use crate::control::{Control, in_parallel};
use crate::dice::{Dice, Purpose, Streams};
use crate::error::{Error, Result};
use crate::narration::LoggedEvent;
use crate::tickets::Tickets;

pub(super) type Narrator<'n> = &'n mut dyn FnMut(LoggedEvent) -> Result<()>;

/// The places of a duel's first striker and its second.
pub(super) type Pair = [u32; 2];

pub(super) struct Venue<'v, 'r, 'n> {
    pub rings: &'v mut [Ring<'r>],
    pub field: Field,
    pub narrator: Option<Narrator<'n>>,
    pub control: &'v Control,
    pub draw: Draw,
    /// How many duels have been held, which is also the number of the next, and how many will be.
    pub held: u64,
    pub expected: u64,
}

/// What gives each duel its dice: the seed and the duel's number, and nothing else.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    seed: u64,
    streams: Streams,
}

impl Draw {
    #[inline]
    pub fn dice(self, number: u64) -> Dice {
        self.streams.dice(number)
    }

    /// Opens a duel between two who start fresh.
    #[inline]
    fn open(self, ring: &mut Ring, lane: usize, number: u64, field: &Field, pair: Pair) {
        ring.open(lane, pair.map(|place| field.entrant(place)), 0, self.dice(number));
        ring.name(lane, |corner| field.lineup.entrant(pair[corner]));
    }

    #[inline]
    pub fn decision(
        self,
        ring: &mut Ring,
        lane: usize,
        number: u64,
        field: &Field,
        pair: Pair,
    ) -> Result<Decision> {
        let blame =
            |error: Error| error.note(format!("in duel {} of seed {}", number + 1, self.seed));
        ring.decision(lane, |corner| field.lineup.entrant(pair[corner])).map_err(blame)
    }
}

/// Tells of the duel that is open in the first lane, to its end.
pub(super) fn narrate(ring: &mut Ring, tell: Narrator) -> Result<()> {
    while !ring.arena.bout(0).is_over() {
        ring.step(1);
        ring.arena.bout(0).take_events().into_iter().try_for_each(&mut *tell)?;
    }
    Ok(())
}

impl<'v, 'r, 'n> Venue<'v, 'r, 'n> {
    /// `field` was mustered in the first ring.
    pub fn new(
        rings: &'v mut [Ring<'r>],
        field: Field,
        seed: u64,
        control: &'v Control,
        expected: u64,
        narrator: Option<Narrator<'n>>,
    ) -> Self {
        if let [first, others @ ..] = rings {
            others.iter_mut().for_each(|ring| ring.adopt(first.arena.share()));
        }
        let draw = Draw { seed, streams: Streams::new(seed, Purpose::Duel) };
        Self { rings, field, narrator, control, draw, held: 0, expected }
    }

    /// Holds `count` duels in which everyone starts fresh. Each thread hands its decisions, in no
    /// particular order, to `record` with a `Score` of its own; an error from that ends them all.
    pub fn hold<Score: Send>(
        &mut self,
        count: u64,
        pair: impl Fn(u64) -> Pair + Sync,
        score: impl Fn() -> Score + Sync,
        record: impl Fn(&mut Score, u64, Pair, Decision) -> Result<()> + Sync,
    ) -> Result<Vec<Score>> {
        let (first, field, draw) = (self.held, &self.field, self.draw);
        self.held += count;
        if let Some(tell) = &mut self.narrator {
            let (ring, mut score) = (&mut self.rings[0], score());
            for index in 0..count {
                draw.open(ring, 0, first + index, field, pair(index));
                narrate(ring, tell)?;
                record(
                    &mut score,
                    index,
                    pair(index),
                    draw.decision(ring, 0, first + index, field, pair(index))?,
                )?;
            }
            return Ok(vec![score]);
        }

        let workers = self.rings.len().min(count as usize / 1_024 + 1);
        let tickets = Tickets::new(0..count, workers, self.control, (first, self.expected));
        let scores = in_parallel(&mut self.rings[..workers], |ring| {
            ring.remember(tickets.share());
            let (mut score, mut indices) = (score(), tickets.draw());
            let mut duels: Vec<Option<(u64, Pair)>> = vec![None; ring.lanes()];
            let mut finished: Vec<usize> = (0..ring.lanes()).collect();
            loop {
                for lane in finished.drain(..) {
                    if let Some((index, pair)) = duels[lane] {
                        let decision = draw.decision(ring, lane, first + index, field, pair);
                        if let Err(error) =
                            decision.and_then(|decision| record(&mut score, index, pair, decision))
                        {
                            tickets.fail(index, error);
                        }
                    }
                    duels[lane] = indices.next().map(|index| (index, pair(index)));
                    if let Some((index, pair)) = duels[lane] {
                        draw.open(ring, lane, first + index, field, pair);
                    }
                }
                let Some(last) = duels.iter().rposition(Option::is_some) else { return score };
                ring.step(last + 1);
                ring.arena.stopped(last + 1, &mut finished);
            }
        })?;
        tickets.finish()?;
        self.control.check()?;
        Ok(scores)
    }

    /// Holds one round of fresh duels, and returns their decisions in order.
    pub fn round(&mut self, pairs: &[Pair]) -> Result<Vec<Decision>> {
        let record = |part: &mut Vec<_>, index, _, decision| {
            part.push((index as usize, decision));
            Ok(())
        };
        let mut decisions = vec![Decision::default(); pairs.len()];
        for (index, decision) in self
            .hold(pairs.len() as u64, |index| pairs[index as usize], Vec::new, record)?
            .into_iter()
            .flatten()
        {
            decisions[index] = decision;
        }
        Ok(decisions)
    }
}
