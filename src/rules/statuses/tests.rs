//! Each key of a status.

use crate::rules::story::{Stage, battle, duel};

/// A puts `hex` on B in each of its first `casts` turns, and then has melee 10. B hits for its might.
fn hexed(rounds: u32, casts: u32, hex: &str) -> Stage {
    let caster = format!(
        "melee = 10, stats = {{ lore = 3 }}, actions = [{{ uses = {casts}, apply = 'hex' }}]"
    );
    duel(rounds, &caster, "melee = 'might', stats = { might = 1 }")
        .with(&format!("status.hex = {{ {hex} }}"))
}

#[test]
fn it_ticks_so_many_times_or_else_for_ever() {
    let health = |hex| duel(5, "statuses = ['hex']", "").with(hex).told().health("A");
    assert_eq!(health("status.hex = { damage = 3, turns = 2 }"), 94.0);
    assert_eq!(health("status.hex = { damage = 3 }"), 85.0);
    assert_eq!(health("status.hex = { damage = 3, ticks = 'every turn' }"), 70.0);
}

#[test]
fn immunity_to_the_status_that_it_names_keeps_it_off() {
    let health = |immune| {
        let stage = duel(1, "actions = [{ apply = 'venom' }]", immune);
        stage
            .with("status = { poison = {}, venom = { immunity = 'poison', damage = 5 } }")
            .told()
            .health("B")
    };
    assert_eq!([health(""), health("immune = ['poison']")], [95.0, 100.0]);
}

#[test]
fn its_stats_last_until_the_turn_of_its_last_tick_ends() {
    let story = hexed(3, 1, "turns = 2, stats = { might = 4 }").told();
    assert_eq!(story.damage_by("B"), [5.0, 5.0, 1.0]);
}

#[test]
fn formulas_read_its_stacks_and_the_ticks_left() {
    let stage = duel(4, "statuses = ['hex'], melee = '10 * status.hex + ticks.hex'", "");
    assert_eq!(stage.with("status.hex.turns = 3").told().damage_by("A"), [12.0, 11.0, 10.0, 0.0]);
}

#[test]
fn applying_it_again_restarts_its_ticks_and_adds_a_stack_up_to_the_most() {
    let might = |hex| hexed(5, 3, hex).told().damage_by("B");
    assert_eq!(might("turns = 2, stats = { might = 'stacks' }"), [2.0, 2.0, 2.0, 2.0, 1.0]);
    assert_eq!(
        might("turns = 2, max_stacks = 2, stats = { might = 'stacks' }"),
        [2.0, 3.0, 3.0, 3.0, 1.0]
    );
}

#[test]
fn its_stats_are_worked_out_anew_when_it_is_applied_and_only_then() {
    let story = hexed(3, 2, "stats = { might = 'might + d6' }").rolls("6 2");
    assert_eq!(story.damage_by("B"), [8.0, 4.0, 4.0]);
}

#[test]
fn a_tick_is_damage_then_healing_then_gain() {
    let stage = duel(1, "statuses = ['hex'], stats = { mana = 0 }", "");
    let story =
        stage.with("status.hex = { damage = 10, heal = 4, gain = { mana = 'health' } }").told();
    assert_eq!((story.health("A"), story.stat("A", "mana")), (94.0, 94.0));
}

#[test]
fn a_tick_that_kills_does_not_heal_and_the_turn_is_lost() {
    let story = hexed(1, 1, "damage = 100, heal = 50").told();
    assert_eq!((story.outcome(), story.health("B"), story.health("A")), ("A", 0.0, 100.0));
}

#[test]
fn a_tick_is_no_blow() {
    let tough = "statuses = ['hex'], defense = 100, guard = { limit = 1 }, anger = {},
        actions = [{ on = 'hurt', target = 'self', heal = 9 }]";
    let story = duel(2, tough, "").with("status.hex = { damage = 10, absorb = 50 }").told();
    assert_eq!((story.health("A"), story.stat("A", "anger")), (80.0, 0.0));
}

