//! A map with the fighters on it.

use schemars::JsonSchema;
use serde::Serialize;

use super::event::{Narrate, Voice};
use crate::base::text::Name;

/// A wider or taller grid is not drawn as text.
const MOST_DRAWN: usize = 60;

/// Where everyone is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Picture {
    /// A grid's rows, with a symbol for each tile. Its places are numbered from 0, in reading order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    /// Whether every second row is half a tile to the right.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hexes: bool,
    /// Or else the name of each zone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Name>,
    /// Everyone in the fight, as listed.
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

    fn grid(&self) -> Vec<String> {
        let mut tiles: Vec<String> =
            self.rows.iter().flat_map(|row| row.chars()).map(String::from).collect();
        for (figure, token) in self.figures.iter().zip(self.tokens()).filter(|it| it.0.standing) {
            tiles
                .get_mut(figure.place as usize)
                .into_iter()
                .for_each(|tile| tile.clone_from(&token));
        }
        let widest = tiles.iter().map(|tile| tile.chars().count()).max().unwrap_or(0) + 1;
        let width = if self.hexes { widest.next_multiple_of(2) } else { widest };
        let row = |(at, row): (usize, &[String])| {
            let indent = " ".repeat(if self.hexes && at % 2 == 1 { width / 2 } else { 0 });
            row.iter().fold(indent, |line, tile| line + &format!("{tile:<width$}"))
        };
        tiles.chunks((tiles.len() / self.rows.len()).max(1)).enumerate().map(row).collect()
    }

    fn zone(&self, place: u32, zone: &Name) -> Option<String> {
        let there = self.figures.iter().filter(|figure| figure.standing && figure.place == place);
        let names: Vec<_> = there.map(|figure| figure.name.to_string()).collect();
        (!names.is_empty()).then(|| format!("{zone}: {}", names.join(", ")))
    }
}

impl Narrate for Picture {
    const TYPE: &'static str = "map";

    fn narrate(&self, _: Voice) -> String {
        let lines = match self.rows.first() {
            Some(row) if row.chars().count().max(self.rows.len()) > MOST_DRAWN => Vec::new(),
            Some(_) => self.grid(),
            None => (0..).zip(&self.zones).filter_map(|(at, zone)| self.zone(at, zone)).collect(),
        };
        lines.iter().map(|line| format!("    {}", line.trim_end())).collect::<Vec<_>>().join("\n")
    }
}
