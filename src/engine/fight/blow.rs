//! A blow, from the swing to the damage.

use std::hint::cold_path;

use smallvec::SmallVec;

use super::Fight;
use crate::amount::Amount;
use crate::compile::StatusId;
use crate::engine::book::{Book, Formula, Label};
use crate::engine::bout::Seat;
use crate::engine::narration::{CannotSee, Missed, Struck};
use crate::engine::step::Moment;
use crate::text::Name;

/// What set a step off, which decides what its blows set off in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The actor's own turn, or the end of a fight.
    Turn,
    /// A retaliation, whose blows anger nobody.
    Retaliation,
    /// Another blow. These blows trigger nothing and anger nobody.
    Reaction,
}

/// A kind of blow: what it is called, and whether it finds the hidden.
#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub(super) means: Means,
    reveals: bool,
    repeat: bool,
    note: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Means {
    Attack {
        name: &'static str,
        verb: &'static str,
    },
    Action(Label),
    /// A rule that is no attack, such as a potion.
    Other,
}

impl Means {
    /// Tells means apart without reading any text. One name at two addresses only splits a tally,
    /// and tallies are joined by name in the end.
    #[inline(always)]
    pub fn key(self) -> (usize, u32) {
        match self {
            Self::Attack { name, .. } => (name.as_ptr().addr(), name.len() as u32),
            Self::Action(label) => (0, label.0),
            Self::Other => (0, u32::MAX),
        }
    }

    pub fn name(self, book: &Book) -> Name {
        match self {
            Self::Attack { name, .. } => name.into(),
            Self::Action(label) => book.label(label),
            Self::Other => Name::default(),
        }
    }
}

impl Attack {
    /// An attack that is tallied as `name` and narrated as "A `verb` B for 5 damage".
    pub const fn new(name: &'static str, verb: &'static str) -> Self {
        Self { means: Means::Attack { name, verb }, reveals: false, repeat: false, note: None }
    }

    /// An action from a file, narrated as "A uses `name` on B". [`Fight::my_blow`] gives `note` back.
    pub const fn action(name: Label, note: u32) -> Self {
        Self { means: Means::Action(name), reveals: false, repeat: false, note: Some(note) }
    }

    /// Whether it finds a hidden enemy and, on landing, ends its hiding.
    pub const fn reveals(self, reveals: bool) -> Self {
        Self { reveals, ..self }
    }

    /// Whether it is a further blow of a use that has already been tallied.
    pub const fn repeats(self, repeat: bool) -> Self {
        Self { repeat, ..self }
    }
}

/// The blow under way. It lasts for one step, so it is no part of a bout's state.
#[derive(Debug)]
pub(crate) struct Blow {
    /// Whether this step has a blow. If not, the rest is left from an earlier one.
    pub(super) swung: bool,
    pub(super) attack: Attack,
    holder: u16,
    roll: Option<f64>,
    damage: Amount,
    dealt: Amount,
    inflicts: Vec<StatusId>,
    /// Where its line goes in the log: before the lines of whatever changed it on the way.
    line: usize,
    /// Where it is among its attacker's tallies.
    deeds: usize,
}

impl Default for Blow {
    fn default() -> Self {
        Self {
            swung: false,
            attack: Attack::new("", ""),
            holder: 0,
            roll: None,
            damage: Amount::ZERO,
            dealt: Amount::ZERO,
            inflicts: Vec::new(),
            line: 0,
            deeds: 0,
        }
    }
}

impl Fight<'_, '_> {
    /// The whole of a plain attack: spends my turn on a sure blow at the enemy that I
    /// [aim](Self::aim) at. Call it at [`Moment::Choice`].
    #[inline(always)]
    pub fn strike(&mut self, attack: Attack, damage: Formula) {
        if self.aim().is_some() && self.swing(attack) {
            let damage = self.amount(damage);
            self.land(Some(damage));
        }
    }

    /// Spends my turn or task on a blow at the [other party](Self::other), to be followed by
    /// [`land`](Self::land) or [`miss`](Self::miss). False if it came to nothing, as when the
    /// target is hidden. A step has room for one blow; queue further ones with
    /// [`later`](Self::later).
    #[inline(always)]
    pub fn swing(&mut self, attack: Attack) -> bool {
        self.spend_turn();
        let (me, target) = (self.me, self.other);
        let hostile = self.is_enemy(target);
        let bout = &mut *self.bout;
        let (Some(member), None) = (bout.members.get(target.index()), &bout.fault) else {
            cold_path();
            return false;
        };
        bout.cue.target = member.mask;
        bout.cue.moments |= u16::from(hostile) * Moment::Attack.bit();
        bout.step.target = target;
        bout.mark = bout.position.agenda.len();
        let blow = &mut bout.blow;
        (blow.swung, blow.attack, blow.holder, blow.roll) = (true, attack, self.holder, None);
        (blow.damage, blow.dealt) = (Amount::ZERO, Amount::ZERO);
        blow.inflicts.clear();
        if let Some(log) = &bout.log {
            cold_path();
            blow.line = log.len();
        }
        let unseen = bout.position.hiders > 0 && hostile && !attack.reveals;
        if let Some(tally) = self.bodies.stage.tallies.get_mut(me.index()) {
            let (at, deeds) = tally.find(attack.means);
            deeds.uses += u64::from(!attack.repeat);
            blow.deeds = at;
        }
        if unseen && self.is_hidden(target) {
            self.log(move |fight| CannotSee { attacker: fight.who(me), target: fight.who(target) });
            return false;
        }
        true
    }

    #[inline(always)]
    fn blow(&self) -> Option<&Blow> {
        self.bout.blow.swung.then_some(&self.bout.blow)
    }

