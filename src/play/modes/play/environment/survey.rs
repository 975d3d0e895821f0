//! What can happen to each seat, as far as that is known before any fight.

use indexmap::IndexSet;

use crate::compile::{Demands, Side};
use crate::engine::{Arena, Capability, Gift, Holding, Seat, StatusId, Subject};
use crate::play::modes::Runner;
use crate::scenario::{Plan, Scenario};

pub(super) struct Survey<'s> {
    pub scenario: &'s Scenario,
    arena: &'s Arena<'s>,
    /// By seat: the statuses that could be put on it, in the order of their definitions.
    statuses: Vec<Vec<StatusId>>,
    /// Everything that some encounter can reward the characters with.
    pub rewards: IndexSet<Gift>,
    /// Each item that an action can give, by whom, and to which side.
    given: Vec<(Gift, Seat, Side)>,
}

impl<'s> Survey<'s> {
    pub fn new(Runner { scenario, arena, .. }: &'s Runner<'s>) -> Self {
        let rewards = scenario.encounters().iter().flat_map(|encounter| &encounter.reward);
        let rewards = rewards.flat_map(|reward| reward.from.iter().copied()).collect();
        let mut survey = Self { scenario, arena, statuses: Vec::new(), rewards, given: Vec::new() };
        for giver in survey.seats() {
            let gifts = &survey.demands(giver).gifts;
            survey.given.extend(gifts.iter().map(|&(gift, side)| (gift, giver, side)));
        }
        let borne = |bearer: Seat| {
            let mut found = IndexSet::new();
            for applier in survey.seats() {
                let reaching = survey
                    .demands(applier)
                    .statuses
                    .iter()
                    .filter(|it| survey.is_on(it.1, applier, bearer));
                found.extend(reaching.map(|it| it.0));
            }
            found.sort_by_key(|status| status.index());
            found.into_iter().collect()
        };
        survey.statuses = survey.seats().map(borne).collect();
        survey
    }

    fn demands(&self, seat: Seat) -> &'s Demands {
        &self.scenario.templates[self.scenario.cast[seat.index()].template].demands
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.scenario.cast.len() as u32).map(Seat)
    }

    /// Whether `other` can be on that side of `one` in some fight.
    pub fn is_on(&self, side: Side, one: Seat, other: Seat) -> bool {
        let cast = &self.scenario.cast;
        let are_allies = cast[one.index()].team == cast[other.index()].team;
        match side {
            _ if one == other => !matches!(side, Side::Enemies | Side::OtherAllies),
            // Twins are one fighter.
            Side::Own => cast[one.index()].twin == Some(other),
            Side::Allies | Side::OtherAllies => are_allies && self.can_meet(one, other),
            Side::Enemies => !are_allies && self.can_meet(one, other),
            Side::Anyone => self.can_meet(one, other),
        }
    }

    fn can_meet(&self, one: Seat, other: Seat) -> bool {
        let (cast, founders) = (&self.scenario.cast, self.scenario.founders());
        let teams = |seats: [Seat; 2]| seats.map(|seat| cast[seat.index()].team);
        match &self.scenario.plan {
            Plan::Duel { duels } => {
                let [ours, theirs] = teams([one, other]);
                let mut duels = duels.iter().map(|&duel| teams(duel));
                duels.any(|duel| duel.contains(&ours) && duel.contains(&theirs))
            }
            _ if [one, other].iter().any(|seat| seat.index() >= founders) => true,
            _ if [one, other].iter().any(|seat| seat.index() < self.scenario.characters) => true,
            _ => {
                let mut rooms = self.scenario.encounters().iter().map(|room| &room.enemies.seats);
                rooms.any(|seats| seats.contains(&one.0) && seats.contains(&other.0))
            }
        }
    }

    /// Whether a fighter can ever come by the gift that a holder is for.
    fn can_be_given(&self, seat: Seat, holding: &Holding) -> bool {
        let mut presents = (0..).map(Gift).zip(&self.scenario.ruleset.rulebook.gifts);
        let found =
            presents.find(|it| it.1.copies.iter().any(|it| Some(it.switch) == holding.switch));
        let Some((gift, present)) = found else { return false };
        let is_a_card =
            present.card.is_some() && self.demands(seat).capabilities.has(Capability::HOLD_CARDS);
        let is_rewarded = seat.index() < self.scenario.characters && self.rewards.contains(&gift);
        let mut given = self.given.iter().filter(|it| it.0 == gift);
        !is_a_card && (is_rewarded || given.any(|&(_, giver, side)| self.is_on(side, giver, seat)))
    }

    /// A fighter's holders that can ever be switched on, each with its place among them all.
    pub fn holders(&self, seat: Seat) -> impl Iterator<Item = (u16, Subject<'_>)> {
        let (kind, _) = self.arena.parts(&self.arena.seen().members[seat.index()]);
        let (statuses, ruleset) = (&self.statuses[seat.index()], &self.scenario.ruleset);
        let (rulebook, sections) = (&*ruleset.rulebook, &ruleset.sections);
        (0..)
            .zip(&kind.holders)
            .filter(|(_, holder)| holder.holding.status.is_none_or(|it| statuses.contains(&it)))
            .filter(move |(_, it)| !it.holding.is_gift || self.can_be_given(seat, &it.holding))
            .map(move |(at, holder)| (at, Subject { kind, holder, statuses, rulebook, sections }))
    }
}
