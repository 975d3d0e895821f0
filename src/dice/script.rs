//! Dice that read their numbers from a file.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Amount, Diagnostic, Result, Source};

/// Numbers that replace chance, one for each draw: a die's face, a value of `random` or
/// `uniform`, a position (from 1) for a pick, 1 or 0 for a chance.
#[derive(Clone, Debug)]
pub struct Rolls {
    source: Arc<Source>,
    numbers: Vec<(f64, Range<usize>)>,
    used: usize,
    fault: Option<Diagnostic>,
}

impl Rolls {
    /// Reads numbers that are separated by white space.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_source(Source::new("rolls", text))
    }

    /// Reads a file of numbers that are separated by white space.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_source(Source::open(path.as_ref(), Source::LIMIT)?)
    }

    fn from_source(source: Arc<Source>) -> Result<Self> {
        let mut numbers = Vec::new();
        for word in source.text.split_whitespace() {
            let start = word.as_ptr().addr() - source.text.as_ptr().addr();
            let place = start..start + word.len();
            let Some(number) = word.parse().ok().filter(|number: &f64| number.is_finite()) else {
                return Err(Diagnostic::error(format!("`{word}` is not a number"))
                    .at(&source.span(place))
                    .hint("rolls are numbers such as 4 or 0.18, separated by spaces or lines")
                    .into());
            };
            numbers.push((number, place));
        }
        Ok(Self { source, numbers, used: 0, fault: None })
    }

    /// The next number, counted in `parts` of a unit. After a fault it is `low`, so that the rule
    /// that asked can finish; the bout then stops.
    #[cold]
    pub(super) fn take(&mut self, low: i64, high: i64, parts: i64) -> i64 {
        if self.fault.is_some() {
            return low;
        }
        let wanted = || match parts {
            1 => format!("a whole number from {low} to {high}"),
            _ => {
                let [low, high] = [low, high].map(Amount::from_hundredths);
                format!("a number from {low} to {high}, in hundredths")
            }
        };
        let Some((number, place)) = self.numbers.get(self.used) else {
            let end = self.source.text.trim_end().len();
            let fault = Diagnostic::error(format!("the rolls ran out after {}", self.used));
            self.fault =
                Some(fault.at(&self.source.span(end..end)).hint(format!("add {}", wanted())));
            return low;
        };
        self.used += 1;
        let scaled = number * parts as f64;
        let drawn = scaled.round() as i64;
        if drawn as f64 / parts as f64 == *number && (low..=high).contains(&drawn) {
            return drawn;
        }
        let span = self.source.span(place.clone());
        let fault = Diagnostic::error(format!("roll {} is impossible: {}", self.used, span.text()));
        self.fault = Some(fault.at(&span).hint(format!("this draw needs {}", wanted())));
        low
    }

    pub(super) fn fault(&self) -> Option<&Diagnostic> {
        self.fault.as_ref()
    }

    pub(super) fn finish(&self) -> Result<(), Diagnostic> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let Some((_, place)) = self.numbers.get(self.used) else { return Ok(()) };
        let (used, all) = (self.used, self.numbers.len());
        Err(Diagnostic::error(format!("rolls are left over: only {used} of {all} were used"))
            .at(&self.source.span(place.clone()))
            .hint("the run ended before this one; remove it and the rest"))
    }
}
