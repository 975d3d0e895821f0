//! Switching items and statuses on and off.

use super::view::{Fight, Hook};
use crate::base::{Diagnostic, Name};
use crate::engine::bout::{Moments, Potency, Step};
use crate::engine::fighter::{Attribute, Holder};
use crate::engine::rulebook::{Gift, Lent};
use crate::engine::seat::Seat;
use crate::formula::Stat;

/// A switch's value while its holder waits to enter.
const ENTERING: f64 = -1.0;

impl<'g> Fight<'g> {
    /// Switches on or off the holder of the keys that a definition lends to a fighter.
    ///
    /// Switched on, it starts afresh and enters in a step of its own, after which it lends its
    /// components to the fighter, and its formulas read me as `source`. Switched off, it takes back
    /// the bonuses that it gave.
    pub fn lend(&mut self, seat: Seat, lent: &Lent, on: bool) {
        let (switch, holders) =
            (lent.switch, self.kind(seat).map_or(&[][..], |kind| &kind.holders));
        let Some(holder) = holders.iter().position(|holder| holder.switch == Some(switch)) else {
            return;
        };
        for &(name, kept) in &lent.imprint {
            let value = if on { self.work_out(self.me, name) } else { 0.0 };
            self.set_stat(seat, kept, value);
        }
        if on == (self.stat(seat, switch) != 0.0) {
            return;
        }
        self.set_stat(seat, switch, if on { ENTERING } else { 0.0 });
        self.heed_switches(seat);
        if on {
            let step = Step::new(Moments::RESET | Moments::ENTER, seat);
            self.queue_step(Step { holder: Some(holder as u16), ..step });
        } else {
            self.take_back_bonuses(seat, holder as u16);
        }
    }

    /// Call it whenever one of a fighter's switches may have gone on.
    pub(in crate::engine) fn heed_switches(&mut self, seat: Seat) {
        let Some(member) = self.member(seat) else { return };
        let awake = self.kinds[member.kind as usize].awake(&self.bout.cells[self.bout.row(member)]);
        for seat in member.twin.into_iter().chain([seat]) {
            self.bout.members[seat.index()].awake = awake;
        }
    }

    /// Gives a fighter one more of something, for the rest of the run.
    pub fn give(&mut self, seat: Seat, gift: Gift) {
        let present = &self.rulebook.gifts[gift.0 as usize];
        if let Some(deck) = present.card.filter(|[size, _]| self.stat(seat, *size) > 0.0) {
            return deck.into_iter().for_each(|count| self.gain(seat, Attribute::Stat(count), 1.0));
        }
        self.as_fighter(seat, |fight| {
            for &(stat, formula) in &present.stats {
                let gain = fight.eval_to_keep(formula);
                fight.gain(seat, Attribute::Stat(stat), gain);
            }
            match present.copies.iter().find(|copy| fight.stat(seat, copy.switch) == 0.0) {
                Some(copy) => fight.lend(seat, copy, true),
                None if present.copies.is_empty() => {}
                None => {
                    let (most, name) = (present.copies.len(), &present.name);
                    let problem = format!(
                        "one fighter is given `{name}` more than the limit of {most} times"
                    );
                    let hint = "limit what gives it, with `uses` or `when`";
                    fight.stop(Diagnostic::error(problem).hint(hint));
                }
            }
        });
    }

    /// What a gift is called, for an event or a menu.
    pub fn gift_name(&self, gift: Gift) -> Name {
        self.rulebook.gifts[gift.0 as usize].name.clone()
    }

    /// As a holder's entrance begins. False if it was switched off again while it waited.
    pub(super) fn switch_on(&mut self, seat: Seat, holder: u16) -> bool {
        let holder = self.kind(seat).and_then(|kind| kind.holders.get(usize::from(holder)));
        let Some(switch) = holder.and_then(|holder| holder.switch) else { return holder.is_some() };
        let is_wanted = self.stat(seat, switch) != 0.0;
        self.set_stat(seat, switch, f64::from(is_wanted));
        is_wanted
    }

