//! Any bytes as a table: they are read as a roster, and included as one kind of definition.

#![no_main]

use std::sync::LazyLock;

use tiltyard::{Loader, Result, Rules};

static LOADER: LazyLock<Loader> = LazyLock::new(|| Loader::new(&Rules::standard()));

const KINDS: [&str; 5] = ["class", "action", "item", "status", "character"];

fn as_roster(loader: &Loader, file: &str) -> Result<String> {
    Ok(loader.open_roster(file)?.warnings().iter().map(ToString::to_string).collect())
}

fn as_include(loader: Loader, file: &str, kind: &str) -> Result<String> {
    let text = format!(
        "mode = 'battle'
        include = [{{ file = '{file}', as = '{kind}' }}]
        character = [{{ name = 'A', health = 1, melee = 'might', stats.might = 1 }}]"
    );
    let scenario = loader.text("fuzz.toml", &text)?.scenario()?;
    Ok(scenario.warnings().iter().map(ToString::to_string).collect())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A workbook is known by its contents, and JSON by its name.
    let file = if matches!(bytes, [b'[' | b'{', ..]) { "fuzz.json" } else { "fuzz.csv" };
    let loader = LOADER.clone().with_file(file, bytes);
    as_roster(&loader, file).unwrap_or_else(|error| error.to_string());
    as_include(loader, file, KINDS[bytes.len() % KINDS.len()])
        .unwrap_or_else(|error| error.to_string());
});
