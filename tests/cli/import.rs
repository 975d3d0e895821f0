//! The library `d20` as a file, `import`, and classes that are `incomplete`.

use serde_json::json;

use crate::support::{Folder, case, tiltyard};

const TYRANT: &str = "Kiln Tyrant, \"Elder\"";

/// A folder with the invented monsters, and a fight of one against a dummy.
fn bestiary() -> Folder {
    let fight = "include = ['monsters.toml']\nmode = 'battle'\nturn_order = 'listed'\nround_limit = 1
        metric.dealt = 'character.Foe.damage_dealt'
        character = [{ name = 'Foe', class = 'Moss Lurker' }, { name = 'Dummy', health = 999, stats.ac = 15 }]";
    let monsters = tiltyard(&["import", "srd", &case("invented-monsters.json")]).ok();
    Folder::new().with("monsters.toml", monsters).with("fight.toml", fight)
}

#[test]
fn the_library_is_printed_as_it_loads_and_a_file_of_its_name_comes_first() {
    let fight = "include = ['d20']\nmode = 'duel'\nstats.ac = 12
        character = [{ name = 'A', health = 1, actions = [{ extends = 'attack', damage = 1 }] }, { name = 'B', health = 1 }]";
    let folder = Folder::new().with("fight.toml", fight);
    let built_in = folder.run(&["odds", "fight.toml"]);
    assert_eq!(built_in.err.matches("warning").count(), 0, "{}", built_in.err);
    let folder = folder.with("d20", tiltyard(&["show", "d20"]).ok());
    assert_eq!(folder.run(&["odds", "fight.toml"]).ok(), built_in.ok());
    let refusal = folder.with("d20", "").run(&["odds", "fight.toml"]).refusal();
    assert!(refusal.contains("unknown action `attack`"), "{refusal}");
}

#[test]
fn including_the_library_again_keeps_what_was_made_of_it() {
    let house = "include = ['d20']\nstats.level = 9";
    let fight = "include = ['d20']\nmode = 'duel'\nmetric.bonus = 'character.A.proficiency'
        character = [{ name = 'A', health = 1, melee = 1 }, { name = 'B', health = 1 }]";
    let folder = Folder::new().with("house.toml", house).with("fight.toml", fight);
    let odds = folder.run(&["odds", "fight.toml", "--rules", "house.toml", "--json"]).json();
    assert_eq!(odds["metrics"]["bonus"]["mean"], 4.0);
}

#[test]
fn monsters_deal_what_their_fields_say() {
    let folder = bestiary();
    let dealt = |class: &str, rounds: u32| {
        let (class, rounds) =
            (format!("character.Foe.class={class}"), format!("round_limit={rounds}"));
        let odds =
            folder.run(&["odds", "fight.toml", "--json", "--set", &class, "--set", &rounds]).json();
        odds["metrics"]["dealt"]["mean"].as_f64().unwrap()
    };
    let (vine, thorn) = (0.5 * 9.0 + 0.05 * 6.0, 0.75 * (1.0 + 6.0));
    assert!((dealt("Moss Lurker", 1) - (2.0 * vine + thorn)).abs() < 1e-9);
    // Each round has a legendary snap, and the second has a blast one time in three.
    let (blast, tongs) = (0.75 * 24.0 + 0.25 * 12.0, 0.5 * 4.0);
    assert!((dealt(TYRANT, 2) - (blast + (blast + 2.0 * tongs) / 3.0 + 2.0 * tongs)).abs() < 1e-9);
}

