//! Moving as a part of a turn: a policy's choice of place, and the list's with no action to take.

use super::board::{Board, Leg, hundredths, keep, unhindered};
use super::events::Apart;
use super::gait::Gait;
use super::grid::Place;
use super::keys::Move;
use super::range::{best_place, longest_range};
use super::survey::Survey;
use super::walk::walk;
use crate::extend::*;

/// Any policy but `list` says where to go, and then what to do there. Each offer keeps the gait that
/// it was found with, since costs that are rolled again might lead elsewhere.
pub(super) fn choose_place(mut everyone: Rule<&Combatant>) {
    everyone.offer(
        |_, offers| {
            let survey = (offers.is_deciding() && !offers.is_declaring())
                .then(|| offers.with_space(|board, fight| survey(board, fight).into_findings()));
            if let Some((gait, places)) = survey.flatten()
                && let [here, elsewhere @ ..] = &places[..]
                && !elsewhere.is_empty()
            {
                offers.add(Offer::named("stay").aside(), (*here, gait.clone()));
                for &place in elsewhere {
                    offers.add(Offer::named("move").going_to(place.into()), (place, gait.clone()));
                }
                offers.close();
            }
        },
        |_, fight, (goal, gait): (Place, Gait), _| {
            fight.with_space(|board: &Board, fight| {
                let mut survey = Survey::begin(board, gait, fight);
                board.set_leg(Leg::Placed, fight);
                if let Some(place) = survey.find(|place| place == goal) {
                    walk(board, survey.path(place), fight);
                }
            });
            fight.choose_again();
        },
    );
}

fn survey<'b>(board: &'b Board, fight: &mut Fight) -> Survey<'b> {
    let budget = board.budget(fight);
    Survey::new(board, budget, fight)
}

pub(super) fn advance(mut everyone: Rule<&Combatant>) {
    everyone.offer(
        |_, offers| {
            if !offers.is_deciding() && offers.cause() == Cause::Turn {
                offers.add(Offer::named("advance").aside(), ());
            }
        },
        |_, fight, (), _| _ = fight.with_space(close_in),
    );
}

/// Goes to where the way to an enemy is cheapest, unless I have acted on one already.
pub(super) fn close_in(board: &Board, fight: &mut Fight) {
    if matches!(board.leg(fight), Leg::Placed | Leg::Acted) {
        return;
    } else if board.budget(fight) == 0 {
        return note_stuck(board, is_rooted(board, fight), fight);
    }
    let survey = survey(board, fight);
    let (nearest, is_barred) = survey.nearest_to_enemies(fight);
    fight.face_nobody();
    let Some(place) = best_place(board, nearest.into_iter(), fight) else {
        return note_stuck(board, true, fight);
    };
    // A cost that is worked out may be lower in another turn.
    let is_for_good = board.terrains.iter().all(|terrain| terrain.cost.number().is_some());
    note_stuck(board, is_barred && is_for_good && place == board.place(fight.me(), fight), fight);
    walk(board, survey.path(place), fight);
}

fn is_rooted(board: &Board, fight: &Fight) -> bool {
    fight.key::<Move>(fight.me()).is_none_or(|speed| speed.0.number() == Some(0.0))
        && unhindered(fight.me(), board.kept.speed, fight) == 0.0
}

/// Other policies never [`advance`], and may wander. They are stuck only where no way leads out.
fn note_cut_off(board: &Board, fight: &mut Fight) {
    let region = |seat| board.regions[usize::from(board.place(seat, fight))];
    let is_cut_off = || fight.enemies().all(|enemy| region(enemy) != region(fight.me()));
    let is_stuck = !fight.is_decided() && (is_rooted(board, fight) || is_cut_off());
    note_stuck(board, is_stuck, fight);
}

/// Calls the fight off when everyone has been stuck for a whole round, at the same health, and with
/// no enemy within the longest range that anything has.
fn note_stuck(board: &Board, is_stuck: bool, fight: &mut Fight) {
    let (me, stuck) = (fight.me(), board.kept.stuck);
    let is_stuck = is_stuck
        && matches!(board.leg(fight), Leg::Fresh | Leg::Placed)
        && !fight.anyone_can(Capability::STIR);
    let is_still_stuck = |seat, fight: &Fight| fight.stat(seat, stuck) == fight.health(seat).get();
    if is_stuck
        && fight.standing().all(|seat| is_still_stuck(seat, fight))
        && are_apart(board, fight)
    {
        return fight.call_off(|_| Apart);
    }
    keep(stuck, if is_stuck { fight.health(me).get() } else { 0.0 }, fight);
}

/// An action that is not ready yet may have an enemy in range, so this goes by every range there is.
fn are_apart(board: &Board, fight: &mut Fight) -> bool {
    /// With more pairs of places than this to look at, two are taken to be able to meet.
    const MOST_PAIRS: usize = 100_000;
    let (seats, longest): (Vec<_>, _) = (fight.standing().collect(), longest_range(board, fight));
    let may_wander = |fight: &Fight| fight.has_a_policy(fight.me()) && !is_rooted(board, fight);
    let roam = |fight: &mut Fight| Survey::new(board, hundredths(f64::MAX), fight).places;
    let is_near = |here, there| {
        board.layout.distance(here, there) <= longest && board.layout.is_in_sight(here, there)
    };
    seats.iter().all(|&seat| {
        let own = fight.as_fighter(seat, |fight| {
            if may_wander(fight) { roam(fight) } else { survey(board, fight).places }
        });
        seats.iter().all(|&other| {
            !fight.are_enemies(seat, other) || {
                let roamed =
                    fight.as_fighter(other, |fight| may_wander(fight).then(|| roam(fight)));
                let here = [board.place(other, fight)];
                let theirs = roamed.as_deref().unwrap_or(&here);
                own.len() * theirs.len() <= MOST_PAIRS
                    && !own.iter().any(|&here| theirs.iter().any(|&there| is_near(here, there)))
            }
        })
    })
}

/// The task of forgetting a turn's movement, once all that its end fired has read it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Forget;

pub(super) fn end_turn(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::TurnEnd, |_, fight| {
        if fight.has_a_policy(fight.me()) && fight.is_standing(fight.me()) {
            fight.with_space(note_cut_off);
        }
        if fight.has_queued() { fight.queue(Forget) } else { _ = fight.with_space(Board::end_turn) }
    });
}

pub(super) fn go_on(mut everyone: Rule<&Combatant>) {
    everyone.take_up(|_, fight, Forget| _ = fight.with_space(Board::end_turn));
}
