//! Reads and changes the user's TOML, with the parser that the loader uses. An edit leaves every
//! byte that it is not about as it was.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tiltyard::Error;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

type Node<'t> = Spanned<DeValue<'t>>;
/// A part of the text, and what takes its place.
type Splice = (Range<usize>, String);

/// What a text says, as far as it can be read.
#[derive(Serialize, JsonSchema)]
pub struct Contents {
    is_toml: bool,
    /// Those of the top level, in lower case.
    keys: Map<String, Value>,
}

/// A change under a key of the top level. As for the loader, a value that is no list is a list of one.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Gives the key a value, in the place of any that it has.
    Set { key: String, entry: Value },
    /// Adds an entry at the end of a list.
    Push { key: String, entry: Value },
    /// Has an entry say something else.
    Amend { key: String, at: usize, entry: Value },
    /// Removes an entry, and its list if it was the last.
    Remove { key: String, at: usize },
    /// Adds a `[key.name]`.
    Define { key: String, name: String, entry: Value },
}

pub fn contents(text: &str) -> Contents {
    let (top, errors) = DeTable::parse_recoverable(text);
    let keys = top.get_ref().iter().map(|(key, node)| (key.get_ref().to_lowercase(), value(node)));
    Contents { is_toml: errors.is_empty(), keys: keys.collect() }
}

/// The text after an edit. It is an error if either is not TOML.
pub fn edited(text: &str, edit: &Edit) -> Result<String, Error> {
    let body = text.trim_start_matches('\u{feff}');
    let top = DeTable::parse(body).map_err(|_| Error::new("it is not valid TOML"))?;
    let splices = Text { text: body, top: top.get_ref() }.splices(edit);
    let changed = splices.map(|splices| spliced(body, splices));
    match changed.filter(|changed| DeTable::parse(changed).is_ok()) {
        Some(changed) => Ok(format!("{}{changed}", &text[..text.len() - body.len()])),
        None => Err(Error::new("it has no place for this")),
    }
}

fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut changed, mut done) = (String::new(), 0);
    for (range, new) in splices {
        changed.extend([&text[done..range.start.max(done)], &new]);
        done = range.end.max(done);
    }
    changed + &text[done..]
}

struct Text<'t> {
    text: &'t str,
    top: &'t DeTable<'t>,
}

impl<'t> Text<'t> {
    fn splices(&self, edit: &Edit) -> Option<Vec<Splice>> {
        match edit {
            Edit::Set { key, entry } => Some(self.set(key, entry)),
            Edit::Push { key, entry } => Some(self.push(key, entry)),
            Edit::Amend { key, at, entry } => self.amend(key, *at, entry),
            Edit::Remove { key, at } => self.remove(self.get(key)?.1, *at),
            Edit::Define { key, name, entry } => Some(self.define(key, name, entry)),
        }
    }

    /// A key as the text spells it, and its value.
    fn get(&self, key: &str) -> Option<(&'t str, &'t Node<'t>)> {
        let (key, node) = self.top.iter().find(|it| it.0.get_ref().eq_ignore_ascii_case(key))?;
        Some((key.get_ref(), node))
    }

    fn set(&self, key: &str, new: &Value) -> Vec<Splice> {
        let old = self.get(key).map_or_else(Vec::new, |(_, old)| self.lines_of(old));
        old.into_iter()
            .map(cut)
            .chain([self.new_line(self.place_for(key), &pair(key, new))])
            .collect()
    }

    fn push(&self, key: &str, entry: &Value) -> Vec<Splice> {
        let headed = |key: &str| format!("[[{}]]\n{}", key.to_toml_key(), lines(entry));
        let Some((key, list)) = self.get(key) else {
            return match entry {
                Value::Object(_) => vec![self.paragraph(self.text.len(), &headed(key))],
                _ => self.set(key, &json!([entry])),
            };
        };
        let (span, new) = (list.span(), inline(entry));
        match (list.get_ref().as_array(), entries(list).last()) {
            (_, Some(last)) if self.has_header(last) => {
                let doubled = [insert(span.start, "["), insert(span.end, "]")];
                let doubled = doubled.into_iter().filter(|_| list.get_ref().is_table());
                doubled.chain([self.paragraph(self.end_of_section(last), &headed(key))]).collect()
            }
            (Some(_), last) => self.add_within(list, last.map(Node::span), &new),
            _ if self.is_inline(list) => {
                vec![insert(span.start, "["), insert(span.end, &format!(", {new}]"))]
            }
            _ => self.set(key, &json!([value(list), entry])),
        }
    }

