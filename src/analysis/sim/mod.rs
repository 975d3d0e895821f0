//! Many runs, headless.

mod footfall;
mod recurring;
mod shard;
mod stalemate;
mod stream;
mod summary;
mod totals;
mod trials;

use std::ops::Range;

pub use self::footfall::{MapSummary, PlaceSummary, TeamPlaces};
pub use self::shard::Shard;
pub(crate) use self::stalemate::Stalemates;
use self::stream::Reader;
pub use self::stream::Trial;
pub use self::summary::{
    ActionSummary, CharacterSummary, EncounterSummary, MetricSummary, OutcomeSummary, Simulation,
};
pub(crate) use self::totals::Totals;
pub(crate) use self::trials::run_trials;
use super::interval::wilson;

use super::spread::Histogram;
use crate::base::control::in_parallel;
use crate::base::tickets::Tickets;
use crate::base::{Control, Error, Result};
use crate::play::modes::{Audience, Runner};
use crate::request::{Job, SimRequest};
use crate::scenario::Scenario;

/// A simulation that is being set up, from [`Scenario::sim`].
pub type SimJob<'s> = Job<&'s Scenario, SimRequest>;

impl Scenario {
    /// Samples many runs. The result depends on the seed and nothing else.
    ///
    /// ```
    /// let battle = tiltyard::Scenario::open("heroes-v-ogres")?;
    /// let result = battle.sim().seed(1).trials(10_000).run()?;
    /// assert!((result.probability("heroes")? - 0.69).abs() < 0.02);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn sim(&self) -> SimJob<'_> {
        Job::on(self)
    }
}

impl SimJob<'_> {
    /// Runs the trials. A fault in any is an error that names the lowest.
    pub fn run(self) -> Result<Simulation> {
        self.run_for(None)
    }

    /// Likewise, and hands each trial to `read`, in order and soon after it has run, so that memory
    /// does not grow with the trials. An error from `read` ends the job.
    ///
    /// ```
    /// let battle = tiltyard::Scenario::open("heroes-v-ogres")?;
    /// let mut won = 0.0;
    /// let result = battle.sim().trials(1_000).run_each(|trial| {
    ///     won += f64::from(*trial.outcome == "heroes");
    ///     Ok(())
    /// })?;
    /// assert_eq!(result.probability("heroes")?, won / 1_000.0);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn run_each(self, mut read: impl FnMut(Trial) -> Result<()>) -> Result<Simulation> {
        self.run_for(Some(&mut read))
    }

    fn run_for(self, mut reader: Option<Reader>) -> Result<Simulation> {
        let most = self.request.most_trials()?;
        let (totals, complete) = match self.request.precision {
            Some(precision) => self.sample_to(precision, most, &mut reader)?,
            None => {
                let totals = self.sample(0..most, &mut reader)?;
                let complete = totals.trials == most;
                (totals, complete)
            }
        };
        Ok(totals.summarize(self.request.seed.get(), !complete))
    }

    /// Runs only part `number` (from 1) of `shards` even parts of the trials, for
    /// [`Shard::merge`] to join.
    pub fn run_shard(self, number: u64, shards: u64) -> Result<Shard> {
        if self.request.precision.is_some() {
            return Err(Error::new(
                "a shard cannot tell when the whole is precise enough: give a number of trials",
            ));
        }
        let (seed, trials) = (self.request.seed.get(), self.request.most_trials()?);
        Shard::run(self.on, seed, trials, (number, shards), |own| {
            let control = self.control.counting(move |next| next - own.start, own.end - own.start);
            sample_onto(&self.blank()?, self.on, seed, own, &control)
        })
    }

    /// The totals of no trials, with room for all that was asked for.
    fn blank(&self) -> Result<Totals> {
        let metrics = self.on.metrics_named(&self.request.spread.distribution)?;
        let histograms = metrics.into_iter().map(Histogram::new).collect();
        Ok(Totals { histograms, ..Totals::new(self.on) })
    }

    fn sample(&self, trials: Range<u64>, reader: &mut Option<Reader>) -> Result<Totals> {
        match reader {
            Some(read) => self.stream(trials, read),
            None => {
                let (blank, seed) = (self.blank()?, self.request.seed.get());
                let sample = |own, control: &_| sample_onto(&blank, self.on, seed, own, control);
                let totals = self.control.divide(trials, sample)?;
                totals.check().map(|()| totals)
            }
        }
    }

    /// Looks only after whole batches, whose sizes follow from the results, so threads change nothing.
    fn sample_to(
        &self,
        precision: f64,
        most: u64,
        reader: &mut Option<Reader>,
    ) -> Result<(Totals, bool)> {
        let (mut totals, mut goal) = (self.blank()?, most.min(1_000));
        loop {
            let done = totals.trials;
            totals.merge(&self.sample(done..goal, reader)?);
            totals.check()?;
            let reach = |count: u64| {
                let (p, (low, high)) = (count as f64 / goal as f64, wilson(count as f64, goal));
                (p - low).max(high - p)
            };
            let widest =
                totals.outcomes.iter().map(|outcome| reach(outcome.count)).fold(0.0, f64::max);
            if totals.trials < goal || widest <= precision || goal == most {
                let complete = totals.trials == goal;
                return Ok((totals, complete));
            }
            let ratio = widest / precision;
            goal = most.min((goal as f64 * (ratio * ratio).clamp(1.02, 16.0)).ceil() as u64);
        }
    }
}

/// The totals of all of these trials. Being stopped short is an error.
pub(super) fn sample_all(
    scenario: &Scenario,
    seed: u64,
    trials: Range<u64>,
    control: &Control,
) -> Result<Totals> {
    let sample =
        |own, control: &_| sample_onto(&Totals::new(scenario), scenario, seed, own, control);
    let totals = control.divide(trials, sample)?;
    control.check().map(|()| totals)
}

/// The totals of some trials, or of the first so many if `control` stops them, counted on copies of `blank`.
fn sample_onto(
    blank: &Totals,
    scenario: &Scenario,
    seed: u64,
    trials: Range<u64>,
    control: &Control,
) -> Result<Totals> {
    let work = |tickets: &Tickets| {
        let (mut runner, mut totals) =
            (Runner::new(scenario, Audience::Counter)?.under(control), blank.clone());
        let drawn = run_trials(&mut runner, seed, tickets, |trial, ending| {
            totals.count(trial, ending);
            totals.check().unwrap_or_else(|error| tickets.fail(trial, error));
        });
        totals.collect(&mut runner);
        Ok::<_, Error>((totals, drawn))
    };

    // If one trial leaves nothing to chance, then all are the same.
    let at_start = control.clone().within(trials.start, trials.end);
    let first = Tickets::new(trials.start..trials.end.min(trials.start + 1), 1, &at_start);
    let (mut totals, drawn) = work(&first)?;
    first.finish()?;
    let rest = trials.end.saturating_sub(trials.start + 1);
    if !drawn || rest == 0 {
        return Ok(totals.times(rest + 1));
    }

    let workers = control
        .taking(scenario.footprint())
        .workers(rest * (scenario.cast.len() as u64).clamp(1, 1_024) / 1_024 + 1)
        .min(rest.try_into().unwrap_or(usize::MAX));
    let tickets = Tickets::new(trials.start + 1..trials.end, workers, control);
    for part in in_parallel(&mut vec![(); workers], |()| work(&tickets))? {
        totals.merge(&part?.0);
    }
    tickets.finish()?;
    totals.check().map(|()| totals)
}
