//! The manual is true: its files load, and its commands print what it shows.
//!
//! Each page is followed from top to bottom in a scratch folder that has a copy of `examples/`.
//!
//! | Block | What happens |
//! |---|---|
//! | `toml` | It must load, and run if it has a `mode`. A first line `# NAME.toml` saves it as that. |
//! | `toml custom`, or a `# Cargo.toml` | Nothing: it needs rules of its own, or is a manifest. |
//! | `csv NAME.csv`, or any other with a file name | It is saved under that name. |
//! | `console` | Each `$` line that calls `tiltyard` or handles files is run by `sh`. |
//!
//! What stands below a command must be its output, with `…` for whatever is left out. A command
//! with nothing below it need only succeed.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tiltyard::{Loader, Rules};

use crate::support::Folder;

type Verdict = Result<(), String>;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

fn pages() -> Vec<PathBuf> {
    let all = files_in("docs").chain(files_in("."));
    all.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Someone who follows one page.
struct Reader {
    folder: Folder,
    last_status: i32,
}

impl Reader {
    fn new() -> Self {
        let folder = Folder::new();
        fs::create_dir(folder.path("examples")).unwrap();
        for file in files_in("examples") {
            fs::copy(&file, folder.path("examples").join(file.file_name().unwrap())).unwrap();
        }
        Self { folder, last_status: 0 }
    }

    /// What is wrong with the page, each with the line at which its block begins.
    fn follow(mut self, page: &str) -> Vec<String> {
        let (mut lines, mut faults) = ((1..).zip(page.lines()), Vec::new());
        while let Some((number, line)) = lines.next() {
            let Some((indent, info)) = line.split_once("```").filter(|at| at.0.trim().is_empty())
            else {
                continue;
            };
            let body = lines.by_ref().map(|(_, line)| line.strip_prefix(indent).unwrap_or(line));
            let body: String =
                body.take_while(|line| *line != "```").flat_map(|line| [line, "\n"]).collect();
            let verdict = match info.split_whitespace().collect::<Vec<_>>()[..] {
                ["toml"] => self.load(&body),
                ["console"] => self.type_in(&body),
                [_, name] if name.contains('.') => self.save(name, &body),
                _ => Ok(()),
            };
            faults.extend(verdict.err().map(|fault| format!("{number}: {fault}")));
        }
        faults
    }

    fn save(&self, name: &str, text: &str) -> Verdict {
        fs::write(self.folder.path(name), text).map_err(|error| format!("{name}: {error}"))
    }

    fn load(&self, toml: &str) -> Verdict {
        let name = toml.lines().next().and_then(|line| line.strip_prefix("# "));
        let name = name.filter(|name| name.ends_with(".toml")).unwrap_or("block.toml");
        if name == "Cargo.toml" {
            return Ok(());
        }
        self.save(name, toml)?;
        let loaded = Loader::new(&Rules::standard()).open(self.folder.path(name));
        let tried = loaded.and_then(|loader| {
            if toml.lines().any(|line| line.starts_with("mode =")) {
                loader.scenario()?.run(1).map(drop)
            } else {
                loader.check().map(drop)
            }
        });
        tried.map_err(|error| error.to_string())
    }

    fn type_in(&mut self, session: &str) -> Verdict {
        format!("\n{session}").split("\n$ ").skip(1).try_for_each(|entry| {
            // A backslash carries a command on to the next line. In its output it is just text.
            let mut ends = entry.match_indices('\n').map(|(at, _)| at);
            let end = ends.find(|&at| !entry[..at].ends_with('\\')).unwrap_or(entry.len());
            let (command, shown) = entry.split_at(end);
            self.run(command, shown).map_err(|fault| format!("$ {command}\n{fault}"))
        })
    }

    fn run(&mut self, command: &str, shown: &str) -> Verdict {
        const PROGRAMS: [&str; 7] = ["tiltyard", "cat", "cp", "echo", "for", "printf", "sed"];
        if !PROGRAMS.contains(&command.split(' ').next().unwrap_or_default()) {
            return Ok(());
        }
        let binaries = Path::new(env!("CARGO_BIN_EXE_tiltyard")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("(exit {}); {command}", self.last_status)])
            .current_dir(self.folder.path(""))
            .env("HOME", self.folder.path(""))
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
            .stdin(Stdio::null())
            .output()
            .unwrap();
        self.last_status = output.status.code().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|all| String::from_utf8(all).unwrap());
        // Standard error has timings and drawn seeds, so a page may leave it out.
        let printed = [format!("{err}{out}"), format!("{out}{err}"), out];
        let agrees = match self.last_status {
            0 if shown.trim().is_empty() => true,
            2.. if !shown.contains("error") => false,
            _ => printed.iter().any(|printed| abridges(shown, printed)) && !shown.trim().is_empty(),
        };
        agrees.then_some(()).ok_or(format!("exits with {}:\n{}", self.last_status, printed[0]))
    }
}

