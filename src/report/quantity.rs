//! An outcome or a metric as a reader meets it: under its label, and in per cent if it is a share.

use super::document::{Axis, Unit, short};
use super::numbers::{figure, given_share, percent, settled};
use crate::analysis::{Check, Measure, Target, Tuning, Weights};
use crate::base::Name;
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

    pub fn outcome(name: &'r Name) -> Self {
        Self { kind: Measure::Outcome, name, caption: None }
    }

    pub fn metric(name: &'r Name, captions: &'r Captions) -> Self {
        Self::new(Measure::Metric, name, captions)
    }

    /// A condition's mean is a share, as an outcome's is.
    pub fn is_share(self) -> bool {
        self.kind == Measure::Outcome || self.caption.is_some_and(|it| it.condition)
    }

    pub fn is_headline(self) -> bool {
        self.caption.is_some_and(|it| it.headline)
    }

    /// What a run must meet to count towards it.
    pub fn condition(self) -> Option<&'r Name> {
        self.caption?.given.as_ref()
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

    /// `the share for heroes`, or `the mean of rounds`.
    pub fn subject(self) -> String {
        let what = if self.is_share() { "share for" } else { "mean of" };
        format!("the {what} {}", short(self.mention()))
    }

    /// An axis that holds some of its values.
    pub fn axis(self, values: impl IntoIterator<Item = f64>) -> Axis {
        let unit = if self.is_share() { Unit::Share } else { Unit::Number };
        Axis::round(self.subject().replacen("the ", "", 1), unit, values)
    }

    /// Likewise, but a share gets the whole scale, so that a small effect looks small.
    pub fn whole_axis(self, values: impl IntoIterator<Item = f64>) -> Axis {
        if self.is_share() { self.axis([0.0, 1.0]) } else { self.axis(values) }
    }

    /// Its mean, or its share to so many decimals.
    pub fn rounded(self, value: f64, decimals: usize) -> String {
        if self.is_share() { percent(settled(value), decimals) } else { figure(value) }
    }

    pub fn show(self, value: f64) -> String {
        self.rounded(value, 2)
    }

    pub fn between(self, low: f64, high: f64) -> String {
        format!("{} to {}", self.show(low), self.show(high))
    }

    /// An interval without width would pass for certainty.
    pub fn sampled_between(self, low: f64, high: f64) -> String {
        if low == high { "never varied".into() } else { self.between(low, high) }
    }

    /// A change in it, with its sign.
    pub fn signed(self, change: f64) -> String {
        match change {
            0.0 => "0".into(),
            _ if self.is_share() => format!("{:+.2}%", change * 100.0),
            _ => format!("{}{}", if change > 0.0 { "+" } else { "" }, figure(change)),
        }
    }

    pub fn signed_between(self, low: f64, high: f64) -> String {
        format!("{} to {}", self.signed(low), self.signed(high))
    }

    /// `raises the share for heroes from 40.00% to 60.00%`.
    pub fn shift(self, old: f64, new: f64) -> String {
        let verb = if new > old { "raises" } else { "lowers" };
        format!("{verb} {} from {}", self.subject(), self.between(old, new))
    }

    /// A value that the user gave, with as many decimals as it had.
    pub fn given(self, value: f64) -> String {
        if self.is_share() { given_share(value) } else { value.to_string() }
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
