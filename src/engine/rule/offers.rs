//! How a rule takes part in a decision.

use std::borrow::Borrow;
use std::ops::{Deref, DerefMut};

use super::param::Rule;
use super::parts::Parts;
use crate::engine::bout::{Answer, BoxedTask, Moment, Offer, Task};
use crate::engine::fight::{Approach, Cue, Fight};
use crate::engine::seat::{Seat, Seats};

/// A [`Fight`] in which a fighter has a choice, and a rule says what it could do.
///
/// `P` is the rule's plan: whatever it will need to know if that offer is chosen.
pub struct Offers<'o, 'g, P> {
    fight: &'o mut Fight<'g>,
    /// What the policy `list` has chosen, and its targets.
    taken: &'o mut Option<P>,
    targets: &'o mut Seats,
}

impl<P: Task> Offers<'_, '_, P> {
    /// Offers something, unless it has nobody to be taken on.
    #[inline(always)]
    pub fn add(&mut self, offer: impl Borrow<Offer>, plan: P) {
        if self.taken.is_some() {
        } else if self.fight.is_deciding() {
            self.fight.gather(offer.borrow().clone(), Some(BoxedTask::new(plan)));
        } else if self.fight.by_habit(offer.borrow(), self.targets) {
            *self.taken = Some(plan);
            if self.fight.is_act_watched() {
                self.fight.intend(offer.borrow());
            }
        }
    }

    /// Whether the choice has been made. A rule with several offers must stop then, so that it
    /// rolls no dice for conditions that no longer matter.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.taken.is_some()
    }

    /// While [declaring](Fight::is_declaring): leaves the choice for my turn, since my options are
    /// not known before that.
    pub fn wait_for_turn(&mut self) {
        self.fight.spend_turn();
    }

    /// Leaves the policy only what has been offered so far.
    pub fn close(&mut self) {
        self.fight.close_offers();
    }
}

impl<'g, P> Deref for Offers<'_, 'g, P> {
    type Target = Fight<'g>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.fight
    }
}

impl<P> DerefMut for Offers<'_, '_, P> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.fight
    }
}

impl<D: Parts> Rule<'_, '_, D> {
    /// Takes part in each [`Moment::Choice`]. `offer` says what the fighter could do, and must
    /// change nothing. If its policy chooses one of those, the turn is spent and `take` is called
    /// with the plan and the targets, the first of whom is the [other party](Fight::other).
    ///
    /// ```
    /// use tiltyard::extend::*;
    ///
    /// /// It can spend a turn to heal this much.
    /// #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
    /// struct Bandage(Formula);
    ///
    /// fn bind_wounds(mut medics: Rule<&Bandage>) {
    ///     medics.offer(
    ///         |_, offers| {
    ///             if offers.health(offers.me()) < offers.max_health(offers.me()) {
    ///                 offers.add(Offer::named("bandage"), ());
    ///             }
    ///         },
    ///         |bandage, fight, (), _| {
    ///             let healing = fight.amount(bandage.0);
    ///             fight.heal(fight.me(), healing);
    ///         },
    ///     );
    /// }
    ///
    /// Rules::standard().component::<Bandage>("bandage").system(Phase::Choose, bind_wounds);
    /// ```
    #[inline(always)]
    pub fn offer<P: Task>(
        &mut self,
        offer: impl FnMut(D::Refs<'_>, &mut Offers<P>),
        take: impl FnMut(D::Refs<'_>, &mut Fight, P, &[Seat]),
    ) {
        self.offer_at_a_price(offer, |_, _, _| true, take);
    }

    /// Does as [`offer`](Self::offer) does, for something that has a cost. `pay` is called as soon
    /// as it is chosen, and `take` unless an answer to [`Moment::Acts`] then cancels it.
    ///
    /// What was declared may be used up before its turn. `pay` then says false, and the fighter chooses again.
    #[inline(always)]
    pub fn offer_at_a_price<P: Task>(
        &mut self,
        mut offer: impl FnMut(D::Refs<'_>, &mut Offers<P>),
        mut pay: impl FnMut(D::Refs<'_>, &mut Fight, &mut P) -> bool,
        mut take: impl FnMut(D::Refs<'_>, &mut Fight, P, &[Seat]),
    ) {
        let Some((mut parts, fight)) = self.at(Cue::of(Moment::Choice)) else { return };
        let (mut taken, mut targets) = (None, Seats::new());
        if fight.wants_offers() {
            offer(
                D::refs(&mut parts),
                &mut Offers { fight, taken: &mut taken, targets: &mut targets },
            );
        } else if let Some(chosen) = fight.chosen_plan() {
            (taken, targets) = (Some(chosen.0), chosen.1);
        }
        let Some(mut plan) = taken else { return };
        fight.spend_turn();
        if fight.has_space() && !fight.is_paid_for() {
            match fight.get_in_range(&mut targets) {
                Approach::InRange => {}
                Approach::OnTheWay => {
                    return fight.put_off(Answer::Chosen, BoxedTask::new(plan), &targets);
                }
                Approach::OutOfRange => return,
            }
        }
        targets.first().into_iter().for_each(|&target| fight.face(target));
        if !fight.is_paid_for() {
            if !pay(D::refs(&mut parts), fight, &mut plan) {
                return fight.choose_again();
            } else if fight.is_act_watched() && fight.is_act() {
                return fight.await_answers(BoxedTask::new(plan), &targets);
            }
        }
        take(D::refs(&mut parts), fight, plan, &targets);
    }
}
