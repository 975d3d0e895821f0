//! `--write`: putting new values into the user's own TOML files, with their comments and layout.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use toml_edit::{DocumentMut, InlineTable, Item};

use super::Loader;
use super::files::Files;
use super::merged::Merged;
use super::overrides::entry;
use super::paths::Path;
use crate::document::{Node, Value};
use crate::error::{Diagnostic, Result};
use crate::source::Span;
use crate::text::fold;

/// A file that is being changed.
struct Draft {
    before: String,
    document: DocumentMut,
}

impl Draft {
    const MARK: char = '\u{feff}';

    fn open(files: &Files, file: &FilePath) -> Result<Self, Diagnostic> {
        let refuse = |why: &dyn std::fmt::Display| {
            Diagnostic::error(format!("cannot change `{}`: {why}", file.display()))
                .hint("check that it is still there, and is TOML in UTF-8")
        };
        let before = files.held(file).map_or_else(|| std::fs::read(file), |held| Ok(held.into()));
        let before = String::from_utf8(before.map_err(|error| refuse(&error))?)
            .map_err(|_| refuse(&"it is not UTF-8"))?;
        let parsed = before.trim_start_matches(Self::MARK).parse();
        let document = parsed.map_err(|error: toml_edit::TomlError| refuse(&error.message()))?;
        Ok(Self { before, document })
    }

    /// With the line endings that it had, and its byte-order mark.
    fn text(&self) -> String {
        let mut text = self.document.to_string();
        if self.before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        self.before.chars().take_while(|&c| c == Self::MARK).chain(text.chars()).collect()
    }
}

impl Loader {
    /// The files that would give these paths these values, each with its new text. Nothing is
    /// written. A value changes where it stands, and a definition that is in no TOML file of yours
    /// is extended in the last that was read.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard())
    ///     .with_file("imps.toml", "[class.imp]\nhealth = 3 # frail\n")
    ///     .open("imps.toml")?;
    /// let files = loader.rewritten([("class.imp.health", "4")])?;
    /// assert_eq!(files, [("imps.toml".into(), "[class.imp]\nhealth = 4 # frail\n".into())]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn rewritten<'v>(
        &self,
        values: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Result<Vec<(PathBuf, String)>> {
        let (mut drafts, mut patched) = (IndexMap::<PathBuf, Draft>::new(), self.clone());
        for (path, value) in values {
            patched = patched.assign("--write", path, value)?;
            let path = Path::typed("--write", path)?;
            let Site { file, tables, own, steps } =
                self.site(&patched, &path).ok_or_else(|| {
                    path.refuse(format!("there is no TOML file of yours to put `{path}` in"))
                        .hint("leave out `--write`, and copy the new values by hand")
                })?;
            if !drafts.contains_key(&file) {
                drafts.insert(file.clone(), Draft::open(&self.files, &file)?);
            }
            let root = drafts[&file].document.as_item_mut();
            let written = tables.iter().try_fold(root, open).and_then(|at| put(at, &own, steps));
            written.ok_or_else(|| {
                path.refuse(format!("`{}` has changed since it was read", file.display()))
                    .hint("run the command again")
            })?;
        }
        Ok(drafts.into_iter().map(|(file, draft)| (file, draft.text())).collect())
    }

