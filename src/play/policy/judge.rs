//! What `lookahead` learns about a game before it plays: which way to go on in a future, and how a
//! future that is cut short would have ended.
//!
//! The second is a least-squares fit, over practice runs, of the score at the end to who stands and
//! with what health and stats. A future that is judged after a few turns is quicker than one that
//! is played out, and has much less luck in it.

use crate::base::{Control, Result};
use crate::dice::{Purpose, Streams};

use crate::engine::{Answer, Policy};
use crate::play::solver::{Future, Numberings, Walker};
use crate::scenario::Scenario;

/// The steps of practice for each team, in trying each way of going on and then in the better.
const TRIAL_STEPS: u32 = 50_000;
const PRACTICE_STEPS: u32 = 500_000;

/// How much of the practice is at random. Without any, what goes together in the list's play could
/// not be told apart.
const STRAYING: f64 = 0.25;

/// Any further teams that plan do without practice.
const MOST_TEAMS: usize = 4;

/// The most numbers that a fit reads, and how many runs it needs for each.
const MOST_FEATURES: usize = 120;
const RUNS_EACH: usize = 4;

#[derive(Clone)]
pub(super) struct Judge {
    /// By team, the simple policy that does better for it.
    styles: Vec<Policy>,
    /// By team, if there was enough practice.
    fits: Vec<Option<Fit>>,
}

/// One that has learnt nothing.
pub(super) static NOVICE: Judge = Judge { styles: Vec::new(), fits: Vec::new() };

#[derive(Clone)]
struct Fit {
    /// By seat, the number of its group of fighters who are of one kind and team.
    groups: Vec<usize>,
    /// Places in what [`Walker::describe`] writes, each with its weight.
    weights: Vec<(usize, f64)>,
    intercept: f64,
}

/// How well a future that is over went for a team. Besides its worth, there is a little for how the
/// fight stood and how soon it ended, which tells moves apart where all futures end alike.
pub(super) fn score(walker: &mut Walker, future: &Future, team: u32) -> Result<f64> {
    Ok(walker.worth(future, team)? + walker.advantage(team) - 1e-5 * f64::from(future.steps))
}

fn planning_teams(scenario: &Scenario) -> Vec<u32> {
    let planners = (0..scenario.cast.len()).filter(|&seat| scenario.policy(seat).waits());
    let teams: indexmap::IndexSet<u32> = planners.map(|seat| scenario.cast[seat].team).collect();
    teams.into_iter().take(MOST_TEAMS).collect()
}

impl Judge {
    /// One that has learnt each team's style, and has no fits.
    pub fn of(scenario: &Scenario, control: &Control) -> Result<Self> {
        let mut walker = Walker::new(scenario, &mut Numberings::default())?;
        let teams = planning_teams(scenario);
        let count = teams.iter().max().map_or(0, |&team| team as usize + 1);
        let mut judge = Self { styles: vec![Policy::List; count], fits: vec![None; count] };
        for &team in &teams {
            let mut best = (f64::MIN, Policy::List);
            for style in [Policy::List, Policy::Random] {
                judge.styles[team as usize] = style;
                let scores =
                    judge.practise(&mut walker, team, (TRIAL_STEPS, 0.0), control, |_, _| {})?;
                let mean = scores.iter().sum::<f64>() / scores.len() as f64;
                if mean > best.0 {
                    best = (mean, style);
                }
            }
            judge.styles[team as usize] = best.1;
        }
        Ok(judge)
    }

    /// The same judge, with a fit for each team that gets enough practice.
    pub fn with_fits(mut self, scenario: &Scenario, control: &Control) -> Result<Self> {
        let mut walker = Walker::new(scenario, &mut Numberings::default())?;
        for team in planning_teams(scenario) {
            self.fits[team as usize] = self.fit(scenario, &mut walker, team, control)?;
        }
        Ok(self)
    }

    pub fn style(&self, team: u32) -> Policy {
        self.styles.get(team as usize).copied().unwrap_or_default()
    }

    /// The answer that a team's style would give.
    pub fn habit(&self, team: u32) -> Answer {
        if self.style(team) == Policy::Random { Answer::Chance } else { Answer::Habit }
    }

    /// Has it play out every future of a team.
    pub fn forget_fit(&mut self, team: u32) {
        self.fits[team as usize] = None;
    }

    /// The teams that it can foresee for.
    pub fn fitted(&self) -> Vec<u32> {
        (0..self.fits.len() as u32).filter(|&team| self.can_foresee(team)).collect()
    }

    pub fn can_foresee(&self, team: u32) -> bool {
        matches!(self.fits.get(team as usize), Some(Some(_)))
    }

    /// The score that a walker's run is likely to come to. `room` is for it to work in.
    pub fn foresee(&self, walker: &Walker, team: u32, room: &mut Vec<f64>) -> f64 {
        let Some(Some(fit)) = self.fits.get(team as usize) else { return 0.0 };
        walker.describe(&fit.groups, room);
        fit.intercept + fit.weights.iter().map(|&(at, weight)| room[at] * weight).sum::<f64>()
    }

