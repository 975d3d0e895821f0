//! What a step of each stat is worth to each entrant, as a grid.

use indexmap::IndexMap;

use crate::base::Name;
use crate::report::document::{
    Axis, Document, Figure, Heat, Phrase, Rows, Scale, Section, Side, Unit, path_words, short,
};
use crate::report::numbers::{counted, percent};
use crate::report::phrases::{incomplete, left_out, some_of};
use crate::report::{Context, Views, WriteCsv, csv};
use crate::tournament::{RosterWeights, StatWeight};

/// The most entrants and stats in the table.
const MOST_ROWS: usize = 100;
const MOST_COLUMNS: usize = 12;

impl Views for RosterWeights {
    const CSV: Option<WriteCsv<Self>> = Some(csv::roster_weights);

    fn document(&self, context: &Context) -> Document {
        let fights = match self.team_size {
            Some(size) => format!("{} in teams of {size}", counted(self.trials, "battle")),
            None => counted(self.trials, "fight"),
        };
        let numbers = counted(self.weights.len() as u64, "number");
        let method = format!("{numbers}, each in {fights}, seed {}", self.seed);

        let mut document = Document::new("Weights", context.roster(), method).headed();
        document.say(left_out(&self.left_out));
        document.say(incomplete(&self.incomplete));

        let clear = self.weights.iter().rev().filter(|one| one.clear);
        let most = clear.max_by(|a, b| a.change.abs().total_cmp(&b.change.abs()));
        document.answer = most.map_or("No step clearly changes anyone's share.".into(), |one| {
            let (who, [from, to]) = (short(&one.entrant), [one.p, one.p + one.change]);
            let [from, to] = [from, to].map(|share| percent(share, 1));
            let step = heading(one);
            format!("The step that matters most is {step} for {who}: {from} becomes {to}.")
        });
        document.interval =
            most.map(|one| format!("a change of {} to {}", signed(one.low), signed(one.high)));

        let mut stats = IndexMap::<&Name, Vec<&StatWeight>>::new();
        self.weights.iter().for_each(|one| stats.entry(&one.stat).or_default().push(one));
        let (idle, moving): (Vec<_>, Vec<_>) =
            stats.values().partition(|all| all.iter().all(|one| one.low == 0.0 && one.high == 0.0));
        let moving: Vec<_> = moving.into_iter().map(|all| all[0]).collect();
        if !moving.is_empty() {
            document.add(grid(self, &moving));
            let reach =
                self.weights.iter().map(|one| (one.high - one.low) / 2.0).fold(0.0, f64::max);
            let reach = format!("95% intervals are within about ±{}.", percent(reach, 1));
            document.print([Phrase::faint(reach)]);
        }
        let is_unsure = |one: &StatWeight| !one.clear && one.low < one.high;
        let doubt = "A change in brackets could be luck: raise --trials to tell.";
        document.say(self.weights.iter().any(is_unsure).then_some(doubt));
        let more = "--csv and --json have the stats that are left out.";
        document.say((moving.len() > MOST_COLUMNS).then_some(more));
        let idle = some_of(idle.iter().map(|all| path_words(all[0].stat.as_str())));
        for (what, names) in
            [("A step changes nothing", idle), ("No step is allowed", some_of(&self.fixed))]
        {
            document.say((!names.is_empty()).then(|| format!("{what}: {names}.")));
        }
        document
    }
}

/// A row for each entrant, and a column for the stat of each of `stats`.
fn grid(result: &RosterWeights, stats: &[&StatWeight]) -> Section {
    // An entrant's numbers come together, and two entrants may have one name.
    let entrants: Vec<_> = result.weights.chunk_by(|a, b| a.entrant == b.entrant).collect();
    let cell =
        |row: usize, column: usize| entrants[row].iter().find(|one| one.stat == stats[column].stat);
    let rows = Rows::first(MOST_ROWS, "first", 0..entrants.len())
        .name("entrant", |&row| &entrants[row][0].entrant)
        .number("share", |&row| percent(entrants[row][0].p, 1));
    let rows = (0..stats.len().min(MOST_COLUMNS)).fold(rows, |rows, column| {
        rows.optional(heading(stats[column]), |&row| {
            let one = cell(row, column)?;
            let is_sure = one.clear || one.low == one.high;
            Some(if is_sure { signed(one.change) } else { format!("({})", signed(one.change)) })
        })
    });

    let reach = result.weights.iter().map(|one| one.change.abs()).fold(0.0, f64::max);
    let axis = Axis::round("change in the entrant’s share", Unit::Share, [-reach, reach]);
    let names = entrants.iter().map(|own| own[0].entrant.to_string()).collect();
    let sides = [
        Side { label: "entrant".into(), names },
        Side { label: "step".into(), names: stats.iter().copied().map(heading).collect() },
    ];
    let change = |row, column| cell(row, column).map(|one| one.change);
    Section::new("What a step is worth to each")
        .note("Each entrant took each step by itself, and the others stayed as they are.")
        .showing(Heat::MOST, entrants.len(), "entrants of the map are evenly spaced")
        .figures([Figure::Heat(Heat::new(Scale::diverging(axis), &sides, change, signed))])
        .table(rows.folded("The numbers"))
}

/// `+1 attack`.
fn heading(one: &StatWeight) -> String {
    format!("{:+} {}", one.step, path_words(one.stat.as_str()))
}

fn signed(change: f64) -> String {
    if change == 0.0 { "0".into() } else { format!("{:+.1}%", change * 100.0) }
}
