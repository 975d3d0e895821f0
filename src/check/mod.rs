//! Finds all that would stop a file from being used, without fighting.

pub(crate) mod verify;

use crate::base::{Diagnostic, Result};
use crate::scenario::{Loader, Roster};

impl Loader {
    /// Checks all that has been read, whether it is a scenario or only definitions and characters,
    /// and returns the warnings. The error has every problem, and not just the first.
    ///
    /// It also checks that no mechanic of the rules changes state that it has not registered.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let file = "[class.imp]\nhelth = 3\nmelee = '2d'";
    /// let error = Loader::new(&Rules::standard()).text("imp.toml", file)?.check().unwrap_err();
    /// assert_eq!(error.diagnostics().len(), 2);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn check(&self) -> Result<Vec<Diagnostic>> {
        let warnings = if self.has_mode() {
            self.scenario()?.warnings().to_vec()
        } else {
            let warnings = self.roster_of_part()?.check()?;
            let idle: Vec<_> = self.idle_without_mode().collect();
            let is_new = |one: &&Diagnostic| idle.iter().all(|told| told.place() != one.place());
            warnings.iter().filter(is_new).chain(&idle).cloned().collect()
        };
        self.linker().whole_ruleset().playbook(&[])?;
        Ok(warnings)
    }
}

impl Roster {
    /// Checks that every entrant can start a tournament with seed 0, and returns the warnings.
    pub fn check(&self) -> Result<Vec<Diagnostic>> {
        self.tournament().muster()?;
        Ok(self.warnings().to_vec())
    }
}
