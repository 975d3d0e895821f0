//! Keys that can be read, and would then do something other than what they seem to say.
//!
//! The linker tells [`Lints`] what it reads. Nothing here changes a fight.

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::linker::Held;
use super::{Chance, Linker, Scope, Side};
use crate::base::{Name, Problems, Span, finite, nearest, same_choice};
use crate::engine::Formula;
use crate::formula::{Party, Stat, Trait, Variable, certainty};
use crate::input::document::{Entry, Field, Node, Table};

/// What has been seen so far, and can only be judged later.
#[derive(Clone, Default)]
pub(crate) struct Lints {
    purpose: Purpose,
    /// Whether what is being read is in a fight, and is not a definition by itself.
    pub is_in_use: bool,
    /// The doubts about definitions by themselves, as warnings.
    pub idle: Problems,
    /// The stats that someone in a fight is given.
    pub used_stats: HashSet<Stat>,
    /// Whether a fight has a [watched](super::Evidence::WATCHED) value in it.
    pub is_watched_used: bool,
    /// Whom the stat with that value is read of, if it is a stat.
    pub read_of: Option<super::ReadOf>,
    /// The places of the values of `chance` keys.
    chance_keys: HashSet<(usize, u32)>,
    /// The place of each `target.NAME`. It becomes `None` once that is seen to mean another fighter.
    self_targets: IndexMap<(usize, u32), Option<Span>>,
    /// Those of them that are in a fight.
    pub(super) used_self_targets: HashSet<(usize, u32)>,
    /// The types that some damage has, and where each that a `takes` names was first written,
    /// with whether that is in a fight.
    dealt_types: IndexSet<Stat>,
    taken_types: IndexMap<Stat, (Span, bool)>,
    /// For each stat that a definition would use if someone had it, that definition's section and name.
    pub dormant: HashMap<Stat, (&'static str, Name)>,
}

/// What a key's formula is for, as far as the key's name tells.
#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    /// Damage or healing.
    Amount,
    /// A change to the damage of a blow, which has had its roll by then.
    Adjustment,
    DamageType,

    #[default]
    Other,
}

impl Lints {
    pub(super) fn see_key(&mut self, key: &str) {
        self.purpose = match &*key.to_ascii_lowercase() {
            "melee" | "damage" | "fireball_damage" | "sneak_attack" | "heal" => Purpose::Amount,
            "damage_taken" | "recoil" => Purpose::Adjustment,
            "type" => Purpose::DamageType,
            _ => Purpose::Other,
        };
    }

    pub(super) fn see_damage_type(&mut self, stat: Stat, span: &Span) {
        if self.purpose == Purpose::DamageType {
            self.dealt_types.insert(stat);
        } else {
            let taken = self.taken_types.entry(stat).or_insert_with(|| (span.clone(), false));
            if self.is_in_use && !taken.1 {
                *taken = (span.clone(), true);
            }
        }
    }
}

impl Linker {
    pub(super) fn see_formula(&mut self, formula: Formula, node: &Node) {
        let is_chance = self.lints.chance_keys.remove(&node.span.identity());
        let Some(number) = formula.number() else {
            if is_chance {
                self.see_chance(formula, true);
            }
            if matches!(self.lints.purpose, Purpose::Amount | Purpose::Adjustment) {
                self.readers.amounts.insert(formula);
            }
            let is_amount = self.lints.purpose == Purpose::Amount;
            return self.demands.evidence.amounts.extend(is_amount.then_some((formula, true)));
        };
        let text = node.as_str().unwrap_or_default();
        if let Some(problem) = is_chance.then(|| certainty(number, text)).flatten() {
            self.doubt(problem.at(&node.span));
        }
    }

    pub(super) fn see_chance(&mut self, formula: Formula, is_key: bool) {
        self.demands.evidence.chances.push(Chance { formula, is_key, is_own: true });
    }

    pub(super) fn see_name(&mut self, variable: Variable, span: &Span, scope: Scope) {
        if let Variable::Of(Party::Target, _) = variable {
            let only_self =
                self.lints.self_targets.entry(span.identity()).or_insert(Some(span.clone()));
            only_self.take_if(|_| scope.target != Some(Side::Own));
            self.demands.evidence.self_targets.extend(only_self.clone());
        }
    }

