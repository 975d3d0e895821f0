//! How a metric is to be shown: `{ formula = "…", label = "Someone dies", headline = true }`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::compile::text;
use crate::base::Name;
use crate::compile::Linker;
use crate::input::document::{Field, Node};

/// How a metric is to be shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Caption {
    /// What reports call it, in place of its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Name>,
    /// Whether reports lead with it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub headline: bool,
    /// Whether it holds or does not, so that its mean is a share of the runs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub condition: bool,
    /// The condition that a run must meet to count. Where none does, the metric is not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Name>,
}

/// The captions of the metrics that have any, by name.
pub(crate) type Captions = IndexMap<Name, Caption>;

impl Caption {
    /// A metric's caption and its formula, which is all of it unless it is a table.
    pub(super) fn read<'n>(linker: &mut Linker, metric: &'n Node) -> Option<(Self, &'n Node)> {
        let Some(table) = metric.as_table() else { return Some((Self::default(), metric)) };
        table.check_keys(&["formula", "given", "label", "headline"], &mut linker.problems);
        let label = text(linker, table, "label").filter(|label| !label.as_str().trim().is_empty());
        let headline = table.get("headline").and_then(|node| linker.read(node));
        let formula = table.get("formula").ok_or_else(|| {
            let problem = metric.span.error("the key `formula` is missing");
            problem.hint("add one, as in `formula = \"rounds > 5\"`")
        });
        let given = table.get("given").map(Node::written);
        let caption =
            Self { label, headline: headline.unwrap_or_default(), condition: false, given };
        Some((caption, linker.problems.keep(formula)?))
    }

    /// Refuses a metric that another formula reads, if it has no value in some runs.
    pub(super) fn check_readable(linker: &mut Linker, metric: &Field) {
        if let Some(given) = metric.node.get("given") {
            let problem =
                format!("no formula can read `{}`, which has no value in some runs", metric.name);
            let hint = "write its formula out where it is read, or remove its `given`";
            linker.problems.add(given.span.error(problem).hint(hint));
        }
    }
}
