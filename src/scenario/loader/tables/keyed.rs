//! The columns of an included table that are headed like a key of its rows.
//!
//! Each is loaded as that key. Rules that are read later may show that it is a stat, or that it is
//! to be ignored: see [`fit`](crate::scenario::fit).

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::include::RowKind;
use super::read_cell;
use crate::base::{Diagnostic, Error, Name, Result, fold};
use crate::compile::Linker;
use crate::input::document::{Entry, Node, Table, Value};
use crate::input::table::Rows;
use crate::scenario::Loader;
use crate::scenario::columns::{Holds, KeyColumn};
use crate::scenario::fit::{CellTester, Misfit, is_read_as_stat};

#[derive(Default)]
pub(in crate::scenario) struct KeyedColumn {
    pub(super) column: KeyColumn,
    kind: RowKind,
    could_be_stat: bool,
    /// Whether any cell is no plain number.
    pub(super) has_text: bool,

    /// Whether the user has said what it is, or some cell is plainly meant for the key.
    is_meant: bool,
    /// Each different cell, and the texts of those.
    cells: Vec<Result<Node>>,
    texts: HashSet<String>,
    /// For a column of words: the first cell to have each, by its letters and digits.
    spellings: HashMap<String, String>,
    /// What is wrong with its cells, unless it is ignored.
    pub(super) problems: Vec<Diagnostic>,
    /// For `health`: the error of each empty cell, by the number of its row.
    gaps: HashMap<u32, Diagnostic>,
}

impl KeyedColumn {
    pub(super) fn new(
        column: KeyColumn,
        kind: RowKind,
        could_be_stat: bool,
        is_mapped: bool,
    ) -> Self {
        let is_meant = is_mapped || kind != RowKind::Class;
        Self { column, kind, could_be_stat, is_meant, ..Self::default() }
    }

    pub(super) fn read(&mut self, rows: &Rows, keys: &mut Table) {
        let (column, text) = (&self.column, rows.cell(self.column.at));
        if let Err(error) = read_cell(column, rows, keys) {
            self.problems.extend_from_slice(error.diagnostics());
        }
        self.has_text = self.has_text || !text.is_empty() && !rows.has_number(column.at);
        self.is_meant = self.is_meant || column.is_meant(rows);
        if text.is_empty() && column.path == "health" {
            let (what, hint) =
                ("is empty, so the row cannot fight", "fill it in, or remove the row");
            self.gaps.insert(rows.number(), rows.refuse(column.at, what, hint));
        } else if !text.is_empty() && !self.is_meant && self.texts.insert(text.into()) {
            self.cells.push(column.read(rows));
        }
        if self.column.holds == Holds::Text && self.column.path != "description" {
            self.check_spelling(rows);
        }
    }

    /// Warns of words that differ only in punctuation, since each would be a type or a team of its own.
    fn check_spelling(&mut self, rows: &Rows) {
        let text = rows.cell(self.column.at);
        let letters: String = fold(text).nfkc().filter(|c| c.is_alphanumeric()).collect();
        if letters.is_empty() {
            return;
        }
        let first = self.spellings.entry(letters).or_insert_with(|| text.into());
        if fold(first) != fold(text) {
            let warning = rows
                .span(self.column.at)
                .warning(format!("`{text}` and `{first}` are not the same"));
            let hint = "if they are meant to be, spell them alike";
            self.problems.push(warning.hint(hint).once());
        }
    }

    /// Makes it the stat of its name in every row.
    fn turn_into_stat(&self, loader: &mut Loader) {
        let KeyColumn { at, path, heading, .. } = &self.column;
        let stat = KeyColumn::of_stat(*at, path, heading);
        for keys in loader.edit_all(self.kind) {
            let Some(cell) = self.column.take(keys) else { continue };
            // Under a key of lists, a formula was taken for a list of names.
            let cell = match cell.value {
                Value::List(_) => Node::text(cell.span.text().trim_matches('"'), &cell.span),
                _ => cell,
            };
            // An override may have set it already.
            _ = stat.put(keys, cell);
        }
    }
}

