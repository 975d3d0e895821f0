//! The statuses that one fighter bears: how they are applied, soak blows and end.

use smallvec::SmallVec;

use super::events::{Absorbed, Applied, Ended};
use super::status::Status;
use crate::extend::*;

/// What `ticks.NAME` reads for a status that never runs out.
const FOR_EVER: f64 = 1e12;

/// Oldest first.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bearing(pub Vec<Borne>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Borne {
    pub id: StatusId,
    stacks: u32,
    pub ticks_left: Option<u64>,
    shield: Option<Amount>,
    /// The bits of each of the status's `stats`, as they were worked out.
    bonuses: SmallVec<[u64; 2]>,
    source: Imprint,
    /// Whose tallies take its damage and healing, if not the bearer's. A starting status must name
    /// no seat, since all who start alike share their state.
    pub applier: Option<Seat>,
}

impl Borne {
    pub fn eval(&self, formula: Formula, bearer: Seat, fight: &mut Fight) -> f64 {
        fight.eval_borne(formula, bearer, self.stacks, &self.source)
    }

    pub fn amount(&self, formula: Formula, bearer: Seat, fight: &mut Fight) -> Amount {
        let value = self.eval(formula, bearer, fight);
        fight.round(value, formula)
    }

    /// Shows formulas its stacks and ticks.
    pub fn publish(&self, status: &Status, bearer: Seat, fight: &mut Fight) {
        fight.set_stat(bearer, status.stacks_name, self.stacks.into());
        fight.set_stat(
            bearer,
            status.ticks_name,
            self.ticks_left.map_or(FOR_EVER, |left| left as f64),
        );
    }
}

impl Bearing {
    /// Puts a status on `bearer`, with the fight's `me` as its source.
    pub fn apply(&mut self, id: StatusId, bearer: Seat, known: &[Status], fight: &mut Fight) {
        let status = &known[id.index()];
        let at = self.0.iter().position(|borne| borne.id == id);
        let mut borne = Borne {
            id,
            stacks: at.map_or(1, |at| self.0[at].stacks.saturating_add(1)),
            ticks_left: None,
            shield: None,
            bonuses: SmallVec::new(),
            source: fight.imprint(&status.source),
            applier: Some(fight.me()).filter(|&applier| applier != bearer),
        };
        // Its old additions must not feed the new ones.
        if let Some(at) = at.filter(|_| !status.stats.is_empty()) {
            self.0[at].bonuses.clear();
            self.take_effect(bearer, known, fight);
        }
        let most = status.max_stacks.map_or(1.0, |most| borne.eval(most, bearer, fight));
        borne.stacks = borne.stacks.min(most as u32).max(1);
        borne.ticks_left = status.turns.map(|turns| borne.eval(turns, bearer, fight) as u64);
        borne.bonuses =
            status.stats.values().map(|&add| borne.eval(add, bearer, fight).to_bits()).collect();
        borne.shield = status.absorb.map(|absorb| borne.amount(absorb, bearer, fight));
        borne.publish(status, bearer, fight);
        let stillborn = borne.ticks_left == Some(0) || borne.shield == Some(Amount::ZERO);
        match at {
            Some(at) => self.0[at] = borne,
            None => self.0.push(borne),
        }
        self.take_effect(bearer, known, fight);
        if stillborn {
            self.end(|borne| borne.id == id, bearer, known, fight);
        }
    }

    pub fn announce(&self, id: StatusId, bearer: Seat, known: &[Status], fight: &mut Fight) {
        if let Some(borne) = self.0.iter().find(|borne| borne.id == id && fight.is_standing(bearer))
        {
            fight.log(|fight| Applied {
                name: fight.who(bearer),
                status: fight.name(known[id.index()].name),
                stacks: borne.stacks,
                turns: borne.ticks_left,
                absorb: borne.shield,
            });
        }
    }

    /// Lets each shield, oldest first, soak the blow that is landing on the fight's `me`.
    pub fn soak(&mut self, known: &[Status], fight: &mut Fight) {
        let me = fight.me();
        for borne in &mut self.0 {
            if let Some(left) = borne.shield.as_mut().filter(|_| fight.damage() > Amount::ZERO) {
                let amount = fight.damage().min(*left);
                *left = *left - amount;
                fight.set_damage(fight.damage() - amount);
                let status = known[borne.id.index()].name;
                fight.log(|fight| Absorbed {
                    name: fight.who(me),
                    status: fight.name(status),
                    amount,
                    left: *left,
                });
            }
        }
        self.end(|borne| borne.shield == Some(Amount::ZERO), me, known, fight);
    }

    /// Removes the statuses that are `over`.
    pub fn end(
        &mut self,
        over: impl Fn(&Borne) -> bool,
        bearer: Seat,
        known: &[Status],
        fight: &mut Fight,
    ) {
        if !self.0.iter().any(&over) {
            return;
        }
        for borne in self.0.extract_if(.., |borne| over(borne)) {
            let status = &known[borne.id.index()];
            fight.set_stat(bearer, status.stacks_name, 0.0);
            fight.set_stat(bearer, status.ticks_name, 0.0);
            if fight.is_standing(bearer) {
                fight.log(|fight| Ended {
                    name: fight.who(bearer),
                    status: fight.name(status.name),
                });
            }
        }
        self.take_effect(bearer, known, fight);
    }

    /// Makes the bearer's stats and stun match what it bears.
    fn take_effect(&self, bearer: Seat, known: &[Status], fight: &mut Fight) {
        let bonuses = self.0.iter().flat_map(|borne| {
            let values = borne.bonuses.iter().copied().map(f64::from_bits);
            known[borne.id.index()].stats.keys().copied().zip(values)
        });
        fight.set_bonuses(bearer, bonuses);
        fight.set(bearer, Flag::Stunned, self.0.iter().any(|borne| known[borne.id.index()].stun));
    }
}
