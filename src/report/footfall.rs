//! The heat maps of where each team stands and falls.

use super::document::{
    Axis, Colour, Figure, Heat, Lattice, Scale, Section, Side, Tiles, Unit, short,
};
use super::numbers::figure;
use super::runs::palette;
use crate::analysis::{MapSummary, PlaceSummary, Simulation, TeamPlaces};

const MOST_MAPS: usize = 6;
const MOST_TEAMS: usize = 4;

type Count = fn(&PlaceSummary) -> f64;

const TURNS: Count = |place| place.turns;
const FALLS: Count = |place| place.falls;

/// A section for each map that was fought on. `noun` is what one run is called.
pub(super) fn footfall(result: &Simulation, noun: &str) -> impl Iterator<Item = Section> {
    let palette = palette(result.outcomes.iter().map(|one| &one.name));
    let maps = result.maps.iter().filter(|map| !map.teams.is_empty());
    maps.take(MOST_MAPS).map(move |map| {
        let which = map.encounter.map(|number| format!(" in encounter {number}"));
        let section = format!("Where each team stands and falls{}", which.unwrap_or_default());
        if map.ground.width() == 0 {
            let counts = [(TURNS, "turns ended"), (FALLS, "falls")];
            let heats =
                counts.map(|(count, what)| zones(map, count, format!("{what} in a {noun}")));
            return Section::new(section).figures(heats.into_iter().flatten());
        }
        let teams = map.teams.iter().take(MOST_TEAMS);
        Section::new(section)
            .note(
                "The deeper a tile’s colour, the more turns end there. Rings are where they fall.",
            )
            .note("Walls are solid, and terrain has a dashed edge.")
            .showing(MOST_TEAMS, map.teams.len(), "first teams")
            .figures(teams.map(|team| grid(map, team, palette.colour(&team.name), noun)))
    })
}

fn most(team: &TeamPlaces, count: Count) -> f64 {
    team.places.iter().map(count).fold(0.0, f64::max)
}

fn grid(map: &MapSummary, team: &TeamPlaces, colour: Colour, noun: &str) -> Figure {
    let ground = &map.ground;
    let lattice = Lattice { columns: ground.width(), rows: ground.rows.len(), hexes: ground.hexes };
    let path = |is_drawn: fn(char) -> bool| {
        lattice.path(ground.symbols().enumerate().filter(|it| is_drawn(it.1)).map(|it| it.0))
    };
    let shares = |count: Count| {
        let (most, places) = (most(team, count), team.places.iter().filter(|it| count(it) > 0.0));
        places.map(|it| (it.place as usize, count(it) / most)).collect::<Vec<_>>()
    };
    let falls = match most(team, FALLS) {
        0.0 => "None fell.".into(),
        most => format!("The widest ring: {} falls.", figure(most)),
    };
    Figure::Tiles(Tiles {
        caption: short(&team.name),
        key: format!(
            "The deepest colour: {} turns in a {noun}. {falls}",
            figure(most(team, TURNS))
        ),
        colour,
        lattice,
        open: path(|_| true),
        solid: path(|symbol| symbol == '#'),
        dashed: path(|symbol| !matches!(symbol, '#' | '.')),
        shades: lattice.shades(&shares(TURNS)),
        rings: lattice.rings(&shares(FALLS)),
    })
}

/// `None` if there was nothing to count.
fn zones(map: &MapSummary, count: Count, label: String) -> Option<Figure> {
    let most = map.teams.iter().map(|team| most(team, count)).fold(0.0, f64::max);
    let teams = map.teams.iter().map(|team| team.name.to_string()).collect();
    let zones = map.ground.zones.iter().map(ToString::to_string).collect();
    let sides =
        [("team", teams), ("zone", zones)].map(|(it, names)| Side { label: it.into(), names });
    let value = |team: usize, zone: usize| {
        let place = map.teams[team].places.iter().find(|it| it.place as usize == zone);
        Some(place.map_or(0.0, count))
    };
    (most > 0.0).then(|| {
        let scale = Scale::rising(Axis::round(label, Unit::Number, [0.0, most]));
        Figure::Heat(Heat::new(scale, &sides, value, figure))
    })
}
