//! A cast that can be read, and would then do something other than what it seems to say.

use std::path::Path;
use std::sync::Arc;

use super::Loader;

use crate::base::error::Diagnostic;
use crate::base::source::Span;
use crate::compile::{Linker, Template};
use crate::engine::{Format, TurnOrder};

impl Loader {
    /// Whether something was written in a file that is included, or given as rules.
    pub(super) fn is_in_library(&self, span: &Span) -> bool {
        let is_scenario = self.origin.iter().any(|it| Arc::ptr_eq(&it.source, &span.source));
        !is_scenario && self.paths().any(|path| path == Path::new(&span.source.name))
    }

    /// Warns of what would be an error if anyone had it, unless it is in a library.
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
        Some(Diagnostic::error("nobody will ever have a turn").at(&order.span).hint(hint))
    }
}
