//! Exact odds.

use crate::analysis::Odds;
use crate::base::ranked;
use crate::report::document::{Document, Position, Rows, Section};
use crate::report::numbers::counted;
use crate::report::phrases::givens;
use crate::report::quantity::Quantity;
use crate::report::runs::{Runs, listed, run_noun};
use crate::report::{Context, Views};

impl Views for Odds {
    fn document(&self, _: &Context) -> Document {
        // A brew is one step, with no state in between.
        let method = match self.states {
            0 => "exact odds".into(),
            states => format!("exact odds, over {}", counted(states, "state")),
        };
        let mut document = Document::new("Odds", &self.title, method).headed();
        let metrics = listed(&self.metrics, &self.captions);
        let runs = Runs {
            mode: self.mode,
            noun: run_noun(self.mode),
            is_exact: true,
            outcomes: self.outcomes.iter().map(|one| (&one.name, [one.p; 3])).collect(),
            metrics: metrics.iter().map(|(metric, one)| (*metric, [one.mean; 3])).collect(),
        };
        let likeliest = ranked(&self.outcomes, |one| one.p);
        let ending = likeliest.first().map(|top| runs.how_often(&top.name, top.p) + ".");
        runs.open(&mut document, ending.unwrap_or_default(), None);
        document
            .explain(["Nothing here is sampled: every roll of the dice was followed to its end."]);

        let mean = |metric: Quantity, mean| match metric.is_share() {
            true => metric.rounded(mean, 5),
            false => format!("{mean:.6}"),
        };
        let means = Rows::of(metrics)
            .name("metric", |(metric, _)| metric.label())
            .number("mean", |(metric, one)| mean(*metric, one.mean));
        document.add(Section::new("Metrics").at(Position::Last).table(means));
        document.say(givens(&self.captions, |name| self.metrics.contains_key(name), ""));
        runs.spreads(&mut document, &self.distributions, &self.captions);
        document
    }
}
