//! A blow, from the swing to the damage.

use smallvec::SmallVec;

use super::reading::Extras;
use super::view::Fight;
use crate::amount::Amount;
use crate::engine::bout::{
    Attack, Blow, Cause, Interest, Judgement, Mark, Means, Moments, Question, Read,
};
use crate::engine::fighter::Counter;
use crate::engine::rulebook::{DamageType, Formula, StatusId};
use crate::narration::{CannotSee, Missed, Struck};

impl Fight<'_, '_> {
    /// The whole of a plain attack: spends my turn on a sure blow at the enemy that I
    /// [aim](Self::aim) at.
    #[inline(always)]
    pub fn strike(&mut self, attack: Attack, damage: Formula) {
        if self.aim().is_some() && self.swing(attack) {
            self.attempt(Formula::ONE, Formula::ONE, Some(damage));
        }
    }

    /// Spends my turn or task on a blow at the [other party](Self::other), to be followed by
    /// [`attempt`](Self::attempt), [`land`](Self::land) or [`miss`](Self::miss). False if it came to
    /// nothing, as when the target is hidden. A step has room for one blow; [queue](Self::queue)
    /// further ones.
    #[inline(always)]
    pub fn swing(&mut self, attack: Attack) -> bool {
        self.spend_turn();
        if !self.caller.can_swing || self.bout.pending.has(Moments::HIT) {
            self.refuse_swing();
        }
        let (me, target) = (self.me, self.other);
        if self.member(target).is_none() || self.bout.fault.is_some() {
            return false;
        }
        self.bout.note(Read::Blow);
        let (hostile, bout) = (self.is_enemy(target), &mut *self.bout);
        bout.blow.attack = attack;
        bout.effort.blows += 1;
        if hostile {
            bout.pending.add(Moments::ATTACK | Moments::ATTACKED);
        }
        (bout.step.target, bout.mark) = (target, bout.position.agenda.len());
        if let Some(log) = &bout.log {
            bout.blow_line = log.len();
        }
        let blow = &mut bout.blow;
        (blow.swung, blow.holder, blow.roll_bits) = (true, self.holder, None);
        (blow.judgement, blow.damage, blow.dealt) = (None, Amount::ZERO, Amount::ZERO);
        blow.statuses.clear();
        if !blow.attack.repeat {
            self.count_use();
        }
        if self.is_hidden(target) && hostile && !self.bout.blow.attack.reveals {
            self.bout.pending.take(Moments::ATTACKED);
            self.log(|fight| CannotSee { attacker: fight.who(me), target: fight.who(target) });
            return false;
        }
        true
    }

    /// Counts an attack towards the limit of blows in a turn, as [`swing`](Self::swing) does. It is
    /// for one that is taken without a blow, and might be taken for ever.
    #[inline]
    pub fn exert(&mut self, attack: Attack) {
        self.bout.effort.blows += 1;
        if !self.bout.blow.swung {
            self.bout.blow.attack = attack;
        }
    }

    #[cold]
    fn refuse_swing(&mut self) {
        if self.caller.can_swing {
            self.refuse("swung a second blow in one step", "queue a task for it with `queue`");
        } else {
            let remedy = "`queue` a task, and strike when it is taken up in `Phase::Resume`";
            self.refuse("swung a blow after `Phase::Empower`, where it would do no damage", remedy);
        }
    }

    #[inline(always)]
    fn count_use(&mut self) {
        if let Some(by) = Self::doer(self.tallies, self.me, self.bout.blow.attack.tallied_as()) {
            self.tally(Mark::Use(by));
        }
        if self.setting.reads.tallies {
            let uses = Counter::Uses(self.bout.blow.attack.means.name(self.rulebook));
            self.count_up(self.me, Amount::from(1), |counter| *counter == uses);
        }
    }

    #[inline]
    fn blow(&self) -> Option<&Blow> {
        self.bout.blow.swung.then_some(&self.bout.blow)
    }

    /// Whether there is a blow to call `method` on. Calling it without one is a fault.
    #[inline(always)]
    fn has_swung(&mut self, method: &str) -> bool {
        #[cold]
        fn refuse(fight: &mut Fight, method: &str) {
            let remedy = "call it after `swing`, or at a moment of a blow such as `Moment::Hurt`";
            fight.refuse(&format!("called `{method}` without a `swing`"), remedy);
        }
        if !self.bout.blow.swung {
            refuse(self, method);
        }
        self.bout.fault.is_none()
    }

    #[inline]
    pub(super) fn roll(&self) -> f64 {
        self.bout.note(Read::Rolled);
        self.blow().and_then(Blow::roll).unwrap_or(0.0)
    }

