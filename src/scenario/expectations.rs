//! `[[expect]]`: the ranges in which a file's shares and means should lie.

use super::compile::text;
use super::{Loader, Metrics};
use crate::base::{Diagnostic, Name, fold};
use crate::compile::Linker;
use crate::input::document::Node;

/// One `[[expect]]` table.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub title: Option<Name>,
    pub subject: Subject,
    pub between: [f64; 2],
}

/// An outcome's share or a metric's mean, by its index in the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Outcome(usize),
    Metric(usize),
}

pub(super) fn read(
    loader: &Loader,
    linker: &mut Linker,
    outcomes: &[Name],
    metrics: &Metrics,
) -> Vec<Expectation> {
    let read = |node: &Node| {
        let table = linker.problems.keep(node.table())?;
        table.check_keys(&["title", "outcome", "metric", "between"], &mut linker.problems);

        let subject = match (table.get("outcome"), table.get("metric")) {
            (Some(name), None) => position(outcomes, name, "outcome").map(Subject::Outcome),
            (None, Some(name)) => position(&metrics.names, name, "metric").map(Subject::Metric),
            _ => {
                let message = "an expectation is about one `outcome` or one `metric`";
                Err(node.span.error(message).hint("give it exactly one of the two"))
            }
        };
        let subject = linker.problems.keep(subject)?;
        let between = table.get("between").ok_or_else(|| {
            node.span.error("the key `between` is missing").hint("add `between = [0.4, 0.6]`")
        });
        let range = linker.problems.keep(between)?;
        let between @ [low, high]: [f64; 2] = linker.read(range)?;
        let mut refuse = |message, hint| linker.problems.add(range.span.error(message).hint(hint));
        if low > high {
            refuse("this range is empty", "put the lower end first");
        } else if matches!(subject, Subject::Outcome(_)) && (low < 0.0 || high > 1.0) {
            refuse("a share lies between 0 and 1", "write 60% as 0.6");
        }
        Some(Expectation { title: text(linker, table, "title"), subject, between })
    };
    loader.list("expect").iter().filter_map(read).collect()
}

fn position(known: &[Name], name: &Node, kind: &str) -> Result<usize, Diagnostic> {
    let wanted = name.name()?.as_str();
    let found = known.iter().position(|known| fold(known.as_str()) == fold(wanted));
    found.ok_or_else(|| {
        Diagnostic::unknown(kind, wanted, known.iter().map(Name::as_str)).at(&name.span)
    })
}
