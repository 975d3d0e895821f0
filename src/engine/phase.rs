//! The whole schedule. One run of it resolves one step in every open bout.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use super::fight;

/// The label of tiltyard's schedule, for an app that runs it in a world of its own.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Combat;

/// The system sets of [`Combat`], in the order that they run.
///
/// Within a phase, rules run in the order that they were registered. Each phase lists the
/// [`Moment`](super::Moment)s that its rules usually answer.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Each bout takes its next queued step, or else begins the next turn.
    Begin,
    /// `Enter`: what a newcomer carries is settled.
    Equip,
    /// `Enter`: stats and health are worked out, and then rules work out their counts.
    Enter,
    /// `FightStart`.
    Open,
    /// Rules take up the tasks that they queued.
    Resume,
    /// `TurnStart`: cooldowns run down and statuses tick.
    Turn,
    /// `Upkeep`: potions and bonus actions.
    Upkeep,
    /// `Choice`: the first rule to spend the turn has it.
    Choose,
    /// `Choice`: the plain attack, for whoever found nothing better.
    Melee,
    /// `Attack`, `Harm`: the attacker's multipliers.
    Empower,
    /// `Hurt`: the target's defences.
    Mitigate,
    /// The damage is taken off.
    Damage,
    /// `Fall`, `Hurt`, `Harm`, `Hit`: revival, recovery, thorns, a blow's healing.
    React,
    /// `Hit`: statuses take hold, then drain and recoil.
    Effect,
    /// `Hit`, `Hurt`, `Watch`: triggered actions and anger are queued.
    Provoke,
    /// `Fall`: a last chance of rescue, and then whoever has no health is out.
    Eliminate,
    /// `TurnEnd`: statuses run out.
    End,
    /// `FightEnd`.
    Close,
    /// A bout with one team left and nothing queued is over.
    Judge,
}

impl Phase {
    const ALL: [Self; 19] = [
        Self::Begin,
        Self::Equip,
        Self::Enter,
        Self::Open,
        Self::Resume,
        Self::Turn,
        Self::Upkeep,
        Self::Choose,
        Self::Melee,
        Self::Empower,
        Self::Mitigate,
        Self::Damage,
        Self::React,
        Self::Effect,
        Self::Provoke,
        Self::Eliminate,
        Self::End,
        Self::Close,
        Self::Judge,
    ];
}

/// Who drives the bouts of a schedule, which decides a few of its systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    /// Nothing touches a fighter while its bout is open.
    Headless,
    /// A player gives orders, or an app's own systems change fighters between steps.
    Host,
}

/// The engine's own systems with `rules` among them, all in one total order.
pub(super) fn schedule(rules: Vec<(Phase, ScheduleSystem)>, driver: Driver) -> Schedule {
    let mut systems = Vec::new();
    if driver == Driver::Host {
        systems.push(own(Phase::Begin, fight::notice_changes));
        systems.push(own(Phase::Choose, fight::obey));
    }
    systems.push(own(Phase::Begin, fight::begin));
    systems.push(own(Phase::Enter, fight::enter));
    systems.push(own(Phase::Damage, fight::deal_damage));
    systems.extend(rules);
    systems.push(own(Phase::Eliminate, fight::eliminate));
    systems.push(own(Phase::Judge, fight::judge));
    systems.sort_by_key(|(phase, _)| *phase as u8);

    let mut schedule = Schedule::new(Combat);
    schedule.set_executor(SingleThreadedExecutor::new());
    for pair in Phase::ALL.windows(2) {
        schedule.configure_sets(pair[0].before(pair[1]));
    }
    let placed = systems.into_iter().map(|(phase, system)| system.in_set(phase));
    if let Some(chain) = placed.reduce(|earlier, later| (earlier, later).chain()) {
        schedule.add_systems(chain);
    }
    schedule
}

fn own<M>(phase: Phase, system: impl IntoSystem<(), (), M>) -> (Phase, ScheduleSystem) {
    (phase, Box::new(IntoSystem::into_system(system)))
}
