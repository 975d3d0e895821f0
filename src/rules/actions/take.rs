//! Taking an action. It is considered first, and only then is anything spent.

use std::ops::DerefMut;

use super::candidates::{Setting, candidates};
use super::events::{Parried, Rolled};
use super::repertoire::{Entry, Listed, Repertoire};
use super::sequel::Sequel;
use super::{Pending, Readiness};
use crate::extend::*;

const ONE: Formula = Formula::constant(1.0);

/// How an action that can be taken would go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    pub entry: u32,
    /// It is meant for one target, and so aims again if that one is out.
    is_single: bool,
    /// The other party to the event that fired it, or fired the action that it follows.
    party: Option<Seat>,
    /// Few actions have any of this.
    worked_out: Option<Box<WorkedOut>>,
}

/// What an action's formulas came to before it was carried out.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct WorkedOut {
    /// Those of its costs that are no plain numbers.
    costs: Vec<Formula>,
    locals: Locals,
    parried: Option<Amount>,
}

impl Plan {
    #[cold]
    fn work_out_cost(&mut self, formula: Formula, fight: &mut Fight) -> f64 {
        let cost = fight.eval(formula);
        self.worked_out.get_or_insert_default().costs.push(Formula::constant(cost));
        cost
    }
}

/// If an action can be taken now, given a candidate, hands `then` the offer that says on whom.
#[inline(always)]
pub(super) fn consider<'g, F: DerefMut<Target = Fight<'g>>>(
    entry: &Entry,
    readiness: &Readiness,
    setting: Setting,
    fight: &mut F,
    then: impl FnOnce(&mut F, &Offer, Plan),
) {
    let action = &entry.action;
    if !entry.is_ready(readiness, fight) {
        return;
    }
    fight.regard(&entry.attack);
    let mut plan = Plan {
        entry: entry.index,
        is_single: entry.is_single,
        party: setting.party,
        worked_out: None,
    };
    if !action.cost.is_empty() && !can_pay(entry, &mut plan, fight) {
        return;
    }
    let mut tailored;
    let offer = if entry.is_ready_made && !fight.reads_target(action.when) {
        // A condition may roll dice, which it must not do for an action that has no target.
        if action.when != ONE && !(fight.has_candidates(&entry.offer) && fight.holds(action.when)) {
            return;
        }
        &entry.offer
    } else {
        tailored = candidates(entry, setting, fight);
        let Some(is_single) = tailor(entry, &mut tailored, fight) else { return };
        plan.is_single = is_single;
        &tailored
    };
    then(fight, offer, plan);
}

#[inline(always)]
fn can_pay(entry: &Entry, plan: &mut Plan, fight: &mut Fight) -> bool {
    for (&stat, &formula) in &entry.action.cost {
        let cost = formula.number().unwrap_or_else(|| plan.work_out_cost(formula, fight));
        if !Fight::reaches(fight.stat(fight.me(), stat), cost) {
            return false;
        }
    }
    true
}

/// Has an offer keep the candidates that an action can be taken on. If there are any, says whether
/// it is meant for one.
#[inline(never)]
fn tailor(entry: &Entry, offer: &mut Offer, fight: &mut Fight) -> Option<bool> {
    let (action, filters) = (&entry.action, fight.reads_target(entry.action.when));
    if !fight.has_candidates(offer) || !filters && !fight.holds(action.when) {
        return None;
    }
    let wanted = action.targets.filter(|_| entry.counts_targets).map(|it| fight.count(it));
    if wanted.is_some() && !entry.target.is_given() {
        *offer = offer.clone().targets(wanted);
    }
    let is_allowed = if filters { fight.narrow(offer, action.when) } else { wanted != Some(0) };
    is_allowed.then_some(entry.is_single || wanted == Some(1))
}

/// Takes an action that is no choice, if it can be. True if it could.
pub(super) fn attempt(
    entry: &Entry,
    readiness: &mut Readiness,
    setting: Setting,
    fight: &mut Fight,
    afterwards: impl FnOnce(&mut Fight, &Readiness),
) -> bool {
    let mut found = None;
    consider(entry, readiness, setting, &mut &mut *fight, |fight, offer, plan| {
        found = fight.has_candidates(offer).then(|| (plan, fight.pick_targets(offer)));
    });
    found
        .as_mut()
        .is_some_and(|(plan, targets)| fire(entry, (plan, targets), readiness, fight, afterwards))
}

/// Whether an `optional` action could fire, on whom, and whether the policy `list` would have it.
pub(super) fn weigh(
    entry: &Entry,
    readiness: &Readiness,
    setting: Setting,
    fight: &mut Fight,
) -> Option<(Plan, Vec<Seat>, bool)> {
    let mut found = None;
    consider(entry, readiness, setting, &mut &mut *fight, |fight, offer, plan| {
        if fight.has_candidates(offer) {
            let mut preferred = offer.clone();
            let is_preferred = fight.narrow(&mut preferred, entry.action.prefer);
            let targets = fight.pick_targets(if is_preferred { &preferred } else { offer });
            found = (!targets.is_empty()).then(|| (plan, targets.to_vec(), is_preferred));
        }
    });
    found
}

