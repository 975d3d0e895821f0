//! Curves and columns between two axes.

use std::fmt::Display;

use super::axis::{Axis, Place, Stretch};
use super::{Colour, short};
use crate::base::sorted_by;

pub(crate) struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub columns: Vec<Column>,
    pub curves: Vec<Curve>,
    pub legend: Vec<Key>,
    pub band: Option<Stretch>,
    pub mark: Option<(Place, Place, String)>,
    /// Whether it takes the whole width of the page and more height, as many curves need.
    pub is_wide: bool,
}

/// A value on a curve, and its interval.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

impl Point {
    pub fn exact(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y }
    }
}

pub(crate) struct Column {
    pub across: Stretch,
    pub height: Place,
    pub colour: Colour,
    pub tip: String,
}

pub(crate) struct Curve {
    pub colour: Colour,
    pub line: Vec<(Place, Place)>,
    /// The outline of its intervals.
    pub band: Vec<(Place, Place)>,
}

pub(crate) struct Key {
    pub name: String,
    pub colour: Colour,
    pub is_curve: bool,
}

impl Plot {
    /// More points than a screen has pixels would only swell the file.
    const MOST_POINTS: usize = 1_000;

    pub fn new(x: Axis, y: Axis) -> Self {
        let (columns, curves, legend) = Default::default();
        Self { x, y, columns, curves, legend, band: None, mark: None, is_wide: false }
    }

    /// Shades the heights that are acceptable.
    pub fn band(self, band: Option<[f64; 2]>) -> Self {
        Self { band: band.map(|[from, to]| self.y.stretch(from, to)), ..self }
    }

    /// Rings one spot, and names it.
    pub fn mark(self, x: f64, y: f64, name: String) -> Self {
        Self { mark: Some((self.x.place(x), self.y.place(y), name)), ..self }
    }

    /// Each column is its left and right, its height, and what a pointer resting on it is told.
    pub fn columns(
        mut self,
        name: &str,
        colour: Colour,
        columns: impl IntoIterator<Item = ((f64, f64), f64, String)>,
    ) -> Self {
        for (across, height, tip) in columns.into_iter().filter(|column| column.1 > 0.0) {
            let (across, height) = (self.x.stretch(across.0, across.1), self.y.place(height));
            self.columns.push(Column { across, height, colour, tip });
        }
        self.key(name, colour, false)
    }

    /// The points are in order from left to right.
    pub fn curve(mut self, name: impl Display, colour: Colour, points: &[Point]) -> Self {
        let points = thinned(points, Self::MOST_POINTS);
        let place = |x, y| (self.x.place(x), self.y.place(y));
        let line = points.iter().map(|point| place(point.x, point.y)).collect();
        let top = points.iter().map(|point| place(point.x, point.high));
        let bottom = points.iter().rev().map(|point| place(point.x, point.low));
        let uncertain = points.iter().any(|point| point.low < point.high);
        let band = top.chain(bottom).filter(|_| uncertain).collect();
        self.curves.push(Curve { colour, line, band });
        self.key(name, colour, true)
    }

    /// What has no name is not in the legend.
    fn key(mut self, name: impl Display, colour: Colour, is_curve: bool) -> Self {
        let key = Key { name: short(name), colour, is_curve };
        self.legend.extend(Some(key).filter(|key| !key.name.is_empty()));
        self
    }
}

/// About `most` of the points: the ends, and the lowest and highest of each run between, so that no
/// spike is lost.
fn thinned(points: &[Point], most: usize) -> Vec<Point> {
    let ([first, between @ .., last], true) = (points, points.len() > most) else {
        return points.to_vec();
    };
    let extremes = between.chunks(between.len().div_ceil(most / 2)).flat_map(|run| {
        let by_height = |a: &&Point, b: &&Point| a.y.total_cmp(&b.y);
        let pair = [run.iter().min_by(by_height), run.iter().max_by(by_height)];
        sorted_by(pair.into_iter().flatten(), |a, b| a.x.total_cmp(&b.x))
    });
    [first].into_iter().chain(extremes).chain([last]).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_the_order_and_a_lone_spike() {
        let point = |x: u32| Point::exact(x.into(), (x == 4_321).into());
        let kept = thinned(&(0..10_000).map(point).collect::<Vec<_>>(), 100);
        assert!(kept.len() <= 102 && kept.is_sorted_by_key(|point| point.x));
        assert_eq!((kept[0].x, kept[kept.len() - 1].x), (0.0, 9_999.0));
        assert!(kept.iter().any(|point| point.y == 1.0));
    }
}
