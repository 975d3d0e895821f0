//! What text and HTML say in the same words.

use super::numbers::{counted, measured, percent};
use crate::analysis::{Selection, Sweep, Tuning, Weight, Weights};
use crate::base::text::{Name, Plain, grouped};
use crate::scenario::{Captions, LeftOut, Mode};
use crate::tournament::{Standing, TitleChance, Tournament, TournamentFormat};

/// A format as a noun.
pub(super) fn contest(format: TournamentFormat) -> &'static str {
    if format == TournamentFormat::Swiss { "swiss tournament" } else { format.name() }
}

/// Whether points would only repeat the wins.
pub(super) fn only_wins(standings: &[Standing]) -> bool {
    standings.iter().all(|one| one.points == f64::from(one.wins))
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

/// Two names or more, as the subject of a sentence: `a, b and c`.
pub(super) fn all_of(names: Vec<String>) -> String {
    match names.split_last() {
        Some((last, others)) if others.len() < 8 => format!("{} and {last}", some_of(others)),
        _ => some_of(names),
    }
}

/// The classes that did not enter, each with its reason.
pub(super) fn left_out(classes: &[LeftOut]) -> Option<String> {
    let all = some_of(classes.iter().map(|class| format!("{} ({})", class.name, class.reason)));
    (!classes.is_empty()).then(|| format!("Left out: {all}."))
}

impl Weight {
    /// Whether the step changed nothing at all.
    pub(super) fn is_idle(&self) -> bool {
        self.low == 0.0 && self.high == 0.0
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

/// Whether the `first` of the title chances is clearly ahead of the `rest`. `show` writes a name.
pub(super) fn favourite(
    first: &TitleChance,
    rest: &[TitleChance],
    show: impl Fn(&Name) -> String,
) -> String {
    let level = rest.iter().take_while(|rival| rival.high >= first.low).count();
    if level == 0 {
        let (name, share) = (show(&first.name), percent(first.p, 1));
        return format!("{name} is the favourite, with {share} of the titles.");
    }
    let names = [first].into_iter().chain(&rest[..level]).map(|one| show(&one.name));
    format!("There is no clear favourite: {} are level.", all_of(names.collect()))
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
        let remedy =
            if result.trials.is_some() { "leave out --keep-order" } else { "add --trials 1000" };
        format!("The roster's order {effect}. For fair chances, {remedy}.")
    });
    left_out(&result.left_out).into_iter().chain(rematches).chain(order)
}

/// How a sweep's points were chosen: `3 of 20 points where party > 0.9, sorted by cost`.
pub(super) fn chosen(result: &Sweep) -> String {
    let kept = result.points.len() as u64;
    let Some(Selection { visited, met, conditions, sort, top, per }) = &result.selection else {
        return counted(kept, "point");
    };
    let list =
        |all: &[Name], joint| all.iter().map(Name::to_string).collect::<Vec<_>>().join(joint);
    let all = counted(*visited, "point");
    let found = match conditions.is_empty() {
        true => all,
        false => format!("{} of {all} where {}", grouped(*met), list(conditions, " and ")),
    };
    let sorted = (!sort.is_empty()).then(|| format!("sorted by {}", list(sort, ", then ")));
    let first = top.filter(|_| kept < *met).map(|top| {
        let each = per.as_ref().map(|per| format!(" for each {per}")).unwrap_or_default();
        let count = if top == 1 { String::new() } else { format!(" {}", grouped(top)) };
        format!("the first{count}{each}")
    });
    [Some(found), sorted, first].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What one run of a mode is called.
pub(super) fn run_noun(mode: Mode) -> &'static str {
    match mode {
        Mode::Duel => "duel",
        Mode::Battle => "battle",
        Mode::Survival => "run",
        Mode::Brew => "brew",
    }
}

/// Whether the outcomes are beside the point, as when a dummy is struck for one round: a metric is
/// the headline, and no run is won.
pub(super) fn is_practice<'r>(
    captions: &Captions,
    mut possible: impl Iterator<Item = &'r Name>,
) -> bool {
    captions.values().any(|it| it.headline) && possible.all(|outcome| *outcome == "stalemate")
}

/// What to try when the target was not reached.
pub(super) fn advice(result: &Tuning) -> String {
    let show = |value| measured(result.quantity().unit(), value);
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
