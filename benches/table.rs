//! Prints the speed table of `docs/performance.md` for this machine: `cargo bench --bench table`.
//! With `-- WORD`, only the rows that have that word.
//!
//! It times whole processes, taking turns so that both sides meet the same noise, and keeps each
//! side's best. The hand-written side is this same program, started with `by-hand`.

#[expect(dead_code, reason = "the table has no row for a knockout")]
mod baseline;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[path = "baseline/party.rs"]
mod party;

use baseline::{adventurers, battle, gallery};

/// Does one job by hand, and prints what the engine's output must contain.
fn by_hand(job: &str, input: &str) {
    let trials = || input.parse().unwrap();
    match job {
        "heroes-v-ogres" => return println!("{}", battle::heroes_share(trials())),
        "party" => return println!("{}", party::party_share(trials())),
        _ if let Some(game) = gallery::GAMES.iter().find(|game| game.scenario == job) => {
            return println!("{}", game.share(trials()));
        }
        _ => {}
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
    let mut command = match line.split(' ').next() {
        Some("by-hand") => Command::new(std::env::current_exe().unwrap()),
        Some("party.py") => Command::new("python3"),
        _ => Command::new(env!("CARGO_BIN_EXE_tiltyard")),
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
    /// About the share that the other side printed, for this outcome.
    Share(&'static str),
    Contains(&'static str),
}

struct Row {
    work: String,
    line: String,
    against: &'static str,
    other: String,
    repeats: u32,
    check: Check,
}

fn row(
    work: &str,
    line: &str,
    (against, other): (&'static str, &str),
    repeats: u32,
    check: Check,
) -> Row {
    Row { work: work.into(), line: line.into(), against, other: other.into(), repeats, check }
}

/// What makes a large battle hard, and the keys that give it that.
const HORDES: [(&str, &str); 7] = [
    ("plain", ""),
    ("aimed at the weakest", "aim = 'weakest'"),
    ("half hidden", "hidden = true, actions = [{ damage = 'd6', reveals = true }]"),
    (
        "with a status that ticks on every turn",
        "actions = [{ when = 'place == 1', uses = 1, apply = 'itch' }]",
    ),
    ("with `enrage`", "anger = { threshold = 'if(place == 1, 1, 99)' }, enrage = {}"),
    ("reading `place`", "melee = 'd6 + (place < 5)'"),
    ("with teams that alternate", ""),
];

/// The file of a battle with so many a side.
fn horde(kind: usize, side: usize) -> String {
    let (name, keys) = HORDES[kind];
    let (tables, count) = if name.contains("alternate") { (side, 1) } else { (1, side) };
    let pair = |at| {
        let one = |team| {
            format!(
                "{{ name = '{team}{at}', class = '{team}', team = '{team}', count = {count} }},\n"
            )
        };
        one("red") + &one("blue")
    };
    format!(
        "mode = 'battle'\nstatus.itch = {{ ticks = 'every turn', turns = 500 }}\n\
         class.blue = {{ health = 20, melee = 'd6' }}\nclass.red = {{ extends = 'blue', {keys} }}\n\
         character = [\n{}]\n",
        (0..tables).map(pair).collect::<String>()
    )
}

/// A battle in which all roll for their targets and their damage, and none gets through the armour.
const STUCK: &str = "mode = 'battle'
class.knight = { health = 30, melee = 'd8', damage_taken = 'max(0, blow - 10)' }
character = [
  { name = 'Red', class = 'knight', team = 'red', count = 2 },
  { name = 'Blue', class = 'knight', team = 'blue', count = 2 },
]";

fn rows() -> Vec<Row> {
    let sim = |game: &str, trials: u64, threads: u32| {
        format!("sim {game} --trials {trials} --seed 1 --threads {threads} --json")
    };
    let sampled = |game: &str, outcome, trials: u64| {
        let by_hand = format!("by-hand {game} {trials}");
        row(
            &format!("`sim {game}`, {trials} trials"),
            &sim(game, trials, 1),
            ("by hand", &by_hand),
            3,
            Check::Share(outcome),
        )
    };
    let robin =
        |threads| format!("tournament 3000.csv --format round-robin --seed 1 --threads {threads}");
    let ogres = |threads| sim("heroes-v-ogres", 2_000_000, threads);

    let mut rows = vec![
        sampled("heroes-v-ogres", "heroes", 2_000_000),
        sampled("party", "party", 100_000),
        row(
            "`sim party`, 20000 trials",
            &sim("party", 20_000, 1),
            ("Python", "party.py 20000"),
            1,
            Check::Share("party"),
        ),
    ];
    rows.extend(gallery::GAMES.iter().map(|game| sampled(game.scenario, game.outcome, 20_000)));
    rows.extend([
        row(
            "ladder, 1,000,000 entrants from CSV",
            "tournament 1000000.csv",
            ("by hand", "by-hand ladder 1000000.csv"),
            3,
            Check::Agrees,
        ),
        row(
            "round-robin, 3,000 entrants",
            &robin(1),
            ("by hand", "by-hand round-robin 3000.csv"),
            3,
            Check::Agrees,
        ),
        row(
            "`sim heroes-v-ogres` on two threads",
            &ogres(2),
            ("one thread", &ogres(1)),
            2,
            Check::Agrees,
        ),
        row(
            "that round-robin on two threads",
            &robin(2),
            ("one thread", &robin(1)),
            2,
            Check::Agrees,
        ),
        row(
            "`run duel`, start to exit",
            "run duel",
            ("ladder of four by hand", "by-hand ladder 4.csv"),
            50,
            Check::Contains("wins!"),
        ),
    ]);
    rows.extend(HORDES.iter().enumerate().map(|(kind, (name, _))| {
        let [large, small] =
            [10_000, 1_000].map(|side| sim(&format!("horde-{kind}-{side}.toml"), 1, 1));
        row(
            &format!("battle of 10,000 a side, {name}"),
            &large,
            ("a tenth", &small),
            3,
            Check::Contains("\"red\""),
        )
    }));
    let stuck = |limit| format!("{} --set round_limit={limit}", sim("stuck.toml", 100_000, 1));
    rows.push(row(
        "a stalemate with dice, 1,000,000 rounds",
        &stuck(1_000_000),
        ("1,000 rounds", &stuck(1_000)),
        3,
        Check::Contains("\"stalemate\""),
    ));
    let heroes = "heroes-v-ogres --set class.hero.health=500";
    let five = format!("{heroes} --set character.Hero.count=5 --set character.Ogre.count=5");
    let solved = [
        ("a knight against rats", "rats.toml", "99.9138595%", 3),
        ("a d20 duel", "d20-duel.toml", "58.5814449%", 3),
        ("four heroes against four ogres", heroes, "82.7223371%", 1),
        ("five against five", &five, "85.2335638%", 1),
        ("Pig, with best play", "pig.toml", "53.0592725%", 1),
    ];
    rows.extend(solved.map(|(game, arguments, answer, repeats)| {
        let against = ("5,000,000 battles by hand", "by-hand heroes-v-ogres 5000000");
        row(
            &format!("`odds` of {game}"),
            &format!("odds {arguments}"),
            against,
            repeats,
            Check::Contains(answer),
        )
    }));
    rows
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
    for (kind, side) in (0..HORDES.len()).flat_map(|kind| [(kind, 1_000), (kind, 10_000)]) {
        std::fs::write(folder.join(format!("horde-{kind}-{side}.toml")), horde(kind, side))
            .unwrap();
    }
    for (name, text) in [
        ("d20-duel.toml", include_str!("../tests/cases/d20-duel.toml")),
        ("rats.toml", include_str!("../tests/cases/rats.toml")),
        ("pig.toml", include_str!("../tests/cases/pig.toml")),
        ("stuck.toml", STUCK),
        ("party.py", include_str!("baseline/party.py")),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let words: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    let is_wanted = |row: &Row| words.iter().all(|word| row.work.contains(*word));

    println!("| Work | Time | Against | Its time | Ratio |\n|---|--:|---|--:|--:|");
    for Row { work, line, against, other, repeats, check } in rows().into_iter().filter(is_wanted) {
        let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
        for _ in 0..repeats {
            let (ran, reference) = (time(&line, folder), time(&other, folder));
            let right = match check {
                Check::Agrees => reference.output.lines().all(|line| ran.output.contains(line)),
                Check::Share(outcome) => {
                    let json: serde_json::Value = serde_json::from_str(&ran.output).unwrap();
                    let ours = json["outcomes"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .find(|one| one["name"] == outcome);
                    (ours.unwrap()["p"].as_f64().unwrap()
                        - reference.output.trim().parse::<f64>().unwrap())
                    .abs()
                        < 0.02
                }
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
        println!("| {work} | {ours:.2?} | {against} | {theirs:.2?} | {ratio:.2} |");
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
