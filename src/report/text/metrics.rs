//! What `sim` and `odds` both say of metrics: headlines and distributions.

use super::layout::{Table, bar, bold};
use crate::analysis::{Distributions, PERCENTILES};
use crate::dice::Distribution;
use crate::report::bands::{Band, bands};
use crate::report::numbers::{exact, percent};
use crate::report::quantity::Quantity;
use crate::scenario::Captions;

/// A line for each of these metrics that is a headline. `noun` is what a run is called.
pub(super) fn headlines<'r>(
    means: impl IntoIterator<Item = (Quantity<'r>, f64)>,
    noun: &str,
) -> Option<String> {
    let leading = means.into_iter().filter(|(metric, _)| metric.is_headline());
    let lines = leading.map(|(metric, mean)| format!("  {}\n", bold(metric.headline(mean, noun))));
    Some(lines.collect()).filter(|lines: &String| !lines.is_empty())
}

/// Shares have so many `decimals`.
pub(super) fn distributions(
    all: &Distributions,
    captions: &Captions,
    decimals: usize,
) -> impl Iterator<Item = String> {
    all.iter().map(move |(name, one)| distribution(Quantity::metric(name, captions), one, decimals))
}

fn distribution(metric: Quantity, all: &Distribution, decimals: usize) -> String {
    if let [only] = all.possibilities() {
        return format!("  {} is {} in every run.\n", metric.mention(), exact(only.value));
    }
    let (bands, chance) = (bands(&[all], 24), |band: &Band| band.chance(&all).unwrap_or_default());
    let tallest = bands.iter().map(chance).fold(0.0, f64::max);
    let mut table = Table::new(&[&format!(">{}", metric.label()), ">share", ">at least", ""]);
    for band in &bands {
        let [share, tail] = [chance(band), band.at_least(&all)].map(|p| percent(p, decimals));
        table.row([band.label(), share, tail, bar(chance(band) / tallest, 30)]);
    }

    let headings = PERCENTILES.map(|at| format!(">{at}%"));
    let headings = ["percentile"].into_iter().chain(headings.iter().map(String::as_str));
    let mut marks = Table::new(&headings.collect::<Vec<_>>());
    let values = PERCENTILES.map(|at| exact(all.percentile(at.into())));
    marks.row([metric.label().to_string()].into_iter().chain(values));
    format!("{table}\n{marks}")
}
