//! Pictures of what was measured as some paths were varied: curves over one path, heat maps over
//! more, and bars where the values are no numbers.

use indexmap::{IndexMap, IndexSet};

use super::figures::{Axis, Bars, Colour, Heat, Plot, Point, Row, Scale, Side, Unit, short};
use super::outcomes::MOST_ROWS;
use super::page::Section;
use crate::analysis::{Measure, Setting};
use crate::report::numbers::{figure, measured, percent};
use crate::text::Name;

pub(super) type Settings = IndexMap<Name, Setting>;

/// The points at which things were measured.
pub(super) struct Survey<'r> {
    points: Vec<&'r Settings>,
    /// The paths that have several values, or else the first, and their values.
    paths: Vec<(&'r Name, IndexSet<&'r str>)>,
}

/// One thing that was measured.
pub(super) struct Series {
    pub name: Name,
    pub kind: Measure,
    pub colour: Colour,
    /// Its value and the ends of its interval at each point, where it has one.
    pub readings: Vec<Option<[f64; 3]>>,
}

/// `the share for heroes`, or `the mean of rounds`.
pub(super) fn subject(kind: Measure, name: &Name) -> String {
    match kind {
        Measure::Outcome => format!("the share for {}", short(name)),
        Measure::Metric => format!("the mean of {}", short(name)),
    }
}

/// An axis for shares or means, and what it says they are of.
pub(super) fn axis(kind: Measure, name: &Name, values: impl IntoIterator<Item = f64>) -> Axis {
    let label = subject(kind, name).replacen("the ", "", 1);
    Axis::round(label, if kind == Measure::Outcome { Unit::Share } else { Unit::Number }, values)
}

/// An axis for the values of a path.
pub(super) fn path_axis(path: &Name, points: &[Point]) -> Axis {
    let whole = points.iter().all(|point| point.x.fract() == 0.0);
    let unit = if whole { Unit::Count } else { Unit::Number };
    Axis::tight(short(path), unit, points.iter().map(|point| point.x))
}

/// `class.ogre.health = 800, class.ogre.melee = 200`.
pub(super) fn described<'s>(settings: impl IntoIterator<Item = (&'s Name, &'s Setting)>) -> String {
    let each = settings.into_iter().map(|(path, to)| format!("{} = {}", short(path), short(to)));
    each.collect::<Vec<_>>().join(", ")
}

/// The readings as a curve, if every setting is a number.
pub(super) fn curve<'s>(
    readings: impl IntoIterator<Item = (&'s Setting, [f64; 3])>,
) -> Option<Vec<Point>> {
    let point = |(setting, [y, low, high]): (&Setting, [f64; 3])| {
        Some(Point { x: setting.number().filter(|x| x.is_finite())?, y, low, high })
    };
    let mut points: Vec<Point> = readings.into_iter().map(point).collect::<Option<_>>()?;
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    Some(points)
}

impl Series {
    /// Shares always get the whole scale, so that a small effect looks small.
    fn axis(&self) -> Axis {
        match self.kind {
            Measure::Outcome => axis(self.kind, &self.name, [0.0, 1.0]),
            Measure::Metric => {
                axis(self.kind, &self.name, self.readings.iter().flatten().flatten().copied())
            }
        }
    }
}

impl<'r> Survey<'r> {
    /// The most heat maps of one series, where there are more than two paths.
    const MOST_MAPS: usize = 6;

    pub fn new(points: impl IntoIterator<Item = &'r Settings>) -> Self {
        let points: Vec<_> = points.into_iter().collect();
        let values = |path: &Name| points.iter().map(|point| point[path].as_str()).collect();
        let paths = points.iter().take(1).flat_map(|point| point.keys());
        let mut paths: Vec<(&Name, IndexSet<_>)> = paths.map(|it| (it, values(it))).collect();
        if paths.iter().any(|(_, values)| values.len() > 1) {
            paths.retain(|(_, values)| values.len() > 1);
        } else {
            paths.truncate(1);
        }
        Self { points, paths }
    }

