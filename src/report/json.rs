//! Results as JSON.

use std::io::{self, Write};

use serde::Serialize;

/// The version of the JSON that this release writes.
pub(crate) const VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    result: &'a T,
}

/// One object: the version, and then the result's own fields.
pub(crate) fn write(result: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &Versioned { version: VERSION, result })?;
    writeln!(out)
}
