//! The engine's own systems. They have stations among those of the rules, and so the same order on the
//! schedule as in direct calls.

use crate::engine::bout::{Moments, Phase};

/// Each is the method of `Fight` that has its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Duty {
    Enter,
    OpenChoice,
    CloseChoice,
    JudgeAttack,
    AwaitParries,
    DealDamage,
    Eliminate,
}

impl Duty {
    /// Those that come before the rules of their phases, and those that come after.
    pub const FIRST: [Self; 3] = [Self::Enter, Self::OpenChoice, Self::DealDamage];
    pub const LAST: [Self; 4] =
        [Self::CloseChoice, Self::JudgeAttack, Self::AwaitParries, Self::Eliminate];

    /// The name of its system, its phase, and the moments at which it has anything to do.
    pub fn post(self) -> (&'static str, Phase, Moments) {
        let resumption = Moments::RESUMPTION;
        match self {
            Self::Enter => ("enter", Phase::Enter, Moments::ENTER),
            Self::OpenChoice => ("open_choice", Phase::Choose, Moments::CHOICE | Moments::DECISION),
            Self::CloseChoice => ("close_choice", Phase::Melee, Moments::CHOICE),
            Self::JudgeAttack => ("judge_attack", Phase::Brace, Moments::ATTACKED | resumption),
            Self::AwaitParries => ("await_parries", Phase::Parry, Moments::STRUCK | resumption),
            Self::DealDamage => ("deal_damage", Phase::Damage, Moments::HIT),
            Self::Eliminate => ("eliminate", Phase::Eliminate, Moments::FALL),
        }
    }

    /// Whether it only has a blow wait for the rules of its phase, and so is idle without any.
    pub fn awaits_rules(self) -> bool {
        matches!(self, Self::JudgeAttack | Self::AwaitParries)
    }
}
