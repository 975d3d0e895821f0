//! What a patch changed.

use crate::analysis::{Change, Comparison, Measure};
use crate::base::{Name, ranked};
use crate::report::document::{Axis, Bars, Colour, Document, Medium, Row, Rows, Section, Unit};
use crate::report::numbers::{given_share, method};
use crate::report::phrases::{givens, some_of};
use crate::report::quantity::Quantity;
use crate::report::{Context, Views};

const MOST_ROWS: usize = 48;

impl Views for Comparison {
    fn document(&self, _: &Context) -> Document {
        let title = match (&self.old_title, &self.new_title) {
            (old, new) if old == new => old.to_string(),
            (old, new) => format!("{old} to {new}"),
        };
        let mut document =
            Document::new("Comparison", title, method(self.trials, self.seed)).headed();
        document.add(outcomes(self));
        let metrics = table(self, Measure::Metric, "metric");
        document.add(Section::new("How metrics moved").table(metrics));

        let has_means = |name: &Name| {
            self.changes.iter().any(|it| it.kind == Measure::Metric && it.name == *name)
        };
        document.say(givens(&self.captions, has_means, " in one version or in both"));

        let tolerance = given_share(self.tolerance);
        let beyond = self.changes.iter().filter(|one| one.beyond_tolerance).map(|one| &one.name);
        let reason = match self.passed {
            true => format!("no outcome has clearly moved by more than {tolerance}."),
            false => format!("{} moved by more than {tolerance}.", some_of(beyond)),
        };
        document.judge(self.passed, reason);
        answer(self, &mut document);
        document
            .explain((!self.exact).then_some("Both versions had the same luck, trial for trial."));
        document
    }
}

/// Tells of what failed, or else of a headline, or else of the outcome that moved most.
fn answer(result: &Comparison, document: &mut Document) {
    let shift =
        |one: &Change| format!("The patch {}.", quantity(result, one).shift(one.old, one.new));
    // Outcomes that mirror each other tie, rounding aside, and then the first is the one to name.
    let mut moved = ranked(&result.changes, |one| (one.change.abs() * 1e9).round());
    moved.retain(|one| one.kind == Measure::Outcome);
    let beyond = moved.iter().copied().find(|one| one.beyond_tolerance);
    let headline =
        result.changes.iter().find(|one| one.clear && quantity(result, one).is_headline());
    let told = beyond.or(headline).or_else(|| moved.iter().copied().find(|one| one.clear));
    document.answer = match told {
        Some(one) => shift(one),
        None if result.changes.iter().all(|one| one.change == 0.0) => {
            "The patch changes nothing that was measured.".into()
        }
        None => "The patch makes no clear difference to any outcome.".into(),
    };
    document.interval = (told.filter(|_| !result.exact)).map(|one| {
        format!("a change of {}", quantity(result, one).signed_between(one.low, one.high))
    });
    document.explain(beyond.and(headline).map(shift));
}

fn quantity<'r>(result: &'r Comparison, one: &'r Change) -> Quantity<'r> {
    Quantity::new(one.kind, &one.name, &result.captions)
}

/// A row of a table. A metric that only one version has did not change.
struct Moved<'r> {
    quantity: Quantity<'r>,
    old: Option<f64>,
    new: Option<f64>,
    change: Option<&'r Change>,
}

fn table<'r>(result: &'r Comparison, kind: Measure, heading: &str) -> Rows<Moved<'r>> {
    let all: Vec<_> = result.changes.iter().filter(|one| one.kind == kind).collect();
    let all = ranked(&all, |one| if all.len() > MOST_ROWS { one.change.abs() } else { 0.0 });
    let moved = |name, old, new, change| Moved {
        quantity: Quantity::new(kind, name, &result.captions),
        old,
        new,
        change,
    };
    let shared = all.into_iter().map(|&it| moved(&it.name, Some(it.old), Some(it.new), Some(it)));
    let gone = result.only_old.iter().map(|(name, old)| moved(name, Some(*old), None, None));
    let come = result.only_new.iter().map(|(name, new)| moved(name, None, Some(*new), None));
    let unshared = gone.chain(come).filter(|_| kind == Measure::Metric);
    Rows::first(MOST_ROWS, "ones that moved most", shared.chain(unshared))
        .name(heading, |it| it.quantity.label())
        .optional("old", |it| Some(it.quantity.show(it.old?)))
        .optional("new", |it| Some(it.quantity.show(it.new?)))
        .value("change", |it| it.change.map_or("-".into(), |one| it.quantity.signed(one.change)))
        .interval(|it| {
            let one = it.change.filter(|_| !result.exact)?;
            Some(it.quantity.signed_between(one.low, one.high))
        })
        .remark(|it| {
            match it.change.map(|one| (one.beyond_tolerance, one.clear, one.change > 0.0)) {
                Some((true, _, true)) => "UP",
                Some((true, _, false)) => "DOWN",
                Some((_, true, true)) => "up",
                Some((_, true, false)) => "down",
                _ => "",
            }
        })
}

fn outcomes(result: &Comparison) -> Section {
    let (section, rows) =
        (Section::new("How outcomes moved"), table(result, Measure::Outcome, "outcome"));
    let all = result.changes.iter().filter(|one| one.kind == Measure::Outcome);
    if all.clone().all(|one| one.change == 0.0) {
        let same = "Every outcome has the same share as before.";
        return section.table(rows.only(Medium::Terminal)).finding(same);
    }
    let reaches = all.flat_map(|one| [one.low.abs(), one.high.abs()]);
    let reach = reaches.fold(result.tolerance.clamp(0.001, 1.0), f64::max) * 1.05;
    let axis = Axis::round("change in share, new less old", Unit::Share, [-reach, reach]);
    let bars = Bars::on(axis).rule(0.0).band(Some([-result.tolerance, result.tolerance]));
    let row = |Moved { quantity, change, .. }: &Moved| {
        let Some(one) = change else { return Row::default() };
        Row::dot(Colour::of(!one.beyond_tolerance), one.change)
            .within(one.low, one.high)
            .aside([one.old, one.new].map(|share| quantity.show(share)).join(" → "))
    };
    section
        .note("The grey band is the tolerance.")
        .note_if(!result.exact, "Each bracket is the paired 95% interval of a change.")
        .table(rows.ranked_chart(bars, |it| it.change.map_or(0.0, |one| one.change.abs()), row))
}
