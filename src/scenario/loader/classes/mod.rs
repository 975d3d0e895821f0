//! Classes from a table: each row is a `[class.NAME]`.

mod include;
mod keyed;
mod loose;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

pub(super) use self::include::Include;
use self::include::Options;
pub(super) use self::keyed::KeyedColumn;
pub(super) use self::loose::LooseColumn;
use super::Loader;
use crate::base::error::{Diagnostic, Problems, Result};
use crate::base::source::Source;
use crate::base::text::{Name, fold};
use crate::compile::Linker;
use crate::input::document::{Field, Library, Node, Table, Value};
use crate::input::table::{self, Likeness, Rows, Sheet, Wanted};
use crate::scenario::columns::{self, Holds, KeyColumn};

/// Each becomes a value in the document, which takes far more memory than its text.
const MOST_CELLS: usize = 1_000_000;

/// What a table's columns are for.
#[derive(Default)]
struct Columns {
    name: usize,
    /// `extends`, or `class` as in a roster.
    parents: Vec<KeyColumn>,
    keys: Vec<KeyedColumn>,
    loose: Vec<LooseColumn>,
}

impl Loader {
    /// Defines a class for each row of a table. What is wrong with a row is kept for later.
    pub(super) fn merge_table(&mut self, path: &Path, options: &Options) -> Result<()> {
        let header = |cells: &[&str]| {
            let has = |key: &str| cells.iter().any(|cell| options.key(&table::key(cell)) == key);
            Likeness::of_names(has, &["health", "class", "extends"])
        };
        let wanted = Wanted {
            limit: Source::LIMIT,
            sheet: options.sheet.as_ref(),
            header: &header,
            lack: "no `name` column",
            example: "`name,health,melee`, or include it with `columns = { monster = \"name\" }`",
        };
        let mut sheet = self.files.sheet(path, &wanted)?;
        self.remember(&sheet.source.text);
        let mut columns = self.columns(&sheet, options)?;
        sheet.check_titles("a class", |row| {
            let has_number = (0..sheet.headings.len()).any(|at| row.has_number(at));
            has_number && !row.cell(columns.name).is_empty() && !row.has_number(columns.name)
        })?;
        let class = columns.parents.first().map(|column| column.at);
        let summaries = sheet.skip_summaries(columns.name, class)?;

        let (mut rows, mut defined) = (sheet.rows(), HashMap::default());
        let mut cells = 0;
        while rows.advance(&mut self.problems) {
            cells += rows.filled();
            if cells > MOST_CELLS {
                let problem = "more than the limit of 1,000,000 filled cells in a table of classes";
                let hint = "keep the classes that you use, or give the table as a roster";
                return Err(Diagnostic::error(problem).at(&rows.row()).hint(hint).into());
            }
            if rows.repeats_header(columns.name)? {
                continue;
            }
            let class = self.class_of_row(&rows, &mut columns, options);
            let Some(class) = self.problems.keep(class) else { continue };
            if let Some(earlier) = defined.insert(fold(class.name.as_str()), rows.number()) {
                let what = format!("has the same name as row {earlier}");
                self.problems.add(rows.refuse(columns.name, &what, "rename or remove one"));
            }
            self.library.define("class", &class)?;
        }
        self.problems.extend(rows.review().into_iter().chain(summaries));
        self.keyed_columns.extend(columns.keys.into_iter().map(Arc::new));
        self.loose_columns.extend(columns.loose.into_iter().map(Arc::new));
        Ok(())
    }

    fn columns(&self, sheet: &Sheet, options: &Options) -> Result<Columns> {
        options.check_columns(&sheet.headings)?;
        let keys: Arc<[Name]> = sheet.headings.iter().map(|it| options.key(&it.key)).collect();
        let mut linker = Linker::new(self.rules.clone(), Library::default(), Problems::default());
        let mut columns = Columns::default();
        for (at, key) in keys.iter().enumerate().filter(|(_, key)| **key != "") {
            let heading = &sheet.headings[at].span;
            let is_repeated = keys.iter().filter(|other| *other == key).count() > 1;
            let repeated = is_repeated.then(|| columns::repeated(key, heading));
            match key.as_str() {
                "name" => columns.name = at,
                "class" | "extends" => {
                    let (path, heading) = ("extends".into(), heading.clone());
                    columns.parents.push(KeyColumn { at, path, heading, holds: Holds::List });
                }
                _ if let Some(column) = KeyColumn::of(&linker, at, key, heading) => {
                    let is_mapped = options.maps(&sheet.headings[at].key);
                    columns.keys.push(KeyedColumn::new(column, &keys, is_mapped));
                }
                _ => {
                    columns.loose.push(LooseColumn::new(&mut linker, at, heading, &keys, repeated));
                    continue;
                }
            }
            repeated.map_or(Ok(()), Err)?;
        }
        Ok(columns)
    }

    fn class_of_row(
        &mut self,
        rows: &Rows,
        columns: &mut Columns,
        options: &Options,
    ) -> Result<Field> {
        rows.check_worked(columns.name)?;
        // Nobody could type a name with a line break or a no-break space that was pasted into it.
        let words: Vec<&str> = rows.cell(columns.name).split_whitespace().collect();
        let (name, span) = (Name::from(words.join(" ")), rows.span(columns.name));
        if name == "" {
            return Err(rows
                .refuse(columns.name, "is empty", "name the class, or remove the row")
                .into());
        }
        if rows.filled() == 1 && !(columns.keys.is_empty() && columns.loose.is_empty()) {
            let message = format!("row {} has nothing but a name, and is a class", rows.number());
            let hint = "if it is a note or a subheading, remove the row";
            self.problems.add(Diagnostic::warning(message).at(&span).hint(hint));
        }

        let mut keys = Table::default();
        // The class that all extend may be a row of the table itself.
        let is_new = self.library.position("class", &Node::text(name.as_str(), &span)).is_none();
        let is_itself =
            |it: &Node| it.name().is_ok_and(|it| fold(it.as_str()) == fold(name.as_str()));
        let mut parents = options.extends.clone();
        for column in columns.parents.iter().filter(|it| !rows.cell(it.at).is_empty()) {
            parents.extend_from_slice(column.read(rows)?.items());
        }
        parents.retain(|parent| !(is_new && is_itself(parent)));
        if let Some(span) = parents.last().map(|parent| parent.span.clone()) {
            keys.set("extends", Node { value: Value::List(Arc::new(parents)), span });
        }
        columns.keys.iter_mut().for_each(|column| column.read(rows, &mut keys));
        columns.loose.iter_mut().for_each(|column| column.read(rows, &mut keys));
        Ok(Field { name, node: Node::from_table(keys, &span), span })
    }
}

/// Adds a cell to a row's keys. An empty one leaves what the class inherits.
fn read_cell(column: &KeyColumn, rows: &Rows, keys: &mut Table) -> Result<()> {
    if rows.cell(column.at).is_empty() {
        return Ok(());
    }
    let number = column.number(rows);
    // A doubtful number has a stand-in, so that its absence causes no more errors.
    column.put(keys, column.value(rows, number.clone().unwrap_or(Some(1.0)))?)?;
    Ok(number.map(drop)?)
}
