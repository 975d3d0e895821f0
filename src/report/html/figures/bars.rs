//! Named rows along one scale: bars, stacked bars, and dots with intervals.

use std::fmt::Display;

use askama::Template;

use super::axis::{Axis, Place, Stretch};
use super::{Colour, short};

#[derive(Template)]
#[template(path = "bars.html")]
pub(in crate::report::html) struct Bars {
    axis: Axis,
    rows: Vec<Row>,
    rule: Option<Place>,
    band: Option<Stretch>,
}

impl Bars {
    pub fn new(axis: Axis, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { axis, rows: rows.into_iter().collect(), rule: None, band: None }
    }

    /// A line through every row, to measure them against.
    pub fn rule(self, at: f64) -> Self {
        Self { rule: Some(self.axis.place(at)), ..self }
    }

    /// Shades the values that are acceptable.
    pub fn band(self, band: Option<(f64, f64)>) -> Self {
        Self { band: band.map(|band| self.axis.stretch(band)), ..self }
    }
}

#[derive(Default)]
pub(in crate::report::html) struct Row {
    name: String,
    aside: String,
    value: String,
    detail: String,
    colour: Colour,
    /// The pieces of the bar, end to end from zero, each with a caption or an empty one.
    pieces: Vec<((f64, f64), String)>,
    dot: Option<f64>,
    /// Where the dot was before some change.
    origin: Option<f64>,
    interval: Option<(f64, f64)>,
}

impl Row {
    /// How many pieces of a bar have shades of their own.
    pub const SHADES: usize = 4;

    pub fn new(name: impl Display, value: String, colour: Colour) -> Self {
        Self { name: short(name), value, colour, ..Self::default() }
    }

    /// Small print under the name.
    pub fn aside(self, aside: Option<impl Display>) -> Self {
        Self { aside: aside.map(short).unwrap_or_default(), ..self }
    }

    /// Small print under the value.
    pub fn detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    /// A negative one goes to the left.
    pub fn bar(self, length: f64) -> Self {
        self.piece(length, String::new())
    }

    /// Lengthens the bar, in a paler shade.
    pub fn piece(mut self, length: f64, caption: String) -> Self {
        let start = self.pieces.last().map_or(0.0, |((_, end), _)| *end);
        self.pieces.push(((start.min(start + length), start.max(start + length)), caption));
        self
    }

    pub fn dot(self, at: f64) -> Self {
        Self { dot: Some(at), ..self }
    }

    /// A ring where its dot used to be, and a line from there.
    pub fn coming_from(self, origin: f64) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The way from the ring to the dot, its lower end first.
    fn trail(&self) -> Option<(f64, f64)> {
        self.origin.zip(self.dot).map(|(from, to)| (from.min(to), from.max(to)))
    }

    pub fn interval(self, low: f64, high: f64) -> Self {
        Self { interval: (low < high).then_some((low, high)), ..self }
    }

    fn has_captions(&self) -> bool {
        self.pieces.iter().any(|(_, caption)| !caption.is_empty())
    }
}
