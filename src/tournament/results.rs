//! What a tournament came to.

use std::cmp::Reverse;

use serde::Serialize;

use super::field::{Field, Lineup};
use super::{TournamentFormat, TournamentJob};
use crate::amount::Amount;
use crate::analysis::wilson;
use crate::text::Name;

/// The result of [`Roster::tournament`](crate::Roster::tournament).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tournament {
    /// The seed.
    pub seed: u64,
    /// The format.
    pub format: TournamentFormat,
    /// How many entered.
    pub entrants: usize,
    /// How many duels there were.
    pub bouts: u64,
    /// The winner, unless nobody entered or the ladder's last two fell together.
    pub winner: Option<Champion>,
    /// The winner, and then the rest by points, equals in roster order.
    pub standings: Vec<Standing>,
    /// How many times it was held, if title chances were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// Each entrant that won any of those, the likeliest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub titles: Option<Vec<TitleChance>>,
}

/// A tournament's winner.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Champion {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Its health after its last duel in a ladder or a knockout, and otherwise its starting health.
    pub health: Amount,
}

/// One entrant's record.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Duels won. In a ladder or a knockout, going on from a duel without a winner counts.
    pub wins: u32,
    /// Duels without a winner, in a round-robin or a swiss tournament.
    pub draws: u32,
    /// 1 for each win or bye, and ½ for each draw.
    pub points: f64,
}

/// One entrant's chance of winning the tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TitleChance {
    /// Its name.
    pub name: Name,
    /// Its share of the trials.
    pub p: f64,
    /// The low end of Wilson's 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
}

/// A format's counts, by place. A format without draws or byes leaves those empty.
#[derive(Default)]
pub(super) struct Scores {
    pub wins: Vec<u32>,
    pub draws: Vec<u32>,
    pub byes: Vec<u32>,
    pub bouts: u64,
    pub winner: Option<(u32, Amount)>,
    pub lineup: Lineup,
}

fn count(counts: &[u32], place: u32) -> u32 {
    counts.get(place as usize).copied().unwrap_or(0)
}

impl Scores {
    pub fn new(entrants: usize) -> Self {
        Self { wins: vec![0; entrants], ..Self::default() }
    }

    pub fn half_points(&self, place: u32) -> u64 {
        2 * u64::from(count(&self.wins, place) + count(&self.byes, place))
            + u64::from(count(&self.draws, place))
    }

    /// The first `top` places: the winner if there is one yet, and then by points.
    pub fn ranking(&self, top: usize) -> Vec<u32> {
        let winner = self.winner.map(|(place, _)| place);
        let rank = |&place: &u32| (Some(place) != winner, Reverse(self.half_points(place)), place);
        let mut places: Vec<u32> = (0..self.wins.len() as u32).collect();
        if top < places.len() {
            places.select_nth_unstable_by_key(top, rank);
            places.truncate(top);
        }
        places.sort_by_cached_key(rank);
        places
    }

    pub fn crown_leader(&mut self, field: &Field) {
        self.winner = self.ranking(1).first().map(|&place| (place, field.health(place)));
    }

    /// The roster's number for the winner.
    pub fn champion(&self) -> Option<usize> {
        self.winner.map(|(place, _)| self.lineup.entrant(place))
    }

    /// `titles` is how many trials each of the roster's entrants won.
    pub fn summarize(&self, job: &TournamentJob, titles: Option<Vec<u64>>) -> Tournament {
        let roster = job.roster;
        let standing = |place: u32| Standing {
            name: roster.name(self.lineup.entrant(place)),
            class: roster.class(self.lineup.entrant(place)),
            wins: count(&self.wins, place),
            draws: count(&self.draws, place),
            points: self.half_points(place) as f64 / 2.0,
        };
        let chances = |(titles, trials): (Vec<u64>, u64)| {
            let mut holders: Vec<_> =
                titles.into_iter().enumerate().filter(|(_, won)| *won > 0).collect();
            holders.sort_by_key(|(_, won)| Reverse(*won));
            let chance = |(entrant, won): (usize, u64)| {
                let (low, high) = wilson(won as f64, trials);
                TitleChance { name: roster.name(entrant), p: won as f64 / trials as f64, low, high }
            };
            holders.into_iter().map(chance).collect()
        };
        Tournament {
            seed: job.seed,
            format: job.format,
            entrants: roster.len(),
            bouts: self.bouts,
            winner: self.winner.map(|(place, health)| {
                let Standing { name, class, .. } = standing(place);
                Champion { name, class, health }
            }),
            standings: self.ranking(job.top).into_iter().map(standing).collect(),
            trials: job.trials,
            titles: titles.zip(job.trials).map(chances),
        }
    }
}
