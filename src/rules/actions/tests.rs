//! Each key of an action. Those with `on` are with the triggers.

use crate::rules::story::{battle, duel};

#[test]
fn it_takes_the_first_action_that_it_can_and_spends_nothing_on_the_rest() {
    let mage = "stats = { mana = 5 }, actions = [
        { name = 'dear', cost = { mana = 6 }, damage = 1 },
        { name = 'raise', cost = { mana = 1 }, target = 'fallen ally', heal = 1 },
        { name = 'late', cost = { mana = 1 }, uses = 1, when = 'turn == 3', damage = 1 },
        { name = 'bolt', cost = { mana = 2 }, damage = 1 },
    ]";
    let story = duel(4, mage, "").told();
    assert_eq!(story.blows(), ["A bolt B", "A bolt B", "A late B"]);
    assert_eq!(story.stat("A", "mana"), 0.0);
}

#[test]
fn an_action_can_be_named_and_extended() {
    let stage = duel(2, "actions = [{ extends = 'slash', damage = 9, uses = 1 }, 'Slash']", "");
    let story = stage.with("action.slash = { damage = 2, recoil = 1 }").told();
    assert_eq!(story.blows(), ["A slash B", "A slash B"]);
    assert_eq!((story.health("A"), story.health("B")), (98.0, 89.0));
}

#[test]
fn an_ally_is_the_weakest_by_default_and_the_actor_counts() {
    let cleric =
        |health| format!("health = {health}, actions = [{{ name = 'mend', target = 'ally' }}]");
    for (health, blow) in [(60, "A mend B"), (50, "A mend A")] {
        let story =
            battle(1, &[&cleric(health), "health = 50", "health = 0"], &["health = 1"]).told();
        assert_eq!(story.blows(), [blow]);
    }
}

#[test]
fn when_filters_the_candidates_before_aiming() {
    let hunter =
        "aim = 'weakest', actions = [{ name = 'shot', when = 'target.health > 20', damage = 15 }]";
    let story = battle(4, &[hunter], &["health = 10", "health = 40", "health = 30"]).told();
    assert_eq!(story.blows(), ["A shot Z", "A shot Y", "A shot Y"]);
}

#[test]
fn when_is_rolled_once_unless_it_reads_the_target() {
    let volley =
        |when| format!("actions = [{{ name = 'hail', targets = 'all', when = '{when}' }}]");
    let once = battle(1, &[&volley("chance(0.5)")], &["", ""]).rolls("1");
    assert_eq!(once.blows(), ["A hail X", "A hail Y"]);
    let each = battle(1, &[&volley("d100 > target.health / 2")], &["", ""]).rolls("50 51");
    assert_eq!(each.blows(), ["A hail Y"]);
}

#[test]
fn an_action_has_its_own_aim() {
    let hunter = "aim = 'weakest', actions = [{ name = 'shot', aim = 'strongest' }]";
    assert_eq!(battle(1, &[hunter], &["health = 1", ""]).told().blows(), ["A shot Y"]);
}

#[test]
fn targets_are_all_different_and_no_more_than_there_are() {
    let stage = battle(2, &["actions = [{ name = 'fork', targets = 'd4' }]"], &["", "", ""]);
    assert_eq!(
        stage.rolls("2  2 2   4  3 1").blows(),
        ["A fork Y", "A fork Z", "A fork Z", "A fork X", "A fork Y"]
    );
}

#[test]
fn uses_are_worked_out_once_and_last_the_run() {
    let stage = duel(2, "melee = 1, actions = [{ uses = 'd4', damage = 5 }]", "");
    let story = stage.with("duels = [['A', 'B'], ['A', 'B']]").rolls("3");
    assert_eq!(story.damage_by("A"), [5.0, 5.0, 5.0, 1.0]);
}

#[test]
fn a_cooldown_of_one_is_every_other_turn() {
    let story = duel(5, "melee = 1, actions = [{ cooldown = 1, damage = 5 }]", "").told();
    assert_eq!(story.damage_by("A"), [5.0, 1.0, 5.0, 1.0, 5.0]);
}

#[test]
fn a_cooldown_of_zero_is_once_a_round() {
    let fencer = "actions = [{ name = 'parry', on = 'hurt', cooldown = 0 }]";
    let story = duel(2, "actions = [{ name = 'jab', times = 2, damage = 1 }]", fencer).told();
    assert_eq!(story.blows(), ["A jab B", "B parry A", "A jab B"].repeat(2));
}

#[test]
fn a_cooldown_runs_through_stunned_turns_and_the_next_fight() {
    let bully = "actions = [{ uses = 1, apply = 'daze' }]";
    let story = duel(2, "melee = 1, actions = [{ cooldown = 2, damage = 5 }]", bully)
        .with("status.daze = { turns = 1, stun = true }")
        .with("duels = [['A', 'B'], ['A', 'B']]")
        .told();
    assert_eq!(story.damage_by("A"), [5.0, 1.0, 5.0]);
}

#[test]
fn every_cost_must_be_covered_before_any_is_paid() {
    let mage = "stats = { mana = 9, ash = 0.3 }, actions = [{ cost = { mana = 1, ash = 0.1 } }]";
    assert_eq!(duel(5, mage, "").told().stat("A", "mana"), 6.0);
}

