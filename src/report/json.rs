//! Results as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::steers_terminal;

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
    serde_json::to_writer_pretty(Harmless(out), &Versioned { version: VERSION, result })?;
    writeln!(out)
}

/// Escapes what JSON allows in a string, but a terminal would obey. Strings come in whole characters.
struct Harmless<'w, W>(&'w mut W);

impl<W: Write> Write for Harmless<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            return self.0.write(bytes);
        }
        String::from_utf8_lossy(bytes).chars().try_for_each(|c| match steers_terminal(c) {
            true => write!(self.0, "\\u{:04x}", u32::from(c)),
            false => write!(self.0, "{c}"),
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
