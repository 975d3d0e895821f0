//! A range in which a share or a mean is wanted.

use crate::analysis::estimate::{Estimate, Measure, rounding};
use crate::base::Name;
use crate::scenario::Caption;

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub name: Name,
    pub kind: Measure,
    pub caption: Caption,
    /// Either end may be infinite.
    pub between: [f64; 2],
    /// How far inside its ends a sampled answer should stay, so that it holds on other luck too.
    pub(super) margin: f64,
}

impl Goal {
    pub fn new(name: Name, kind: Measure, between: [f64; 2]) -> Self {
        let goal = Self { name, kind, caption: Caption::default(), between, margin: 0.0 };
        let [low, high] = goal.limits();
        Self { margin: (0.15 * (high - low)).min(0.03 * goal.size()), ..goal }
    }

    /// The ends that a value could pass. No share goes below 0 or above 1.
    fn limits(&self) -> [f64; 2] {
        let ([low, high], is_share) = (self.between, self.kind == Measure::Outcome);
        [
            if is_share && low <= 0.0 { f64::NEG_INFINITY } else { low },
            if is_share && high >= 1.0 { f64::INFINITY } else { high },
        ]
    }

    /// How large the numbers are that it speaks of. For a share near 1, that is what is left.
    fn size(&self) -> f64 {
        let size = |end: f64| match self.kind {
            Measure::Outcome => end.min(1.0 - end),
            Measure::Metric => end.abs(),
        };
        self.limits().into_iter().filter(|end| end.is_finite()).map(size).fold(0.0, f64::max)
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        let [low, high] = self.between;
        (low - rounding(value)..=high + rounding(value)).contains(&value)
    }

    /// The range, less `margins` times what a reading as noisy as this one should keep clear.
    pub(super) fn narrowed(&self, reading: Estimate, margins: f64) -> [f64; 2] {
        let [low, high] = self.limits();
        let margin = match reading.error() {
            0.0 => 0.0,
            error => self.margin.max(3.0 * error).min(0.3 * (high - low)),
        };
        [low + margins * margin, high - margins * margin]
    }

    /// A value on the scale of the search, on which 1 is about as large a miss for any goal. Shares
    /// are drawn out near 0 and 1, much as by a logit, so that they follow a number more evenly.
    pub(super) fn scaled(&self, value: f64) -> f64 {
        match self.kind {
            _ if value.is_infinite() => value,
            Measure::Outcome => {
                let share = value.clamp(0.0, 1.0);
                (share - 0.5) / (share * (1.0 - share) + 0.05).sqrt()
            }
            Measure::Metric if self.size() == 0.0 => value,
            Measure::Metric => value / self.size(),
        }
    }

    /// How far a reading is above the [narrowed](Self::narrowed) range, or below it if negative.
    pub(super) fn miss(&self, reading: Estimate, margins: f64) -> f64 {
        let [low, high] = self.narrowed(reading, margins).map(|end| self.scaled(end));
        let value = self.scaled(reading.value);
        Some(value - value.max(low).min(high)).filter(|miss| miss.abs() > 1e-9).unwrap_or(0.0)
    }
}
