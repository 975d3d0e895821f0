//! The percentiles of a metric at each point of a sweep.

use super::document::{
    Axis, Bars, Colour, Figure, Plot, Position, Row, Rows, Section, Unit, short,
};
use super::numbers::value;
use super::phrases::described;
use super::quantity::Quantity;
use super::survey::{MOST_POINTS, Survey, curve, path_axis};
use crate::analysis::{PERCENTILES, Percentiles, Sweep};
use crate::base::Name;

/// The percentiles at the ends of each band, the widest first.
const BANDS: [[u8; 2]; 2] = [[5, 95], [25, 75]];

/// The metrics that have percentiles.
pub(super) fn spread_metrics(result: &Sweep) -> impl Iterator<Item = &Name> {
    let has_them = |name: &&Name| {
        result
            .points
            .iter()
            .any(|it| it.metrics.get(*name).is_some_and(|it| it.percentiles.is_some()))
    };
    result.columns.metrics.iter().filter(has_them)
}

/// What a page opens with.
pub(super) fn answer(result: &Sweep, metric: &Name) -> String {
    let medians =
        result.points.iter().filter_map(|it| it.metrics.get(metric)?.percentiles?.get(50));
    let [least, most] =
        [f64::min, f64::max].map(|end| medians.clone().reduce(end).unwrap_or_default());
    let subject =
        format!("The median of {}", short(Quantity::metric(metric, &result.captions).mention()));
    match least == most {
        true => format!("{subject} is {} at every point.", value(least)),
        false => format!("{subject} runs from {} to {}.", value(least), value(most)),
    }
}

/// Over a number they are bands around the median, and otherwise a box for each point.
pub(super) fn section(result: &Sweep, survey: &Survey, metric: &Name) -> Section {
    let spread =
        |at: usize| -> Option<Percentiles> { result.points[at].metrics.get(metric)?.percentiles };
    let read = |at, percent| spread(at).and_then(|all| all.get(percent)).unwrap_or_default();
    let points = || (0..result.points.len()).filter(|&at| spread(at).is_some());
    let label = short(Quantity::metric(metric, &result.captions).label());
    let ends = points().flat_map(|at| BANDS[0].map(|percent| read(at, percent)));
    let axis = Axis::round(&label, Unit::Number, ends);

    let rows = survey.listing(Rows::first(MOST_POINTS, "first", points()));
    let rows = PERCENTILES.into_iter().fold(rows, |rows, percent| {
        let of = if percent == PERCENTILES[0] { format!("{label} at ") } else { String::new() };
        rows.number(format!("{of}{percent}%"), |&at| value(read(at, percent)))
    });
    let rows = rows.folded("The percentiles");
    let section = Section::new(format!("The spread of {label}")).at(Position::First);
    let Some(path) = survey.only_number() else {
        let boxes = rows.chart(Bars::on(axis), |&at| {
            let [[low, high], [from, to]] = BANDS.map(|band| band.map(|it| read(at, it)));
            let detail = format!("{} to {}", value(low), value(high));
            let median = read(at, 50);
            Row { value: value(median), detail, ..Row::dot(Colour::BLUE, median) }
                .boxed(from, to)
                .within(low, high)
                .named(described(&result.points[at].values))
        });
        let note =
            "The dot is the median. Half of the runs are in the box, and nine in ten on the line.";
        return section.note(note).table(boxes);
    };
    let bands = BANDS.map(|[low, high]| {
        let reading =
            |at: usize| (&result.points[at].values[path], [50, low, high].map(|it| read(at, it)));
        curve(points().map(reading)).unwrap_or_default()
    });
    let plot = Plot::new(path_axis(path, &bands[0]), axis);
    let plot = bands.iter().fold(plot, |plot, band| plot.curve("", Colour::BLUE, band));
    section
        .note("The line is the median. Half of the runs are in the dark band, and nine in ten in the pale.")
        .figures([Figure::Plot(plot)])
        .table(rows)
}
