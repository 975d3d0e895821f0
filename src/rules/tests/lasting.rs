//! When statuses tick and end, and what they lend.

use crate::rules::story::{battle, duel};

const HEXER: &str =
    "aim = 'first', actions = [{ name = 'hex', uses = 1, apply = 'hex' }, { name = 'wait' }]";

#[test]
fn a_status_ticks_when_it_says() {
    let told = |ticks| {
        let stage = battle(
            2,
            &[HEXER],
            &["actions = [{ name = 'kick' }]", "actions = [{ name = 'slap' }]"],
        );
        let status = format!("status.hex = {{ ticks = '{ticks}', turns = 1, damage = 5 }}");
        let lines = stage.with(&status).told().lines();
        let deeds = lines.iter().filter_map(|line| {
            ["takes", "kick", "slap", "wait"].into_iter().find(|word| line.contains(word))
        });
        deeds.take(4).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(told("own turn"), "takes kick slap wait");
    assert_eq!(told("turn end"), "kick takes slap wait");
    assert_eq!(told("round end"), "kick slap takes wait");
    assert_eq!(told("source turn"), "kick slap takes wait");
}

#[test]
fn a_source_turn_waits_for_the_next_round() {
    let health = |ticks| {
        let status = format!("status.hex = {{ ticks = '{ticks}', damage = 5 }}");
        duel(1, HEXER, "").with(&status).told().health("B")
    };
    assert_eq!(["round end", "source turn"].map(health), [95.0, 100.0]);
}

#[test]
fn until_is_judged_after_each_tick() {
    let stage = duel(3, HEXER, "").with("status.hex = { damage = 5, until = 'd20 > 10' }");
    assert_eq!(stage.rolls("10 11").health("B"), 90.0);
}

#[test]
fn stacks_decay_after_each_tick() {
    let stage = duel(5, "actions = [{ uses = 1, apply = { poison = '2 + 3' } }]", "")
        .with("status.poison = { max_stacks = 9, damage = 'stacks', decay = 2 }");
    assert_eq!(stage.told().health("B"), 100.0 - 5.0 - 3.0 - 1.0);
}

#[test]
fn no_stacks_apply_nothing_and_too_many_are_a_warning() {
    let stage = |stacks| {
        duel(1, &format!("actions = [{{ apply = {{ poison = {stacks} }} }}]"), "")
            .with("status.poison = { max_stacks = 2, damage = 'stacks' }")
    };
    assert_eq!([0, 2, 3].map(|stacks| stage(stacks).told().health("B")), [100.0, 98.0, 98.0]);
    assert!(stage(3).warnings().contains("can have only 2") && stage(2).warnings().is_empty());
}

#[test]
fn a_linked_status_ends_as_soon_as_its_applier_is_out_or_loses_the_link() {
    let cleric = "statuses = ['focus'], actions = [{ target = 'other ally', apply = 'blessed' }]";
    let health = |first_blow| {
        let foe = format!(
            "actions = [{{ aim = 'first', {first_blow}, then = [{{ aim = 'strongest', damage = 10 }}] }}]"
        );
        battle(1, &[cleric, "health = 200"], &[&foe])
            .with("status.focus = {}\nstatus.blessed = { linked = 'focus', defense = 100 }")
            .told()
            .health("B")
    };
    assert_eq!(
        ["damage = 1", "damage = 100", "remove = ['focus']"].map(health),
        [195.0, 190.0, 190.0]
    );
}

#[test]
fn a_status_lends_components_and_actions_while_it_lasts() {
    let story = duel(2, "actions = [{ uses = 1, target = 'self', apply = 'bark' }]", "melee = 10")
        .with("status.bark = { turns = 1, defense = 100, actions = [{ on = 'hurt', damage = 3 }] }")
        .told();
    assert_eq!((story.damage_by("B"), story.damage_by("A")), (vec![5.0, 10.0], vec![3.0]));
}

#[test]
fn what_is_lent_reads_its_stacks_and_source() {
    let stage = duel(1, "stats.spite = 3, actions = [{ apply = { curse = 2 } }]", "").with(
        "status.curse = { max_stacks = 2, actions = [{ target = 'self', damage = 'stacks * source.spite' }] }",
    );
    assert_eq!(stage.told().health("B"), 94.0);
}

#[test]
fn a_status_does_not_take_hold_of_the_immune() {
    let story = duel(1, "actions = [{ apply = ['poison', 'burn'] }]", "inventory = ['charm']")
        .with("item.charm.immune = ['poison']\nstatus = { poison.damage = 1, burn.damage = 10 }")
        .told();
    assert_eq!(story.health("B"), 90.0);
    assert_eq!(story.lines()[1], "B is immune to the status poison");
}

const LINKED: &str = "status = { focus = {}, cursed = { linked = 'focus', damage = 5 } }";

#[test]
fn a_link_waits_for_its_anchor_until_the_turn_ends_even_if_someone_falls() {
    for (then, health) in [("{ target = 'self', apply = 'focus' }", 93.0), ("", 98.0)] {
        let witch = format!(
            "actions = [{{ targets = 'all', damage = 2, apply = 'cursed', then = [{then}] }}]"
        );
        let story = battle(1, &[&witch], &["", "health = 2"]).with(LINKED).told();
        assert_eq!(story.health("X"), health);
    }
}

#[test]
fn an_anchor_that_is_removed_and_applied_at_once_drops_its_links() {
    let witch = "statuses = ['focus'], actions = [{ uses = 1, apply = 'cursed' }, \
        { target = 'self', remove = 'focus', apply = 'focus' }]";
    assert_eq!(battle(3, &[witch], &[""]).with(LINKED).told().health("X"), 95.0);
}

#[test]
fn a_link_to_a_summons_ends_when_that_leaves() {
    let hero = "melee = 'power', stats.power = 1, actions = [{ on = 'fight start', uses = 1, target = 'self', summon = 'sprite' }]";
    let story = battle(2, &[hero], &[])
        .with("status = { song = {}, blessed = { linked = 'song', stats.power = 999 } }")
        .with("class.sprite = { health = 1, statuses = ['song'], actions = [{ target = 'other ally', apply = 'blessed' }] }")
        .with("encounter = [{ repeat = 2, enemies = 'extra' }]");
    assert_eq!(story.told().damage_by("A"), [1.0, 1000.0, 1.0, 1.0]);
}

#[test]
fn what_the_end_of_a_round_or_a_fight_applies_is_subject_to_that_end() {
    let volcano = "actions = [{ on = 'round end', apply = 'ash' }]";
    let story =
        battle(1, &[volcano], &[""]).with("status.ash = { ticks = 'round end', damage = 5 }");
    assert_eq!(story.told().health("X"), 95.0);

    let hero = "melee = 'power', stats.power = 100, actions = [{ on = 'encounter end', target = 'self', apply = 'proud' }]";
    let story = battle(1, &[hero], &[])
        .with("status.proud = { lasts = 'fight', stats.power = 9 }")
        .with("encounter = [{ repeat = 2, enemies = 'extra' }]");
    assert_eq!(story.told().damage_by("A"), [100.0, 100.0]);
}

#[test]
fn a_trigger_that_never_fires_does_not_change_when_a_link_is_judged() {
    let health = |more: &str| {
        duel(1, &format!("actions = [{{ target = 'self', apply = 'burn' }}{more}]"), "")
            .with("status = { focus = {}, burn = { linked = 'focus', ticks = 'turn end', damage = 5 } }")
            .told()
            .health("A")
    };
    assert_eq!(
        [health(""), health(", { on = 'turn end', target = 'self', when = false }")],
        [95.0; 2]
    );
}
