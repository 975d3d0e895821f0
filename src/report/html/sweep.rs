//! A sweep: how outcomes and metrics move with the values that were varied.

use super::figures::{Colour, Table, short};
use super::outcomes::Palette;
use super::page::{Page, Section};
use super::survey::{Series, Survey, described, subject};
use crate::analysis::{Measure, Sweep};
use crate::report::numbers::{figure, percent};
use crate::report::readings::{Readings, charted};
use crate::text::{Name, grouped};

/// The most outcomes, and the most metrics, that are drawn and listed.
const MOST_SERIES: usize = Colour::COUNT;
pub(super) const MOST_LISTED: usize = 200;

pub(crate) fn sweep(result: &Sweep) -> Page {
    let survey = Survey::new(result.points.iter().map(|point| &point.values));
    let (outcomes, metrics) = (result.outcomes(), result.metrics());
    let readings = Readings::of(result);
    let palette = Palette::new(outcomes.iter().copied());
    let series = |kind, name: &Name| Series {
        name: name.clone(),
        kind,
        colour: if kind == Measure::Outcome { palette.colour(name) } else { Colour::Grey },
        readings: readings.iter().map(|point| point.get(kind, name)).collect(),
    };
    let first = |kind, names: &[&Name]| -> Vec<Series> {
        names.iter().take(MOST_SERIES).map(|name| series(kind, name)).collect()
    };
    let (shares, means) = (first(Measure::Outcome, &outcomes), first(Measure::Metric, &metrics));
    let (kind, lead) = charted(&readings, &outcomes, &metrics);

    let endings = Section::new("How runs end")
        .note_if(!result.exact, "Every point had the same seeds, so luck favours none of them.")
        .showing(MOST_SERIES, outcomes.len(), "first outcomes");
    // Of two outcomes, one is the other's mirror.
    let endings = survey.draw(endings, &shares, None, if shares.len() == 2 { 1 } else { 4 });
    let measures = Section::new("Metrics").showing(MOST_SERIES, metrics.len(), "first");
    let measures =
        means.chunks(1).fold(measures, |section, one| survey.draw(section, one, None, 1));

    let (answer, remark) = answer(result, &survey, &series(kind, lead));
    let mut sections = [endings, measures];
    if kind == Measure::Metric {
        sections.reverse();
    }
    Page::new("Sweep", &result.title, answer)
        .remarks(remark)
        .fact("points", grouped(result.points.len() as u64))
        .method("trials at each", result.trials, result.seed)
        .sections(sections)
        .sections([listing(result, shares.iter().chain(&means).collect())])
}

fn show(kind: Measure, value: f64) -> String {
    if kind == Measure::Outcome { percent(value, 1) } else { figure(value) }
}

/// The headline, and where the extremes are if it does not say.
fn answer(result: &Sweep, survey: &Survey, lead: &Series) -> (String, Option<String>) {
    let subject = subject(lead.kind, &lead.name);
    let readings = result.points.iter().zip(&lead.readings);
    let read: Vec<_> =
        readings.filter_map(|(point, it)| Some((&point.values, (*it)?[0]))).collect();
    let lowest = read.iter().min_by(|a, b| a.1.total_cmp(&b.1));
    let highest = read.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
    let (Some(low), Some(high), Some(first), Some(last)) =
        (lowest, highest, read.first(), read.last())
    else {
        return (format!("No point gave {subject}."), None);
    };
    let show = |value| show(lead.kind, value);
    if read.len() == 1 {
        return (format!("At {}, {subject} is {}.", described(low.0), show(low.1)), None);
    }
    if low.1 == high.1 {
        return (format!("Nothing changes: {subject} is {} at every point.", show(low.1)), None);
    }
    let verb = match (first.1, last.1) {
        ends if ends == (low.1, high.1) => Some("rises"),
        ends if ends == (high.1, low.1) => Some("falls"),
        _ => None,
    };
    if let Some((path, verb)) = survey.only_path().zip(verb) {
        let [from, to] = [first, last].map(|(settings, _)| short(&settings[path]));
        let (path, was, is) = (short(path), show(first.1), show(last.1));
        let answer =
            format!("As {path} goes from {from} to {to}, {subject} {verb} from {was} to {is}.");
        return (answer, None);
    }
    (
        format!("Across the sweep, {subject} runs from {} to {}.", show(low.1), show(high.1)),
        Some(format!(
            "It is lowest at {}, and highest at {}.",
            described(low.0),
            described(high.0)
        )),
    )
}

fn listing(result: &Sweep, series: Vec<&Series>) -> Section {
    let headings = result.paths().into_iter().chain(series.iter().map(|one| &one.name));
    let rows = result.points.iter().take(MOST_LISTED).enumerate().map(|(at, point)| {
        let cell = move |one: &&Series| {
            one.readings[at].map_or("–".into(), |[value, ..]| show(one.kind, value))
        };
        point.values.values().map(ToString::to_string).chain(series.iter().map(cell))
    });
    let table = Table::new(headings, rows);
    Section::new("Point by point")
        .showing(MOST_LISTED, result.points.len(), "first; --csv writes them all")
        .figure(if result.points.len() > 12 { table.folded("The numbers") } else { table })
}
