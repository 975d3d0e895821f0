//! What a step has found out about the state that it began in, for the memo.
//!
//! A step is a pure function of that state and of its draws. Whatever looks at the state
//! [notes](super::Bout::note) what it reads, which is nothing but a test of one flag unless the step is being
//! traced. Each read becomes questions about the start of the step, with their answers. Any bout that
//! gives the same answers would take the same step.
//!
//! Asking more than was needed is safe, and only makes the step rarer. Asking less is a wrong result.

use std::sync::Mutex;

use super::question::{Probe, Question, Time};
use super::tally::Mark;
use crate::amount::Amount;
use crate::engine::attendance::Roll;
use crate::engine::fighter::{Health, NamedFlag};
use crate::engine::seat::Seat;
use crate::formula::Stat;

/// What is about to be read.
#[derive(Clone, Copy)]
pub(crate) enum Read {
    /// All of a fighter's stats, bonuses and flags; and the same, to change the stats with these bits.
    Body(Seat),
    ToChange(Seat, u64),
    Stat(Seat, Stat),
    /// Whether a fighter has a flag, and who in the fight has it.
    Flag(Seat, NamedFlag),
    Flagged(NamedFlag),
    /// The state components of its holders.
    Components(Seat),
    /// The blow's `roll`, which is about to be read or replaced.
    Rolled,
    /// Likewise its damage; and that only to take it off a fighter.
    Damage,
    Wound(Seat),
    /// Both its `roll` and its damage.
    Blow,
    Health(Seat),
    MaxHealth(Seat),
    /// Only whether its health is below this.
    Below(Seat, Amount),
    /// The health that any blow or wound of this step has taken.
    Dealt,
    /// Whether it is on the roll of those who stand, and whether it hides; and the whole roll.
    Standing(Seat),
    Hidden(Seat),
    Roll,
    /// How many stand on its team, how many on others, and only whether any does.
    Allies(Seat),
    Enemies(Seat),
    AnyEnemy(Seat),
    /// It is about to be struck off the roll, which may decide the fight.
    Leaving(Seat),
    Time(Time),
    /// Anything else, after which the step cannot be remembered.
    Anything,
}

/// How a fighter began a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub health: Health,
    pub body: u32,
    pub row: u32,
    pub hidden: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub answers: Vec<(Question, u64)>,
    /// What the numbers in those questions stand for.
    pub probes: Vec<Probe>,
    pub flags: Vec<NamedFlag>,
    /// Whether the blow's `roll` is one that the answers do not tell.
    pub has_secret_roll: bool,
    /// Its damage if they do not tell that, and whom it has been taken off.
    pub secret_damage: Option<Amount>,
    pub wounded: Option<Seat>,
    /// What it added to the tallies.
    pub marks: Vec<Mark>,
    /// Whether it read something that no question covers.
    pub is_void: bool,

    /// How the step began.
    pub starts: Vec<Start>,
    pub roll: Roll,
    pub(super) teams_left: u32,

    /// A bit for each seat of which it is known how it stood, exactly what health it had, and all its
    /// stats and flags.
    pub(super) standings: u32,
    pub exact: u32,
    pub(super) bodies: u32,
    /// The bits of the stats that have been changed, of anyone.
    pub(super) changed: u64,
    /// How many of the dice's draws are among the answers.
    pub(super) draws: usize,
}

/// It has a lock only so that reading needs no `&mut`.
pub(crate) type SharedTrace = Mutex<Trace>;
