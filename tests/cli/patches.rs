//! `balance`, `tune` with several paths and targets, and `--write`.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const GAME: &str = r#"# Four classes.
mode = "battle"

[class.unit]
melee = "attack + d6" # every blow

[class.ox]
extends = "unit"
health = 22   # too many
stats = { attack = 3 }

[class.fox]
extends = "unit"
health = 12
stats.attack = 4

[class.hen]
extends = "fox"
stats = { attack = 2 }

[class.cat]
extends = "unit"
health = 15
stats = { attack = 3 }

[[character]]
class = "ox"

[[character]]
class = "fox"

[[character]]
class = "hen"

[[character]]
class = "cat"
"#;

const DUEL: &str = r#"
mode = "duel"
character = [{ name = "A", health = 10, melee = "d4" }, { name = "B", health = 10, melee = "d4" }]
metric.long = "turns > 9"
"#;

const BOTH: &str = "--vary class.*.health --vary class.*.stats.attack";

fn game() -> Folder {
    Folder::new().with("game.toml", GAME).with("duel.toml", DUEL)
}

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

fn shares(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|one| one["p"].as_f64().unwrap()).collect()
}

#[test]
fn a_written_patch_holds_on_other_luck_in_duels_and_in_teams() {
    for (sides, list, trials) in [("", "entrants", 600), (" --team-size 2", "members", 100)] {
        let folder = game();
        let matchups = |seed: &Value| {
            let line = format!("matchups game.toml --json --trials {trials} --seed {seed}{sides}");
            shares(&run(&folder, &line).json()[list])
        };
        let is_even = |shares: Vec<f64>| shares.iter().all(|it| (0.45..=0.55).contains(it));
        assert!(!is_even(matchups(&json!(7))));
        let line =
            format!("balance game.toml {BOTH} --seed 1 --trials {trials} --json --write{sides}");
        let patch = run(&folder, &line).json();
        assert_eq!(
            (&patch["reached"], patch["values"].as_object().unwrap().len()),
            (&json!(true), 8)
        );
        assert!(is_even(matchups(&json!(7))));
        assert_eq!(matchups(&patch["confirmation_seed"]), shares(&patch["targets"]));
    }
}

#[test]
fn a_game_without_dice_is_balanced_by_the_least_change() {
    let pair = "character = [{ name = 'A', health = 30, melee = 5 }, { name = 'B', health = 41, melee = 5 }]";
    let folder = Folder::new().with("pair.toml", pair);
    let patch = run(&folder, "balance pair.toml --vary character.*.health --json").json();
    assert_eq!(patch["values"], json!({ "character.A.health": 30, "character.B.health": 30 }));
}

#[test]
fn what_is_in_range_is_left_alone() {
    let folder = game();
    let line = format!("balance game.toml {BOTH} --between 0,1 --trials 20 --write");
    assert!(run(&folder, &line).ok().contains("Nothing needs to change"));
    assert_eq!(read(&folder, "game.toml"), GAME);
}

#[test]
fn falling_short_is_said_and_changes_no_file() {
    let folder = game();
    let ran = run(
        &folder,
        "balance game.toml --vary class.ox.health=21..23 --trials 50 --seed 1 --write",
    );
    assert_eq!(ran.status, 1);
    assert!(
        ran.out.contains("Not reached")
            && ran.out.contains("ran out, or vary more: class.ox.health"),
        "{}",
        ran.out
    );
    assert!(ran.err.contains("No file was changed") && read(&folder, "game.toml") == GAME);
}

#[test]
fn several_targets_are_met_by_the_change_that_a_full_sweep_finds_least() {
    let (folder, vary) =
        (game(), "--vary character.A.health=5..14 --vary character.B.health=5..14");
    let sweep = run(&folder, &format!("sweep duel.toml {vary} --exact --json")).json();
    let size = |values: &Value| -> i64 {
        values.as_object().unwrap().values().map(|it| (it.as_i64().unwrap() - 10).abs()).sum()
    };
    let fits = |point: &&Value| {
        let a = point["outcomes"].as_array().unwrap().iter().find(|it| it["name"] == "A").unwrap();
        (0.3..=0.4).contains(&a["p"].as_f64().unwrap())
            && point["metrics"]["long"]["mean"].as_f64().unwrap() <= 0.01
    };
    let least =
        sweep["points"].as_array().unwrap().iter().filter(fits).map(|it| size(&it["values"])).min();
    let line =
        format!("tune duel.toml {vary} --target A=0.3..0.4 --target long<=0.01 --exact --json");
    assert_eq!(Some(size(&run(&folder, &line).json()["values"])), least);
}

#[test]
fn a_target_far_beyond_a_flat_stretch_is_found() {
    let line = "tune duel.toml --vary character.B.health=1..300 --set character.A.health=100 --target A=0.3..0.7 --trials 200 --seed 1 --json";
    let health = run(&game(), line).json()["values"]["character.B.health"].as_i64().unwrap();
    assert!((93..=108).contains(&health), "{health}");
}

#[test]
fn writing_keeps_comments_layout_and_line_endings() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = Folder::new().with("game.toml", saved(GAME));
    let fixed = "--vary class.ox.health=30 --vary class.fox.health=9 --vary class.hen.health=12 --vary class.fox.stats.attack=5 --vary class.cat.stats.attack=1";
    run(&folder, &format!("tune game.toml {fixed} --target rounds>=0 --trials 10 --write")).ok();
    let wanted = GAME
        .replace("22   #", "30   #")
        .replace("12\nstats.attack = 4", "9\nstats.attack = 5")
        .replace("{ attack = 2 }", "{ attack = 2 }\nhealth = 12")
        .replace("15\nstats = { attack = 3 }", "15\nstats = { attack = 1 }");
    assert_eq!(read(&folder, "game.toml"), saved(&wanted));
}

