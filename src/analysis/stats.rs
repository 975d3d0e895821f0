//! Intervals, and sums that come out the same however the trials were split.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Standard deviations to either side of a 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// Wilson's 95% interval for a share. It has width even when every trial went one way.
pub(crate) fn wilson(successes: f64, trials: u64) -> (f64, f64) {
    if trials == 0 {
        return (0.0, 1.0);
    }
    let (n, z2) = (trials as f64, Z95 * Z95);
    let middle = (successes + z2 / 2.0) / (n + z2);
    let reach = Z95 * (successes * (n - successes) / n + z2 / 4.0).sqrt() / (n + z2);
    (
        if successes <= 0.0 { 0.0 } else { middle - reach },
        if successes >= n { 1.0 } else { middle + reach },
    )
}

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
}

impl Sums {
    /// The finest at which the square of the largest amount still fits 128 bits.
    const SCALE: f64 = 1e7;

    #[inline]
    pub fn add(&mut self, value: f64) {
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
        self.sum += other.sum.0;
        self.squares[0] += other.squares[0].0;
        self.squares[1] += other.squares[1].0;
        other.range.inspect(|range| self.widen(*range));
    }

    /// The least and the most.
    pub fn range(&self) -> (f64, f64) {
        self.range.unwrap_or_default()
    }

    pub fn mean(&self) -> f64 {
        let (min, max) = self.range();
        (self.sum.0 as f64 / Self::SCALE / self.count as f64).max(min).min(max)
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

    /// The 95% interval of the mean. That of a condition, which is now 0 and now 1, is a share's.
    pub fn interval(&self) -> (f64, f64) {
        // From 0 to 1, only the ends are as large as their squares.
        let sum = self.sum.0.wrapping_mul(Self::SCALE as i128);
        if self.range() == (0.0, 1.0) && self.wrapped_squares() == sum {
            return wilson(self.sum.0 as f64 / Self::SCALE, self.count);
        }
        (self.mean() - Z95 * self.error(), self.mean() + Z95 * self.error())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_the_textbook_and_never_collapses() {
        let (low, high) = wilson(81.0, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
        let (low, high) = wilson(200.0, 200);
        assert!((low - 0.9812).abs() < 1e-4 && high == 1.0);
    }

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
