//! Whether a sample has settled an expectation. It is looked at again as it grows, so each look
//! asks for far more than a 95% interval would.

use super::Verdict;

use crate::analysis::stats::Sums;
use crate::scenario::{Expectation, Subject};

/// One look errs about one bound with a chance of at most e⁻¹⁰, or 1 in 22,000. The six looks of
/// a usual test, at two bounds, stay below 1 in 1,000.
const EVIDENCE: f64 = 10.0;

/// The trials in which a kind of run that comes once in 10,000 is missed with a chance of e⁻¹⁰.
/// Fewer say little of a metric without bounds, since any unseen run could outweigh them all.
const THOROUGH: f64 = 100_000.0;

/// What the trials say about each end of a range, the low one first.
#[derive(Default)]
struct Ends {
    /// The true value is on the same side of it as the one that was found.
    clear: [bool; 2],
    /// No run passes it, so the true value cannot.
    safe: [bool; 2],
}

/// The verdict, if these trials are enough for one or are the `last`.
pub(super) fn verdict(expectation: &Expectation, sums: &Sums, last: bool) -> Option<Verdict> {
    if sums.is_blank() {
        return last.then_some(Verdict::Borderline);
    }
    let (between @ [low, high], trials) = (expectation.between, sums.count() as f64);
    let ends = match expectation.subject {
        Subject::Outcome(_) => Ends {
            clear: between.map(|end| share_differs(sums.total(), trials, end)),
            safe: [low <= 0.0, high >= 1.0],
        },
        Subject::Metric(_) => metric_ends(sums, trials, between, last),
    };
    judge(sums.mean(), between, ends, last)
}

fn judge(value: f64, [low, high]: [f64; 2], ends: Ends, last: bool) -> Option<Verdict> {
    let Ends { clear, safe } = ends;
    if value < low && clear[0] || value > high && clear[1] {
        Some(Verdict::Failed)
    } else if (low..=high).contains(&value) && (0..2).all(|end| clear[end] || safe[end]) {
        Some(Verdict::Passed)
    } else {
        last.then_some(Verdict::Borderline)
    }
}

fn metric_ends(sums: &Sums, trials: f64, between @ [low, high]: [f64; 2], last: bool) -> Ends {
    let (min, max) = sums.range();
    let is_known = trials >= THOROUGH || last && min < max;
    // An end that no run has passed, such as 0 for a count, cannot be told from the mean.
    let unpassed = [min >= low, max <= high].map(|kept| kept && is_known && trials >= 10_000.0);
    match sums.bounds() {
        Some([least, most]) => {
            let share = |value: f64| (value - least) / (most - least);
            let differs = |end: f64| {
                !(least..=most).contains(&end)
                    || share_differs(share(sums.mean()) * trials, trials, share(end))
                    || mean_differs(sums, trials, end, most - least)
            };
            let safe = [low <= least || unpassed[0] && last, high >= most || unpassed[1] && last];
            Ends { clear: between.map(differs), safe }
        }
        None if is_known => Ends {
            clear: between.map(|end| mean_differs(sums, trials, end, (max - min).max(1.0))),
            safe: unpassed,
        },
        None => Ends::default(),
    }
}

/// Chernoff's bound, which unlike a normal curve holds for an outcome that is seen once or twice. By
/// Hoeffding, it holds for a sum of any values from 0 to 1.
fn share_differs(count: f64, trials: f64, share: f64) -> bool {
    let surprise = |seen: f64, share: f64| {
        if seen > 0.0 { seen * (seen / (trials * share)).ln() } else { 0.0 }
    };
    surprise(count, share.abs()) + surprise(trials - count, 1.0 - share) > EVIDENCE
}

/// Bernstein's form: a term for the spread that was seen, and one for rare runs that were not,
/// which may be `span` away.
fn mean_differs(sums: &Sums, trials: f64, mean: f64, span: f64) -> bool {
    let reach = (2.0 * EVIDENCE).sqrt() * sums.error() + EVIDENCE * span / trials;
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

    /// A metric that is `noise` in every other run, with `prize` on top in one run of `odds`.
    struct Lottery {
        odds: f64,
        /// A thousand runs, by how many of them win.
        thousands: Vec<Sums>,
    }

    impl Lottery {
        fn new(odds: f64, prize: f64, noise: f64, bounds: Option<[f64; 2]>) -> Self {
            let thousand = |wins: u32| {
                let mut sums = Sums::within(bounds);
                let value = |run| noise * f64::from(run % 2) + prize * f64::from(run < wins);
                (0..1_000).for_each(|run| sums.add(value(run)));
                sums
            };
            Self { odds, thousands: (0..40).map(thousand).collect() }
        }

        /// Looks as `test` does by default.
        fn test(&self, between: [f64; 2], rng: &mut fastrand::Rng) -> Verdict {
            let mut wait = || (rng.f64().ln() / (1.0 - 1.0 / self.odds).ln()).floor() + 1.0;
            let (mut sums, mut next_win) = (Sums::default(), wait());
            let look = |done: u32| {
                let (trials, mut wins) = (f64::from(done) * 1_000.0, 0);
                while next_win <= trials {
                    (next_win, wins) = (next_win + wait(), wins + 1);
                }
                sums.merge(&self.thousands[wins]);
                [1, 4, 16, 64, 256, 1_000].contains(&done).then_some(())?;
                let last = done == 1_000;
                judge(sums.mean(), between, metric_ends(&sums, trials, between, last), last)
            };
            (1..=1_000).find_map(look).unwrap()
        }
    }

    #[test]
    fn a_rare_prize_is_misjudged_less_than_once_in_a_thousand_tests() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for (odds, noise) in [(200.0, 0.0), (1e3, 0.0), (1e3, 2.0), (1e4, 0.0), (1e4, 2.0)] {
            for bounds in [None, Some([0.0, odds + noise])] {
                let (lottery, mean) = (Lottery::new(odds, odds, noise, bounds), 1.0 + noise / 2.0);
                let mut count = |[low, high]: [f64; 2], verdict| {
                    (0..100)
                        .filter(|_| lottery.test([mean + low, mean + high], rng) == verdict)
                        .count()
                };
                // The first range has the true mean at its very end, and the second just misses it.
                let wrong =
                    count([0.0, 0.5], Verdict::Failed) + count([-2.0, -0.01], Verdict::Passed);
                let right =
                    count([-0.95, 2.0], Verdict::Passed) + count([2.0, 3.0], Verdict::Failed);
                assert!(
                    wrong == 0 && right > 195,
                    "{wrong}, {right} at {odds}, {noise}, {bounds:?}"
                );
            }
        }
    }
}
