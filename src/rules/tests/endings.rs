//! How a fight ends, what comes after it, and what is counted of it.

use crate::rules::story::{battle, duel};

#[test]
fn an_ending_is_judged_after_each_turn_unless_they_are_simultaneous() {
    let end = |order| {
        let story = battle(9, &["melee = 10"], &["melee = 1"])
            .with(&format!("turn_order = '{order}'"))
            .with(
                "ending = { yield = 'character.X.health <= 80', us = 'character.X.health <= 80' }",
            )
            .told();
        assert_eq!(story.outcome(), "yield");
        story.health("A")
    };
    assert_eq!(["listed", "simultaneous"].map(end), [99.0, 98.0]);
}

#[test]
fn an_ending_can_name_a_team_and_a_last_team_standing_comes_first() {
    let outcome = |damage| {
        let stage = battle(9, &[&format!("melee = {damage}")], &[""]);
        stage.with("ending.them = 'character.A.damage_dealt > 0'").told().outcome().to_owned()
    };
    assert_eq!([1, 100].map(outcome), ["them", "us"]);
}

#[test]
fn an_ending_reads_the_round_of_the_encounter() {
    let story = battle(9, &["melee = 50"], &[])
        .with("class.giant.health = 900\nencounter = [{ enemies = ['extra'] }, { enemies = ['giant'] }]")
        .with("ending.dusk = 'encounter == 2 and round > 3'")
        .told();
    assert_eq!((story.outcome(), story.damage_by("A").len()), ("dusk", 2 + 3));
}

#[test]
fn rounding_makes_every_stage_whole() {
    let healths = |rounding| {
        let story =
            duel(1, "health = 10.5, actions = [{ damage = 5.4, recoil = 0.4 }]", "defense = 100")
                .with(&format!("rounding = '{rounding}'"))
                .told();
        [story.health("A"), story.health("B")]
    };
    assert_eq!(["down", "up", "nearest"].map(healths), [[10.0, 98.0], [10.0, 97.0], [11.0, 97.0]]);
}

#[test]
fn an_encounter_counts_its_enemies_and_is_followed_by_its_rest() {
    let story = battle(9, &["aim = 'first', melee = 1", "health = 1"], &[])
        .with("class.orc = { health = 1, aim = 'weakest', melee = 30 }")
        .with("action.raise = { target = 'fallen ally', heal = 1 }\naction.nap.heal = 7")
        .with("encounter = [{ enemies = { orc = 3 }, rest = ['raise', 'nap'] }]")
        .told();
    assert_eq!(story.blows().last_chunk().unwrap(), &["A raise B", "A nap A", "B nap B"]);
    assert_eq!(story.health("A"), 100.0 - 2.0 * 30.0 + 7.0);
}

#[test]
fn metrics_read_tallies_whole_teams_and_the_outcome() {
    let story = battle(
        9,
        &["actions = [{ name = 'big hit', aim = 'first', damage = 60, drain = 1, recoil = 2 }]"],
        &["", "health = 10"],
    )
    .with(
        "[metric]
             dealt = 'character.A.damage_dealt'
             taken = 'character.A.damage_taken'
             healed = 'character.A.healing'
             hits = 'character.A.uses.big_hit'
             lost = 'total(team.them, each.damage_taken)'
             frailest = 'least(team.them, each.max_health)'
             won = '2 * outcome.us + outcome.them'",
    )
    .told();
    assert_eq!(
        ["dealt", "taken", "healed", "hits", "lost", "frailest", "won"]
            .map(|name| story.metric(name)),
        [110.0, 6.0, 2.0, 3.0, 110.0, 10.0, 2.0]
    );
}
