//! What text and HTML say in the same words.

use super::numbers::{counted, figure, measured};
use crate::analysis::{MetricSummary, Tuning, Weight, Weights};
use crate::text::{Name, Plain, grouped};
use crate::tournament::{Standing, Tournament, TournamentFormat};

/// A format as a noun.
pub(super) fn contest(format: TournamentFormat) -> &'static str {
    if format == TournamentFormat::Swiss { "swiss tournament" } else { format.name() }
}

/// Whether points would only repeat the wins.
pub(super) fn only_wins(standings: &[Standing]) -> bool {
    standings.iter().all(|one| one.points == f64::from(one.wins))
}

/// A path as a designer would say it: `class.hill_giant.stats.ac` is `hill giant ac`.
pub(super) fn in_words(path: &Name) -> String {
    const SILENT: [&str; 6] = ["class", "character", "item", "action", "actions", "stats"];
    let path = path.to_string();
    // Every other piece is in quotes, where a dot is part of a name.
    let pieces = path.split('"').zip([false, true].into_iter().cycle());
    let keys = pieces.flat_map(|(piece, quoted)| piece.split(move |c| c == '.' && !quoted));
    let keys: Vec<_> = keys.filter(|key| !key.is_empty()).collect();
    let is_said = |(at, key): &(usize, &&str)| at + 1 == keys.len() || !SILENT.contains(key);
    let words = keys.iter().enumerate().filter(is_said).map(|(_, key)| key.replace('_', " "));
    words.collect::<Vec<_>>().join(" ")
}

/// The first few of some names: `a, b and 7 more`.
pub(super) fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 8;
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(MOST).map(|name| name.to_string()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {} more", first.join(", "), grouped(more as u64)),
    }
}

pub(super) fn step(weight: &Weight) -> String {
    format!("{:+}", weight.step)
}

/// A sentence for the numbers that change nothing, and one for those that could not be weighed.
pub(super) fn idle_numbers(result: &Weights) -> Vec<String> {
    let idle = some_of(result.weights.iter().filter(|one| one.is_idle()).map(|one| &one.path));
    let lists = [("A step changes nothing", idle), ("No step is allowed", some_of(&result.fixed))];
    let lists = lists.into_iter().filter(|(_, paths)| !paths.is_empty());
    lists.map(|(what, paths)| format!("{what}: {paths}.")).collect()
}

/// What a tournament's result owes to its pairings, and not to its entrants.
pub(super) fn caveats(result: &Tournament) -> impl Iterator<Item = String> {
    let rematches = result.rematches.filter(|&count| count > 0).map(|count| {
        let were = if count == 1 { "was a rematch" } else { "were rematches" };
        format!("{} {were}, which no pairing could avoid.", counted(count, "duel"))
    });
    let order = result.order_matters.then(|| {
        let effect = match result.format {
            TournamentFormat::Ladder => "ranked entrants of equal health",
            TournamentFormat::RoundRobin => "broke a tie for first place",
            _ => "decided who met whom, and who struck first",
        };
        let flags = if result.trials.is_some() { "--shuffle" } else { "--shuffle --trials 1000" };
        format!("The roster's order {effect}. For fair chances, add {flags}.")
    });
    rematches.into_iter().chain(order)
}

/// The interval of a metric's mean. One without width would pass for certainty.
pub(super) fn mean_interval(metric: &MetricSummary) -> String {
    match metric.low == metric.high {
        true => "never varied".into(),
        false => format!("{} to {}", figure(metric.low), figure(metric.high)),
    }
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
