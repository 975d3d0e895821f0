//! Those whom `active` leaves out.

use crate::rules::story::battle;

const SWITCH: &str = "actions = [{ name = 'switch', target = 'bench', swap = true, priority = 1 }]";

#[test]
fn the_bench_waits_and_replaces_the_fallen_as_the_round_ends() {
    let sweeper = "actions = [{ name = 'sweep', targets = 'all', damage = 100 }]";
    let story = battle(3, &[sweeper], &["melee = 1", "melee = 1"]).with("active = 1").told();
    assert_eq!(story.blows(), ["A sweep X", "A sweep Y"]);
    assert_eq!((story.outcome(), story.metric("rounds")), ("us", 2.0));
    assert!(story.lines().contains(&"Y comes on".into()));
}

#[test]
fn a_team_whose_last_is_on_the_bench_wins() {
    let bomb = "actions = [{ damage = 100, recoil = 100 }]";
    assert_eq!(battle(1, &[bomb, ""], &[""]).with("active = 1").told().outcome(), "us");
}

#[test]
fn a_blow_at_one_who_left_falls_on_the_newcomer_who_has_no_turn() {
    for order in ["declared", "listed", "simultaneous"] {
        let stage = battle(1, &[SWITCH, "melee = 5"], &["melee = 1"]).with("active = 1");
        let story = stage.with(&format!("turn_order = '{order}'")).told();
        assert_eq!(story.blows(), ["A switch B", "X melee B"], "{order}");
    }
}

#[test]
fn the_benched_are_not_the_fallen() {
    let priest = "actions = [{ name = 'raise', target = 'fallen ally', heal = 1 }], melee = 1";
    let dying = "actions = [{ name = 'gasp', on = 'fallen turn', target = 'self' }]";
    assert_eq!(battle(1, &[priest, dying], &[""]).with("active = 1").told().blows(), ["A melee X"]);
}

#[test]
fn best_play_picks_who_comes_on() {
    let us = ["health = 1, policy = 'best'", "health = 1", "melee = 100"];
    let story = battle(9, &us, &["melee = 50"]).with("active = 1").told();
    assert_eq!(story.blows(), ["X melee A", "C melee X"]);
}

#[test]
fn a_bench_has_a_limit() {
    let army = |count| {
        battle(1, &[""], &[])
            .with("active = 1")
            .with(&format!("encounter = [{{ enemies.extra = {count} }}]"))
    };
    assert_eq!(army(1_001).told().outcome(), "stalemate");
    assert!(army(1_002).error().contains("limit of 1,000 wait on the bench"));
}

#[test]
fn two_who_declare_one_newcomer_both_leave() {
    let story = battle(1, &[""], &[])
        .with("active = 2")
        .with(&format!("class.tag = {{ health = 1, {SWITCH} }}"))
        .with("encounter = [{ enemies.tag = 4 }]");
    let lines = story.seeded(1).lines();
    assert_eq!(lines.iter().filter(|line| line.contains("comes on")).count(), 2, "{lines:?}");
}

#[test]
fn one_who_leaves_finishes_its_action_and_keeps_its_links() {
    let leaver = "statuses = ['focus'], actions = [{ name = 'hex', uses = 1, apply = 'hexed' }, \
        { name = 'switch', target = 'bench', swap = true, then = [{ name = 'kick', damage = 10 }] }]";
    let story = battle(3, &[leaver, ""], &[""])
        .with("active = 1")
        .with("status = { focus = {}, hexed = { linked = 'focus', damage = 1 } }")
        .told();
    assert_eq!(story.health("X"), 100.0 - 10.0 - 3.0);
}

#[test]
fn the_bench_gets_ready_as_the_fight_starts_but_strikes_nobody() {
    let mage = "stats.mana = 0, cards.bolt = 2, hand = { start = 2, draw = 0, keep = true }, actions = [\
        { on = 'fight start', target = 'self', set.mana = 2 }, { on = 'fight start', damage = 50 }]";
    let story = battle(2, &["health = 1", mage], &["melee = 1"])
        .with("active = 1")
        .with("action.bolt = { cost.mana = 1, damage = 3 }");
    assert_eq!(story.told().damage_by("B"), [3.0, 3.0]);
}

#[test]
fn a_taunt_that_comes_first_draws_what_was_declared() {
    let tank = "actions = [{ name = 'roar', target = 'self', apply = 'loud', priority = 1 }]";
    let story = battle(1, &[tank, "health = 5"], &["melee = 1, aim = 'weakest', initiative = 1"])
        .with("status.loud.taunt = true");
    assert_eq!(story.told().blows(), ["A roar A", "X melee A"]);
}

#[test]
fn relief_comes_after_the_rounds_last_ticks() {
    let stage = |us| {
        battle(2, us, &["melee = 1"])
            .with("active = 1\nstatus.poison = { ticks = 'round end', damage = 10 }")
    };
    let story = stage(&["health = 10, statuses = ['poison']", "melee = 1"]).told();
    assert_eq!(story.damage_by("B"), [1.0]);
    let story = stage(&["health = 1", "statuses = ['poison']"]).told();
    assert_eq!(story.health("B"), 100.0 - 1.0 - 10.0);
}

#[test]
fn a_newcomer_takes_over_the_gauge_and_the_place_in_its_teams_cycle() {
    let (fast, slow) = (format!("initiative = 300, {SWITCH}"), "initiative = 100, melee = 1");
    let story = battle(3, &[&fast, slow], &[""]).with("active = 1\nturn_order = 'speed'").told();
    assert_eq!(story.damage_by("B").len(), 2 + 1 + 1);

    let story = battle(3, &[SWITCH, "melee = 1", "melee = 1"], &["initiative = -1"])
        .with("active = 2\nturn_order = 'teams'")
        .told();
    assert_eq!(story.blows(), ["A switch C", "B melee X", "C melee X"]);
}

#[test]
fn one_who_comes_on_has_its_turns_whenever_and_for_whomever_it_does() {
    let swap = "target = 'bench', swap = true, uses = 1";
    let early = format!("actions = [{{ on = 'round start', {swap} }}]");
    let stage = battle(2, &[&early, "initiative = 1, melee = 1"], &["initiative = 2"]);
    assert_eq!(stage.with("active = 1\nturn_order = 'declared'").told().health("X"), 98.0);

    let caller = "initiative = 3, actions = [{ target = 'self', summon = 'imp', uses = 1 }, { on = 'ally summoned', target = 'same', damage = 1 }]";
    for order in ["initiative", "initiative each round", "listed"] {
        let story = battle(
            3,
            &[caller, "initiative = 1, melee = 1"],
            &["initiative = 2, melee = 1, aim = 'first'"],
        )
        .with(&format!("active = 1\nturn_order = '{order}'"))
        .with(&format!("class.imp = {{ health = 9, actions = [{{ on = 'damaged', {swap} }}] }}"))
        .told();
        assert_eq!([story.damage_by("B").len(), story.damage_by("X").len()], [2, 3], "{order}");
    }
}
