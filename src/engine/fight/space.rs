//! Where fighters are. The engine asks a [`Space`], and knows no map.

use std::any::Any;

use super::station::Caller;
use super::view::{Fight, Space, space_number, space_of};
use crate::engine::bout::{Among, Answer, Cause, Choosing, Circle, Moments, Offer, Presence};
use crate::engine::fighter::Slot;
use crate::engine::rulebook::{Formula, Nature};
use crate::engine::seat::{Seat, Seats, gather};
use crate::narration::{Figure, Picture};

/// How far a chosen offer has got.
pub(in crate::engine) enum Approach {
    InRange,
    /// It must wait for what its walk has queued.
    OnTheWay,
    OutOfRange,
}

impl<'g> Fight<'g> {
    /// Whether range matters. It does not once a fight is over.
    #[inline(always)]
    pub(in crate::engine) fn has_space(&self) -> bool {
        !self.setting.spaces.is_empty()
            && self.space().is_some()
            && self.bout.position.verdict.is_none()
    }

    pub(super) fn space(&self) -> Option<&'g dyn Space> {
        space_of(&self.setting.spaces, self.bout.position.clock.encounter).map(|space| &**space)
    }

    pub(in crate::engine) fn place_of(&self, seat: Seat) -> Option<u32> {
        self.space()?.place_of(self, seat)
    }

    /// Whichever rule asks, the space acts as one and the same, and for no item or status.
    fn ask_space<T>(&mut self, ask: impl FnOnce(&'g dyn Space, &mut Self) -> T) -> Option<T> {
        let (space, before) = (self.space()?, (self.caller, self.holder, self.other));
        (self.caller, self.holder) = (&Caller::ENGINE, 0);
        let answer = ask(space, self);
        (self.caller, self.holder, self.other) = before;
        Some(answer)
    }

    /// Does as the [`Space`] would have me do with a choice that came to nothing.
    pub(super) fn close_in(&mut self) {
        self.moment = Moments::CHOICE;
        self.ask_space(|space, fight| space.close_in(fight));
        self.moment = Moments::NONE;
    }

    /// Calls `act` with this fight's [`Space`], if that is an `S`.
    pub fn with_space<S: Space, T>(&mut self, act: impl FnOnce(&S, &mut Self) -> T) -> Option<T> {
        self.ask_space(|space, fight| Some(act((space as &dyn Any).downcast_ref()?, fight)))
            .flatten()
    }

    /// Counts a search through so many places towards the budget of exact odds and best play.
    #[inline]
    pub fn count_search(&mut self, places: usize) {
        /// A search of this many takes no longer than the rest of its step.
        const FREE: usize = 256;
        self.bout.record.bulk += places.saturating_sub(FREE) as u64 / 16;
    }

    /// In a large battle, calls `act` with an index that its [`Space`] keeps as a shortcut, and
    /// with each fighter that may have changed since the last call and whether it is still in the
    /// fight. The index is no state: at any time it may be a new one, for which everyone has changed.
    #[inline]
    pub fn with_index<I: Any + Default + Send + Sync, T>(
        &mut self,
        act: impl FnOnce(&mut I, &[(Seat, bool)], &Self) -> T,
    ) -> Option<T> {
        let (crowd, standing) = self.bout.attendance.indexed()?;
        let (mut index, mut changes) = crowd.space.take().unwrap_or_else(|| {
            (Box::new(I::default()), standing.iter().map(|&seat| (seat, true)).collect())
        });
        let answer = act(index.downcast_mut()?, &changes, self);
        changes.clear();
        self.bout.attendance.crowd.as_mut()?.space = Some((index, changes));
        Some(answer)
    }

    /// Counts me at a place of this fight's [`Space`], if anyone is counting.
    pub fn count_presence(&mut self, presence: Presence, place: u32) {
        if let Some(tally) = self.bout.record.tallies.get_mut(self.me.index())
            && let Some(space) =
                space_number(&self.setting.spaces, self.bout.position.clock.encounter)
        {
            tally.presences.entry((space as u32, place)).or_default()[presence as usize] += 1;
        }
    }

    /// Where everyone is, if this fight has a [`Space`]. After a narrated fight, it is where they were.
    pub fn picture(&self) -> Option<Picture> {
        let space = self.space()?;
        if self.bout.position.verdict.is_some() {
            return self.bout.record.picture.clone();
        }
        let figure = |seat| {
            let (name, place) = (self.who(seat).name().clone(), space.place_of(self, seat)?);
            Some(Figure { name, place, standing: self.is_standing(seat) })
        };
        let figures = self.fighters().filter_map(figure).collect();
        Some(Picture { ground: space.ground().clone(), figures })
    }

    /// Logs that, unless it is as it last was.
    #[cold]
    pub(super) fn draw_picture(&mut self) {
        let picture = self.picture();
        if std::mem::replace(&mut self.bout.record.picture, picture.clone()) != picture {
            picture.into_iter().for_each(|picture| self.log(|_| picture));
        }
    }

    /// A fighter's component that no rule changes: that of the last of its holders to have one.
    pub fn key<T: Any>(&self, seat: Seat) -> Option<&'g T> {
        let holders = self.kind(seat)?.holders.iter().enumerate().rev();
        let mut working = holders.filter(|(at, it)| self.is_in_use(seat, *at as u16, it.switch));
        working.find_map(|(_, holder)| match holder.slot::<T>()? {
            Slot::Fixed(value) => (&**value as &dyn Any).downcast_ref(),
            Slot::State(_) => None,
        })
    }

    /// Such a [`key`](Self::key) of each of a fighter's holders, at work or not.
    pub fn keys<T: Any>(&self, seat: Seat) -> impl Iterator<Item = &'g T> + use<'g, T> {
        let holders = self.kind(seat).into_iter().flat_map(|kind| &kind.holders);
        holders.filter_map(|holder| match holder.slot::<T>()? {
            Slot::Fixed(value) => (&**value as &dyn Any).downcast_ref(),
            Slot::State(_) => None,
        })
    }

    /// The [`attack_key`](Self::attack_key) of every attack that was loaded.
    pub fn attack_keys<T: Any>(&self) -> impl Iterator<Item = &'g T> + use<'g, T> {
        self.rulebook.attack_keys.iter().flatten().filter_map(|value| value.downcast_ref())
    }

    /// An attack's component, of a mechanic that is [for attacks](crate::extend::Mechanic::on_attacks).
    pub fn attack_key<T: Any>(&self, nature: Nature) -> Option<&'g T> {
        let at = self.rulebook.makeup(nature)?.keys.0.checked_sub(1)?;
        self.rulebook.attack_keys[at as usize].iter().find_map(|value| value.downcast_ref())
    }

    /// The nature of the blow under way, or else of the offer that is being considered.
    pub fn nature(&self) -> Nature {
        self.bout.now.nature
    }

    /// How far apart two fighters are. Where the other is nobody, it is the nearest enemy.
    pub(super) fn distance(&self, one: Seat, other: Seat) -> f64 {
        let Some(space) = self.space().filter(|_| self.member(one).is_some()) else { return 0.0 };
        if self.member(other).is_some() {
            return space.distance(self, one, other);
        }
        let enemies = self.roll_call().filter(|&seat| self.are_enemies(one, seat));
        enemies.map(|enemy| space.distance(self, one, enemy)).reduce(f64::min).unwrap_or(0.0)
    }

    /// Whether a fighter is within an offer's range. Without a [`Space`], everyone is.
    #[inline]
    pub fn is_in_range(&mut self, offer: &Offer, seat: Seat) -> bool {
        !self.has_space() || self.in_reach(offer, false, gather([seat])).len() == 1
    }

    /// Whether the step that a fighter is taking has it in an offer's range here, and not at its
    /// other end.
    pub fn is_crossing(&mut self, offer: &Offer, seat: Seat) -> bool {
        self.ask_space(|space, fight| space.is_crossing(fight, offer, seat)).unwrap_or(false)
    }

    fn in_reach(&mut self, offer: &Offer, may_move: bool, mut seats: Seats) -> Seats {
        self.ask_space(|space, fight| space.keep_in_reach(fight, offer, may_move, &mut seats));
        seats
    }

    /// As listed.
    fn enemies_in_reach(&mut self, offer: &Offer, may_move: bool) -> Seats {
        let seats = self.ask_space(|space, fight| space.enemies_in_reach(fight, offer, may_move));
        let mut seats = seats.unwrap_or_default();
        seats.sort_unstable_by_key(|&seat| self.bout.attendance.entry(seat).rank);
        seats
    }

    /// An offer, on only those of its candidates that I can get in range of.
    pub(super) fn confined(&mut self, offer: &Offer, may_move: bool) -> Offer {
        let mut offer = offer.clone();
        self.bout.now.nature = offer.nature;
        if self.has_candidates(&offer)
            && !matches!(offer.among, Among::Nobody | Among::Circle(Circle::Own))
        {
            let seats = if offer.among == Among::Enemies && self.cause() != Cause::Retaliation {
                self.enemies_in_reach(&offer, may_move)
            } else {
                self.in_reach(&offer, may_move, self.candidates(&offer))
            };
            offer.among = Among::These(seats, offer.among.are_friends());
        }
        offer
    }

    /// One moves for the sake of an offer by habit, or having declared it. Others choose their
    /// place first.
    fn may_move(&self) -> bool {
        let is_due = match &self.bout.now.choosing {
            Choosing::ByHabit => true,
            Choosing::Taking(decision, ..) => decision.answer == Some(Answer::Declared),
            _ => false,
        };
        is_due && self.cause() == Cause::Turn
    }

    /// Whether the policy `list` would take an offer. If so, `targets` has whom it would make for.
    #[inline(never)]
    pub(super) fn by_habit_in_space(&mut self, offer: &Offer, targets: &mut Seats) -> bool {
        let may_move = self.may_move();
        if offer.sequel().is_some_and(|attack| self.enemies_in_reach(&attack, may_move).is_empty())
        {
            return false;
        }
        let (prefer, mut offer) = (offer.prefer, self.confined(offer, may_move));
        if !self.has_candidates(&offer)
            || prefer != Formula::ONE && !self.narrow(&mut offer, prefer)
        {
            return false;
        }
        let (candidates, aimed) = (self.candidates(&offer), self.bout.now.aimed);
        if offer.aim.is_none() && candidates.contains(&aimed) {
            targets.push(aimed);
        } else if !candidates.is_empty() {
            targets.extend(self.pick_one(self.aim_for(&offer), candidates));
        }
        self.bout.now.intended = Some(offer);
        true
    }

    /// Goes to where the offer that I have taken is to be carried out, and settles its targets there.
    #[inline(never)]
    pub(in crate::engine) fn get_in_range(&mut self, targets: &mut Seats) -> Approach {
        let offer = self.taken_offer().filter(|offer| !offer.is_aside).cloned();
        let Some(offer) = offer else { return Approach::InRange };
        let (may_move, queued) = (self.may_move(), self.bout.position.agenda.len());
        if self.cause() == Cause::Turn {
            let sequel = offer.sequel().filter(|_| may_move);
            let (goal, target) = match &sequel {
                Some(attack) => (attack, self.enemy_to_approach(attack)),
                None => (&offer, targets.first().copied()),
            };
            self.ask_space(|space, fight| space.approach(fight, goal, target, may_move));
        }
        if self.bout.position.agenda.len() > queued {
            return Approach::OnTheWay;
        }
        self.target_in_space(&offer, targets);
        if targets.is_empty() && offer.among != Among::Nobody {
            return Approach::OutOfRange;
        }
        if let Some(&enemy) = targets.first().filter(|&&first| self.is_enemy(first)) {
            self.bout.now.aimed = enemy;
        }
        Approach::InRange
    }

    fn enemy_to_approach(&mut self, attack: &Offer) -> Option<Seat> {
        let enemies =
            Some(self.enemies_in_reach(attack, true)).filter(|seats| !seats.is_empty())?;
        self.pick_one(self.aim_for(attack), enemies)
    }

    /// Keeps those of `targets` who are in range of an offer, picks as many more as it takes, and
    /// adds whoever its area covers.
    #[inline(never)]
    pub(super) fn target_in_space(&mut self, whole: &Offer, targets: &mut Seats) {
        let offer = self.confined(whole, false);
        let mut rest =
            if self.has_candidates(&offer) { self.candidates(&offer) } else { Seats::new() };
        targets.retain(|target| rest.contains(target));
        rest.retain(|seat| !targets.contains(seat));
        match offer.targets {
            None => targets.extend(rest),
            Some(_) if rest.is_empty() => {}
            Some(1) if targets.is_empty() => {
                targets.extend(self.pick_one(self.aim_for(&offer), rest))
            }
            Some(wanted) => {
                let more = wanted.saturating_sub(targets.len() as u64);
                self.pick_each(self.aim_for(&offer), more, rest, targets);
            }
        }
        if !targets.is_empty() && self.space().is_some_and(|space| space.has_area(self, &offer)) {
            self.spread(whole, targets);
        }
    }

    fn spread(&mut self, offer: &Offer, targets: &mut Seats) {
        let listed = if let Among::These(seats, _) = &offer.among { &seats[..] } else { &[] };
        let is_admitted = |&seat: &Seat| match offer.circle {
            _ if listed.contains(&seat) => true,
            Some(circle) => self.is_in(circle, seat),
            None => self.is_standing(seat) && self.is_enemy(seat) == self.is_enemy(targets[0]),
        };
        let admitted = gather(self.fighters().filter(is_admitted));
        for centre in targets.clone() {
            let mut covered =
                gather(admitted.iter().copied().filter(|seat| !targets.contains(seat)));
            self.ask_space(|space, fight| space.keep_covered(fight, offer, centre, &mut covered));
            targets.extend(covered);
        }
    }
}
