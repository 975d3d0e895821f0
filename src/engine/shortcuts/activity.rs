//! Skips a system while no bout has come to a moment that it answers.
//!
//! A run condition would cost as much as the idle system does, since both fetch their parameters
//! from the world. This reads a few shared words.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{Adapt, AdapterSystem, RunSystemError, ScheduleSystem};

use crate::engine::bout::Moments;

/// What is going on in this run of the schedule, over all bouts.
#[derive(Clone, Default)]
pub(in crate::engine) struct Activity(Arc<(AtomicU32, AtomicU64)>);

impl Activity {
    /// One in which everything always goes on.
    pub fn ceaseless() -> Self {
        Self(Arc::new((u32::MAX.into(), u64::MAX.into())))
    }

    /// Starts a run in which these systems have anyone to answer for.
    #[inline]
    pub fn begin(&self, moments: Moments, systems: u64) {
        self.0.0.store(moments.0, Relaxed);
        self.0.1.store(systems, Relaxed);
    }

    #[inline]
    pub fn add(&self, moments: Moments) {
        self.0.0.store(self.0.0.load(Relaxed) | moments.0, Relaxed);
    }

    /// Whether any bout has come to one of these moments.
    #[inline]
    pub fn has(&self, moments: Moments) -> bool {
        self.0.0.load(Relaxed) & moments.0 != 0
    }
}

/// The moments that a system has asked about so far. It is never skipped before it has asked.
#[derive(Clone, Default)]
pub(in crate::engine) struct Asked(Arc<AtomicU32>);

impl Asked {
    #[inline]
    pub fn get(&self) -> Moments {
        Moments(self.0.load(Relaxed))
    }

    #[inline]
    pub fn add(&self, moments: Moments) {
        self.0.store(self.0.load(Relaxed) | moments.0, Relaxed);
    }
}

struct WhileActive {
    activity: Activity,
    asked: Asked,
    system_bits: u64,
}

impl<S: System<In = (), Out = ()>> Adapt<S> for WhileActive {
    type In = ();
    type Out = ();

    #[inline]
    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        let asked = self.asked.get();
        let is_active = self.activity.0.1.load(Relaxed) & self.system_bits != 0
            && (self.activity.has(asked) || asked == Moments::NONE);
        if is_active { run(()) } else { Ok(()) }
    }
}

/// `system`, run only while someone is of interest to it and a moment that it `asked` about has come.
pub(in crate::engine) fn skipped_while_idle(
    system: impl System<In = (), Out = ()>,
    activity: Activity,
    asked: Asked,
    system_bits: u64,
) -> ScheduleSystem {
    let name = system.name();
    Box::new(AdapterSystem::new(WhileActive { activity, asked, system_bits }, system, name))
}
