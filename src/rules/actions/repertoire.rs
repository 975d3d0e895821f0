//! One holder's actions in a flat list, with what follows from how they are nested.

use std::ops::Range;

use super::action::{Action, Target, Trigger};

use super::{ACTOR_EFFECTS, CHOICES, COOLDOWNS, LENT_TURN, LIMITS, Readiness, TARGET_EFFECTS};
use crate::extend::*;

#[derive(Default)]
pub(super) struct Repertoire {
    /// The actions as listed, and then those of their `then`s.
    pub entries: Vec<Entry>,
    /// Which of them are chosen on a turn.
    choices: Vec<u32>,
    /// Which of them are fired by events, and a bit for each of those events.
    reactions: Vec<u32>,
    pub triggers: u32,
}

pub(super) struct Entry {
    pub action: Action,
    pub index: u32,
    pub attack: Attack,
    /// What it is offered as, and whether that is all there is to say about its targets.
    pub offer: Offer,
    pub is_ready_made: bool,
    /// Whether it is meant for one target, if that is known.
    pub is_single: bool,
    /// Whether it is aimed at the other party to a blow, and can pick no other enemy.
    pub has_one_enemy: bool,
    /// Whether it has anything to work out or to spend as it is taken.
    pub has_overheads: bool,
    /// Whether it does more to a target than its damage and its statuses.
    pub has_effects: bool,
    /// Its place in the [`Readiness`], if it has `uses` or a `cooldown`.
    pub limit: Option<usize>,
    /// Whether it is in another action's `then`, and the entries in its own.
    pub is_follower: bool,
    pub followers: Range<u32>,
    /// Whether any of those is for everyone that it landed on.
    pub marks_targets: bool,
    /// The event that fires it, or the action that it follows from.
    pub trigger: Option<Trigger>,
    /// Whose side its targets are on.
    pub side: Side,
    /// Whether its targets may be out, and its healing then brings them back.
    pub raises: bool,
}

impl Entry {
    fn new(action: &Action, index: usize, leader: Option<&Self>) -> Self {
        let trigger = leader.map_or(action.on, |leader| leader.trigger);
        let (side, raises) = match (action.target, leader) {
            (Target::Enemy, _) => (Side::Enemies, false),
            (Target::Ally, _) => (Side::Allies, false),
            (Target::OtherAlly, _) => (Side::OtherAllies, false),
            (Target::FallenAlly, _) => (Side::Allies, true),
            (Target::Anyone, _) => (Side::Anyone, false),
            (Target::Own, _) => (Side::Own, trigger.is_some_and(Trigger::is_for_the_fallen)),
            (Target::Same, Some(leader)) => (leader.side, leader.raises),
            (Target::Same, None) => match trigger {
                Some(Trigger::AllyOut) => (Side::OtherAllies, true),
                Some(Trigger::EnemyOut) => (Side::Enemies, true),
                Some(Trigger::AllyHurt | Trigger::AllySummoned) => (Side::OtherAllies, false),
                _ => (Side::Enemies, false),
            },
        };
        let attack = Attack::action(action.name, index as u32)
            .reveals(action.reveals)
            .of_type(action.damage_type)
            .quiet(action.quiet);
        let offer =
            Offer::attack(attack).aim(action.aim).prefer(action.prefer).weight(action.weight);
        let offer = match action.target {
            Target::Enemy | Target::Same => offer,
            Target::Own => offer.within(Circle::Own),
            Target::Ally => offer.within(Circle::Allies),
            Target::OtherAlly => offer.within(Circle::OtherAllies),
            Target::FallenAlly => offer.within(Circle::FallenAllies),
            Target::Anyone => offer.within(Circle::Everyone),
        };
        let has_one_enemy =
            action.target == Target::Enemy && trigger.is_some_and(Trigger::has_one_enemy);
        let is_single = action.targets.and_then(Formula::number) == Some(1.0);
        Self {
            is_ready_made: is_single && action.target != Target::Same && !has_one_enemy,
            is_single,
            has_one_enemy,
            has_effects: action.heal.is_some() || !action.gain.is_empty() || !action.set.is_empty(),
            has_overheads: leader.is_some()
                || action.lets.is_some()
                || action.damage_taken.is_some()
                || action.uses.is_some()
                || action.cooldown.is_some()
                || !action.cost.is_empty(),
            action: Action { then: Vec::new(), ..action.clone() },
            index: index as u32,
            attack,
            offer,
            limit: None,
            is_follower: leader.is_some(),
            followers: 0..0,
            marks_targets: action.then.iter().any(|follower| follower.target == Target::Same),
            trigger,
            side,
            raises,
        }
    }

