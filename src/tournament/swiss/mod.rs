//! A swiss tournament: in each round, neighbours in score duel, fresh.

mod matching;
mod pairing;
mod precedents;

use std::cmp::Reverse;

use bevy_ecs::prelude::*;

pub(super) use self::pairing::History;
use self::precedents::Precedents;
use super::contest::{Contest, Stage};
use super::entrants::{self, ByPlace, Byes, Draws, Opposition, Place, Record, Wins};
use super::entrants::{crown_leader, reset, score};
use super::field::StartingField;
use super::round::{Round, fight};
use crate::base::{Diagnostic, Result, grouped};

const MOST_ROUNDS: u64 = 1_000;

/// The most of entrants times rounds, since each remembers whom it met. The largest roster's
/// default number of rounds fits.
const MOST_MEETINGS: u64 = 250_000_000;

pub(super) fn rounds(entrants: usize, asked: Option<u32>) -> u32 {
    asked.unwrap_or_else(|| entrants.next_power_of_two().ilog2())
}

/// Refuses a number of rounds that these entrants cannot play.
pub(super) fn check_rounds(entrants: usize, rounds: u32) -> Result<(), Diagnostic> {
    let (entrants, rounds) = (entrants as u64, u64::from(rounds));
    let limit = MOST_ROUNDS.min(MOST_MEETINGS / entrants.max(1));
    let most = if entrants % 2 == 1 { limit.min(entrants) } else { limit };
    let problem = match rounds {
        0 => "a swiss tournament needs at least 1 round".into(),
        _ if rounds <= most => return Ok(()),
        _ if most < limit => format!(
            "{} rounds would give someone a second bye: each round has one, and the field is {entrants}",
            grouped(rounds)
        ),
        _ => format!(
            "more than the limit of {} rounds for a field of {}",
            grouped(limit),
            grouped(entrants)
        ),
    };
    Err(Diagnostic::error(problem)
        .hint(format!("choose `--rounds` from 1 to {most}, or leave it out")))
}

pub(super) fn plan(contest: &mut Contest, count: usize, rounds: u32) {
    entrants::spawn::<(Wins, Draws, Byes, Opposition)>(&mut contest.world, count);
    contest.world.insert_resource(History::new(0, rounds as usize));
    contest.world.init_resource::<Precedents>();
    contest.opening.add_systems((
        (reset::<Wins>, reset::<Draws>, reset::<Byes>, reset::<Opposition>),
        forget_meetings,
        precedents::begin,
    ));
    contest.round.add_systems((
        list_half_points.pipe(pair).pipe(give_bye).in_set(Stage::Pair),
        (precedents::follow, fight).chain().in_set(Stage::Fight),
        score.in_set(Stage::Score),
        (list_half_points.pipe(sum_opposition), crown_leader).chain().in_set(Stage::Crown),
    ));
}

fn forget_meetings(mut history: ResMut<History>, field: Res<StartingField>) {
    *history = History::new(field.len(), history.rounds);
}

/// Returns who is left over.
fn pair(
    In(half_points): In<Vec<u32>>,
    mut history: ResMut<History>,
    mut round: ResMut<Round>,
) -> Option<u32> {
    let mut bye = None;
    round.reset();
    if !history.is_full() {
        let mut ranking = Vec::from_iter(0..half_points.len() as u32 - 1);
        ranking.sort_by_key(|&place| Reverse(half_points[place as usize]));
        (round.pairs, bye) = history.pair_off(&ranking);
    }
    round.is_last = history.is_full();
    bye
}

fn give_bye(In(bye): In<Option<u32>>, mut byes: ByPlace<Byes>) {
    if let Some(place) = bye {
        byes.at(place).0 += 1;
    }
}

/// By place. The phantom who stands for a bye comes last, and has none.
fn list_half_points(entrants: Query<Record>, field: Res<StartingField>) -> Vec<u32> {
    let mut half_points = vec![0; field.len() + 1];
    entrants.iter().for_each(|it| half_points[it.place.0 as usize] = it.half_points());
    half_points
}

fn sum_opposition(
    In(half_points): In<Vec<u32>>,
    mut entrants: Query<(&Place, &mut Opposition)>,
    history: Res<History>,
) {
    for (place, mut opposition) in &mut entrants {
        opposition.0 = history.opponents(place.0).iter().map(|&it| half_points[it as usize]).sum();
    }
}
