//! `run`, `sim` and `odds`: seeds, scripted rolls, faults and JSON.

use serde_json::{Value, json};

use crate::support::{Folder, case, tiltyard};

/// The words of a command line that has no quoting.
fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn folder_with_duel(melee: &str) -> Folder {
    let duel = format!(
        "mode = 'duel'
         character = [{{ name = 'Ann', health = 5, melee = '{melee}' }}, {{ name = 'Bob', health = 0.01 }}]"
    );
    Folder::new().with("duel.toml", duel)
}

#[track_caller]
fn assert_has(object: &Value, fields: &str) {
    for field in words(fields) {
        assert!(object.get(field).is_some(), "no `{field}` in {object}");
    }
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_number_of_threads() {
    for scenario in ["heroes-v-ogres", "dungeon"] {
        for trials in [3, 1_001] {
            let sim = |seed, threads| {
                let line = format!(
                    "sim {scenario} --json --trials {trials} --seed {seed} --threads {threads}"
                );
                tiltyard(&words(&line)).ok()
            };
            let alone = sim(1, 1);
            assert_eq!([sim(1, 2), sim(1, 7)], [&*alone; 2], "{scenario}, {trials} trials");
            assert_ne!(sim(2, 1).replace("\"seed\": 2", "\"seed\": 1"), alone);
        }
    }
}

#[test]
fn the_example_of_each_outcome_is_the_first_trial_that_replays_as_it() {
    let sim = tiltyard(&words("sim potions --seed 5 --trials 500 --json")).json();
    let replay =
        |trial| tiltyard(&words(&format!("run potions --seed 5 --trial {trial} --json"))).json();
    let outcomes = sim["outcomes"].as_array().unwrap();
    let example = |outcome: &Value| outcome["example"].as_u64().unwrap();
    let runs: Vec<_> = (0..=outcomes.iter().map(example).max().unwrap()).map(replay).collect();
    assert_eq!(outcomes.len(), 3);
    for outcome in outcomes {
        let first = runs.iter().position(|run| run["outcome"] == outcome["name"]);
        assert_eq!(first, Some(example(outcome) as usize), "{outcome}");
    }
}

#[test]
fn a_drawn_seed_goes_to_standard_error_and_repeats_the_run() {
    let ran = tiltyard(&words("run party --json"));
    let (note, first) = (ran.err.clone(), ran.json());
    let seed = first["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53 && note.contains(&seed.to_string()), "{note}");
    assert_eq!(tiltyard(&words(&format!("run party --json --seed {seed}"))).json(), first);
}

#[test]
fn precision_goes_on_until_every_interval_is_narrow_and_little_further() {
    let sim = |threads| {
        tiltyard(&words(&format!(
            "sim potions --precision 0.01 --seed 1 --json --threads {threads}"
        )))
        .json()
    };
    let result = sim(1);
    let reach = |outcome: &Value| {
        let [p, low, high] = ["p", "low", "high"].map(|field| outcome[field].as_f64().unwrap());
        (p - low).max(high - p)
    };
    let widest = result["outcomes"].as_array().unwrap().iter().map(reach).fold(0.0, f64::max);
    assert!((0.009..=0.01).contains(&widest), "{widest}");
    assert_eq!(sim(7), result);
}

#[test]
fn a_fault_names_the_formula_the_character_the_seed_and_the_lowest_trial() {
    let folder = folder_with_duel("300 / (d300 - 1)");
    let run = |line: String| folder.run(&words(&line));
    let refusal = run("sim duel.toml --seed 3 --threads 7".into()).refusal();
    for part in ["division by zero", "300 / (d300 - 1)", "`Ann`", "seed 3"] {
        assert!(refusal.contains(part), "{refusal}");
    }
    let trial = refusal.split("in trial ").nth(1).unwrap().split(' ').next().unwrap();
    run(format!("sim duel.toml --seed 3 --trials {trial}")).ok();
    assert_eq!(run(format!("run duel.toml --seed 3 --trial {trial}")).refusal(), refusal);
}

#[test]
fn rolls_that_are_impossible_missing_or_left_over_are_refused() {
    for (rolls, problem) in [
        ("3 7", "roll 2 is impossible: 7"),
        ("3 2.5", "roll 2 is impossible: 2.5"),
        ("3", "the rolls ran out after 1"),
        ("3 4\n5", "only 2 of 3 were used"),
        ("3 four", "`four` is not a number"),
    ] {
        let folder = folder_with_duel("2d6").with("dice.txt", rolls);
        let refusal = folder.run(&words("run duel.toml --rolls dice.txt")).refusal();
        assert!(refusal.contains(problem) && refusal.contains("dice.txt:"), "{refusal}");
    }
}

#[test]
fn a_run_as_json() {
    let run = tiltyard(&["run", &case("spells.toml"), "--seed", "9", "--json"]).json();
    assert_eq!(
        [&run["version"], &run["seed"], &run["outcome"]],
        [&json!(1), &json!(9), &json!("Mage")]
    );
    let mage = &run["characters"][0];
    assert_has(mage, "name class team");
    assert_eq!((mage["health"].as_f64(), mage["stats"]["mana"].as_f64()), (Some(2.0), Some(24.0)));
    let events = run["events"].as_array().unwrap();
    assert!(events.len() > 5 && events.iter().all(|event| event["type"].is_string()));
}

#[test]
fn a_simulation_as_json() {
    let sim = tiltyard(&words("sim dungeon --trials 50 --seed 9 --json")).json();
    assert_eq!([&sim["version"], &sim["seed"], &sim["trials"]], [1, 9, 50]);
    assert_has(&sim["outcomes"][0], "name p low high count example");
    assert_has(&sim["metrics"], "rounds turns cleared");
    assert_has(&sim["metrics"]["cleared"], "mean low high min max");
    assert_has(&sim["characters"][0], "name survival damage_dealt overkill damage_taken healing");
    assert_has(&sim["encounters"][0], "reached cleared health");
}

#[test]
fn a_team_that_never_wins_is_still_an_outcome() {
    for command in ["sim --trials 9", "odds"] {
        let line = format!("{command} heroes-v-ogres --set character.Hero.count=0 --json");
        let outcomes = &tiltyard(&words(&line)).json()["outcomes"];
        let heroes =
            outcomes.as_array().unwrap().iter().find(|outcome| outcome["name"] == "heroes");
        assert_eq!(heroes.unwrap()["p"], 0.0);
    }
}

#[test]
fn odds_as_json() {
    let odds = tiltyard(&["odds", &case("potion.toml"), "--json"]).json();
    assert_eq!(odds["version"], 1);
    assert_has(&odds["outcomes"][0], "name p");
    assert!(odds["unresolved"].as_f64().unwrap() <= 1e-10 && odds["states"].is_u64());
    // Ingredients of 21 and three stirs of 3 on average; two heatings of 3.5.
    for (metric, mean) in [("strength", 30.0), ("quality", 7.0)] {
        assert!((odds["metrics"][metric]["mean"].as_f64().unwrap() - mean).abs() < 1e-9);
    }
}

#[test]
fn odds_beyond_the_limit_name_it_and_point_to_sim() {
    let refusal = tiltyard(&words("odds heroes-v-ogres --max-states 100")).refusal();
    assert!(refusal.contains("limit of 100 states") && refusal.contains("`sim`"), "{refusal}");
}
