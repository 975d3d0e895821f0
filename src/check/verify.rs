//! Compares the engine's shortcuts with the reference mode, which takes none.

use serde::Serialize;
use serde_json::Value;

use crate::analysis::{Odds, Simulation};
use crate::base::{Diagnostic, Error, Result};
use crate::play::modes::Luck;
use crate::play::solver::Budget;
use crate::scenario::{Roster, Scenario};
use crate::tournament::TournamentFormat;

/// How many trials are also compared event by event.
const NARRATED_TRIALS: u64 = 4;

/// What exact odds may take for each trial that was asked for.
const STATES_PER_TRIAL: u64 = 20;
const BRANCHES_PER_TRIAL: u64 = 100;

/// What [`Scenario::verify`] compared, and found alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// How many trials.
    pub trials: u64,
    /// Whether the exact odds were cheap enough to compare too.
    pub has_odds: bool,
}

impl Scenario {
    /// Checks that the engine's shortcuts change nothing here, by comparing them with the
    /// [reference mode](crate::Rules::reference): on these many trials of seed 0, and on the exact
    /// odds if those take no more than 20 states and 100 branches for each trial.
    ///
    /// The error says what differs, and in which trial. A fault that both meet is returned as it is.
    ///
    /// ```
    /// let verification = tiltyard::Scenario::open("duel")?.verify(100)?;
    /// assert!(verification.has_odds);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn verify(&self, trials: u64) -> Result<Verification> {
        // Clones would share what those who plan have worked out.
        let [mut quick, mut reference] = [self; 2].map(|scenario| scenario.recast(|_| {}));
        (quick.ruleset.forces_shortcuts, reference.ruleset.is_reference) = (true, true);
        let both = Both([&quick, &reference]);
        both.compare_samples(trials)?;
        for trial in 0..trials.min(NARRATED_TRIALS) {
            let place = format!("the narration of trial {trial} of seed 0");
            both.compare(&place, |scenario| scenario.run(Luck::Trial { seed: 0, trial }))?;
        }
        let has_odds = both.compare_odds(trials)?;
        Ok(Verification { trials, has_odds })
    }
}

impl Roster {
    /// Does as [`Scenario::verify`] does, on a tournament of each format with each of these many
    /// seeds from 0. The reference mode fights every duel of the round-robin, so keep it small.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// Loader::new(&Rules::standard()).random_roster(12, &["thief", "wizard"], 1)?.verify(2)?;
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn verify(&self, seeds: u64) -> Result<()> {
        if seeds == 0 {
            return Err(Error::new("there is nothing to verify with 0 seeds: give at least 1"));
        }
        let quick = self.with_ruleset(|ruleset| ruleset.forces_shortcuts = true);
        let reference = self.with_ruleset(|ruleset| ruleset.is_reference = true);
        for seed in 0..seeds {
            for &format in TournamentFormat::ALL {
                let place = format!("the {} tournament of seed {seed}", format.name());
                Both([&quick, &reference]).compare(&place, |roster| {
                    roster.tournament().alone(true).format(format).seed(seed).top(usize::MAX).run()
                })?;
            }
        }
        Ok(())
    }
}

/// A scenario or a roster with shortcuts, and then in the reference mode.
struct Both<'a, T>([&'a T; 2]);

impl<T> Both<'_, T> {
    /// The results of a job in both, unless either has a fault.
    fn run<R>(&self, place: &str, job: impl Fn(&T) -> Result<R>) -> Result<[R; 2]> {
        let (fault, whose) = match self.0.map(job) {
            [Ok(quick), Ok(reference)] => return Ok([quick, reference]),
            [Err(quick), Err(reference)] if quick.to_string() == reference.to_string() => {
                return Err(quick);
            }
            [Err(fault), _] => (fault, "with shortcuts"),
            [_, Err(fault)] => (fault, "in the reference mode"),
        };
        Err(fault.note(format!("the shortcuts change {place}: this happens only {whose}")))
    }

    fn compare<R: Serialize>(&self, place: &str, job: impl Fn(&T) -> Result<R>) -> Result<()> {
        let difference = Difference::among(&self.run(place, job)?, 0.0);
        difference.map_or(Ok(()), |difference| Err(difference.blame(place)))
    }
}

