//! Where duels are held: on every thread's ring, or one by one for a narrator.

use super::field::StartingField;
use super::pairs::Pair;
use super::ring::{Decision, Entrant, Ring};
use crate::base::tickets::share_out;
use crate::base::{Control, Error, Result};
use crate::dice::{Purpose, Streams};
use crate::narration::LoggedEvent;
use crate::scenario::Roster;

/// How many events wait for a narrator before a duel pauses.
const PAGE: usize = 64;

pub(super) struct Venue<'r> {
    rings: Vec<Ring<'r>>,
    control: Control,
    draw: Draw,
    pub is_narrated: bool,
    /// Whether a duel is under way, and waits for its events to be [taken](Self::take_events).
    pub is_paused: bool,
    /// How many duels have been held, which is also the number of the next, and how many will be.
    pub held: u64,
    pub expected: u64,
}

/// What gives each duel its dice: the seed and the duel's number, and nothing else.
#[derive(Clone, Copy)]
struct Draw {
    seed: u64,
    streams: Streams,
}

impl Draw {
    fn new(seed: u64) -> Self {
        Self { seed, streams: Streams::new(seed, Purpose::Duel) }
    }

    #[cold]
    fn blame(self, number: u64, error: Error) -> Error {
        error.note(format!("in duel {} of seed {}", number + 1, self.seed))
    }
}

impl<'r> Venue<'r> {
    pub fn new(
        roster: &'r Roster,
        threads: usize,
        is_narrated: bool,
        control: &Control,
    ) -> Result<Self> {
        let rings = (0..threads).map(|_| Ring::new(roster, is_narrated));
        let mut rings = rings.collect::<Result<Vec<_>>>()?;
        if let [first, others @ ..] = &mut rings[..] {
            others
                .iter_mut()
                .for_each(|ring| ring.runner.arena.adopt(first.runner.arena.store.share()));
        }
        let (control, draw) = (control.clone(), Draw::new(0));
        Ok(Self { rings, control, draw, is_narrated, is_paused: false, held: 0, expected: 0 })
    }

    pub fn threads(&self) -> usize {
        self.rings.len()
    }

    /// The one that [`duel`](Self::duel) uses.
    #[inline]
    pub fn ring(&mut self) -> &mut Ring<'r> {
        &mut self.rings[0]
    }

    /// Readies itself and the field for a tournament of about `expected` duels. The field is a new
    /// one, or one that has only been here.
    pub fn muster(
        &mut self,
        field: &mut StartingField,
        seed: u64,
        is_shuffled: bool,
        expected: u64,
    ) -> Result<()> {
        (self.draw, self.held, self.expected) = (Draw::new(seed), 0, expected);
        field.muster(self.ring(), seed, is_shuffled)
    }

    /// Holds the next duel. `None` if it has paused, and then the same call goes on with it.
    #[inline]
    pub fn duel(
        &mut self,
        field: &StartingField,
        pair: Pair,
        entrants: [&Entrant; 2],
        generation: u32,
    ) -> Result<Option<Decision>> {
        let (ring, who) = (&mut self.rings[0], |corner: usize| field.entrant_at(pair[corner]));
        if !self.is_paused {
            ring.open(entrants, generation, self.draw.streams.dice(self.held));
        }
        self.is_paused = !ring.fight_on(&who, PAGE);
        if self.is_paused {
            return Ok(None);
        }
        let decision = ring.decision(who).map_err(|error| self.draw.blame(self.held, error))?;
        self.held += 1;
        if self.held.is_multiple_of(256) {
            self.report()?;
        }
        Ok(Some(decision))
    }

    pub fn take_events(&mut self) -> Vec<LoggedEvent> {
        self.ring().runner.arena.bout().take_events()
    }

    /// Reports its progress, and fails if the job has been stopped.
    fn report(&self) -> Result<()> {
        self.control.report(self.held, self.expected);
        self.control.check()
    }

    /// Has pairs duel, fresh, from the first that has no decision yet, until all have or it pauses.
    pub fn hold_round(
        &mut self,
        field: &StartingField,
        pairs: &[Pair],
        decisions: &mut Vec<Decision>,
    ) -> Result<()> {
        if self.workers((pairs.len() - decisions.len()) as u64) == 1 {
            for (index, &pair) in pairs.iter().enumerate().skip(decisions.len()) {
                self.ring().warm(field, pairs, index);
                let starts = pair.map(|place| field.start(place));
                let Some(decision) = self.duel(field, pair, starts, 0)? else { break };
                decisions.push(decision);
            }
            return self.report();
        }
        let keep = |part: &mut Vec<_>, index, _, decision| {
            part.push((index as usize, decision));
            Ok(())
        };
        let pair = |ring: &mut Ring, index| {
            ring.warm(field, pairs, index as usize);
            pairs[index as usize]
        };
        let parts = self.hold(field, pairs.len() as u64, pair, Vec::new, keep)?;
        decisions.resize(pairs.len(), Decision::default());
        parts.into_iter().flatten().for_each(|(index, decision)| decisions[index] = decision);
        Ok(())
    }

    /// Holds `count` duels in which everyone starts fresh. Each thread hands its decisions, in no
    /// particular order, to `record` with a `Score` of its own; an error from that ends them all.
    pub fn hold<Score: Send>(
        &mut self,
        field: &StartingField,
        count: u64,
        pair: impl Fn(&mut Ring, u64) -> Pair + Sync,
        score: impl Fn() -> Score + Sync,
        record: impl Fn(&mut Score, u64, Pair, Decision) -> Result<()> + Sync,
    ) -> Result<Vec<Score>> {
        let (first, draw, workers) = (self.held, self.draw, self.workers(count));
        self.held += count;
        let control = self.control.counting(move |done| first + done, self.expected);
        share_out(0..count, &mut self.rings[..workers], &control, |ring, tickets| {
            let mut score = score();
            for index in tickets.draw() {
                let (number, pair) = (first + index, pair(ring, index));
                ring.open(pair.map(|place| field.start(place)), 0, draw.streams.dice(number));
                ring.fight(|corner| field.entrant_at(pair[corner]))
                    .map_err(|error| draw.blame(number, error))
                    .and_then(|decision| record(&mut score, index, pair, decision))
                    .unwrap_or_else(|error| tickets.fail(index, error));
            }
            Ok(score)
        })
    }

    fn workers(&self, duels: u64) -> usize {
        (duels / 1_024 + 1).min(self.rings.len() as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Loader, Rules};

    #[test]
    fn a_long_narrated_duel_hands_over_its_events_a_page_at_a_time() {
        let csv = "name,health,melee\nAsh,500,1\nBirch,500,1\n";
        let roster =
            Loader::new(&Rules::standard()).csv_roster("long.csv", csv.as_bytes()).unwrap();
        let mut venue = Venue::new(&roster, 1, true, &Control::new()).unwrap();
        let (mut field, mut decisions, mut pages) =
            (StartingField::default(), Vec::new(), Vec::new());
        venue.muster(&mut field, 0, false, 1).unwrap();
        while decisions.is_empty() {
            venue.hold_round(&field, &[[0, 1]], &mut decisions).unwrap();
            pages.push(venue.take_events().len());
        }
        assert!(pages.len() > 10 && pages.iter().all(|&events| events < 100), "{pages:?}");
        assert_eq!((decisions[0].winner, decisions[0].health[0].get()), (Some(0), 1.0));
    }
}
