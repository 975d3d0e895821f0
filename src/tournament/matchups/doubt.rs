//! What a sample bears out. It uses only arithmetic and square roots, which are alike on every platform.

use crate::analysis::{Estimate, Z95};

/// Standard deviations to either side of a 99% interval.
const Z99: f64 = 2.575_829_303_548_901;

/// The standard deviations beyond which luck puts any of so many `tests` in at most one run in 20
/// (Bonferroni's rule).
pub(super) fn deviations(tests: u64) -> f64 {
    let tail = |z: f64| {
        let density = (0..24).fold(1.0 - z * z / f64::from(1 << 25), |power, _| power * power);
        // Laplace's continued fraction.
        let ratio = (1..200).rfold(z, |rest, term| z + f64::from(term) / rest);
        density / std::f64::consts::TAU.sqrt() / ratio
    };
    let halve = |(low, high): (f64, f64), _| match (low + high) / 2.0 {
        middle if tail(middle) * tests as f64 > 0.025 => (middle, high),
        middle => (low, middle),
    };
    (0..30).fold((Z95, 10.0), halve).0
}

/// Whether a share is outside a range by `deviations`, going by its 95% interval.
pub(super) fn is_outside(
    Estimate { value: p, low, high }: Estimate,
    [least, most]: [f64; 2],
    deviations: f64,
) -> bool {
    // The distance by which Wilson's interval is drawn.
    let distance = |to: f64| (to - p).abs() / (to * (1.0 - to)).sqrt();
    let is_clear = |end, limit| end == p || distance(limit) * Z95 >= distance(end) * deviations;
    high < least && is_clear(high, least) || low > most && is_clear(low, most)
}

/// Who is the best of some entrants.
pub(super) enum Best {
    /// It clearly beats each of the others.
    One(usize),
    /// The sample does not tell these apart. There are none if everyone is clearly beaten.
    Level(Vec<usize>),
}

/// `record(a, b)` is the share of `a` against `b`, and how many separate fights that is worth unless
/// it is exact.
pub(super) fn best(count: usize, record: impl Fn(usize, usize) -> (f64, Option<u64>)) -> Best {
    let beats = |a, b, deviations: f64| match record(a, b) {
        (share, None) => share > 0.5,
        (share, Some(fights)) => share > 0.5 + 0.5 * deviations / (fights as f64).sqrt(),
    };
    let rivals = |of| (0..count).filter(move |&rival| rival != of);
    if let Some(only) = (0..count).find(|&a| rivals(a).all(|b| beats(a, b, Z99))) {
        return Best::One(only);
    }
    let among_all = deviations((count * (count - 1) / 2) as u64).max(Z99);
    let unbeaten = (0..count).filter(|&a| !rivals(a).any(|b| beats(b, a, among_all)));
    Best::Level(match unbeaten.collect::<Vec<_>>()[..] {
        [only] => {
            [only].into_iter().chain(rivals(only).filter(|&b| !beats(only, b, Z99))).collect()
        }
        ref all => all.to_vec(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deviations_match_the_tables() {
        for (tests, z) in [(1, 1.96), (5, 2.5758), (50, 3.2905), (50_000, 4.8916)] {
            assert!((deviations(tests) - z).abs() < 1e-3, "{} for {tests}", deviations(tests));
        }
    }
}
