//! Any text as a scenario: it is loaded and, if that succeeds, narrated for a while. If that was the
//! whole of it, and it is small, the shortcuts must change none of a few trials.

#![no_main]

use std::sync::LazyLock;

use tiltyard::{Error, Loader, Result, Rules};

static LOADER: LazyLock<Loader> = LazyLock::new(|| Loader::new(&Rules::standard()));

fn attempt(text: &str) -> Result<String> {
    let scenario = LOADER.clone().text("fuzz.toml", text)?.scenario()?;
    let mut story: String = scenario.warnings().iter().map(ToString::to_string).collect();
    // Planning ahead can rightly take minutes.
    if ["best", "lookahead"].iter().any(|policy| text.to_lowercase().contains(policy)) {
        return Ok(story);
    }
    let mut events = 0..200;
    scenario.narrate(1, |event| {
        story += &event.to_string();
        events.next().map(drop).ok_or_else(|| Error::new("that is enough"))
    })?;
    if story.len() < 3_000 {
        let difference = scenario.verify(3).err().map(|error| error.to_string());
        assert_eq!(difference.filter(|error| error.contains("the shortcuts change")), None);
    }
    Ok(story)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    attempt(text).unwrap_or_else(|error| error.to_string());
});
