//! What to tell someone whose file is not TOML.

use crate::base::{Diagnostic, Span};

/// The parser's complaint about `place`, with the likeliest remedy.
pub(super) fn explain(complaint: &str, place: &Span) -> Diagnostic {
    if complaint.contains("recursion") {
        return place
            .error("this is nested deeper than the limit of 80 levels")
            .hint("use fewer brackets, or fewer dots in the key");
    }
    let (text, start) = (&place.source.text, place.range().start);
    let before = text[..start].rsplit('\n').next().unwrap_or_default();
    let line = text[start - before.len()..].lines().next().unwrap_or_default();
    let odd_space = line.chars().find(|&c| !c.is_ascii() && c.is_whitespace() || c == '\u{200b}');
    let hint = if place.source.name.to_ascii_lowercase().ends_with(".csv") {
        "a roster goes to `tournament` or `matchups`; a scenario is wanted here".into()
    } else if complaint.contains("duplicate") {
        "remove or rename one; each character has its own `[[character]]` line".into()
    } else if complaint.contains("escape") {
        "write a path with `/`, or put text that has a backslash in 'single quotes'".into()
    } else if let Some(space) = odd_space {
        format!("this line has U+{:04X}, which is no plain space: type it again", u32::from(space))
    } else {
        "lines look like `key = 5`; text and formulas need straight quotes, as in \"2d6\"".into()
    };
    place.error(format!("this is not valid TOML: {complaint}")).hint(hint)
}
