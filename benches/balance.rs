//! Prints the balancing table of `docs/performance.md`: `cargo bench --bench balance`.
//!
//! It invents rosters of eight classes that start between 20% and 80%, and balances each by health
//! and attack. Hand-written code then checks the answer on luck of its own, and is timed on as
//! many fights as the search took.

#[path = "baseline/classes.rs"]
mod classes;

use std::time::{Duration, Instant};

use classes::{Class, shares};
use fastrand::Rng;
use tiltyard::results::Patch;
use tiltyard::{Loader, Rules};

const ROSTERS: u64 = 3;

/// A kind of game, and how to draw one of its classes.
type Kind = (&'static str, fn(&mut Rng) -> Class);

const KINDS: [Kind; 4] = [
    ("many misses", |rng| draw(rng, [20..50, 3..8, 6..13, 10..16, 0..1])),
    ("sure hits", |rng| draw(rng, [30..70, 4..10, 4..9, 20..21, 0..3])),
    ("little luck", |rng| draw(rng, [40..90, 8..15, 2..4, 20..21, 0..3])),
    ("small numbers", |rng| draw(rng, [8..16, 2..5, 2..7, 18..21, 0..1])),
];

fn draw(rng: &mut Rng, ranges: [std::ops::Range<i32>; 5]) -> Class {
    let [health, attack, die, skill, armour] = ranges.map(|range| rng.i32(range));
    Class { health, attack, die, skill, armour }
}

/// Eight classes whose shares of their duels are all from 20% to 80%, and come near to both.
fn uneven(class: fn(&mut Rng) -> Class, rng: &mut Rng) -> Vec<Class> {
    let mut classes: Vec<_> = (0..8).map(|_| class(rng)).collect();
    loop {
        let shares = shares(&classes, 1, 10_000, rng);
        let [least, most] = ends(&shares);
        match shares.iter().position(|share| !(0.2..=0.8).contains(share)) {
            None if least < 0.25 && most > 0.75 => return classes,
            stray => classes[stray.unwrap_or(rng.usize(..8))] = class(rng),
        }
    }
}

fn ends(shares: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| shares.iter().copied().reduce(pick).unwrap())
}

fn balance(classes: &[Class], size: u32, seed: u64) -> Patch {
    let loader = Loader::new(&Rules::standard()).text("game", &classes::toml(classes)).unwrap();
    let job = loader.balance(Loader::roster).seed(seed);
    let job = job.vary("class.*.health", "-50%..+50%").vary("class.*.stats.attack", "-50%..+50%");
    if size == 1 { job.run() } else { job.team_size(size as usize).run() }.unwrap()
}

fn patched(classes: &[Class], patch: &Patch) -> Vec<Class> {
    let value = |at, key| patch.values[&*format!("class.c{at}.{key}")].number().unwrap() as i32;
    let class = |(at, &class)| Class {
        health: value(at, "health"),
        attack: value(at, "stats.attack"),
        ..class
    };
    classes.iter().enumerate().map(class).collect()
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench` and on a slow build.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    println!("| Game | In | Slowest of {ROSTERS} | Its fights | Those by hand | Shares after |");
    println!("|---|---|--:|--:|--:|--:|");
    for (kind, class) in KINDS {
        for (size, within) in [(1, "duels"), (3, "teams of three")] {
            let (mut slowest, mut after) = ((Duration::ZERO, 0, Duration::ZERO), Vec::new());
            for seed in 0..ROSTERS {
                let rng = &mut Rng::with_seed(seed);
                let classes = uneven(class, rng);
                let started = Instant::now();
                let patch = balance(&classes, size, seed);
                let (time, fights) = (started.elapsed(), patch.fights.unwrap());
                let found = shares(&patched(&classes, &patch), size, fights, rng);
                let is_even = found.iter().all(|share| (0.45..=0.55).contains(share));
                assert!(patch.reached && is_even, "{kind}, {within}, roster {seed}: {found:?}");
                slowest = slowest.max((time, fights, started.elapsed() - time));
                after.extend(found);
            }
            let ((time, fights, by_hand), [least, most]) =
                (slowest, ends(&after).map(|it| it * 100.0));
            let missed = if time > Duration::from_secs(60) { ", over a minute" } else { "" };
            let millions = fights as f64 / 1e6;
            println!(
                "| {kind} | {within} | {time:.1?}{missed} | {millions:.1} million | {by_hand:.2?} | {least:.1}% to {most:.1}% |"
            );
        }
    }
}
