//! Joins shards, once it is sure that they are all the parts of one whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Shard, Whole};
use crate::analysis::Simulation;
use crate::base::{Diagnostic, Error, Problems, Result};

impl Shard {
    /// The result of the whole simulation, exactly as if it had run in one piece. The shards may
    /// come in any order. The error names each that is missing, doubled, foreign or partial.
    pub fn merge(shards: &[Self]) -> Result<Simulation> {
        Self::merge_up_to(shards, u64::MAX)
    }

    /// The result so far, from the first so many shards: exactly that of a simulation with only
    /// their trials. It is for showing an answer that sharpens while the rest are running.
    ///
    /// ```
    /// use tiltyard::{Scenario, Shard};
    ///
    /// let battle = Scenario::open("heroes-v-ogres")?;
    /// let job = battle.sim().trials(1_000);
    /// let first = [job.clone().run_shard(1, 10)?, job.clone().run_shard(2, 10)?];
    /// assert_eq!(Shard::merge_first(&first)?, job.trials(200).run()?);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn merge_first(shards: &[Self]) -> Result<Simulation> {
        Self::merge_up_to(shards, shards.iter().map(Self::number).max().unwrap_or(0))
    }

    fn merge_up_to(shards: &[Self], last: u64) -> Result<Simulation> {
        let whole = commonest(shards).ok_or_else(|| Error::new("there are no shards to merge"))?;
        let (mut found, mut problems) = (BTreeMap::new(), Problems::default());
        for shard in shards {
            let name = shard.name();
            if shard.whole != *whole {
                let problem = format!("{name} is foreign: {}", shard.whole.unlike(whole));
                problems.add(
                    Diagnostic::error(problem).hint("leave it out, or run it as the others were"),
                );
                continue;
            }
            if !shard.distributions().eq(shards[0].distributions()) {
                let problem = format!("{name} and {} differ in `--distribution`", shards[0].name());
                problems.add(Diagnostic::error(problem).hint("ask every shard for the same ones"));
            }
            if shard.partial {
                let problem = format!("{name} is partial: it was interrupted");
                problems.add(Diagnostic::error(problem).hint("run it again, to the end"));
            }
            if let Some(twin) = found.insert(shard.number, shard) {
                let problem = format!("{} is doubled by {name}", twin.name());
                problems.add(Diagnostic::error(problem).hint("leave one of them out"));
            }
        }
        for gap in gaps(found.keys().copied(), whole.shards.min(last)) {
            problems.add(missing(gap, whole.shards));
        }
        problems.check()?;

        let mut parts = found.values().map(|shard| &shard.totals);
        let mut totals = parts.next().unwrap_or(&shards[0].totals).clone();
        parts.for_each(|part| totals.merge(part));
        Ok(totals.summarize(whole.seed, false))
    }

    fn distributions(&self) -> impl Iterator<Item = usize> {
        self.totals.histograms.iter().map(|histogram| histogram.metric)
    }

    fn name(&self) -> String {
        let origin = self.origin.as_ref().map(|name| format!(" (`{name}`)")).unwrap_or_default();
        format!("shard {}/{}{origin}", self.number, self.whole.shards)
    }
}

/// The whole that most of the shards belong to, so that the blame falls on the odd ones out.
fn commonest(shards: &[Shard]) -> Option<&Whole> {
    let mut counts = IndexMap::<_, usize>::new();
    shards.iter().for_each(|shard| *counts.entry(&shard.whole).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(whole, _)| whole)
}

/// The first and last of each stretch of `1..=most` that the ascending `numbers` leave out.
fn gaps(numbers: impl Iterator<Item = u64>, most: u64) -> impl Iterator<Item = (u64, u64)> {
    let mut before = 0;
    numbers.chain([most + 1]).filter_map(move |number| {
        let first = std::mem::replace(&mut before, number) + 1;
        (first < number).then_some((first, number - 1))
    })
}

fn missing((first, last): (u64, u64), shards: u64) -> Diagnostic {
    let problem = Diagnostic::error(match last - first {
        0 => format!("shard {first}/{shards} is missing"),
        _ => format!("shards {first}/{shards} to {last}/{shards} are missing"),
    });
    problem.hint(format!("add what the same `sim` prints with `--shard {first}/{shards}`"))
}

impl Whole {
    /// How it differs from the whole that the other shards belong to.
    fn unlike(&self, others: &Self) -> String {
        if self.release != others.release {
            format!("it was run by tiltyard {}, not {}", self.release, others.release)
        } else if self.scenario != others.scenario {
            "it is of another scenario, or has other `--rules` or `--set`".into()
        } else if self.seed != others.seed {
            format!("its seed is {}, not {}", self.seed, others.seed)
        } else if self.trials != others.trials {
            format!("it is part of {} trials, not {}", self.trials, others.trials)
        } else {
            format!("it is one of {} shards, not {}", self.shards, others.shards)
        }
    }
}
