//! The odds of formulas.

use super::figures::{Axis, Colour, Plot, Point, Table, short};
use super::histogram::Scale;
use super::page::{Page, Section};
use crate::analysis::{FormulaOdds, RollOdds};
use crate::report::bands::{bands, values};
use crate::report::numbers::{exact, figure, percent};

const MOST_ROWS: usize = 100;

pub(crate) fn roll(result: &RollOdds) -> Page {
    let all = &result.formulas[..];
    let title: Vec<_> = all.iter().map(|one| one.formula.as_str()).collect();
    let page = Page::new("Roll", title.join(" · "), answer(all))
        .remarks(["Nothing here is sampled: every way for the dice to fall was counted.".into()]);
    let page = match all {
        [one] if one.min == one.max => return page,
        [one] => MEASURES
            .iter()
            .zip(measures(one))
            .fold(page, |page, (name, value)| page.fact(name, value)),
        _ => page.sections([summary(all)]),
    };
    let drawn = &all[..all.len().min(Colour::COUNT)];
    let scale = Scale::new("result", drawn);
    let section = |heading| Section::new(heading).showing(drawn.len(), all.len(), "first formulas");
    let names = drawn.iter().map(|one| one.formula.as_str());
    page.sections([
        section("The chance of each result")
            .note_if(scale.cuts(drawn), Scale::CUT)
            .figures(scale.columns("chance", drawn, names)),
        section("The chance of at least each result").figure(curves(&scale, drawn)),
        section("Result by result").figure(listing(drawn)),
    ])
}

const MEASURES: [&str; 5] = ["mean", "standard deviation", "least", "median", "most"];

fn measures(one: &FormulaOdds) -> [String; 5] {
    [figure(one.mean), figure(one.sd), exact(one.min), exact(one.median), exact(one.max)]
}

fn answer(all: &[FormulaOdds]) -> String {
    let by_mean = |a: &&FormulaOdds, b: &&FormulaOdds| a.mean.total_cmp(&b.mean);
    let Some((low, high)) = all.iter().min_by(by_mean).zip(all.iter().rev().max_by(by_mean)) else {
        return String::new();
    };
    let (name, mean) = (short(&high.formula), figure(high.mean));
    match all {
        [one] if one.min == one.max => format!("{name} is always {}.", exact(one.min)),
        [one] if values(all) == [0.0, 1.0] => {
            format!("{name} holds {} of the time.", percent(one.mean, 2))
        }
        [one] => {
            let [from, to] = [5.0, 95.0].map(|at| exact(one.distribution.percentile(at)));
            format!("{name} averages {mean}, and nine rolls in ten give {from} to {to}.")
        }
        _ if figure(low.mean) == mean => format!("Each of these averages {mean}."),
        _ => format!(
            "{name} averages the most, {mean}, and {} the least, {}.",
            short(&low.formula),
            figure(low.mean)
        ),
    }
}

fn summary(all: &[FormulaOdds]) -> Section {
    let rows = all.iter().map(|one| [one.formula.clone()].into_iter().chain(measures(one)));
    Section::new("Side by side").figure(Table::new(["formula"].into_iter().chain(MEASURES), rows))
}

fn listing(some: &[FormulaOdds]) -> Table {
    let headings = some.iter().flat_map(|one| [short(&one.formula), "at least".into()]);
    let rows = bands(some, MOST_ROWS).into_iter().map(|band| {
        let cells = some.iter().flat_map(move |one| {
            let chance = band.chance(one).map_or("–".into(), |p| percent(p, 2));
            [chance, percent(band.at_least(one), 2)]
        });
        [band.label()].into_iter().chain(cells)
    });
    Table::new(["result".into()].into_iter().chain(headings), rows).folded("The numbers")
}

fn curves(scale: &Scale, some: &[FormulaOdds]) -> Plot {
    // Every formula's values, so that a curve is level where its own formula has none.
    let mut values = values(some);
    values.retain(|value| scale.has(*value));
    let plot = Plot::new(scale.axis.clone(), Axis::shares("chance of at least"));
    some.iter().enumerate().fold(plot, |plot, (index, one)| {
        let mut points: Vec<Point> = Vec::new();
        for &value in &values {
            let chance = one.chance_of_at_least(value);
            let next = points.last().map(|last| last.x + scale.grain);
            let after_gap = next.filter(|next| *next < value - scale.grain / 2.0);
            points.extend(after_gap.into_iter().chain([value]).map(|x| Point::exact(x, chance)));
        }
        plot.curve(&one.formula, Colour::nth(index), &points)
    })
}
