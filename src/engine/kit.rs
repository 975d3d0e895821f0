//! All that a world needs in order to run some templates' fights.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::book::{Book, Reads};
use super::bout::Bout;
use super::fighter::Hidden;
pub(crate) use super::phase::Driver;
use super::phase::{self, Phase};
use super::registry::{Registration, Rules};
use super::stage::{Mask, Props, Stage};
use super::step::Cue;
use super::template::Part;
use crate::compile::Installer;
use crate::error::{Diagnostic, Result};

/// Compiled rules, which can be installed in any number of worlds.
#[derive(Clone)]
pub(crate) struct Kit {
    pub rules: Rules,
    pub book: Arc<Book>,
    /// For each mechanic, whether anyone has it. The schedule has the systems of no others.
    pub used: Vec<bool>,
    /// Parts that every fighter gets, such as the means to bear a status.
    pub common_parts: Vec<Part>,
    pub definitions: Vec<Installer>,
    pub reads: Reads,
}

impl Kit {
    pub(super) fn mechanics(&self) -> impl Iterator<Item = &Registration> {
        self.rules.mechanics().iter().zip(&self.used).filter(|(_, used)| **used).map(|(one, _)| one)
    }

    /// Prepares `world`, and returns a schedule for it.
    pub fn install(&self, world: &mut World, driver: Driver) -> Result<Schedule> {
        let stage = self.stage(world, driver);
        world.insert_resource(Props { book: Arc::clone(&self.book), stage });
        self.definitions.iter().for_each(|install| install(world));

        let states = self.rules.mechanics().iter().flat_map(|mechanic| &mechanic.states);
        let mut writable: Vec<_> =
            states.chain(&Rules::CORE_STATE).map(|state| (state.register)(world)).collect();
        writable.extend([world.register_component::<Bout>(), world.register_component::<Props>()]);

        let mut systems = Vec::new();
        for mechanic in self.mechanics() {
            for (phase, make) in &mechanic.systems {
                let mut system = make(world);
                let access = system.initialize(world);
                let access = access.to_filtered_access_set();
                let writes = access.combined_access().writes().as_finite_set();
                if !writes.is_some_and(|writes| writes.iter().all(|id| writable.contains(&id))) {
                    return Err(unregistered_state(mechanic.key, *phase).into());
                }
                systems.push((*phase, system));
            }
        }
        Ok(phase::schedule(systems, driver))
    }

    fn stage(&self, world: &mut World, driver: Driver) -> Stage {
        let (mut bits, mut hiding) = (Vec::new(), driver == Driver::Host);
        for mechanic in self.mechanics() {
            hiding |= (mechanic.register)(world) == world.register_component::<Hidden>();
        }
        for (index, mechanic) in (0..).zip(self.mechanics().filter(|one| !one.systems.is_empty())) {
            let components =
                mechanic.states.iter().map(|state| state.register).chain([mechanic.register]);
            bits.extend(components.map(|register| (register(world), Mask::rotate_left(1, index))));
        }
        let phases = || self.mechanics().flat_map(|mechanic| &mechanic.systems).map(|one| one.0);
        let answers = |wanted| driver == Driver::Host || phases().any(|phase| phase == wanted);
        Stage {
            reads: self.reads,
            width: usize::MAX,
            forecast: Cue::default(),
            present: Default::default(),
            sliced: false,
            answers_open: answers(Phase::Open),
            answers_close: answers(Phase::Close),
            hiding,
            stats_changed: false,
            tallies: Vec::new(),
            bits,
        }
    }

    /// Takes in what was compiled since the kit was made.
    pub fn refresh(&mut self, book: &Book) {
        let size = |book: &Book| (book.programs.len(), book.stats.len(), book.labels.len());
        if size(book) != size(&self.book) {
            self.book = Arc::new(book.clone());
        }
    }

    /// Passes that on to a world that has the kit installed.
    pub fn update(&self, world: &mut World) {
        world.resource_mut::<Props>().book = Arc::clone(&self.book);
    }
}

fn unregistered_state(key: &str, phase: Phase) -> Diagnostic {
    Diagnostic::error(format!(
        "a system of `{key}` in `Phase::{phase:?}` changes a component that is not registered as state"
    ))
    .hint("register it with `.state::<T>()`, or with `.mutable()` if it is the key's own; or query it with `&`")
    .note("unregistered state is neither reset between trials nor seen by `odds`")
    .note("health, stats and hiding are changed through the `Fight`")
}
