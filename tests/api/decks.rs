//! Changing a deck or a list of actions from outside its file.

use tiltyard::{Loader, Result, Rules};

const DUEL: &str = "mode = 'duel'
    action.bash = { cost.energy = 1, damage = 5 }
    action.poke = { cost.energy = 1, damage = 1 }
    action.bomb = { uses = 1, damage = 9 }
    action.rest = { on = 'turn', target = 'self', set.energy = 1 }
    class.player = { health = 22, stats.energy = 0, hand = 2, actions = ['rest'] }
    class.a = { extends = 'player', cards = { bash = 1, poke = 3 } }
    class.b = { extends = 'player', cards = { bash = 1, bomb = 0 }, health = 17 }
    character = [{ name = 'A', class = 'a' }, { name = 'B', class = 'b' }]";

fn open(text: &str) -> Loader {
    Loader::new(&Rules::standard()).with_file("game.toml", text).open("game.toml").unwrap()
}

fn duel() -> Loader {
    open(DUEL)
}

fn chance(loader: Result<Loader>) -> f64 {
    loader.unwrap().scenario().unwrap().odds().run().unwrap().probability("A").unwrap()
}

#[test]
fn a_card_that_is_new_to_one_deck_keeps_its_place_in_another() {
    let new = || duel().set("class.b.cards.poke", "0").unwrap();
    assert_eq!(chance(new().set("class.a.cards.poke", "3")), 0.5);
}

#[test]
fn a_new_card_stays_first_when_it_is_set_again_and_is_not_written() {
    let twice = duel().set("class.a.cards.bomb", "0").unwrap().set("class.a.cards.bomb", "1");
    let by_hand = DUEL.replace("{ bash = 1, poke", "{ bomb = 1, bash = 1, poke");
    assert_eq!(chance(twice), chance(Ok(open(&by_hand))));
    let error = duel().rewritten([("class.a.cards.bomb", "1")]).unwrap_err().to_string();
    assert!(error.contains("`bomb = 0`"), "{error}");
    assert!(duel().rewritten([("class.b.cards.bomb", "1")]).is_ok());
}

#[test]
fn one_key_of_a_hand_leaves_the_number_that_it_draws() {
    for path in ["character.A.hand.most", "class.a.hand.most", "class.player.hand.most"] {
        assert_eq!(chance(duel().set(path, "9")), 0.5, "{path}");
    }
    assert_eq!(chance(duel().set("class.player.hand", "5")), 1.0);
}

#[test]
fn a_second_copy_of_an_action_is_tried_beside_the_first() {
    let game = open(
        "mode = 'duel'
        action = { bomb = { uses = 1, damage = 9 }, stab.damage = 1 }
        character = [{ name = 'A', health = 2, actions = ['bomb', 'stab'] }, { name = 'B', health = 18, melee = 1 }]",
    );
    assert_eq!(game.weights().adding("bomb").exact(true).run().unwrap().weights[0].change, 1.0);
}

#[test]
fn tactics_does_without_an_optional_trigger() {
    let game = open(
        "mode = 'duel'
        action.parry = { on = 'struck', optional = true, target = 'self', damage_taken = 0 }
        character = [{ name = 'A', health = 1, melee = 1, actions = ['parry'] }, { name = 'B', health = 2, melee = 1 }]",
    );
    let actions = game.scenario().unwrap().tactics().run().unwrap().actions;
    assert_eq!(actions.iter().find(|it| it.name == "parry").unwrap().p_without, 0.0);
}

#[test]
fn a_grids_terrain_is_weighed_and_a_map_that_is_not_there_is_named() {
    let crossing = Loader::new(&Rules::standard()).open("river-crossing").unwrap();
    let weights = crossing.weights().trials(2).run().unwrap().weights;
    assert!(weights.iter().any(|weight| weight.path.as_str().starts_with("terrain.")));
    let error = duel().set("map.neighbours", "8").unwrap_err().to_string();
    assert!(error.contains("no `[map]`"), "{error}");
}

#[test]
fn a_number_for_a_hand_loses_none_of_its_other_keys() {
    let game = |hand: &str| {
        open(&format!(
            "mode = 'duel'
            round_limit = 2
            action.strike = {{ damage = 'hand.size', again = false }}
            class.player = {{ health = 9, cards.strike = 9, hand = {{ draw = 3, keep = true }} }}
            character = [{{ name = 'A', class = 'player', hand = {hand} }}, {{ name = 'B', health = 3 }}]"
        ))
    };
    assert_eq!(["2", "{ draw = 2, keep = false }"].map(|hand| chance(Ok(game(hand)))), [1.0, 0.0]);
    assert_eq!(chance(game("2").set("character.A.hand-", "1")), 0.0);
    let error = game("2").set("class.player.hand", "2").unwrap_err().to_string();
    assert!(error.contains("`hand.draw`"), "{error}");
}

#[test]
fn no_part_of_a_card_draws_that_card_again() {
    for part in ["then = ['...', 'more']", "on_hit = 'pause'"] {
        let game = open(&format!(
            "mode = 'duel'
            round_limit = 1
            action.jab = {{ damage = 1, {part} }}
            action.more = {{ target = 'self', draw = 1 }}
            action.pause = {{ target = 'self', heal = 0, then = 'more' }}
            character = [{{ name = 'A', health = 9, cards.jab = 1, hand = 1 }}, {{ name = 'B', health = 2 }}]"
        ));
        assert_eq!(chance(Ok(game)), 0.0, "{part}");
    }
}
