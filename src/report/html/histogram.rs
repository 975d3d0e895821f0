//! Columns for the values of formulas, or of a metric.

use super::figures::{Axis, Colour, Plot, Unit};
use crate::report::bands::{Band, Spread, bands, usual, values};
use crate::report::numbers::percent;

const MOST_COLUMNS: usize = 60;

/// What some charts share, so that they can be compared.
pub(super) struct Scale {
    usual: Band,
    /// The least step from one value to the next.
    pub grain: f64,
    pub axis: Axis,
}

impl Scale {
    /// What to say if it [`cuts`](Self::cuts).
    pub const CUT: &str = "The rarest results, at most 0.01% at each end, are not drawn.";

    pub fn new(label: &str, some: &[impl Spread]) -> Self {
        let (values, usual) = (values(some), usual(some));
        let grain = values.windows(2).map(|two| two[1] - two[0]).reduce(f64::min).unwrap_or(1.0);
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let unit = if is_whole { Unit::Count } else { Unit::Number };
        let ends = [usual.low - grain / 2.0, usual.high + grain / 2.0];
        Self { usual, grain, axis: Axis::tight(label, unit, ends) }
    }

    pub fn has(&self, value: f64) -> bool {
        (self.usual.low..=self.usual.high).contains(&value)
    }

    /// Whether it leaves out any of their values.
    pub fn cuts(&self, some: &[impl Spread]) -> bool {
        let mut ranges = some.iter().map(|one| one.distribution().range());
        ranges.any(|(least, most)| !self.has(least) || !self.has(most))
    }

    /// A chart for each, under its name. `height` is what the other axis is called.
    pub fn columns<'n>(
        &self,
        height: &str,
        some: &[impl Spread],
        names: impl IntoIterator<Item = &'n str>,
    ) -> Vec<Plot> {
        let mut bands = bands(some, MOST_COLUMNS);
        bands.retain(|band| self.has(band.low));
        let chances = some.iter().flat_map(|one| bands.iter().filter_map(|band| band.chance(one)));
        let heights = Axis::round(height, Unit::Share, chances.chain([0.0]));
        let plot = |(index, (one, name))| {
            let columns = bands.iter().filter_map(|band| {
                let across = (band.low - self.grain / 2.0, band.high + self.grain / 2.0);
                let chance = band.chance(one)?;
                Some((across, chance, format!("{}: {}", band.label(), percent(chance, 2))))
            });
            Plot::new(self.axis.clone(), heights.clone()).columns(name, Colour::nth(index), columns)
        };
        some.iter().zip(names).enumerate().map(plot).collect()
    }
}
