//! One run, kept so that a reader can step through it.

use serde_json::{Value, json};
use tiltyard::{Luck, Result, Scenario};

/// The most scenes that are kept of one run, and the most health bars in all of them.
const MOST_SCENES: usize = 5_000;
const MOST_BARS: usize = 200_000;

pub fn record(scenario: &Scenario, seed: u64, trial: u64) -> Result<Value> {
    let (mut scenes, mut bars, mut left_out) = (Vec::new(), 0, 0_u64);
    scenario.watch(Luck::Trial { seed, trial }, |scene| {
        let text: String = scene.events.iter().map(ToString::to_string).collect();
        if scenes.len() == MOST_SCENES || bars > MOST_BARS {
            left_out += 1;
        } else if !text.is_empty() {
            bars += scene.fighters.len();
            scenes.push(json!({ "text": text, "fighters": scene.fighters }));
        }
        Ok(())
    })?;
    Ok(json!({ "scenes": scenes, "leftOut": left_out }))
}
