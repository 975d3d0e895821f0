//! The system parameter through which a rule meets the bouts that concern it.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::audience::Audience;
use super::bouts::Bouts;
use super::phase::Phase;
use crate::engine::bout::{Location, Moment, Moments, NamedMoment, Offer, Read, Task};
use crate::engine::fight::{Caller, Fight};
use crate::engine::fighter::NamedFlag;
use crate::engine::shortcuts::{Asked, InTable, Parts, Tables};

/// A query for a mechanic's components, joined to the bouts in which they come into play. `D` is
/// any [`Parts`], such as `(&Wager, &mut Losses)`.
///
/// ```
/// use tiltyard::extend::*;
///
/// /// Takes this much off every blow.
/// #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
/// struct Plating(Formula);
///
/// fn deflect(mut plated: Rule<&Plating>) {
///     plated.on(Moment::Hurt, |plating, fight| {
///         let cut = fight.amount(plating.0);
///         fight.set_damage(fight.damage() - cut);
///     });
/// }
///
/// Rules::standard().component::<Plating>("plating").system(Phase::Mitigate, deflect);
/// ```
///
/// Health, stats and hiding are reached through the [`Fight`], and another fighter's components
/// through [`Others`](crate::extend::Others).
#[derive(SystemParam)]
pub struct Rule<'w, 's, D: Parts + 'static> {
    bouts: Bouts<'w, 's>,
    query: Query<'w, 's, InTable<D>>,
    post: Local<'s, Post>,
}

/// A system's place in the schedule. As a resource, that of the one being installed.
#[derive(Resource, Clone)]
pub(super) struct Post {
    pub caller: Caller,
    pub phase: Phase,
    pub bit: u64,
    /// Whether its query has a component that is state.
    pub has_state: bool,
    pub asked: Asked,
}

impl FromWorld for Post {
    fn from_world(world: &mut World) -> Self {
        // A `Rule` in a system that no mechanic registered is of interest to nobody.
        let stray = || Self {
            caller: Caller::ENGINE,
            phase: Phase::Begin,
            bit: 0,
            has_state: true,
            asked: Asked::default(),
        };
        world.get_resource().cloned().unwrap_or_else(stray)
    }
}

