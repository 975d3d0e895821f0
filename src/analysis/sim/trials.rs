//! Keeps a runner's lanes full of trials.

use crate::dice::{Purpose, Streams};
use crate::error::Result;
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
    let streams = Streams::new(seed, Purpose::Trial);
    let start = |runner: &mut Runner, lane, trial| runner.start(lane, streams.dice(trial));
    keep_lanes_full(runner, tickets, start, |trial, (), ending| {
        record(trial, &ending.map_err(|error| Luck::Trial { seed, trial }.blame(error))?);
        Ok(())
    })
}

/// The same for runs that `start` begins in a lane. `finish` gets back what it returned.
pub(crate) fn keep_lanes_full<T>(
    runner: &mut Runner,
    tickets: &Tickets,
    start: impl Fn(&mut Runner, usize, u64) -> T,
    mut finish: impl FnMut(u64, &T, Result<Ending>) -> Result<()>,
) -> bool {
    runner.arena.remember(tickets.share());
    let mut numbers = tickets.draw();
    let (mut trials, mut finished) = (Vec::<Option<(u64, T)>>::new(), Vec::new());
    let mut drawn = false;
    loop {
        let lanes = runner.arena.useful_lanes();
        finished.extend(trials.len()..lanes);
        trials.resize_with(trials.len().max(lanes), || None);
        for lane in finished.drain(..) {
            if let Some((trial, started)) = &trials[lane] {
                let Some(ending) = runner.proceed(lane).transpose() else { continue };
                if let Err(error) = finish(*trial, started, ending) {
                    tickets.fail(*trial, error);
                }
                drawn = drawn || runner.arena.bout(lane).dice.take_drawn();
            }
            trials[lane] = numbers.next().map(|trial| (trial, start(runner, lane, trial)));
        }
        let Some(last) = trials.iter().rposition(Option::is_some) else { return drawn };
        runner.step(last + 1);
        runner.arena.stopped(last + 1, &mut finished);
    }
}
