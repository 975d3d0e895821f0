//! `tiltyard tactics`.

use crate::support::{Folder, case, tiltyard};

/// Poking loses for certain, and a lunge wins three times in four.
const FENCING: &str = r#"
mode = "duel"
character = [
  { name = "<Hero>", health = 1, actions = [{ name = "poke", damage = 1 }, { name = "lunge", damage = 2, chance = 0.75 }] },
  { name = "Ogre", health = 2, melee = 1 },
]"#;

#[test]
fn every_view_has_the_chances_and_the_mistakes() {
    let folder = Folder::new().with("fencing.toml", FENCING);
    let json = folder.run(&["tactics", "fencing.toml", "--json"]).json();
    assert_eq!(json["policies"][2], serde_json::json!({ "name": "best", "p": 0.75 }));
    let lunge = &json["actions"][1];
    assert_eq!((&lunge["character"], &lunge["name"]), (&"<Hero>".into(), &"lunge".into()));
    assert_eq!([&lunge["uses"], &lunge["p_without"]].map(|it| it.as_f64()), [Some(1.0), Some(0.0)]);

    let text = folder.run(&["tactics", "fencing.toml", "--html", "page.html"]).ok();
    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    for words in [
        "75.00%",
        "the first of its actions",
        "never chosen",
        "with 1 health: lunge, not poke (+75%)",
    ] {
        assert!(text.contains(words) && page.contains(words), "no `{words}` in\n{text}");
    }
    assert!(!page.contains("<Hero>"));
}

#[test]
fn lookahead_stands_in_where_best_play_is_out_of_reach() {
    let (boss, small) = (case("boss.toml"), "character.Boss.health=12");
    let words = ["tactics", &boss, "--set", small, "--max-states=5", "--trials=4", "--seed=1"];
    let text = tiltyard(&words).ok();
    assert!(text.contains("lookahead stands in") && text.contains("tries each option"));
    let [one, three] = ["--threads=1", "--threads=3"]
        .map(|it| tiltyard(&[&words[..], &[it, "--json"]].concat()).json());
    assert_eq!(one, three);
    assert_eq!(one["policies"][2]["name"], "lookahead");
    for sampled in [&one["policies"][2], &one["actions"][0]] {
        assert!(sampled["low"].as_f64().unwrap() < sampled["high"].as_f64().unwrap());
    }
}

#[test]
fn it_needs_a_team_that_is_there() {
    let unknown = tiltyard(&["tactics", &case("boss.toml"), "--team", "Heor"]).refusal();
    assert!(unknown.contains("unknown team `Heor`") && unknown.contains("`Hero`"), "{unknown}");
    assert!(tiltyard(&["tactics", "potions"]).refusal().contains("nobody here has a choice"));
}

#[test]
fn each_lesson_is_given_whole_before_any_is_repeated() {
    const LUNGE: &str = "a lunge with the whole weight of the body behind it";
    // Poking loses at each of three healths. Only rarely is the ogre so weak that a jab is best.
    let file = format!(
        r#"
        mode = "duel"
        [[character]]
        name = "Hero"
        health = "d3"
        actions = [
          {{ name = "poke", damage = 0 }},
          {{ name = "{LUNGE}", damage = 9, chance = 0.75 }},
          {{ name = "jab", damage = 1 }},
        ]
        [[character]]
        name = "Ogre"
        health = "if(d10 == 1, 1, 9)"
        melee = 3"#
    );
    let folder = Folder::new().with("s.toml", file);
    let json = folder.run(&["tactics", "s.toml", "--json", "--html=page.html"]).json();
    let best: Vec<_> = json["mistakes"].as_array().unwrap().iter().map(|it| &it["best"]).collect();
    assert_eq!(best, [LUNGE, "jab", LUNGE, LUNGE, "jab"]);
    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.contains(&format!("health: {LUNGE}, not poke (+75%)")));
}
