//! What lasts for one step, and so is no part of a bout's state.

use foldhash::HashMap;

use super::blow::{Blow, Means};
use super::decision::{Choosing, Deed, Move, Offer};
use super::moment::Moments;
use super::step::Step;
use super::task::BoxedTask;
use crate::base::Name;
use crate::engine::rulebook::{DamageType, Nature};
use crate::engine::seat::{Seat, Seats};

#[derive(Debug, Default)]
pub(crate) struct Underway {
    pub step: Step,
    /// What is left of its moments.
    pub pending: Moments,
    /// A bit for each station whose moment has come, and for each at which anyone concerned has a hook.
    pub cued: u64,
    pub manned: u64,
    /// Whom the actor aimed at.
    pub aimed: Seat,
    /// Where in the agenda newly queued steps go.
    pub mark: usize,
    pub choosing: Choosing,
    /// The offers that have been gathered, and room to list their moves in.
    pub offered: Vec<Deed>,
    pub moves: Vec<Move>,
    /// Its own copies of the moves' names. Threads that shared one would wait on its count of owners.
    pub move_names: HashMap<Means, Name>,
    pub blow: Blow,
    /// Where the blow's line goes in the log: before the lines of whatever changed it on the way.
    pub blow_line: usize,
    /// Where among its attacker's deeds it is tallied.
    pub blow_deeds: usize,
    /// The bits of the values that formulas read by the names of a `let`.
    pub locals: Vec<u64>,
    /// The bits of what they read as `roll`, where the blow has none of its own.
    pub kept_roll: u64,
    /// That of the blow under way, or else of the offer that is being considered.
    pub nature: Nature,
    /// The offer that the actor has taken, if it may have to wait.
    pub intended: Option<Offer>,
    /// Those who have gone out.
    pub newly_out: Seats,
    /// The type of the damage that was no blow and has just felled someone.
    pub fatal_type: Option<DamageType>,
    /// The boxes of tasks that are over, for new ones to use.
    pub spare: Vec<BoxedTask>,
}

impl Underway {
    /// The stations at which anyone may have something to do.
    #[inline(always)]
    pub fn due(&self) -> u64 {
        self.cued & self.manned
    }
}
