//! `check`, `list`, `show`, `schema` and `completions`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Folder, case, tiltyard};

fn names(index: &Value, kind: &str) -> Vec<String> {
    index[kind].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap().into()).collect()
}

fn toml_files(folder: &str) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).collect()
}

#[test]
fn check_reports_every_error_of_every_file() {
    let folder = Folder::new()
        .with(
            "fight.toml",
            "mode = 'battle'\n[[character]]\nname = 'A'\nclass = 'wizzard'\n[class.imp]\nhelth = 3",
        )
        .with("rules.toml", "[item.axe]\nboost = { factr = 2 }")
        .with("out.csv", "name,health\nA,3\nB,0\n")
        .with("odd.toml", "[class.imp]\nhealth = 3\nstats = { luck = 1 }");
    let ran = folder.run(&[
        "check",
        "fight.toml",
        "rules.toml",
        "out.csv",
        "gone.toml",
        "odd.toml",
        "duel",
    ]);
    assert_eq!(
        ran.out,
        "fight.toml: 2 errors\nrules.toml: 1 error\nout.csv: 1 error\ngone.toml: 1 error\n\
         odd.toml: ok, with 1 warning\nduel: ok\n"
    );
    let message = ran.refusal();
    for part in
        ["fight.toml:4:9", "`wizard`?", "`health`?", "`factor`?", "`B` starts out", "`luck`"]
    {
        assert!(message.contains(part), "{part} is not in {message}");
    }
}

#[test]
fn check_passes_what_only_has_warnings_and_takes_rules() {
    let folder = Folder::new()
        .with("imp.toml", "[class.imp]\nhealth = 3")
        .with("imps.csv", "name,class,notes\nA,imp,small\n")
        .with("modeless.toml", "monsters = ['vampire']");
    let ran = folder.run(&[
        "check",
        "imps.csv",
        "modeless.toml",
        &case("ladder-six.csv"),
        "--rules",
        "imp.toml",
    ]);
    assert!(ran.err.contains("notes") && ran.err.contains("there is no `mode`"), "{}", ran.err);
    assert_eq!(ran.ok().matches(": ok").count(), 3);
    assert!(folder.run(&["check", "imps.csv"]).refusal().contains("unknown class `imp`"));
}

#[test]
fn list_describes_every_built_in_and_the_users_own() {
    let own = "class.imp = { description = \"Small.\\u001b[2J\" }\nstatus.dazed = { stun = true }";
    let folder = Folder::new().with("own.toml", own);
    let index = folder.run(&["list", "--json", "--rules", "own.toml"]).json();
    for (kind, name) in [
        ("scenarios", "heroes-v-ogres"),
        ("classes", "vampire"),
        ("classes", "imp"),
        ("items", "sword"),
        ("ingredients", "Fries"),
        ("components", "health"),
        ("components", "enrage"),
    ] {
        assert!(names(&index, kind).contains(&name.into()), "{name}");
        assert!(
            index[kind].as_array().unwrap().iter().all(|one| one["description"] != ""),
            "{kind}"
        );
    }
    assert_eq!(index["sections"]["status"][0]["description"], "stun = true");
    let text = folder.run(&["list", "--rules", "own.toml"]).ok();
    assert!(text.contains("Has to be killed twice") && text.contains("Small.\\u{1b}[2J"), "{text}");
}

#[test]
fn all_that_show_prints_loads_again() {
    let index = tiltyard(&["list", "--json"]).json();
    let definitions = ["classes", "items", "ingredients"].map(|kind| names(&index, kind)).concat();
    let shown = definitions.iter().map(String::as_str).chain(["cauldron"]);
    let copies: String = shown.map(|name| tiltyard(&["show", name]).ok()).collect();
    for name in names(&index, "scenarios") {
        let folder = Folder::new()
            .with("copies.toml", &copies)
            .with("copy.toml", tiltyard(&["show", &name]).ok());
        let copy = folder.run(&["run", "copy.toml", "--rules", "copies.toml", "--seed", "3"]).ok();
        assert_eq!(copy, tiltyard(&["run", &name, "--seed", "3"]).ok());
    }
}

