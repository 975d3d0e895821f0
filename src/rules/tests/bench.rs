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
