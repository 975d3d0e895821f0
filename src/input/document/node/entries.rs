//! The entries of a list by their names, so that one can be changed or added before the list is known.

use foldhash::HashSet;

use super::{Node, Table, Value};
use crate::base::{Name, fold, same_choice};

impl Node {
    /// Turns a table into a list that keeps the inherited entries, and lays these keys over the one
    /// with that name, or at that position from 1. If there is none, the keys are a new entry.
    pub fn amending(mut self, entry: &Name) -> Self {
        let span = self.span.clone();
        if let Some(keys) = self.table_mut() {
            keys.amends = Some(entry.clone());
            if position(entry).is_none() && keys.get("name").is_none() {
                keys.set("name", Self::text(entry.as_str(), &span));
            }
        }
        Self::list([Self::text("...", &span), self], &span)
    }

    /// Adds it to a list, or to the entry that it amends.
    pub(super) fn join(&self, items: &mut Vec<Self>) {
        let amendment = self.as_table().and_then(|keys| Some((keys, keys.amends.as_ref()?)));
        let found = amendment.and_then(|(keys, name)| Some((keys, name, find(items, name)?)));
        let Some((keys, name, at)) = found else { return items.push(self.clone()) };
        let mut keys = keys.clone();
        if keys.text("name") == Some(name) {
            keys.remove("name");
        }
        let entry = &mut items[at];
        if entry.name().is_ok() {
            *entry = Self::from_table(Table::of("extends", entry.clone()), &entry.span);
        }
        entry.table_mut().into_iter().for_each(|entry| entry.merge(&keys));
    }

    /// What it is called as an entry.
    fn label(&self) -> Option<&Name> {
        let Value::Table(keys) = &self.value else { return self.name().ok() };
        let written = || keys.get("name").or(keys.list("extends").last())?.name().ok();
        keys.amends.as_ref().or_else(written)
    }
}

impl Table {
    /// The name of the entry that it was to change, if no list had one.
    pub fn amends(&self) -> Option<&Name> {
        self.amends.as_ref()
    }

    /// Adds each of `names` to the list under `key`, unless it is there.
    pub fn append<'n>(&mut self, key: &str, names: impl Iterator<Item = &'n Node>) {
        let mut items = self.enabled(key).map_or(&[][..], Node::items).to_vec();
        let label = |item: &Node| item.label().map(|it| fold(it.as_str()).replace(['_', '-'], " "));
        let mut known: HashSet<_> = items.iter().map(label).collect();
        items.extend(names.filter(|name| known.insert(label(name))).cloned());
        if let Some(span) = self.get(key).or(items.first()).map(|node| node.span.clone()) {
            self.set(key, Node::list(items, &span));
        }
    }
}

fn position(entry: &Name) -> Option<usize> {
    entry.as_str().parse::<usize>().ok()?.checked_sub(1)
}

fn find(items: &[Node], entry: &Name) -> Option<usize> {
    let is_it =
        |item: &Node| item.label().is_some_and(|it| same_choice(it.as_str(), entry.as_str()));
    // Positions cannot be told while some entries are still to be inherited.
    let is_known = |&at: &usize| {
        let is_amendment = |item: &Node| item.as_table().is_some_and(|keys| keys.amends.is_some());
        items.get(at).is_some_and(|it| !is_amendment(it)) && !items.iter().any(Node::is_ellipsis)
    };
    items.iter().position(is_it).or_else(|| position(entry).filter(is_known))
}
