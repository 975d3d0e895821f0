//! Taking an action. It is considered first, and only then is anything spent.

use std::ops::DerefMut;

use serde::Serialize;

use super::action::Target;

use super::repertoire::{Entry, Repertoire};
use super::{Pending, Readiness};
use crate::extend::*;

const ONE: Formula = Formula::constant(1.0);

/// What those of an action's costs that are no plain numbers came to.
type Costs = Vec<Formula>;

/// How an action that can be taken would go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    entry: u32,
    costs: Costs,
    /// It is meant for one target, and so aims again if that one is out.
    is_single: bool,
    /// The other party to the event that fired it, or fired the action that it follows.
    party: Option<Seat>,
}

/// If an action can be taken now, given a candidate, hands `then` the offer that says on whom. `same` is whom
/// `target = "same"` means.
#[inline(always)]
pub(super) fn consider<'g, F: DerefMut<Target = Fight<'g>>>(
    entry: &Entry,
    readiness: &Readiness,
    same: &[Seat],
    fight: &mut F,
    then: impl FnOnce(&mut F, &Offer, Plan),
) {
    let action = &entry.action;
    if !entry.is_ready(readiness) {
        return;
    }
    let mut plan =
        Plan { entry: entry.index, costs: Costs::default(), is_single: true, party: None };
    if !action.cost.is_empty() && !can_pay(entry, &mut plan.costs, fight) {
        return;
    }
    let tailored;
    let offer = if entry.is_ready_made && !fight.reads_target(action.when) {
        // A condition may roll dice, which it must not do for an action that has no target.
        if action.when != ONE && !(fight.has_candidates(&entry.offer) && fight.holds(action.when)) {
            return;
        }
        &entry.offer
    } else {
        let Some(found) = tailor(entry, same, fight) else { return };
        (tailored, plan.is_single) = found;
        &tailored
    };
    then(fight, offer, plan);
}

#[inline(always)]
fn can_pay(entry: &Entry, costs: &mut Costs, fight: &mut Fight) -> bool {
    entry.action.cost.iter().all(|(&stat, &formula)| {
        let cost = fight.eval(formula);
        if formula.number().is_none() {
            costs.push(Formula::constant(cost));
        }
        Fight::reaches(fight.stat(fight.me(), stat), cost)
    })
}

/// The offer of an action whose targets take working out, and whether it is meant for one.
#[inline(never)]
fn tailor(entry: &Entry, same: &[Seat], fight: &mut Fight) -> Option<(Offer, bool)> {
    let (action, offer) = (&entry.action, candidates(entry, same, fight));
    let filters = fight.reads_target(action.when);
    if !fight.has_candidates(&offer) || !filters && !fight.holds(action.when) {
        return None;
    }
    let wanted = action.targets.map(|targets| fight.count(targets));
    let mut offer = offer.targets(wanted.filter(|_| action.target != Target::Same));
    let is_allowed =
        if filters { fight.narrow(&mut offer, action.when) } else { wanted != Some(0) };
    is_allowed.then_some((offer, wanted == Some(1)))
}

/// The action, offered on all its candidates.
#[inline]
fn candidates(entry: &Entry, same: &[Seat], fight: &Fight) -> Offer {
    let is_same = entry.action.target == Target::Same;
    let is_in_reach = |seat: &Seat| fight.is_standing(*seat) || is_same && entry.raises;
    if is_same || entry.has_one_enemy {
        entry.offer.clone().among(same.iter().copied().filter(is_in_reach))
    } else {
        entry.offer.clone()
    }
}

/// Takes an action that is no choice, if it can be. True if it could.
pub(super) fn attempt(
    (repertoire, entry): (&Repertoire, &Entry),
    readiness: &mut Readiness,
    (party, same): (Option<Seat>, &[Seat]),
    fight: &mut Fight,
    afterwards: impl FnOnce(&mut Fight, &Readiness),
) -> bool {
    let same = if entry.has_one_enemy { party.as_slice() } else { same };
    let mut found = None;
    consider(entry, readiness, same, &mut &mut *fight, |fight, offer, plan| {
        found = fight
            .has_candidates(offer)
            .then(|| (Plan { party, ..plan }, fight.pick_targets(offer)));
    });
    let Some((plan, targets)) = found.filter(|found| !found.1.as_ref().is_empty()) else {
        return false;
    };
    commit(repertoire, readiness, plan, targets.as_ref(), fight, afterwards);
    true
}