impl Loader {
    /// Makes a stat of each column whose heading a formula reads. It is done as files are read, so
    /// that an override finds the value under `stats`.
    pub(in crate::scenario) fn settle_columns(mut self) -> Self {
        // A column that becomes a stat may read another.
        loop {
            let open = self.keyed_columns.iter().filter(|it| it.could_be_stat);
            let open: Vec<_> = open.filter(|it| self.mentions(it.column.key())).cloned().collect();
            if open.is_empty() {
                return self;
            }
            let (scout, read_by_metrics) = (self.scout(&self.linker()), self.read_by_metrics());
            let count = self.keyed_columns.len();
            for keyed in open {
                let key = keyed.column.key();
                // These are a metric's own names for what a fighter has been through.
                let is_measured =
                    !["anger", "damage_taken"].contains(&key) && read_by_metrics.contains(key);
                if is_measured || is_read_as_stat(&scout, key) {
                    keyed.turn_into_stat(&mut self);
                    keyed.problems.iter().for_each(|problem| self.problems.add(problem.clone()));
                    self.keyed_columns.retain(|other| !Arc::ptr_eq(other, &keyed));
                }
            }
            if self.keyed_columns.len() == count {
                return self;
            }
        }
    }

    /// The keys of everything of a kind, as written.
    fn edit_all(&mut self, kind: RowKind) -> Vec<&mut Table> {
        match self.top.get_mut(kind.name()).map(|characters| &mut characters.value) {
            Some(Value::List(all)) => {
                Arc::make_mut(all).iter_mut().filter_map(Node::table_mut).collect()
            }
            _ => self.library.edit_all(kind.name()).collect(),
        }
    }

    /// Whether any text of the user's has this word. Most columns are ruled out so, without compiling.
    fn mentions(&self, word: &str) -> bool {
        let own = self.definitions().filter(|entry| !entry.is_built_in()).map(|entry| &*entry.keys);
        let texts = own.chain([&self.top]).flat_map(Table::descendants).filter_map(Node::as_str);
        let mut words =
            texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.any(|it| it.eq_ignore_ascii_case(word))
    }

    /// Those of `columns` in which no cell fits, by their places among them.
    pub(super) fn misfits(
        &self,
        linker: &Linker,
        columns: &[&Arc<KeyedColumn>],
        stats: Option<&[Name]>,
    ) -> Vec<(usize, Misfit)> {
        let (mut tester, failure) = (None, linker.problems.clone().check().err());
        let misfit = |(index, keyed): (usize, &&Arc<KeyedColumn>)| {
            let column =
                Some(&keyed.column).filter(|it| !keyed.is_meant && !it.is_needed(linker))?;
            let has_failed = !keyed.problems.is_empty()
                || failure.as_ref().is_some_and(|failure| column.has_part_in(failure));
            // Only text can load, and yet be no formula.
            let is_text = |it: &Result<Node, Error>| it.as_ref().is_ok_and(|it| it.name().is_ok());
            (has_failed || keyed.cells.iter().all(is_text)).then_some(())?;
            let tester = tester.get_or_insert_with(|| CellTester::new(&self.scout(linker), stats));
            let misfit = tester.misfit(column, keyed.cells.iter().cloned())?;
            (has_failed || misfit.has_words).then_some((index, misfit))
        };
        columns.iter().enumerate().filter_map(misfit).collect()
    }

    /// Refuses a row that has no `health` where every class is to fight, or every one of `file`.
    /// One that others extend need not have any.
    pub(crate) fn check_rows_can_fight(&self, file: Option<&Path>) -> Result<(), Diagnostic> {
        let columns: Vec<_> = self.keyed_columns.iter().filter(|it| !it.gaps.is_empty()).collect();
        if columns.is_empty() {
            return Ok(());
        }
        let bases = self.bases();
        let (files, mut library) =
            (file.map(|file| self.with_includes(file)), self.library.clone());
        for class in self.library.versions("class").flatten() {
            let source = &class.span.source;
            let column = columns.iter().find(|it| Arc::ptr_eq(&it.column.heading.source, source));
            let gap = column.and_then(|column| column.gaps.get(&class.span.cell()?.row));
            let is_there =
                |all: &IndexSet<_>| all.contains(&self.files.identity(source.name.as_ref()));
            if let Some(gap) = gap
                && files.as_ref().is_none_or(is_there)
                && !bases.contains(&fold(class.name.as_str()))
                && let Ok(Entry { keys, .. }) = library.resolve("class", &class.reference())
                && keys.enabled("health").or(keys.enabled("abstract")).is_none()
            {
                return Err(gap.clone());
            }
        }
        Ok(())
    }
}
