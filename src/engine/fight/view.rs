//! One bout, as one rule sees it, and all that was decided for it at load.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::station::{Caller, Stations};
use crate::base::{Diagnostic, Name};
use crate::dice::Dice;
use crate::engine::bout::{Bout, Fault, Interest, Member, Moments, Move, Offer, Progress};
use crate::engine::capability::{Capabilities, Capability};
use crate::engine::fighter::{Aim, Holder, Provision, Sheet, State, States};
use crate::engine::rulebook::{Label, Reads, Rulebook};
use crate::engine::seat::{Seat, Seats, gather};
use crate::formula::{Arguments, Code, Stat, Trait, Work};
use crate::narration::{Ground, Narrate, Role, Who};

/// A policy of a user's own: it gives the index of one of the moves.
pub(crate) type CustomPolicy = fn(&mut Fight, &[Move]) -> usize;

/// Says where fighters are, and so whom an offer can reach. A definition gives one to
/// [`Linker::add_space`](crate::extend::Linker::add_space). All that changes in a fight, it keeps
/// in the fighters' stats.
pub trait Space: Any + Send + Sync {
    /// What formulas read as `distance`.
    fn distance(&self, fight: &Fight, one: Seat, other: Seat) -> f64;

    /// Keeps the candidates that are in range of my offer, or that I could bring into it by moving.
    fn keep_in_reach(&self, fight: &mut Fight, offer: &Offer, may_move: bool, seats: &mut Seats);

    /// The same of all my enemies, in any order. A large battle need not look at each of them.
    fn enemies_in_reach(&self, fight: &mut Fight, offer: &Offer, may_move: bool) -> Seats;

    /// I have taken an offer on my turn, and now move for its sake if I may. It waits for any
    /// tasks that are queued.
    fn approach(&self, fight: &mut Fight, offer: &Offer, target: Option<Seat>, may_move: bool);

    /// What I declared has nobody in reach, so I spend my turn on getting nearer.
    fn close_in(&self, fight: &mut Fight);

    /// Whether an offer of mine takes in more than those that it is aimed at.
    fn has_area(&self, fight: &Fight, offer: &Offer) -> bool;

    /// Keeps those whom it takes in when it is aimed at `target`.
    fn keep_covered(&self, fight: &mut Fight, offer: &Offer, target: Seat, seats: &mut Seats);

    /// See [`Fight::is_crossing`].
    fn is_crossing(&self, fight: &mut Fight, offer: &Offer, seat: Seat) -> bool;

    /// What a menu calls an offer [to go](Offer::going_to) to a place.
    fn going_to(&self, place: u32) -> Name;

    /// How many places there are. They are numbered from 0.
    fn places(&self) -> u32;

    /// What it looks like with nobody on it.
    fn ground(&self) -> &Ground;

    /// Where on that a fighter is, if it has been put there.
    fn place_of(&self, fight: &Fight, seat: Seat) -> Option<u32>;
}

/// Each with the numbers of the encounters that it is for, if it is only for some.
pub(crate) type Spaces = Vec<(Option<Range<u32>>, Arc<dyn Space>)>;

/// That of an encounter, or else of the scenario.
pub(crate) fn space_of(spaces: &Spaces, encounter: u32) -> Option<&Arc<dyn Space>> {
    space_number(spaces, encounter).map(|at| &spaces[at].1)
}

pub(super) fn space_number(spaces: &Spaces, encounter: u32) -> Option<usize> {
    let own = spaces.iter().position(|it| it.0.as_ref().is_some_and(|it| it.contains(&encounter)));
    own.or_else(|| spaces.iter().position(|space| space.0.is_none()))
}

/// What all the bouts of a scenario have in common.
#[derive(Clone)]
pub(crate) struct Setting {
    pub rulebook: Arc<Rulebook>,
    pub reads: Reads,
    pub policies: Vec<CustomPolicy>,
    pub spaces: Spaces,
    pub capabilities: Capabilities,
    pub stations: Stations,
    /// The formulas, for no kind of fighter in particular.
    pub formulas: Formulas,
    /// Whether the start, or the end, of a fight takes a step of its own.
    pub opens_apart: bool,
    pub closes_apart: bool,
}

/// All who are made from one template.
pub struct Kind {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) aim: Aim,
    /// The fighter, then its items, then the statuses that could lend it something.
    pub(crate) holders: Box<[Holder]>,
    /// Their states, as loaded.
    pub(crate) states: Box<[Box<dyn State>]>,
    /// Whether any of those belongs to a holder that can be switched off.
    pub(crate) has_switched_states: bool,
    /// What each of them provides for formulas to read, in order of stat and then of holder.
    pub(crate) provisions: Box<[Provided]>,
    /// A bit for each of those stats.
    pub(crate) provided: u64,
    /// By station.
    pub(crate) hooks: Box<[Hooks]>,
    pub(crate) interest: Interest,
    /// The stations at which it always has a say, and those at which each switch gives it one.
    pub(crate) always_awake: u64,
    pub(crate) woken: Box<[(Stat, u64)]>,
    /// Its own, or else the setting's.
    pub(crate) formulas: Formulas,
    /// A bit for each stat that a mechanic has read of any of them.
    pub(crate) consulted: AtomicU64,
}

