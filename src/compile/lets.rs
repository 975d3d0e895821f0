//! Named values that a definition's formulas share, as in `let = { burst = "8d6" }`.

use super::linker::Held;
use super::{Linker, Scope};
use crate::base::error::Diagnostic;
use crate::base::text::fold;
use crate::engine::{Formula, Lets};
use crate::formula::Variable;
use crate::input::document::Node;

/// The most names that a formula can have in sight.
const MOST_NAMES: usize = 256;

impl Linker {
    /// Brings the names of a table into sight. The caller takes them out again.
    pub(super) fn open_lets(&mut self, table: &Node) -> Result<(), Diagnostic> {
        for (key, field) in table.table().into_iter().flat_map(|table| table.iter()) {
            Self::check_name(field.name.as_str(), "named value")
                .map_err(|problem| problem.at(&field.span))?;
            if self.locals.len() == MOST_NAMES {
                let problem = Diagnostic::error("more than the limit of 256 named values");
                return Err(problem.at(&field.span).hint("use fewer"));
            }
            self.locals.push(Some(key.to_owned()));
        }
        Ok(())
    }

    pub(super) fn local(&self, name: &str) -> Option<Variable> {
        let slot = self.locals.iter().rposition(|local| local.as_deref() == Some(name))?;
        Some(Variable::Local(slot as u16))
    }

    /// Compiles the table whose names were the last to come into sight.
    pub(super) fn lets(&mut self, node: &Node) -> Result<Lets, Diagnostic> {
        let fields: Vec<_> = node.table()?.iter().map(|(_, field)| field).collect();
        let first = (self.locals.len().checked_sub(fields.len()))
            .filter(|&first| {
                fields
                    .iter()
                    .zip(&self.locals[first..])
                    .all(|(field, local)| *local == Some(fold(field.name.as_str())))
            })
            .ok_or_else(|| {
                Diagnostic::error("this key is not its definition's `Definition::LETS`")
            })?;
        let mut waiting = Vec::new();
        for (slot, field) in (first..).zip(&fields) {
            // In its own formula a name means what it did before, as in `damage = "damage"`.
            let name = self.locals[slot].take();
            let formula = self.compile(&field.node);
            self.locals[slot] = name;
            self.held.push((Held::Formula(formula), None));
            self.rulebook.let_names.insert(formula, field.name.clone());
            waiting.push((slot as u16, formula));
        }

        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |&(_, formula): &(u16, Formula)| {
                !waiting
                    .iter()
                    .any(|other| self.read_of(formula, Variable::Local(other.0)).is_some())
            };
            let Some(next) = waiting.iter().position(is_ready) else {
                let names: Vec<_> = waiting
                    .iter()
                    .map(|one| format!("`{}`", fields[usize::from(one.0) - first].name))
                    .collect();
                let problem = Diagnostic::error(format!(
                    "a cycle among the named values {}",
                    names.join(", ")
                ));
                return Err(problem.hint("give one of them a value of its own"));
            };
            ordered.push(waiting.remove(next));
        }
        self.rulebook.lets.push(ordered);
        Ok(Lets(self.rulebook.lets.len() as u32 - 1))
    }

    fn read_of(&self, formula: Formula, variable: Variable) -> Option<crate::base::source::Span> {
        let mut reads = self.rulebook.program(formula)?.reads.iter();
        reads.find(|read| read.0 == variable).map(|read| read.1.clone())
    }

    /// Gives the formulas of some named values a scope, and makes it an error for those that are
    /// worked out `before` them to read one.
    pub fn scope_lets(&mut self, lets: Lets, scope: Scope, before: &[Formula]) {
        for (slot, formula) in self.rulebook.lets[lets.0 as usize].clone() {
            self.scope(formula, scope);
            for span in before
                .iter()
                .filter_map(|&early| self.read_of(early, Variable::Local(slot)))
                .collect::<Vec<_>>()
            {
                let problem = Diagnostic::error(format!("`{}` cannot be read here", span.text()));
                let hint = "a `let` is worked out after aiming; for a value that is needed sooner, use `formulas`";
                self.problems.add(problem.at(&span).hint(hint));
            }
        }
    }
}
