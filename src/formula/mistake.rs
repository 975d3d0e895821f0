//! What is wrong with the text of a formula.

use std::ops::Range;

use crate::base::Diagnostic;

/// What is wrong with a formula, and where in its text.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub problem: Diagnostic,
    pub place: Range<usize>,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>, hint: &str, place: Range<usize>) -> Self {
        Self { problem: Diagnostic::error(message).hint(hint), place }
    }
}