impl Kind {
    /// The stations at which a fighter with this row may have a say.
    pub(in crate::engine) fn awake(&self, row: &[f64]) -> u64 {
        let on = self.woken.iter().filter(|(switch, _)| row[switch.index()] != 0.0);
        on.fold(self.always_awake, |all, (_, stations)| all | stations)
    }

    /// What its holders provide for a stat.
    #[inline(always)]
    pub(super) fn provisions_for(&self, stat: Stat) -> impl Iterator<Item = &Provided> {
        let all = if self.provided & stat.bit() == 0 { &[] } else { &*self.provisions };
        all.iter().filter(move |it| it.stat == stat)
    }

    #[inline]
    pub(super) fn note_read(&self, stat: Stat) {
        if self.consulted.load(Relaxed) & stat.bit() == 0 {
            self.consulted.fetch_or(stat.bit(), Relaxed);
        }
    }
}

/// What one holder provides for one stat.
pub(crate) struct Provided {
    pub stat: Stat,
    pub holder: u16,
    /// A copy of the holder's.
    pub switch: Option<Stat>,
    pub provision: Provision,
}

/// One system's answer at one station, for one holder, with its components already in hand.
pub(crate) struct Hook {
    pub holder: u16,
    /// A copy of the holder's.
    pub switch: Option<Stat>,
    /// Whether it is always on, and its moment is never for just one holder.
    pub is_plain: bool,
    pub answer: Answerer,
}

/// All that a kind has at one station. Most often that is one, which is then at hand.
pub(crate) enum Hooks {
    One(Hook),
    Any(Box<[Hook]>),
}

impl From<Vec<Hook>> for Hooks {
    fn from(hooks: Vec<Hook>) -> Self {
        <[Hook; 1]>::try_from(hooks).map_or_else(|all| Self::Any(all.into()), |[it]| Self::One(it))
    }
}

/// It is given the states of the whole bout.
pub type Answerer = Box<dyn Fn(&mut Fight, &States) + Send + Sync>;

/// By program, each compiled when it is first needed.
pub(crate) type Formulas = Arc<[OnceLock<Code<InFight>>]>;

/// Stands for a [`Fight`] of any lifetime, as the context of formulas.
pub(crate) struct InFight;

/// One bout, as seen by one fighter's rule at one moment.
///
/// Nothing here panics or returns an error. A formula without a value stops the bout with a fault
/// and counts as 0, so the rule can simply carry on.
pub struct Fight<'g> {
    pub(crate) bout: Bout,
    pub(in crate::engine) setting: &'g Setting,
    pub(super) rulebook: &'g Rulebook,
    pub(in crate::engine) kinds: &'g [Kind],

    pub(in crate::engine) caller: &'g Caller,
    /// The moment being answered.
    pub(super) moment: Moments,
    /// Set by [`turn_to`](Self::turn_to), with my kind, where my row and states are, and my formulas.
    pub(super) me: Seat,
    pub(super) kind: Option<&'g Kind>,
    pub(in crate::engine) home: usize,
    pub(super) row: usize,
    pub(super) formulas: &'g [OnceLock<Code<InFight>>],
    pub(super) other: Seat,
    /// Which of my holders has the component: 0 is myself.
    pub(in crate::engine) holder: u16,
    /// Whether the rule has had its say for this fighter.
    pub(super) done: bool,
    /// Whose tallies take the damage and healing, if not mine.
    pub(super) credit: Option<(Seat, Label)>,

    pub(super) work: Work,
    pub(super) extras: Extras,
}

/// What the formula being worked out reads besides the bout.
#[derive(Default)]
pub(super) struct Extras {
    pub stacks: u32,
    /// A status's applier, as it was.
    pub source: SmallVec<[(Trait, u64); 1]>,
    pub given: SmallVec<[f64; 8]>,
    pub each: Seat,
    pub arguments: Arguments,
}

impl<'g> Fight<'g> {
    pub(in crate::engine) fn new(bout: Bout, setting: &'g Setting, kinds: &'g [Kind]) -> Self {
        let mut fight = Self {
            bout,
            setting,
            rulebook: &setting.rulebook,
            kinds,
            caller: &Caller::ENGINE,
            moment: Moments::NONE,
            me: Seat::NOBODY,
            kind: None,
            home: 0,
            row: 0,
            formulas: &setting.formulas,
            other: Seat::NOBODY,
            holder: 0,
            done: false,
            credit: None,
            work: Work::FULL,
            extras: Extras::default(),
        };
        fight.act_as_engine();
        fight
    }

