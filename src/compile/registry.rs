//! Which keys exist, and the components and systems behind each.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use indexmap::IndexSet;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::{Definition, Linker, Scope, Section};
use crate::base::Name;
use crate::engine::{
    Capability, Combatant, ComponentType, Condition, CustomPolicy, Fight, Gauges, HolderTemplate,
    Move, Offer, Phase, Profile, RuleSystem, SystemSpec, Value,
};
use crate::input::document::Node;

type MakeDefault = fn() -> Arc<dyn Value>;
type Build = Arc<dyn Fn(&Node, &mut Linker) -> Option<Arc<dyn Value>> + Send + Sync>;

type Check = Arc<dyn Fn(&[(&Name, &HolderTemplate)], u32, &mut Linker) + Send + Sync>;

/// Those who begin a fight, each with its own component of some type if it has one.
pub type Lineup<'l, T> = &'l [(&'l Name, Option<&'l T>)];

/// The mechanics that files can use. Start from [`Rules::standard`] and add your own.
#[derive(Clone)]
pub struct Rules {
    mechanics: Arc<Vec<Registration>>,
    sections: Vec<Section>,
    policies: Vec<(&'static str, CustomPolicy)>,
    /// The keys that some mechanics need, and that the files at hand do not have.
    absent: Vec<&'static str>,
    is_reference: bool,
}

/// One mechanic.
#[derive(Clone)]
pub(crate) struct Registration {
    pub key: &'static str,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// Reads its key's value. Without this it has no key, and is everyone's.
    pub build: Option<Build>,
    pub(super) types: Vec<ComponentType>,
    /// Makes the default of each state that is not the key's own component.
    pub fresh: Vec<MakeDefault>,
    pub(super) systems: Vec<SystemSpec>,
    pub(super) profile: Profile,
    pub scope: Scope,
    pub offers: Vec<&'static str>,
    pub implies: Vec<(&'static str, &'static str)>,
    pub on_fighters: bool,
    pub on_items: bool,
    pub on_attacks: bool,
    /// The key without which it does not exist.
    pub only_with: Option<&'static str>,
    pub(super) check: Option<Check>,
    /// Everyone gets this mechanic, by this function, once anyone can bring in the section.
    pub common: Option<(&'static str, MakeDefault)>,
    is_transparent: bool,
}

impl Registration {
    fn keyless(name: &'static str) -> Self {
        Self {
            key: name,
            schema: <()>::json_schema,
            build: None,
            types: Vec::new(),
            fresh: Vec::new(),
            systems: Vec::new(),
            profile: Profile::new::<Combatant>(name),
            scope: Scope::FIGHT,
            offers: Vec::new(),
            implies: Vec::new(),
            on_fighters: false,
            on_items: false,
            on_attacks: false,
            only_with: None,
            check: None,
            common: None,
            is_transparent: false,
        }
    }

    /// Whether its key can stand on an item, or else on a fighter.
    pub fn is_allowed(&self, on_item: bool) -> bool {
        if on_item { self.on_items } else { self.on_fighters }
    }

    /// Whether it has systems, and does not say what they can do.
    pub(super) fn is_opaque(&self) -> bool {
        !self.is_transparent && !self.systems.is_empty()
    }
}

impl Rules {
    pub(super) fn empty() -> Self {
        let (mechanics, sections, policies, absent) = Default::default();
        Self { mechanics, sections, policies, absent, is_reference: false }
    }

    /// The same rules in the reference mode, which takes none of the engine's shortcuts: it runs
    /// on the schedule, asks every system about every holder, works out every entrance afresh, and
    /// merges no states. It is many times slower, and must give the same results.
    /// [`Scenario::verify`](crate::Scenario::verify) compares the two.
    pub fn reference(self) -> Self {
        Self { is_reference: true, ..self }
    }

