//! A decision: rules offer what they could do, a policy decides, and the chosen rule takes it.
//!
//! Under the policy `list` all three happen at the first offer. Under any other, the offers are
//! gathered in one step, and the answer is carried out in the next.

use std::sync::Arc;

use super::view::Fight;
use crate::engine::bout::{
    Among, Answer, BoxedTask, Cause, Choosing, Decision, Deed, Moments, Move, Offer, Progress,
    Step, Task,
};
use crate::engine::fighter::Policy;
use crate::engine::rulebook::Formula;
use crate::engine::seat::{Seat, Seats, only};

impl Fight<'_> {
    /// Whether a player makes my decisions.
    pub fn is_played(&self) -> bool {
        self.member(self.me).is_some_and(|member| member.policy == Policy::Played)
    }

    /// Whether any policy but `list` makes a fighter's decisions.
    pub fn has_a_policy(&self, seat: Seat) -> bool {
        self.member(seat).is_some_and(|member| member.policy != Policy::List)
    }

    /// Whether offers are being gathered for a policy, and not simply taken in order.
    #[inline]
    pub fn is_deciding(&self) -> bool {
        !matches!(self.bout.now.choosing, Choosing::ByHabit)
    }

    /// Whether rules are being asked what they could do.
    #[inline]
    pub(in crate::engine) fn wants_offers(&self) -> bool {
        matches!(self.bout.now.choosing, Choosing::ByHabit | Choosing::Gathering)
    }

    /// In taking an offer: gives the turn back, for the rules after this one to spend by habit.
    pub fn follow_habit(&mut self) {
        self.bout.now.choosing = Choosing::ByHabit;
        self.raise(Moments::CHOICE);
    }

    /// Whether the policy `list` would take an offer. If so, `targets` has on whom.
    #[inline(always)]
    pub(in crate::engine) fn by_habit(&mut self, offer: &Offer, targets: &mut Seats) -> bool {
        if offer.is_plain_attack() && offer.prefer == Formula::ONE && !self.has_space() {
            self.has_candidates(offer) && self.aim().map(|it| *targets = only(it)).is_some()
        } else {
            self.by_any_habit(offer, targets)
        }
    }

    #[inline(never)]
    fn by_any_habit(&mut self, offer: &Offer, targets: &mut Seats) -> bool {
        if !self.has_candidates(offer) {
            return false;
        } else if self.has_space() {
            return self.by_habit_in_space(offer, targets);
        }
        self.bout.now.nature = offer.nature;
        if self.reads_target(offer.prefer) {
            let mut narrowed = offer.clone();
            if !self.narrow(&mut narrowed, offer.prefer) {
                return false;
            }
            self.pick_into(&narrowed, targets);
        } else if self.holds(offer.prefer) {
            self.pick_into(offer, targets);
        } else {
            return false;
        }
        !targets.is_empty() || matches!(offer.among, Among::Nobody)
    }

    /// The first of the deeds that the policy `list` would take, and its targets.
    fn first_by_habit(&mut self, deeds: &[Deed]) -> Option<(usize, Seats)> {
        let mut targets = Seats::new();
        let at = deeds.iter().position(|deed| self.by_habit(&deed.offer, &mut targets))?;
        Some((at, targets))
    }

    #[inline(never)]
    pub(in crate::engine) fn gather(&mut self, offer: Offer, plan: Option<BoxedTask>) {
        // Who is in reach of what is declared is not known until its turn. Chance must go by who is now.
        let is_by_chance = self.bout.members[self.me.index()].policy == Policy::Random;
        let is_confined = self.has_space() && (!self.is_declaring() || is_by_chance);
        let offer = if is_confined { self.confined(&offer, self.is_declaring()) } else { offer };
        let banned = self.bout.members[self.me.index()].banned.as_ref();
        let is_allowed = self.has_candidates(&offer)
            && banned.is_none_or(|banned| *banned != offer.means.name(self.rulebook));
        if is_allowed && matches!(self.bout.now.choosing, Choosing::Gathering) {
            let (system, holder) = (self.caller.system, self.holder);
            self.bout.now.offered.push(Deed { system, holder, offer, plan });
        }
    }

    /// No later rule's offers are wanted.
    pub(in crate::engine) fn close_offers(&mut self) {
        if matches!(self.bout.now.choosing, Choosing::Gathering) {
            self.bout.now.choosing = Choosing::Gathered;
        }
    }

    /// The deed that is being taken and its targets, if it is this rule's and this holder's.
    pub(in crate::engine) fn chosen(&self) -> Option<(&Deed, &Seats)> {
        let Choosing::Taking(decision, deed, targets) = &self.bout.now.choosing else {
            return None;
        };
        let deed = &decision.deeds[*deed];
        ((deed.system, deed.holder) == (self.caller.system, self.holder)).then_some((deed, targets))
    }

    /// Whether that deed has been paid for, and has waited for others to answer it.
    pub(in crate::engine) fn is_paid_for(&self) -> bool {
        let choosing = &self.bout.now.choosing;
        matches!(choosing, Choosing::Taking(decision, ..) if decision.answer == Some(Answer::Paid))
    }

    /// The plan that this rule offered that deed with, if it is a `P`, and its targets.
    pub(in crate::engine) fn chosen_plan<P: Task>(&self) -> Option<(P, Seats)> {
        let (deed, targets) = self.chosen()?;
        Some((deed.plan.as_ref()?.get::<P>()?.clone(), targets.clone()))
    }

    /// Before the rules are given a choice: says how it is put to them.
    #[inline(never)]
    pub(super) fn open_choice(&mut self) {
        if self.bout.now.pending.take(Moments::DECISION) != Moments::NONE {
            let decision =
                self.bout.now.step.task.take().and_then(BoxedTask::into_inner::<Decision>);
            decision.into_iter().for_each(|decision| self.carry_out(decision));
        } else if self.bout.now.pending.has(Moments::CHOICE) && self.cause() == Cause::Turn {
            let has_a_policy =
                self.bout.members[self.bout.now.step.actor.index()].policy != Policy::List;
            let gathers = match self.bout.format.pace.has_declarations() {
                true => self.is_declaring() || !self.take_declaration() && has_a_policy,
                false => has_a_policy,
            };
            if gathers {
                self.bout.now.choosing = Choosing::Gathering;
                self.bout.now.offered.clear();
            }
        }
    }

    /// The deed that a decision's answer means, and its targets if those are settled with it.
    pub(super) fn choice_in(&mut self, decision: &Decision) -> Option<(usize, Option<Seats>)> {
        self.bout.now.aimed = decision.aimed;
        match decision.answer {
            Some(Answer::Move(at)) => {
                let Move { deed, target, .. } = decision.moves[at];
                Some((deed, target.map(only)))
            }
            Some(Answer::Chance) => self.draw_deed(&decision.deeds).map(|deed| (deed, None)),
            Some(Answer::Habit) => {
                self.first_by_habit(&decision.deeds).map(|(at, targets)| (at, Some(targets)))
            }
            Some(Answer::Declared | Answer::Chosen | Answer::Paid) => {
                self.remaining_targets(decision).map(|left| (0, Some(left)))
            }
            None => None,
        }
    }

    pub(super) fn carry_out(&mut self, decision: Decision) {
        self.act_as_engine();
        if decision.answer == Some(Answer::Habit) && decision.is_of_places() {
            return self.follow_habit();
        }
        let Some((deed, targets)) = self.choice_in(&decision) else { return };
        let targets = targets.unwrap_or_else(|| self.targets_of(&decision.deeds[deed].offer));
        if let [target] = targets[..]
            && self.is_enemy(target)
        {
            self.bout.now.aimed = target;
        }
        self.bout.now.choosing = Choosing::Taking(decision, deed, targets);
        self.raise(Moments::CHOICE);
    }

    /// What the policy `list` would take at the decision that the bout is waiting for.
    pub(in crate::engine) fn habit(&mut self) -> Option<Move> {
        let (seat, decision) = self.bout.position.decision()?;
        let decision = decision.clone();
        if self.bout.position.next_to_declare().is_some() {
            self.consider_as(seat);
        } else if self.bout.position.is_at_a_question() {
            return decision.moves.first().cloned();
        } else {
            self.begin_step(Step::new(Moments::NONE, seat));
        }
        self.bout.now.aimed = decision.aimed;
        let (deed, targets) = self.first_by_habit(&decision.deeds)?;
        let is_it = |one: &&Move| {
            one.deed == deed && one.target.is_none_or(|target| targets.contains(&target))
        };
        decision.moves.iter().find(is_it).cloned()
    }

    fn weigh(&mut self, offer: &Offer) -> f64 {
        self.bout.now.nature = offer.nature;
        self.eval(offer.weight).max(0.0)
    }

    /// Draws one of the deeds by weight. None is drawn whose weight is 0.
    fn draw_deed(&mut self, deeds: &[Deed]) -> Option<usize> {
        let weights: Vec<f64> = deeds.iter().map(|deed| self.weigh(&deed.offer)).collect();
        // Whole weights can be taken off their sum exactly, and a map may offer thousands.
        let are_whole = weights.iter().all(|&weight| weight as u32 as f64 == weight);
        let mut left: f64 = weights.iter().sum();
        (0..deeds.len()).find(|&at| {
            let share = weights[at] / left;
            left = if are_whole { left - weights[at] } else { weights[at + 1..].iter().sum() };
            weights[at] > 0.0 && self.dice().chance(share)
        })
    }

    /// After the rules have been given a choice, which none has spent: has the policy decide.
    #[inline(never)]
    pub(super) fn close_choice(&mut self) {
        let (deeds, answer): (Arc<[Deed]>, _) = match std::mem::take(&mut self.bout.now.choosing) {
            Choosing::ByHabit => return,
            Choosing::Gathering | Choosing::Gathered => {
                (self.bout.now.offered.drain(..).collect(), None)
            }
            // Whatever lent what was declared has ended since.
            Choosing::Taking(decision, deed, _)
                if decision.answer == Some(Answer::Declared)
                    && decision.deeds[deed].plan.is_some() =>
            {
                self.act_as_engine();
                self.spend_turn();
                return self.choose_again();
            }
            // The chosen rule found nothing to do, so the rest are decided among again.
            Choosing::Taking(decision, deed, _) => {
                let answer = decision.answer.filter(|answer| !matches!(answer, Answer::Move(_)));
                let answer = answer.map(|it| if it == Answer::Chance { it } else { Answer::Habit });
                (decision.deeds_but(deed).collect(), answer)
            }
        };
        self.act_as_engine();
        self.spend_turn();
        self.bout.record.bulk += deeds.len() as u64;
        if deeds.is_empty() {
            if self.is_declaring() {
                self.declare(Decision { answer: Some(Answer::Habit), ..Decision::default() });
            }
            return;
        }
        let policy = self.bout.members[self.me.index()].policy;
        let answer = answer.or(Answer::always_given_by(policy));
        let moves = if answer.is_some() { Arc::default() } else { self.moves(&deeds) };
        let answer = answer.or_else(|| self.decide(policy, &moves));
        let decision =
            Decision { deeds, moves, aimed: self.bout.now.aimed, answer, aimed_at: Vec::new() };
        if self.is_declaring() {
            return self.declare(decision);
        }
        let task = Some(BoxedTask::new(decision));
        self.moment = Moments::CHOICE;
        self.raise(Moments::JUDGE);
        self.queue_step(Step { task, ..Step::new(Moments::DECISION, self.me) });
        self.moment = Moments::NONE;
    }

    /// Each deed, with each target that is the policy's to choose.
    fn moves(&mut self, deeds: &[Deed]) -> Arc<[Move]> {
        let mut moves = std::mem::take(&mut self.bout.now.moves);
        for (deed, Deed { offer, .. }) in deeds.iter().enumerate() {
            let going = offer.place.zip(self.space()).map(|(place, space)| space.going_to(place));
            let action = going.unwrap_or_else(|| {
                let copy = || offer.means.name(self.rulebook).as_str().into();
                self.bout.now.move_names.entry(offer.means).or_insert_with(copy).clone()
            });
            let to = |target| Move { action: action.clone(), target, place: offer.place, deed };
            if !offer.has_open_target() {
                moves.push(to(None));
            } else {
                let mut candidates = self.candidates(offer);
                self.heed_taunts(&mut candidates);
                moves.extend(candidates.into_iter().map(Some).map(to));
            }
        }
        let listed = moves.drain(..).collect();
        self.bout.now.moves = moves;
        listed
    }

    /// `None` if the answer must come from outside.
    pub(super) fn decide(&mut self, policy: Policy, moves: &[Move]) -> Option<Answer> {
        match policy {
            Policy::Custom(number) => {
                let at = self.setting.policies[usize::from(number)](self, moves);
                if at >= moves.len() {
                    let count = moves.len();
                    self.fail(format!("a policy chose option {at}, of {count} that count from 0"));
                }
                Some(Answer::Move(at))
            }
            Policy::Best | Policy::Lookahead(_) if moves.len() == 1 => Some(Answer::Move(0)),
            _ => Answer::always_given_by(policy),
        }
    }

    /// As a step ends: waits, if the next is a decision that has no answer.
    #[inline(always)]
    pub(super) fn await_answer(&mut self) {
        if self.bout.position.agenda.last().is_some_and(|next| next.moments.has(Moments::DECISION))
            && let Some((chooser, _)) = self.bout.position.decision()
            && self.bout.progress == Progress::Open
            && (self.can_act(chooser) && !self.is_decided()
                || self.bout.position.is_at_a_question())
        {
            self.bout.progress = Progress::Waiting;
        }
    }
}
