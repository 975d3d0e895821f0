//! Where the parts of each kind of chart go.

use super::canvas::{Canvas, Font, INK, MARGIN, PAPER, Pen, SLATE, Spot, WIDTH};
use crate::report::document::{Axis, Bars, Heat, Place, Plot, Row, Stretch, clip};

const RIGHT: f64 = WIDTH - MARGIN;

/// The opacity of a band, and that of each piece of a bar.
const BAND: f64 = 0.22;
const SHADES: [f64; Row::SHADES] = [1.0, 0.66, 0.42, 0.22];

/// A curve with more points than this has no dot on each.
const MOST_DOTS: usize = 30;

/// Where an axis begins and ends on the canvas.
#[derive(Clone, Copy)]
struct Track(f64, f64);

impl Track {
    fn at(self, Place(place): Place) -> f64 {
        self.0 + (self.1 - self.0) * place / 100.0
    }

    fn along(self, Stretch { start, length }: Stretch) -> Spot {
        [self.at(start), self.at(Place(start.0 + length.0))]
    }
}

/// An entry of a legend: a stretch of a curve, or else a swatch of some opacity.
struct Key<'c> {
    name: &'c str,
    pen: Pen,
    swatch: Option<f64>,
}

impl Canvas {
    pub(super) fn bars(&mut self, bars: &Bars) {
        let rows = || bars.rows.iter();
        let names: Vec<_> =
            rows().map(|row| [&row.name, &row.aside].map(|it| clip(it, 40))).collect();
        let left = Font::PLAIN.widest(names.iter().flatten()).min(320.0);
        let right = (Font::STRONG.widest(rows().map(|row| &row.value)))
            .max(Font::SMALL.widest(rows().map(|row| &row.detail)));
        let track = Track(MARGIN + left + 16.0, RIGHT - right.min(200.0) - 20.0);
        for (row, [name, aside]) in rows().zip(&names) {
            let (height, middle) = ([self.bottom, self.bottom + 36.0], self.bottom + 18.0);
            self.labels([MARGIN, middle], [(Font::PLAIN, name), (Font::SMALL, aside)]);
            let value = [(Font::STRONG.right(), &row.value), (Font::SMALL.right(), &row.detail)];
            self.labels([RIGHT, middle], value);
            if let Some(band) = bars.band {
                self.block(track.along(band), height, SLATE, BAND);
            }
            let lines = bars.axis.ticks.iter().map(|tick| (tick.0, Pen::GRID));
            for (at, pen) in lines.chain(bars.rule.map(|at| (at, Pen::SOFT))) {
                self.line(height.map(|y| [track.at(at), y]), pen);
            }
            self.marks(row, middle, |value| track.at(bars.axis.place(value)));
            self.bottom = height[1];
            let pieces = row.pieces.iter().zip(SHADES).filter(|(piece, _)| !piece.2.is_empty());
            let keys = pieces.map(|((.., name), shade)| Key {
                name,
                pen: Pen::of(row.colour),
                swatch: Some(shade),
            });
            self.legend(track.0, keys);
        }
        self.scale(&bars.axis, track);
    }

    /// A line of text, with any small print under it.
    fn labels(&mut self, [x, y]: Spot, [(font, text), (small, print)]: [(Font, &String); 2]) {
        self.words([x, if print.is_empty() { y } else { y - 7.0 }], font, text);
        self.words([x, y + 8.0], small, print);
    }

    fn marks(&mut self, row: &Row, y: f64, x: impl Fn(f64) -> f64) {
        let colour = Pen::of(row.colour).colour;
        for (&(from, to, _), shade) in row.pieces.iter().zip(SHADES) {
            self.block([x(from), x(to)], [y - 11.0, y + 11.0], colour, shade);
        }
        if let Some((origin, dot)) = row.origin.zip(row.dot) {
            self.line([[x(origin), y], [x(dot), y]], Pen::SOFT);
            self.dot([x(origin), y], 6.0, PAPER, Pen::SOFT.colour);
        }
        if let Some(dot) = row.dot {
            self.dot([x(dot), y], 7.0, colour, PAPER);
        }
        if let Some((low, high)) = row.interval {
            let end = |value| [y, y - 5.0, y + 5.0, y].map(|y| [x(value), y]);
            self.line([end(low), end(high)].concat(), Pen::INK);
        }
    }

