//! What a report tells that its result does not know.

use super::document::Example;
use crate::base::Diagnostic;

/// All of it may be left out.
#[derive(Default)]
pub struct Context {
    /// What to call a roster, which has no title of its own.
    pub(crate) title: Option<String>,
    /// The command that gives the same result again.
    pub(crate) command: Option<String>,
    /// The command that narrates a run of the same scenario, short of its seed and trial.
    pub(crate) replay: Option<String>,
    /// How many of a ranking of matchups to show, if not as many as usual.
    pub(crate) top: Option<usize>,
    /// The reader of a page never saw the terminal.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Runs for the reader of a page.
    pub(crate) examples: Vec<Example>,
}

impl Context {
    pub(super) fn roster(&self) -> &str {
        self.title.as_deref().unwrap_or("A roster")
    }
}
