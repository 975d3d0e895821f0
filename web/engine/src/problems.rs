//! Errors and warnings, with what an editor needs to show them at their place.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;
use tiltyard::{Diagnostic, Error};
use wasm_bindgen::JsValue;

#[derive(Serialize)]
pub struct Problem<'d> {
    warning: bool,
    message: &'d str,
    help: Option<&'d str>,
    file: Option<&'d str>,
    bytes: Option<Range<usize>>,
    /// All of it, as the command line prints it.
    text: String,
}

impl<'d> Problem<'d> {
    /// The first few: more would only bury them.
    pub fn all(diagnostics: &'d [Diagnostic]) -> Vec<Self> {
        const SHOWN: usize = 50;
        let problem = |one: &'d Diagnostic| Self {
            warning: one.is_warning(),
            message: one.message(),
            help: one.help(),
            file: one.place().map(|(file, ..)| file),
            bytes: one.range(),
            text: one.to_string(),
        };
        diagnostics.iter().take(SHOWN).map(problem).collect()
    }
}

/// An error on its way to JavaScript.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(error): Refusal) -> Self {
        json!(Problem::all(error.diagnostics())).to_string().into()
    }
}
