//! Input text, and places in it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Diagnostic, Result};

/// A named piece of input: a file, a built-in scenario or a command-line argument.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The most bytes in a scenario or a file of rolls.
    pub const LIMIT: u64 = 16 << 20;

    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    pub fn open(path: &Path, limit: u64) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        Self::read(name, file, limit)
    }

    pub fn read(name: String, input: impl Read, limit: u64) -> Result<Arc<Self>> {
        let mut bytes = Vec::new();
        input.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
        if bytes.len() as u64 > limit {
            return Err(too_large(&name, limit).into());
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, with_line_feeds(text));
        match malformed.then(|| source.text.find(char::REPLACEMENT_CHARACTER)).flatten() {
            None => Ok(source),
            Some(at) => Err(Diagnostic::error(format!("`{}` is not UTF-8 text", source.name))
                .at(&source.span(at..at + char::REPLACEMENT_CHARACTER.len_utf8()))
                .hint("save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
                .into()),
        }
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: Arc::clone(self), start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }
}

/// Ends with LF each line that a lone CR ends, as old Mac programs write them.
fn with_line_feeds(text: Cow<str>) -> Cow<str> {
    if text.match_indices('\r').all(|(at, _)| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{name}`: {error}"))
        .hint("check the path, and that it is a file you may read")
}

pub(crate) fn too_large(name: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is larger than the limit of {} MiB", limit >> 20))
        .hint("check that it is the right file, or split it")
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.start as usize);
        start..text.ceil_char_boundary(self.end as usize).max(start)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The place of `part` of the string `value` that is written here. Escapes make the two
    /// differ, and then this is the whole span.
    pub fn narrow(&self, value: &str, part: Range<usize>) -> Self {
        match self.text().find(value) {
            Some(offset) => {
                let start = self.range().start + offset;
                self.source.span(start + part.start..start + part.end)
            }
            None => self.clone(),
        }
    }

    pub fn contains(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
            && self.start <= other.start
            && other.end <= self.end
    }

    /// Equal for two spans that start at the same place of the same source.
    pub fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.source) as usize, self.start)
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}[{}..{}]", self.source.name, self.start, self.end)
    }
}
