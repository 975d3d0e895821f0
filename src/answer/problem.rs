//! Errors and warnings as data, for an editor or a script.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Diagnostic;

/// An error or a warning.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Problem {
    /// All of it, as the command line prints it.
    text: String,
    message: String,
    help: Option<String>,
    is_warning: bool,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    /// Where in the file it starts and ends.
    bytes: Option<[usize; 2]>,
}

impl From<&Diagnostic> for Problem {
    fn from(problem: &Diagnostic) -> Self {
        let place = problem.place();
        Self {
            text: problem.to_string(),
            message: problem.message().into(),
            help: problem.help().map(String::from),
            is_warning: problem.is_warning(),
            file: place.map(|place| place.0.into()),
            line: place.map(|place| place.1),
            column: place.map(|place| place.2),
            bytes: problem.range().map(|range| [range.start, range.end]),
        }
    }
}
