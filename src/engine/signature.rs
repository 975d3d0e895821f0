//! The parameters that a rule's system may have, checked as it is compiled.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;

use super::rule::{Rule, wanted_by};
use super::shelves::Parts;
use super::stage::Mask;
use crate::compile::{Definition, Definitions};

/// What a rule's system may take: a [`Rule`], and then up to three plain `Query`s and
/// `Res<Definitions<_>>`.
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
    note = "its first parameter is a `Rule`, and up to three `Query`s or `Res<Definitions<_>>` follow"
)]
pub trait RuleParams: sealed::Sealed {}

pub(super) mod sealed {
    use super::{Mask, World};

    pub trait Sealed {
        /// The mechanics without which the system has nobody to answer for.
        fn wanted(world: &mut World) -> Mask;
    }

    #[diagnostic::on_unimplemented(
        message = "a rule cannot take `{Self}` after its `Rule`",
        note = "keep a rule's state in a component, and register it with `.state::<T>()`"
    )]
    pub trait Lookup {}
}

impl<D: QueryData> sealed::Lookup for Query<'_, '_, D> {}

impl<T: Definition> sealed::Lookup for Res<'_, Definitions<T>> {}

macro_rules! signatures {
    ($(($($lookup:ident),*))*) => {$(
        impl<D: Parts, $($lookup: sealed::Lookup),*> RuleParams for (Rule<'_, '_, D>, $($lookup),*) {}

        impl<D: Parts, $($lookup),*> sealed::Sealed for (Rule<'_, '_, D>, $($lookup),*) {
            fn wanted(world: &mut World) -> Mask {
                wanted_by::<D>(world)
            }
        }
    )*};
}

signatures! { () (A) (A, B) (A, B, C) }
