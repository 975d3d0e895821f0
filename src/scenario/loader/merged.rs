//! What a path leads to in the merged document today, and all that a `*` matches.

use super::{Loader, keys};

use super::paths::{Path, entry, is_wildcard};
use super::quantity::{Quantity, percentage};
use crate::base::{Diagnostic, Name, Result, fold, grouped, suggest};
use crate::input::document::{Entry, Library, Node, Table, Value};

/// The most values that one path with a `*` matches.
const MOST_MATCHES: usize = 5_000;

/// What a path has reached.
#[derive(Clone)]
enum Place {
    Top,
    Section(&'static str),
    Characters,
    Value(Node),
}

/// A loader's document as the rules read it: each table with all that it inherits.
pub(super) struct Merged<'l> {
    pub loader: &'l Loader,
    library: Library,
}

impl<'l> Merged<'l> {
    pub fn of(loader: &'l Loader) -> Self {
        Self { loader, library: loader.library.clone() }
    }

    /// The value at the end of a path that has no `*`.
    pub fn get(&mut self, path: &Path) -> Option<Node> {
        match self.follow(path)? {
            Place::Value(node) => Some(node),
            _ => None,
        }
    }

    /// Whether the path is a section or the characters, which have names below them but no value.
    pub fn is_list_of_tables(&mut self, path: &Path) -> bool {
        matches!(self.follow(path), Some(Place::Section(_) | Place::Characters))
    }

    fn follow(&mut self, path: &Path) -> Option<Place> {
        path.0.iter().try_fold(Place::Top, |place, step| self.enter(&place, step))
    }

    fn enter(&mut self, place: &Place, step: &Node) -> Option<Place> {
        let key = step.as_str()?;
        let table = |keys| Place::Value(Node::new(Value::Table(keys), &step.span));
        Some(match place {
            Place::Top => match self.loader.section(&fold(key)) {
                Some((section, false)) => Place::Section(section),
                Some((section, true)) => {
                    self.library.entries(section).next()?;
                    table(self.library.resolve_at(section, 0).ok()?.keys)
                }
                None if fold(key) == "character" => Place::Characters,
                None => Place::Value(self.loader.top.get(key)?.clone()),
            },
            Place::Section("class") => table(self.fighter(std::slice::from_ref(step))?.into()),
            Place::Section(section) => table(self.library.resolve(section, step).ok()?.keys),
            Place::Characters => {
                let characters = self.loader.list("character");
                let own = characters[entry(characters, step, "character").ok()?].as_table()?;
                let mut keys = self.fighter(own.list("class"))?;
                keys.merge(own);
                table(keys.into())
            }
            Place::Value(node) => Place::Value(match &node.value {
                Value::List(items) => items[entry(items, step, "entry").ok()?].clone(),
                _ => self.keys_of(node)?.get(key)?.clone(),
            }),
        })
    }

    /// The keys of some classes, over the default `stats`.
    fn fighter(&mut self, classes: &[Node]) -> Option<Table> {
        let mut keys = self.loader.top.only("stats");
        for class in classes {
            keys.merge(&self.library.resolve("class", class).ok()?.keys);
        }
        Some(keys)
    }

    /// The keys of a table with all that it extends, or those of the definition that text names.
    fn keys_of(&mut self, node: &Node) -> Option<Table> {
        let parents = match node.table() {
            Ok(table) if table.get("extends").is_none() => return Some(table.clone()),
            Ok(table) => table.get("extends")?,
            Err(_) => node,
        };
        // Only the rule that reads a value knows its section. A class is the least likely.
        let sections = self.loader.sections().map(|section| section.0).collect::<Vec<_>>();
        let parent = parents.items().first()?;
        let section =
            sections.into_iter().rfind(|it| self.library.position(it, parent).is_some())?;
        match node.table() {
            Ok(table) => self.library.extend(section, table).ok(),
            Err(_) => Some(Table::clone(&self.library.resolve(section, node).ok()?.keys)),
        }
    }

    /// Every name that can follow `path`. Of definitions, the user's own if there are any.
    pub fn names(&mut self, path: &Path) -> Vec<Name> {
        match self.follow(path) {
            None | Some(Place::Top) => Vec::new(),
            Some(Place::Section(section)) => {
                self.library.own_entries(section).map(|(_, it)| it.name.clone()).collect()
            }
            Some(Place::Characters) => entry_names(self.loader.list("character")),
            Some(Place::Value(node)) => match &node.value {
                Value::List(items) => entry_names(items),
                _ => {
                    let keys = self.keys_of(&node).unwrap_or_default();
                    keys.iter().map(|(_, field)| field.name.clone()).collect()
                }
            },
        }
    }

