//! Loads scenarios from text.

use tiltyard::{Loader, Rules, Scenario};

/// A scenario with the standard rules, which must load.
#[track_caller]
pub fn scenario(toml: &str) -> Scenario {
    Loader::new(&Rules::standard()).text("test.toml", toml).unwrap().scenario().unwrap()
}
