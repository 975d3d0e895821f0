//! The TOML that is built into the library.

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("builtin/", $folder, $name, ".toml")))),*]
    };
}

/// The classes, items and ingredients that every file can use.
pub(crate) const WORLD: &[(&str, &str)] =
    files!("world/": "adventurers" "heroes" "monsters" "brewing");

/// The files of definitions that `include` and `--rules` can name in place of a file.
pub(crate) const LIBRARIES: &[(&str, &str)] = files!("": "d20");

/// The scenarios that can be named in place of a file.
pub(crate) const SCENARIOS: &[(&str, &str)] = files!("":
    "duel" "heroes-v-ogres" "survival" "potions" "party" "arena" "dungeon"
    "adventuring-day" "crystal-cave" "barnyard" "card-boss" "volley" "beast-league"
    "river-crossing" "dragons-lair"
    "bell-tower" "ten-floors"
);
