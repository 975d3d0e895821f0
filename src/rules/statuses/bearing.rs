//! The statuses that one fighter bears: how they are applied, soak blows and end.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::events::{Absorbed, Applied, Ended, Waned};

use super::status::{Status, Ticks};
use crate::extend::*;

/// What `ticks.NAME` reads for a status that never runs out.
const FOR_EVER: f64 = 1e12;

/// These say who has anything to do outside its own turn. So do its ties, to those who applied its statuses.
pub(super) const EVERY_TURN: NamedFlag = NamedFlag("bears a status that ticks in every turn");
pub(super) const CONCERNED: NamedFlag = NamedFlag("bears a status that concerns others");

/// Oldest first.
#[derive(Component, Default, PartialEq, Eq, Hash)]
pub(super) struct Bearing(pub Vec<Borne>);

/// Each trial restores it, which the derived `clone_from` would do with new memory.
impl Clone for Bearing {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Borne {
    pub id: StatusId,
    pub stacks: u32,
    pub ticks_left: Option<u64>,
    /// If its stacks are `separate`: those that run out together, the soonest first.
    pub batches: Vec<Batch>,
    pub shield: Option<Amount>,
    /// The bits of each of the status's `stats`, as they were worked out.
    bonuses: SmallVec<[u64; 2]>,
    pub source: Imprint,
    /// Who applied it, unless its bearer did: a starting status must name no seat, since all who
    /// start alike share their state. It is kept here only if the fight can depend on it.
    pub applier: Option<Seat>,
    /// Whether its applier has gone for good, so that whoever has that seat is another.
    pub is_orphaned: bool,
    pub credit: Credit,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Batch {
    pub ticks_left: u64,
    pub stacks: u32,
}

/// Whose tallies take a status's damage and healing. Tallies are no part of a fight's state, so any
/// two are equal.
#[derive(Clone, Copy)]
pub(super) struct Credit(pub Option<Seat>);

impl PartialEq for Credit {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Credit {}

impl Hash for Credit {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Borne {
    pub fn eval(&self, formula: Formula, bearer: Seat, fight: &mut Fight) -> f64 {
        fight.eval_borne(formula, bearer, self.stacks, &self.source)
    }

    pub fn amount(&self, formula: Formula, bearer: Seat, fight: &mut Fight) -> Amount {
        let value = self.eval(formula, bearer, fight);
        fight.round(value, formula)
    }

    pub fn count(&self, formula: Formula, bearer: Seat, fight: &mut Fight) -> u64 {
        Fight::as_count(self.eval(formula, bearer, fight))
    }

    fn work_out_bonuses(&mut self, status: &Status, bearer: Seat, fight: &mut Fight) {
        for &add in status.stats.values() {
            let bonus = self.eval(add, bearer, fight);
            self.bonuses.push(bonus.to_bits());
        }
    }

    /// Has some new stacks run out by themselves, beside those of `earlier` batches.
    fn add_batch(&mut self, earlier: &[Batch], stacks: u64) {
        let (ticks_left, stacks) =
            (self.ticks_left.unwrap_or(0), stacks.min(self.stacks.into()) as u32);
        self.batches.extend(earlier);
        match self.batches.binary_search_by_key(&ticks_left, |batch| batch.ticks_left) {
            _ if ticks_left == 0 => {}
            Ok(at) => self.batches[at].stacks = self.batches[at].stacks.saturating_add(stacks),
            Err(at) => self.batches.insert(at, Batch { ticks_left, stacks }),
        }
        self.trim_batches();
        self.stacks = self.batches.iter().map(|batch| batch.stacks).sum();
        self.ticks_left = Some(self.batches.last().map_or(0, |last| last.ticks_left));
    }

