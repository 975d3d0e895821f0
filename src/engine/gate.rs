//! Keeps a rule's system from running while no open bout has anyone that it could answer for.
//!
//! A run condition would cost as much as the idle system does: both fetch their parameters from the
//! world. This reads one shared word.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{Adapt, AdapterSystem, RunSystemError, ScheduleSystem};

use super::stage::{Mask, Props};

/// The mechanics that anyone has in the bouts of this run.
#[derive(Clone, Default)]
pub(super) struct Present(Arc<AtomicU16>);

impl Present {
    #[inline]
    pub fn set(&self, mechanics: Mask) {
        self.0.store(mechanics, Relaxed);
    }
}

struct Gate {
    wanted: Mask,
    present: Present,
}

impl<S: System<In = (), Out = ()>> Adapt<S> for Gate {
    type In = ();
    type Out = ();

    #[inline]
    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        if self.present.0.load(Relaxed) & self.wanted == self.wanted { run(()) } else { Ok(()) }
    }
}

/// `system`, run only while all of the `wanted` mechanics are present.
pub(super) fn gated(
    system: impl System<In = (), Out = ()>,
    wanted: Mask,
    world: &World,
) -> ScheduleSystem {
    let (present, name) = (world.resource::<Props>().stage.present.clone(), system.name());
    Box::new(AdapterSystem::new(Gate { wanted, present }, system, name))
}
