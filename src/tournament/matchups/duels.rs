//! Holds the duels of every pair, in both seatings, and keeps their scores in half points.

use serde::{Deserialize, Serialize};

use super::tally::halves;
use crate::analysis::Sums;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::parts::Mergeable;
use crate::base::tickets::share_in_parts;
use crate::dice::{Purpose, Streams};
use crate::scenario::Roster;
use crate::tournament::field::StartingField;
use crate::tournament::pairs::{Pair, ordered_pair, ordered_pairs};
use crate::tournament::ring::Decision;
use crate::tournament::venue::Venue;

/// Enough duels between one muster and the next for the musters to cost little.
const SITTING: u64 = 4_096;

pub(super) struct Scores {
    /// Every ordered pair of entrants, by first striker.
    pub pairs: Vec<Pair>,
    /// The half points of each pair's first striker, over all trials.
    pub halves: Vec<u64>,
    /// Whether each pair left anything to chance.
    pub chancy: Vec<bool>,
    /// Whether each pair rolled for its starting values.
    pub rolled: Vec<bool>,
    /// Each entrant's share of each trial, where starting values are rolled. One roll then sways
    /// all its duels of a trial, and so they tell less than as many separate ones.
    pub by_trial: Vec<Sums>,
}

/// What some sittings have come to.
#[derive(Serialize, Deserialize)]
struct Part {
    halves: Vec<u64>,
    by_trial: Vec<Sums>,
}

pub(super) fn hold(roster: &Roster, seed: u64, trials: u64, control: &Control) -> Result<Scores> {
    let count = roster.len();
    let pairs: Vec<Pair> = (0..ordered_pairs(count)).map(|at| ordered_pair(at, count)).collect();
    let (seeds, quiet) = (Streams::new(seed, Purpose::Trial), Control::new());
    let blame = |error: Error| error.note(format!("in the matchups of seed {seed}"));

    // One duel of each pair shows which leave nothing to chance, and so need no second.
    let (mut venue, mut field) = (Venue::new(roster, 1, false, &quiet)?, StartingField::default());
    venue.muster(&mut field, seed, false, 0)?;
    let is_rolled = |&entrant: &u32| field.rolled[roster.entrants[entrant as usize] as usize];
    let rolled: Vec<bool> = pairs.iter().map(|pair| pair.iter().any(is_rolled)).collect();
    let mut rehearsal = Vec::new();
    venue.hold_round(&field, &pairs, &mut rehearsal)?;
    let chancy: Vec<bool> =
        rehearsal.iter().zip(&rolled).map(|(duel, rolled)| duel.drawn || *rolled).collect();
    let mut scores = Scores {
        halves: rehearsal.iter().map(|duel| halves(duel.winner) * trials).collect(),
        by_trial: vec![Sums::default(); roster.len()],
        pairs,
        chancy,
        rolled,
    };
    let open: Vec<usize> = (0..scores.pairs.len()).filter(|&at| scores.chancy[at]).collect();
    if open.is_empty() {
        return Ok(scores);
    }

    // A sitting is some trials with the same starting values.
    let (width, any_rolled) = (open.len() as u64, scores.rolled.contains(&true));
    let length = if any_rolled { 1 } else { SITTING.div_ceil(width) };
    let sittings = trials.div_ceil(length);
    let workers = control.workers(sittings.min(trials.saturating_mul(width) / SITTING + 1));
    let control = control.counting(move |done| done * length, trials);
    let sit = |venue: &mut Venue, field: &mut StartingField, sitting: u64| {
        let seed = seeds.portable_seed(sitting);
        let duels = width * length.min(trials - sitting * length);
        venue.muster(field, seed, false, duels)?;
        let record = |scored: &mut Vec<u64>, index: u64, _, duel: Decision| {
            scored[(index % width) as usize] += halves(duel.winner);
            Ok(())
        };
        let pair = |index: u64| scores.pairs[open[(index % width) as usize]];
        Ok::<_, Error>(venue.hold(field, duels, pair, || vec![0; open.len()], record)?.concat())
    };
    let all = share_in_parts(0..sittings, &mut vec![(); workers], &control, |(), tickets| {
        let (mut venue, mut field) =
            (Venue::new(roster, 1, false, &quiet)?, StartingField::default());
        let mut part = Part { halves: vec![0; open.len()], by_trial: scores.by_trial.clone() };
        for sitting in tickets.draw() {
            match sit(&mut venue, &mut field, sitting) {
                Ok(scored) => {
                    part.add(&scored, open.iter().map(|&at| scores.pairs[at]), any_rolled)
                }
                Err(error) => tickets.fail(sitting, blame(error)),
            }
        }
        Ok(part)
    })?;

    open.iter().zip(all.halves).for_each(|(&at, halves)| scores.halves[at] = halves);
    Ok(Scores { by_trial: all.by_trial, ..scores })
}

impl Mergeable for Part {
    fn merge_next(&mut self, next: Self) {
        self.halves.iter_mut().zip(next.halves).for_each(|(sum, more)| *sum += more);
        self.by_trial.iter_mut().zip(&next.by_trial).for_each(|(sums, more)| sums.merge(more));
    }
}

impl Part {
    /// Adds a sitting, in which each of `pairs` had its first striker score so much.
    fn add(&mut self, scored: &[u64], pairs: impl Iterator<Item = Pair>, is_one_trial: bool) {
        self.halves.iter_mut().zip(scored).for_each(|(sum, more)| *sum += more);
        if is_one_trial {
            let mut own = vec![0; self.by_trial.len()];
            for ([first, second], halves) in pairs.zip(scored) {
                own[first as usize] += halves;
                own[second as usize] += 2 - halves;
            }
            let most = 4.0 * (own.len() - 1) as f64;
            self.by_trial.iter_mut().zip(own).for_each(|(sums, own)| sums.add(own as f64 / most));
        }
    }
}
