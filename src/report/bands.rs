//! The values of some formulas or a metric, gathered into few enough rows or columns to take in.

use super::numbers::exact;
use crate::base::{paper, sorted_by};
use crate::dice::Distribution;

/// Neighbouring values, from the least of them to the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Band {
    pub low: f64,
    pub high: f64,
}

impl Band {
    /// The probability of a value in it, if there can be one.
    pub fn chance(self, of: &Distribution) -> Option<f64> {
        let all = of.possibilities();
        let from = all.partition_point(|one| paper::is_less(one.value, self.low));
        let within = all[from..].iter().take_while(|one| !paper::is_less(self.high, one.value));
        // What is too rare for a float is still possible.
        within.map(|one| one.p.max(f64::MIN_POSITIVE)).reduce(|sum, p| sum + p)
    }

    /// The probability of a value in it or above.
    pub fn at_least(self, of: &Distribution) -> f64 {
        let (least, most) = of.range();
        match (Self { high: most, ..self }).chance(of) {
            None => 0.0,
            Some(_) if !paper::is_less(least, self.low) => 1.0,
            Some(p) => p.min(1.0 - f64::EPSILON),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self { low, high } if low == high => exact(low),
            Self { low, high } => format!("{} to {}", exact(low), exact(high)),
        }
    }
}

/// Every value that any of them can have, from the least up.
pub(super) fn values(spreads: &[&Distribution]) -> Vec<f64> {
    let all = spreads.iter().flat_map(|one| one.possibilities());
    let mut values = sorted_by(all.map(|one| one.value), f64::total_cmp);
    values.dedup_by(|a, b| paper::is_equal(*a, *b));
    values
}

/// What is left of their values without the rarest ten-thousandth at each end.
pub(super) fn usual(spreads: &[&Distribution]) -> Band {
    let at = |percent| spreads.iter().map(move |one| one.percentile(percent));
    let low = at(0.01).reduce(f64::min).unwrap_or_default();
    Band { low, high: at(99.99).fold(low, f64::max) }
}

/// A band for each value, if there are at most so many. Else one for each rare end, and between
/// those, bands of a round width.
pub(super) fn bands(spreads: &[&Distribution], most: usize) -> Vec<Band> {
    let (values, usual) = (values(spreads), usual(spreads));
    let is_usual = |value: &f64| (usual.low..=usual.high).contains(value);
    let is_crowded = values.iter().filter(|value| is_usual(value)).count() > most;
    let width = round_width((usual.high - usual.low) / most as f64);
    let are_together = |a: &f64, b: &f64| match (is_usual(a), is_usual(b)) {
        (true, true) => is_crowded && paper::floor(a / width) == paper::floor(b / width),
        (false, false) => values.len() > most,
        _ => false,
    };
    values
        .chunk_by(are_together)
        .map(|run| Band { low: run[0], high: run[run.len() - 1] })
        .collect()
}

/// At most `most` even bands of whole numbers, from the least up to `top`. The last takes in the
/// rest, so that a few long runs do not flatten the others.
pub(super) fn even_bands(all: &Distribution, top: f64, most: u8) -> Vec<Band> {
    let (least, greatest) = all.range();
    let width = ((top - least + 1.0) / f64::from(most)).ceil();
    let lows = (0..most).map(|at| least + f64::from(at) * width).take_while(|low| *low <= top);
    lows.map(|low| Band { low, high: if low + width > top { greatest } else { low + width - 1.0 } })
        .collect()
}

/// The least of 1, 2 or 5 times a power of ten that is at least `width`.
fn round_width(width: f64) -> f64 {
    let widths =
        (-12..=12).flat_map(|power| [1.0, 2.0, 5.0].map(|n| n * libm::exp10(power.into())));
    widths.into_iter().find(|round| *round >= width).unwrap_or(width)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::RollJob;

    fn labels(formula: &str, most: usize) -> String {
        let odds = &RollJob::new([formula]).run().unwrap().formulas[0].distribution;
        let bands = bands(&[odds], most);
        let total: f64 = bands.iter().filter_map(|band| band.chance(odds)).sum();
        assert!((total - 1.0).abs() < 1e-12, "{formula}");
        bands.into_iter().map(Band::label).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn values_are_gathered_only_where_there_are_too_many() {
        assert_eq!(labels("d3 / 2", 3), "0.5, 1, 1.5");
        assert_eq!(labels("d30 - 1", 3), "0 to 9, 10 to 19, 20 to 29");
        assert_eq!(labels("if(chance(1e-5), 2 + d100, d2)", 3), "1, 2, 3 to 102");
    }

    #[test]
    fn even_bands_hold_every_run_and_a_stray_long_one_does_not_stretch_them() {
        let all = Distribution::new([(1.0, 0.25), (2.0, 0.5), (4.0, 0.2499), (900.0, 0.0001)]);
        let bands = even_bands(&all, all.percentile(99.9), 2);
        assert_eq!(bands, [Band { low: 1.0, high: 2.0 }, Band { low: 3.0, high: 900.0 }]);
    }
}