/// Pays for an action that is no choice, and carries it out. False if it has no target.
#[inline(always)]
pub(super) fn fire(
    entry: &Entry,
    (plan, targets): (&mut Plan, &[Seat]),
    readiness: &mut Readiness,
    fight: &mut Fight,
    afterwards: impl FnOnce(&mut Fight, &Readiness),
) -> bool {
    let Some(&foremost) = targets.first() else { return false };
    fight.face(foremost);
    pay(entry, plan, readiness, fight);
    carry_out(entry, plan, targets, fight, |fight| afterwards(fight, readiness));
    true
}

/// Works out its `let`, with the other party as its target, and spends what it costs.
#[inline(always)]
pub(super) fn pay(entry: &Entry, plan: &mut Plan, readiness: &mut Readiness, fight: &mut Fight) {
    if entry.has_overheads {
        pay_overheads(entry, plan, readiness, fight);
    }
}

fn pay_overheads(entry: &Entry, plan: &mut Plan, readiness: &mut Readiness, fight: &mut Fight) {
    let action = &entry.action;
    fight.regard(&entry.attack);
    if action.lets.is_some() || entry.listed != Listed::Actions {
        let locals = fight.bind(action.lets);
        if locals != Locals::default() {
            plan.worked_out.get_or_insert_default().locals = locals;
        }
    }
    if let Some(taken) = action.damage_taken {
        plan.worked_out.get_or_insert_default().parried = Some(fight.amount(taken));
    }
    if let Some(ready) = entry.limit.and_then(|at| readiness.0.get_mut(at)) {
        ready.uses.as_mut().map(Count::spend);
        ready.wait = action.cooldown.map_or(0, |cooldown| fight.count(cooldown) + 1);
    }
    let mut worked_out =
        plan.worked_out.iter().flat_map(|it| &it.costs).filter_map(|cost| cost.number());
    for (&stat, cost) in &action.cost {
        let cost = cost.number().or_else(|| worked_out.next()).unwrap_or(0.0);
        fight.gain(fight.me(), Attribute::Stat(stat), -cost);
    }
}

/// Strikes the first blow of an action that is paid for, and queues the rest. What `afterwards`
/// queues comes when the action and all that follows from it are over.
#[inline]
pub(super) fn carry_out(
    entry: &Entry,
    plan: &Plan,
    targets: &[Seat],
    fight: &mut Fight,
    afterwards: impl FnOnce(&mut Fight),
) {
    let (action, Some(&foremost)) = (&entry.action, targets.first()) else { return };
    let (none, worked_out) = (Locals::default(), plan.worked_out.as_deref());
    let locals = worked_out.map_or(&none, |it| &it.locals);
    if let Some(lets) = action.lets {
        fight.recall(locals);
        Rolled::log(action, lets, fight);
    }
    fight.regard(&entry.attack);
    let first = match targets {
        [only] if action.times == ONE => Some(*only),
        _ => queue_volleys(entry, (targets, plan.is_single && targets.len() == 1), locals, fight),
    };
    if entry.has_sequel {
        fight.face(foremost);
        let sequel = Sequel::new(entry, plan.party, locals.clone(), fight);
        fight.queue(sequel);
    } else if action.again.is_some() {
        queue_repeat(entry, fight);
    }
    afterwards(fight);
    if first.is_none() {
        fight.exert(entry.attack);
    }
    let is_in_vain = first.is_some_and(|target| {
        fight.face(target);
        !strike(entry, &entry.attack, fight)
    });
    if let Some(to) = worked_out.and_then(|it| it.parried).filter(|_| !is_in_vain)
        && let Some(from) = fight.set_incoming_damage(to).filter(|&from| from != to)
    {
        fight.log(|fight| Parried { name: fight.who(fight.me()), from, to });
    }
}

/// For an action that is always taken `again`, and has nothing else to follow it.
fn queue_repeat(entry: &Entry, fight: &mut Fight) {
    let is_a_choice = entry.listed == Listed::Actions && entry.trigger.is_none();
    // Only a stun could keep it from a choice that it is able to make.
    if is_a_choice && fight.cause() == Cause::Turn && !fight.anyone_can(Capability::STUN) {
        fight.choose_again();
    } else {
        fight.queue(Pending::Again(entry.index));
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
    match action.damage_taken {
        None => fight.attempt(action.hit, action.chance, entry.damage),
        Some(_) => fight.attempt_at_once(action.hit, action.chance, entry.damage),
    }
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
        let may_strike = |&at: &Seat| at == fight.me() || !fight.is_benched(fight.me());
        let target = fight.other().filter(|at| entry.can_go_on(fight) && may_strike(at));
        let Some(target) = target else { return };
        fight.recall(&self.locals);
        fight.regard(&entry.attack);
        let is_there = fight.is_standing(target) || entry.raises || target == fight.me();
        if !is_there || self.is_single && !fight.is_in_range(&entry.offer, target) {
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
    let (mut offer, when) = (candidates(entry, Setting::default(), fight), entry.action.when);
    let has_any = fight.has_candidates(&offer)
        && (!fight.reads_target(when) || fight.narrow(&mut offer, when));
    has_any.then(|| fight.pick_targets(&offer).into_iter().next()).flatten()
}
