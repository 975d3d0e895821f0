//! Trials one by one and in order, though threads finish them in any.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{SimJob, Totals, sample_onto};
use crate::base::parts::{self, Mergeable};
use crate::base::{Name, Result};

/// How one trial ended, from [`SimJob::run_each`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial<'r> {
    /// Its number from 0, for [`Luck::Trial`](crate::Luck::Trial) to replay.
    pub number: u64,
    /// Its outcome.
    pub outcome: &'r Name,
    /// The name of each metric.
    pub metrics: &'r [Name],
    /// The value of each metric.
    pub values: &'r [f64],
}

pub(super) type Reader<'r> = &'r mut dyn FnMut(Trial) -> Result<()>;

/// Some trials, and in order each one's outcome and all their metrics.
#[derive(Serialize, Deserialize)]
struct Block(Totals, Vec<usize>, #[serde(with = "parts::bits")] Vec<f64>);

impl Mergeable for Block {
    fn merge_next(&mut self, next: Self) {
        self.0.merge(&next.0);
        self.1.extend(next.1);
        self.2.extend(next.2);
    }

    fn gist(&self) -> Result<String> {
        parts::write(&Self(self.0.clone(), Vec::new(), Vec::new()))
    }
}

impl SimJob<'_> {
    /// Samples a block of trials at a time, and has each block `read` before the next begins.
    pub(super) fn stream(&self, trials: Range<u64>, read: Reader) -> Result<Totals> {
        /// The most numbers that wait to be read.
        const ROOM: u64 = 1 << 19;
        let (scenario, metrics) = (self.on, &self.on.metrics.names[..]);
        let block = (ROOM / (metrics.len() as u64 + 6)).max(256);
        let (mut totals, blank) =
            (self.blank()?, Totals { endings: Some(Vec::new()), ..self.blank()? });
        let control = self.control.counting(|next| next, trials.end);
        while trials.start + totals.trials < trials.end && !self.control.is_stopped() {
            let start = trials.start + totals.trials;
            let own = start..trials.end.min(start + block);
            let Block(part, outcomes, values) = control.divide(own, |own, control| {
                let mut part =
                    sample_onto(&blank, scenario, self.request.seed.get(), own, control)?;
                let mut endings = part.endings.take().unwrap_or_default();
                endings.sort_unstable_by_key(|(trial, _)| *trial);
                let outcomes = endings.iter().map(|(_, ending)| ending.outcome).collect();
                Ok(Block(part, outcomes, endings.into_iter().flat_map(|it| it.1.metrics).collect()))
            })?;
            // Where nothing is left to chance, they are all copies of the first.
            for (at, outcome) in outcomes.into_iter().enumerate() {
                let (number, outcome) = (start + at as u64, &scenario.outcomes[outcome]);
                let values = &values[at * metrics.len()..][..metrics.len()];
                read(Trial { number, outcome, metrics, values })?;
            }
            totals.merge(&part);
            totals.check()?;
        }
        Ok(totals)
    }
}
