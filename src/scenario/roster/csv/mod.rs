//! Entrants from the rows of a CSV file.
//!
//! Rows that differ only in their numbers share one mould, so a million rows compile a handful of
//! templates.

mod review;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::cells::{self, Cell};
use super::sheet::Sheet;
use super::{Draft, Mould, Places, Roster};
use crate::document::{Field, Node, Table, Value};
use crate::engine::Linker;
use crate::error::{Diagnostic, Problems, Result};
use crate::scenario::{Loader, compile};
use crate::source::{Source, Span};
use crate::text::{Name, fold, nearest};

/// The most bytes in a roster file.
const LIMIT: u64 = 512 << 20;

/// The most rows that differ in more than their numbers.
const MOST_MOULDS: usize = 100_000;

struct Column {
    /// Its heading, as the name of a key or a stat.
    key: Name,
    span: Span,
    meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Name,
    Class,
    /// A class key whose numbers can differ from row to row within a mould.
    Formula,
    /// Any other class key.
    Key,
    Stat,
    Ignored,
    /// No heading, and no cell so far.
    Unused,
}

impl Loader {
    /// Reads a roster file: CSV, or a scenario (by a `.toml` ending or a built-in's name) whose
    /// characters are the entrants.
    pub fn open_roster(&self, path: impl AsRef<Path>) -> Result<Roster> {
        let path = path.as_ref();
        if Self::is_scenario(path) {
            return self.clone().open(path)?.roster();
        }
        self.roster_of_source(&self.files.open(path, LIMIT)?)
    }

    /// Whether a roster's path names a scenario, and not CSV.
    pub(crate) fn is_scenario(path: &Path) -> bool {
        Self::builtin(path).is_some() || Self::is_toml(path)
    }

    pub(crate) fn is_toml(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    /// Reads a roster as CSV. Errors call it `name`.
    pub fn csv_roster(&self, name: &str, csv: impl Read) -> Result<Roster> {
        self.roster_of_source(&Source::read(name.into(), csv, LIMIT)?)
    }

    fn roster_of_source(&self, source: &Arc<Source>) -> Result<Roster> {
        let mut linker = self.linker();
        linker.problems.check()?;
        // A formula in a cell can turn an ignored column into a stat, and then reading starts over.
        loop {
            let is_class = |class: &str| {
                self.library.find("class", &Node::text(class, &source.whole())).is_ok()
            };
            let sheet = Sheet::at_header(source, is_class)?;
            let columns = columns(&sheet, &linker)?;
            let mut rows = Rows {
                loader: self,
                linker: &mut linker,
                sheet,
                columns,
                draft: Draft::default(),
                cells: vec![],
                long_row: None,
                has_even_row: false,
                faults: Problems::default(),
                pointed: None,
            };
            if let Some(lines) = rows.read()? {
                rows.check_needs();
                rows.faults.check()?;
                rows.warn_of_total(source, &lines);
                rows.warn_of_points(|| Sheet::at_header(source, is_class))?;
                rows.warn_of_ignored();
                rows.warn_of_layout(lines.is_empty());
                let draft = rows.draft;
                return draft.finish(self, &mut linker, Places::Lines(source.name.clone(), lines));
            }
        }
    }
}

fn columns(header: &Sheet, linker: &Linker) -> Result<Vec<Column>> {
    const MOST_COLUMNS: usize = 2_000;
    let mut columns: Vec<Column> = Vec::new();
    if let Some(at) = (MOST_COLUMNS..header.width()).find(|&at| !header.cell(at).is_empty()) {
        let problem = Diagnostic::error("more than the limit of 2,000 columns");
        return Err(problem.at(&header.span(at)).hint("remove those that no rule reads").into());
    }
    for at in 0..header.width().min(MOST_COLUMNS) {
        let (key, span) = (heading(header, at), header.span(at));
        let meaning = match key.as_str() {
            "" if at > 0 => Meaning::Unused,
            "name" => Meaning::Name,
            "class" => Meaning::Class,
            "health" => Meaning::Formula,
            "inventory" => Meaning::Key,
            key if let Some(mechanic) = linker.rules.find(key) => {
                let mut trial = linker.clone();
                trial
                    .part(mechanic, &Node { value: Value::Column(key.into()), span: span.clone() });
                if trial.problems.check().is_ok() { Meaning::Formula } else { Meaning::Key }
            }
            key if is_read(linker, key) => Meaning::Stat,
            _ => Meaning::Ignored,
        };
        if !matches!(meaning, Meaning::Ignored | Meaning::Unused)
            && columns.iter().any(|column| column.key == key)
        {
            let problem = Diagnostic::error(format!("there are two `{key}` columns"));
            return Err(problem.at(&span).hint("remove or rename one").into());
        }
        columns.push(Column { key, span, meaning });
    }
    if !header.is_header() {
        let near = nearest("class", columns.iter().map(|column| column.key.as_str()));
        let problem = Diagnostic::error("this roster has no `class` column");
        return Err(match columns.iter().find(|column| Some(column.key.as_str()) == near) {
            Some(column) => problem.at(&column.span).hint("did you mean `class`?"),
            None => problem.at(&header.row()).hint("add one, or a `health` column"),
        }
        .into());
    }
    Ok(columns)
}

fn heading(header: &Sheet, at: usize) -> Name {
    fold(header.cell(at)).replace([' ', '-'], "_").into()
}

fn is_read(linker: &Linker, name: &str) -> bool {
    linker.book.stat(name).is_some_and(|stat| linker.read_stats.contains(&stat))
}

struct Rows<'a> {
    loader: &'a Loader,
    linker: &'a mut Linker,
    sheet: Sheet<'a>,
    columns: Vec<Column>,
    draft: Draft,
    /// For each mould, the line and the cells of its first row.
    cells: Vec<(u32, Vec<Span>)>,
    /// The first row with empty cells past the header's, and whether any row has none.
    long_row: Option<(u32, Span)>,
    has_even_row: bool,
    /// The errors of the rows so far. The linker has only those of the row under way.
    faults: Problems,
    /// The first number like `1.250`, whose point was taken for a decimal mark.
    pointed: Option<(String, Span)>,
}

