//! The roster of a command that loads it again for every change of the rules.

use std::path::{Path, PathBuf};

use crate::base::{Diagnostic, Result};
use crate::input::document::Quoted;
use crate::scenario::{Loader, Roster};

/// Where a roster's entrants come from, apart from their rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entrants {
    /// The loader's own characters, or else its classes.
    Loaded,
    /// A table; or a scenario, which the loader has read.
    File(PathBuf),
    /// A table that came on standard input.
    Piped(Vec<u8>),
    /// So many, drawn from some classes with a seed.
    Random(usize, Vec<String>, u64),
}

impl Entrants {
    /// The file that the loader must read, if the entrants are its characters or its classes.
    pub fn scenario(&self) -> Option<&Path> {
        self.file().filter(|path| Loader::is_scenario(path))
    }

    /// The file in whose rows they are.
    pub fn table(&self) -> Option<&Path> {
        self.file().filter(|path| !Loader::is_scenario(path))
    }

    /// The entrants under a loader's rules.
    pub fn roster(&self, loader: &Loader) -> Result<Roster> {
        match (self, self.table()) {
            (_, Some(table)) => loader.open_roster(table),
            (Self::Piped(csv), _) => loader.csv_roster("<stdin>", &csv[..]),
            (Self::Random(count, classes, seed), _) => loader.random_roster(*count, classes, *seed),
            _ => loader.roster(),
        }
    }

    /// A loader whose own roster they are, so that paths reach them. A table's rows become characters.
    pub(super) fn with_paths(&self, loader: &Loader) -> Result<Loader> {
        const PIPED: &str = "<stdin>.csv";
        let (loader, table) = match (self, self.table()) {
            (_, Some(table)) => (loader.clone(), table.to_string_lossy()),
            (Self::Piped(csv), _) => (loader.clone().with_file(PIPED, csv), PIPED.into()),
            (Self::Random(..), _) => {
                let problem = Diagnostic::error(
                    "entrants that are drawn at random have no numbers of their own",
                );
                return Err(problem.hint("give their classes as the roster").into());
            }
            _ => return Ok(loader.clone()),
        };
        let file = Quoted(&table);
        loader.text("<roster>", &format!("include = {{ file = {file}, as = 'character' }}"))
    }

    /// What a report calls them.
    pub(crate) fn title(&self) -> String {
        self.file().map_or("A roster".into(), |path| path.display().to_string())
    }

    fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}
