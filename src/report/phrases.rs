//! What text and HTML say in the same words.

use super::numbers::measured;
use crate::analysis::Tuning;
use crate::text::Plain;
use crate::tournament::{Standing, TournamentFormat};

/// A format as a noun.
pub(super) fn contest(format: TournamentFormat) -> &'static str {
    if format == TournamentFormat::Swiss { "swiss tournament" } else { format.name() }
}

/// Whether points would only repeat the wins.
pub(super) fn only_wins(standings: &[Standing]) -> bool {
    standings.iter().all(|one| one.points == f64::from(one.wins))
}

/// What to try when the target was not reached.
pub(super) fn advice(result: &Tuning) -> String {
    let show = |value| measured(result.kind, value);
    match result.crossing() {
        crossing
            if result.low - result.tolerance <= result.target
                && result.target <= result.high + result.tolerance =>
        {
            let wider = if crossing.is_none() { "try a wider range, or " } else { "" };
            format!("That is too close to call: {wider}raise --trials or --tolerance.")
        }
        Some([a, b]) => format!(
            "It jumps from {} at {} to {} at {}: try a finer step, or another path.",
            show(a.p),
            a.value,
            show(b.p),
            b.value
        ),
        None if result.probes.iter().all(|probe| show(probe.p) == show(result.probes[0].p)) => {
            "Every value tried gives the same: try a much wider range, or another path.".into()
        }
        None => {
            let side = if result.p < result.target { "below" } else { "above" };
            format!("Every value tried is {side} the target: try a wider range, or another path.")
        }
    }
}

/// A word that a shell takes whole.
pub(crate) fn quote(word: String) -> String {
    let bare =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:+@".contains(c));
    if bare { word } else { format!("'{}'", Plain(&word).to_string().replace('\'', r"'\''")) }
}
