use crate::rules::story::{Stage, duel};
use crate::{Loader, Rules, Scenario};

fn game(rounds: u32, hero: &str, enemy: &str) -> Stage {
    duel(rounds, hero, enemy).with(
        "action = { jab.damage = 1, kick.damage = 2, wound.when = false, \
         once = { damage = 4, exhaust = true }, think = { target = 'self', draw = 1 }, \
         sift = { target = 'self', discard = 1 } }",
    )
}

fn played(stage: Stage) -> String {
    let blows = stage.told().blows();
    blows.iter().filter_map(|blow| blow.split(' ').nth(1)).collect::<Vec<_>>().join(" ")
}

#[test]
fn cards_are_played_in_order_and_then_an_action_ends_the_turn() {
    assert_eq!(
        played(game(2, "cards = { kick = 1, jab = 2 }, melee = 1", "")),
        "kick jab jab melee kick jab jab melee"
    );
}

#[test]
fn an_exhausted_card_is_gone_for_the_fight() {
    assert_eq!(played(game(2, "cards = ['once', 'jab']", "")), "once jab jab");
}

#[test]
fn a_card_does_not_draw_itself() {
    assert_eq!(played(game(1, "cards.think = 1", "")), "think");
}

#[test]
fn the_list_discards_what_it_would_play_last() {
    assert_eq!(played(game(1, "cards = ['sift', 'kick', 'jab']", "")), "sift kick");
}

#[test]
fn added_cards_go_to_the_discards_and_formulas_count_each_place() {
    let hero =
        "cards.jab = 2, melee = '100 * hand.wound + 10 * discards.size + pile.size + hand.size'";
    let story = game(2, hero, "health = 999, actions = [{ add_cards.wound = 2 }]").told();
    assert_eq!(story.damage_by("A"), [1.0, 1.0, 20.0, 1.0, 1.0, 222.0]);
}

#[test]
fn a_hand_that_is_kept_grows_to_its_most() {
    let hero = "cards.wound = 20, hand = { draw = 2, start = 1, keep = true, most = 6 }, melee = 'hand.size'";
    assert_eq!(game(3, hero, "").told().damage_by("A"), [3.0, 5.0, 6.0]);
}

fn load(text: &str) -> Scenario {
    let start = "mode = 'duel'\nround_limit = 1\naction = { ace.damage = 1, dud.when = false, blank.when = false }\n";
    Loader::new(&Rules::standard())
        .text("cards.toml", &format!("{start}{text}"))
        .unwrap()
        .scenario()
        .unwrap()
}

#[test]
fn exact_odds_branch_on_hands() {
    let scenario = load(
        "character = [{ name = 'A', health = 1, cards = { dud = 24, ace = 4, blank = 24 } }, { name = 'B', health = 2 }]",
    );
    // Two aces or more in five cards of 52.
    assert!(
        (scenario.odds().run().unwrap().probability("A").unwrap() - 108_336.0 / 2_598_960.0).abs()
            < 1e-12
    );
}

#[test]
fn no_policy_uses_an_enemys_hand() {
    let guessing = |policy| {
        load(&format!(
        "[[character]]
        name = 'A'
        health = 1
        policy = '{policy}'
        actions = [{{ name = 'high', hit = 'target.hand.dud', damage = 1 }}, {{ name = 'low', hit = 'target.hand.blank', damage = 1 }}]
        [[character]]
        name = 'B'
        health = 1
        cards = ['dud', 'blank']
        hand = {{ start = 1, draw = 0 }}"
    ))
    };
    assert_eq!(guessing("lookahead").odds().run().unwrap().probability("A").unwrap(), 0.5);
    assert!(
        guessing("best")
            .odds()
            .run()
            .unwrap_err()
            .to_string()
            .contains("would have to see the hand")
    );
}

#[test]
fn without_cards_their_names_are_the_users_own() {
    let story =
        duel(1, "stats = { hand = 1, cards = 2, draw = 4 }, melee = 'hand + cards + draw'", "");
    assert_eq!(story.told().damage_by("A"), [7.0]);
}

#[test]
fn mistakes_are_named_at_their_place() {
    for (hero, message) in [
        ("cards.jib = 1", "unknown card `jib`"),
        ("cards.jab = 1, actions = [{ add_cards = 'curse' }]", "unknown card `curse`"),
        ("cards.jab = 0", "this deck is empty"),
        ("cards.think = 2", "10,000 blows in one turn, the last by `think`"),
    ] {
        let error = game(1, hero, "").error();
        assert!(error.contains(message) && error.contains("story.toml:"), "{error}");
    }
}

#[test]
fn a_cancelled_card_is_spent_and_the_turn_goes_on() {
    let counter =
        "actions = [{ name = 'no', on = 'enemy acts', target = 'same', uses = 1, cancel = true }]";
    assert_eq!(played(game(1, "cards = { kick = 1, jab = 2 }", counter)), "no jab jab");
}

#[test]
fn a_deck_can_grow_but_not_without_bound() {
    let curse = |count| format!("actions = [{{ add_cards.wound = {count} }}]");
    let story = game(1, &curse("1500"), "cards.jab = 1, hand = 0").told();
    assert_eq!(story.lines().iter().filter(|line| line.contains("1500")).count(), 1);
    for (hero, enemy) in
        [(&*curse("5e9"), "cards.jab = 1"), ("", "cards = { jab = 'health * 5e7', kick = 9 }")]
    {
        assert!(game(1, hero, enemy).error().contains("limit of 1,000,000 cards"));
    }
}

#[test]
fn a_card_can_end_the_turn_and_every_copy_of_one_can_fire() {
    let cards = "action.finale = { damage = 1, again = false }\n\
        action.burn = { on = 'turn end', target = 'self', damage = 2, again = true }\naction.jab.damage = 1";
    let stage = duel(1, "cards = { finale = 1, jab = 2, burn = 2 }", "").with(cards);
    assert_eq!(played(stage), "finale burn burn");
}

#[test]
fn a_priority_that_cards_rule_out_is_pointed_out() {
    let quick = "actions = [{ damage = 1, priority = 1 }]";
    assert!(
        game(1, &format!("cards.jab = 1, {quick}"), "")
            .warnings()
            .contains("`priority` does nothing")
    );
    assert!(!game(1, "cards.jab = 1", quick).warnings().contains("priority"));
}

#[test]
fn a_card_draws_even_if_its_target_hides() {
    let stage = duel(1, "cards.pommel = 3, hand = { draw = 1 }", "hidden = true")
        .with("action.pommel = { damage = 1, draw = 1, exhaust = true }");
    assert_eq!(stage.told().lines().iter().filter(|line| line.contains("can't see")).count(), 3);
}