    /// Makes `key` valid on any class, character, item, status or roster column. Its value is read as a
    /// `T`, which is put on the entity; `false` removes it, and for a struct `true` means all its
    /// defaults. `T`'s doc comment describes it in `list` and `schema`.
    ///
    /// Registering a key again replaces the mechanic that had it, in its place in the order.
    pub fn component<T>(&mut self, key: &'static str) -> Mechanic<'_, T>
    where
        T: Component + Clone + DeserializeOwned + JsonSchema,
    {
        let registration = Registration {
            schema: T::json_schema,
            build: Some(builder::<T>(|_, _| {})),
            on_fighters: true,
            on_items: true,
            types: vec![ComponentType::fixed::<T>()],
            profile: Profile::new::<T>(key),
            ..Registration::keyless(key)
        };
        if self.find(key).is_some() {
            self.release(key);
        }
        let replaced = self.find(key);
        let mechanics = Arc::make_mut(&mut self.mechanics);
        let place = replaced.inspect(|&at| _ = mechanics.remove(at)).unwrap_or(mechanics.len());
        mechanics.insert(place, registration);
        Mechanic { registration: &mut mechanics[place], component: PhantomData }
    }

    /// Adds a mechanic that has no key, and that every fighter has. Its systems take a
    /// `Rule<&Combatant>`, and `name` is what errors call it.
    pub fn for_everyone(&mut self, name: &'static str) -> Mechanic<'_, Combatant> {
        let registration = Arc::make_mut(&mut self.mechanics).push_mut(Registration::keyless(name));
        Mechanic { registration, component: PhantomData }
    }

    /// Makes `policy = "name"` valid on any class or character. At each of its decisions, `decide`
    /// gives the index of one of the moves. It may look at the fight and roll its dice, and must
    /// change nothing else.
    ///
    /// ```
    /// use tiltyard::extend::*;
    ///
    /// /// Whatever can be done to whoever has the least health.
    /// fn bully(fight: &mut Fight, moves: &[Move]) -> usize {
    ///     let health = |at: &usize| moves[*at].target.map(|target| fight.health(target));
    ///     (0..moves.len()).filter(|at| health(at).is_some()).min_by_key(health).unwrap_or(0)
    /// }
    ///
    /// Rules::standard().policy("bully", bully);
    /// ```
    pub fn policy(
        &mut self,
        name: &'static str,
        decide: fn(&mut Fight, &[Move]) -> usize,
    ) -> &mut Self {
        self.policies.retain(|policy| !policy.0.eq_ignore_ascii_case(name));
        self.policies.push((name, decide));
        self
    }

    /// Makes `[SECTION.NAME]` tables valid in any file, each read as a `T`.
    pub fn section<T: Definition>(&mut self) -> &mut Self {
        self.release(T::SECTION);
        self.sections.retain(|section| section.name != T::SECTION);
        self.sections.push(Section::of::<T>());
        self
    }

    pub(crate) fn mechanics(&self) -> &[Registration] {
        &self.mechanics
    }

    /// These rules, without the mechanics that need a key which is not `written`.
    pub(crate) fn where_only(mut self, is_written: impl Fn(&str) -> bool) -> Self {
        self.absent = self.needed_keys().filter(|key| !is_written(key)).collect();
        self
    }

    /// Each key that some mechanics exist only with, once.
    pub(crate) fn needed_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keys: IndexSet<_> = self.mechanics.iter().filter_map(|it| it.only_with).collect();
        keys.into_iter()
    }

    /// A key that is registered anew is its new owner's, and brings no other mechanics with it.
    fn release(&mut self, key: &str) {
        Arc::make_mut(&mut self.mechanics).retain(|it| it.only_with != Some(key) || it.key == key);
    }

    pub(super) fn is_awake(&self, mechanic: &Registration) -> bool {
        mechanic.only_with.is_none_or(|key| !self.absent.contains(&key))
    }

    pub(crate) fn awake(&self) -> impl Iterator<Item = &Registration> + Clone {
        self.mechanics.iter().filter(|mechanic| self.is_awake(mechanic))
    }

    /// What to do about a key that would be one, if the files had what it needs.
    pub(super) fn dormant_hint(&self, key: &str) -> Option<String> {
        let mechanic = self.mechanics.iter().find(|it| it.key == key && it.build.is_some())?;
        Some(format!("it is a key only in a scenario that has `{}`", mechanic.only_with?))
    }

    pub(crate) fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub(crate) fn find(&self, key: &str) -> Option<usize> {
        self.mechanics.iter().position(|one| {
            one.build.is_some() && one.key.eq_ignore_ascii_case(key) && self.is_awake(one)
        })
    }

    pub(crate) fn policies(&self) -> &[(&'static str, CustomPolicy)] {
        &self.policies
    }

    pub(crate) fn is_reference(&self) -> bool {
        self.is_reference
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
        Some(Arc::new(component))
    })
}

/// A mechanic that is being registered, from [`Rules::component`].
pub struct Mechanic<'r, T> {
    registration: &'r mut Registration,
    component: PhantomData<T>,
}

impl<T: Component + Clone> Mechanic<'_, T> {
    /// Adds a system to a phase, after those already there. A schedule has it only if someone in
    /// the scenario has this key.
    ///
    /// The system is a plain function: see [`RuleSystem`]. A closure that captures
    /// anything does not compile, since it could keep state.
    pub fn system<Params>(self, phase: Phase, system: impl RuleSystem<Params>) -> Self {
        self.add(phase, Condition::Always, system)
    }

    /// Adds a [`system`](Self::system) that has nothing to do unless something in the scenario has
    /// a capability.
    pub fn system_if<Params>(
        self,
        capability: Capability,
        phase: Phase,
        system: impl RuleSystem<Params>,
    ) -> Self {
        self.add(phase, Condition::Anyone(capability), system)
    }

