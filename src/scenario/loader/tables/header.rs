//! What each column of an included table is for.

use std::cell::OnceCell;
use std::sync::Arc;

use super::condition::Condition;
use super::include::{Options, RowKind};
use super::keyed::KeyedColumn;
use super::loose::LooseColumn;
use super::mapping::Target;
use crate::base::{Diagnostic, Name, Problems, Result, Span};
use crate::compile::Linker;
use crate::input::document::{Key, Library};
use crate::input::table::{Heading, Rows, Sheet};
use crate::scenario::Loader;
use crate::scenario::columns::{self, Holds, KeyColumn};
use crate::scenario::outline::Outline;

#[derive(Default)]
pub(super) struct Columns {
    /// The parts of a row's name. There is at least one.
    pub names: Vec<usize>,
    /// What names a character that has no name: its `id`, or else its class.
    pub stand_ins: Vec<usize>,
    /// `extends`, or `class` as in a roster.
    pub parents: Vec<KeyColumn>,
    /// The classes that have an action.
    pub owners: Vec<KeyColumn>,
    pub keys: Vec<KeyedColumn>,
    pub loose: Vec<LooseColumn>,
    pub warnings: Vec<Diagnostic>,
}

/// Tells which paths lead into a row's keys.
struct Keys<'l> {
    loader: &'l Loader,
    kind: RowKind,
    linker: Linker,
    /// Most tables of classes do without.
    outline: OnceCell<Outline>,
}

impl Columns {
    pub fn of(
        loader: &Loader,
        sheet: &Sheet,
        options: &Options,
        condition: Option<&Condition>,
    ) -> Result<Self> {
        let Options { kind, mapping, .. } = options;
        let find = |key: &Name| sheet.headings.iter().position(|heading| heading.key == *key);
        let names = mapping.names.iter().filter_map(|part| find(&part.key)).collect();
        let mut columns = Self { names, ..Self::default() };

        let mut targets: Vec<(usize, Target)> = Vec::new();
        for (at, heading) in sheet.headings.iter().enumerate() {
            targets.extend(mapping.targets(heading.text.as_str()).into_iter().map(|it| (at, it)));
        }
        let paths: Arc<[Name]> = targets.iter().map(|(_, target)| target.path.clone()).collect();
        let mut keys = Keys::new(loader, *kind, sheet, &targets);
        for (at, target) in &targets {
            let (at, path, heading) = (*at, &target.path, &sheet.headings[*at].span);
            let alike = || targets.iter().filter(|(_, other)| other.path == *path);
            let repeated = (alike().count() > 1).then(|| columns::repeated(path, heading));
            let is_tested = condition.is_some_and(|condition| condition.reads(at));
            let list = |key: &str| KeyColumn::new(at, key.into(), heading, Holds::List);
            let mut is_list = true;
            match (path.as_str(), kind) {
                ("name", _) if columns.names.is_empty() => columns.names.push(at),
                ("name", _) => return Err(columns::repeated(path, heading).into()),
                ("extends", _) | ("class", RowKind::Class | RowKind::Character) => {
                    columns.parents.push(list("extends"));
                }
                ("owner", RowKind::Action) => columns.owners.push(list("owner")),
                _ if let Some(column) = keys.column(at, target, heading) => {
                    is_list = column.holds == Holds::List;
                    let could_be_stat = keys.is_component(path) && column.could_be_stat(&paths);
                    let keyed = KeyedColumn::new(column, *kind, could_be_stat, target.is_mapped);
                    columns.keys.push(keyed);
                }
                (_, RowKind::Action) if target.is_mapped => {
                    return Err(keys.unknown(path, &sheet.headings[at]).into());
                }
                (_, RowKind::Action) => {
                    let heading = &sheet.headings[at];
                    columns.warnings.extend((!is_tested).then(|| ignored(heading)));
                    continue;
                }
                _ => {
                    let stat = KeyColumn::of_stat(at, path, heading);
                    let mut loose =
                        LooseColumn::new(&mut keys.linker, stat, *kind, &paths, repeated);
                    loose.is_quiet = is_tested;
                    columns.loose.push(loose);
                    continue;
                }
            }
            // Columns fill a list together only where the user has said so.
            let is_shared = is_list && alike().any(|(_, other)| other.is_mapped);
            repeated.filter(|_| !is_shared).map_or(Ok(()), Err)?;
        }
        if *kind == RowKind::Character {
            let id = columns.keys.iter().map(|keyed| &keyed.column).find(|it| it.path == "id");
            columns.stand_ins =
                id.into_iter().chain(columns.parents.first()).map(|it| it.at).collect();
            columns.names.extend(columns.stand_ins.first().filter(|_| columns.names.is_empty()));
        }
        // An entry is changed once its list is whole.
        columns.keys.sort_by_key(|keyed| !keyed.column.entries.is_empty());
        Ok(columns)
    }

