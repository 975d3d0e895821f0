//! Other fighters' events, and `acts` and `damaged`.

use crate::rules::story::{battle, duel};

#[test]
fn same_is_whoever_the_word_ally_or_enemy_names() {
    for (event, named) in [
        ("ally turn", "A"),
        ("ally acts", "A"),
        ("ally hit", "A"),
        ("ally turn end", "A"),
        ("enemy attacked", "X"),
        ("enemy struck", "X"),
        ("enemy hurt", "X"),
        ("enemy damaged", "X"),
        ("enemy turn", "X"),
    ] {
        let watcher = format!("actions = [{{ name = 'note', on = '{event}', target = 'same' }}]");
        let mut blows = battle(1, &["melee = 1", &watcher], &[""]).told().blows();
        blows.retain(|blow| blow.contains("note"));
        assert_eq!(blows, [format!("B note {named}")], "{event}");
    }
}

#[test]
fn one_who_guards_an_ally_faces_its_attacker_before_the_blow_is_judged() {
    let guard = "actions = [{ name = 'smite', on = 'ally attacked', when = 'enemy.health < 9', damage = 9 }]";
    let story = battle(1, &["", guard], &["", "aim = 'first', health = 5, melee = 7"]).told();
    assert_eq!((story.blows(), story.health("A")), (vec!["B smite Y".to_owned()], 100.0));
}

#[test]
fn a_blow_at_an_ally_can_be_cut() {
    let guard = "actions = [{ on = 'ally struck', target = 'same', damage_taken = 'blow - 3' }]";
    assert_eq!(battle(1, &["", guard], &["aim = 'first', melee = 7"]).told().health("A"), 96.0);
}

const COUNTER: &str = "actions = [{ name = 'counter', on = 'enemy acts', when = 'tag.spell', target = 'same', cancel = true }]";

#[test]
fn a_cancelled_action_is_paid_for_and_does_nothing() {
    let mage = "melee = 1, stats.mana = 1, actions = [
        { name = 'bolt', tags = 'spell', cost.mana = 1, times = 2, damage = 9, then = [{ damage = 9 }] },
    ]";
    let story = duel(2, mage, COUNTER).told();
    assert_eq!(story.lines()[..2], ["B uses counter on A", "A's bolt comes to nothing"]);
    assert_eq!((story.stat("A", "mana"), story.health("B")), (0.0, 99.0));
}

#[test]
fn nobody_answers_an_act_that_is_already_cancelled() {
    let mage = "aim = 'first', actions = [{ tags = 'spell', damage = 9 }]";
    assert_eq!(battle(1, &[mage], &[COUNTER, COUNTER]).told().blows(), ["X counter A"]);
}

#[test]
fn only_the_choice_of_a_turn_is_an_act_and_it_has_been_paid_for() {
    let actor = "stats.mana = 5, actions = [
        { on = 'turn', damage = 1 },
        { cost.mana = 2, damage = 1, on_hit = [{ damage = 1 }], then = [{ damage = 1 }] },
    ]";
    let story = duel(1, actor, "actions = [{ on = 'enemy acts', damage = 'target.mana' }]").told();
    assert_eq!(story.damage_by("B"), [3.0]);
}

#[test]
fn an_act_aims_again_if_its_target_falls_and_is_lost_if_its_actor_does() {
    let martyr =
        "health = 1, actions = [{ on = 'enemy acts', target = 'self', quiet = true, recoil = 1 }]";
    assert_eq!(
        battle(1, &["aim = 'first', melee = 1"], &[martyr, ""]).told().blows(),
        ["A melee Y"]
    );
    let assassin = "actions = [{ name = 'stab', on = 'enemy acts', damage = 100 }]";
    assert_eq!(duel(1, "melee = 1", assassin).told().blows(), ["B stab A"]);
}

const COUNTS: &str =
    "{ name = 'count', on = 'damaged', target = 'self', gain.lost = 'trigger.dealt' }";

#[test]
fn damaged_fires_for_a_blow_a_reaction_a_tick_and_recoil() {
    let victim = format!(
        "stats.lost = 0, statuses = 'burning', actions = [{{ damage = 0, recoil = 20 }}, {COUNTS}]"
    );
    let stage = duel(1, &victim, "melee = 1, actions = [{ on = 'hurt', damage = 4 }]");
    assert_eq!(stage.with("status.burning.damage = 10").told().stat("A", "lost"), 35.0);
}

#[test]
fn a_tick_wakes_a_sleeper_in_time_for_its_turn() {
    let story = duel(1, "melee = 1, statuses = ['asleep', 'burning']", "")
        .with("status.burning = { damage = 1, type = 'fire' }")
        .with("status.asleep = { stun = true, actions = [{ name = 'wake', on = 'damaged', when = 'type.fire', target = 'self', remove = 'asleep' }] }");
    assert_eq!(story.told().blows(), ["A wake A", "A melee B"]);
}

#[test]
fn what_answers_damaged_fires_it_again_only_where_reactions_chain() {
    let spiteful = "health = 3, actions = [{ on = 'damaged', target = 'same', damage = 1 }]";
    let stage = || duel(1, &format!("melee = 1, {spiteful}"), spiteful);
    assert_eq!(stage().told().blows().len(), 2);
    assert_eq!(stage().with("chain = true").told().outcome(), "A");
}

#[test]
fn cancel_needs_an_act() {
    let error = duel(1, "actions = [{ name = 'no', on = 'hurt', cancel = true }]", "").error();
    assert!(error.contains("`no` has nothing to `cancel`"), "{error}");
}