#[test]
fn each_class_says_what_it_has_lost_and_standard_error_counts_them() {
    let ran = tiltyard(&["import", "srd", &case("invented-monsters.json")]);
    assert_eq!(ran.err, "Classes: 1 whole and 1 incomplete. Features left out: 2.\n");
    for line in [
        "# Of no use here: Keen Roots.",
        "stats = { ac = 12, str = 3, dex = -1, con = 2, int = -4, wis = 0, cha = -3, con_save = 4, to_hit = 4, dc = 11 }",
        "takes = { fire = 2, piercing = \"if(tag.silvered, 1, mundane(0.5))\", slashing = \"if(tag.silvered, 1, mundane(0.5))\" }",
        "immune = [\"prone\"]",
        "# Left out: part of Tongs, Spellcasting.",
    ] {
        assert!(ran.out.lines().any(|it| it == line), "no `{line}` in\n{}", ran.out);
    }
    assert_eq!(bestiary().run(&["check", "monsters.toml"]).ok().trim(), "monsters.toml: ok");
}

#[test]
fn sweep_and_matchups_mark_whoever_is_incomplete() {
    let (folder, lacks) = (bestiary(), json!({ TYRANT: "part of Tongs, Spellcasting" }));
    let sweep = [
        "sweep",
        "fight.toml",
        "--vary",
        "character.Foe.class=@monsters.toml",
        "--trials",
        "9",
        "--json",
    ];
    let matchups = ["matchups", "monsters.toml", "--trials", "9", "--json"];
    let points = &folder.run(&sweep).json()["points"];
    assert_eq!([&points[0]["incomplete"], &points[1]["incomplete"]], [&json!(null), &lacks]);
    assert_eq!(folder.run(&matchups).json()["incomplete"], lacks);
    for command in [&sweep[..6], &matchups[..4]] {
        let text = folder.run(command).ok();
        let marked: Vec<_> = text.lines().filter(|line| line.contains(" incomplete")).collect();
        assert!(marked.len() == 1 && marked[0].contains("Kiln Tyrant"), "{text}");
        assert!(text.contains("(lacks part of Tongs, Spellcasting)"), "{text}");
    }
}

#[test]
fn a_stat_or_a_column_called_incomplete_is_still_the_users() {
    let rules = "include = ['beasts.csv']\nclass.toad = { health = 9, melee = 'incomplete', stats.incomplete = 1 }";
    let beasts = "name,health,melee,incomplete\nNewt,9,incomplete,9";
    let folder = Folder::new().with("rules.toml", rules).with("beasts.csv", beasts);
    let result = folder.run(&["matchups", "rules.toml", "--trials", "9", "--json"]).json();
    assert_eq!((&result["incomplete"], &result["entrants"][0]["p"]), (&json!(null), &json!(1.0)));
}

#[test]
fn data_that_is_not_monsters_is_refused_with_its_place() {
    let good = std::fs::read_to_string(case("invented-monsters.json")).unwrap();
    for (data, message) in [
        (String::new(), "is empty"),
        ("[]".into(), "has no monsters"),
        ("name,hp".into(), "is not JSON"),
        (good[..300].into(), "is cut short"),
        ("[".repeat(100_000), "is not in the form"),
        (" ".repeat(17 << 20), "larger than the limit"),
        (good.replace("\"hit_points\": 41", "\"hit_points\": -41"), "in.json:4:"),
        (good.replace("Flue Blast", &"a".repeat(30_000)), "limit of 200 actions"),
        (good.replace("\"hit_points\": 41,", ""), "missing field `hit_points`"),
        (good.replace("Kiln Tyrant, \\\"Elder\\\"", "moss lurker"), "is a second `moss lurker`"),
    ] {
        let refusal =
            Folder::new().with("in.json", data).run(&["import", "srd", "in.json"]).refusal();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn odd_text_in_the_data_stays_text() {
    let good = std::fs::read_to_string(case("invented-monsters.json")).unwrap();
    let odd =
        good.replace("Spellcasting", "x\\nhealth = 1 \\u001b[2J").replace("1d6+3", "1d6) + (1");
    let toml = Folder::new().with("in.json", odd).run(&["import", "srd", "in.json"]).ok();
    assert!(!toml.contains('\u{1b}') && toml.contains("# Left out: Vine, Vines."), "{toml}");
    Folder::new().with("out.toml", toml).run(&["check", "out.toml"]).ok();
}
