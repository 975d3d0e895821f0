//! `page`, and what a page holds. A browser opens one in the playground's own tests.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tiltyard::request::PageRequest;
use tiltyard::{Control, Loader, Result, Rules};

use crate::support::Folder;

const CAVE: &str = r#"
mode = "battle"
include = ["../lib/party.toml"]

[[character]]
name = "Mr. Imp"
class = "imp"
team = "cave"

[[character]]
name = "Grub"
class = "ogre"
team = "cave"
Health = 1_0 # He is old.
melee = '2d6 + 3'
"#;

const PARTY: &str = r#"
include = [{ file = "more.csv", columns = { bite = "actions.bite.damage" } }]
character = [{ name = "Ash", class = "squire", team = "heroes", health = 300 }]
class.squire = { melee = "d12", guard = { chance = 0.5, limit = 1 } }
action.bite = { damage = 1, hit = "d20 > 12" }
"#;

fn cave() -> Loader {
    Loader::new(&Rules::standard())
        .with_file("game/fights/cave.toml", CAVE)
        .with_file("game/lib/party.toml", PARTY)
        .with_file("game/lib/more.csv", "name,health,bite\nImp,30,7\n")
        .open("game/fights/cave.toml")
        .unwrap()
}

fn work(loader: &Loader, sliders: &[&str], sets: &[(&str, &str)]) -> Result<Value> {
    let split = |it: &&str| it.split_once('=').map_or(json!([it, null]), |parts| json!(parts));
    let slider = Value::from_iter(sliders.iter().map(split));
    let request: PageRequest = serde_json::from_value(json!({ "slider": slider })).unwrap();
    let sets: Vec<_> = sets.iter().map(|&(path, value)| (path.into(), value.into())).collect();
    request.work(loader, &sets, &mut Control::new())
}

/// Loads the work as the playground does.
fn opened(work: &Value) -> Loader {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let hold = |loader: Loader, file: &Value| {
        loader.with_file(text(&file["name"]), BASE64_STANDARD.decode(text(&file["bytes"])).unwrap())
    };
    let loader =
        work["files"].as_array().unwrap().iter().fold(Loader::new(&Rules::standard()), hold);
    loader.with_file(text(&work["name"]), text(&work["text"])).open(text(&work["name"])).unwrap()
}

fn fights(loader: &Loader) -> Vec<String> {
    let scenario = loader.scenario().unwrap();
    (0..5).map(|seed| scenario.run(seed).unwrap().to_string()).collect()
}

fn pins(work: &Value) -> Vec<String> {
    let pin = |pin: &Value| {
        let [min, max, step] = ["min", "max", "step"].map(|key| pin[key].as_f64().unwrap());
        format!("{} {} {min}..{max}:{step}", pin["path"].as_str().unwrap(), pin["nth"])
    };
    work["pins"].as_array().unwrap().iter().map(pin).collect()
}

#[test]
fn the_includes_come_along_by_their_paths_from_the_scenario() {
    let work = work(&cave(), &["character.grub.health=5..40", "character.3.melee"], &[]).unwrap();
    let names = work["files"].as_array().unwrap().iter().map(|file| &file["name"]);
    assert_eq!(Vec::from_iter(names), ["../lib/party.toml", "../lib/more.csv"]);
    assert_eq!([&work["name"], &work["text"]], ["cave.toml", CAVE]);
    assert_eq!(
        pins(&work),
        [
            "character.Grub.Health 0 5..40:1",
            "character.Grub.melee 0 0..10:1",
            "character.Grub.melee 1 1..12:1",
            "character.Grub.melee 2 0..10:1",
        ]
    );
}

#[test]
fn a_number_from_elsewhere_is_brought_into_the_scenario_and_changes_no_fight() {
    let sliders = [
        "class.imp.health=-50%..+50%",
        "class.imp.actions.bite.damage",
        "class.squire.guard.chance",
        "action.bite.hit#2=0..20:2",
        "character.\"Mr. Imp\".count=0..4",
    ];
    let work = work(&cave(), &sliders, &[]).unwrap();
    assert_eq!(
        pins(&work),
        [
            "class.Imp.health 0 15..45:1",
            "class.Imp.actions.bite.damage 0 0..14:1",
            "class.squire.guard.chance 0 0..1:0.01",
            "action.bite.hit 1 0..20:2",
            "character.\"Mr. Imp\".count 0 0..4:1",
        ]
    );
    assert_eq!(fights(&opened(&work)), fights(&cave()));
}

