//! A cast that can be read, and would then do something other than what it seems to say.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Loader;
use super::needs::Participant;
use crate::base::error::Diagnostic;
use crate::base::source::Span;
use crate::compile::{Linker, Template};
use crate::engine::{Format, TurnOrder};

/// An error for each of those who would be raised in vain.
pub(super) fn raised_in_vain(fight: &[Participant]) -> Vec<Diagnostic> {
    let (mut raisers, mut enlarged) = (HashMap::default(), HashSet::default());
    for one in fight {
        let evidence = &one.template.demands.evidence;
        raisers
            .extend((evidence.raises && evidence.no_health.is_none()).then_some((one.team, one)));
        enlarged.extend(evidence.enlarges.then_some(one.team));
    }
    let in_vain = |one: &Participant| {
        let evidence = &one.template.demands.evidence;
        let health = evidence.no_health.as_ref().filter(|_| !enlarged.contains(&one.team))?;
        let raiser = if evidence.rises { one.name } else { raisers.get(&one.team)?.name };
        let message = format!("`{raiser}` cannot raise someone whose `max_health` is 0");
        let hint = "healing stops at the starting `health`. To have it fight from the start, give it \
                    some; to bring it in later, make it a class with some, and write `summon = \"CLASS\"`";
        Some(Diagnostic::error(message).at(health).hint(hint))
    };
    fight.iter().filter_map(in_vain).collect()
}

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
    pub(super) fn idle_gauges<'t>(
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