    fn amend(&self, key: &str, at: usize, entry: &Value) -> Option<Vec<Splice>> {
        let (key, list) = self.get(key)?;
        let old = entries(list).get(at)?;
        if self.is_inline(old) {
            return Some(vec![(old.span(), inline(entry))]);
        } else if !self.has_header(old) {
            return Some(self.set(key, entry));
        }
        // A key that stays as it was keeps its line, and so its comment.
        let (mut new, mut splices) = (fields(entry), Vec::new());
        let mut end = self.line(old.span()).end;
        for (key, node) in old.get_ref().as_table()? {
            if new.get(&**key.get_ref()) != Some(&value(node)) {
                splices.extend(self.lines_of(node).into_iter().map(cut));
            } else {
                new.shift_remove(&**key.get_ref());
                end = if self.is_inline(node) { self.line(node.span()).end } else { end };
            }
        }
        splices.extend(new.iter().map(|(key, value)| self.new_line(end, &pair(key, value))));
        Some(splices)
    }

    fn remove(&self, list: &Node, at: usize) -> Option<Vec<Splice>> {
        let (all, entry) = (entries(list), entries(list).get(at)?);
        if all.len() == 1 || !self.is_inline(list) {
            let whole = if all.len() == 1 { list } else { entry };
            let start = self.line(entry.span()).start;
            let has_gap = self.has_header(entry) && self.text[..start].ends_with("\n\n");
            let gap = has_gap.then(|| start - 1..start);
            return Some(self.lines_of(whole).into_iter().chain(gap).map(cut).collect());
        }
        let (span, line) = (entry.span(), self.line(entry.span()));
        let comma = self.comma_after(span.end);
        let comma = comma.or_else(|| self.comma_after(all[at.checked_sub(1)?].span().end))?;
        let around = [&self.text[line.start..span.start], &self.text[span.end..line.end]];
        let is_alone = around[0].trim().is_empty() && matches!(around[1].trim(), "" | ",");
        let rest = &self.text[comma + 1..];
        let after = rest.trim_start_matches(' ');
        let spaces = if after.starts_with('#') { 0 } else { rest.len() - after.len() };
        Some(vec![cut(if is_alone { line } else { span }), cut(comma..comma + 1 + spaces)])
    }

    fn define(&self, key: &str, name: &str, entry: &Value) -> Vec<Splice> {
        match self.get(key) {
            Some((_, section)) if self.is_inline(section) => {
                let last = self.values_in(section).into_iter().max_by_key(|span| span.end);
                self.add_within(section, last, &pair(name, entry))
            }
            found => {
                let (key, name) = (found.map_or(key, |it| it.0).to_toml_key(), name.to_toml_key());
                vec![self.paragraph(self.text.len(), &format!("[{key}.{name}]\n{}", lines(entry)))]
            }
        }
    }

    /// Adds to a list in brackets or a table in braces, after its `last` value.
    fn add_within(&self, holder: &Node, last: Option<Range<usize>>, new: &str) -> Vec<Splice> {
        let Some(last) = last else { return vec![insert(holder.span().start + 1, new)] };
        let comma = self.comma_after(last.end);
        let line = self.line(last.start..comma.unwrap_or(last.end));
        if holder.span().end <= line.end {
            return vec![insert(last.end, &format!(", {new}"))];
        }
        let line_text = &self.text[line.clone()];
        let indent = &line_text[..line_text.len() - line_text.trim_start().len()];
        let comma = insert(last.end, if comma.is_some() { "" } else { "," });
        vec![comma, self.new_line(line.end, &format!("{indent}{new},"))]
    }

    /// Where a new key goes. What is included is read first, and so it stands first.
    fn place_for(&self, key: &str) -> usize {
        let last = self.top.values().filter(|it| self.is_inline(it)).map(|it| it.span().end).max();
        let first = self.top.values().flat_map(|it| self.lines_of(it)).map(|it| it.start).min();
        let after = last.filter(|_| key != "include").map(|end| self.line(end..end).end);
        after.or(first).unwrap_or(self.text.len())
    }

    /// After the last line of a table with a header, and after the comments that touch it.
    fn end_of_section(&self, table: &Node) -> usize {
        let end = self.lines_of(table).into_iter().map(|line| line.end).max().unwrap_or_default();
        let following = self.text[end..].split_inclusive('\n');
        end + following
            .take_while(|it| it.trim_start().starts_with('#'))
            .map(str::len)
            .sum::<usize>()
    }

