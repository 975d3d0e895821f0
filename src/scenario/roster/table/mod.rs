//! Entrants from the rows of a table.
//!
//! Rows that differ only in their numbers share one mould, so a million rows compile a handful of
//! templates.

mod header;
mod review;

use std::io::Read;
use std::path::Path;

use foldhash::HashMap;

use self::header::{Column, Meaning};
use super::{Draft, Lines, Mould, Places, Roster};
use crate::base::{Diagnostic, Name, Problems, Result, Span};
use crate::compile::Linker;
use crate::input::document::{Node, Table, Value};
use crate::input::file::read_bytes;
use crate::input::table::{Desk, Rows, Sheet};
use crate::scenario::columns::Holds;
use crate::scenario::fit::CellTester;
use crate::scenario::{Loader, compile};

/// The most rows that differ in more than their numbers.
const MOST_MOULDS: usize = 100_000;

impl Loader {
    /// Reads a roster file: CSV, a workbook, or a scenario (by a `.toml` ending or a built-in's
    /// name) whose characters are the entrants.
    pub fn open_roster(&self, path: impl AsRef<Path>) -> Result<Roster> {
        let path = path.as_ref();
        if Self::is_scenario(path) {
            return self.clone().open(path)?.roster();
        }
        self.roster_of_bytes(
            &path.display().to_string(),
            self.files.bytes(path, header::WANTED.limit)?,
        )
    }

    /// Whether a roster's path names a scenario, and not a table.
    pub(crate) fn is_scenario(path: &Path) -> bool {
        Self::builtin(path).is_some() || Self::is_toml(path)
    }

    pub(crate) fn is_toml(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    /// Reads a roster as CSV, or as a workbook if it is one. Errors call it `name`.
    pub fn csv_roster(&self, name: &str, csv: impl Read) -> Result<Roster> {
        let bytes = read_bytes(name, csv, header::WANTED.limit)?;
        self.roster_of_bytes(name, bytes)
    }

    fn roster_of_bytes(&self, name: &str, bytes: Vec<u8>) -> Result<Roster> {
        // A roster can be vast, so its workbook is not kept open.
        let sheet = Sheet::read(name, bytes, &header::WANTED, &Desk::default())?;
        self.for_roster(&sheet).roster_of_sheet(sheet)
    }

    /// The rows may show that a column was misjudged, or that some of them sum up others, and then
    /// reading starts over.
    fn roster_of_sheet(&self, mut sheet: Sheet) -> Result<Roster> {
        let mut stats = header::keys(&sheet);
        let defaults = self.top.inner("stats");
        stats.extend(defaults.into_iter().flat_map(Table::iter).map(|stat| stat.0.into()));
        let mut linker = self.linker_for(Some(&stats));
        linker.problems.check()?;
        let mut columns = header::read(&sheet, &linker)?;
        let find = |key: &str| columns.iter().position(|column| column.key == key);
        let (name_at, class_at) = (find("name").unwrap_or(0), find("class"));
        let mut may_have_summaries = true;
        loop {
            let mut reader = RowReader {
                loader: self,
                linker: linker.clone(),
                sheet: &sheet,
                may_have_summaries,
                rows: sheet.rows(),
                columns: &mut columns,
                draft: Draft::default(),
                cells: Vec::new(),
                lines: Lines::default(),
                faults: Problems::default(),
            };
            match reader.read(name_at, class_at)? {
                Pass::Whole => {}
                Pass::FoundStat => continue,
                Pass::FoundSuspect => {
                    let warnings = sheet.skip_summaries(name_at, class_at)?;
                    linker.problems.extend(warnings);
                    may_have_summaries = false;
                    continue;
                }
            }
            reader.check_needs();
            let Err(failure) = reader.faults.check() else {
                reader.review();
                let RowReader { draft, mut linker, lines, .. } = reader;
                let places = Places::Lines(sheet.source.name.clone(), lines);
                return draft.finish(self, &mut linker, places);
            };
            let tester = CellTester::new(&reader.linker, Some(&stats));
            if !header::drop_misfits(&mut columns, &sheet, tester, &failure) {
                return Err(failure);
            }
        }
    }
}

/// How a pass over the rows ended.
enum Pass {
    Whole,
    /// A formula in a cell has turned a column into a stat.
    FoundStat,
    /// A row could be a summary. Telling takes a pass of its own, which most rosters are spared.
    FoundSuspect,
}

/// One pass over the rows.
struct RowReader<'a> {
    loader: &'a Loader,
    linker: Linker,
    sheet: &'a Sheet,
    may_have_summaries: bool,
    rows: Rows<'a>,
    columns: &'a mut [Column],
    draft: Draft,
    /// For each mould, the number and the cells of its first row.
    cells: Vec<(u32, Vec<Span>)>,
    lines: Lines,
    /// The errors of the rows so far. The linker has only those of the row under way.
    faults: Problems,
}

