//! A result claims neither more certainty than it has, nor less.

use crate::support::{Folder, Ran, case};
use crate::workbench::{failure, number, run};

/// Runs a command on a copy of one of the cases, which is its second word.
fn on_case(command: &str) -> Ran {
    let name = command.split(' ').nth(1).unwrap();
    run(&Folder::new().with(name, std::fs::read(case(name)).unwrap()), command)
}

#[test]
fn a_metric_that_has_not_varied_is_not_judged() {
    // In these trials of this seed, nobody finds the gold.
    let text = on_case("test rare.toml --seed 1 --trials 300").ok();
    assert!(text.contains("close   loot is 0.00, too early to judge against"), "{text}");

    let check = &on_case("test rare.toml --seed 1 --trials 6000 --json").json()["files"][0];
    assert_eq!(check["checks"][0]["trials"], 6_000);
}

#[test]
fn a_condition_is_judged_as_early_as_an_outcome() {
    let test = "test rare.toml --set metric.loot=character.B.pad+character.B.pad2<0 --json";
    assert_eq!(failure(on_case(test))["files"][0]["checks"][0]["trials"], 1_000);
}

#[test]
fn a_condition_has_the_interval_of_a_share_whether_or_not_it_was_seen() {
    let sim = "sim unseen.toml --trials 100 --seed 1 --set metric.a_lives=character.A.health>0";
    let result = on_case(&format!("{sim} --json")).json();
    assert_eq!(result["outcomes"][1]["count"], 0);
    for (metric, outcome) in [("a_lives", 0), ("a_dies", 1)] {
        for end in ["low", "high"] {
            assert_eq!(result["metrics"][metric][end], result["outcomes"][outcome][end]);
        }
    }
    let text = on_case(sim).ok();
    assert!(text.lines().any(|line| line.contains("rounds") && line.contains("never varied")));

    let shard = |part| on_case(&format!("{sim} --shard {part}/2")).ok();
    let folder = Folder::new().with("1.json", shard(1)).with("2.json", shard(2));
    assert_eq!(run(&folder, "merge 1.json 2.json --json").json(), result);
}

#[test]
fn a_mean_of_two_trials_has_students_interval() {
    let result =
        on_case("sim certain.toml --trials 2 --seed 1 --set metric.roll=rounds*d1000 --json");
    let roll = &result.json()["metrics"]["roll"];
    let error = (number(&roll["max"]) - number(&roll["min"])) / 2.0;
    assert!(((number(&roll["high"]) - number(&roll["mean"])) / error - 12.706).abs() < 1e-3);
}

#[test]
fn what_is_certain_is_shown_as_certain() {
    let sweep = "sweep certain.toml --exact --vary character.B.health=1000,2000";
    let text = on_case(sweep).ok();
    assert!(text.contains("stalemate 100.000%") && !text.contains('>'), "{text}");
    assert_eq!(on_case(&format!("{sweep} --json")).json()["points"][0]["outcomes"][2]["p"], 1.0);

    let compare = "compare certain.toml certain.toml --exact --set-new character.B.health=9";
    let changes = &on_case(&format!("{compare} --tolerance 1 --json")).json()["changes"];
    assert_eq!(changes[2]["old"], 1.0);
}
