//! Changes some cells in the text of a table, and no other byte.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Rows;
use super::cells::{self, Cell};
use crate::base::{CellName, Source, inert};
use crate::input::document::{Node, Value};

/// A table as it was read, and what is to change in it.
pub(crate) struct Revision {
    source: Arc<Source>,
    separator: u8,
    /// By row and column.
    changes: BTreeMap<(u32, usize), Vec<Change>>,
}

/// A new value for a cell.
pub(crate) struct Change {
    pub value: Node,
    /// Where the old value is written, if it is only one of those in a cell of TOML.
    pub part: Option<Range<usize>>,
}

/// A stretch of the table's text, and what takes its place.
type Splice = (Range<usize>, String);

impl Revision {
    /// `cell` is any of those in `source`.
    pub fn new(source: &Arc<Source>, cell: &CellName) -> Self {
        Self { source: Arc::clone(source), separator: cell.separator, changes: BTreeMap::new() }
    }

    /// False if that place is to have another value already.
    pub fn put(&mut self, cell: &CellName, change: Change) -> bool {
        let changes = self.changes.entry((cell.row, cell.column)).or_default();
        let overlaps = |earlier: &&Change| match (&earlier.part, &change.part) {
            (Some(a), Some(b)) => a.start < b.end && b.start < a.end,
            _ => true,
        };
        if let Some(earlier) = changes.iter().find(overlaps) {
            return earlier.value.to_string() == change.value.to_string();
        }
        changes.push(change);
        changes.sort_by_key(|change| change.part.as_ref().map(|part| part.start));
        true
    }

    /// The text of the table's `file` with the changes. `None` if the file is no longer what was read.
    pub fn in_place(&self, file: &str) -> Option<String> {
        let text = &self.source.text;
        (Source::decode(String::new(), file.into()).ok()?.text == *text).then_some(())?;
        // What was read has no byte-order mark, and may have one byte for each CRLF.
        let body = file.strip_prefix('\u{feff}').unwrap_or(file);
        let shortened = body.match_indices("\r\n").filter(|_| body.len() > text.len());
        let feeds: Vec<_> = shortened.enumerate().map(|(earlier, (at, _))| at - earlier).collect();
        let place = |at| file.len() - body.len() + at + feeds.partition_point(|&feed| feed < at);
        let splices = self.splices(false).into_iter();
        Some(spliced(file, splices.map(|(old, new)| (place(old.start)..place(old.end), new))))
    }

    /// The table with the changes, for a spreadsheet to open. None of its text becomes a formula there.
    pub fn copy(&self) -> String {
        let text = spliced(&self.source.text, self.splices(true));
        // Without the mark, Excel does not take it for UTF-8.
        if text.is_ascii() { text } else { format!("\u{feff}{text}") }
    }

    fn rows(&self) -> Rows<'_> {
        Rows::bare(&self.source, self.separator, self.source.text.len())
    }

    fn splices(&self, is_copy: bool) -> Vec<Splice> {
        let (mut rows, mut splices, mark) = (self.rows(), Vec::new(), self.decimal_mark());
        while rows.next_filled() {
            let row = rows.number();
            let last = self.changes.range((row, 0)..(row + 1, 0)).next_back();
            for at in 0..rows.width().max(last.map_or(0, |((_, column), _)| column + 1)) {
                let changes = self.changes.get(&(row, at));
                let text = changes.map_or(rows.cell(at).into(), |it| changed(&rows, at, it, mark));
                let text = if is_copy { self.as_text(text) } else { text };
                if at >= rows.width() {
                    let cell = self.quoted(text);
                    splices.push((rows.span(at).range(), format!("{}{cell}", rows.separator())));
                } else if text != rows.cell(at) {
                    splices.push(self.replacement(&rows, at, text));
                }
            }
        }
        splices
    }

    /// A cell keeps the quotes that it has, and gets them if it needs them.
    fn replacement(&self, rows: &Rows, at: usize, text: String) -> Splice {
        let (inside, cell) = (rows.exact_span(at), self.quoted(text.clone()));
        let has_inside = !inside.text().is_empty() && Arc::ptr_eq(&inside.source, &self.source);
        if has_inside && cell == text {
            (inside.range(), text)
        } else {
            (rows.span(at).range(), cell)
        }
    }

    fn quoted(&self, text: String) -> String {
        match text.contains([self.separator.into(), '"', '\r', '\n']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    }

    fn as_text(&self, cell: String) -> String {
        let is_number = matches!(cells::read(&cell, self.separator), Cell::Number(_));
        if is_number || cell.len() < 2 { cell } else { inert(&cell) }
    }

    fn decimal_mark(&self) -> &'static str {
        let mut rows = self.rows();
        while rows.next_filled() {
            if (0..rows.width()).any(|at| rows.cell(at).contains(',') && rows.has_number(at)) {
                return ",";
            }
        }
        "."
    }
}

/// The splices are in order.
fn spliced(text: &str, splices: impl IntoIterator<Item = Splice>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (old, new) in splices {
        result.extend([&text[copied..old.start], &new]);
        copied = old.end;
    }
    result + &text[copied..]
}

fn changed(rows: &Rows, at: usize, changes: &[Change], mark: &str) -> String {
    let old = rows.cell(at);
    if let [Change { value, part: None }] = changes {
        return written(value, old, mark);
    }
    let start = rows.exact_span(at).range().start;
    let splice = |Change { value, part }: &Change| {
        let part = part.as_ref()?;
        let inside = part.start.checked_sub(start)?..part.end - start;
        old.get(inside.clone()).map(|_| (inside, value.to_string()))
    };
    spliced(old, changes.iter().filter_map(splice))
}

/// A value as a cell, in the manner of the `old` one.
fn written(value: &Node, old: &str, mark: &str) -> String {
    let is_bare = |item: &Node| {
        item.number().is_some()
            || item.name().is_ok_and(|it| !it.as_str().contains([',', ';', '|', '+']))
    };
    match &value.value {
        _ if let Some(value) = value.number() => number(value, old, mark),
        Value::Text(text) => text.as_str().into(),
        Value::List(items)
            if !items.is_empty() && !old.starts_with('[') && items.iter().all(is_bare) =>
        {
            items.iter().map(|item| written(item, "", ".")).collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}

fn number(value: f64, old: &str, mark: &str) -> String {
    // As in `70 %`, or a save of `4+`.
    let unit = &old[old.trim_end_matches(['%', '+']).trim_end().len()..];
    let (value, unit) = match unit.trim() {
        "%" => (format!("{value}e2").parse().unwrap_or(value * 100.0), unit),
        "+" if value.fract() == 0.0 && value >= 0.0 => (value, unit),
        _ => (value, ""),
    };
    let digits = value.to_string();
    let padding = if cells::could_group_thousands(&digits, '.') { "0" } else { "" };
    format!("{}{padding}{unit}", digits.replace('.', mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_written_as_its_cell_had_it_and_is_never_in_doubt() {
        assert_eq!(number(0.57, "70 %", "."), "57 %");
        assert_eq!(number(0.125, "7%", ","), "12,5%");
        assert_eq!(number(3.0, "4+", "."), "3+");
        assert_eq!(number(1.125, "1", "."), "1.1250");
        assert_eq!(number(-2.0, "", ","), "-2");
    }
}
