//! Sections of named tables that a mechanic brings, such as `[status.NAME]` and `[action.NAME]`.

use std::ops::Deref;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::{Linker, Scope};
use crate::base::Diagnostic;
use crate::engine::{Gauges, Kind, Loaded, Lookup, States, StatusId};
use crate::input::document::{Entry, Node, Table};

/// What a `[SECTION.NAME]` table is read as. Register it with
/// [`Rules::section`](crate::Rules::section).
///
/// A definition can `extends` others of its section, and a later one replaces an earlier one of its
/// name. A `name` field, if the type has one, defaults to the table's name.
pub trait Definition: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The first part of the table's header.
    const SECTION: &'static str;

    /// Whether it is one plain `[SECTION]` table, whose keys later files override one by one.
    const SINGLE: bool = false;

    /// Families of names that formulas can read, one for each definition: with `"ticks"` here,
    /// `ticks.poison` is the [`Linker::stat`] of that name.
    const OFFERS: &'static [&'static str] = &[];

    /// What its formulas may read. `None` leaves that to each component that holds it as [`Named`].
    const SCOPE: Option<Scope> = None;

    /// The key of a field of type [`Lets`](crate::extend::Lets), if it has one. Its formulas, and
    /// those of the definitions inside it, can read that table's names.
    const LETS: Option<&'static str> = None;

    /// Whether it can have any key that an item can, besides its own. [`Linker::lent`] gives those
    /// to [`link`](Self::link), and [`Fight::lend`](crate::extend::Fight::lend) to a fighter. Their
    /// formulas read the first of its [`OFFERS`](Self::OFFERS) as `stacks`.
    const LENDS: bool = false;

    /// The key of a field of type [`AttackKeys`](crate::extend::AttackKeys), if it has one. That takes
    /// the keys of all mechanics that are [for attacks](crate::extend::Mechanic::on_attacks).
    const ATTACK_KEYS: Option<&'static str> = None;

    /// Whether it gives fights a [`Space`](crate::extend::Space), so that formulas read `distance`.
    const MEASURES: bool = false;

    /// Refuses keys that do not go together, with a message that says what to do.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Called on each of the section's [`Definitions`] as it is loaded, with its table's name.
    fn link(&mut self, _name: &str, _linker: &mut Linker) {}
}

/// Every definition of a section, in order of first appearance. A rule's system can take it
/// after its `Rule`.
pub struct Definitions<'d, T: Definition>(&'d [T]);

impl<T: Definition> Deref for Definitions<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T: Definition> Lookup for Definitions<'_, T> {
    type Kept = Arc<Vec<T>>;
    type Item<'a> = Definitions<'a, T>;

    fn keep(sections: &[Loaded]) -> Self::Kept {
        sections.iter().find_map(|section| Arc::clone(section).downcast().ok()).unwrap_or_default()
    }

    #[inline(always)]
    fn item<'a>(kept: &'a Self::Kept, _: &'a [Kind], _: &'a States) -> Definitions<'a, T> {
        Definitions(kept)
    }
}

impl<'g, S> Gauges<'g, S> {
    /// Every definition of a section, as in [`Definitions`].
    pub fn definitions<T: Definition>(&self) -> &'g [T] {
        let found =
            self.subject.sections.iter().find_map(|section| section.downcast_ref::<Vec<T>>());
        found.map_or(&[], Vec::as_slice)
    }
}

/// A field that is either a definition's name or a table of its own, which may `extends` one.
#[derive(Clone, Debug)]
pub struct Named<T>(pub(super) T);

impl<T> Deref for Named<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Named<T> {
    pub(crate) fn into_inner(self) -> T {
        self.0
    }
}

/// A section, as the registry knows it.
#[derive(Clone, Copy)]
pub(crate) struct Section {
    pub name: &'static str,
    pub single: bool,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub(super) offers: &'static [&'static str],
    pub(super) lets: Option<&'static str>,
    pub lends: bool,
    pub attack_keys: Option<&'static str>,
    pub(super) measures: bool,

    pub(super) compile: fn(&mut Linker) -> Loaded,
}

impl Section {
    pub fn of<T: Definition>() -> Self {
        let (name, single, offers) = (T::SECTION, T::SINGLE, T::OFFERS);
        Self {
            name,
            single,
            offers,
            schema: T::json_schema,
            lets: T::LETS,
            lends: T::LENDS,
            attack_keys: T::ATTACK_KEYS,
            measures: T::MEASURES,

            compile: compile::<T>,
        }
    }
}

fn compile<T: Definition>(linker: &mut Linker) -> Loaded {
    let (mut definitions, mut demands) = (Vec::new(), Vec::new());
    // Statuses and actions are used by naming them. Rules read any other section as they please.
    linker.lints.is_in_use = T::SCOPE.is_some() && T::SECTION != StatusId::SECTION;
    for index in 0..linker.library.entries(T::SECTION).count() {
        let (entry, declared) =
            (linker.library.resolve_at(T::SECTION, index), linker.declared.len());
        if let Some(entry) = linker.problems.keep(entry)
            && let Some(mut definition) = linker.read::<Named<T>>(&entry.reference())
        {
            if let Some(keys) = linker.lent_keys.take().filter(|keys| !keys.is_empty()) {
                let stacks =
                    T::OFFERS.first().map(|family| format!("{family}.{}", entry.name.as_str()));
                let status = (T::SECTION == StatusId::SECTION).then_some(StatusId(index as u32));
                linker.lint_stunned_triggers(&entry.keys);
                linker.lent = Some(linker.lender(&keys, entry.title(), stacks, |holding| {
                    (holding.is_imposed, holding.status) = (true, status);
                }));
            }
            definition.0.link(entry.name.as_str(), linker);
            match T::SCOPE {
                Some(scope) => linker.settle(scope),
                // Its stats count once someone has it, and it is read again.
                None => {
                    linker.note_dormant(T::SECTION, &entry.name);
                    linker.declared.truncate(declared);
                }
            }
            definitions.push(definition.0);
        }
        linker.held.clear();
        (linker.lent, linker.lent_keys) = (None, None);
        if T::LENDS && T::SECTION != StatusId::SECTION {
            // Nothing says who will be lent it, so anyone may.
            let lent = linker.take_demands();
            linker.common.add(&lent);
        }
        demands.push(std::mem::take(&mut linker.demands));
    }
    linker.defined.insert(T::SECTION, demands);
    Arc::new(definitions)
}

impl Linker {
    /// The table that a [`Named`] field stands for, and the name that it goes by.
    pub(crate) fn look_up(
        &mut self,
        section: &'static str,
        node: &Node,
    ) -> Result<(Node, Option<Node>), Diagnostic> {
        let (keys, span, name): (Table, _, _) = match node.table() {
            Ok(own) => {
                let parent = own.get("extends").and_then(|parents| parents.items().last()).cloned();
                (self.library.extend(section, own)?, node.span.clone(), parent)
            }
            Err(_) => {
                let Entry { name, span, keys, .. } = self.library.resolve(section, node)?;
                let name = Node::text(name.as_str(), &span);
                (Arc::unwrap_or_clone(keys), span, Some(name))
            }
        };
        self.see_keys(&keys);
        Ok((Node::from_table(keys, &span), name))
    }
}
