//! From the keys of a class, a character or an item to a template.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::base::{Diagnostic, Name, Span};
use crate::compile::{Linker, Scope, Template};
use crate::engine::{
    ClassId, FighterTemplate, Formula, Grant, HolderTemplate, Provision, Sheet, Stats,
};
use crate::formula::{Party, Stat, Trait, Variable};
use crate::input::document::{Entry, Node, Table, Value};

/// The keys that the loader reads itself. All others belong to mechanics.
pub(super) const CLASS_KEYS: [&str; 5] = ["name", "description", "stats", "health", "inventory"];
pub(super) const CHARACTER_KEYS: [&str; 4] = ["id", "class", "team", "count"];
pub(super) const ITEM_KEYS: [&str; 3] = ["name", "description", "stats"];

/// The key of a class that is only there to be extended, and so enters no roster.
pub(super) const ABSTRACT: &str = "abstract";

/// The key that says what a class lacks of what it stands for.
pub(super) const INCOMPLETE: &str = "incomplete";

/// The most items that one fighter carries.
pub(super) const MOST_ITEMS: usize = 1_000;

/// Compiles every class and item, so that a mistake shows even in one that nobody uses.
pub(super) fn check_definitions(linker: &mut Linker) {
    for section in ["item", "class"] {
        for index in 0..linker.library.entries(section).count() {
            let entry = linker.library.resolve_at(section, index);
            match linker.problems.keep(entry).filter(|_| !linker.problems.is_full()) {
                Some(entry) if section == "class" => _ = class(linker, &entry.keys),
                Some(entry) => _ = item(linker, &entry, 1, &mut Numbers::default()),
                None => {}
            }
        }
    }
    linker.take_demands();
    linker.lints.is_in_use = true;
}

/// A class by itself, which need not be whole enough to fight.
pub(super) fn class(linker: &mut Linker, keys: &Table) -> Template {
    let key = keys.get(ABSTRACT).filter(|_| linker.rules.find(ABSTRACT).is_none());
    key.into_iter().for_each(|node| _ = linker.read::<bool>(node));
    template(linker, keys, None, &[ABSTRACT])
}