    /// The path with each `*` replaced by every name at its level. They need not all have a value.
    pub fn matches(&mut self, pattern: &Path) -> Result<Vec<Path>, Diagnostic> {
        let mut paths = vec![Path::default()];
        for step in &pattern.0 {
            let mut longer = Vec::new();
            for path in &paths {
                let names = if is_wildcard(step) { self.names(path) } else { Vec::new() };
                if !is_wildcard(step) || names.iter().any(|name| *name == "*") {
                    longer.push(path.and(step.clone()));
                    continue;
                }
                longer.extend(names.iter().map(|it| path.and(Node::text(it.as_str(), &step.span))));
                if longer.len() > MOST_MATCHES {
                    let most = grouped(MOST_MATCHES as u64);
                    let problem = format!("this `*` matches more than the limit of {most} names");
                    let hint = "change a class that they share";
                    return Err(step.span.error(problem).hint(hint));
                }
            }
            if longer.is_empty() {
                return Err(self.missing(&paths[0].and(step.clone())));
            }
            paths = longer;
        }
        Ok(paths)
    }

    /// The matches that have a value today, and those values. It is an error if none has.
    pub fn values(&mut self, pattern: &Path) -> Result<Vec<(Path, Node)>, Diagnostic> {
        let paths = self.matches(pattern)?;
        let found: Vec<_> =
            paths.iter().filter_map(|path| Some((path.clone(), self.get(path)?))).collect();
        if found.is_empty() { Err(self.missing(&paths[0])) } else { Ok(found) }
    }

    /// Those of [`values`](Self::values) that are numbers or formulas.
    pub fn quantities(&mut self, pattern: &Path) -> Result<Vec<(Path, Quantity)>, Diagnostic> {
        let quantity = |(path, node): (Path, Node)| {
            let part = path.keys().skip(2).last().and_then(Node::main_part);
            let (path, node) = match part.and_then(|part| Some((part, node.get(part)?))) {
                Some((part, value)) => (path.and(Node::text(part, &value.span)), value),
                None => (path, &node),
            };
            Quantity::of(&path, node).map(|it| (path, it))
        };
        let found: Vec<_> = self.values(pattern)?.into_iter().filter_map(quantity).collect();
        if found.is_empty() {
            let problem = pattern.refuse(format!("`{pattern}` is no number or formula"));
            return Err(problem.hint("go on to a key that has one, or give a whole new value"));
        }
        Ok(found)
    }

    /// Whether `step` names a stat, and comes straight after something that can have stats.
    fn is_stat(&mut self, holder: &Path, step: &Node) -> bool {
        let ([section, _], Ok(key)) = (&holder.keys().collect::<Vec<_>>()[..], step.name()) else {
            return false;
        };
        let has = |class: &Entry| class.keys.inner("stats")?.get(key.as_str()).map(drop);
        let is_known = self.library.versions("class").flatten().any(|class| has(class).is_some());
        let own = holder.and(Node::text("stats", &step.span)).and(step.clone());
        is_known && ["class", "character"].contains(&&*fold(section)) || self.follow(&own).is_some()
    }

    /// Says where a path leaves the document.
    fn missing(&mut self, path: &Path) -> Diagnostic {
        let mut known = Path::default();
        for (step, key) in path.0.iter().zip(path.keys()) {
            if is_wildcard(step) {
                let hint = "put it in place of a name, as in `class.*.health`";
                return step.span.error("this `*` matches nothing").hint(hint);
            }
            if self.follow(&known.and(step.clone())).is_some() {
                known.0.push(step.clone());
                continue;
            }
            let problem = if known.0.is_empty() && !self.loader.is_path(key) {
                self.loader.unknown_path(key)
            } else {
                let names = self.names(&known);
                let problem = Diagnostic::error(format!("`{path}` has no value to start from"));
                match &names[..] {
                    _ if self.is_stat(&known, step) => problem
                        .hint(format!("a stat goes under `stats`, as in `{known}.stats.{key}`")),
                    [] => problem.hint("give it one in the file, or with `--set`"),
                    _ => problem.hint(suggest(key, names.iter().map(Name::as_str))),
                }
            };
            return problem.at(&step.span);
        }
        path.refuse("this path stops short of a key").hint("go on, as in `class.ogre.health`")
    }
}

