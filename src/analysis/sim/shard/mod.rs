//! One simulation in parts, which can run on different machines and add up to the same result.

mod file;
mod merge;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Totals;
use crate::base::{Diagnostic, Name, Result};
use crate::request::MOST_TRIALS;
use crate::scenario::Scenario;

/// One part of a simulation, from [`SimJob::run_shard`](crate::SimJob::run_shard).
///
/// ```
/// use tiltyard::{Scenario, Shard};
///
/// let battle = Scenario::open("heroes-v-ogres")?;
/// let job = battle.sim().seed(1).trials(1_000);
/// let sent = job.clone().run_shard(2, 2)?.to_json(); // on another machine
/// let shards = [job.clone().run_shard(1, 2)?, Shard::from_json("the second", &sent)?];
/// assert_eq!(Shard::merge(&shards)?, job.run()?);
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shard {
    /// Which part it is, from 1.
    number: u64,
    whole: Whole,
    partial: bool,
    /// The command that narrates a run of the scenario, if a command made this shard.
    pub(crate) replay: Option<Name>,
    totals: Totals,
    /// What errors call it, if it was read from somewhere.
    origin: Option<String>,
}

/// What all the shards of one simulation agree on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Whole {
    shards: u64,
    trials: u64,
    seed: u64,
    /// The scenario's fingerprint, in hexadecimal.
    scenario: String,
    /// The version of tiltyard.
    release: String,
}

impl Whole {
    /// The trials of a shard. With more shards than trials, some have none.
    fn trials_of(&self, number: u64) -> Result<Range<u64>, Diagnostic> {
        let Self { shards, trials, .. } = *self;
        if !(1..=shards).contains(&number) || shards > MOST_TRIALS {
            return Err(Diagnostic::error(format!("there is no shard {number}/{shards}"))
                .hint("in I/N, I is from 1 to N, and N is at most 2⁵³"));
        }
        let end =
            |number: u64| (u128::from(trials) * u128::from(number) / u128::from(shards)) as u64;
        Ok(end(number - 1)..end(number))
    }
}

impl Shard {
    /// Has `sample` run the trials that fall to shard `number` of `shards`.
    pub(super) fn run(
        scenario: &Scenario,
        seed: u64,
        trials: u64,
        (number, shards): (u64, u64),
        sample: impl FnOnce(Range<u64>) -> Result<Totals>,
    ) -> Result<Self> {
        let (scenario, release) =
            (format!("{:016x}", scenario.fingerprint), env!("CARGO_PKG_VERSION").into());
        let whole = Whole { shards, trials, seed, scenario, release };
        let own = whole.trials_of(number)?;
        let totals = sample(own.clone())?;
        let partial = totals.trials < own.end - own.start;
        Ok(Self { number, whole, partial, replay: None, totals, origin: None })
    }

    /// Which part it is, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether it was stopped before it had run all its trials. Such a shard cannot be merged.
    pub fn is_partial(&self) -> bool {
        self.partial
    }
}
