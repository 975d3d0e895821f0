//! The places in a step at which rules are asked. Each is one system's answer to one moment.

use std::any::TypeId;

use super::duty::Duty;
use crate::engine::bout::{Interest, Moment, Moments, Phase};
use crate::engine::fighter::{MechanicId, NamedFlag};

/// Whom a moment comes for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Audience {
    /// The step's actor, facing its target.
    Actor,
    /// The step's target, facing its actor.
    Target,
    Newcomers,
    Falling,
    NewlyOut,
    /// Everyone in the fight, as listed, facing the step's actor.
    Everyone,
    /// The same, facing its target.
    AroundTarget,
    /// Those of them who have a flag.
    Flagged(NamedFlag),
    /// No rule: the station is one of the engine's own.
    Engine(Duty),
}

impl Audience {
    const fn of(moment: Moment) -> Self {
        match moment {
            Moment::Enter => Self::Newcomers,
            Moment::Attacked | Moment::Struck | Moment::Hurt | Moment::Dodge | Moment::Damaged => {
                Self::Target
            }
            Moment::Fall => Self::Falling,
            Moment::Out => Self::NewlyOut,
            Moment::FightStart
            | Moment::RoundStart
            | Moment::AnySummoned
            | Moment::AnyOut
            | Moment::AnyTurnEnd
            | Moment::RoundEnd
            | Moment::FightEnd => Self::Everyone,
            _ => Self::Actor,
        }
    }
}

/// What one call of `on`, `offer` or `take_up` waits for.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    /// Absent for a task or a named moment.
    pub(crate) moment: Option<Moment>,
    pub(crate) moments: Moments,
    pub(crate) audience: Audience,
    pub(crate) task: Option<TypeId>,
}

impl Cue {
    #[inline(always)]
    pub(crate) const fn of(moment: Moment) -> Self {
        let (moments, audience) = (moment.as_set(), Audience::of(moment));
        Self { moment: Some(moment), moments, audience, task: None }
    }

    #[inline(always)]
    pub(crate) const fn of_actor(moments: Moments, task: Option<TypeId>) -> Self {
        Self { moment: None, moments, audience: Audience::Actor, task }
    }
}

/// The system that is being called.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller {
    pub mechanic: MechanicId,
    pub key: &'static str,
    /// Its place among the rules' systems.
    pub system: u16,
    pub phase: Phase,
}

impl Caller {
    pub const ENGINE: Self =
        Self { mechanic: MechanicId::ANY, key: "", system: u16::MAX, phase: Phase::Begin };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub cue: Cue,
    pub caller: Caller,
}

impl Station {
    pub fn of_duty(duty: Duty) -> Self {
        let (key, phase, moments) = duty.post();
        let cue = Cue { audience: Audience::Engine(duty), ..Cue::of_actor(moments, None) };
        Self { cue, caller: Caller { key, phase, ..Caller::ENGINE } }
    }

    /// Whether two are answers of one system.
    pub fn is_with(&self, other: &Self) -> bool {
        (self.caller.system, self.caller.key) == (other.caller.system, other.caller.key)
    }

    /// What a hook at it [watches](Interest::watches).
    pub fn watched(&self) -> u8 {
        let of_anyone = u8::from(self.cue.audience != Audience::Target);
        match (self.caller.phase, self.cue.moment) {
            (Phase::Round, _) => Interest::ROUNDS,
            (Phase::Mourn, _) => Interest::THE_FALLEN,
            (Phase::Brace, Some(Moment::Attacked)) => Interest::ATTACKS << of_anyone,
            (Phase::Brace, _) => Interest::ATTACKS,
            (_, Some(Moment::Acts)) => Interest::ACTS,
            (_, Some(Moment::Damaged)) => Interest::WOUNDS << of_anyone,
            _ => 0,
        }
    }
}

/// All the stations of a scenario in order, and sets of them as bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stations {
    pub all: Vec<Station>,
    /// Those of each moment, and of each type of task.
    by_moment: [u64; 32],
    by_task: Vec<(TypeId, u64)>,
    /// Those that ask the step's actor, its target, and anyone else.
    pub of_actors: u64,
    pub of_targets: u64,
    pub of_others: u64,
    /// The engine's own: those that put a choice to a policy, and the rest.
    pub of_policies: u64,
    pub of_engine: u64,
    /// The moments that any of them answers.
    pub heard: Moments,
}

impl Stations {
    /// All the stations from this one on share a bit, which costs a look at each and nothing else.
    pub const LAST_BIT: u32 = 63;

    /// `all` are in order of phase.
    pub fn new(all: Vec<Station>) -> Self {
        let mut stations = Self::default();
        for (at, &Station { cue, .. }) in all.iter().enumerate() {
            let bit = Self::bit(at);
            stations.heard.add(cue.moments);
            match cue.task {
                None => cue.moments.places().for_each(|place| stations.by_moment[place] |= bit),
                Some(task) => match stations.by_task.iter_mut().find(|known| known.0 == task) {
                    Some(known) => known.1 |= bit,
                    None => stations.by_task.push((task, bit)),
                },
            }
            match cue.audience {
                Audience::Actor => stations.of_actors |= bit,
                Audience::Target => stations.of_targets |= bit,
                Audience::Engine(Duty::OpenChoice | Duty::CloseChoice) => {
                    stations.of_policies |= bit
                }
                Audience::Engine(_) => stations.of_engine |= bit,
                _ => stations.of_others |= bit,
            }
        }
        Self { all, ..stations }
    }

    #[inline(always)]
    pub fn bit(station: usize) -> u64 {
        1 << station.min(Self::LAST_BIT as usize)
    }

    #[inline(always)]
    pub fn of_moments(&self, moments: Moments) -> u64 {
        moments.places().fold(0, |bits, place| bits | self.by_moment[place])
    }

    #[inline]
    pub fn of_task(&self, task: TypeId) -> u64 {
        self.by_task.iter().find(|known| known.0 == task).map_or(0, |known| known.1)
    }
}
