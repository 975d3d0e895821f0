//! Holds the duels of every pair, in both seatings, and keeps their scores in half points.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::tally::{Tally, halves};
use crate::analysis::{Estimate, Sample, Sums, Z95, student, wilson};
use crate::base::parts::Mergeable;
use crate::base::tickets::share_in_parts;
use crate::base::{Control, Result};
use crate::dice::{Purpose, Streams};
use crate::scenario::Roster;
use crate::tournament::field::StartingField;
use crate::tournament::pairs::{Pair, ordered_pair, ordered_pairs, place};
use crate::tournament::venue::Venue;

/// Enough duels between one muster and the next for the musters to cost little.
const SITTING: u64 = 4_096;

/// The most scores that are remembered.
const MOST_SCORES: usize = 1 << 20;

pub(super) struct Scores {
    pub tally: Tally,
    /// Whether each ordered pair left anything to chance.
    pub chancy: Vec<bool>,
    /// Whether each entrant rolls for its starting values.
    rolled: Vec<bool>,
    /// Each entrant's share of each trial, where starting values are rolled. One roll then sways
    /// all its duels of a trial, and so they tell less than as many separate ones.
    by_trial: Vec<Sums>,
}

/// A shortcut for a search, which changes a few entrants at a time: the scores of earlier rosters.
#[derive(Default)]
pub(super) struct Memory {
    /// For each entrant of the next roster, a number that it has only had while it was just the same.
    pub versions: Vec<u64>,
    /// By all that gives a pair's duels their dice, and by the versions of the two.
    scores: HashMap<([u64; 4], [u64; 2]), u64>,
}

/// What some sittings have come to.
#[derive(Serialize, Deserialize)]
struct Part {
    halves: Vec<u64>,
    by_trial: Vec<Sums>,
}

pub(super) fn hold(
    roster: &Roster,
    (seed, trials): (u64, u64),
    control: &Control,
    memory: Option<&mut Memory>,
) -> Result<Scores> {
    let count = roster.len();
    let pairs: Vec<Pair> = (0..ordered_pairs(count)).map(|at| ordered_pair(at, count)).collect();

    // One duel of each pair shows which leave nothing to chance, and so need no second.
    let (mut venue, mut field) =
        (Venue::new(roster, 1, false, &Control::new())?, Default::default());
    venue.muster(&mut field, seed, false, 0)?;
    let rolled: Vec<_> = roster.entrants.iter().map(|&kind| field.rolled[kind as usize]).collect();
    let mut rehearsal = Vec::new();
    venue.hold_round(&field, &pairs, &mut rehearsal)?;
    let is_chancy =
        |at: usize| rehearsal[at].drawn || pairs[at].iter().any(|&it| rolled[it as usize]);
    let chancy: Vec<_> = (0..pairs.len()).map(is_chancy).collect();
    let mut halves: Vec<_> = rehearsal.iter().map(|duel| halves(duel.winner) * trials).collect();

    let mut due: Vec<_> = (0..).zip((0..pairs.len()).filter(|&at| chancy[at])).collect();
    let (width, is_rolled) = (due.len() as u64, rolled.contains(&true));
    // A score does not say how it fell among the trials, which matters where they are rolled for.
    let memory = memory.filter(|_| !is_rolled && !roster.ruleset.is_reference);
    let key = |versions: &[u64], (turn, at): (u64, usize)| {
        ([seed, trials, width, turn], pairs[at].map(|entrant| versions[entrant as usize]))
    };
    if let Some(Memory { versions, scores }) = &memory {
        due.retain(|&one| scores.get(&key(versions, one)).map(|&it| halves[one.1] = it).is_none());
    }

    let mut by_trial = vec![Sums::default(); count];
    if !due.is_empty() {
        let duels = due.iter().map(|&(turn, at)| (turn, pairs[at])).collect();
        let part = Series { roster, seed, trials, duels, width, is_rolled }.hold(control)?;
        due.iter().zip(part.halves).for_each(|(&(_, at), score)| halves[at] = score);
        by_trial = part.by_trial;
    }
    if let Some(Memory { versions, scores }) = memory {
        if scores.len() > MOST_SCORES {
            scores.clear();
        }
        scores.extend(due.into_iter().map(|one| (key(versions, one), halves[one.1])));
    }
    Ok(Scores { tally: Tally { count, trials, halves }, chancy, rolled, by_trial })
}

/// The trials of some pairs. They come in *sittings*, each with a seed and starting values of its own.
struct Series<'r> {
    roster: &'r Roster,
    seed: u64,
    trials: u64,
    /// Each pair, after its turn among the `width` that a whole trial has. That decides its dice.
    duels: Vec<(u64, Pair)>,
    width: u64,
    is_rolled: bool,
}

