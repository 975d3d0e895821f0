//! TOML that is laid out for people to read.

use std::fmt::Display;

use indexmap::IndexMap;

use crate::input::document::{Key, Quoted};

/// The keys of a table, with each value as it will be written.
#[derive(Clone, Default)]
pub(super) struct Keys(IndexMap<String, String>);

impl Keys {
    /// Sets a key to what is TOML already.
    pub fn set(&mut self, key: &str, value: impl Display) {
        self.0.insert(key.into(), value.to_string());
    }

    pub fn text(&mut self, key: &str, text: &str) {
        self.set(key, Quoted(text));
    }

    /// Sets a key to a formula, which needs no quotes if it is a number.
    pub fn formula(&mut self, key: &str, formula: &str) {
        if formula.parse::<f64>().is_ok() {
            self.set(key, formula)
        } else {
            self.text(key, formula)
        }
    }

    /// Sets a key to a list of names, unless there are none.
    pub fn names(&mut self, key: &str, names: &[impl AsRef<str>]) {
        let quoted = Vec::from_iter(names.iter().map(|name| Quoted(name.as_ref()).to_string()));
        if !quoted.is_empty() {
            self.set(key, format_args!("[{}]", quoted.join(", ")));
        }
    }

    /// Sets a key to a table, unless that is empty.
    pub fn table(&mut self, key: &str, table: &Self) {
        if !table.0.is_empty() {
            self.set(key, table.inline());
        }
    }

    /// Sets a key to a list with a table on each line, unless there are none.
    pub fn tables(&mut self, key: &str, tables: impl IntoIterator<Item = Self>) {
        let line = |table: Self| format!("\n{},", table.inline()).replace('\n', "\n  ");
        let lines = String::from_iter(tables.into_iter().map(line));
        if !lines.is_empty() {
            self.set(key, format_args!("[{lines}\n]"));
        }
    }

    pub fn append(&mut self, more: &Self) {
        self.0.extend(more.0.clone());
    }

    fn pairs(&self) -> Vec<String> {
        self.0.iter().map(|(key, value)| format!("{} = {value}", Key(key))).collect()
    }

    pub fn inline(&self) -> String {
        format!("{{ {} }}", self.pairs().join(", "))
    }

    pub fn lines(&self) -> String {
        self.pairs().join("\n")
    }
}