impl Both<'_, Scenario> {
    fn compare_samples(&self, trials: u64) -> Result<()> {
        let [(quick, quick_endings), (reference, endings)] =
            self.run("a sample", |scenario| sample(scenario, trials))?;
        for (trial, pair) in quick_endings.iter().zip(&endings).enumerate() {
            if let Some(difference) = Difference::between(pair.0, pair.1, 0.0) {
                return Err(difference.blame(&format!("trial {trial} of seed 0")));
            }
        }
        let Some(mut difference) = Difference::among(&[quick, reference], 0.0) else {
            return Ok(());
        };
        // Only sums over all trials differ, so halve the sample to find where they part.
        let (mut alike, mut apart) = (0, trials);
        while apart - alike > 1 {
            let count = alike.midpoint(apart);
            let sums = self.run("a sample", |scenario| scenario.sim().trials(count).run())?;
            match Difference::among(&sums, 0.0) {
                Some(earlier) => (apart, difference) = (count, earlier),
                None => alike = count,
            }
        }
        Err(difference.blame(&format!("the averages up to trial {alike} of seed 0")))
    }

    /// False if either would cost much more than these many trials, or neither can be solved.
    fn compare_odds(&self, trials: u64) -> Result<bool> {
        const PLACE: &str = "the exact odds";
        let budget = Budget {
            branches: trials.saturating_mul(BRANCHES_PER_TRIAL),
            ..Budget::of_states(trials.saturating_mul(STATES_PER_TRIAL))
        };
        let solve = |scenario: &Scenario| scenario.odds().run_within(budget.quick());
        match self.0.map(solve) {
            [Ok(Some(quick)), Ok(Some(reference))] => {
                // The same probabilities are added up in another order.
                let difference = Difference::among(&[figures(&quick), figures(&reference)], 1e-7);
                difference.map_or(Ok(true), |difference| Err(difference.blame(PLACE)))
            }
            [Err(_), Ok(Some(_))] | [Ok(Some(_)), Err(_)] => self.run(PLACE, solve).map(|_| false),
            _ => Ok(false),
        }
    }
}

/// A simulation, and how each of its trials ended.
fn sample(scenario: &Scenario, trials: u64) -> Result<(Simulation, Vec<Value>)> {
    let mut endings = Vec::new();
    let simulation = scenario.sim().trials(trials).run_each(|trial| {
        let metrics = trial.metrics.iter().map(|name| name.as_str()).zip(trial.values.to_vec());
        let metrics = Value::from_iter(metrics);
        endings.push(serde_json::json!({ "outcome": trial.outcome, "metrics": metrics }));
        Ok(())
    })?;
    Ok((simulation, endings))
}

/// Those of its numbers that do not depend on how states were merged.
fn figures(odds: &Odds) -> Value {
    let possible = odds.outcomes.iter().filter(|outcome| outcome.p > 0.0);
    let outcomes = Value::from_iter(possible.map(|outcome| (outcome.name.as_str(), outcome.p)));
    serde_json::json!({ "outcomes": outcomes, "metrics": odds.metrics })
}

/// The first place at which two results differ, as their JSON names it.
struct Difference {
    /// From the inside out.
    path: Vec<String>,
    quick: Value,
    reference: Value,
}

impl Difference {
    fn among<R: Serialize>(results: &[R; 2], tolerance: f64) -> Option<Self> {
        let [quick, reference] = results.each_ref().map(|result| {
            serde_json::to_value(result).unwrap_or_else(|error| error.to_string().into())
        });
        Self::between(&quick, &reference, tolerance)
    }

    fn between(quick: &Value, reference: &Value, tolerance: f64) -> Option<Self> {
        let inside = |step: String, quick: &Value, reference: &Value| {
            let mut difference = Self::between(quick, reference, tolerance)?;
            difference.path.push(step);
            Some(difference)
        };
        // A number that is missing, such as an outcome's that never happens, counts as 0.
        let number = |value: &Value| value.as_f64().or(value.is_null().then_some(0.0));
        match (quick, reference) {
            (Value::Object(one), Value::Object(other)) => {
                let mut keys = one.keys().chain(other.keys());
                keys.find_map(|key| inside(key.clone(), &quick[key], &reference[key]))
            }
            (Value::Array(one), Value::Array(other)) => {
                (0..one.len().max(other.len())).find_map(|at| {
                    let name =
                        quick[at]["name"].as_str().filter(|name| reference[at]["name"] == *name);
                    inside(name.map_or(at.to_string(), String::from), &quick[at], &reference[at])
                })
            }
            _ => {
                let is_near = |(a, b): (f64, f64)| (a - b).abs() <= tolerance * a.abs().max(1.0);
                let is_alike =
                    quick == reference || number(quick).zip(number(reference)).is_some_and(is_near);
                let (quick, reference) = (quick.clone(), reference.clone());
                (!is_alike).then_some(Self { path: Vec::new(), quick, reference })
            }
        }
    }

    fn blame(mut self, place: &str) -> Error {
        self.path.reverse();
        let (path, Self { quick, reference, .. }) = (self.path.join("."), &self);
        let problem = Diagnostic::error(format!(
            "the shortcuts change {place}: `{path}` is {quick} with them, and {reference} in the reference mode"
        ));
        let hint = "look for a `transparent` mechanic that does not declare a capability, or for \
                    state or chance outside the fight; `Rules::reference` runs a scenario without shortcuts";
        problem.hint(hint).into()
    }
}