impl<D: Parts + 'static> Rule<'_, '_, D> {
    /// Calls `answer` wherever `moment` has come for a fighter that matches the query: first with
    /// the fighter's own components, then with those of each of its items and statuses.
    #[inline(always)]
    pub fn on(&mut self, moment: Moment, answer: impl FnMut(D::Refs<'_>, &mut Fight)) {
        self.answer(moment, Audience::of(moment), answer);
    }

    /// Does as [`on`](Self::on) does, for a moment that was [announced](Fight::announce). Any phase
    /// can answer one.
    #[inline(always)]
    pub fn on_named(
        &mut self,
        moment: NamedMoment,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight),
    ) {
        let has_come = |fight: &Fight| fight.is_announced(moment);
        self.visit(Moments::NAMED, Audience::Actor, has_come, |tables, at, fight| {
            tables.get(at).into_iter().for_each(|parts| answer(parts, fight))
        });
    }

    /// Does as [`on`](Self::on) does, for only those who have a flag. For a moment that comes for
    /// everyone, such as [`Moment::AnyTurnEnd`], this spares a large battle from looking at them all.
    #[inline(always)]
    pub fn on_flagged(
        &mut self,
        flag: impl Into<NamedFlag>,
        moment: Moment,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight),
    ) {
        let (flag, usual) = (flag.into(), Audience::of(moment));
        let audience = if usual == Audience::Everyone { Audience::Flagged(flag) } else { usual };
        self.answer(moment, audience, |parts, fight| {
            if fight.is(fight.me(), flag) {
                answer(parts, fight);
            }
        });
    }

    #[inline(always)]
    fn answer(
        &mut self,
        moment: Moment,
        audience: Audience,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight),
    ) {
        if !self.hears(moment) {
            return;
        }
        let is_offer = moment == Moment::Choice && self.post.phase.rank() >= Phase::Choose.rank();
        self.visit(
            moment.as_set(),
            audience,
            |_| true,
            #[inline(always)]
            |tables, at, fight| {
                let Some(parts) = tables.get(at) else { return };
                match moment {
                    _ if moment.renamed().is_some_and(|named| !fight.is_announced(named)) => {}
                    Moment::Choice if is_offer && fight.is_deciding() => match fight.chosen() {
                        Some((deed, _)) if deed.plan.is_none() => answer(parts, fight),
                        _ => fight.gather(Offer::named(fight.caller.key), None),
                    },
                    _ => answer(parts, fight),
                }
            },
        );
    }

    /// Calls `answer` for each task of type `T` that was [queued](Fight::queue) and is now due, with
    /// the components of the holder that queued it. Use it in [`Phase::Resume`].
    #[inline(always)]
    pub fn take_up<T: Task>(&mut self, mut answer: impl FnMut(D::Refs<'_>, &mut Fight, T)) {
        let is_mine = |fight: &Fight| fight.task::<T>().is_some();
        self.visit(Moments::TASK, Audience::Actor, is_mine, |tables, at, fight| {
            if let Some(task) = fight.task::<T>()
                && let Some(parts) = tables.get(at)
            {
                let task = task.clone();
                answer(parts, fight, task);
            }
        });
    }

    /// Calls `visit` for each holder that may match the query, in each bout that `is_wanted` and
    /// where one of `moments` has come.
    #[inline(always)]
    pub(super) fn visit(
        &mut self,
        moments: Moments,
        audience: Audience,
        is_wanted: impl Fn(&Fight) -> bool,
        mut visit: impl FnMut(&mut Tables<D>, Location, &mut Fight),
    ) {
        let &Post { ref caller, bit, has_state, ref asked, .. } = &*self.post;
        asked.add(moments);
        if !self.bouts.common().activity.has(moments) {
            return;
        }
        self.bouts.each(
            caller,
            |bout| bout.pending.has(moments) & (audience.systems(bout) & bit != 0),
            (&mut Tables::Query(self.query.reborrow()), Tables::slice),
            #[inline(always)]
            |tables, fight| {
                if is_wanted(fight) {
                    audience.visit(
                        fight,
                        moments,
                        (bit, !D::IS_READ_ONLY),
                        #[inline(always)]
                        |at, fight| {
                            if has_state {
                                fight.bout.note(Read::Components(fight.me()));
                            }
                            visit(tables, at, fight);
                        },
                    );
                }
            },
        );
    }

    /// Whether this system's phase is one in which `moment` can be answered. If not, that is a
    /// fault in each bout that has anyone to answer for.
    #[inline(always)]
    pub(super) fn hears(&mut self, moment: Moment) -> bool {
        let ((ranks, usual), setting) = (Phase::hearing(moment), &self.bouts.common().setting);
        // The start and the end of a fight are sure of a step only if some system is in their own
        // phase. One that a driver adds does not count, or commands would disagree.
        let hears = match moment {
            Moment::FightStart => setting.has_openers,
            Moment::FightEnd => setting.has_closers,
            _ => ranks.contains(&self.post.phase.rank()),
        };
        if !hears {
            self.refuse(moment, usual);
        }
        hears
    }

    #[cold]
    fn refuse(&mut self, moment: Moment, usual: Phase) {
        let (any, phase) = (Moments::ALL, self.post.phase);
        self.visit(any, Audience::Everyone, |_| true, |tables, at, fight| {
            if tables.get(at).is_some() {
                let what = format!(
                    "is in `Phase::{phase:?}`, and a system that answers `Moment::{moment:?}` belongs in `Phase::{usual:?}`"
                );
                fight.refuse(&what, "register that answer as a system of its own, in that phase");
            }
        });
    }
}