    /// Queues a new [`Moment::Enter`](crate::extend::Moment::Enter) for the item that has this rule's
    /// component, which fills its counts again.
    pub fn renew_item(&mut self) {
        self.queue_step(Step { holder: Some(self.holder), ..Step::new(Moments::ENTER, self.me) });
    }

    /// Sets how well the item that has this rule's component works, until the fight ends.
    pub fn set_potency(&mut self, potency: Potency) {
        let weakened = &mut self.bout.position.weakened;
        weakened.retain(|entry| (entry.0, entry.1) != (self.me, self.holder));
        weakened.extend((potency != Potency::Full).then_some((self.me, self.holder, potency)));
        self.bout.attendance.crowd.iter_mut().for_each(|crowd| crowd.doubt_taunt(self.me));
    }

    /// How well the holder that has this rule's component works.
    #[inline]
    pub(in crate::engine) fn potency(&self) -> Potency {
        self.potency_of(self.me, self.holder)
    }

    #[inline]
    fn potency_of(&self, seat: Seat, holder: u16) -> Potency {
        let mut weakened = self.bout.position.weakened.iter();
        weakened
            .find(|entry| (entry.0, entry.1) == (seat, holder))
            .map_or(Potency::Full, |entry| entry.2)
    }

    /// Whether the item or status that has this rule's component still works. A status that has
    /// ended still hears of its own blow and its tasks, so that what it began can be finished.
    #[inline]
    pub fn is_working(&self) -> bool {
        self.holder == 0 || self.working_holder(self.me, self.holder.into()).is_some()
    }

    /// Whether this rule's component is one that a status or a terrain [lends](Self::lend).
    #[inline]
    pub fn is_lent(&self) -> bool {
        let holder = self.kind(self.me).and_then(|me| me.holders.get(usize::from(self.holder)));
        holder.is_some_and(|holder| holder.holding.is_imposed)
    }

    /// Whether the holder that has one of my hooks has a say at the moment being answered.
    #[inline(always)]
    pub(super) fn has_a_say(&self, &Hook { holder, switch, .. }: &Hook) -> bool {
        let now = &self.bout.now;
        let is_off = switch.is_some_and(|switch| self.own_stat(switch) <= 0.0);
        if is_off && !(self.moment.has(Moments::UNFINISHED) && self.is_finishing(holder)) {
            return false;
        }
        let is_personal = self.moment.has(Moments::TASK | Moments::ENTER);
        if is_personal && now.step.holder.is_some_and(|only| only != holder) {
            return false;
        }
        // Whether an item is carried is only settled as the fight starts.
        holder == 0
            || self.potency_of(self.me, holder) != Potency::Absent
            || self.moment.has(Moments::ENTER | Moments::FIGHT_START)
    }

    /// Whether the moment belongs to something that one of my holders began while it was on.
    #[inline(always)]
    fn is_finishing(&self, holder: u16) -> bool {
        let now = &self.bout.now;
        match self.moment {
            Moments::HIT | Moments::AFFECT => {
                now.blow.swung && (self.me, holder) == (now.step.actor, now.blow.holder)
            }
            Moments::CHOICE => self.is_paid_for(),
            _ => true,
        }
    }

    /// A fighter's holder at `index`, if it is switched on and carried.
    #[inline]
    pub(in crate::engine) fn working_holder(&self, seat: Seat, index: usize) -> Option<&'g Holder> {
        let holder = self.kind(seat)?.holders.get(index)?;
        self.is_in_use(seat, index as u16, holder.switch).then_some(holder)
    }

    /// The same question, for a holder whose switch is at hand.
    #[inline(always)]
    pub(super) fn is_in_use(&self, seat: Seat, holder: u16, switch: Option<Stat>) -> bool {
        let is_on = |switch| self.bout.stat(&self.bout.members[seat.index()], switch) > 0.0;
        switch.is_none_or(is_on) && self.potency_of(seat, holder) != Potency::Absent
    }
}