    /// Looks over a table whose known keys are `keys`.
    pub(super) fn lint_table(&mut self, table: &Table, keys: &[&str]) {
        let known = |key| table.enabled(key).filter(|_| keys.contains(&key));
        self.lints.chance_keys.extend(known("chance").map(|chance| chance.span.identity()));
        let applied = known("apply").and_then(|apply| apply.counted().ok());
        applied.into_iter().flatten().for_each(|applied| self.lint_stacks(&applied));
        if keys.contains(&"on") && keys.contains(&"target") {
            self.lint_trigger(table);
        }

        let on_itself = is_one_of(known("target"), &["self"]);
        let rises = on_itself && is_one_of(known("on"), &["fallen turn"]);
        let changes_health = |it: &Node| it.get("max_health").or(it.get("health")).is_some();
        let enlarges = |key| known(key).is_some_and(changes_health);
        let (heals, evidence) = (known("heal").is_some(), &mut self.demands.evidence);
        evidence.raises |= heals
            && (is_one_of(known("target"), &["fallen ally", "fallen enemy"])
                || known("fallen").is_some());
        evidence.rises |= heals && rises;
        evidence.enlarges |= (rises || !on_itself) && (enlarges("gain") || enlarges("set"));
    }

    /// `apply = { poison = 3 }`, where poison has a lower `max_stacks`.
    fn lint_stacks(&mut self, applied: &Field) {
        let Some(stacks) = plain_number(&applied.node).filter(|&stacks| stacks >= 2.0) else {
            return;
        };
        let name = applied.key();
        if let Ok(Entry { name, keys, .. }) = self.library.resolve("status", &name)
            && let Some(most) = keys.enabled("max_stacks").and_then(plain_number)
            && most < stacks.floor()
        {
            let message =
                format!("this applies {stacks} stacks, and `{name}` can have only {most}");
            let hint = format!("give the status `max_stacks = {stacks}`, or more");
            self.doubt(applied.node.span.warning(message).hint(hint));
        }
    }

    /// Notes the stats that the definition just read would use, if someone had it.
    pub(super) fn note_dormant(&mut self, section: &'static str, name: &Name) {
        for (held, _) in &self.held {
            let stats: Vec<Stat> = match held {
                Held::Stat(stat, _) => vec![*stat],
                Held::Formula(formula) => {
                    let reads =
                        self.rulebook.program(*formula).into_iter().flat_map(|it| &it.reads);
                    let stat = |read: &(Variable, Span)| match read.0 {
                        Variable::Of(_, Trait::Stat(stat)) => Some(stat),
                        _ => None,
                    };
                    reads.filter_map(stat).collect()
                }
                Held::Status(_) | Held::Class(_) | Held::Gift(..) => continue,
            };
            for stat in stats {
                self.lints.dormant.entry(stat).or_insert_with(|| (section, name.clone()));
            }
        }
    }

    /// Warns of each type in a `takes` that no damage has, where some damage has one much like it.
    pub(crate) fn lint_damage_types(&mut self, is_library: impl Fn(&Span) -> bool) {
        let Lints { dealt_types, taken_types, .. } = &self.lints;
        let name = |stat: &Stat| {
            Name::from(self.rulebook.stat_name(*stat).as_str().trim_start_matches("takes."))
        };
        let unresisted: Vec<Name> =
            dealt_types.iter().filter(|stat| !taken_types.contains_key(*stat)).map(name).collect();
        let matters = |taken: &(Span, bool)| taken.1 || !is_library(&taken.0);
        let undealt = taken_types.iter().filter(|(stat, _)| !dealt_types.contains(*stat));
        for (stat, (span, _)) in undealt.filter(|(_, taken)| matters(taken)) {
            if let Some(near) = nearest(name(stat).as_str(), unresisted.iter().map(Name::as_str)) {
                let warning = span.warning(format!("no damage has the type `{}`", name(stat)));
                let hint = format!("some has the type `{near}`: spell the two alike");
                self.problems.add(warning.hint(hint));
            }
        }
    }

    /// Refuses each `target.NAME` that only ever means the fighter itself.
    pub(crate) fn lint_self_targets(&mut self) {
        for span in self.lints.self_targets.values().flatten() {
            // Escapes in a string leave its names no place of their own.
            let written = span.text().split_once('.');
            let name = written.filter(|it| same_choice(it.0, "target")).map_or("NAME", |it| it.1);
            let message = "in an action on `self`, `target` could be the actor or its enemy";
            let hint = format!("write `enemy.{name}` for the enemy's, or `{name}` for its own");
            let problem = span.error(message).hint(hint);
            match self.lints.used_self_targets.contains(&span.identity()) {
                true => self.problems.add(problem),
                false => self.lints.idle.add(problem.into_warning()),
            }
        }
    }
}

/// Whether a value is one of these words.
pub(super) fn is_one_of(value: Option<&Node>, words: &[&str]) -> bool {
    value
        .and_then(Node::as_str)
        .is_some_and(|text| words.iter().any(|word| same_choice(word, text)))
}

/// A number, in quotes or not.
fn plain_number(node: &Node) -> Option<f64> {
    node.number().or_else(|| finite(node.name().ok()?.as_str()))
}

/// Whether the first parenthesis closes at the very end.
pub(crate) fn is_in_parentheses(text: &str) -> bool {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    text.starts_with('(') && text.find(closes) == Some(text.len() - 1)
}