#[test]
fn a_shield_soaks_blows_and_ends_when_it_is_used_up() {
    let story = hexed(4, 1, "absorb = 14, stats = { might = 1 }").told();
    assert_eq!(story.damage_by("A"), [0.0, 6.0, 10.0]);
    assert_eq!(story.damage_by("B"), [2.0, 2.0, 1.0, 1.0]);
}

#[test]
fn a_shield_is_refilled_and_not_added_to() {
    let stage = duel(3, "actions = [{ target = 'self', uses = 2, apply = 'ward' }]", "melee = 10");
    assert_eq!(stage.with("status.ward.absorb = 14").told().damage_by("B"), [0.0, 0.0, 6.0]);
}

#[test]
fn a_stun_skips_turns_after_their_ticks() {
    let story = hexed(3, 1, "turns = 2, stun = true, damage = 1").told();
    assert_eq!((story.damage_by("B"), story.health("B")), (vec![1.0], 100.0 - 2.0 - 20.0));
}

#[test]
fn the_source_is_the_latest_applier_as_it_was_then() {
    let witch = |lore| {
        format!(
            "stats = {{ lore = {lore} }}, actions = [
                {{ when = 'turn == lore', apply = 'hex' }},
                {{ target = 'self', when = 'turn > lore', gain = {{ lore = 50 }} }},
            ]"
        )
    };
    let stage = battle(4, &[&witch(1), &witch(3)], &[""]).with("status.hex.damage = 'source.lore'");
    assert_eq!(stage.told().health("X"), 100.0 - 1.0 - 1.0 - 3.0 - 3.0);
}

#[test]
fn bearers_tick_in_listed_order_and_oldest_status_first() {
    let story = duel(1, "statuses = ['rot', 'ache']", "statuses = ['ache', 'rot']")
        .with("status.ache = { damage = 1, turns = 1, ticks = 'every turn' }")
        .with("status.rot = { damage = 2, turns = 1, ticks = 'every turn' }")
        .told();
    assert_eq!(
        story.lines()[..4],
        [
            "A takes 2 damage from the status rot (HP: 98)",
            "A takes 1 damage from the status ache (HP: 97)",
            "B takes 1 damage from the status ache (HP: 99)",
            "B takes 2 damage from the status rot (HP: 97)",
        ]
    );
}

#[test]
fn all_tick_before_the_fight_is_judged() {
    let stage = duel(1, "statuses = ['doom']", "statuses = ['doom']");
    let story = stage.with("status.doom = { damage = 100, ticks = 'every turn' }").told();
    assert_eq!(story.outcome(), "nobody");
}

#[test]
fn the_fallen_keep_their_statuses_which_do_not_tick_meanwhile() {
    let priest = "actions = [{ target = 'fallen ally', when = 'turn == 3', heal = 100 }]";
    let stage = battle(5, &[priest, "statuses = ['hex']"], &[""]);
    let hex =
        "status.hex = { turns = 3, ticks = 'every turn', damage = 'if(ticks.hex == 2, 100, 1)' }";
    assert_eq!(stage.with(hex).told().health("B"), 98.0);
}

#[test]
fn a_status_carries_into_the_next_fight_unless_the_deciding_turn_was_its_last() {
    for (turns, blows) in [(1, [100.0, 1.0, 1.0]), (2, [100.0, 100.0, 1.0])] {
        let story = battle(
            1,
            &["statuses = ['fury'], melee = 'might', stats = { might = 1 }"],
            &[],
        )
        .with(&format!("status.fury = {{ turns = {turns}, stats = {{ might = 99 }} }}"))
        .with("class.rat.health = 1")
        .with("encounter = [{ enemies = ['rat'] }, { enemies = ['rat'] }, { enemies = ['rat'] }]")
        .told();
        assert_eq!(story.damage_by("A"), blows);
    }
}

#[test]
fn one_who_duels_itself_ticks_once_a_turn() {
    let stage = duel(2, "statuses = ['rot', 'ache']", "")
        .with("status.ache = { damage = 1, ticks = 'every turn' }")
        .with("status.rot.damage = 10")
        .with("duels = [['A', 'A']]");
    assert_eq!(stage.told().health("A"), 56.0);
}
