//! An entry of `include`: a file's name, or a table of keys that say how to read a table.

use super::mapping::Mapping;
use crate::base::{Diagnostic, Problems, Result, Span, same_choice};
use crate::input::document::{Node, Value};
use crate::scenario::Loader;

const KEYS: [&str; 8] = ["file", "sheet", "as", "extends", "name", "columns", "only", "where"];

pub(in crate::scenario) struct Include<'n> {
    pub file: &'n Node,
    /// How to read it, if it was given in the long form.
    pub options: Option<Options>,
}

/// How to read a table.
#[derive(Default)]
pub(in crate::scenario) struct Options {
    /// The whole entry.
    pub(super) span: Span,
    pub(super) sheet: Option<Node>,
    pub(super) kind: RowKind,
    /// What every row extends, before what it says itself.
    pub(super) extends: Vec<Node>,
    pub(super) mapping: Mapping,
    /// The text of `where`.
    pub(super) condition: Option<Node>,
}

/// What each row of a table is, or is a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum RowKind {
    #[default]
    Class,
    Action,
    Item,
    Status,
    Character,
    Map,
}

impl<'n> Include<'n> {
    pub fn read(entry: &'n Node) -> Result<Self> {
        let Value::Table(keys) = &entry.value else {
            return Ok(Self { file: entry, options: None });
        };
        let mut problems = Problems::default();
        keys.check_keys(&KEYS, &mut problems);
        problems.check()?;
        let file = keys.get("file").ok_or_else(|| {
            let problem = entry.span.error("this `include` names no file");
            problem.hint("add one, as in `file = \"monsters.csv\"`")
        })?;
        if keys.iter().count() == 1 && Loader::is_toml(file.name()?.as_str().as_ref()) {
            return Ok(Self { file, options: None });
        }
        let options = Options {
            span: entry.span.clone(),
            sheet: keys.get("sheet").cloned(),
            kind: keys.get("as").map(RowKind::read).transpose()?.unwrap_or_default(),
            extends: keys.enabled("extends").map_or(&[][..], Node::items).to_vec(),
            mapping: Mapping::read(keys)?,
            condition: keys.get("where").cloned(),
        };
        let for_rows = KEYS[3..].iter().find_map(|key| keys.field(key));
        if let Some(key) = for_rows.filter(|_| options.kind == RowKind::Map) {
            let problem = key.span.error(format!("`{}` is not for a map", key.name));
            return Err(problem.hint("remove it: a map takes only `file` and `sheet`").into());
        }
        Ok(Self { file, options: Some(options) })
    }
}

impl RowKind {
    const ALL: [Self; 6] =
        [Self::Class, Self::Action, Self::Item, Self::Status, Self::Character, Self::Map];

    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let word = node.name()?.as_str();
        Self::ALL.into_iter().find(|kind| same_choice(kind.name(), word)).ok_or_else(|| {
            Diagnostic::unknown("kind of row", word, Self::ALL.map(Self::name)).at(&node.span)
        })
    }

    /// The top-level key under which a file has these.
    pub fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Action => "action",
            Self::Item => "item",
            Self::Status => "status",
            Self::Character => "character",
            Self::Map => "map",
        }
    }

    /// Its name in a sentence.
    pub(super) fn one(self) -> String {
        let article = if matches!(self, Self::Action | Self::Item) { "an" } else { "a" };
        format!("{article} {}", self.name())
    }

    /// The key that names what it starts from.
    pub(super) fn parent_key(self) -> &'static str {
        if self == Self::Character { "class" } else { "extends" }
    }

    /// The key under which it can keep numbers of any name.
    pub(super) fn numbers_key(self) -> &'static str {
        if self == Self::Action { "let" } else { "stats" }
    }
}
