//! A blow, from the swing to the damage, in the order that it happens.
//!
//! A rule [swings](Fight::swing) it and [attempts](Fight::attempt) it. The target may brace; it is
//! judged; it lands or misses; the target may parry; rules change its damage; and that is dealt.
//! How it waits for reactions is in `reactions.rs`, and what can be told of it in `account.rs`.

use super::view::Fight;
use crate::base::Amount;
use crate::engine::bout::{Attack, Bout, Interest, Judgement, Moments, Phase};
use crate::engine::fighter::Counter;
use crate::engine::rulebook::{DamageType, Formula, StatusId};
use crate::narration::CannotSee;

impl Fight<'_> {
    /// The whole of a plain attack: spends my turn on a sure blow at the enemy that I
    /// [aim](Self::aim) at.
    #[inline]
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
        if self.caller.phase >= Phase::Damage {
            let remedy = "`queue` a task, and strike when it is taken up in `Phase::Resume`";
            self.refuse("swung a blow after `Phase::Empower`, where it would do no damage", remedy);
        } else if self.bout.now.pending.has(Moments::HIT) {
            self.refuse("swung a second blow in one step", "queue a task for it with `queue`");
        }
        let (me, target) = (self.me, self.other);
        if self.member(target).is_none() || self.bout.fault.is_some() {
            return false;
        }
        let is_enemy = self.is_enemy(target);

        let now = &mut self.bout.now;
        now.blow.begin(attack, self.holder);
        now.nature = attack.nature;
        (now.step.target, now.mark) = (target, self.bout.position.agenda.len());
        self.open_blow();
        self.bout.effort.blows += 1;
        if !attack.repeat {
            self.count_use();
        }
        if is_enemy {
            self.raise(Moments::ATTACK | Moments::ATTACKED);
            if self.is_hidden(target) && !attack.reveals {
                self.bout.now.pending.take(Moments::ATTACKED);
                self.log(|fight| CannotSee { attacker: fight.who(me), target: fight.who(target) });
                return false;
            }
        }
        true
    }

    /// Gives the target a say in this step, and the blow a place in the log and the tallies.
    #[inline(always)]
    pub(super) fn open_blow(&mut self) {
        self.give_target_a_say();
        let Bout { now, record, .. } = &mut self.bout;
        now.blow_line = record.log.as_ref().map_or(0, Vec::len);
        if let Some(tally) = record.tallies.get_mut(now.step.actor.index()) {
            now.blow_deeds = tally.place_of(now.blow.attack.tallied_as());
        }
    }

    #[inline(always)]
    fn count_use(&mut self) {
        if let Some(deeds) = self.deeds_of_blow() {
            deeds.uses += 1;
        }
        if self.setting.reads.tallies {
            let (book, means) = (self.rulebook, self.bout.now.blow.attack.means);
            let is_it = |counter: &Counter| *counter == Counter::Uses(means.name(book));
            self.count_up(self.me, Amount::from(1), is_it);
        }
    }

    /// Counts an attack towards the limit of blows in a turn, as [`swing`](Self::swing) does. It is
    /// for one that is taken without a blow, and might be taken for ever.
    pub fn exert(&mut self, attack: Attack) {
        self.bout.effort.blows += 1;
        if !self.bout.now.blow.swung {
            self.bout.now.blow.attack = attack;
        }
    }

    /// Sets what formulas read as the blow's `roll`.
    #[inline]
    pub fn set_roll(&mut self, roll: f64) {
        self.bout.now.blow.roll_bits = Some((roll + 0.0).to_bits());
    }

    /// Has the blow that I swung land if `hit` holds and `chance` comes up, and otherwise miss.
    /// Where its target may answer [`Moment::Attacked`](crate::extend::Moment::Attacked), none of
    /// the three is worked out until it has. False if it is known to have missed.
    #[inline]
    pub fn attempt(&mut self, hit: Formula, chance: Formula, damage: Option<Formula>) -> bool {
        let may_brace = self.bout.is_watched(self.bout.now.step.target, Interest::ATTACKS)
            && self.bout.now.pending.has(Moments::ATTACKED);
        if !may_brace {
            return self.attempt_at_once(hit, chance, damage);
        }
        self.bout.now.blow.judgement = Some(Judgement { hit, chance, damage });
        !self.bout.now.pending.has(Moments::MISS)
    }

    /// Once the target has had its chance to brace: judges the blow that waited for that.
    #[inline(never)]
    pub(super) fn judge_attack(&mut self) {
        if self.goes_on_from(Moments::ATTACKED)
            && let Some(Judgement { hit, chance, damage }) = self.bout.now.blow.judgement.take()
        {
            self.act_as_engine();
            self.holder = self.bout.now.blow.holder;
            self.attempt_at_once(hit, chance, damage);
        }
    }

    /// Does as [`attempt`](Self::attempt) does, for a rule that must know at once whether it landed.
    #[inline]
    pub fn attempt_at_once(
        &mut self,
        hit: Formula,
        chance: Formula,
        damage: Option<Formula>,
    ) -> bool {
        let lands = self.holds(hit)
            && (chance == Formula::ONE || {
                let chance = self.eval(chance);
                self.dice().chance(chance)
            });
        if lands {
            let damage = match self.rulebook.makeup(self.bout.now.blow.attack.nature) {
                Some(makeup) if !makeup.parts.is_empty() => Some(self.add_up(&makeup.parts)),
                _ => damage.map(|damage| self.amount(damage)),
            };
            self.land(damage);
        } else {
            self.miss();
        }
        !self.bout.now.pending.has(Moments::MISS)
    }

    /// Works out the damage of a blow that has several types.
    #[inline(never)]
    fn add_up(&mut self, parts: &[(DamageType, Formula)]) -> Amount {
        parts.iter().fold(Amount::ZERO, |sum, &(damage_type, formula)| {
            let part = self.amount(formula);
            self.bout.now.blow.parts.push((damage_type, part));
            self.round((sum + part).get(), formula)
        })
    }

    /// The blow that I swung lands, with or without damage.
    #[inline]
    pub fn land(&mut self, damage: Option<Amount>) {
        if !self.has_swung("land") {
            return;
        }
        self.raise(Moments::HIT);
        if self.bout.now.blow.attack.has_effects {
            self.raise(Moments::AFFECT);
        }
        if self.bout.now.pending.has(Moments::ATTACK) {
            self.raise(Moments::STRUCK);
        }
        if !self.bout.now.blow.statuses.is_empty() {
            self.raise(Moments::AFFLICT);
        }
        if let Some(damage) = damage.filter(|_| self.is_on_the_roll(self.bout.now.step.target)) {
            self.raise(Moments::HARM | Moments::HURT);
            self.bout.now.blow.damage = self.whole(damage).max(Amount::ZERO);
        }
    }

    /// The blow that I swung misses.
    #[inline]
    pub fn miss(&mut self) {
        if !self.has_swung("miss") {
            return;
        }
        self.raise(Moments::MISS);
        self.bout.now.blow.statuses.clear();
        self.log_miss();
    }

    /// Once the blow has landed: has it wait for any parries that the target has queued.
    pub(super) fn await_parries(&mut self) {
        self.goes_on_from(Moments::STRUCK);
    }

    /// Changes the damage of the blow under way, before
    /// [`Phase::Damage`](crate::extend::Phase::Damage). It never goes below 0.
    #[inline]
    pub fn set_damage(&mut self, damage: Amount) {
        if self.caller.phase >= Phase::Damage {
            let what = "called `set_damage` or `scale_damage` after the damage was dealt";
            self.refuse(what, "move its system to `Phase::Empower` or `Phase::Mitigate`");
        } else if self.has_swung("set_damage") {
            self.bout.now.blow.damage = self.whole(damage).max(Amount::ZERO);
        }
    }

    /// Multiplies the damage of the blow under way, and rounds it.
    #[inline]
    pub fn scale_damage(&mut self, factor: Formula) {
        let value = self.eval(factor);
        let scaled = self.scaled(self.damage(), value, factor);
        self.set_damage(scaled);
    }

    /// Takes the damage of a blow that landed off its target.
    #[inline]
    pub(super) fn deal_damage(&mut self) {
        let now = &self.bout.now;
        let (attacker, target, is_harmful) = (now.step.actor, now.step.target, self.is_harmful());
        let damage = now.blow.damage;
        if now.blow.attack.reveals && self.are_enemies(attacker, target) {
            self.set_hidden(target, false);
        }
        let (dealt, overkill) =
            if is_harmful { self.wound(target, damage) } else { Default::default() };
        self.bout.now.blow.dealt = dealt;
        if self.is_wound_answered(target, dealt) {
            self.raise(Moments::DAMAGED);
        }

        self.count_up(attacker, dealt, |counter| *counter == Counter::DamageDealt);
        if let Some(deeds) = self.deeds_of_blow() {
            deeds.hits += 1;
            deeds.add_harm(dealt, overkill);
        }
        if self.is_narrated() {
            self.log_hit();
        }
    }

    /// Has the blow under way put a status on its target, if it lands.
    pub fn inflict(&mut self, status: StatusId) {
        self.afflict(status, Some(Formula::ONE));
    }

    /// Has the blow under way, if it lands, put so many stacks of a status on its target; or with
    /// `None`, take the status off. The formula is the attacker's.
    #[inline]
    pub fn afflict(&mut self, status: StatusId, stacks: Option<Formula>) {
        if self.caller.phase >= Phase::Effect {
            let what = "called `inflict` after statuses took hold";
            self.refuse(what, "move its system to `Phase::React` or earlier");
        } else if self.has_swung("inflict") {
            self.bout.now.blow.statuses.push((status, stacks));
            if self.bout.now.pending.has(Moments::HIT) {
                self.raise(Moments::AFFLICT);
            }
        }
    }
}
