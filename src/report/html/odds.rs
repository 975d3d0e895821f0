//! Exact odds.

use super::figures::{Axis, Bars, Row, Table};
use super::metrics::{distributions, with_means};
use super::outcomes::{MOST_ROWS, Palette, how_often};
use super::page::{Page, Section};
use crate::analysis::Odds;
use crate::base::ranking::ranked;
use crate::report::numbers::{percent, settled};
use crate::report::phrases::{is_practice, run_noun};
use crate::report::quantity::listed;

pub(crate) fn odds(result: &Odds) -> Page {
    let mode = result.mode;
    let (noun, ranked) = (run_noun(mode), ranked(&result.outcomes, |one| one.p));
    let listed = listed(&result.metrics, &result.captions);
    let possible = || ranked.iter().filter(|one| one.p > 0.0).map(|one| &one.name);
    let headline = listed.first().filter(|(metric, _)| metric.is_headline());
    let headline = headline.map(|(metric, one)| metric.headline(one.mean, noun));
    let ending = ranked.first().filter(|_| !is_practice(&result.captions, possible()));
    let ending = ending.map(|top| how_often(mode, &top.name, settled(top.p)));
    let mut answers = headline.into_iter().chain(ending).map(|answer| answer + ".");

    let palette = Palette::new(result.outcomes.iter().map(|one| &one.name));
    let rows = ranked.iter().take(MOST_ROWS).map(|one| {
        Row::new(&one.name, percent(settled(one.p), 5), palette.colour(&one.name)).bar(one.p)
    });
    let outcomes = Section::new(format!("How {noun}s end"))
        .showing(MOST_ROWS, ranked.len(), "likeliest")
        .figures((possible().count() > 1).then(|| Bars::new(Axis::shares("probability"), rows)));

    let means = listed.iter().map(|(metric, one)| metric.solved_row(one.mean));
    let metrics = Section::new("Metrics").figure(Table::new(["metric", "expected value"], means));

    let exact = "Nothing here is sampled: every roll of the dice was followed to its end.";
    let rest = format!("Runs too unlikely to follow come to {:.0e} in all.", result.unresolved);
    let page = Page::new("Exact odds", &result.title, answers.next().unwrap_or_default());
    with_means(page, listed.iter().map(|(metric, one)| (*metric, one.mean)))
        .remarks(answers.chain([exact.into()]))
        .remarks((result.unresolved > 0.0).then_some(rest))
        .sections(distributions(&result.distributions, &result.captions, noun))
        .sections([outcomes, metrics])
}