#[test]
fn writing_goes_to_the_file_that_has_the_value_and_extends_a_built_in() {
    let fight = "mode = 'duel'\ninclude = 'imps.toml'\ncharacter = [{ class = 'imp' }, { class = 'ogre' }]\n";
    let folder = Folder::new()
        .with("imps.toml", "class.imp = { health = 3, melee = 'd4' }\n")
        .with("fight.toml", fight);
    run(&folder, "tune fight.toml --vary class.imp.melee=2d6 --vary class.ogre.health=7 --target turns>=0 --trials 10 --write").ok();
    assert_eq!(read(&folder, "imps.toml"), "class.imp = { health = 3, melee = \"2d6\" }\n");
    assert_eq!(
        read(&folder, "fight.toml"),
        format!("{fight}\n[class.ogre]\nextends = \"ogre\"\nhealth = 7\n")
    );

    let folder = game();
    run(&folder, "tune duel.toml --vary character.B.health=5..20 --target A=0.5 --tolerance 0.1 --exact --write").ok();
    assert_eq!(
        read(&folder, "duel.toml"),
        DUEL.replace("\"B\", health = 10", "\"B\", health = 11")
    );
}

#[test]
fn the_rows_of_a_spreadsheet_enter_and_are_patched_in_their_cells() {
    let (sheet, file) = ("name,health,melee\nOld Ox,40,5\nFox,30,5\n", "include = 'pets.csv'\n");
    let folder = Folder::new().with("pets.csv", sheet).with("pets.toml", file);
    let refusal = run(&folder, "balance pets.csv --vary character.*.health").refusal();
    assert!(refusal.contains("`include`"), "{refusal}");
    run(&folder, "balance pets.toml --vary class.*.health=-50%..+0% --write").ok();
    assert_eq!(
        [read(&folder, "pets.toml"), read(&folder, "pets.csv")],
        [file, &sheet.replace("40", "30")]
    );
    assert_eq!(shares(&run(&folder, "matchups pets.toml --json").json()["entrants"]), [0.5; 2]);
}

#[test]
fn every_view_is_the_same_on_any_threads() {
    let views = ["1", "3"].map(|threads| {
        let folder = game();
        let line = format!("balance game.toml --vary class.*.health --between 0.3,0.7 --seed 4 --trials 200 --csv p.csv --html p.html --threads {threads}");
        [run(&folder, &line).ok(), read(&folder, "p.csv"), read(&folder, "p.html")]
    });
    assert_eq!(views[0], views[1]);
    assert!(views[0][0].contains("--set class.ox.health="), "{}", views[0][0]);
    assert!(views[0][1].starts_with("path,old,new\nclass.ox.health,22,"));
}

#[test]
fn what_cannot_work_is_refused_at_once() {
    let many = (0..201).map(|it| format!("class.c{it} = {{ health = 9, melee = 1 }}\n"));
    let folder = game().with("many.toml", many.collect::<String>());
    for (line, words) in [
        ("balance game.toml --vary class.*.health --trials 100000000", "lower `--trials`"),
        ("balance game.toml --vary class.*.health --rules many.toml", "205 numbers are more than"),
        ("balance game.toml --vary class.*.health --between 45,55", "from 0 to 1"),
        ("balance game.toml --vary class.*.helth", "has no value"),
        ("balance game.toml --vary class.*.health --vary class.ox.health", "varied twice"),
        ("balance game.toml --vary character.1.count=1..3", "how many entrants"),
        ("balance arena --vary class.*.health --write", "no TOML file of yours"),
        ("tune duel.toml --vary character.*.health=1..9 --target A=60..70", "write 60% as 0.6"),
        ("tune duel.toml --vary character.A.health=1..9 --target A", "this is not a target"),
    ] {
        let refusal = run(&folder, line).refusal();
        assert!(refusal.contains(words), "{line}: {refusal}");
    }
}

#[test]
fn the_proof_of_a_balance_counts_its_fights() {
    for (sides, fights) in [("", "36 fresh duels"), (" --team-size 2", "90 fresh battles")] {
        let line =
            format!("balance game.toml --vary class.ox.health --between 0,1 --trials 3{sides}");
        let text = run(&game(), &line).ok();
        assert!(text.contains(&format!("Measured on {fights} (3 trials, seed ")), "{text}");
    }
}

#[test]
fn commands_take_a_range_and_a_team_in_the_same_ways() {
    let folder = game();
    let json = |line: String| run(&folder, &format!("{line} --json --seed 1")).out;
    for (command, spellings) in [
        ("matchups duel.toml --trials 9 --between ", ["0.4,0.6", "0.4..0.6"]),
        ("tune duel.toml --exact --target A=0.5 --vary character.A.health", ["=-50%..+50%", ""]),
        ("tactics duel.toml ", ["--team B", "--as B"]),
    ] {
        let [first, second] = spellings.map(|it| json(format!("{command}{it}")));
        assert!(first.starts_with('{') && first == second, "{command}\n{second}");
    }
    assert_eq!(run(&folder, "tactics duel.toml --json").json().get("seed"), None);
    assert!(run(&folder, "tune --help").ok().contains("every value"));
    assert!(run(&folder, "balance --help").ok().contains("workbook"));
}
