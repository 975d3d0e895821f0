//! The branches from a state, found by replaying its steps with every sequence of draws.

use super::{Ending, Guess, Wait, Walker};
use crate::base::{Error, Result};
use crate::engine::Answer;

/// A path goes on through further steps for as long as its draws have this few ways between them.
/// Stopping sooner would make more states, and stopping later would join fewer paths.
const FEW_WAYS: u64 = 8;

/// What a future of one who looks ahead counts as. That is less than it takes, since many paths come
/// to a decision that has been searched already.
const STEPS_OF_A_FUTURE: u64 = 2;

/// Where paths begin.
pub(crate) struct Departure<'a> {
    pub state: &'a [u32],
    pub wait: Wait,
    pub way: Way,
    /// Whether the turn under way has gone on for too long.
    pub is_overdue: bool,
}

/// How a state is left.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    /// There is none yet: a run begins.
    Start,
    AsItIs,
    /// With the rounds or the fights at their limit.
    AtLimit,
    /// With its decision answered by the move at this index, or past them by habit.
    Answered(u32),
}

pub(crate) struct Path<'w> {
    pub end: End<'w>,
    pub p: f64,
    pub steps: u64,
    pub draws: u64,
    /// The options that were listed and the map that was searched along it, and how many it has in play besides the characters.
    pub bulk: u64,
    /// How many began along it.
    pub rounds: u64,
    pub turns: u64,
    /// How many paths its departure has at the least, and whether this was the last.
    pub least_paths: u64,
    pub is_last: bool,
}

pub(crate) enum End<'w> {
    State(&'w [u32], Wait),
    /// With its goals after its metrics.
    Run(Ending),
}

impl Walker<'_> {
    /// Takes the next path from a departure, which must be the same until it has taken the last.
    #[inline]
    pub(in crate::play::solver) fn take_path(&mut self, from: &Departure) -> Result<Path<'_>> {
        self.depart(from);
        let clock = &self.runner.arena.bout().position.clock;
        let before = (clock.rounds, clock.turns);
        let steps = self.go_until_at_rest() + self.runner.take_futures() * STEPS_OF_A_FUTURE;
        let bulk = self.take_bulk();

        let (scenario, bout) = (self.runner.scenario, self.runner.arena.bout());
        let clock = &bout.position.clock;
        let (rounds, turns) = (clock.rounds - before.0, clock.turns - before.1);
        let proceeds = bout.has_fault()
            || bout.is_over()
                && (from.wait.is_after_a_fight() || scenario.is_one_fight(&bout.position));
        let end = if proceeds && let Some(mut ending) = self.runner.proceed()? {
            self.runner.add_goals(&mut ending)?;
            End::Run(ending)
        } else {
            let wait = self.codec.save(&mut self.runner);
            End::State(self.codec.saved(), wait)
        };
        let steer = self.runner.arena.bout().dice.steer();
        let steer = steer.ok_or_else(|| Error::new("sampled dice have no branches"))?;
        let (p, draws) = (steer.probability(), steer.draws());
        let wait = if let End::State(_, wait) = end { wait } else { Wait::NOTHING };
        let others = self.codec.saved().len().saturating_sub(scenario.characters) as u64;
        let least_paths = if wait.is_vast() { u64::MAX } else { steer.least_paths() };
        Ok(Path {
            end,
            p,
            steps,
            draws,
            bulk: wait.moves().max(bulk) + others,
            rounds,
            turns,
            least_paths,
            is_last: !steer.advance(),
        })
    }

    /// What share of the paths from its departure it has taken, were the rest to fork as these did.
    pub(in crate::play::solver) fn progress(&mut self) -> f64 {
        self.runner.arena.bout().dice.steer().map_or(1.0, |steer| steer.progress())
    }

    #[inline]
    fn depart(&mut self, from: &Departure) {
        match from.way {
            Way::Start => self.runner.begin(),
            _ => self.load(from.state),
        }
        let bout = self.runner.arena.bout();
        match (from.way, from.wait) {
            (Way::AsItIs, wait) if wait.draws_an_actor() && bout.position.weakened.is_empty() => {
                if let Some(steer) = bout.dice.steer().filter(|steer| steer.is_fresh()) {
                    let standing = bout.attendance.standing();
                    steer.weigh_first_draw(self.codec.merging.weights(standing, from.state));
                }
            }
            (Way::AtLimit, wait) => wait.run_out(&mut bout.position),
            (Way::Answered(index), Wait::Decision { columns: 2.., .. }) => {
                if let Some((_, guess)) = Guess::as_solved(bout) {
                    Guess::answer(guess.moves_of_pair(index), bout);
                }
            }
            (Way::Answered(index), Wait::Decision { moves, .. }) if index < moves => {
                bout.answer(Answer::Move(index as usize))
            }
            (Way::Answered(_), _) => bout.answer(Answer::Habit),
            _ => {}
        }
        if from.is_overdue {
            bout.exhaust_turn();
        }
        bout.dice.take_drawn();
    }

    /// Says how many steps that took.
    #[inline]
    fn go_until_at_rest(&mut self) -> u64 {
        let mut steps = 0;
        loop {
            self.runner.step();
            steps += 1;
            let bout = self.runner.arena.bout();
            if !bout.is_open()
                || bout.is_between_turns()
                || bout.dice.take_drawn()
                    && bout.dice.steer().is_some_and(|steer| steer.ways() > FEW_WAYS)
            {
                return steps;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::solver::Numberings;
    use crate::{Loader, Rules};

    /// In twelfths, the probability of each path through the first turn of a boar and three hounds.
    fn first_turn(rules: &Rules) -> Vec<f64> {
        let text = "mode = 'battle'
            turn_order = 'random'
            character = [
              { name = 'Boar', team = 'boar', health = 9, melee = 1 },
              { name = 'Hound', team = 'hounds', count = 3, health = 4, melee = 1 },
            ]";
        let scenario = Loader::new(rules).text("hunt.toml", text).unwrap().scenario().unwrap();
        let mut walker = Walker::new(&scenario, &mut Numberings::default()).unwrap();
        let mut from =
            Departure { state: &[], wait: Wait::NOTHING, way: Way::Start, is_overdue: false };
        let End::State(state, wait) = walker.take_path(&from).unwrap().end else { panic!() };
        let (state, mut paths) = (state.to_vec(), Vec::new());
        (from.state, from.wait, from.way) = (&state, wait, Way::AsItIs);
        loop {
            let path = walker.take_path(&from).unwrap();
            paths.push((path.p * 12.0).round());
            if path.is_last {
                return paths;
            }
        }
    }

    #[test]
    fn one_of_several_alike_fighters_takes_the_turn_for_all() {
        assert_eq!(first_turn(&Rules::standard()), [1.0, 1.0, 1.0, 9.0]);
        assert_eq!(first_turn(&Rules::standard().reference()), [1.0, 1.0, 1.0, 3.0, 3.0, 3.0]);
    }
}
