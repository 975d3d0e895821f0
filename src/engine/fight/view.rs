//! One bout, as one rule sees it.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::dice::Dice;
use crate::engine::bout::{Bout, Doer, Fault, Mark, Means, Member, Moments, Move, Progress, Tally};
use crate::engine::fighter::MechanicId;
use crate::engine::rulebook::{Label, Reads, Rulebook};
use crate::engine::seat::{Seat, Seats};
use crate::error::Diagnostic;
use crate::narration::{Narrate, Role, Who};
use crate::text::Name;

/// A policy of a user's own: it gives the index of one of the moves.
pub(crate) type CustomPolicy = fn(&mut Fight, &[Move]) -> usize;

/// What all the bouts of a world have in common.
#[derive(Clone)]
pub(crate) struct Setting {
    pub rulebook: Arc<Rulebook>,
    pub reads: Reads,
    pub policies: Vec<CustomPolicy>,
    /// The moments that any system answers.
    pub heard: Moments,
    /// Whether the start, or the end, of a fight takes a step of its own.
    pub opens_apart: bool,
    pub closes_apart: bool,
    /// Whether some system is in the phase for that step, whoever drives the bout.
    pub has_openers: bool,
    pub has_closers: bool,
    /// Whether a memo repeats steps, so that whatever is tallied must follow from the state.
    pub is_remembered: bool,
    /// Whether every mechanic says what it can do, and shortcuts are allowed.
    pub is_foreseeable: bool,
}

/// The system that is being called.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller {
    pub mechanic: MechanicId,
    pub key: &'static str,
    /// Its place among the rules' systems.
    pub system: u16,
    /// Whether its phase is early enough to swing a blow, to change its damage, and to put a status
    /// on it.
    pub can_swing: bool,
    pub can_change_damage: bool,
    pub can_inflict: bool,
    /// Whether no other rule comes after it in its phase.
    pub is_last: bool,
}

impl Caller {
    pub const ENGINE: Self = Self {
        mechanic: MechanicId::ANY,
        key: "",
        system: u16::MAX,
        can_swing: true,
        can_change_damage: true,
        can_inflict: true,
        is_last: false,
    };
}

/// One bout, as seen by one fighter's rule at one moment.
///
/// Nothing here panics or returns an error. A formula without a value stops the bout with a fault
/// and counts as 0, so the rule can simply carry on.
pub struct Fight<'a, 'w> {
    pub(crate) bout: &'a mut Bout,
    pub(in crate::engine) setting: &'w Setting,
    pub(super) rulebook: &'w Rulebook,
    /// The sums over all bouts, by seat. Empty if nobody is counting.
    pub(super) tallies: &'a mut [Tally],
    pub(in crate::engine) caller: &'w Caller,
    pub(super) me: Seat,
    pub(super) other: Seat,
    /// Which of my holders has the component: 0 is myself.
    pub(in crate::engine) holder: u16,
    /// The moment being answered.
    pub(super) moment: Moments,
    /// Whether the rule has had its say for this fighter.
    pub(super) done: bool,
    /// Whose tallies take the damage and healing, if not mine.
    pub(super) credit: Option<(Seat, Label)>,
}

impl<'a, 'w> Fight<'a, 'w> {
    #[inline]
    pub(in crate::engine) fn new(
        bout: &'a mut Bout,
        setting: &'w Setting,
        tallies: &'a mut [Tally],
        caller: &'w Caller,
    ) -> Self {
        let (me, other, rulebook) = (bout.step.actor, bout.step.target, &*setting.rulebook);
        let (holder, moment, done, credit) = (0, Moments::NONE, false, None);
        Self { bout, setting, rulebook, tallies, caller, me, other, holder, moment, done, credit }
    }

    /// Turns to another bout of the same world.
    #[inline(always)]
    pub(in crate::engine) fn move_to(&mut self, bout: &'a mut Bout) {
        (self.me, self.other, self.bout) = (bout.step.actor, bout.step.target, bout);
        (self.holder, self.moment, self.done, self.credit) = (0, Moments::NONE, false, None);
    }

    /// Turns to a fighter for whom a moment has come.
    #[inline]
    pub(in crate::engine) fn attend(&mut self, me: Seat, moment: Moments) {
        (self.me, self.moment, self.done) = (me, moment, false);
    }

    /// Turns to one of that fighter's holders.
    #[inline]
    pub(in crate::engine) fn hold(&mut self, holder: u16, other: Seat) {
        (self.holder, self.other, self.credit) = (holder, other, None);
    }

    /// Whether the moment has passed, so that my other holders get no say.
    #[inline]
    pub(in crate::engine) fn is_done(&self) -> bool {
        self.done || !self.bout.pending.has(self.moment)
    }

    #[inline]
    pub(in crate::engine) fn member(&self, seat: Seat) -> Option<&Member> {
        self.bout.member(seat)
    }

