//! Warnings and errors that depend on all the files together.

use std::path::Path;

use super::Loader;

use crate::base::{Diagnostic, Span};
use crate::compile::{Linker, Template};
use crate::engine::{Format, TurnOrder};
use crate::input::document::Table;

impl Loader {
    /// Whether something was written in a file that is included, or given as rules.
    pub(super) fn is_in_library(&self, span: &Span) -> bool {
        let is_scenario = self.origin.iter().any(|it| it.shares_source(span));
        span.source.is_built_in()
            || !is_scenario && self.paths().any(|path| path == Path::new(&span.source.name))
    }

    /// A stat whose default is built in belongs on every sheet, whether or not this fight reads it.
    pub(super) fn spare_built_in_stats(&self, linker: &mut Linker) {
        let defaults = self.top.inner("stats");
        for (name, field) in defaults.into_iter().flat_map(Table::iter) {
            let stat = linker.rulebook.stat(name).filter(|_| field.span.source.is_built_in());
            stat.into_iter().for_each(|stat| _ = linker.declared.shift_remove(&stat));
        }
    }

    /// Warns of mistakes in definitions that nobody uses, unless those are in a library.
    pub(super) fn warn_of_idle_doubts(&self, linker: &mut Linker) {
        for warning in linker.lints.idle.warnings() {
            if !warning.span().is_some_and(|span| self.is_in_library(span)) {
                linker.problems.add(warning.clone());
            }
        }
    }

    /// An error if turns go by speed, and nobody has any.
    pub(crate) fn idle_gauges<'t>(
        &self,
        format: &Format,
        templates: impl IntoIterator<Item = &'t Template>,
    ) -> Option<Diagnostic> {
        let is_still = |one: &Template| one.sheet.initiative.number().is_some_and(|it| it <= 0.0);
        let are_still = templates.into_iter().map(is_still).reduce(|a, b| a && b)?;
        let is_idle = format.pace.order == TurnOrder::Speed && are_still;
        let order = self.top.get("turn_order").filter(|_| is_idle)?;
        let hint = "give each an `initiative`, which is what its gauge gains in a round; \
                    or, for a turn each, write `turn_order = \"listed\"`";
        Some(order.span.error("nobody will ever have a turn").hint(hint))
    }
}
