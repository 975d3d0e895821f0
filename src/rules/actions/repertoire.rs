//! One holder's actions in a flat list, with what follows from how they are nested.

use std::ops::Range;

use super::action::Action;

use super::target::Target;
use super::trigger::{Event, Trigger, Whose};
use super::{
    ACTOR_EFFECTS, CHOICES, COOLDOWNS, LENT_TURN, LIMITS, OPTIONS, Readiness, SEVERAL,
    TARGET_EFFECTS,
};
use crate::extend::*;

#[derive(Default)]
pub(super) struct Repertoire {
    /// The actions as listed, and then those inside them.
    pub entries: Vec<Entry>,
    /// Which of them are chosen on a turn.
    choices: Vec<u32>,
    /// Which of them are fired by events, each with its trigger's bit; and all those bits.
    reactions: Vec<(u32, u64)>,
    pub triggers: u64,
}

/// Where an action is listed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listed {
    Actions,
    OnHit,
    Then,
}

pub(super) struct Entry {
    /// Without those inside it, which have entries of their own.
    pub action: Action,
    pub index: u32,
    pub listed: Listed,
    /// The event that fires it, or the action that it follows from.
    pub trigger: Option<Trigger>,
    /// The entries in its `on_hit`, and in its `then`.
    pub riders: Range<u32>,
    pub followers: Range<u32>,

    pub attack: Attack,
    pub damage: Option<Formula>,
    pub target: Target,
    /// Whose side its targets are on.
    side: Side,
    /// Whether its targets may be out, and its healing then brings them back.
    pub raises: bool,
    /// Whether it is meant for one target, if that is known.
    pub is_single: bool,
    /// Whether it is aimed at the enemy in a blow, and can pick no other.
    pub has_one_enemy: bool,
    /// What it is offered as, whether that has its candidates, and whether it also has how many.
    pub offer: Offer,
    pub is_in_a_circle: bool,
    pub is_ready_made: bool,
    /// Whether its `targets` must be worked out each time, and may come to none.
    pub counts_targets: bool,

    /// Its place in the [`Readiness`], if it has `uses` or a `cooldown`.
    pub limit: Option<usize>,
    /// Whether it has anything to work out or to spend as it is taken.
    pub has_overheads: bool,

    /// Whether anything that comes after its blows needs to know how it began.
    pub has_sequel: bool,
    /// Whether anything in its `then` is for those that it landed on.
    pub marks_targets: bool,
    /// If anything inside it is for its target's neighbours: whether the fallen count as such.
    pub looks_beside: Option<bool>,
    /// Whether it can read the `roll` of an action that it is inside.
    inherits_roll: bool,
}

impl Entry {
    fn new(
        action: &Action,
        index: usize,
        inside: Option<(Listed, &Self)>,
        linker: &mut Linker,
    ) -> Self {
        let (listed, leader) = inside.map_or((Listed::Actions, None), |it| (it.0, Some(it.1)));
        let trigger = leader.map_or(action.on, |leader| leader.trigger);
        let usual = if listed == Listed::OnHit { Target::Same } else { Target::Enemy };
        let target = action.target.unwrap_or(usual);
        let (side, raises) = Self::side(target, trigger, leader);

        let is_save =
            action.tags.iter().any(|&tag| linker.name(tag).as_str().eq_ignore_ascii_case("save"));
        let attack = Attack::action(action.name, index as u32)
            .reveals(action.reveals)
            .with_effects(action.affects_its_target() || action.affects_its_actor())
            .of_type(action.damage_type)
            .of_nature(linker.nature(&action.tags, action.damage_type, action.parts(), action.keys))
            .resistible(is_save || action.damage.is_none() && !action.apply.is_empty())
            .quiet(action.quiet);
        // Of those ahead or behind, the nearest come first.
        let aim =
            action.aim.or((target.is_a_neighbour() && target.is_friendly()).then_some(Aim::First));
        let offer = Offer::attack(attack)
            .aim(aim)
            .prefer(action.prefer)
            .weight(action.weight)
            .priority(action.priority.unwrap_or_default())
            .at_hand(leader.is_some() && target.is_given())
            .takes_the_fallen(raises || action.fallen)
            .outlasts_cancelling(action.is_one_of_several());
        let adds_the_fallen =
            action.fallen && !matches!(target, Target::Own | Target::FallenAlly | Target::Bench);
        let circle = target.offer(offer.clone()).filter(|_| !adds_the_fallen);
        let has_one_enemy = target == Target::Enemy && trigger.is_some_and(Trigger::has_one_enemy);
        let written = |targets: Formula| targets.number().map(Fight::as_count).filter(|&it| it > 0);
        let counts_targets = action.targets.is_some_and(|targets| written(targets).is_none());
        let wanted = action.targets.map(|targets| written(targets).unwrap_or(1));
        let is_single = wanted == Some(1) && !counts_targets;
        let is_ready_made = circle.is_some() && !counts_targets && !has_one_enemy;

        let inner = || action.on_hit.iter().chain(&action.then);
        let beside = inner().filter(|inner| inner.target == Some(Target::Beside));
        Self {
            action: Action { then: Vec::new(), on_hit: Vec::new(), ..action.clone() },
            index: index as u32,
            listed,
            trigger,
            riders: 0..0,
            followers: 0..0,
            attack,
            damage: action.damage.as_ref().and_then(Damage::whole),
            target,
            side,
            raises: raises || action.fallen,
            is_single,
            has_one_enemy,
            is_in_a_circle: circle.is_some(),
            is_ready_made,
            offer: circle.unwrap_or(offer).targets(wanted.filter(|_| !target.is_given())),
            counts_targets,
            limit: None,
            has_overheads: leader.is_some()
                || action.lets.is_some()
                || action.damage_taken.is_some()
                || action.uses.is_some()
                || action.cooldown.is_some()
                || !action.cost.is_empty(),

            has_sequel: inner().next().is_some()
                || action.again.is_some_and(|again| again.number() != Some(1.0)),
            marks_targets: action.marks_targets(),
            looks_beside: beside.map(|inner| inner.fallen).max(),
            inherits_roll: leader.is_some_and(|leader| {
                leader.inherits_roll || listed == Listed::OnHit && leader.action.roll.is_some()
            }),
        }
    }

