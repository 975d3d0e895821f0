//! Values written back as TOML, with nothing in them that could steer a terminal.

use std::fmt::{self, Display, Write};

use super::{Field, Node, Table, Value};
use crate::base::steers_terminal;

/// A key, in quotes if it needs them.
pub(crate) struct Key<'a>(pub &'a str);

impl Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let is_bare = !self.0.is_empty() && self.0.chars().all(bare);
        if is_bare { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

/// A string, in quotes.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            _ if steers_terminal(c) => write!(f, "\\u{:04X}", u32::from(c)),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}

fn commas(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// On one line.
impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Integer(number) => write!(f, "{number}"),
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Text(text) | Value::Column(text) => Quoted(text.as_str()).fmt(f),
            Value::List(items) => write!(f, "[{}]", commas(items.iter())),
            Value::Table(table) if table.is_empty() => f.write_str("{}"),
            Value::Table(table) => write!(f, "{{ {} }}", table.on_one_line()),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", Key(self.name.as_str()), self.node)
    }
}

impl Table {
    pub fn on_one_line(&self) -> String {
        commas(self.iter().map(|(_, field)| field))
    }
}

/// A line for each key, and for each table in a list.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(_, field)| match &field.node.value {
            Value::List(items) if items.iter().any(|item| item.as_table().is_some()) => {
                writeln!(f, "{} = [", Key(field.name.as_str()))?;
                items.iter().try_for_each(|item| writeln!(f, "  {item},"))?;
                writeln!(f, "]")
            }
            _ => writeln!(f, "{field}"),
        })
    }
}
