//! Which keys exist, and the components and systems behind each.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::{ComponentId, Mutable};
use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::cards::StateType;
use super::fight::Aim;
use super::fighter::{Health, Hidden, Initiative, Stats};
use super::gate::gated;
use super::phase::Phase;
use super::signature::RuleParams;
use super::signature::sealed::Sealed;
use crate::compile::{Definition, Linker, Scope, Section};
use crate::document::Node;

type Insert = Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>;
type InsertDefault = fn(&mut EntityWorldMut);
type MakeSystem = Arc<dyn Fn(&mut World) -> ScheduleSystem + Send + Sync>;
type Build = Arc<dyn Fn(&Node, &mut Linker) -> Option<Insert> + Send + Sync>;

/// The mechanics that files can use. Start from [`Rules::standard`] and add your own.
#[derive(Clone)]
pub struct Rules {
    mechanics: Arc<Vec<Registration>>,
    sections: Vec<Section>,
}

/// One mechanic. Its systems are kept as factories, since a system belongs to one world.
#[derive(Clone)]
pub(crate) struct Registration {
    pub key: &'static str,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub(super) register: fn(&mut World) -> ComponentId,
    pub build: Build,
    pub(super) states: Vec<StateType>,
    /// Inserts the default of each state that is not the key's own component.
    pub fresh: Vec<InsertDefault>,
    pub(super) systems: Vec<(Phase, MakeSystem)>,
    pub scope: Scope,
    pub offers: Vec<&'static str>,
    pub implies: Vec<(&'static str, &'static str)>,
    pub on_fighters: bool,
    pub on_items: bool,
    /// Everyone gets this mechanic, by this function, once anyone can bring in the section.
    pub common: Option<(&'static str, InsertDefault)>,
}

impl Rules {
    pub(super) const CORE_STATE: [StateType; 3] =
        [StateType::of::<Health>(), StateType::of::<Stats>(), StateType::of::<Hidden>()];

    /// The bits of two of those columns.
    pub(super) const STATS: u64 = 1 << 1;
    pub(super) const HIDDEN: u64 = 1 << 2;

    /// Only the keys that the engine itself reads.
    pub(crate) fn bare() -> Self {
        let mut rules = Self { mechanics: Arc::default(), sections: Vec::new() };
        rules.component::<Hidden>("hidden").fighters_only();
        rules.component::<Aim>("aim").fighters_only();
        rules.component::<Initiative>("initiative").fighters_only().scope(Scope::OWN);
        rules
    }

    /// Makes `key` valid on any class, character, item or roster column. Its value is read as a
    /// `T`, which is put on the entity; `false` removes it, and for a struct `true` means all its
    /// defaults. `T`'s doc comment describes it in `list` and `schema`.
    ///
    /// Registering a key again replaces the mechanic that had it, in its place in the order.
    pub fn component<T>(&mut self, key: &'static str) -> Mechanic<'_, T>
    where
        T: Component + Clone + DeserializeOwned + JsonSchema,
    {
        let registration = Registration {
            key,
            schema: T::json_schema,
            register: World::register_component::<T>,
            build: builder::<T>(|_, _| {}),
            states: Vec::new(),
            fresh: Vec::new(),
            systems: Vec::new(),
            scope: Scope::FIGHT,
            offers: Vec::new(),
            implies: Vec::new(),
            on_fighters: true,
            on_items: true,
            common: None,
        };
        let at = self.find(key).unwrap_or(self.mechanics.len());
        let mechanics = Arc::make_mut(&mut self.mechanics);
        mechanics.splice(at..mechanics.len().min(at + 1), [registration]);
        Mechanic { registration: &mut mechanics[at], component: PhantomData }
    }

    /// Makes `[SECTION.NAME]` tables valid in any file, each read as a `T`.
    pub fn section<T: Definition>(&mut self) -> &mut Self {
        self.sections.retain(|section| section.name != T::SECTION);
        self.sections.push(Section::of::<T>());
        self
    }

    pub(crate) fn mechanics(&self) -> &[Registration] {
        &self.mechanics
    }

    pub(crate) fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub(crate) fn find(&self, key: &str) -> Option<usize> {
        self.mechanics.iter().position(|mechanic| mechanic.key.eq_ignore_ascii_case(key))
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.mechanics.iter().map(|mechanic| mechanic.key)).finish()
    }
}

fn builder<T: Component + Clone + DeserializeOwned>(link: fn(&mut T, &mut Linker)) -> Build {
    Arc::new(move |node, linker| {
        let mut component: T = linker.read(node)?;
        link(&mut component, linker);
        Some(Arc::new(move |entity: &mut EntityWorldMut| _ = entity.insert(component.clone())))
    })
}

/// A mechanic that is being registered, from [`Rules::component`].
pub struct Mechanic<'r, T> {
    registration: &'r mut Registration,
    component: PhantomData<T>,
}

