//! From the keys of a class, a character or an item to a template.

use indexmap::IndexMap;

use crate::document::{Entry, Node, Table, Value};
use crate::engine::{Birth, Grant, ItemTemplate, Linker, Part, Scope, Stats, Template};
use crate::error::Diagnostic;
use crate::formula::{Party, Stat, Trait, Variable};
use crate::source::Span;
use crate::text::Name;

/// The keys that the loader reads itself. All others belong to mechanics.
pub(super) const CLASS_KEYS: [&str; 5] = ["name", "description", "stats", "health", "inventory"];
pub(super) const CHARACTER_KEYS: [&str; 4] = ["id", "class", "team", "count"];
pub(super) const ITEM_KEYS: [&str; 3] = ["name", "description", "stats"];

/// The most items that one fighter carries.
const MOST_ITEMS: usize = 1_000;

/// Compiles every class and item, so that a mistake shows even in one that nobody uses.
pub(super) fn check_definitions(linker: &mut Linker) {
    for section in ["item", "class"] {
        for index in 0..linker.library.entries(section).count() {
            let entry = linker.library.resolve_at(section, index);
            match linker.problems.keep(entry).filter(|_| !linker.problems.is_full()) {
                Some(entry) if section == "class" => _ = template(linker, &entry.keys, None, &[]),
                Some(entry) => _ = item(linker, &entry, 1, &mut Sheet::default()),
                None => {}
            }
        }
    }
    linker.take_demands();
}

/// A character's keys over its class's, over the scenario's default `stats`. Also its class.
pub(super) fn merged_keys(
    linker: &mut Linker,
    top: &Table,
    own: &Table,
) -> Result<(Table, Option<Name>), Diagnostic> {
    let (mut keys, mut class) = (Table::default(), None);
    if let Some(stats) = top.field("stats") {
        keys.put(stats.clone());
    }
    for name in own.get("class").map_or(&[][..], Node::items) {
        let entry = linker.library.resolve("class", name)?;
        keys.merge(&entry.keys);
        class = Some(entry.name);
    }
    keys.merge(own);
    Ok((keys, class))
}

/// A template that is whole enough to fight. `who` and `span` name it in errors.
pub(super) fn fighter(
    linker: &mut Linker,
    keys: &Table,
    class: Option<Name>,
    who: &str,
    span: &Span,
) -> Template {
    let errors = linker.problems.count();
    let template = template(linker, keys, class, &CHARACTER_KEYS);
    if keys.enabled("health").is_none() && linker.problems.count() == errors {
        let problem = Diagnostic::error(format!("`{who}` has no `health`")).at(span);
        linker.problems.add(problem.hint("give it a `health`, or a `class` that has one"));
    }
    template
}

