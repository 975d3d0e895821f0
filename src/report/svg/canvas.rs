//! Shapes and words on a sheet that grows downwards. Only its template writes markup.

use askama::Template;

use crate::base::Plain;
use crate::report::document::Colour;

pub(super) const WIDTH: f64 = 800.0;
pub(super) const MARGIN: f64 = 28.0;

/// The light colours of a page's style sheet.
pub(super) const PAPER: &str = "#fcfbf8";
pub(super) const INK: &str = "#1d2126";
pub(super) const SOFT: &str = "#5c626b";
pub(super) const SLATE: &str = "#7d8896";

pub(super) type Spot = [f64; 2];

#[derive(Template)]
#[template(path = "picture.svg")]
pub(super) struct Canvas {
    title: String,
    shapes: Vec<Shape>,
    /// Where the next thing goes.
    pub bottom: f64,
}

enum Shape {
    Area { outline: String, fill: String, opacity: f64 },
    Line { path: String, pen: Pen },
    Dot { centre: Spot, radius: f64, fill: &'static str, edge: &'static str },
    Words { at: Spot, font: Font, text: String },
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: &'static str,
    pub width: f64,
    pub dashes: &'static str,
}

impl Pen {
    pub const GRID: Self = Self { colour: "#e0ddd4", width: 1.0, dashes: "" };
    pub const SOFT: Self = Self { colour: SOFT, width: 1.5, dashes: "" };
    pub const INK: Self = Self { colour: INK, width: 1.5, dashes: "" };

    /// That of a curve, as the style sheet has it.
    pub fn of(colour: Colour) -> Self {
        const ALL: [(&str, &str); Colour::COUNT] = [
            ("#0072b2", ""),
            ("#e69f00", "8 4"),
            ("#009e73", "2 4"),
            ("#cc79a7", "10 4 2 4"),
            ("#56b4e9", "14 4"),
            ("#d55e00", "4 4"),
            (INK, "10 4 2 4 2 4"),
            ("#b5a800", "20 3"),
        ];
        let (colour, dashes) = match colour {
            Colour::Nth(index) => ALL[index],
            Colour::Grey => (SLATE, "1 3"),
        };
        Self { colour, width: 2.5, dashes }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: &'static str,
    pub anchor: &'static str,
    pub is_bold: bool,
    pub is_upright: bool,
}

impl Font {
    pub const PLAIN: Self =
        Self { size: 14.0, colour: INK, anchor: "start", is_bold: false, is_upright: false };
    pub const SMALL: Self = Self { size: 12.0, colour: SOFT, ..Self::PLAIN };
    pub const STRONG: Self = Self { is_bold: true, ..Self::PLAIN };

    pub fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    /// About how wide text is, erring high: the reader's machine chooses the typeface.
    pub fn width(self, text: &str) -> f64 {
        let usual = if self.is_bold { 0.62 } else { 0.57 };
        text.chars().map(|c| if c < '\u{2e80}' { usual } else { 1.0 }).sum::<f64>() * self.size
    }

    pub fn widest<'t>(self, texts: impl IntoIterator<Item = &'t String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }
}

impl Canvas {
    pub fn new(title: &str) -> Self {
        Self { title: legal(title), shapes: Vec::new(), bottom: MARGIN }
    }

    pub fn area(&mut self, outline: impl IntoIterator<Item = Spot>, fill: &str, opacity: f64) {
        self.shapes.push(Shape::Area { outline: points(outline), fill: fill.into(), opacity });
    }

    pub fn block(&mut self, [left, right]: Spot, [top, foot]: Spot, fill: &str, opacity: f64) {
        self.area([[left, top], [right, top], [right, foot], [left, foot]], fill, opacity);
    }

    pub fn line(&mut self, path: impl IntoIterator<Item = Spot>, pen: Pen) {
        self.shapes.push(Shape::Line { path: points(path), pen });
    }

    pub fn dot(&mut self, centre: Spot, radius: f64, fill: &'static str, edge: &'static str) {
        self.shapes.push(Shape::Dot { centre, radius, fill, edge });
    }

    /// `at` is halfway up the letters.
    pub fn words(&mut self, at: Spot, font: Font, text: &str) {
        if !text.is_empty() {
            self.shapes.push(Shape::Words { at, font, text: legal(text) });
        }
    }

    /// Adds text across the whole width, in as many lines as it takes.
    pub fn paragraph(&mut self, font: Font, text: &str) {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if font.width(line) + font.width(word) < WIDTH - 2.0 * MARGIN => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.into()),
            }
        }
        for line in lines {
            self.words([MARGIN, self.bottom + font.size * 0.7], font, &line);
            self.bottom += font.size * 1.4;
        }
    }
}

fn points(spots: impl IntoIterator<Item = Spot>) -> String {
    spots.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// Some characters cannot be in XML, even escaped.
fn legal(text: &str) -> String {
    Plain(text).to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
