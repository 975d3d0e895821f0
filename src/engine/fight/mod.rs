//! What a rule can see and do in one bout, and the engine's own duties there.

mod agenda;
mod aim;
mod attendance;
mod blow;
mod duty;
mod eval;
mod health;
mod stats;
mod turns;

use std::hint::cold_path;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

pub use aim::Aim;
pub use blow::{Attack, Cause};
pub(crate) use blow::{Blow, Means};
pub(super) use duty::Duty;
pub use eval::{Imprint, Traits};
pub use health::Potency;

use super::book::{Book, Label};
use super::bout::{Bout, Fault, Progress, Role, Seat};
use super::event::{Narrate, Who};
use super::fighter::{Health, Hidden, Stats};
use super::shelves::{Shelved, Shelves};
use super::stage::{Props, Stage};
use super::step::{Cue, Moments};
use crate::dice::Dice;
use crate::error::Diagnostic;
use crate::text::Name;

/// Every bout, with the components that formulas read and blows change. They are one parameter
/// because reading them through one query and writing through another would conflict.
#[derive(SystemParam)]
pub(crate) struct Fights<'w, 's> {
    bouts: Query<'w, 's, &'static mut Bout>,
    health: Query<'w, 's, Shelved<&'static mut Health>>,
    fighters: Query<'w, 's, Body>,
    stage: ResMut<'w, Props>,
}

/// All but health, which every blow looks up and so has a query of its own.
type Body = (&'static mut Stats, &'static mut Hidden);

/// What all bouts share, for as long as one system runs.
struct Bodies<'w> {
    health: Shelves<'w, &'static mut Health>,
    fighters: Query<'w, 'w, Body>,
    stage: &'w mut Stage,
    book: &'w Book,
}

impl Fights<'_, '_> {
    #[inline(always)]
    fn split(&mut self) -> (Query<'_, '_, &'static mut Bout>, Bodies<'_>) {
        let Props { book, stage } = self.stage.bypass_change_detection();
        (
            self.bouts.reborrow(),
            Bodies {
                health: Shelves::Query(self.health.reborrow()),
                fighters: self.fighters.reborrow(),
                stage,
                book,
            },
        )
    }

    #[inline(always)]
    pub(super) fn stage(&self) -> &Stage {
        &self.stage.stage
    }

    /// Calls `act` with each table of the bouts that are in use.
    #[inline(always)]
    fn tables(&mut self, mut act: impl FnMut(&mut [Bout], &mut Bodies)) {
        let (bouts, mut bodies) = self.split();
        if bodies.stage.sliced {
            bodies.health.slice();
        }
        let Ok(tables) = bouts.contiguous_iter_inner() else { return };
        for mut table in tables {
            let bouts = table.bypass_change_detection();
            let width = bouts.len().min(bodies.stage.width);
            act(&mut bouts[..width], &mut bodies);
        }
    }

    /// Calls `act` in each bout that is in use.
    #[inline(always)]
    fn all(&mut self, mut act: impl FnMut(&mut Fight)) {
        self.tables(
            #[inline(always)]
            |bouts, bodies| {
                for bout in bouts {
                    act(&mut Fight::new(bout, bodies));
                }
            },
        );
    }

    /// Calls `act` in each bout whose cue covers `wanted`.
    #[inline(always)]
    pub(super) fn each(&mut self, wanted: Cue, mut act: impl FnMut(&mut Fight)) {
        self.tables(
            #[inline(always)]
            |bouts, bodies| {
                for bouts in bouts.chunks_mut(64) {
                    // Which bouts are concerned is as good as random. Gathering them without a
                    // branch spares the processor a wrong guess for each.
                    let gather = |due, bout: &Bout| due << 1 | u64::from(bout.cue.covers(wanted));
                    let mut due = bouts.iter().rev().fold(0_u64, gather);
                    while due != 0 {
                        act(&mut Fight::new(&mut bouts[due.trailing_zeros() as usize], bodies));
                        due &= due - 1;
                    }
                }
            },
        );
    }

    /// Calls `act` in each bout whose step has come to all of `moments`.
    #[inline(always)]
    pub(super) fn at(&mut self, moments: Moments, act: impl FnMut(&mut Fight)) {
        let wanted = Cue { moments, ..Cue::default() };
        if self.stage().forecast.covers(wanted) {
            self.each(wanted, act);
        }
    }

    pub(super) fn with<T>(&mut self, bout: Entity, act: impl FnOnce(&mut Fight) -> T) -> Option<T> {
        let (bouts, mut bodies) = self.split();
        Some(act(&mut Fight::new(bouts.get_inner(bout).ok()?.into_inner(), &mut bodies)))
    }
}

