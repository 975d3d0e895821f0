//! How a fighter picks among candidates.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::view::Fight;
use crate::base::paper;
use crate::engine::bout::{Among, Bout, Cause, Circle, Offer};
use crate::engine::fighter::Aim;
use crate::engine::rulebook::Formula;
use crate::engine::seat::{Seat, Seats, gather, only};
use crate::formula::Stat;

impl Fight<'_> {
    /// My own `aim`.
    #[inline]
    pub fn own_aim(&self) -> Aim {
        let kind = self.kind.filter(|_| !self.bout.format.brawl);
        kind.map(|kind| kind.aim).unwrap_or_default()
    }

    /// The enemy that I attack in this step, who becomes the [other party](Self::other): the
    /// provoker in a retaliation, and otherwise whom my policy or my `aim` picks. Asking again draws
    /// no more dice.
    #[inline(always)]
    pub fn aim(&mut self) -> Option<Seat> {
        let step = &self.bout.now.step;
        let acting = self.me == step.actor;
        let target = if acting && step.cause == Cause::Retaliation {
            Some(step.target).filter(|&provoker| self.is_standing(provoker))?
        } else if acting && self.bout.now.aimed != Seat::NOBODY {
            self.bout.now.aimed
        } else {
            self.pick_enemy(self.own_aim())?
        };
        if acting {
            self.bout.now.aimed = target;
        }
        self.other = target;
        Some(target)
    }

    /// Whom [`pick_one`](Self::pick_one) would pick among all enemies. As a shortcut, it does not
    /// list them where that can be told from the roll.
    #[inline(never)]
    fn pick_enemy(&mut self, aim: Aim) -> Option<Seat> {
        let Bout { attendance, dice, format, .. } = &mut self.bout;
        if !format.takes_shortcuts || format.brawl || self.rulebook.taunt.is_some() {
            return self.pick_among_enemies(aim);
        }
        let needs_search = attendance.is_mixed() || !matches!(aim, Aim::Random | Aim::First);
        let team = attendance.entry(self.me).team;
        let count = attendance.standing().len() - attendance.strength(team);
        let index = match aim {
            _ if attendance.crowd.is_some() && needs_search => return self.pick_among_enemies(aim),
            _ if count <= 1 => 0,
            _ if attendance.anyone_hides() => return self.pick_among_enemies(aim),
            Aim::Random => dice.pick(count),
            Aim::First => 0,
            Aim::Weakest => return self.least_enemy(team, 1),
            Aim::Strongest => return self.least_enemy(team, -1),
            Aim::Nearest | Aim::Highest(_) => return self.pick_among_enemies(aim),
        };
        attendance.enemy(team, index)
    }

    #[inline(never)]
    pub(super) fn pick_among_enemies(&mut self, aim: Aim) -> Option<Seat> {
        if self.bout.attendance.crowd.is_some()
            && let Some(picked) = self.pick_in_crowd(aim, 1)
        {
            return picked.first().copied();
        }
        self.pick_one(aim, gather(self.enemies()))
    }

    /// The first enemy of a team whose health, times `sign`, is the least.
    #[inline(never)]
    fn least_enemy(&self, team: u32, sign: i64) -> Option<Seat> {
        let (members, mut found, mut least) = (&self.bout.members[..], None, i64::MAX);
        for member in
            self.roll_call().map(|seat| &members[seat.index()]).filter(|it| it.team != team)
        {
            let health = member.health.current.hundredths() * sign;
            if health < least {
                (found, least) = (Some(member.seat), health);
            }
        }
        found
    }

    /// The target of something that has just one.
    #[inline(always)]
    pub(super) fn pick_one(&mut self, aim: Aim, mut candidates: Seats) -> Option<Seat> {
        self.heed_taunts(&mut candidates);
        match candidates[..] {
            [seat] => Some(seat),
            _ => self.choose(aim, &candidates).map(|at| candidates[at]),
        }
    }

    /// Drops the other enemies, if any in sight among the candidates taunts.
    #[inline(always)]
    pub(super) fn heed_taunts(&mut self, candidates: &mut Seats) {
        if let Some(taunt) = self.rulebook.taunt.filter(|_| candidates.len() > 1) {
            self.keep_taunters(taunt, candidates);
        }
    }

    fn keep_taunters(&mut self, taunt: Stat, candidates: &mut Seats) {
        let (mut left, mut any_taunts) = (Seats::new(), false);
        for &seat in &*candidates {
            if !self.is_enemy(seat) {
                left.push(seat);
            } else if !self.is_hidden(seat) && self.value(seat, taunt) != 0.0 {
                left.push(seat);
                any_taunts = true;
            }
        }
        if any_taunts {
            *candidates = left;
        }
    }

    /// The index of the candidate that `aim` picks. A hidden enemy is picked only if all are.
    pub fn choose(&mut self, aim: Aim, candidates: &[Seat]) -> Option<usize> {
        let is_seen = |&seat: &Seat| !(self.is_hidden(seat) && self.is_enemy(seat));
        if !self.bout.attendance.anyone_hides() || !candidates.iter().any(is_seen) {
            return self.choose_in_sight(aim, candidates);
        }
        let seen = candidates.iter().copied().enumerate().filter(|it| is_seen(&it.1));
        let (places, seen): (SmallVec<[usize; 8]>, Seats) = seen.unzip();
        self.choose_in_sight(aim, &seen).map(|at| places[at])
    }

    fn choose_in_sight(&mut self, aim: Aim, candidates: &[Seat]) -> Option<usize> {
        let mut places = 0..candidates.len();
        match aim {
            Aim::Random => places.nth(self.dice().pick(candidates.len())),
            Aim::First => places.next(),
            Aim::Weakest => places.min_by_key(|&at| self.health(candidates[at])),
            Aim::Strongest => places.min_by_key(|&at| -self.health(candidates[at])),
            Aim::Nearest => places.min_by_key(|&at| self.distance(self.me, candidates[at]) as u64),
            Aim::Highest(formula) => self.highest(formula, candidates),
        }
    }

    /// One of the candidates for whom a formula is highest, evenly.
    fn highest(&mut self, formula: Formula, candidates: &[Seat]) -> Option<usize> {
        let (other, mut best, mut tied) = (self.other, 0.0, SmallVec::<[usize; 8]>::new());
        for (at, &seat) in candidates.iter().enumerate() {
            self.other = seat;
            let score = self.eval(formula);
            let order = if at == 0 { Ordering::Greater } else { paper::compare(score, best) };
            if order.is_gt() {
                best = score;
                tied.clear();
            }
            if order.is_ge() {
                tied.push(at);
            }
        }
        self.other = other;
        tied.get(self.dice().pick(tied.len())).copied()
    }

    /// Whether an offer has anyone to be taken on.
    #[inline(always)]
    pub fn has_candidates(&self, offer: &Offer) -> bool {
        let any = match &offer.among {
            Among::Nobody => true,
            Among::Enemies if self.cause() == Cause::Retaliation => self.has_provoker(),
            Among::Enemies => self.bout.position.verdict.is_none() && self.has_enemies(),
            Among::Circle(Circle::Own) => true,
            Among::Circle(circle) => self.anyone_is_in(*circle),
            Among::These(seats, _) => !seats.is_empty(),
        };
        any && offer.targets != Some(0)
    }

    #[inline(never)]
    fn has_provoker(&self) -> bool {
        // One who duels itself is its own enemy, in either seat.
        let provoker = self.bout.now.step.target;
        self.is_standing(provoker)
            && (self.is_enemy(provoker) || self.bout.members[provoker.index()].twin.is_some())
    }

    #[inline(never)]
    fn anyone_is_in(&self, circle: Circle) -> bool {
        let are_all_up = self.bout.attendance.standing().len() == self.bout.position.lineup.len()
            && self.bout.position.falling.is_empty();
        match circle {
            Circle::FallenAllies if are_all_up => false,
            Circle::Allies | Circle::Everyone if self.is_standing(self.me) => true,
            _ => self.circle(circle).next().is_some(),
        }
    }

    /// Those in a circle other than my own, as listed.
    #[inline(always)]
    fn circle(&self, circle: Circle) -> impl Iterator<Item = Seat> {
        let (members, team) = (&self.bout.members[..], self.bout.attendance.entry(self.me).team);
        self.bout.position.lineup.iter().copied().filter(
            #[inline(always)]
            move |&seat| {
                (circle == Circle::Everyone || members[seat.index()].team == team)
                    && self.is_in(circle, seat)
            },
        )
    }

    #[inline(always)]
    pub(super) fn is_in(&self, circle: Circle, seat: Seat) -> bool {
        let (team, member) =
            (self.bout.attendance.entry(self.me).team, &self.bout.members[seat.index()]);
        let is_in = match circle {
            Circle::Own => seat == self.me,
            Circle::Everyone => member.is_first_seat(),
            Circle::Bench => {
                return member.team == team && self.is_benched(seat) && !member.health.is_out();
            }
            Circle::Allies => member.team == team,
            Circle::OtherAllies | Circle::FallenAllies => member.team == team && seat != self.me,
        };
        is_in
            && match circle {
                Circle::FallenAllies => !(self.is_standing(seat) || self.is_benched(seat)),
                _ => self.is_standing(seat),
            }
    }

    pub(super) fn candidates(&self, offer: &Offer) -> Seats {
        match &offer.among {
            Among::Nobody => Seats::new(),
            Among::Enemies if self.cause() == Cause::Retaliation => only(self.bout.now.step.target),
            Among::Enemies => gather(self.enemies()),
            Among::Circle(Circle::Own) => only(self.me),
            Among::Circle(circle) => gather(self.circle(*circle)),
            Among::These(seats, _) => Seats::from_slice(seats),
        }
    }

    /// Whether a condition allows an offer. One that reads `target` is tried on each candidate, and
    /// the offer keeps those that pass.
    #[inline]
    pub fn narrow(&mut self, offer: &mut Offer, condition: Formula) -> bool {
        if !self.reads_target(condition) || matches!(offer.among, Among::Nobody) {
            return self.holds(condition);
        }
        let mut passed = Seats::new();
        for &seat in &self.candidates(offer)[..] {
            self.face(seat);
            if self.holds(condition) {
                passed.push(seat);
            }
        }
        offer.among = Among::These(passed, offer.among.are_friends());
        self.has_candidates(offer)
    }

    /// The targets of an offer, picked by its own aim or else by my habit, among those in range.
    #[inline(always)]
    pub fn pick_targets(&mut self, offer: &Offer) -> Seats {
        let mut targets = Seats::new();
        if self.has_space() {
            self.target_in_space(offer, &mut targets);
        } else {
            self.pick_into(offer, &mut targets);
        }
        targets
    }

    #[inline(always)]
    pub(super) fn targets_of(&mut self, offer: &Offer) -> Seats {
        let mut targets = Seats::new();
        self.pick_into(offer, &mut targets);
        targets
    }

    #[inline(always)]
    pub(super) fn pick_into(&mut self, offer: &Offer, targets: &mut Seats) {
        if offer.is_plain_attack() {
            self.aim().into_iter().for_each(|target| *targets = only(target));
        } else if let (Among::Circle(Circle::Own), None | Some(1..)) = (&offer.among, offer.targets)
        {
            *targets = only(self.me);
        } else {
            self.pick_several(offer, targets);
        }
    }

    #[inline]
    pub(super) fn aim_for(&self, offer: &Offer) -> Aim {
        offer.aim.unwrap_or_else(|| match offer.circle {
            Some(Circle::Bench) => Aim::First,
            _ if offer.among.are_friends() => Aim::Weakest,
            _ => self.own_aim(),
        })
    }

    fn pick_several(&mut self, offer: &Offer, targets: &mut Seats) {
        let aim = self.aim_for(offer);
        let is_any_enemy =
            matches!(offer.among, Among::Enemies) && self.cause() != Cause::Retaliation;
        match offer.targets {
            Some(1) if is_any_enemy => {
                self.pick_enemy(aim).into_iter().for_each(|target| *targets = only(target));
            }
            Some(1..)
                if let Among::These(seats, _) = &offer.among
                    && let [seat] = seats[..] =>
            {
                *targets = only(seat);
            }
            Some(wanted)
                if let Among::Circle(circle) = offer.among
                    && self.bout.attendance.crowd.is_some()
                    && let Some(picked) = self.pick_allies_in_crowd(aim, wanted, circle) =>
            {
                *targets = picked;
            }
            Some(1) => targets.extend(self.pick_one(aim, self.candidates(offer))),
            None => *targets = self.candidates(offer),
            Some(wanted) if is_any_enemy && let Some(picked) = self.pick_in_crowd(aim, wanted) => {
                *targets = picked;
            }
            Some(wanted) => self.pick_each(aim, wanted, self.candidates(offer), targets),
        }
    }

    /// Picks so many of `seats`, one after another.
    pub(super) fn pick_each(&mut self, aim: Aim, wanted: u64, mut seats: Seats, into: &mut Seats) {
        into.extend((0..wanted).map_while(|_| match seats.len() {
            1 => seats.pop(),
            _ => self.choose(aim, &seats).map(|at| seats.remove(at)),
        }));
    }
}
