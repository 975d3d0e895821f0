//! Included tables: each row is a `[class.NAME]`, another definition, a `[[character]]`
//! or a row of the map.

mod condition;
mod draft;
mod header;
mod include;
mod keyed;
mod loose;
mod mapping;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use self::condition::Condition;
pub use self::draft::{ColumnPreview, SheetPreview};
use self::header::Columns;
pub(super) use self::include::Include;
use self::include::{Options, RowKind};
pub(super) use self::keyed::KeyedColumn;
pub(super) use self::loose::LooseColumn;
use super::{Loader, Take};
use crate::base::{Diagnostic, Name, Result, Source, Span, fold};
use crate::input::document::{Field, Node, Table};
use crate::input::table::{self, Likeness, Rows, Sheet, Wanted};
use crate::scenario::columns::KeyColumn;

/// Each becomes a value in the document, which takes far more memory than its text.
const MOST_CELLS: usize = 1_000_000;

impl Loader {
    /// Defines what each row of a table is. What is wrong with a row is kept for later.
    pub(super) fn merge_table(&mut self, path: &Path, options: &Options, take: Take) -> Result<()> {
        let Options { kind, mapping, .. } = options;
        if *kind == RowKind::Character && take == Take::Definitions {
            return Ok(());
        } else if *kind == RowKind::Map {
            let span = self.open_grid(path, options.sheet.as_ref())?;
            self.remember(span.text());
            let keys = Table::of("grid", Node::text(span.text(), &span));
            let (node, span) = (Node::from_table(keys, &span), options.span.clone());
            return Ok(self.define("map", true, &Field { name: "map".into(), node, span })?);
        }
        let mut sheet = self.open_sheet(path, options)?;
        self.remember(&sheet.source.text);
        mapping.check(&sheet.headings)?;
        let parse = |text| Condition::parse(text, &sheet.headings, mapping);
        let mut condition = options.condition.as_ref().map(parse).transpose()?;
        let mut columns = Columns::of(self, &sheet, options, condition.as_ref())?;
        let name = columns.names[0];
        let class = columns.parents.first().or(columns.owners.first()).map(|column| column.at);
        sheet.check_one_header(|cells| {
            let is_key = |key: &Name| *key == "health" || self.rules.find(key.as_str()).is_some();
            let keys: Vec<_> = cells.iter().map(|cell| table::key(cell)).collect();
            keys.contains(&sheet.headings[name].key) && keys.iter().any(is_key)
        })?;
        sheet.check_titles(&kind.one(), |row| {
            let is_figure =
                |at| row.has_number(at) || row.is_full() && table::is_dice(row.cell(at));
            let parent = class.map(|at| Node::text(row.cell(at), &sheet.header));
            let is_filled = (0..sheet.headings.len()).any(is_figure)
                || parent.is_some_and(|it| self.library.position("class", &it).is_some());
            is_filled && !row.cell(name).is_empty() && !row.has_number(name)
        })?;
        let summaries = sheet.skip_summaries(name, class)?;

        let mut fields = self.read_rows(&sheet, &mut columns, options, condition.as_mut())?;
        if *kind == RowKind::Character {
            columns.loose.iter_mut().for_each(|column| column.keep_only_numbers(&mut fields));
            let nodes = Vec::from_iter(fields.into_iter().map(|field| field.node));
            let (span, key) = (sheet.header.clone(), kind.name());
            let list = Field { name: key.into(), node: Node::list(nodes, &span), span };
            self.top.put(self.with_earlier(key, &list));
        } else {
            fields.iter().try_for_each(|field| self.library.define(kind.name(), field))?;
        }
        sheet.source.offer_remedies(columns.remedies(&sheet, options));
        self.problems.extend(summaries.into_iter().chain(columns.warnings));
        self.problems.extend(condition.iter().flat_map(Condition::review));
        self.keyed_columns.extend(columns.keys.into_iter().map(Arc::new));
        self.loose_columns.extend(columns.loose.into_iter().map(Arc::new));
        Ok(())
    }

    fn open_grid(&self, path: &Path, sheet: Option<&Node>) -> Result<Span> {
        let (lack, hint) = ("no map", "draw one with a symbol in each cell, such as `#` or `A`");
        let (limit, header) = (Source::LIMIT, &Likeness::of_symbols);
        Ok(self.files.sheet(path, &Wanted { limit, sheet, header, lack, hint })?.grid()?)
    }

    fn open_sheet(&self, path: &Path, options: &Options) -> Result<Sheet> {
        let gives =
            |cells: &[&str], key: &str| cells.iter().any(|it| options.mapping.gives(it, key));
        let header = |cells: &[&str]| {
            let telling: &[&str] = match options.kind {
                RowKind::Class | RowKind::Character => &["health", "class", "extends"],
                RowKind::Action => &["owner", "damage"],
                RowKind::Item | RowKind::Status | RowKind::Map => &[],
            };
            Likeness::of_names(|key| gives(cells, key), telling)
        };
        let name = options.mapping.names.first().map_or("name", |part| part.key.as_str());
        let wanted = Wanted {
            limit: Source::LIMIT,
            sheet: options.sheet.as_ref(),
            header: &header,
            lack: &format!("no `{name}` column"),
            hint: "head a column so, or say in the `include` which has the names: `name = \"…\"`",
        };
        let named = self.files.sheet(path, &wanted);
        if named.is_ok() || options.kind != RowKind::Character || name != "name" {
            return named;
        }
        let header = |cells: &[&str]| match gives(cells, "class") || gives(cells, "extends") {
            true => Likeness::Some,
            false => Likeness::None,
        };
        let lack = "no `name` column, and no `class` column";
        let hint =
            "head a column so, or map one in the `include`: `columns = { unit = \"class\" }`";
        self.files.sheet(path, &Wanted { header: &header, lack, hint, ..wanted })
    }

