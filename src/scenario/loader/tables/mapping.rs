//! What an `include` says of its table's headings, with `name`, `columns` and `only`.

use crate::base::{Diagnostic, Name, Span};
use crate::input::document::{Node, Table, Value};
use crate::input::table::{self, Heading};

#[derive(Default)]
pub(super) struct Mapping {
    /// The columns that make up a row's name, if `name` lists them.
    pub names: Vec<Mention>,
    columns: Vec<Rename>,
    /// Whether a column that is not mapped is left alone.
    only: bool,
}

/// A heading, as an `include` writes it. A last part `*` stands for whatever follows.
pub(super) struct Mention {
    text: Name,
    pub key: Name,
    span: Span,
}

/// An entry of `columns`.
struct Rename {
    heading: Mention,
    /// None for `false`.
    paths: Vec<Name>,
}

/// A path that a column stands for.
pub(super) struct Target {
    pub path: Name,
    pub written: Name,
    /// Whether the user has said so.
    pub is_mapped: bool,
}

impl Mapping {
    pub fn read(include: &Table) -> Result<Self, Diagnostic> {
        let mut mapping = Self::default();
        for part in include.list("name") {
            mapping.names.push(Mention::new(part.name()?.as_str(), &part.span));
        }
        if let Some(columns) = include.get("columns") {
            mapping.add(columns.table()?, "")?;
        }
        mapping.only = match include.get("only") {
            None => false,
            Some(Node { value: Value::Bool(only), .. }) => *only,
            Some(other) => return Err(other.expected("`true` or `false`")),
        };
        Ok(mapping)
    }

    /// Without quotes, TOML makes tables of a dotted heading.
    fn add(&mut self, columns: &Table, before: &str) -> Result<(), Diagnostic> {
        for field in columns.fields() {
            let heading = format!("{before}{}", field.name.as_str());
            let paths = match &field.node.value {
                Value::Table(inner) => {
                    self.add(inner, &format!("{heading}."))?;
                    continue;
                }
                Value::Bool(false) => Vec::new(),
                Value::Bool(true) => vec![heading.as_str().into()],
                _ => {
                    let paths = field.node.items().iter().map(|path| path.name().cloned());
                    paths.collect::<Result<_, _>>()?
                }
            };
            self.columns.push(Rename { heading: Mention::new(&heading, &field.span), paths });
        }
        Ok(())
    }

    pub fn has_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    /// All that the column under a heading stands for.
    pub fn targets(&self, heading: &str) -> Vec<Target> {
        let key = table::key(heading);
        let own = || Target { path: key.clone(), written: heading.into(), is_mapped: false };
        let patterns = self.columns.iter().filter_map(|it| Some((it, it.heading.rest(heading)?)));
        if let Some(rename) = self.columns.iter().find(|it| it.heading.key == key) {
            rename.targets("*")
        } else if key == "" || self.names.iter().any(|part| part.key == key) {
            Vec::new()
        } else if key == "name" {
            Vec::from_iter(self.names.is_empty().then(own))
        } else if let Some((rename, rest)) = patterns.min_by_key(|(_, rest)| rest.len()) {
            rename.targets(rest)
        } else {
            Vec::from_iter((!self.only).then(own))
        }
    }

    /// Whether the column under a heading stands for `path`, or for a part of it if that is the name.
    pub fn gives(&self, heading: &str, path: &str) -> bool {
        path == "name" && self.names.iter().any(|part| part.key == table::key(heading))
            || self.targets(heading).iter().any(|target| target.path == path)
    }

    /// Checks that the table has every column that is mentioned.
    pub fn check(&self, headings: &[Heading]) -> Result<(), Diagnostic> {
        let unknown = |it: &Mention| {
            let known = headings.iter().map(|heading| heading.text.as_str());
            Diagnostic::unknown("column", it.text.as_str(), known).at(&it.span)
        };
        let is_there = |it: &Mention| headings.iter().any(|heading| heading.key == it.key);
        if let Some(part) = self.names.iter().find(|part| !is_there(part)) {
            return Err(unknown(part));
        }
        let matches =
            |it: &Mention| headings.iter().any(|one| it.rest(one.text.as_str()).is_some());
        let mut mapped = self.columns.iter().map(|rename| &rename.heading);
        mapped.find(|it| !is_there(it) && !matches(it)).map_or(Ok(()), |it| {
            let order = "in `columns`, the table's heading comes first, as in `hp = \"health\"`";
            Err(unknown(it).note(order))
        })
    }
}

impl Mention {
    fn new(text: &str, span: &Span) -> Self {
        Self { text: text.into(), key: table::key(text), span: span.clone() }
    }

    /// The part of a heading that its `*` stands for.
    fn rest<'h>(&self, heading: &'h str) -> Option<&'h str> {
        let start = self.key.as_str().strip_suffix('*')?;
        let rest = heading.splitn(start.matches('.').count() + 1, '.').last()?;
        (table::key(&heading[..heading.len() - rest.len()]) == start).then_some(rest)
    }
}

impl Rename {
    fn targets(&self, rest: &str) -> Vec<Target> {
        let target = |path: &Name| {
            let written = path.as_str().replacen('*', rest, 1);
            Target { path: table::key(&written), written: written.into(), is_mapped: true }
        };
        self.paths.iter().map(target).filter(|target| target.path != "").collect()
    }
}