    /// The columns that give this row its name.
    pub fn names_of(&self, rows: &Rows) -> &[usize] {
        let is_nameless = self.names.iter().all(|&at| rows.cell(at).is_empty());
        let stand_in = self.stand_ins.iter().find(|&&at| is_nameless && !rows.cell(at).is_empty());
        stand_in.map_or(&self.names, std::slice::from_ref)
    }

    /// Whether a row can have more than a name and what it extends.
    pub fn has_values(&self) -> bool {
        !(self.keys.is_empty() && self.loose.is_empty())
    }

    /// For each column, the line that does away with its errors, whatever they are.
    pub fn remedies(&self, sheet: &Sheet, options: &Options) -> Vec<Option<String>> {
        let remedy = |(at, heading): (usize, &Heading)| {
            let keyed = self.keys.iter().find(|keyed| keyed.column.at == at);
            if self.names.contains(&at) || keyed.is_some_and(|it| it.column.path == "health") {
                return None;
            }
            let home = options.kind.numbers_key();
            let (aim, value) = match keyed.filter(|it| !it.has_text && it.column.key() != home) {
                Some(it) => {
                    let name = it.column.path.as_str().replace('.', "_");
                    ("keep its numbers for formulas to read", format!("\"{home}.{name}\""))
                }
                None => ("leave the column out", "false".into()),
            };
            let entry = format!("{} = {value}", Key(heading.text.as_str()));
            Some(match options.mapping.has_columns() {
                true => format!("to {aim}, put this in `columns`: {entry}"),
                false => format!("to {aim}, put this in its `include`: columns = {{ {entry} }}"),
            })
        };
        sheet.headings.iter().enumerate().map(remedy).collect()
    }
}

impl<'l> Keys<'l> {
    fn new(loader: &'l Loader, kind: RowKind, sheet: &Sheet, targets: &[(usize, Target)]) -> Self {
        let brought = loader
            .keys_brought(sheet, targets.iter().map(|(at, it)| (*at, &it.path, it.is_mapped)));
        let rules =
            loader.rules.clone().where_only(|key| loader.is_written(key) || brought.contains(&key));
        let linker = Linker::new(rules, Library::default(), Problems::default());
        Self { loader, kind, linker, outline: OnceCell::new() }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.linker.rules))
    }

    /// The column, if its path starts with a key.
    fn column(&self, at: usize, target: &Target, heading: &Span) -> Option<KeyColumn> {
        let mut column = KeyColumn::new(at, target.path.clone(), heading, Holds::Other);
        let (kind, steps) = (self.kind.name(), column.steps());
        let may_have_entries = target.is_mapped && steps.len() > 2;
        let is_class = self.kind == RowKind::Class;
        let route = (may_have_entries || !is_class).then(|| self.outline().route(kind, &steps));
        // Published data has lists with the names of ours, so no heading reaches into one by itself.
        match route.flatten().filter(|route| route.entries.is_empty() || may_have_entries) {
            Some(route) if !is_class || !route.entries.is_empty() => {
                let written: Vec<&str> = target.written.as_str().split('.').collect();
                let entry = |&step: &usize| (step, written[step].trim().into());
                column.entries = route.entries.iter().map(entry).collect();
                column.holds = route.holds;
                Some(column)
            }
            _ if is_class => KeyColumn::of(&self.linker, at, &target.path, heading),
            _ => self.outline().keys(kind).any(|key| key == column.key()).then_some(column),
        }
    }

    /// Whether a path is a mechanic's key, on something that could have a stat of that name.
    fn is_component(&self, path: &Name) -> bool {
        self.kind == RowKind::Class
            || self.kind != RowKind::Action && self.loader.rules.find(path.as_str()).is_some()
    }

    fn unknown(&self, path: &Name, heading: &Heading) -> Diagnostic {
        let known = self.outline().keys(self.kind.name()).chain(["owner"]);
        let note = format!("for a value that its formulas read, map the column to `let.{path}`");
        Diagnostic::unknown("key of an action", path.as_str(), known).at(&heading.span).note(note)
    }
}

/// A warning of a column in a table of actions, which have no stats to keep it in.
fn ignored(heading: &Heading) -> Diagnostic {
    let (text, key) = (Key(heading.text.as_str()), &heading.key);
    let hint = match key.as_str() {
        "class" => format!("if those classes have the action, map it: `{text} = \"owner\"`"),
        _ => format!("for formulas to read it, map it: `{text} = \"let.{key}\"`"),
    };
    columns::ignored(&heading.span, Some(hint))
}
