//! How fighters start a run, found once by rehearsing their entrances.

use super::Runner;
use crate::dice::Dice;
use crate::engine::{Capability, Lanes, Seat, Snapshot};
use crate::scenario::Scenario;

/// The most entrances that are rehearsed to find the results of rolls.
const MOST_REHEARSALS: u64 = 2_048;

/// How the fighters of one template start a run.
struct Start {
    /// One that has yet to enter.
    blank: Snapshot,
    /// All that can come of entering, if that takes no more than one even draw: a snapshot for each
    /// result of the draw. Otherwise none.
    results: Vec<Snapshot>,
}

impl Start {
    fn varies(&self) -> bool {
        self.results.len() != 1
    }
}

#[derive(Default)]
pub(super) struct Starts {
    /// By template.
    known: Vec<Option<Start>>,
    /// Whether every character's results are known. With sampled dice they then enter one at a
    /// time, and a draw can stand for a whole entrance.
    all_known: bool,
    /// Whether results stand in for entrances at all.
    are_shared: bool,
}

impl Starts {
    fn of(&self, scenario: &Scenario, seat: Seat) -> Option<&Start> {
        self.known[scenario.cast[seat.index()].template].as_ref()
    }

    /// Puts the characters of a lane as they start a run, without their entering. False if they must.
    #[inline]
    pub fn deal(&self, scenario: &Scenario, lanes: &mut Lanes, lane: usize) -> bool {
        if !(self.are_shared && self.all_known && lanes.bouts[lane].dice.is_sampling()) {
            return false;
        }
        for seat in scenario.character_seats() {
            if let Some(Start { results, .. }) = self.of(scenario, seat) {
                let result = &results[lanes.bouts[lane].dice.pick(results.len())];
                lanes.load(lane, seat, result);
            }
        }
        true
    }

    /// Resets `seats`, and has them enter before any fighter that was introduced earlier.
    pub fn introduce(
        &self,
        scenario: &Scenario,
        lanes: &mut Lanes,
        lane: usize,
        seats: impl DoubleEndedIterator<Item = Seat> + Clone,
        is_deal: bool,
    ) {
        let varies = |seat: Seat| self.of(scenario, seat).is_some_and(Start::varies);
        let enters = |seat: &Seat| varies(*seat) || !self.are_shared;
        for seat in seats.clone() {
            if let Some(start) = self.of(scenario, seat) {
                lanes.load(
                    lane,
                    seat,
                    if enters(&seat) { &start.blank } else { &start.results[0] },
                );
            }
        }
        // The draws must come in the order that a deal would have made them.
        let are_dealt = is_deal && self.all_known && lanes.bouts[lane].dice.is_sampling();
        let in_company =
            |seat: Seat| varies(seat) && !(are_dealt && seat.index() < scenario.characters);
        lanes.bouts[lane].enter(seats.filter(enters), in_company);
    }
}

impl Runner<'_> {
    /// Finds how each template starts.
    pub(super) fn rehearse(&mut self) {
        let (scenario, mut budget) = (self.scenario, MOST_REHEARSALS);
        let ruleset = &scenario.ruleset;
        self.starts = Starts {
            known: scenario.templates.iter().map(|_| None).collect(),
            all_known: true,
            are_shared: !(ruleset.is_reference
                || ruleset.capabilities.has(Capability::LOOK_AROUND)),
        };
        for (seat, actor) in (0..).map(Seat).zip(&scenario.cast[..scenario.founders()]) {
            if self.starts.known[actor.template].is_none() {
                let is_character = seat.index() < scenario.characters;
                budget *= u64::from(is_character && self.starts.all_known);
                let blank = self.arena.snapshot(0, seat);
                let results = self.results(seat, &blank, &mut budget).unwrap_or_default();
                self.starts.all_known &= !(is_character && results.is_empty());
                self.starts.known[actor.template] = Some(Start { blank, results });
            }
        }
    }

    fn results(&mut self, seat: Seat, blank: &Snapshot, budget: &mut u64) -> Option<Vec<Snapshot>> {
        let template = &self.scenario.templates[self.scenario.cast[seat.index()].template];
        self.arena.bout(0).dice = Dice::sampling(0);
        let first = self.entrance(seat, blank).filter(|_| !template.demands.reads.surroundings)?;
        if !self.arena.bout(0).dice.take_drawn() {
            return Some(vec![first]);
        }
        self.arena.bout(0).dice = Dice::steered();
        let mut results = Vec::new();
        loop {
            *budget = budget.checked_sub(1)?;
            results.push(self.entrance(seat, blank)?);
            let steer = self.arena.bout(0).dice.steer()?;
            steer.only_draw().filter(|&ways| ways <= *budget + results.len() as u64)?;
            if !steer.advance() {
                return Some(results);
            }
        }
    }

    /// Has a fighter enter by itself in the first lane. `None` if that ends in a fault.
    fn entrance(&mut self, seat: Seat, blank: &Snapshot) -> Option<Snapshot> {
        self.arena.load(0, seat, blank);
        let bout = self.arena.bout(0);
        bout.rewind();
        bout.gather([seat]);
        bout.enter([seat].into_iter(), |_| false);
        while !self.arena.bout(0).is_over() {
            self.arena.step(1);
        }
        (!self.arena.bout(0).has_fault()).then(|| self.arena.snapshot(0, seat))
    }

    /// Resets `seats`, and has them enter before any fighter that was introduced earlier.
    pub(super) fn introduce(
        &mut self,
        lane: usize,
        seats: impl DoubleEndedIterator<Item = Seat> + Clone,
    ) {
        self.starts.introduce(self.scenario, &mut self.arena.lanes(), lane, seats, false);
    }
}
