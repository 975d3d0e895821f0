//! `--distribution`, and `sim --csv`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::workbench::{number, run};

/// `A` misses half its blows, so the rounds halve; the blow that lands does 2d6.
const HUNT: &str = r#"
mode = "duel"
character = [
    { name = "A", health = 1, melee = "if(chance(0.5), 2d6, 0)" },
    { name = "B", health = 1 },
]
[metric]
blow = "1 - character.B.health"
outcome = "rounds / 4"
"#;

fn folder() -> Folder {
    Folder::new().with("hunt.toml", HUNT)
}

fn distribution(result: &Value, metric: &str) -> Vec<(f64, f64)> {
    let all = result["metrics"][metric]["distribution"].as_array().unwrap();
    all.iter().map(|one| (number(&one["value"]), number(&one["p"]))).collect()
}

#[test]
fn odds_give_the_exact_distribution_of_a_metric_and_of_the_rounds() {
    let sum = "odds hunt.toml --set metric={blow='2d6'} --json --distribution";
    let result = run(&folder(), &format!("{sum} BLOW")).json();
    for ((value, p), wanted) in distribution(&result, "blow").into_iter().zip(2..) {
        assert_eq!(value, f64::from(wanted));
        assert!((p - (6.0 - (value - 7.0).abs()) / 36.0).abs() < 1e-12);
    }
    let percentiles = json!({ "1": 2., "5": 3., "10": 4., "25": 5., "50": 7., "75": 9., "90": 10., "95": 11., "99": 12. });
    assert_eq!(result["metrics"]["blow"]["percentiles"], percentiles);
    assert!(result["metrics"]["rounds"].get("distribution").is_none());

    let rounds = distribution(&run(&folder(), &format!("{sum} rounds")).json(), "rounds");
    assert!(rounds.len() > 40);
    for ((value, p), wanted) in rounds.into_iter().zip(1..) {
        assert!(value == f64::from(wanted) && (p / 0.5_f64.powi(wanted) - 1.0).abs() < 1e-12);
    }
}

#[test]
fn every_built_in_metric_has_a_distribution_whose_mean_is_its_own() {
    let survival =
        "mode = 'survival'\nmonsters = ['rat']\nclass.rat = { health = 1, melee = 'd2 - 1' }
        character = [{ name = 'You', health = 2, melee = 'd2 - 1' }]\nencounter_limit = 3";
    let rooms = "mode = 'battle'\nclass.rat = { health = 1, melee = 'd2 - 1' }
        character = [{ name = 'You', team = 'us', health = 2, melee = 'd2 - 1' }]
        encounter = [{ enemies = ['rat'] }, { enemies = ['rat'] }]";
    let folder = Folder::new().with("survival.toml", survival).with("rooms.toml", rooms);
    for (scenario, metrics) in [
        ("survival.toml", &["rounds", "turns", "kills"][..]),
        ("rooms.toml", &["rounds", "turns", "cleared"]),
        ("potions", &["strength", "quality"]),
    ] {
        let plain = run(&folder, &format!("odds {scenario} --json")).json();
        for metric in metrics {
            let result = run(&folder, &format!("odds {scenario} --json --distribution {metric}"));
            let all = distribution(&result.json(), metric);
            let mean: f64 = all.iter().map(|(value, p)| value * p).sum();
            let wanted = number(&plain["metrics"][metric]["mean"]);
            assert!(all.len() > 1 && (mean - wanted).abs() < 1e-9, "{metric}: {mean}, {wanted}");
        }
    }
}

#[test]
fn the_rows_of_a_sim_add_up_to_its_result_on_any_threads() {
    let (folder, sim) = (folder(), "sim hunt.toml --seed 1 --distribution outcome --json");
    let rows = |flags: &str| {
        let result = run(&folder, &format!("{sim} {flags} --csv t.csv")).json();
        assert_eq!(result, run(&folder, &format!("{sim} {flags}")).json());
        (std::fs::read_to_string(folder.path("t.csv")).unwrap(), result)
    };
    let (saved, result) = rows("--trials 3001 --threads 1");
    assert_eq!(saved, rows("--trials 3001 --threads 7").0);

    let mut lines = saved.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let headings = ["trial", "outcome", "rounds", "turns", "blow", "outcome_metric"];
    assert_eq!(lines.next().unwrap(), headings);
    let mut counts = BTreeMap::<u64, f64>::new();
    for (trial, row) in lines.enumerate() {
        assert_eq!(row[..2], [&trial.to_string(), "A"]);
        *counts.entry(row[5].parse::<f64>().unwrap().to_bits()).or_default() += 1.0;
    }
    let shares = counts.into_iter().map(|(bits, runs)| (f64::from_bits(bits), runs / 3001.0));
    assert_eq!(distribution(&result, "outcome"), shares.collect::<Vec<_>>());

    let replay = run(&folder, "run hunt.toml --seed 1 --trial 3000 --json").json();
    let last: Vec<_> = saved.lines().last().unwrap().split(',').collect();
    assert_eq!(number(&replay["metrics"]["rounds"]).to_string(), last[2]);

    let (saved, result) =
        rows("--precision 0.02 --set character.B.melee=d2-1 --set character.A.name==A");
    assert_eq!(result["trials"], saved.lines().count() - 1);
    assert!(saved.contains(",'=A,"));
}

#[test]
fn a_fight_without_chance_has_a_row_for_every_trial_past_the_first_block() {
    let folder = folder();
    run(&folder, "sim hunt.toml --set character.A.melee=3 --trials 60000 --csv t.csv").ok();
    let saved = std::fs::read_to_string(folder.path("t.csv")).unwrap();
    assert_eq!(saved.lines().count(), 60_001);
    assert!(saved.lines().last().unwrap().starts_with("59999,A,1,1,"));
}

#[test]
fn a_fault_leaves_the_file_as_it_was() {
    let folder = folder().with("t.csv", "earlier");
    let message = run(&folder, "sim hunt.toml --set metric.x=1/(rounds-4) --csv t.csv").refusal();
    assert!(message.contains("division by zero"), "{message}");
    assert_eq!(std::fs::read_to_string(folder.path("t.csv")).unwrap(), "earlier");
}

#[test]
fn shards_carry_distributions_and_must_agree_on_them() {
    let sim =
        "sim hunt.toml --seed 1 --trials 500 --set metric.x={formula='rounds>2',label='Long'}";
    let shard = |flags| run(&folder(), &format!("{sim} {flags}")).ok();
    let folder = (folder().with("1.json", shard("--shard 1/2 --distribution rounds")))
        .with("2.json", shard("--shard 2/2 --distribution rounds"))
        .with("plain.json", shard("--shard 2/2"));
    let whole = run(&folder, &format!("{sim} --distribution rounds --json")).json();
    assert_eq!(run(&folder, "merge 1.json 2.json --json").json(), whole);
    assert!(run(&folder, "merge 1.json plain.json").refusal().contains("`--distribution`"));
}

#[test]
fn a_name_that_is_no_metric_is_refused() {
    for command in ["sim", "odds"] {
        let message = run(&folder(), &format!("{command} hunt.toml --distribution blwo")).refusal();
        assert!(message.contains("did you mean `blow`?"), "{message}");
    }
}