impl Rows<'_> {
    /// Each entrant's line, or `None` if the columns must be worked out again.
    fn read(&mut self) -> Result<Option<Vec<u32>>> {
        let name_at =
            self.columns.iter().position(|column| column.meaning == Meaning::Name).unwrap_or(0);
        let mut moulds: HashMap<Vec<u8>, u64> = HashMap::default();
        let (mut shape, mut row, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        while self.sheet.advance() && !self.faults.is_full() {
            if !self.read_row(&mut shape, &mut row) {
                continue;
            }
            let name = self.sheet.cell(name_at);
            if name.is_empty() {
                let hint = "give the entrant a name, or remove the row";
                self.faults.add(self.refuse(name_at, "is empty", hint));
                continue;
            }
            row[0] = match moulds.get(&shape) {
                Some(mould) => *mould,
                None if self.sheet.is_header() => {
                    self.check_repeated_header()?;
                    continue;
                }
                None => {
                    self.check_room()?;
                    let mould = self.mould(name.into());
                    let Some(mould) = self.faults.keep(mould) else { continue };
                    let ignored = |column: &&Column| column.meaning == Meaning::Ignored;
                    if self
                        .columns
                        .iter()
                        .filter(ignored)
                        .any(|column| is_read(self.linker, column.key.as_str()))
                    {
                        return Ok(None);
                    }
                    *moulds.entry(shape.clone()).or_insert(mould)
                }
            };
            self.draft
                .add(Some(self.sheet.cell(name_at)), &row)
                .map_err(|problem| problem.at(&self.sheet.span(name_at)))?;
            lines.push(self.sheet.line());
            if self.sheet.width() <= self.columns.len() {
                self.has_even_row = true;
            } else if self.long_row.is_none() {
                self.long_row = Some((self.sheet.line(), self.sheet.row()));
            }
        }
        Ok(Some(lines))
    }

    /// Tables that were pasted together are one table, if their columns agree.
    fn check_repeated_header(&self) -> Result<(), Diagnostic> {
        let differs = |&at: &usize| heading(&self.sheet, at) != self.columns[at].key;
        (0..self.columns.len()).find(differs).map_or(Ok(()), |at| {
            let message =
                format!("row {} is a second header, with other columns", self.sheet.line());
            Err(Diagnostic::error(message)
                .at(&self.sheet.span(at))
                .hint("put all the rows under one header"))
        })
    }

    /// Splits the row into its numbers, after room for its mould's, and the shape of all the rest.
    /// False if it has a fault.
    #[inline]
    fn read_row(&mut self, shape: &mut Vec<u8>, row: &mut Vec<u64>) -> bool {
        // Bytes that UTF-8 never has.
        const NUMBER: u8 = 0xfe;
        const END: u8 = 0xff;
        shape.clear();
        row.clear();
        row.push(0);
        let faults = self.faults.count();
        for at in 0..self.columns.len() {
            let meaning = self.columns[at].meaning;
            match meaning {
                Meaning::Unused if !self.sheet.cell(at).is_empty() => {
                    self.columns[at].meaning = Meaning::Ignored;
                    let message = format!("column {} has no heading, and is ignored", at + 1);
                    let warning = Diagnostic::warning(message).at(&self.sheet.span(at));
                    self.linker.problems.add(warning.hint(self.quoting_hint()));
                }
                Meaning::Name | Meaning::Ignored | Meaning::Unused => {}
                Meaning::Formula | Meaning::Stat if let Some(number) = self.number(at) => {
                    row.push(number.to_bits());
                    shape.push(NUMBER);
                }
                _ => {
                    shape.extend_from_slice(self.sheet.bytes(at));
                    shape.push(END);
                }
            }
        }
        let mut beyond = self.columns.len()..self.sheet.width();
        if let Some(at) = beyond.find(|&at| !self.sheet.cell(at).is_empty()) {
            let message = format!("row {} has more cells than the header", self.sheet.line());
            self.faults
                .add(Diagnostic::error(message).at(&self.sheet.span(at)).hint(self.quoting_hint()));
        }
        self.faults.count() == faults
    }

    fn quoting_hint(&self) -> String {
        format!("put a cell that contains `{}` in double quotes", char::from(self.sheet.separator))
    }

    /// The cell's number, if it has one. What could be misread is a fault.
    #[inline]
    fn number(&mut self, at: usize) -> Option<f64> {
        cells::digits(self.sheet.bytes(at)).or_else(|| self.written_number(at))
    }

    fn written_number(&mut self, at: usize) -> Option<f64> {
        let cell = self.sheet.cell(at);
        let (what, hint) = match cells::read(cell, self.sheet.separator) {
            Cell::Number(number) => {
                if self.pointed.is_none() && cells::could_group_thousands(cell, '.') {
                    self.pointed = Some((cell.into(), self.sheet.span(at)));
                }
                return Some(number);
            }
            Cell::Empty | Cell::Text => return None,
            Cell::Ambiguous => (
                "could have a decimal mark or a thousands separator",
                "write it without a separator, or with more or fewer than three decimals",
            ),
            Cell::Range => (
                "could be a range or a subtraction",
                "write a range as in `random(1, 6)`, or else one number",
            ),
            Cell::Date => (
                "looks like a date",
                "write a number or a formula; a spreadsheet may have changed it",
            ),
            Cell::BeyondLimit => ("is beyond the limit of ±10¹²", "use a smaller number"),
        };
        self.faults.add(self.refuse(at, what, hint));
        None
    }

    fn refuse(&self, at: usize, what: &str, hint: &str) -> Diagnostic {
        let message =
            format!("row {}, column `{}` {what}", self.sheet.line(), self.columns[at].key);
        Diagnostic::error(message).at(&self.sheet.span(at)).hint(hint)
    }

    fn check_room(&self) -> Result<()> {
        if self.cells.len() == MOST_MOULDS {
            let problem = Diagnostic::error(
                "more than the limit of 100,000 rows that differ in more than their numbers",
            );
            return Err(problem
                .at(&self.sheet.span(0))
                .hint("share formulas through classes, and vary their stats")
                .into());
        }
        Ok(())
    }

    /// Compiles the row under way as a `[[character]]` table whose numbers are left blank.
    fn mould(&mut self, name: Name) -> Result<u64> {
        self.warn_of_parentheses();
        let spans: Vec<Span> = (0..self.columns.len()).map(|at| self.sheet.span(at)).collect();
        let (mut own, mut stats, mut blanks) = (Table::default(), Table::default(), Vec::new());
        for (at, column) in self.columns.iter().enumerate() {
            let (text, span) = (self.sheet.cell(at), &spans[at]);
            let node = match column.meaning {
                Meaning::Name | Meaning::Ignored | Meaning::Unused => continue,
                _ if text.is_empty() => continue,
                Meaning::Formula | Meaning::Stat
                    if matches!(cells::read(text, self.sheet.separator), Cell::Number(_)) =>
                {
                    let blank = if column.meaning == Meaning::Stat {
                        column.key.clone()
                    } else {
                        format!("column.{}", column.key).into()
                    };
                    blanks.push(self.linker.stat(blank.as_str()));
                    Node { value: Value::Column(blank), span: span.clone() }
                }
                Meaning::Class => Node::text(text, span),
                _ => value(
                    text,
                    span,
                    column.key == "inventory"
                        || column.key == "statuses"
                        || column.key == "actions",
                )?,
            };
            let table = if column.meaning == Meaning::Stat { &mut stats } else { &mut own };
            table.put(Field { name: column.key.clone(), span: column.span.clone(), node });
        }
        own.set("stats", Node::from_table(stats, &spans[0]));

        let line = self.sheet.line();
        if own.get("class").or(own.get("health")).is_none() {
            return Err(Diagnostic::error(format!(
                "row {line} has neither a `class` nor a `health`"
            ))
            .at(&self.sheet.row())
            .hint("fill one in, or remove the row if it is no entrant")
            .note(format!(
                "the header's cells are separated by `{}`",
                char::from(self.sheet.separator)
            ))
            .into());
        }
        let locate = |problem: Diagnostic| match spans.iter().position(|cell| problem.is_in(cell)) {
            Some(at) => problem.note(format!("in row {line}, column `{}`", self.columns[at].key)),
            None => problem.note(format!("in row {line}")),
        };
        let (keys, class) =
            compile::merged_keys(self.linker, &self.loader.top, &own).map_err(locate)?;
        let template = compile::fighter(self.linker, &keys, class, name.as_str(), &spans[0]);
        self.linker.problems.check().map_err(|error| error.map(locate))?;
        self.cells.push((self.sheet.line(), spans));
        Ok(self.draft.add_mould(Mould { template, blanks }, name))
    }
}

/// A cell that is no number: a truth in a spreadsheet's words, a list of names, or any TOML value.
fn value(text: &str, span: &Span, is_list: bool) -> Result<Node> {
    let value = match &*fold(text) {
        "true" | "yes" => Value::Bool(true),
        "false" | "no" => Value::Bool(false),
        _ if text.starts_with(['[', '{']) || !is_list && text.parse().is_ok_and(f64::is_finite) => {
            // Quotes make the cell differ from what is written in the file.
            if span.text() == text {
                return Node::loose(span);
            }
            return Node::loose(
                &Source::new(format!("a cell of {}", span.source.name), text).whole(),
            );
        }
        _ if is_list => {
            let names =
                text.split([',', ';', '|', '+']).map(str::trim).filter(|name| !name.is_empty());
            Value::List(Arc::new(names.map(|name| Node::text(name, span)).collect()))
        }
        _ => Value::Text(text.into()),
    };
    Ok(Node { value, span: span.clone() })
}
