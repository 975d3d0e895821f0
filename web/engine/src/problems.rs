//! Errors and warnings, with what an editor needs to show them at their place.

use serde_json::json;
use tiltyard::answer::Problem;
use tiltyard::{Diagnostic, Error};
use wasm_bindgen::JsValue;

/// The first few: more would only bury them.
pub fn first(diagnostics: &[Diagnostic]) -> Vec<Problem> {
    const SHOWN: usize = 50;
    diagnostics.iter().take(SHOWN).map(Problem::from).collect()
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
        json!(first(error.diagnostics())).to_string().into()
    }
}
