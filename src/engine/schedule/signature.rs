//! The parameters that a rule's system may have, and what they read and change.

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, QueryData};

use super::others::Others;
use super::rule::Rule;
use crate::engine::bout::Bout;
use crate::engine::fighter::{Health, Hidden, Stats};
use crate::engine::shortcuts::Parts;

/// What a rule's system may take: a [`Rule`], and then up to three of [`Others`] and
/// `Res<Definitions<_>>`.
///
/// A plain `Query` can stand among those three. It would see every bout in the world, so a scenario
/// that has one fights its bouts one at a time, which is several times slower.
///
/// A `Local`, a `ResMut` or `Commands` could hold state that is neither reset between trials nor
/// seen by `odds`, so such a system does not compile:
///
/// ```compile_fail,E0277
/// # use tiltyard::extend::*;
/// # use tiltyard::bevy_ecs::system::Local;
/// # #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
/// # struct Thorns(Formula);
/// fn prick(_: Rule<&Thorns>, _hits: Local<u32>) {}
///
/// Rules::standard().component::<Thorns>("thorns").system(Phase::React, prick);
/// ```
///
/// Nor does one without a `Rule`, which would act whenever any bout takes a step:
///
/// ```compile_fail,E0277
/// # use tiltyard::extend::*;
/// # #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
/// # struct Thorns(Formula);
/// fn grow(_: Query<&mut Thorns>) {}
///
/// Rules::standard().component::<Thorns>("thorns").system(Phase::React, grow);
/// ```
#[diagnostic::on_unimplemented(
    message = "a rule's system cannot take `{Self}`",
    note = "its first parameter is a `Rule`, and up to three `Others` or `Res<Definitions<_>>` follow"
)]
pub trait RuleParams: sealed::Sealed {}

pub(crate) mod sealed {
    use super::{Signature, World};

    pub trait Sealed {
        fn signature(world: &mut World) -> Signature;
    }

    #[diagnostic::on_unimplemented(
        message = "a rule cannot take `{Self}` after its `Rule`",
        note = "keep a rule's state in a component, and register it with `.state::<T>()`"
    )]
    pub trait Lookup {
        fn add_to(_: &mut Signature, _: &mut World) {}
    }
}

/// What a system's queries ask for.
#[derive(Default)]
pub struct Signature {
    /// Its `Rule`'s first.
    queries: Vec<FilteredAccess>,
    /// Whether one of them can see other bouts.
    pub(super) has_plain_query: bool,
}

impl Signature {
    fn add<D: QueryData>(&mut self, world: &mut World) {
        self.queries.push(world.query::<D>().component_access().clone());
    }

    /// The components without which a holder does not match its `Rule`.
    pub(super) fn required(&self) -> Vec<ComponentId> {
        self.queries.iter().take(1).flat_map(|access| access.with_filters()).collect()
    }

    /// Whether its `Rule` asks for any of these components.
    pub(super) fn has_any(&self, ids: &[ComponentId]) -> bool {
        self.queries.iter().take(1).any(|query| ids.iter().any(|&id| query.access().has_read(id)))
    }

    /// What is wrong with it and the remedy, given the components that are registered as `states`.
    pub(super) fn fault(
        &self,
        world: &mut World,
        states: &[ComponentId],
    ) -> Option<(String, &'static str)> {
        let accesses = || self.queries.iter().map(FilteredAccess::access);
        let kept_by_bouts = [
            (
                world.register_component::<Health>(),
                "Health",
                "use `fight.health`, `fight.hurt` and `fight.heal`",
            ),
            (world.register_component::<Stats>(), "Stats", "use `fight.stat` and `fight.set_stat`"),
            (
                world.register_component::<Hidden>(),
                "Hidden",
                "use `fight.is_hidden` and `fight.set_hidden`",
            ),
            (
                world.register_component::<Bout>(),
                "Bout",
                "use the `Fight` that each answer is given",
            ),
        ];
        for (id, name, remedy) in kept_by_bouts {
            if accesses().any(|access| access.has_read(id)) {
                return Some((
                    format!("asks for `{name}`, which is reached through the `Fight`"),
                    remedy,
                ));
            }
        }
        let writes_state = |access: &bevy_ecs::query::Access| {
            access
                .writes()
                .as_finite_set()
                .is_some_and(|writes| writes.iter().all(|id| states.contains(&id)))
        };
        if !accesses().all(writes_state) {
            let remedy = "register it with `.state::<T>()`, or with `.mutable()` if it is the key's own, \
                          so that it is reset between trials and seen by `odds`";
            return Some(("changes a component that is not registered as state".into(), remedy));
        }
        let mut pairs = self
            .queries
            .iter()
            .enumerate()
            .flat_map(|(at, one)| self.queries[..at].iter().map(move |other| (one, other)));
        let remedy =
            "ask for it in just one of them: `Others` reaches the fighter's own components too";
        pairs.any(|(one, other)| !one.is_compatible(other)).then(|| {
            ("asks for a component in two parameters, and changes it in one".into(), remedy)
        })
    }
}

impl<D: QueryData> sealed::Lookup for Query<'_, '_, D> {
    fn add_to(signature: &mut Signature, world: &mut World) {
        signature.add::<D>(world);
        signature.has_plain_query = true;
    }
}

impl<D: Parts> sealed::Lookup for Others<'_, '_, D> {
    fn add_to(signature: &mut Signature, world: &mut World) {
        signature.add::<D>(world);
    }
}

macro_rules! signatures {
    ($(($($lookup:ident),*))*) => {$(
        impl<D: Parts, $($lookup: sealed::Lookup),*> RuleParams for (Rule<'_, '_, D>, $($lookup),*) {}

        impl<D: Parts, $($lookup: sealed::Lookup),*> sealed::Sealed for (Rule<'_, '_, D>, $($lookup),*) {
            fn signature(world: &mut World) -> Signature {
                let mut signature = Signature::default();
                signature.add::<D>(world);
                $($lookup::add_to(&mut signature, world);)*
                signature
            }
        }
    )*};
}

signatures! { () (A) (A, B) (A, B, C) }
