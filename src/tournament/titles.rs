//! Who won a tournament that was held many times.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TournamentFormat;
use super::contest::Contest;

use crate::analysis::Estimate;
use crate::base::Name;
use crate::base::parts::Mergeable;
use crate::scenario::Roster;

/// Only counts are kept, so that parts add up to the same whole in any order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Titles {
    trials: u64,
    /// By entrant, and then by how many had a part in the title.
    won: BTreeMap<usize, BTreeMap<usize, u64>>,
    /// Whether the order of the places decided any pairing.
    pub paired_by_order: bool,
}

impl Mergeable for Titles {
    fn merge_next(&mut self, next: Self) {
        for (entrant, more) in next.won {
            let won = self.won.entry(entrant).or_default();
            more.into_iter().for_each(|(sharers, more)| *won.entry(sharers).or_default() += more);
        }
        self.trials += next.trials;
        self.paired_by_order |= next.paired_by_order;
    }
}

impl Titles {
    pub fn count(&mut self, contest: &Contest, format: TournamentFormat) {
        let champions = contest.champions();
        for &entrant in &champions {
            *self.won.entry(entrant).or_default().entry(champions.len()).or_default() += 1;
        }
        self.trials += 1;
        self.paired_by_order = self.paired_by_order || contest.is_paired_by_order(format);
    }

    /// The likeliest first, and equals in roster order.
    pub fn chances(&self, roster: &Roster) -> Vec<TitleChance> {
        let chance = |(&entrant, won): (&usize, &BTreeMap<usize, u64>)| {
            let won: f64 = won.iter().map(|(&sharers, &won)| won as f64 / sharers as f64).sum();
            let Estimate { value: p, low, high } = Estimate::share(won, self.trials);
            TitleChance { name: roster.name(entrant), p, low, high }
        };
        let mut chances: Vec<_> = self.won.iter().map(chance).collect();
        chances.sort_by(|a, b| b.p.total_cmp(&a.p));
        chances
    }
}

/// One entrant's chance of winning the tournament.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TitleChance {
    /// Its name.
    pub name: Name,
    /// Its share of the trials. Those level at the top of one each get an equal part of it.
    pub p: f64,
    /// The low end of Wilson's 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
}
