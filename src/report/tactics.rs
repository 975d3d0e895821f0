//! The words that every view of [`Tactics`] shares.

use super::numbers::percent;
use crate::analysis::{ActionWorth, Mistake, PolicyChance, Sampled, Tactics};
use crate::base::text::grouped;

impl Tactics {
    /// The chance under the best policy that was within reach.
    pub(super) fn good_play(&self) -> Option<&PolicyChance> {
        self.policies.last()
    }
}

pub(super) fn chance(p: f64, sampled: Option<Sampled>) -> String {
    percent(
        if sampled.is_some() { p } else { super::numbers::settled(p) },
        if sampled.is_some() { 1 } else { 2 },
    )
}

pub(super) fn interval(sampled: Option<Sampled>) -> String {
    sampled
        .map(|it| format!("{} to {}", percent(it.low, 1), percent(it.high, 1)))
        .unwrap_or_default()
}

pub(super) fn method(result: &Tactics) -> String {
    match (result.good_play().and_then(|play| play.sampled), result.seed) {
        (Some(sampled), Some(seed)) => format!(
            "This game is too large for best play, so lookahead stands in for it: {} trials each, seed {seed}.",
            grouped(sampled.trials)
        ),
        (None, Some(seed)) => format!(
            "Best play is worked out exactly. Chances with an interval are sampled, with seed {seed}."
        ),
        (_, None) => "Best play is worked out exactly.".into(),
    }
}

/// What stands out about an action, if anything does.
pub(super) fn verdict(result: &Tactics, action: &ActionWorth) -> &'static str {
    let with = result.good_play().map_or(0.0, |play| play.sampled.map_or(play.p, |it| it.low));
    match action.sampled.map_or(action.p_without, |it| it.high) {
        _ if action.uses == 0.0 => "never chosen",
        without if without < with / 2.0 => "vital",
        without if action.sampled.is_none() && without > with * 0.999 => "hardly matters",
        _ => "",
    }
}

/// With its character's name, if the team has several.
pub(super) fn mistake(result: &Tactics, mistake: &Mistake) -> String {
    let is_alone = result.actions.windows(2).all(|pair| pair[0].character == pair[1].character);
    if is_alone { mistake.to_string() } else { format!("{} {mistake}", mistake.character) }
}
