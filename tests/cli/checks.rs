//! `compare`, `test` and `matchups`: the commands that can fail a game's CI.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::workbench::{TOSS, failure, number, run, tiltyard};

#[test]
fn a_file_compared_with_itself_changes_by_exactly_nothing() {
    let result = tiltyard("compare heroes-v-ogres heroes-v-ogres --trials 2500 --json").json();
    let changes = result["changes"].as_array().unwrap();
    assert_eq!(changes.len(), 4);
    for one in changes {
        assert_eq!(one["old"], one["new"]);
        assert_eq!(["change", "low", "high"].map(|field| number(&one[field])), [0.0; 3]);
    }
}

#[test]
fn pairing_shows_a_change_that_separate_samples_would_lose() {
    let compare = "compare toss.toml toss.toml --set-new stats.skill=51 --trials 2000 --seed 1";
    let change = &tiltyard(&format!("{compare} --json")).json()["changes"][0];
    let (low, high) = (number(&change["low"]), number(&change["high"]));
    assert!(0.0 < low && low < 0.01 && 0.01 < high && high < 0.02, "{change}");
    assert_eq!(failure(tiltyard(&format!("{compare} --tolerance 0 --json")))["passed"], false);
}

#[test]
fn an_exact_change_of_just_the_tolerance_passes() {
    let compare =
        |skill| format!("compare toss.toml toss.toml --exact --set-new stats.skill={skill}");
    assert_eq!([51, 52, 48].map(|skill| tiltyard(&compare(skill)).status), [0, 1, 1]);
}

#[test]
fn an_outcome_that_one_file_lacks_has_no_share_there_and_a_lone_metric_is_set_apart() {
    let new = TOSS.replace("\"A\"", "\"C\"") + "[metric]\nseven = \"7\"";
    let folder = Folder::new().with("new.toml", new);
    for method in ["--exact", "--trials 1000 --seed 1"] {
        let result = failure(run(&folder, &format!("compare toss.toml new.toml {method} --json")));
        let [a, b, c] = [0, 1, 2].map(|at| &result["changes"][at]);
        assert_eq!([&a["name"], &b["name"], &c["name"]], ["A", "B", "C"]);
        assert_eq!([&a["new"], &b["change"], &c["old"]].map(number), [0.0; 3]);
        assert!((number(&result["only_new"]["seven"]) - 7.0).abs() < 1e-9);
    }
}

fn expecting(scenario: &str, expectations: &[(&str, &str)]) -> String {
    let table =
        |(subject, range): &(&str, &str)| format!("[[expect]]\n{subject}\nbetween = {range}\n");
    format!("{scenario}\n{}", expectations.iter().map(table).collect::<String>())
}

fn verdicts(file: &Value) -> Vec<&str> {
    file["checks"].as_array().unwrap().iter().map(|one| one["verdict"].as_str().unwrap()).collect()
}

#[test]
fn a_cheap_scenario_is_tested_exactly_and_one_failure_fails_the_run() {
    let good = [("outcome = 'A'", "[0.5, 0.5]"), ("metric = 'turns'", "[1, 1.5]")];
    let folder = Folder::new()
        .with("good.toml", expecting(TOSS, &good))
        .with("bad.toml", expecting(TOSS, &[("outcome = 'B'", "[0.500001, 1]")]));
    assert!(run(&folder, "test good.toml").ok().ends_with("ok. 2 passed; 0 failed\n"));
    let result = failure(run(&folder, "test bad.toml good.toml --json"));
    assert_eq!(result["files"][0]["exact"], true);
    assert_eq!(verdicts(&result["files"][0]), ["failed"]);
    assert_eq!(verdicts(&result["files"][1]), ["passed", "passed"]);
    assert!(run(&folder, "test toss.toml").refusal().contains("[[expect]]"));
}