#[test]
fn a_built_in_class_has_a_slider_only_if_someone_is_of_it() {
    let battle = Loader::new(&Rules::standard()).open("heroes-v-ogres").unwrap();
    let work = work(&battle, &["class.*.melee"], &[]).unwrap();
    assert_eq!(pins(&work), ["class.hero.melee 0 0..500:1", "class.ogre.melee 0 0..500:1"]);
    assert_eq!(fights(&opened(&work)), fights(&battle));
}

#[test]
fn what_is_set_is_written_into_the_page() {
    let sets = [("class.*.health*", "2"), ("character.Grub.melee", "d4")];
    let changed =
        sets.iter().fold(cave(), |loader, (path, value)| loader.set(path, value).unwrap());
    assert_eq!(fights(&opened(&work(&cave(), &[], &sets).unwrap())), fights(&changed));
    assert_ne!(fights(&cave()), fights(&changed));
}

#[test]
fn a_slider_that_cannot_work_is_refused_with_the_reason() {
    for (slider, reason) in [
        ("class.imp.helth", "did you mean `health`?"),
        ("character.Grub.class", "there is no number in"),
        ("character.Grub.melee=1..9", "#1 for 2, or #2 for 6, or #3 for 3"),
        ("character.Grub.melee#4", "names no one number"),
        ("character.Ash.health", "another file's characters"),
        ("class.wizard.health", "changes nothing"),
        ("class.squire.guard.chance=0..2", "a slider can reach class.squire.guard.chance=2"),
        ("class.imp.health=5", "needs both its ends"),
        ("class.imp.health=5..5", "only one value"),
        ("class.imp.health=1...5", "`.5` is not a number"),
        ("class.imp.health=1..nan", "`nan` is not a number"),
        ("class.imp.health=1..50:0", "a step is more than 0"),
    ] {
        let refusal = work(&cave(), &[slider], &[]).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{slider}: {refusal}");
    }
    let twice = work(&cave(), &["class.imp.health", "class.IMP.health"], &[]);
    assert!(twice.unwrap_err().to_string().contains("two sliders"));
}

#[test]
fn rules_that_the_scenario_does_not_include_are_not_dropped_in_silence() {
    let loader = cave().with_file("house.toml", "round_limit = 3").rules_file("house.toml");
    assert!(work(&loader.unwrap(), &[], &[]).unwrap_err().to_string().contains("`include`"));
}

#[test]
fn a_build_writes_the_page_if_it_has_one_and_else_says_how_to_get_it() {
    let folder = Folder::new();
    let ran = folder.run(&["page", "volley", "-o", "volley.html"]);
    match PageRequest::playground() {
        Ok(playground) => {
            ran.ok();
            folder.run(&["page", "-o", "playground.html"]).ok();
            let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
            assert!(read("playground.html") == playground);
            assert!(read("volley.html").contains(r#"json">{"version":1,"name":"volley.toml""#));
        }
        Err(_) => {
            let refusal = ran.refusal();
            assert!(refusal.contains("npm run build") && refusal.trim().lines().count() == 1);
            assert!(!folder.path("volley.html").exists());
        }
    }
}

#[test]
fn a_bad_slider_or_output_is_refused() {
    let folder = Folder::new().with("mine.toml", "# Mine.");
    let refusal = |line: &str| folder.run(&Vec::from_iter(line.split(' '))).refusal();
    let mistyped = refusal("page heroes-v-ogres --slider class.ogre.helth=1..9 -o a.html");
    assert!(mistyped.contains("--slider") && mistyped.contains("`health`"), "{mistyped}");
    assert!(refusal("page --slider class.ogre.health -o a.html").contains("<SCENARIO>"));
    assert!(refusal("page duel -o mine.toml").contains("it would replace a TOML file"));
}