impl Series<'_> {
    /// How many trials a sitting has.
    fn length(&self) -> u64 {
        if self.is_rolled { 1 } else { SITTING.div_ceil(self.width) }
    }

    fn hold(&self, control: &Control) -> Result<Part> {
        let (length, duels) = (self.length(), self.trials.saturating_mul(self.duels.len() as u64));
        let sittings = self.trials.div_ceil(length);
        let workers = &mut vec![(); control.workers(sittings.min(duels / SITTING + 1))];
        let control = control.counting(move |done| done * length, self.trials);
        share_in_parts(0..sittings, workers, &control, |(), tickets| {
            let mut venue = Venue::new(self.roster, 1, false, &Control::new())?;
            let mut field = StartingField::default();
            let by_trial = vec![Sums::default(); self.roster.len()];
            let mut part = Part { halves: vec![0; self.duels.len()], by_trial };
            for sitting in tickets.draw() {
                if let Err(error) = self.sit(sitting, &mut venue, &mut field, &mut part) {
                    let note = format!("in the matchups of seed {}", self.seed);
                    tickets.fail(sitting, error.note(note));
                }
            }
            Ok(part)
        })
    }

    fn sit(
        &self,
        sitting: u64,
        venue: &mut Venue,
        field: &mut StartingField,
        part: &mut Part,
    ) -> Result<()> {
        let seed = Streams::new(self.seed, Purpose::Trial).portable_seed(sitting);
        venue.muster(field, seed, false, 0)?;
        let mut own = vec![0; self.roster.len()];
        for trial in 0..self.length().min(self.trials - sitting * self.length()) {
            for (&(turn, pair), total) in self.duels.iter().zip(&mut part.halves) {
                venue.held = trial * self.width + turn;
                let decision = venue.duel(field, pair, pair.map(|it| field.start(it)), 0)?;
                let score = halves(decision.and_then(|decision| decision.winner));
                *total += score;
                own[pair[0] as usize] += score;
                own[pair[1] as usize] += 2 - score;
            }
        }
        if self.is_rolled {
            let most = 4.0 * (own.len() - 1) as f64;
            part.by_trial.iter_mut().zip(own).for_each(|(sums, own)| sums.add(own as f64 / most));
        }
        Ok(())
    }
}

impl Mergeable for Part {
    fn merge_next(&mut self, next: Self) {
        self.halves.iter_mut().zip(next.halves).for_each(|(sum, more)| *sum += more);
        self.by_trial.iter_mut().zip(&next.by_trial).for_each(|(sums, more)| sums.merge(more));
    }
}

impl Scores {
    /// An entrant's share of all its duels.
    pub fn share(&self, entrant: usize) -> Estimate {
        let (value, duels) = (self.tally.overall(entrant).value, self.tally.fights_each());
        let sample = Sample { mean: value, ..self.by_trial[entrant].sample() };
        let (low, high) = if sample.trials == 0 {
            wilson(value * duels as f64, duels)
        } else {
            // As many separate duels as would give the spread that the trials had.
            let error = sample.error * student(sample.trials) / Z95;
            let worth =
                if error > 0.0 { (value * (1.0 - value) / (error * error)) as u64 } else { duels };
            let worth = worth.clamp(sample.trials, duels);
            sample.allowing_for([0.0, 1.0], wilson(value * worth as f64, worth))
        };
        Estimate { value, low, high }
    }

    /// How many separate duels a pair's share is worth, unless it is exact. The two of a trial tell
    /// little more than one, if they start from the same rolls.
    pub fn worth(&self, a: usize, b: usize) -> Option<u64> {
        let Tally { count, trials, .. } = self.tally;
        let is_chancy = self.chancy[place(count, a, b)] || self.chancy[place(count, b, a)];
        is_chancy.then_some(if self.rolled[a] || self.rolled[b] { trials } else { 2 * trials })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Character, Loader, Rules};

    #[test]
    fn only_the_duels_of_an_entrant_with_a_new_version_are_held_again() {
        let halves = |healths: [i64; 3], memory: Option<&mut Memory>| {
            let one = |health| {
                Character::new(format!("Ox {health}"), "")
                    .with("health", health)
                    .with("melee", "d6")
            };
            let roster = Loader::new(&Rules::standard()).roster_of(healths.map(one)).unwrap();
            hold(&roster, (1, 200), &Control::new(), memory).unwrap().tally.halves
        };
        let mut memory = Memory { versions: vec![0, 0, 0], ..Memory::default() };
        let before = halves([8, 9, 10], Some(&mut memory));
        memory.versions[2] = 1;
        assert_eq!(halves([8, 9, 20], Some(&mut memory)), halves([8, 9, 20], None));
        // It takes a version's word for it.
        assert_eq!(halves([30, 9, 20], Some(&mut memory))[0], before[0]);
    }
}