/// What a path calls each entry of a list: its name if that is its alone, and else its position.
pub(super) fn entry_names(items: &[Node]) -> Vec<Name> {
    let name = |(at, item): (usize, &Node)| {
        let label = match item.table() {
            Ok(table) => ["id", "name", "title", "extends"].iter().find_map(|key| table.get(key)),
            Err(_) => Some(item),
        };
        let label = label.filter(|it| items.len() <= 500 && entry(items, it, "").ok() == Some(at));
        let typable = |name: &&Name| !name.as_str().contains(['"', '\'', '=']);
        let name = label.and_then(|label| label.name().ok()).filter(typable);
        name.cloned().unwrap_or_else(|| (at + 1).to_string().into())
    };
    items.iter().enumerate().map(name).collect()
}

/// One path that has no `*`, and what it has today.
#[derive(Clone, Debug)]
pub(crate) struct Match {
    pub path: Name,
    /// As `--set` takes it.
    pub value: Option<Name>,
}

impl Match {
    pub(super) fn new(path: &Path, node: Option<&Node>) -> Self {
        // Text needs its quotes only where it would be read as something else.
        let is_plain =
            |text: &&str| text.parse::<toml::Value>().is_err() && percentage(text).is_none();
        let value = node.map(|node| {
            node.as_str().filter(is_plain).map_or_else(|| node.to_string().into(), Name::from)
        });
        Self { path: path.to_string().into(), value }
    }
}

impl Loader {
    /// The paths that `pattern` stands for: those of its matches that have a value, or else all.
    pub(crate) fn matches(&self, flag: &str, pattern: &str) -> Result<Vec<Match>> {
        let (mut merged, pattern) = (Merged::of(self), Path::typed(flag, pattern)?);
        let paths = merged.matches(&pattern)?;
        let mut all: Vec<_> =
            paths.iter().map(|it| Match::new(it, merged.get(it).as_ref())).collect();
        if all.iter().any(|one| one.value.is_some()) {
            all.retain(|one| one.value.is_some());
        }
        Ok(all)
    }

    /// Whether a path has a `*` in place of a name.
    pub(crate) fn is_pattern(&self, path: &str) -> bool {
        let Ok(path) = Path::typed("", path) else { return false };
        // A name that is itself `*` stands only for itself.
        path.has_wildcard()
            && !Merged::of(self).matches(&path).is_ok_and(|all| all[0].has_wildcard())
    }

    /// What a path without a `*` has today, as `--set` takes it.
    pub(crate) fn value(&self, path: &str) -> Option<Name> {
        self.matches("", path).ok()?.pop()?.value
    }

    /// The matches of `pattern` that have a number or a formula today. It is an error if none has.
    pub(crate) fn quantities(&self, flag: &str, pattern: &str) -> Result<Vec<(Name, Quantity)>> {
        let found = Merged::of(self).quantities(&Path::typed(flag, pattern)?)?;
        Ok(found.into_iter().map(|(path, today)| (path.to_string().into(), today)).collect())
    }

    /// The classes that were read from a file, or from those that it includes, and can fight.
    /// `None` if it gave none at all.
    pub fn classes_from(&self, file: &std::path::Path) -> Option<Vec<Name>> {
        let (files, mut library) = (self.with_includes(file), self.library.clone());
        let mut is_there = foldhash::HashMap::default();
        let mut is_there = |entry: &Entry| {
            let source = &entry.span.source.name;
            let look = || files.contains(&self.files.identity(source.as_ref()));
            *is_there.entry(source.clone()).or_insert_with(look)
        };
        let classes =
            self.library.versions("class").filter_map(|all| all.iter().find(|it| is_there(it)));
        let mut classes = classes.peekable();
        classes.peek()?;
        let can_fight = |class: &&Entry| {
            let resolved = library.resolve("class", &class.reference()).ok();
            !self.is_abstract(class)
                && resolved.is_none_or(|class| class.keys.enabled("health").is_some())
        };
        Some(classes.filter(can_fight).map(|class| class.name.clone()).collect())
    }

    /// Whether text begins as a path does.
    pub(crate) fn is_path(&self, text: &str) -> bool {
        let first = fold(text.split('.').next().unwrap_or_default());
        self.roots().any(|root| root == first)
    }

    pub(crate) fn unknown_path(&self, text: &str) -> Diagnostic {
        Diagnostic::unknown("path", &fold(text.split('.').next().unwrap_or_default()), self.roots())
    }

    fn roots<'k>(&self) -> impl Iterator<Item = &'k str> {
        keys::kept().chain(self.sections().map(|section| -> &str { section.0 }))
    }
}