    /// Forgets the last rule: I am the step's actor, facing its target.
    #[inline]
    pub(crate) fn act_as_engine(&mut self) {
        self.turn_to(self.bout.now.step.actor);
        (self.other, self.holder, self.credit) = (self.bout.now.step.target, 0, None);
        (self.caller, self.moment) = (&Caller::ENGINE, Moments::NONE);
    }

    /// Makes a fighter `me`, and returns its kind.
    #[inline(always)]
    pub(in crate::engine) fn turn_to(&mut self, seat: Seat) -> Option<&'g Kind> {
        self.me = seat;
        let Some(member) = self.bout.member(seat) else {
            (self.row, self.formulas) = (self.bout.cells.len(), &self.setting.formulas);
            self.kind = None;
            return None;
        };
        let kind = &self.kinds[member.kind as usize];
        (self.row, self.home) = (member.row, member.home as usize);
        (self.kind, self.formulas) = (Some(kind), &kind.formulas);
        self.kind
    }

    /// Brings about some moments in this step.
    #[inline(always)]
    pub(super) fn raise(&mut self, moments: Moments) {
        self.bout.now.pending.add(moments);
        self.bout.now.cued |= self.setting.stations.of_moments(moments);
    }

    #[inline(always)]
    pub(in crate::engine) fn member(&self, seat: Seat) -> Option<&Member> {
        self.bout.member(seat)
    }

    #[inline(always)]
    pub(in crate::engine) fn kind(&self, seat: Seat) -> Option<&'g Kind> {
        self.member(seat).map(|member| &self.kinds[member.kind as usize])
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

    /// Leaves me without an other party.
    pub fn face_nobody(&mut self) {
        self.other = Seat::NOBODY;
    }

    /// Calls `act` as if this rule were another fighter's own: formulas read its names, and what
    /// is given or queued comes from it.
    #[inline]
    pub fn as_fighter<T>(&mut self, seat: Seat, act: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.me, self.other, self.holder);
        (self.other, self.holder) = (if seat == self.me { self.other } else { self.me }, 0);
        self.turn_to(seat);
        let result = act(self);
        self.turn_to(before.0);
        (self.other, self.holder) = (before.1, before.2);
        result
    }

    /// Everyone in this fight who is on no bench, standing or not, as listed.
    pub fn fighters(&self) -> impl Iterator<Item = Seat> + use<> {
        let single = |seat: &Seat| {
            self.bout.members[seat.index()].is_first_seat() && !self.is_benched(*seat)
        };
        gather(self.bout.position.lineup.iter().copied().filter(single)).into_iter()
    }

    /// A fighter's entity in an app's world, and elsewhere one that only tells it apart. To reach its
    /// components, take an [`Others`](crate::extend::Others).
    #[inline]
    pub fn entity(&self, seat: Seat) -> Entity {
        self.member(seat).map_or(Entity::PLACEHOLDER, |member| member.entity)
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

    /// Whether anything in the scenario has a capability.
    #[inline]
    pub fn anyone_can(&self, capability: Capability) -> bool {
        self.setting.capabilities.has(capability)
    }

    /// Whether anyone is listening to events.
    #[inline]
    pub fn is_narrated(&self) -> bool {
        self.bout.record.log.is_some()
    }

    /// Logs an event. `event` is called only if someone is listening.
    #[inline]
    pub fn log<E: Narrate>(&mut self, event: impl FnOnce(&Fight) -> E) {
        #[cold]
        #[inline(never)]
        fn record<E: Narrate>(fight: &mut Fight, event: impl FnOnce(&Fight) -> E) {
            let is_quiet = fight.moment.has(Moments::BLOW) && fight.bout.now.blow.attack.quiet;
            // After a fault the numbers mean nothing.
            if !is_quiet && !fight.bout.has_fault() {
                let event = event(fight);
                fight.bout.tell(event);
            }
        }
        if self.bout.record.log.is_some() {
            record(self, event);
        }
    }

    /// A fighter, for an event.
    pub fn who(&self, seat: Seat) -> Who {
        self.bout.record.has_read_name.store(true, Relaxed);
        let name = self.member(seat).and(self.bout.record.names.get(seat.index()));
        Who::new(name.cloned().unwrap_or_default(), self.role(seat), self.entity(seat))
    }

    /// The text of a label, for an event.
    pub fn name(&self, label: Label) -> Name {
        self.rulebook.label(label)
    }

    /// The name of the item or status that has this rule's component, unless I have it myself.
    pub fn item(&self) -> Option<Name> {
        let holder = self.kind(self.me)?.holders.get(usize::from(self.holder))?;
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
        (self.bout.progress, self.bout.now.pending) = (Progress::Over, Moments::NONE);
    }
}
