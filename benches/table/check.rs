//! What a row's output must be, so that nothing gets faster by being wrong.

use serde_json::Value;

/// How far apart two sampled shares may be.
const TOLERANCE: f64 = 0.02;

pub enum Check {
    /// It has each line that the other side printed.
    Agrees,
    /// This outcome has about the share that is the other side's first number.
    Share(&'static str),
    /// Both sides print `sim --json`, and each outcome has about the same share.
    Shares,
    /// Each of its trials came to a verdict in time.
    Decided,
    Contains(&'static str),
}

impl Check {
    pub fn passes(&self, ours: &str, theirs: &str) -> bool {
        let is_near = |outcome: &str, share: f64| {
            shares(ours).iter().any(|it| it.0 == outcome && (it.1 - share).abs() < TOLERANCE)
        };
        match self {
            Self::Agrees => theirs.lines().all(|line| ours.contains(line)),
            Self::Share(outcome) => {
                let share = theirs.split([' ', ',', '\n']).find_map(|word| word.parse().ok());
                share.is_some_and(|share| is_near(outcome, share))
            }
            Self::Shares => shares(theirs).iter().all(|it| is_near(&it.0, it.1)),
            Self::Decided => shares(ours).iter().all(|it| it.0 != "stalemate"),
            Self::Contains(text) => ours.contains(text),
        }
    }
}

/// How many rounds all the trials had, in the output of `sim --json`.
pub fn rounds(json: &str) -> f64 {
    let json: Value = serde_json::from_str(json).unwrap();
    json["trials"].as_f64().unwrap() * json["metrics"]["rounds"]["mean"].as_f64().unwrap()
}

/// Each outcome in the output of `sim --json`.
fn shares(json: &str) -> Vec<(String, f64)> {
    let json: Value = serde_json::from_str(json).unwrap();
    let share = |one: &Value| (one["name"].as_str().unwrap().into(), one["p"].as_f64().unwrap());
    json["outcomes"].as_array().unwrap().iter().map(share).collect()
}
