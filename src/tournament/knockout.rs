//! A knockout: neighbours duel, fresh, and the losers leave.

use super::results::Scores;
use super::venue::{Pair, Venue};
use crate::error::Result;

pub(super) fn hold(venue: &mut Venue) -> Result<Scores> {
    let mut scores = Scores::new(venue.field.len());
    let mut left: Vec<u32> = (0..venue.field.len() as u32).collect();
    // Those with a bye have come as far as the first round's winners.
    let byes = left.len().next_power_of_two() - left.len();
    scores.byes = (0..left.len()).map(|place| u32::from(place < byes)).collect();
    scores.winner = left.first().map(|&place| (place, venue.field.health(place)));

    while left.len() > 1 {
        let duellists = left.split_off(left.len().next_power_of_two() - left.len());
        let pairs: &[Pair] = duellists.as_chunks().0;
        for (pair, decision) in pairs.iter().zip(venue.round(pairs)?) {
            let place = pair[decision.survivor()];
            scores.wins[place as usize] += 1;
            scores.winner = Some((place, decision.health[decision.survivor()]));
            left.push(place);
        }
    }
    scores.bouts = venue.held;
    Ok(scores)
}