    /// Plays runs for about so many steps, and gives their scores. For a share of the turns, the team
    /// strays from its style. Every few turns, `look` is shown the run and its number.
    fn practise(
        &self,
        walker: &mut Walker,
        team: u32,
        (steps, straying): (u32, f64),
        control: &Control,
        mut look: impl FnMut(usize, &Walker),
    ) -> Result<Vec<f64>> {
        let (streams, mut scores, mut spent) = (Streams::new(0, Purpose::Future), Vec::new(), 0);
        let mut rng = fastrand::Rng::with_seed(0);
        while spent < steps {
            control.check()?;
            let (run, mut turns) = (scores.len(), 1 + rng.u64(..5));
            let mut future = walker.imagine(None, streams, run as u64);
            loop {
                let strays = rng.f64() < straying;
                walker.stop_planning(|it| {
                    if strays && it == team { Policy::Random } else { self.style(it) }
                });
                walker.go_on(&mut future, turns)?;
                if future.is_over() {
                    break;
                }
                look(run, walker);
                turns += 1 + rng.u64(..5);
            }
            spent += future.steps + 10;
            scores.push(score(walker, &future, team)?);
        }
        Ok(scores)
    }

    fn fit(
        &self,
        scenario: &Scenario,
        walker: &mut Walker,
        team: u32,
        control: &Control,
    ) -> Result<Option<Fit>> {
        let mut kinds = indexmap::IndexSet::new();
        let cast = scenario.cast.iter();
        let groups: Vec<_> =
            cast.map(|actor| kinds.insert_full((actor.team, actor.template)).0).collect();
        let mut row = Vec::new();
        walker.describe(&groups, &mut row);
        if row.len() > 8 * MOST_FEATURES {
            return Ok(None);
        }
        // Column by column, what was seen; and the run that each row is from.
        let (mut columns, mut runs) = (vec![Vec::new(); row.len()], Vec::new());
        let scores =
            self.practise(walker, team, (PRACTICE_STEPS, STRAYING), control, |run, walker| {
                walker.describe(&groups, &mut row);
                columns.iter_mut().zip(&row).for_each(|(column, &number)| column.push(number));
                runs.push(run);
            })?;
        let fit = least_squares(columns.into_iter(), runs.iter().map(|&run| scores[run]).collect());
        let fit = fit.filter(|(weights, _)| scores.len() >= RUNS_EACH * weights.len());
        Ok(fit.map(|(weights, intercept)| Fit { groups, weights, intercept }))
    }
}

/// The weights of some columns, and a constant, whose sum comes nearest to `wanted`. A column that
/// follows from earlier ones gets none. `None` if too many do not.
fn least_squares(
    columns: impl Iterator<Item = Vec<f64>>,
    wanted: Vec<f64>,
) -> Option<(Vec<(usize, f64)>, f64)> {
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    // Columns at right angles, each with the weights of the given ones in it and its squared length.
    let mut basis = vec![(vec![1.0; wanted.len()], vec![1.0], wanted.len() as f64)];
    let mut kept = Vec::new();
    for (at, mut column) in columns.enumerate() {
        let (size, mut recipe) = (dot(&column, &column), vec![0.0; basis.len()]);
        if size == 0.0 {
            continue;
        }
        recipe.push(1.0);
        for (other, its_recipe, its_size) in &basis {
            let share = dot(&column, other) / its_size;
            column.iter_mut().zip(other).for_each(|(own, other)| *own -= share * other);
            recipe.iter_mut().zip(its_recipe).for_each(|(own, other)| *own -= share * other);
        }
        let left = dot(&column, &column);
        if left > size * 1e-6 {
            basis.push((column, recipe, left));
            kept.push(at);
        }
        if kept.len() > MOST_FEATURES {
            return None;
        }
    }
    let mut weights = vec![0.0; basis.len()];
    for (column, recipe, size) in &basis {
        let share = dot(&wanted, column) / size;
        weights.iter_mut().zip(recipe).for_each(|(weight, part)| *weight += share * part);
    }
    let is_sound = weights.iter().all(|weight| weight.is_finite());
    is_sound.then(|| (kept.into_iter().zip(weights[1..].iter().copied()).collect(), weights[0]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fit_finds_the_weights_and_drops_what_follows_from_others() {
        let columns =
            [vec![0.0, 1.0, 2.0, 3.0], vec![1.0, 3.0, 5.0, 7.0], vec![1.0, 0.0, 0.0, 1.0]];
        let (weights, constant) =
            super::least_squares(columns.into_iter(), vec![4.0, 7.0, 9.0, 10.0]).unwrap();
        let rounded: Vec<_> =
            weights.iter().map(|one| (one.0, (one.1 * 1e6).round() / 1e6)).collect();
        assert_eq!((rounded, constant.round()), (vec![(0, 2.0), (2, -1.0)], 5.0));
    }
}