    #[inline]
    pub fn is_ready(&self, readiness: &Readiness) -> bool {
        let ready = self.limit.and_then(|at| readiness.0.get(at));
        ready.is_none_or(|ready| ready.wait == 0 && ready.uses.is_none_or(|uses| uses.left() > 0))
    }

    /// Whether its actor is in a state to go on with it.
    #[inline]
    pub fn can_go_on(&self, fight: &Fight) -> bool {
        fight.can_act(fight.me()) || self.trigger.is_some_and(Trigger::is_for_the_fallen)
    }

    /// Tells the linker what it is able to do.
    fn declare(&self, linker: &mut Linker) {
        let action = &self.action;
        let goes_by_the_list = !self.is_single
            || !action.summon.is_empty()
            || action.aim.is_none() && action.target.is_friendly()
            || self.trigger.is_some_and(Trigger::is_for_everyone);
        let capabilities = [
            (CHOICES, self.trigger.is_none()),
            (LIMITS, self.limit.is_some()),
            (LENT_TURN, action.on == Some(Trigger::Turn) && linker.is_lending()),
            (COOLDOWNS, action.cooldown.is_some()),
            (TARGET_EFFECTS, self.has_effects || self.marks_targets),
            (
                ACTOR_EFFECTS,
                action.drain.is_some() || action.recoil.is_some() || !action.summon.is_empty(),
            ),
            (Capability::TELL_APART, goes_by_the_list),
            (
                Capability::REACH_THE_FALLEN,
                action.target == Target::FallenAlly || action.on == Some(Trigger::FallenTurn),
            ),
        ];
        capabilities.into_iter().filter(|one| one.1).for_each(|one| linker.can(one.0));
        action.on.into_iter().for_each(|trigger| linker.can(trigger.capability()));
        action.aim.into_iter().for_each(|aim| linker.aims(aim));
        if self.trigger.is_none() && !self.is_follower {
            linker.offers(self.attack)
        } else {
            linker.lists(self.attack)
        }
    }
}

impl Repertoire {
    pub fn new(written: &[Named<Action>], linker: &mut Linker) -> Self {
        let mut sources: Vec<&Action> = written.iter().map(|action| &**action).collect();
        let mut entries: Vec<Entry> =
            sources.iter().enumerate().map(|(at, one)| Entry::new(one, at, None)).collect();
        let (mut next, mut limits) = (0, 0..);
        while let Some(&action) = sources.get(next) {
            let first = entries.len() as u32;
            for follower in &action.then {
                entries.push(Entry::new(follower, entries.len(), Some(&entries[next])));
                sources.push(follower);
            }
            entries[next].followers = first..entries.len() as u32;
            entries[next].limit = (action.uses.is_some() || action.cooldown.is_some())
                .then(|| limits.next())
                .flatten();
            next += 1;
        }
        for entry in &entries {
            entry.action.check_place(entry.is_follower, linker);
            entry.action.assign_scopes(entry.side, entry.trigger, linker);
            entry.declare(linker);
        }
        let (reactions, choices) =
            (0..written.len() as u32).partition(|&at| written[at as usize].on.is_some());
        let triggers =
            written.iter().filter_map(|action| action.on).fold(0, |bits, on| bits | on.bit());
        Self { entries, choices, reactions, triggers }
    }

    #[inline]
    pub fn choices(&self) -> impl Iterator<Item = &Entry> {
        self.choices.iter().map(|&at| &self.entries[at as usize])
    }

    /// Those that one of `triggers` fires, from the entry `from` on.
    #[inline]
    pub fn reactions(&self, triggers: u32, from: u32) -> impl Iterator<Item = &Entry> {
        let reactions = self
            .reactions
            .iter()
            .filter(move |&&at| at >= from)
            .map(|&at| &self.entries[at as usize]);
        reactions.filter(move |entry| entry.action.on.is_some_and(|on| on.bit() & triggers != 0))
    }

    /// The action whose blow is under way, if it is one of these.
    #[inline]
    pub fn under_way(&self, fight: &Fight) -> Option<&Entry> {
        self.entries.get(fight.my_blow()? as usize)
    }
}
