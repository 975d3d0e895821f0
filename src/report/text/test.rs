//! Expectations, as a test runner would list them.

use anstyle::AnsiColor;

use super::layout::{bold, dim};
use crate::analysis::{Check, TestSuite, TestedFile, Verdict};
use crate::report::numbers::{counted, measured, wanted};

pub(crate) fn test(result: &TestSuite) -> String {
    let overall = if result.passed { Verdict::Passed } else { Verdict::Failed };
    let borderline = match result.count(Verdict::Borderline) {
        0 => String::new(),
        count => format!("; {count} borderline"),
    };
    format!(
        "{}test result: {}. {} passed; {} failed{borderline}\n",
        result.files.iter().map(file).collect::<String>(),
        label(overall, 0),
        result.count(Verdict::Passed),
        result.count(Verdict::Failed),
    )
}

fn file(tested: &TestedFile) -> String {
    let method = tested.report.seed.map_or("exact".into(), |seed| format!("sampled, seed {seed}"));
    let checks: String = tested.report.checks.iter().map(check).collect();
    format!("{} {}\n{checks}\n", bold(&tested.file), dim(format_args!("({method})")))
}

fn check(one: &Check) -> String {
    let quantity = one.quantity();
    let show = |value| measured(quantity.unit(), value);
    let [least, most] = one.between.map(|end| wanted(quantity.unit(), end));
    let relation = match one.verdict {
        Verdict::Passed => "within",
        Verdict::Borderline if one.low == one.high => "too early to judge against",
        Verdict::Borderline => "at the edge of",
        Verdict::Failed if one.value < one.between[0] => "below",
        Verdict::Failed => "above",
    };
    let title = one.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
    let sample = one.trials.map(|trials| {
        let spread = match one.low == one.high {
            true => "never varied".into(),
            false => format!("{} to {}", show(one.low), show(one.high)),
        };
        dim(format_args!(" ({spread} in {})", counted(trials, "trial")))
    });
    format!(
        "  {}  {title}{} is {}, {relation} {least} to {most}{}\n",
        label(one.verdict, 6),
        quantity.mention(),
        show(one.value),
        sample.unwrap_or_default()
    )
}

fn label(verdict: Verdict, width: usize) -> String {
    let (word, colour) = match verdict {
        Verdict::Passed => ("ok", AnsiColor::Green),
        Verdict::Borderline => ("close", AnsiColor::Yellow),
        Verdict::Failed => ("FAILED", AnsiColor::Red),
    };
    let style = colour.on_default();
    format!("{style}{word:width$}{style:#}")
}
