//! What text and HTML say of a patch, in the same words.

use super::numbers::{counted, measured, wanted};
use super::phrases::{quote, some_of};
use crate::analysis::{Aim, Edit, Patch, Setting, Target};
use crate::base::ranking::ranked;

impl Aim {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Targets => "target",
            Self::Duels => "entrant",
            Self::Teams => "team",
            Self::TeamsOf(_) => "member",
        }
    }
}

impl Patch {
    /// The answer, in one sentence.
    pub(super) fn verdict(&self) -> String {
        let Patch { reached, targets, .. } = self;
        let range = targets.first().map(range).unwrap_or_default();
        let (all, range) = match self.aim {
            Aim::Targets if targets.len() == 1 => {
                (targets[0].quantity().mention().to_string(), wish(&targets[0]))
            }
            Aim::Targets => ("every target".into(), "in range".into()),
            Aim::Duels => ("every entrant".into(), format!("within {range} of its duels")),
            Aim::Teams => ("every team".into(), format!("within {range} of its battles")),
            Aim::TeamsOf(size) => {
                ("every member".into(), format!("within {range} in teams of {size}"))
            }
        };
        match self.changes.iter().filter(|edit| !is_pinned(edit)).count() as u64 {
            _ if !reached => format!("Not reached: no patch was found that leaves {all} {range}."),
            0 => format!("Nothing needs to change: {all} is {range}."),
            count => format!("With {}, {all} is {range}.", counted(count, "change")),
        }
    }

    /// Where it falls short, and what to try.
    pub(super) fn advice(&self) -> Vec<String> {
        let Patch { targets, at_limit, changes, .. } = self;
        let missed: Vec<_> = targets.iter().filter(|target| !target.reached).collect();
        if missed.is_empty() {
            return Vec::new();
        }
        let figures = missed.iter().map(|it| {
            format!("{} at {}", it.quantity().mention(), measured(it.quantity().unit(), it.p))
        });
        let is_close = |target: &&Target| {
            let [low, high] = target.between;
            low.is_none_or(|end| target.high >= end) && high.is_none_or(|end| target.low <= end)
        };
        let [low, high] = missed[0].between;
        let remedy = if self.aim != Aim::Targets && (low > Some(0.5) || high < Some(0.5)) {
            "The shares average 50%, so ask for a range that has 50% in it.".into()
        } else if missed.iter().all(is_close) {
            "That is too close to call: raise --trials, or widen the ranges.".into()
        } else if !at_limit.is_empty() {
            format!("Widen the ranges that ran out, or vary more: {}.", some_of(at_limit))
        } else if changes.is_empty() {
            "No change came nearer: check that the fighters use the numbers that you vary.".into()
        } else {
            "No range ran out: take finer steps, vary more numbers, or ask for less.".into()
        };
        vec![format!("The nearest leaves {}.", some_of(figures)), remedy]
    }

    /// How the figures with the patch were come by, if by sampling.
    pub(super) fn proof(&self) -> Option<String> {
        let (trials, seed) = self.trials.zip(self.confirmation_seed)?;
        let fights = |noun| {
            let all = counted(trials.saturating_mul(self.fights_in_a_trial), noun);
            format!("{all} ({}, seed {seed})", counted(trials, "trial"))
        };
        let sample = match self.aim {
            Aim::Targets => format!("{} (seed {seed})", counted(trials, "fresh trial")),
            Aim::Duels => fights("fresh duel"),
            Aim::Teams | Aim::TeamsOf(_) => fights("fresh battle"),
        };
        self.is_sampled().then(|| format!("Measured on {sample}, which the search never saw."))
    }

    /// Each change as `--set PATH=VALUE`, on lines that a shell takes as one.
    pub(super) fn flags(&self) -> Option<String> {
        let flag = |(path, value)| format!("--set {}", quote(format!("{path}={value}")));
        let flags: Vec<_> = self.sets().map(flag).collect();
        (!flags.is_empty()).then(|| flags.join(" \\\n"))
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.targets.iter().any(|target| target.low < target.high)
    }

    /// Entrants and members go from the strongest today, and targets as they were given.
    pub(super) fn ranked(&self) -> Vec<&Target> {
        match self.aim {
            Aim::Targets => self.targets.iter().collect(),
            _ => ranked(&self.targets, |one| one.before.unwrap_or(one.p)),
        }
    }
}

/// `45% to 55%`, or `at most 0.1`.
pub(super) fn range(target: &Target) -> String {
    match target.between.map(|end| end.map(|end| wanted(target.quantity().unit(), end))) {
        [Some(low), Some(high)] => format!("{low} to {high}"),
        [Some(low), None] => format!("at least {low}"),
        [None, high] => format!("at most {}", high.unwrap_or_default()),
    }
}

fn wish(target: &Target) -> String {
    let within = if target.between.contains(&None) { "" } else { "within " };
    format!("{within}{}", range(target))
}

/// Whether it is set only so that it does not inherit another change.
fn is_pinned(edit: &Edit) -> bool {
    edit.old.as_ref() == Some(&edit.new)
}

/// An edit as a fraction of today's value, where that means something.
pub(super) fn fraction(edit: &Edit) -> Option<f64> {
    let (old, new) = edit.old.as_ref().and_then(Setting::number).zip(edit.new.number())?;
    (old != 0.0).then(|| (new - old) / old.abs())
}

/// Today's value, the new one, and the change.
pub(super) fn cells(edit: &Edit) -> [String; 3] {
    let change = match fraction(edit) {
        _ if is_pinned(edit) => "kept".into(),
        Some(fraction) if fraction.abs() < 0.01 => format!("{:+.1}%", fraction * 100.0),
        Some(fraction) => format!("{:+.0}%", fraction * 100.0),
        None => String::new(),
    };
    [edit.old.as_ref().map_or("-".into(), Setting::to_string), edit.new.to_string(), change]
}
