//! One run, kept so that a reader can step through it.

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard::results::HealthBar;
use tiltyard::{Luck, Result, Scenario};

/// The most scenes that are kept of one run, and the most health bars in all of them.
const MOST_SCENES: usize = 5_000;
const MOST_BARS: usize = 200_000;

#[derive(Default, Serialize, JsonSchema)]
pub struct Replay {
    scenes: Vec<Scene>,
    /// How many more there were.
    left_out: u64,
}

#[derive(Serialize, JsonSchema)]
struct Scene {
    text: String,
    /// Everyone in the fight afterwards.
    fighters: Vec<HealthBar>,
}

pub fn record(scenario: &Scenario, luck: Luck) -> Result<Replay> {
    let (mut replay, mut bars) = (Replay::default(), 0);
    scenario.watch(luck, |scene| {
        let text: String = scene.events.iter().map(ToString::to_string).collect();
        if replay.scenes.len() == MOST_SCENES || bars > MOST_BARS {
            replay.left_out += 1;
        } else if !text.is_empty() {
            bars += scene.fighters.len();
            replay.scenes.push(Scene { text, fighters: scene.fighters });
        }
        Ok(())
    })?;
    Ok(replay)
}
