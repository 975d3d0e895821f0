//! Whether a sample has settled an expectation. It is looked at again as it grows, so each look
//! asks for far more than a 95% interval would.

use super::Verdict;
use crate::analysis::sim::Totals;
use crate::analysis::stats::Sums;
use crate::scenario::{Expectation, Subject};

/// One look errs about one bound with a chance of at most e⁻¹⁰, or 1 in 22,000. The six looks of
/// a usual test, at two bounds, stay below 1 in 1,000.
const EVIDENCE: f64 = 10.0;

/// The verdict, if these trials are enough for one.
pub(super) fn verdict(expectation: &Expectation, totals: &Totals) -> Option<Verdict> {
    let ([low, high], trials) = (expectation.between, totals.trials as f64);
    let (clear, free) = match expectation.subject {
        Subject::Outcome(at) => {
            let count = totals.outcomes[at].count as f64;
            (
                [low, high].map(|bound| share_differs(count, trials, bound)),
                [low <= 0.0, high >= 1.0],
            )
        }
        Subject::Metric(at) => {
            let sums = &totals.metrics[at].1;
            // A bound that no run has crossed, such as 0 for a count, cannot be told from its mean.
            let (min, max) = sums.range();
            let free = [min >= low, max <= high].map(|kept| kept && trials >= 10_000.0);
            ([low, high].map(|bound| mean_differs(sums, trials, bound)), free)
        }
    };
    let value = expectation.subject.sampled(totals).value;
    if value < low && clear[0] || value > high && clear[1] {
        Some(Verdict::Failed)
    } else {
        let inside = (low..=high).contains(&value) && (0..2).all(|end| clear[end] || free[end]);
        inside.then_some(Verdict::Passed)
    }
}

/// Chernoff's bound, which unlike a normal curve holds for an outcome that is seen once or twice.
fn share_differs(count: f64, trials: f64, share: f64) -> bool {
    let surprise = |seen: f64, share: f64| {
        if seen > 0.0 { seen * (seen / (trials * share)).ln() } else { 0.0 }
    };
    surprise(count, share.abs()) + surprise(trials - count, 1.0 - share) > EVIDENCE
}

/// Bernstein's form: a term for the spread that was seen, and one for rare runs that were not.
fn mean_differs(sums: &Sums, trials: f64, mean: f64) -> bool {
    let (min, max) = sums.range();
    let reach = (2.0 * EVIDENCE).sqrt() * sums.error() + EVIDENCE * (max - min).max(1.0) / trials;
    (sums.mean() - mean).abs() > reach
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_sighting_refutes_never_but_not_rarely() {
        assert!(share_differs(1.0, 1_000.0, 0.0));
        assert!(!share_differs(1.0, 1_000.0, 0.000_01));
        assert!(!share_differs(0.0, 1e6, 0.0));
    }

    #[test]
    fn a_fair_coin_looked_at_after_every_toss_is_seldom_called_unfair() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut is_accused = || {
            let mut heads = 0.0;
            (1..=2_000).any(|tosses| {
                heads += f64::from(u8::from(rng.bool()));
                share_differs(heads, f64::from(tosses), 0.5)
            })
        };
        assert!((0..500).filter(|_| is_accused()).count() <= 1);
        assert!(share_differs(580.0, 1_000.0, 0.5));
    }
}
