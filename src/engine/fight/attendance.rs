//! Keeping count of who stands and who hides.

use std::hint::cold_path;

use super::Fight;
use crate::amount::Amount;
use crate::engine::bout::{Bout, Progress, Seat};
use crate::engine::fighter::Health;
use crate::engine::narration::Out;
use crate::engine::position::Position;
use crate::engine::step::{JUDGE, Moment, Step};

impl Fight<'_, '_> {
    /// Whether a fighter is in this fight and has health left.
    #[inline]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.bout.position.is_standing(seat) && !self.is_falling(seat)
    }

    #[inline]
    fn is_falling(&self, seat: Seat) -> bool {
        // By entity, since a fighter that duels itself falls in both its seats.
        self.bout.falling.iter().any(|&falling| self.entity(falling) == self.entity(seat))
    }

    /// Whether a standing fighter is hidden.
    #[inline]
    pub fn is_hidden(&self, seat: Seat) -> bool {
        self.bout.position.places.get(seat.index()).is_some_and(|place| place.hidden)
    }

    /// Hides a fighter, or ends its hiding.
    #[inline]
    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        if !self.bout.position.is_standing(seat) || self.is_hidden(seat) != hidden {
            self.aside(move |fight| fight.change_hiding(seat, hidden));
        }
    }

    fn change_hiding(&mut self, seat: Seat, hidden: bool) {
        let Some((_, mut component)) = self.body_mut(seat) else { return };
        component.0 = hidden;
        self.bodies.stage.hiding = true;
        let position = &mut self.bout.position;
        for seat in [Some(seat), self.bout.members[seat.index()].twin].into_iter().flatten() {
            if position.is_standing(seat) {
                position.places[seat.index()].hidden = hidden;
                position.hiders = if hidden { position.hiders + 1 } else { position.hiders - 1 };
            }
        }
    }

    /// Counts who stands and who hides, from their components. Returns their total `max_health`.
    pub(super) fn take_attendance(&mut self) -> Amount {
        self.count_standing(false)
    }

    /// With `newcomers`, those stand too who have no health because they have yet to enter.
    #[inline]
    pub(super) fn count_standing(&mut self, newcomers: bool) -> Amount {
        let (Bout { position, members, falling, .. }, bodies) = (&mut *self.bout, &*self.bodies);
        let Position { places, strengths, lineup, standing, .. } = position;
        let (members, places, strengths) = (&members[..], &mut places[..], &mut strengths[..]);
        let mut total = 0_i64;
        strengths.fill(0);
        standing.clear();
        for &seat in &*lineup {
            let (member, place) = (&members[seat.index()], &mut places[seat.index()]);
            let health = bodies.health.get(member.spot).copied().unwrap_or_default();
            total = total.saturating_add(health.max.hundredths().max(0));
            (place.standing, place.hidden) = (true, false);
            if health.is_out() {
                cold_path();
                place.standing =
                    newcomers && health == Health::default() || falling.contains(&seat);
                if !place.standing {
                    continue;
                }
            }
            strengths[member.team as usize] += 1;
            standing.push(seat);
        }
        if !standing.is_sorted() {
            standing.sort_unstable();
        }
        position.teams_left = strengths.iter().filter(|&&strength| strength > 0).count() as u32;
        position.hiders = 0;
        for seat in standing.iter().take_while(|_| bodies.stage.hiding) {
            let hidden =
                bodies.fighters.get(members[seat.index()].spot.entity).is_ok_and(|body| body.1.0);
            places[seat.index()].hidden = hidden;
            position.hiders += u32::from(hidden);
        }
        Amount::from_hundredths(total)
    }

    #[inline(always)]
    fn strike_off(&mut self, seat: Seat) {
        let position = &mut self.bout.position;
        position.unstand(seat);
        let place = &mut position.places[seat.index()];
        position.hiders -= u32::from(place.hidden);
        (place.standing, place.hidden) = (false, false);
        let strength = &mut position.strengths[self.bout.members[seat.index()].team as usize];
        *strength -= 1;
        position.teams_left -= u32::from(*strength == 0);
    }

    /// Whoever fell in this step and was not rescued is out.
    #[inline(always)]
    pub(super) fn eliminate(&mut self) {
        for at in 0..self.bout.falling.len() {
            let seat = self.bout.falling[at];
            if self.bout.position.is_standing(seat) {
                self.strike_off(seat);
                if let Some(twin) = self.bout.members[seat.index()].twin
                    && self.bout.position.is_standing(twin)
                {
                    self.aside(move |fight| fight.strike_off(twin));
                }
                self.log(move |fight| Out { name: fight.who(seat) });
            }
        }
        self.bout.falling.clear();
        if self.is_decided() {
            self.bout.cue.moments |= JUDGE;
        }
    }

    /// Gives a step of their own to those who fell too late in this one to be rescued or put out.
    pub(super) fn defer_falls(&mut self) {
        let agenda = &mut self.bout.position.agenda;
        if !self.bout.falling.is_empty() && !agenda.last().is_some_and(|top| top.has(Moment::Fall))
        {
            agenda.push(Step::new(Moment::Fall.bit(), Seat::NOBODY));
        }
    }

    /// Whoever still stands without health is falling.
    pub(super) fn find_falling(&mut self) {
        let standing = self.bout.position.standing.iter().copied();
        self.bout.falling = standing.filter(|&seat| self.health(seat) <= Amount::ZERO).collect();
    }

    /// Catches up with what an app's own systems did to fighters since the last step.
    pub(super) fn notice_changes(&mut self) {
        self.bout.memos = [None; 2];
        if self.bout.progress == Progress::Open && !self.bout.position.order.is_empty() {
            self.find_falling();
            self.defer_falls();
            self.take_attendance();
        }
    }
}
