//! Any bytes as a roster: they are read and, if that succeeds, fight a ladder of short duels.

#![no_main]

use std::sync::LazyLock;

use tiltyard::{Loader, Result, Rules};

static LOADER: LazyLock<Loader> =
    LazyLock::new(|| Loader::new(&Rules::standard()).set("round_limit", "5").unwrap());

fn attempt(csv: &[u8]) -> Result<String> {
    let roster = LOADER.csv_roster("fuzz.csv", csv)?;
    roster.tournament().run()?;
    Ok(roster.warnings().iter().map(ToString::to_string).collect())
}

libfuzzer_sys::fuzz_target!(|csv: &[u8]| {
    attempt(csv).unwrap_or_else(|error| error.to_string());
});
