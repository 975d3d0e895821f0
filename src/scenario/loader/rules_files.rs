//! The top-level rules of a file that is read for its definitions, as `--rules` reads it.

use std::sync::Arc;

use super::Loader;

use crate::base::source::Span;

use crate::input::document::{Field, Table};

/// The top-level keys that say how fights go, and not who is in them.
pub(super) const RULE_KEYS: [&str; 9] = [
    "round_limit",
    "turn_order",
    "turn_cost",
    "chain",
    "rounding",
    "team_limit",
    "encounter_limit",
    "ending",
    "goal",
];

impl Loader {
    /// A rule of such a file, under whatever a scenario has said of it already.
    pub(super) fn rule(&mut self, key: &str, field: &Field) -> Table {
        let (mut rule, mut set) = (Table::default(), Table::default());
        rule.put(field.clone());
        let earlier = self.top.field(key).filter(|it| !self.is_from_rules(&it.node.span));
        earlier.into_iter().for_each(|it| set.put(it.clone()));
        rule.merge(&set);
        self.rules_files.push(Arc::clone(&field.span.source));
        rule
    }

    /// Whether a rule was written in such a file. It then serves many fights, and is no mistake in
    /// one where it has no meaning.
    pub(crate) fn is_from_rules(&self, span: &Span) -> bool {
        self.rules_files.iter().any(|file| Arc::ptr_eq(file, &span.source))
    }
}
