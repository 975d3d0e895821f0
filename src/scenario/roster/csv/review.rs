//! What can be seen to be wrong with a roster only once all its rows are read.

use super::{Meaning, Rows};
use crate::engine::Side;
use crate::error::Diagnostic;
use crate::scenario::needs;
use crate::text::{Name, nearest};

impl Rows<'_> {
    /// Reports each lacking stat at the cell where it should be.
    pub(super) fn check_needs(&mut self) {
        let (fight, moulds) = self.draft.participants();
        let (mut reported, mut missing) = (Vec::new(), Vec::new());
        for (need, _, lacker) in needs::unmet(&fight).into_iter().take(20) {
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
            reported.push(problem);
        }
        reported.into_iter().for_each(|problem| self.linker.problems.add(problem));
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

    pub(super) fn warn_of_ignored(&mut self) {
        let keys = self
            .linker
            .rules
            .mechanics()
            .iter()
            .map(|mechanic| mechanic.key)
            .chain(["class", "health"]);
        let known: Vec<Name> =
            self.linker.book.stats.iter().cloned().chain(keys.map(Name::from)).collect();
        for column in self
            .columns
            .iter()
            .filter(|column| column.meaning == Meaning::Ignored && column.key != "")
        {
            let near = nearest(column.key.as_str(), known.iter().map(Name::as_str))
                .filter(|near| column.key != *near);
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
