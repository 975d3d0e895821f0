//! Sampling for the questions that need only how each run ends, and so pay for no tallies.

use std::ops::Range;

use super::sim::run_trials;
use super::stats::Sums;
use crate::base::tickets::share_out;
use crate::base::{Control, Result};
use crate::play::modes::{Audience, Ending, Runner};
use crate::scenario::{Scenario, Subject};

/// What was recorded of some trials.
pub(crate) struct Recorded<T> {
    /// One for each thread. Which trials are in which is up to chance, so they must be joined in a
    /// way that no order changes, such as by adding whole numbers.
    pub parts: Vec<T>,
    /// Whether any trial left anything to chance.
    pub drawn: bool,
}

/// Runs the same trials as [`Scenario::sim`], and has `record` note each one's number and ending
/// on a copy of `blank`. Being stopped short is an error.
pub(crate) fn record_endings<T: Clone + Send + Sync>(
    scenario: &Scenario,
    (seed, trials): (u64, Range<u64>),
    control: &Control,
    blank: T,
    record: impl Fn(&mut T, u64, &Ending) + Sync,
) -> Result<Recorded<T>> {
    /// Fewer trials than this do not repay starting a thread.
    const WORTH_A_THREAD: u64 = 500;
    let pieces = (trials.end - trials.start) / WORTH_A_THREAD;
    let workers = &mut vec![(); control.taking(scenario.footprint()).workers(pieces)];
    let parts = share_out(trials, workers, control, |(), tickets| {
        let mut runner = Runner::new(scenario, Audience::Nobody)?.under(control);
        let mut part = blank.clone();
        let note = |trial, ending: &Ending| record(&mut part, trial, ending);
        let drawn = run_trials(&mut runner, seed, tickets, note);
        Ok((part, drawn))
    })?;
    let (parts, drawn): (_, Vec<bool>) = parts.into_iter().unzip();
    Ok(Recorded { parts, drawn: drawn.contains(&true) })
}

/// The sums of each subject over some trials, of which there is at least one, and whether those left
/// anything to chance.
pub(super) fn sum_up(
    scenario: &Scenario,
    subjects: &[Subject],
    (seed, trials): (u64, Range<u64>),
    control: &Control,
) -> Result<(Vec<Sums>, bool)> {
    let blank = |subject: &Subject| match *subject {
        Subject::Outcome(_) => Sums::within(Some([0.0, 1.0])),
        Subject::Metric(at) => Sums::within(scenario.metrics.bounds[at]),
    };
    let add = |all: &mut Vec<Sums>, _, ending: &Ending| {
        all.iter_mut().zip(subjects).for_each(|(sums, it)| sums.add(it.in_run(ending)));
    };
    let control = &control.counting(|next| next, trials.end);
    let record = |trials| {
        record_endings(scenario, (seed, trials), control, subjects.iter().map(blank).collect(), add)
    };

    // If one trial leaves nothing to chance, then all are the same.
    let Recorded { parts, drawn } = record(trials.start..trials.start + 1)?;
    let mut all = parts.concat();
    if drawn {
        for part in record(trials.start + 1..trials.end)?.parts {
            all.iter_mut().zip(&part).for_each(|(sums, more)| sums.merge(more));
        }
    } else {
        all.iter_mut().for_each(|sums| sums.repeat(trials.end - trials.start));
    }
    Ok((all, drawn))
}

impl Subject {
    /// Its value in one run: an outcome is 1 if the run ended so, and else 0.
    pub(super) fn in_run(self, ending: &Ending) -> f64 {
        match self {
            Self::Outcome(at) => f64::from(ending.outcome == at),
            Self::Metric(at) => ending.metrics[at],
        }
    }
}