#[test]
fn each_blow_is_rolled_anew_and_a_single_target_action_aims_again() {
    let flurry = "aim = 'first', actions = [{ name = 'jab', times = 4, damage = 'd6' }]";
    let story = battle(1, &[flurry], &["health = 5", "health = 6"]).rolls("2 3 6");
    assert_eq!(story.blows(), ["A jab X", "A jab X", "A jab Y"]);
    assert_eq!(story.outcome(), "us");
}

#[test]
fn an_action_on_several_targets_does_not_aim_again() {
    let storm = "actions = [{ name = 'bolt', targets = 'all', times = 2, damage = 5 }]";
    let story = battle(1, &[storm], &["health = 5", ""]).told();
    assert_eq!(story.blows(), ["A bolt X", "A bolt Y", "A bolt Y"]);
}

#[test]
fn the_roll_is_made_once_a_blow_and_read_by_the_later_keys() {
    let knight = "actions = [{ roll = 'd20', hit = 'roll >= target.ac', damage = 'roll + d6' }]";
    let story = duel(3, knight, "stats = { ac = 12 }").rolls("11  12 1  20 6");
    assert_eq!(story.damage_by("A"), [13.0, 26.0]);
}

#[test]
fn a_miss_is_paid_for_and_has_no_effect() {
    let witch =
        "stats = { mana = 1 }, actions = [{ name = 'hex', cost = { mana = 1 }, chance = 0.9,
        damage = 5, gain = { mana = 1 }, apply = 'rot', recoil = 5 }]";
    let story = duel(2, witch, "stats = { mana = 0 }").with("status.rot.damage = 1").rolls("0");
    assert_eq!(story.lines(), ["A uses hex on B and misses"]);
}

#[test]
fn healing_stops_at_max_health_and_is_never_negative() {
    let health = |heal| {
        duel(1, "melee = 10", &format!("actions = [{{ target = 'self', heal = {heal} }}]"))
            .told()
            .health("B")
    };
    assert_eq!([health(4), health(40), health(-4)], [94.0, 100.0, 90.0]);
}

const PRIEST: &str = "actions = [{ name = 'raise', target = 'fallen ally', heal = 7, uses = 1 }]";

/// Has the enemy go first and fell the weakest of us, of whom the others have 100 health.
fn massacre(us: &[&str]) -> crate::rules::story::Story {
    let ogre =
        "initiative = 9, aim = 'weakest', actions = [{ name = 'club', uses = 1, damage = 50 }]";
    battle(2, us, &[ogre]).with("turn_order = 'initiative'").told()
}

#[test]
fn a_fallen_ally_is_healed_from_zero_and_acts_if_its_place_is_still_to_come() {
    let story =
        massacre(&[&format!("initiative = 2, {PRIEST}"), "initiative = 1, health = 10, melee = 1"]);
    assert_eq!(story.blows(), ["X club B", "A raise B", "B melee X", "B melee X"]);
    assert_eq!(story.health("B"), 7.0);
}

#[test]
fn a_fallen_ally_whose_place_has_passed_waits_for_the_next_round() {
    let story =
        massacre(&[&format!("initiative = 2, {PRIEST}"), "initiative = 3, health = 5, melee = 1"]);
    assert_eq!(story.blows(), ["X club B", "A raise B", "B melee X"]);
    assert_eq!(story.health("B"), 5.0);
}

#[test]
fn a_gain_changes_neither_present_health_nor_starting_values() {
    let student = "stats = { level = 1 }, health = 'level * 10', fireballs = 'level', actions = [
        { target = 'self', uses = 1, gain = { level = 2, max_health = 5 } },
        { target = 'self', when = 'turn == 4', heal = 99 },
    ]";
    assert_eq!(duel(3, student, "").told().health("A"), 10.0);
    let story = duel(4, student, "").told();
    assert_eq!((story.damage_by("A"), story.health("A")), (vec![9.0], 15.0));
}

#[test]
fn drain_and_recoil_read_the_health_that_the_target_lost() {
    let leech = "actions = [{ damage = 50, drain = 'dealt', recoil = 'dealt / 4' }]";
    let story = duel(1, "health = 8, melee = 30", leech).told();
    assert_eq!(story.health("B"), 100.0 - 30.0 + 8.0 - 2.0);
}

#[test]
fn recoil_is_no_blow_and_can_leave_nobody_standing() {
    let martyr = "defense = 100, boost = {}, actions = [{ damage = 50, recoil = 100 }]";
    let story = duel(1, martyr, "").told();
    assert_eq!((story.outcome(), story.health("A")), ("nobody", 0.0));
}

#[test]
fn an_action_is_wasted_on_the_hidden_unless_it_reveals_and_lands() {
    let seeker = "melee = 1, actions = [
        { name = 'stab', uses = 1, damage = 9 },
        { name = 'flare', cooldown = 1, reveals = true, chance = 0.5 },
    ]";
    assert_eq!(
        duel(5, seeker, "hidden = true").rolls("0 1").lines(),
        [
            "A can't see B",
            "A uses flare on B and misses",
            "A can't see B",
            "A uses flare on B",
            "A attacks B for 1 damage"
        ]
    );
}

#[test]
fn a_turn_has_room_for_ten_thousand_blows_and_no_more() {
    let flurry = |times| duel(2, &format!("actions = [{{ times = {times}, damage = 0 }}]"), "");
    assert_eq!(flurry(10_000).told().blows().len(), 20_000);
    assert!(flurry(10_001).error().contains("10,000 blows in one turn"));
}