    /// Sets what formulas read as the blow's `roll`.
    #[inline]
    pub fn set_roll(&mut self, roll: f64) {
        self.bout.note(Read::Rolled);
        self.bout.blow.roll_bits = Some((roll + 0.0).to_bits());
    }

    /// Works out a formula as the blow's `roll`. That is quicker than [`set_roll`](Self::set_roll) of
    /// its value, since steps can then be alike whatever it came to.
    #[inline]
    pub fn make_roll(&mut self, formula: Formula) {
        self.bout.note(Read::Rolled);
        let roll = if self.bout.is_traced && self.bout.blow.swung && formula.number().is_none() {
            self.probe(formula, &Extras::NONE, Question::SecretRoll)
                .unwrap_or_else(|it| self.trouble(it, formula))
        } else {
            self.eval(formula)
        };
        self.bout.blow.roll_bits = Some((roll + 0.0).to_bits());
    }

    /// Has the blow that I swung land if `hit` holds and `chance` comes up, and otherwise miss.
    /// Where its target may answer [`Moment::Attacked`](crate::extend::Moment::Attacked), none of
    /// the three is worked out until it has. False if it is known to have missed.
    #[inline(always)]
    pub fn attempt(&mut self, hit: Formula, chance: Formula, damage: Option<Formula>) -> bool {
        let judgement = Judgement { hit, chance, damage };
        let is_watching =
            |seat| self.member(seat).is_some_and(|it| it.interest.watches(Interest::ATTACKS));
        if self.bout.interest.watches(Interest::ATTACKS)
            && self.bout.pending.has(Moments::ATTACKED)
            && is_watching(self.bout.step.target)
        {
            self.bout.blow.judgement = Some(judgement);
        } else {
            self.judge_blow(judgement);
        }
        !self.bout.pending.has(Moments::MISS)
    }

    #[inline(always)]
    pub(super) fn judge_blow(&mut self, Judgement { hit, chance, damage }: Judgement) {
        let lands = self.holds(hit)
            && (chance == Formula::ONE || {
                let chance = self.eval(chance);
                self.dice().chance(chance)
            });
        if lands {
            let damage = damage.map(|damage| match self.bout.is_traced {
                true => self.secret_damage(damage),
                false => self.amount(damage),
            });
            self.land_with(damage);
        } else {
            self.miss();
        }
    }

    /// The blow that I swung lands, with or without damage.
    #[inline(always)]
    pub fn land(&mut self, damage: Option<Amount>) {
        self.bout.note(Read::Damage);
        self.land_with(damage);
    }

    #[inline(always)]
    fn land_with(&mut self, damage: Option<Amount>) {
        if !self.has_swung("land") {
            return;
        }
        let hostile = self.bout.pending.has(Moments::ATTACK);
        self.bout.pending.add(if hostile { Moments::HIT | Moments::STRUCK } else { Moments::HIT });
        if !self.bout.blow.statuses.is_empty() {
            self.bout.pending.add(Moments::AFFLICT);
        }
        if let Some(damage) = damage.filter(|_| self.is_on_the_roll(self.bout.step.target)) {
            self.bout.pending.add(Moments::HARM | Moments::HURT);
            self.bout.blow.damage = self.whole(damage).max(Amount::ZERO);
        }
    }

    /// The blow that I swung misses.
    #[inline]
    pub fn miss(&mut self) {
        if !self.has_swung("miss") {
            return;
        }
        self.bout.pending.add(Moments::MISS);
        self.bout.blow.statuses.clear();
        if !self.bout.blow.attack.quiet {
            self.log(|fight| Missed {
                attacker: fight.who(fight.me),
                target: fight.who(fight.bout.step.target),
                action: fight.bout.blow.attack.means.name(fight.rulebook),
                roll: fight.bout.blow.roll(),
            });
        }
    }

    /// Whether the blow under way has landed with damage, even of 0.
    #[inline]
    pub fn is_harmful(&self) -> bool {
        self.bout.pending.has(Moments::HARM)
    }

    /// The note of the blow under way, if it is an [`Attack::action`] of the very fighter, item or
    /// status that has this rule's component.
    #[inline]
    pub fn my_blow(&self) -> Option<u32> {
        let mine = (self.me, self.holder) == (self.bout.step.actor, self.bout.blow.holder);
        self.blow()?.attack.note.filter(|_| mine)
    }

    /// The damage of the blow under way, as it stands, or 0 in a step without one.
    #[inline]
    pub fn damage(&self) -> Amount {
        self.bout.note(Read::Damage);
        self.blow().map_or(Amount::ZERO, |blow| blow.damage)
    }

    /// The type of that damage, if it has one.
    #[inline]
    pub fn damage_type(&self) -> Option<DamageType> {
        self.blow()?.attack.damage_type
    }

