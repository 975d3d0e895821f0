//! The exact odds of formulas by themselves, with no fight around them.

use schemars::JsonSchema;
use serde::Serialize;

use super::points::visit_all;
use crate::base::{Amount, Diagnostic, Problems, Result, Source, Span};

use crate::dice::{Dice, Distribution, Possibility};
use crate::formula::{self, Bare, Expr, Trouble};
use crate::request::{Job, RollRequest};

/// Works out every value that some formulas can have, and how likely each is.
///
/// ```
/// let odds = tiltyard::RollJob::new(["2d6", "d12"]).run()?;
/// assert_eq!((odds.formulas[0].mean, odds.formulas[1].mean), (7.0, 6.5));
/// assert!((odds.formulas[1].chance_of_at_least(10.0) - 0.25).abs() < 1e-12);
/// # Ok::<(), tiltyard::Error>(())
/// ```
pub type RollJob = Job<(), RollRequest>;

/// The odds of some formulas.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RollOdds {
    /// In the order given.
    pub formulas: Vec<FormulaOdds>,
}

/// The odds of one formula.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FormulaOdds {
    /// As it was given.
    pub formula: String,
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// Its least value.
    pub min: f64,
    /// The least value that half of all rolls are at or below.
    pub median: f64,
    /// Its greatest value.
    pub max: f64,
    /// The probability of each value.
    pub distribution: Distribution,
    /// For the same values, the probability of that one or a greater.
    pub at_least: Vec<Possibility>,
}

impl FormulaOdds {
    /// The probability of `value` or more.
    pub fn chance_of_at_least(&self, value: f64) -> f64 {
        let below =
            self.at_least.partition_point(|one| crate::base::paper::is_less(one.value, value));
        self.at_least.get(below).map_or(0.0, |one| one.p)
    }
}

impl RollJob {
    /// The most values that the formulas may have among them.
    const MOST_VALUES: usize = 1_000_000;
    const MOST_FORMULAS: usize = 100;

    /// The formulas can have numbers, dice and functions, but no names.
    pub fn new(formulas: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut job = Job::on(());
        job.request = RollRequest { formulas: formulas.into_iter().map(Into::into).collect() };
        job
    }

    /// Fails if any way for the dice to fall is an error, or if there are too many ways to count.
    pub fn run(self) -> Result<RollOdds> {
        if self.request.formulas.len() > Self::MOST_FORMULAS {
            let problem = Diagnostic::error("more than the limit of 100 formulas");
            return Err(problem.hint("ask for fewer at a time").into());
        }
        let mut problems = Problems::default();
        let read: Vec<_> = (1..)
            .zip(&self.request.formulas)
            .map(|(number, text)| Source::new(format!("formula {number}"), text).whole())
            .filter_map(|span| Some((read(&span, &mut problems)?, span)))
            .collect();
        problems.check()?;

        let formulas = visit_all(0..read.len() as u64, true, &self.control, |at, _| {
            let (expr, span) = &read[at as usize];
            Ok(solve(expr, span, Self::MOST_VALUES / read.len())?)
        })?;
        Ok(RollOdds { formulas })
    }
}

fn read(span: &Span, problems: &mut Problems) -> Option<Expr> {
    let parsed = formula::parse(span.text(), &mut |_, place| {
        let name = &span.text()[place];
        Err(Diagnostic::error(format!("`{name}` has no value outside a fight"))
            .hint("write a number or dice in its place, as in `d20 + 5`"))
    });
    let at = |place| span.source.span(place);
    let expr = problems.keep(parsed.map_err(|mistake| mistake.problem.at(&at(mistake.place))))?;
    for doubt in formula::doubts(span.text(), &expr) {
        problems.add(doubt.problem.at(&at(doubt.place)));
    }
    Some(expr.folded())
}

fn solve(expr: &Expr, span: &Span, most_values: usize) -> Result<FormulaOdds, Diagnostic> {
    let refusal = |trouble: Trouble| {
        Diagnostic::error(format!("this formula can lead to {trouble}"))
            .at(span)
            .hint(trouble.remedy())
    };
    // Names were refused with the text.
    let distribution =
        expr.distribution(&mut Bare::new(Dice::steered(), |_| 0.0)).map_err(refusal)?;
    let (min, max) = distribution.range();
    if min.abs().max(max.abs()) > Amount::LIMIT {
        return Err(refusal(Trouble::BeyondLimit));
    }
    let values = distribution.possibilities();
    if values.len() > most_values {
        let message = "more than the limit of 1,000,000 values, which the formulas share evenly";
        return Err(Diagnostic::error(message).at(span).hint(Trouble::Vast.remedy()));
    }
    let at_least = values.iter().zip(distribution.at_least());
    Ok(FormulaOdds {
        formula: span.text().into(),
        mean: distribution.mean(),
        sd: distribution.sd(),
        min,
        median: distribution.percentile(50.0),
        max,
        at_least: at_least.map(|(one, p)| Possibility { p, ..*one }).collect(),
        distribution,
    })
}
