//! One run, kept so that a reader can step through it.

use serde_json::{Value, json};
use tiltyard::{Luck, Result, Scenario};

/// The most scenes that are kept of one run.
const MOST_SCENES: usize = 5_000;

pub fn record(scenario: &Scenario, seed: u64, trial: u64) -> Result<Value> {
    let (mut scenes, mut left_out) = (Vec::new(), 0_u64);
    let transcript = scenario.narrate(Luck::Trial { seed, trial }, |event| {
        let text = event.to_string();
        if scenes.len() == MOST_SCENES {
            left_out += 1;
        } else if !text.is_empty() {
            scenes.push(json!({ "text": text, "changes": [] }));
        }
        Ok(())
    })?;
    Ok(json!({ "outcome": transcript.outcome, "scenes": scenes, "leftOut": left_out }))
}