/// Spends what an action costs and strikes its first blow. What `afterwards` queues comes when the
/// action and all that follows from it are over.
#[inline]
pub(super) fn commit(
    repertoire: &Repertoire,
    readiness: &mut Readiness,
    plan: Plan,
    targets: &[Seat],
    fight: &mut Fight,
    afterwards: impl FnOnce(&mut Fight, &Readiness),
) {
    let entry = &repertoire.entries[plan.entry as usize];
    let (action, Some(&foremost)) = (&entry.action, targets.first()) else { return };
    fight.face(foremost);
    let mut parried = None;
    let mut locals = Locals::default();
    if entry.has_overheads {
        if action.lets.is_some() || entry.is_follower {
            locals = fight.bind(action.lets);
        }
        parried = action.damage_taken.map(|taken| fight.amount(taken));
        pay(entry, &plan.costs, readiness, fight);
    }

    let first = match targets {
        [only] if action.times == ONE => Some(*only),
        _ => queue_volleys(entry, (targets, plan.is_single), &locals, fight),
    };
    if !entry.followers.is_empty() || action.again.is_some() {
        fight.face(foremost);
        let sequel = Sequel {
            entry: entry.index,
            next: entry.followers.start,
            landed: Vec::new(),
            party: plan.party,
            locals,
        };
        fight.queue(Pending::Sequel(sequel));
    }
    afterwards(fight, readiness);
    if first.is_none() {
        fight.exert(entry.attack);
    }
    let is_in_vain = first.is_some_and(|target| {
        fight.face(target);
        !strike(entry, &entry.attack, fight)
    });
    if let Some(to) = parried.filter(|_| !is_in_vain)
        && let Some(from) = fight.set_incoming_damage(to).filter(|&from| from != to)
    {
        fight.log(|fight| Parried { name: fight.who(fight.me()), from, to });
    }
}

/// Queues all its blows but the first, and returns whom that is at.
fn queue_volleys(
    entry: &Entry,
    (targets, is_single): (&[Seat], bool),
    locals: &Locals,
    fight: &mut Fight,
) -> Option<Seat> {
    let mut first = None;
    for &target in targets {
        fight.face(target);
        let mut blows = fight.count(entry.action.times);
        if first.is_none() && blows > 0 {
            (first, blows) = (Some(target), blows - 1);
        }
        if blows > 0 {
            let locals = locals.clone();
            fight.queue(Pending::Volley(Volley { entry: entry.index, blows, is_single, locals }));
        }
    }
    first
}

fn pay(entry: &Entry, costs: &[Formula], readiness: &mut Readiness, fight: &mut Fight) {
    if let Some(ready) = entry.limit.and_then(|at| readiness.0.get_mut(at)) {
        ready.uses.as_mut().map(Count::spend);
        ready.wait = entry.action.cooldown.map_or(0, |cooldown| fight.count(cooldown) + 1);
    }
    let mut worked_out = costs.iter().filter_map(|cost| cost.number());
    for (&stat, cost) in &entry.action.cost {
        let cost = cost.number().or_else(|| worked_out.next()).unwrap_or(0.0);
        fight.gain(fight.me(), Attribute::Stat(stat), -cost);
    }
}

/// One blow at the other party. False if it missed.
fn strike(entry: &Entry, attack: &Attack, fight: &mut Fight) -> bool {
    let action = &entry.action;
    if !fight.swing(*attack) {
        return true;
    }
    if let Some(roll) = action.roll {
        let roll = fight.eval(roll);
        fight.set_roll(roll);
    }
    action.remove.iter().for_each(|&status| fight.afflict(status, None));
    action.apply.iter().for_each(|&(status, stacks)| fight.afflict(status, Some(stacks)));
    fight.attempt(action.hit, action.chance, action.damage)
}