fn template(
    linker: &mut Linker,
    keys: &Table,
    class: Option<Name>,
    more_keys: &[&'static str],
) -> Template {
    linker.take_demands();
    linker.lints.start_fighter();
    let mut sheet = Sheet::default();
    sheet.add(linker, keys, 0);
    let health = keys.enabled("health").map(|health| linker.formula(health, Scope::BIRTH));
    let parts = parts(linker, keys, &[&CLASS_KEYS, more_keys].concat(), false);

    let carried = keys.enabled("inventory").map_or(&[][..], Node::items);
    if let Some(extra) = carried.get(MOST_ITEMS) {
        let problem = Diagnostic::error("more than the limit of 1,000 items in one inventory");
        linker.problems.add(problem.at(&extra.span).hint("carry fewer"));
    }
    let mut items = Vec::new();
    for name in carried.iter().take(MOST_ITEMS) {
        let entry = linker.library.resolve("item", name);
        if let Some(entry) = linker.problems.keep(entry) {
            items.push(item(linker, &entry, items.len() as u16 + 1, &mut sheet));
        }
    }

    let birth = Birth { grants: sheet.ordered(linker).into(), health: health.unwrap_or_default() };
    linker.lint_fighter(&sheet.constants, &birth.grants);
    let (needs, sections, reads) = linker.take_demands();
    let has = sheet.grants.into_keys().collect();
    Template { class, parts, items, has, stats: sheet.constants, birth, needs, sections, reads }
}

fn item(linker: &mut Linker, entry: &Entry, holder: u16, sheet: &mut Sheet) -> ItemTemplate {
    sheet.add(linker, &entry.keys, holder);
    let name = text(linker, &entry.keys, "name").unwrap_or_else(|| entry.name.clone());
    let parts = parts(linker, &entry.keys, &ITEM_KEYS, true);
    ItemTemplate { label: linker.label(name.as_str()), name, parts }
}

/// The value of a key that holds text.
pub(super) fn text(linker: &mut Linker, keys: &Table, key: &str) -> Option<Name> {
    linker.problems.keep(keys.get(key)?.name().cloned())
}

/// A part for each key that is a mechanic's. Any other must be among `own_keys`.
fn parts(linker: &mut Linker, keys: &Table, own_keys: &[&'static str], on_item: bool) -> Vec<Part> {
    let rules = linker.rules.clone();
    text(linker, keys, "description");
    let mut parts = Vec::new();
    for (key, field) in keys.iter().filter(|(key, _)| !own_keys.contains(key)) {
        let Some(index) = rules.find(key) else {
            if !linker.problems.is_full() {
                let mechanics = rules.mechanics().iter();
                let mechanics =
                    mechanics.filter(|it| if on_item { it.on_items } else { it.on_fighters });
                let extends = (!own_keys.contains(&"class")).then_some("extends");
                let known =
                    own_keys.iter().copied().chain(extends).chain(mechanics.map(|it| it.key));
                let problem = unknown_key(linker, field.name.as_str(), known);
                linker.problems.add(problem.at(&field.span));
            }
            continue;
        };
        let mechanic = &rules.mechanics()[index];
        if !(if on_item { mechanic.on_items } else { mechanic.on_fighters }) {
            let hint = if on_item {
                "put it on a class or a character"
            } else {
                "put it on an `[item.NAME]`"
            };
            linker.problems.add(
                Diagnostic::error(format!("`{key}` cannot be used here"))
                    .at(&field.span)
                    .hint(hint),
            );
        } else if !field.node.is_false() {
            parts.extend(linker.part(index, &field.node));
            for (key, value) in
                mechanic.implies.iter().filter(|(key, _)| keys.enabled(key).is_none())
            {
                let implied = Node::text(value, &field.span);
                parts.extend(rules.find(key).and_then(|index| linker.part(index, &implied)));
            }
        }
    }
    parts
}

fn unknown_key<'k>(linker: &Linker, key: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
    let problem = Table::unknown_key(key, known.filter(|known| *known != key));
    match linker.book.stat(key) {
        Some(_) => {
            problem.hint(format!("a stat goes under `stats`, as in `stats = {{ {key} = 3 }}`"))
        }
        None => problem,
    }
}

/// A fighter's stats, and what its items add to them.
#[derive(Default)]
struct Sheet {
    constants: Stats,
    grants: IndexMap<Stat, Vec<Grant>>,
}

impl Sheet {
    fn add(&mut self, linker: &mut Linker, keys: &Table, holder: u16) {
        let Some(stats) =
            keys.enabled("stats").and_then(|stats| linker.problems.keep(stats.table()))
        else {
            return;
        };
        for (_, field) in stats.iter() {
            let stat = linker.declare(field.name.as_str(), &field.span);
            let Some(stat) = linker.problems.keep(stat) else { continue };
            let grants = self.grants.entry(stat).or_default();
            if matches!(field.node.value, Value::Column(_)) {
                continue;
            }
            let formula = linker.formula(&field.node, Scope::BIRTH);
            match formula.number() {
                Some(value) if holder == 0 => self.constants.set(stat, value),
                _ => grants.push(Grant { stat, formula, holder }),
            }
        }
    }

    /// The grants as listed, except that each comes after those of the stats that it reads.
    fn ordered(&self, linker: &mut Linker) -> Vec<Grant> {
        let (mut ordered, mut done) = (Vec::new(), vec![false; self.grants.len()]);
        for index in 0..self.grants.len() {
            self.visit(index, &mut Vec::new(), &mut done, &mut ordered, linker);
        }
        ordered
    }

    fn visit(
        &self,
        index: usize,
        path: &mut Vec<usize>,
        done: &mut [bool],
        ordered: &mut Vec<Grant>,
        linker: &mut Linker,
    ) {
        if std::mem::replace(&mut done[index], true) {
            return;
        }
        path.push(index);
        for grant in &self.grants[index] {
            let reads = linker.book.program(grant.formula).map(|program| program.reads.clone());
            for (variable, span) in reads.unwrap_or_default() {
                let Variable::Of(Party::Own, Trait::Stat(stat)) = variable else { continue };
                let Some(read) = self.grants.get_index_of(&stat) else { continue };
                if let Some(start) = path.iter().position(|&step| step == read) {
                    let cycle =
                        path[start..].iter().chain([&read]).map(|&step| self.grants[step][0].stat);
                    let names: Vec<_> =
                        cycle.map(|stat| linker.book.stat_name(stat).to_string()).collect();
                    let problem =
                        Diagnostic::error(format!("a cycle in the stats: {}", names.join(" → ")));
                    linker
                        .problems
                        .add(problem.at(&span).hint("give one of them a value of its own"));
                }
                self.visit(read, path, done, ordered, linker);
            }
        }
        path.pop();
        ordered.extend(&self.grants[index]);
    }
}
