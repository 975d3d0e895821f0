//! The rows of the table, their targets, and the files that they read.

use crate::baseline::{adventurers, gallery};
use crate::check::Check;
use crate::field;
use crate::hordes::HORDES;
use crate::job::Job;
use crate::job::Program::{ByHand, Python, Release, Sketch, Tiltyard};

pub struct Row {
    pub work: String,
    pub ours: Job,
    pub against: &'static str,
    pub theirs: Job,
    pub check: Check,
    pub repeats: u32,
    /// Whether each time is divided by the rounds that were fought in it.
    pub is_by_the_round: bool,
    /// The most that our time may be, as a multiple of theirs.
    pub target: Option<f64>,
}

impl Row {
    fn new(work: &str, line: &str, (against, theirs): (&'static str, Job), check: Check) -> Self {
        let (work, ours) = (work.into(), Tiltyard.with(line));
        Self {
            work,
            ours,
            against,
            theirs,
            check,
            repeats: 3,
            is_by_the_round: false,
            target: None,
        }
    }

    fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    fn times(self, repeats: u32) -> Self {
        Self { repeats, ..self }
    }
}

pub fn all() -> Vec<Row> {
    let groups = [sketch, release, tournaments, odds, threads, hordes, maps, by_hand, others];
    groups.into_iter().flat_map(|group| group()).collect()
}

/// Jobs whose memory is measured, each with the most megabytes that it may hold.
pub fn memory() -> [(&'static str, Job, Option<f64>); 2] {
    [
        (LADDER, Tiltyard.with("tournament 1000000.csv"), Some(150.0)),
        ("`sim heroes-v-ogres`, 2,000,000 trials", Tiltyard.with(ogres(1)), None),
    ]
}

/// The name and the text of each.
pub fn files() -> Vec<(String, String)> {
    let fixed = [
        ("d20-duel.toml", include_str!("../../tests/cases/d20-duel.toml")),
        ("rats.toml", include_str!("../../tests/cases/rats.toml")),
        ("pig.toml", include_str!("../../tests/cases/pig.toml")),
        ("party.py", include_str!("../baseline/party.py")),
        ("stuck.toml", STUCK),
    ];
    let mut files = fixed.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec();
    for count in [4, 3_000, 1_000_000] {
        files.push((format!("{count}.csv"), adventurers::roster(count)));
    }
    for (kind, horde) in HORDES.iter().enumerate() {
        files.extend(SIDES.map(|side| (horde_file(kind, side), horde.text(side))));
    }
    files.extend(field::SIZES.map(|size| (format!("field-{}.toml", size.0), field::text(size))));
    for (game, _) in SKETCHED {
        let path = format!("{}/benches/sketch/games/{game}.toml", env!("CARGO_MANIFEST_DIR"));
        files.push((format!("sketch-{game}.toml"), std::fs::read_to_string(path).unwrap()));
    }
    files
}

fn sim(game: &str, trials: u64, threads: u32) -> String {
    format!("sim {game} --trials {trials} --seed 1 --threads {threads} --json")
}

/// What a row calls a sample.
fn sampling(game: &str, trials: u64) -> String {
    let digits = trials.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("`sim {game}`, {} trials", groups.collect::<Vec<_>>().join(","))
}

fn ogres(threads: u32) -> String {
    sim("heroes-v-ogres", 2_000_000, threads)
}

fn robin(threads: u32) -> String {
    format!("tournament 3000.csv --format round-robin --seed 1 --threads {threads}")
}

/// The sketch's games, each with its first team.
const SKETCHED: [(&str, &str); 5] = [
    ("heroes", "heroes"),
    ("party", "party"),
    ("adventuring-day", "party"),
    ("crystal-cave", "party"),
    ("card-boss", "Rogue"),
];

const TRIALS: u64 = 200_000;

fn sketch() -> Vec<Row> {
    let row = |(game, team)| {
        let file = format!("sketch-{game}.toml");
        let against = ("the sketch", Sketch.with(format!("{TRIALS} {file}")));
        Row::new(&sampling(game, TRIALS), &sim(&file, TRIALS, 1), against, Check::Share(team))
    };
    SKETCHED.map(|game| row(game).at_most(1.3)).into()
}

fn release() -> Vec<Row> {
    let row = |(game, target)| {
        let line = sim(game, TRIALS, 1);
        let against = ("release 0.1.1", Release.with(&line));
        Row::new(&sampling(game, TRIALS), &line, against, Check::Shares).at_most(target)
    };
    [("volley", 0.6), ("arena", 0.6), ("dungeon", 0.6), ("survival", 0.6), ("barnyard", 1.0)]
        .map(row)
        .into()
}

const LADDER: &str = "ladder, 1,000,000 entrants from CSV";

/// The measure of work that has no version by hand.
fn battles_by_hand() -> (&'static str, Job) {
    ("5,000,000 battles by hand", ByHand.with("heroes-v-ogres 5000000"))
}

fn tournaments() -> Vec<Row> {
    let by_hand = |job| ("by hand", ByHand.with(job));
    let (ladder, round_robin) = (by_hand("ladder 1000000.csv"), by_hand("round-robin 3000.csv"));
    let swiss = "tournament 1000000.csv --format swiss --seed 1 --threads 1";
    let all_duels = Check::Contains("in 10,000,000 duels");
    vec![
        Row::new(LADDER, "tournament 1000000.csv", ladder, Check::Agrees).at_most(1.2),
        Row::new("round-robin, 3,000 entrants", &robin(1), round_robin, Check::Agrees).at_most(5.0),
        Row::new("swiss, 1,000,000 entrants from CSV", swiss, battles_by_hand(), all_duels)
            .at_most(12.0)
            .times(1),
    ]
}

fn odds() -> Vec<Row> {
    let row = |game: &str, arguments: &str, answer| {
        let line = format!("odds {arguments}");
        Row::new(&format!("`odds` of {game}"), &line, battles_by_hand(), Check::Contains(answer))
    };
    let four = "heroes-v-ogres --set class.hero.health=500";
    let five = format!("{four} --set character.Hero.count=5 --set character.Ogre.count=5");
    vec![
        row("a knight against rats", "rats.toml", "99.9138595%"),
        row("a d20 duel", "d20-duel.toml", "58.5814449%"),
        row("four heroes against four ogres", four, "82.7223371%").at_most(1.0),
        row("five against five", &five, "85.2335638%").at_most(15.0).times(1),
        row("Pig, with best play", "pig.toml", "53.0592725%").at_most(5.0).times(1),
    ]
}

fn threads() -> Vec<Row> {
    let row = |work, line: fn(u32) -> String| {
        let against = ("one thread", Tiltyard.with(line(1)));
        Row::new(work, &line(2), against, Check::Agrees).at_most(0.55)
    };
    vec![
        row("`sim heroes-v-ogres` on two threads", ogres),
        row("round-robin on two threads", robin),
    ]
}

const SIDES: [usize; 2] = [10_000, 1_000];

fn horde_file(kind: usize, side: usize) -> String {
    format!("horde-{kind}-{side}.toml")
}

fn hordes() -> Vec<Row> {
    let row = |kind: usize| {
        let [large, small] = SIDES.map(|side| sim(&horde_file(kind, side), 1, 1));
        let work = format!("battle of 10,000 a side, {}", HORDES[kind].name);
        Row::new(&work, &large, ("1,000 a side", Tiltyard.with(small)), Check::Decided)
    };
    (0..HORDES.len()).map(|kind| row(kind).at_most(15.0)).collect()
}

fn maps() -> Vec<Row> {
    let [large, small] =
        [("field-500.toml", 10), ("field-50.toml", 200)].map(|it| sim(it.0, it.1, 1));
    let against = ("50 a side on 32 × 32", Tiltyard.with(small));
    let row =
        Row::new("a round on a map, 500 a side on 100 × 100", &large, against, Check::Decided);
    vec![Row { is_by_the_round: true, ..row }.at_most(15.0)]
}

fn by_hand() -> Vec<Row> {
    let row = |(game, outcome, trials)| {
        let against = ("by hand", ByHand.with(format!("{game} {trials}")));
        let row = Row::new(
            &sampling(game, trials),
            &sim(game, trials, 1),
            against,
            Check::Share(outcome),
        );
        if ["river-crossing", "bell-tower", "ten-floors"].contains(&game) {
            row.at_most(4.0)
        } else {
            row
        }
    };
    let gallery = gallery::GAMES.iter().map(|game| (game.scenario, game.outcome, TRIALS));
    let games = [("heroes-v-ogres", "heroes", 2_000_000), ("party", "party", TRIALS)];
    games.into_iter().chain(gallery).map(row).collect()
}

/// A battle in which all roll for their targets and their damage, and none gets through the armour.
const STUCK: &str = "mode = 'battle'
class.knight = { health = 30, melee = 'd8', damage_taken = 'max(0, blow - 10)' }
character = [
  { name = 'Red', class = 'knight', team = 'red', count = 2 },
  { name = 'Blue', class = 'knight', team = 'blue', count = 2 },
]";

fn others() -> Vec<Row> {
    let stuck = |limit| format!("{} --set round_limit={limit}", sim("stuck.toml", 100_000, 1));
    let python = ("Python", Python.with("party.py 20000"));
    let start = ("ladder of four by hand", ByHand.with("ladder 4.csv"));
    vec![
        Row::new(
            &sampling("party", 20_000),
            &sim("party", 20_000, 1),
            python,
            Check::Share("party"),
        )
        .times(1),
        Row::new("`run duel`, start to exit", "run duel", start, Check::Contains("wins!"))
            .times(50),
        Row::new(
            "a stalemate with dice, 1,000,000 rounds",
            &stuck(1_000_000),
            ("1,000 rounds", Tiltyard.with(stuck(1_000))),
            Check::Contains("\"stalemate\""),
        ),
    ]
}
