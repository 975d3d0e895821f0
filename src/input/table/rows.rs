//! A table's rows, one at a time, and what is wrong with them whatever they mean.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cells::{self, Cell};
use super::marks::Marks;
use super::{Heading, Sheet, key, quotes};
use crate::base::{CellName, Diagnostic, Problems, Source, Span};

pub(crate) struct Rows<'s> {
    pub(super) source: &'s Arc<Source>,
    /// None while the header is being looked for.
    sheet: Option<&'s Sheet>,
    separator: u8,
    reader: Reader<Cursor<Cow<'s, [u8]>>>,
    record: StringRecord,
    /// The last cell of this row that was looked for in its text, and how far into the row it starts.
    bookmark: std::cell::Cell<(usize, usize)>,
    unclosed_quote: Option<usize>,
    /// How many line breaks there have been inside cells, if any cell can have one.
    folds: Option<u32>,
    /// The columns without a heading, and without a cell so far.
    unused: Vec<usize>,
    /// The first row with empty cells past the header's, and whether any row has none.
    long_row: Option<Diagnostic>,
    has_even_row: bool,
    /// Whether the next row of empty cells is given, and not passed over.
    wants_empty_row: bool,
    warnings: Vec<Diagnostic>,
}

impl<'s> Rows<'s> {
    /// The rows in the first `length` bytes.
    pub(super) fn bare(source: &'s Arc<Source>, separator: u8, length: usize) -> Self {
        let text = &source.text[..source.text.floor_char_boundary(length)];
        let tidied = quotes::tidy(text, separator);
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self {
            source,
            sheet: None,
            separator,
            reader: builder.from_reader(Cursor::new(tidied.bytes)),
            record: StringRecord::new(),
            bookmark: Default::default(),
            unclosed_quote: tidied.unclosed,
            folds: text.contains('"').then_some(0),
            unused: Vec::new(),
            long_row: None,
            has_even_row: false,
            wants_empty_row: false,
            warnings: Vec::new(),
        }
    }

    pub(super) fn of(sheet: &'s Sheet, length: usize) -> Self {
        // pandas writes its index in a first column without a heading.
        let unused = (1..sheet.headings.len()).filter(|&at| sheet.headings[at].key == "").collect();
        let rows = Self::bare(&sheet.source, sheet.layout.separator, length);
        Self { sheet: Some(sheet), unused, ..rows }
    }

    /// The same rows, and the first whose cells are all empty. An empty line has no cells.
    pub fn with_empty_row(self) -> Self {
        Self { wants_empty_row: true, ..self }
    }

    pub(super) fn check_quotes(&self) -> Result<(), Diagnostic> {
        let Some(at) = self.unclosed_quote else { return Ok(()) };
        let problem =
            self.source.span(at..at + 1).error("the quote that opens this cell is not closed");
        Err(problem.hint("end the cell with `\"`, and write a quote inside it as `\"\"`"))
    }

