//! Keys as the columns of a table, in rosters and in included tables alike.

use std::sync::Arc;

use super::compile::CLASS_KEYS;
use crate::base::{Diagnostic, Name, Result, Span, finite, nearest};
use crate::compile::Linker;
use crate::input::document::{Field, Node, Table, Value};
use crate::input::table::{self, Rows};

/// What the cells of a key's column can hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Holds {
    /// Numbers and formulas.
    Formula,
    /// Lists, which need no brackets.
    List,
    Text,
    /// Any TOML value.
    #[default]
    Other,
}

/// A column whose heading is a key, or a way into one such as `takes.fire`.
#[derive(Clone, Default)]
pub(super) struct KeyColumn {
    /// Its place in the table.
    pub at: usize,
    pub path: Name,
    pub heading: Span,
    pub holds: Holds,
    /// The steps of its path that name an entry of a list: their places, and those names as written.
    pub entries: Vec<(usize, Name)>,
}

impl KeyColumn {
    pub fn new(at: usize, path: Name, heading: &Span, holds: Holds) -> Self {
        Self { at, path, heading: heading.clone(), holds, entries: Vec::new() }
    }

    /// The column, if `path` starts with a class key. A mechanic is asked what it holds by having
    /// it read samples, so that any mechanic's key can be a column.
    pub fn of(linker: &Linker, at: usize, path: &Name, heading: &Span) -> Option<Self> {
        let mut column = Self::new(at, path.clone(), heading, Holds::Other);
        let key = column.key();
        column.holds = match (linker.rules.find(key), key == path.as_str()) {
            (_, true) if key == "health" => Holds::Formula,
            (_, true) if key == "inventory" => Holds::List,
            (Some(_), true) if key == "cards" => Holds::List,
            (_, true) if key == "description" => Holds::Text,
            (_, false) if key == "stats" => Holds::Formula,
            (Some(mechanic), is_whole) => {
                let accepts = |value: Value| {
                    let (mut trial, sample) =
                        (linker.clone(), column.nest(Node { value, span: heading.clone() }));
                    let errors = trial.problems.count();
                    trial.part(mechanic, &sample.node);
                    trial.problems.count() == errors
                };
                let one = Node::new(Value::Integer(1), heading);
                let is_list =
                    [vec![], vec![one]].into_iter().any(|it| accepts(Value::List(it.into())));
                // Where both fit, a whole key is a formula and a part of one is a list.
                match (accepts(Value::Column(path.clone())), is_list) {
                    (true, _) if is_whole || !is_list => Holds::Formula,
                    (_, true) => Holds::List,
                    _ => Holds::Other,
                }
            }
            (None, _) => return None,
        };
        Some(column)
    }

    /// The column of a stat.
    pub fn of_stat(at: usize, name: &Name, heading: &Span) -> Self {
        Self::new(at, format!("stats.{}", name.as_str()).into(), heading, Holds::Formula)
    }

    /// The class key that it sets, or sets a part of.
    pub fn key(&self) -> &str {
        self.path.as_str().split('.').next().unwrap_or_default()
    }

    /// The stat that it sets, if it is one.
    pub fn stat(&self) -> Option<&str> {
        self.path.as_str().strip_prefix("stats.")
    }

    pub fn steps(&self) -> Vec<&str> {
        self.path.as_str().splitn(if self.stat().is_some() { 2 } else { 8 }, '.').collect()
    }

    /// The class key with `node` at the end of the path.
    fn nest(&self, node: Node) -> Field {
        let field =
            |name: &str, node| Field { name: name.into(), span: self.heading.clone(), node };
        let steps = self.steps();
        let node = (1..steps.len()).rfold(node, |node, at| {
            let span = node.span.clone();
            match self.entries.iter().find(|entry| entry.0 == at) {
                Some((_, name)) => node.amending(name),
                None => Node::from_table(Table::from_iter([field(steps[at], node)]), &span),
            }
        });
        field(steps[0], node)
    }

    /// Adds a value to a row's keys, beside those of other columns.
    pub fn put(&self, keys: &mut Table, node: Node) -> Result<(), Diagnostic> {
        if !self.entries.is_empty() {
            keys.merge(&Table::from_iter([self.nest(node)]));
            return Ok(());
        }
        let span = node.span.clone();
        join(keys, self.nest(node)).ok_or_else(|| {
            span.error(format!("two cells of this row both set `{}`", self.key()))
                .hint("give either the whole key or its parts")
        })
    }

    /// Takes its own cell back out of a row's keys, and any table that had nothing else.
    pub fn take(&self, keys: &mut Table) -> Option<Node> {
        self.take_at(keys, &self.steps())
    }

    fn take_at(&self, table: &mut Table, steps: &[&str]) -> Option<Node> {
        let [step, rest @ ..] = steps else { return None };
        if rest.is_empty() {
            table.field(step).filter(|it| it.span.identity() == self.heading.identity())?;
            return table.remove(step);
        }
        let inner = table.get_mut(step)?.table_mut()?;
        let cell = self.take_at(inner, rest)?;
        if inner.is_empty() {
            table.remove(step);
        }
        Some(cell)
    }

