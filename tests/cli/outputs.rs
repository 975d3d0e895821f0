//! Output files, signals and memory: nothing that a user had is lost.

use std::fs::read_to_string;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};

use crate::errors::DUEL;
use crate::support::Folder;

const ROSTER: &str = "name,health,melee\nAsh,3,1\nBirch,2,1\n";

/// A shell command in `folder`, where `$T` is the binary.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]).env("T", env!("CARGO_BIN_EXE_tiltyard"));
    command.current_dir(folder.path("")).stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(folder: &Folder, script: &str) -> Output {
    shell(folder, script).output().unwrap()
}

fn send(child: &Child, signals: &str) {
    let script = format!("for signal in {signals}; do kill -s $signal {}; done", child.id());
    Command::new("sh").args(["-c", &script]).output().unwrap();
}

#[test]
fn a_stream_is_added_to() {
    for flags in ["/dev/stdout >> log", "/dev/fd/3 3>> log", "/dev/stdout | cat >> log"] {
        let folder = Folder::new().with("in.csv", ROSTER).with("log", "earlier\n");
        assert!(run(&folder, &format!("$T tournament in.csv --csv {flags}")).status.success());
        let log = read_to_string(folder.path("log")).unwrap();
        assert!(log.starts_with("earlier\nrank,name") && log.contains("2,Birch"), "{log}");
    }
}

#[test]
fn a_reader_of_csv_that_leaves_early_ends_the_command_in_silence() {
    for command in ["tournament --random 9000 --format knockout", "sim potions --trials 1000000000"]
    {
        let script = format!("$T {command} --seed 1 --csv /dev/stdout | head -n 1");
        let output = run(&Folder::new(), &script);
        assert!(output.stdout.contains(&b','), "{command}");
        assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
    }
}

#[test]
fn an_output_replaces_nothing_that_the_command_reads_or_writes() {
    for script in [
        "$T tournament - --csv in.csv < in.csv",
        "$T tournament /dev/stdin --csv in.csv < in.csv",
        "$T tournament - --csv /dev/stdin < in.csv",
        "$T tournament --random 2 --csv in.csv >> in.csv",
        "$T sim top.toml --html base.txt",
        "ln -s new link; $T tournament in.csv --csv link --html new",
        "ln -s loop loop; $T tournament in.csv --csv loop",
        "mkfifo pipe; $T tournament in.csv --csv pipe",
    ] {
        let folder = Folder::new().with("in.csv", ROSTER).with("base.txt", DUEL);
        let folder = folder.with("top.toml", "include = 'base.txt'");
        let output = run(&folder, script);
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write"), "{script}");
        assert_eq!(output.status.code(), Some(2), "{script}");
        assert_eq!(read_to_string(folder.path("in.csv")).unwrap(), ROSTER, "{script}");
        assert_eq!(read_to_string(folder.path("base.txt")).unwrap(), DUEL, "{script}");
    }
}

#[test]
fn a_link_that_dangles_stays_a_link() {
    let folder = Folder::new().with("in.csv", ROSTER);
    let script = "mkdir sub; ln -s new.csv sub/link; $T tournament in.csv --csv sub/link";
    assert!(run(&folder, script).status.success());
    assert!(folder.path("sub/link").is_symlink());
    assert!(read_to_string(folder.path("sub/new.csv")).unwrap().starts_with("rank"));
}

/// A `sim` that would not end by itself, once it is at work. `before` runs first in its shell.
#[cfg(target_os = "linux")]
fn endless_sim(folder: &Folder, before: &str) -> Child {
    let script = format!("{before} exec $T sim party --trials 1000000000000 --threads 2 --json");
    let mut child = shell(folder, &script).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 4 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_even_twice_at_once_gives_the_partial_result_and_then_kills() {
    let folder = Folder::new();
    let child = endless_sim(&folder, "");
    // A test that is run in the background inherits a deaf ear to Ctrl-C.
    let is_ignored = run(&folder, "kill -s INT $$").status.success();
    send(&child, if is_ignored { "KILL" } else { "INT INT" });
    let output = child.wait_with_output().unwrap();
    if !is_ignored {
        assert_eq!(output.status.signal(), Some(2));
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(result["partial"], true);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let folder = Folder::new();
    let mut child = endless_sim(&folder, "trap '' INT HUP;");
    send(&child, "INT HUP");
    std::thread::sleep(std::time::Duration::from_millis(400));
    send(&child, "INT TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_signal_leaves_no_draft() {
    let folder = Folder::new().with("out.csv", "earlier");
    let script = "exec $T tournament --random 60000 --format knockout --csv out.csv";
    let mut child = shell(&folder, script).spawn().unwrap();
    let files = || std::fs::read_dir(folder.path("")).unwrap().flatten();
    let is_writing = || files().any(|file| file.metadata().is_ok_and(|it| it.len() > 100));
    while !is_writing() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    send(&child, "TERM");
    child.wait().unwrap();
    let saved = read_to_string(folder.path("out.csv")).unwrap();
    assert!(saved == "earlier" || saved.lines().count() == 60_001);
    assert_eq!(files().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn only_as_many_threads_start_as_memory_allows() {
    let stats: String = (0..1_000).map(|at| format!("s{at} = 1\n")).collect();
    let crowd = "{ name = 'a', team = 'a', count = 5000, health = 1 }";
    let file = format!(
        "mode = 'battle'\nround_limit = 1\ncharacter = [{crowd}, {{ name = 'b', health = 'd2' }}]\n\
         [stats]\n{stats}"
    );
    let folder = Folder::new().with("s.toml", file);
    let output = run(&folder, "ulimit -v 600000; $T sim s.toml --trials 17 --threads 16 --json");
    assert!(output.status.success(), "{:?}", output.status);
}
