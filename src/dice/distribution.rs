//! Every value that something can have, and how likely each is.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::paper;

/// Every value that something can have, from the least up, and how likely each is.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Distribution(Vec<Possibility>);

/// One value of a [`Distribution`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Possibility {
    /// The value.
    pub value: f64,
    /// Its probability.
    pub p: f64,
}

/// The arithmetic that counting up possibilities may still take. It is counted and not timed, so
/// that a formula is solved or refused alike on every machine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort(u32);

/// There are too many possibilities to count up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vast;

impl Effort {
    /// About a second's worth, in multiplications.
    pub const FULL: Self = Self(1_500_000_000);

    /// What it takes to work out one possibility and sort it among the others.
    pub const POSSIBILITY: f64 = 300.0;

    pub fn allows(self, effort: f64) -> Result<(), Vast> {
        if effort <= self.0.into() { Ok(()) } else { Err(Vast) }
    }

    pub fn spent(self) -> f64 {
        f64::from(Self::FULL.0 - self.0)
    }

    pub fn spend(&mut self, effort: f64) -> Result<(), Vast> {
        self.allows(effort).map(|()| self.0 -= effort as u32)
    }
}

impl Distribution {
    /// The most values that a sum may be spread over.
    const ROOM: f64 = 1e6;

    /// Gathers values, in any order, with their probabilities. Those that are equal on paper are one.
    pub(crate) fn new(values: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let tidy = |(value, p)| Possibility { value: paper::add(value, 0.0), p };
        let mut all: Vec<_> = values.into_iter().map(tidy).collect();
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
        all.dedup_by(|next, kept| {
            let is_same = paper::is_equal(next.value, kept.value);
            kept.p += if is_same { next.p } else { 0.0 };
            is_same
        });
        all.shrink_to_fit();
        Self(all)
    }

    pub(crate) fn certain(value: f64) -> Self {
        Self(vec![Possibility { value, p: 1.0 }])
    }

    /// The values, from the least up.
    pub fn possibilities(&self) -> &[Possibility] {
        &self.0
    }

    /// The least value and the greatest.
    pub fn range(&self) -> (f64, f64) {
        let value = |end: Option<&Possibility>| end.map_or(0.0, |end| end.value);
        (value(self.0.first()), value(self.0.last()))
    }

    /// The mean.
    pub fn mean(&self) -> f64 {
        // From the middle, so that the rounding of the probabilities is not scaled by large values.
        let middle = self.percentile(50.0);
        paper::add(middle, self.0.iter().map(|one| (one.value - middle) * one.p).sum())
    }

    /// The standard deviation.
    pub fn sd(&self) -> f64 {
        let mean = self.mean();
        let square = |one: &Possibility| (one.value - mean) * (one.value - mean) * one.p;
        self.0.iter().map(square).sum::<f64>().sqrt()
    }

    /// The least value that so many per cent of results are at or below.
    pub fn percentile(&self, percent: f64) -> f64 {
        let mut share = 0.0;
        let reaches = |one: &&Possibility| {
            share += one.p;
            !paper::is_less(share, percent / 100.0)
        };
        self.0.iter().find(reaches).map_or(self.range().1, |one| one.value)
    }

    /// For each of the [`possibilities`](Self::possibilities), the probability of at least its value.
    pub fn at_least(&self) -> Vec<f64> {
        let mut chances = vec![1.0; self.0.len()];
        let mut tail = 0.0;
        for (chance, one) in chances.iter_mut().zip(&self.0).skip(1).rev() {
            tail += one.p;
            *chance = tail.min(1.0);
        }
        chances
    }

    /// The sum of one of these and one of `other`.
    pub(crate) fn plus(&self, other: &Self, effort: &mut Effort) -> Result<Self, Vast> {
        let pairs = self.0.len() as f64 * other.0.len() as f64;
        for parts in [1.0, 100.0] {
            let width = (self.width() + other.width()) * parts;
            if width <= Self::ROOM.min(16.0 * pairs)
                && let Some((own, others)) = self.steps(parts).zip(other.steps(parts))
            {
                effort.spend(pairs + width * 30.0)?;
                let least = ((self.range().0 + other.range().0) * parts).round();
                return Ok(Self::sums(&own, &others, |step| (least + step as f64) / parts));
            }
        }
        effort.spend(pairs * Effort::POSSIBILITY)?;
        let with =
            |a: Possibility| other.0.iter().map(move |b| (paper::add(a.value, b.value), a.p * b.p));
        Ok(Self::new(self.0.iter().copied().flat_map(with)))
    }

