//! The keys of `[map]`, and the board that they make.

use std::fmt;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::de::{self, Deserialize, Deserializer};

use super::board::{Board, Kept, regions};
use super::grid::{Grid, Place, Tiling};
use super::layout::{Layout, is_same};
use super::terrain::Terrain;
use crate::extend::*;

const MOST_TILES: usize = 62_500;
const MOST_ZONES: usize = 250;

/// In all of a scenario's maps.
const MOST_PLACES: usize = 1_000_000;

/// Where fights take place: a grid, or zones.
#[derive(serde::Deserialize, JsonSchema)]
pub(super) struct Map {
    /// Rows of tiles: `.` is open, `#` a wall, a capital or a digit a mark, and anything else a terrain.
    grid: Option<Label>,
    /// How many neighbours a tile has: 4 (the default), 8, or 6 for hexes.
    neighbours: Option<u8>,
    /// In place of a grid: a list of zones in a line, or a table of each one's neighbours.
    #[schemars(with = "Option<serde_json::Value>")]
    zones: Option<Zones>,
}

/// Zones as they were written, each with some of its neighbours.
struct Zones(Vec<(Label, Vec<Label>)>);

impl<'de> Deserialize<'de> for Zones {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = Zones;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of zones, or a table of each one's neighbours")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Zones, A::Error> {
                let mut zones: Vec<(Label, Vec<Label>)> = Vec::new();
                while let Some(zone) = list.next_element()? {
                    zones.push((zone, zones.last().map(|last| last.0).into_iter().collect()));
                }
                Ok(Zones(zones))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut table: A) -> Result<Zones, A::Error> {
                std::iter::from_fn(|| table.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Zones)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

impl Definition for Map {
    const SECTION: &'static str = "map";
    const SINGLE: bool = true;
    const SCOPE: Option<Scope> = Some(Scope::NONE);
    const MEASURES: bool = true;

    fn check(&self) -> Result<(), String> {
        Err(match (self.grid, &self.zones, self.neighbours) {
            (Some(_), None, None | Some(4 | 6 | 8)) | (None, Some(_), None) => return Ok(()),
            (Some(_), None, _) => "a tile has 4, 8 or 6 `neighbours`: choose one of those".into(),
            (None, Some(_), _) => "`neighbours` is for a `grid`: remove it".into(),
            _ => "a map has a `grid` or `zones`: give it one of the two".into(),
        })
    }

    /// An encounter's own map is named by the numbers of its fights, as `3..4`.
    fn link(&mut self, name: &str, linker: &mut Linker) {
        // The map that went past the limit has said so.
        if linker.places() > MOST_PLACES {
            return;
        }
        let terrains = linker.definitions::<Terrain>();
        let laid_out = match (self.grid, &self.zones) {
            (Some(grid), _) => self.lay_out_grid(grid, &terrains, linker),
            (_, zones) => zones.as_ref().and_then(|zones| zones.lay_out(&terrains, linker)),
        };
        let Some((layout, ground)) = laid_out else { return };
        if linker.places() + layout.len() > MOST_PLACES {
            let hint =
                "give the scenario one `[map]`, or an encounter a `repeat`, in place of copies";
            linker.refuse("more than the limit of 1,000,000 tiles in all maps", hint);
        }
        let places = 0..layout.len() as Place;
        let neighbours: Vec<_> = places.clone().map(|place| layout.neighbours(place)).collect();
        let regions = regions(&neighbours);
        let options =
            places.map(|place| format!("move to {}", layout.name(place).as_str()).into()).collect();
        let (drawn, kept, site) = (layout.drawn(), Kept::new(linker), linker.site());
        let encounters =
            name.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        linker.add_space(
            encounters,
            Board { layout, terrains, ground, neighbours, regions, options, drawn, kept, site },
        );
    }
}

/// A layout, and the terrain of each of its places.
type LaidOut = Option<(Layout, Vec<Option<u16>>)>;

impl Map {
    fn lay_out_grid(&self, label: Label, terrains: &[Terrain], linker: &mut Linker) -> LaidOut {
        let text = linker.name(label);
        let known: Vec<_> = terrains.iter().map(|terrain| terrain.character(linker)).collect();
        let mut refuse = |bytes, message: String, hint: &str| {
            linker.refuse_at(&linker.site_in(label, bytes), message, hint);
            None
        };
        let (mut symbols, mut ground, mut width, mut start) = (Vec::new(), Vec::new(), 0, 0);
        for line in text.as_str().split_inclusive('\n') {
            let before = symbols.len();
            for (at, symbol) in line.char_indices().filter(|it| !it.1.is_whitespace()) {
                let bytes = start + at..start + at + symbol.len_utf8();
                let terrain = known.iter().rposition(|known| *known == Some(symbol));
                if symbols.len() == MOST_TILES {
                    return refuse(
                        bytes,
                        "more than the limit of 62,500 tiles".into(),
                        "use a smaller map",
                    );
                } else if terrain.is_none()
                    && !(Layout::is_mark(symbol) || [Layout::OPEN, Layout::WALL].contains(&symbol))
                {
                    let symbol = Name::from(symbol.to_string());
                    let hint = format!(
                        "define it: `terrain.NAME.symbol = \"{symbol}\"`; marks are capitals and digits"
                    );
                    return refuse(bytes, format!("no terrain has the symbol `{symbol}`"), &hint);
                }
                symbols.push(symbol);
                ground.push(terrain.map(|terrain| terrain as u16));
            }
            match symbols.len() - before {
                length if before == 0 => width = length,
                length if length == width || length == 0 => {}
                length => {
                    let message = format!("this row has {length} tiles, and the first has {width}");
                    return refuse(
                        start..start + line.trim_end().len(),
                        message,
                        "fill it out with `.` or `#`",
                    );
                }
            }
            start += line.len();
        }
        if width == 0 {
            return refuse(0..0, "this grid has no tiles".into(), "draw its rows, as in \"A..B\"");
        }
        let tiling = match self.neighbours {
            Some(6) => Tiling::Six,
            Some(8) => Tiling::Eight,
            _ => Tiling::Four,
        };
        let grid = Grid { width: width as u16, height: (symbols.len() / width) as u16, tiling };
        Some((Layout::of_grid(grid, symbols), ground))
    }
}

impl Zones {
    fn lay_out(&self, terrains: &[Terrain], linker: &mut Linker) -> LaidOut {
        let (mut keys, mut names) = (IndexSet::new(), Vec::new());
        let mut number = |zone: Label| {
            let name = linker.name(zone);
            let (number, is_new) = keys.insert_full(name.as_str().trim().to_lowercase());
            names.extend(is_new.then_some(name));
            number
        };
        let own: Vec<_> = self.0.iter().map(|zone| number(zone.0)).collect();
        let pairs = own
            .iter()
            .zip(&self.0)
            .flat_map(|(&own, zone)| zone.1.iter().map(move |&it| (own, it)));
        let links: Vec<_> = pairs.map(|(own, neighbour)| [own, number(neighbour)]).collect();
        if !(1..=MOST_ZONES).contains(&names.len()) {
            linker.refuse(
                "a map has from 1 zone to the limit of 250",
                "for more places, use a `grid`",
            );
            return None;
        }
        let terrain =
            |zone: &Name| terrains.iter().position(|it| is_same(it.name.as_str(), zone.as_str()));
        let ground = names.iter().map(|zone| terrain(zone).map(|at| at as u16)).collect();
        Some((Layout::of_zones(names, &links), ground))
    }
}
