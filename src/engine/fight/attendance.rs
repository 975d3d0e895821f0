//! Keeping count of who stands and who hides.

use super::Fight;
use crate::amount::Amount;
use crate::engine::bout::{Bout, Progress, Seat};
use crate::engine::fighter::Health;
use crate::engine::narration::Out;
use crate::engine::step::JUDGE;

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
        if self.bout.position.is_standing(seat) && self.is_hidden(seat) == hidden {
            return;
        }
        let Some((_, mut component, _)) = self.body_mut(seat) else { return };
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
        let Bout { position, members, falling, .. } = &mut *self.bout;
        let (places, strengths) = (&mut position.places[..], &mut position.strengths[..]);
        let (mut teams_left, mut hiders, mut total) = (0, 0, Amount::ZERO);
        strengths.fill(0);
        for &seat in &position.lineup {
            let member = &members[seat.index()];
            let health = self.bodies.health.get(member.entity).copied().unwrap_or_default();
            let hidden = self.bodies.stage.hiding
                && self.bodies.fighters.get(member.entity).is_ok_and(|body| body.1.0);
            let standing = newcomers && health == Health::default()
                || !health.is_out()
                || falling.contains(&seat);
            (places[seat.index()].standing, places[seat.index()].hidden) =
                (standing, standing & hidden);
            let strength = &mut strengths[member.team as usize];
            teams_left += u32::from(standing & (*strength == 0));
            *strength += u32::from(standing);
            hiders += u32::from(standing & hidden);
            total = total + health.max.max(Amount::ZERO);
        }
        (position.teams_left, position.hiders) = (teams_left, hiders);
        position.standing.clone_from(&position.lineup);
        if strengths.iter().sum::<u32>() as usize != position.lineup.len() {
            position.standing.retain(|seat| places[seat.index()].standing);
        }
        if !position.standing.is_sorted() {
            position.standing.sort_unstable();
        }
        total
    }

    #[inline]
    fn strike_off(&mut self, seat: Seat) {
        let position = &mut self.bout.position;
        let Ok(at) = position.standing.binary_search(&seat) else { return };
        position.standing.remove(at);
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
                if let Some(twin) = self.bout.members[seat.index()].twin {
                    self.strike_off(twin);
                }
                self.log(|fight| Out { name: fight.who(seat) });
            }
        }
        self.bout.falling.clear();
        if self.is_decided() {
            self.bout.cue.moments |= JUDGE;
        }
    }

    /// Catches up with what an app's own systems did to fighters since the last step.
    pub(super) fn notice_changes(&mut self) {
        self.bout.memos = [None; 2];
        if self.bout.progress == Progress::Open && !self.bout.position.order.is_empty() {
            self.take_attendance();
        }
    }
}
