//! What a search moves over: patches, what was read at each, and which of two is better.

use std::collections::BTreeMap;

use super::goal::Goal;
use crate::analysis::estimate::Estimate;
use crate::analysis::vary::Knob;
use crate::base::Result;

/// How carefully a patch is measured. All readings of one effort have the same luck, so their
/// differences are far better known than they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// Enough to tell which way things move.
    Rough,
    /// Enough to tell whether the goals are met.
    Full,
}

/// What was measured of one patch.
#[derive(Clone)]
pub(crate) struct Measurement {
    /// One for each goal.
    pub estimates: Vec<Estimate>,
    /// Whether nothing was left to chance.
    pub is_exact: bool,
    /// What it took, in fights or their like. A search ends by work and not by the clock, so that
    /// its answer is the same on any machine.
    pub work: u64,
}

/// A place for each knob, and what was read there for each goal.
#[derive(Clone)]
pub(super) struct Sighting {
    pub places: Vec<u64>,
    pub readings: Vec<Estimate>,
    pub is_exact: bool,
    pub rank: Rank,
}

impl Sighting {
    /// Its places, with one knob turned.
    pub fn with(&self, knob: usize, place: u64) -> Vec<u64> {
        let mut places = self.places.clone();
        places[knob] = place;
        places
    }

    /// This one, if they are as good.
    pub fn or_better(self, other: Self) -> Self {
        if other.rank < self.rank { other } else { self }
    }
}

/// How good a patch is. Less is better, and the size counts only where the misses are equal.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    /// How far the goals are from their margins, and ten times how far from their ranges.
    pub miss: f64,
    /// The changes, each as a fraction of today's value, added up.
    pub size: f64,
}

impl Rank {
    pub fn is_met(self) -> bool {
        self.miss == 0.0
    }

    /// Whether it is better by enough to be worth going on.
    pub fn gains_on(self, other: Self) -> bool {
        match other.is_met() {
            true => self.is_met() && self.size < 0.99 * other.size,
            false => self.miss < 0.97 * other.miss,
        }
    }
}

pub(super) struct Ground<'g> {
    pub knobs: &'g [Knob],
    pub goals: &'g [Goal],
    read: &'g dyn Fn(&[u64], Effort) -> Result<Measurement>,
    known: BTreeMap<(Effort, Vec<u64>), Measurement>,
    /// The work so far.
    pub spent: u64,
}

impl<'g> Ground<'g> {
    /// How many times more a miss of a range counts than a miss of its margin.
    pub const OUTSIDE: f64 = 10.0;

    pub fn new(
        knobs: &'g [Knob],
        goals: &'g [Goal],
        read: &'g dyn Fn(&[u64], Effort) -> Result<Measurement>,
    ) -> Self {
        Self { knobs, goals, read, known: BTreeMap::new(), spent: 0 }
    }

    /// Measures a patch, unless that has been done.
    pub fn look(&mut self, places: Vec<u64>, effort: Effort) -> Result<Sighting> {
        /// What it takes to load a patch, and to look one up, in fights.
        const LOADING: u64 = 500;
        const RECALLING: u64 = 50;
        let known = self.known.get(&(effort, places.clone())).cloned();
        let is_known = known.is_some();
        let reading = known.map_or_else(|| (self.read)(&places, effort), Ok)?;
        self.spent += if is_known { RECALLING } else { LOADING + reading.work };
        for served in [Effort::Rough, Effort::Full] {
            if served == effort || reading.is_exact {
                self.known.insert((served, places.clone()), reading.clone());
            }
        }
        let Measurement { estimates: readings, is_exact, .. } = reading;
        let miss = Self::OUTSIDE * self.miss(&readings, 0.0) + self.miss(&readings, 1.0);
        Ok(Sighting { rank: Rank { miss, size: self.size(&places) }, places, readings, is_exact })
    }

    /// How far all the goals are from their ranges, narrowed by so many margins.
    pub fn miss(&self, readings: &[Estimate], margins: f64) -> f64 {
        self.goals.iter().zip(readings).map(|(goal, it)| goal.miss(*it, margins).abs()).sum()
    }

    pub fn size(&self, places: &[u64]) -> f64 {
        let size = |(knob, place): (&Knob, &u64)| knob.price * knob.home.abs_diff(*place) as f64;
        self.knobs.iter().zip(places).map(size).sum()
    }
}
