//! Commands that a user can paste into a shell.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::report::quote;

static TYPED: OnceLock<Vec<OsString>> = OnceLock::new();

/// Keeps the command line. Under an interpreter, the process's own has other words before it.
pub(in crate::cli) fn remember(words: Vec<OsString>) {
    _ = TYPED.set(words);
}

/// The command line, from the program's name on.
pub(in crate::cli) fn typed() -> impl Iterator<Item = OsString> {
    TYPED.get().into_iter().flatten().cloned()
}

/// The name that this program was started by, which a binary with rules of its own chooses.
pub(in crate::cli) fn program() -> String {
    let invoked = typed().next().map(PathBuf::from);
    let name = invoked.as_deref().and_then(Path::file_stem);
    name.map_or("tiltyard".into(), |name| name.to_string_lossy().into_owned())
}

/// A command of this program, quoted so that a shell takes each word whole.
pub(in crate::cli) fn command_line(words: impl IntoIterator<Item = String>) -> String {
    [program()].into_iter().chain(words).map(quote).collect::<Vec<_>>().join(" ")
}
