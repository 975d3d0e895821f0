//! Finds the table in a CSV file as people really save it: its separator, and its header below
//! whatever title or `sep=` line stands above.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::quotes;
use crate::error::{Diagnostic, Result};
use crate::source::{Source, Span};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How many rows and bytes are looked through for the header.
const MOST_TITLE_ROWS: usize = 100;
const MOST_TITLE_BYTES: usize = 1 << 20;

/// The rows of a CSV file, one at a time.
pub(super) struct Sheet<'s> {
    source: &'s Arc<Source>,
    reader: Reader<Cursor<Cow<'s, [u8]>>>,
    record: ByteRecord,
    unclosed_quote: Option<usize>,
    pub separator: u8,
}

/// A row that could be the header.
#[derive(Clone, Copy)]
struct Candidate {
    separator: u8,
    rows_above: usize,
    /// Whether it has all that a header needs, and how many of its cells are filled.
    merit: (bool, usize),
    class_at: Option<usize>,
}

impl<'s> Sheet<'s> {
    /// The rows in the first `length` bytes.
    fn new(source: &'s Arc<Source>, separator: u8, length: usize) -> Self {
        let text = &source.text[..source.text.floor_char_boundary(length)];
        let tidied = quotes::tidy(text, separator);
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self {
            source,
            reader: builder.from_reader(Cursor::new(tidied.bytes)),
            record: ByteRecord::new(),
            unclosed_quote: tidied.unclosed,
            separator,
        }
    }

    /// The sheet at its header. `is_class` tells an entrant above it from a title.
    pub fn at_header(source: &'s Arc<Source>, is_class: impl Fn(&str) -> bool) -> Result<Self> {
        let declared = declared_separator(&source.text);
        let header = (SEPARATORS.into_iter().rev().chain(declared))
            .filter_map(|separator| Self::new(source, separator, MOST_TITLE_BYTES).candidate())
            .max_by_key(|header| header.merit)
            .ok_or_else(|| no_header(source))?;

        let mut sheet = Self::whole(source, header.separator)?;
        for _ in 0..header.rows_above {
            sheet.advance();
            let has_class = header.class_at.is_some_and(|at| is_class(sheet.cell(at)));
            if has_class && 2 * sheet.filled() > header.merit.1 {
                let message = format!("row {} is an entrant above the header", sheet.line());
                let problem = Diagnostic::error(message).at(&sheet.row());
                return Err(problem.hint("move the header back to the top").into());
            }
        }
        sheet.advance();
        Ok(sheet)
    }

    /// The sheet at the first row with the most cells that are headings, if any has one.
    pub fn at_headings(
        source: &'s Arc<Source>,
        is_heading: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>> {
        let mut best = (0, 0, 0);
        for separator in declared_separator(&source.text).into_iter().chain(SEPARATORS) {
            let mut sheet = Self::new(source, separator, MOST_TITLE_BYTES);
            for row in 1..=MOST_TITLE_ROWS {
                let width = if sheet.advance() { sheet.width() } else { 0 };
                let headings = (0..width).filter(|&at| is_heading(sheet.cell(at))).count();
                // A separator that the file does not use leaves a whole row in one cell.
                let is_split = |at| !sheet.cell(at).bytes().any(|it| SEPARATORS.contains(&it));
                if headings > best.0 && (width > 1 || is_split(0)) {
                    best = (headings, separator, row);
                }
            }
        }
        let (1.., separator, rows) = best else { return Ok(None) };
        let mut sheet = Self::whole(source, separator)?;
        (0..rows).for_each(|_| _ = sheet.advance());
        Ok(Some(sheet))
    }

    fn whole(source: &'s Arc<Source>, separator: u8) -> Result<Self, Diagnostic> {
        let sheet = Self::new(source, separator, source.text.len());
        sheet.unclosed_quote.map_or(Ok(sheet), |at| {
            Err(Diagnostic::error("the quote that opens this cell is not closed")
                .at(&source.span(at..at + 1))
                .hint("end the cell with `\"`, and write a quote inside it as `\"\"`"))
        })
    }

    /// The first row that is a header, or else the fullest that at least has a cell `name`.
    fn candidate(mut self) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        for rows_above in 0..=MOST_TITLE_ROWS {
            if best.is_some_and(|best| best.merit.0) || !self.advance() {
                break;
            }
            let merit = (self.is_header(), self.filled());
            if self.find("name").is_some() && best.is_none_or(|best| best.merit < merit) {
                let (separator, class_at) = (self.separator, self.find("class"));
                best = Some(Candidate { separator, rows_above, merit, class_at });
            }
        }
        best
    }

    /// Whether the row has the headings without which nobody could fight.
    pub fn is_header(&self) -> bool {
        self.find("name").is_some() && self.find("class").or(self.find("health")).is_some()
    }

    fn find(&self, heading: &str) -> Option<usize> {
        (0..self.width()).find(|&at| self.cell(at).eq_ignore_ascii_case(heading))
    }

    fn filled(&self) -> usize {
        (0..self.width()).filter(|&at| !self.cell(at).is_empty()).count()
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
        // Files that were joined end to end have byte-order marks inside.
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        std::str::from_utf8(self.bytes(at)).unwrap_or_default().trim_matches(is_space)
    }

    #[inline]
    pub fn bytes(&self, at: usize) -> &[u8] {
        self.record.get(at).unwrap_or_default()
    }

    /// The row as it is written.
    pub fn row(&self) -> Span {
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
        // A quote in the middle of a cell, as in `6'2"`, opens nothing.
        let mut opens = true;
        let mut cells = text.split(|c: char| {
            let ends = c == char::from(self.separator) && !quoted;
            quoted ^= c == '"' && opens;
            opens = ends || opens && (quoted || c == '"' || c.is_whitespace());
            ends
        });
        let cell = cells.nth(at).unwrap_or(&text[text.len()..]).trim();
        let start = row.range().start + (cell.as_ptr().addr() - text.as_ptr().addr());
        self.source.span(start..start + cell.len())
    }
}

/// The separator that a first line such as `sep=;` names.
fn declared_separator(text: &str) -> Option<u8> {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => {
            Some(*separator).filter(|c| c.is_ascii() && !b"\"\r\n".contains(c))
        }
        _ => None,
    }
}

fn no_header(source: &Arc<Source>) -> Diagnostic {
    let text = source.text.trim_start();
    let place = source.span(source.text.len() - text.len()..source.text.len());
    let problem = Diagnostic::error(if text.is_empty() {
        "this roster is empty"
    } else {
        "this roster has no `name` column"
    });
    problem
        .at(&place)
        .hint("start it with a header such as `name,class,level,strength,speed,power`")
        .note("commas, semicolons or tabs separate the cells")
        .note("titles above the header have a limit of 100 rows and 1 MiB")
}
