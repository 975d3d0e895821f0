//! A file of pins. After any lines of comment, each pin is:
//!
//! ```text
//! $ sim party --seed 1 --json    the words of a command, with `< FILE` last for its input
//! ? 1                            its exit status, unless that is 0
//! {"version":1,…}                its output: JSON on one line, or else text
//! ```
//!
//! Text must be the same, up to a last line `…` that leaves the rest free. JSON is compared by
//! [`matching`].

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::matching;

pub struct Call<'a> {
    pub words: Vec<&'a str>,
    pub keys: Vec<u8>,
}

pub struct Answer {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pins")
}

pub fn input(name: &str) -> PathBuf {
    folder().join("inputs").join(name)
}

/// The binary that answers new pins, if they are being recorded.
pub fn recorder() -> Option<OsString> {
    std::env::var_os("TILTYARD_RECORD")
}

/// Runs every pin of `results/NAME.txt`, and reports all that have moved.
pub fn check(name: &str, answer: fn(&Call) -> Answer) {
    let path = folder().join(format!("results/{name}.txt"));
    let file = fs::read_to_string(&path).unwrap();
    let mut parts: Vec<String> = file.trim_end().split("\n$ ").map(String::from).collect();
    assert!(parts.len() > 1, "{} has no pins", path.display());

    let mut faults = Vec::new();
    for pin in &mut parts[1..] {
        let (command, pinned) = pin.split_once('\n').unwrap_or((pin, ""));
        let call = Call::parse(command);
        match (recorder(), pinned) {
            (Some(_), "") => *pin = format!("{command}\n{}", answer(&call).as_pin()),
            (Some(_), _) => {}
            (None, _) => faults.extend(
                answer(&call).keeps(pinned, &call).err().map(|why| format!("$ {command}\n{why}")),
            ),
        }
    }
    if recorder().is_some() {
        fs::write(&path, parts.join("\n$ ") + "\n").unwrap();
    }
    assert!(faults.is_empty(), "{} pins have moved:\n\n{}", faults.len(), faults.join("\n\n"));
}

impl<'a> Call<'a> {
    fn parse(command: &'a str) -> Self {
        let (words, keys) = match command.split_once(" < ") {
            Some((words, file)) => (words, fs::read(input(file)).unwrap()),
            None => (command, Vec::new()),
        };
        Self { words: words.split(' ').collect(), keys }
    }
}

impl Answer {
    fn as_pin(&self) -> String {
        let status = self.status.filter(|&code| code != 0).map(|code| format!("? {code}\n"));
        let out = match serde_json::from_str(&self.out) {
            Ok(json) => matching::promised(json).to_string(),
            Err(_) => self.out.trim_end().into(),
        };
        status.unwrap_or_default() + &out
    }

    fn keeps(&self, pinned: &str, call: &Call) -> Result<(), String> {
        let (status, pinned) = match pinned.strip_prefix("? ").and_then(|it| it.split_once('\n')) {
            Some((status, rest)) => (status.parse().unwrap(), rest),
            None => (0, pinned),
        };
        if self.status != Some(status) {
            return Err(format!("exited with {:?}, not {status}\n{}", self.status, self.err));
        }
        if pinned.is_empty() {
            return Err("has not been recorded".into());
        }
        if !pinned.starts_with('{') {
            return matching::text(pinned, &self.out);
        }
        let found: Value = serde_json::from_str(&self.out).map_err(|error| error.to_string())?;
        let is_solved = ["odds", "roll", "tactics"].contains(&call.words[0]);
        matching::json(&serde_json::from_str(pinned).unwrap(), &found, is_solved)
    }
}
