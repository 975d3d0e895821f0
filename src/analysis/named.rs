//! Asking a result for one of its parts by name, so that a slip of the pen is no quiet 0.

use crate::base::{Diagnostic, Name, Result, fold};

/// The value that goes with `name`, in any letter case. `kind` is what an error calls it.
pub(super) fn named<'n, T>(
    kind: &str,
    name: &str,
    all: impl Iterator<Item = (&'n Name, T)> + Clone,
) -> Result<T> {
    let found = all.clone().find(|(known, _)| fold(known.as_str()) == fold(name));
    let unknown = || Diagnostic::unknown(kind, name, all.map(|(known, _)| known.as_str())).into();
    found.map(|(_, value)| value).ok_or_else(unknown)
}

/// The probability of an outcome, which is 0 for those that are `unlisted`.
pub(super) fn probability<'n>(
    outcome: &str,
    listed: impl Iterator<Item = (&'n Name, f64)> + Clone,
    unlisted: &'n [Name],
) -> Result<f64> {
    named("outcome", outcome, listed.chain(unlisted.iter().map(|name| (name, 0.0))))
}
