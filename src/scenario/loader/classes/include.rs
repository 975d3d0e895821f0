//! An entry of `include`: a file's name, or `{ file, sheet, extends, columns }` for a table.

use crate::base::error::{Diagnostic, Problems, Result};
use crate::base::text::Name;
use crate::input::document::{Field, Node, Value};
use crate::input::table::{self, Heading};
use crate::scenario::Loader;

pub(in crate::scenario) struct Include<'n> {
    pub file: &'n Node,
    /// How to read it, if it was given in the long form.
    pub options: Option<Options>,
}

/// How to read a table of classes.
#[derive(Default)]
pub(in crate::scenario) struct Options {
    pub sheet: Option<Node>,
    /// What every class extends, before what its own row says.
    pub extends: Vec<Node>,
    /// Headings, and the keys that they stand for. One that stands for `false` has an empty key.
    columns: Vec<(Field, Name)>,
}

impl<'n> Include<'n> {
    pub fn read(entry: &'n Node) -> Result<Self> {
        let Value::Table(keys) = &entry.value else {
            return Ok(Self { file: entry, options: None });
        };
        let mut problems = Problems::default();
        keys.check_keys(&["file", "sheet", "extends", "columns"], &mut problems);
        problems.check()?;
        let file = keys.get("file").ok_or_else(|| {
            let problem = Diagnostic::error("this `include` names no file").at(&entry.span);
            problem.hint("add one, as in `file = \"monsters.csv\"`")
        })?;
        if keys.iter().count() == 1 && Loader::is_toml(file.name()?.as_str().as_ref()) {
            return Ok(Self { file, options: None });
        }
        let mut columns = Vec::new();
        for (_, field) in
            keys.get("columns").map(Node::table).transpose()?.iter().flat_map(|it| it.iter())
        {
            let key = if field.node.is_false() { "" } else { field.node.name()?.as_str() };
            columns.push((field.clone(), table::key(key)));
        }
        let extends = keys.enabled("extends").map_or(&[][..], Node::items).to_vec();
        Ok(Self {
            file,
            options: Some(Options { sheet: keys.get("sheet").cloned(), extends, columns }),
        })
    }
}

impl Options {
    /// The key that a heading stands for.
    pub(super) fn key(&self, heading: &Name) -> Name {
        let renamed =
            self.columns.iter().find(|(field, _)| table::key(field.name.as_str()) == *heading);
        renamed.map_or(heading, |(_, key)| key).clone()
    }

    /// Whether the user has said what a heading stands for.
    pub(super) fn maps(&self, heading: &Name) -> bool {
        self.columns.iter().any(|(field, _)| table::key(field.name.as_str()) == *heading)
    }

    /// Checks that the table has every column that is renamed.
    pub(super) fn check_columns(&self, headings: &[Heading]) -> Result<(), Diagnostic> {
        let is_there =
            |field: &Field| headings.iter().any(|it| it.key == table::key(field.name.as_str()));
        self.columns.iter().find(|(field, _)| !is_there(field)).map_or(Ok(()), |(field, _)| {
            let known = headings.iter().map(|heading| heading.text.as_str());
            Err(Diagnostic::unknown("column", field.name.as_str(), known)
                .at(&field.span)
                .note("in `columns`, the table's heading comes first, as in `hp = \"health\"`"))
        })
    }
}