/// A character's keys over its class's, over the scenario's default `stats`. Also its class.
pub(super) fn merged_keys(
    linker: &mut Linker,
    top: &Table,
    own: &Table,
) -> Result<(Table, Option<Name>), Diagnostic> {
    let (mut keys, mut class) = (top.only("stats"), None);
    for name in own.list("class") {
        let entry = linker.library.resolve("class", name)?;
        keys.merge(&entry.keys);
        class = Some(entry.name);
    }
    if linker.rules.find(ABSTRACT).is_none() {
        keys.remove(ABSTRACT);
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
    let template = living(linker, keys, class, who, span);
    if let Some(source) = &template.demands.reads_source {
        let problem = source.error(format!("`{}` cannot be read here", source.text()));
        linker.problems.add(problem.hint(format!("`{who}` is not summoned, and so has no source")));
    }
    template
}

/// A class as a summons, and its name.
pub(super) fn summons(
    linker: &mut Linker,
    top: &Table,
    class: ClassId,
) -> Option<(Name, Template)> {
    let entry = linker.library.resolve_at("class", class.0 as usize);
    let entry = linker.problems.keep(entry)?;
    let merged = merged_keys(linker, top, &Table::of("class", entry.reference()));
    let (keys, class) = linker.problems.keep(merged)?;
    let name = text(linker, &keys, "name").unwrap_or(entry.name);
    let template = living(linker, &keys, class, name.as_str(), &entry.span);
    Some((name, template))
}

fn living(
    linker: &mut Linker,
    keys: &Table,
    class: Option<Name>,
    who: &str,
    span: &Span,
) -> Template {
    let errors = linker.problems.count();
    let template = template(linker, keys, class, &CHARACTER_KEYS);
    if keys.enabled("health").is_none() && linker.problems.count() == errors {
        let problem = span.error(format!("`{who}` has no `health`"));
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
    linker.demands.add(&linker.common);
    linker.forget_readers();
    linker.sheet = Sheet::default();
    let mut numbers = Numbers::default();
    numbers.add(linker, keys, 0);
    let errors = linker.problems.count();
    let health = keys.enabled("health").map(|health| linker.formula(health, Scope::BIRTH));
    let has_none = health.and_then(Formula::number).is_some_and(|health| health <= 0.0);
    let no_health = keys.get("health").filter(|_| has_none && linker.problems.count() == errors);
    linker.demands.evidence.no_health = no_health.map(|health| health.span.clone());
    linker.see_keys(keys);
    text(linker, keys, "description");
    // A program's own mechanic of that name comes first.
    let mark = linker.rules.find(INCOMPLETE).is_none().then_some(INCOMPLETE);
    let incomplete =
        mark.filter(|key| keys.enabled(key).is_some()).and_then(|key| text(linker, keys, key));
    let written_out = linker.with_cards_as_actions(keys);
    let own_keys = [&CLASS_KEYS, more_keys, mark.as_slice()].concat();
    let own = linker.holder(written_out.as_ref().unwrap_or(keys), &own_keys, None);

    let carried = keys.entries("inventory");
    if let Some(extra) = carried.clone().nth(MOST_ITEMS) {
        let problem = extra.span.error("more than the limit of 1,000 items in one inventory");
        linker.problems.add(problem.hint("carry fewer"));
    }
    let mut items = Vec::new();
    for name in carried.take(MOST_ITEMS) {
        let entry = linker.library.resolve("item", name);
        if let Some(entry) = linker.problems.keep(entry) {
            items.push(item(linker, &entry, items.len() as u16 + 1, &mut numbers));
        }
    }
    items.iter().chain([&own]).for_each(|holder| numbers.add_provided(holder));

    let grants = numbers.ordered(linker);
    let (holders, fights) = (items.iter().chain([&own]), more_keys.contains(&"class"));
    if let Some(keys) = linker.with_dice_as_formulas(keys, &grants, holders, fights) {
        return template(linker, &keys, class, more_keys);
    }
    linker.lint_priority(keys);
    let (stats, health) = (numbers.constants, health.unwrap_or_default());
    let mut plain = numbers.plain;
    plain.retain(|stat| numbers.sources[stat].grants.is_empty());
    let sheet =
        Arc::new(Sheet { stats, plain, grants, health, ..std::mem::take(&mut linker.sheet) });
    let (has, demands) = (numbers.sources.into_keys().collect(), linker.take_demands());
    let fighter = FighterTemplate { own, items, sheet };
    linker.lint_dice_stats(&fighter, &demands);
    Template { fighter, class, incomplete, has, demands }
}

/// An item for a fighter that is already made. The stats that it brings, and its demands, are added
/// to the `carrier`'s template.
pub(super) fn extra_item(
    linker: &mut Linker,
    name: &Node,
    carrier: &mut Template,
) -> Option<(HolderTemplate, Vec<Grant>)> {
    let entry = linker.library.resolve("item", name);
    let (entry, mut numbers) = (linker.problems.keep(entry)?, Numbers::default());
    linker.take_demands();
    let item = item(linker, &entry, 1, &mut numbers);
    numbers.add_provided(&item);
    let grants = numbers.ordered(linker);
    numbers.sources.retain(|stat, _| !carrier.has.contains(stat));
    carrier.has.extend(numbers.sources.keys());
    carrier.demands.add(&linker.take_demands());
    // The same item may be given again and again.
    let (mut needs, mut statuses) = (HashSet::default(), HashSet::default());
    carrier.demands.needs.retain(|need| needs.insert((need.side, need.stat, need.is_loose)));
    carrier.demands.evidence = Default::default();
    carrier.demands.statuses.retain(|status| statuses.insert(*status));
    Some((item, grants))
}

fn item(linker: &mut Linker, entry: &Entry, holder: u16, numbers: &mut Numbers) -> HolderTemplate {
    linker.see_keys(&entry.keys);
    numbers.add(linker, &entry.keys, holder);
    let name = text(linker, &entry.keys, "name").unwrap_or_else(|| entry.name.clone());
    text(linker, &entry.keys, "description");
    linker.holder(&entry.keys, &ITEM_KEYS, Some(name))
}

/// The value of a key that holds text.
pub(super) fn text(linker: &mut Linker, keys: &Table, key: &str) -> Option<Name> {
    linker.problems.keep(keys.get(key)?.name().cloned())
}

/// A fighter's stats, and what its items add to them.
#[derive(Default)]
struct Numbers {
    constants: Stats,
    /// Those that the constants are for.
    plain: Vec<Stat>,
    sources: IndexMap<Stat, Sources>,
}

/// What goes into a stat as a fighter enters, and each time that it is read.
#[derive(Default)]
struct Sources {
    grants: Vec<Grant>,
    provided: Vec<Formula>,
}

impl Numbers {
    fn add_provided(&mut self, holder: &HolderTemplate) {
        for (stat, provision) in &holder.holding.provides {
            let sources = self.sources.entry(*stat).or_default();
            if let Provision::Formula(formula) = provision {
                sources.provided.push(*formula);
            }
        }
    }

    fn add(&mut self, linker: &mut Linker, keys: &Table, holder: u16) {
        let stats = keys.enabled("stats").and_then(|stats| linker.problems.keep(stats.table()));
        for field in stats.into_iter().flat_map(Table::fields) {
            let stat = linker.declare(field.name.as_str(), &field.span);
            let Some(stat) = linker.problems.keep(stat) else { continue };
            let grants = &mut self.sources.entry(stat).or_default().grants;
            if matches!(field.node.value, Value::Column(_)) {
                continue;
            }
            let formula = linker.formula(&field.node, Scope::BIRTH);
            match formula.number() {
                Some(value) if holder == 0 => {
                    self.constants.set(stat, value);
                    self.plain.push(stat);
                }
                _ => grants.push(Grant { stat, formula, holder }),
            }
        }
    }

    /// The grants as listed, except that each comes after those of the stats that it reads.
    fn ordered(&self, linker: &mut Linker) -> Vec<Grant> {
        let (mut ordered, mut done) = (Vec::new(), vec![false; self.sources.len()]);
        for index in 0..self.sources.len() {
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
        let Sources { grants, provided } = &self.sources[index];
        for formula in grants.iter().map(|grant| grant.formula).chain(provided.iter().copied()) {
            let reads = linker.rulebook.program(formula).map(|program| program.reads.clone());
            for (variable, span) in reads.unwrap_or_default() {
                let Variable::Of(Party::Own, Trait::Stat(stat)) = variable else { continue };
                let Some(read) = self.sources.get_index_of(&stat) else { continue };
                if let Some(start) = path.iter().position(|&step| step == read) {
                    let name = |&at: &usize| {
                        linker.rulebook.stat_name(self.sources.keys()[at]).to_string()
                    };
                    let names: Vec<_> = path[start..].iter().chain([&read]).map(name).collect();
                    let problem =
                        span.error(format!("a cycle in the stats: {}", names.join(" → ")));
                    let hint = "give one of them a value of its own";
                    linker.problems.add(problem.hint(hint));
                }
                self.visit(read, path, done, ordered, linker);
            }
        }
        path.pop();
        ordered.extend(grants);
    }
}
