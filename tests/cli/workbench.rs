//! `sweep` and `tune`.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// A fight of one blow, which `A` wins with a chance of `skill` in a hundred.
pub const TOSS: &str = r#"
mode = "duel"
stats = { skill = 50, charm = 1 }
character = [
    { name = "A", health = 1, melee = "if(d100 <= skill, 1, 0)" },
    { name = "B", health = 1, melee = 1 },
]
"#;

const ONE_ON_ONE: &str = "heroes-v-ogres --set character.Hero.count=1 --set character.Ogre.count=1";

/// Runs a command whose words have no spaces, beside `toss.toml`.
pub fn run(folder: &Folder, command: &str) -> Ran {
    std::fs::write(folder.path("toss.toml"), TOSS).unwrap();
    folder.run(&command.split_whitespace().collect::<Vec<_>>())
}

pub fn tiltyard(command: &str) -> Ran {
    run(&Folder::new(), command)
}

/// The JSON of a command whose check must have failed.
#[track_caller]
pub fn failure(ran: Ran) -> Value {
    assert_eq!(ran.status, 1, "{}{}", ran.out, ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn points(sweep: &str) -> Vec<Value> {
    tiltyard(&format!("sweep {sweep} --json")).json()["points"].as_array().unwrap().clone()
}

#[test]
fn a_sweep_over_a_stat_that_changes_nothing_is_identical_at_every_point() {
    let points = points("toss.toml --vary stats.charm=1..12 --trials 500 --seed 3");
    assert_eq!(points.len(), 12);
    for point in &points {
        assert_eq!(point["outcomes"], points[0]["outcomes"]);
        assert_eq!(point["metrics"], points[0]["metrics"]);
    }
}

#[test]
fn a_point_is_what_sim_gives_there() {
    let points = points("heroes-v-ogres --vary class.ogre.health=800,1200 --trials 300 --seed 5");
    let sim = "sim heroes-v-ogres --set class.ogre.health=1200 --trials 300 --seed 5 --json";
    let sim = tiltyard(sim).json();
    assert_eq!(points[1]["values"], json!({ "class.ogre.health": 1200 }));
    assert_eq!(points[1]["outcomes"], sim["outcomes"]);
    assert_eq!(points[1]["metrics"], sim["metrics"]);
}

#[test]
fn an_exact_sweep_takes_formulas_with_commas_and_writes_every_combination() {
    let folder = Folder::new();
    let vary = "--vary stats.skill=max(10,25),-5 --vary stats.charm=0.1..0.3:0.1";
    run(&folder, &format!("sweep toss.toml {vary} --exact --csv out.csv")).ok();
    let mut csv = csv::Reader::from_path(folder.path("out.csv")).unwrap();
    let header = ["stats.skill", "stats.charm", "A", "B", "rounds", "turns"];
    assert_eq!(csv.headers().unwrap(), &header[..]);
    let row = |row: csv::StringRecord| {
        format!("{} {} {:.6}", &row[0], &row[1], row[2].parse::<f64>().unwrap())
    };
    let rows: Vec<_> = csv.records().map(Result::unwrap).map(row).collect();
    assert_eq!(rows.len(), 6);
    assert_eq!(rows[2..4], ["max(10,25) 0.3 0.250000", "-5 0.1 0.000000"]);
}

#[test]
fn bad_values_and_too_many_points_are_refused() {
    for (vary, complaint) in [
        ("stats.skill=1..1000 --vary stats.charm=0..100", "100,000 points"),
        ("stats.skill=0..1e12", "100,000 points"),
        ("stats.skill=1..5:0", "step of 0"),
        ("stats.skill=1 --vary stats.SKILL=2", "varied twice"),
        ("stats.skill=1 --vary stats.\"skill\"=2", "varied twice"),
        ("stats.skil=1,2", "skill"),
        ("character.A.melee=1,2+,3", "character.A.melee=2+"),
    ] {
        let error = tiltyard(&format!("sweep toss.toml --vary {vary}")).refusal();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_range_that_its_step_overshoots_is_warned_of() {
    let ran = tiltyard("sweep toss.toml --vary stats.skill=0.1..0.9 --exact");
    assert!(ran.err.contains("only one value") && ran.ok().contains("1 point,"));
}

#[test]
fn threads_change_no_byte() {
    for command in [
        "sweep toss.toml --vary stats.skill=1..40 --trials 100",
        "tune toss.toml --vary stats.skill=0..100 --target A=0.3 --trials 5000 --tolerance 0.05",
        "compare toss.toml toss.toml --set-new stats.skill=51 --trials 9000 --tolerance 0.05",
        "matchups heroes-v-ogres --trials 200",
        "matchups toss.toml --trials 20000",
    ] {
        let on = |threads| tiltyard(&format!("{command} --seed 9 --json --threads {threads}")).ok();
        assert_eq!(on(1), on(7), "{command}");
    }
}

#[test]
fn tuning_the_ogres_finds_an_even_fight_that_a_separate_sim_confirms() {
    let tune = "tune heroes-v-ogres --vary class.ogre.melee=200..400 --target heroes=0.5";
    let tuned = tiltyard(&format!("{tune} --trials 8000 --tolerance 0.02 --seed 1 --json")).json();
    assert_eq!(tuned["reached"], true);
    let melee = &tuned["values"]["class.ogre.melee"];
    let sim = |seed: &Value| {
        let sim = format!("sim heroes-v-ogres --set class.ogre.melee={melee} --trials 8000");
        number(&tiltyard(&format!("{sim} --seed {seed} --json")).json()["outcomes"][0]["p"])
    };
    assert!((sim(&json!(77)) - 0.5).abs() < 0.025);
    assert_ne!(tuned["confirmation_seed"], tuned["seed"]);
    assert_eq!(sim(&tuned["confirmation_seed"]), number(&tuned["p"]));
}

#[test]
fn exact_tuning_picks_the_best_point_of_the_exact_sweep() {
    let options = format!("{ONE_ON_ONE} --vary class.ogre.melee=200..400:20 --exact");
    let miss = |point: &&Value| (number(&point["outcomes"][0]["p"]) - 0.5).abs();
    let points = points(&options);
    let best = points.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
    let tuned =
        tiltyard(&format!("tune {options} --target heroes=0.5 --tolerance 1 --json")).json();
    assert_eq!((&tuned["values"], &tuned["p"]), (&best["values"], &best["outcomes"][0]["p"]));
}

#[test]
fn tuning_follows_a_curve_either_way_past_flat_stretches_and_aims_at_means() {
    for (target, skill) in [("A=0.3", 30), ("B=0.3", 70), ("turns=1.8", 20)] {
        let tune = format!("tune toss.toml --vary stats.skill=-5000..5000:5 --target {target}");
        let sampled = tiltyard(&format!("{tune} --trials 10000 --tolerance 0.02 --seed 2")).ok();
        assert!(sampled.ends_with(&format!("--set stats.skill={skill}\n")), "{sampled}");
    }
    let vast = "tune toss.toml --vary stats.skill=1e9..-1e9 --target A=0.37 --exact --json";
    assert_eq!(tiltyard(vast).json()["values"]["stats.skill"], 37);
}

#[test]
fn a_target_out_of_reach_fails_and_gives_the_nearest() {
    for (range, nearest, advice) in [("0..30:5", 30, "wider range"), ("0..90:45", 45, "jumps")] {
        let tune = format!("tune toss.toml --vary stats.skill={range} --target A=0.6 --seed 1");
        let result = failure(tiltyard(&format!("{tune} --trials 4000 --json")));
        assert_eq!(result["reached"], false);
        assert_eq!(result["values"]["stats.skill"], nearest);
        assert!(tiltyard(&format!("{tune} --trials 4000")).out.contains(advice));
    }
}

#[test]
fn tuning_skips_the_values_that_cannot_run_unless_all_are_such() {
    for method in ["--exact", "--seed 1 --trials 4000"] {
        let tune = |range| {
            let faulty = "--set character.B.melee=1/(skill>0)";
            let aim = "--target A=0.3 --tolerance 0.03";
            tiltyard(&format!("tune toss.toml {faulty} --vary {range} {aim} {method}"))
        };
        let tuned = tune("stats.skill=-20..60:10").ok();
        assert!(tuned.contains("Skipped 3 values that cannot run. With -20: "), "{tuned}");
        assert!(tuned.ends_with("--set stats.skill=30\n"), "{tuned}");
        assert!(tune("stats.skill=-20..0:10").refusal().contains("with stats.skill=-20"));
        assert!(tune("round_limit=-1..3").out.contains("Skipped"));
    }
}

#[test]
fn tuning_leaves_a_number_that_nothing_reads_as_it_is() {
    for options in ["0..9 --exact", "9..0:0.5 --seed 1 --trials 2000", "0,1,2 --exact"] {
        let tune = "tune toss.toml --target A=0.5 --tolerance 0.05 --json --vary stats.charm";
        assert_eq!(tiltyard(&format!("{tune}={options}")).json()["values"]["stats.charm"], 1);
    }
}

#[test]
fn a_wider_range_is_not_advised_where_the_nearest_is_a_peak() {
    let peak = "--set character.A.melee=d100<=40-abs(skill-10) --vary stats.skill=0..20";
    let tuned = tiltyard(&format!("tune toss.toml {peak} --target A=0.6 --exact")).out;
    assert!(tuned.contains("below the target: try another path."), "{tuned}");
}

#[test]
fn a_target_that_means_nothing_is_refused() {
    let tune = |target| tiltyard(&format!("tune toss.toml --vary stats.skill=1..9 {target}"));
    assert!(tune("--target turn=2").refusal().contains("did you mean `turns`"));
    assert!(tune("--target A=60").refusal().contains("0.6"));
    assert!(tune("--target A=0.5 --tolerance -1").refusal().contains("tolerance"));
}

#[test]
fn an_outcome_that_a_point_never_saw_has_an_interval_there() {
    let folder = Folder::new();
    run(&folder, "sweep duel --vary round_limit=1,99 --trials 200 --csv out.csv").ok();
    let table = std::fs::read_to_string(folder.path("out.csv")).unwrap();
    let (header, last) = (table.lines().next().unwrap(), table.lines().last().unwrap());
    let high = header.split(',').zip(last.split(',')).find(|cell| cell.0 == "stalemate_high");
    assert!(high.unwrap().1.starts_with("0.0188"), "{table}");
}

#[test]
fn a_budget_of_states_is_refused_where_nothing_would_heed_it() {
    for command in [
        "sweep toss.toml --vary stats.skill=1..3",
        "tune toss.toml --vary stats.skill=1..9 --target A=0.05",
        "compare toss.toml toss.toml",
        "test toss.toml",
    ] {
        let error = tiltyard(&format!("{command} --max-states 1000")).refusal();
        assert!(error.contains("--exact"), "{error}");
    }
    tiltyard("sweep toss.toml --vary stats.skill=1..3 --max-states 1000 --exact").ok();
}
