//! A grid of values, each shown as a colour, and as a number where there is room.

use std::fmt::{self, Display};

use super::axis::{Axis, Place};
use super::clip;

pub(crate) struct Heat {
    pub scale: Scale,
    pub down: String,
    pub across: String,
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Option<Cell>>)>,
}

/// What the rows, or the columns, stand for.
pub(crate) struct Side {
    pub label: String,
    pub names: Vec<String>,
}

/// Which colour each value of an axis has.
#[derive(Clone)]
pub(crate) struct Scale {
    pub axis: Axis,
    pub stops: [Rgb; 3],
}

pub(crate) struct Cell {
    pub fill: Rgb,
    pub text: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Rgb([u8; 3]);

impl Scale {
    /// Orange below the middle of the axis, and blue above it.
    pub fn diverging(axis: Axis) -> Self {
        Self { axis, stops: [[0xd9, 0x7b, 0x06], [0xf3, 0xf1, 0xeb], [0x00, 0x62, 0x9e]].map(Rgb) }
    }

    /// From pale to dark.
    pub fn rising(axis: Axis) -> Self {
        Self { axis, stops: [[0xee, 0xf3, 0xf5], [0x6f, 0xb1, 0xd8], [0x06, 0x3d, 0x6b]].map(Rgb) }
    }

    pub fn fill(&self, value: f64) -> Rgb {
        let Place(at) = self.axis.place(value);
        let half = usize::from(at > 50.0);
        let (Rgb(from), Rgb(to)) = (self.stops[half], self.stops[half + 1]);
        let along = at / 50.0 - half as f64;
        let mix = |from: u8, to: u8| f64::from(from) * (1.0 - along) + f64::from(to) * along;
        Rgb([0, 1, 2].map(|channel| mix(from[channel], to[channel]).round() as u8))
    }
}

impl Rgb {
    /// Whether white reads better on it than black.
    pub fn is_dark(&self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        2 * red + 7 * green + blue < 1_250
    }
}

impl Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Heat {
    /// A side with more names than this is sampled evenly.
    pub const MOST: usize = 40;

    /// `value` is that of a row and a column, if they have one, and `show` writes it.
    pub fn new(
        scale: Scale,
        [down, across]: &[Side; 2],
        value: impl Fn(usize, usize) -> Option<f64>,
        show: impl Fn(f64) -> String,
    ) -> Self {
        let cell = |value| Cell { fill: scale.fill(value), text: show(value) };
        let row = |(row, name)| {
            (name, across.sampled().map(|(column, _)| value(row, column).map(cell)).collect())
        };
        Self {
            rows: down.sampled().map(row).collect(),
            columns: across.sampled().map(|(_, name)| name).collect(),
            down: clip(&down.label, 60),
            across: clip(&across.label, 60),
            scale,
        }
    }
}

impl Side {
    /// The places and names of those that are drawn, the first and the last among them.
    fn sampled(&self) -> impl Iterator<Item = (usize, String)> {
        let (all, shown) = (self.names.len(), self.names.len().min(Heat::MOST));
        let places = (0..shown).map(move |index| index * (all - 1) / (shown - 1).max(1));
        places.map(|place| (place, clip(&self.names[place], 24)))
    }
}