    /// The span of such a table is its header.
    fn has_header(&self, node: &Node) -> bool {
        node.get_ref().is_table() && self.text[node.span()].starts_with('[')
    }

    /// Whether all of a value stands in its span. That of a table of dotted keys is its key.
    fn is_inline(&self, node: &Node) -> bool {
        match node.get_ref() {
            DeValue::Table(_) => self.text[node.span()].starts_with('{'),
            DeValue::Array(entries) => !entries.iter().any(|entry| self.has_header(entry)),
            _ => true,
        }
    }

    /// The spans of the values and headers that make up a list or a table.
    fn values_in(&self, node: &Node) -> Vec<Range<usize>> {
        let parts = match node.get_ref() {
            DeValue::Table(table) => table.values().collect(),
            _ => Vec::from_iter(entries(node)),
        };
        let spans = parts.into_iter().flat_map(|part| match self.is_inline(part) {
            true => vec![part.span()],
            false => self.values_in(part),
        });
        spans.chain(self.has_header(node).then(|| node.span())).collect()
    }

    /// The lines of a value that is in no brackets or braces, and so has them to itself.
    fn lines_of(&self, node: &Node) -> Vec<Range<usize>> {
        let spans = if self.is_inline(node) { vec![node.span()] } else { self.values_in(node) };
        spans.into_iter().map(|span| self.line(span)).collect()
    }

    /// A span widened to whole lines, with the last one's ending.
    fn line(&self, span: Range<usize>) -> Range<usize> {
        let start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[span.end..].find('\n').map_or(self.text.len(), |at| span.end + at + 1)
    }

    /// Only spaces and comments can stand between a value and its comma.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = self.text[end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    /// `at` is the start of a line, or the end of the text.
    fn new_line(&self, at: usize, line: &str) -> Splice {
        let is_open = self.text[..at].ends_with(|last| last != '\n');
        insert(at, &format!("{}{line}\n", if is_open { "\n" } else { "" }))
    }

    fn paragraph(&self, at: usize, lines: &str) -> Splice {
        let has_gap = at == 0 || self.text[..at].ends_with("\n\n");
        self.new_line(at, &format!("{}{lines}", if has_gap { "" } else { "\n" }))
    }
}

fn insert(at: usize, new: &str) -> Splice {
    (at..at, new.into())
}

fn cut(range: Range<usize>) -> Splice {
    (range, String::new())
}

fn entries<'n, 't>(node: &'n Node<'t>) -> &'n [Node<'t>] {
    node.get_ref().as_array().map_or(std::slice::from_ref(node), |entries| entries)
}

fn value(node: &Node) -> Value {
    match node.get_ref() {
        DeValue::String(text) => json!(text),
        DeValue::Integer(it) => json!(i64::from_str_radix(it.as_str(), it.radix()).ok()),
        DeValue::Float(number) => json!(number.as_str().parse::<f64>().ok()),
        DeValue::Boolean(truth) => json!(truth),
        DeValue::Datetime(_) => Value::Null,
        DeValue::Array(entries) => entries.iter().map(value).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, node)| (key.get_ref().to_string(), value(node))).collect()
        }
    }
}

/// The keys of an entry under a header. Only `include` has names among its tables.
fn fields(entry: &Value) -> Map<String, Value> {
    entry.as_object().cloned().unwrap_or_else(|| Map::from_iter([("file".into(), entry.clone())]))
}

/// A line for each key, and for each table in a list.
fn lines(entry: &Value) -> String {
    let line = |(key, value): (&String, &Value)| match value.as_array() {
        Some(list) if list.iter().any(Value::is_object) => {
            let rows: String = list.iter().map(|it| format!("  {},\n", inline(it))).collect();
            format!("{} = [\n{rows}]", key.to_toml_key())
        }
        _ => pair(key, value),
    };
    Vec::from_iter(fields(entry).iter().map(line)).join("\n")
}

fn pair(key: &str, value: &Value) -> String {
    format!("{} = {}", key.to_toml_key(), inline(value))
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(inline)).join(", ")),
        Value::Object(table) => {
            let pairs = Vec::from_iter(table.iter().map(|(key, value)| pair(key, value)));
            format!("{{ {} }}", pairs.join(", "))
        }
        plain => plain.to_string(),
    }
}
