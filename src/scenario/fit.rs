//! Whether a column that is headed like a key is that key.
//!
//! It is a stat if the user's formulas read that name, and is ignored if none of its cells fits
//! the key. Otherwise it is the key, and a cell that does not fit is an error.

use super::columns::{self, KeyColumn, is_read};
use super::compile;
use crate::base::{Diagnostic, Error, Name};
use crate::compile::{Linker, Need};
use crate::input::document::{Node, Table};

/// Why a column that is headed like a key is ignored: what is wrong with its first cell.
#[derive(Clone)]
pub(super) struct Misfit {
    problem: Diagnostic,
    /// Whether any cell would pass for a formula, but for names that nobody has.
    pub has_words: bool,
}

/// Tries cells by themselves, each as the one key of a class.
pub(super) struct CellTester<'t> {
    pub linker: Linker,
    /// The stats that fighters may bring besides those that the linker knows, if they are known.
    stats: Option<&'t [Name]>,
}

impl<'t> CellTester<'t> {
    pub fn new(linker: &Linker, stats: Option<&'t [Name]>) -> Self {
        let mut linker = linker.clone();
        linker.problems = Default::default();
        Self { linker, stats }
    }

    /// `None` if any of the cells fits the column's key, or there are none.
    pub fn misfit(
        &mut self,
        column: &KeyColumn,
        cells: impl Iterator<Item = Result<Node, Error>>,
    ) -> Option<Misfit> {
        let mut first: Option<Misfit> = None;
        for cell in cells {
            let misfit = cell.map_or_else(Misfit::of, |cell| self.try_cell(column, cell))?;
            let has_words = misfit.has_words;
            first.get_or_insert(misfit).has_words |= has_words;
        }
        first
    }

    fn try_cell(&mut self, column: &KeyColumn, cell: Node) -> Option<Misfit> {
        let (mut keys, span) = (Table::default(), cell.span.clone());
        column.put(&mut keys, cell).ok()?;
        let template = compile::class(&mut self.linker, &keys);
        if let Some(misfit) = self.linker.problems.check().err().and_then(Misfit::of) {
            return Some(misfit);
        }
        // With a number or dice in it, it is a formula that lacks a stat.
        let stats = self.stats.filter(|_| !span.text().contains(|c: char| c.is_ascii_digit()))?;
        let is_unknown = |need: &&Need| {
            span.contains(&need.span)
                && !self.linker.declared.contains_key(&need.stat)
                && self.linker.built_in(need.stat).is_none()
                && !stats.contains(&self.linker.rulebook.stat_name(need.stat))
        };
        let need = template.demands.needs.iter().find(is_unknown)?;
        let problem = Diagnostic::error(format!("nobody has a stat `{}`", need.span.text()));
        Some(Misfit { problem: problem.at(&span), has_words: true })
    }
}

impl Misfit {
    fn of(error: Error) -> Option<Self> {
        // Other columns may have the other parts of the key.
        let is_its_own = |it: &&Diagnostic| !it.message().ends_with("` is missing");
        let problem = error.diagnostics().iter().find(is_its_own)?.clone();
        Some(Self { problem, has_words: false })
    }

    pub fn warning(&self, column: &KeyColumn) -> Diagnostic {
        let hint = format!("none of its cells fits the key `{}`", column.path);
        let cell = self.problem.cell().map(|cell| format!("{cell}: ")).unwrap_or_default();
        let help = self.problem.help().map(|help| format!("; {help}")).unwrap_or_default();
        let warning = columns::ignored(&column.heading, Some(hint));
        warning.note(format!("{cell}{}{help}", self.problem.message()))
    }
}

impl KeyColumn {
    /// Whether it is an error for no cell to fit, since fights cannot do without it.
    pub fn is_needed(&self, linker: &Linker) -> bool {
        let name = self.stat().or(self.path.as_str().strip_prefix("formulas."));
        self.path == "health" || self.path == "melee" || name.is_some_and(|it| is_read(linker, it))
    }

    /// Whether any of the errors is about it.
    pub fn has_part_in(&self, failure: &Error) -> bool {
        failure.diagnostics().iter().any(|problem| {
            problem.is_in(&self.heading)
                || problem.cell().is_some_and(|cell| cell.column == self.at)
        })
    }

    /// Whether a stat could have its heading. `headings` are those of its table: with a `stats.` or
    /// another part of the key among them, the user has told the two apart.
    pub fn could_be_stat(&self, headings: &[Name]) -> bool {
        let key = self.key();
        let is_kin = |heading: &Name| match heading.as_str().split_once('.') {
            Some(("stats" | "formulas", name)) => name == key,
            Some((first, _)) => first == key,
            None => false,
        };
        self.path == key && key != "health" && !headings.iter().any(is_kin)
    }
}

/// Whether formulas read the name of a key as a stat, which no rule keeps for them.
pub(super) fn is_read_as_stat(linker: &Linker, key: &str) -> bool {
    is_read(linker, key) && linker.rulebook.stat(key).is_some_and(|stat| !linker.is_kept(stat))
}