    /// A warning if [`rewritten`](Self::rewritten) puts any of these values over a table's cell.
    #[cfg(feature = "cli")]
    pub(crate) fn overridden_cells<'v>(
        &self,
        paths: impl Iterator<Item = &'v str>,
    ) -> Option<Diagnostic> {
        let mut merged = Merged::of(self);
        let note = |path: &str| {
            let path = Path::typed("--write", path).ok()?;
            // A list is written whole, however small a part of it changes.
            let mut way =
                (1..=path.0.len()).filter_map(|end| merged.get(&Path(path.0[..end].into())));
            let old = way.find(|node| node.table().is_err())?.span;
            let (cell, file) = (old.cell()?, self.site(self, &path)?.file);
            let (file, table) = (file.file_name()?.display(), &old.source.name);
            Some(format!("`{path}` in {file} overrides {cell} in {table}"))
        };
        let notes: Vec<_> = paths.filter_map(note).collect();
        let warning = Diagnostic::warning(
            "the new values override cells of a table, and so any later edits of them",
        )
        .hint("to have the table count again, move each value from the TOML file into its cell");
        (!notes.is_empty()).then(|| notes.into_iter().fold(warning, Diagnostic::note))
    }

    /// Where a path's value belongs. `patched` has that value.
    fn site<'p>(&self, patched: &Self, path: &'p Path) -> Option<Site<'p>> {
        let key = fold(path.keys().next()?);
        let written_in = Merged::of(self).get(path).and_then(|node| self.file_of(&node.span));
        let last = || self.files().filter(|file| Self::is_toml(file)).last().map(PathBuf::from);
        let scenario = || self.file_of(self.origin.as_ref()?);
        let table = |keys| Node { value: Value::Table(keys), span: path.0[0].span.clone() };
        Some(match self.sections().find(|section| section.0 == key) {
            Some((section, false)) => {
                let index = self.library.position(section, &path.0[1])?;
                let entry = patched.library.entries(section).nth(index)?;
                Site {
                    file: self.file_of(&entry.span).or_else(scenario).or_else(last)?,
                    tables: vec![Way::Section(key), Way::Definition(entry.name.as_str().into())],
                    own: table(entry.keys.clone()),
                    steps: &path.0[2..],
                }
            }
            Some((section, true)) => Site {
                file: written_in.or_else(scenario).or_else(last)?,
                tables: vec![Way::Section(key)],
                own: table(patched.library.entries(section).next()?.keys.clone()),
                steps: &path.0[1..],
            },
            // These lists run on from one file to the next.
            None if ["character", "encounter", "expect"].contains(&&*key) => {
                let all = self.list(&key);
                let at = entry(all, path.0.get(1)?, "").ok()?;
                let is_beside = |it: &&Node| Arc::ptr_eq(&it.span.source, &all[at].span.source);
                Site {
                    file: self.file_of(&all[at].span)?,
                    own: patched.list(&key).get(at)?.clone(),
                    tables: vec![
                        Way::Section(key),
                        Way::Entry(all[..at].iter().filter(is_beside).count()),
                    ],
                    steps: &path.0[2..],
                }
            }
            None => Site {
                file: written_in.or_else(scenario).or_else(|| last().filter(|_| key == "stats"))?,
                tables: Vec::new(),
                own: table(patched.top.clone().into()),
                steps: &path.0,
            },
        })
    }

    /// The TOML file in which something was written.
    fn file_of(&self, span: &Span) -> Option<PathBuf> {
        let file = PathBuf::from(&span.source.name);
        let is_scenario = self.origin.iter().any(|it| Arc::ptr_eq(&it.source, &span.source));
        let identity = self.files.identity(&file);
        let was_read = self.files().any(|read| read == identity);
        (was_read && (is_scenario || Self::is_toml(&file))).then_some(identity)
    }
}

/// The table of a file in which a value belongs.
struct Site<'p> {
    file: PathBuf,
    /// How to reach it from the top of the file.
    tables: Vec<Way>,
    /// Its own keys, as they are to be.
    own: Node,
    /// The rest of the path.
    steps: &'p [Node],
}

enum Way {
    Section(String),
    /// One that the file lacks is added, and extends the one that it replaces.
    Definition(String),
    Entry(usize),
}

fn open<'i>(item: &'i mut Item, way: &Way) -> Option<&'i mut Item> {
    let mut table = toml_edit::Table::new();
    match way {
        Way::Section(name) => {
            table.set_implicit(true);
            child(item, name, Item::Table(table))
        }
        Way::Definition(name) => {
            table["extends"] = toml_edit::value(name);
            child(item, name, Item::Table(table))
        }
        Way::Entry(0) if item.is_table_like() => Some(item),
        Way::Entry(at) => item.get_mut(at),
    }
}

/// The value of a key in any letter case. A key that is lacking is added, with the value `new`.
fn child<'i>(item: &'i mut Item, key: &str, new: Item) -> Option<&'i mut Item> {
    let known = item.as_table_like()?.iter().map(|it| it.0).find(|it| fold(it) == fold(key));
    let known = known.map(str::to_owned);
    if known.is_none() {
        // The space before a closing brace must not end up before the new comma.
        let last = item.as_inline_table_mut().and_then(|table| table.iter_mut().last());
        if let Some(decor) = last.map(|(_, value)| value.decor_mut())
            && decor.suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
        {
            decor.set_suffix("");
        }
        item.as_table_like_mut()?.insert(key, new);
    }
    item.as_table_like_mut()?.get_mut(known.as_deref().unwrap_or(key))
}

/// Makes `item` agree with `own` at the end of `steps`, and leaves the rest of it as it is.
fn put(item: &mut Item, own: &Node, steps: &[Node]) -> Option<()> {
    match (steps.split_first(), &own.value) {
        (Some((step, rest)), Value::Table(table)) if item.is_table_like() => {
            let field = table.field(step.name().ok()?.as_str())?;
            let new = toml_edit::value(InlineTable::new());
            put(child(item, field.name.as_str(), new)?, &field.node, rest)
        }
        (Some((step, rest)), Value::List(items))
            if item.get(items.len().checked_sub(1)?).is_some() =>
        {
            let at = entry(items, step, "").ok()?;
            put(item.get_mut(at)?, &items[at], rest)
        }
        _ => {
            let mut value: toml_edit::Value = own.to_string().parse().ok()?;
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = Item::Value(value);
            Some(())
        }
    }
}
