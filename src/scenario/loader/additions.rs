//! One more item, card or action for a character, from the start of a run.

use indexmap::IndexSet;

use super::Loader;
use super::merged::{Merged, entry_names};
use super::paths::{Path, entry};
use super::quantity::Quantity;
use crate::base::{Diagnostic, Name, Result, fold};
use crate::input::document::{Entry, Field, Node};
use crate::scenario::keys;

/// The words that stand for several names, unless something is called so.
const GROUPS: [&str; 3] = ["items", "cards", "rewards"];

/// Something that a character could start with.
pub(crate) struct Addition {
    pub name: Name,
    /// Where it goes, and how many of it are there today.
    pub path: Name,
    pub today: Quantity,
    /// Whether it was asked for by name, and not as one of a group.
    pub is_named: bool,
    /// The list that it goes in, and that list with it.
    list: (Path, Node),
}

/// A definition's section, and its place there.
type Candidate = (&'static str, usize);

impl Loader {
    /// The place of a character among those listed, and what a path calls it. The default is the first.
    pub(crate) fn receiver(&self, name: Option<&str>) -> Result<(usize, Name)> {
        let characters = self.list("character");
        let at = name.map_or(Ok(0), |name| {
            entry(characters, &Node::typed("--to", name.trim()), "character")
        })?;
        let name = entry_names(characters).into_iter().nth(at).ok_or_else(|| {
            Diagnostic::error("there is no character to add anything to").hint("leave out `--add`")
        })?;
        Ok((at, name))
    }

    /// What some names stand for, each once, as it would be added to a character.
    pub(crate) fn additions(&self, names: &[String], character: &Name) -> Result<Vec<Addition>> {
        let steps =
            [Node::typed("--to", "character"), Node::typed("--to", character.as_str().trim())];
        let (owner, mut merged) = (Path(steps.into()), Merged::of(self));
        let mut list = |key| {
            let path = owner.and(Node::typed("--add", key));
            let found = merged.get(&path).filter(|list| !list.is_false());
            (path, found.iter().flat_map(Node::entries).cloned().collect::<Vec<_>>())
        };
        let [inventory, deck, actions] = ["inventory", "cards", "actions"].map(&mut list);

        let (mut seen, mut additions) = (IndexSet::new(), Vec::new());
        for name in names.iter().map(|name| Node::typed("--add", name.trim())) {
            let named = self.addable(&name);
            let all = named.map_or_else(|| self.group(&name, &deck.1), |one| Ok(vec![one]))?;
            for (section, index) in all.into_iter().filter(|&one| seen.insert(one)) {
                let list = match section {
                    "item" => &inventory,
                    _ if deck.1.is_empty() => &actions,
                    _ => &deck,
                };
                let Some(entry) = self.library.entries(section).nth(index) else { continue };
                additions.push(Addition::new(section, entry, list, named.is_some()));
            }
        }
        Ok(additions)
    }

    /// All that has been read, with that added.
    pub(crate) fn with_addition(&self, addition: &Addition) -> Result<Self> {
        let (mut loader, (path, list)) = (self.clone(), &addition.list);
        loader.remember(addition.path.as_str());
        loader.put(&path.0, list.clone())?;
        Ok(loader)
    }

    /// As in a reward, a name is an item, or else an action.
    fn addable(&self, name: &Node) -> Option<Candidate> {
        let found = |section| Some((section, self.library.position(section, name)?));
        ["item", "action"].into_iter().find_map(found)
    }

    fn group(&self, word: &Node, deck: &[Node]) -> Result<Vec<Candidate>> {
        let text = word.name()?.as_str();
        let rewards = keys::rewards(self.list("encounter")).filter_map(|it| self.addable(it));
        let group = match &*fold(text) {
            "rewards" => rewards.collect(),
            "items" => self.own_definitions("item"),
            "cards" if deck.is_empty() => Vec::new(),
            "cards" => self.cards(deck, rewards.collect())?,
            _ => {
                let known = ["item", "action"].into_iter().flat_map(|it| self.library.names(it));
                let unknown =
                    Diagnostic::unknown("item or action", text, GROUPS.into_iter().chain(known));
                return Err(unknown.at(&word.span).into());
            }
        };
        if group.is_empty() {
            let problem = word.span.error(format!("there are no {text} to add"));
            let hint = "name an item or an action, or with `--to` a character that has `cards`";
            return Err(problem.hint(hint).into());
        }
        Ok(group)
    }

    /// The user's own, if there are any.
    fn own_definitions(&self, section: &'static str) -> Vec<Candidate> {
        self.library.own_entries(section).map(|(at, _)| (section, at)).collect()
    }

    /// The actions that are in a deck or among the rewards, and those that nothing uses or extends.
    fn cards(&self, deck: &[Node], mut cards: IndexSet<Candidate>) -> Result<Vec<Candidate>> {
        let action = |name: &Node| Some(("action", self.library.position("action", name)?));
        let held = deck.iter().flat_map(|entry| entry.counted().unwrap_or_default());
        cards.extend(held.filter_map(|card| action(&card.key())));
        let mut used = self.used_definitions()?;
        let bases = self.library.entries("action").flat_map(|entry| entry.keys.list("extends"));
        used.extend(bases.filter_map(action));
        let mut actions = self.own_definitions("action");
        actions.retain(|one| cards.contains(one) || !used.contains(one));
        Ok(actions)
    }
}

impl Addition {
    fn new(
        section: &str,
        entry: &Entry,
        (list, listed): &(Path, Vec<Node>),
        is_named: bool,
    ) -> Self {
        let (name, mut listed) = (entry.reference(), listed.clone());
        let path = list.and(name.clone());
        let counts = listed.iter().flat_map(|it| it.counted().unwrap_or_default());
        let is_it = |it: &Field| fold(it.name.as_str()) == fold(entry.name.as_str());
        let counts = counts.filter(is_it);
        let counts = counts.filter_map(|count| Quantity::of(&Path::default(), &count.node));
        let today = counts.reduce(|sum, more| sum.combine('+', &more));
        // The list would seldom get to a card or an action that came last.
        let has_it = |listed: &Node| listed.counted().unwrap_or_default().iter().any(is_it);
        let beside = listed.iter().position(has_it).map_or(0, |at| at + 1);
        listed.insert(if section == "action" { beside } else { listed.len() }, name);
        Self {
            name: entry.name.clone(),
            path: path.to_string().into(),
            today: today.unwrap_or(Quantity::Whole(0)),
            is_named,
            list: (list.clone(), Node::list(listed, &entry.span)),
        }
    }
}
