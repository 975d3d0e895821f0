//! What must be known of all the files together, before any key in them is compiled.

use std::iter::once;

use super::Loader;
use crate::base::{Name, Problems, same_choice};
use crate::compile::Rules;
use crate::input::document::{Field, Library, Node, Table};
use crate::input::table::{Sheet, is_dice, truth};

/// Whether a file has a key at its top, on a class, a character or an encounter, or from a table.
pub(super) fn has_key(file: &Table, key: &str) -> bool {
    let classes = file.inner("class").into_iter().flat_map(Table::fields).map(|class| &class.node);
    let mut tables = classes.chain(file.list("character")).chain(file.list("encounter"));
    let mut kinds = file.list("include").iter().filter_map(|it| it.get("as")?.as_str());
    file.enabled(key).is_some()
        || kinds.any(|kind| same_choice(kind, key))
        || tables.any(|it| it.get(key).is_some_and(|it| !it.is_false()))
}

impl Loader {
    pub(super) fn rules_in_use(&self) -> Rules {
        self.rules.clone().where_only(|key| self.is_written(key))
    }

    /// The keys, such as `cards`, by which some columns bring mechanics into use as a key in a file does. Each
    /// column has its place, its path and whether it is mapped. A mere heading over numbers is a stat.
    pub(super) fn keys_brought<'p>(
        &self,
        sheet: &Sheet,
        columns: impl Iterator<Item = (usize, &'p Name, bool)> + Clone,
    ) -> Vec<&'static str> {
        let is_brought = |&key: &&str| {
            columns.clone().any(|(at, path, is_mapped)| {
                path.as_str().split('.').next() == Some(key)
                    && (is_mapped || *path != key || has_words(sheet, at))
            })
        };
        self.rules
            .needed_keys()
            .filter(|key| self.rules.find(key).is_some())
            .filter(is_brought)
            .collect()
    }

    /// The same loader, with the mechanics in use that a roster's columns bring.
    pub(in crate::scenario) fn for_roster(&self, sheet: &Sheet) -> Self {
        let (mut loader, headings) = (self.clone(), sheet.headings.iter().enumerate());
        loader
            .keys_to_come
            .extend(self.keys_brought(sheet, headings.map(|(at, it)| (at, &it.key, false))));
        loader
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
        let tables = self.definitions().map(|entry| &*entry.keys).chain([&self.top]);
        let all = tables.flat_map(|it| once(it).chain(it.descendants().filter_map(Node::as_table)));
        all.filter_map(|keys| keys.get("add_cards")?.counted().ok()).flatten().collect()
    }

    /// A file of definitions can serve scenarios with a map and without. Where there is none, the ranges
    /// of its actions and the speeds of its statuses lie idle.
    pub(super) fn drop_idle_keys(&self, rules: &Rules, library: &mut Library) {
        for (section, key) in [("action", "range"), ("status", "move")] {
            let is_shared =
                |it: &Field| self.top.get("mode").is_none() || self.is_in_library(&it.span);
            let is_idle = |keys: &Table| keys.field(key).is_some_and(is_shared);
            if rules.find(key).is_none()
                && library.versions(section).flatten().any(|it| is_idle(&it.keys))
            {
                library
                    .edit_all(section)
                    .filter(|keys| is_idle(keys))
                    .for_each(|keys| _ = keys.remove(key));
            }
        }
    }

    /// Defines each encounter's own map as one more of that section, named by the numbers of its fights.
    pub(super) fn define_maps(&self, library: &mut Library, problems: &mut Problems) {
        let mut next = 1_u32;
        for keys in self.list("encounter").iter().filter_map(|node| node.as_table()) {
            let times = keys.get("repeat").and_then(Node::number).map_or(1, |it| it as u32);
            let fights = next..next.saturating_add(times);
            next = fights.end;
            if let Some(map) = keys.field("map").filter(|map| !map.node.is_false()) {
                let name = format!("{fights:?}").into();
                problems.keep(library.define("map", &Field { name, ..map.clone() }));
            }
        }
    }
}

fn has_words(sheet: &Sheet, column: usize) -> bool {
    let is_words =
        |cell: &str| cell.contains(char::is_alphabetic) && truth(cell).is_none() && !is_dice(cell);
    let mut rows = sheet.rows();
    std::iter::from_fn(|| {
        rows.advance(&mut Problems::default()).then(|| is_words(rows.cell(column)))
    })
    .any(|it| it)
}
