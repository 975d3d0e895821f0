//! Results as CSV, for a spreadsheet.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::percentiles::spread_metrics;
use super::readings::Readings;
use crate::analysis::{
    Columns, Measure, PERCENTILES, Patch, RollOdds, Setting, SimJob, Simulation, Sweep, Tuning,
    Weights,
};
use crate::base::{Name, Result, fold, inert, ranked};

use crate::tournament::{MatchupSweep, Matchups, RosterWeights, Tournament};

/// Headings, no two of them alike in any letter case.
struct Headings {
    taken: HashSet<String>,
    /// What follows a measure's name in each of its columns.
    endings: &'static [&'static str],
}

impl Headings {
    /// A measure's name, or if that is taken, its name with `kind` and then a number.
    fn claim(&mut self, name: &Name, kind: &str) -> String {
        let name = inert(name.as_str());
        let columns = |stem: &str| -> Vec<String> {
            self.endings.iter().map(|ending| fold(&format!("{stem}{ending}"))).collect()
        };
        let numbered = (2_u64..).map(|number| format!("{name}_{kind}_{number}"));
        let mut stems = [name.clone(), format!("{name}_{kind}")].into_iter().chain(numbered);
        let is_free = |stem: &String| columns(stem).iter().all(|it| !self.taken.contains(it));
        let stem = stems.find(is_free).unwrap_or_default();
        self.taken.extend(columns(&stem));
        stem
    }
}

fn write<Row: IntoIterator<Item = String>>(
    out: &mut dyn Write,
    headings: impl IntoIterator<Item = impl AsRef<[u8]>>,
    rows: impl IntoIterator<Item = Row>,
) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(headings)?;
    rows.into_iter().try_for_each(|row| out.write_record(row))?;
    out.flush()
}

fn numbers<const N: usize>(numbers: [f64; N]) -> [String; N] {
    numbers.map(|number| number.to_string())
}

/// A row for each value of each formula.
pub(crate) fn roll(result: &RollOdds, out: &mut dyn Write) -> io::Result<()> {
    // The rarest would have hundreds of zeros.
    let chance = |p: f64| if p > 0.0 && p < 1e-9 { format!("{p:e}") } else { p.to_string() };
    let rows = result.formulas.iter().flat_map(|one| {
        let formula = inert(&one.formula);
        one.distribution.possibilities().iter().zip(&one.at_least).map(move |(exactly, tail)| {
            [formula.clone(), exactly.value.to_string(), chance(exactly.p), chance(tail.p)]
        })
    });
    write(out, ["formula", "value", "p", "at_least"], rows)
}

/// A row for each value that was tried.
pub(crate) fn tuning(result: &Tuning, out: &mut dyn Write) -> io::Result<()> {
    let rows = (result.probes.iter())
        .map(|it| [setting(&it.value)].into_iter().chain(numbers([it.p, it.low, it.high])));
    write(out, [&*inert(result.path().as_str()), "p", "low", "high"], rows)
}

/// A row for each varied path, changed or not.
pub(crate) fn patch(result: &Patch, out: &mut dyn Write) -> io::Result<()> {
    let rows = result.values.iter().map(|(path, new)| {
        let edit = result.changes.iter().find(|edit| edit.path == *path);
        let old = edit.map_or(Some(new), |edit| edit.old.as_ref());
        [inert(path.as_str()), old.map(setting).unwrap_or_default(), setting(new)]
    });
    write(out, ["path", "old", "new"], rows)
}

pub(crate) fn weights(result: &Weights, out: &mut dyn Write) -> io::Result<()> {
    let rows = result.weights.iter().map(|one| {
        let today = [inert(one.path.as_str()), setting(&one.value)];
        today.into_iter().chain(numbers([one.step, one.change, one.low, one.high]))
    });
    write(out, ["path", "value", "step", "change", "low", "high"], rows)
}

pub(crate) fn roster_weights(result: &RosterWeights, out: &mut dyn Write) -> io::Result<()> {
    let rows = result.weights.iter().map(|one| {
        let names = [&one.entrant, &one.stat, &one.path].map(|name| inert(name.as_str()));
        let figures = numbers([one.step, one.p, one.change, one.low, one.high]);
        names.into_iter().chain([setting(&one.value)]).chain(figures)
    });
    write(out, ["entrant", "stat", "path", "value", "step", "p", "change", "low", "high"], rows)
}

pub(crate) fn standings(result: &Tournament, out: &mut dyn Write) -> io::Result<()> {
    let rows = (1_u64..).zip(&result.standings).map(|(rank, one)| {
        let class = one.class.as_ref().map_or("", Name::as_str);
        let who = [rank.to_string(), inert(one.name.as_str()), inert(class)];
        who.into_iter().chain(numbers([one.wins.into(), one.draws.into(), one.points]))
    });
    write(out, ["rank", "name", "class", "wins", "draws", "points"], rows)
}

pub(crate) fn matchups(result: &Matchups, out: &mut dyn Write) -> io::Result<()> {
    rankings(&[(&IndexMap::new(), result)], out)
}

