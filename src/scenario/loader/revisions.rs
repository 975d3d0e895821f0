//! `--write`, for values that live in the cells of tables.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Loader;
use super::merged::Merged;
use super::paths::{Path, entry};
use crate::base::{CellName, Diagnostic, Name, Result, Source, Span, fold, same_choice};
use crate::input::document::{Node, Table, Value};
use crate::input::table::{Change, Revision};

/// The tables that are to change.
pub(super) struct Revisions<'l> {
    today: Merged<'l>,
    patched: Merged<'l>,
    /// By file and sheet.
    tables: IndexMap<(PathBuf, Option<Name>), Revised>,
}

struct Revised {
    revision: Revision,
    /// The first of the cells that change, and the addresses of all.
    first: CellName,
    addresses: IndexSet<String>,
}

/// A definition or a character. In a table it is a row, and its span is the cell with its name.
#[derive(Clone, Copy)]
struct Owner<'l> {
    span: &'l Span,
    keys: &'l Table,
}

impl<'l> Revisions<'l> {
    /// `patched` has all the new values.
    pub fn new(today: &'l Loader, patched: &'l Loader) -> Self {
        Self { today: Merged::of(today), patched: Merged::of(patched), tables: IndexMap::new() }
    }

    /// Gives a path its new value in a table. False if the value belongs in none.
    pub fn take(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        let Some((source, cell, change)) = self.locate(path)? else { return Ok(false) };
        let file = self.today.loader.files.identity(source.name.as_ref());
        let table = self.tables.entry((file, cell.sheet.clone())).or_insert_with(|| Revised {
            revision: Revision::new(&source, &cell),
            first: cell.clone(),
            addresses: IndexSet::new(),
        });
        table.addresses.insert(cell.address());
        match table.revision.put(&cell, change) {
            true => Ok(true),
            false => Err(path
                .refuse(format!("`{path}` shares {cell} in {} with another value", source.name))
                .hint("give each a column of its own, or vary only one")),
        }
    }

    fn locate(
        &mut self,
        path: &Path,
    ) -> Result<Option<(Arc<Source>, CellName, Change)>, Diagnostic> {
        let (versions, peers) = self.today.loader.owners(path);
        let prefix = |end: usize| Path(path.0[..end].into());
        let way: Vec<_> =
            (3..=path.0.len()).map_while(|end| self.today.get(&prefix(end))).collect();
        let row_with = |node: &Node| {
            let row = versions.iter().find(|it| it.span.cell().is_some() && it.keys.has(node));
            row.zip(node.span.cell()).map(|(row, cell)| (Arc::clone(&row.span.source), cell))
        };
        if let Some((old, above)) = way.split_last().filter(|_| way.len() + 2 == path.0.len())
            && let Some((source, cell)) = row_with(old)
        {
            let change = self.change(path, old, above).ok_or_else(|| no_cell(path, &source))?;
            return Ok(Some((source, cell, change)));
        }
        // The row inherits the value, and can have its own in an empty cell.
        let Some((row, name)) = versions.last().and_then(|it| Some((it, it.span.cell()?))) else {
            return Ok(None);
        };
        let mut peers = peers.iter().filter(|it| it.span.shares_source(row.span));
        if let Some(column) = peers.find_map(|peer| cell_at(peer.keys, &path.0[2..]))
            && let Some(value) = self.patched.get(path)
        {
            let cell = CellName { row: name.row, ..column };
            return Ok(Some((Arc::clone(&row.span.source), cell, Change { value, part: None })));
        }
        // TOML would have to repeat a list on the way whole, and so override the cells that make it up.
        let has_list = way.iter().take(path.0.len() - 3).any(|node| node.as_table().is_none());
        match has_list && way.iter().any(|node| node.span.cell().is_some()) {
            true => Err(no_cell(path, &row.span.source)),
            false => Ok(None),
        }
    }

    /// The change to the cell that holds `old`. `above` are the tables and lists that lead to it.
    fn change(&mut self, path: &Path, old: &Node, above: &[Node]) -> Option<Change> {
        let is_in_cell = |it: &Node| old.span.contains(&it.span);
        if above.iter().any(|outer| encloses(outer, old)) {
            return Some(Change { value: self.patched.get(path)?, part: Some(old.span.range()) });
        } else if old.as_table().is_some() || !old.items().iter().all(is_in_cell) {
            return None;
        }
        let Some(Value::List(items)) = above.last().map(|list| &list.value) else {
            return Some(Change { value: self.patched.get(path)?, part: None });
        };
        // A list without brackets has its items in one cell, or in one for each.
        let list = self.patched.get(&Path(path.0[..path.0.len() - 1].into()))?;
        let kept = list.items().iter().zip(items.iter()).filter(|(_, old)| is_in_cell(old));
        let value = match &kept.map(|(new, _)| new.clone()).collect::<Vec<_>>()[..] {
            [item] => item.clone(),
            items => Node::list(items, &old.span),
        };
        Some(Change { value, part: None })
    }

    /// Whether any cell changes, and no row of totals is left out of date by that.
    pub fn can_be_read_back(&self) -> bool {
        !self.tables.is_empty() && self.tables.values().all(|it| it.first.summary.is_none())
    }

