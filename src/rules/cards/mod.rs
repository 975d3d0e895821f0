//! Hands of cards. The loader writes each card out as an action that costs itself, so playing one
//! needs no rule of its own. This deals them.

mod deck;
mod effects;
mod events;
mod hand;
#[cfg(test)]
mod tests;

use self::deck::Cards;
use self::effects::{AddCards, Card, DISCARDING, Discard, Draw, EFFECTS, Exhaust};
use self::hand::Hand;
use crate::extend::*;

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Cards>("cards")
        .only_with("cards")
        .transparent()
        .fighters_only()
        .scope(Scope::OWN)
        .implies("hand", "5")
        .offers("hand.size")
        .offers("pile.size")
        .offers("discards.size")
        .link(Cards::link)
        .may_offer(|_| vec![Offer::named("pass")])
        .may_offer_if(DISCARDING, |cards| {
            cards.discarding.iter().copied().map(Offer::labelled).collect()
        })
        .shows(Cards::show)
        .system(Phase::Enter, build_deck)
        .system(Phase::Open, open_fight)
        .system(Phase::Resume, go_on)
        .system_if(Capability::KEEP_SECRETS, Phase::Resume, deal_anew)
        .system_if(EFFECTS, Phase::Resume, effects::go_on)
        .system(Phase::Turn, begin_turn)
        .system(Phase::End, end_turn);
    rules
        .component::<Hand>("hand")
        .only_with("cards")
        .fighters_only()
        .scope(Scope::OWN)
        .link(Hand::link);
    rules.component::<Card>("#card").only_with("cards").attacks_only().link(Card::link);
    rules.component::<Exhaust>("exhaust").only_with("cards").attacks_only();
    rules.component::<Draw>("draw").only_with("cards").attacks_only().link(Draw::link);
    rules.component::<Discard>("discard").only_with("cards").attacks_only().link(Discard::link);
    rules.component::<AddCards>("add_cards").only_with("cards").attacks_only().link(AddCards::link);
    rules.for_everyone("card effects").only_with("cards").transparent().system_if(
        EFFECTS,
        Phase::Effect,
        effects::take_effect,
    );
}

/// Registered after all that the policy `list` would rather do.
pub(super) fn register_last_resort(rules: &mut Rules) {
    rules.for_everyone("passing").only_with("cards").transparent().system(Phase::Melee, pass);
}

type Players<'w, 's> = Rule<'w, 's, (&'static Cards, &'static Hand)>;

fn build_deck(mut players: Rule<&Cards>) {
    players.on(Moment::Enter, |cards, fight| cards.build(fight));
}

fn open_fight(mut players: Players) {
    players.on(Moment::FightStart, |(cards, hand), fight| {
        cards.gather(fight);
        if fight.is_standing(fight.me()) || fight.is_benched(fight.me()) {
            hand.draw(cards, fight.count(hand.start), None, fight);
        }
    });
}

fn begin_turn(mut players: Players) {
    players.on(Moment::TurnStart, |(cards, hand), fight| {
        if fight.can_act(fight.me()) {
            hand.draw(cards, fight.count(hand.draw), None, fight);
        }
    });
}

fn pass(mut players: Rule<&Cards>) {
    players.offer(
        |_, offers| {
            if offers.is_declaring() {
                offers.wait_for_turn();
            } else if offers.is_deciding() {
                offers.add(Offer::named("pass").aside(), ());
            }
        },
        |_, _, (), _| {},
    );
}

/// The task of discarding a hand, once all that the end of the turn fired has read it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TurnEnd;

fn end_turn(mut players: Players) {
    players.on(Moment::TurnEnd, |(cards, hand), fight| {
        if hand.keep {
        } else if fight.has_queued() {
            fight.queue(TurnEnd);
        } else {
            cards.discard_hand(fight);
        }
    });
}

fn go_on(mut players: Rule<&Cards>) {
    players.take_up(|cards, fight, TurnEnd| cards.discard_hand(fight));
}

fn deal_anew(mut players: Rule<&Cards>) {
    players.on_named(NamedMoment::IMAGINED, |cards, fight| cards.deal_anew(fight));
}
