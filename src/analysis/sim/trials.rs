//! Keeps a runner's lanes full of trials.

use std::iter::Peekable;

use super::recurring::Recurring;
use super::stalemate::Stalemates;
use crate::dice::{Dice, Purpose, Streams};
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
    let (streams, mut trials) = (Streams::new(seed, Purpose::Trial), tickets.draw().peekable());
    let ended = |trial, ending: Result<Ending>| {
        ending.map_err(|error| tickets.fail(trial, Luck::Trial { seed, trial }.blame(error))).ok()
    };
    let drawn = run_recurring(runner, streams, (&mut trials, tickets.share()), ended, &mut record);
    if trials.peek().is_none() {
        return drawn;
    }

    runner.arena.remember(tickets.share());
    let start = |runner: &mut Runner, lane, trial| runner.start(lane, streams.dice(trial));
    let finish = |trial, _: &(), ending, _: &Dice| {
        ended(trial, ending).inspect(|ending| record(trial, ending));
    };
    keep_lanes_full(runner, trials, start, finish) || drawn
}

/// Takes from about `count` trials, for as long as enough of them are [`Recurring`].
fn run_recurring(
    runner: &mut Runner,
    streams: Streams,
    (trials, count): (&mut Peekable<impl Iterator<Item = u64>>, u64),
    ended: impl Fn(u64, Result<Ending>) -> Option<Ending>,
    record: &mut impl FnMut(u64, &Ending),
) -> bool {
    let ruleset = &runner.scenario.ruleset;
    // A memo of steps needs the dice's log for itself.
    if ruleset.is_reference || runner.arena.remembers() || !runner.follows_from_its_dice() {
        return false;
    }
    let start = |runner: &mut Runner, lane, trial| {
        let mut dice = streams.dice(trial);
        dice.start_log(Box::default());
        runner.start(lane, dice);
    };
    let (mut recurring, mut drawn) = (Recurring::new(count, ruleset.always_remembers), false);
    // A new trial waits only so long for others, since it may have a fault to report.
    let longest_wait = (count / 4).clamp(1, 1 << 16) as usize;
    while recurring.pays() && trials.peek().is_some() {
        let batch = recurring.batch();
        let is_new = |&trial: &u64| {
            recurring.repeat(streams.dice(trial)).inspect(|ending| record(trial, ending)).is_none()
        };
        let new: Vec<u64> = trials.take(longest_wait).filter(is_new).take(batch).collect();
        drawn |= keep_lanes_full(runner, new, start, |trial, (), ending, dice| {
            if let Some(ending) = ended(trial, ending) {
                record(trial, &ending);
                recurring.learn(trial, dice, &ending);
            }
        });
    }
    if runner.is_counting() {
        for (times, trials) in recurring.stand_ins() {
            runner.count_over(times, |runner| {
                keep_lanes_full(runner, trials, start, |_, (), _, _| ());
            });
        }
    }
    drawn
}

/// Has `start` begin a run in a lane for each of `numbers`. `finish` gets back what it returned, with
/// the run's ending and its dice. Returns whether any run left anything to chance.
pub(crate) fn keep_lanes_full<T>(
    runner: &mut Runner,
    numbers: impl IntoIterator<Item = u64>,
    start: impl Fn(&mut Runner, usize, u64) -> T,
    mut finish: impl FnMut(u64, &T, Result<Ending>, &Dice),
) -> bool {
    let (mut numbers, mut stalemates) = (numbers.into_iter(), Stalemates::new(runner));
    let (mut trials, mut stopped) = (Vec::<Option<(u64, T)>>::new(), Vec::new());
    let mut drawn = false;
    loop {
        let lanes = runner.arena.useful_lanes();
        stopped.extend(trials.len()..lanes);
        trials.resize_with(trials.len().max(lanes), || None);
        for lane in stopped.drain(..) {
            if let Some((trial, started)) = &trials[lane] {
                if runner.arena.bout(lane).is_paused() {
                    stalemates.look(runner, lane);
                    continue;
                }
                let (ending, bout) = (runner.proceed(lane).transpose(), runner.arena.bout(lane));
                let Some(ending) = ending else {
                    stalemates.watch(lane, bout);
                    continue;
                };
                drawn |= bout.dice.take_drawn();
                finish(*trial, started, ending, &bout.dice);
            }
            trials[lane] = numbers.next().map(|trial| (trial, start(runner, lane, trial)));
            stalemates.watch(lane, runner.arena.bout(lane));
        }
        let Some(last) = trials.iter().rposition(Option::is_some) else { break };
        runner.step(last + 1);
        runner.arena.stopped(last + 1, &mut stopped);
    }
    stalemates.finish(runner);
    drawn
}
