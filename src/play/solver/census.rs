//! Tells from a sample of runs that a scenario has far too many states, long before finding them all would.

use foldhash::HashMap;

use super::budget::FEW;
use super::walker::{Numberings, Sighting, State, Walker};
use crate::base::Result;
use crate::dice::{Purpose, Streams};
use crate::scenario::Scenario;

/// The most steps of one run: few, so that there are many runs; and then, for fights that go on far
/// longer than that, as many as leaves a handful.
const LONGEST_RUNS: [usize; 2] = [150, 60_000];

/// A lower estimate of how many states there are between turns and at decisions, from a look at about
/// `size` fighters.
pub(super) fn estimate(scenario: &Scenario, size: usize) -> Result<u64> {
    let (early, is_cut_short) = sample(scenario, size, LONGEST_RUNS[0])?;
    Ok(if is_cut_short { early.max(sample(scenario, size, LONGEST_RUNS[1])?.0) } else { early })
}

/// What is known of a state that some run has met.
struct Met {
    /// The step of its run at which it was first met.
    step: usize,
    last_run: u64,
    runs: u64,
}

/// The estimate from runs of at most so many steps, and whether most of them would have gone on.
fn sample(scenario: &Scenario, size: usize, steps: usize) -> Result<(u64, bool)> {
    let mut walker = Walker::new(scenario, &mut Numberings::default())?;
    walker.stop_looking_ahead();
    let (mut met, mut looked_at) = (HashMap::<State, Met>::default(), 0);
    let (mut runs, mut ended) = (0, 0);
    while looked_at <= size {
        walker.set_out(Streams::new(0, Purpose::Trial).dice(runs));
        runs += 1;
        for step in 0..steps {
            looked_at += 2 + 4 * walker.take_bulk().saturating_sub(FEW) as usize;
            match walker.wander() {
                Sighting::Nothing => {}
                Sighting::State(state) => {
                    looked_at += state.len();
                    let known = met.entry(state).or_insert(Met { step, last_run: 0, runs: 0 });
                    known.runs += u64::from(known.last_run != runs);
                    known.last_run = runs;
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
    }

    // How many states were met in just one run, and in just two: at each step, and in all.
    let (mut by_step, mut all) = (vec![[0; 2]; steps], [0; 2]);
    for one in met.values().filter(|one| one.runs <= 2) {
        by_step[one.step][one.runs as usize - 1] += 1;
        all[one.runs as usize - 1] += 1;
    }
    // A few runs that have never met say nothing of how many more states there are.
    let together = if runs <= 30 && all[1] < 50 { 0 } else { unmet(all) };
    // Runs meet far more often in their first steps, which hides how seldom they do in the later ones.
    let apart = by_step.into_iter().map(unmet).sum();
    Ok((met.len() as u64 + together.max(apart), ended < runs / 2))
}

/// Chao's estimate of the species that a sample has missed: the more that it has just once, and the
/// fewer that it has twice, the more there are.
fn unmet([once, twice]: [u64; 2]) -> u64 {
    once * once.saturating_sub(1) / (2 * twice + 2)
}
