//! What can be seen to be wrong with a roster only once all its rows are read.

use super::RowReader;
use super::header::{self, Meaning};
use crate::base::nearest;
use crate::compile::Side;
use crate::scenario::{columns, needs};

impl RowReader<'_> {
    /// Reports each lacking stat at the cell where it should be.
    pub(super) fn check_needs(&mut self) {
        self.linker.settle_names();
        let (fight, moulds) = self.draft.participants();
        let mut missing = Vec::new();
        for (need, _, lacker) in needs::unmet(&self.linker.rulebook, &fight) {
            if self.faults.is_full() {
                break;
            }
            let (stat, (line, cells)) =
                (self.linker.rulebook.stat_name(need.stat), &self.cells[moulds[lacker]]);
            let who = fight[lacker].name;
            let needed = if need.side == Side::Own {
                format!("`{who}` needs it")
            } else {
                format!("others read it of `{who}`")
            };
            let holder = cells.iter().position(|cell| cell.contains(&need.span));
            let column = self.columns.iter().position(|column| column.key == stat);
            let (span, message, hint) = match (column, holder) {
                (Some(at), _) => {
                    let message = format!("row {line}, column `{stat}` is empty, and {needed}");
                    (&cells[at], message, "fill it in, or give the class a default".into())
                }
                (None, Some(at)) => {
                    let key = &self.columns[at].key;
                    let hint = format!("write a number or a formula; there is no stat `{stat}`");
                    (&cells[at], format!("row {line}, column `{key}` is not a number"), hint)
                }
                (None, None) if missing.contains(&need.stat) => continue,
                (None, None) => {
                    missing.push(need.stat);
                    let message = format!("there is no column `{stat}`, and {needed}");
                    let ignored =
                        self.columns.iter().filter(|it| matches!(it.meaning, Meaning::Ignored));
                    let near = nearest(stat.as_str(), ignored.map(|column| column.key.as_str()));
                    match self.columns.iter().find(|column| Some(column.key.as_str()) == near) {
                        Some(near) => (&near.heading, message, format!("did you mean `{stat}`?")),
                        None => (&cells[0], message, format!("add a `{stat}` column")),
                    }
                }
            };
            self.faults.add(span.error(message).hint(hint));
        }
    }

    /// Adds the warnings of a roster that has no errors.
    pub(super) fn review(&mut self) {
        let (mut warnings, headings) = (self.rows.review(), header::keys(self.sheet));
        for column in self.columns.iter().filter(|column| column.key != "") {
            let ignored = |hint| columns::ignored(&column.heading, hint);
            match &column.meaning {
                Meaning::Ignored => {
                    warnings.push(ignored(columns::meant(&self.linker, &column.key, &headings)));
                }
                Meaning::Misfit(warning) => warnings.push(warning.clone()),
                _ => {}
            }
        }
        self.linker.problems.extend(warnings);
    }
}