    /// Changes the damage of the blow under way, before
    /// [`Phase::Damage`](crate::extend::Phase::Damage). It never goes below 0.
    #[inline]
    pub fn set_damage(&mut self, damage: Amount) {
        if !self.caller.can_change_damage {
            let what = "called `set_damage` or `scale_damage` after the damage was dealt";
            self.refuse(what, "move its system to `Phase::Empower` or `Phase::Mitigate`");
        } else if self.has_swung("set_damage") {
            self.bout.note(Read::Damage);
            self.bout.blow.damage = self.whole(damage).max(Amount::ZERO);
        }
    }

    /// Multiplies the damage of the blow under way, and rounds it.
    #[inline(always)]
    pub fn scale_damage(&mut self, factor: Formula) {
        let value = self.eval(factor);
        let scaled = self.scaled(self.damage(), value, factor);
        self.set_damage(scaled);
    }

    /// The health that the blow under way took, overkill aside, from
    /// [`Phase::React`](crate::extend::Phase::React) on.
    #[inline]
    pub fn dealt(&self) -> Amount {
        self.bout.note(Read::Dealt);
        self.blow().map_or(Amount::ZERO, |blow| blow.dealt)
    }

    /// Has the blow under way put a status on its target, if it lands.
    pub fn inflict(&mut self, status: StatusId) {
        self.afflict(status, Some(Formula::constant(1.0)));
    }

    /// Has the blow under way, if it lands, put so many stacks of a status on its target; or with
    /// `None`, take the status off. The formula is the attacker's.
    #[inline]
    pub fn afflict(&mut self, status: StatusId, stacks: Option<Formula>) {
        if !self.caller.can_inflict {
            let what = "called `inflict` after statuses took hold";
            self.refuse(what, "move its system to `Phase::React` or earlier");
        } else if self.has_swung("inflict") {
            self.bout.blow.statuses.push((status, stacks));
            if self.bout.pending.has(Moments::HIT) {
                self.bout.pending.add(Moments::AFFLICT);
            }
        }
    }

    /// All that the blow under way was told to [`afflict`](Self::afflict), in order.
    #[inline]
    pub fn afflictions(&self) -> &[(StatusId, Option<Formula>)] {
        self.blow().map_or(&[], |blow| &blow.statuses)
    }

    /// The statuses that the blow under way puts on its target.
    pub fn inflicted(&self) -> impl Iterator<Item = StatusId> + use<> {
        let applied = self.afflictions().iter().filter(|(_, stacks)| stacks.is_some());
        applied.map(|(status, _)| *status).collect::<SmallVec<[_; 4]>>().into_iter()
    }

    /// Takes the damage of a blow that landed off its target.
    #[inline(always)]
    pub(in crate::engine) fn deal_damage(&mut self) {
        let (attacker, target, harmful) =
            (self.bout.step.actor, self.bout.step.target, self.is_harmful());
        let damage = self.bout.blow.damage;
        if self.bout.blow.attack.reveals && self.is_enemy(target) {
            self.set_hidden(target, false);
        }
        if harmful {
            self.bout.note(Read::Wound(target));
        }
        let (dealt, overkill) =
            if harmful { self.wound(target, damage) } else { Default::default() };
        self.bout.blow.dealt = dealt;
        self.count_up(attacker, dealt, |counter| *counter == Counter::DamageDealt);
        if let by @ Some(_) = Self::doer(self.tallies, attacker, self.bout.blow.attack.tallied_as())
        {
            self.tally(Mark::Harm {
                by,
                target,
                dealt,
                overkill,
                is_blow: true,
                is_harmful: harmful,
            });
        }
        if self.bout.log.is_some() && !self.bout.blow.attack.quiet {
            self.log_blow();
        }
    }

    #[cold]
    fn log_blow(&mut self) {
        self.log(|fight| {
            let (step, blow) = (&fight.bout.step, &fight.bout.blow);
            Struck {
                attacker: fight.who(step.actor),
                target: fight.who(step.target),
                action: blow.attack.means.name(fight.rulebook),
                roll: blow.roll(),
                damage: fight.is_harmful().then_some(blow.damage),
                health: fight.health(step.target),
                retaliation: step.cause == Cause::Retaliation,
                verb: if let Means::Attack { verb, .. } = blow.attack.means {
                    Some(verb)
                } else {
                    None
                },
            }
        });
        if let Some(lines) =
            self.bout.log.as_mut().and_then(|log| log.get_mut(self.bout.blow_line..))
            && lines.last().is_some_and(|last| last.get::<Struck>().is_some())
        {
            lines.rotate_right(1);
        }
    }
}
