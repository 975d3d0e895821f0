//! An outcome or a metric as a reader meets it: under its label, and in per cent if it is a share.

use super::numbers::{figure, measured, percent, settled, value};
use crate::analysis::{Check, Measure, MetricSummary, Target, Tuning, Weights};
use crate::base::ranking::sorted_by_key;
use crate::base::text::Name;
use crate::scenario::{Caption, Captions};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quantity<'r> {
    pub kind: Measure,
    pub name: &'r Name,
    caption: Option<&'r Caption>,
}

impl<'r> Quantity<'r> {
    pub fn new(kind: Measure, name: &'r Name, captions: &'r Captions) -> Self {
        Self { kind, name, caption: captions.get(name).filter(|_| kind == Measure::Metric) }
    }

    pub fn metric(name: &'r Name, captions: &'r Captions) -> Self {
        Self::new(Measure::Metric, name, captions)
    }

    /// The kind that its numbers are written like. A condition's mean is a share, as an outcome's is.
    pub fn unit(self) -> Measure {
        if self.caption.is_some_and(|it| it.condition) { Measure::Outcome } else { self.kind }
    }

    pub fn is_headline(self) -> bool {
        self.caption.is_some_and(|it| it.headline)
    }

    /// What a heading calls it.
    pub fn label(self) -> &'r Name {
        self.caption.and_then(|it| it.label.as_ref()).unwrap_or(self.name)
    }

    /// What a sentence calls it. A label may be a sentence itself, so it goes in quotes.
    pub fn mention(self) -> Name {
        match self.label() {
            label if label == self.name => label.clone(),
            label => format!("“{}”", label.as_str()).into(),
        }
    }

    /// Its share or mean, briefly.
    pub fn show(self, value: f64) -> String {
        if self.unit() == Measure::Outcome { percent(settled(value), 1) } else { figure(value) }
    }

    /// `Someone dies: 23.4% of battles`. `noun` is what a run is called.
    pub fn headline(self, mean: f64, noun: &str) -> String {
        match self.unit() {
            Measure::Outcome => format!("{}: {} of {noun}s", self.label(), self.show(mean)),
            Measure::Metric => format!("{}: {} on average", self.label(), self.show(mean)),
        }
    }

    /// Its label, and its mean, interval, least and most.
    pub fn sampled_row(self, one: &MetricSummary) -> [String; 5] {
        let show = |value| measured(self.unit(), value);
        // An interval without width would pass for certainty.
        let interval = match one.low == one.high {
            true => "never varied".into(),
            false => format!("{} to {}", show(one.low), show(one.high)),
        };
        let end = |end| if self.unit() == Measure::Metric { value(end) } else { String::new() };
        [self.label().to_string(), show(one.mean), interval, end(one.min), end(one.max)]
    }

    /// Its label, and its exact mean.
    pub fn solved_row(self, mean: f64) -> [String; 2] {
        let mean = match self.unit() {
            Measure::Outcome => percent(settled(mean), 5),
            Measure::Metric => format!("{mean:.6}"),
        };
        [self.label().to_string(), mean]
    }
}

/// For the results that are about one outcome or metric.
macro_rules! about_one {
    ($($result:ty),*) => {$(
        impl $result {
            pub(super) fn quantity(&self) -> Quantity<'_> {
                Quantity { kind: self.kind, name: &self.name, caption: Some(&self.caption) }
            }
        }
    )*};
}

about_one!(Check, Target, Tuning, Weights);

/// Each metric with its summary, the headlines first.
pub(super) fn listed<'r, M>(
    metrics: impl IntoIterator<Item = (&'r Name, &'r M)>,
    captions: &'r Captions,
) -> Vec<(Quantity<'r>, &'r M)> {
    let each = metrics.into_iter().map(|(name, one)| (Quantity::metric(name, captions), one));
    sorted_by_key(each, |(metric, _)| !metric.is_headline())
}
