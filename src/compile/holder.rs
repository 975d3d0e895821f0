//! From the keys of a fighter, an item or a status to the components of its entity.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Held, Linker, Side};
use crate::base::{Diagnostic, Name};
use crate::engine::{
    AttackKeys, Capability, DamageType, Derived, Formula, HolderTemplate, Holding, Lent, Part,
    Provision,
};
use crate::formula::{Stat, Trait};
use crate::input::document::{Node, Table};

/// The definition whose lent keys are being loaded.
#[derive(Clone)]
pub(super) struct Lending {
    pub name: Name,
    /// The stat that its formulas read as `stacks`.
    pub stacks: Option<String>,
    pub imprint: Vec<(Trait, Stat)>,
}

impl Linker {
    /// Adds a formula to `stat` for whoever holds the component being loaded. It is worked out anew
    /// each time that the stat is read.
    pub fn provide(&mut self, stat: Stat, formula: Formula) {
        self.provide_as(stat, Derived::Sum, formula);
    }

    /// Has that holder multiply what is read as the [multiplier](DamageType::multiplier) of a type.
    pub fn provide_multiplier(&mut self, damage_type: DamageType, formula: Formula) {
        self.provide_as(damage_type.multiplier(), Derived::Product, formula);
    }

    /// Gives that holder a condition under which an enemy's attack on one target must pick it.
    pub fn provide_taunt(&mut self, condition: Formula) {
        let taunt = self.stat("#.taunt");
        self.rulebook.taunt = Some(taunt);
        self.provide(taunt, condition);
    }

    /// Gives that holder the deck that formulas draw from with `draw(name)`.
    pub fn provide_deck(&mut self, name: &str, cards: &[f64]) {
        let deck = self.stat(&format!("{}{name}", Self::DECK));
        self.rulebook.derive(deck, Derived::Draw);
        self.provides.push((deck, Provision::Deck(cards.into())));
    }

    fn provide_as(&mut self, stat: Stat, how: Derived, formula: Formula) {
        self.rulebook.derive(stat, how);
        if formula.number().is_none() && !self.rulebook.provided.contains(&(stat, formula)) {
            self.rulebook.provided.push((stat, formula));
        }
        self.provides.push((stat, Provision::Formula(formula)));
    }

    /// The keys that the definition being loaded lends, if it has any. See
    /// [`Definition::LENDS`](crate::extend::Definition::LENDS).
    pub fn lent(&mut self) -> Option<Lent> {
        self.lent.take()
    }

    /// Whether the component being loaded is one that a definition lends.
    pub fn is_lending(&self) -> bool {
        self.lending.is_some()
    }

