//! Named rows along one scale: bars, stacked bars, and dots with intervals.

use std::fmt::Display;

use super::axis::{Axis, Place, Stretch};
use super::{Colour, short};

pub(crate) struct Bars {
    pub axis: Axis,
    pub rows: Vec<Row>,
    pub rule: Option<Place>,
    pub band: Option<Stretch>,
}

impl Bars {
    pub const MOST: usize = 100;

    pub fn on(axis: Axis) -> Self {
        Self { axis, rows: Vec::new(), rule: None, band: None }
    }

    pub fn with(self, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { rows: rows.into_iter().collect(), ..self }
    }

    /// A line through every row, to measure them against.
    pub fn rule(self, at: f64) -> Self {
        Self { rule: Some(self.axis.place(at)), ..self }
    }

    /// Shades the values that are acceptable.
    pub fn band(self, band: Option<[f64; 2]>) -> Self {
        Self { band: band.map(|[from, to]| self.axis.stretch(from, to)), ..self }
    }
}

#[derive(Default)]
pub(crate) struct Row {
    pub name: String,
    /// Small print under the name.
    pub aside: String,
    pub value: String,
    /// Small print under the value.
    pub detail: String,
    pub colour: Colour,
    /// The pieces of the bar, end to end from zero, each with a caption or an empty one.
    pub pieces: Vec<(f64, f64, String)>,
    pub dot: Option<f64>,
    /// Where the dot was before some change.
    pub origin: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

impl Row {
    /// How many pieces of a bar have shades of their own.
    pub const SHADES: usize = 4;

    /// A negative one goes to the left.
    pub fn bar(colour: Colour, length: f64) -> Self {
        Self { colour, ..Self::default() }.piece(length, String::new())
    }

    pub fn dot(colour: Colour, at: f64) -> Self {
        Self { colour, dot: Some(at), ..Self::default() }
    }

    /// Lengthens the bar, in a paler shade.
    pub fn piece(mut self, length: f64, caption: String) -> Self {
        let start = self.pieces.last().map_or(0.0, |(_, end, _)| *end);
        self.pieces.push((start, start + length, caption));
        self
    }

    /// A box in the third shade, on which a dot shows.
    pub fn boxed(self, from: f64, to: f64) -> Self {
        Self { pieces: [from, from, to].map(|end| (from, end, String::new())).into(), ..self }
    }

    pub fn within(self, low: f64, high: f64) -> Self {
        Self { interval: (low < high).then_some((low, high)), ..self }
    }

    pub fn named(self, name: impl Display) -> Self {
        Self { name: short(name), ..self }
    }

    pub fn aside(self, aside: impl Display) -> Self {
        Self { aside: short(aside), ..self }
    }

    pub fn has_captions(&self) -> bool {
        self.pieces.iter().any(|(.., caption)| !caption.is_empty())
    }
}
