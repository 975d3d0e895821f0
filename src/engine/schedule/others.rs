//! Reaching the components of another fighter in the same bout.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::engine::bout::Read;
use crate::engine::fight::Fight;
use crate::engine::seat::Seat;
use crate::engine::shortcuts::Parts;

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
#[derive(SystemParam)]
pub struct Others<'w, 's, D: Parts + 'static> {
    query: Query<'w, 's, D>,
}

impl<D: Parts + 'static> Others<'_, '_, D> {
    /// A fighter's own components, if it has them.
    #[inline]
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
        let holders =
            fight.member(seat).filter(|_| !self.query.is_empty()).map_or(0, |it| it.holders.len());
        (0..holders).any(|holder| self.of_holder(fight, seat, holder).is_some_and(&mut test))
    }

    #[inline]
    fn of_holder(&mut self, fight: &mut Fight, seat: Seat, holder: usize) -> Option<D::Refs<'_>> {
        let entity = fight.working_holder(seat, holder)?.location.entity;
        fight.bout.note(Read::Components(seat));
        fight.bout.members[seat.index()].components_changed |= !D::IS_READ_ONLY;
        self.query.get_mut(entity).ok().map(D::refs)
    }
}