    /// A holder with a component for each key that is a mechanic's. Any other must be among
    /// `own_keys`. Only the fighter itself has no `name`.
    pub(crate) fn holder(
        &mut self,
        keys: &Table,
        own_keys: &[&'static str],
        name: Option<Name>,
    ) -> HolderTemplate {
        let others = std::mem::take(&mut self.demands.capabilities);
        self.provides.clear();
        let parts = self.parts(keys, own_keys, name.is_some());
        let holding = Holding {
            name: name.as_ref().map(|name| self.label(name.as_str())),
            switch: None,
            is_gift: false,
            is_imposed: false,
            offers_first: false,
            status: None,
            provides: std::mem::take(&mut self.provides),
            capabilities: self.demands.capabilities.clone(),
        };
        self.demands.capabilities.add_all(&others);
        HolderTemplate { name: name.unwrap_or_default(), parts, holding: Arc::new(holding) }
    }

    /// Gives every fighter a holder of these keys, which can be switched on.
    pub(crate) fn lender(
        &mut self,
        keys: &Table,
        name: &Name,
        stacks: Option<String>,
        describe: impl FnOnce(&mut Holding),
    ) -> Lent {
        let held = std::mem::take(&mut self.held);
        self.lending = Some(Lending { name: name.clone(), stacks, imprint: Vec::new() });
        let mut holder = self.holder(keys, &[], Some(name.clone()));
        self.held = held;
        let holding = Arc::make_mut(&mut holder.holding);
        let is_provided = |stat| holding.provides.iter().any(|provided| provided.0 == stat);
        self.demands.needs.retain(|need| need.side != Side::Own || !is_provided(need.stat));

        let switch = self.stat(&format!("#lends.{}", self.lenders.len()));
        holding.switch = Some(switch);
        describe(holding);
        self.lenders.push(holder);
        Lent { switch, imprint: self.lending.take().map(|it| it.imprint).unwrap_or_default() }
    }

    /// A [`lender`](Self::lender) of what the party does after a fight. Each takes a stat, so one of those that are
    /// `known` serves if it has the same keys, and comes after the same gifts.
    pub(crate) fn aftermath(
        &mut self,
        keys: &Node,
        known: &mut HashMap<(String, usize), Lent>,
    ) -> Lent {
        let gifts = self.lenders.iter().filter(|lender| lender.holding.is_gift).count();
        let lent = known.entry((keys.to_string(), gifts)).or_insert_with(|| {
            self.lender(keys.as_table().unwrap_or(&Table::default()), &"rest".into(), None, |_| {})
        });
        lent.clone()
    }

    fn parts(&mut self, keys: &Table, own_keys: &[&'static str], on_item: bool) -> Vec<Part> {
        let (rules, mut parts) = (self.rules.clone(), Vec::new());
        for (key, field) in keys.iter().filter(|(key, _)| !own_keys.contains(key)) {
            let Some(index) = rules.find(key) else {
                if !self.problems.is_full() {
                    let mechanics = rules.awake().filter(|it| it.is_allowed(on_item));
                    let extends = (!own_keys.contains(&"class")).then_some("extends");
                    let known =
                        own_keys.iter().copied().chain(extends).chain(mechanics.map(|it| it.key));
                    let problem = self.unknown_key(field.name.as_str(), known);
                    self.problems.add(problem.at(&field.span));
                }
                continue;
            };
            let mechanic = &rules.mechanics()[index];
            if !mechanic.is_allowed(on_item) {
                let hint = if mechanic.on_attacks && !mechanic.on_items {
                    "put it on an action"
                } else if on_item {
                    "put it on a class or a character"
                } else {
                    "put it on an `[item.NAME]`"
                };
                self.problems
                    .add(field.span.error(format!("`{key}` cannot be used here")).hint(hint));
            } else if !field.node.is_false() {
                parts.extend(self.part(index, &field.node));
                for (key, value) in
                    mechanic.implies.iter().filter(|it| keys.enabled(it.0).is_none())
                {
                    let implied = Node::text(value, &field.span);
                    parts.extend(rules.find(key).and_then(|index| self.part(index, &implied)));
                }
            }
        }
        parts
    }

    /// Reads a key's value as its mechanic's component.
    pub(crate) fn part(&mut self, mechanic: usize, node: &Node) -> Option<Part> {
        let rules = self.rules.clone();
        let registration = &rules.mechanics()[mechanic];
        self.lints.see_key(registration.key);
        let Some(value) = registration.build.as_ref().and_then(|build| build(node, self)) else {
            // Without `link`, scopes are unknown, and checking them would only mislead.
            self.held.clear();
            return None;
        };
        self.settle(registration.scope);
        if registration.is_opaque() {
            Capability::ASSUMED.into_iter().for_each(|capability| self.can(capability));
        }
        let values = [value].into_iter().chain(registration.fresh.iter().map(|make| make()));
        Some(Part { mechanic, values: values.collect() })
    }

    /// Reads the keys that other mechanics have on an attack.
    pub(super) fn attack_keys(&mut self, keys: &Table) -> AttackKeys {
        let (rules, mut values) = (self.rules.clone(), Vec::new());
        let outer = (std::mem::take(&mut self.recovery), self.reading.clone());
        let first = self.held.len();
        for (key, field) in keys.iter().filter(|(_, field)| !field.node.is_false()) {
            let Some(mechanic) = rules.find(key).map(|at| &rules.mechanics()[at]) else {
                self.problems.add(self.unknown_key(key, [].into_iter()).at(&field.span));
                continue;
            };
            let held = self.held.len();
            let value = mechanic.build.as_ref().and_then(|build| build(&field.node, self));
            values.extend(value.map(|value| value as Arc<dyn Any + Send + Sync>));
            self.held.iter_mut().skip(held).for_each(|it| _ = it.1.get_or_insert(mechanic.scope));
        }
        (self.recovery, self.reading) = outer;
        self.rulebook.attack_keys.push(values);
        let keys = AttackKeys(self.rulebook.attack_keys.len() as u32);
        for (held, _) in self.held.iter_mut().skip(first) {
            if let Held::Gift(_, among) = held {
                *among = Some(keys);
            }
        }
        keys
    }

    fn unknown_key<'k>(&self, key: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
        let problem = Table::unknown_key(key, known.filter(|known| *known != key));
        match self.rulebook.stat(key) {
            Some(_) => {
                problem.hint(format!("a stat goes under `stats`, as in `stats = {{ {key} = 3 }}`"))
            }
            None => self.rules.dormant_hint(key).into_iter().fold(problem, Diagnostic::hint),
        }
    }
}
