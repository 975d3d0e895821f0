//! Exact odds.

use super::figures::{Axis, Bars, Row, Table};
use super::outcomes::{MOST_ROWS, Palette, how_often, ranked, run_noun};
use super::page::{Page, Section};
use crate::analysis::Odds;
use crate::report::numbers::{figure, percent, settled};

pub(crate) fn odds(result: &Odds) -> Page {
    let mode = result.mode;
    let (noun, ranked) = (run_noun(mode), ranked(&result.outcomes, |one| one.p));
    let answer = ranked.first().map(|top| how_often(mode, &top.name, settled(top.p)) + ".");

    let palette = Palette::new(result.outcomes.iter().map(|one| &one.name));
    let rows = ranked.iter().take(MOST_ROWS).map(|one| {
        Row::new(&one.name, percent(settled(one.p), 5), palette.colour(&one.name)).bar(one.p)
    });
    let outcomes = Section::new(format!("How {noun}s end"))
        .showing(MOST_ROWS, ranked.len(), "likeliest")
        .figure(Bars::new(Axis::shares("probability"), rows));

    let means =
        result.metrics.iter().map(|(name, one)| [name.to_string(), format!("{:.6}", one.mean)]);
    let metrics = Section::new("Metrics").figure(Table::new(["metric", "expected value"], means));

    let exact = "Nothing here is sampled: every roll of the dice was followed to its end.";
    let rest = format!("Runs too unlikely to follow come to {:.0e} in all.", result.unresolved);
    let page = Page::new("Exact odds", &result.title, answer.unwrap_or_default());
    let means = result.metrics.iter().take(3);
    means
        .fold(page, |page, (name, one)| page.fact(format!("mean {name}"), figure(one.mean)))
        .remarks([exact.into()])
        .remarks((result.unresolved > 0.0).then_some(rest))
        .sections([outcomes, metrics])
}
