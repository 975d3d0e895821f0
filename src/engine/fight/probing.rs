//! In a traced step, has one question stand for all that goes into an aim or a formula.
//!
//! Twenty faces of a die may all come to "it hits". Asked as one question, they share what follows.

use super::reading::Extras;
use super::view::Fight;
use crate::amount::Amount;
use crate::engine::bout::{AIMS, Probe, Question, Read, as_answer};
use crate::engine::fighter::Aim;
use crate::engine::rulebook::{Formula, Needs};
use crate::engine::seat::Seat;
use crate::formula::Trouble;

impl Fight<'_, '_> {
    /// Calls `find` as if the step were not traced, and has the trace leave out its draws.
    fn untraced<T>(&mut self, find: impl FnOnce(&mut Self) -> T) -> T {
        self.bout.is_traced = false;
        let (found, draws) = (find(self), self.bout.dice.draws().len());
        self.bout.is_traced = true;
        self.bout.trace().skip_draws(draws);
        found
    }

    #[cold]
    pub(super) fn pick_traced(&mut self, aim: Aim) -> Option<Seat> {
        let reads_health = !matches!(aim, Aim::Random | Aim::First);
        let is_plain = self.bout.with_trace(|trace| trace.is_untouched(0, reads_health, self.bout))
            && self.rulebook.taunt.is_none()
            && self.member(self.me).is_some();
        let Some(number) = AIMS.iter().position(|&one| one == aim && is_plain) else {
            return self.pick_among_enemies(aim);
        };
        let enemy = self.untraced(|fight| fight.enemy_of(fight.me, aim));
        let question = Question::Aim(self.me.index() as u8, number as u8);
        self.bout.trace().aimed(question, enemy);
        enemy
    }

    /// A formula's value. If it would come to the same at the start of the step, the trace keeps only
    /// the question that `ask` makes of its probe.
    #[cold]
    pub(super) fn probe(
        &mut self,
        formula: Formula,
        extras: &Extras,
        ask: fn(u32) -> Question,
    ) -> Result<f64, Trouble> {
        let is_apart = (self.member(self.other).is_some() || !self.reads_target(formula))
            && self.bout.position.falling.is_empty();
        let is_untouched = |needs: &Needs| {
            self.bout.with_trace(|trace| trace.is_untouched(needs.stats, needs.health, self.bout))
        };
        let Some(needs) = self.rulebook.needs(formula).filter(|it| is_apart && is_untouched(it))
        else {
            return self.read_out(formula, extras);
        };
        let (value, roll) = self.untraced(|fight| (fight.try_eval(formula, extras), fight.roll()));
        let (me, other) = (self.me, self.other);
        let locals = needs.locals.then(|| self.bout.locals[..].into());
        let trace = self.bout.trace();
        let roll = (!trace.has_secret_roll).then_some(roll.to_bits());
        trace.probes.push(Probe { formula, me, other, stacks: extras.stacks, roll, locals });
        let (question, mut answer) = (ask(trace.probes.len() as u32 - 1), 0);
        match question {
            Question::SecretRoll(_) => trace.has_secret_roll = true,
            Question::SecretDamage(_) => trace.secret_damage = Some(Amount::ZERO),
            _ => answer = as_answer(value.unwrap_or(0.0)),
        }
        trace.answers.push((question, answer));
        trace.is_void |= value.is_err();
        value
    }

    /// A formula as the damage with which the blow is about to land.
    #[cold]
    pub(super) fn secret_damage(&mut self, formula: Formula) -> Amount {
        self.bout.note(Read::Damage);
        if formula.number().is_some() || !self.is_on_the_roll(self.bout.step.target) {
            return self.amount(formula);
        }
        let value = self.probe(formula, &Extras::NONE, Question::SecretDamage);
        let value = value.unwrap_or_else(|trouble| self.trouble(trouble, formula));
        let damage = self.round(value, formula);
        self.bout.trace().secret_damage.iter_mut().for_each(|secret| *secret = damage);
        damage
    }

    /// What a probe comes to between two steps, if it has a value.
    #[inline(always)]
    pub(in crate::engine) fn value_of(&mut self, probe: &Probe) -> Option<f64> {
        (self.me, self.other, self.bout.blow.swung) = (probe.me, probe.other, true);
        if probe.roll.is_some() {
            self.bout.blow.roll_bits = probe.roll;
        }
        if let Some(locals) = &probe.locals {
            self.bout.locals.clear();
            self.bout.locals.extend_from_slice(locals);
        }
        self.try_eval(probe.formula, &Extras { stacks: probe.stacks, ..Extras::NONE }).ok()
    }
}
