//! The win matrix, each entrant's share, what members add, and the equilibrium.

use indexmap::IndexSet;

use super::layout::{Table, bar, bold, dim};
use crate::analysis::Measure;
use crate::base::ranking::ranked;
use crate::report::matchups::{self as shared, Nouns};
use crate::report::numbers::{counted, percent, wanted};
use crate::report::phrases::left_out;
use crate::tournament::{MatchupSweep, Matchups};

/// The most entrants that get a column.
const MOST_COLUMNS: usize = 16;

/// The most teams that are listed, of all those of a size.
const MOST_TEAMS: usize = 12;

/// `top` is how many of the ranking to show, if not as many as usual.
pub(crate) fn matchups(result: &Matchups, top: Option<usize>) -> String {
    let nouns = Nouns::of(result);
    let each = format!("{} for each pair in each seating", counted(result.trials, nouns.fight));
    let method = match &result.teams {
        Some(teams) if teams.sampled => format!(
            "sampled in {}, seed {}\nThe {} contenders all met, with {each}.",
            counted(teams.battles, nouns.fight),
            result.seed,
            result.entrants.len()
        ),
        _ => format!("{each}, seed {}", result.seed),
    };
    let heading =
        format!("{}: {}, {method}\n{}", bold("Matchups"), shared::field(result), absent(result));
    let first = format!("The {}'s share is {}.\n", nouns.first, percent(result.first_strike, 1));
    let verdict = result.between.map(|between| {
        verdict(between, &result.outside().take(8).map(ToString::to_string).collect::<Vec<_>>())
    });
    let last = first + &verdict.unwrap_or_default();
    let parts = [Some(heading), matrix(result), Some(shares(result, top)), members(result)];
    parts.into_iter().flatten().chain([mix(result), last]).collect::<Vec<_>>().join("\n")
}

fn absent(result: &Matchups) -> String {
    left_out(&result.left_out).map(|sentence| sentence + "\n").unwrap_or_default()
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

fn matrix(result: &Matchups) -> Option<String> {
    let count = result.entrants.len();
    // Their names are long, and the ranking says more.
    if shared::weighs_members(result) && count > MOST_COLUMNS / 2 {
        return None;
    }
    if count > MOST_COLUMNS {
        let note = dim("The matrix is too wide to show; --json lists every pair.");
        return Some(format!("{note}\n"));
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
    Some(table.to_string())
}

fn shares(result: &Matchups, top: Option<usize>) -> String {
    let ranked = ranked(&result.entrants, |one| one.p);
    let (names, most): (&[&str], _) = match result.teams {
        None => (&["entrant", "class"], 100),
        Some(_) if shared::weighs_members(result) => (&["team"], MOST_TEAMS),
        Some(_) => (&["team", "members"], 100),
    };
    let mut table = Table::new(&[names, &[">overall", ">95% interval", ""]].concat())
        .at_most(top.unwrap_or(most));
    for one in ranked {
        let mut about: Vec<_> =
            one.class.iter().chain(&one.members).map(|it| it.to_string()).collect();
        if about.len() > 6 {
            let rest = about.split_off(5).len();
            about.push(format!("{rest} more"));
        }
        let names = [one.name.to_string(), about.join(", ")].into_iter().take(names.len());
        table.row(names.chain(share(one.p, one.low, one.high)).chain([bar(one.p, 30)]));
    }
    table.to_string()
}

fn share(p: f64, low: f64, high: f64) -> [String; 2] {
    [percent(p, 1), format!("{} to {}", percent(low, 1), percent(high, 1))]
}

fn members(result: &Matchups) -> Option<String> {
    let ranked = ranked(&result.members, |one| one.p);
    let mut table =
        Table::new(&["member", ">its teams", ">95% interval", ">adds", ""]).at_most(100);
    for one in ranked {
        let cells = [one.name.to_string()].into_iter().chain(share(one.p, one.low, one.high));
        table.row(cells.chain([shared::points(one.adds), bar(one.p, 30)]));
    }
    shared::members_tell(result).then(|| table.to_string())
}

fn mix(result: &Matchups) -> String {
    let (answer, mix) =
        (shared::answer(result, ToString::to_string).join("\n"), shared::mix(result));
    if mix.len() <= 1 {
        return format!("{answer}\n");
    }
    let mut table = Table::new(&["equilibrium", ">weight", ""]).at_most(20);
    for one in mix {
        table.row([one.name.to_string(), percent(one.weight, 1), bar(one.weight, 30)]);
    }
    format!("{answer}\n\n{table}")
}

pub(crate) fn matchup_sweep(result: &MatchupSweep) -> String {
    // Names may repeat, and a varied `count` changes who enters.
    let keyed = |matchups: &Matchups| -> Vec<_> {
        let shown: Vec<_> = shared::weighed(matchups).into_iter().take(MOST_COLUMNS).collect();
        let repeats = |at: usize| shown[..at].iter().filter(|it| it.0 == shown[at].0).count();
        (0..shown.len()).map(|at| (shown[at].0.clone(), repeats(at))).collect()
    };
    let columns: IndexSet<_> = result.points.iter().flat_map(|it| keyed(&it.matchups)).collect();
    let first = &result.points[0];
    let nouns = Nouns::of(&first.matchups);
    let names = first.values.keys().chain(columns.iter().map(|(name, _)| name));
    let headings =
        names.map(|name| format!(">{name}")).chain([format!(">{}", nouns.first), "".into()]);
    let mut table = table(headings).at_most(1_000);
    for point in &result.points {
        let (matchups, keys) = (&point.matchups, keyed(&point.matchups));
        let weighed = shared::weighed(matchups);
        let share = |column| match keys.iter().position(|key| key == column) {
            Some(at) => percent(weighed[at].1[0], 1),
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
        "{}: {} shares at {}, {} for each pair in each seating, seed {}\n{}\n{table}{}",
        bold("Matchups"),
        if shared::weighs_members(&first.matchups) { "members'" } else { "overall" },
        counted(result.points.len() as u64, "point"),
        counted(result.trials, nouns.fight),
        result.seed,
        absent(&first.matchups),
        first.matchups.between.map(|it| format!("\n{}", verdict(it, &failed))).unwrap_or_default()
    )
}
