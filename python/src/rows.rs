//! A row for each trial, kept as columns.

use pyo3::IntoPyObject;
use tiltyard::results::Trial;
use tiltyard::{Error, Result};

/// Each column is the bytes of an array, in this machine's order.
#[derive(Default, IntoPyObject)]
pub struct Rows {
    /// In the order in which they first came up.
    outcomes: Vec<String>,
    /// Each trial's place among `outcomes`, as a `u32`.
    codes: Vec<u8>,
    /// Each metric's name, and its values as `f64`.
    metrics: Vec<(String, Vec<u8>)>,
}

impl Rows {
    const MOST_VALUES: u64 = 200_000_000;

    pub fn add(&mut self, trial: Trial) -> Result<()> {
        if trial.number.saturating_mul(trial.values.len() as u64 + 1) > Self::MOST_VALUES {
            return Err(Error::new(
                "the rows have more than the limit of 200,000,000 values: lower `trials`, \
                 or write them to a file with `tiltyard sim --csv`",
            ));
        }
        if self.codes.is_empty() {
            self.metrics =
                trial.metrics.iter().map(|it| (it.as_str().into(), Vec::new())).collect();
        }
        let known = self.outcomes.iter().position(|name| name == trial.outcome.as_str());
        let code = known.unwrap_or_else(|| {
            self.outcomes.push(trial.outcome.as_str().into());
            self.outcomes.len() - 1
        });
        self.codes.extend((code as u32).to_ne_bytes());
        for ((_, column), value) in self.metrics.iter_mut().zip(trial.values) {
            column.extend(value.to_ne_bytes());
        }
        Ok(())
    }
}