pub(crate) fn matchup_sweep(result: &MatchupSweep, out: &mut dyn Write) -> io::Result<()> {
    rankings(&Vec::from_iter(result.points.iter().map(|it| (&it.values, &it.matchups))), out)
}

/// A row for each entrant or team, the strongest first, at each point.
fn rankings(
    points: &[(&IndexMap<Name, Setting>, &Matchups)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let entrants = points.iter().flat_map(|(_, result)| &result.entrants);
    let size = entrants.map(|one| one.members.len()).max().unwrap_or(0);
    let about = match size {
        0 => vec!["class".to_owned()],
        _ => (1..=size).map(|number| format!("member_{number}")).collect(),
    };
    let paths = points.iter().take(1).flat_map(|(values, _)| values.keys());
    let headings = ["rank", "name", "p", "low", "high", "weight"].map(String::from);
    let mut out = csv::Writer::from_writer(out);
    out.write_record(paths.map(|path| inert(path.as_str())).chain(headings).chain(about))?;
    for (values, result) in points {
        let ranked = ranked(result.entrants.iter().zip(&result.equilibrium), |(one, _)| one.p);
        for (rank, (one, mix)) in (1_u64..).zip(ranked) {
            let mut row: Vec<String> = values.values().map(setting).collect();
            row.extend([rank.to_string(), inert(one.name.as_str())]);
            row.extend(numbers([one.p, one.low, one.high, mix.weight]));
            let about = one.class.iter().chain(&one.members).map(|name| inert(name.as_str()));
            row.extend(about.chain(std::iter::repeat(String::new())).take(size.max(1)));
            out.write_record(row)?;
        }
    }
    out.flush()
}

fn setting(value: &Setting) -> String {
    value.number().map_or_else(|| inert(value.as_str()), |number| number.to_string())
}

impl SimJob<'_> {
    /// Runs the trials, and writes a row of CSV for each as it goes: its number, its outcome and
    /// every metric. It needs the feature `report`.
    pub fn run_to_csv(self, out: &mut dyn Write) -> Result<Simulation> {
        let own = ["trial", "outcome"].map(String::from);
        let mut headings = Headings { taken: own.iter().cloned().collect(), endings: &[""] };
        let metrics = self.on.metrics.names.iter().map(|name| headings.claim(name, "metric"));
        let mut out = csv::Writer::from_writer(out);
        out.write_record(own.into_iter().chain(metrics)).map_err(io::Error::from)?;
        let cells: HashMap<_, _> =
            self.on.outcomes.iter().map(|it| (it, inert(it.as_str()))).collect();
        let result = self.run_each(|trial| {
            let own = [trial.number.to_string(), cells[trial.outcome].clone()];
            let cell = |it: &f64| if it.is_nan() { String::new() } else { (it + 0.0).to_string() };
            let values = trial.values.iter().map(cell);
            Ok(out.write_record(own.into_iter().chain(values)).map_err(io::Error::from)?)
        })?;
        out.flush()?;
        Ok(result)
    }
}

/// A row for each point: its values, each outcome's share, and each metric's mean. Where those were
/// sampled, the ends of their intervals follow. Any percentiles come last.
pub(crate) fn sweep(result: &Sweep, out: &mut dyn Write) -> io::Result<()> {
    let Columns { paths, outcomes, metrics } = &result.columns;
    let paths: Vec<_> = paths.iter().map(|path| inert(path.as_str())).collect();
    let endings: &[&str] = if result.exact { &[""] } else { &["", "_low", "_high"] };
    let mut headings = Headings { taken: paths.iter().map(|path| fold(path)).collect(), endings };
    let mut measures: Vec<_> = outcomes.iter().map(|name| headings.claim(name, "share")).collect();
    measures.extend(metrics.iter().map(|name| headings.claim(name, "mean")));
    let ends = |name| endings[1..].iter().map(move |ending| format!("{name}{ending}"));
    let spread: Vec<_> =
        spread_metrics(result).flat_map(|name| PERCENTILES.map(|it| (name, it))).collect();
    let heading = |(name, percent): &(&Name, u8)| {
        headings.claim(&format!("{}_p{percent}", name.as_str()).into(), "percentile")
    };
    let last: Vec<_> = measures.iter().flat_map(ends).chain(spread.iter().map(heading)).collect();
    let headings = paths.into_iter().chain(measures.clone()).chain(last);

    let cell = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    let rows = result.points.iter().zip(Readings::of(result)).map(|(point, readings)| {
        let read =
            |kind, name: &Name| readings.get(kind, name).map_or([None; 3], |all| all.map(Some));
        let share = |name| read(Measure::Outcome, name);
        let mean = |name| read(Measure::Metric, name);
        let found: Vec<_> = outcomes.iter().map(share).chain(metrics.iter().map(mean)).collect();
        let ends = found.iter().flat_map(|one| [one[1], one[2]]).filter(|_| !result.exact);
        let spread = spread.iter().map(|&(name, it)| point.metrics.get(name)?.percentiles?.get(it));
        let numbers = found.iter().map(|one| one[0]).chain(ends).chain(spread).map(cell);
        Vec::from_iter(point.values.values().map(setting).chain(numbers))
    });
    write(out, headings, rows)
}
