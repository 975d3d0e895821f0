//! The changes that a search found, and each target before and after them.

use crate::analysis::{Aim, Edit, Patch, Setting, Target};
use crate::base::ranked;
use crate::report::document::{
    Axis, Bars, Colour, Document, Medium, Phrase, Position, Row, Rows, Section, Tone, Unit,
};
use crate::report::numbers::counted;
use crate::report::phrases::{left_out, set_flag, some_of};
use crate::report::{Context, Views, WriteCsv, csv};

impl Views for Patch {
    const CSV: Option<WriteCsv<Self>> = Some(csv::patch);

    fn document(&self, _: &Context) -> Document {
        let kind = if self.aim == Aim::Targets { "Tuning" } else { "Balance" };
        let (numbers, tries) =
            (counted(self.values.len() as u64, "number"), counted(self.tried, "measurement"));
        let luck = self.seed.map_or("exact odds".into(), |seed| format!("seed {seed}"));
        let method = format!("varied {numbers} in {tries}, {luck}");
        let mut document = Document::new(kind, &self.title, method).headed();
        document.add(changes(&self.changes));
        document.add(targets(self));
        (document.answer, document.passed) = (verdict(self), Some(self.reached));
        document.print([Phrase::strong(&document.answer)]);
        document.say(advice(self).into_iter().chain(proof(self)).chain(left_out(&self.left_out)));
        document.flags.extend(self.sets().map(set_flag));
        document
    }
}

/// The answer, in one sentence.
fn verdict(patch: &Patch) -> String {
    let Patch { reached, targets, .. } = patch;
    let range = targets.first().map(range).unwrap_or_default();
    let (all, range) = match patch.aim {
        Aim::Targets if targets.len() == 1 => {
            (targets[0].quantity().mention().to_string(), wish(&targets[0]))
        }
        Aim::Targets => ("every target".into(), "in range".into()),
        Aim::Duels => ("every entrant".into(), format!("within {range} of its duels")),
        Aim::Teams => ("every team".into(), format!("within {range} of its battles")),
        Aim::TeamsOf(size) => ("every member".into(), format!("within {range} in teams of {size}")),
    };
    match patch.changes.iter().filter(|edit| !is_pinned(edit)).count() as u64 {
        _ if !reached => format!("Not reached: no patch was found that leaves {all} {range}."),
        0 => format!("Nothing needs to change: {all} is {range}."),
        count => format!("With {}, {all} is {range}.", counted(count, "change")),
    }
}

/// Where it falls short, and what to try.
fn advice(patch: &Patch) -> Vec<String> {
    let Patch { targets, at_limit, changes, .. } = patch;
    let missed: Vec<_> = targets.iter().filter(|target| !target.reached).collect();
    if missed.is_empty() {
        return Vec::new();
    }
    let figures = missed
        .iter()
        .map(|it| format!("{} at {}", it.quantity().mention(), it.quantity().show(it.p)));
    let is_close = |target: &&Target| {
        let [low, high] = target.between;
        low.is_none_or(|end| target.high >= end) && high.is_none_or(|end| target.low <= end)
    };
    let [low, high] = missed[0].between;
    let remedy = if patch.aim != Aim::Targets && (low > Some(0.5) || high < Some(0.5)) {
        "The shares average 50%, so ask for a range that has 50% in it.".into()
    } else if missed.iter().all(is_close) {
        "That is too close to call: raise --trials, or widen the ranges.".into()
    } else if !at_limit.is_empty() {
        format!("Widen the ranges that ran out, or vary more: {}.", some_of(at_limit))
    } else if changes.is_empty() {
        "No change came nearer: check that the fighters use the numbers that you vary.".into()
    } else {
        "No range ran out: take finer steps, vary more numbers, or ask for less.".into()
    };
    vec![format!("The nearest leaves {}.", some_of(figures)), remedy]
}

/// How the figures with the patch were come by, if by sampling.
fn proof(patch: &Patch) -> Option<String> {
    let (trials, seed) = patch.trials.zip(patch.confirmation_seed)?;
    let fights = |noun| {
        let all = counted(trials.saturating_mul(patch.fights_in_a_trial), noun);
        format!("{all} ({}, seed {seed})", counted(trials, "trial"))
    };
    let sample = match patch.aim {
        Aim::Targets => format!("{} (seed {seed})", counted(trials, "fresh trial")),
        Aim::Duels => fights("fresh duel"),
        Aim::Teams | Aim::TeamsOf(_) => fights("fresh battle"),
    };
    is_sampled(patch).then(|| format!("Measured on {sample}, which the search never saw."))
}

fn is_sampled(patch: &Patch) -> bool {
    patch.targets.iter().any(|target| target.low < target.high)
}

/// `45% to 55%`, or `at most 0.1`.
fn range(target: &Target) -> String {
    match target.between.map(|end| end.map(|end| target.quantity().given(end))) {
        [Some(low), Some(high)] => format!("{low} to {high}"),
        [Some(low), None] => format!("at least {low}"),
        [None, high] => format!("at most {}", high.unwrap_or_default()),
    }
}

