//! A metric's `given`, in each command that shows or uses metrics.

use serde_json::Value;

use crate::support::{Folder, Ran};

/// The hero wins on a 5 or a 6, and so with a mean roll of 5.5.
const TOSS: &str = "mode = 'duel'\nround_limit = 1
    character = [{ name = 'Hero', health = 1, stats.die = '(d6)', melee = 'die' }, { name = 'Foe', health = 5 }]
    metric.roll = { formula = 'character.Hero.die / outcome.Hero', given = 'outcome.Hero' }
    expect = [{ metric = 'roll', between = [5.4, 5.6] }]";

const NEVER: &str = "character.Foe.health=7";

fn folder() -> Folder {
    Folder::new()
        .with("easy.toml", TOSS.replace("health = 5", "health = 3"))
        .with("toss.toml", TOSS)
}

fn run(line: &str) -> Ran {
    folder().run(&Vec::from_iter(line.split(' ')))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn odds_and_sim_count_only_the_runs_in_which_it_holds() {
    let exact = &run("odds toss.toml --json --distribution roll").json()["metrics"]["roll"];
    assert!((number(&exact["mean"]) - 5.5).abs() < 1e-12 && exact["given"] == "outcome.Hero");
    let result = run("sim toss.toml --seed 1 --trials 3000 --json").json();
    let (roll, wins) = (&result["metrics"]["roll"], number(&result["outcomes"][0]["count"]));
    let [low, high, min] = ["low", "high", "min"].map(|key| number(&roll[key]));
    assert!(low < 5.5 && 5.5 < high && min == 5.0, "{roll}");
    assert!(((high - low) / (2.0 * 1.96 * 0.5 / wins.sqrt()) - 1.0).abs() < 0.1, "{roll}");
}

#[test]
fn shards_merge_to_the_same_and_csv_leaves_a_cell_empty() {
    let sim = "sim toss.toml --seed 1 --trials 60 --distribution roll";
    let [one, two] = [1, 2].map(|part| run(&format!("{sim} --shard {part}/2")).ok());
    let folder = folder().with("1.json", one).with("2.json", two);
    assert_eq!(
        folder.run(&["merge", "1.json", "2.json", "--json"]).ok(),
        run(&format!("{sim} --json")).ok()
    );
    folder.run(&["sim", "toss.toml", "--trials", "60", "--csv", "rows.csv"]).ok();
    let rows = std::fs::read_to_string(folder.path("rows.csv")).unwrap();
    assert!(rows.lines().skip(1).all(|row| row.ends_with(',') != row.contains("Hero")), "{rows}");
}

#[test]
fn sweep_compare_tune_and_test_use_that_mean() {
    let sweep =
        run("sweep toss.toml --exact --vary character.Foe.health=5..7 --sort -roll --json").json();
    let means =
        sweep["points"].as_array().unwrap().iter().map(|it| number(&it["metrics"]["roll"]["mean"]));
    assert_eq!(Vec::from_iter(means.map(|mean| (mean * 2.0).round())), [12.0, 11.0]);
    let compared =
        run("compare toss.toml easy.toml --seed 1 --trials 3000 --tolerance 1 --json").json();
    let roll = compared["changes"].as_array().unwrap().last().unwrap();
    assert!(number(&roll["low"]) < -1.0 && (-1.0..-0.8).contains(&number(&roll["high"])), "{roll}");
    let tuned = run("tune toss.toml --seed 1 --vary character.Foe.health=1..6 --target roll=4.5 --tolerance 0.2").ok();
    assert!(tuned.contains("character.Foe.health=3"), "{tuned}");
    assert!(run("test toss.toml").ok().contains("1 passed"));
}

#[test]
fn each_says_so_when_it_never_held() {
    for command in [
        "sim toss.toml --trials 9",
        "odds toss.toml",
        "sweep toss.toml --exact --vary round_limit=1",
    ] {
        let text = run(&format!("{command} --set {NEVER}")).ok();
        assert!(
            text.contains("roll has no mean") && text.contains("`outcome.Hero` never held"),
            "{text}"
        );
    }
    for command in [
        "test toss.toml",
        "weights toss.toml --of roll --trials 9",
        "tune toss.toml --vary character.Hero.health=1..2 --target roll=5",
    ] {
        let refusal = run(&format!("{command} --set {NEVER}")).refusal();
        assert!(
            refusal.contains("`roll` has no mean, since `outcome.Hero` never held"),
            "{refusal}"
        );
    }
}

#[test]
fn no_other_formula_can_read_it() {
    let refusal = run("sim toss.toml --set metric.twice=2*roll").refusal();
    assert!(refusal.contains("no formula can read `roll`"), "{refusal}");
}