    /// The sum of `count` of these.
    pub(crate) fn times(&self, count: u64, effort: &mut Effort) -> Result<Self, Vast> {
        // The last doubling has at least this many pairs, so there is no use in starting on more.
        let half = (count / 2) as f64 * (self.0.len() - 1) as f64;
        effort.allows(half * half)?;
        let mut sum = Self::certain(0.0);
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            sum = sum.plus(&sum, effort)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(self, effort)?;
            }
        }
        Ok(sum)
    }

    pub(crate) fn negated(&self) -> Self {
        Self(
            self.0.iter().rev().map(|one| Possibility { value: 0.0 - one.value, ..*one }).collect(),
        )
    }

    /// Of one value from each of `all`, in falling order, the one that has so many `higher` before it.
    pub(crate) fn ranked(higher: usize, all: &[Self], effort: &mut Effort) -> Result<Self, Vast> {
        let values = all.iter().flat_map(|one| &one.0).map(|one| (one.value, 0.0));
        effort.spend(values.clone().count() as f64 * Effort::POSSIBILITY)?;
        let (mut ranked, width) = (Self::new(values), higher + 2);
        effort.spend((ranked.0.len() * all.len()) as f64 * (30 + 4 * width * width) as f64)?;
        let splits: Vec<_> = all.iter().map(Self::splitter).collect();
        ranked.0.retain_mut(|at| {
            // By how many so far are above the value, and then by how many are at least as high.
            let mut ways = vec![0.0; width * width];
            ways[0] = 1.0;
            for [below, level, above] in splits.iter().map(|split| split(at.value)) {
                for cell in (0..width * (higher + 1)).rev() {
                    let (before, next) = (ways[cell], cell + usize::from(cell % width <= higher));
                    ways[cell] = before * below;
                    ways[next] += before * level;
                    ways[next + width] += before * above;
                }
            }
            at.p = (0..=higher).map(|above| ways[above * width + higher + 1]).sum();
            at.p > 0.0
        });
        Ok(ranked)
    }

    /// For any value, the probabilities of being below it, level with it and above it.
    fn splitter(&self) -> impl Fn(f64) -> [f64; 3] {
        let (at_least, mut below) = (self.at_least(), vec![0.0]);
        self.0.iter().for_each(|one| below.push(below[below.len() - 1] + one.p));
        move |value| {
            let at = self.0.partition_point(|one| paper::is_less(one.value, value));
            let level = self.0.get(at).filter(|one| paper::is_equal(one.value, value));
            let above = at_least.get(at + usize::from(level.is_some()));
            [below[at], level.map_or(0.0, |one| one.p), above.copied().unwrap_or(0.0)]
        }
    }

    fn width(&self) -> f64 {
        self.range().1 - self.range().0
    }

    /// How many `parts` of 1 each value lies above the least, if all are whole numbers of them.
    fn steps(&self, parts: f64) -> Option<Vec<(usize, f64)>> {
        let least = (self.range().0 * parts).round();
        let step = |one: &Possibility| {
            let whole = (one.value * parts).round();
            (whole / parts == one.value).then_some(((whole - least) as usize, one.p))
        };
        self.0.iter().map(step).collect()
    }

    fn sums(own: &[(usize, f64)], others: &[(usize, f64)], value: impl Fn(usize) -> f64) -> Self {
        let last = |steps: &[(usize, f64)]| steps.last().map_or(0, |last| last.0);
        // A sum that nothing adds to stays -0, apart from one that is only too rare for a float.
        let mut sums = vec![-0.0_f64; last(own) + last(others) + 1];
        for &(step, p) in own {
            let sums = &mut sums[step..];
            others.iter().for_each(|&(more, q)| sums[more] += p * q);
        }
        let possible = sums.into_iter().enumerate().filter(|(_, p)| p.is_sign_positive());
        Self(possible.map(|(step, p)| Possibility { value: value(step), p }).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn even(values: &[f64]) -> Distribution {
        Distribution::new(values.iter().map(|&value| (value, 1.0 / values.len() as f64)))
    }

    #[test]
    fn it_has_a_mean_a_spread_percentiles_and_tails() {
        let four = even(&[7.0, 0.1 * 3.0, 0.3, 1.0]);
        assert_eq!(four.at_least(), [1.0, 0.5, 0.25]);
        assert_eq!([0.0, 50.0, 51.0, 100.0].map(|at| four.percentile(at)), [0.3, 0.3, 1.0, 7.0]);
        assert_eq!((four.mean(), even(&[1.0, 5.0]).sd()), (2.15, 2.0));
    }

    #[test]
    fn sums_are_alike_for_whole_numbers_hundredths_and_any_others() {
        for unit in [1.0, 0.01, 1e9, 1.0 / 3.0] {
            let sum = even(&[-unit, 2.0 * unit]).times(3, &mut { Effort::FULL }).unwrap();
            let wanted = [(-3.0, 0.125), (0.0, 0.375), (3.0, 0.375), (6.0, 0.125)];
            assert_eq!(sum, Distribution::new(wanted.map(|(units, p)| (units * unit, p))));
        }
    }
}