/// Whether `shown` is `printed`, with some of it replaced by `…`.
fn abridges(shown: &str, printed: &str) -> bool {
    let tidy = |text: &str| {
        let lines = text.lines().map(|line| if line.trim() == "…" { "…" } else { line.trim_end() });
        lines.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
    };
    let (shown, printed) = (tidy(shown), tidy(printed));
    let [first, middle @ .., last] = &shown.split('…').collect::<Vec<_>>()[..] else {
        return shown == printed;
    };
    let between = printed.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.is_some_and(|between| {
        middle.iter().try_fold(between, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    })
}

#[test]
fn every_page_is_true() {
    let mut faults = Vec::new();
    for path in pages() {
        let found = Reader::new().follow(&fs::read_to_string(&path).unwrap());
        faults.extend(found.iter().map(|fault| format!("{}:{fault}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_command_has_an_example_and_those_of_built_in_scenarios_work() {
    let (folder, mut tried) = (Folder::new(), 0);
    let overview = folder.run(&["--help"]).ok();
    let listed = overview.lines().take_while(|line| *line != "Options:");
    let commands = listed.filter(|line| line.starts_with("  "));
    for command in commands.filter_map(|line| line.split_whitespace().next()) {
        let help = folder.run(&[command, "--help"]).ok();
        let (_, examples) = help.split_once("\nExample").expect(command);
        for example in examples.lines().filter_map(|line| line.strip_prefix("  tiltyard ")) {
            let mut words: Vec<_> = example.split(' ').map(|it| it.trim_matches('"')).collect();
            let inputs = words.iter().take_while(|word| !word.starts_with("--"));
            if example.contains('>') || inputs.into_iter().any(|word| word.contains('.')) {
                continue;
            }
            if ["sim", "sweep", "tune", "compare", "weights"].contains(&command) {
                words.extend(["--trials", "200"]);
            }
            if command == "balance" {
                words.extend(["--trials", "10", "--between", "0,1"]);
            }
            let ran = folder.run(&words);
            let lacks_page = ran.err.contains("this build has no page");
            assert!(ran.status < 2 || lacks_page, "{example}: {}", ran.err);
            tried += 1;
        }
    }
    assert!(tried > 12, "only {tried} were tried");
}

#[test]
fn an_untrue_page_is_caught() {
    let faults = |info, body| Reader::new().follow(&format!("```{info}\n{body}\n```\n")).len();
    assert_eq!(faults("console", "$ tiltyard run duel\nVesper - HP: 72\n…\nVesper wins!"), 0);
    assert_eq!(faults("console", "$ tiltyard run duel\nVesper - HP: 72\n…\nOrrin wins!"), 1);
    assert_eq!(faults("console", "$ tiltyard run duel\n…\nOrrin flees\n…"), 1);
    assert_eq!(faults("console", "$ tiltyard run duel\nVesper - HP: 72"), 1);
    assert_eq!(faults("console", "$ tiltyard run no-such-file"), 1);
    assert_eq!(faults("toml", "[class.imp]\nhealth = 1"), 0);
    assert_eq!(faults("toml", "[class.imp]\nhelth = 1"), 1);
    assert_eq!(faults("toml", "mode = \"duel\""), 1);
}
