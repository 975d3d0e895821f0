//! Choosing as a round begins, unseen.
//!
//! Each declarer's options are gathered in a step of its own, and nobody is asked until all are
//! known. Those who plan or are played go first, so that no state in which they choose has anyone
//! else's choice in it. Each choice is then sealed, and is carried out when its turn comes.

use super::questions::Errand;
use super::turns::Scores;
use super::view::Fight;
use crate::engine::bout::{Answer, BoxedTask, Decision, Declaration, Declaring, Moments, Step};
use crate::engine::clock::{Rollers, TurnOrder};
use crate::engine::fighter::Policy;
use crate::engine::seat::{Seat, Seats};

fn declaring(seat: Seat) -> Step {
    Step { task: Some(BoxedTask::new(Declaring)), ..Step::new(Moments::CHOICE, seat) }
}

impl Fight<'_> {
    /// Whether the choice under way is made as a round begins, before my turn has.
    #[inline]
    pub fn is_declaring(&self) -> bool {
        self.bout.format.pace.has_declarations() && self.task::<Declaring>().is_some()
    }

    /// Queues the declarations of a round that is beginning.
    #[inline(never)]
    pub(super) fn call_for_declarations(&mut self) {
        let bout = &mut self.bout;
        let (position, members) = (&mut bout.position, &bout.members);
        let those = |waits: bool| {
            let seats = position.lineup.iter().rev().copied();
            seats.filter(move |seat| members[seat.index()].policy.waits() == waits).map(declaring)
        };
        position.declared.clear();
        if bout.format.pace.order == TurnOrder::Declared {
            position.agenda.push(Errand::Sort.step());
            position.agenda.extend(those(false));
        }
        if those(true).next().is_some() {
            position.agenda.push(Errand::Seal.step());
            position.agenda.extend(those(true));
        }
    }

    pub(super) fn declare(&mut self, decision: Decision) {
        let is_asked_late =
            matches!(self.bout.members[self.me.index()].policy, Policy::Lookahead(_));
        self.bout.position.declared.push(Declaration { seat: self.me, decision, is_asked_late });
    }

    /// Drops from each declaration all but what was chosen.
    pub(super) fn seal_declarations(&mut self) {
        let mut declared = std::mem::take(&mut self.bout.position.declared);
        for one in declared.iter_mut().filter(|one| one.decision.answer != Some(Answer::Declared)) {
            self.consider_as(one.seat);
            one.decision = self.sealed(&one.decision);
            one.is_asked_late = false;
        }
        self.bout.position.declared = declared;
    }

    /// Makes it as when a fighter's options were gathered.
    pub(super) fn consider_as(&mut self, seat: Seat) {
        self.begin_step(Step { moments: Moments::NONE, ..declaring(seat) });
    }

    fn sealed(&mut self, decision: &Decision) -> Decision {
        let mut sealed = Decision { answer: Some(Answer::Declared), ..Decision::default() };
        if let Some((at, targets)) = self.choice_in(decision) {
            let deed = &decision.deeds[at];
            // Only one target is aimed at so early. Several are picked when the time comes.
            let targets = targets.filter(|_| deed.offer.targets == Some(1)).unwrap_or(Seats::new());
            sealed.aimed_at = targets.iter().map(|&seat| (seat, self.is_standing(seat))).collect();
            // A deed with no plan may come to nothing, and the others are then needed.
            let others = decision.deeds_but(at).take_while(|_| deed.plan.is_none());
            sealed.deeds = [deed.clone()].into_iter().chain(others).collect();
        }
        sealed
    }

    /// Puts the round's turns in order, now that all have declared.
    pub(super) fn sort_turns(&mut self) {
        let mut priorities = vec![0.0; self.bout.members.len()];
        for at in 0..self.bout.position.declared.len() {
            let Declaration { seat, ref decision, .. } = self.bout.position.declared[at];
            let first = decision.deeds.first().map(|deed| (deed.offer.priority, deed.offer.nature));
            if let Some((priority, nature)) = first {
                self.consider_as(seat);
                self.bout.now.nature = nature;
                priorities[seat.index()] = self.eval(priority) + 0.0;
            }
        }
        // Initiative is no part of the last declaration.
        self.begin_step(Step::default());
        let mut scores = Scores::new();
        self.roll_each(Rollers::Standing, &mut scores);
        let bout = &mut self.bout;
        scores.retain(|score| !bout.position.clock.is_newcomer(score.1));
        let priority = |seat: Seat| priorities[seat.index()];
        bout.position.clock.sort_turns(&mut scores, priority, &mut bout.dice);
    }

    /// At a choice on a turn: carries out what was declared for it. False if nothing was.
    #[inline(never)]
    pub(super) fn take_declaration(&mut self) -> bool {
        let (actor, declared) = (self.bout.now.step.actor, &mut self.bout.position.declared);
        let Some(at) = declared.iter().position(|one| one.seat == actor) else { return false };
        let decision = declared.remove(at).decision;
        // On a map, one who had nothing in reach follows its list.
        if !(decision.deeds.is_empty() && self.has_space()) {
            self.spend_turn();
            self.carry_out(decision);
            if self.has_space() && !self.bout.now.pending.has(Moments::CHOICE) {
                self.close_in();
            }
        }
        true
    }
}
