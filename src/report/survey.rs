//! Pictures of what was measured as some paths were varied.
//!
//! | What varies | Picture |
//! |---|---|
//! | a number | a curve |
//! | a number, and something else such as a class | a curve for each class |
//! | two numbers, or two other things | a heat map |
//! | one other thing, or points that are no grid | a ranking |

use indexmap::{IndexMap, IndexSet};

use super::document::{
    Axis, Bars, Colour, Figure, Heat, Medium, Phrase, Plot, Point, Role, Row, Rows, Scale, Section,
    Side, Tone, Unit, ends, path_words, value_words,
};
use super::phrases::described;
use super::quantity::Quantity;
use super::runs::MOST_ROWS;
use crate::analysis::Setting;
use crate::base::{Name, ranked, sorted_by};

/// The most points in a table.
pub(super) const MOST_POINTS: usize = 1_000;

type Settings = IndexMap<Name, Setting>;

/// The points at which things were measured.
pub(super) struct Survey<'r> {
    points: Vec<&'r Settings>,
    /// The paths that have several values, or else the first.
    paths: Vec<Varied<'r>>,
    /// Whether the points are a ranking as they stand.
    is_sorted: bool,
}

struct Varied<'r> {
    path: &'r Name,
    values: IndexSet<&'r Setting>,
    is_number: bool,
}

/// One thing that was measured.
pub(super) struct Series<'r> {
    pub quantity: Quantity<'r>,
    pub colour: Colour,
    /// Its value and the ends of its interval at each point, where it has one.
    pub readings: Vec<Option<[f64; 3]>>,
}

/// An axis for the values of a path.
pub(super) fn path_axis(path: &Name, points: &[Point]) -> Axis {
    let whole = points.iter().all(|point| point.x.fract() == 0.0);
    let unit = if whole { Unit::Count } else { Unit::Number };
    Axis::tight(path_words(path.as_str()), unit, points.iter().map(|point| point.x))
}

/// The readings as a curve, if every setting is a number.
pub(super) fn curve<'s>(
    readings: impl IntoIterator<Item = (&'s Setting, [f64; 3])>,
) -> Option<Vec<Point>> {
    let point = |(setting, [y, low, high]): (&Setting, [f64; 3])| {
        Some(Point { x: setting.number().filter(|x| x.is_finite())?, y, low, high })
    };
    let points: Vec<Point> = readings.into_iter().map(point).collect::<Option<_>>()?;
    Some(sorted_by(points, |a, b| a.x.total_cmp(&b.x)))
}

impl Series<'_> {
    fn values(&self) -> impl Iterator<Item = f64> {
        self.readings.iter().flatten().map(|[value, ..]| *value)
    }

    fn axis(&self) -> Axis {
        self.quantity.whole_axis(self.readings.iter().flatten().flatten().copied())
    }

    /// Adds its column to a [listing](Survey::listing). Shares have so many `decimals`.
    pub fn list(&self, rows: Rows<usize>, decimals: usize) -> Rows<usize> {
        let cell = |&at: &usize| Some(self.quantity.rounded(self.readings[at]?[0], decimals));
        rows.optional(self.quantity.label(), cell)
    }
}

impl Varied<'_> {
    fn words(&self) -> String {
        path_words(self.path.as_str())
    }
}

impl<'r> Survey<'r> {
    /// The most maps or plots of one series.
    const MOST_FIGURES: usize = 6;

