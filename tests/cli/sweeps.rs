//! A sweep's percentiles, its columns, and the classes that it loads.

use crate::support::{Folder, Ran};

const DUEL: &str = "mode = 'duel'\n\
    character = [{ name = 'A', health = 6, melee = 'd4' }, { name = 'B', health = 6, melee = 'd4' }]";

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

fn duel() -> Folder {
    Folder::new().with("duel.toml", DUEL)
}

#[test]
fn each_point_has_the_percentiles_that_sim_and_odds_give_there() {
    let folder = duel();
    for (method, single) in
        [("--exact", "odds"), ("--seed 1 --trials 500", "sim --seed 1 --trials 500")]
    {
        let asked = "duel.toml --distribution turns --json";
        let sweep = run(&folder, &format!("sweep {asked} --vary character.*.health=3,12 {method}"));
        let metrics = &sweep.json()["points"][1]["metrics"];
        let there = run(&folder, &format!("{single} {asked} --set character.*.health=12")).json();
        assert_eq!(metrics["turns"]["percentiles"], there["metrics"]["turns"]["percentiles"]);
        assert!(metrics["turns"]["percentiles"]["50"].is_number());
        assert!(metrics["rounds"].get("percentiles").is_none());
    }
    let mistyped =
        run(&folder, "sweep duel.toml --vary character.A.health=1,2 --distribution turn");
    assert!(mistyped.refusal().contains("did you mean `turns`?"));
}

#[test]
fn percentiles_are_columns_in_text_and_csv_and_bands_in_a_chart() {
    let (folder, line) = (duel(), "sweep duel.toml --exact --distribution turns");
    let read = |file| std::fs::read_to_string(folder.path(file)).unwrap();
    let files = "--csv s.csv --html s.html";
    let text = run(&folder, &format!("{line} --vary character.*.health=1,12 {files}")).ok();
    assert!(text.contains("turns at 1%  5%  10%  25%  50%  75%  90%  95%  99%"), "{text}");
    let table = read("s.csv");
    assert!(table.contains(",turns,turns_p1,turns_p5,") && table.contains(",1,1,1,1,1,1,1,1,1\n"));
    let page = read("s.html");
    let first = page.split("<section>").nth(1).unwrap();
    assert!(first.contains("The spread of turns") && first.matches("<polygon").count() == 2);

    run(&folder, &format!("{line} --vary character.A.melee=d4,d8 {files}")).ok();
    assert!(read("s.html").contains("Half of the runs are in the box"));
}

#[test]
fn an_outcome_that_never_varies_has_no_column() {
    let line = "sweep duel.toml --exact --set character.B.melee=0 --vary character.B.health=4,8";
    let text = run(&duel(), &format!("{line} --set round_limit=20")).ok();
    let heading = text.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!(heading, ["character.B.health", "rounds", "turns", "turns"]);
    assert!(text.contains("The same at every point: A 100.000%, B 0.000%."), "{text}");
}

/// Only `Odd` reads `luck`, and so has it rolled for all; and only `Witch` leads to `m7`.
#[test]
fn a_point_fights_as_it_would_with_every_class_loaded() {
    let rows = (0..40).map(|at| format!("m{at},{},d6,d4,\n", 5 + at));
    let odd = "Odd,9,d6 + luck,d4,\nWitch,9,d4,d4,\"[{ summon = 'm7', uses = 1 }]\"\n";
    let table = format!("name,health,melee,luck,actions\n{}{odd}", rows.collect::<String>());
    let fight = "mode = 'battle'\ninclude = 'all.csv'\n\
        character = [{ name = 'A', health = 20, melee = 'd6' }, { name = 'B', class = 'm1' }]";
    let folder = Folder::new().with("all.csv", table).with("fight.toml", fight);
    let usual = "fight.toml --seed 1 --trials 50 --json";
    let sweep = run(&folder, &format!("sweep {usual} --vary character.B.class=@all.csv")).json();
    for (at, class) in [(12, "m12"), (41, "Witch")] {
        let there = run(&folder, &format!("sim {usual} --set character.B.class={class}")).json();
        let point = &sweep["points"][at];
        assert_eq!(
            [&point["outcomes"], &point["metrics"]],
            [&there["outcomes"], &there["metrics"]]
        );
    }
    let refusal =
        run(&folder, &format!("sweep {usual} --vary character.B.class=m2,m33x")).refusal();
    assert!(refusal.contains("did you mean `m33`?"), "{refusal}");
}
