//! What components ask of a scenario, and what they are able to do in it: all that is known of a
//! fight before it is fought.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::{Evidence, Linker, Need, Side};
use crate::base::{Name, Span};
use crate::engine::{Attack, Capabilities, Capability, ClassId, Formula, Gift, Reads, StatusId};
use crate::formula::Stat;

#[derive(Clone, Debug, Default)]
pub(crate) struct Demands {
    pub needs: Vec<Need>,
    /// What a status's formulas read of whoever applies it, or a summons's of its summoner.
    pub source_needs: Vec<Need>,
    /// Where a starting value reads its summoner.
    pub reads_source: Option<Span>,
    /// The stats that starting values read.
    pub starting_stats: Vec<Stat>,
    /// The stats that its mechanics have been handed, and so may change on anyone.
    pub handed: Vec<Stat>,
    pub reads: Reads,
    /// The names of the actions and attacks that it can choose.
    pub choices: Vec<Name>,
    /// The costs of the actions that it chooses among or pays for, for a player to be shown.
    pub prices: Vec<(Name, IndexMap<Stat, Formula>)>,
    /// The names of its actions and attacks, and whether each is quiet.
    pub deeds: Vec<(Name, bool)>,
    pub capabilities: Capabilities,
    /// The statuses that can be put on someone, and the classes that can be summoned by someone.
    pub statuses: Vec<(StatusId, Side)>,
    pub summonses: Vec<(ClassId, Side)>,
    /// The items that it can give, and to whom.
    pub gifts: Vec<(Gift, Side)>,
    pub evidence: Evidence,
}

impl Side {
    /// One side seen from another: the enemies of my enemies count as my allies.
    fn then(self, inner: Self) -> Self {
        match (self, inner) {
            (side, Self::Own) | (Self::Own, side) => side,
            (Self::Anyone, _) | (_, Self::Anyone) => Self::Anyone,
            _ if (self == Self::Enemies) == (inner == Self::Enemies) => Self::Allies,
            _ => Self::Enemies,
        }
    }
}

impl Demands {
    /// Adds other demands, as if they were its own.
    pub fn add(&mut self, others: &Self) {
        self.add_borne(others, Side::Own);
    }

    /// Adds the demands of something that is handed to a fighter on the side `bearer`.
    pub(super) fn add_borne(&mut self, thing: &Self, bearer: Side) {
        self.add_status(thing, Side::Own, bearer);
        self.statuses.extend(thing.statuses.iter().map(|&(id, side)| (id, bearer.then(side))));
    }

    /// Adds the demands of a status that a fighter on the side `applier` puts on one on the side `bearer`.
    fn add_status(&mut self, status: &Self, applier: Side, bearer: Side) {
        let on =
            |side: Side| move |need: &Need| Need { side: side.then(need.side), ..need.clone() };
        self.needs.extend(status.needs.iter().map(on(bearer)));
        self.needs.extend(status.source_needs.iter().map(on(applier)));
        self.summonses
            .extend(status.summonses.iter().map(|&(class, side)| (class, bearer.then(side))));
        self.handed.extend_from_slice(&status.handed);
        self.gifts.extend(status.gifts.iter().map(|&(gift, side)| (gift, bearer.then(side))));
        self.reads = self.reads.or(status.reads);
        self.capabilities.add_all(&status.capabilities);
        self.evidence.add(&status.evidence, bearer);
    }
}

impl Linker {
    /// Says that the component being loaded is able to do something.
    pub fn can(&mut self, capability: Capability) {
        self.demands.capabilities.add(capability);
    }

    /// Says that the component being loaded can strike a kind of blow, so that tables list it even
    /// if it is never used, and metrics can count its uses.
    pub fn lists(&mut self, attack: Attack) {
        self.demands.deeds.push((attack.means.name(&self.rulebook), attack.quiet));
    }

    /// Says the same of a kind of blow that it [offers](crate::extend::Rule::offer) as a choice.
    pub fn offers(&mut self, attack: Attack) {
        self.lists(attack);
        self.demands.choices.push(attack.means.name(&self.rulebook));
    }

    /// Says what a kind of blow costs of each stat, so that a player can be shown that.
    pub fn charges(&mut self, attack: Attack, cost: &IndexMap<Stat, Formula>) {
        self.demands.prices.push((attack.means.name(&self.rulebook), cost.clone()));
    }

    /// The names of the actions that statuses lend.
    pub(crate) fn lent_deeds(&self) -> impl Iterator<Item = &Name> + Clone {
        let statuses = self.defined.get(StatusId::SECTION).into_iter().flatten();
        statuses.flat_map(|status| &status.deeds).map(|deed| &deed.0)
    }

    /// What has been demanded since the last call, with all that its statuses lead to.
    pub(crate) fn take_demands(&mut self) -> Demands {
        let mut demands = std::mem::take(&mut self.demands);
        let defined = self.defined.get(StatusId::SECTION).map_or(&[][..], Vec::as_slice);
        let applied = demands.statuses.drain(..).map(|(id, bearer)| (id, Side::Own, bearer));
        let mut applications: IndexSet<_> = applied.collect();
        let mut next = 0;
        while let Some(&(id, applier, bearer)) = applications.get_index(next) {
            next += 1;
            demands.statuses.push((id, bearer));
            if let Some(status) = defined.get(id.index()) {
                demands.add_status(status, applier, bearer);
                applications.extend(
                    status.statuses.iter().map(|&(id, side)| (id, bearer, bearer.then(side))),
                );
            }
        }
        self.weigh(&mut demands.evidence);
        let mut seen = HashSet::default();
        demands.needs.retain(|need| seen.insert((need.side, need.stat, need.is_loose)));
        // What is provided under a name may depend on anything.
        let is_worked_out = |stat: &Stat| {
            self.rulebook.derivation(*stat).is_some() || self.built_in(*stat).is_some()
        };
        demands.reads.surroundings |= demands.starting_stats.iter().any(is_worked_out);
        demands
    }
}
