//! A catalog's fights as part of a Bevy app.

use std::ops::Deref;
use std::sync::Mutex;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::base::Result;
use crate::engine::{Bout, Combat};
use crate::narration::LoggedEvent;
use crate::scenario::Catalog;

/// Installs a [`Catalog`] and keeps it as a resource. Once a frame, in the set [`CombatStep`], it
/// resolves one step in every open bout and writes what happened as [`BoutEvent`]s.
///
/// ```
/// use bevy_app::App;
/// use tiltyard::{Loader, Rules, TiltyardPlugin};
///
/// let catalog = Loader::new(&Rules::standard()).open("heroes-v-ogres")?.catalog()?;
/// App::new().add_plugins(TiltyardPlugin::new(catalog)?).update();
/// # Ok::<(), tiltyard::Error>(())
/// ```
///
/// Adding it panics if the app has bouts of another catalog.
pub struct TiltyardPlugin {
    /// A plugin is built through `&self`, and this one gives its catalog away.
    catalog: Mutex<Option<Catalog>>,
    schedule: InternedScheduleLabel,
}

/// The system set in which [`TiltyardPlugin`] takes a step. Order your systems around it, and give it
/// a run condition to wait for an animation.
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CombatStep;

/// Something that happened in a bout. Events of all types share this one message, which keeps them
/// in order; [`get`](LoggedEvent::get) picks out those of one.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct BoutEvent {
    /// The entity that has the [`Bout`].
    pub bout: Entity,
    /// What happened.
    pub event: LoggedEvent,
}

impl Deref for BoutEvent {
    type Target = LoggedEvent;

    fn deref(&self) -> &LoggedEvent {
        &self.event
    }
}

impl TiltyardPlugin {
    /// A plugin that steps in `Update`. It is an error if one of the catalog's mechanics is refused.
    pub fn new(catalog: Catalog) -> Result<Self> {
        catalog.install(&mut World::new())?;
        Ok(Self { catalog: Mutex::new(Some(catalog)), schedule: Update.intern() })
    }

    /// Steps in another schedule, such as `FixedUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl Plugin for TiltyardPlugin {
    fn build(&self, app: &mut App) {
        if let Some(catalog) = self.catalog.lock().ok().and_then(|mut catalog| catalog.take()) {
            catalog.install(app.world_mut()).expect("`TiltyardPlugin` needs an app without bouts");
            app.insert_resource(catalog);
        }
        app.add_message::<BoutEvent>()
            .add_systems(self.schedule, (step, write_events).chain().in_set(CombatStep));
    }
}

fn step(world: &mut World) {
    world.run_schedule(Combat);
}

fn write_events(mut bouts: Query<(Entity, &mut Bout)>, mut messages: MessageWriter<BoutEvent>) {
    for (bout, mut state) in &mut bouts {
        let events = state.bypass_change_detection().take_events();
        messages.write_batch(events.into_iter().map(|event| BoutEvent { bout, event }));
    }
}
