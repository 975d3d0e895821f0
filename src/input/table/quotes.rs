//! Quotes as people type them. The CSV reader knows no quote after a space, and lets one that is
//! never closed swallow the rest of the file.

use std::borrow::Cow;

/// Text that is ready for the CSV reader, with every cell where it was.
pub(super) struct Tidied<'t> {
    pub bytes: Cow<'t, [u8]>,
    /// Where the first quote stands that opens a cell and does not close it.
    pub unclosed: Option<usize>,
}

/// Moves each opening quote in front of the spaces before it.
pub(super) fn tidy(text: &str, separator: u8) -> Tidied<'_> {
    let separator = char::from(separator);
    let is_space = |c| c != separator && matches!(c, ' ' | '\t');
    let ends_cell = [separator, '\r', '\n'];
    let quote_from = |from: usize| text[from..].find('"').map(|at| from + at);

    let (mut bytes, mut next) = (Cow::Borrowed(text.as_bytes()), 0);
    while let Some(open) = quote_from(next) {
        next = open + 1;
        let before = text[..open].trim_end_matches(is_space);
        if !before.is_empty() && !before.ends_with(ends_cell) {
            continue;
        }
        loop {
            let Some(close) = quote_from(next) else {
                return Tidied { bytes, unclosed: Some(open) };
            };
            next = close + 1;
            if !text[next..].starts_with('"') {
                break;
            }
            next += 1;
        }
        // `"Big" Al` is a cell, but a quote far on with text after it belongs to another one.
        let after = text[next..].trim_start_matches(is_space);
        if !after.is_empty()
            && !after.starts_with(ends_cell)
            && text[open..next].contains(ends_cell)
        {
            return Tidied { bytes, unclosed: Some(open) };
        }
        if before.len() < open {
            bytes.to_mut().swap(before.len(), open);
        }
    }
    Tidied { bytes, unclosed: None }
}
