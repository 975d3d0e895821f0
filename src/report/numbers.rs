//! Numbers as people read them.

use crate::analysis::Measure;
use crate::base::text::grouped;

/// A share as a percentage. One that is neither 0 nor 1 never shows as if it were.
pub(super) fn percent(share: f64, decimals: usize) -> String {
    let step = 1.0 / 10_u32.pow(decimals as u32) as f64;
    match share * 100.0 {
        small if small > 0.0 && small < step / 2.0 => format!("<{step:.decimals$}%"),
        large if large < 100.0 && large >= 100.0 - step / 2.0 => {
            format!(">{:.decimals$}%", 100.0 - step)
        }
        percent => format!("{percent:.decimals$}%"),
    }
}

/// The interval of a share. It is widened where need be, since `>99.9% to 100.0%` is no way to talk.
pub(super) fn span(low: f64, high: f64) -> String {
    format!("{} to {}", percent(low.min(0.999), 1), percent(high.max(0.001), 1))
}

/// A mean, to about four figures.
pub(super) fn figure(value: f64) -> String {
    match value.abs() {
        1000.0.. => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(value.abs().round() as u64))
        }
        100.0.. => format!("{value:.1}"),
        0.0 | 0.9995.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}

/// A value that some run had: a whole one has no decimals.
pub(super) fn value(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1000.0 { format!("{value}") } else { figure(value) }
}

/// A number that was not sampled: to four decimals, or four figures if it is tiny, and no more than it has.
pub(super) fn exact(value: f64) -> String {
    let rounded = if value.abs() < 0.1 { format!("{value:.3e}") } else { format!("{value:.4}") };
    match rounded.parse::<f64>().unwrap_or(value) {
        tiny if tiny != 0.0 && tiny.abs() < 1e-6 => format!("{tiny:e}"),
        rounded => (rounded + 0.0).to_string(),
    }
}

/// An outcome's share or a metric's mean.
pub(super) fn measured(kind: Measure, value: f64) -> String {
    match kind {
        Measure::Outcome => percent(value, 2),
        Measure::Metric => figure(value),
    }
}

/// A change in a share or a mean, with its sign.
pub(super) fn signed(kind: Measure, change: f64) -> String {
    match kind {
        _ if change == 0.0 => "0".into(),
        Measure::Outcome => format!("{:+.2}%", change * 100.0),
        Measure::Metric => format!("{}{}", if change > 0.0 { "+" } else { "" }, figure(change)),
    }
}

/// The interval of such a change.
pub(super) fn change_between(kind: Measure, low: f64, high: f64) -> String {
    format!("a change of {} to {}", signed(kind, low), signed(kind, high))
}

/// A share or a mean that the user gave, with as many decimals as it had.
pub(super) fn wanted(kind: Measure, value: f64) -> String {
    match kind {
        Measure::Outcome => format!("{}%", (value * 1e12).round() / 1e10),
        Measure::Metric => value.to_string(),
    }
}

/// How each of several scenarios was measured.
pub(super) fn method(trials: Option<u64>, seed: Option<u64>) -> String {
    match trials.zip(seed) {
        Some((trials, seed)) => format!("{} each, seed {seed}", counted(trials, "trial")),
        None => "exact odds".into(),
    }
}

/// `1 trial`, `2,000 trials`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// At most `most` even bins of whole numbers, each with its least, its most and its count. The
/// rarest thousandth at the high end shares the last bin, so that a few long runs do not flatten the rest.
pub(super) fn bins(
    counts: &std::collections::BTreeMap<u64, u64>,
    most: u64,
) -> Vec<(u64, u64, u64)> {
    let (Some(&least), Some(&greatest)) = (counts.keys().next(), counts.keys().next_back()) else {
        return Vec::new();
    };
    let mut spare = counts.values().sum::<u64>() / 1000;
    let mut common = counts.iter().rev().skip_while(|(_, count)| {
        spare.checked_sub(**count).inspect(|left| spare = *left).is_some()
    });
    let top = common.next().map_or(greatest, |(value, _)| *value);
    let width = (top - least + 1).div_ceil(most);
    let bin = |start: u64| {
        let end = if start + width > top { greatest } else { start + width - 1 };
        (start, end, counts.range(start..=end).map(|(_, count)| count).sum())
    };
    (least..=top).step_by(width as usize).map(bin).collect()
}

/// An exact probability. What is short of certainty only by rounding is certain.
pub(super) fn settled(p: f64) -> f64 {
    if p > 1.0 - 1e-13 { 1.0 } else { p }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_outcome_is_not_shown_as_impossible_nor_a_likely_one_as_certain() {
        let shown = [0.0, 0.000_01, 0.690_48, 0.999_99, 1.0].map(|share| percent(share, 1));
        assert_eq!(shown, ["0.0%", "<0.1%", "69.0%", ">99.9%", "100.0%"]);
    }

    #[test]
    fn bins_hold_every_run_and_a_stray_long_one_does_not_stretch_them() {
        let counts = [(1, 1000), (2, 3000), (4, 500), (900, 1)].into();
        assert_eq!(bins(&counts, 2), [(1, 2, 4000), (3, 900, 501)]);
    }
}
