//! What the engine asks of a map.

use super::board::{Board, Leg, keep};
use super::keys::{Area, Stand};
use super::range::{Span, area, best_place};
use super::survey::Survey;
use super::walk::walk;
use crate::extend::*;

impl Space for Board {
    fn distance(&self, fight: &Fight, one: Seat, other: Seat) -> f64 {
        self.layout.distance(self.place(one, fight), self.place(other, fight)).into()
    }

    fn keep_in_reach(&self, fight: &mut Fight, offer: &Offer, may_move: bool, seats: &mut Seats) {
        let Some(span) = Span::of(self, offer, fight) else { return };
        let (me, budget) = (fight.me(), if may_move { self.budget(fight) } else { 0 });
        let (here, mut survey) = (self.place(me, fight), None);
        seats.retain(|&mut seat| {
            let there = self.place(seat, fight);
            seat == me
                || span.reaches(self, here, there)
                || budget > 0 && {
                    let survey = survey.get_or_insert_with(|| Survey::new(self, budget, fight));
                    survey.places.iter().any(|&place| span.reaches(self, place, there))
                }
        });
    }

    fn approach(&self, fight: &mut Fight, offer: &Offer, target: Option<Seat>, may_move: bool) {
        let (me, budget) = (fight.me(), if may_move { self.budget(fight) } else { 0 });
        self.set_leg(Leg::Acted, fight);
        keep(self.kept.stuck, 0.0, fight);
        if budget == 0 {
            return;
        }
        let target = target.filter(|&target| target != me);
        let there = target.map(|target| self.place(target, fight));
        let goal = there.zip(Span::of(self, offer, fight));
        let will_do =
            |&place: &_| goal.is_none_or(|(there, span)| span.reaches(self, place, there));
        if fight.key::<Stand>(me).is_some() || !will_do(&self.place(me, fight)) {
            let survey = Survey::new(self, budget, fight);
            match target {
                Some(target) => fight.face(target),
                None => fight.face_nobody(),
            }
            if let Some(place) =
                best_place(self, survey.places.iter().copied().filter(will_do), fight)
            {
                walk(self, survey.path(place), fight);
            }
        }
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

    fn picture(&self, fight: &Fight) -> Picture {
        let figure = |seat| Figure {
            name: fight.who(seat).name().clone(),
            place: self.place(seat, fight).into(),
            standing: fight.is_standing(seat),
        };
        Picture { figures: fight.fighters().map(figure).collect(), ..self.layout.picture() }
    }
}
