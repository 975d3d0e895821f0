//! Names that look around a fight, and that give way to a file's own.

use crate::rules::story::{battle, duel};

#[test]
fn groups_are_those_who_stand_without_the_reader() {
    let reader = "stats.p = 1, aim = 'first', melee = 'total(allies, each.p) + most(enemies, each.p) - least(enemies, each.p * p)'";
    let us = [reader, "stats.p = 2", "stats.p = 4, health = 0"];
    assert_eq!(battle(1, &us, &["stats.p = 10", "stats.p = 50"]).told().damage_by("A"), [42.0]);
    assert_eq!(duel(1, "melee = '1 + most(allies, each.health)'", "").told().damage_by("A"), [1.0]);
}

#[test]
fn enemy_is_whom_it_would_aim_at_in_an_action_on_itself() {
    let mimic = "aim = 'weakest', stats.copy = 0, actions = [{ target = 'self', set = { copy = 'enemy.health' } }]";
    assert_eq!(battle(1, &[mimic], &["", "health = 7"]).told().stat("A", "copy"), 7.0);
}

#[test]
fn stats_keep_names_that_the_language_also_has() {
    let names =
        ["place", "type", "same", "enemy", "each", "takes", "taunt", "total", "dF", "damage_dealt"];
    let stats = names.map(|name| format!("{name} = 3")).join(", ");
    let story = duel(1, &format!("stats = {{ {stats} }}, melee = '{}'", names.join(" + ")), "")
        .with("metric.own = 'character.A.damage_dealt'")
        .told();
    assert_eq!((story.damage_by("A"), story.metric("own")), (vec![30.0], 3.0));
}

#[test]
fn a_bare_fudge_die_is_rolled_each_time_unless_a_stat_has_its_name() {
    assert_eq!(duel(2, "melee = '5 + dF + dF'", "").rolls("1 1  -1 0").damage_by("A"), [7.0, 4.0]);
    let error = duel(1, "melee = 'dF'", "stats.df = 2").error();
    assert!(error.contains("`A` has no stat `df`"), "{error}");
}
