//! `weights` on a roster.

use serde_json::Value;

use crate::support::{Folder, Ran};

const CLASSES: &str = r#"
class.pet = { abstract = true, actions = [{ chance = "aim", damage = "attack + d4" }] }
class.ox = { extends = "pet", health = 14, stats = { attack = 1, aim = 0.6, price = 3 } }
class.fox = { extends = "pet", health = 8, stats = { attack = 3, aim = 0.7, price = 2 } }
class.hen = { extends = "pet", health = 9, stats = { attack = 1, aim = 1, price = 1 } }
class.cat = { extends = "pet", health = 10, stats = { attack = 2, aim = 0.8, price = 2 } }
"#;

fn run(line: &str) -> Ran {
    let folder = Folder::new().with("pets.toml", CLASSES);
    let folder = folder.with("pets.csv", "name,health,melee\nOx,14,d4\nFox,8,d6\nHen,9,3\n");
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

fn with<'v>(all: &'v Value, key: &str, name: &str) -> &'v Value {
    all.as_array().unwrap().iter().find(|one| one[key] == name).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_weight_is_the_change_that_matchups_find_after_the_step() {
    for (sides, list, trials) in [("", "entrants", 4000), (" --team-size 2", "members", 1000)] {
        let share = |set: &str| {
            let line = format!("matchups pets.toml --seed 1 --trials {trials} --json{sides}{set}");
            number(&with(&run(&line).json()[list], "name", "ox")["p"])
        };
        let (today, after) = (share(""), share(" --set class.ox.stats.attack+=1"));
        let line = format!("weights pets.toml --vary class.ox.stats.attack --seed 2 --json{sides}");
        let weight = &run(&line).json()["weights"][0];
        assert!((number(&weight["p"]) - today).abs() < 0.015, "{weight} {today}");
        assert!((number(&weight["change"]) - (after - today)).abs() < 0.015, "{weight} {after}");
        assert!(weight["clear"] == true && after - today > 0.05);
    }
}

#[test]
fn the_grid_has_a_column_for_each_stat_that_matters_and_one_step_for_all() {
    let text = run("weights pets.toml --seed 1 --trials 500").ok();
    let heading = text.lines().find(|line| line.contains("entrant")).unwrap();
    let words = heading.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words, "entrant share +1 health +1 attack +0.1 aim");
    for part in ["A step changes nothing: price.", "No step is allowed: class.hen.stats.aim."] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_table_is_weighed_by_its_rows_and_alike_on_any_threads() {
    let [one, many] = [1, 3].map(|threads| {
        run(&format!("weights pets.csv --seed 1 --trials 3000 --json --threads {threads}")).json()
    });
    assert_eq!((&one, one["weights"].as_array().unwrap().len()), (&many, 6));
    let melee = with(&one["weights"], "path", "character.Ox.melee");
    assert!(melee["value"] == "d4" && number(&melee["low"]) > 0.1, "{melee}");
}

#[test]
fn what_cannot_be_weighed_in_a_roster_is_refused() {
    for (flags, words) in [
        ("--exact", "`--exact` is for a scenario"),
        ("--of rounds", "`--of` is for a scenario"),
        ("--trials 0", "choose from 1 to 1,000,000"),
        ("--vary item.sword", "is a number of no entrant"),
        ("--team-size 4", "cannot form two different teams"),
        ("--team-size 4 --ordered", "every team of this size has every entrant"),
    ] {
        let refusal = run(&format!("weights pets.toml {flags}")).refusal();
        assert!(refusal.contains(words), "{flags}: {refusal}");
    }
}
