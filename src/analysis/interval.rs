//! 95% intervals. They use only arithmetic and square roots, which are alike on every platform, as the
//! logarithms in statrs's distributions need not be.

/// Standard deviations to either side of a 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// Wilson's interval for a share. It has width even when every trial went one way.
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

/// Student's t: what takes the place of [`Z95`] where the spread is judged from the same trials.
pub(crate) fn student(trials: u64) -> f64 {
    /// From 2 trials to 8.
    const FEW: [f64; 7] = [
        12.706_204_7,
        4.302_652_7,
        3.182_446_3,
        2.776_445_1,
        2.570_581_8,
        2.446_911_9,
        2.364_624_3,
    ];
    if trials <= 8 {
        return FEW[trials.saturating_sub(2) as usize];
    }
    // The expansion of Fisher and Cornish, in powers of one over the degrees of freedom.
    let z2 = Z95 * Z95;
    let terms = [
        1.0,
        (z2 + 1.0) / 4.0,
        ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
        (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ((((79.0 * z2 + 776.0) * z2 + 1_482.0) * z2 - 1_920.0) * z2 - 945.0) / 92_160.0,
    ];
    Z95 * terms.iter().rfold(0.0, |rest, term| term + rest / (trials - 1) as f64)
}

/// What a sample says of a mean.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub trials: u64,
    pub mean: f64,
    /// The standard error of the mean.
    pub error: f64,
    /// The least and the most that were seen.
    pub range: (f64, f64),
}

impl Sample {
    /// Student's interval, drawn out on the side of a long tail.
    ///
    /// A sample that has too few of the rare large values has both too low a mean and too small a
    /// spread. So on that side the spread grows with the mean that is supposed, as in Wilson's
    /// interval, as if more runs had been like the most extreme one.
    pub fn interval(self) -> (f64, f64) {
        let Self { trials, mean, error, range: (min, max) } = self;
        let (n, reach) = (trials as f64, student(trials) * error);
        // For two values this is the skewness times the standard deviation. Beyond 25 times the
        // squared skewness in trials, the tail makes no odds (Cochran's rule).
        let lean = (max - mean) - (mean - min);
        let is_lopsided = n * error < 5.0 * lean.abs();
        let shift = Z95 * Z95 * lean.abs() / (2.0 * n);
        let far = shift + (shift * shift + Z95 * Z95 * error * error).sqrt();
        let far = if is_lopsided { far.max(reach) } else { reach };
        if lean > 0.0 { (mean - reach, mean + far) } else { (mean - far, mean + reach) }
    }

    /// Widens an interval of this mean for runs that were too rare to be seen, and that could have
    /// been anywhere from `least` to `most`.
    pub fn allowing_for(self, [least, most]: [f64; 2], (low, high): (f64, f64)) -> (f64, f64) {
        let unseen = wilson(0.0, self.trials).1;
        let towards = |end: f64| self.mean + unseen * (end - self.mean);
        (low.min(towards(least)), high.max(towards(most)))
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

    #[test]
    fn student_matches_the_tables() {
        let table = [(2, 12.7062), (8, 2.3646), (9, 2.3060), (31, 2.0423), (1_001, 1.9623)];
        for (trials, t) in table {
            assert!((student(trials) - t).abs() < 1e-4, "{} at {trials}", student(trials));
        }
    }
}
