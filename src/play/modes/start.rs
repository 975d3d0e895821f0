//! A shortcut: how fighters start a run is found once, by rehearsing their entrances.

use crate::dice::Dice;
use crate::engine::{Arena, Capability, Seat, Snapshot};
use crate::scenario::Scenario;

/// The most entrances that are rehearsed to find the results of rolls.
const MOST_REHEARSALS: u64 = 2_048;

/// How the fighters of one template start a run.
#[derive(Default)]
struct Start {
    /// One that has yet to enter.
    blank: Snapshot,
    /// All that can come of entering, if that takes no more than one even draw: a snapshot for each
    /// result of the draw. Otherwise none.
    results: Vec<Snapshot>,
}

#[derive(Default)]
pub(crate) struct Starts {
    /// By template.
    known: Vec<Start>,
    /// Whether every character's results are known. With sampled dice they then enter one at a
    /// time, and a draw can stand for a whole entrance.
    all_known: bool,
    /// Whether results stand in for entrances at all.
    are_shared: bool,
}

impl Starts {
    /// Finds how each template starts, in an arena whose fighters have yet to enter.
    pub fn rehearse(scenario: &Scenario, arena: &mut Arena) -> Self {
        let mut known: Vec<Option<Start>> = scenario.templates.iter().map(|_| None).collect();
        // The first enemies are drawn before anyone enters, and so would be after a deal.
        let mut all_known = scenario.encounters().first().is_none_or(|it| it.enemies.is_fixed());
        let (ruleset, mut budget) = (&scenario.ruleset, MOST_REHEARSALS);
        for (seat, actor) in (0..).map(Seat).zip(&scenario.cast[..scenario.founders()]) {
            known[actor.template].get_or_insert_with(|| {
                let is_character = seat.index() < scenario.characters;
                budget *= u64::from(is_character && all_known);
                let mut start = Start { blank: arena.snapshot(seat), results: Vec::new() };
                if !scenario.templates[actor.template].demands.reads.surroundings {
                    start.results = start.rehearse(arena, seat, &mut budget).unwrap_or_default();
                }
                all_known &= !(is_character && start.results.is_empty());
                start
            });
        }
        Self {
            known: known.into_iter().map(Option::unwrap_or_default).collect(),
            all_known,
            are_shared: !(ruleset.is_reference
                || ruleset.capabilities.has(Capability::LOOK_AROUND)),
        }
    }

    #[inline]
    fn of(&self, scenario: &Scenario, seat: Seat) -> &Start {
        &self.known[scenario.cast[seat.index()].template]
    }

    /// Puts the characters as they start a run, without their entering. False if they must.
    #[inline]
    pub fn deal(&self, scenario: &Scenario, arena: &mut Arena) -> bool {
        let is_dealt = self.are_shared && self.all_known && arena.bout().dice.is_sampling();
        for seat in scenario.character_seats().filter(|_| is_dealt) {
            let results = &self.of(scenario, seat).results;
            let result = &results[arena.bout().dice.pick(results.len())];
            arena.load(seat, result);
        }
        is_dealt
    }

    /// Resets `seats`, and has them enter before any fighter that was introduced earlier.
    pub fn introduce(
        &self,
        scenario: &Scenario,
        arena: &mut Arena,
        seats: impl DoubleEndedIterator<Item = Seat> + Clone,
        is_deal: bool,
    ) {
        let varies = |seat: Seat| self.of(scenario, seat).results.len() != 1;
        let enters = |seat: &Seat| varies(*seat) || !self.are_shared;
        for seat in seats.clone() {
            let start = self.of(scenario, seat);
            arena.load(seat, if enters(&seat) { &start.blank } else { &start.results[0] });
        }
        // The draws must come in the order that a deal would have made them.
        let are_dealt = is_deal && self.all_known && arena.bout().dice.is_sampling();
        let in_company =
            |seat: Seat| varies(seat) && !(are_dealt && seat.index() < scenario.characters);
        arena.bout().enter(seats.filter(enters), in_company);
    }
}

impl Start {
    fn rehearse(&self, arena: &mut Arena, seat: Seat, budget: &mut u64) -> Option<Vec<Snapshot>> {
        arena.bout().dice = Dice::sampling(0);
        let first = self.enter(arena, seat)?;
        if !arena.bout().dice.take_drawn() {
            return Some(vec![first]);
        }
        arena.bout().dice = Dice::steered();
        let mut results = Vec::new();
        loop {
            *budget = budget.checked_sub(1)?;
            results.push(self.enter(arena, seat)?);
            let steer = arena.bout().dice.steer()?;
            steer.only_draw().filter(|&ways| ways <= *budget + results.len() as u64)?;
            if !steer.advance() {
                return Some(results);
            }
        }
    }

    /// Has a fighter enter by itself. `None` if that ends in a fault.
    fn enter(&self, arena: &mut Arena, seat: Seat) -> Option<Snapshot> {
        arena.load(seat, &self.blank);
        let bout = arena.bout();
        bout.rewind();
        bout.gather([seat]);
        bout.enter([seat].into_iter(), |_| false);
        arena.run();
        (!arena.bout().has_fault()).then(|| arena.snapshot(seat))
    }
}
