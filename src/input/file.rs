//! Reading a user's file as text, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Diagnostic, Result, Source};

impl Source {
    /// The most bytes in a scenario or a file of rolls.
    pub const LIMIT: u64 = 16 << 20;

    pub fn open(path: &Path, limit: u64) -> Result<Arc<Self>> {
        Self::decode(path.display().to_string(), open_bytes(path, limit)?)
    }

    pub fn decode(name: String, bytes: Vec<u8>) -> Result<Arc<Self>> {
        let (text, malformed) = match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => (text, false),
            other => {
                let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
                let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
                (text.into_owned(), malformed)
            }
        };
        let source = Self::new(name, with_line_feeds(text));
        let fault = malformed.then(|| source.text.find(char::REPLACEMENT_CHARACTER)).flatten();
        let Some(at) = fault else { return Ok(source) };
        let problem = source.span(at..at + 1).error(format!("`{}` is not UTF-8 text", source.name));
        Err(problem.hint("save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")").into())
    }

    /// What a JSON parser says is wrong with it, and the byte at which.
    pub fn json_fault(&self, error: &serde_json::Error) -> (String, usize) {
        let above = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = (above.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let message = error.to_string();
        (message.rsplit_once(" at line ").map_or(&*message, |it| it.0).into(), at)
    }
}

pub(crate) fn open_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    read_bytes(&name, File::open(path).map_err(|error| unreadable(&name, &error))?, limit)
}

pub(crate) fn read_bytes(name: &str, input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > limit { Err(too_large(name, limit).into()) } else { Ok(bytes) }
}

/// Ends with LF each line that a lone CR ends, as old Mac programs write them. CR CR LF, which Python
/// can write on Windows, ends one line.
fn with_line_feeds(text: String) -> String {
    if text.match_indices('\r').all(|(at, _)| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{name}`: {error}"))
        .hint("check the path, and that it is a file you may read")
}

pub(crate) fn too_large(name: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is larger than the limit of {} MiB", limit >> 20))
        .hint("check that it is the right file, or split it")
}
