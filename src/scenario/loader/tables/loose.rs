//! The columns of an included table that are no key: stats, or else notes.
//!
//! Which they are depends on rules that may not have been read yet. So each is loaded as a stat,
//! and is judged when the rules are compiled: it stays if it has only numbers, or if a rule reads it.

use std::sync::Arc;

use foldhash::HashSet;

use super::include::RowKind;
use super::read_cell;
use crate::base::{Diagnostic, Name, Span, fold};
use crate::compile::Linker;
use crate::input::document::{Field, Key, Library, Table};
use crate::input::table::{Rows, fraction};
use crate::scenario::columns::{self, KeyColumn, is_read};
use crate::scenario::listing::Listing;
use crate::scenario::{Loader, compile};

#[derive(Default)]
pub(in crate::scenario) struct LooseColumn {
    column: KeyColumn,
    name: Name,
    kind: RowKind,
    /// What the columns of its table stand for.
    headings: Arc<[Name]>,
    /// The first cell that is no plain number, and whether any is one.
    text: Option<Span>,
    has_numbers: bool,
    /// Whether a stat can have its name.
    is_free: bool,
    /// Whether a `where` reads it, so that it needs no warning if nothing else does.
    pub(super) is_quiet: bool,

    /// What is wrong with it as a stat, which matters only if a rule reads it.
    problems: Vec<Diagnostic>,
}

impl LooseColumn {
    pub(super) fn new(
        linker: &mut Linker,
        column: KeyColumn,
        kind: RowKind,
        headings: &Arc<[Name]>,
        fault: Option<Diagnostic>,
    ) -> Self {
        let name = column.stat().unwrap_or_default();
        let is_free = !name.contains('.') && linker.declare(name, &column.heading).is_ok();
        let (name, headings, problems) = (name.into(), Arc::clone(headings), Vec::from_iter(fault));
        Self { column, name, kind, headings, is_free, problems, ..Self::default() }
    }

    pub(super) fn read(&mut self, rows: &Rows, keys: &mut Table) {
        let at = self.column.at;
        if rows.has_number(at) || fraction(rows.cell(at)).is_some() {
            self.has_numbers = true;
        } else if self.text.is_none() && !rows.cell(at).is_empty() {
            self.text = Some(rows.span(at));
        }
        if let Err(error) = read_cell(&self.column, rows, keys) {
            self.problems.extend_from_slice(error.diagnostics());
        }
    }

    /// Whether it can be a stat without anyone asking for it.
    fn is_plain(&self) -> bool {
        self.is_free && self.text.is_none() && self.problems.is_empty()
    }

    /// Takes it out of rows that are characters, unless it is plain. Only definitions are compiled
    /// both with a column and without, so here the user must say that it has formulas.
    pub(super) fn keep_only_numbers(&mut self, characters: &mut [Field]) {
        if self.is_plain() {
            return;
        }
        let rows = characters.iter_mut().filter_map(|character| character.node.table_mut());
        rows.for_each(|keys| _ = self.column.take(keys));
        if let Some(cell) = &self.text {
            let (name, heading) = (&self.name, Key(self.column.heading.text().trim_matches('"')));
            let problem = format!("a rule reads the column `{name}`, and this is no number");
            let hint = format!("for formulas, map it: `{heading} = \"stats.{name}\"`");
            self.problems.push(cell.error(problem).hint(hint));
        }
    }

    /// A warning, if nothing reads it and that may come as a surprise.
    fn review(&self, linker: &Linker) -> Option<Diagnostic> {
        let (name, heading) = (&self.name, &self.column.heading);
        let meant = columns::meant(linker, name, &self.headings);
        match &self.text {
            _ if self.is_quiet || self.is_free && is_read(linker, name.as_str()) => None,
            _ if self.kind == RowKind::Class && linker.rules.find(name.as_str()).is_some() => {
                let hint =
                    "it was read before what makes it a key: include the table from that file";
                Some(columns::ignored(heading, Some(hint.into())))
            }
            _ if self.is_plain() => meant.map(|meant| {
                let message = format!("no rule reads the column `{}`", heading.text());
                heading.warning(message).hint(meant)
            }),
            Some(cell) if self.has_numbers && meant.is_none() => {
                let message = format!("the column `{}` is ignored", heading.text());
                let hint = "with a plain number here, it would be kept as a stat";
                Some(cell.warning(message).hint(hint))
            }
            _ => Some(columns::ignored(heading, meant)),
        }
    }
}

