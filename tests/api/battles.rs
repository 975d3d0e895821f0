//! Teams, turn orders, aims, stalemates and encounters in a row.

use tiltyard::Rolls;
use tiltyard::events::Struck;
use tiltyard::results::Transcript;

use crate::support::scenario;

/// A battle whose characters have 100 health and melee 1 where they are of class `x`.
#[track_caller]
fn run(keys: &str, rolls: &str) -> Transcript {
    let text = format!("mode = 'battle'\nclass.x = {{ health = 100, melee = 1 }}\n{keys}");
    scenario(&text).run(Rolls::parse(rolls).unwrap()).unwrap()
}

/// One name from each blow, run together.
fn spell(transcript: &Transcript, name: fn(&Struck) -> String) -> String {
    transcript.events.iter().filter_map(|event| event.get()).map(name).collect()
}

/// Who acts, of A, B and C, who each have `keys` and their own `speed`.
#[track_caller]
fn order(turn_order: &str, keys: &str, rolls: &str) -> String {
    let fighter = |name, speed| {
        format!("{{ name = '{name}', class = 'x', aim = 'first', stats.speed = {speed}, {keys} }}")
    };
    let fighters = [fighter("A", 1), fighter("B", 3), fighter("C", 2)].join(", ");
    let keys = format!("turn_order = '{turn_order}'\nround_limit = 2\ncharacter = [{fighters}]");
    spell(&run(&keys, rolls), |blow| blow.attacker.to_string())
}

/// Whom an archer hits, of X, Y and Z, who have 11, 10 and 11 health.
#[track_caller]
fn targets(aim: &str, hidden: [bool; 3], rolls: &str) -> String {
    let [x, y, z] = hidden;
    let keys = format!(
        "round_limit = 3
         character = [
           {{ name = 'X', team = 'them', health = 11, hidden = {x} }},
           {{ name = 'A', team = 'us', health = 50, aim = '{aim}', actions = [{{ damage = 5, reveals = true }}] }},
           {{ name = 'Y', team = 'them', health = 10, hidden = {y} }},
           {{ name = 'B', team = 'us', health = 1 }},
           {{ name = 'Z', team = 'them', health = 11, hidden = {z} }},
         ]"
    );
    spell(&run(&keys, rolls), |blow| blow.target.to_string())
}

#[test]
fn listed_order_ignores_initiative() {
    assert_eq!(order("listed", "initiative = 'speed'", ""), "ABCABC");
}

#[test]
fn random_order_draws_each_turn_and_a_round_is_a_turn_for_each_fighter() {
    assert_eq!(order("random", "", "3 3 1  2 3 3"), "CCABCC");
}

#[test]
fn random_order_draws_from_the_living_and_rounds_keep_their_length() {
    // A fells B at once, after which the second of the living is C.
    let keys = "health = 'if(speed == 3, 1, 100)'";
    assert_eq!(order("random", keys, "1 2 2  1 2 1"), "ACCACA");
}

#[test]
fn initiative_is_worked_out_once_a_fight_or_once_a_round() {
    let keys = "initiative = 'speed + d6'";
    assert_eq!(order("initiative", keys, "1 1 1"), "BCABCA");
    assert_eq!(order("initiative each round", keys, "1 1 1  6 1 3"), "BCAACB");
}

#[test]
fn slowing_tells_only_when_initiative_is_worked_out_each_round() {
    let keys = "initiative = 'speed', actions = [{ target = 'self', gain.speed = '-2 * speed' }]";
    assert_eq!(order("initiative", keys, ""), "BCABCA");
    assert_eq!(order("initiative each round", keys, ""), "BCAACB");
}

#[test]
fn every_order_of_tied_characters_comes_from_one_sequence_of_draws() {
    let orders =
        ["1 1", "1 2", "2 1", "2 2", "3 1", "3 2"].map(|rolls| order("initiative", "", rolls));
    let mut firsts = orders.each_ref().map(|order| &order[..3]);
    firsts.sort_unstable();
    assert_eq!(firsts, ["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"]);
}

#[test]
fn each_aim_picks_among_the_living_enemies() {
    for (aim, rolls, hit) in [
        ("random", "2 2 2", "YYZ"),
        ("first", "", "XXX"),
        ("weakest", "", "YYX"),
        ("strongest", "", "XZY"),
        ("target.health", "2", "ZXY"),
        ("0 - target.health", "2", "YYZ"),
    ] {
        assert_eq!(targets(aim, [false; 3], rolls), hit, "{aim}");
    }
}