impl RowReader<'_> {
    fn read(&mut self, name_at: usize, class_at: Option<usize>) -> Result<Pass> {
        let team_at = self.find(|it| matches!(it, Meaning::Team));
        let mut moulds: HashMap<Vec<u8>, u64> = HashMap::default();
        let (mut shape, mut row) = (Vec::new(), Vec::new());
        while self.rows.advance(&mut self.faults) {
            if self.may_have_summaries && !self.rows.is_above_suspicion(name_at, class_at) {
                return Ok(Pass::FoundSuspect);
            }
            if !self.split_row(&mut shape, &mut row) {
                continue;
            }
            if self.rows.cell(name_at).is_empty() {
                let hint = "give the entrant a name, or remove the row";
                self.faults.add(self.rows.refuse(name_at, "is empty", hint));
                continue;
            }
            row[0] = match moulds.get(&shape) {
                Some(mould) => *mould,
                None if self.rows.repeats_header(name_at)? => continue,
                None => {
                    self.check_room()?;
                    let mould = self.mould(self.rows.cell(name_at).into());
                    let Some(mould) = self.faults.keep(mould) else { continue };
                    if header::find_stats(self.columns, &self.linker)? {
                        return Ok(Pass::FoundStat);
                    }
                    *moulds.entry(shape.clone()).or_insert(mould)
                }
            };
            let added = self.draft.add(Some(self.rows.cell(name_at)), &row);
            added.map_err(|problem| problem.at(&self.rows.span(name_at)))?;
            team_at.inspect(|&at| self.draft.teams.push(self.rows.cell(at)));
            self.lines.note(self.draft.count - 1, self.rows.line());
        }
        // A summary can have a fault that would be one in an entrant, or be the cause of one.
        let is_in_doubt = self.may_have_summaries && self.faults.count() > 0;
        Ok(if is_in_doubt { Pass::FoundSuspect } else { Pass::Whole })
    }

    fn find(&self, is_it: impl Fn(&Meaning) -> bool) -> Option<usize> {
        self.columns.iter().position(|column| is_it(&column.meaning))
    }

    /// Puts the row's numbers in `row`, after a place for its mould's number, and all its other cells
    /// in `shape`. Rows of one shape share a mould. False if it has a fault.
    #[inline]
    fn split_row(&mut self, shape: &mut Vec<u8>, row: &mut Vec<u64>) -> bool {
        // Bytes that UTF-8 never has.
        const NUMBER: u8 = 0xfe;
        const END: u8 = 0xff;
        shape.clear();
        row.clear();
        row.push(0);
        let faults = self.faults.count();
        for (at, column) in self.columns.iter().enumerate() {
            let number = match &column.meaning {
                Meaning::Key(key) if key.holds == Holds::Formula => {
                    self.rows.digits(at).or_else(|| self.faults.keep(key.number(&self.rows))?)
                }
                Meaning::Key(_) | Meaning::Class => None,
                Meaning::Name | Meaning::Team => {
                    self.rows.check_worked(at).unwrap_or_else(|problem| self.faults.add(problem));
                    continue;
                }
                _ => continue,
            };
            if let Some(number) = number {
                row.push(number.to_bits());
                shape.push(NUMBER);
            } else {
                shape.extend_from_slice(self.rows.bytes(at));
                shape.push(END);
            }
        }
        self.faults.count() == faults
    }

    fn check_room(&self) -> Result<(), Diagnostic> {
        if self.cells.len() < MOST_MOULDS {
            return Ok(());
        }
        let message = "more than the limit of 100,000 rows that differ in more than their numbers";
        let hint = "share formulas through classes, and vary their stats";
        Err(self.rows.span(0).error(message).hint(hint))
    }

    /// Compiles the row under way as a `[[character]]` table whose numbers are left blank.
    fn mould(&mut self, name: Name) -> Result<u64> {
        let (rows, linker) = (&self.rows, &mut self.linker);
        let spans: Vec<Span> = (0..self.columns.len()).map(|at| rows.span(at)).collect();
        let (mut own, mut blanks) = (Table::default(), Vec::new());
        for (at, column) in
            self.columns.iter().enumerate().filter(|(at, _)| !rows.cell(*at).is_empty())
        {
            match &column.meaning {
                Meaning::Class => own.set("class", Node::text(rows.cell(at), &spans[at])),
                Meaning::Key(key) if key.holds == Holds::Formula && rows.has_number(at) => {
                    let hidden = || format!("column.{}", key.path.as_str());
                    let blank = key.stat().map_or_else(hidden, String::from);
                    blanks.push(linker.stat(&blank));
                    key.put(&mut own, Node::new(Value::Column(blank.into()), &spans[at]))?;
                }
                Meaning::Key(key) => key.put(&mut own, key.read(rows)?)?,
                _ => {}
            }
        }

        let number = rows.number();
        if own.get("class").or(own.get("health")).is_none() {
            let message = format!("row {number} has neither a `class` nor a `health`");
            let hint = "fill one in, or remove the row if it is no entrant";
            let note = format!("the header's cells are separated by `{}`", rows.separator());
            return Err(rows.row().error(message).hint(hint).note(note).into());
        }
        let locate = |problem: Diagnostic| match problem.cell() {
            Some(_) => problem,
            None => problem.note(format!("in row {number}")),
        };
        let (keys, class) = compile::merged_keys(linker, &self.loader.top, &own).map_err(locate)?;
        let template = compile::fighter(linker, &keys, class, name.as_str(), &spans[0]);
        linker.problems.check().map_err(|error| error.map(locate))?;
        self.cells.push((number, spans));
        Ok(self.draft.add_mould(Mould { template, blanks }, name))
    }
}
