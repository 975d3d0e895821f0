//! A sweep: how outcomes and metrics move with the values that were varied.

use super::figures::{Colour, Table, short};
use super::outcomes::{Palette, ends};
use super::page::{Page, Section};
use super::survey::{Series, Survey, subject};
use super::words::{described, path_words, setting_words};
use crate::analysis::{Measure, Selection, Sweep};
use crate::base::ranking::{ranked, sorted_by_key};
use crate::base::text::grouped;
use crate::report::numbers::value;
use crate::report::phrases::chosen;
use crate::report::quantity::Quantity;
use crate::report::readings::{Readings, Shown, is_constant};

/// The most outcomes, and the most metrics, that are drawn and listed.
const MOST_SERIES: usize = Colour::COUNT;
pub(super) const MOST_LISTED: usize = 200;

pub(crate) fn sweep(result: &Sweep) -> Page {
    let visited = result.selection.as_ref().map_or(result.points.len() as u64, |it| it.visited);
    let page = |answer| {
        Page::new("Sweep", &result.title, answer)
            .remarks(result.selection.as_ref().map(|_| format!("{}.", chosen(result))))
            .fact("points", grouped(visited))
            .method("trials at each", result.trials, result.seed)
    };
    if result.points.is_empty() {
        return page("No point meets the conditions.".into());
    }

    let survey = Survey::new(result.points.iter().map(|point| &point.values));
    let survey = if is_sorted(result) { survey.in_order() } else { survey };
    let readings = Readings::of(result);
    let shown = Shown::of(result, &readings, MOST_SERIES);
    let palette = Palette::new(shown.outcomes.iter().map(|outcome| outcome.name));
    let series = |it: &Quantity| Series {
        name: it.mention(),
        kind: it.unit(),
        colour: if it.kind == Measure::Outcome { palette.colour(it.name) } else { Colour::Grey },
        readings: readings.iter().map(|point| point.get(it.kind, it.name)).collect(),
    };

    let shares: Vec<_> = shown.outcomes.iter().map(series).collect();
    let endings = Section::new("How runs end")
        .note_if(!result.exact, "Every point had the same seeds, so luck favours none of them.")
        .showing(MOST_SERIES, result.columns.outcomes.len(), "commonest outcomes");
    // Of two outcomes, one is the other's mirror.
    let endings = survey.draw(endings, &shares, None, if shares.len() == 2 { 1 } else { 4 });

    let metrics = sorted_by_key(shown.metrics.clone(), |metric| *metric != shown.lead);
    let measures = Section::new("Metrics").showing(
        MOST_SERIES,
        result.columns.metrics.len(),
        "headlines, and then those that vary",
    );
    let measures =
        metrics.iter().fold(measures, |section, it| survey.draw(section, &[series(it)], None, 1));

    let mut sections = [endings, measures];
    if shown.lead.kind == Measure::Metric {
        sections.reverse();
    }
    let lead = series(&shown.lead);
    let Answer { sentence, interval, remark } = answer(result, &survey, shown.lead, &lead);
    let listing = listing(result, &survey, &shown, &readings);
    // Whoever chose some points wants to see which they are, before any chart.
    let (before, after) = match result.selection {
        Some(_) => (Some(listing), None),
        None => (None, Some(listing)),
    };
    page(sentence)
        .interval(interval)
        .remarks(remark)
        .sections(before)
        .sections(sections)
        .sections(after)
}

/// Whether the points are in an order that was asked for.
fn is_sorted(result: &Sweep) -> bool {
    result.selection.as_ref().is_some_and(|it| !it.sort.is_empty() || it.per.is_some())
}

struct Answer {
    sentence: String,
    interval: Option<String>,
    remark: Option<String>,
}