#[test]
fn show_writes_out_what_is_inherited_and_quotes_what_needs_it() {
    let own = r#"
        item.ogre = { description = "A \"club\" \\ \u001b" }
        class."Old Ogre" = { extends = "ogre", stats = {}, actions = [{ damage = 1.5 }] }
    "#;
    let folder = Folder::new().with("own.toml", own);
    let show = |name| folder.run(&["show", name, "--rules", "own.toml"]).ok();
    assert_eq!(show("item.ogre"), "[item.ogre]\ndescription = \"A \\\"club\\\" \\\\ \\u001B\"\n");
    assert_eq!(show("OGRE"), format!("{}\n{}", show("class.ogre"), show("item.ogre")));
    let old: toml::Table = show("old ogre").parse().unwrap();
    assert_eq!(old["class"]["Old Ogre"]["health"].as_integer(), Some(1000));
    assert_eq!(old["class"]["Old Ogre"]["actions"][0]["damage"].as_float(), Some(1.5));
    assert!(tiltyard(&["show", "wizzard"]).refusal().contains("did you mean `wizard`?"));
}

fn schema() -> impl Fn(&str) -> Result<(), String> {
    let validator = jsonschema::validator_for(&tiltyard(&["schema"]).json()).unwrap();
    move |text| {
        let file: Value = toml::from_str(text).unwrap();
        validator.validate(&file).map_err(|error| error.to_string())
    }
}

#[test]
fn the_built_in_files_and_the_cases_fit_the_schema() {
    let validate = schema();
    let files =
        ["src/scenario/builtin", "src/scenario/builtin/world", "tests/cases"].map(toml_files);
    assert!(files.iter().all(|files| !files.is_empty()));
    for path in files.concat() {
        assert_eq!(validate(&std::fs::read_to_string(&path).unwrap()), Ok(()), "{path:?}");
    }
}

#[test]
fn the_schema_and_the_loader_agree_on_shorthands_and_typos() {
    let validate = schema();
    let sound = [
        "class.a = { extends = ['hero', 'ogre'], inventory = false, melee = false, anger = true }",
        "class.a = { inventory = 'sword', actions = { damage = 1, aim = 'weakest', apply = 's' } }\nstatus.s = {}",
        "action.a = { description = 'x', on = 'hit' }\naction.b = { extends = 'a', on = false, uses = false }",
        "character = { name = 'A', class = ['ogre'], actions = ['a', { extends = 'a' }] }\naction.a.heal = 1",
        "cauldron.stir = 2\ningredient.Salt.extends = 'Fries'",
    ];
    let mistaken = [
        "mod = 'duel'",
        "mode = 'dual'",
        "version = 2",
        "class.a.helth = 3",
        "class.a.melee = [3]",
        "class.a.team = 'red'",
        "class.a.anger.treshold = 3",
        "class.a.actions = [{ damge = 3 }]",
        "class.a.actions = [{ target = 'foe' }]",
        "item.a.health = 3",
        "item.a.hidden = true",
        "status.a.trns = 3",
        "cauldron.stirr = 2",
        "character = [{ name = 'A', health = 1, extends = 'ogre' }]",
        "mode = 'brew'\nrecipe = { ingredients = ['Fries', 'Fries', 'Fries'], stirs = 1, heat = 1, het = 1 }",
    ];
    for text in sound.iter().chain(&mistaken) {
        let checked = Folder::new().with("file.toml", text).run(&["check", "file.toml"]);
        assert_eq!(checked.status == 0, sound.contains(text), "{text}\n{}", checked.err);
        assert_eq!(validate(text).is_ok(), sound.contains(text), "{text}");
    }
}

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let script = tiltyard(&["completions", shell]).ok();
        assert!(script.contains("tournament") && script.contains("precision"), "{shell}");
    }
    assert!(tiltyard(&["completions", "bsh"]).refusal().contains("bash"));
}
