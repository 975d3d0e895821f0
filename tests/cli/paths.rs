//! Paths with `*`, changes to what is there, and the values that `--vary` and `--points` give.

use serde_json::{Value, json};

use crate::support::Folder;

const GAME: &str = r#"
mode = "battle"
stats = { luck = 2 }
class.unit = { melee = "d4 + luck" }
class.imp = { extends = "unit", health = 10, guard = { chance = 0.5, limit = 1 } }
class.big_imp = { extends = "imp", stats = { luck = 3 } }
character = [{ name = "A", class = "imp" }, { name = "B", class = "big_imp" }]
"#;

fn game() -> Folder {
    Folder::new().with("game.toml", GAME)
}

fn odds(sets: &[&str]) -> Value {
    let flags = sets.iter().flat_map(|set| ["--set", set]);
    let words: Vec<_> = ["odds", "game.toml", "--json"].into_iter().chain(flags).collect();
    game().run(&words).json()["outcomes"].clone()
}

fn points(folder: &Folder, flags: &[&str]) -> Value {
    let sweep = folder.run(&[&["sweep", "game.toml", "--trials", "1", "--json"], flags].concat());
    sweep.json()["points"].as_array().unwrap().iter().map(|it| it["values"].clone()).collect()
}

#[test]
fn a_star_changes_each_match_once_even_if_it_inherits() {
    assert_eq!(odds(&["class.*.health*=2"]), odds(&["class.imp.health=20"]));
    assert_eq!(odds(&["character.*.health-=3"]), odds(&["class.imp.health=7"]));
    assert_eq!(odds(&["class.*.health=+14%"]), odds(&["class.imp.health=11"]));
    assert_eq!(odds(&["class.*.guard.chance=1"]), odds(&["class.imp.guard.chance=1"]));
    assert_eq!(odds(&["class.imp.stats.luck+=1"]), odds(&["stats.luck=3"]));
    assert_eq!(odds(&["character.B.stats.*=2"]), odds(&["character.B.class=imp"]));
    assert_eq!(odds(&["class.unit.melee*=2"]), odds(&["class.unit.melee=2 * d4 + 2 * luck"]));
    assert_ne!(odds(&["class.unit.melee*=2"]), odds(&[]));
}

#[test]
fn a_star_leaves_the_built_ins_alone_when_the_user_has_classes() {
    let ogre = ["character.A.class=ogre", "character.A.health+=-990", "character.A.melee=3"];
    assert_eq!(
        odds(&[&["class.*.health+=1"], &ogre[..]].concat()),
        odds(&[&["class.imp.health=11"], &ogre[..]].concat())
    );
}

#[test]
fn a_change_needs_a_value_to_start_from() {
    let refusal = |set| game().run(&["odds", "game.toml", "--set", set]).refusal();
    assert!(refusal("class.*.helth+=1").contains("has no value to start from"));
    assert!(refusal("class.imp.helth+=1").contains("did you mean `health`?"));
    assert!(refusal("class.imp.guard*=2").contains("is no number or formula"));
    assert!(refusal("class.imp.health*=true").contains("takes a number or a formula"));
    assert!(refusal("status.*.turns=1").contains("matches nothing"));
    assert!(refusal("clas.*.health=1").contains("did you mean `class`?"));
}

#[test]
fn vary_takes_percentages_and_the_classes_of_a_file() {
    let more = "[class]\nbase.melee = 1\nrat = { extends = 'base', health = 2 }\n7.extends = 'rat'";
    let folder = game().with("more.toml", more);
    let found = points(&folder, &["--vary", "class.imp.health=-25%..+25%"]);
    assert_eq!(found, json!([8, 9, 10, 11, 12].map(|it| json!({ "class.imp.health": it }))));
    let found = points(&folder, &["--vary", "character.B.class=@more.toml"]);
    assert_eq!(found, json!(["rat", "7"].map(|it| json!({ "character.B.class": it }))));
}

#[test]
fn each_row_of_a_table_is_a_point() {
    let table = "Ideas\n\nnote;class.imp.health;stats.luck\nfrail;4;1,5\n\nplain;;2\n";
    let folder =
        game().with("ideas.csv", table).with("slip.csv", "stats.luck,clas.imp.health\n1,2");
    let point = |health, luck, limit| json!({ "class.imp.health": health, "stats.luck": luck, "round_limit": limit });
    assert_eq!(
        points(&folder, &["--points", "ideas.csv", "--vary", "round_limit=1,2"]),
        json!([
            point(4, json!(1.5), 1),
            point(4, json!(1.5), 2),
            point(10, json!(2), 1),
            point(10, json!(2), 2)
        ])
    );
    let refusal = folder.run(&["sweep", "game.toml", "--points", "slip.csv"]).refusal();
    assert!(refusal.contains("slip.csv:1:12") && refusal.contains("`class`"), "{refusal}");
}

#[test]
fn the_classes_of_a_file_are_also_those_that_it_includes() {
    let folder = game()
        .with("all.toml", "include = 'some.toml'\nclass.elk.health = 3")
        .with("some.toml", "include = 'rats.csv'")
        .with("rats.csv", "name,health\nrat,2\n");
    let found = points(&folder, &["--vary", "character.B.class=@all.toml"]);
    assert_eq!(found, json!(["rat", "elk"].map(|it| json!({ "character.B.class": it }))));
}

#[test]
fn a_refused_path_or_number_gets_a_short_and_useful_message() {
    for (flag, words) in [
        ("--vary=class.*.attack", ".stats.attack`"),
        ("--vary=class.*.health=-1e300%..+1e300%", "-1e300 is beyond the limit"),
        ("--vary=class.*.health=+1e-300%..+1%", "+1e-300 has more than the limit"),
        ("--vary=class.*.health=0%,+1e300%", "+1e300% is beyond the limit"),
        ("--set=class.brute.policy={lookahead=1000000000000}", "from 1 to 1,000,000"),
    ] {
        let message = Folder::new()
            .run(&["balance", "arena", "--vary=class.brute.stats.speed", flag])
            .refusal();
        assert!(message.contains(words), "{message}");
    }
}
