//! What the releases printed, which every later one must print too. `commands`, `gallery`, `keys`,
//! `manual`, `orders`, `policies`, `second` and `csv` are from 0.1.1; `cards`, `choices`, `d20`,
//! `maps`, `sheets`, `third` and `written` are from 0.2.0; and the rest are from 0.1.0.
//!
//! Each file of `results/` is a list of commands, run in `inputs/`, with their output: see [`pin`].
//! A pin changes only where `CHANGELOG.md` says that the release was wrong.
//!
//! To add one, write its `$` line alone and name the binary that is to answer it. Pins that already
//! have an output are never recorded again.
//!
//! ```sh
//! TILTYARD_RECORD=/path/to/tiltyard cargo test --test pins
//! ```
//!
//! Before a release, also compare the Rust API: `cargo semver-checks -p tiltyard --baseline-rev RELEASE`.

mod library;
mod manual;
mod matching;

mod pin;
mod streams;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pin::{Answer, Call};

fn binary(call: &Call) -> Answer {
    binary_in(&pin::input(""), call)
}

fn binary_in(folder: &Path, call: &Call) -> Answer {
    let program = pin::recorder().unwrap_or(env!("CARGO_BIN_EXE_tiltyard").into());
    let mut command = assert_cmd::Command::new(program);
    command.current_dir(folder).args(&call.words).write_stdin(call.keys.clone());
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Answer { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// Answers with the file that a command writes, in place of what it prints.
fn csv_file(call: &Call) -> Answer {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pin.csv");
    let words = [&call.words[..], &["--csv", file.to_str().unwrap()]].concat();
    let answer = binary(&Call { words, keys: Vec::new() });
    Answer { out: fs::read_to_string(file).unwrap_or_default(), ..answer }
}

/// Runs in a copy of `sheets/`, and answers with each file that the command adds to it or changes.
fn files_written(call: &Call) -> Answer {
    let (folder, original) = (tempfile::tempdir().unwrap(), pin::input("sheets"));
    let names = |folder: &Path| -> BTreeSet<_> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    };
    for name in names(&original) {
        fs::copy(original.join(&name), folder.path().join(name)).unwrap();
    }
    let (answer, mut out) = (binary_in(folder.path(), call), String::new());
    for name in names(folder.path()).into_iter().filter(|name| name != "tiltyard.schema.json") {
        let bytes = fs::read(folder.path().join(&name)).unwrap();
        if fs::read(original.join(&name)).ok().as_ref() != Some(&bytes) {
            out += &format!("== {}\n{}", name.display(), String::from_utf8(bytes).unwrap());
        }
    }
    Answer { out, ..answer }
}

macro_rules! pinned {
    ($($file:ident by $answer:path;)*) => {$(
        #[test]
        fn $file() {
            pin::check(stringify!($file), $answer);
        }
    )*};
}

pinned! {
    balancing by binary;
    builtins by binary;
    cards by binary;
    cases by binary;
    choices by binary;
    commands by binary;
    crossings by binary;
    csv by csv_file;
    d20 by binary;
    gallery by binary;
    invented by binary;
    keys by binary;
    manual by library::answer;
    maps by binary;
    orders by binary;
    played by binary;
    policies by binary;
    recipes by binary;
    second by binary;
    shards by binary;
    sheets by binary;
    third by binary;
    tournaments by binary;
    workbench by binary;
    written by files_written;
}
