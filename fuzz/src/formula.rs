//! Any text as a formula: it is parsed and, if it loads, worked out in a short duel.

#![no_main]

use std::sync::LazyLock;

use tiltyard::{Loader, Result, Rules};

const DUEL: &str = r#"
    mode = "duel"
    round_limit = 2
    stats = { level = 3, zero = 0 }
    status.poison.turns = 2
    function."twice(x)" = "x + x"
    map.zones = ["near", "far"]
    class.both = { health = 9, at = "near", decks.luck = [0, 1], formulas.cut = "d4 + level" }
    character = [{ name = "A", class = "both" }, { name = "B", class = "both" }]
"#;

static LOADER: LazyLock<Loader> =
    LazyLock::new(|| Loader::new(&Rules::standard()).text("duel", DUEL).unwrap());

fn attempt(formula: &str) -> Result<String> {
    Ok(LOADER.clone().set("character.A.melee", formula)?.scenario()?.run(1)?.to_string())
}

libfuzzer_sys::fuzz_target!(|formula: &str| {
    attempt(formula).unwrap_or_else(|error| error.to_string());
});
