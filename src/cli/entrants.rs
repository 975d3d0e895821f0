//! The roster of a command that loads it again for every change of the rules.

use std::path::Path;

use crate::base::error::Result;
use crate::base::source::Source;
use crate::input::file::read_bytes;
use crate::scenario::{Loader, Roster};

pub(super) struct Entrants<'p> {
    path: &'p Path,
    /// All of standard input, if that is where it comes from.
    piped: Option<Vec<u8>>,
}

impl<'p> Entrants<'p> {
    pub fn open(path: &'p Path) -> Result<Self> {
        let read = || read_bytes("<stdin>", std::io::stdin().lock(), Source::LIMIT);
        Ok(Self { path, piped: (path == "-").then(read).transpose()? })
    }

    /// The file to load, if the entrants are its characters or its classes.
    pub fn scenario(&self) -> Option<&'p Path> {
        Loader::is_scenario(self.path).then_some(self.path)
    }

    pub fn roster(&self, loader: &Loader) -> Result<Roster> {
        match &self.piped {
            Some(csv) => loader.csv_roster("<stdin>", &csv[..]),
            None if self.scenario().is_some() => loader.roster(),
            None => loader.open_roster(self.path),
        }
    }
}

/// What a report calls the roster at `path`.
pub(super) fn title(path: &Path) -> String {
    if path == "-" { "A roster".into() } else { path.display().to_string() }
}