    pub fn new(points: impl IntoIterator<Item = &'r Settings>) -> Self {
        let points: Vec<_> = points.into_iter().collect();
        let varied = |path: &'r Name| {
            let values: IndexSet<&Setting> = points.iter().map(|point| &point[path]).collect();
            let is_number = values.iter().all(|it| it.number().is_some_and(f64::is_finite));
            Varied { path, values, is_number }
        };
        let paths = points.iter().take(1).flat_map(|point| point.keys());
        let mut paths: Vec<Varied> = paths.map(varied).collect();
        if paths.iter().any(|it| it.values.len() > 1) {
            paths.retain(|it| it.values.len() > 1);
        } else {
            paths.truncate(1);
        }
        Self { points, paths, is_sorted: false }
    }

    /// Has the points drawn as a ranking, in the order that they have.
    pub fn in_order(self) -> Self {
        Self { is_sorted: true, ..self }
    }

    /// Whether the points lie on no scale and no grid, so that they can only be ranked.
    pub fn is_ranking(&self) -> bool {
        let cells = self.paths.iter().fold(1, |all, it| it.values.len().saturating_mul(all));
        self.is_sorted
            || cells > self.points.len()
            || matches!(&self.paths[..], [it] if !it.is_number)
    }

    /// The path that varies, if only one does and it is a scale.
    pub fn only_number(&self) -> Option<&'r Name> {
        (self.paths.len() == 1 && !self.is_ranking()).then(|| self.paths[0].path)
    }

    /// Begins a table of the points at some places, with a column for each path.
    pub fn listing(&self, rows: Rows<usize>) -> Rows<usize> {
        self.points.iter().take(1).flat_map(|point| point.keys()).fold(rows, |rows, path| {
            let cell = |&at: &usize| Some(Phrase::new(Tone::Value, &self.points[at][path]));
            rows.column(Role::Number, Phrase::new(Tone::Path, path), cell)
        })
    }

    /// Draws series of one kind: all on one plot, which has `band` shaded, or else the first `most`
    /// in figures of their own. One that is the same at every point gets a sentence.
    pub fn draw(
        &self,
        section: Section,
        series: &[Series],
        band: Option<[f64; 2]>,
        most: usize,
    ) -> Section {
        let (level, series): (Vec<_>, Vec<_>) =
            series.iter().partition(|one| is_constant(one.values()));
        let section = level.into_iter().fold(section, |section, one| self.state(section, one));
        if let Some(path) = self.only_number()
            && !series.is_empty()
        {
            return notes(section, &series, band)
                .figures([Figure::Plot(self.plot(path, &series).band(band))]);
        }
        let numbers = self.paths.iter().rfind(|it| it.is_number);
        let kinds = self.paths.iter().rfind(|it| !it.is_number);
        let kinds = kinds.filter(|it| it.values.len() <= Self::MOST_FIGURES * Colour::COUNT);
        series.into_iter().take(most).fold(section, |section, one| {
            match (kinds.zip(numbers), &self.paths[..]) {
                _ if self.is_ranking() => self.bars(section, one, band),
                (Some(paths), _) => self.lines(notes(section, &[one], band), one, paths, band),
                (_, [.., down, across]) => self.maps(section, one, [down, across]),
                _ => section,
            }
        })
    }

    fn state(&self, section: Section, series: &Series) -> Section {
        let Some(value) = series.values().next() else { return section };
        let subject = series.quantity.subject().replacen('t', "T", 1);
        let place = if self.points.len() > 1 { " at every point" } else { "" };
        section.finding(format!("{subject} is {}{place}.", series.quantity.show(value)))
    }

    fn readings(&self, series: &Series) -> Vec<(&'r Settings, [f64; 3])> {
        let all = self.points.iter().zip(&series.readings);
        all.filter_map(|(point, reading)| Some((*point, (*reading)?))).collect()
    }

    fn across(&self, path: &Name) -> Axis {
        let places = curve(self.points.iter().map(|point| (&point[path], [0.0; 3])));
        path_axis(path, &places.unwrap_or_default())
    }

    fn plot(&self, path: &Name, series: &[&Series]) -> Plot {
        let (up, named) = match series {
            [one] => (one.axis(), false),
            _ => (Axis::shares("share"), true),
        };
        series.iter().fold(Plot::new(self.across(path), up), |plot, one| {
            let readings = self.readings(one).into_iter().map(|(at, it)| (&at[path], it));
            let name = if named { one.quantity.mention() } else { "".into() };
            plot.curve(name, one.colour, &curve(readings).unwrap_or_default())
        })
    }

    fn bars(&self, section: Section, series: &Series, band: Option<[f64; 2]>) -> Section {
        let readings = self.readings(series);
        let order = ranked(readings, |(_, [value, ..])| if self.is_sorted { 0.0 } else { *value });
        let rows = Rows::with_gaps(ends(&order, MOST_ROWS))
            .name("", |(point, _)| {
                let values = self.paths.iter().map(|it| value_words(point[it.path].as_str()));
                values.collect::<Vec<_>>().join(" · ")
            })
            .value("", |&(_, [value, ..])| series.quantity.show(value))
            .chart(Bars::on(series.axis()).band(band), |&(_, [value, low, high])| {
                let mark = if series.quantity.is_share() { Row::bar } else { Row::dot };
                mark(series.colour, value).within(low, high)
            });
        let names: Vec<_> = self.paths.iter().map(Varied::words).collect();
        section
            .note(format!("Each row is one {}.", names.join(" · ")))
            .showing(MOST_ROWS, order.len(), "two ends of the ranking")
            .table(rows.only(Medium::Page))
    }

    /// The readings, split by the values of every path but the two that are `drawn`.
    fn slices(
        &self,
        series: &Series,
        drawn: [&Varied; 2],
    ) -> IndexMap<String, Vec<(&'r Settings, [f64; 3])>> {
        let rest = self.paths.iter().filter(|it| drawn.iter().all(|drawn| drawn.path != it.path));
        let mut slices = IndexMap::<_, Vec<_>>::new();
        for (point, reading) in self.readings(series) {
            let fixed = described(rest.clone().map(|it| (it.path, &point[it.path])));
            slices.entry(fixed).or_default().push((point, reading));
        }
        slices
    }

    /// A path's values: numbers as they were given, and others by their readings, highest first.
    fn order(&self, series: &Series, varied: &Varied<'r>) -> Vec<&'r Setting> {
        let mut totals: IndexMap<_, f64> = varied.values.iter().map(|it| (*it, 0.0)).collect();
        if !varied.is_number {
            for (point, [value, ..]) in self.readings(series) {
                totals[&&point[varied.path]] += value;
            }
        }
        ranked(totals, |(_, total)| *total).into_iter().map(|(value, _)| value).collect()
    }

    /// A curve for each of the `kinds`, on as many plots as it takes to give each its own colour.
    fn lines(
        &self,
        section: Section,
        series: &Series,
        (kinds, numbers): (&Varied<'r>, &Varied),
        band: Option<[f64; 2]>,
    ) -> Section {
        let (order, slices) = (self.order(series, kinds), self.slices(series, [kinds, numbers]));
        let plots = order.len().div_ceil(Colour::COUNT);
        let batches = order.chunks(order.len().div_ceil(plots));
        let drawn =
            slices.iter().flat_map(|slice| batches.clone().map(move |batch| (slice, batch)));
        let drawn = drawn.take(Self::MOST_FIGURES).map(|((fixed, readings), batch)| {
            // A class keeps its colour from chart to chart, where there are colours enough.
            let colour = |at, kind: &Setting| match kinds.values.get_index_of(&kind) {
                Some(given) if plots == 1 => Colour::nth(given),
                _ => Colour::nth(at),
            };
            let plot = Plot::new(self.across(numbers.path), series.axis().at(fixed)).band(band);
            batch.iter().enumerate().fold(Plot { is_wide: true, ..plot }, |plot, (at, &kind)| {
                let own = readings.iter().filter(|(point, _)| point[kinds.path] == *kind);
                let points = curve(own.map(|(point, reading)| (&point[numbers.path], *reading)));
                let name = value_words(kind.as_str());
                plot.curve(name, colour(at, kind), &points.unwrap_or_default())
            })
        });
        section
            .note(format!("Each line is one {}.", kinds.words()))
            .showing(Self::MOST_FIGURES, slices.len() * plots, "first charts")
            .figures(drawn.map(Figure::Plot))
    }

    /// A map over two paths, for each combination of the others.
    fn maps(&self, section: Section, series: &Series, mut sides: [&Varied<'r>; 2]) -> Section {
        // Names read best down the side.
        if sides[0].is_number && !sides[1].is_number {
            sides.reverse();
        }
        let slices = self.slices(series, sides);
        let orders = sides.map(|it| self.order(series, it));
        let named = [0, 1].map(|at| Side {
            label: sides[at].words(),
            names: orders[at].iter().map(|it| value_words(it.as_str())).collect(),
        });
        let drawn = slices.iter().take(Self::MOST_FIGURES).map(|(fixed, readings)| {
            let cell = |(at, [value, ..]): &(&'r Settings, [f64; 3])| {
                (sides.map(|it| &at[it.path]), *value)
            };
            let cells: IndexMap<_, _> = readings.iter().map(cell).collect();
            let scale = if series.quantity.is_share() { Scale::diverging } else { Scale::rising };
            let value = |row: usize, column: usize| {
                cells.get(&[orders[0][row], orders[1][column]]).copied()
            };
            let show = |value| series.quantity.rounded(value, 0);
            Figure::Heat(Heat::new(scale(series.axis().at(fixed)), &named, value, show))
        });
        let sampled =
            format!("A map shows at most {} of a path’s values, evenly spaced.", Heat::MOST);
        section
            .note_if(orders.iter().any(|order| order.len() > Heat::MOST), sampled)
            .showing(Self::MOST_FIGURES, slices.len(), "first maps")
            .figures(drawn)
    }
}

/// How to read curves.
fn notes(section: Section, series: &[&Series], band: Option<[f64; 2]>) -> Section {
    let mut readings = series.iter().flat_map(|one| one.readings.iter().flatten());
    let sampled = readings.any(|[_, low, high]| low < high);
    section
        .note_if(sampled, "The shading around a curve is its 95% interval.")
        .note_if(band.is_some(), "The grey band is the range expected.")
}

/// Whether the values are all the same, but for the rounding of exact odds.
pub(super) fn is_constant(values: impl IntoIterator<Item = f64>) -> bool {
    let mut values = values.into_iter();
    let first = values.next().unwrap_or_default();
    values.all(|value| (value - first).abs() <= 1e-9 * value.abs().max(first.abs()))
}
