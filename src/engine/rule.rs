//! The system parameter through which a rule meets the bouts that concern it.

use std::any::TypeId;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

use super::bout::Seat;
use super::fight::{Fight, Fights, Potency};
use super::phase::Phase;
use super::position::Seats;
use super::shelves::{Parts, Shelved, Shelves};
use super::stage::{Mask, mask_of};
use super::step::{Cue, Moment, Moments, TASK};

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
/// It holds [`Health`](super::Health), [`Stats`](super::Stats) and [`Hidden`](super::Hidden)
/// itself: reach those through the [`Fight`]. Querying them again is a query conflict, on which
/// `bevy_ecs` panics as the schedule is built.
#[derive(SystemParam)]
pub struct Rule<'w, 's, D: Parts + 'static> {
    fights: Fights<'w, 's>,
    query: Query<'w, 's, Shelved<D>>,
    wanted: Local<'s, Wanted<D>>,
}

/// The mask of the components that a query needs.
struct Wanted<D>(Mask, PhantomData<fn() -> D>);

impl<D: QueryData> FromWorld for Wanted<D> {
    fn from_world(world: &mut World) -> Self {
        Self(wanted_by::<D>(world), PhantomData)
    }
}

pub(super) fn wanted_by<D: QueryData>(world: &mut World) -> Mask {
    let query = world.query::<D>();
    mask_of(world, query.component_access().with_filters())
}

impl<D: Parts + 'static> Rule<'_, '_, D> {
    /// Calls `answer` wherever `moment` has come for a fighter that matches the query: first with
    /// the fighter's own components, then with those of each of its items.
    #[inline(always)]
    pub fn on(&mut self, moment: Moment, mut answer: impl FnMut(D::Refs<'_>, &mut Fight)) {
        let (wanted, bit) = (self.wanted.0, moment.bit());
        match moment {
            Moment::FightStart if !self.fights.stage().answers_open => {
                return self.misplaced(moment, Phase::Open);
            }
            Moment::FightEnd if !self.fights.stage().answers_close => {
                return self.misplaced(moment, Phase::Close);
            }
            _ => {}
        }
        let cue = Cue { moments: bit, ..Cue::default() };
        let cue = match moment {
            Moment::Hurt | Moment::Watch => Cue { target: wanted, ..cue },
            Moment::Enter
            | Moment::FightStart
            | Moment::Fall
            | Moment::AnyTurnEnd
            | Moment::FightEnd => Cue { anyone: wanted, ..cue },
            _ => Cue { actor: wanted, ..cue },
        };
        if !self.fights.stage().forecast.covers(cue) {
            return;
        }
        let query = &mut Shelves::Query(self.query.reborrow());
        if self.fights.stage().sliced {
            query.slice();
        }
        self.fights.each(
            cue,
            #[inline(always)]
            |fight| {
                let (actor, target) = (fight.bout.step.actor, fight.bout.step.target);
                let answer = &mut answer;
                match moment {
                    Moment::Hurt | Moment::Watch => {
                        visit(fight, query, wanted, bit, (target, actor), answer)
                    }
                    Moment::Enter => {
                        for seat in fight.bout.step.newcomers() {
                            visit(fight, query, wanted, bit, (seat, Seat::NOBODY), answer);
                        }
                    }
                    Moment::Fall => {
                        for seat in Seats::from_slice(&fight.bout.falling) {
                            visit(fight, query, wanted, bit, (seat, Seat::NOBODY), answer);
                        }
                    }
                    Moment::FightStart | Moment::AnyTurnEnd | Moment::FightEnd => {
                        for seat in fight.fighters() {
                            visit(fight, query, wanted, bit, (seat, actor), answer);
                        }
                    }
                    _ => visit(fight, query, wanted, bit, (actor, target), answer),
                }
            },
        );
    }

    /// A fight's start and end get a step only if some system is in their phase. Without one, an
    /// answer from another phase would never be heard.
    #[cold]
    fn misplaced(&mut self, moment: Moment, phase: Phase) {
        self.fights.each(Cue { anyone: self.wanted.0, ..Cue::default() }, |fight| {
            if fight.bout.cue.moments != 0 {
                fight.fail(format!(
                    "a system that answers `Moment::{moment:?}` belongs in `Phase::{phase:?}`"
                ));
            }
        });
    }

    /// Calls `answer` for each task that was queued with [`Fight::later::<Task>`](Fight::later)
    /// and is now due, with the components and the note that it was queued with. Use it in
    /// [`Phase::Resume`].
    pub fn resume<Task: 'static>(
        &mut self,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight, [u32; 2]),
    ) {
        let wanted = self.wanted.0;
        let cue = Cue { moments: TASK, actor: wanted, ..Cue::default() };
        if !self.fights.stage().forecast.covers(cue) {
            return;
        }
        let query = &mut Shelves::Query(self.query.reborrow());
        self.fights.each(cue, |fight| {
            let step = fight.bout.step;
            if step.task == Some(TypeId::of::<Task>()) {
                let parties = (step.actor, step.target);
                visit(fight, query, wanted, TASK, parties, &mut |item, fight| {
                    answer(item, fight, step.note)
                });
            }
        });
    }
}

#[inline(always)]
fn visit<D: Parts>(
    fight: &mut Fight,
    query: &mut Shelves<D>,
    wanted: Mask,
    moment: Moments,
    (me, other): (Seat, Seat),
    answer: &mut impl FnMut(D::Refs<'_>, &mut Fight),
) {
    let only = fight.bout.step.holder.filter(|_| moment & (TASK | Moment::Enter.bit()) != 0);
    // Whether an item is carried is only settled as the fight starts.
    let settled = moment & (Moment::Enter.bit() | Moment::FightStart.bit()) == 0;
    let first = fight.bout.members[me.index()].first[wanted.trailing_zeros() as usize];
    let mut index = only.map_or(usize::from(first), usize::from);
    fight.attend(me, moment);
    while let Some(holder) = fight.bout.members[me.index()].holders.get(index) {
        let (spot, has, later) = (holder.spot, holder.mask, holder.later);
        fight.hold(index as u16, other);
        if has & wanted == wanted
            && !(settled && fight.potency() == Potency::Absent)
            && let Some(item) = query.get_mut(spot)
        {
            (*answer)(item, fight);
        }
        if later & wanted != wanted || only.is_some() || fight.is_done() {
            return;
        }
        std::hint::cold_path();
        index += 1;
    }
}
