//! Commands that a user can paste into a shell.

use std::path::{Path, PathBuf};

use crate::report::quote;

/// The name that this program was started by, which a binary with rules of its own chooses.
pub(in crate::cli) fn program() -> String {
    let invoked = std::env::args_os().next().map(PathBuf::from);
    let name = invoked.as_deref().and_then(Path::file_stem);
    name.map_or("tiltyard".into(), |name| name.to_string_lossy().into_owned())
}

/// A command of this program, quoted so that a shell takes each word whole.
pub(in crate::cli) fn command_line(words: impl IntoIterator<Item = String>) -> String {
    [program()].into_iter().chain(words).map(quote).collect::<Vec<_>>().join(" ")
}
