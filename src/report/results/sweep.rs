//! A sweep: how outcomes and metrics move with the values that were varied.

use crate::analysis::{Measure, Selection, Sweep};
use crate::base::{Name, grouped, ranked, sorted_by_key};
use crate::report::document::{
    Colour, Document, Medium, Phrase, Position, Rows, Section, ends, path_words, short, value_words,
};
use crate::report::numbers::{counted, method, percent, value};

use crate::report::percentiles::{self, spread_metrics};
use crate::report::phrases::{INCOMPLETE, described, givens, incomplete, some_of};
use crate::report::quantity::Quantity;
use crate::report::readings::{Readings, Shown};
use crate::report::runs::palette;
use crate::report::survey::{MOST_POINTS, Series, Survey, is_constant};
use crate::report::{Context, Views, WriteCsv, csv};

/// The most outcomes, and the most metrics, that get a column.
const MOST_COLUMNS: usize = 5;
/// The most points of a ranking that a page lists.
const MOST_RANKED: usize = 200;

impl Views for Sweep {
    const CSV: Option<WriteCsv<Self>> = Some(csv::sweep);

    fn document(&self, _: &Context) -> Document {
        let (count, method) =
            (counted(self.points.len() as u64, "point"), method(self.trials, self.seed));
        let method = if self.selection.is_some() { method } else { format!("{count}, {method}") };
        let mut document = Document::new("Sweep", &self.title, method).headed();
        if let Some(selection) = &self.selection {
            let chosen = chosen(selection, self.points.len() as u64);
            document.print([&chosen]);
            document.explain([chosen + "."]);
        }
        if self.points.is_empty() {
            document.answer = "No point meets the conditions.".into();
            document.pause().print(["No point meets that. Loosen `--where`, or vary further."]);
            return document;
        }

        let survey = Survey::new(self.points.iter().map(|point| &point.values));
        let survey = if is_sorted(self) { survey.in_order() } else { survey };
        let readings = Readings::of(self);
        charts(self, &survey, &readings, &mut document);

        let (level, moving) = outcomes(self, &readings);
        document.add(listing(self, &survey, &readings, &moving));
        for metric in spread_metrics(self) {
            document.add(percentiles::section(self, &survey, metric));
        }
        if let Some(metric) = spread_metrics(self).next() {
            let usual = std::mem::replace(&mut document.answer, percentiles::answer(self, metric));
            document.explain([usual]);
            document.interval = None;
        }
        let share = |it: Quantity| it.rounded(readings[0].value(it.kind, it.name), decimals(self));
        let level = some_of(level.into_iter().map(|it| format!("{} {}", it.name, share(it))));
        document.print((!level.is_empty()).then(|| format!("The same at every point: {level}.")));
        let has_means = |name: &Name| self.points.iter().all(|it| it.metrics.contains_key(name));
        document.say(givens(&self.captions, has_means, " at some points"));
        document.say(incomplete(self.points.iter().flat_map(|point| &point.incomplete)));

        let shares = self.points.iter().flat_map(|point| &point.outcomes);
        let reach = shares.map(|one| (one.p - one.low).max(one.high - one.p)).fold(0.0, f64::max);
        let reach = format!("95% intervals of shares are within ±{}.", percent(reach, 1));
        document.print((!self.exact).then(|| Phrase::faint(reach)));
        document.pause().print(hides_columns(self, &moving).then(|| Phrase::faint(HIDDEN)));
        document
    }
}

const HIDDEN: &str = "--csv and --json have the columns that are left out.";

fn hides_columns(result: &Sweep, outcomes: &[Quantity]) -> bool {
    outcomes.len().max(result.columns.metrics.len()) > MOST_COLUMNS
}

fn decimals(result: &Sweep) -> usize {
    if result.exact { 3 } else { 1 }
}

/// The outcomes whose shares are the same at several points, and the rest, which get columns.
fn outcomes<'s>(
    result: &'s Sweep,
    readings: &[Readings],
) -> (Vec<Quantity<'s>>, Vec<Quantity<'s>>) {
    result.columns.outcomes.iter().map(Quantity::outcome).partition(|it| {
        readings.len() > 1 && is_constant(readings.iter().map(|at| at.value(it.kind, it.name)))
    })
}

/// Whether the points are in an order that was asked for.
fn is_sorted(result: &Sweep) -> bool {
    result.selection.as_ref().is_some_and(|it| !it.sort.is_empty() || it.per.is_some())
}

