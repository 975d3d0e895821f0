//! A map with the fighters on it.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::event::{Narrate, Voice};
use crate::base::Name;

/// A wider or taller grid is not drawn as text.
const MOST_DRAWN: usize = 60;

/// How many tiles a player is shown on each side of those that matter, on a grid too large to draw.
const MARGIN: usize = 8;

/// A map with nobody on it. Its places are numbered from 0, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ground {
    /// A grid's rows, with a symbol for each tile: `.` is open, and `#` is a wall.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Name>,
    /// Whether every second row is half a tile to the right.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hexes: bool,
    /// Or else the name of each zone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Name>,
}

impl Ground {
    /// How many tiles a row has. It is 0 among zones.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.as_str().chars().count())
    }

    /// The symbol of each tile, in reading order.
    pub fn symbols(&self) -> impl Iterator<Item = char> {
        self.rows.iter().flat_map(|row| row.as_str().chars())
    }
}

/// Where everyone is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Picture {
    /// The map.
    #[serde(flatten)]
    pub ground: Ground,
    /// Everyone who is on it, as listed.
    pub figures: Vec<Figure>,
}

/// A fighter in a [`Picture`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Figure {
    /// Its name.
    pub name: Name,
    /// The number of its tile or zone.
    pub place: u32,
    /// Whether it has health left.
    pub standing: bool,
}

impl Picture {
    /// For each figure, as few of its name's letters as tell it apart, and the number that it ends in.
    pub fn tokens(&self) -> Vec<String> {
        let split = |figure: &Figure| {
            let letters: String =
                figure.name.as_str().chars().filter(|c| c.is_alphanumeric()).collect();
            let (word, number) = letters.split_at(letters.trim_end_matches(char::is_numeric).len());
            (word.to_owned(), number.to_owned())
        };
        let names: Vec<_> = self.figures.iter().map(split).collect();
        let mut words: Vec<&str> = names.iter().map(|name| name.0.as_str()).collect();
        words.sort_unstable();
        words.dedup();
        let token = |(word, number): &(String, String)| {
            let start = |length| word.chars().take(length).collect::<String>();
            let is_its_own =
                |start: &String| words.iter().filter(|it| it.starts_with(start)).count() == 1;
            (1..3).map(start).find(is_its_own).unwrap_or_else(|| start(3)) + number
        };
        names.iter().map(token).collect()
    }

    /// As text for a player, with a number on each of some tiles. Of a grid that is too large, it
    /// has only the part around those and the fighter whose turn it is.
    pub(crate) fn numbered(&self, numbers: &[(u32, usize)], chooser: &Name) -> String {
        let Some([columns, rows]) = self.size() else { return self.narrate(Voice::default()) };
        let own = self.figures.iter().filter(|it| it.name == *chooser).map(|it| it.place);
        let places = own.chain(numbers.iter().map(|it| it.0)).map(|place| place as usize);
        let around = |size: usize, along: &dyn Fn(usize) -> usize| {
            let all = places.clone().map(along);
            match all.clone().min().zip(all.max()).filter(|_| size > 3 * MARGIN) {
                Some((least, most)) => least.saturating_sub(MARGIN)..size.min(most + MARGIN + 1),
                None => 0..size,
            }
        };
        let part = [around(columns, &|at| at % columns), around(rows, &|at| at / columns)];
        indented(self.grid(part, numbers))
    }

    /// A grid's columns and rows.
    fn size(&self) -> Option<[usize; 2]> {
        Some([self.ground.width(), self.ground.rows.len()]).filter(|size| size[0] > 0)
    }

    fn grid(&self, [columns, rows]: [Range<usize>; 2], numbers: &[(u32, usize)]) -> Vec<String> {
        let mut tiles: Vec<_> = self.ground.symbols().map(String::from).collect();
        for &(place, number) in numbers {
            if let Some(tile) = tiles.get_mut(place as usize) {
                *tile = format!("{number}{}", tile.trim_matches('.'));
            }
        }
        for (figure, token) in self.figures.iter().zip(self.tokens()).filter(|it| it.0.standing) {
            if let Some(tile) = tiles.get_mut(figure.place as usize) {
                *tile = token;
            }
        }
        let all = tiles.chunks_exact(self.ground.width()).map(|row| &row[columns.clone()]);
        let shown = all.enumerate().take(rows.end).skip(rows.start);
        let lengths = shown.clone().flat_map(|row| row.1).map(|tile| tile.chars().count());
        let (widest, hexes) = (lengths.max().unwrap_or(0) + 1, self.ground.hexes);
        let width = if hexes { widest.next_multiple_of(2) } else { widest };
        let row = |(at, row): (usize, &[String])| {
            let indent = " ".repeat(if hexes && at % 2 == 1 { width / 2 } else { 0 });
            row.iter().fold(indent, |line, tile| line + &format!("{tile:<width$}"))
        };
        shown.map(row).collect()
    }

    fn zone(&self, place: u32, zone: &Name) -> Option<String> {
        let there = self.figures.iter().filter(|figure| figure.standing && figure.place == place);
        let names: Vec<_> = there.map(|figure| figure.name.to_string()).collect();
        (!names.is_empty()).then(|| format!("{zone}: {}", names.join(", ")))
    }
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("    {}", line.trim_end())).collect::<Vec<_>>().join("\n")
}

impl Narrate for Picture {
    const TYPE: &'static str = "map";

    fn narrate(&self, _: Voice) -> String {
        let zones = (0..).zip(&self.ground.zones);
        indented(match self.size() {
            Some([columns, rows]) if columns.max(rows) > MOST_DRAWN => Vec::new(),
            Some(size) => self.grid(size.map(|size| 0..size), &[]),
            None => zones.filter_map(|(at, zone)| self.zone(at, zone)).collect(),
        })
    }
}
