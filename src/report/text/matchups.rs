//! The win matrix, and each entrant's share.

use indexmap::IndexSet;

use super::layout::{Table, bar, bold, dim};
use crate::analysis::Measure;
use crate::report::numbers::{counted, percent, wanted};
use crate::tournament::{EntrantShare, MatchupSweep, Matchups};

/// The most entrants that get a column.
const MOST_COLUMNS: usize = 16;

pub(crate) fn matchups(result: &Matchups) -> String {
    let heading = format!(
        "{}: {}, {} for each pair in each seating, seed {}\n",
        bold("Matchups"),
        counted(result.entrants.len() as u64, "entrant"),
        counted(result.trials, "duel"),
        result.seed
    );
    let first = format!("The first striker's share is {}.\n", percent(result.first_strike, 1));
    let verdict = result.between.map(|between| {
        let outside = result.entrants.iter().filter(|one| one.outside);
        verdict(between, &outside.take(8).map(|one| one.name.to_string()).collect::<Vec<_>>())
    });
    [heading, matrix(result), shares(result), first + &verdict.unwrap_or_default()].join("\n")
}

fn verdict(between: [f64; 2], outside: &[String]) -> String {
    let [low, high] = between.map(|end| wanted(Measure::Outcome, end));
    if outside.is_empty() {
        format!("{}: no share is clearly outside {low} to {high}.\n", bold("ok"))
    } else {
        format!("{}: clearly outside {low} to {high}: {}.\n", bold("FAILED"), outside.join(", "))
    }
}

fn table(headings: impl Iterator<Item = String>) -> Table {
    Table::new(&headings.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>())
}

fn matrix(result: &Matchups) -> String {
    let count = result.entrants.len();
    if count > MOST_COLUMNS {
        return format!("{}\n", dim("The matrix is too wide to show; --json lists every pair."));
    }
    let names: Vec<_> = result.entrants.iter().map(|one| one.name.to_string()).collect();
    // Where names would make it too wide, columns go by their rows' numbers.
    let numbered = names.iter().map(|name| name.chars().count().max(6) + 2).sum::<usize>() > 80;
    let heading = |at: usize| if numbered { (at + 1).to_string() } else { names[at].clone() };
    let columns = (0..count).map(|at| format!(">{}", heading(at)));
    let mut table = table(["row against column".into()].into_iter().chain(columns));
    for (a, name) in names.iter().enumerate() {
        let name = if numbered { format!("{}. {name}", a + 1) } else { name.clone() };
        let cell = |b| {
            result.pair(a, b).map_or("-".into(), |pair| percent(pair.p, usize::from(!numbered)))
        };
        table.row([name].into_iter().chain((0..count).map(cell)));
    }
    table.to_string()
}

fn shares(result: &Matchups) -> String {
    let mut ranked: Vec<&EntrantShare> = result.entrants.iter().collect();
    ranked.sort_by(|a, b| b.p.total_cmp(&a.p));
    let mut table = Table::new(&["entrant", "class", ">overall", ">95% interval", ""]).at_most(100);
    for one in ranked {
        table.row([
            one.name.to_string(),
            one.class.clone().unwrap_or_default().to_string(),
            percent(one.p, 1),
            format!("{} to {}", percent(one.low, 1), percent(one.high, 1)),
            bar(one.p, 30),
        ]);
    }
    table.to_string()
}

pub(crate) fn matchup_sweep(result: &MatchupSweep) -> String {
    // Names may repeat, and a varied `count` changes who enters.
    let keyed = |matchups: &Matchups| -> Vec<_> {
        let shown = &matchups.entrants[..matchups.entrants.len().min(MOST_COLUMNS)];
        let repeats = |at: usize| shown[..at].iter().filter(|it| it.name == shown[at].name).count();
        (0..shown.len()).map(|at| (shown[at].name.clone(), repeats(at))).collect()
    };
    let columns: IndexSet<_> = result.points.iter().flat_map(|it| keyed(&it.matchups)).collect();
    let first = &result.points[0];
    let names = first.values.keys().chain(columns.iter().map(|(name, _)| name));
    let headings = names.map(|name| format!(">{name}")).chain([">first striker".into(), "".into()]);
    let mut table = table(headings).at_most(1_000);
    for point in &result.points {
        let (matchups, keys) = (&point.matchups, keyed(&point.matchups));
        let share = |column| match keys.iter().position(|key| key == column) {
            Some(at) => percent(matchups.entrants[at].p, 1),
            None => "-".into(),
        };
        let mark = matchups.between.map_or("", |_| if matchups.passed { "ok" } else { "outside" });
        let values = point.values.values().map(ToString::to_string);
        let last = [percent(matchups.first_strike, 1), mark.into()];
        table.row(values.chain(columns.iter().map(share)).chain(last));
    }
    let failed = result.points.iter().filter(|point| !point.matchups.passed).count() as u64;
    let failed =
        Vec::from_iter((failed > 0).then(|| format!("a share at {}", counted(failed, "point"))));
    format!(
        "{}: overall shares at {}, {} for each pair in each seating, seed {}\n\n{table}{}",
        bold("Matchups"),
        counted(result.points.len() as u64, "point"),
        counted(result.trials, "duel"),
        result.seed,
        first.matchups.between.map(|it| format!("\n{}", verdict(it, &failed))).unwrap_or_default()
    )
}