/// How `kept` points were chosen: `3 of 20 points where party > 0.9, sorted by cost`.
fn chosen(selection: &Selection, kept: u64) -> String {
    let Selection { visited, met, conditions, sort, top, per } = selection;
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

fn charts(result: &Sweep, survey: &Survey, readings: &[Readings], document: &mut Document) {
    let Shown { outcomes, metrics, lead, .. } = Shown::of(result, readings, Colour::COUNT);
    answer(result, survey, &Readings::series(readings, lead), document);

    let palette = palette(outcomes.iter().map(|outcome| outcome.name));
    let shares = outcomes
        .iter()
        .map(|&it| Series { colour: palette.colour(it.name), ..Readings::series(readings, it) });
    let endings = Section::new("How runs end")
        .note_if(!result.exact, "Every point had the same seeds, so luck favours none of them.")
        .showing(Colour::COUNT, result.columns.outcomes.len(), "commonest outcomes");
    // Of two outcomes, one is the other's mirror.
    let most = if outcomes.len() == 2 { 1 } else { 4 };
    document.add(survey.draw(endings, &Vec::from_iter(shares), None, most));

    let which = "headlines, and then those that vary";
    let means = Section::new("Metrics").showing(Colour::COUNT, result.columns.metrics.len(), which);
    let means = sorted_by_key(metrics, |metric| *metric != lead)
        .into_iter()
        .fold(means, |means, it| survey.draw(means, &[Readings::series(readings, it)], None, 1));
    let leads = lead.kind == Measure::Metric;
    document.add(means.at(if leads { Position::Second } else { Position::InTurn }));
}

/// Says how what leads moves, and where its extremes are if that does not tell.
fn answer(result: &Sweep, survey: &Survey, lead: &Series, document: &mut Document) {
    let (subject, show) = (lead.quantity.subject(), |value| lead.quantity.rounded(value, 1));
    let readings = result.points.iter().zip(&lead.readings);
    let read: Vec<_> = readings
        .filter_map(|(point, it)| it.map(|[p, low, high]| (&point.values, p, [low, high])))
        .collect();
    let lowest = read.iter().min_by(|a, b| a.1.total_cmp(&b.1));
    let highest = read.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
    let (Some(low), Some(high), Some(first), Some(last)) =
        (lowest, highest, read.first(), read.last())
    else {
        document.answer = format!("No point gave {subject}.");
        return;
    };
    let among = if result.selection.is_some() { "the points chosen" } else { "the sweep" };
    let range = format!("from {} to {}", show(low.1), show(high.1));
    let is_ordered =
        result.selection.as_ref().is_some_and(|it| !it.sort.is_empty() && it.per.is_none());
    let is_steady = [(low.1, high.1), (high.1, low.1)].contains(&(first.1, last.1));
    let (at, was) = (described(first.0), show(first.1));
    let (answer, told) = if is_ordered {
        (format!("First comes {at}, where {subject} is {was}."), vec![first])
    } else if read.len() == 1 {
        (format!("At {at}, {subject} is {was}."), vec![first])
    } else if is_constant([low.1, high.1]) {
        (format!("Nothing changes: {subject} is {was} at every point."), vec![first])
    } else if !result.exact && low.2[1] >= high.2[0] {
        let level = "is level as far as these trials tell";
        (format!("Across {among}, {subject} {level}, {range}."), vec![low, high])
    } else if let Some(path) = survey.only_number().filter(|_| is_steady) {
        let [from, to] = [first, last].map(|(settings, ..)| value_words(settings[path].as_str()));
        let cause = format!("As {} goes from {from} to {to}", path_words(path.as_str()));
        let (verb, is) = (if last.1 > first.1 { "rises" } else { "falls" }, show(last.1));
        (format!("{cause}, {subject} {verb} from {was} to {is}."), vec![first, last])
    } else {
        let [least, most] = [low.0, high.0].map(described);
        document.explain([format!("It is lowest at {least}, and highest at {most}.")]);
        (format!("Across {among}, {subject} runs {range}."), vec![low, high])
    };
    let intervals: Vec<_> = told.iter().map(|(.., ends)| ends.map(show).join(" to ")).collect();
    document.answer = answer;
    document.interval = (!result.exact).then(|| intervals.join(", and "));
}

fn listing(result: &Sweep, survey: &Survey, readings: &[Readings], moving: &[Quantity]) -> Section {
    let Shown { mut outcomes, metrics, lead, keys } = Shown::of(result, readings, MOST_COLUMNS);
    outcomes.retain(|outcome| moving.iter().any(|it| it.name == outcome.name));
    let (count, decimals) = (result.points.len(), decimals(result));
    let height = |&at: &usize| readings[at].value(lead.kind, lead.name);
    let tallest = (0..count).map(|at| height(&at)).fold(1.0, f64::max);
    let is_open = count <= 12 || result.selection.is_some() && count <= 40;
    let table = |rows| {
        let rows = keys.iter().fold(survey.listing(rows), |rows, (formula, values)| {
            rows.number(formula, |&at| value(values[at]))
        });
        (outcomes.iter().chain(&metrics))
            .fold(rows, |rows, &it| Readings::series(readings, it).list(rows, decimals))
            .blocks_under(lead.label().as_str(), 20, |at| height(at) / tallest)
            .mark(INCOMPLETE, |&at| !result.points[at].incomplete.is_empty())
            .folded((!is_open).then_some("The numbers"))
    };
    // Whoever chose some points wants to see which they are, before any chart.
    let position = if result.selection.is_some() { Position::First } else { Position::Last };
    let section =
        Section::new("Point by point").at(position).note_if(hides_columns(result, moving), HIDDEN);
    let in_turn = table(Rows::first(MOST_POINTS, "first", 0..count));
    if is_sorted(result) || !survey.is_ranking() && count <= MOST_RANKED {
        return section.table(in_turn);
    }
    // A page sorts a ranking, or too long a list, by what leads.
    section
        .note(format!("By {}, highest first.", short(lead.mention())))
        .showing(MOST_RANKED, count, "two ends; --csv writes them all")
        .table(in_turn.only(Medium::Terminal))
        .table(
            table(Rows::with_gaps(ends(&ranked(0..count, height), MOST_RANKED))).only(Medium::Page),
        )
}