    /// The number in its cell, where the key could take one.
    #[inline]
    pub fn number(&self, rows: &Rows) -> Result<Option<f64>, Diagnostic> {
        match self.holds {
            _ if self.distances(rows).is_some() => Ok(None),
            Holds::Formula | Holds::Other => rows.read_number(self.at, self.path.as_str()),
            Holds::List
                if self.is_range()
                    && rows.separator() != ','
                    && rows.cell(self.at).contains(',')
                    && rows.has_number(self.at) =>
            {
                let hint = "write one number as in `1.5`, or the least and the most as in `1-5`";
                Err(rows.refuse(self.at, "could be one number or two", hint))
            }
            Holds::Text if self.path == "description" => Ok(None),
            Holds::List | Holds::Text => rows.check_worked(self.at).map(|()| None),
        }
    }

    /// The least distance and the most, where a `range` is written as `2-3`.
    fn distances(&self, rows: &Rows) -> Option<[f64; 2]> {
        self.is_range().then(|| table::ends(rows.cell(self.at))).flatten()
    }

    fn is_range(&self) -> bool {
        let path = self.path.as_str();
        path == "range" || path.starts_with("actions.") && path.ends_with(".range")
    }

    /// Whether its cell is plainly meant for the key, even if it is wrong: a number where one
    /// belongs, or a workbook's formula.
    pub fn is_meant(&self, rows: &Rows) -> bool {
        let wants_number = self.holds == Holds::Formula && self.stat().is_none();
        wants_number && !matches!(self.number(rows), Ok(None))
            || rows.check_worked(self.at).is_err()
    }

    /// The value of a cell that is not empty.
    pub fn read(&self, rows: &Rows) -> Result<Node> {
        self.value(rows, self.number(rows)?)
    }

    /// The value of a cell that is not empty, unless it is a `number`.
    pub fn value(&self, rows: &Rows, number: Option<f64>) -> Result<Node> {
        let (text, span) = (rows.cell(self.at), rows.span(self.at));
        let value = match (table::truth(text), self.holds) {
            (_, Holds::Text) => Value::Text(text.into()),
            _ if let Some(number) = number => of_number(number),
            _ if let Some(ends) = self.distances(rows) => {
                Value::List(Arc::new(ends.map(|end| Node::new(of_number(end), &span)).into()))
            }
            _ if self.is_range()
                && let Some(most) = finite(text) =>
            {
                of_number(most)
            }
            (Some(truth), _) => Value::Bool(truth),
            _ if text.starts_with(['[', '{']) => return Node::loose(&rows.exact_span(self.at)),
            (_, Holds::List) => {
                let items =
                    text.split([',', ';', '|', '+']).map(str::trim).filter(|it| !it.is_empty());
                // The lists that are keys themselves are of names, whatever those look like.
                let is_nested = self.key() != self.path.as_str();
                let item = |item: &str| match finite(item) {
                    Some(number) if is_nested => Node::new(of_number(number), &span),
                    _ => Node::text(item, &span),
                };
                Value::List(Arc::new(items.map(item).collect()))
            }
            _ => finite(text).map_or_else(|| Value::Text(table::formula(text)), of_number),
        };
        Ok(Node { value, span })
    }
}

/// A spreadsheet does not tell 4.0 from 4.
fn of_number(number: f64) -> Value {
    let whole = number as i64;
    if number == whole as f64 { Value::Integer(whole) } else { Value::Float(number) }
}

/// Puts a field in a table, or its items after those of a list. `None` if that would replace a value.
fn join(table: &mut Table, field: Field) -> Option<()> {
    match (table.get_mut(field.name.as_str()).map(|old| &mut old.value), &field.node.value) {
        // `yes` stands for a table of defaults.
        (None, _) | (Some(Value::Bool(true)), Value::Table(_)) => table.put(field),
        (Some(Value::Table(_)), Value::Bool(true)) => {}
        (Some(Value::List(old)), Value::List(new)) => Arc::make_mut(old).extend_from_slice(new),
        (Some(Value::Table(old)), Value::Table(new)) => {
            new.iter().try_for_each(|(_, field)| join(Arc::make_mut(old), field.clone()))?;
        }
        _ => return None,
    }
    Some(())
}

pub(super) fn is_read(linker: &Linker, stat: &str) -> bool {
    linker.rulebook.stat(stat).is_some_and(|stat| linker.read_stats.contains(&stat))
}

pub(super) fn repeated(column: &Name, heading: &Span) -> Diagnostic {
    let problem = heading.error(format!("there are two `{column}` columns"));
    problem.hint("remove or rename one")
}

/// The key or stat that a heading may be a slip for. `headings` are those of its table.
pub(super) fn meant(linker: &Linker, heading: &Name, headings: &[Name]) -> Option<String> {
    let (first, rest) =
        heading.as_str().split_at(heading.as_str().find('.').unwrap_or(heading.as_str().len()));
    let keys = linker.rules.awake().map(|mechanic| mechanic.key);
    let stats = linker.rulebook.stats.iter().map(Name::as_str).filter(|stat| is_read(linker, stat));
    let known = stats.chain(keys).chain(CLASS_KEYS).chain(["class"]).filter(|known| {
        let whole = format!("{known}{rest}");
        *known != first
            && !["description", "stats"].contains(known)
            && headings.iter().all(|heading| *heading != whole.as_str())
    });
    let is_health =
        ["hp", "hit_points"].contains(&first) && headings.iter().all(|it| *it != "health");
    let near = if is_health { Some("health") } else { nearest(first, known) };
    near.map(|near| format!("did you mean `{near}{rest}`?"))
}

/// A warning that a column is ignored, since nothing has its name.
pub(super) fn ignored(heading: &Span, meant: Option<String>) -> Diagnostic {
    heading
        .warning(format!("the column `{}` is ignored", heading.text()))
        .hint(meant.unwrap_or_else(|| "it is no class key, and no rule reads it".into()))
}
