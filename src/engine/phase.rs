//! The whole schedule. One run of it resolves one step in every open bout.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use super::fight::{Duty, Fights};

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
    /// `TurnEnd`: statuses run out. Whoever is killed from here on falls in the next step.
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

enum Entry {
    Own(Duty),
    Rule(ScheduleSystem),
}

/// The engine's own duties with `rules` among them, all in one total order.
pub(super) fn schedule(rules: Vec<(Phase, ScheduleSystem)>, driver: Driver) -> Schedule {
    let own = |(phase, duty)| (phase, Entry::Own(duty));
    let hosted = [(Phase::Begin, Duty::NoticeChanges), (Phase::Choose, Duty::Obey)];
    let first = [
        (Phase::Begin, Duty::Begin),
        (Phase::Enter, Duty::Enter),
        (Phase::Damage, Duty::DealDamage),
    ];
    let kills_late = rules.iter().any(|(phase, _)| *phase as u8 > Phase::Eliminate as u8);
    let last = [(Phase::Eliminate, Duty::Eliminate)]
        .into_iter()
        .chain(kills_late.then_some((Phase::Judge, Duty::DeferFalls)))
        .chain([(Phase::Judge, Duty::Judge)]);
    let mut entries: Vec<_> =
        (hosted.into_iter().filter(|_| driver == Driver::Host).chain(first).map(own))
            .chain(rules.into_iter().map(|(phase, system)| (phase, Entry::Rule(system))))
            .chain(last.map(own))
            .collect();
    entries.sort_by_key(|(phase, _)| *phase as u8);

    let (mut systems, mut entries) = (Vec::new(), entries.into_iter().peekable());
    while let Some((phase, entry)) = entries.next() {
        systems.push(match entry {
            Entry::Rule(system) => system.in_set(phase),
            Entry::Own(duty) => {
                // Running a system costs more than most duties do, so those with no rule between
                // them share one. A host may put systems of its own in any phase.
                let mut duties = vec![duty];
                let fuses = |next: &(Phase, Entry)| {
                    driver == Driver::Headless && matches!(next.1, Entry::Own(_))
                };
                while let Some((_, Entry::Own(duty))) = entries.next_if(fuses) {
                    duties.push(duty);
                }
                (move |mut fights: Fights| fights.perform(&duties)).in_set(phase)
            }
        });
    }

    let mut schedule = Schedule::new(Combat);
    schedule.set_executor(SingleThreadedExecutor::new());
    for pair in Phase::ALL.windows(2) {
        schedule.configure_sets(pair[0].before(pair[1]));
    }
    if let Some(chain) = systems.into_iter().reduce(|earlier, later| (earlier, later).chain()) {
        schedule.add_systems(chain);
    }
    schedule
}
