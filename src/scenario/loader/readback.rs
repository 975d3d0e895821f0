//! Reading back what `--write` would write, to see that it changes nothing else.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Loader;
use super::merged::{Merged, entry_names};
use super::paths::Path;
use super::quantity::Quantity;
use crate::base::{Diagnostic, Result, Source, Span};
use crate::input::document::{Node, Value};

/// Something that a loader was asked to read.
#[derive(Clone)]
pub(super) enum Opened {
    Scenario(PathBuf),
    Text(Arc<Source>),
    Rules(PathBuf),
}

impl Loader {
    /// Refuses new `texts` that change more than the `values` do. One cell may feed two keys, and a
    /// new number may fail a `where` or make its row look like a total.
    pub(super) fn check_by_reading(
        &self,
        values: &[(&str, &str)],
        texts: &[(PathBuf, String)],
    ) -> Result<()> {
        let Ok(before) = self.read_again(&[]) else { return Ok(()) };
        let Ok(meant) = before.patched(values) else { return Ok(()) };
        let after = self.read_again(texts).map_err(|error| {
            error.note("this is what the patch would make of the file, so nothing was written")
        })?;
        let [before, meant, after] = [&before, &meant, &after].map(Self::all_quantities);
        let is_upset = |(path, old): &(&String, &Quantity)| {
            meant.get(*path) == Some(old) && after.get(*path) != Some(old)
        };
        let Some((path, _)) = before.iter().find(is_upset) else { return Ok(()) };
        let (harm, remedy) = match after.contains_key(path) {
            true => ("change", "give each value a cell of its own"),
            false => ("lose", "widen the table's `where`"),
        };
        let problem = Diagnostic::error(format!("writing this patch would also {harm} `{path}`"));
        Err(problem.hint(format!("{remedy}, or leave out `--write`")).into())
    }

    /// A loader that has read the same, where these files have these texts.
    fn read_again(&self, texts: &[(PathBuf, String)]) -> Result<Self> {
        let mut fresh = Self { files: self.files.clone(), ..Self::new(&self.rules) };
        for path in self.paths() {
            let identity = self.files.identity(path);
            if let Some((_, text)) = texts.iter().find(|it| it.0 == identity) {
                fresh = fresh.with_file(path, text);
            }
        }
        self.opened.iter().try_fold(fresh, |loader, opened| match opened {
            Opened::Scenario(path) => loader.open(path),
            Opened::Text(source) => loader.text(&source.name, &source.text),
            Opened::Rules(path) => loader.rules_file(path),
        })
    }

    /// Every number and formula of the user's definitions and characters, by its path.
    fn all_quantities(&self) -> IndexMap<String, Quantity> {
        let (mut merged, mut found) = (Merged::of(self), IndexMap::new());
        let step = |name: &str| Node::text(name, &Span::default());
        for section in self.sections().filter(|it| !it.1).map(|it| Path(vec![step(it.0)])) {
            for name in merged.names(&section) {
                let path = section.and(step(name.as_str()));
                merged.get(&path).iter().for_each(|node| gather(&path, node, &mut found));
            }
        }
        let characters = self.top.get("character").into_iter();
        characters.for_each(|all| gather(&Path(vec![step("character")]), all, &mut found));
        found
    }
}

fn gather(path: &Path, node: &Node, found: &mut IndexMap<String, Quantity>) {
    match &node.value {
        Value::Table(table) => {
            table.fields().for_each(|field| gather(&path.and(field.key()), &field.node, found));
        }
        Value::List(items) => {
            for (name, item) in entry_names(items).iter().zip(items.iter()) {
                gather(&path.and(Node::text(name.as_str(), &item.span)), item, found);
            }
        }
        _ => found.extend(Quantity::of(path, node).map(|it| (path.to_string(), it))),
    }
}
