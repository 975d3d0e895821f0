//! Expectations, each against the range that it should be in.

use super::figures::{Bars, Colour, Row, short};
use super::page::{Page, Section};
use super::survey::{axis, subject};
use crate::analysis::{Check, Measure, TestSuite, TestedFile, Verdict};
use crate::base::ranking::sorted_by_key;
use crate::base::text::grouped;
use crate::report::numbers::{counted, measured, wanted};

const MOST_CHECKS: usize = 50;

pub(crate) fn test(result: &TestSuite) -> Page {
    let [passed, borderline, failed] =
        [Verdict::Passed, Verdict::Borderline, Verdict::Failed].map(|it| result.count(it) as u64);
    let all = passed + borderline + failed;
    let answer = match (all, failed, borderline) {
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
    let title = match &result.files[..] {
        [only] => only.report.title.to_string(),
        files => counted(files.len() as u64, "file"),
    };
    let failures = result.files.iter().flat_map(|tested| {
        let failed = tested.report.checks.iter().filter(|one| one.verdict == Verdict::Failed);
        failed.map(|one| {
            let (unit, name) = (one.quantity().unit(), one.quantity().mention());
            let (file, value) = (short(&tested.file), measured(unit, one.value));
            format!("In {file}, {} is {value}, outside {}.", subject(unit, &name), range(one))
        })
    });
    let files = sorted_by_key(&result.files, |tested| tested.report.passed);
    Page::new("Balance tests", title, answer)
        .remarks(failures.take(3))
        .verdict(result.passed)
        .fact("held", grouped(passed))
        .fact("too close to call", grouped(borderline))
        .fact("failed", grouped(failed))
        .sections(files.into_iter().map(file))
}

fn range(one: &Check) -> String {
    let [least, most] = one.between.map(|end| wanted(one.quantity().unit(), end));
    format!("{least} to {most}")
}

fn file(tested: &TestedFile) -> Section {
    let method = tested.report.seed.map_or("solved exactly".into(), |seed| {
        format!("sampled with seed {seed}; brackets are 95% intervals")
    });
    let checks = sorted_by_key(&tested.report.checks, |one| one.verdict != Verdict::Failed);
    Section::new(short(&tested.report.title))
        .note(format!("{}, {method}. Grey bands are what was expected.", short(&tested.file)))
        .showing(MOST_CHECKS, checks.len(), "failures, and then the first")
        .figures(checks.into_iter().take(MOST_CHECKS).map(check))
}

fn check(one: &Check) -> Bars {
    let (mark, word, colour) = match one.verdict {
        Verdict::Passed => ('✓', "holds", Colour::BLUE),
        Verdict::Borderline => ('≈', "too close to call", Colour::Grey),
        Verdict::Failed => ('✗', "fails", Colour::ORANGE),
    };
    let [least, most] = one.between;
    let (quantity, unit) = (one.quantity(), one.quantity().unit());
    let extent = match unit {
        Measure::Outcome => [0.0, 1.0, 0.0, 1.0],
        Measure::Metric => [least, most, one.low, one.high],
    };
    let name = format!("{mark} {}", one.title.as_ref().unwrap_or(quantity.label()));
    let row = Row::new(name, measured(unit, one.value), colour)
        .aside(Some(format!("expected {}", range(one))))
        .detail(word.into())
        .dot(one.value)
        .interval(one.low, one.high);
    Bars::new(axis(unit, &quantity.mention(), extent), [row]).band(Some((least, most)))
}