    fn headings(&self) -> &'s [Heading] {
        self.sheet.map_or(&[], |sheet| &sheet.headings)
    }

    fn is_of_workbook(&self) -> bool {
        self.sheet.is_some_and(|sheet| sheet.name.is_some())
    }

    /// Moves to the next row that is not empty. False at the end.
    #[inline]
    pub(super) fn next_filled(&mut self) -> bool {
        self.bookmark.take();
        // Reading text from memory, with rows of any length, cannot fail.
        while self.reader.read_record(&mut self.record).unwrap_or(false) {
            if let Some(folds) = &mut self.folds {
                *folds +=
                    self.record.as_slice().bytes().filter(|&byte| byte == b'\n').count() as u32;
            }
            if (0..self.width()).any(|at| !self.cell(at).is_empty())
                || (self.width() > 1 || self.headings().len() == 1 && self.bytes(0).is_empty())
                    && std::mem::take(&mut self.wants_empty_row)
            {
                return true;
            }
        }
        false
    }

    /// Likewise, past any summaries.
    #[inline]
    pub(super) fn next_entry(&mut self) -> bool {
        let skipped = self.sheet.map_or(&[][..], |sheet| &sheet.skipped);
        while self.next_filled() {
            if skipped.is_empty() || skipped.binary_search(&self.number()).is_err() {
                return true;
            }
        }
        false
    }

    /// Whether only empty rows follow.
    pub(super) fn is_last(&self) -> bool {
        let rest = &self.source.text.as_bytes()[self.reader.position().byte() as usize..];
        rest.iter().all(|&it| it == self.separator || it == b'"' || it.is_ascii_whitespace())
    }

    /// Moves to the next row that fits under the header. One that does not goes to `faults`.
    #[inline]
    pub fn advance(&mut self, faults: &mut Problems) -> bool {
        while !faults.is_full() && self.next_entry() {
            if let Some(index) = self.unused.iter().position(|&at| !self.cell(at).is_empty()) {
                let at = self.unused.remove(index);
                let message = format!("column {} has no heading, and is ignored", at + 1);
                self.warnings
                    .push(self.about_separators(Diagnostic::warning(message), &self.span(at)));
            }
            let mut beyond = self.headings().len()..self.width();
            if beyond.is_empty() {
                self.has_even_row = true;
            } else if let Some(at) = beyond.find(|&at| !self.cell(at).is_empty()) {
                let message = format!("row {} has more cells than the header", self.number());
                faults.add(self.about_separators(Diagnostic::error(message), &self.span(at)));
                continue;
            } else if self.long_row.is_none() {
                let message =
                    format!("row {} has more cells than the header and other rows", self.number());
                self.long_row =
                    Some(self.about_separators(Diagnostic::warning(message), &self.row()));
            }
            return true;
        }
        false
    }

    fn about_separators(&self, problem: Diagnostic, span: &Span) -> Diagnostic {
        problem.at(span).hint(match self.is_of_workbook() {
            true => "give the column a heading".into(),
            false => format!("put a cell that contains `{}` in double quotes", self.separator()),
        })
    }

    /// Whether the row repeats the header, as where two tables were pasted together. It is an error
    /// if it has the heading of the column `anchor`, and other headings, in another order.
    pub fn repeats_header(&self, anchor: usize) -> Result<bool, Diagnostic> {
        let headings = self.headings();
        let keys: Vec<_> = (0..headings.len()).map(|at| key(self.cell(at))).collect();
        let Some(at) = (0..keys.len()).find(|&at| keys[at] != headings[at].key) else {
            return Ok(true);
        };
        let is_repeated = |heading: &&Heading| heading.key != "" && keys.contains(&heading.key);
        if !keys.contains(&headings[anchor].key) || headings.iter().filter(is_repeated).count() < 2
        {
            return Ok(false);
        }
        let message = format!("row {} is a second header, with other columns", self.number());
        Err(self.span(at).error(message).hint("put all the rows under one header"))
    }

    pub fn separator(&self) -> char {
        self.separator.into()
    }

    #[inline]
    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    pub fn filled(&self) -> usize {
        (0..self.width()).filter(|&at| !self.cell(at).is_empty()).count()
    }

    /// Whether it has too many cells to be a title and a remark, such as `Season,3`.
    pub fn is_full(&self) -> bool {
        self.filled() >= self.headings().len().min(3)
    }

    /// A cell's text, without the space around it. A row that is short ends in empty cells.
    #[inline]
    pub fn cell(&self, at: usize) -> &str {
        // Files that were joined end to end have byte-order marks inside.
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        let cell = self.record.get(at).unwrap_or_default();
        let ends = [cell.as_bytes().first(), cell.as_bytes().last()];
        let is_trim = ends.iter().all(|end| end.is_some_and(u8::is_ascii_graphic));
        if is_trim { cell } else { cell.trim_matches(is_space) }
    }

    #[inline]
    pub fn bytes(&self, at: usize) -> &[u8] {
        self.record.as_byte_record().get(at).unwrap_or_default()
    }

    /// Whether a cell plainly has a number.
    pub fn has_number(&self, at: usize) -> bool {
        matches!(cells::read(self.cell(at), self.separator), Cell::Number(_))
    }

    /// A cell's number, if it has nothing but a few digits.
    #[inline]
    pub fn digits(&self, at: usize) -> Option<f64> {
        cells::digits(self.bytes(at))
    }

    /// A cell's number, or none if it is empty or has text. What could be misread is an error.
    /// `key` is what the number is for.
    #[inline]
    pub fn read_number(&self, at: usize, key: &str) -> Result<Option<f64>, Diagnostic> {
        match self.digits(at) {
            None => self.written_number(at, key),
            number => Ok(number),
        }
    }

    fn written_number(&self, at: usize, key: &str) -> Result<Option<f64>, Diagnostic> {
        let cell = self.cell(at);
        let marks_decimals = |sheet: &Sheet| {
            sheet.marks.get_or_init(|| Marks::of(sheet)).mark_decimals(at, key == "health")
        };
        let is_in_doubt =
            cells::could_group_thousands(cell, '.') && !self.sheet.is_some_and(marks_decimals);
        let doubt @ [what, hint] = match cells::read(cell, self.separator) {
            _ if is_in_doubt => cells::AMBIGUOUS,
            _ if matches!(key, "health" | "melee" | "damage" | "heal")
                && cells::is_slashed(cell) =>
            {
                cells::SLASHED
            }
            Cell::Doubtful(doubt) => doubt,
            Cell::Number(number) => return Ok(Some(number)),
            Cell::Other => return Ok(None),
        };
        let readings = cells::both_readings(cell).filter(|_| doubt == cells::AMBIGUOUS);
        Err(self.refuse(at, what, readings.as_deref().unwrap_or(hint)))
    }

    /// Refuses a workbook's formula or error in a cell of text, where it would pass for a name.
    #[inline]
    pub fn check_worked(&self, at: usize) -> Result<(), Diagnostic> {
        let is_unworked = |cell: &str| {
            let is_error = cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A");
            is_error || cell.starts_with('=')
        };
        let [what, hint] = cells::UNWORKED;
        let is_refused = self.is_of_workbook() && is_unworked(self.cell(at));
        if is_refused { Err(self.refuse(at, what, hint)) } else { Ok(()) }
    }

    /// An error that says `what` of a cell.
    pub fn refuse(&self, at: usize, what: &str, hint: &str) -> Diagnostic {
        let message = format!("row {}, column `{}` {what}", self.number(), self.headings()[at].key);
        self.span(at).error(message).hint(hint)
    }

    /// The row as it is written.
    pub fn row(&self) -> Span {
        let start = self.record.position().map_or(0, |position| position.byte() as usize);
        let row = self.source.span(start..self.reader.position().byte() as usize);
        let text = row.text().trim_start_matches(['\r', '\n']);
        self.source.span(row.range().end - text.len()..row.range().end)
    }

    /// The row's last line, from 1.
    #[inline]
    pub fn line(&self) -> u32 {
        let position = self.reader.position();
        let last =
            (position.byte() as usize).checked_sub(1).map(|at| self.source.text.as_bytes()[at]);
        position.line() as u32 - u32::from(last == Some(b'\n'))
    }

    /// The row's number, as a spreadsheet shows it.
    pub fn number(&self) -> u32 {
        self.line() - self.folds.unwrap_or(0)
    }

    /// Where a cell is written. Any message about that place names the cell.
    pub fn span(&self, at: usize) -> Span {
        let row = self.row();
        let (text, mut quoted) = (row.text().trim_end_matches(['\r', '\n']), false);
        // A quote in the middle of a cell, as in `6'2"`, opens nothing.
        let mut opens = true;
        let (first, skipped) =
            Some(self.bookmark.get()).filter(|it| it.0 <= at).unwrap_or_default();
        let mut cells = text[skipped..].split(|c: char| {
            let ends = c == self.separator() && !quoted;
            quoted ^= c == '"' && opens;
            opens = ends || opens && (quoted || c == '"' || c.is_whitespace());
            ends
        });
        let start = row.range().start;
        let Some(cell) = cells.nth(at - first) else {
            return self.source.span(start + text.len()..start + text.len());
        };
        let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        self.bookmark.set((at, offset(cell)));
        let cell = cell.trim();
        let start = start + offset(cell);
        self.named(self.source.span(start..start + cell.len()), at)
    }

    /// A span whose text is just the cell's. Where quotes make the two differ, it is of a copy.
    pub fn exact_span(&self, at: usize) -> Span {
        let (span, text) = (self.span(at), self.cell(at));
        match span.narrow(text, 0..text.len()) {
            inside if inside.text() == text => inside,
            _ => self.named(Span::typed(&format!("a cell of {}", self.source.name), text), at),
        }
    }

    fn named(&self, span: Span, at: usize) -> Span {
        if let Some((sheet, heading)) = self.sheet.zip(self.headings().get(at)) {
            span.name_cell(CellName {
                row: self.number(),
                column: at,
                heading: heading.key.clone(),
                written: heading.text.clone(),
                sheet: sheet.name.clone(),
                separator: self.separator,
                summary: sheet.skipped.first().copied(),
            });
        }
        span
    }

    /// The warnings about the table as a whole, once all its rows are read.
    pub fn review(&mut self) -> Vec<Diagnostic> {
        let mut warnings = std::mem::take(&mut self.warnings);
        let Some(sheet) = self.sheet else { return warnings };
        if let (Some(name), [other, ..]) = (&sheet.name, &sheet.passed_over[..]) {
            let message = format!("only the sheet `{name}` is read, and not `{other}`");
            let hint = "`include` takes any sheet, as in `{ file = \"…\", sheet = \"…\" }`";
            warnings.push(sheet.header.warning(message).hint(hint));
        }
        if !self.has_even_row && self.long_row.is_none() {
            let warning = sheet.header.warning("there are no rows below the header");
            warnings.push(warning.hint("add some, or check that it is the right file"));
        }
        // A stray separator moves the cells after it, and only an empty one falls off the end.
        warnings.extend(self.long_row.take().filter(|_| self.has_even_row));
        warnings
    }
}