    /// Each file to write, with its text. What is left for the user to do goes to `warnings`.
    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> Result<Vec<(PathBuf, String)>> {
        let (loader, mut files) = (self.today.loader, Vec::new());
        for ((file, sheet), Revised { revision, first, addresses }) in self.tables {
            let name = file.file_name().unwrap_or_default().display().to_string();
            let bytes = sheet.is_none().then(|| loader.files.bytes(&file, Source::LIMIT));
            if let Some(Ok(text)) = bytes.transpose()?.map(String::from_utf8) {
                let text = revision.in_place(&text).ok_or_else(|| {
                    Diagnostic::error(format!("`{name}` has changed since it was read"))
                        .hint("copy the new values by hand, or run the command again")
                })?;
                warnings.extend(first.summary.map(|row| {
                    Diagnostic::warning(format!("row {row} of `{name}` sums up the old numbers"))
                        .hint("work it out again or remove it, or it may be taken for a fighter")
                }));
                files.push((file, text));
                continue;
            }
            let text = revision.copy();
            let copy = loader.beside(&file, sheet.as_ref(), &text, &files);
            let (copied, sheet) = (copy.file_name().unwrap_or_default().display(), sheet.iter());
            let place = sheet.fold("the table".into(), |_, sheet| format!("the sheet `{sheet}`"));
            let message = format!("`{name}` keeps its old numbers until you paste the new");
            let note =
                format!("the cells that change are {}", Vec::from_iter(addresses).join(", "));
            let hint = format!("copy them from `{copied}`, which is laid out as {place} is");
            warnings.push(Diagnostic::warning(message).note(note).hint(hint));
            files.push((copy, text));
        }
        Ok(files)
    }
}

impl Loader {
    /// Each version of the definition or character that a path leads into, the latest last; and every
    /// one of its section.
    fn owners(&self, path: &Path) -> (Vec<Owner<'_>>, Vec<Owner<'_>>) {
        let (Some(kind), [_, name, _, ..]) = (path.keys().next().map(fold), &path.0[..]) else {
            return Default::default();
        };
        let (all, at): (Vec<Vec<Owner>>, _) = if kind == "character" {
            let characters = self.list("character");
            let all = characters.iter().map(|node| {
                Vec::from_iter(node.table().map(|keys| Owner { span: &node.span, keys }))
            });
            (all.collect(), entry(characters, name, "").ok())
        } else {
            let all = self.library.versions(&kind).map(|versions| {
                versions.iter().map(|it| Owner { span: &it.span, keys: &it.keys }).collect()
            });
            (all.collect(), self.library.position(&kind, name))
        };
        (at.map_or_else(Vec::new, |at| all[at].clone()), all.concat())
    }

    /// A name for the copy of a table. No file has it yet, unless that already holds this `text`.
    fn beside(
        &self,
        file: &FilePath,
        sheet: Option<&Name>,
        text: &str,
        taken: &[(PathBuf, String)],
    ) -> PathBuf {
        let letters = sheet.map_or("new", Name::as_str).chars().take(31);
        let sheet: String = letters.map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let stem = format!("{}-{sheet}", file.file_stem().unwrap_or_default().display());
        let numbered = (2_u64..).map(|number| format!("{stem}-{number}.csv"));
        let is_free = |copy: &PathBuf| {
            let is_new = self.files.held(copy).is_none() && copy.symlink_metadata().is_err();
            let is_alike = || {
                let old = self.files.is_file(copy).then(|| self.files.bytes(copy, Source::LIMIT));
                old.is_some_and(|old| old.is_ok_and(|old| old == text.as_bytes()))
            };
            taken.iter().all(|(other, _)| other != copy) && (is_new || is_alike())
        };
        let names = [format!("{stem}.csv")].into_iter().chain(numbered);
        names.map(|name| file.with_file_name(name)).find(is_free).unwrap_or_default()
    }
}

/// Whether a value stands between the brackets of another.
fn encloses(outer: &Node, inner: &Node) -> bool {
    outer.span.contains(&inner.span) && outer.span.identity() != inner.span.identity()
}

/// The cell that has nothing but the value at the end of some steps.
fn cell_at(keys: &Table, steps: &[Node]) -> Option<CellName> {
    let (step, rest) = steps.split_first()?;
    let node = keys.get(step.as_str()?)?;
    match node.table() {
        Ok(table) if table.iter().all(|(_, it)| !encloses(node, &it.node)) => cell_at(table, rest),
        Ok(_) => None,
        Err(_) if rest.is_empty() => node.span.cell(),
        // A column can reach into an entry of an inherited list.
        Err(_) => {
            let name = rest[0].as_str()?;
            let mut entries = node.items().iter().filter_map(|item| item.as_table());
            let is_it = |it: &&Table| it.amends().is_some_and(|it| same_choice(it.as_str(), name));
            cell_at(entries.find(is_it)?, &rest[1..])
        }
    }
}

fn no_cell(path: &Path, table: &Source) -> Diagnostic {
    path.refuse(format!("`{}` has no one cell for `{path}`", table.name))
        .hint("vary the value where it is written, or give it a column; or leave out `--write`")
}
