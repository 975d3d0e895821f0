//! The phases of a step, and the moments that each can answer.

use std::ops::RangeInclusive;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use super::moment::Moment;

/// The label of tiltyard's schedule, for an app that runs it in a world of its own.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Combat;

/// The system sets of [`Combat`], in the order that they run.
///
/// Within a phase, rules run in the order that they were registered. Each phase lists the
/// [`Moment`]s that its rules usually answer.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Each bout takes its next queued step, or else whatever its clock has come to.
    Begin,
    /// `Enter`: what a newcomer carries is settled.
    Equip,
    /// `Enter`: stats and health are worked out, and then rules work out their counts.
    Enter,
    /// `FightStart`.
    Open,
    /// `RoundStart`, `RoundEnd`.
    Round,
    /// `LastWords`, `AnyOut`, `FallenTurn`.
    Mourn,
    /// Rules take up the tasks that they queued.
    Resume,
    /// `TurnStart`: cooldowns run down and statuses tick.
    Turn,
    /// `Upkeep`: potions and bonus actions.
    Upkeep,
    /// `Choice`: rules offer what they could do.
    Choose,
    /// `Choice`: the plain attack is offered last. A policy then decides, if the list has not.
    Melee,
    /// `Attacked`: the target's reactions are queued, and then the blow is judged.
    Brace,
    /// `Attack`, `Harm`: the attacker's multipliers.
    Empower,
    /// `Struck`: the target's reactions are queued.
    Parry,
    /// `Hurt`: the target's defences.
    Mitigate,
    /// The damage is taken off.
    Damage,
    /// `Fall`, `Hurt`, `Harm`, `Hit`, `Affect`: revival, recovery, thorns, a blow's healing.
    React,
    /// `Afflict`, `Hit`, `Affect`: statuses take hold, then drain and recoil.
    Effect,
    /// `Acts`, `Hit`, `Hurt`, `Damaged`, `Miss`, `Dodge`, `AnySummoned`: triggered actions and anger
    /// are queued.
    Provoke,
    /// `Fall`: a last chance of rescue, and then whoever has no health is out.
    Eliminate,
    /// `Out`, `TurnEnd`: statuses run out. Whoever is killed from here on falls in the next step.
    End,
    /// `FightEnd`.
    Close,
    /// A bout with one team left and nothing queued is over.
    Judge,
}

impl Phase {
    pub(crate) const IN_ORDER: [Self; 23] = {
        use Phase::*;
        [
            Begin, Equip, Enter, Open, Round, Mourn, Resume, Turn, Upkeep, Choose, Melee, Brace,
            Empower, Parry, Mitigate, Damage, React, Effect, Provoke, Eliminate, End, Close, Judge,
        ]
    };

    /// The phases that hear of a moment every time that it comes, and while an answer can still
    /// matter; and the one of them in which it is usually answered.
    pub(crate) const fn hearing(moment: Moment) -> (RangeInclusive<Self>, Self) {
        let (first, last, usual) = match moment {
            Moment::RoundStart | Moment::RoundEnd => (Self::Round, Self::Round, Self::Round),
            Moment::LastWords | Moment::AnyOut | Moment::FallenTurn => {
                (Self::Mourn, Self::Mourn, Self::Mourn)
            }
            Moment::Upkeep => (Self::Begin, Self::Choose, Self::Upkeep),
            Moment::Choice => (Self::Begin, Self::Melee, Self::Choose),
            Moment::Attacked => (Self::Brace, Self::Brace, Self::Brace),
            Moment::Struck => (Self::Parry, Self::Parry, Self::Parry),
            Moment::Attack | Moment::Harm => (Self::Choose, Self::Judge, Self::Empower),
            Moment::Afflict => (Self::Effect, Self::Judge, Self::Effect),
            Moment::Hit | Moment::Affect => (Self::Choose, Self::Judge, Self::React),
            Moment::Hurt => (Self::Melee, Self::Judge, Self::Mitigate),
            Moment::Miss | Moment::Dodge => (Self::Empower, Self::Judge, Self::Provoke),
            Moment::Acts | Moment::Damaged => (Self::React, Self::Provoke, Self::Provoke),
            Moment::Fall => (Self::Damage, Self::Eliminate, Self::Eliminate),
            Moment::TurnEnd | Moment::AnyTurnEnd => (Self::Damage, Self::Judge, Self::End),
            Moment::Out => (Self::End, Self::Judge, Self::End),
            Moment::FightStart => (Self::Begin, Self::Judge, Self::Open),
            Moment::FightEnd => (Self::Begin, Self::Judge, Self::Close),
            _ => (Self::Begin, Self::Judge, Self::Provoke),
        };
        (first..=last, usual)
    }
}
