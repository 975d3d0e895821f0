//! The situations in which best play leaves its choice to chance, so that it cannot be foreseen.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::mistakes::{in_words, situation};
use crate::base::{Name, ranked};
use crate::engine::{Move, Seat};
use crate::play::solver::{Guess, Mix, Walker};

const MOST_LISTED: usize = 5;

/// A mix of moves at a hidden choice. It prints as `with 1 health: left 38%, right 62%`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MixedChoice {
    /// Whose decision it is.
    pub character: Name,
    /// Its health, and whatever has changed about anyone's stats and statuses.
    pub situation: String,
    /// The moves in words, each with how often it is taken.
    #[schemars(with = "std::collections::BTreeMap<String, f64>")]
    pub moves: IndexMap<String, f64>,
    /// How often best play comes to it in a run.
    pub times: f64,
}

impl fmt::Display for MixedChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares = self.moves.iter().map(|(name, p)| format!("{name} {:.0}%", 100.0 * p));
        write!(f, "{}: {}", self.situation, shares.collect::<Vec<_>>().join(", "))
    }
}

/// For each who chooses in the state that a walker has, how likely each of its moves is.
pub(super) fn shares(walker: &Walker, mix: &Mix) -> Vec<(Seat, Vec<(Move, f64)>)> {
    let bout = walker.runner.arena.seen();
    let unchosen = |moves: &[Move]| Vec::from_iter(moves.iter().map(|one| (one.clone(), 0.0)));
    let Some((_, guess)) = Guess::as_solved(bout) else {
        let mut only =
            Vec::from_iter(bout.position.decision().map(|it| (it.0, unchosen(&it.1.moves))));
        only.iter_mut().for_each(|one| one.1[mix[0].0 as usize].1 = 1.0);
        return only;
    };
    let declared = bout.position.declared.iter();
    let mut all = Vec::from_iter(declared.map(|one| (one.seat, unchosen(&one.decision.moves))));
    for &(pair, p) in mix {
        guess.moves_of_pair(pair).for_each(|(at, one)| all[at].1[one].1 += p);
    }
    all
}

/// One of those in words, if it has more than one move.
pub(super) fn describe(
    walker: &Walker,
    (seat, shares): &(Seat, Vec<(Move, f64)>),
    times: f64,
) -> Option<MixedChoice> {
    shares.iter().filter(|one| one.1 > 0.0).nth(1)?;
    let (scenario, all) =
        (walker.runner.scenario, Vec::from_iter(shares.iter().map(|one| one.0.clone())));
    let taken = shares.iter().filter(|one| one.1 > 0.0);
    Some(MixedChoice {
        character: scenario.cast[seat.index()].name.clone(),
        situation: situation(scenario, walker.runner.arena.seen(), *seat),
        moves: taken.map(|(one, p)| (in_words(one, &all, scenario), *p)).collect(),
        times,
    })
}

pub(super) fn commonest(all: Vec<MixedChoice>) -> Vec<MixedChoice> {
    ranked(all, |one| f64::from(one.times as f32)).into_iter().take(MOST_LISTED).collect()
}
