//! Tells from a sample of runs that a scenario has far too many states, long before finding them all would.

use foldhash::HashMap;

use super::walker::{Numberings, Sighting, State, Walker};
use crate::base::error::Result;
use crate::dice::{Purpose, Streams};

use crate::engine::Policy;
use crate::scenario::Scenario;

/// About how many fighters' states a full census looks at.
pub(super) const THOROUGH: usize = 1_500_000;

/// The most steps of one run: few, so that there are many runs; and then, for fights that go on far
/// longer than that, as many as leaves a handful.
const LONGEST_RUNS: [usize; 2] = [150, 60_000];

/// A lower estimate of how many states there are between turns. It is Chao's, for the species in a
/// population: the more that were met in just one run, and the fewer in just two, the more are unmet.
pub(super) fn estimate(scenario: &Scenario, size: usize) -> Result<u64> {
    let (early, is_cut_short) = sample(scenario, size, LONGEST_RUNS[0])?;
    Ok(if is_cut_short { early.max(sample(scenario, size, LONGEST_RUNS[1])?.0) } else { early })
}

/// The estimate from runs of at most so many steps, and whether most of them would have gone on.
fn sample(scenario: &Scenario, size: usize, steps: usize) -> Result<(u64, bool)> {
    let mut walker = Walker::new(scenario, &mut Numberings::default())?;
    // Those who plan could do anything.
    walker.stop_planning(|_| Policy::Random);
    // For each state, the last run that met it and how many have.
    let (mut met, mut looked_at) = (HashMap::<State, (u64, u32)>::default(), 0);
    let mut ended = 0;
    for run in 0.. {
        walker.set_out(Streams::new(0, Purpose::Trial).dice(run));
        for _ in 0..steps {
            looked_at += 2;
            match walker.wander() {
                Sighting::Nothing => {}
                Sighting::BetweenTurns(state) => {
                    looked_at += state.len();
                    let runs = met.entry(state).or_insert((run, 1));
                    *runs = (run, runs.1 + u32::from(runs.0 != run));
                }
                Sighting::End => {
                    ended += 1;
                    break;
                }
            }
            if looked_at > size {
                break;
            }
        }
        // A few runs that have never met say nothing of how many more states there are.
        if looked_at > size {
            let [once, twice] =
                [1, 2].map(|times| met.values().filter(|runs| runs.1 == times).count() as u64);
            let unmet = if run < 30 && twice < 50 { 0 } else { once * once / (2 * twice + 2) };
            return Ok((met.len() as u64 + unmet, ended < run / 2));
        }
    }
    Ok((0, false))
}
