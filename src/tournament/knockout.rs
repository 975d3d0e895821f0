//! A knockout: neighbours duel, fresh, and the losers leave.

use bevy_ecs::prelude::*;

use super::contest::{Contest, Stage};
use super::entrants::{self, ByPlace, Byes, Place, Title, Wins, reset};
use super::field::StartingField;
use super::round::{Round, fight};

pub(super) fn plan(contest: &mut Contest, count: usize) {
    entrants::spawn::<(Wins, Byes, Eliminated)>(&mut contest.world, count);
    contest.opening.add_systems((reset::<Wins>, reset::<Byes>, reset::<Eliminated>));
    contest.round.add_systems((
        pair.in_set(Stage::Pair),
        fight.in_set(Stage::Fight),
        score.in_set(Stage::Score),
        eliminate.in_set(Stage::Eliminate),
        crown.in_set(Stage::Crown),
    ));
}

/// A flag, since a marker would move each loser to another table and back for the next trial, which
/// takes about as long as its duel.
#[derive(Component, Default)]
struct Eliminated(bool);

/// The first listed have byes, as many as leave a power of two for the next round.
fn pair(
    entrants: Query<(&Place, &Eliminated)>,
    mut byes: ByPlace<Byes>,
    mut round: ResMut<Round>,
    mut left: Local<Vec<u32>>,
) {
    left.clear();
    left.extend(entrants.iter().filter(|(_, out)| !out.0).map(|(place, _)| place.0));
    left.sort_unstable();
    let spare = left.len().next_power_of_two() - left.len();
    let (resting, duellists) = left.split_at(spare.min(left.len()));
    resting.iter().for_each(|&place| byes.at(place).0 += 1);
    round.reset();
    round.pairs.extend(duellists.as_chunks::<2>().0);
    round.is_last = left.len() <= 2;
}

fn score(round: Res<Round>, mut wins: ByPlace<Wins>) {
    for (pair, decision) in round.duels() {
        wins.at(pair[decision.survivor()]).0 += 1;
    }
}

fn eliminate(round: Res<Round>, mut eliminated: ByPlace<Eliminated>) {
    for (pair, decision) in round.duels() {
        eliminated.at(pair[1 - decision.survivor()]).0 = true;
    }
}

fn crown(round: Res<Round>, field: Res<StartingField>, mut title: ResMut<Title>) {
    title.winner = match round.duels().next() {
        Some((pair, it)) => Some((pair[it.survivor()], it.health[it.survivor()])),
        None => (field.len() == 1).then(|| (0, field.health(0))),
    };
}
