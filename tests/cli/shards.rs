//! `sim --shard` and `merge`.

use serde_json::Value;

use crate::support::{Folder, Ran, case, tiltyard};

fn run(folder: &Folder, command: &str) -> Ran {
    folder.run(&command.split(' ').collect::<Vec<_>>())
}

/// A folder with each shard of a simulation, as `1.json` and so on.
fn sharded(sim: &str, shards: u64) -> Folder {
    (1..=shards).fold(Folder::new(), |folder, number| {
        let threads = number % 3 + 1;
        let shard = run(&folder, &format!("{sim} --shard {number}/{shards} --threads {threads}"));
        folder.with(&format!("{number}.json"), shard.ok())
    })
}

#[test]
fn merge_expands_a_pattern_that_the_shell_has_left_alone() {
    let folder = sharded("sim duel --trials 10 --seed 1", 2);
    assert_eq!(run(&folder, "merge *.json").ok(), run(&folder, "merge 1.json 2.json").ok());
    assert!(run(&folder, "merge part*.json").refusal().contains("`part*.json`"));
}

#[test]
fn the_merged_result_is_the_unsharded_one_byte_for_byte() {
    for (scenario, trials, shards) in [
        ("heroes-v-ogres --set class.ogre.health=900", 3_001, 4),
        ("party", 500, 3),
        ("dungeon", 300, 3),
        ("survival", 200, 2),
        ("potions", 1_000, 3),
        ("duel", 1_000_000_007, 3),
        ("arena", 3, 7),
        ("arena", 50, 1),
    ] {
        let sim = format!("sim {scenario} --trials {trials} --seed 18446744073709551615");
        let folder = sharded(&sim, shards);
        let files: String = (1..=shards).rev().map(|number| format!(" {number}.json")).collect();
        for view in ["", " --json"] {
            let merged = run(&folder, &format!("merge{files}{view}")).ok();
            assert_eq!(merged, run(&folder, &format!("{sim}{view}")).ok());
        }
    }
}

const SIM: &str = "sim heroes-v-ogres --trials 60 --seed 1";

#[test]
fn merge_names_all_that_is_missing_doubled_or_foreign() {
    let others = [
        ("seed.json", "sim heroes-v-ogres --trials 60 --seed 2 --shard 2/6"),
        ("trials.json", "sim heroes-v-ogres --trials 61 --seed 1 --shard 2/6"),
        ("split.json", &format!("{SIM} --shard 2/5")),
        ("set.json", &format!("{SIM} --shard 2/6 --set class.ogre.melee=1")),
        ("again.json", &format!("{SIM} --shard 3/6")),
        ("whole.json", &format!("{SIM} --json")),
    ];
    let folder = others.iter().fold(sharded(SIM, 6), |folder, (name, command)| {
        let printed = run(&folder, command).ok();
        folder.with(name, printed)
    });
    let files = others.map(|(name, _)| name).join(" ");
    let message = run(&folder, &format!("merge {files} 1.json 3.json")).refusal();
    for part in [
        "shard 2/6 is missing",
        "shards 4/6 to 6/6 are missing",
        "shard 3/6 (`again.json`) is doubled by shard 3/6 (`3.json`)",
        "(`seed.json`) is foreign: its seed is 2, not 1",
        "(`trials.json`) is foreign: it is part of 61 trials, not 60",
        "(`split.json`) is foreign: it is one of 5 shards, not 6",
        "(`set.json`) is foreign: it is of another scenario",
        "`whole.json` is not a shard",
    ] {
        assert!(message.contains(part), "{part} is not in {message}");
    }
}

#[test]
fn a_shard_may_be_reformatted_but_not_changed() {
    let folder = sharded(SIM, 2);
    let text = std::fs::read_to_string(folder.path("2.json")).unwrap();
    let merge = |contents: &str| {
        std::fs::write(folder.path("2.json"), contents).unwrap();
        run(&folder, "merge 1.json 2.json")
    };
    let mut sorted: Value = serde_json::from_str(&text.replace(".0,", ",")).unwrap();
    sorted.sort_all_objects();
    assert_eq!(merge(&format!("\u{feff}{sorted:#}\r\n")).ok(), run(&folder, SIM).ok());

    for (contents, complaint) in [
        (&*text.replace("\"dealt\":\"", "\"dealt\":\"1"), "is damaged: its checksum"),
        (&text[..text.len() / 2], "is damaged: it is cut short"),
        ("", "is damaged: it is empty"),
        (&text.replace(':', "="), "is damaged: it is not JSON"),
        ("mode = 'duel'", "is not a shard"),
        ("[1]", "is not a shard"),
        (&text.replace("\"version\":1", "\"version\":2"), "is a shard of version 2"),
    ] {
        let message = merge(contents).refusal();
        assert!(message.contains(&format!("`2.json` {complaint}")), "{message}");
        assert!(message.contains("shard 2/2 is missing"), "{message}");
    }
}

#[test]
fn a_shard_needs_a_seed_a_number_of_trials_and_a_place_in_the_whole() {
    for (flags, complaint) in [
        ("--shard 1/2", "--seed"),
        ("--seed 1 --shard 1/2 --precision 0.1", "--precision"),
        ("--seed 1 --shard 0/2", "no shard 0/2"),
        ("--seed 1 --shard 3/2", "no shard 3/2"),
        ("--seed 1 --shard 1/0", "no shard 1/0"),
        ("--seed 1 --shard 1/18446744073709551615", "at most 2⁵³"),
        ("--seed 1 --shard 2", "I/N"),
    ] {
        let message = run(&Folder::new(), &format!("sim duel {flags}")).refusal();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn stored_shards_of_version_1_still_merge() {
    let merged =
        tiltyard(&["merge", &case("shard-1.json"), &case("shard-2.json"), "--json"]).json();
    assert_eq!((&merged["trials"], &merged["seed"]), (&20.into(), &1.into()));
    assert_eq!(merged["outcomes"][0]["count"], 9);
    assert_eq!(merged["metrics"]["rounds"]["mean"], 23.8);
}
