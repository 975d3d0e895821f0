//! What can be seen to be wrong with a roster only once all its rows are read.

use std::sync::Arc;

use super::{Meaning, Rows, Sheet, cells};
use crate::engine::Side;
use crate::error::{Diagnostic, Result};
use crate::scenario::needs;
use crate::source::Source;
use crate::text::{Name, nearest};

impl Rows<'_> {
    /// Reports each lacking stat at the cell where it should be.
    pub(super) fn check_needs(&mut self) {
        let (fight, moulds) = self.draft.participants();
        let mut missing = Vec::new();
        for (need, _, lacker) in needs::unmet(&fight) {
            if self.faults.is_full() {
                break;
            }
            let (stat, (line, cells)) =
                (self.linker.book.stat_name(need.stat), &self.cells[moulds[lacker]]);
            let who = fight[lacker].name;
            let needed = if need.side == Side::Own {
                format!("`{who}` needs it")
            } else {
                format!("others read it of `{who}`")
            };
            let holder = cells.iter().position(|cell| cell.contains(&need.span));
            let problem = match (self.columns.iter().position(|column| column.key == stat), holder)
            {
                (Some(at), _) => {
                    Diagnostic::error(format!("row {line}, column `{stat}` is empty, and {needed}"))
                        .at(&cells[at])
                        .hint("fill it in, or give the class a default")
                }
                (None, Some(at)) => Diagnostic::error(format!(
                    "row {line}, column `{}` is not a number",
                    self.columns[at].key
                ))
                .at(&cells[at])
                .hint(format!("write a number or a formula; there is no stat `{stat}`")),
                (None, None) if missing.contains(&need.stat) => continue,
                (None, None) => {
                    missing.push(need.stat);
                    let ignored =
                        self.columns.iter().filter(|column| column.meaning == Meaning::Ignored);
                    let near = nearest(stat.as_str(), ignored.map(|column| column.key.as_str()));
                    let column =
                        self.columns.iter().find(|column| Some(column.key.as_str()) == near);
                    Diagnostic::error(format!("there is no column `{stat}`, and {needed}"))
                        .at(column.map_or(&cells[0], |column| &column.span))
                        .hint(if near.is_some() {
                            format!("did you mean `{stat}`?")
                        } else {
                            format!("add a `{stat}` column")
                        })
                }
            };
            self.faults.add(problem);
        }
    }

    pub(super) fn warn_of_layout(&mut self, is_empty: bool) {
        if is_empty {
            let warning = Diagnostic::warning("there are no rows below the header");
            self.linker
                .problems
                .add(warning.at(&self.columns[0].span).hint("add a row for each entrant"));
        }
        // A stray separator moves the cells after it, and only an empty one falls off the end.
        if let Some((line, row)) = self.long_row.as_ref().filter(|_| self.has_even_row) {
            let message = format!("row {line} has more cells than the header and other rows");
            let warning = Diagnostic::warning(message).at(row).hint(self.quoting_hint());
            self.linker.problems.add(warning);
        }
    }

    /// `lines` has each entrant's line.
    pub(super) fn warn_of_total(&mut self, source: &Arc<Source>, lines: &[u32]) {
        let Some(&line) = lines.last() else { return };
        let name = self.draft.names.get(lines.len() - 1).unwrap_or_default().to_owned();
        if self.draft.ends_in_total(&name) {
            let message = format!("row {line} looks like a total, and enters as `{name}`");
            let warning = Diagnostic::warning(message).at(&source.whole_line(line as usize));
            self.linker.problems.add(warning.hint("if it is no entrant, remove the row"));
        }
    }

    /// Warns of a number like `1.250` among decimal commas. `reopen` gives the rows once more.
    pub(super) fn warn_of_points<'s>(
        &mut self,
        reopen: impl Fn() -> Result<Sheet<'s>>,
    ) -> Result<()> {
        let Some((cell, span)) = &self.pointed else { return Ok(()) };
        let mut sheet = reopen()?;
        while sheet.advance() {
            if (0..sheet.width()).any(|at| cells::has_decimal_comma(sheet.cell(at))) {
                // Three decimals after a comma would be as doubtful.
                let (large, small) = (cell.replace('.', ""), cell.replace('.', ","));
                let small = small.strip_suffix('0').map_or(format!("{small}0"), String::from);
                let message = format!(
                    "the point in `{cell}` is read as a decimal mark, though row {} has a decimal comma",
                    sheet.line()
                );
                let hint = format!("write `{large}` or `{small}`, and likewise in other rows");
                self.linker.problems.add(Diagnostic::warning(message).at(span).hint(hint));
                break;
            }
        }
        Ok(())
    }

    /// Warns of numbers like `(5)` in the row under way.
    pub(super) fn warn_of_parentheses(&mut self) {
        for (at, column) in self.columns.iter().enumerate() {
            if matches!(column.meaning, Meaning::Formula | Meaning::Stat)
                && let Some(number) = cells::in_parentheses(self.sheet.cell(at))
            {
                let message = format!(
                    "parentheses in the column `{}` do not make a number negative",
                    column.key
                );
                let warning = Diagnostic::warning(message).at(&self.sheet.span(at)).once();
                self.linker.problems.add(warning.hint(format!("write `-{number}` or `{number}`")));
            }
        }
    }

    pub(super) fn warn_of_ignored(&mut self) {
        let keys = self
            .linker
            .rules
            .mechanics()
            .iter()
            .map(|mechanic| mechanic.key)
            .chain(["class", "health"]);
        let stats =
            self.linker.book.stats.iter().filter(|it| super::is_read(self.linker, it.as_str()));
        let mut known: Vec<Name> = stats.cloned().chain(keys.map(Name::from)).collect();
        known.retain(|known| self.columns.iter().all(|column| column.key != *known));
        for column in self
            .columns
            .iter()
            .filter(|column| column.meaning == Meaning::Ignored && column.key != "")
        {
            let near = nearest(column.key.as_str(), known.iter().map(Name::as_str));
            let hint = near.map_or_else(
                || "it is no class key, and no rule reads it".into(),
                |near| format!("did you mean `{near}`?"),
            );
            let warning =
                Diagnostic::warning(format!("the column `{}` is ignored", column.span.text()));
            self.linker.problems.add(warning.at(&column.span).hint(hint));
        }
    }
}