fn wish(target: &Target) -> String {
    let within = if target.between.contains(&None) { "" } else { "within " };
    format!("{within}{}", range(target))
}

/// Whether it is set only so that it does not inherit another change.
fn is_pinned(edit: &Edit) -> bool {
    edit.old.as_ref() == Some(&edit.new)
}

/// An edit as a fraction of today's value, where that means something.
fn fraction(edit: &Edit) -> Option<f64> {
    let (old, new) = edit.old.as_ref().and_then(Setting::number).zip(edit.new.number())?;
    (old != 0.0).then(|| (new - old) / old.abs())
}

fn changes(edits: &[Edit]) -> Section {
    let change = |edit: &Edit| match fraction(edit) {
        _ if is_pinned(edit) => "kept".into(),
        Some(fraction) if fraction.abs() < 0.01 => format!("{:+.1}%", fraction * 100.0),
        Some(fraction) => format!("{:+.0}%", fraction * 100.0),
        None => String::new(),
    };
    let today = |edit: &Edit| edit.old.as_ref().map_or("-".into(), Setting::to_string);
    let mut rows = Rows::of(edits)
        .name("number", |edit| Phrase::new(Tone::Path, &edit.path))
        .number("today", |edit| today(edit))
        .number("new", |edit| edit.new.to_string())
        .number("change", |edit| change(edit));
    if edits.len() <= Bars::MOST && edits.iter().all(|edit| fraction(edit).is_some()) {
        let size = |edit: &Edit| fraction(edit).unwrap_or_default();
        let reach = edits.iter().map(|edit| size(edit).abs()).fold(0.0, f64::max);
        let bars = Bars::on(Axis::round("change from today", Unit::Share, [-reach, reach]));
        let row = |edit: &&Edit| Row {
            value: format!("{} → {}", today(edit), edit.new),
            detail: change(edit),
            ..Row::bar(Colour::of(size(edit) > 0.0), size(edit))
        };
        rows = rows.ranked_chart(bars.rule(0.0), |edit| size(edit).abs(), row);
    }
    Section::new("What changes").table(rows)
}

fn targets(patch: &Patch) -> Section {
    let is_patched = !patch.changes.is_empty();
    let section = Section::new(if is_patched { "Before and after" } else { "Today" })
        .at(Position::First)
        .note("The grey band is what was asked for.")
        .note_if(is_patched, "The ring is today, and the dot is with the patch.")
        .note_if(!patch.reached, "Orange is outside.");
    if patch.aim != Aim::Targets {
        return section
            .table(standing(patch, ranked(&patch.targets, |it| it.before.unwrap_or(it.p))));
    }
    // Each has a range of its own, and so a chart of its own.
    let section =
        section.table(standing(patch, patch.targets.iter().collect()).only(Medium::Terminal));
    let charts = patch.targets.iter().map(|one| standing(patch, vec![one]).only(Medium::Page));
    charts.fold(section, Section::table)
}

/// Where some targets stand. The chart has the range of the first.
fn standing<'p>(patch: &Patch, targets: Vec<&'p Target>) -> Rows<&'p Target> {
    let Some(&first) = targets.first() else { return Rows::of(targets) };
    let [low, high] = first.between;
    let marks = targets.iter().flat_map(|it| [it.before.unwrap_or(it.p), it.low, it.high]);
    let marks = marks.chain(low).chain(high);
    let (noun, axis) = match patch.aim {
        Aim::Targets => ("target", first.quantity().whole_axis(marks.chain([0.0]))),
        Aim::Duels => ("entrant", Axis::round("share of its duels", Unit::Share, marks)),
        Aim::Teams => ("team", Axis::round("share of its battles", Unit::Share, marks)),
        Aim::TeamsOf(_) => ("member", Axis::round("mean share of its teams", Unit::Share, marks)),
    };
    let band = [low.unwrap_or(axis.ends.0), high.unwrap_or(axis.ends.1)];
    let (is_patched, is_sampled) = (!patch.changes.is_empty(), is_sampled(patch));
    let before = |one: &Target| one.before.filter(|_| is_patched);
    let wanted = |one: &Target| (patch.aim == Aim::Targets).then(|| range(one));
    Rows::of(targets)
        .name(noun, |one| one.quantity().label())
        .optional("wanted", |one| wanted(one))
        .optional("today", |one| Some(one.quantity().show(before(one)?)))
        .value(if is_patched { "patched" } else { "today" }, |one| one.quantity().show(one.p))
        .interval(|one| is_sampled.then(|| one.quantity().between(one.low, one.high)))
        .remark(|one| if one.reached { "" } else { "<- outside" })
        .chart(Bars::on(axis).band(Some(band)), |one| {
            let was = before(one).map(|was| format!("was {}", one.quantity().show(was)));
            let row = Row::dot(Colour::of(one.reached), one.p).within(one.low, one.high);
            let (aside, detail) = (wanted(one).unwrap_or_default(), was.unwrap_or_default());
            Row { aside, detail, origin: before(one), ..row }
        })
}
