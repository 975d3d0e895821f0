//! The worked examples, byte for byte.

use std::fs::read_to_string;

use crate::support::{Folder, case, tiltyard};

fn expected(name: &str) -> String {
    read_to_string(case(&format!("{name}.out"))).unwrap()
}

#[test]
fn duels() {
    for name in ["duel-fireballs", "duel-orcs", "duel-self", "duel-thieves"] {
        assert_eq!(
            tiltyard(&["run", &case(&format!("{name}.toml"))]).ok(),
            expected(name),
            "{name}"
        );
    }
}

#[test]
fn ladders() {
    for (name, winner) in
        [("ladder-four", "Mario"), ("ladder-six", "Madeline"), ("ladder-ties", "C")]
    {
        let out = tiltyard(&["tournament", &case(&format!("{name}.csv")), "--narrate"]).ok();
        let (duels, summary) = out.split_once("\n\n").unwrap();
        assert_eq!(format!("{duels}\n"), expected(name), "{name}");
        assert!(summary.starts_with(&format!("Winner: {winner} (")), "{summary}");
    }
}

#[test]
fn played_games() {
    for (name, scenario) in [("survival", &*case("survival.toml")), ("potion", "potions")] {
        let keys = read_to_string(case(&format!("{name}.keys"))).unwrap();
        let ran = Folder::new()
            .run_with_input(&["play", scenario, "--rolls", &case(&format!("{name}.rolls"))], keys);
        assert_eq!(ran.ok(), expected(name), "{name}");
    }
}

#[test]
fn a_gain_of_nothing_is_not_narrated() {
    let duel = r#"
        mode = "duel"
        round_limit = 3
        status.cooling.gain = { heat = "-min(heat, 2)" }
        character = [
            { name = "A", health = 1, stats = { heat = 3 }, statuses = ["cooling"] },
            { name = "B", health = 1 },
        ]
    "#;
    let told = Folder::new().with("duel.toml", duel).run(&["run", "duel.toml"]).ok();
    let gains: Vec<_> = told.lines().filter(|line| line.contains("heat")).collect();
    assert_eq!(gains, ["  A loses 2 heat", "  A loses 1 heat"]);
}