/// The headline, and where the extremes are if it does not say.
fn answer(result: &Sweep, survey: &Survey, quantity: Quantity, lead: &Series) -> Answer {
    let subject = subject(lead.kind, &lead.name);
    let readings = result.points.iter().zip(&lead.readings);
    let read: Vec<_> = readings
        .filter_map(|(point, it)| it.map(|[p, low, high]| (&point.values, p, [low, high])))
        .collect();
    let lowest = read.iter().min_by(|a, b| a.1.total_cmp(&b.1));
    let highest = read.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
    let (Some(low), Some(high), Some(first), Some(last)) =
        (lowest, highest, read.first(), read.last())
    else {
        return Answer {
            sentence: format!("No point gave {subject}."),
            interval: None,
            remark: None,
        };
    };
    let show = |value| quantity.show(value);
    let say = |sentence, intervals: &[[f64; 2]]| {
        let all: Vec<_> = intervals.iter().map(|ends| ends.map(show).join(" to ")).collect();
        Answer { sentence, interval: (!result.exact).then(|| all.join(", and ")), remark: None }
    };
    if let Some(Selection { sort, per: None, .. }) = &result.selection
        && !sort.is_empty()
    {
        let (at, value) = (described(first.0), show(first.1));
        return say(format!("First comes {at}, where {subject} is {value}."), &[first.2]);
    }
    if read.len() == 1 {
        return say(format!("At {}, {subject} is {}.", described(low.0), show(low.1)), &[low.2]);
    }
    if is_constant([low.1, high.1]) {
        return say(
            format!("Nothing changes: {subject} is {} at every point.", show(low.1)),
            &[low.2],
        );
    }
    let among = if result.selection.is_some() { "the points chosen" } else { "the sweep" };
    let range = format!("from {} to {}", show(low.1), show(high.1));
    if !result.exact && low.2[1] >= high.2[0] {
        let answer =
            format!("Across {among}, {subject} is level as far as these trials tell, {range}.");
        return say(answer, &[low.2, high.2]);
    }
    let verb = match (first.1, last.1) {
        ends if ends == (low.1, high.1) => Some("rises"),
        ends if ends == (high.1, low.1) => Some("falls"),
        _ => None,
    };
    if let Some((path, verb)) = survey.only_number().zip(verb) {
        let [from, to] = [first, last].map(|(settings, ..)| setting_words(&settings[path]));
        let (path, was, is) = (path_words(path), show(first.1), show(last.1));
        let answer =
            format!("As {path} goes from {from} to {to}, {subject} {verb} from {was} to {is}.");
        return say(answer, &[first.2, last.2]);
    }
    let remark =
        format!("It is lowest at {}, and highest at {}.", described(low.0), described(high.0));
    Answer {
        remark: Some(remark),
        ..say(format!("Across {among}, {subject} runs {range}."), &[low.2, high.2])
    }
}

/// A ranking, or too long a list, is sorted by what leads.
fn listing(result: &Sweep, survey: &Survey, shown: &Shown, readings: &[Readings]) -> Section {
    let Shown { outcomes, metrics, lead, keys } = shown;
    let count = result.points.len();
    let is_ranked = !is_sorted(result) && (survey.is_ranking() || count > MOST_LISTED);
    let places: Vec<_> = (0..count).collect();
    let worth =
        |&&at: &&usize| if is_ranked { readings[at].value(lead.kind, lead.name) } else { 0.0 };

    let measures = || outcomes.iter().chain(metrics);
    let headings = result.columns.paths.iter().map(path_words);
    let headings = headings.chain(keys.iter().map(|(formula, _)| short(formula)));
    let headings = headings.chain(measures().map(|it| short(it.label())));
    let row = |at: Option<&usize>| -> Vec<String> {
        let Some(&at) = at else { return vec!["…".into()] };
        let cell = |it: &Quantity| {
            readings[at].get(it.kind, it.name).map_or("–".into(), |[value, ..]| it.show(value))
        };
        let settings = result.points[at].values.values().map(setting_words);
        let keys = keys.iter().map(|(_, values)| value(values[at]));
        settings.chain(keys).chain(measures().map(cell)).collect()
    };
    let table =
        Table::new(headings, ends(&ranked(&places, worth), MOST_LISTED).into_iter().map(row));
    let is_open = count <= 12 || result.selection.is_some() && count <= 40;
    Section::new("Point by point")
        .note_if(is_ranked, format!("By {}, highest first.", short(lead.mention())))
        .showing(MOST_LISTED, count, "two ends; --csv writes them all")
        .figure(if is_open { table } else { table.folded("The numbers") })
}
