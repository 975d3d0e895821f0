//! The changes that a search found, and each target before and after them.

use super::figures::{Axis, Bars, Colour, Row, Table, Unit};
use super::page::{Page, Section};
use super::survey::axis;
use super::words::path_words;
use crate::analysis::{Aim, Measure, Patch, Target};
use crate::base::ranking::ranked;
use crate::base::text::grouped;
use crate::report::numbers::measured;
use crate::report::patch::{cells, fraction, range};
use crate::report::phrases::left_out;

pub(crate) fn patch(patch: &Patch) -> Page {
    let kind = if patch.aim == Aim::Targets { "Tuning" } else { "Balance" };
    let page = Page::new(kind, &patch.title, patch.verdict())
        .verdict(patch.reached)
        .remarks(patch.advice().into_iter().chain(patch.proof()).chain(left_out(&patch.left_out)))
        .fact("numbers varied", grouped(patch.values.len() as u64))
        .fact("measurements", grouped(patch.tried))
        .method("trials to confirm", patch.trials, patch.seed)
        .sections([targets(patch), changes(patch)]);
    patch.flags().into_iter().fold(page, Page::flag)
}

fn targets(patch: &Patch) -> Section {
    let (all, is_patched) = (patch.ranked(), !patch.changes.is_empty());
    // Entrants have one range between them, and so share a chart.
    let charts = all.chunks(if patch.aim == Aim::Targets { 1 } else { all.len().max(1) });
    Section::new(if is_patched { "Before and after" } else { "Today" })
        .note("The grey band is what was asked for.")
        .note_if(is_patched, "The ring is today, and the dot is with the patch.")
        .note_if(!patch.reached, "Orange is outside.")
        .figures(charts.map(|targets| chart(patch.aim, targets, is_patched)))
}

fn chart(aim: Aim, targets: &[&Target], is_patched: bool) -> Bars {
    let (quantity, [low, high]) = (targets[0].quantity(), targets[0].between);
    let (kind, name) = (quantity.unit(), &quantity.mention());
    let marks = targets.iter().flat_map(|it| [it.before.unwrap_or(it.p), it.low, it.high]);
    let marks = marks.chain(low).chain(high);
    let axis = match aim {
        Aim::Targets if kind == Measure::Outcome => axis(kind, name, [0.0, 1.0]),
        Aim::Targets => axis(kind, name, marks.chain([0.0])),
        Aim::Duels => Axis::round("share of its duels", Unit::Share, marks),
        Aim::Teams => Axis::round("share of its battles", Unit::Share, marks),
        Aim::TeamsOf(_) => Axis::round("mean share of its teams", Unit::Share, marks),
    };
    let show = |value| measured(kind, value);
    let rows = targets.iter().map(|one| {
        let colour = if one.reached { Colour::BLUE } else { Colour::ORANGE };
        let row = Row::new(one.quantity().label(), show(one.p), colour)
            .aside((aim == Aim::Targets).then(|| range(one)))
            .dot(one.p)
            .interval(one.low, one.high);
        let before = one.before.filter(|_| is_patched);
        before
            .into_iter()
            .fold(row, |row, was| row.coming_from(was).detail(format!("was {}", show(was))))
    });
    let (least, most) = axis.ends();
    Bars::new(axis, rows).band(Some((low.unwrap_or(least), high.unwrap_or(most))))
}

fn changes(patch: &Patch) -> Section {
    let edits = &patch.changes;
    let sized: Option<Vec<_>> = edits.iter().map(|edit| Some((edit, fraction(edit)?))).collect();
    let chart = sized.filter(|sized| !sized.is_empty()).map(|sized| {
        let sized = ranked(sized, |(_, size)| size.abs());
        let reach = sized[0].1.abs();
        let rows = sized.iter().map(|&(edit, size)| {
            let ([old, new, change], up) = (cells(edit), size > 0.0);
            let colour = if up { Colour::BLUE } else { Colour::ORANGE };
            Row::new(path_words(&edit.path), format!("{old} → {new}"), colour)
                .detail(change)
                .bar(size)
        });
        Bars::new(Axis::round("change from today", Unit::Share, [-reach, reach]), rows).rule(0.0)
    });
    let rows = edits.iter().map(|edit| [path_words(&edit.path)].into_iter().chain(cells(edit)));
    let table = Table::new(["number", "today", "new", "change"], rows);
    let table = (chart.is_none() && !edits.is_empty()).then_some(table);
    Section::new("What changes").figures(chart).figures(table)
}
