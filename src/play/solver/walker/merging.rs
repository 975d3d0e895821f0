//! Which differences between two states nothing in a scenario can notice.

use crate::engine::{Capability, Policy, Reads, Seat, TurnOrder};
use crate::scenario::{Plan, Scenario};

#[derive(Default)]
pub(super) struct Merging {
    /// By seat: whether nothing will look at the fighter again once it is out.
    pub is_forgettable: Vec<bool>,
    /// Groups of characters who could change places between turns.
    pub alike: Vec<Vec<Seat>>,
    /// By seat, the number of its group among those.
    groups: Vec<Option<usize>>,
    /// The counts that a state keeps though no formula reads them.
    pub kept: Reads,
}

impl Merging {
    /// The highest `round_limit` under which a planner's states keep the round.
    const NEAR_LIMIT: u32 = 200;

    pub fn of(scenario: &Scenario) -> Self {
        let (ruleset, cast) = (&scenario.ruleset, &scenario.cast);
        let plans = (0..cast.len()).any(|seat| {
            !matches!(scenario.policy(seat), Policy::List | Policy::Random | Policy::Custom(_))
        });
        let kept = Reads {
            round: plans
                && scenario.format.pace.round_limit.is_some_and(|limit| limit <= Self::NEAR_LIMIT),
            encounter: plans && matches!(scenario.plan, Plan::Survival { .. }),
            ..Reads::default()
        };
        if ruleset.is_reference {
            return Self { is_forgettable: vec![false; cast.len()], kept, ..Self::default() };
        }

        let is_one_fight = match &scenario.plan {
            Plan::Duel { duels } => duels.len() == 1,
            Plan::Battle { encounters, .. } => encounters.len() <= 1,
            _ => false,
        };
        // A character's health counts towards the limit of rounds in its next fight.
        let is_forgettable = |seat: usize| {
            !ruleset.capabilities.has(Capability::REACH_THE_FALLEN)
                && !cast[seat].is_watched
                && cast[seat].twin.is_none()
                && (is_one_fight || seat >= scenario.characters)
        };
        let order_is_idle = scenario.format.pace.order == TurnOrder::Random
            && !ruleset.capabilities.has(Capability::TELL_APART)
            && !(ruleset.reads.turn || plans || ruleset.summons)
            && scenario.format.active.is_none();
        let mut alike = indexmap::IndexMap::<_, Vec<Seat>>::new();
        for seat in scenario
            .character_seats()
            .filter(|seat| order_is_idle && !cast[seat.index()].is_watched)
        {
            alike
                .entry((cast[seat.index()].template, cast[seat.index()].team))
                .or_default()
                .push(seat);
        }
        let alike: Vec<_> = alike.into_values().filter(|group| group.len() > 1).collect();
        let mut groups = vec![None; cast.len()];
        for (number, group) in alike.iter().enumerate() {
            group.iter().for_each(|seat| groups[seat.index()] = Some(number));
        }
        Self { is_forgettable: (0..cast.len()).map(is_forgettable).collect(), alike, groups, kept }
    }

    /// For each of `seats` in a state between turns, how many it stands for. Of alike neighbours who
    /// are in the same state, the first stands for all and the others for none.
    pub fn weights(&self, seats: &[Seat], state: &[u32]) -> impl Iterator<Item = u32> {
        let key = |seat: &Seat| Some(((*self.groups.get(seat.index())?)?, state[1 + seat.index()]));
        let runs = seats.chunk_by(move |one, next| key(one).is_some() && key(one) == key(next));
        runs.flat_map(|run| (0..run.len()).map(|at| if at == 0 { run.len() as u32 } else { 0 }))
    }
}
