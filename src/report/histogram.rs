//! The chance of each value of some formulas, of a metric, or of the length of a run.

use super::bands::{Band, bands, usual, values};
use super::document::{Axis, Colour, Figure, Plot, Rows, Section, Unit};
use super::numbers::percent;
use crate::dice::Distribution;

const MOST_COLUMNS: usize = 60;

/// What some charts share, so that they can be compared.
pub(super) struct Scale {
    usual: Band,
    /// The least step from one value to the next.
    pub grain: f64,
    pub axis: Axis,
}

impl Scale {
    pub fn new(label: &str, some: &[&Distribution]) -> Self {
        let (values, usual) = (values(some), usual(some));
        let grain = values.windows(2).map(|two| two[1] - two[0]).reduce(f64::min).unwrap_or(1.0);
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let unit = if is_whole { Unit::Count } else { Unit::Number };
        // A few columns keep their shape, instead of stretching to fill the page.
        let margin = (7.0 * grain - (usual.high - usual.low)).max(grain) / 2.0;
        let floor = if usual.low < 0.0 { f64::MIN } else { -grain / 2.0 };
        let ends = [(usual.low - margin).max(floor), usual.high + margin];
        Self { usual, grain, axis: Axis::tight(label, unit, ends) }
    }

    pub fn has(&self, value: f64) -> bool {
        (self.usual.low..=self.usual.high).contains(&value)
    }

    /// Adds a chart for each, under its name. `height` is what the other axis is called.
    pub fn draw(
        &self,
        section: Section,
        height: &str,
        some: &[&Distribution],
        names: &[&str],
    ) -> Section {
        let mut bands = bands(some, MOST_COLUMNS);
        bands.retain(|band| self.has(band.low));
        let chances = some.iter().flat_map(|one| bands.iter().filter_map(|band| band.chance(one)));
        let heights = Axis::round(height, Unit::Share, chances.chain([0.0]));
        let plots = some.iter().zip(names).enumerate().map(|(index, (one, name))| {
            let columns = bands.iter().filter_map(|band| {
                let across = (band.low - self.grain / 2.0, band.high + self.grain / 2.0);
                let chance = band.chance(one)?;
                Some((across, chance, format!("{}: {}", band.label(), percent(chance, 2))))
            });
            let plot = Plot::new(self.axis.clone(), heights.clone());
            let colour = if name.is_empty() { Colour::Grey } else { Colour::nth(index) };
            Figure::Plot(plot.columns(name, colour, columns))
        });
        let mut ends = some.iter().flat_map(|one| <[f64; 2]>::from(one.range()));
        let cut = "The rarest results, at most 0.01% at each end, are not drawn.";
        section.note_if(ends.any(|end| !self.has(end)), cut).figures(plots)
    }
}

/// The chance of each value and of at least that, band by band.
pub(super) fn chances(
    [value, chance]: [&str; 2],
    all: &Distribution,
    bands: Vec<Band>,
    decimals: usize,
) -> Rows<Band> {
    let share = |band: &Band| band.chance(all).unwrap_or_default();
    Rows::of(bands)
        .number(value, |band| band.label())
        .number(chance, |band| percent(share(band), decimals))
        .number("at least", |band| percent(band.at_least(all), decimals))
        .scaled_blocks(30, share)
        .folded("The numbers")
}