    /// Leaves the batches no more stacks than it has. Those that would last longest stay.
    fn trim_batches(&mut self) {
        let mut room = self.stacks;
        for batch in self.batches.iter_mut().rev() {
            batch.stacks = batch.stacks.min(room);
            room -= batch.stacks;
        }
        self.batches.retain(|batch| batch.stacks > 0);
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
    /// Puts more stacks of a status on `bearer`, with the fight's `me` as their source.
    pub fn apply(
        &mut self,
        id: StatusId,
        stacks: u64,
        bearer: Seat,
        known: &[Status],
        fight: &mut Fight,
    ) {
        let (status, at) = (&known[id.index()], self.find(id));
        let applier = Some(fight.me()).filter(|&applier| applier != bearer);
        let held = at.map_or(0, |at| self.0[at].stacks.into());
        let mut borne = Borne {
            id,
            stacks: (stacks + held).try_into().unwrap_or(u32::MAX),
            ticks_left: None,
            batches: Vec::new(),
            shield: None,
            bonuses: SmallVec::new(),
            source: fight.imprint(&status.source),
            applier: applier.filter(|_| status.follows_applier() || fight.credit_matters()),
            is_orphaned: false,
            credit: Credit(applier),
        };
        at.into_iter().for_each(|at| self.drop_bonuses(at, bearer, known, fight));
        let usual = if status.separate { u64::MAX } else { stacks.max(held) };
        let most = status.max_stacks.map_or(usual, |most| borne.count(most, bearer, fight));
        borne.stacks = u64::from(borne.stacks).min(most).max(1) as u32;
        borne.ticks_left = status.turns.map(|turns| borne.count(turns, bearer, fight));
        if status.separate {
            borne.add_batch(at.map_or(&[], |at| &self.0[at].batches), stacks);
        }
        borne.work_out_bonuses(status, bearer, fight);
        borne.shield = status.absorb.map(|absorb| borne.amount(absorb, bearer, fight));
        if borne.ticks_left == Some(0) || borne.shield == Some(Amount::ZERO) {
            return self.end(|borne| borne.id == id, bearer, known, fight);
        }
        borne.publish(status, bearer, fight);
        match at {
            Some(at) => self.0[at] = borne,
            None => self.0.push(borne),
        }
        status.lent.iter().for_each(|lent| fight.lend(bearer, lent, true));
        if status.leaves_marks() {
            self.take_effect(bearer, known, fight);
        }
    }

    pub fn find(&self, id: StatusId) -> Option<usize> {
        self.0.iter().position(|borne| borne.id == id)
    }

    /// Takes stacks off the status at `at`. It ends with the last.
    pub fn decay(
        &mut self,
        at: usize,
        stacks: u64,
        bearer: Seat,
        known: &[Status],
        fight: &mut Fight,
    ) {
        let (id, left) = (self.0[at].id, u64::from(self.0[at].stacks).saturating_sub(stacks));
        if left == 0 {
            return self.end(|borne| borne.id == id, bearer, known, fight);
        }
        self.drop_bonuses(at, bearer, known, fight);
        self.0[at].stacks = left as u32;
        self.0[at].trim_batches();
        self.0[at].work_out_bonuses(&known[id.index()], bearer, fight);
        self.0[at].publish(&known[id.index()], bearer, fight);
        if known[id.index()].leaves_marks() {
            self.take_effect(bearer, known, fight);
        }
    }

    /// Takes off the status at `at` the separate stacks that have run out. Some others have not.
    #[inline]
    pub fn shed(&mut self, at: usize, bearer: Seat, known: &[Status], fight: &mut Fight) {
        if let [Batch { ticks_left: 0, stacks }, _, ..] = self.0[at].batches[..] {
            self.decay(at, stacks.into(), bearer, known, fight);
            let Borne { id, stacks: left, .. } = self.0[at];
            if fight.is_standing(bearer) {
                let status = known[id.index()].name;
                fight.log(|fight| Waned {
                    name: fight.who(bearer),
                    status: fight.name(status),
                    stacks: left,
                });
            }
        }
    }

    /// A status's old additions must not feed its new ones.
    fn drop_bonuses(&mut self, at: usize, bearer: Seat, known: &[Status], fight: &mut Fight) {
        if !self.0[at].bonuses.is_empty() {
            self.0[at].bonuses.clear();
            self.take_effect(bearer, known, fight);
        }
    }

    #[inline]
    pub fn announce(&self, id: StatusId, bearer: Seat, known: &[Status], fight: &mut Fight) {
        if let Some(borne) = self.0.iter().find(|borne| borne.id == id && fight.is_standing(bearer))
            && !known[id.index()].quiet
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
    #[inline(never)]
    pub fn soak(&mut self, known: &[Status], fight: &mut Fight) {
        let (me, mut is_any_spent) = (fight.me(), false);
        for at in 0..self.0.len() {
            let borne = &mut self.0[at];
            let status = &known[borne.id.index()];
            let stacks = status.absorb_stacks.then(|| Amount::new(borne.stacks.into())).flatten();
            let Some(strength) = borne.shield.or(stacks).filter(|_| fight.damage() > Amount::ZERO)
            else {
                continue;
            };
            let amount = fight.damage().min(strength);
            fight.set_damage(fight.damage() - amount);
            // A stack that has soaked a fraction is used up too.
            let used = if stacks.is_some() { amount.get().ceil() } else { amount.get() };
            let left = strength - Amount::new(used).unwrap_or(strength);
            fight.log(|fight| Absorbed {
                name: fight.who(me),
                status: fight.name(status.name),
                amount,
                left,
            });
            is_any_spent |= left == Amount::ZERO;
            if stacks.is_some() && left > Amount::ZERO {
                self.decay(at, used as u64, me, known, fight);
            } else {
                borne.shield = Some(left);
            }
        }
        if is_any_spent {
            self.end(|borne| borne.shield == Some(Amount::ZERO), me, known, fight);
        }
    }

    /// Removes the statuses that are `over`.
    #[inline(always)]
    pub fn end(
        &mut self,
        over: impl Fn(&Borne) -> bool,
        bearer: Seat,
        known: &[Status],
        fight: &mut Fight,
    ) {
        if let Some(first) = self.0.iter().position(&over) {
            self.end_from(first, &over, bearer, known, fight);
        }
    }

    fn end_from(
        &mut self,
        first: usize,
        over: &dyn Fn(&Borne) -> bool,
        bearer: Seat,
        known: &[Status],
        fight: &mut Fight,
    ) {
        let mut had_marks = false;
        for borne in self.0.extract_if(first.., |borne| over(borne)) {
            let status = &known[borne.id.index()];
            had_marks |= status.leaves_marks();
            fight.set_stat(bearer, status.stacks_name, 0.0);
            fight.set_stat(bearer, status.ticks_name, 0.0);
            status.lent.iter().for_each(|lent| fight.lend(bearer, lent, false));
            if known.iter().any(|status| status.linked == Some(borne.id)) {
                fight.queue(Review(bearer, borne.id));
            }
            if fight.is_standing(bearer) && !status.quiet {
                fight.log(|fight| Ended {
                    name: fight.who(bearer),
                    status: fight.name(status.name),
                });
            }
        }
        if had_marks {
            self.take_effect(bearer, known, fight);
        }
    }

    /// Makes the bearer's stats and flags match what it bears.
    fn take_effect(&self, bearer: Seat, known: &[Status], fight: &mut Fight) {
        let bonuses = self.0.iter().flat_map(|borne| {
            let values = borne.bonuses.iter().copied().map(f64::from_bits);
            known[borne.id.index()].stats.keys().copied().zip(values)
        });
        fight.as_fighter(bearer, |fight| fight.set_bonuses(bearer, bonuses));
        let any = |is: fn(&Status) -> bool| self.0.iter().any(|borne| is(&known[borne.id.index()]));
        fight.set(bearer, Flag::Stunned, any(|status| status.stun));
        if any(Status::concerns_others) || fight.is(bearer, CONCERNED) {
            fight.set(bearer, CONCERNED, any(Status::concerns_others));
            fight.set(bearer, EVERY_TURN, any(|status| status.ticks == Ticks::EveryTurn));
            self.tie(bearer, known, fight);
        }
    }

    pub fn tie(&self, bearer: Seat, known: &[Status], fight: &mut Fight) {
        let tied = self.0.iter().filter(|borne| known[borne.id.index()].follows_applier());
        fight.tie(bearer, tied.map(|borne| borne.applier));
    }
}

/// The task of looking for statuses that were linked to one which a fighter has lost.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Review(pub Seat, pub StatusId);