    /// The name and the keys of each row that is wanted.
    fn read_rows(
        &mut self,
        sheet: &Sheet,
        columns: &mut Columns,
        options: &Options,
        mut condition: Option<&mut Condition>,
    ) -> Result<Vec<Field>> {
        let (mut rows, name) = (sheet.rows(), columns.names[0]);
        let (mut fields, mut defined, mut cells) = (Vec::new(), HashMap::default(), 0);
        while rows.advance(&mut self.problems) {
            if rows.repeats_header(name)? {
                continue;
            }
            let is_wanted = condition.as_mut().map_or(Ok(true), |it| it.holds(&rows));
            if self.problems.keep(is_wanted) != Some(true) {
                continue;
            }
            cells += rows.filled();
            if cells > MOST_CELLS {
                let problem = "more than the limit of 1,000,000 filled cells in an included table";
                let hint = "keep the rows that you use with `where`, or give the table as a roster";
                return Err(rows.row().error(problem).hint(hint).into());
            }
            let field = self.read_row(&rows, columns, options);
            let Some(field) = self.problems.keep(field) else { continue };
            if let Some(earlier) = defined.insert(fold(field.name.as_str()), rows.number()) {
                let what = format!("has the same name as row {earlier}");
                let hint = match columns.stand_ins.contains(&columns.names_of(&rows)[0]) {
                    true => "give each a `name`, or join columns: `name = [\"team\", \"class\"]`",
                    false => "rename or remove one",
                };
                self.problems.add(rows.refuse(name, &what, hint));
            }
            fields.push(field);
        }
        self.problems.extend(rows.review());
        Ok(fields)
    }

    fn read_row(&mut self, rows: &Rows, columns: &mut Columns, options: &Options) -> Result<Field> {
        let (kind, parts) = (options.kind, columns.names_of(rows));
        let (name, span) = (name_of(rows, parts, kind)?, rows.span(parts[0]));
        let reference = Node::text(name.as_str(), &span);
        if rows.filled() == 1 && columns.has_values() {
            let message =
                format!("row {} has nothing but a name, and is {}", rows.number(), kind.one());
            let hint = "if it is a note or a subheading, remove the row";
            self.problems.add(span.warning(message).hint(hint));
        }

        let mut keys = Table::default();
        let mut parents = [options.extends.clone(), listed(rows, &columns.parents)?].concat();
        if kind == RowKind::Character {
            keys.set("name", reference.clone());
        } else if self.library.position(kind.name(), &reference).is_none() {
            // What all extend may be a row of the table itself.
            let own = fold(name.as_str());
            parents.retain(|parent| parent.as_str().is_none_or(|it| fold(it) != own));
        }
        match &parents[..] {
            [] => {}
            [parent] => keys.set(kind.parent_key(), parent.clone()),
            [.., last] => keys.set(kind.parent_key(), Node::list(&*parents, &last.span)),
        }
        for owner in listed(rows, &columns.owners)? {
            self.library.append("class", owner, "actions", reference.clone())?;
        }
        columns.keys.iter_mut().for_each(|column| column.read(rows, &mut keys));
        columns.loose.iter_mut().for_each(|column| column.read(rows, &mut keys));
        Ok(Field { name, node: Node::from_table(keys, &span), span })
    }
}

fn name_of(rows: &Rows, parts: &[usize], kind: RowKind) -> Result<Name, Diagnostic> {
    parts.iter().try_for_each(|&at| rows.check_worked(at))?;
    // Nobody could type a name with a line break or a no-break space that was pasted into it.
    let words: Vec<&str> = parts.iter().flat_map(|&at| rows.cell(at).split_whitespace()).collect();
    if words.is_empty() {
        let hint = format!("name the {}, or remove the row", kind.name());
        return Err(rows.refuse(parts[0], "is empty", &hint));
    }
    Ok(words.join(" ").into())
}

/// All that a row lists in some columns.
fn listed(rows: &Rows, columns: &[KeyColumn]) -> Result<Vec<Node>> {
    let mut items = Vec::new();
    for column in columns.iter().filter(|it| !rows.cell(it.at).is_empty()) {
        items.extend_from_slice(column.read(rows)?.items());
    }
    Ok(items)
}

/// Adds a cell to a row's keys. An empty one leaves what the row inherits.
fn read_cell(column: &KeyColumn, rows: &Rows, keys: &mut Table) -> Result<()> {
    if rows.cell(column.at).is_empty() {
        return Ok(());
    }
    let number = column.number(rows);
    // A doubtful number has a stand-in, so that its absence causes no more errors.
    column.put(keys, column.value(rows, number.clone().unwrap_or(Some(1.0)))?)?;
    Ok(number.map(drop)?)
}
