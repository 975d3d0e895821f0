//! The parameter through which a system meets one holder's components, the fight and the moment.

use std::any::TypeId;

use super::parts::Parts;
use crate::engine::bout::{Moment, Moments, NamedMoment, Offer, Phase, Task};
use crate::engine::fight::{Audience, Cue, Fight};
use crate::engine::fighter::{NamedFlag, States};

/// A mechanic's components, joined to the moments at which they come into play. `D` is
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
pub struct Rule<'r, 'g, D: Parts> {
    call: Call<'r, 'g, D>,
}

/// Why a system is being called.
enum Call<'r, 'g, D: Parts> {
    /// Once, at load, to list what it answers.
    Listing(&'r mut Vec<Cue>),
    /// For one holder, to give the answer that has so many `before` it in that list.
    Answering { before: u16, places: &'r D::Places, states: &'r States, fight: &'r mut Fight<'g> },
}

impl<'r, 'g, D: Parts> Rule<'r, 'g, D> {
    pub(super) fn listing(cues: &'r mut Vec<Cue>) -> Self {
        Self { call: Call::Listing(cues) }
    }

    #[inline(always)]
    pub(super) fn answering(
        before: u16,
        places: &'r D::Places,
        states: &'r States,
        fight: &'r mut Fight<'g>,
    ) -> Self {
        Self { call: Call::Answering { before, places, states, fight } }
    }

    /// The holder's components and the fight, if this is the answer that is wanted.
    #[inline(always)]
    pub(super) fn at(&mut self, cue: Cue) -> Option<(D::Borrowed<'r>, &mut Fight<'g>)> {
        match &mut self.call {
            Call::Listing(cues) => {
                cues.push(cue);
                None
            }
            Call::Answering { before, places, states, fight } => {
                let is_wanted = std::mem::replace(before, before.wrapping_sub(1)) == 0;
                if !is_wanted {
                    return None;
                }
                if D::WRITES {
                    let me = fight.me();
                    fight.bout.members.get_mut(me.index())?.has_changed = true;
                }
                let own = states.get(fight.home).map_or(&[][..], |own| own);
                Some((D::borrow(places, own)?, fight))
            }
        }
    }

    /// Calls `answer` wherever `moment` has come for a fighter that has the components: first with
    /// the fighter's own components, then with those of each of its items and statuses.
    #[inline(always)]
    pub fn on(&mut self, moment: Moment, answer: impl FnMut(D::Refs<'_>, &mut Fight)) {
        self.answer(Cue::of(moment), answer);
    }

    /// Calls `answer` for everyone in the fight, standing or not and as listed, when a moment of a
    /// turn or a blow has come for anyone. The other party says for whom.
    #[inline(always)]
    pub fn on_any(&mut self, moment: Moment, answer: impl FnMut(D::Refs<'_>, &mut Fight)) {
        let cue = Cue::of(moment);
        let audience = match cue.audience {
            Audience::Actor => Audience::Everyone,
            Audience::Target => Audience::AroundTarget,
            several => several,
        };
        self.answer(Cue { audience, ..cue }, answer);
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
        let (flag, mut cue) = (flag.into(), Cue::of(moment));
        if cue.audience == Audience::Everyone {
            cue.audience = Audience::Flagged(flag);
        }
        self.answer(cue, |parts, fight| {
            if fight.is(fight.me(), flag) {
                answer(parts, fight);
            }
        });
    }

    #[inline(always)]
    fn answer(&mut self, cue: Cue, mut answer: impl FnMut(D::Refs<'_>, &mut Fight)) {
        let Some((mut parts, fight)) = self.at(cue) else { return };
        // To a policy, all that a rule might do with a choice is one option.
        let is_offer = cue.moment == Some(Moment::Choice)
            && cue.audience == Audience::Actor
            && fight.is_deciding()
            && fight.caller.phase >= Phase::Choose;
        if is_offer && fight.chosen().is_none_or(|(deed, _)| deed.plan.is_some()) {
            fight.gather(Offer::named(fight.caller.key), None);
        } else {
            answer(D::refs(&mut parts), fight);
        }
    }

    /// Does as [`on`](Self::on) does, for a moment that was [announced](Fight::announce). Any phase
    /// can answer one.
    #[inline(always)]
    pub fn on_named(
        &mut self,
        moment: NamedMoment,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight),
    ) {
        if let Some((mut parts, fight)) = self.at(Cue::of_actor(Moments::NAMED, None))
            && fight.is_announced(moment)
        {
            answer(D::refs(&mut parts), fight);
        }
    }

    /// Does as [`on_any`](Self::on_any) does, for a moment that was [announced](Fight::announce).
    #[inline(always)]
    pub fn on_any_named(
        &mut self,
        moment: NamedMoment,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight),
    ) {
        let cue = Cue { audience: Audience::Everyone, ..Cue::of_actor(Moments::NAMED, None) };
        if let Some((mut parts, fight)) = self.at(cue)
            && fight.is_announced(moment)
        {
            answer(D::refs(&mut parts), fight);
        }
    }

    /// Calls `answer` for each task of type `T` that was [queued](Fight::queue) and is now due, with
    /// the components of the holder that queued it. Use it in [`Phase::Resume`].
    #[inline(always)]
    pub fn take_up<T: Task>(&mut self, mut answer: impl FnMut(D::Refs<'_>, &mut Fight, T)) {
        let cue = Cue::of_actor(Moments::TASK, Some(TypeId::of::<T>()));
        if let Some((mut parts, fight)) = self.at(cue)
            && let Some(task) = fight.task::<T>().cloned()
        {
            answer(D::refs(&mut parts), fight, task);
        }
    }
}
