//! The 95% intervals hold the true value about 95 times in 100, or more often.
//!
//! Run with `--nocapture` to see each share, and with `TILTYARD_SEEDS` for finer ones.

use tiltyard::{Control, Loader, Rules, Scenario};

use crate::invented::seeds;
use crate::support::scenario;

/// Checks that each of `truths` lies in its interval on enough seeds, give or take three standard
/// errors. Even Wilson's interval dips to 90% for a share that is seen in one sample of ten.
#[track_caller]
fn assert_covered(what: &str, truths: &[(&str, f64)], intervals: impl Fn(u64) -> Vec<[f64; 2]>) {
    let (mut held, count) = (vec![0.0; truths.len()], seeds(200).count() as f64);
    for seed in seeds(200) {
        for (at, [low, high]) in intervals(seed).into_iter().enumerate() {
            held[at] += f64::from((low..=high).contains(&truths[at].1)) / count;
        }
    }
    let shares: Vec<_> = truths.iter().map(|(name, _)| name).zip(&held).collect();
    println!("{what}: {shares:.3?}");
    let margin = 3.0 * (0.05 * 0.95 / count).sqrt();
    let least = |name: &str| if name == "rare" { 0.9 } else { 0.945 } - margin;
    assert!(shares.iter().all(|(name, share)| **share >= least(name)), "{what}: {shares:.3?}");
}

fn one_thread() -> Control {
    Control::new().threads(1)
}

/// A fight of one blow, whose loser has found a prize with a chance of `luck`.
fn lottery(luck: f64, sides: u32) -> Scenario {
    scenario(&format!(
        "mode = 'duel'
        character = [
            {{ name = 'A', health = 1, melee = 1 }},
            {{ name = 'B', health = 1, stats = {{ found = 'chance({luck})', die = 'd{sides}', long = 'd10 * d10 * d10' }} }},
        ]
        [metric]
        even = 'character.B.die'
        rare = 'character.B.found == 1'
        prize = '1000 * (character.B.found == 1)'
        skewed = 'character.B.long'
        spiked = 'character.B.die + 200 * character.B.found'"
    ))
}

/// The means of the lottery's metrics.
fn means(luck: f64, sides: u32) -> [(&'static str, f64); 5] {
    let die = f64::from(sides + 1) / 2.0;
    let spiked = die + 200.0 * luck;
    [("even", die), ("rare", luck), ("prize", 1e3 * luck), ("skewed", 166.375), ("spiked", spiked)]
}

/// Trials, and how many of the lottery's metrics they are enough for. No interval can allow for a
/// prize that nothing bounds and that has not been seen.
const SIZES: [(u64, usize); 3] = [(5, 3), (20, 4), (180, 5)];

#[test]
fn the_intervals_of_sim_cover_the_true_means() {
    let (lottery, means) = (lottery(0.02, 100), means(0.02, 100));
    for (trials, metrics) in SIZES {
        assert_covered(&format!("sim of {trials}"), &means[..metrics], |seed| {
            let result =
                lottery.sim().seed(seed).trials(trials).control(one_thread()).run().unwrap();
            result.metrics.values().skip(2).take(metrics).map(|it| [it.low, it.high]).collect()
        });
    }
}

#[test]
fn the_intervals_of_compare_cover_the_true_changes() {
    let [old, new] = [(0.02, 100), (0.04, 101)].map(|(luck, sides)| lottery(luck, sides));
    let changes = means(0.02, 100).into_iter().zip(means(0.04, 101));
    let changes: Vec<_> = changes.map(|((name, old), (_, new))| (name, new - old)).collect();
    for (trials, metrics) in SIZES {
        assert_covered(&format!("compare of {trials}"), &changes[..metrics], |seed| {
            let job = old.compare(&new).seed(seed).trials(trials).control(one_thread());
            let changes = job.run().unwrap().changes;
            changes.iter().skip(4).take(metrics).map(|it| [it.low, it.high]).collect()
        });
    }
}

#[test]
fn the_interval_of_compare_covers_a_rare_change_of_outcome() {
    let toss = |skill| {
        scenario(&format!(
            "mode = 'duel'
            character = [{{ name = 'A', health = 1, melee = 'd100 <= {skill}' }}, {{ name = 'B', health = 1, melee = 1 }}]"
        ))
    };
    let (old, new) = (toss(50), toss(52));
    assert_covered("compare of 30", &[("A", 0.02), ("turns", -0.02)], |seed| {
        let result = old.compare(&new).seed(seed).trials(30).control(one_thread()).run().unwrap();
        [0, 3].map(|at| [result.changes[at].low, result.changes[at].high]).into()
    });
}

/// The first `A` beats everyone, unless one roll has left it feeble for all its duels of a trial.
/// The second hits nine times in ten, and must strike first.
#[test]
fn the_intervals_of_matchups_cover_the_true_shares() {
    let giant = "health = 2, melee = 'might', stats.might = '9 * chance(0.9)'";
    for (keys, share) in [(giant, 0.9), ("health = 1, melee = 'chance(0.9)'", 0.45)] {
        let file = format!(
            "character = [{{ name = 'A', {keys} }}, {{ name = 'B', count = 5, health = 1, melee = 1 }}]"
        );
        let loader = Loader::new(&Rules::standard()).text("field.toml", &file).unwrap();
        let roster = loader.roster().unwrap();
        assert_covered("matchups of 6", &[(keys, share)], |seed| {
            let result =
                roster.matchups().seed(seed).trials(6).control(one_thread()).run().unwrap();
            vec![[result.entrants[0].low, result.entrants[0].high]]
        });
    }
}
