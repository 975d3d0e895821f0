//! The odds of formulas.

use crate::analysis::{FormulaOdds, RollOdds};
use crate::dice::Distribution;
use crate::report::bands::{Band, bands, values};
use crate::report::document::{
    Axis, Bars, Colour, Document, Figure, Medium, Phrase, Plot, Point, Row, Rows, Section, Table,
    short,
};
use crate::report::histogram::{Scale, chances};
use crate::report::numbers::{exact, figure, percent};
use crate::report::{Context, Views, WriteCsv, csv};

/// Enough for `d100`.
const MOST_ROWS: usize = 100;
const MOST_SIDE_BY_SIDE: usize = 4;

impl Views for RollOdds {
    const CSV: Option<WriteCsv<Self>> = Some(csv::roll);

    fn document(&self, _: &Context) -> Document {
        let all = &self.formulas[..];
        let names: Vec<_> = all.iter().map(|one| one.formula.as_str()).collect();
        let spreads: Vec<_> = all.iter().map(|one| &one.distribution).collect();
        let mut document = Document::new("Roll", names.join(" · "), "");
        // Among conditions, one that always holds or never does is a condition too.
        let are_conditions = values(&spreads) == [0.0, 1.0] && all.iter().any(is_condition);
        document.answer = answer(all, are_conditions);
        document.explain(["Nothing here is sampled: every way for the dice to fall was counted."]);
        if are_conditions && all.len() > 1 {
            document.add(conditions(all));
            return document;
        }
        // A page's answer says all that there is to say of a constant.
        let only = (values(&spreads).len() == 1).then_some(Medium::Terminal);
        let summary = Table::from(summary(all).only((all.len() == 1).then_some(Medium::Terminal)));
        if all.len() == 1 && only.is_none() {
            let measures = summary.columns.iter().skip(1);
            document.facts.extend(measures.map(|it| (it.heading.briefly(), it.cells[0].briefly())));
        }
        document.add(Section::new("Side by side").table(summary));

        if only.is_none() {
            let drawn = &spreads[..all.len().min(Colour::COUNT)];
            let scale = Scale::new("result", drawn);
            let section =
                |heading| Section::new(heading).showing(drawn.len(), all.len(), "first formulas");
            document.add(scale.draw(section("The chance of each result"), "chance", drawn, &names));
            let curves = Figure::Plot(curves(&scale, all, drawn));
            document.add(section("The chance of at least each result").figures([curves]));
        }
        let (mut listing, mut is_gathered) = (Section::new("Result by result"), false);
        for (first, some) in (1..).step_by(MOST_SIDE_BY_SIDE).zip(spreads.chunks(MOST_SIDE_BY_SIDE))
        {
            let bands = bands(some, MOST_ROWS);
            is_gathered |= bands.iter().any(|band| band.low < band.high);
            listing = listing.table(match spreads[..] {
                [one] => chances(["value", "chance"], one, bands, 2).only(only),
                _ => side_by_side(first, some, bands).only(only),
            });
        }
        document.add(listing);
        document.print(is_gathered.then(|| Phrase::faint("--json and --csv list every value.")));
        document
    }
}

/// Whether it either holds or does not. A plain 0 or 1 is no condition.
fn is_condition(one: &FormulaOdds) -> bool {
    values(&[&one.distribution]) == [0.0, 1.0]
}

/// Conditions are told as chances, and the other formulas by their means.
fn answer(all: &[FormulaOdds], are_conditions: bool) -> String {
    let (conditions, amounts): (Vec<_>, Vec<_>) =
        all.iter().partition(|one| are_conditions || is_condition(one));
    let sentences = [how_often(&conditions), how_much(&amounts)];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The formulas with the least and the greatest mean, and of equals the first.
fn extremes<'f>(some: &[&'f FormulaOdds]) -> Option<(&'f FormulaOdds, &'f FormulaOdds)> {
    let by_mean = |a: &&FormulaOdds, b: &&FormulaOdds| a.mean.total_cmp(&b.mean);
    some.iter().copied().min_by(by_mean).zip(some.iter().copied().rev().max_by(by_mean))
}

fn how_often(conditions: &[&FormulaOdds]) -> Option<String> {
    let (low, high) = extremes(conditions)?;
    let (name, most, least) = (short(&high.formula), percent(high.mean, 2), percent(low.mean, 2));
    Some(match conditions.len() {
        1 => format!("{name} holds {most} of the time."),
        _ if most == least => format!("Each condition holds {most} of the time."),
        2 => format!("{name} holds {most} of the time, and {} holds {least}.", short(&low.formula)),
        _ => {
            format!("{name} holds most often, {most}, and {} least, {least}.", short(&low.formula))
        }
    })
}

fn how_much(amounts: &[&FormulaOdds]) -> Option<String> {
    let (low, high) = extremes(amounts)?;
    let (name, mean) = (short(&high.formula), figure(high.mean));
    Some(match amounts {
        [one] if one.min == one.max => format!("{name} is always {}.", exact(one.min)),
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
    })
}

fn conditions(all: &[FormulaOdds]) -> Section {
    let rows = Rows::of(all)
        .name("formula", |one| one.formula.clone())
        .value("chance", |one| percent(one.mean, 2))
        .blocks(36, |one| one.mean)
        .chart(Bars::on(Axis::shares("chance")), |one| Row::bar(Colour::BLUE, one.mean));
    Section::new("The chance that each holds").table(rows)
}

fn summary(all: &[FormulaOdds]) -> Rows<(usize, &FormulaOdds)> {
    Rows::of((1..).zip(all))
        .name("formula", |(number, one)| match all.len() {
            1 => one.formula.clone(),
            _ => format!("{number}: {}", one.formula),
        })
        .optional("chance", |(_, one)| {
            (all.len() > 1 && is_condition(one)).then(|| percent(one.mean, 2))
        })
        .number("mean", |(_, one)| exact(one.mean))
        .number("sd", |(_, one)| exact(one.sd))
        .number("min", |(_, one)| exact(one.min))
        .number("median", |(_, one)| exact(one.median))
        .number("max", |(_, one)| exact(one.max))
}

/// The formulas go by their numbers, from `first`.
fn side_by_side(first: usize, some: &[&Distribution], bands: Vec<Band>) -> Rows<Band> {
    let rows = Rows::of(bands).number("value", |band| band.label()).folded("The numbers");
    (first..).zip(some).fold(rows, |rows, (number, one)| {
        rows.optional(format!("  {number}: chance"), |band| Some(percent(band.chance(one)?, 2)))
            .number("at least", |band| percent(band.at_least(one), 2))
    })
}

fn curves(scale: &Scale, all: &[FormulaOdds], drawn: &[&Distribution]) -> Plot {
    // Every formula's values, so that a curve is level where its own formula has none.
    let mut values = values(drawn);
    values.retain(|value| scale.has(*value));
    let plot = Plot::new(scale.axis.clone(), Axis::shares("chance of at least"));
    all.iter().take(drawn.len()).enumerate().fold(plot, |plot, (index, one)| {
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