#[test]
fn the_hidden_are_aimed_at_only_when_there_are_no_others() {
    for (aim, rolls, hit) in [
        ("random", "2", "YYZ"),
        ("first", "", "YYX"),
        ("strongest", "", "YYX"),
        ("target.health", "1", "YYX"),
    ] {
        assert_eq!(targets(aim, [true, false, true], rolls), hit, "{aim}");
    }
}

#[test]
fn each_copy_of_a_character_without_a_team_is_a_team_of_its_own() {
    let keys = "character = [{ name = 'Rat', health = 'd2', melee = 1, aim = 'first', count = 3 }]";
    let transcript = run(keys, "1 1 2");
    assert_eq!(spell(&transcript, |blow| format!("{},", blow.target)), "Rat 2,Rat 1,");
    assert_eq!(transcript.outcome, "Rat 3");
}

#[test]
fn rounds_and_turns_count_all_that_began_and_no_retaliation() {
    let transcript = run(
        "status.doom = { damage = 40, stun = true }
         character = [
           { name = 'Out', team = 'us', health = 0 },
           { name = 'Idle', team = 'us', health = 1, hidden = true },
           { name = 'Touchy', team = 'us', class = 'x', anger.threshold = 1, aim = 'first' },
           { name = 'Frail', team = 'them', class = 'x', health = 3 },
           { name = 'Doomed', team = 'them', health = 100, statuses = ['doom'] },
         ]",
        "",
    );
    // Frail falls to Touchy in the second round, before its turn; Doomed at its third tick.
    let metrics: Vec<_> = transcript.metrics.values().copied().collect();
    assert_eq!(metrics, [3.0, 4.0 + 3.0 + 3.0]);
}

#[test]
fn the_round_limit_is_the_total_starting_health_and_at_least_a_thousand() {
    for (health, rounds) in [(1, 1_000.0), (700, 1_400.0)] {
        let transcript =
            run(&format!("character = [{{ name = 'Tree', health = {health}, count = 2 }}]"), "");
        assert_eq!((transcript.outcome.as_str(), transcript.metrics[0]), ("stalemate", rounds));
    }
}

#[test]
fn a_fight_won_in_its_last_round_is_no_stalemate() {
    let keys = "character = [{ name = 'A', health = 3 }, { name = 'B', class = 'x' }]";
    let outcome = |limit| run(&format!("round_limit = {limit}\n{keys}"), "").outcome;
    assert_eq!([outcome(2), outcome(3)], ["stalemate", "B"]);
}

const CRAWL: &str = "
    class.rat = { health = 'd2', melee = 3, aim = 'weakest' }
    class.wall.health = 50
    character = [
      { name = 'Page', team = 'party', health = 3 },
      { name = 'Knight', team = 'party', health = 8, melee = 1 },
    ]
    encounter = [{ enemies = ['rat'] }, { enemies = ['rat'] }, { enemies = ['rat'] }]";

#[test]
fn enemies_are_rolled_afresh_while_wounds_last_and_the_fallen_stay_out() {
    let transcript = run(CRAWL, "2 2 2");
    let health: Vec<_> = transcript.characters.iter().map(|one| one.health.get()).collect();
    assert_eq!((transcript.outcome.as_str(), health), ("party", vec![0.0, 2.0, 0.0]));
    let metrics: Vec<_> = transcript.metrics.iter().map(|(name, n)| (name.as_str(), *n)).collect();
    assert_eq!(metrics, [("rounds", 6.0), ("turns", 4.0 + 3.0 + 3.0), ("cleared", 3.0)]);
}

#[test]
fn a_defeat_or_a_stalemate_ends_the_run() {
    let lost = run(&CRAWL.replace("health = 8", "health = 3"), "2 2");
    assert_eq!((lost.outcome.as_str(), lost.metrics[2]), ("enemies", 1.0));
    let stuck = run(&format!("round_limit = 5\n{}", CRAWL.replacen("['rat']", "['wall']", 1)), "");
    assert_eq!((stuck.outcome.as_str(), stuck.metrics[2]), ("stalemate", 0.0));
}