impl<T: Component + Clone + DeserializeOwned> Mechanic<'_, T> {
    /// Adds a system to a phase, after those already there. A schedule has it only if someone in
    /// the scenario has this key, and skips it while its `Rule` matches nobody in any open bout.
    ///
    /// The system is a plain function that takes [`RuleParams`]. A closure that captures
    /// anything does not compile, since it could keep state.
    pub fn system<Signature, Marker, F>(self, phase: Phase, system: F) -> Self
    where
        F: SystemParamFunction<Signature, Param: RuleParams> + IntoSystem<(), (), Marker> + Copy,
    {
        const { assert!(size_of::<F>() == 0, "a rule's system cannot capture anything") };
        let make = move |world: &mut World| {
            gated(IntoSystem::into_system(system), F::Param::wanted(world), world)
        };
        self.registration.systems.push((phase, Arc::new(make)));
        self
    }

    /// Lets systems change the key's own component during a fight. It is then reset between
    /// trials, and `odds` tells states apart by it.
    pub fn mutable(self) -> Self
    where
        T: Component<Mutability = Mutable> + Eq + Hash,
    {
        self.registration.states.push(StateType::of::<T>());
        self
    }

    /// Puts a default `S` beside the key's component, for systems to change during a fight. It is
    /// reset between trials, and `odds` tells states apart by it, so keep it small.
    ///
    /// A system that changes any component not registered here or by [`mutable`](Self::mutable) is
    /// refused before the first fight.
    pub fn state<S: Component<Mutability = Mutable> + Clone + Default + Eq + Hash>(self) -> Self {
        self.registration.states.push(StateType::of::<S>());
        self.registration.fresh.push(|entity| _ = entity.insert(S::default()));
        self
    }

    /// Sets which names the component's formulas may read. The default is [`Scope::FIGHT`].
    pub fn scope(self, scope: Scope) -> Self {
        self.registration.scope = scope;
        self
    }

    /// Calls `link` on each component as it is loaded, to look up stats or to give single
    /// formulas another scope.
    pub fn link(self, link: fn(&mut T, &mut Linker)) -> Self {
        self.registration.build = builder(link);
        self
    }

    /// Offers `name` to all formulas. It is 0 until the rule sets the [`Linker::stat`] of that name.
    pub fn offers(self, name: &'static str) -> Self {
        self.registration.offers.push(name);
        self
    }

    /// Whoever has this key and not `key` gets `key = "value"`.
    pub fn implies(self, key: &'static str, value: &'static str) -> Self {
        self.registration.implies.push((key, value));
        self
    }

    /// Refuses the key on items.
    pub fn fighters_only(self) -> Self {
        self.registration.on_items = false;
        self
    }

    /// Refuses the key on classes and characters.
    pub fn items_only(self) -> Self {
        self.registration.on_fighters = false;
        self
    }

    /// Gives every fighter a default `T` in any scenario where someone names a `D`.
    pub fn for_everyone_with<D: Definition>(self) -> Self
    where
        T: Default,
    {
        self.registration.common = Some((D::SECTION, |entity| _ = entity.insert(T::default())));
        self
    }
}
