//! A character described in Rust.

use std::fmt::Display;

use crate::base::{Result, Source, Span};
use crate::input::document::{Field, Node, Table};

/// What a `[[character]]` table says, for a [`Yard`](crate::Yard), a [`Catalog`](crate::Catalog)
/// or a [`Roster`](crate::Roster).
///
/// ```
/// let mira = tiltyard::Character::new("Mira", "wizard")
///     .stat("level", 3)
///     .stat("strength", "d6")
///     .with("fireballs", 2)
///     .with("inventory", r#"["sword"]"#);
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    name: String,
    class: String,
    /// Whether it is a stat, its name, and its value.
    values: Vec<(bool, String, String)>,
}

impl Character {
    /// A character of a class. With `""` for the class, it has only the keys that you give it.
    pub fn new(name: impl Into<String>, class: impl Into<String>) -> Self {
        Self { name: name.into(), class: class.into(), values: Vec::new() }
    }

    /// Gives it a stat: a number or a formula.
    pub fn stat(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.values.push((true, name.into(), value.to_string()));
        self
    }

    /// Gives it any key of a class. The value is read as TOML, or else as a string.
    pub fn with(mut self, key: impl Into<String>, value: impl Display) -> Self {
        self.values.push((false, key.into(), value.to_string()));
        self
    }

    pub(super) fn node(&self) -> Result<Node> {
        let origin = format!("<character {}>", self.name);

        let (span, mut stats) = (Span::typed(&origin, &self.name), Table::default());
        let mut keys = Table::of("name", Node::text(&self.name, &span));
        if !self.class.is_empty() {
            keys.set("class", Node::typed(&origin, &self.class));
        }
        for (is_stat, key, value) in &self.values {
            let line = Source::new(&origin, format!("{key} = {value}"));
            let node = Node::loose(&line.span(key.len() + 3..line.text.len()))?;
            let span = line.span(0..key.len());
            let field = |name: &str, node| Field { name: name.into(), span: span.clone(), node };
            let table = |name, node| Table::from_iter([field(name, node)]);
            match key.split_once('.') {
                _ if *is_stat => stats.put(field(key, node)),
                None => keys.put(field(key, node)),
                Some((first, rest)) => {
                    let nest = |node, step| Node::from_table(table(step, node), &span);
                    keys.merge(&table(first, rest.rsplit('.').fold(node, nest)));
                }
            }
        }
        keys.merge(&Table::of("stats", Node::from_table(stats, &span)));
        Ok(Node::from_table(keys, &span))
    }
}
