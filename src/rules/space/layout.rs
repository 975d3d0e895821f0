//! The places of a map and how they lie: a grid, or zones.

use std::ops::Range;

use foldhash::HashMap;

use super::grid::{Grid, Place, Tiling};
use super::keys::{Shape, Word};
use crate::extend::*;

/// The distance between zones that nothing joins.
const APART: u16 = u16::MAX;

pub(super) enum Layout {
    Grid {
        grid: Grid,
        /// By place. A mark has been made open ground.
        symbols: Vec<char>,
        marks: HashMap<char, Vec<Place>>,
        has_walls: bool,
    },
    Zones {
        names: Vec<Name>,
        /// From each to each.
        distances: Vec<u16>,
    },
}

impl Layout {
    pub const WALL: char = '#';
    pub const OPEN: char = '.';

    pub fn is_mark(symbol: char) -> bool {
        symbol.is_ascii_uppercase() || symbol.is_ascii_digit()
    }

    pub fn of_grid(grid: Grid, mut symbols: Vec<char>) -> Self {
        let mut marks = HashMap::<_, Vec<_>>::default();
        for (place, symbol) in (0..).zip(&mut symbols).filter(|it| Self::is_mark(*it.1)) {
            marks.entry(std::mem::replace(symbol, Self::OPEN)).or_default().push(place);
        }
        Self::Grid { grid, has_walls: symbols.contains(&Self::WALL), symbols, marks }
    }

