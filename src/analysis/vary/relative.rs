//! `-25%..+25%`: values that are relative to today's.

use super::MOST_POINTS;
use super::steps::Steps;
use crate::base::Amount;
use crate::scenario::{Quantity, percentage};

/// Changes, in hundredths of today's value.
pub(super) struct Percentages {
    pub each: Vec<f64>,

    /// The ends of a range that has no step of its own.
    span: Option<[f64; 2]>,
}

impl Percentages {
    /// `None` if the items are not meant as percentages. The error is what is wrong.
    pub fn parse(items: &[&str]) -> Option<Result<Self, String>> {
        match items {
            [range] if range.contains('%') && range.contains("..") => Some(Self::range(range)),
            _ => {
                let each: Vec<_> =
                    items.iter().map(|item| percentage(item)).collect::<Option<_>>()?;
                Some(match items.iter().zip(&each).find(|(_, it)| it.abs() > Amount::LIMIT) {
                    Some((item, _)) => Err(format!("{item} is beyond the limit of ±10¹²")),
                    None => Ok(Self { each, span: None }),
                })
            }
        }
    }

    fn range(text: &str) -> Result<Self, String> {
        let (ends, step) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let (first, last) = ends.split_once("..").unwrap_or_default();
        let (Some(from), Some(to)) = (percentage(first), percentage(last)) else {
            return Err("each end of a relative range has a sign and a `%`: -25%..+25%".into());
        };
        let stride = step.unwrap_or("1%").trim().strip_suffix('%');
        let stride = stride.ok_or("the step of a relative range has a `%` too: -25%..+25%:5%")?;
        let [first, last] = [first, last].map(|end| end.trim().trim_end_matches('%'));
        let steps = Steps::parse(first, &format!("{last}:{stride}"))?;
        if steps.len() > MOST_POINTS {
            return Err("this range has more than the limit of 100,000 steps".into());
        }
        let each = (0..steps.len()).filter_map(|at| steps.get(at).parse().ok()).collect();
        Ok(Self { each, span: step.is_none().then_some([from, to]) })
    }

    /// From the least to the most, as a fraction of today's value.
    pub fn width(&self) -> f64 {
        let ends = [f64::min, f64::max].map(|pick| self.each.iter().copied().reduce(pick));
        ends[0].zip(ends[1]).map_or(0.0, |(least, most)| (most - least) / 100.0)
    }

    /// Every whole number that a range without a step makes of `today`.
    pub fn wholes(&self, today: &Quantity) -> Option<Steps> {
        let (&Quantity::Whole(today), ends) = (today, self.span?) else { return None };
        let [a, b] = ends.map(|percent| today as f64 * (100.0 + percent) / 100.0);
        let (least, most) = (a.min(b).ceil(), a.max(b).floor());
        Steps::parse(&least.to_string(), &most.to_string()).ok().filter(|_| least <= most)
    }
}
