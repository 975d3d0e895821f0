//! What an action works out first, what it does besides damage, and what follows it.

use crate::rules::story::{battle, duel};

#[test]
fn a_let_is_rolled_once_after_aiming_for_every_blow_and_what_follows() {
    let mage = "actions = [{
        targets = 'all', let = { burst = 'die + target.health / 10', die = 'd6' }, damage = 'burst',
        then = [{ aim = 'first', damage = '2 * die' }],
    }]";
    let story = battle(1, &[mage], &["health = 200", ""]).rolls("3");
    assert_eq!(story.damage_by("A"), [23.0, 23.0, 6.0]);
}

#[test]
fn then_is_taken_once_hit_or_miss_and_same_is_all_that_it_landed_on() {
    let sweeper = "actions = [{
        name = 'sweep', targets = 'all', hit = 'target.health > 50 and round == 1',
        then = [{ name = 'mark', target = 'same' }, { when = false }, { name = 'bow', target = 'self' }],
    }]";
    assert_eq!(
        battle(2, &[sweeper], &["", "health = 20", ""]).told().blows(),
        ["A sweep X", "A sweep Z", "A mark X", "A mark Z", "A bow A", "A bow A"]
    );
}

#[test]
fn again_chooses_anew_in_the_same_turn() {
    let player = "stats.energy = 3, actions = [
        { name = 'bash', cost = { energy = 2 }, again = true },
        { name = 'jab', cost = { energy = 1 }, again = true },
    ]";
    let story = duel(1, player, "").told();
    assert_eq!(story.blows(), ["A bash B", "A jab B"]);
    assert_eq!(story.metric("turns"), 2.0);
}

#[test]
fn again_fires_a_trigger_again_and_reads_its_let() {
    let lucky =
        "actions = [{ on = 'turn', let = { die = 'd6' }, damage = 'die', again = 'die == 6' }]";
    assert_eq!(duel(1, lucky, "").rolls("6 6 2").damage_by("A"), [6.0, 6.0, 2.0]);
}

#[test]
fn an_endless_again_is_named_even_if_it_strikes_no_blow() {
    for keys in ["times = 1", "times = 0", "on = 'round start'"] {
        let actions = format!("actions = [{{ name = 'spin', again = true, {keys} }}]");
        let error = duel(1, &actions, "").error();
        assert!(error.contains("in one turn, the last by `spin`"), "{error}");
    }
}

#[test]
fn other_ally_leaves_out_the_actor_and_anyone_leaves_out_nobody() {
    let actor = "actions = [{
        name = 'pat', target = 'other ally', targets = 'all',
        then = [{ name = 'roar', target = 'anyone', targets = 'all' }],
    }]";
    assert_eq!(
        battle(1, &[actor, ""], &[""]).told().blows(),
        ["A pat B", "A roar A", "A roar B", "A roar X"]
    );
}

#[test]
fn set_assigns_after_gain() {
    let actor = "stats.rage = 5, actions = [{ target = 'self', gain = { rage = 1 }, set = { rage = '2 * rage' } }]";
    assert_eq!(duel(1, actor, "").told().stat("A", "rage"), 12.0);
}

#[test]
fn a_quiet_action_works_unseen() {
    let story = duel(1, "actions = [{ quiet = true, damage = 7, apply = 'mark' }]", "")
        .with("status.mark = {}")
        .told();
    assert_eq!((story.health("B"), story.lines()), (93.0, vec![]));
}

#[test]
fn dots_stand_for_the_inherited_entries() {
    let heir = "actions = [{ name = 'first', on = 'turn' }, '...', { name = 'last', on = 'turn' }]";
    let story =
        duel(1, heir, "actions = []").with("class.extra.actions = [{ name = 'old', on = 'turn' }]");
    assert_eq!(story.told().blows(), ["A first B", "A old B", "A last B"]);
}
