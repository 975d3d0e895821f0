//! What can be told of the blow under way: to a rule that asks, and in the log.

use super::view::Fight;
use crate::base::Amount;
use crate::engine::bout::{Blow, Cause, Means, Moments, Step};
use crate::engine::rulebook::{DamageType, Formula, StatusId};
use crate::engine::seat::Seat;
use crate::narration::{Missed, Struck};

impl Fight<'_> {
    #[inline]
    pub(super) fn blow(&self) -> Option<&Blow> {
        self.bout.now.blow.swung.then_some(&self.bout.now.blow)
    }

    /// Whether there is a blow to call `method` on. Calling it without one is a fault.
    #[inline]
    pub(super) fn has_swung(&mut self, method: &str) -> bool {
        if !self.bout.now.blow.swung {
            self.refuse_without_a_swing(method);
        }
        self.bout.fault.is_none()
    }

    #[cold]
    fn refuse_without_a_swing(&mut self, method: &str) {
        let remedy = "call it after `swing`, or at a moment of a blow such as `Moment::Hurt`";
        self.refuse(&format!("called `{method}` without a `swing`"), remedy);
    }

    #[inline]
    pub(super) fn blow_roll(&self) -> f64 {
        let own = self.blow().and_then(|blow| blow.roll_bits);
        f64::from_bits(own.unwrap_or(self.bout.now.kept_roll))
    }

    /// Whether the blow under way is the first of its attack, and no [repeat](crate::extend::Attack::repeats).
    #[inline]
    pub fn is_first_blow(&self) -> bool {
        self.blow().is_some_and(|blow| !blow.attack.repeat)
    }

    /// Who strikes the blow under way, and at whom.
    #[inline]
    pub fn parties(&self) -> Option<(Seat, Seat)> {
        self.blow().map(|_| (self.bout.now.step.actor, self.bout.now.step.target))
    }

    /// Whether the blow under way has landed with damage, even of 0.
    #[inline]
    pub fn is_harmful(&self) -> bool {
        self.bout.now.pending.has(Moments::HARM)
    }

    /// The note of the blow under way, if it is an [action](crate::extend::Attack::action) of the very fighter, item or
    /// status that has this rule's component.
    #[inline]
    pub fn my_blow(&self) -> Option<u32> {
        let is_mine =
            (self.me, self.holder) == (self.bout.now.step.actor, self.bout.now.blow.holder);
        self.blow()?.attack.note.filter(|_| is_mine)
    }

    /// The damage of the blow under way, as it stands, or 0 in a step without one.
    #[inline]
    pub fn damage(&self) -> Amount {
        self.blow().map_or(Amount::ZERO, |blow| blow.damage)
    }

    /// The type of that damage, if it has one.
    #[inline]
    pub fn damage_type(&self) -> Option<DamageType> {
        self.blow()?.attack.damage_type
    }

    /// What each type of that damage came to as it landed, if it has its damage in parts.
    #[inline]
    pub fn damage_parts(&self) -> &[(DamageType, Amount)] {
        self.blow().map_or(&[], |blow| &blow.parts)
    }

    /// The health that the blow under way took, overkill aside, from
    /// [`Phase::React`](crate::extend::Phase::React) on.
    #[inline]
    pub fn dealt(&self) -> Amount {
        self.blow().map_or(Amount::ZERO, |blow| blow.dealt)
    }

    /// All that the blow under way was told to [`afflict`](Self::afflict), in order.
    pub fn afflictions(&self) -> &[(StatusId, Option<Formula>)] {
        self.blow().map_or(&[], |blow| &blow.statuses)
    }

    #[inline]
    pub(super) fn log_miss(&mut self) {
        if !self.bout.now.blow.attack.quiet {
            self.log(|fight| Missed {
                attacker: fight.who(fight.me),
                target: fight.who(fight.bout.now.step.target),
                action: fight.bout.now.blow.attack.means.name(fight.rulebook),
                roll: fight.bout.now.blow.roll(),
                resisted: fight.bout.now.blow.attack.is_resistible
                    && fight.is_enemy(fight.bout.now.step.target),
            });
        }
    }

    #[cold]
    pub(super) fn log_hit(&mut self) {
        let Step { actor, target, cause, .. } = self.bout.now.step;
        let (attack, is_harmful) = (self.bout.now.blow.attack, self.is_harmful());
        if let Some(tally) = self.bout.record.tallies.get_mut(target.index()) {
            tally.hits_taken += u64::from(is_harmful);
        }
        if attack.quiet {
            return;
        }
        self.log(|fight| Struck {
            attacker: fight.who(actor),
            target: fight.who(target),
            action: attack.means.name(fight.rulebook),
            roll: fight.bout.now.blow.roll(),
            damage: is_harmful.then_some(fight.bout.now.blow.damage),
            health: fight.health(target),
            retaliation: cause == Cause::Retaliation,
            verb: if let Means::Attack { verb, .. } = attack.means { Some(verb) } else { None },
        });
        let log = self.bout.record.log.as_mut();
        if let Some(lines) = log.and_then(|log| log.get_mut(self.bout.now.blow_line..))
            && lines.last().is_some_and(|last| last.get::<Struck>().is_some())
        {
            lines.rotate_right(1);
        }
    }
}
