//! Taking an action. It is checked first, and only then is anything spent.

use smallvec::{SmallVec, smallvec};

use super::action::{Action, Target, Trigger};
use super::{Actions, Ready};
use crate::extend::*;

type Seats = SmallVec<[Seat; 8]>;

/// How an action that can be taken would go.
pub(super) struct Plan {
    targets: Seats,
    costs: SmallVec<[f64; 2]>,
    /// It was meant for one target, and so aims again if that one is out.
    single: bool,
}

/// Whether the action can be taken now. `other` is the provoker, or the other party to a trigger.
pub(super) fn check(
    action: &Action,
    ready: &Ready,
    other: Option<Seat>,
    fight: &mut Fight,
) -> Option<Plan> {
    if !ready.is_ready() {
        return None;
    }
    let mut costs = SmallVec::new();
    for (&stat, &cost) in &action.cost {
        let cost = fight.eval(cost);
        // Three costs of 0.1 are covered by 0.3, though not quite in binary.
        if fight.stat(fight.me(), stat) < cost - 1e-9 {
            return None;
        }
        costs.push(cost);
    }
    let mut candidates = candidates(action, other, fight)?;
    if !fight.reads_target(action.when) && !fight.holds(action.when) {
        return None;
    }
    let wanted = action.targets.map(|targets| fight.count(targets));
    let targets = pick(action, &mut candidates, wanted, fight);
    (!targets.is_empty()).then_some(Plan { targets, costs, single: wanted == Some(1) })
}

enum Candidates {
    /// Every standing enemy, left unlisted since most actions never need the list.
    Enemies,
    These(Seats),
}

/// `None` if there are none.
fn candidates(action: &Action, other: Option<Seat>, fight: &Fight) -> Option<Candidates> {
    let bound = fight.cause() == Cause::Retaliation
        || matches!(action.on, Some(Trigger::Hit | Trigger::Hurt));
    let seats: Seats = match action.target {
        Target::Enemy if !bound => return (!fight.is_decided()).then_some(Candidates::Enemies),
        Target::Enemy => other.into_iter().filter(|&seat| fight.is_standing(seat)).collect(),
        Target::Ally => fight.allies().filter(|&seat| fight.is_standing(seat)).collect(),
        Target::FallenAlly => fight.allies().filter(|&seat| !fight.is_standing(seat)).collect(),
        Target::Own => smallvec![fight.me()],
    };
    (!seats.is_empty()).then_some(Candidates::These(seats))
}

/// Up to `wanted` different targets, or all.
fn pick(
    action: &Action,
    candidates: &mut Candidates,
    wanted: Option<u64>,
    fight: &mut Fight,
) -> Seats {
    let filters = fight.reads_target(action.when);
    let mut seats = match candidates {
        Candidates::Enemies if !filters && action.aim.is_none() && wanted == Some(1) => {
            return fight.aim().into_iter().collect();
        }
        Candidates::Enemies => fight.enemies().collect(),
        Candidates::These(seats) => std::mem::take(seats),
    };
    if filters {
        seats.retain(|seat| {
            fight.face(*seat);
            fight.holds(action.when)
        });
    }
    let Some(wanted) = wanted else { return seats };
    let usual = if action.target == Target::Enemy { fight.own_aim() } else { Aim::Weakest };
    let aim = action.aim.unwrap_or(usual);
    let next = |_| match seats.len() {
        1 => seats.pop(),
        _ => fight.choose(aim, &seats).map(|at| seats.remove(at)),
    };
    (0..wanted).map_while(next).collect()
}

/// A run of blows at one target, as the note of a task.
#[derive(Clone, Copy)]
struct Volley {
    action: u32,
    blows: u32,
    single: bool,
}

impl Volley {
    /// Queues the blows at the other party.
    fn queue(self, fight: &mut Fight) {
        if self.blows > 0 {
            fight.later::<Self>([self.action, self.blows << 1 | u32::from(self.single)]);
        }
    }
}

/// Spends what the action costs and strikes its first blow. `then` can queue what follows its last.
pub(super) fn commit(
    action: &Action,
    index: u32,
    ready: &mut Ready,
    plan: Plan,
    fight: &mut Fight,
    then: impl FnOnce(&mut Fight),
) {
    fight.spend_turn();
    ready.uses.as_mut().map(Count::spend);
    ready.wait = action.cooldown.map_or(0, |cooldown| fight.count(cooldown) + 1);
    for (&stat, cost) in action.cost.keys().zip(plan.costs) {
        fight.gain(fight.me(), Attribute::Stat(stat), -cost);
    }
    let mut first = None;
    for target in plan.targets {
        fight.face(target);
        let mut blows = fight.count(action.times).min(u64::from(u32::MAX >> 1)) as u32;
        if first.is_none() && blows > 0 {
            first = Some(target);
            blows -= 1;
        }
        Volley { action: index, blows, single: plan.single }.queue(fight);
    }
    then(fight);
    if let Some(target) = first {
        fight.face(target);
        strike(action, index, false, fight);
    }
}

pub(super) fn strike_again(mut actors: Rule<&Actions>) {
    actors.resume::<Volley>(|actions, fight, [index, rest]| {
        let (action, single) = (&actions.0[index as usize], rest & 1 == 1);
        let Some(target) = fight.other().filter(|_| fight.is_standing(fight.me())) else { return };
        if !fight.is_standing(target) && action.target != Target::FallenAlly {
            let Some(mut others) = candidates(action, None, fight).filter(|_| single) else {
                return;
            };
            let Some(next) = pick(action, &mut others, Some(1), fight).pop() else { return };
            fight.face(next);
        }
        Volley { action: index, blows: (rest >> 1) - 1, single }.queue(fight);
        strike(action, index, true, fight);
    });
}

fn strike(action: &Action, index: u32, repeat: bool, fight: &mut Fight) {
    if !fight.swing(Attack::action(action.name, index).reveals(action.reveals).repeats(repeat)) {
        return;
    }
    if let Some(roll) = action.roll {
        let roll = fight.eval(roll);
        fight.set_roll(roll);
    }
    let lands = fight.holds(action.hit) && {
        let chance = fight.eval(action.chance);
        fight.dice().chance(chance)
    };
    if lands {
        let damage = action.damage.map(|damage| fight.amount(damage));
        fight.land(damage);
        action.apply.iter().for_each(|&status| fight.inflict(status));
    } else {
        fight.miss();
    }
}