/// The blows that are still to come at one target.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Volley {
    entry: u32,
    blows: u64,
    is_single: bool,
    locals: Locals,
}

impl Volley {
    pub fn go_on(self, repertoire: &Repertoire, fight: &mut Fight) {
        let entry = &repertoire.entries[self.entry as usize];
        let Some(target) = fight.other().filter(|_| entry.can_go_on(fight)) else { return };
        fight.recall(&self.locals);
        if !(fight.is_standing(target) || entry.raises || target == fight.me()) {
            let Some(next) = self.is_single.then(|| aim_again(entry, fight)).flatten() else {
                return;
            };
            fight.face(next);
        }
        if self.blows > 1 {
            fight.queue(Pending::Volley(Self { blows: self.blows - 1, ..self }));
        }
        strike(entry, &entry.attack.repeats(true), fight);
    }
}

fn aim_again(entry: &Entry, fight: &mut Fight) -> Option<Seat> {
    let (mut offer, when) = (candidates(entry, &[], fight), entry.action.when);
    let has_any = fight.has_candidates(&offer)
        && (!fight.reads_target(when) || fight.narrow(&mut offer, when));
    has_any.then(|| fight.pick_targets(&offer).into_iter().next()).flatten()
}

/// What comes after an action's blows: its `then`, and its `again`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sequel {
    entry: u32,
    /// The first of its followers that has not had its chance.
    next: u32,
    pub landed: Vec<Seat>,
    party: Option<Seat>,
    locals: Locals,
}

impl Sequel {
    /// That of the action of mine that was the last to begin.
    pub fn queued<'f>(fight: &'f mut Fight) -> Option<&'f mut Self> {
        fight.queued(
            |pending| if let Pending::Sequel(sequel) = pending { Some(sequel) } else { None },
        )
    }

    pub fn go_on(self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
        let (entry, foremost) = (&repertoire.entries[self.entry as usize], fight.other());
        if !entry.can_go_on(fight) {
            return;
        }
        let face_foremost =
            |fight: &mut Fight| foremost.into_iter().for_each(|seat| fight.face(seat));
        fight.recall(&self.locals);
        for follower in &repertoire.entries[self.next as usize..entry.followers.end as usize] {
            let next = follower.index + 1;
            let go_on = |fight: &mut Fight, _: &Readiness| {
                if next < entry.followers.end
                    || entry.action.again.or(follower.action.again).is_some()
                {
                    face_foremost(fight);
                    fight.queue(Pending::Sequel(Self { next, ..self.clone() }));
                }
            };
            if attempt((repertoire, follower), readiness, (self.party, &self.landed), fight, go_on)
            {
                return;
            }
        }
        face_foremost(fight);
        if entry.action.again.is_some_and(|again| fight.holds(again)) {
            repeat(entry, fight);
        }
    }
}

/// Goes back to wherever an action was taken from.
fn repeat(entry: &Entry, fight: &mut Fight) {
    if entry.is_follower {
        Sequel::queued(fight).into_iter().for_each(|leader| leader.next = entry.index);
    } else if entry.trigger.is_some() {
        let firing =
            fight.queued(|pending| if let Pending::Firing(it) = pending { Some(it) } else { None });
        firing.into_iter().for_each(|firing| firing.go_back_to(entry));
    } else if !fight.is(fight.me(), Flag::Stunned) {
        fight.choose_again();
    }
}

/// An action's own `damage_taken` has changed the blow that is coming in.
#[derive(Serialize)]
struct Parried {
    name: Who,
    from: Amount,
    to: Amount,
}

impl Narrate for Parried {
    const TYPE: &'static str = "parry";

    fn narrate(&self, voice: Voice) -> String {
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} the coming blow from {from} into {to}", self.name.does("turn", "turns"))
    }
}