/// One bout, as seen by one fighter's rule at one moment.
///
/// Nothing here panics or returns an error. A formula without a value stops the bout with a fault
/// and counts as 0, so the rule can simply carry on.
pub struct Fight<'a, 'w> {
    pub(crate) bout: &'a mut Bout,
    bodies: &'a mut Bodies<'w>,
    me: Seat,
    other: Seat,
    /// Who has the component: 0 is the fighter itself, and its items follow.
    holder: u16,
    /// The moment being answered.
    moment: Moments,
    /// Whether the rule has had its say for this fighter.
    done: bool,
    /// Whose tallies take the damage and healing, if not mine.
    credit: Option<(Seat, Label)>,
}

impl<'a, 'w> Fight<'a, 'w> {
    #[inline(always)]
    fn new(bout: &'a mut Bout, bodies: &'a mut Bodies<'w>) -> Self {
        let (me, other) = (bout.step.actor, bout.step.target);
        Self { bout, bodies, me, other, holder: 0, moment: 0, done: false, credit: None }
    }

    /// Does what is rare, out of line. `act` gets a copy, so that nothing takes the address of this
    /// one and the common path can keep it in registers.
    #[inline(always)]
    fn aside<T>(&mut self, act: impl FnOnce(&mut Fight) -> T) -> T {
        #[inline(never)]
        fn call<T>(fight: &mut Fight, act: impl FnOnce(&mut Fight) -> T) -> T {
            act(fight)
        }
        let mut copy = Fight { bout: &mut *self.bout, bodies: &mut *self.bodies, ..*self };
        let value = call(&mut copy, act);
        self.other = copy.other;
        value
    }

    #[inline]
    pub(super) fn attend(&mut self, me: Seat, moment: Moments) {
        (self.me, self.moment, self.done) = (me, moment, false);
    }

    #[inline]
    pub(super) fn hold(&mut self, holder: u16, other: Seat) {
        (self.holder, self.other, self.credit) = (holder, other, None);
    }

    /// Whether the moment has passed, so that my other items get no say.
    #[inline]
    pub(super) fn is_done(&self) -> bool {
        self.done || self.bout.cue.moments & self.moment == 0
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

    /// Everyone in this fight, standing or not, as listed.
    pub fn fighters(&self) -> impl Iterator<Item = Seat> + use<> {
        let single =
            |seat: &Seat| self.bout.members[seat.index()].twin.is_none_or(|twin| twin > *seat);
        let mut seats = super::position::Seats::from_slice(&self.bout.position.lineup);
        seats.retain(|seat| single(seat));
        seats.into_iter()
    }

    /// A fighter's entity, to look up components of your own.
    #[inline]
    pub fn entity(&self, seat: Seat) -> Entity {
        self.bout.members.get(seat.index()).map_or(Entity::PLACEHOLDER, |member| member.spot.entity)
    }

    /// A fighter's part in the bout.
    pub fn role(&self, seat: Seat) -> Role {
        self.bout.members.get(seat.index()).map(|member| member.role).unwrap_or_default()
    }

    /// The bout's dice, which are the only source of chance.
    #[inline]
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.bout.dice
    }

    /// Keeps this rule from being asked about my remaining items at this moment.
    pub fn skip_other_items(&mut self) {
        self.done = true;
    }

    /// Logs an event. `event` is called only if someone is listening.
    #[inline(always)]
    pub fn log<E: Narrate>(&mut self, event: impl FnOnce(&Fight) -> E) {
        if self.bout.log.is_some() {
            cold_path();
            self.aside(|fight| {
                // After a fault the numbers mean nothing.
                if !fight.bout.has_fault() {
                    let event = event(fight);
                    fight.bout.record(event);
                }
            });
        }
    }

    /// A fighter, for an event.
    pub fn who(&self, seat: Seat) -> Who {
        let name = self.bout.names.get(seat.index()).cloned().unwrap_or_default();
        Who { name, role: self.role(seat), entity: self.entity(seat) }
    }

    /// The text of a label, for an event.
    pub fn name(&self, label: Label) -> Name {
        self.bodies.book.label(label)
    }

    /// The name of the item that has this rule's component, unless I have it myself.
    pub fn item(&self) -> Option<Name> {
        let holder =
            self.bout.members.get(self.me.index())?.holders.get(usize::from(self.holder))?;
        (self.holder > 0).then(|| self.name(holder.item))
    }

    /// Stops the bout with an error that names me, the seed and the trial.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.stop(Diagnostic::error(message));
    }

    #[cold]
    fn stop(&mut self, problem: Diagnostic) {
        self.bout.fault.get_or_insert(Box::new(Fault { problem, seat: self.me }));
        self.bout.progress = Progress::Over;
        self.bout.cue.moments = 0;
    }
}
