//! The odds of formulas.

use super::layout::{Table, bar, dim};
use crate::analysis::{FormulaOdds, RollOdds};
use crate::base::text::Plain;
use crate::report::bands::{Band, bands};
use crate::report::numbers::{exact, percent};

/// Enough for `d100`.
const MOST_ROWS: usize = 100;
const MOST_SIDE_BY_SIDE: usize = 4;

pub(crate) fn roll(result: &RollOdds) -> String {
    let all = &result.formulas;
    let name = |number: usize, one: &FormulaOdds| match all.len() {
        1 => Plain(&one.formula).to_string(),
        _ => format!("{number}: {}", Plain(&one.formula)),
    };
    let mut summary = Table::new(&["formula", ">mean", ">sd", ">min", ">median", ">max"]);
    for (number, one) in (1..).zip(all) {
        let numbers = [one.mean, one.sd, one.min, one.median, one.max].map(exact);
        summary.row([name(number, one)].into_iter().chain(numbers));
    }
    let (mut text, mut is_gathered) = (summary.to_string(), false);
    for (first, some) in (1..).step_by(MOST_SIDE_BY_SIDE).zip(all.chunks(MOST_SIDE_BY_SIDE)) {
        let bands = bands(some, MOST_ROWS);
        is_gathered |= bands.iter().any(|band| band.low < band.high);
        let table = match &all[..] {
            [only] => alone(only, &bands),
            _ => side_by_side(first, some, &bands),
        };
        text += &format!("\n{table}");
    }
    if is_gathered {
        text += &format!("\n{}\n", dim("--json and --csv list every value."));
    }
    text
}

fn chances(band: Band, one: &FormulaOdds) -> [String; 2] {
    [band.chance(one).map(|p| percent(p, 2)).unwrap_or_default(), percent(band.at_least(one), 2)]
}

fn alone(one: &FormulaOdds, bands: &[Band]) -> Table {
    let chance = |band: &Band| band.chance(one).unwrap_or_default();
    let likeliest = bands.iter().map(chance).fold(0.0, f64::max);
    let mut table = Table::new(&[">value", ">chance", ">at least", ""]);
    for band in bands {
        let [exactly, at_least] = chances(*band, one);
        table.row([band.label(), exactly, at_least, bar(chance(band) / likeliest, 36)]);
    }
    table
}

fn side_by_side(first: usize, some: &[FormulaOdds], bands: &[Band]) -> Table {
    let numbers = first..first + some.len();
    let headings: Vec<_> = numbers.map(|number| format!(">  {number}: chance")).collect();
    let headings = headings.iter().flat_map(|heading| [heading, ">at least"]);
    let mut table = Table::new(&[">value"].into_iter().chain(headings).collect::<Vec<_>>());
    for band in bands {
        let cells = some.iter().flat_map(|one| chances(*band, one));
        table.row([band.label()].into_iter().chain(cells));
    }
    table
}
