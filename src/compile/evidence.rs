//! What reading a definition shows about it, which matters only if someone in a fight has it.
//!
//! Every definition is read once by itself, used or not. What is found travels with its
//! [`Demands`](super::Demands), and so reaches each fighter that can come to have it.

use super::{Linker, Side};
use crate::base::{Diagnostic, Name, Span};
use crate::engine::Formula;
use crate::formula::Stat;
use crate::input::document::Table;

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The errors and warnings that wait for someone to use it.
    doubts: Vec<Diagnostic>,
    /// Each `target.NAME` that reads the actor itself.
    pub(super) self_targets: Vec<Span>,
    pub chances: Vec<Chance>,
    /// The formulas of damage and healing, each with whether its plain names are the fighter's.
    pub(super) amounts: Vec<(Formula, bool)>,
    /// Whether it heals fallen allies, and itself when it has fallen.
    pub raises: bool,
    pub rises: bool,
    /// Whether it can change the `max_health` of someone who has fallen.
    pub enlarges: bool,
    /// A fighter's `health`, if that is none at all.
    pub no_health: Option<Span>,
    /// Whether it has a value from a source called [`WATCHED`](Self::WATCHED).
    pub has_watched: bool,
}

/// A formula with a probability that reads stats, which may turn out to be in per cent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chance {
    pub formula: Formula,
    /// True for the value of a `chance` key, and false for a formula that calls `chance(…)`.
    pub is_key: bool,
    /// Whether its plain names are those of the fighter with this evidence.
    pub is_own: bool,
}

/// The fighters whose varied stat some formula reads.
#[derive(Clone, Default)]
pub(crate) struct ReadOf {
    pub stat: Name,
    /// Whether a fighter can have one of its own kind for an enemy.
    pub meets_itself: bool,
    /// Whether any of them has the watched value.
    pub is_held: bool,
    /// The name and the class of each who has another.
    pub others: Vec<(Name, Option<Name>)>,
}

impl Evidence {
    /// The name of a source whose values are followed, to see whether they take hold.
    pub const WATCHED: &str = "the varied value";

    /// Adds the evidence of a status that is put on someone on the side `bearer`.
    pub(super) fn add(&mut self, status: &Self, bearer: Side) {
        let is_own = bearer == Side::Own;
        self.doubts.extend_from_slice(&status.doubts);
        self.self_targets.extend_from_slice(&status.self_targets);
        self.chances.extend(status.chances.iter().map(|&chance| Chance { is_own, ..chance }));
        self.amounts.extend(status.amounts.iter().map(|amount| (amount.0, is_own)));
        self.raises |= status.raises && bearer != Side::Enemies;
        self.rises |= status.rises && is_own;
        self.enlarges |= status.enlarges;
        self.has_watched |= status.has_watched;
    }

    pub(super) fn doubt_count(&self) -> usize {
        self.doubts.len()
    }
}

impl Linker {
    /// Reports a problem that is harmless for as long as nobody has what is being read.
    pub(super) fn doubt(&mut self, problem: Diagnostic) {
        self.demands.evidence.doubts.extend((!self.lints.is_in_use).then(|| problem.clone()));
        self.judge(problem);
    }

    /// Reports a problem: as it is if a fighter is being read, and else as a warning for later.
    pub(super) fn judge(&mut self, problem: Diagnostic) {
        match self.lints.is_in_use {
            true => self.problems.add(problem),
            false => self.lints.idle.add(problem.into_warning()),
        }
    }

    /// Looks over the keys of a fighter, an item or a definition, with all that they inherit.
    pub(crate) fn see_keys(&mut self, keys: &Table) {
        // The tables that a path made on its way are no value of their own.
        let mut values = keys.descendants().filter(|it| it.as_table().is_none_or(Table::is_empty));
        let has_watched = values.any(|node| node.span.source.name == Evidence::WATCHED);
        self.demands.evidence.has_watched |= has_watched;
    }

    /// Whether rules read a stat in ways that no formula shows.
    pub(crate) fn is_read_by_rules(&self, stat: Stat) -> bool {
        self.is_kept(stat) || self.rulebook.derivation(stat).is_some()
    }

    /// If what has just been read is in a fight, reports the problems that were waiting for that.
    pub(super) fn weigh(&mut self, evidence: &mut Evidence) {
        let doubts = std::mem::take(&mut evidence.doubts);
        let self_targets = std::mem::take(&mut evidence.self_targets);
        if self.lints.is_in_use {
            self.problems.extend(doubts);
            self.lints.used_self_targets.extend(self_targets.iter().map(Span::identity));
            self.lints.is_watched_used |= evidence.has_watched;
        }
    }
}
