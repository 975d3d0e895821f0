//! `sweep --where`, `--sort`, `--top` and `--per`.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// The hero strikes first, and wins if that one blow lands: a foe's `dodge` is its chance in a hundred.
pub const ZOO: &str = r#"
mode = "battle"
character = [
    { name = "Hero", team = "the party", health = 1, melee = "d100 > target.dodge - aim", stats.aim = 0 },
    { name = "Foe", class = "rat", health = 1, melee = 1 },
]
[class]
rat.stats = { rank = 1, dodge = 20 }
imp.stats = { rank = 2, dodge = 50 }
bat.stats = { rank = 1, dodge = 40 }
orc.stats = { rank = 2, dodge = 30 }
wyrm.stats = { rank = 3, dodge = 100 }
[metric]
rank = "character.Foe.rank"
death = { formula = "character.Hero.health <= 0", label = "Someone dies" }
"#;

pub const FOES: &str = "--vary=character.Foe.class=rat,imp,bat,orc,wyrm";

fn sweep(folder: &Folder, flags: &[&str]) -> Ran {
    std::fs::write(folder.path("zoo.toml"), ZOO).unwrap();
    folder.run(&[&["sweep", "zoo.toml", FOES], flags].concat())
}

fn solved(flags: &[&str]) -> Value {
    sweep(&Folder::new(), &[flags, &["--exact", "--json"]].concat()).json()
}

/// Each point's values, in order.
fn chosen(flags: &[&str]) -> String {
    let result = solved(flags);
    let values = result["points"].as_array().unwrap().iter();
    let values = values.flat_map(|point| point["values"].as_object().unwrap().values());
    values.map(|value| value.to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn points_are_filtered_sorted_and_cut() {
    assert_eq!(chosen(&["--where", "the_party >= 0.6"]), "rat bat orc");
    assert_eq!(chosen(&["--where", "outcome.Foe < 0.45", "--where", "rank == 2"]), "orc");
    assert_eq!(chosen(&["--sort", "the_party"]), "wyrm imp bat orc rat");
    assert_eq!(chosen(&["--sort", "-death", "--top", "2"]), "wyrm imp");
    assert_eq!(chosen(&["--sort", "-rank"]), "wyrm imp orc rat bat");
    assert_eq!(chosen(&["--sort", "-rank", "--sort", "death"]), "wyrm orc imp rat bat");
}

#[test]
fn each_group_keeps_its_top() {
    let flags = ["--sort", "the_party", "--per", "rank"];
    assert_eq!(chosen(&flags), "bat imp wyrm");
    assert_eq!(chosen(&[&flags[..], &["--top", "2"]].concat()), "bat rat imp orc wyrm");
    let result = solved(&flags);
    let asked = json!({ "visited": 5, "met": 5, "sort": ["the_party"], "top": 1, "per": "rank" });
    assert_eq!(result["selection"], asked);
    assert_eq!(result["points"][1]["group"], 2.0);
    assert_eq!(result["points"][1]["sort"], json!([0.5]));
}

#[test]
fn varied_paths_can_be_read_and_grouped_by() {
    let aims = "--vary=character.Hero.stats.aim=30,20,10,0";
    let least = ["--sort=character.Hero.stats.aim", "--per=character.Foe.class"];
    let chosen = chosen(&[aims, "--where=the_party >= 0.8", least[0], least[1]]);
    assert_eq!(chosen, "rat 0 imp 30 bat 20 orc 10");
}

#[test]
fn a_metric_comes_before_an_outcome_of_its_name() {
    let foe = "--set=metric.foe=character.Foe.rank";
    assert_eq!(chosen(&[foe, "--where=foe == 1"]), "rat bat");
    assert_eq!(chosen(&[foe, "--where=outcome.foe == 1"]), "wyrm");
}

#[test]
fn every_view_shows_the_chosen_points_even_if_there_are_none() {
    let folder = Folder::new();
    let saved = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    let outputs = ["--trials=200", "--seed=1", "--csv=p.csv", "--html=p.html"];
    let text = sweep(&folder, &[&outputs[..], &["--sort=-rank * 7", "--top=1"]].concat()).ok();
    assert!(text.contains("5 points, sorted by -rank * 7, the first\n"), "{text}");
    assert!(text.contains("wyrm") && text.contains("-21") && !text.contains("rat"), "{text}");
    assert!(saved("p.html").contains("<h1>First comes Foe class = wyrm"));
    let (one, heading) = (saved("p.csv"), saved("p.csv").lines().next().unwrap().to_owned());
    assert_eq!(one.lines().count(), 2);

    let text = sweep(&folder, &[&outputs[..], &["--where=rank > 3"]].concat()).ok();
    assert!(text.contains("0 of 5 points where rank > 3"), "{text}");
    assert!(saved("p.html").contains("<h1>No point meets"));
    assert_eq!(saved("p.csv").trim_end(), heading);
}

#[test]
fn a_bad_formula_is_refused_with_its_place() {
    // With so many trials, these would not end unless they were refused before the work.
    for (flag, words) in [
        ("--where=the_prty > 0.5", "did you mean `the_party`?"),
        ("--where=outcome.rank > 1", "unknown name"),
        ("--sort=dodge", "add a metric"),
        ("--per=d6", "cannot leave anything to chance"),
        ("--where=rank = 1", "compare with `==`"),
        ("--top=0", "keep 1 or more"),
    ] {
        let message = sweep(&Folder::new(), &[flag, "--trials=1000000000000"]).refusal();
        assert!(message.contains(words), "{message}");
    }
    let message = sweep(&Folder::new(), &["--exact", "--sort=rank / the_party"]).refusal();
    assert!(message.contains("division by zero") && message.contains("class=wyrm"), "{message}");
    assert_eq!(chosen(&["--where=the_party > 0", "--sort=rank / the_party", "--top=1"]), "rat");
}
