//! A card is an action that costs itself. This writes a fighter's `cards` out as such actions:
//!
//! ```toml
//! { extends = "bash", again = true, cost = { "hand.bash" = 1, "discards.bash" = -1 } }
//! ```

use foldhash::HashSet;

use super::Linker;
use crate::base::{Diagnostic, fold};
use crate::engine::{Capability, CardFace};
use crate::formula::Stat;
use crate::input::document::{Entry, Field, Node, Table, Value};

/// The key that says which card an action is, or is a part of. It draws any card but that one.
const CARD: &str = "#card";

impl Linker {
    /// What stands for all kinds of card together, as in `hand.size`.
    pub const SIZE: &str = "size";

    /// The stat that counts the cards of a kind that a fighter starts each fight with.
    pub fn in_deck(&mut self, card: &str) -> Stat {
        self.stat(&format!("#.deck.{card}"))
    }

    pub(crate) fn has_cards(&self) -> bool {
        self.rules.find(CARD).is_some()
    }

    /// A fighter's keys, with an action for each card that it has or may come by, if it has any.
    pub(crate) fn with_cards_as_actions(&mut self, keys: &Table) -> Option<Table> {
        let deck = keys.enabled("cards").filter(|_| self.has_cards())?;
        let (mut seen, mut actions) = (HashSet::default(), Vec::new());
        let none =
            |card: &Field| Field { node: Node::new(Value::Integer(0), &card.span), ..card.clone() };
        let mut own = deck.counted().ok()?;
        own.retain(|card| !card.node.is_false());
        // A card that came last would seldom be played, so an override's and a reward's come first.
        let is_added = |card: &Field| self.new_cards.iter().any(|it| it.shares_source(&card.span));
        let (added, written): (Vec<_>, Vec<_>) = own.iter().cloned().partition(is_added);
        let is_new =
            |card: &&Field| own.iter().all(|it| fold(it.name.as_str()) != fold(card.name.as_str()));
        let rewards: Vec<_> = self.rewarded_cards.iter().filter(is_new).map(none).collect();
        let extras: Vec<_> = self.extra_cards.iter().map(none).collect();
        let mut all = Vec::new();
        for card in [rewards, added, written, extras].concat() {
            if seen.insert(fold(card.name.as_str())) {
                let action = self.card_as_action(&card);
                actions.extend(self.problems.keep(action));
            }
            all.push(Node::from_table(Table::from_iter([card]), &deck.span));
        }
        actions.extend(keys.enabled("actions").into_iter().flat_map(Node::items).cloned());
        let mut keys = keys.clone();
        for (key, list) in [("cards", all), ("actions", actions)] {
            keys.set(key, Node::list(list, &deck.span));
        }
        Some(keys)
    }

    /// Makes a definition that is about to be read a part of the card that it is inside, if any, and
    /// gives that card.
    pub(super) fn hand_down_card(&mut self, section: &str, table: &mut Node) -> Option<Node> {
        let outer = self.card.clone();
        match &outer {
            None => self.card = table.get(CARD).cloned(),
            Some(card) if section == "action" => {
                table.table_mut().into_iter().for_each(|keys| keys.set(CARD, card.clone()));
            }
            Some(_) => {}
        }
        outer
    }

    /// Judges the fighter just read. Its hand is drawn too late for it to declare anything.
    pub(crate) fn lint_priority(&mut self, keys: &Table) {
        if let Some(deck) = keys.enabled("cards").filter(|_| self.has_cards())
            && self.demands.capabilities.has(Capability::PRIORITY)
        {
            let problem = deck.span.warning(
                "one who has `cards` chooses when its turn comes, so its `priority` does nothing",
            );
            self.judge(problem.hint("to have it act sooner, raise its `initiative`"));
        }
    }

    fn card_as_action(&mut self, card: &Field) -> Result<Node, Diagnostic> {
        let (name, span) = (card.key(), &card.span);
        if self.library.position("action", &name).is_none() {
            let unknown =
                Diagnostic::unknown("card", card.name.as_str(), self.library.names("action"));
            return Err(unknown.at(span).note("a card is an `[action.NAME]`"));
        } else if fold(card.name.as_str()) == Self::SIZE {
            let problem = span.error("a card cannot be called `size`");
            return Err(problem.hint("`hand.size` counts them all; choose another name"));
        }
        let entry = self.library.resolve("action", &name)?;
        self.rulebook.cards.entry(fold(card.name.as_str())).or_insert_with(|| face(&entry));
        let action = entry.keys;
        let exhausts = action.enabled("exhaust").is_some_and(|it| it.number() != Some(0.0));
        let mut cost = Table::default();
        let moves = [("hand", 1), ("discards", -1)];
        for &(place, count) in &moves[..if exhausts { 1 } else { 2 }] {
            for kind in [card.name.as_str(), Self::SIZE] {
                cost.set(&format!("{place}.{kind}"), Node::new(Value::Integer(count), span));
            }
        }
        let mut keys = Table::of("extends", name.clone());
        keys.set("cost", Node::from_table(cost, span));
        if !exhausts {
            keys.set(CARD, name);
        }
        if action.enabled("on").or(action.get("again")).is_none() {
            keys.set("again", Node::new(Value::Bool(true), span));
        }
        Ok(Node::from_table(keys, span))
    }
}

fn face(action: &Entry) -> CardFace {
    let costs = action.keys.inner("cost").into_iter().flat_map(Table::iter);
    let costs = costs.filter(|(_, cost)| !cost.node.is_false() && cost.node.number() != Some(0.0));
    let cost = costs.map(|(stat, cost)| (stat.into(), cost.node.written())).collect();
    CardFace { name: action.title().clone(), cost }
}
