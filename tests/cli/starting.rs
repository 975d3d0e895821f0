//! What a newcomer meets first: `--help` and `new`.

use std::fs::read_to_string;

use crate::support::{Folder, tiltyard};

#[test]
fn help_groups_the_commands_by_question() {
    let help = tiltyard(&["--help"]).ok();
    let question = |command: &str| {
        let mut groups = help.split("\n\n");
        groups.find(|group| group.contains(&format!("\n  {command} "))).unwrap().lines().next()
    };
    assert_eq!(question("tune"), Some("What should I change?"));
    assert_eq!(question("matchups"), Some("Who is strongest?"));
    assert_eq!(question("schema"), Some("How do I set up my editor and shell?"));
}

#[test]
fn a_new_scenario_runs_and_names_its_schema() {
    let folder = Folder::new();
    for (words, file, start) in [
        (&["new", "v1.2"][..], "v1.2.toml", "party"),
        (&["new", "volley"], "volley.toml", "volley"),
        (&["new", "my fight.toml", "--from", "Duel"], "my fight.toml", "duel"),
    ] {
        folder.run(words).ok();
        let copy = folder.run(&["show", start]).ok();
        let expected = format!("#:schema ./tiltyard.schema.json\n\n{copy}");
        assert_eq!(read_to_string(folder.path(file)).unwrap(), expected);
        folder.run(&["run", file]).ok();
    }
    let schema = read_to_string(folder.path("tiltyard.schema.json")).unwrap();
    assert_eq!(schema, folder.run(&["schema"]).ok());
}

#[test]
fn new_replaces_nothing() {
    let folder = Folder::new().with("mine.toml", "mine").with("tiltyard.schema.json", "mine");
    assert!(folder.run(&["new", "mine"]).refusal().contains("`mine.toml` already exists"));
    assert!(folder.run(&["new", "a", "--from", "pary"]).refusal().contains("`party`"));
    assert!(folder.run(&["new", "missing/a"]).refusal().contains("cannot write"));
    assert!(folder.run(&["new", ".."]).refusal().contains("names a folder"));
    folder.run(&["new", "other"]).ok();
    for file in ["mine.toml", "tiltyard.schema.json"] {
        assert_eq!(read_to_string(folder.path(file)).unwrap(), "mine");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}
