//! A rule's system, before it is put in any world.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

use super::phase::Phase;
use super::signature::sealed::Sealed;
use super::signature::{RuleParams, Signature};
use crate::engine::capability::Capability;
use crate::engine::shortcuts::{Activity, Asked, skipped_while_idle};

/// Makes a system. Given what it takes to tell, the system is skipped while it has nothing to do.
type MakeSystem = Arc<dyn Fn(Option<(Activity, Asked, u64)>) -> ScheduleSystem + Send + Sync>;

/// When a system can have anything to do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Always,
    /// If anything in the scenario has a capability.
    Anyone(Capability),
    /// For a holder that has it.
    Holder(Capability),
}

/// A rule's system. It is kept as a factory, since a system belongs to one world.
#[derive(Clone)]
pub(crate) struct SystemSpec {
    pub mechanic: u16,
    pub key: &'static str,
    pub phase: Phase,
    pub condition: Condition,
    /// Whether anyone has its mechanic, and whether its condition holds too. The reference mode runs
    /// it without that.
    pub is_used: bool,
    pub is_needed: bool,
    pub(super) make: MakeSystem,
    pub(super) signature: fn(&mut World) -> Signature,
}

impl SystemSpec {
    pub fn new<Types, Marker, F>(
        key: &'static str,
        phase: Phase,
        condition: Condition,
        system: F,
    ) -> Self
    where
        F: SystemParamFunction<Types, Param: RuleParams> + IntoSystem<(), (), Marker> + Copy,
    {
        let make = move |idle: Option<(Activity, Asked, u64)>| {
            // One type of system either way, which halves what there is to compile.
            let (activity, asked, bits) =
                idle.unwrap_or_else(|| (Activity::ceaseless(), Asked::default(), u64::MAX));
            skipped_while_idle(IntoSystem::into_system(system), activity, asked, bits)
        };
        Self {
            mechanic: 0,
            key,
            phase,
            condition,
            is_used: true,
            is_needed: true,
            make: Arc::new(make),
            signature: F::Param::signature,
        }
    }
}
