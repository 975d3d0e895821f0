//! Items, cards and actions that a fighter can come by in the middle of a run.
//!
//! A fight never adds a holder. So each fighter has, switched off, one for each time that it could
//! be given something.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::{Demands, Linker, Scope, Side};
use crate::base::Diagnostic;
use crate::engine::{Formula, Gift, Present};
use crate::formula::{Party, Stat, Trait, Variable};
use crate::input::document::{Node, Table};

impl Linker {
    /// How often one fighter can be given an item by actions, and by anything at all.
    const MOST_GIVEN: usize = 16;
    const MOST_COPIES: usize = 64;

    /// The gift that a name stands for, in the first of some sections to have it.
    pub(crate) fn gift(
        &mut self,
        sections: &[&'static str],
        name: &Node,
    ) -> Result<Gift, Diagnostic> {
        let find = |&section| Some((section, self.library.position(section, name)?));
        let Some(place) = sections.iter().find_map(find) else {
            let known = sections.iter().flat_map(|section| self.library.names(section));
            let unknown = Diagnostic::unknown(&sections.join(" or "), name.name()?.as_str(), known);
            return Err(unknown.at(&name.span));
        };
        let (number, _) = self.gifts.insert_full(place);
        self.rulebook.gifts.resize(self.gifts.len(), Present::default());
        Ok(Gift(number as u32))
    }

    /// Adds what its gifts demand of their bearers to what a giver demands.
    pub(crate) fn follow_gifts(&mut self, giver: &mut Demands) {
        let mut followed = HashSet::default();
        // What is given may give more.
        while let Some(&(gift, bearer)) = giver.gifts.iter().find(|&&it| followed.insert(it)) {
            giver.add_borne(&self.given(gift), bearer);
        }
    }

    /// What a gift that actions give demands. It is compiled the first time.
    pub(super) fn given(&mut self, gift: Gift) -> Demands {
        if !self.given.contains_key(&gift) {
            let demands = self.stock(gift, Self::MOST_GIVEN);
            self.given.insert(gift, demands);
        }
        self.given[&gift].clone()
    }

    /// Compiles a gift, so that it can be given so many more times. Returns what it demands.
    pub(crate) fn stock(&mut self, gift: Gift, more: usize) -> Demands {
        let (section, index) = self.gifts[gift.0 as usize];
        let Ok(entry) = self.library.resolve_at(section, index) else { return Demands::default() };
        let (mut keys, mut present) =
            ((*entry.keys).clone(), self.rulebook.gifts[gift.0 as usize].clone());
        present.name = entry.title().clone();
        keys.remove("name");
        keys.remove("description");
        self.take_demands();
        if section == "action" {
            keys = Table::of("actions", entry.reference());
            let counts = [Self::SIZE, entry.name.as_str()];
            present.card = self.has_cards().then(|| counts.map(|card| self.in_deck(card)));
        } else if let Some(stats) = keys.remove("stats").filter(|stats| !stats.is_false()) {
            let stats: Option<IndexMap<Stat, Formula>> = self.read_in(&stats, Scope::OWN);
            present.stats = self.in_order_of_need(stats.into_iter().flatten().collect());
        }
        let wanted = (present.copies.len() + more).min(Self::MOST_COPIES);
        while !keys.is_empty() && present.copies.len() < wanted {
            present.copies.push(self.lender(&keys, &present.name, None, |holding| {
                (holding.is_gift, holding.offers_first) = (true, section == "action");
            }));
        }
        self.see_keys(&entry.keys);
        let mut demands = self.take_demands();
        let is_brought = |stat| present.stats.iter().any(|brought| brought.0 == stat);
        demands.needs.retain(|need| need.side != Side::Own || !is_brought(need.stat));
        demands.handed.extend(present.stats.iter().map(|brought| brought.0));
        self.rulebook.gifts[gift.0 as usize] = present;
        demands
    }

    /// Puts each stat after those that it reads. Any that read each other stay as written.
    fn in_order_of_need(&self, mut waiting: Vec<(Stat, Formula)>) -> Vec<(Stat, Formula)> {
        let own = |stat| Variable::Of(Party::Own, Trait::Stat(stat));
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            ordered.push(waiting.remove(self.first_ready(&waiting, own).unwrap_or(0)));
        }
        ordered
    }
}
