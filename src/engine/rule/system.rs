//! A rule's system: what it may take, and the hooks that are made of it.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use self::sealed::{Loaded, Lookup, Sealed};
use super::others::Others;
use super::param::Rule;
use super::parts::Parts;
use super::parts::sealed::Ask;
use crate::engine::bout::{Bout, Phase};
use crate::engine::capability::Capability;
use crate::engine::fight::{Answerer, Cue, Kind};
use crate::engine::fighter::{ComponentType, Health, Hidden, Holder, States, Stats};

/// A function that takes a [`Rule`], and then up to three of [`Others`] and
/// [`Definitions`](crate::extend::Definitions).
///
/// A `Local`, a `ResMut` or `Commands` could hold state that is neither reset between trials nor
/// seen by `odds`, and a `Query` would see other bouts. So such a system does not compile:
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
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a rule's system",
    note = "its first parameter is a `Rule`, and up to three `Others` or `Definitions` follow",
    note = "in place of a `Query`, take `Others`; keep state in a component that is registered with `.state::<T>()`"
)]
pub trait RuleSystem<Params>: Sealed<Params> {}

pub(crate) mod sealed {
    use std::any::Any;

    use super::{Answerer, Arc, Ask, Cue, Holder, Kind, States};

    /// The definitions of one section, as a `Vec`.
    pub type Loaded = Arc<dyn Any + Send + Sync>;

    pub trait Sealed<Params>: Copy + Send + Sync + 'static {
        fn asks(all: &mut Vec<Ask>);
        fn cues(self, sections: &[Loaded]) -> Vec<Cue>;
        /// For the answer that has so many `before` it. `None` if the holder does not match.
        fn hook(self, before: u16, holder: &Holder, sections: &[Loaded]) -> Option<Answerer>;
    }

    /// A parameter that follows the `Rule`.
    pub trait Lookup {
        /// What it needs that is known at load.
        type Kept: Send + Sync + 'static;
        type Item<'a>;

        fn asks(_: &mut Vec<Ask>) {}
        fn keep(sections: &[Loaded]) -> Self::Kept;
        fn item<'a>(kept: &'a Self::Kept, kinds: &'a [Kind], states: &'a States) -> Self::Item<'a>;
    }
}

impl<D: Parts> Lookup for Others<'_, D> {
    type Kept = ();
    type Item<'a> = Others<'a, D>;

    fn asks(all: &mut Vec<Ask>) {
        D::asks(all);
    }

    fn keep(_: &[Loaded]) {}

    #[inline(always)]
    fn item<'a>((): &'a (), kinds: &'a [Kind], states: &'a States) -> Others<'a, D> {
        Others::new(kinds, states)
    }
}