#[test]
fn a_large_scenario_is_sampled_until_each_verdict_is_clear_and_a_boundary_is_no_failure() {
    let vast = TOSS.replace(
        "health = 1, melee = 1",
        "health = 'uniform(0.01, 1)', melee = 'uniform(1, 90000)'",
    );
    let expectations = [
        ("outcome = 'A'", "[0.3, 0.7]"),
        ("outcome = 'A'", "[0.54, 0.7]"),
        ("outcome = 'A'", "[0.5, 0.7]"),
        ("metric = 'turns'", "[1, 2]"),
        ("metric = 'turns'", "[1.7, 2]"),
    ];
    let folder = Folder::new().with("vast.toml", expecting(&vast, &expectations));
    let test = || failure(run(&folder, "test vast.toml --trials 20000 --json"));
    let result = test();
    let file = &result["files"][0];
    assert_eq!(file["exact"], false);
    assert_eq!(verdicts(file), ["passed", "failed", "borderline", "passed", "failed"]);
    assert_eq!([&file["checks"][0]["trials"], &file["checks"][2]["trials"]], [1_000, 20_000]);
    assert_eq!(result, test());
}

const ROSTER: &str = "name,health,melee\nAsh,2,1\nBirch,2,1\nCedar,9,9\n";

#[test]
fn matchups_give_each_pair_each_entrant_and_the_first_striker_a_share() {
    let folder = Folder::new().with("trees.csv", ROSTER);
    // Nothing is left to chance, so however many trials there are, each pair duels once.
    let result = run(&folder, "matchups trees.csv --trials 1000000000000 --json").json();
    let shares = [0, 1, 2].map(|at| number(&result["entrants"][at]["p"]));
    assert_eq!(shares, [0.25, 0.25, 1.0]);
    let mirror = json!({ "a": "Ash", "b": "Birch", "p": 0.5, "first": 1.0, "second": 0.0 });
    assert_eq!(result["pairs"][0], mirror);
    assert_eq!(number(&result["first_strike"]), 4.0 / 6.0);

    let between = |range| run(&folder, &format!("matchups trees.csv --between {range}")).status;
    assert_eq!(["0.25,1", "0.251,1", "0,0.9", "0.6,0.4"].map(between), [0, 1, 1, 2]);
}

#[test]
fn matchups_count_no_winner_as_half() {
    let folder = Folder::new().with("meek.csv", "name,health,melee\nAsh,2,0\nBirch,5,0\n");
    let result = run(&folder, "matchups meek.csv --json").json();
    assert_eq!([&result["pairs"][0]["p"], &result["first_strike"]], [0.5, 0.5]);
}

#[test]
fn matchups_roll_starting_values_anew_each_trial() {
    let pair = "character = [
        { name = 'Ash', health = 'if(d4 == 1, 100, 1)', melee = 1 },
        { name = 'Birch', health = 5, melee = 1 },
    ]";
    let folder = Folder::new().with("pair.toml", pair);
    let ash = &run(&folder, "matchups pair.toml --seed 1 --json").json()["entrants"][0];
    let (low, high) = (number(&ash["low"]), number(&ash["high"]));
    assert!(low < 0.25 && 0.25 < high, "{ash}");
    // Both seatings share one roll, so the interval is that of 1,000 duels and not of 2,000.
    assert!((0.05..0.06).contains(&(high - low)), "{ash}");
}

#[test]
fn matchups_vary_a_class_of_a_piped_roster() {
    let roster = "name,class,level,strength\nAsh,fighter,2,1\nBirch,adventurer,4,4\n";
    let args = ["matchups", "-", "--vary", "class.fighter.melee=1,8,99", "--json"];
    let result = Folder::new().run_with_input(&args, roster).json();
    let shares = [0, 1, 2].map(|at| number(&result["points"][at]["entrants"][0]["p"]));
    assert_eq!(shares, [0.0, 0.5, 1.0]);
}

#[test]
fn a_sample_in_which_nothing_differs_still_leaves_doubt() {
    let compare = "compare toss.toml toss.toml --set-new stats.skill=51 --trials 5 --seed 1 --json";
    let change = &tiltyard(compare).json()["changes"][0];
    assert!(number(&change["change"]) == 0.0 && number(&change["high"]) > 0.01, "{change}");
}

#[test]
fn a_tolerance_in_percent_is_refused() {
    let message = tiltyard("compare toss.toml toss.toml --tolerance 5").refusal();
    assert!(message.contains("write 5% as 0.05"), "{message}");
}
