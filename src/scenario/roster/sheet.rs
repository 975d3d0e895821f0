//! Finds the table in a CSV file as people really save it: its separator, and its header below
//! whatever title or `sep=` line stands above.

use std::sync::Arc;

use csv::{ByteRecord, Reader, ReaderBuilder};

use crate::error::{Diagnostic, Result};
use crate::source::{Source, Span};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How many rows above the header are looked through.
const MOST_TITLE_ROWS: usize = 100;

/// The rows of a CSV file, one at a time.
pub(super) struct Sheet<'s> {
    source: &'s Arc<Source>,
    reader: Reader<&'s [u8]>,
    record: ByteRecord,
    pub separator: u8,
}

impl<'s> Sheet<'s> {
    fn new(source: &'s Arc<Source>, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self {
            source,
            reader: builder.from_reader(source.text.as_bytes()),
            record: ByteRecord::new(),
            separator,
        }
    }

    /// The sheet at its header: of the first rows that have a cell `name`, the one with most cells.
    pub fn at_header(source: &'s Arc<Source>) -> Result<Self> {
        let header = |separator| {
            let mut sheet = Self::new(source, separator);
            let is_header = |sheet: &Self| {
                (0..sheet.width()).any(|at| sheet.cell(at).eq_ignore_ascii_case("name"))
            };
            let found = (0..MOST_TITLE_ROWS).any(|_| sheet.advance() && is_header(&sheet));
            found.then_some(sheet)
        };
        SEPARATORS.into_iter().rev().filter_map(header).max_by_key(Self::width).ok_or_else(|| {
            let start = source.text.len() - source.text.trim_start().len();
            Diagnostic::error("this roster has no `name` column")
                .at(&source.span(start..source.text.len()))
                .hint("start it with a header such as `name,class,level,strength,speed,power`")
                .into()
        })
    }

    /// Moves to the next row that is not empty. False at the end.
    #[inline]
    pub fn advance(&mut self) -> bool {
        // Reading from memory, with rows of any length, cannot fail.
        while self.reader.read_byte_record(&mut self.record).unwrap_or(false) {
            if (0..self.width()).any(|at| !self.cell(at).is_empty()) {
                return true;
            }
        }
        false
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// A cell's text, without the space around it. A row that is short ends in empty cells.
    #[inline]
    pub fn cell(&self, at: usize) -> &str {
        let cell = std::str::from_utf8(self.bytes(at)).unwrap_or_default().trim();
        // After a separator and a space, the CSV reader leaves the quotes on.
        let spaced = self.bytes(at).first().is_some_and(u8::is_ascii_whitespace);
        let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        unquoted.filter(|_| spaced).map_or(cell, str::trim)
    }

    #[inline]
    pub fn bytes(&self, at: usize) -> &[u8] {
        self.record.get(at).unwrap_or_default()
    }

    /// The row as it is written.
    fn row(&self) -> Span {
        let start = self.record.position().map_or(0, |position| position.byte() as usize);
        let row = self.source.span(start..self.reader.position().byte() as usize);
        let text = row.text().trim_start_matches(['\r', '\n']);
        self.source.span(row.range().end - text.len()..row.range().end)
    }

    /// The number of the row's last line, from 1.
    #[inline]
    pub fn line(&self) -> u32 {
        let position = self.reader.position();
        let last =
            (position.byte() as usize).checked_sub(1).map(|at| self.source.text.as_bytes()[at]);
        position.line() as u32 - u32::from(last == Some(b'\n'))
    }

    /// Where a cell is written.
    pub fn span(&self, at: usize) -> Span {
        let row = self.row();
        let (text, mut quoted) = (row.text().trim_end_matches(['\r', '\n']), false);
        let mut cells = text.split(|c| {
            quoted ^= c == '"';
            c == char::from(self.separator) && !quoted
        });
        let cell = cells.nth(at).unwrap_or(&text[text.len()..]).trim();
        let start = row.range().start + (cell.as_ptr().addr() - text.as_ptr().addr());
        self.source.span(start..start + cell.len())
    }
}
