//! A straight-line model of how each goal follows each number, and the least change that it says
//! will meet them all. That is a linear programme, in whole steps where steps are coarse.

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use super::goal::Goal;
use super::ground::{Ground, Sighting};
use crate::analysis::estimate::Estimate;
use crate::analysis::vary::Knob;

const AT_LEAST_0: (f64, f64) = (0.0, f64::INFINITY);

/// With more goals than this, what a number seems to do to most of them is largely noise, and the linear
/// programme would make large changes for the sake of it.
const FEW_GOALS: usize = 8;

pub(super) struct Model<'s> {
    knobs: &'s [Knob],
    goals: &'s [Goal],
    /// For each knob, how many places it was nudged by. The model is good for a few times that.
    strides: Vec<u64>,
    /// By knob and then by goal: how far one stride moves the goal, on its scale.
    slopes: Vec<Vec<f64>>,
}

impl<'s> Model<'s> {
    /// A model in which nothing moves anything yet.
    pub fn new(ground: &Ground<'s>, strides: Vec<u64>) -> Self {
        let (knobs, goals) = (ground.knobs, ground.goals);
        Self { knobs, goals, strides, slopes: vec![vec![0.0; goals.len()]; knobs.len()] }
    }

    /// For each knob, the stride that would move some goal by about `effect`.
    pub fn strides_for(&self, effect: f64) -> Vec<u64> {
        let stride = |((slopes, &stride), knob): ((&Vec<f64>, &u64), &Knob)| {
            let steepest = slopes.iter().fold(0.0, |most, slope| slope.abs().max(most));
            knob.stride(stride as f64 * (effect / steepest).min(4.0))
        };
        self.slopes.iter().zip(&self.strides).zip(self.knobs).map(stride).collect()
    }

    /// Corrects the slopes as little as will explain the difference of two sightings (Broyden).
    pub fn learn(&mut self, from: &Sighting, to: &Sighting) {
        let step = |at: usize| (to.places[at] as f64 - from.places[at] as f64) / self.stride(at);
        let steps: Vec<f64> = (0..self.knobs.len()).map(step).collect();
        let length: f64 = steps.iter().map(|step| step * step).sum();
        for (at, goal) in self.goals.iter().enumerate().filter(|_| length > 0.0) {
            let seen = goal.scaled(to.readings[at].value) - goal.scaled(from.readings[at].value);
            let foreseen: f64 = self.slopes.iter().zip(&steps).map(|(all, by)| all[at] * by).sum();
            for (slopes, step) in self.slopes.iter_mut().zip(&steps) {
                slopes[at] += (seen - foreseen) * step / length;
            }
        }
    }

    /// Gives a knob one slope for all the goals that it moves alike, as far as readings like `rough` can tell.
    pub fn smooth(&mut self, rough: &Sighting) {
        /// Four standard deviations, in median distances from the median.
        const NOISE: f64 = 6.0;
        if !self.is_noisy(rough) {
            return;
        }
        let median =
            |mut all: Vec<f64>| *all.select_nth_unstable_by(self.goals.len() / 2, f64::total_cmp).1;
        let margin =
            |(goal, it): (&Goal, &Estimate)| (goal.scaled(it.high) - goal.scaled(it.low)) / 2.0;
        let doubt = median(self.goals.iter().zip(&rough.readings).map(margin).collect());
        for slopes in &mut self.slopes {
            let middle = median(slopes.clone());
            let spread = median(slopes.iter().map(|slope| (slope - middle).abs()).collect());
            let mut alike: Vec<_> = slopes
                .iter_mut()
                .filter(|it| (**it - middle).abs() <= doubt.min(NOISE * spread))
                .collect();
            let mean = alike.iter().map(|slope| **slope).sum::<f64>() / alike.len() as f64;
            alike.iter_mut().for_each(|slope| **slope = mean);
        }
    }

    fn is_noisy(&self, seen: &Sighting) -> bool {
        self.goals.len() > FEW_GOALS && !seen.is_exact
    }