    /// Each of `links` joins two zones, both ways.
    pub fn of_zones(names: Vec<Name>, links: &[[usize; 2]]) -> Self {
        let count = names.len();
        let mut distances = vec![APART; count * count];
        for &[one, other] in links {
            (distances[one * count + other], distances[other * count + one]) = (1, 1);
        }
        (0..count).for_each(|zone| distances[zone * count + zone] = 0);
        for via in 0..count {
            for (from, to) in (0..count * count).map(|at| (at / count, at % count)) {
                let round =
                    distances[from * count + via].saturating_add(distances[via * count + to]);
                distances[from * count + to] = distances[from * count + to].min(round);
            }
        }
        Self::Zones { names, distances }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Grid { symbols, .. } => symbols.len(),
            Self::Zones { names, .. } => names.len(),
        }
    }

    /// Whether a place holds only one who stands.
    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Grid { .. })
    }

    pub fn grid(&self) -> Option<Grid> {
        if let Self::Grid { grid, .. } = self { Some(*grid) } else { None }
    }

    /// The numbers of some places, among which are all within so many steps of one.
    pub fn stretch(&self, place: Place, steps: u32) -> Range<usize> {
        let stride = self.grid().map_or(self.len(), |grid| usize::from(grid.width) + 1);
        let (middle, reach) = (usize::from(place), stride.saturating_mul(steps as usize));
        middle.saturating_sub(reach)..middle.saturating_add(reach).min(self.len() - 1) + 1
    }

    pub fn is_wall(&self, place: Place) -> bool {
        matches!(self, Self::Grid { symbols, .. } if symbols[usize::from(place)] == Self::WALL)
    }

    /// Those that can be stepped to, in reading order.
    pub fn neighbours(&self, place: Place) -> Vec<Place> {
        match self {
            Self::Grid { grid, .. } => {
                grid.neighbours(place).filter(|&it| !self.is_wall(it)).collect()
            }
            Self::Zones { .. } => {
                (0..self.len() as Place).filter(|&it| self.distance(place, it) == 1).collect()
            }
        }
    }

    #[inline]
    pub fn distance(&self, one: Place, other: Place) -> u32 {
        match self {
            Self::Grid { grid, .. } => grid.distance(one, other),
            Self::Zones { names, distances } => {
                distances[usize::from(one) * names.len() + usize::from(other)].into()
            }
        }
    }

    #[inline]
    pub fn is_in_sight(&self, one: Place, other: Place) -> bool {
        match self {
            Self::Grid { grid, has_walls: true, .. } if grid.distance(one, other) > 1 => {
                grid.is_in_sight(one, other, |place| self.is_wall(place))
            }
            _ => true,
        }
    }

    /// Whether an area takes in a place, when someone at `from` aims it at `target`.
    pub fn covers(
        &self,
        (shape, size): (Shape, u32),
        [from, target]: [Place; 2],
        place: Place,
    ) -> bool {
        let origin = if shape == Shape::Burst { target } else { from };
        let far = self.distance(origin, place);
        let is_that_way = match (shape, self) {
            (Shape::Burst, _) => true,
            _ if from == target || from == place => place == target,
            (Shape::Cone, Self::Grid { grid, .. }) => grid.is_in_cone([from, target], place),
            (Shape::Line, Self::Grid { grid, .. }) => grid.is_in_line([from, target], place),
            _ => far.abs_diff(self.distance(from, target)) == self.distance(target, place),
        };
        far <= size && is_that_way && self.is_in_sight(origin, place)
    }

    /// Where someone who was at `start` is forced from `now`, away from `origin` or towards it.
    pub fn step_along(
        &self,
        [origin, start]: [Place; 2],
        now: Place,
        is_away: bool,
    ) -> Option<Place> {
        match self {
            Self::Grid { grid, .. } => {
                grid.step_along([origin, start], now, is_away).filter(|&it| !self.is_wall(it))
            }
            Self::Zones { .. } => {
                let wanted =
                    self.distance(origin, now).checked_add_signed(if is_away { 1 } else { -1 })?;
                self.neighbours(now).into_iter().find(|&next| self.distance(origin, next) == wanted)
            }
        }
    }

    pub fn name(&self, place: Place) -> Name {
        match self {
            Self::Grid { grid, .. } => {
                format!("{:?}", grid.column_and_row(place).map(|it| it + 1)).into()
            }
            Self::Zones { names, .. } => names[usize::from(place)].clone(),
        }
    }

    /// The places that an `at` names, or else what is wrong and the remedy.
    pub fn find(&self, at: &[Word]) -> Result<Vec<Place>, [String; 2]> {
        let word = match at {
            [Word::Text(text)] => text.trim().to_owned(),
            [Word::Number(digit)] => digit.to_string(),
            [Word::Number(_), Word::Number(_)] if self.is_grid() => String::new(),
            _ => {
                let hint = "write one mark such as \"A\", one zone, or on a grid `[column, row]`";
                return Err(["this is no place".into(), hint.into()]);
            }
        };
        let shown = Name::from(word.as_str());
        match (self, at) {
            (Self::Zones { names, .. }, _) => {
                let zone = names.iter().position(|name| is_same(name.as_str(), &word));
                let known =
                    || names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
                zone.map(|zone| vec![zone as Place]).ok_or_else(|| {
                    [format!("the map has no zone `{shown}`"), format!("it has {}", known())]
                })
            }
            (Self::Grid { grid, .. }, &[Word::Number(column), Word::Number(row)]) => {
                let place = grid.place([column.saturating_sub(1), row.saturating_sub(1)]);
                let hint = || {
                    format!("count from 1: it has {} columns and {} rows", grid.width, grid.height)
                };
                place.filter(|&place| !self.is_wall(place)).map(|place| vec![place]).ok_or_else(
                    || [format!("the map has no open ground at [{column}, {row}]"), hint()],
                )
            }
            (Self::Grid { marks, .. }, _) => {
                let mark = word.to_uppercase().parse().ok().and_then(|mark| marks.get(&mark));
                let hint =
                    "name a capital or a digit that is in the grid, or write `[column, row]`";
                mark.cloned().ok_or_else(|| [format!("the map has no mark `{shown}`"), hint.into()])
            }
        }
    }

    pub fn drawn(&self) -> Ground {
        match self {
            Self::Grid { grid, symbols, .. } => Ground {
                rows: symbols
                    .chunks(grid.width.into())
                    .map(|row| String::from_iter(row).into())
                    .collect(),
                hexes: grid.tiling == Tiling::Six,
                zones: Vec::new(),
            },
            Self::Zones { names, .. } => Ground { zones: names.clone(), ..Ground::default() },
        }
    }
}

/// Whether two spellings are of one zone.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