    /// The path that varies, if only one does.
    pub fn only_path(&self) -> Option<&'r Name> {
        if let [(path, _)] = self.paths[..] { Some(path) } else { None }
    }

    /// Draws series of one kind: all on one plot, which has `band` shaded, or else the first
    /// `most` in a figure each.
    pub fn draw(
        &self,
        section: Section,
        series: &[Series],
        band: Option<(f64, f64)>,
        most: usize,
    ) -> Section {
        if let Some(plot) = self.plot(series) {
            let mut readings = series.iter().flat_map(|one| one.readings.iter().flatten());
            let sampled = readings.any(|[_, low, high]| low < high);
            return section
                .note_if(sampled, "The shading around a curve is its 95% interval.")
                .note_if(band.is_some(), "The grey band is the range expected.")
                .figure(plot.band(band));
        }
        series.iter().take(most).fold(section, |section, one| match &self.paths[..] {
            [rest @ .., down, across] => self.maps(section, one, rest, [down, across]),
            _ => self.bars(section, one),
        })
    }

    fn plot(&self, series: &[Series]) -> Option<Plot> {
        let path = self.only_path().filter(|_| self.points.len() > 1)?;
        let settings = || self.points.iter().map(|point| &point[path]);
        let across = path_axis(path, &curve(settings().map(|setting| (setting, [0.0; 3])))?);
        let (up, named) = match series {
            [one] => (one.axis(), false),
            _ => (Axis::shares("share"), true),
        };
        series.iter().try_fold(Plot::new(across, up), |plot, one| {
            let readings = settings().zip(&one.readings).filter_map(|(at, it)| Some((at, (*it)?)));
            let name = if named { one.name.as_str() } else { "" };
            Some(plot.curve(name, one.colour, &curve(readings)?))
        })
    }

    fn bars(&self, section: Section, series: &Series) -> Section {
        let rows = self.points.iter().zip(&series.readings).filter_map(|(point, reading)| {
            let [value, low, high] = (*reading)?;
            let name = self.only_path().map(|path| point[path].as_str())?;
            let row = Row::new(name, measured(series.kind, value), series.colour);
            let row = if series.kind == Measure::Outcome { row.bar(value) } else { row.dot(value) };
            Some(row.interval(low, high))
        });
        section
            .showing(MOST_ROWS, self.points.len(), "first values")
            .figure(Bars::new(series.axis(), rows.take(MOST_ROWS)))
    }

    /// A map over the last two paths, for each combination of the `rest`.
    fn maps(
        &self,
        section: Section,
        series: &Series,
        rest: &[(&Name, IndexSet<&str>)],
        sides: [&(&Name, IndexSet<&str>); 2],
    ) -> Section {
        let mut maps: IndexMap<String, IndexMap<[&str; 2], f64>> = IndexMap::new();
        for (point, reading) in self.points.iter().zip(&series.readings) {
            let fixed = described(rest.iter().map(|(path, _)| (*path, &point[*path])));
            let cell = sides.map(|(path, _)| point[*path].as_str());
            maps.entry(fixed).or_default().extend(reading.map(|[value, ..]| (cell, value)));
        }
        let names = sides.map(|(_, values)| Vec::from_iter(values.iter().copied()));
        let drawn = maps.iter().take(Self::MOST_MAPS).map(|(fixed, cells)| {
            let axis = if fixed.is_empty() { series.axis() } else { series.axis().at(fixed) };
            let (scale, show): (_, fn(f64) -> String) = match series.kind {
                Measure::Outcome => (Scale::diverging(axis), |share| percent(share, 0)),
                Measure::Metric => (Scale::rising(axis), figure),
            };
            let sides = [0, 1].map(|at| Side { label: sides[at].0.as_str(), names: &names[at] });
            let value =
                |row: usize, column: usize| cells.get(&[names[0][row], names[1][column]]).copied();
            Heat::new(scale, sides, value, show)
        });
        let sampled =
            format!("A map shows at most {} of a path’s values, evenly spaced.", Heat::MOST);
        section
            .note_if(names.iter().any(|names| names.len() > Heat::MOST), sampled)
            .showing(Self::MOST_MAPS, maps.len(), "first maps")
            .figures(drawn)
    }
}