    /// Whose side its targets are on, and whether they may be out.
    fn side(target: Target, trigger: Option<Trigger>, leader: Option<&Self>) -> (Side, bool) {
        match (target, leader) {
            (Target::Enemy, _) => (Side::Enemies, false),
            (Target::FallenEnemy, _) => (Side::Enemies, true),
            (Target::Ally, _) => (Side::Allies, false),
            (Target::OtherAlly | Target::AllyAhead | Target::AllyBehind, _) => {
                (Side::OtherAllies, false)
            }
            (Target::FallenAlly | Target::Bench, _) => (Side::Allies, true),
            (Target::Anyone, _) => (Side::Anyone, false),
            (Target::Own, _) => (Side::Own, trigger.is_some_and(Trigger::is_for_the_fallen)),
            (Target::Same, Some(leader)) => (leader.side, leader.raises),
            (Target::Beside, Some(leader)) => match leader.side {
                Side::Own | Side::OtherAllies => (Side::Allies, false),
                side => (side, false),
            },
            (Target::Same | Target::Beside, None) => (
                trigger.and_then(Trigger::side_of_same).unwrap_or(Side::Enemies),
                trigger.is_some_and(|on| on.event == Event::Out && on.whose != Whose::Own),
            ),
        }
    }

    /// What is declared as a round begins need only be ready when its turn has.
    #[inline]
    pub fn is_ready(&self, readiness: &Readiness, fight: &Fight) -> bool {
        let ready = self.limit.and_then(|at| readiness.0.get(at));
        ready.is_none_or(|ready| {
            (ready.wait == 0 || ready.wait == 1 && fight.is_declaring())
                && ready.uses.is_none_or(|uses| uses.left() > 0)
        })
    }

    /// Whether its actor is in a state to go on with it. One who has just left for the bench is.
    #[inline]
    pub fn can_go_on(&self, fight: &Fight) -> bool {
        fight.can_act(fight.me())
            || fight.is_benched(fight.me())
            || self.trigger.is_some_and(Trigger::is_for_the_fallen)
    }

    /// Whether it is out of reach of one who waits on the bench as the fight starts.
    #[inline]
    pub fn is_barred_by_bench(&self, fight: &Fight) -> bool {
        self.trigger.is_some_and(|on| on.event == Event::FightStart)
            && self.side != Side::Own
            && fight.is_benched(fight.me())
    }

    /// Refuses keys that make no sense where it is listed.
    fn check_place(&self, linker: &mut Linker) {
        let (name, is_inside) = (linker.name(self.action.name), self.listed != Listed::Actions);
        if is_inside && self.action.on.is_some() {
            let list = if self.listed == Listed::Then { "a `then`" } else { "an `on_hit`" };
            let problem = format!("`{name}` is in {list}, and so cannot have an `on`");
            linker.refuse(problem, "list it among the `actions`");
        }
        if self.target == Target::Same
            && !is_inside
            && self.trigger.and_then(Trigger::side_of_same).is_none()
        {
            let hint =
                "\"same\" is for an action in a `then`, or one with an `on` such as \"ally out\"";
            linker.refuse(format!("`{name}` has nobody for `target = \"same\"` to mean"), hint);
        }
        if self.target == Target::Beside && !is_inside {
            let hint = "put it in the `then` or the `on_hit` of the action whose target that is";
            linker.refuse(format!("`{name}` has no target to be \"beside\""), hint);
        }
        if self.action.cancel && self.trigger.is_none_or(|on| on.event != Event::Acts) {
            linker.refuse(
                format!("`{name}` has nothing to `cancel`"),
                "give it `on = \"enemy acts\"`",
            );
        }
    }

