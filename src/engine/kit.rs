//! All that a world needs in order to run some templates' fights.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::book::{Book, Reads};
use super::bout::Bout;
use super::load::Installer;
pub(crate) use super::phase::Driver;
use super::phase::{self, Phase};
use super::registry::{Registration, Rules};
use super::template::Part;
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

/// What every system knows about the world that it runs in. None of it changes during a fight.
#[derive(Resource)]
pub(super) struct Stage {
    pub book: Arc<Book>,
    pub reads: Reads,
    /// How many bouts, from the first, are in use. The rest are not even looked at.
    pub width: usize,
    /// Whether any rule answers the start, or the end, of a fight. If none does, that takes no step.
    pub answers_open: bool,
    pub answers_close: bool,
}

impl Kit {
    pub(super) fn mechanics(&self) -> impl Iterator<Item = &Registration> {
        self.rules.mechanics().iter().zip(&self.used).filter(|(_, used)| **used).map(|(one, _)| one)
    }

    /// Prepares `world`, and returns a schedule for it.
    pub fn install(&self, world: &mut World, driver: Driver) -> Result<Schedule> {
        let states =
            self.mechanics().flat_map(|mechanic| &mechanic.states).chain(&Rules::CORE_STATE);
        let mut writable: Vec<_> = states.map(|state| (state.register)(world)).collect();
        writable.push(world.register_component::<Bout>());

        let mut systems = Vec::new();
        for mechanic in self.mechanics() {
            for (phase, make) in &mechanic.systems {
                let mut system = make();
                let access = system.initialize(world);
                let access = access.to_filtered_access_set();
                let writes = access.combined_access().writes().as_finite_set();
                if !writes.is_some_and(|writes| writes.iter().all(|id| writable.contains(&id))) {
                    return Err(unregistered_state(mechanic.key, *phase).into());
                }
                systems.push((*phase, system));
            }
        }

        let answers = |wanted| driver == Driver::Host || systems.iter().any(|one| one.0 == wanted);
        world.insert_resource(Stage {
            book: Arc::clone(&self.book),
            reads: self.reads,
            width: usize::MAX,
            answers_open: answers(Phase::Open),
            answers_close: answers(Phase::Close),
        });
        self.definitions.iter().for_each(|install| install(world));
        Ok(phase::schedule(systems, driver))
    }

    /// Takes in what was compiled since the kit was made, here and in a world that has it installed.
    pub fn refresh(&mut self, book: &Book, world: &mut World) {
        let size = |book: &Book| (book.programs.len(), book.stats.len(), book.labels.len());
        if size(book) != size(&self.book) {
            self.book = Arc::new(book.clone());
        }
        if let Some(mut stage) = world.get_resource_mut::<Stage>() {
            stage.book = Arc::clone(&self.book);
        }
    }
}

fn unregistered_state(key: &str, phase: Phase) -> Diagnostic {
    Diagnostic::error(format!(
        "a system of `{key}` in `Phase::{phase:?}` changes a component that is not registered as state"
    ))
    .hint("register it with `.state::<T>()`, or with `.mutable()` if it is the key's own; or query it with `&`")
    .note("unregistered state is neither reset between trials nor seen by `odds`")
}