impl Loader {
    /// The linker that `link` makes of the definitions, without the columns that are ignored.
    /// `stats` are those that fighters from elsewhere bring, if they are known.
    pub(in crate::scenario) fn without_notes(
        &self,
        stats: Option<&[Name]>,
        link: impl Fn(Library) -> Linker,
    ) -> Linker {
        let mut notes: Vec<_> = self.loose_columns.iter().filter(|it| !it.is_plain()).collect();
        let mut keyed: Vec<_> = self.keyed_columns.iter().collect();
        let (mut misfits, mut problems) = (Vec::<&KeyColumn>::new(), Vec::new());
        // A column that is let in may read another.
        loop {
            let mut library = self.library.clone();
            let unfit = misfits.iter().map(|&column| (column, RowKind::Class));
            for (column, kind) in notes.iter().map(|it| (&it.column, it.kind)).chain(unfit) {
                library.edit_all(kind.name()).for_each(|keys| _ = column.take(keys));
            }
            let mut linker = link(library);
            let wanted = self.wanted_stats(&linker, &notes);
            if !wanted.is_empty() {
                let stats = notes.extract_if(.., |it| wanted.contains(&it.name));
                problems.extend(stats.flat_map(|column| column.problems.clone()));
                continue;
            }
            let found = self.misfits(&linker, &keyed, stats);
            if found.is_empty() {
                problems.extend(keyed.iter().flat_map(|column| column.problems.clone()));
                linker.problems.extend(problems);
                return linker;
            }
            for (index, misfit) in found.into_iter().rev() {
                let column = &keyed.remove(index).column;
                problems.push(misfit.warning(column));
                misfits.push(column);
            }
        }
    }

    /// The names of those `columns` that a definition, a character or a metric reads.
    fn wanted_stats(&self, linker: &Linker, columns: &[&Arc<LooseColumn>]) -> Vec<Name> {
        if columns.is_empty() {
            return Vec::new();
        }
        let (scout, read_by_metrics) = (self.scout(linker), self.read_by_metrics());
        let is_wanted = |name: &&Name| {
            is_read(&scout, name.as_str()) || read_by_metrics.contains(name.as_str())
        };
        let free = columns.iter().filter(|column| column.is_free);
        free.map(|column| &column.name).filter(is_wanted).cloned().collect()
    }

    /// A copy of the linker that has read the default stats and the characters too.
    pub(super) fn scout(&self, linker: &Linker) -> Linker {
        let mut scout = linker.clone();
        compile::class(&mut scout, &self.top.only("stats"));
        for character in self.list("character") {
            Listing::read(&mut scout, &self.top, character, (u32::MAX, ""), false);
        }
        scout
    }

    /// The names that metrics and their like read of characters. They cannot be compiled before
    /// there is a cast, but read stats only after a dot.
    pub(super) fn read_by_metrics(&self) -> HashSet<String> {
        let summaries = ["metric", "ending", "goal"].into_iter().filter_map(|it| self.top.get(it));
        let summaries = fold(&summaries.map(ToString::to_string).collect::<String>());
        let dotted = summaries.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.'));
        dotted.filter_map(|name| Some(name.rsplit_once('.')?.1.into())).collect()
    }

    /// Warns of the loose columns, in place of the warning that each unread stat would get.
    pub(in crate::scenario) fn review_columns(&self, linker: &mut Linker) {
        for column in &self.loose_columns {
            linker.problems.extend(column.review(linker));
            let stat = linker.rulebook.stat(column.name.as_str());
            if let Some(stat) = stat.filter(|stat| !linker.read_stats.contains(stat)) {
                linker.declared.shift_remove(&stat);
            }
        }
    }
}
