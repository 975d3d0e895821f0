//! Expectations, each against the range that it should be in.

use crate::analysis::{Check, TestSuite, TestedFile, Verdict};
use crate::base::{grouped, sorted_by_key};
use crate::report::document::{
    Bars, Colour, Document, Figure, Phrase, Position, Row, Section, short,
};
use crate::report::numbers::counted;
use crate::report::{Context, Views};

/// The most of one file that get a chart.
const MOST_CHECKS: usize = 50;

impl Views for TestSuite {
    fn document(&self, _: &Context) -> Document {
        let [passed, borderline, failed] =
            [Verdict::Passed, Verdict::Borderline, Verdict::Failed].map(|it| self.count(it) as u64);
        let close =
            if borderline > 0 { format!("; {borderline} borderline") } else { String::new() };
        let tally = format!("{passed} passed; {failed} failed{close}");
        let title = match &self.files[..] {
            [only] => only.report.title.to_string(),
            files => counted(files.len() as u64, "file"),
        };
        let mut document = Document::new("Balance tests", title, &tally);
        document.passed = Some(self.passed);
        let all = passed + borderline + failed;
        document.answer = match (all, failed, borderline) {
            (0, ..) => "There is no expectation to check.".into(),
            (1, 0, 0) => "The expectation holds.".into(),
            (1, 1, _) => "The expectation fails.".into(),
            (_, 0, 0) => format!("All {} expectations hold.", grouped(all)),
            (_, 0, _) => {
                format!("No expectation fails, with {} too close to call.", grouped(borderline))
            }
            (_, 1, _) => format!("1 of {} expectations fails.", grouped(all)),
            _ => format!("{} of {} expectations fail.", grouped(failed), grouped(all)),
        };
        for tested in &self.files {
            let method =
                tested.report.seed.map_or("exact".into(), |it| format!("sampled, seed {it}"));
            document
                .print([Phrase::strong(&tested.file) + " " + Phrase::faint(format!("({method})"))]);
            document.print(tested.report.checks.iter().map(line));
            document.add(charts(tested, &method));
        }
        let failures = self.files.iter().flat_map(|tested| {
            let failed = tested.report.checks.iter().filter(|one| one.verdict == Verdict::Failed);
            let file = short(&tested.file);
            failed
                .map(move |it| format!("In {file}, {} {}.", it.quantity().subject(), standing(it)))
        });
        document.explain(failures.take(3));
        let verdict =
            Phrase::verdict(if self.passed { Verdict::Passed } else { Verdict::Failed }, 0);
        document.print([Phrase::from("test result: ") + verdict + ". " + tally]);
        document
    }
}

fn range(one: &Check) -> String {
    one.between.map(|end| one.quantity().given(end)).join(" to ")
}

/// `is 57.98%, below 65% to 75%`.
fn standing(one: &Check) -> String {
    let relation = match one.verdict {
        Verdict::Passed => "within",
        Verdict::Borderline if one.low == one.high => "too early to judge against",
        Verdict::Borderline => "at the edge of",
        Verdict::Failed if one.value < one.between[0] => "below",
        Verdict::Failed => "above",
    };
    format!("is {}, {relation} {}", one.quantity().show(one.value), range(one))
}

/// As a test runner would list it.
fn line(one: &Check) -> Phrase {
    let title = one.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
    let spread = one.quantity().sampled_between(one.low, one.high);
    let sample = one.trials.map(|trials| format!(" ({spread} in {})", counted(trials, "trial")));
    let claim = format!("  {title}{} {}", one.quantity().mention(), standing(one));
    Phrase::from("  ")
        + Phrase::verdict(one.verdict, 6)
        + claim
        + Phrase::faint(sample.unwrap_or_default())
}

fn charts(tested: &TestedFile, method: &str) -> Section {
    let checks = sorted_by_key(&tested.report.checks, |one| one.verdict != Verdict::Failed);
    Section::new(short(&tested.report.title))
        .at(if tested.report.passed { Position::InTurn } else { Position::First })
        .note(format!("{} ({method}). Grey bands are what was expected.", short(&tested.file)))
        .note_if(tested.report.seed.is_some(), "Brackets are 95% intervals.")
        .showing(MOST_CHECKS, checks.len(), "failures, and then the first")
        .figures(checks.into_iter().take(MOST_CHECKS).map(chart))
}

fn chart(one: &Check) -> Figure {
    let (mark, word, colour) = match one.verdict {
        Verdict::Passed => ('✓', "holds", Colour::BLUE),
        Verdict::Borderline => ('≈', "too close to call", Colour::Grey),
        Verdict::Failed => ('✗', "fails", Colour::ORANGE),
    };
    let quantity = one.quantity();
    let row =
        Row { value: quantity.show(one.value), detail: word.into(), ..Row::dot(colour, one.value) }
            .named(format!("{mark} {}", one.title.as_ref().unwrap_or(quantity.label())))
            .aside(format!("expected {}", range(one)))
            .within(one.low, one.high);
    let axis = quantity.whole_axis(one.between.into_iter().chain([one.low, one.high]));
    Figure::Bars(Bars::on(axis).band(Some(one.between)).with([row]))
}
