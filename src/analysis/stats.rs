//! Sums that come out the same however the trials were split.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::interval::{Sample, wilson};

/// A large sum. In JSON it is a string, which no reader will round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Wide(pub i128);

impl From<Wide> for String {
    fn from(wide: Wide) -> Self {
        wide.0.to_string()
    }
}

impl TryFrom<String> for Wide {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl<T: Into<i128>> AddAssign<T> for Wide {
    #[inline]
    fn add_assign(&mut self, more: T) {
        self.0 = self.0.saturating_add(more.into());
    }
}

/// The count, sum, sum of squares and range of some values, each rounded to a ten-millionth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sums {
    count: u64,
    sum: Wide,
    /// The high and low halves of the squares, summed apart so that neither overflows.
    squares: [Wide; 2],
    range: Option<(f64, f64)>,
    /// What no value can pass, where that is known. Shards of release 0.1.0 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounds: Option<[f64; 2]>,
    /// The runs that had no value, since a metric's `given` did not hold. They count for nothing else.
    #[serde(default, skip_serializing_if = "is_zero")]
    gaps: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Sums {
    /// The finest at which the square of the largest amount still fits 128 bits.
    const SCALE: f64 = 1e7;

    pub fn within(bounds: Option<[f64; 2]>) -> Self {
        Self { bounds, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        if value.is_nan() {
            self.gaps += 1;
            return;
        }
        let size = (value.abs() * Self::SCALE + 0.5) as u64;
        let square = u128::from(size) * u128::from(size);
        self.count += 1;
        self.sum += if value < 0.0 { -i128::from(size) } else { size.into() };
        self.squares[0] += (square >> 64) as u64;
        self.squares[1] += square as u64;
        self.widen((value + 0.0, value + 0.0));
    }

    #[inline]
    fn widen(&mut self, (min, max): (f64, f64)) {
        self.range = Some(self.range.map_or((min, max), |old| (old.0.min(min), old.1.max(max))));
    }

    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.gaps = self.gaps.saturating_add(other.gaps);
        self.sum += other.sum.0;
        self.squares[0] += other.squares[0].0;
        self.squares[1] += other.squares[1].0;
        other.range.inspect(|range| self.widen(*range));
        self.bounds = self.bounds.or(other.bounds);
    }

    /// Counts each of its values so many `times` over.
    pub fn repeat(&mut self, times: u64) {
        self.count = self.count.saturating_mul(times);
        self.gaps = self.gaps.saturating_mul(times);
        for sum in self.squares.iter_mut().chain([&mut self.sum]) {
            sum.0 = sum.0.saturating_mul(times.into());
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// How many runs there were, with a value or without.
    pub fn runs(&self) -> u64 {
        self.count.saturating_add(self.gaps)
    }

    /// Whether there were runs, and none had a value.
    pub fn is_blank(&self) -> bool {
        self.count == 0 && self.gaps > 0
    }

    pub fn total(&self) -> f64 {
        self.sum.0 as f64 / Self::SCALE
    }

    pub fn bounds(&self) -> Option<[f64; 2]> {
        self.bounds
    }

    /// The least and the most.
    pub fn range(&self) -> (f64, f64) {
        self.range.unwrap_or_default()
    }

    /// NaN if it [is blank](Self::is_blank).
    pub fn mean(&self) -> f64 {
        if self.is_blank() {
            return f64::NAN;
        }
        let (min, max) = self.range();
        (self.total() / self.count as f64).max(min).min(max)
    }

    /// The sum of the squares, modulo 2¹²⁸.
    fn wrapped_squares(&self) -> i128 {
        (self.squares[0].0 << 64).wrapping_add(self.squares[1].0)
    }

    fn variance(&self) -> f64 {
        let ((min, max), n) = (self.range(), self.count as f64);
        let (squares, mean) = if n * ((max - min) * Self::SCALE + 2.0).powi(2) < 1e38 {
            // About a whole number near the mean, the squares are small enough to be exact however
            // their terms wrap. Floats would lose the spread of values that are large and close.
            let (sum, count) = (self.sum.0, i128::from(self.count.max(1)));
            let (centre, rest) = (sum / count, sum % count);
            let shift = centre.wrapping_mul(sum.wrapping_add(rest));
            (self.wrapped_squares().wrapping_sub(shift) as f64, rest as f64 / n)
        } else {
            let [high, low] = self.squares.map(|half| half.0 as f64);
            (high * u64::MAX as f64 + low, self.sum.0 as f64 / n)
        };
        (squares / n - mean * mean).max(0.0) / (Self::SCALE * Self::SCALE)
    }

    /// The standard error of the mean.
    pub fn error(&self) -> f64 {
        let (min, max) = self.range();
        if min == max { 0.0 } else { (self.variance() / (self.count as f64 - 1.0)).sqrt() }
    }

    pub fn sample(&self) -> Sample {
        Sample { trials: self.count, mean: self.mean(), error: self.error(), range: self.range() }
    }

    /// The 95% interval of the mean. That of a condition, which is 0 or 1, is a share's. Values that
    /// never varied and have no bounds give none: both ends are the mean.
    pub fn interval(&self) -> (f64, f64) {
        // From 0 to 1, only the ends are as large as their squares.
        let sum = self.sum.0.wrapping_mul(Self::SCALE as i128);
        let extent = self.bounds.unwrap_or(self.range().into());
        if extent == [0.0, 1.0] && self.wrapped_squares() == sum {
            return wilson(self.total(), self.count);
        }
        let sample = self.sample();
        let Some([least, most]) = self.bounds else { return sample.interval() };
        let (low, high) = sample.allowing_for([least, most], sample.interval());
        (low.max(least).min(sample.mean), high.min(most).max(sample.mean))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(values: &[f64]) -> Sums {
        let mut sums = Sums::default();
        values.iter().for_each(|&value| sums.add(value));
        sums
    }

    #[test]
    fn the_error_does_not_depend_on_where_the_values_lie() {
        for offset in [-1e11, -3.0, 1e8, 1e11] {
            let error = sum(&[2.0, 4.0, 9.0].map(|value| value + offset)).error();
            assert!((error - (13.0_f64 / 3.0).sqrt()).abs() < 1e-4, "{error} at {offset}");
        }
        assert!((sum(&[-1e12, 1e12]).error() / 1e12 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_condition_has_the_interval_of_a_share() {
        assert_eq!(sum(&[0.0, 0.0, 0.0, 1.0]).interval(), wilson(1.0, 4));
        assert_ne!(sum(&[0.0, 0.5, 0.5, 1.0]).interval(), wilson(2.0, 4));
    }

    #[test]
    fn repeating_is_adding_again() {
        let mut repeated = sum(&[-7.25, 1e12]);
        repeated.repeat(3);
        assert_eq!(repeated, sum(&[-7.25, 1e12].repeat(3)));
    }

    #[test]
    fn sums_do_not_depend_on_how_values_are_split() {
        let values = [0.1, -7.25, 1e12, 1.0 / 3.0, 42.0];
        let mut joined = sum(&values[2..]);
        joined.merge(&sum(&values[..2]));
        assert_eq!(joined, sum(&values));
        let small = sum(&[2.0, 4.0, 9.0]);
        assert_eq!((small.mean(), small.range()), (5.0, (2.0, 9.0)));
        assert!((small.error() - (13.0_f64 / 3.0).sqrt()).abs() < 1e-12);
    }
}
