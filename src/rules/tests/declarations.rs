//! Choices that are made as a round begins, and triggers that are choices.

use crate::rules::story::{battle, duel};

#[test]
fn priority_comes_before_initiative_and_makes_turns_declared() {
    let quick = "initiative = 1, actions = [{ name = 'dart', priority = 1, damage = 1 }]";
    let story =
        battle(1, &["initiative = 2, melee = 1", "initiative = 3, melee = 1"], &[quick]).rolls("1");
    assert_eq!(story.blows(), ["X dart A", "B melee X", "A melee X"]);
}

#[test]
fn one_who_is_out_loses_its_turn_and_one_whose_target_is_aims_again() {
    let us =
        ["initiative = 3, melee = 100, aim = 'first'", "initiative = 2, melee = 1, aim = 'first'"];
    let story = battle(1, &us, &["initiative = 1, melee = 1, aim = 'first'", ""])
        .with("turn_order = 'declared'")
        .told();
    assert_eq!(story.blows(), ["A melee X", "B melee Y"]);
}

#[test]
fn a_choice_goes_by_how_the_round_began_and_a_cooldown_by_its_turn() {
    let wary = "actions = [{ name = 'mend', target = 'self', when = 'health < 100', cooldown = 1 }, { name = 'wait', target = 'self' }]";
    let story =
        battle(4, &["initiative = 1, melee = 1"], &[wary]).with("turn_order = 'declared'").told();
    let own: Vec<_> = story.blows().into_iter().filter(|blow| blow.starts_with('X')).collect();
    assert_eq!(own, ["X wait X", "X mend X", "X wait X", "X mend X"]);
}

#[test]
fn the_list_fires_an_optional_trigger_if_it_prefers_to_and_best_play_when_it_pays() {
    let attacker =
        "actions = [{ name = 'jab', uses = 1, damage = 1 }, { name = 'smash', damage = 150 }]";
    let parry =
        "actions = [{ name = 'parry', on = 'struck', optional = true, uses = 1, damage_taken = 0";
    let blows = |rest: &str| {
        duel(2, attacker, &format!("melee = 50, {parry}{rest}")).told().outcome().to_owned()
    };
    assert_eq!(blows(" }]"), "A");
    assert_eq!(blows(", prefer = 'blow > 9' }]"), "B");
    assert_eq!(blows(" }], policy = 'best'"), "B");
}

#[test]
fn a_declaration_reads_the_turn_that_it_is_for() {
    let opener = "actions = [{ name = 'opener', when = 'turn == 1', damage = '10 * turn' }]";
    let story =
        battle(1, &[&format!("initiative = 1, {opener}")], &[""]).with("turn_order = 'declared'");
    assert_eq!(story.told().damage_by("A"), [10.0]);
    let [us, them] = [5, 1].map(|base| format!("initiative = '{base} + 10 * turn', melee = 100"));
    assert_eq!(battle(1, &[&us], &[&them]).with("turn_order = 'declared'").told().outcome(), "us");
}

#[test]
fn one_chooses_again_if_what_it_declared_is_gone_by_its_turn() {
    let blows = |keys: &str| {
        battle(1, &["initiative = 1, melee = 1"], &[&format!("melee = 1, {keys}")])
            .with("turn_order = 'declared'")
            .with("status.ward = { absorb = 1, actions = [{ name = 'bolt', damage = 5 }] }")
            .told()
            .blows()
    };
    let angry = "anger.threshold = 1, actions = [{ name = 'nuke', uses = 1, damage = 9 }]";
    assert_eq!(blows(angry), ["A melee X", "X nuke A", "X melee A"]);
    assert_eq!(blows("statuses = ['ward']"), ["A melee X", "X melee A"]);
}
