//! The kinds of output, and whether a file that is there already is of the same kind.

use std::fs::File;
use std::io::Read;
use std::path::Path;

#[derive(Clone, Copy)]
pub(in crate::cli) enum Kind {
    Csv,
    Html,
    Svg,
}

impl Kind {
    /// Whether a file is an earlier output of this kind, or could be. Its name may vouch for any
    /// text; without that, it must start as such an output does.
    pub(super) fn has(self, path: &Path) -> bool {
        let mut start = Vec::new();
        if File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start)).is_err() {
            return false;
        }
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (text, ..) = encoding_rs::UTF_8.decode(&start);
        let text = text.trim_start();
        let is_page = text.get(..14).is_some_and(|it| it.eq_ignore_ascii_case("<!doctype html"));
        match self {
            _ if text.is_empty() => true,
            _ if text.contains('\0') => false,
            Self::Html => is_page || ending == "html" || ending == "htm",
            Self::Svg => text.starts_with("<svg") || ending == "svg" && !is_page,
            Self::Csv if ending == "csv" => !is_page,
            Self::Csv => is_csv(text),
        }
    }

    pub(super) fn refusal(self) -> &'static str {
        match self {
            Self::Csv => "it would replace a file that is not CSV",
            Self::Html => "it would replace a file that is not HTML",
            Self::Svg => "it would replace a file that is not SVG",
        }
    }
}

/// Whether text starts with rows of several cells, all as long, and with no space after a comma.
fn is_csv(text: &str) -> bool {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let is_row =
        |row: csv::StringRecord| row.len() > 1 && !row.iter().any(|it| it.starts_with(' '));
    !text.starts_with(['<', '{', '[', '#'])
        && reader.records().take(3).all(|row| row.is_ok_and(is_row))
}
