//! A round-robin: every ordered pair duels once, fresh.

mod groups;

use bevy_ecs::prelude::*;

use self::groups::settle_by_groups;
use super::contest::{Contest, Stage};
use super::entrants::{self, Draws, Wins, crown_leader, reset, score};
use super::field::StartingField;
use super::pairs::{ordered_pair, ordered_pairs};
use super::round::{Grounds, Round, fight};

/// How many duels make a round, for each thread. A large field has too many to list at once.
const STRETCH: u64 = 32_768;

pub(super) fn plan(contest: &mut Contest, count: usize) {
    entrants::spawn::<(Wins, Draws)>(&mut contest.world, count);
    contest.opening.add_systems((reset::<Wins>, reset::<Draws>, settle_by_groups).chain());
    contest.round.add_systems((
        pair.in_set(Stage::Pair),
        fight.in_set(Stage::Fight),
        score.in_set(Stage::Score),
        crown_leader.in_set(Stage::Crown),
    ));
}

fn pair(mut round: ResMut<Round>, field: Res<StartingField>, grounds: NonSend<Grounds>) {
    let (held, threads) = grounds.with_dependent(|_, venue| (venue.held, venue.threads()));
    let (end, all) = (held + STRETCH * threads as u64, ordered_pairs(field.len()));
    round.reset();
    round.pairs.extend((held..end.min(all)).map(|index| ordered_pair(index, field.len())));
    round.is_last = end >= all;
}
