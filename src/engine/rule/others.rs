//! Reaching the components of another fighter in the same bout.

use super::parts::Parts;
use crate::engine::fight::{Fight, Kind};
use crate::engine::fighter::States;
use crate::engine::seat::Seat;

/// A rule's way to the components of any fighter in the bout at hand, and in no other.
///
/// ```
/// use tiltyard::extend::*;
///
/// /// Doubles its damage against the undead.
/// #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
/// struct Holy;
///
/// /// Takes double damage from the holy.
/// #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
/// struct Undead;
///
/// fn smite(mut holy: Rule<&Holy>, mut undead: Others<&Undead>) {
///     holy.on(Moment::Harm, |_, fight| {
///         if fight.other().is_some_and(|target| undead.get(fight, target).is_some()) {
///             fight.scale_damage(Formula::constant(2.0));
///         }
///     });
/// }
///
/// let mut rules = Rules::standard();
/// rules.component::<Undead>("undead");
/// rules.component::<Holy>("holy").system(Phase::Empower, smite);
/// ```
pub struct Others<'r, D: Parts> {
    kinds: &'r [Kind],
    states: &'r States,
    /// Those that were last asked for, and the seat and the holder that have them.
    borrowed: Option<D::Borrowed<'r>>,
    whose: (Seat, usize),
}

impl<'r, D: Parts> Others<'r, D> {
    #[inline(always)]
    pub(super) fn new(kinds: &'r [Kind], states: &'r States) -> Self {
        Self { kinds, states, borrowed: None, whose: (Seat::NOBODY, 0) }
    }

    /// A fighter's own components, if it has them.
    #[inline(always)]
    pub fn get(&mut self, fight: &mut Fight, seat: Seat) -> Option<D::Refs<'_>> {
        self.of_holder(fight, seat, 0)
    }

    /// Whether `test` holds for a fighter's own components, or those of one of its items or statuses.
    pub fn any(
        &mut self,
        fight: &mut Fight,
        seat: Seat,
        mut test: impl FnMut(D::Refs<'_>) -> bool,
    ) -> bool {
        let holders = fight.kind(seat).map_or(&[][..], |kind| &kind.holders);
        (0..holders.len()).any(|holder| {
            self.of_holder(fight, seat, holder)
                .is_some_and(|parts| fight.working_holder(seat, holder).is_some() && test(parts))
        })
    }

    #[inline(always)]
    fn of_holder(&mut self, fight: &mut Fight, seat: Seat, holder: usize) -> Option<D::Refs<'_>> {
        if self.whose != (seat, holder) {
            self.borrow(fight, seat, holder);
        }
        self.borrowed.as_mut().map(D::refs)
    }

    #[inline(never)]
    fn borrow(&mut self, fight: &mut Fight, seat: Seat, holder: usize) {
        (self.borrowed, self.whose) = (None, (seat, holder));
        if let Some(member) = fight.bout.members.get_mut(seat.index()).filter(|it| it.seat == seat)
        {
            member.has_changed |= D::WRITES;
            let holder = &self.kinds[member.kind as usize].holders[holder];
            self.borrowed = D::find(holder, &self.states[member.home as usize]);
        }
    }
}
