//! The systems that hear of events, and queue the actions that those fire.

use super::firing::Firing;
use super::trigger::{Event, Trigger, Whose};
use super::{Actions, LENT_TURN, Pending, Readiness};
use crate::extend::*;

type Actors<'w, 's> = Rule<'w, 's, (&'static Actions, &'static Readiness)>;

/// Adds a system for each row: in this phase, this moment is this event, its own or another's.
macro_rules! listeners {
    ($mechanic:expr; $($phase:ident: $listen:ident $moment:ident as $event:ident;)*) => {
        $mechanic$(.system_for(
            listeners!(@$listen Event::$event).capability(),
            Phase::$phase,
            #[inline(always)] |mut actors: Actors| $listen(&mut actors, Moment::$moment, Event::$event),
        ))*
    };
    (@own $event:expr) => { $event.own() };
    (@anothers $event:expr) => { $event.of(Whose::Ally) };
}

/// Within a phase, they fire in this order.
pub(super) fn register(actions: Mechanic<Actions>) {
    listeners! { actions;
        Open: own FightStart as FightStart;
        Mourn: own LastWords as Out;
        Mourn: own FallenTurn as FallenTurn;
        Mourn: anothers LastWords as Out;
        Turn: anothers TurnStart as Turn;
        Brace: own Attacked as Attacked;
        Brace: anothers Attacked as Attacked;
        Parry: own Struck as Struck;
        Parry: anothers Struck as Struck;
        Provoke: own Acts as Acts;
        Provoke: own Hit as Hit;
        Provoke: own Hurt as Hurt;
        Provoke: own Damaged as Damaged;
        Provoke: own Miss as Miss;
        Provoke: own Dodge as Dodge;
        Provoke: anothers Acts as Acts;
        Provoke: anothers Hit as Hit;
        Provoke: anothers Hurt as Hurt;
        Provoke: anothers Damaged as Damaged;
        Provoke: anothers Miss as Miss;
        Provoke: anothers Dodge as Dodge;
        Provoke: anothers AnySummoned as Summoned;
    }
    .system_for(Event::Turn.own().capability(), Phase::Upkeep, on_upkeep)
    .system_for(Event::Rest.own().capability(), Phase::Close, on_rest)
    .system_for(Event::Leaves.of(Whose::Ally).capability(), Phase::Provoke, on_leaving)
    .system_for(Event::Enters.of(Whose::Ally).capability(), Phase::Provoke, on_arriving);
}

/// Registered before statuses and stuns, so that as a turn, a round or a fight ends actions fire while those
/// still last, and so that a status can end a stun before the turn is lost.
pub fn register_endings(rules: &mut Rules) {
    listeners! { rules.for_everyone("actions").transparent();
        Round: own RoundStart as RoundStart;
        Round: own RoundEnd as RoundEnd;
        End: own TurnEnd as TurnEnd;
        End: anothers TurnEnd as TurnEnd;
        Close: own FightEnd as EncounterEnd;
    }
    .system_for(LENT_TURN, Phase::Turn, on_stunned_turn);
}

#[inline(always)]
fn own(actors: &mut Actors, moment: Moment, event: Event) {
    actors.on(moment, |(actions, readiness), fight| {
        let firing = Firing::new(fired(event.own(), fight), fight.other());
        firing.queue(&actions.repertoire, readiness, fight);
    });
}

#[inline(always)]
fn anothers(actors: &mut Actors, moment: Moment, event: Event) {
    actors.on_any(moment, |(actions, readiness), fight| overhear(event, actions, readiness, fight));
}

fn overhear(event: Event, actions: &Actions, readiness: &Readiness, fight: &mut Fight) {
    let me = fight.me();
    let Some(named) = fight.other().filter(|&it| it != me && fight.is_standing(me)) else { return };
    let trigger = event.of(if fight.is_enemy(named) { Whose::Enemy } else { Whose::Ally });
    if trigger.whose == Whose::Ally
        && trigger.has_one_enemy()
        && let Some((attacker, target)) = fight.parties()
    {
        fight.face(if named == attacker { target } else { attacker });
    }
    let mut entries = actions.repertoire.reactions(trigger.bit(), 0);
    if event.is_a_step() && !entries.any(|entry| fight.is_crossing(&entry.offer, named)) {
        return;
    }
    Firing::new(fired(trigger, fight), Some(named)).queue(&actions.repertoire, readiness, fight);
}

/// The triggers that fire now that the moment of this one has come. A reaction's blow fires none.
#[inline(always)]
fn fired(trigger: Trigger, fight: &Fight) -> u64 {
    if !trigger.event.is_hostile() {
        return trigger.bit();
    }
    let sets_off = fight.cause() != Cause::Reaction || fight.chains();
    let Some((attacker, target)) = fight.parties().filter(|_| sets_off) else { return 0 };
    let kills = trigger.event == Event::Hit && fight.is_harmful() && !fight.is_standing(target);
    u64::from(fight.are_enemies(attacker, target)) * trigger.bit()
        + u64::from(kills) * Event::Kill.of(trigger.whose).bit()
}

/// Whether a status has fired its `turn` actions ahead of this turn's upkeep.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Early(bool);

const TURN: Firing = Firing::new(Event::Turn.own().bit(), None);

/// The stunned have no upkeep, so their statuses fire just before the stun is judged.
fn on_stunned_turn(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::TurnStart, |(actions, readiness), fight| {
        let listens = actions.repertoire.triggers & Event::Turn.own().bit() != 0;
        readiness.1 = Early(listens && fight.is_lent() && fight.is(fight.me(), Flag::Stunned));
        if readiness.1.0 {
            fight.queue(Pending::Firing(TURN));
        }
    });
}

fn on_upkeep(mut actors: Actors) {
    actors.on(Moment::Upkeep, |(actions, readiness), fight| {
        if !readiness.1.0 {
            TURN.queue(&actions.repertoire, readiness, fight);
        }
    });
}

fn on_rest(mut actors: Actors) {
    actors.on_named(NamedMoment::REST, |(actions, readiness), fight| {
        Firing::new(Event::Rest.own().bit(), None).queue(&actions.repertoire, readiness, fight);
    });
}

fn on_leaving(mut actors: Actors) {
    actors.on_any_named(NamedMoment::LEAVING, |(actions, readiness), fight| {
        overhear(Event::Leaves, actions, readiness, fight);
    });
}

fn on_arriving(mut actors: Actors) {
    actors.on_any_named(NamedMoment::ARRIVED, |(actions, readiness), fight| {
        overhear(Event::Enters, actions, readiness, fight);
    });
}
