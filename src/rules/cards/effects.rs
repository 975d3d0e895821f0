//! What an action does with cards.

use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::deck::{Cards, DISCARDS, HAND, Kind, count};
use super::events::{Dealt, Way};
use super::hand::Hand;
use crate::extend::*;

/// Some action draws, discards or adds cards.
pub(super) const EFFECTS: Capability = Capability::new("effects on cards");

/// Some action has its actor choose what to discard.
pub(super) const DISCARDING: Capability = Capability::new("discarding");

/// Which card an action is, if playing it puts it among the discards.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Card {
    name: Label,
    #[serde(skip)]
    kind: Kind,
}

impl Card {
    pub fn link(&mut self, linker: &mut Linker) {
        self.kind = Kind::new(self.name, linker);
    }
}

/// Whether a card is gone for the fight once it is played.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Exhaust(#[expect(dead_code, reason = "the loader reads it")] bool);

/// How many cards the actor draws, once, hit or miss.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Draw(Formula);

impl Draw {
    pub fn link(&mut self, linker: &mut Linker) {
        linker.can(EFFECTS);
    }
}

/// How many cards the actor then discards. Its policy chooses them.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Discard(Formula);

impl Discard {
    pub fn link(&mut self, linker: &mut Linker) {
        linker.can(EFFECTS);
        linker.can(DISCARDING);
    }
}

/// Cards for the target's discards, until the fight ends.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct AddCards {
    written: Counted<Label>,
    #[serde(skip)]
    kinds: Vec<Kind>,
}

impl AddCards {
    pub fn link(&mut self, linker: &mut Linker) {
        self.kinds = self.written.iter().map(|card| Kind::new(card.0, linker)).collect();
        linker.can(EFFECTS);
    }
}

/// The task of discarding a card of the kind at some place, if one is chosen, and then so many more.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Discarding {
    chosen: Option<usize>,
    more: u64,
}

pub(super) fn take_effect(mut everyone: Rule<&Combatant>) {
    let is_no_attack = |fight: &Fight| !fight.other().is_some_and(|target| fight.is_enemy(target));
    everyone.on(Moment::Hit, |_, fight| add_cards(fight));
    // An attack on one who hides neither hits nor misses.
    everyone.on(Moment::Attack, |_, fight| draw_and_discard(fight));
    for moment in [Moment::Hit, Moment::Miss] {
        everyone.on(moment, |_, fight| {
            if is_no_attack(fight) {
                draw_and_discard(fight);
            }
        });
    }
}

fn add_cards(fight: &mut Fight) {
    let Some((added, target)) = fight.attack_key::<AddCards>(fight.nature()).zip(fight.other())
    else {
        return;
    };
    let Some(cards) = fight.key::<Cards>(target) else { return };
    for (card, kind) in added.written.iter().zip(&added.kinds) {
        if let count @ 1.. = fight.count(card.1) {
            fight.as_fighter(target, |fight| {
                cards.put(kind, DISCARDS, count as f64, fight);
                cards.check_size(fight);
            });
            fight.log(|fight| Dealt {
                name: fight.who(target),
                way: Way::Added,
                cards: vec![(fight.name(kind.name), count as u32)],
            });
        }
    }
}

fn draw_and_discard(fight: &mut Fight) {
    let (me, nature) = (fight.me(), fight.nature());
    let (draw, discard) = (fight.attack_key::<Draw>(nature), fight.attack_key::<Discard>(nature));
    if !fight.is_first_blow() || draw.is_none() && discard.is_none() {
        return;
    }
    let Some((cards, hand)) = fight.key::<Cards>(me).zip(fight.key::<Hand>(me)) else { return };
    if let Some(Draw(wanted)) = draw {
        let played = fight.attack_key::<Card>(nature).map(|card| &card.kind);
        hand.draw(cards, fight.count(*wanted), played, fight);
    }
    if let Some(Discard(wanted)) = discard {
        let more = fight.count(*wanted);
        fight.queue(Discarding { chosen: None, more });
    }
}

pub(super) fn go_on(mut players: Rule<&Cards>) {
    players.take_up(|cards, fight, Discarding { chosen, more }| {
        if let Some(kind) = chosen.map(|at| &cards.kinds[at]) {
            cards.put(kind, HAND, -1.0, fight);
            cards.put(kind, DISCARDS, 1.0, fight);
            fight.log(|fight| Dealt {
                name: fight.who(fight.me()),
                way: Way::Discarded,
                cards: vec![(fight.name(kind.name), 1)],
            });
        }
        let Some(more) = more.checked_sub(1).filter(|_| !fight.is_decided()) else { return };
        // The list parts with the card that it would play last.
        let is_held = |&at: &usize| count(cards.kinds[at].hand, fight) > 0;
        let held: SmallVec<[_; 16]> = (0..cards.kinds.len()).rev().filter(is_held).collect();
        let options = held.into_iter().map(|at| (Discarding { chosen: Some(at), more }, None));
        fight.ask(options, |fight, task| fight.name(cards.discarding[task.chosen.unwrap_or(0)]));
    });
}
