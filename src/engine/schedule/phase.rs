//! The whole schedule. One run of it resolves one step in every open bout.

use std::ops::RangeInclusive;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use crate::engine::bout::{Interest, Moment};

/// The label of tiltyard's schedule, for an app that runs it in a world of its own.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Combat;

/// The system sets of [`Combat`], in the order that they run.
///
/// Within a phase, rules run in the order that they were registered. Each phase lists the
/// [`Moment`]s that its rules usually answer.
// The numbers are released, so they say when a phase was added and not when it runs.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Each bout takes its next queued step, or else whatever its clock has come to.
    Begin = 0,
    /// `Enter`: what a newcomer carries is settled.
    Equip = 1,
    /// `Enter`: stats and health are worked out, and then rules work out their counts.
    Enter = 2,
    /// `FightStart`.
    Open = 3,
    /// `RoundStart`, `RoundEnd`.
    Round = 19,
    /// `LastWords`, `AnyOut`, `FallenTurn`.
    Mourn = 20,
    /// Rules take up the tasks that they queued.
    Resume = 4,
    /// `TurnStart`: cooldowns run down and statuses tick.
    Turn = 5,
    /// `Upkeep`: potions and bonus actions.
    Upkeep = 6,
    /// `Choice`: rules offer what they could do.
    Choose = 7,
    /// `Choice`: the plain attack is offered last. A policy then decides, if the list has not.
    Melee = 8,
    /// `Attacked`: the target's reactions are queued, and then the blow is judged.
    Brace = 21,
    /// `Attack`, `Harm`: the attacker's multipliers.
    Empower = 9,
    /// `Struck`: the target's reactions are queued.
    Parry = 22,
    /// `Hurt`: the target's defences.
    Mitigate = 10,
    /// The damage is taken off.
    Damage = 11,
    /// `Fall`, `Hurt`, `Harm`, `Hit`: revival, recovery, thorns, a blow's healing.
    React = 12,
    /// `Afflict`, `Hit`: statuses take hold, then drain and recoil.
    Effect = 13,
    /// `Hit`, `Hurt`, `Miss`, `Dodge`, `AnySummoned`: triggered actions and anger are queued.
    Provoke = 14,
    /// `Fall`: a last chance of rescue, and then whoever has no health is out.
    Eliminate = 15,
    /// `Out`, `TurnEnd`: statuses run out. Whoever is killed from here on falls in the next step.
    End = 16,
    /// `FightEnd`.
    Close = 17,
    /// A bout with one team left and nothing queued is over.
    Judge = 18,
}

impl Phase {
    pub(super) const IN_ORDER: [Self; 23] = [
        Self::Begin,
        Self::Equip,
        Self::Enter,
        Self::Open,
        Self::Round,
        Self::Mourn,
        Self::Resume,
        Self::Turn,
        Self::Upkeep,
        Self::Choose,
        Self::Melee,
        Self::Brace,
        Self::Empower,
        Self::Parry,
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

    /// Its place in the order.
    #[inline]
    pub(super) const fn rank(self) -> u8 {
        const RANKS: [u8; Phase::IN_ORDER.len()] = {
            let (mut ranks, mut rank) = ([0; _], 0);
            while rank < ranks.len() {
                ranks[Phase::IN_ORDER[rank] as usize] = rank as u8;
                rank += 1;
            }
            ranks
        };
        RANKS[self as usize]
    }

    /// What a system in it [watches](Interest::watches).
    pub(super) const fn watched(self) -> u8 {
        match self {
            Self::Round => Interest::ROUNDS,
            Self::Mourn => Interest::THE_FALLEN,
            Self::Brace => Interest::ATTACKS,
            _ => 0,
        }
    }

    /// The phases that hear of a moment every time that it comes, and while an answer can still
    /// matter; and the one of them in which it is usually answered.
    #[inline]
    pub(super) const fn hearing(moment: Moment) -> (RangeInclusive<u8>, Self) {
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
            Moment::Hit => (Self::Choose, Self::Judge, Self::React),
            Moment::Hurt => (Self::Melee, Self::Judge, Self::Mitigate),
            Moment::Miss | Moment::Dodge => (Self::Empower, Self::Judge, Self::Provoke),
            Moment::Fall => (Self::Damage, Self::Eliminate, Self::Eliminate),
            Moment::TurnEnd | Moment::AnyTurnEnd => (Self::Damage, Self::Judge, Self::End),
            Moment::Out => (Self::End, Self::Judge, Self::End),
            Moment::FightStart => (Self::Begin, Self::Judge, Self::Open),
            Moment::FightEnd => (Self::Begin, Self::Judge, Self::Close),
            _ => (Self::Begin, Self::Judge, Self::Provoke),
        };
        (first.rank()..=last.rank(), usual)
    }
}
