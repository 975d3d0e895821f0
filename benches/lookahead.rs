//! Prints how strongly `lookahead` plays, for `docs/performance.md`: `cargo bench --bench lookahead`.

use tiltyard::{Loader, Rules};

/// A game, who looks ahead in it, the outcome that it plays for, and how often it must get that.
/// `None` is within three points of `best`.
const GAMES: [(&str, &[&str], &str, Option<f64>); 6] = [
    ("party", &["Brannoc", "Wren", "Isolde", "Pell"], "party", Some(0.9)),
    ("boss.toml", &["Hero"], "Hero", Some(0.98)),
    ("deck.toml", &["Hero"], "Hero", None),
    ("tower.toml", &["Hero"], "hero", None),
    ("corridor.toml", &["Archer"], "Archer", None),
    ("penalty.toml", &["Kicker"], "Kicker", Some(0.76)),
];

const TRIALS: u64 = 3_000;

/// Exactly for a game in a file, and sampled for one that is built in.
fn chance(game: &str, players: &[&str], outcome: &str, policy: &str) -> tiltyard::Result<f64> {
    let is_file = game.ends_with(".toml");
    let folder = if is_file { concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/") } else { "" };
    let mut loader = Loader::new(&Rules::standard()).open(format!("{folder}{game}"))?;
    for player in players {
        loader = loader.set(&format!("character.{player}.policy"), policy)?;
    }
    let scenario = loader.scenario()?;
    if is_file {
        return scenario.odds().run()?.probability(outcome);
    }
    let outcomes = scenario.sim().seed(1).trials(TRIALS).run()?.outcomes;
    Ok(outcomes.iter().find(|one| one.name == outcome).map_or(0.0, |one| one.p))
}

fn main() -> tiltyard::Result<()> {
    // `cargo test --all-targets` starts this too, without `--bench` and on a slow build.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!("| game | `lookahead` wins | target | |\n|---|---|---|---|");
    for (game, players, outcome, target) in GAMES {
        let near_best = || chance(game, players, outcome, "best").map(|best| best - 0.03);
        let (found, target) =
            (chance(game, players, outcome, "lookahead")?, target.map_or_else(near_best, Ok)?);
        let verdict = if found >= target { "met" } else { "missed" };
        println!("| `{game}` | {:.1}% | {:.1}% | {verdict} |", 100.0 * found, 100.0 * target);
    }
    Ok(())
}