macro_rules! systems {
    ($(($($lookup:ident $kept:ident),*))*) => {$(
        impl<F, D: Parts + 'static, $($lookup: Lookup + 'static),*> RuleSystem<(D, $($lookup),*)> for F
        where
            F: Fn(Rule<D>, $($lookup),*) + Fn(Rule<D>, $($lookup::Item<'_>),*),
            F: Sealed<(D, $($lookup),*)>,
        {
        }

        impl<F, D: Parts + 'static, $($lookup: Lookup + 'static),*> Sealed<(D, $($lookup),*)> for F
        where
            F: Fn(Rule<D>, $($lookup::Item<'_>),*) + Copy + Send + Sync + 'static,
        {
            fn asks(all: &mut Vec<Ask>) {
                D::asks(all);
                $($lookup::asks(all);)*
            }

            fn cues(self, _sections: &[Loaded]) -> Vec<Cue> {
                let (mut cues, _states) = (Vec::new(), States::new());
                $(let $kept = $lookup::keep(_sections);)*
                // With a way in of its own, this leaves the hook's call the only one, and so inlined.
                let system: &mut dyn FnMut(Rule<D>, $($lookup::Item<'_>),*) = &mut { self };
                system(Rule::listing(&mut cues), $($lookup::item(&$kept, &[], &_states)),*);
                cues
            }

            fn hook(self, before: u16, holder: &Holder, _sections: &[Loaded]) -> Option<Answerer> {
                let places = D::locate(holder)?;
                $(let $kept = $lookup::keep(_sections);)*
                Some(Box::new(move |fight, states| {
                    let _kinds = fight.kinds;
                    let rule = Rule::answering(before, &places, states, fight);
                    self(rule, $($lookup::item(&$kept, _kinds, states)),*);
                }))
            }
        }
    )*};
}

systems! { () (A a) (A a, B b) (A a, B b, C c) }

/// When a system can have anything to do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Always,
    /// If anything in the scenario has a capability.
    Anyone(Capability),
    /// For a holder that has it.
    Holder(Capability),
}

type ListCues = dyn Fn(&[Loaded]) -> Vec<Cue> + Send + Sync;
type MakeHook = dyn Fn(u16, &Holder, &[Loaded]) -> Option<Answerer> + Send + Sync;

/// A rule's system, whatever its type.
#[derive(Clone)]
pub(crate) struct SystemSpec {
    pub mechanic: u16,
    pub key: &'static str,
    /// That of its function.
    pub name: &'static str,
    pub phase: Phase,
    pub condition: Condition,
    /// Whether anyone has its mechanic, and whether its condition holds too. The reference mode runs
    /// it without that.
    pub is_used: bool,
    pub is_needed: bool,
    asks: fn(&mut Vec<Ask>),
    pub(in crate::engine) cues: Arc<ListCues>,
    pub(in crate::engine) hook: Arc<MakeHook>,
}

impl SystemSpec {
    pub fn new<Params, F: RuleSystem<Params>>(
        key: &'static str,
        phase: Phase,
        condition: Condition,
        system: F,
    ) -> Self {
        const { assert!(size_of::<F>() == 0, "a rule's system cannot capture anything") };
        Self {
            mechanic: 0,
            key,
            name: type_name::<F>(),
            phase,
            condition,
            is_used: true,
            is_needed: true,
            asks: F::asks,
            cues: Arc::new(move |sections| system.cues(sections)),
            hook: Arc::new(move |before, holder, sections| system.hook(before, holder, sections)),
        }
    }

    /// What is wrong with its parameters and the remedy, given the registered `types`.
    pub(in crate::engine) fn fault(
        &self,
        types: &[ComponentType],
    ) -> Option<(String, &'static str)> {
        let mut asks = Vec::new();
        (self.asks)(&mut asks);
        let kept_by_bouts = [
            (TypeId::of::<Health>(), "Health", "use `fight.health`, `fight.hurt` and `fight.heal`"),
            (TypeId::of::<Stats>(), "Stats", "use `fight.stat` and `fight.set_stat`"),
            (TypeId::of::<Hidden>(), "Hidden", "use `fight.is_hidden` and `fight.set_hidden`"),
            (TypeId::of::<Bout>(), "Bout", "use the `Fight` that each answer is given"),
        ];
        for (id, name, remedy) in kept_by_bouts {
            if asks.iter().any(|ask| ask.id == id) {
                let what = format!("asks for `{name}`, which is reached through the `Fight`");
                return Some((what, remedy));
            }
        }
        for written in asks.iter().filter(|ask| ask.writes) {
            if !types.iter().any(|known| known.id == written.id && known.as_state.is_some()) {
                let remedy = "register it with `.state::<T>()`, or with `.mutable()` if it is the key's own, \
                              so that it is reset between trials and seen by `odds`";
                let what = "changes a component that is not registered as state";
                return Some((what.into(), remedy));
            }
            if asks.iter().filter(|ask| ask.id == written.id).count() > 1 {
                let what = "asks for a component in two parameters, and changes it in one";
                let remedy = "ask for it in just one of them: `Others` reaches the fighter's own components too";
                return Some((what.into(), remedy));
            }
        }
        None
    }
}
