//! Named values that a definition's formulas share, as in `let = { burst = "8d6" }`.

use super::linker::Held;
use super::{Linker, Scope};
use crate::base::{Diagnostic, Span, fold};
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
                let problem = field.span.error("more than the limit of 256 named values");
                return Err(problem.hint("use fewer"));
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
        let fields: Vec<_> = node.table()?.fields().collect();
        let names: Vec<_> = fields.iter().map(|field| Some(fold(field.name.as_str()))).collect();
        if !self.locals.ends_with(&names) {
            return Err(Diagnostic::error("this key is not its definition's `Definition::LETS`"));
        }
        let first = self.locals.len() - names.len();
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
            let Some(next) = self.first_ready(&waiting, Variable::Local) else {
                let name = |it: &(u16, _)| format!("`{}`", fields[usize::from(it.0) - first].name);
                let names = waiting.iter().map(name).collect::<Vec<_>>().join(", ");
                let problem = Diagnostic::error(format!("a cycle among the named values {names}"));
                return Err(problem.hint("give one of them a value of its own"));
            };
            ordered.push(waiting.remove(next));
        }
        self.rulebook.lets.push(ordered);
        Ok(Lets(self.rulebook.lets.len() as u32 - 1))
    }

    /// The place of the first of some named formulas that reads none of the others.
    pub(super) fn first_ready<N: Copy + PartialEq>(
        &self,
        waiting: &[(N, Formula)],
        variable: impl Fn(N) -> Variable,
    ) -> Option<usize> {
        waiting.iter().position(|&(own, formula)| {
            let mut others = waiting.iter().filter(|other| other.0 != own);
            others.all(|other| self.read_of(formula, variable(other.0)).is_none())
        })
    }

    /// Where a formula reads a name.
    fn read_of(&self, formula: Formula, name: Variable) -> Option<Span> {
        let mut reads = self.rulebook.program(formula)?.reads.iter();
        reads.find(|read| read.0 == name).map(|read| read.1.clone())
    }

    /// Gives the formulas of some named values a scope, and makes it an error for those that are
    /// worked out `before` them to read one.
    pub fn scope_lets(&mut self, lets: Lets, scope: Scope, before: &[Formula]) {
        for (slot, formula) in self.rulebook.lets[lets.0 as usize].clone() {
            self.scope(formula, scope);
            for &early in before {
                let Some(span) = self.read_of(early, Variable::Local(slot)) else { continue };
                let problem = Diagnostic::error(format!("`{}` cannot be read here", span.text()));
                let hint = "a `let` is worked out after aiming; for a value that is needed sooner, use `formulas`";
                self.problems.add(problem.at(&span).hint(hint));
            }
        }
    }
}