    fn stride(&self, knob: usize) -> f64 {
        self.strides[knob] as f64
    }

    /// The best places by this model, no more than `reach` strides from `here`.
    pub fn best_near(&self, here: &Sighting, reach: f64) -> Option<Vec<u64>> {
        self.solve(here, reach, true).or_else(|| self.solve(here, reach, false))
    }

    fn solve(&self, here: &Sighting, reach: f64, in_whole_steps: bool) -> Option<Vec<u64>> {
        /// With more places than this in a stride, rounding afterwards is as good.
        const COARSE: u64 = 12;
        /// What a miss costs, where the dearest stride costs 1: of the range itself, and of a
        /// little more than its margin.
        const MISSES: [(f64, f64); 2] = [(0.0, 500.0 * Ground::OUTSIDE), (1.2, 500.0)];

        /// What a step costs beside its change, while a noisy model is still looking for the ranges.
        const CAUTION: f64 = 3.0;

        let is_cautious = self.is_noisy(here) && !here.rank.is_met();
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let prices = self.knobs.iter().zip(&self.strides).map(|(it, &by)| it.price * by as f64);
        let dearest = prices.fold(f64::MIN_POSITIVE, f64::max);
        // Each knob's variable, and how many places one of it stands for.
        let mut moves = Vec::new();
        for (at, knob) in self.knobs.iter().enumerate() {
            let (place, most) =
                (here.places[at] as f64, knob.stride(self.stride(at) * reach) as f64);
            let ends = (-most.min(place), most.min(knob.last() as f64 - place));
            let (step, unit) = match self.stride(at) {
                _ if in_whole_steps && self.strides[at] <= COARSE => {
                    (problem.add_integer_var(0.0, ends), 1.0)
                }
                unit => (problem.add_var(0.0, (ends.0 / unit, ends.1 / unit)), unit),
            };
            let away = (place - knob.home as f64) / unit;
            for (from, cost) in
                [(away, 1.0)].into_iter().chain(is_cautious.then_some((0.0, CAUTION)))
            {
                let change = problem.add_var(cost * knob.price * unit / dearest, AT_LEAST_0);
                for sign in [1.0, -1.0] {
                    problem.add_constraint(
                        [(change, 1.0), (step, -sign)],
                        ComparisonOp::Ge,
                        sign * from,
                    );
                }
            }
            moves.push((step, unit));
        }
        for (at, (goal, &reading)) in self.goals.iter().zip(&here.readings).enumerate() {
            let term = |(knob, &(step, unit))| (step, self.slope(knob, at) * unit);
            let terms = moves.iter().enumerate().map(term);
            let terms: Vec<_> = terms.filter(|(_, slope)| slope.abs() > 1e-7).collect();
            for (margins, cost) in MISSES {
                let ends = goal.narrowed(reading, margins).into_iter().zip([1.0, -1.0]);
                for (end, sign) in ends.filter(|(end, _)| end.is_finite()) {
                    let miss = (problem.add_var(cost, AT_LEAST_0), 1.0);
                    let row = terms.iter().map(|&(step, slope)| (step, sign * slope)).chain([miss]);
                    let needed = sign * (goal.scaled(end) - goal.scaled(reading.value));
                    problem.add_constraint(row.collect::<Vec<_>>(), ComparisonOp::Ge, needed);
                }
            }
        }
        // A limit of nodes and not of time, so that the answer is the same on any machine.
        let mut options = SolveOptions::default();
        (options.node_limit, options.mip_gap) = (Some(500), 0.01);
        let solution = problem.solve_with(options).ok()?.into_solution().ok()?;
        let place = |((&(step, unit), knob), &place): ((&(_, f64), &Knob), &u64)| {
            ((place as f64 + solution.var_value(step) * unit).round() as u64).min(knob.last())
        };
        Some(moves.iter().zip(self.knobs).zip(&here.places).map(place).collect())
    }

    /// How far one place of a knob moves a goal.
    fn slope(&self, knob: usize, goal: usize) -> f64 {
        self.slopes[knob][goal] / self.stride(knob)
    }
}
