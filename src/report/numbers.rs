//! Numbers as people read them.

use crate::base::grouped;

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

/// The interval of a share, in a table.
pub(super) fn percents(low: f64, high: f64, decimals: usize) -> String {
    format!("{} to {}", percent(low, decimals), percent(high, decimals))
}

/// The same in a sentence. It is widened where need be, since `>99.9% to 100.0%` is no way to talk.
pub(super) fn span(low: f64, high: f64) -> String {
    percents(low.min(0.999), high.max(0.001), 1)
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

/// A share that the user gave, with as many decimals as it had.
pub(super) fn given_share(share: f64) -> String {
    format!("{}%", (share * 1e12).round() / 1e10)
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
}
