//! What there is to use, by name, and any of it as TOML to start from.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Loader;
use crate::base::{Diagnostic, Name, Result, nearest, same_choice, sorted_by};
use crate::input::document::{Entry, Field, Key, Node, Table};
use crate::input::table::is_dice;
use crate::scenario::compile::{self, ABSTRACT};
use crate::scenario::{builtin, schema};

/// Everything that a file or a command can name, from [`Loader::index`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Index {
    /// The built-in scenarios.
    pub scenarios: Vec<IndexEntry>,
    /// The classes.
    pub classes: Vec<IndexEntry>,
    /// The items.
    pub items: Vec<IndexEntry>,
    /// The ingredients.
    pub ingredients: Vec<IndexEntry>,
    /// The definitions of each other section that has any, such as `status` and `action`.
    pub sections: IndexMap<Name, Vec<IndexEntry>>,
    /// The keys of classes, characters and items.
    pub components: Vec<IndexEntry>,
}

/// One name in an [`Index`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IndexEntry {
    /// What to call it in a file or a command.
    pub name: Name,
    /// One line about it. For a definition without a `description`, that is its first keys.
    pub description: Name,
}

impl IndexEntry {
    fn new(name: &str, description: &str) -> Self {
        let words: Vec<_> = description.split_whitespace().collect();
        Self { name: name.into(), description: words.join(" ").into() }
    }

    /// A built-in scenario is described by the first sentence of its opening comment.
    fn of_scenario(&(name, text): &(&str, &str)) -> Self {
        let comment: String = text.lines().map_while(|line| line.strip_prefix('#')).collect();
        Self::new(name, comment.split_inclusive(". ").next().unwrap_or_default())
    }

    fn of_definition(entry: &Entry) -> Self {
        const WIDEST: usize = 80;
        if let Some(text) = entry.keys.text("description") {
            return Self::new(entry.name.as_str(), text.as_str());
        }
        let mut keys = entry.keys.on_one_line();
        if let Some((cut, _)) = keys.char_indices().nth(WIDEST) {
            keys.replace_range(cut.., "…");
        }
        Self::new(entry.name.as_str(), &keys)
    }
}

impl Loader {
    /// The built-in scenarios, the definitions that have been read, and the rules' components.
    ///
    /// ```
    /// let index = tiltyard::Loader::new(&tiltyard::Rules::standard()).index()?;
    /// assert!(index.classes.iter().any(|class| class.name == "wizard"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn index(&self) -> Result<Index> {
        let mut linker = self.linker();
        let library = linker.problems.check().map(|()| linker.library)?;
        let entries = |section| -> Vec<_> {
            library.entries(section).map(IndexEntry::of_definition).collect()
        };
        let named = self.sections().filter(|(_, single)| !single);
        let mut sections: IndexMap<Name, _> =
            named.map(|(it, _)| (it.into(), entries(it))).collect();
        sections.retain(|_, entries| !entries.is_empty());
        let mut take = |name: &str| sections.shift_remove(&Name::from(name)).unwrap_or_default();

        let components = schema::descriptions(&self.rules).map(|(key, text)| {
            IndexEntry::new(&key, text.split("\n\n").next().unwrap_or_default())
        });
        let components = sorted_by(components, |a, b| a.name.as_str().cmp(b.name.as_str()));
        Ok(Index {
            scenarios: builtin::SCENARIOS.iter().map(IndexEntry::of_scenario).collect(),
            classes: take("class"),
            items: take("item"),
            ingredients: take("ingredient"),
            sections,
            components,
        })
    }

    /// A built-in scenario or library, or a definition with all that it inherits, as TOML that loads again.
    /// Where several have the name, `class.NAME` or the like picks one.
    ///
    /// ```
    /// let toml = tiltyard::Loader::new(&tiltyard::Rules::standard()).show("sword")?;
    /// assert!(toml.starts_with("[item.sword]\n"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn show(&self, name: &str) -> Result<String> {
        let mut linker = self.linker();
        linker.problems.check()?;
        if let Some((_, text)) =
            builtin::SCENARIOS.iter().chain(builtin::LIBRARIES).find(|one| same_choice(one.0, name))
        {
            return Ok((*text).to_owned());
        }
        let mut tables = Vec::new();
        for (section, single) in self.sections() {
            for (at, entry) in self.library.entries(section).enumerate() {
                let own = entry.name.as_str();
                if same_choice(own, name) || same_choice(&format!("{section}.{own}"), name) {
                    let header = if single { section } else { &format!("{section}.{}", Key(own)) };
                    let mut keys = Table::clone(&linker.library.resolve_at(section, at)?.keys);
                    if section == "class" {
                        keys =
                            linker.rewritten_by(|it| _ = compile::class(it, &keys)).unwrap_or(keys);
                        if keys.inner("stats").is_some_and(Table::is_empty) {
                            keys.remove("stats");
                        }
                        if self.rules.find(ABSTRACT).is_none() && !self.is_abstract(entry) {
                            keys.remove(ABSTRACT);
                        }
                    } else if section == "item" {
                        enclose_dice(&mut keys);
                    }
                    tables.push(format!("[{header}]\n{keys}"));
                }
            }
        }
        if tables.is_empty() {
            return Err(self.nothing_called(name).into());
        }
        Ok(tables.join("\n"))
    }

    fn nothing_called(&self, name: &str) -> Diagnostic {
        let defined = self.sections().flat_map(|(section, _)| self.library.names(section));
        let files = builtin::SCENARIOS.iter().chain(builtin::LIBRARIES).map(|(name, _)| *name);
        let known = files.chain(defined);
        let hint = match nearest(name, known) {
            _ if self.rules.find(name).is_some() => {
                "that is a component: `list` describes it, and `schema` has its keys".into()
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => "`list` has every name".into(),
        };
        Diagnostic::error(format!("there is no scenario, class or item `{name}`")).hint(hint)
    }
}

/// Dice in a table's column of an item's stat are rolled once, which TOML says with parentheses.
fn enclose_dice(keys: &mut Table) {
    let Some(stats) = keys.get_mut("stats").and_then(Node::table_mut) else { return };
    for Field { name, node, .. } in stats.clone().fields() {
        if let Some(dice) = node.as_str().filter(|it| is_dice(it) && node.span.cell().is_some()) {
            stats.set(name.as_str(), Node::text(&format!("({dice})"), &node.span));
        }
    }
}
