//! The ladder: the two with the most health duel, and the winner keeps its wounds.

mod queue;

use bevy_ecs::prelude::*;

use self::queue::{Climber, Queue};
use super::contest::{Contest, Stage};
use super::entrants::{self, ByPlace, Title, Wins, reset};
use super::field::StartingField;
use super::ring::Decision;
use super::round::{Grounds, Round};
use crate::base::Amount;

/// How many duels make a round. One alone would take little longer than running the schedule.
const STRETCH: usize = 8_192;

pub(super) fn plan(contest: &mut Contest, count: usize) {
    entrants::spawn::<Wins>(&mut contest.world, count);
    contest.world.init_resource::<Queue>();
    contest.opening.add_systems((reset::<Wins>, line_up));
    contest.round.add_systems((
        start_stretch.in_set(Stage::Pair),
        climb.in_set(Stage::Fight),
        score.in_set(Stage::Score),
        crown.in_set(Stage::Crown),
    ));
}

fn line_up(mut queue: ResMut<Queue>, field: Res<StartingField>) {
    queue.fill(&field);
}

fn start_stretch(mut round: ResMut<Round>) {
    round.reset();
}

/// Pairs, fights and eliminates by turns, since each duel decides who is in the next.
fn climb(
    mut round: ResMut<Round>,
    mut queue: ResMut<Queue>,
    field: Res<StartingField>,
    mut grounds: NonSendMut<Grounds>,
) {
    round.fight_with(&mut grounds, |round, venue| {
        let tells_apart = venue.ring().tells_seats_apart();
        while round.pairs.len() < STRETCH
            && queue.len() >= 2
            && let (Some(second), Some(first)) = (queue.pop(&field), queue.pop(&field))
        {
            let (pair, entrants) =
                ([first.place, second.place], [&first.entrant(), &second.entrant()]);
            let generation = if tells_apart { queue.next_generation(pair) } else { 0 };
            let Some(decision) = venue.duel(&field, pair, entrants, generation)? else {
                // They are the next two out again, when their duel goes on.
                queue.push(first);
                queue.push(second);
                break;
            };
            if let Some(corner) = goes_on(&decision) {
                queue.push(Climber::new(pair[corner], venue.ring().entrant(corner)));
                if tells_apart {
                    queue.set_generation(pair[corner], generation);
                }
            }
            round.pairs.push(pair);
            round.decisions.push(decision);
            if round.pairs.len().is_multiple_of(8) {
                venue.ring().runner.arena.store.warm(queue.next_few(16).map(|it| &it.state));
            }
        }
        round.is_last = queue.len() < 2;
        Ok(())
    });
}

/// The corner that stays on the ladder, unless both fell.
fn goes_on(decision: &Decision) -> Option<usize> {
    Some(decision.survivor()).filter(|&corner| decision.health[corner] > Amount::ZERO)
}

fn score(round: Res<Round>, mut wins: ByPlace<Wins>, mut winners: Local<Vec<u32>>) {
    // One who fell may have won through its summons.
    let winner = |(pair, it): ([u32; 2], Decision)| Some(pair[it.winner.or(goes_on(&it))?]);
    winners.extend(round.duels().filter_map(winner));
    // In a large field, going through memory in order saves more than the sort takes.
    winners.sort_unstable();
    winners.drain(..).for_each(|place| wins.at(place).0 += 1);
}

fn crown(
    mut queue: ResMut<Queue>,
    field: Res<StartingField>,
    round: Res<Round>,
    mut title: ResMut<Title>,
) {
    title.winner = queue.pop(&field).map(|last| (last.place, last.health())).or_else(|| {
        let (pair, last) = round.duels().next_back()?;
        last.winner.map(|corner| (pair[corner], last.health[corner]))
    });
}
