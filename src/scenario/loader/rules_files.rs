//! The top-level rules of a file that is read for its definitions, as `--rules` reads it.

use std::sync::Arc;

use super::Loader;

use crate::base::source::Span;

use crate::input::document::{Field, Table};

impl Loader {
    /// A rule of such a file, under whatever a scenario has said of it already.
    pub(super) fn rule(&mut self, key: &str, field: &Field) -> Table {
        let mut rule = Table::from_iter([field.clone()]);
        let earlier = self.top.field(key).filter(|it| !self.is_from_rules(&it.node.span));
        rule.merge(&earlier.cloned().into_iter().collect());
        self.rules_files.push(Arc::clone(&field.span.source));
        rule
    }

    /// Whether a rule was written in such a file. It then serves many fights, and is no mistake in
    /// one where it has no meaning.
    pub(crate) fn is_from_rules(&self, span: &Span) -> bool {
        self.rules_files.iter().any(|file| Arc::ptr_eq(file, &span.source))
    }
}
