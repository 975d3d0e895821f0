//! A shortcut: a fight that is going round in a circle skips to its last rounds.
//!
//! Bouts pause now and then. One in which no health has changed goes to the [`Prover`], which looks
//! for a [`Circle`]. Proofs are kept, and are paid for out of the turns that they might spare.

mod proof;

use std::rc::Rc;

use self::proof::{Circle, Prover};
use crate::base::Result;
use crate::engine::Tally;
use crate::play::modes::{Ending, Runner};
use crate::scenario::Scenario;

/// The round of the first pause. Later ones are at its multiples, which most short circles divide.
const FIRST_PAUSE: u32 = 12;

/// Each of the prover's steps loads and saves everyone. For each seat, it may take one step for this many
/// turns that are left to play.
const TURNS_FOR_A_STEP: u64 = 25;
const MOST_SEATS: usize = 256;

/// The fewest steps that a proof is begun with, and the most.
const FEWEST_STEPS: u64 = 500;
const MOST_STEPS: u64 = 100_000;

pub(crate) struct Stalemates<'s> {
    is_allowed: bool,
    /// Everyone's health together at the last pause.
    health: Option<i128>,
    /// The same in the last circle, of any run. A fight that comes to it is worth a look at once.
    circling_health: Option<i128>,
    prover: Option<Prover<'s>>,
    /// How many steps the prover may take, and how many it waits for before it tries again.
    credit: u64,
    price: u64,
}

impl<'s> Stalemates<'s> {
    pub fn new(runner: &Runner<'s>) -> Self {
        let Scenario { ruleset, metrics, cast, .. } = runner.scenario;
        let tells_time = ruleset.reads.turn || ruleset.reads.round || ruleset.reads.totals;
        // A metric that rolls would miss the draws that were skipped.
        let mut formulas = metrics.formulas.iter().chain(metrics.conditions.iter().flatten());
        let is_certain = formulas.all(|&metric| ruleset.rulebook.is_certain(metric));
        let is_allowed = is_certain
            && cast.len() <= MOST_SEATS
            && runner.follows_from_its_dice()
            && !(tells_time || ruleset.is_reference);

        Self {
            is_allowed,
            health: None,
            circling_health: None,
            prover: None,
            credit: if ruleset.forces_shortcuts { 4 * FEWEST_STEPS } else { 0 },
            price: FEWEST_STEPS,
        }
    }

    /// Takes a run that has been started to its end.
    #[inline]
    pub fn play_out(&mut self, runner: &mut Runner<'s>) -> Result<Ending> {
        loop {
            if self.is_allowed {
                self.health = None;
                runner.arena.bout().pause_after(FIRST_PAUSE);
            }
            runner.fight_on();
            while runner.arena.bout().is_paused() {
                self.look(runner);
                runner.fight_on();
            }
            if let Some(ending) = runner.proceed()? {
                return Ok(ending);
            }
        }
    }

    /// Has a bout that has paused go on, from as late a round as can be.
    #[inline(never)]
    fn look(&mut self, runner: &mut Runner<'s>) {
        let bout = runner.arena.bout();
        let (round, lineup) = (bout.position.clock.round, bout.position.lineup.iter());
        let healths = lineup.map(|seat| bout.members[seat.index()].health.current().hundredths());
        let health = healths.map(i128::from).sum();
        let is_stuck = self.health.replace(health) == Some(health);
        let mut next = round.saturating_mul(if is_stuck { 8 } else { 2 });
        if (is_stuck || self.circling_health == Some(health))
            && let Some(circle) = self.circle(runner)
        {
            self.circling_health = Some(health);
            let clock = &mut runner.arena.bout().position.clock;
            // The default limit has several deadlines. Each must be played, and then one lap, in which
            // the limit sees all that it will.
            let laps = clock.limit.rounds_left(round).div_ceil(circle.rounds).saturating_add(1);
            next = round.saturating_add(laps.saturating_mul(circle.rounds));
            let times = clock.skip(circle.rounds, circle.turns).into();
            Tally::add_all(&mut runner.arena.bout().record.tallies, &circle.tallies, times);
        }
        runner.arena.bout().pause_after(next);
    }

