//! What the engine asks of a map.

use super::board::{Board, Leg, keep};
use super::gait::Gait;
use super::index::near;
use super::keys::{Area, Stand};
use super::range::{Span, area, best_place};
use super::survey::Survey;
use super::turn::close_in;
use super::walk::walk;
use crate::extend::*;

/// How far an offer of mine can reach in this turn.
struct Reach {
    span: Span,
    /// If I can move for its sake.
    gait: Option<Gait>,
    /// No target can be further away.
    most: u32,
}

impl Reach {
    /// `None` if it needs no range.
    fn of(board: &Board, offer: &Offer, may_move: bool, fight: &mut Fight) -> Option<Self> {
        let span = Span::of(board, offer, fight)?;
        let budget = if may_move { board.budget(fight) } else { 0 };
        let gait = (budget > 0).then(|| Gait::new(board, budget, fight));
        let most = span.most().saturating_add(gait.as_ref().map_or(0, Gait::steps));
        Some(Self { span, gait, most })
    }

    fn keep(self, board: &Board, seats: &mut Seats, fight: &mut Fight) {
        let Self { span, gait, most } = self;
        let (here, mut survey) = (board.place(fight.me(), fight), None);
        seats.retain(|&mut seat| {
            let there = board.place(seat, fight);
            // The fallen hold no tiles, so nothing parts two of them.
            let are_out = || !fight.is_standing(fight.me()) && !fight.is_standing(seat);
            if seat == fight.me() || span.reaches(board, here, there) || are_out() {
                return true;
            }
            let gait = gait.as_ref().filter(|_| board.layout.distance(here, there) <= most);
            gait.is_some_and(|gait| {
                let survey =
                    survey.get_or_insert_with(|| Survey::begin(board, gait.clone(), fight));
                survey.find(|place| span.reaches(board, place, there)).is_some()
            })
        });
    }
}

impl Space for Board {
    fn distance(&self, fight: &Fight, one: Seat, other: Seat) -> f64 {
        self.layout.distance(self.place(one, fight), self.place(other, fight)).into()
    }

    fn keep_in_reach(&self, fight: &mut Fight, offer: &Offer, may_move: bool, seats: &mut Seats) {
        if let Some(reach) = Reach::of(self, offer, may_move, fight) {
            reach.keep(self, seats, fight);
        }
    }

    fn enemies_in_reach(&self, fight: &mut Fight, offer: &Offer, may_move: bool) -> Seats {
        let Some(reach) = Reach::of(self, offer, may_move, fight) else {
            return fight.enemies().collect();
        };
        let mut seats = Seats::new();
        match near(self, self.place(fight.me(), fight), reach.most, fight) {
            Some(near) => seats.extend(near.into_iter().filter(|&seat| fight.is_enemy(seat))),
            None => fight.enemies().for_each(|enemy| seats.push(enemy)),
        }
        reach.keep(self, &mut seats, fight);
        seats
    }

    fn approach(&self, fight: &mut Fight, offer: &Offer, target: Option<Seat>, may_move: bool) {
        let (me, budget) = (fight.me(), if may_move { self.budget(fight) } else { 0 });
        let has_attacked =
            self.leg(fight) == Leg::Acted || target.is_some_and(|it| fight.is_enemy(it));
        self.set_leg(if has_attacked { Leg::Acted } else { Leg::Prepared }, fight);
        keep(self.kept.stuck, 0.0, fight);
        if budget == 0 {
            return;
        }
        let target = target.filter(|&target| target != me);
        let there = target.map(|target| self.place(target, fight));
        let goal = there.zip(Span::of(self, offer, fight));
        let will_do = |place| goal.is_none_or(|(there, span)| span.reaches(self, place, there));
        let (survey, place) = if fight.key::<Stand>(me).is_some() {
            let survey = Survey::new(self, budget, fight);
            match target {
                Some(target) => fight.face(target),
                None => fight.face_nobody(),
            }
            let places = survey.places.iter().copied().filter(|&place| will_do(place));
            let place = best_place(self, places, fight);
            (survey, place)
        } else if will_do(self.place(me, fight)) {
            return;
        } else {
            let mut survey = Survey::begin(self, Gait::new(self, budget, fight), fight);
            let place = survey.find(will_do);
            (survey, place)
        };
        if let Some(place) = place {
            walk(self, survey.path(place), fight);
        }
    }

    fn close_in(&self, fight: &mut Fight) {
        close_in(self, fight);
    }

    fn has_area(&self, fight: &Fight, offer: &Offer) -> bool {
        fight.attack_key::<Area>(offer.nature()).is_some()
    }

    fn keep_covered(&self, fight: &mut Fight, offer: &Offer, target: Seat, seats: &mut Seats) {
        let (area, ends) =
            (area(offer, fight), [fight.me(), target].map(|seat| self.place(seat, fight)));
        seats.retain(|&mut seat| {
            area.is_some_and(|area| self.layout.covers(area, ends, self.place(seat, fight)))
        });
    }

    fn is_crossing(&self, fight: &mut Fight, offer: &Offer, seat: Seat) -> bool {
        let Some((span, beyond)) = Span::of(self, offer, fight).zip(self.beyond(seat, fight))
        else {
            return false;
        };
        let here = self.place(fight.me(), fight);
        span.reaches(self, here, self.place(seat, fight)) && !span.reaches(self, here, beyond)
    }

    fn going_to(&self, place: u32) -> Name {
        self.options.get(place as usize).cloned().unwrap_or_default()
    }

    fn places(&self) -> u32 {
        self.options.len() as u32
    }

    fn ground(&self) -> &Ground {
        &self.drawn
    }

    fn place_of(&self, fight: &Fight, seat: Seat) -> Option<u32> {
        self.placed(seat, fight).map(u32::from)
    }
}
