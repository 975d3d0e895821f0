//! One thread's trials, one after another.

use super::recurring::Recurring;
use super::stalemate::Stalemates;

use crate::base::tickets::Tickets;
use crate::dice::{Purpose, Streams};
use crate::play::modes::{Ending, Luck, Runner};

/// Runs the trials that this thread draws, and hands each one's ending to `record`. Returns whether
/// any of them left anything to chance.
pub(crate) fn run_trials(
    runner: &mut Runner,
    seed: u64,
    tickets: &Tickets,
    mut record: impl FnMut(u64, &Ending),
) -> bool {
    let (streams, mut stalemates) = (Streams::new(seed, Purpose::Trial), Stalemates::new(runner));
    let (mut recurring, mut drawn) = (Recurring::new(runner, tickets.share()), false);
    for trial in tickets.draw() {
        let (mut dice, is_learning) = (streams.dice(trial), recurring.pays());
        if is_learning {
            if let Some(ending) = recurring.repeat(streams.dice(trial)) {
                record(trial, ending);
                continue;
            }
            dice.start_log();
        }
        runner.start(dice);
        match stalemates.play_out(runner) {
            Ok(ending) => {
                record(trial, &ending);
                if is_learning {
                    recurring.learn(trial, &runner.arena.bout().dice, ending);
                }
            }
            Err(error) => tickets.fail(trial, Luck::Trial { seed, trial }.blame(error)),
        }
        drawn |= runner.arena.bout().dice.take_drawn();
    }

    for (times, trials) in
        recurring.stand_ins().filter(|_| runner.is_counting()).collect::<Vec<_>>()
    {
        runner.count_over(times, |runner| {
            for trial in trials {
                runner.start(streams.dice(trial));
                _ = stalemates.play_out(runner);
            }
        });
    }
    drawn
}
