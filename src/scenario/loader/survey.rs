//! What must be known of all the files together, before any key in them is compiled.

use super::Loader;
use crate::base::error::Problems;
use crate::compile::Rules;
use crate::input::document::{Field, Library, Node, Table, Value};

/// Whether a file has a key at its top, or on a class, a character or an encounter.
pub(super) fn has_key(file: &Table, key: &str) -> bool {
    let classes = file.inner("class").into_iter().flat_map(Table::iter).map(|class| &class.1.node);
    let tables = classes.chain(file.list("character")).chain(file.list("encounter"));
    tables
        .filter_map(|node| node.table().ok())
        .chain([file])
        .any(|table| table.enabled(key).is_some())
}

/// Adds each card that an `add_cards` names, at any depth.
fn find_added(table: &Table, cards: &mut Vec<Field>) {
    cards.extend(
        table.enabled("add_cards").and_then(|added| added.counted().ok()).into_iter().flatten(),
    );
    for node in table.iter().flat_map(|(_, field)| field.node.items()) {
        if let Value::Table(inner) = &node.value {
            find_added(inner, cards);
        }
    }
}

impl Loader {
    pub(super) fn rules_in_use(&self) -> Rules {
        self.rules.clone().where_only(|key| self.is_written(key))
    }

    /// Whether any file has a key that some mechanics need.
    pub(super) fn is_written(&self, key: &str) -> bool {
        self.keys_to_come.contains(&key)
            || has_key(&self.top, key)
            || self.library.entries(key).next().is_some()
            || self.library.entries("class").any(|class| class.keys.enabled(key).is_some())
    }

    /// The cards that any action can add to a deck.
    pub(super) fn added_cards(&self) -> Vec<Field> {
        let (mut cards, sections) = (Vec::new(), self.sections());
        let versions = sections.flat_map(|section| self.library.versions(section.0).flatten());
        versions
            .map(|entry| &*entry.keys)
            .chain([&self.top])
            .for_each(|keys| find_added(keys, &mut cards));
        cards
    }

    /// Defines each encounter's own map as one more of that section, named by the numbers of its fights.
    pub(super) fn define_maps(&self, library: &mut Library, problems: &mut Problems) {
        let mut next = 1_u32;
        for keys in self.list("encounter").iter().filter_map(|node| node.table().ok()) {
            let first = next;
            next = next.saturating_add(
                keys.get("repeat").and_then(Node::number).map_or(1, |it| it as u32),
            );
            if let Some(map) = keys.field("map").filter(|map| !map.node.is_false()) {
                problems.keep(library.define(
                    "map",
                    &Field { name: format!("{first}..{next}").into(), ..map.clone() },
                ));
            }
        }
    }
}
