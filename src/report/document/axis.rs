//! A labelled scale with round ticks.

use std::fmt::{self, Display};

use crate::base::grouped;

/// How an axis writes its numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Number,
    /// Has no ticks between whole numbers.
    Count,
    /// A fraction, shown as a percentage.
    Share,
}

/// A distance along an axis, in hundredths of its length.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Place(pub f64);

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

/// A stretch of an axis.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub start: Place,
    pub length: Place,
}

#[derive(Clone)]
pub(crate) struct Axis {
    pub label: String,
    pub ticks: Vec<(Place, String)>,
    pub ends: (f64, f64),
}

impl Axis {
    /// How many characters of tick labels fit side by side on a phone.
    const ROOM: usize = 40;

    /// From 0% to 100%.
    pub fn shares(label: impl Into<String>) -> Self {
        Self::tight(label, Unit::Share, [0.0, 1.0])
    }

    /// Holds all the values, and ends on round numbers.
    pub fn round(label: impl Into<String>, unit: Unit, of: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = range(of);
        let step = step(most - least, 5, unit);
        let ends = [(least / step + 1e-9).floor() * step, (most / step - 1e-9).ceil() * step];
        Self::tight(label, unit, ends)
    }

    /// Runs from the least of the values to the most.
    pub fn tight(label: impl Into<String>, unit: Unit, of: impl IntoIterator<Item = f64>) -> Self {
        let mut axis = Self { label: label.into(), ticks: Vec::new(), ends: range(of) };
        let (least, most) = axis.ends;
        for gaps in (1..=7).rev() {
            let step = step(most - least, gaps, unit);
            let first = (least / step - 1e-9).ceil();
            let values = (0..=gaps).map(|index| (first + f64::from(index)) * step);
            axis.ticks = values
                .filter(|value| *value <= most + step * 1e-9)
                .map(|value| (axis.place(value), tick(value, step, unit)))
                .collect();
            if axis.ticks.len() * (axis.widest_tick() + 1) <= Self::ROOM {
                break;
            }
        }
        axis
    }

    /// Adds to its label the conditions under which it holds, if there are any.
    pub fn at(self, conditions: &str) -> Self {
        if conditions.is_empty() {
            return self;
        }
        Self { label: format!("{}, at {conditions}", self.label), ..self }
    }

    pub fn place(&self, value: f64) -> Place {
        let (least, most) = self.ends;
        Place(((value - least) / (most - least)).clamp(0.0, 1.0) * 100.0)
    }

    /// The way between two values, in either order.
    pub fn stretch(&self, a: f64, b: f64) -> Stretch {
        let (Place(a), Place(b)) = (self.place(a), self.place(b));
        Stretch { start: Place(a.min(b)), length: Place((a - b).abs()) }
    }

    /// In characters.
    pub fn widest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, text)| text.chars().count()).max().unwrap_or(0)
    }
}

/// The least and the most of the values, moved apart if they are as good as equal.
fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let ends = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    match most.abs() {
        size if most - least > (size * 1e-9).max(1e-12) => (least, most),
        ..1e-11 => (0.0, 1.0),
        size => (least - size / 2.0, most + size / 2.0),
    }
}

/// The least of 1, 2 or 5 times a power of ten that covers `span` in so many steps. It multiplies
/// its way there, since logarithms round differently from one platform to the next.
fn step(span: f64, steps: u32, unit: Unit) -> f64 {
    let finest = if unit == Unit::Count { 1.0 } else { 1e-13 };
    std::iter::successors(Some(finest), |power| Some(power * 10.0))
        .flat_map(|power| [power, power * 2.0, power * 5.0])
        .find(|step| step * f64::from(steps) >= span * (1.0 - 1e-9))
        .unwrap_or(span)
}

/// A value with as many decimals as tell it from its neighbours.
fn tick(value: f64, step: f64, unit: Unit) -> String {
    let (scale, suffix) = if unit == Unit::Share { (100.0, "%") } else { (1.0, "") };
    let steps = std::iter::successors(Some(step * scale), |step| Some(step * 10.0));
    let decimals = steps.take_while(|step| *step < 0.99).count();
    let (sign, size) = (if value < -step / 2.0 { "−" } else { "" }, value.abs() * scale);
    match size {
        _ if size < step * scale / 2.0 => format!("0{suffix}"),
        1e15.. => format!("{sign}{size:.2e}{suffix}"),
        _ if decimals == 0 => format!("{sign}{}{suffix}", grouped(size.round() as u64)),
        _ => format!("{sign}{size:.decimals$}{suffix}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(unit: Unit, values: &[f64]) -> String {
        let ticks = Axis::round("", unit, values.iter().copied()).ticks;
        ticks.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_take_in_every_value() {
        assert_eq!(ticks(Unit::Number, &[0.0, 937.0]), "0 200 400 600 800 1,000");
        assert_eq!(ticks(Unit::Share, &[-0.012, 0.007]), "−1.5% −1.0% −0.5% 0% 0.5% 1.0%");
        assert_eq!(ticks(Unit::Count, &[1.0, 3.0]), "1 2 3");
    }

    #[test]
    fn one_value_or_none_still_makes_a_scale() {
        assert_eq!(ticks(Unit::Number, &[4.0, 4.0]), "2 3 4 5 6");
        assert_eq!(ticks(Unit::Count, &[]), "0 1");
    }

    #[test]
    fn long_numbers_get_fewer_ticks() {
        assert_eq!(ticks(Unit::Number, &[0.0, 1e9]), "0 1,000,000,000");
    }
}