    fn circle(&mut self, runner: &mut Runner<'s>) -> Option<Rc<Circle>> {
        if let Some(known) = self.prover.as_mut().and_then(|prover| prover.recall(runner)) {
            return known;
        }
        self.prover.take_if(|prover| prover.is_full());

        let bout = runner.arena.bout();
        let (clock, standing) = (&bout.position.clock, bout.attendance.standing().len() as u64);
        let seats = bout.members.len().max(8) as u64;
        let rounds_left = clock.limit.earliest.saturating_sub(clock.round);
        let turns_left =
            u64::from(rounds_left.max(clock.limit.rounds_left(clock.round))) * standing;
        self.credit = MOST_STEPS.min(self.credit + turns_left / seats / TURNS_FOR_A_STEP);
        if self.credit < self.price {
            return None;
        }
        if self.prover.is_none() {
            self.prover =
                Prover::new(runner.scenario, runner.arena.bout().record.tallies.len()).ok();
        }
        let circle = self.prover.as_mut()?.prove(runner, &mut self.credit);
        if self.credit == 0 {
            self.price = MOST_STEPS.min(self.price * 2);
        }
        circle
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::play::modes::Audience;
    use crate::{Loader, Rules};

    /// Whether three who have these keys, in a file with those, skip rounds when they are first seen stuck.
    fn skips(file: &str, keys: &str, audience: Audience) -> bool {
        let text = format!(
            "{file}\nround_limit = 1_000_000\nclass.x = {{ health = 9, {keys} }}
            character = [{{ name = 'A', class = 'x' }}, {{ name = 'B', class = 'x' }}, {{ name = 'C', class = 'x' }}]"
        );
        let file = Loader::new(&Rules::standard()).text("stuck.toml", &text).unwrap();
        let scenario = file.scenario().unwrap();
        let runner = &mut Runner::new(&scenario, audience).unwrap();
        let mut stalemates = Stalemates::new(runner);
        runner.start(Dice::sampling(1));
        runner.arena.bout().pause_after(FIRST_PAUSE);
        while runner.arena.bout().position.clock.round < 3 * FIRST_PAUSE {
            runner.arena.step();
            if runner.arena.bout().is_paused() {
                stalemates.look(runner);
            } else if runner.arena.bout().is_over() {
                assert_eq!(runner.proceed().unwrap(), None, "{text}");
                runner.arena.bout().pause_after(FIRST_PAUSE);
            }
        }
        runner.arena.bout().position.clock.round > 999_900
    }

    const BATTLE: &str = "mode = 'battle'";

    #[test]
    fn a_known_circle_is_played_only_until_the_first_pause_and_past_each_deadline() {
        let text = "mode = 'battle'
            character = [{ name = 'A', count = 4, health = 9, melee = 'd4 - 4' }]";
        let file = Loader::new(&Rules::standard()).text("stuck.toml", text).unwrap();
        let scenario = file.scenario().unwrap();
        let runner = &mut Runner::new(&scenario, Audience::Nobody).unwrap();
        let mut stalemates = Stalemates { credit: MOST_STEPS, ..Stalemates::new(runner) };
        runner.start(Dice::sampling(1));
        stalemates.play_out(runner).unwrap();

        runner.start(Dice::sampling(2));
        runner.arena.bout().pause_after(FIRST_PAUSE);
        let mut pauses = Vec::new();
        stalemates.health = None;
        runner.fight_on();
        while runner.arena.bout().is_paused() {
            let before = runner.arena.bout().position.clock.round;
            stalemates.look(runner);
            pauses.push((before, runner.arena.bout().position.clock.round));
            runner.fight_on();
        }
        assert_eq!(pauses, [(12, 500), (501, 600), (601, 1_000)]);
    }

    #[test]
    fn dice_that_change_nothing_are_not_rolled() {
        for keys in [
            "melee = 'max(0, d4 - 4)'",
            "melee = 'd8', damage_taken = 0",
            "actions = [{ hit = 'd20 > 20', damage = 'd6' }]",
            "melee = 'd4 - 4', actions = [{ cooldown = 4, target = 'self', heal = 'd6' }]",
        ] {
            assert!(skips(BATTLE, keys, Audience::Counter), "{keys}");
        }
        let file = format!("{BATTLE}\nturn_order = 'initiative each round'");
        assert!(skips(&file, "initiative = 'd6', melee = 'd4 - 4'", Audience::Counter));
    }

    #[test]
    fn dice_that_change_only_the_tallies_are_rolled_if_those_are_kept() {
        let keys = "actions = [{ hit = 'd20 > 10', damage = 0 }]";
        assert!(!skips(BATTLE, keys, Audience::Counter));
        assert!(skips(BATTLE, keys, Audience::Nobody));
    }

    #[test]
    fn the_least_chance_of_a_change_is_played_out() {
        let keys = "actions = [{ hit = 'chance(0.000000001)', damage = 1 }]";
        assert!(!skips(BATTLE, keys, Audience::Nobody));
    }

    #[test]
    fn no_draw_is_skipped_that_later_ones_would_miss() {
        let keys = "melee = 'd4 - 4'";
        assert!(skips("mode = 'duel'\nduels = [['A', 'B']]", keys, Audience::Nobody));
        assert!(!skips("mode = 'duel'\nduels = [['A', 'B'], ['B', 'A']]", keys, Audience::Nobody));
    }
}
