//! What the pages of `sim` and `odds` both show of metrics.

use super::figures::{Table, short};
use super::histogram::Scale;
use super::page::{Page, Section};
use crate::analysis::{Distributions, Measure, PERCENTILES};
use crate::dice::Distribution;
use crate::report::bands::bands;
use crate::report::numbers::{exact, percent};
use crate::report::quantity::Quantity;
use crate::scenario::Captions;

/// Adds the first few means to a page's facts, and every headline among them.
pub(super) fn with_means<'r>(page: Page, means: impl Iterator<Item = (Quantity<'r>, f64)>) -> Page {
    let shown = means.enumerate().filter(|(at, (metric, _))| *at < 3 || metric.is_headline());
    shown.fold(page, |page, (_, (metric, mean))| match metric.unit() {
        Measure::Metric if metric.label() == metric.name => {
            page.fact(format!("mean {}", metric.name), metric.show(mean))
        }
        _ => page.fact(metric.label(), metric.show(mean)),
    })
}

/// `noun` is what a run is called.
pub(super) fn distributions(all: &Distributions, captions: &Captions, noun: &str) -> Vec<Section> {
    all.iter()
        .map(|(name, one)| distribution(Quantity::metric(name, captions), one, noun))
        .collect()
}

fn distribution(metric: Quantity, all: &Distribution, noun: &str) -> Section {
    let section = Section::new(format!("The spread of {}", short(metric.mention())));
    if let [only] = all.possibilities() {
        return section.finding(format!("It is {} in every {noun}.", exact(only.value)));
    }
    let scale = Scale::new(&short(metric.label()), &[all]);
    let percentile = |at: u8| exact(all.percentile(at.into()));
    let marks = PERCENTILES.map(|at| [format!("{at}%"), percentile(at)]);
    let rows = bands(&[all], 100).into_iter().map(|band| {
        let shares = [band.chance(&all).unwrap_or_default(), band.at_least(&all)];
        [band.label()].into_iter().chain(shares.map(|share| percent(share, 2)))
    });
    let [low, middle, high] = [5, 50, 95].map(percentile);
    section
        .note(format!("The median is {middle}, and nine {noun}s in ten have {low} to {high}."))
        .note_if(scale.cuts(&[all]), Scale::CUT)
        .figures(scale.columns(&format!("share of {noun}s"), &[all], [""]))
        .figure(Table::new(["percentile", "value"], marks).folded("Percentiles"))
        .figure(Table::new(["value", "share", "at least"], rows).folded("The numbers"))
}