    /// Where a fighter's deeds by some means are tallied, if anyone is counting.
    #[inline(always)]
    pub(super) fn doer(tallies: &mut [Tally], seat: Seat, means: &Means) -> Option<Doer> {
        tallies.get_mut(seat.index()).map(|tally| Doer(seat, tally.place(means) as u32))
    }

    #[inline(always)]
    pub(super) fn tally(&mut self, mark: Mark) {
        mark.add_to(self.tallies, 1, [0; 2]);
        if self.bout.is_traced {
            std::hint::cold_path();
            self.bout.trace().marks.push(mark);
        }
    }

    /// The fighter whose rule this is.
    #[inline]
    pub fn me(&self) -> Seat {
        self.me
    }

    /// The other party, whom formulas read as `target`: whom I strike, who strikes me, or whom I
    /// last [aimed](Self::aim) at or [faced](Self::face).
    #[inline]
    pub fn other(&self) -> Option<Seat> {
        (self.other != Seat::NOBODY).then_some(self.other)
    }

    /// Makes `seat` the other party.
    #[inline]
    pub fn face(&mut self, seat: Seat) {
        self.other = seat;
    }

    /// Calls `act` as if this rule were another fighter's own: formulas read its names, and what
    /// is given or queued comes from it.
    #[inline]
    pub fn as_fighter<T>(&mut self, seat: Seat, act: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.me, self.other, self.holder);
        (self.me, self.other, self.holder) =
            (seat, if seat == self.me { self.other } else { self.me }, 0);
        let result = act(self);
        (self.me, self.other, self.holder) = before;
        result
    }

    /// Everyone in this fight, standing or not, as listed.
    pub fn fighters(&self) -> impl Iterator<Item = Seat> + use<> {
        let single =
            |seat: &Seat| self.bout.members[seat.index()].twin.is_none_or(|twin| twin > *seat);
        self.bout.position.lineup.iter().copied().filter(single).collect::<Seats>().into_iter()
    }

    /// A fighter's entity. To reach its components, take an [`Others`](crate::extend::Others).
    #[inline]
    pub fn entity(&self, seat: Seat) -> Entity {
        self.member(seat).map_or(Entity::PLACEHOLDER, Member::entity)
    }

    /// A fighter's part in the bout.
    pub fn role(&self, seat: Seat) -> Role {
        self.member(seat).map(|member| member.role).unwrap_or_default()
    }

    /// The bout's dice, which are the only source of chance.
    #[inline]
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.bout.dice
    }

    /// Keeps this rule from being asked about my remaining items and statuses at this moment.
    pub fn skip_other_items(&mut self) {
        self.done = true;
    }

    /// Logs an event. `event` is called only if someone is listening.
    #[inline]
    pub fn log<E: Narrate>(&mut self, event: impl FnOnce(&Fight) -> E) {
        #[cold]
        #[inline(never)]
        fn record<E: Narrate>(fight: &mut Fight, event: impl FnOnce(&Fight) -> E) {
            let is_quiet = fight.moment.has(Moments::BLOW) && fight.bout.blow.attack.quiet;
            // After a fault the numbers mean nothing.
            if !is_quiet && !fight.bout.has_fault() {
                let event = event(fight);
                fight.bout.record(event);
            }
        }
        if self.bout.log.is_some() {
            record(self, event);
        }
    }

    /// A fighter, for an event.
    pub fn who(&self, seat: Seat) -> Who {
        let member = self.member(seat).inspect(|member| member.consulted.note_name());
        let name = member.and(self.bout.names.get(seat.index())).cloned().unwrap_or_default();
        Who::new(name, self.role(seat), self.entity(seat))
    }

    /// The text of a label, for an event.
    pub fn name(&self, label: Label) -> Name {
        self.rulebook.label(label)
    }

    /// The name of the item or status that has this rule's component, unless I have it myself.
    pub fn item(&self) -> Option<Name> {
        let holder = self.member(self.me)?.holders.get(usize::from(self.holder))?;
        holder.holding.name.map(|label| self.name(label))
    }

    /// Stops the bout with an error that names me, the seed and the trial.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.stop(Diagnostic::error(message));
    }

    /// Stops the bout because this rule has made a call that could never be right.
    #[cold]
    pub(in crate::engine) fn refuse(&mut self, what: &str, remedy: &str) {
        let problem = Diagnostic::error(format!("a rule of `{}` {what}", self.caller.key));
        self.stop(problem.hint(remedy));
    }

    #[cold]
    pub(super) fn stop(&mut self, problem: Diagnostic) {
        self.bout.fault.get_or_insert(Box::new(Fault { problem, seat: self.me }));
        (self.bout.progress, self.bout.pending) = (Progress::Over, Moments::NONE);
    }
}