    pub(super) fn plot(&mut self, plot: &Plot) {
        self.paragraph(Font::SMALL, &plot.y.label);
        let keys = plot.legend.iter().map(|key| Key {
            name: &key.name,
            pen: Pen::of(key.colour),
            swatch: (!key.is_curve).then_some(1.0),
        });
        self.legend(MARGIN, keys);
        let gutter = Font::SMALL.widest(plot.y.ticks.iter().map(|tick| &tick.1)) + 8.0;
        let x = Track(MARGIN + gutter, RIGHT - 12.0);
        let y = Track(self.bottom + 330.0, self.bottom + 14.0);
        let spot = |&(across, up): &(Place, Place)| [x.at(across), y.at(up)];
        for (at, text) in &plot.y.ticks {
            self.line([[x.0, y.at(*at)], [x.1, y.at(*at)]], Pen::GRID);
            self.words([x.0 - 8.0, y.at(*at)], Font::SMALL.right(), text);
        }
        if let Some(band) = plot.band {
            self.block([x.0, x.1], y.along(band), SLATE, BAND);
        }
        for column in &plot.columns {
            let ([left, right], fill) = (x.along(column.across), Pen::of(column.colour).colour);
            let across = [left, (right - 1.0).max(left + 1.0)];
            self.block(across, [y.at(column.height), y.0], fill, 1.0);
        }
        for curve in &plot.curves {
            let pen = Pen::of(curve.colour);
            if !curve.band.is_empty() {
                self.area(curve.band.iter().map(spot), pen.colour, BAND);
            }
            let dashes = if plot.curves.len() > 1 { pen.dashes } else { "" };
            self.line(curve.line.iter().map(spot), Pen { dashes, ..pen });
            for point in curve.line.iter().filter(|_| curve.line.len() <= MOST_DOTS) {
                self.dot(spot(point), 3.0, pen.colour, pen.colour);
            }
        }
        if let Some((across, up, name)) = &plot.mark {
            let [left, top] = spot(&(*across, *up));
            self.dot([left, top], 8.0, "none", INK);
            let (font, aside) =
                if across.0 > 60.0 { (Font::STRONG.right(), -12.0) } else { (Font::STRONG, 12.0) };
            self.words([left + aside, top + if up.0 > 85.0 { 16.0 } else { -16.0 }], font, name);
        }
        self.line([[x.0, y.0], [x.1, y.0]], Pen::SOFT);
        self.bottom = y.0;
        self.scale(&plot.x, x);
    }

    pub(super) fn heat(&mut self, heat: &Heat) {
        let font = Font { colour: INK, ..Font::SMALL };
        self.paragraph(Font::SMALL, &format!("↓ {}, and → {}", heat.down, heat.across));
        let left = MARGIN + font.widest(heat.rows.iter().map(|row| &row.0)) + 8.0;
        let width = (RIGHT - left) / heat.columns.len().max(1) as f64;
        let edge = |column: usize| left + width * column as f64;
        // Names stand on end where they do not fit side by side.
        let is_upright = font.widest(&heat.columns) > width;
        self.bottom += if is_upright { font.widest(&heat.columns) + 8.0 } else { 22.0 };
        for (column, name) in heat.columns.iter().enumerate() {
            let font = if is_upright { Font { is_upright, ..font } } else { font.centred() };
            self.words([edge(column) + width / 2.0, self.bottom - 8.0], font, name);
        }
        let cells = heat.rows.iter().flat_map(|row| &row.1).flatten();
        let has_room = font.widest(cells.map(|cell| &cell.text)) < width;
        let height = if has_room { 30.0 } else { 16.0 };
        for (name, cells) in &heat.rows {
            let (top, middle) = (self.bottom, self.bottom + height / 2.0);
            self.words([left - 8.0, middle], font.right(), name);
            for (column, cell) in cells.iter().enumerate() {
                let Some(cell) = cell else { continue };
                let across = [edge(column), edge(column + 1) - 1.0];
                self.block(across, [top, top + height - 1.0], &cell.fill.to_string(), 1.0);
                let font = Font { colour: if cell.fill.is_dark() { "#fff" } else { INK }, ..font };
                let text = if has_room { &*cell.text } else { "" };
                self.words([edge(column) + width / 2.0, middle], font.centred(), text);
            }
            self.bottom += height;
        }

        let (ramp, (least, most)) = (Track(250.0, WIDTH - 250.0), heat.scale.axis.ends);
        self.bottom += 24.0;
        for place in (0..50).map(|step| f64::from(step) * 2.0) {
            let fill = heat.scale.fill(least + (most - least) * (place + 1.0) / 100.0).to_string();
            let across = ramp.along(Stretch { start: Place(place), length: Place(2.0) });
            self.block(across, [self.bottom - 10.0, self.bottom], &fill, 1.0);
        }
        self.scale(&heat.scale.axis, ramp);
    }

    /// The ticks and the label of an axis that runs across.
    fn scale(&mut self, axis: &Axis, track: Track) {
        for (at, text) in &axis.ticks {
            self.words([track.at(*at), self.bottom + 13.0], Font::SMALL.centred(), text);
        }
        self.words([track.at(Place(50.0)), self.bottom + 32.0], Font::SMALL.centred(), &axis.label);
        self.bottom += 44.0;
    }

    fn legend<'c>(&mut self, left: f64, keys: impl Iterator<Item = Key<'c>>) {
        let mut x = f64::INFINITY;
        for Key { name, pen, swatch } in keys {
            let indent = if swatch.is_some() { 15.0 } else { 32.0 };
            if x + indent + Font::SMALL.width(name) > RIGHT {
                (x, self.bottom) = (left, self.bottom + 20.0);
            }
            let y = self.bottom - 10.0;
            match swatch {
                Some(shade) => self.block([x, x + 10.0], [y - 5.0, y + 5.0], pen.colour, shade),
                None => self.line([[x, y], [x + 26.0, y]], pen),
            }
            self.words([x + indent, y], Font::SMALL, name);
            x += indent + Font::SMALL.width(name) + 12.0;
        }
    }
}
