//! What each member is worth: the mean share of the teams that have it.
//!
//! Those teams take exactly half of their battles with each other. So only their battles against
//! teams that lack the member tell anything, and only those are counted.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::battles::Battles;
use super::pool::{Pool, Team};
use crate::analysis::{Estimate, wilson};
use crate::base::{Name, Result};
use crate::scenario::Roster;
use crate::tournament::matchups::Tally;

/// How the teams fare that have one member.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MemberShare {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// The mean share of the teams that have it.
    pub p: f64,
    /// The low end of the 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// How much higher that is than the mean share of the teams that lack it.
    pub adds: f64,
    /// Whether it is clearly outside the expected range.
    pub outside: bool,
}

impl MemberShare {
    pub(super) fn estimate(&self) -> Estimate {
        Estimate { value: self.p, low: self.low, high: self.high }
    }
}

/// How the teams that have a member fared against those that lack it.
struct Record {
    halves: u64,
    battles: u64,
    /// How many teams lack it, and how many there are in all.
    lacking: u64,
    teams: u64,
}

impl Record {
    fn share(&self, roster: &Roster, entrant: usize) -> MemberShare {
        let (lacking, teams) = (self.lacking as f64, self.teams as f64);
        let overall = |against_those: f64| 0.5 + (against_those - 0.5) * lacking / (teams - 1.0);
        let won = self.halves as f64 / 2.0;
        let share = if self.battles == 0 { 0.5 } else { won / self.battles as f64 };
        let (low, high) = wilson(won, self.battles);
        MemberShare {
            name: roster.name(entrant),
            class: roster.class(entrant),
            p: overall(share),
            low: overall(low),
            high: overall(high),
            adds: (share - 0.5) * teams / (teams - 1.0),
            outside: false,
        }
    }
}

/// From a round-robin of all the teams. Entrants for whom `member` is equal count as one.
pub(super) fn of_round_robin<M: std::hash::Hash + Eq>(
    roster: &Roster,
    teams: &[Team],
    tally: &Tally,
    member: impl Fn(usize) -> M,
) -> Vec<MemberShare> {
    let mut places: Vec<(usize, usize)> = Vec::new();
    for (at, team) in teams.iter().enumerate() {
        places.extend(team.iter().map(|&entrant| (entrant as usize, at)));
    }
    places.sort_unstable();
    let mut members: IndexMap<M, (usize, Vec<bool>)> = IndexMap::new();
    for (entrant, team) in places {
        let new = || (entrant, vec![false; teams.len()]);
        members.entry(member(entrant)).or_insert_with(new).1[team] = true;
    }
    let share = |(entrant, has): (usize, Vec<bool>)| {
        let (with, without): (Vec<usize>, Vec<usize>) = (0..teams.len()).partition(|&at| has[at]);
        let pairs = with.iter().flat_map(|&a| without.iter().map(move |&b| (a, b)));
        let record = Record {
            halves: pairs.flat_map(|(a, b)| tally.halves(a, b)).sum(),
            battles: 2 * tally.trials * (with.len() * without.len()) as u64,
            lacking: without.len() as u64,
            teams: teams.len() as u64,
        };
        record.share(roster, entrant)
    };
    members.into_values().map(share).collect()
}

/// From `count` battles between teams that are drawn evenly.
pub(super) fn of_survey(
    roster: &Roster,
    pool: Pool,
    battles: &mut Battles,
    count: u64,
) -> Result<Vec<MemberShare>> {
    let pairing = |_, rng: &mut _| {
        let team = pool.draw(rng);
        [pool.draw_rival(&team, rng), team]
    };
    let record = |sums: &mut [u64], _, [first, second]: &[Team; 2], halves: u64| {
        for (team, rival, halves) in [(first, second, halves), (second, first, 2 - halves)] {
            for (at, member) in team.iter().enumerate() {
                if !rival.contains(member) && !team[..at].contains(member) {
                    sums[2 * *member as usize] += halves;
                    sums[2 * *member as usize + 1] += 1;
                }
            }
        }
    };
    let sums = battles.fight(count, pairing, 2 * pool.entrants, record)?;
    let (lacking, teams) = (pool.without_one(), pool.len());
    let share = |(entrant, sums): (usize, &[u64])| {
        Record { halves: sums[0], battles: sums[1], lacking, teams }.share(roster, entrant)
    };
    Ok(sums.chunks(2).enumerate().map(share).collect())
}
