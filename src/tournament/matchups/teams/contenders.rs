//! Finds the teams that matter, where there are too many for each to meet every other.
//!
//! A race tries many candidates a little, and spends the rest of its battles on the better half,
//! again and again. The first races look for the teams that do best against the whole field. The
//! later ones look for those that beat the equilibrium of the contenders so far, which the field's
//! favourites may well miss. Each race's candidates are variations of the last one's winners.

use indexmap::IndexSet;
use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use super::battles::Battles;
use super::pool::{Pool, Team};
use crate::base::{Result, sorted_by_key};
use crate::dice::below;
use crate::tournament::matchups::equilibrium;

/// How many teams start a race.
const CANDIDATES: usize = 1_024;

/// How many races are against the field, and how many teams each keeps.
const FIELD_RACES: u64 = 4;
const FAVOURITES: usize = 16;

/// The same for the races against the equilibrium.
const REPLY_RACES: u64 = 4;
const REPLIES: usize = 4;

pub(super) const MOST_CONTENDERS: usize = FAVOURITES + REPLY_RACES as usize * REPLIES;

pub(super) struct Search<'s, 'b> {
    pub battles: &'s mut Battles<'b>,
    pub pool: Pool,
    /// How many battles each pair of the contenders will have in each seating. All effort is in
    /// proportion to it.
    pub trials: u64,
    /// The entrants, those who add most to a team first.
    pub ranking: Vec<u32>,
}

/// How many battles each of so many teams has in a heat: an even number, for the two seatings.
fn heat(teams: usize, trials: u64) -> u64 {
    2 * (16 * trials).div_ceil(teams as u64)
}

/// The trials for each pair in the round-robins that only steer the search.
fn rough(trials: u64) -> u64 {
    trials.div_ceil(8)
}

/// How many battles a search takes, at most.
pub(super) fn most_battles(trials: u64) -> u64 {
    let race = |kept: usize| -> u64 {
        let sizes = std::iter::successors(Some(CANDIDATES), |size| Some(size / 2));
        sizes
            .take_while(|&size| size > kept)
            .map(|size| size as u64 * (heat(size, trials) + 2))
            .sum()
    };
    let round_robin = MOST_CONTENDERS.pow(2) as u64 * rough(trials);
    FIELD_RACES * race(FAVOURITES) + REPLY_RACES * (race(REPLIES) + round_robin)
}

impl Search<'_, '_> {
    /// The contenders, in the roster's order.
    pub fn run(mut self) -> Result<Vec<Team>> {
        let (pool, mut contenders) = (self.pool, Vec::new());
        for _ in 0..FIELD_RACES {
            let candidates = self.candidates(&contenders);
            contenders =
                self.race(candidates, FAVOURITES, |team, rng| pool.draw_rival(team, rng))?;
        }
        for _ in 0..REPLY_RACES {
            let mix = self.mix(&contenders)?;
            let mut candidates = self.candidates(&contenders);
            candidates.retain(|team| !contenders.contains(team));
            let rival = |_: &Team, rng: &mut Xoshiro256PlusPlus| {
                mix[below(rng.next_u64(), mix.len() as u64) as usize].clone()
            };
            contenders.extend(self.race(candidates, REPLIES, rival)?);
        }
        contenders.sort_unstable();
        Ok(contenders)
    }

    /// Every team if a race has room for all. Otherwise `parents`, variations of them, and strangers.
    fn candidates(&mut self, parents: &[Team]) -> Vec<Team> {
        if self.pool.len() <= CANDIDATES as u64 {
            return self.pool.all();
        }
        let rng = &mut self.battles.rng();
        let mut candidates: IndexSet<Team> = parents.iter().cloned().collect();
        for attempt in 0..4 * CANDIDATES {
            let (mut team, changes) = match parents.get(attempt / 4 % parents.len().max(1)) {
                Some(parent) if attempt % 4 > 0 => (parent.clone(), 1 + attempt % 4 / 3),
                _ => (self.pool.draw(rng), self.pool.size),
            };
            for _ in 0..changes {
                // Anyone may come in, but the better of two ranks is taken.
                let ranks = [(); 2].map(|()| below(rng.next_u64(), self.ranking.len() as u64));
                team =
                    self.pool.exchange(&team, self.ranking[ranks[0].min(ranks[1]) as usize], rng);
            }
            candidates.insert(team);
        }
        candidates.into_iter().take(CANDIDATES).collect()
    }

    /// The `kept` teams that do best against what `rival` draws.
    fn race(
        &mut self,
        mut teams: Vec<Team>,
        kept: usize,
        rival: impl Fn(&Team, &mut Xoshiro256PlusPlus) -> Team + Sync,
    ) -> Result<Vec<Team>> {
        let mut scores = vec![0; teams.len()];
        while teams.len() > kept {
            let scored = self.battles.against(&teams, heat(teams.len(), self.trials), &rival)?;
            let totals = scores.iter().zip(scored).map(|(earlier, more)| earlier + more);
            let mut ranked =
                sorted_by_key(totals.zip(teams), |(score, _)| std::cmp::Reverse(*score));
            ranked.truncate(kept.max(ranked.len() / 2));
            (scores, teams) = ranked.into_iter().unzip();
        }
        Ok(teams)
    }

    /// About a hundred teams, among which each contender is as frequent as in their equilibrium.
    fn mix(&mut self, contenders: &[Team]) -> Result<Vec<Team>> {
        let tally = self.battles.round_robin(contenders, rough(self.trials))?;
        let weights = equilibrium::solve(tally.count, |a, b| tally.share(a, b)).weights;
        let copies = |(team, weight): (&Team, f64)| vec![team.clone(); (weight * 100.0) as usize];
        Ok(contenders.iter().zip(weights).flat_map(copies).collect())
    }
}
