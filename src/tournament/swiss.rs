//! A swiss tournament: in each round, neighbours in score duel, fresh.

use super::results::Scores;
use super::venue::{Pair, Venue};
use crate::error::Result;

pub(super) fn rounds(entrants: usize, asked: Option<u32>) -> u32 {
    asked.unwrap_or_else(|| entrants.next_power_of_two().ilog2())
}

pub(super) fn hold(venue: &mut Venue, rounds: u32) -> Result<Scores> {
    let count = venue.field.len();
    let mut scores = Scores { draws: vec![0; count], byes: vec![0; count], ..Scores::new(count) };
    for _ in 0..rounds {
        let mut ranking = scores.ranking(count);
        if count % 2 == 1
            && let Some(last) = ranking.iter().rposition(|&place| scores.byes[place as usize] == 0)
        {
            scores.byes[ranking.remove(last) as usize] += 1;
        }
        let pairs: &[Pair] = ranking.as_chunks().0;
        for (pair, decision) in pairs.iter().zip(venue.round(pairs)?) {
            match decision.winner {
                Some(corner) => scores.wins[pair[corner] as usize] += 1,
                None => pair.iter().for_each(|&place| scores.draws[place as usize] += 1),
            }
        }
    }
    scores.bouts = venue.held;
    scores.crown_leader(&venue.field);
    Ok(scores)
}
