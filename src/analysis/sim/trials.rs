//! Keeps a runner's lanes full of trials.

use crate::dice::{Purpose, Streams};
use crate::modes::{Ending, Luck, Runner};
use crate::tickets::Tickets;

/// Runs the trials that this thread draws, and hands each one's ending to `record`, in no
/// particular order. Returns whether any of them left anything to chance.
pub(crate) fn run_lanes(
    runner: &mut Runner,
    seed: u64,
    tickets: &Tickets,
    mut record: impl FnMut(u64, &Ending),
) -> bool {
    let (streams, mut numbers) = (Streams::new(seed, Purpose::Trial), tickets.draw());
    let mut trials: Vec<Option<u64>> = vec![None; runner.lanes()];
    let mut finished: Vec<usize> = (0..runner.lanes()).collect();
    let mut drawn = false;
    loop {
        for lane in finished.drain(..) {
            if let Some(trial) = trials[lane] {
                match runner.proceed(lane) {
                    Ok(None) => continue,
                    Ok(Some(ending)) => record(trial, &ending),
                    Err(error) => tickets.fail(trial, Luck::Trial { seed, trial }.blame(error)),
                }
                drawn = drawn || runner.engine.bout(lane).dice.take_drawn();
            }
            trials[lane] = numbers.next();
            if let Some(trial) = trials[lane] {
                runner.start(lane, streams.dice(trial));
            }
        }
        let Some(last) = trials.iter().rposition(Option::is_some) else { return drawn };
        runner.engine.step(last + 1);
        runner.engine.finished(last + 1, &mut finished);
    }
}
