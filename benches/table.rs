//! Prints the speed table of `docs/performance.md` for this machine: `cargo bench --bench table`.
//!
//! It times whole processes, taking turns so that both sides meet the same noise, and keeps each
//! side's best. The hand-written side is this same program, started with `by-hand`.

#[expect(dead_code, reason = "the table has no row for a knockout")]
mod baseline;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use baseline::{adventurers, battle};

/// Does one job by hand, and prints what the engine's output must contain.
fn by_hand(job: &str, input: &str) {
    if job == "battle" {
        return println!("{:.0}.", (battle::heroes_share(input.parse().unwrap()) * 100.0).round());
    }
    let csv = std::fs::read_to_string(input).unwrap();
    let (names, field) = adventurers::read(&csv);
    if job == "ladder" {
        let (place, health) = adventurers::ladder(field);
        println!("Winner: {} (\n), with {health} health", names[place]);
    } else {
        let wins = adventurers::round_robin(&field);
        let place = (0..wins.len()).rev().max_by_key(|&place| wins[place]).unwrap();
        println!("Winner: {} (", names[place]);
    }
}

struct Timed {
    time: Duration,
    output: String,
}

fn command(line: &str, folder: &Path) -> Command {
    let mut command = match line.starts_with("by-hand") {
        true => Command::new(std::env::current_exe().unwrap()),
        false => Command::new(env!("CARGO_BIN_EXE_tiltyard")),
    };
    command.args(line.split(' ')).current_dir(folder).stderr(Stdio::null());
    command
}

fn time(line: &str, folder: &Path) -> Timed {
    let started = Instant::now();
    let ran = command(line, folder).output().unwrap();
    assert!(ran.status.success(), "`{line}` failed");
    Timed { time: started.elapsed(), output: String::from_utf8(ran.stdout).unwrap() }
}

/// The most memory that a command holds, in megabytes, where `/proc` tells.
fn megabytes(line: &str, folder: &Path) -> Option<f64> {
    let mut child = command(line, folder).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = None;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
        });
        peak = kilobytes.map(|kilobytes| kilobytes * 1024.0 / 1e6).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    peak
}

/// What a row's command must have printed.
enum Check {
    /// Each line that the other side printed.
    Agrees,
    Contains(&'static str),
}

struct Row {
    work: &'static str,
    line: String,
    against: &'static str,
    other: String,
    goal: f64,
    repeats: u32,
    check: Check,
}

fn rows() -> Vec<Row> {
    let row = |work, line: &str, against, other: &str, goal, repeats, check| Row {
        work,
        line: line.into(),
        against,
        other: other.into(),
        goal,
        repeats,
        check,
    };
    let sim = |threads| format!("sim heroes-v-ogres --trials 2000000 --seed 1 --threads {threads}");
    let robin =
        |threads| format!("tournament 3000.csv --format round-robin --seed 1 --threads {threads}");
    let horde = |side| {
        format!(
            "sim heroes-v-ogres --trials 1 --seed 1 --set character.Hero.count={side} --set character.Ogre.count={side}"
        )
    };
    vec![
        row(
            "ladder, 1,000,000 entrants from CSV",
            "tournament 1000000.csv",
            "by hand",
            "by-hand ladder 1000000.csv",
            2.0,
            3,
            Check::Agrees,
        ),
        row(
            "`sim heroes-v-ogres`, 2,000,000 trials, one thread",
            &sim(1),
            "by hand",
            "by-hand battle 2000000",
            10.0,
            3,
            Check::Agrees,
        ),
        row(
            "round-robin, 3,000 entrants, one thread",
            &robin(1),
            "by hand",
            "by-hand round-robin 3000.csv",
            15.0,
            3,
            Check::Agrees,
        ),
        row("that `sim` on two threads", &sim(2), "one thread", &sim(1), 0.6, 2, Check::Agrees),
        row(
            "that round-robin on two threads",
            &robin(2),
            "one thread",
            &robin(1),
            0.6,
            2,
            Check::Agrees,
        ),
        row(
            "ladder, 10,000,000 random entrants",
            "tournament --random 10000000 --seed 1",
            "a tenth",
            "tournament --random 1000000 --seed 1",
            13.0,
            1,
            Check::Contains("9,999,999 duels"),
        ),
        row(
            "battle of 20,000 a side",
            &horde(20_000),
            "a tenth",
            &horde(2_000),
            13.0,
            5,
            Check::Contains("100.00%"),
        ),
        row(
            "`run duel`, start to exit",
            "run duel",
            "ladder of four by hand",
            "by-hand ladder 4.csv",
            10.0,
            50,
            Check::Contains("wins!"),
        ),
        row(
            "`odds` of a d20 duel",
            "odds d20-duel.toml",
            "5,000,000 battles by hand",
            "by-hand battle 5000000",
            1.0,
            3,
            Check::Contains("58.5814449%"),
        ),
    ]
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [flag, job, input] if flag == "by-hand" => return by_hand(job, input),
        // `cargo test --all-targets` starts this too, without `--bench` and on a slow build.
        _ if !arguments.iter().any(|argument| argument == "--bench") => return,
        _ => {}
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for count in [4, 3_000, 1_000_000] {
        std::fs::write(folder.join(format!("{count}.csv")), adventurers::roster(count)).unwrap();
    }
    std::fs::write(folder.join("d20-duel.toml"), include_str!("../tests/cases/d20-duel.toml"))
        .unwrap();

    println!("| Work | Time | Against | Its time | Ratio | Goal |\n|---|--:|---|--:|--:|--:|");
    for Row { work, line, against, other, goal, repeats, check } in rows() {
        let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
        for _ in 0..repeats {
            let (ran, reference) = (time(&line, folder), time(&other, folder));
            let right = match check {
                Check::Agrees => reference.output.lines().all(|line| ran.output.contains(line)),
                Check::Contains(text) => ran.output.contains(text),
            };
            assert!(
                right,
                "`{line}` gave the wrong result:\n{}\n`{other}` gave:\n{}",
                ran.output, reference.output
            );
            (ours, theirs) = (ours.min(ran.time), theirs.min(reference.time));
        }
        let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
        let missed = if ratio > goal { ", missed" } else { "" };
        println!(
            "| {work} | {ours:.2?} | {against} | {theirs:.2?} | {ratio:.2} | {goal}{missed} |"
        );
    }

    println!();
    for line in [
        "tournament 1000000.csv",
        "sim heroes-v-ogres --trials 200000",
        "sim heroes-v-ogres --trials 2000000",
    ] {
        if let Some(peak) = megabytes(line, folder) {
            println!("`{line}` holds at most {peak:.0} MB.");
        }
    }
}
