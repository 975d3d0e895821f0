//! Input text, and places in it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use crate::base::text::Name;

/// A named piece of input: a file, a built-in scenario or a command-line argument.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Which sheet of a workbook it is.
    pub sheet: OnceLock<Name>,
    /// Where each line starts, once a message has asked.
    lines: OnceLock<Vec<u32>>,
    /// If it is a table: where the cells that have been read start and end, and their names.
    cells: Mutex<BTreeMap<u32, (u32, CellName)>>,
    /// And for each column, what to do if many of its cells fail.
    remedies: OnceLock<Vec<Option<String>>>,
}

/// Which cell of a table. It prints as a spreadsheet has it: `cell C7`.
#[derive(Clone, Debug)]
pub(crate) struct CellName {
    /// From 1.
    pub row: u32,
    /// From 0.
    pub column: usize,
    /// The column's heading as a key, and as it was written.
    pub heading: Name,
    pub written: Name,
    pub sheet: Option<Name>,
    /// What separates the cells of its table, and the first row there that sums up others.
    pub separator: u8,
    pub summary: Option<u32>,
}

impl CellName {
    /// `C7`.
    pub fn address(&self) -> String {
        format!("{}{}", Self::letters(self.column), self.row)
    }

    /// What a spreadsheet calls a column.
    pub fn letters(column: usize) -> String {
        let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        letters.iter().rev().collect()
    }
}

impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cell {}", self.address())?;
        self.sheet.iter().try_for_each(|sheet| write!(f, " of the sheet `{sheet}`"))
    }
}

impl Source {
    /// Whether it is one of the files of definitions that come with the library.
    pub fn is_built_in(&self) -> bool {
        self.name.starts_with("<built-in")
    }

    /// Whether it is the value of a flag, such as `--set`.
    pub fn is_a_flag(&self) -> bool {
        self.name.starts_with("--")
    }

    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), ..Self::default() })
    }

    pub fn offer_remedies(&self, by_column: Vec<Option<String>>) {
        _ = self.remedies.set(by_column);
    }

    pub fn remedy(&self, column: usize) -> Option<&str> {
        self.remedies.get()?.get(column)?.as_deref()
    }

    /// The number, from 1, of the line that has the byte `at`, and where that line starts.
    pub fn line(&self, at: usize) -> (usize, usize) {
        let starts = self.lines.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            [0].into_iter().chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= at);
        (line, starts[line - 1] as usize)
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: Arc::clone(self), start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }
}

/// A stretch of a [`Source`]. The default is in no file.
#[derive(Clone, Default)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    /// All of some text that is in no file, such as an argument. Messages say that it is from `origin`.
    pub fn typed(origin: &str, text: &str) -> Self {
        Source::new(origin, text).whole()
    }

    pub fn shares_source(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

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

    /// Says that this is a cell of a table.
    pub fn name_cell(&self, name: CellName) {
        if let Ok(mut cells) = self.source.cells.lock() {
            cells.insert(self.start, (self.end, name));
        }
    }

    /// The cell that this is in.
    pub fn cell(&self) -> Option<CellName> {
        let cells = self.source.cells.lock().ok()?;
        let (_, (end, name)) = cells.range(..=self.start).next_back()?;
        (self.end <= *end).then(|| name.clone())
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.shares_source(other) && self.start <= other.start && other.end <= self.end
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
