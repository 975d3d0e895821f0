//! Every number that a scenario uses, each under the path at which it is written.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::Loader;
use super::merged::{Merged, entry_names};
use super::paths::{LABELS, Path};
use super::quantity::Quantity;
use crate::base::{Name, Result, fold};
use crate::input::document::{Library, Node, Table, Value};
use crate::scenario::builtin::LIBRARIES;

/// The top-level keys that ask questions of a fight, and are no part of it.
const QUESTIONS: [&str; 2] = ["metric", "expect"];

/// The tables, or lists of them, whose keys are names, whatever it is that says how many of each.
const COUNTED: [&str; 4] = ["enemies", "apply", "cards", "add_cards"];

/// Follows the names in a document to the definitions that it uses.
struct Walk<'l> {
    loader: &'l Loader,
    library: Library,
    /// The section and the index of each definition that has been named.
    used: IndexSet<(&'static str, usize)>,
    found: Vec<(Path, Node)>,
}

impl<'l> Walk<'l> {
    fn new(loader: &'l Loader) -> Self {
        Self { loader, library: loader.library.clone(), used: IndexSet::new(), found: Vec::new() }
    }

    fn table(&mut self, path: &Path, table: &Table) {
        let are_stats = path.keys().next_back().is_some_and(|key| fold(key) == "stats");
        let are_names = path.keys().rev().take(2).any(|key| COUNTED.contains(&&*fold(key)));
        for (key, field) in table.iter() {
            let step = field.key();
            if !are_stats && (are_names || field.node.number().is_some()) {
                // As in `apply = { poison = 3 }`.
                self.name(&step);
            }
            if are_stats || !LABELS.contains(&key) {
                self.value(path.and(step), &field.node);
            }
        }
    }

    fn value(&mut self, path: Path, node: &Node) {
        match &node.value {
            Value::Integer(_) | Value::Float(_) => self.found.push((path, node.clone())),
            Value::Text(_) => self.name(node),
            Value::Table(table) => self.table(&path, table),
            Value::List(items) => {
                for (name, item) in entry_names(items).iter().zip(items.iter()) {
                    self.value(path.and(Node::text(name.as_str(), &item.span)), item);
                }
            }
            Value::Bool(_) | Value::Column(_) => {}
        }
    }

    /// Text may be meant for any section, so it counts for all that have such a name.
    fn name(&mut self, name: &Node) {
        for (section, _) in self.loader.sections() {
            self.used.extend(self.library.position(section, name).map(|index| (section, index)));
        }
    }

    fn scenario(&mut self) -> Result<()> {
        for (key, field) in self.loader.top.iter().filter(|(key, _)| !QUESTIONS.contains(key)) {
            if key != "mode" && !LABELS.contains(&key) {
                self.value(Path(vec![Node::text(key, &field.span)]), &field.node);
            }
        }
        // The defaults of a built-in library are mostly its own bookkeeping.
        self.found.retain(|(_, node)| !node.span.source.is_built_in());
        // Nothing names a section that is a single table. The built-in one is the cauldron.
        let is_brew = self.loader.top.get("recipe").is_some();
        let singles: Vec<_> = self.loader.sections().filter(|it| it.1).map(|it| it.0).collect();
        for &section in &singles {
            if self.library.entries(section).any(|entry| is_brew || !entry.is_built_in()) {
                self.used.insert((section, 0));
            }
        }
        // Nor does anything name a terrain, which a grid has by its symbol.
        let terrains = self
            .library
            .entries("terrain")
            .enumerate()
            .filter(|it| it.1.keys.get("symbol").is_some());
        self.used.extend(terrains.map(|(index, _)| ("terrain", index)));
        let mut done = 0;
        while let Some(&(section, index)) = self.used.get_index(done) {
            let (entry, first) = (self.library.resolve_at(section, index)?, self.found.len());
            let name = (!singles.contains(&section)).then(|| entry.reference());
            let path = Path([Node::text(section, &entry.span)].into_iter().chain(name).collect());
            self.table(&path, &entry.keys);
            for (path, number) in self.found[first..].iter_mut().filter(|_| path.0.len() > 1) {
                credit(&self.library, (section, index), path, number);
            }
            done += 1;
        }
        Ok(())
    }
}

/// If a definition only inherits a number, makes its path that of the definition which has it written.
fn credit(library: &Library, (section, index): (&str, usize), path: &mut Path, number: &Node) {
    let key = path.keys().nth(2).unwrap_or_default();
    let mut all =
        library.versions_at(section, index).iter().chain(library.versions(section).flatten());
    if let Some(author) = all.find(|entry| entry.keys.get(key).is_some() && entry.keys.has(number))
    {
        path.0[1] = author.reference();
    }
}

impl Loader {
    /// The section and the index of each definition that the scenario names, directly or not.
    pub(super) fn used_definitions(&self) -> Result<IndexSet<(&'static str, usize)>> {
        let mut walk = Walk::new(self);
        walk.scenario()?;
        Ok(walk.used)
    }

    /// The numbers at or below each of `patterns`, and any formula that one leads right to. With no
    /// patterns, every number that the scenario uses.
    pub(crate) fn numbers(&self, patterns: &[String]) -> Result<Vec<(Name, Quantity)>> {
        let (mut walk, mut merged) = (Walk::new(self), Merged::of(self));
        if patterns.is_empty() {
            walk.scenario()?;
            // A built-in library's numbers are a game's rules, and the bookkeeping for them.
            let libraries: Vec<_> = LIBRARIES.iter().map(|library| library.1).collect();
            walk.found.retain(|(_, node)| !libraries.contains(&node.span.source.text.as_str()));
        }
        for pattern in patterns {
            let (mut pattern, before) = (Path::typed("--vary", pattern)?, walk.found.len());
            let typed = pattern.clone();
            if merged.is_list_of_tables(&pattern) {
                pattern.0.extend(Path::typed("--vary", "*")?.0);
            }
            for (path, node) in merged.values(&pattern)? {
                match Quantity::of(&path, &node) {
                    Some(_) => walk.found.push((path, node)),
                    None => walk.value(path, &node),
                }
            }
            if walk.found.len() == before {
                let problem = typed.refuse(format!("there is no number in `{typed}`"));
                return Err(problem.hint("name a number, a formula, or a table of them").into());
            }
        }
        let mut seen = HashSet::default();
        walk.found.retain(|(path, _)| seen.insert(path.keys().map(fold).collect::<Vec<_>>()));
        let number = |(path, node): &(Path, Node)| {
            Some((path.to_string().into(), Quantity::of(path, node)?))
        };
        Ok(walk.found.iter().filter_map(number).collect())
    }
}