    /// Tells the linker what it is able to do. `action` is the whole of it, as written.
    fn declare(&self, action: &Action, linker: &mut Linker) {
        let goes_by_the_list = !self.is_single
            || !action.summon.is_empty()
            || action.aim.is_none() && self.target.is_friendly()
            || self.target.is_a_neighbour()
            || self.trigger.is_some_and(Trigger::is_for_everyone);
        let reaches_the_fallen = matches!(self.target, Target::FallenAlly | Target::FallenEnemy)
            || action.fallen
            || action.on == Some(Event::FallenTurn.own());
        let capabilities = [
            (CHOICES, self.trigger.is_none()),
            (LIMITS, self.limit.is_some()),
            (OPTIONS, action.optional),
            (SEVERAL, action.is_one_of_several()),
            (LENT_TURN, action.on == Some(Event::Turn.own()) && linker.is_lending()),
            (COOLDOWNS, action.cooldown.is_some()),
            (TARGET_EFFECTS, action.affects_its_target()),
            (ACTOR_EFFECTS, action.affects_its_actor()),
            (Capability::STIR, self.side != Side::Enemies && action.may_stir()),
            (Capability::TELL_APART, goes_by_the_list),
            (Capability::PRIORITY, action.priority.is_some()),
            (Capability::REACH_THE_FALLEN, reaches_the_fallen),
        ];
        capabilities.into_iter().filter(|one| one.1).for_each(|one| linker.can(one.0));
        action.on.into_iter().for_each(|trigger| linker.can(trigger.capability()));
        match action.on.map(|on| on.event) {
            Some(Event::Leaves) => linker.can(Capability::HEED_LEAVING),
            Some(Event::Enters) => linker.can(Capability::HEED_ARRIVING),
            _ => {}
        }
        action.aim.into_iter().for_each(|aim| linker.aims(aim));
        let is_choice = self.trigger.is_none() && self.listed == Listed::Actions;
        if is_choice || !action.cost.is_empty() {
            linker.charges(self.attack, &action.cost);
        }
        if is_choice { linker.offers(self.attack) } else { linker.lists(self.attack) }
    }
}

impl Repertoire {
    pub fn new(written: &[Named<Action>], linker: &mut Linker) -> Self {
        let mut sources: Vec<&Action> = written.iter().map(|action| &**action).collect();
        let mut entries: Vec<Entry> =
            sources.iter().enumerate().map(|(at, one)| Entry::new(one, at, None, linker)).collect();
        let (mut next, mut limits) = (0, 0..);
        while let Some(&action) = sources.get(next) {
            let [riders, followers] =
                [(Listed::OnHit, &action.on_hit), (Listed::Then, &action.then)].map(
                    |(listed, list)| {
                        let first = entries.len() as u32;
                        for inner in list {
                            entries.push(Entry::new(
                                inner,
                                entries.len(),
                                Some((listed, &entries[next])),
                                linker,
                            ));
                            sources.push(inner);
                        }
                        first..entries.len() as u32
                    },
                );
            let last_attack = (entries[followers.start as usize..].iter())
                .rfind(|follower| follower.target == Target::Enemy)
                .map(|follower| follower.offer.nature());
            let entry = &mut entries[next];
            if entry.target == Target::Own {
                entry.offer = entry.offer.clone().leading_to(last_attack);
            }
            (entry.riders, entry.followers) = (riders, followers);
            entry.limit = (action.uses.is_some() || action.cooldown.is_some())
                .then(|| limits.next())
                .flatten();
            next += 1;
        }
        for (entry, action) in entries.iter().zip(sources) {
            entry.check_place(linker);
            entry.action.assign_scopes((entry.side, entry.trigger), entry.inherits_roll, linker);
            entry.declare(action, linker);
        }
        let choices = (0..).zip(written).filter(|one| one.1.on.is_none()).map(|one| one.0);
        let reactions: Vec<_> =
            (0..).zip(written).filter_map(|(at, action)| Some((at, action.on?.bit()))).collect();
        let triggers = reactions.iter().fold(0, |bits, reaction| bits | reaction.1);
        Self { entries, choices: choices.collect(), reactions, triggers }
    }

    #[inline]
    pub fn choices(&self) -> impl Iterator<Item = &Entry> {
        self.choices.iter().map(|&at| &self.entries[at as usize])
    }

    /// Those that one of `triggers` fires, from the entry `from` on.
    #[inline]
    pub fn reactions(&self, triggers: u64, from: u32) -> impl Iterator<Item = &Entry> {
        let fired =
            self.reactions.iter().filter(move |(at, bit)| *at >= from && bit & triggers != 0);
        fired.map(|reaction| &self.entries[reaction.0 as usize])
    }

    /// The action whose blow is under way, if it is one of these.
    #[inline]
    pub fn under_way(&self, fight: &Fight) -> Option<&Entry> {
        self.entries.get(fight.my_blow()? as usize)
    }
}
