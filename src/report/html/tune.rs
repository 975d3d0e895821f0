//! The value that a search found, on the curve that led to it.

use super::figures::{Colour, Plot, Point, Table, short};
use super::page::{Page, Section};
use super::survey::{axis, curve, path_axis, subject};
use super::sweep::MOST_LISTED;
use super::words::{described, path_words};
use crate::analysis::Tuning;
use crate::base::text::grouped;
use crate::report::numbers::{counted, measured, wanted};
use crate::report::phrases::advice;

/// `set` is the answer as `PATH=VALUE`, quoted for a shell.
pub(crate) fn tune(result: &Tuning, set: &str) -> Page {
    let (show, want) =
        (|it| measured(result.quantity().unit(), it), |it| wanted(result.quantity().unit(), it));
    let (subject, found) = (
        subject(result.quantity().unit(), &result.quantity().mention()),
        described(&result.values),
    );
    let (answer, nearest) = if result.reached {
        (format!("Setting {found} brings {subject} to {}.", show(result.p)), None)
    } else {
        (
            format!("No value was found that brings {subject} to {}.", want(result.target)),
            Some(format!("The nearest is {found}, with {}. {}", show(result.p), advice(result))),
        )
    };
    let confirmed = result.trials.map(|trials| {
        let (trials, low, high) =
            (counted(trials, "fresh trial"), show(result.low), show(result.high));
        format!("On {trials}, which the search never saw, its 95% interval is {low} to {high}.")
    });
    Page::new("Tuning", &result.title, answer)
        .interval(
            result
                .trials
                .filter(|_| result.reached)
                .map(|_| [result.low, result.high].map(show).join(" to ")),
        )
        .remarks(nearest.into_iter().chain(confirmed))
        .flag(format!("--set {set}"))
        .fact("target", format!("{} ± {}", want(result.target), want(result.tolerance)))
        .fact("values tried", grouped(result.probes.len() as u64))
        .method("trials to confirm", result.trials, result.seed)
        .sections([search(result)])
}

fn search(result: &Tuning) -> Section {
    const BESIDE: usize = 4;
    let readings = result.probes.iter().map(|it| (&it.value, [it.p, it.low, it.high]));
    let points = curve(readings).unwrap_or_default();
    let found = result.value().number();
    let near = points
        .iter()
        .position(|point| Some(point.x) == found)
        .map(|at| &points[at.saturating_sub(BESIDE)..points.len().min(at + BESIDE + 1)]);
    let near = near.filter(|near| near.len() < points.len());

    let band = (result.target - result.tolerance, result.target + result.tolerance);
    let plot = |name: &str, points: &[Point]| {
        let heights = points.iter().flat_map(|point| [point.low, point.high]);
        let up = axis(
            result.quantity().unit(),
            &result.quantity().mention(),
            heights.chain([result.target, result.p]),
        );
        let plot = Plot::new(path_axis(result.path(), points), up).band(Some(band));
        let plot = plot.curve(name, Colour::BLUE, points);
        found.into_iter().fold(plot, |plot, x| plot.mark(x, result.p, short(result.value())))
    };
    let show = |value| measured(result.quantity().unit(), value);
    let rows = result.probes.iter().take(MOST_LISTED).map(|it| {
        let interval = format!("{} to {}", show(it.low), show(it.high));
        let sample = it.trials.map(|trials| [interval, grouped(trials)]);
        [it.value.to_string(), show(it.p)].into_iter().chain(sample.into_iter().flatten())
    });
    let path = path_words(result.path());
    let headings = [&path, result.quantity().label().as_str(), "95% interval", "trials"];
    Section::new("The search")
        .note_if(
            !points.is_empty(),
            "The grey band is the target, and the ring is the value chosen, as last measured.",
        )
        .note_if(
            !result.exact,
            "Blue shading is the 95% interval: values far from the target got few trials.",
        )
        .showing(MOST_LISTED, result.probes.len(), "first in the table")
        .figures((!points.is_empty()).then(|| plot("every value tried", &points)))
        .figures(near.map(|near| plot("close up", near)))
        .figure(
            Table::new(&headings[..if result.exact { 2 } else { 4 }], rows).folded("The numbers"),
        )
}
