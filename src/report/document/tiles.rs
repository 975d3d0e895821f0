//! A grid of squares or hexes, some of them shaded and some ringed.

use std::fmt::Write;

use super::Colour;

/// How many shades there are. The tiles of one shade are one path, which keeps a large grid small.
const SHADES: usize = 12;

/// In these units a square is 14 wide, and so is a hex, whose rows are 12 apart.
const SQUARE: &str = "m-7-7h14v14h-14z";
const HEX: &str = "m0-8l7 4v8l-7 4l-7-4v-8z";

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub columns: usize,
    pub rows: usize,
    /// Whether every second row is half a tile to the right.
    pub hexes: bool,
}

pub(crate) struct Tiles {
    pub caption: String,
    /// What the darkest shade and the widest ring stand for.
    pub key: String,
    pub colour: Colour,
    pub lattice: Lattice,
    /// Each of these is a path: all tiles, those that are solid, and those that have a dashed edge.
    pub open: String,
    pub solid: String,
    pub dashed: String,
    /// An opacity, and the path that has it.
    pub shades: Vec<(f64, String)>,
    /// A centre and a radius.
    pub rings: Vec<([usize; 2], f64)>,
}

impl Lattice {
    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        match self.hexes {
            true => [14 * self.columns + 7, 12 * self.rows + 4],
            false => [14 * self.columns, 14 * self.rows],
        }
    }

    fn centre(self, tile: usize) -> [usize; 2] {
        let (column, row) = (tile % self.columns, tile / self.columns);
        match self.hexes {
            true => [14 * column + 7 + 7 * (row % 2), 12 * row + 8],
            false => [14 * column + 7, 14 * row + 7],
        }
    }

    /// The outlines of some tiles, which are numbered in reading order.
    pub fn path(self, tiles: impl Iterator<Item = usize>) -> String {
        let mut path = String::new();
        for [x, y] in tiles.map(|tile| self.centre(tile)) {
            _ = write!(path, "M{x} {y}{}", if self.hexes { HEX } else { SQUARE });
        }
        path
    }

    /// For tiles with shares of the darkest. Even the least share shows.
    pub fn shades(self, shares: &[(usize, f64)]) -> Vec<(f64, String)> {
        let shade = |shade: usize| {
            let tiles = shares.iter().filter(|it| (it.1 * SHADES as f64).ceil() == shade as f64);
            (shade as f64 / SHADES as f64, self.path(tiles.map(|it| it.0)))
        };
        (1..=SHADES).map(shade).filter(|shade| !shade.1.is_empty()).collect()
    }

    /// For tiles with shares of the widest, by area. One that would be a speck is left out.
    pub fn rings(self, shares: &[(usize, f64)]) -> Vec<([usize; 2], f64)> {
        let seen = shares.iter().filter(|it| it.1 >= 0.02);
        seen.map(|&(tile, share)| (self.centre(tile), 5.0 * share.sqrt())).collect()
    }
}