    /// Whether there is a blow to land or miss. Asking without one is a fault.
    #[inline(always)]
    fn has_swung(&mut self) -> bool {
        if !self.bout.blow.swung {
            cold_path();
            self.aside(|fight| fight.fail("a rule called `land` or `miss` without a `swing`"));
        }
        self.bout.fault.is_none()
    }

    pub(super) fn roll(&self) -> f64 {
        self.blow().and_then(|blow| blow.roll).unwrap_or(0.0)
    }

    /// Sets what formulas read as the blow's `roll`.
    pub fn set_roll(&mut self, roll: f64) {
        self.bout.blow.roll = Some(roll + 0.0);
    }

    /// The blow that I swung lands, with or without damage.
    #[inline(always)]
    pub fn land(&mut self, damage: Option<Amount>) {
        if !self.has_swung() {
            return;
        }
        self.bout.cue.moments |= Moment::Hit.bit();
        if let Some(damage) =
            damage.filter(|_| self.bout.position.is_standing(self.bout.step.target))
        {
            self.bout.cue.moments |= Moment::Harm.bit() | Moment::Hurt.bit();
            self.set_damage(damage);
        }
    }

    /// The blow that I swung misses.
    pub fn miss(&mut self) {
        if !self.has_swung() {
            return;
        }
        self.log(|fight| Missed {
            attacker: fight.who(fight.me),
            target: fight.who(fight.bout.step.target),
            action: fight.bout.blow.attack.means.name(fight.bodies.book),
            roll: fight.bout.blow.roll,
        });
    }

    /// Whether the blow under way has landed with damage, even of 0.
    #[inline]
    pub fn is_harmful(&self) -> bool {
        self.bout.cue.moments & Moment::Harm.bit() != 0
    }

    /// The note of the blow under way, if it is an [`Attack::action`] of the very fighter or item
    /// that has this rule's component.
    #[inline]
    pub fn my_blow(&self) -> Option<u32> {
        let mine = (self.me, self.holder) == (self.bout.step.actor, self.bout.blow.holder);
        self.blow()?.attack.note.filter(|_| mine)
    }

    /// The damage of the blow under way, as it stands, or 0 in a step without one.
    #[inline]
    pub fn damage(&self) -> Amount {
        self.blow().map_or(Amount::ZERO, |blow| blow.damage)
    }

    /// Changes the damage of the blow under way. It never goes below 0.
    #[inline]
    pub fn set_damage(&mut self, damage: Amount) {
        self.bout.blow.damage = damage.max(Amount::ZERO);
    }

    /// Multiplies the damage of the blow under way, and rounds it.
    #[inline(always)]
    pub fn scale_damage(&mut self, factor: Formula) {
        let scaled = self.damage().scaled(self.eval(factor));
        let scaled = self.checked(scaled, factor);
        self.set_damage(scaled);
    }

    /// The health that the blow under way took, overkill aside, from
    /// [`Phase::React`](crate::extend::Phase::React) on.
    #[inline]
    pub fn dealt(&self) -> Amount {
        self.blow().map_or(Amount::ZERO, |blow| blow.dealt)
    }

    /// Has the blow under way put a status on its target, if it lands.
    pub fn inflict(&mut self, status: StatusId) {
        if self.bout.blow.swung {
            self.bout.blow.inflicts.push(status);
        }
    }

    /// The statuses that the blow under way puts on its target.
    pub fn inflicted(&self) -> impl Iterator<Item = StatusId> + use<> {
        let statuses = self.blow().map_or(&[][..], |blow| &blow.inflicts);
        SmallVec::<[StatusId; 4]>::from_slice(statuses).into_iter()
    }

    fn struck(&self) -> Struck {
        let (step, blow) = (&self.bout.step, &self.bout.blow);
        Struck {
            attacker: self.who(step.actor),
            target: self.who(step.target),
            action: blow.attack.means.name(self.bodies.book),
            roll: blow.roll,
            damage: self.is_harmful().then_some(blow.damage),
            health: self.health(step.target),
            retaliation: step.cause == Cause::Retaliation,
            verb: match blow.attack.means {
                Means::Attack { verb, .. } => Some(verb),
                Means::Action(_) | Means::Other => None,
            },
        }
    }

    /// Takes the damage of each blow that landed off its target.
    #[inline(always)]
    pub(super) fn deal_damage(&mut self) {
        let (attacker, target, harmful): (Seat, Seat, bool) =
            (self.me, self.other, self.is_harmful());
        if self.bout.blow.attack.reveals && self.is_enemy(target) {
            self.set_hidden(target, false);
        }
        let (dealt, overkill) =
            if harmful { self.wound(target, self.bout.blow.damage) } else { Default::default() };
        self.bout.blow.dealt = dealt;
        let tallies = &mut self.bodies.stage.tallies;
        if let Some(deeds) = tallies
            .get_mut(attacker.index())
            .and_then(|tally| tally.deeds.get_mut(self.bout.blow.deeds))
        {
            deeds.hits += 1;
            deeds.deal(dealt, overkill);
            tallies[target.index()].hits_taken += u64::from(harmful);
        }
        if self.bout.log.is_some() {
            cold_path();
            self.aside(|fight| fight.log_blow());
        }
    }

    fn log_blow(&mut self) {
        self.log(|fight| fight.struck());
        if let Some(lines) =
            self.bout.log.as_mut().and_then(|log| log.get_mut(self.bout.blow.line..))
            && lines.last().is_some_and(|last| last.get::<Struck>().is_some())
        {
            lines.rotate_right(1);
        }
    }
}