#[test]
fn turn_and_round_start_again_in_each_encounter() {
    let transcript = run(
        "class.post.health = '150 * encounter'
         character = [{ name = 'A', health = 1, melee = '100 * encounter + 10 * round + turn' }]
         encounter = [{ enemies = ['post'] }, { enemies = ['post'] }]",
        "",
    );
    assert_eq!(spell(&transcript, |blow| format!("{} ", blow.damage.unwrap())), "111 122 211 222 ");
}

#[test]
fn a_simulation_shows_how_far_the_party_gets() {
    // The knight needs two turns for half of the rats, and falls to the second of those.
    let text = CRAWL.replace("health = 8", "health = 3");
    let crawl = scenario(&format!("mode = 'battle'\n{text}"));
    assert_eq!(crawl.odds().run().unwrap().metric("cleared").unwrap().mean, 1.0 + 0.75 + 0.5);
    let rooms = crawl.sim().trials(10_000).run().unwrap().encounters;
    for (room, (cleared, health)) in rooms.iter().zip([(1.0, 4.5), (0.75, 4.0), (0.5, 3.75)]) {
        assert!((room.cleared - cleared).abs() < 0.02 && (room.health - health).abs() < 0.1);
    }
    assert_eq!(rooms[2].reached, rooms[1].cleared);
}

#[test]
fn each_copy_is_credited_with_its_own_starting_status() {
    let trolls = crate::support::scenario(
        r#"
        mode = "battle"
        round_limit = 2
        status.regeneration.heal = 1
        character = [
            { name = "Troll", team = "t", count = 2, health = 9, statuses = ["regeneration"] },
            { name = "Mage", health = 9, actions = [{ targets = "all", damage = 2 }] },
        ]
        "#,
    );
    let result = trolls.sim().trials(1).run().unwrap();
    let healing: Vec<f64> = result.characters.iter().map(|one| one.healing).collect();
    assert_eq!(healing, [1.0, 1.0, 0.0]);
}

#[test]
fn starting_values_count_only_those_who_stand() {
    let dungeon = crate::support::scenario(
        r#"
        mode = "battle"
        round_limit = 1
        status.ward.absorb = "10 * encounter + enemies"
        class.bomb = { health = 1, actions = [{ aim = "first", damage = 1, recoil = 1 }] }
        class.boss = { health = "100 * enemies" }
        class.guard = { health = 5, statuses = ["ward"] }
        encounter = [{ enemies = ["bomb"] }, { enemies = ["guard", "boss"] }]
        character = [
            { name = "Frail", team = "party", health = 1 },
            { name = "Sturdy", team = "party", health = 9, aim = "first", melee = "if(encounter == 2, 22, 0)" },
        ]
        "#,
    );
    let run = dungeon.run(1).unwrap();
    let health: Vec<f64> = run.characters.iter().map(|one| one.health.get()).collect();
    assert_eq!(health, [0.0, 9.0, 4.0, 100.0]);
}

#[test]
fn a_simulation_has_health_after_each_rest() {
    let day = scenario(
        "mode = 'battle'
         class.rat = { health = 2, melee = 4 }
         character = [{ name = 'Ada', health = 10, melee = 1 }]
         encounter = [{ enemies = ['rat'], rest = [{ heal = 3 }] }, { enemies = ['rat'] }]",
    );
    let result = day.sim().trials(10).run().unwrap();
    let healths: Vec<_> = result.encounters.iter().map(|one| (one.health, one.rested)).collect();
    assert_eq!(healths, [(6.0, Some(9.0)), (5.0, None)]);
}

#[test]
fn a_simulation_lists_an_action_that_is_never_used_unless_it_is_quiet() {
    let fight = scenario(
        "mode = 'battle'
         character = [{ name = 'Ada', health = 1, actions = ['jab', 'kick', 'hum'] }, { name = 'Bo', health = 1 }]
         action = { jab.damage = 1, kick.damage = 1, hum.quiet = true }",
    );
    let result = fight.sim().trials(10).run().unwrap();
    let uses: Vec<_> =
        result.characters[0].actions.iter().map(|it| (it.name.as_str(), it.uses)).collect();
    assert_eq!(uses, [("jab", 1.0), ("kick", 0.0)]);
}