    /// Adds a [`system`](Self::system) that has nothing to do but for a fighter, item or status
    /// whose own keys have a capability.
    pub fn system_for<Params>(
        self,
        capability: Capability,
        phase: Phase,
        system: impl RuleSystem<Params>,
    ) -> Self {
        self.add(phase, Condition::Holder(capability), system)
    }

    fn add<Params>(
        self,
        phase: Phase,
        condition: Condition,
        system: impl RuleSystem<Params>,
    ) -> Self {
        let key = self.registration.key;
        self.registration.systems.push(SystemSpec::new(key, phase, condition, system));
        self
    }

    /// Promises that it has none of the engine's own [`Capability`]s but those that its
    /// [`link`](Self::link) declares. The engine can then take more shortcuts, and `odds` can merge
    /// more states. [`Scenario::verify`](crate::Scenario::verify) tests the promise.
    pub fn transparent(self) -> Self {
        self.registration.is_transparent = true;
        self
    }

    /// Lets systems change the key's own component during a fight. It is then reset between
    /// trials, and `odds` tells states apart by it.
    pub fn mutable(self) -> Self
    where
        T: Component<Mutability = Mutable> + Eq + Hash,
    {
        self.registration.types.push(ComponentType::state::<T>());
        self.registration.profile.states.push(TypeId::of::<T>());
        self
    }

    /// Puts a default `S` beside the key's component, for systems to change during a fight. It is
    /// reset between trials, and `odds` tells states apart by it, so keep it small.
    ///
    /// A system that changes any component not registered here or by [`mutable`](Self::mutable) is
    /// refused before the first fight.
    pub fn state<S: Component<Mutability = Mutable> + Clone + Default + Eq + Hash>(self) -> Self {
        self.registration.types.push(ComponentType::state::<S>());
        self.registration.profile.states.push(TypeId::of::<S>());
        self.registration.fresh.push(|| Arc::new(S::default()));
        self
    }

    /// Names the numbers by which an [`Environment`](crate::Environment) shows the state `S`, which
    /// may be the key's own component, or `()` if there are only flags to show. Without this, a
    /// state is shown as the integers that its `Hash` writes, under the key's name.
    pub fn shows<S: 'static>(self, list: fn(&T, &mut Gauges<S>)) -> Self {
        self.registration.profile.add_gauges(list);
        self
    }

    /// Lists all that its systems could ever [offer](crate::extend::Rule::offer) or
    /// [ask](Fight::ask), so that an [`Environment`](crate::Environment) has an action for each.
    /// Only the name and the candidates count. A rule that simply answers `Moment::Choice` offers
    /// `Offer::named(key)`.
    pub fn may_offer(self, list: fn(&T) -> Vec<Offer>) -> Self {
        self.registration.profile.add_offers(None, list);
        self
    }

    /// Lists more of them, which come up only in a scenario where something has a capability.
    pub fn may_offer_if(self, capability: Capability, list: fn(&T) -> Vec<Offer>) -> Self {
        self.registration.profile.add_offers(Some(capability), list);
        self
    }

    /// Sets which names the component's formulas may read. The default is [`Scope::FIGHT`].
    pub fn scope(self, scope: Scope) -> Self {
        self.registration.scope = scope;
        self
    }

    /// Calls `link` on each component as it is loaded, to look up stats or to give single
    /// formulas another scope.
    pub fn link(self, link: fn(&mut T, &mut Linker)) -> Self
    where
        T: DeserializeOwned,
    {
        self.registration.build = Some(builder(link));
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

    /// Makes the key valid on an action, and nowhere else.
    pub fn attacks_only(self) -> Self {
        self.on_attacks().fighters_only().items_only()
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

    /// Makes the key valid on an action too. Rules find its component there with
    /// [`Fight::attack_key`].
    pub fn on_attacks(self) -> Self {
        self.registration.on_attacks = true;
        self
    }

    /// Has it exist only in a scenario that has some key: at the top of a file, or on a class, a
    /// character or an encounter. Elsewhere its own key, and any names that it offers, are free for
    /// stats and columns.
    pub fn only_with(self, key: &'static str) -> Self {
        self.registration.only_with = Some(key);
        self
    }

    /// Calls `check` as a scenario loads, for each fight that it will have, with the number of
    /// that fight's encounter.
    pub fn check_fights(self, check: fn(Lineup<T>, u32, &mut Linker)) -> Self {
        self.registration.check = Some(Arc::new(move |fighters, encounter, linker| {
            let lineup = fighters.iter().map(|&(name, own)| {
                let mut values = own.parts.iter().flat_map(|part| part.values.iter());
                (name, values.find_map(|value| (&**value as &dyn Any).downcast_ref()))
            });
            check(&lineup.collect::<Vec<_>>(), encounter, linker);
        }));
        self
    }

    /// Gives every fighter a default `T` in any scenario where someone names a `D`.
    pub fn for_everyone_with<D: Definition>(self) -> Self
    where
        T: Default,
    {
        self.registration.common = Some((D::SECTION, || Arc::new(T::default())));
        self
    }
}
