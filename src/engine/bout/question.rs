//! What a step can ask about the state that it began in, and of its dice.

use crate::dice::Draw;
use crate::engine::fighter::Aim;
use crate::engine::rulebook::Formula;
use crate::engine::seat::Seat;
use crate::formula::Stat;

/// Its answer is a number. Seats are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Question {
    /// The number of all a fighter's stats and flags, and that of its state components, each
    /// exclusive-or the one here: 0 for the likeliest.
    Body(u8, u32),
    Components(u8, u32),
    /// One stat, [as an answer](as_answer).
    Stat(u8, Stat),
    /// A bit for each in the lineup who has the flag with this number, and whether one fighter has it.
    Flagged(u32),
    Flag(u8, u32),
    Health(u8),
    MaxHealth(u8),
    Below(u8, i32),
    /// 0 if it is out, 1 if it stands, and 2 if it hides too.
    Standing(u8),
    Roll,
    /// How many stand on a team, how many on others, and whether more than so many on it.
    Strength(u32),
    Others(u32),
    Outlasts(u32, u32),
    TeamsLeft,
    Time(Time),
    /// 1 more than the seat of the enemy that a fighter picks by one of [`AIMS`], or 0 for none.
    Aim(u8, u8),
    /// What the [`Probe`] with this number comes to.
    Value(u32),
    /// Each has that be the blow's `roll`, or its damage, and answers 0. Most steps never need to
    /// know what those were, or only whether the damage is all the health that a fighter has.
    SecretRoll(u32),
    SecretDamage(u32),
    RollRevealed,
    DamageRevealed,
    Fells(u8),
    /// A [`Draw`]. A probability is in two halves, which keeps a question small.
    Even(u32),
    Chance(u32, u32),
    Total(u16, u32),
}

/// One of the clock's counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Time {
    Round,
    Encounter,
    Rounds,
    Turns,
    TurnsOf(Seat),
}

/// The aims that go by nothing but health, the roll and the dice.
pub(crate) const AIMS: [Aim; 4] = [Aim::Random, Aim::First, Aim::Weakest, Aim::Strongest];

/// A formula, with what it reads of the step that it is in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Probe {
    pub formula: Formula,
    pub me: Seat,
    pub other: Seat,
    pub stacks: u32,
    /// The bits of `roll`, unless that is a [secret](Question::SecretRoll).
    pub roll: Option<u64>,
    /// The bits of the values of its `let`, if it may read any.
    pub locals: Option<Box<[u64]>>,
}

impl From<Draw> for Question {
    fn from(draw: Draw) -> Self {
        match draw {
            Draw::Even(ways) => Self::Even(ways),
            Draw::Chance(p) => Self::Chance((p.to_bits() >> 32) as u32, p.to_bits() as u32),
            Draw::Total { count, sides } => Self::Total(count, sides),
        }
    }
}

/// A small whole number as itself, and any other as something large.
#[inline(always)]
pub(crate) fn as_answer(value: f64) -> u64 {
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let (shifted, bits) = (value + SHIFT, value.to_bits());
    let whole = shifted.to_bits().wrapping_sub(SHIFT.to_bits());
    if whole < 1 << 32 && shifted - SHIFT == value { whole } else { !bits }
}

#[cfg(test)]
mod tests {
    use super::as_answer;

    #[test]
    fn different_numbers_are_different_answers() {
        assert_eq!([0.0, -0.0, 1.0, 63.0].map(as_answer), [0, 0, 1, 63]);
        let others = [0.5, -1.0, -0.5, 5e-324, 1e12, 1e290, -1e290, 2.000_000_000_000_001];
        let mut answers = others.map(as_answer).to_vec();
        answers.sort_unstable();
        answers.dedup();
        assert!(answers.len() == others.len() && answers[0] >= 1 << 32);
    }
}
