//! Prints the speed table of `docs/performance.md` for this machine: `cargo bench --bench table`.
//! With `-- WORD`, only the rows that have that word.
//!
//! It times whole processes, taking turns so that both sides meet the same noise, and keeps each
//! side's best.

#[expect(dead_code, reason = "the table has no row for a knockout")]
#[path = "../baseline/mod.rs"]
mod baseline;
#[path = "../baseline/party.rs"]
mod party;

mod by_hand;
mod check;
mod field;
mod hordes;
mod job;
mod rows;

use std::path::Path;
use std::time::Duration;

use job::RELEASE;
use rows::Row;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [flag, job, input] if flag == by_hand::FLAG => return by_hand::work(job, input),
        // `cargo test --all-targets` starts this too, without `--bench` and on a slow build.
        _ if !arguments.iter().any(|argument| argument == "--bench") => return,
        _ => {}
    }
    let words: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    let is_wanted = |text: &str| words.iter().all(|word| text.contains(*word));
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, text) in rows::files() {
        std::fs::write(folder.join(name), text).unwrap();
    }

    let wanted = rows::all().into_iter();
    let wanted = wanted.filter(|row| is_wanted(&format!("{} {}", row.work, row.against)));
    let (rows, skipped): (Vec<_>, Vec<_>) = wanted.partition(|row| row.theirs.can_run());
    println!("| Work | Time | Against | Its time | Ratio | At most | Met |");
    println!("|---|--:|---|--:|--:|--:|---|");
    for row in &rows {
        let [ours, theirs] = race(row, folder);
        let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
        let (Row { work, against, .. }, verdict) = (row, verdict(ratio, row.target));
        println!("| {work} | {ours:.2?} | {against} | {theirs:.2?} | {ratio:.2} | {verdict} |");
    }

    println!("\n| Work | Megabytes | At most | Met |\n|---|--:|--:|---|");
    for (work, job, target) in rows::memory().into_iter().filter(|row| is_wanted(row.0)) {
        if let Some(peak) = job.megabytes(folder) {
            println!("| {work} | {peak:.0} | {} |", verdict(peak, target));
        }
    }
    if !skipped.is_empty() {
        println!("\nFor {} more rows, set `{RELEASE}` to that release's binary.", skipped.len());
    }
}

/// The best time of each side. It panics if an output is wrong.
fn race(row: &Row, folder: &Path) -> [Duration; 2] {
    let mut best = [Duration::MAX; 2];
    for _ in 0..row.repeats {
        let [ours, theirs] = [&row.ours, &row.theirs].map(|job| job.time(folder));
        assert!(
            row.check.passes(&ours.output, &theirs.output),
            "{:?} gave the wrong result:\n{}\n{:?} gave:\n{}",
            row.ours,
            ours.output,
            row.theirs,
            theirs.output
        );
        let [ours, theirs] = [ours, theirs].map(|ran| match row.is_by_the_round {
            true => ran.time.div_f64(check::rounds(&ran.output)),
            false => ran.time,
        });
        best = [best[0].min(ours), best[1].min(theirs)];
    }
    best
}

/// The last two cells of a row.
fn verdict(figure: f64, target: Option<f64>) -> String {
    match target {
        Some(target) if figure <= target => format!("{target} | yes"),
        Some(target) => format!("{target} | **no**"),
        None => "|".into(),
    }
}
