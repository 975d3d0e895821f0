//! The ladder: the two with the most health duel, and the winner keeps its wounds.
//!
//! Each duel depends on the one before, but seldom in fact: a winner is usually too hurt to be
//! next. So the top pairs are all fought at once, on the guess that it will be so, and their results
//! are accepted in order for as long as the guess holds. The rest go back as they were.

use std::collections::BTreeMap;

use super::results::Scores;
use super::ring::Hand;
use super::venue::{Pair, Venue, narrate};
use crate::amount::Amount;
use crate::engine::Card;
use crate::error::Result;

/// The most duels that are fought on a guess.
pub(super) const WIDEST: usize = 64;

/// Places by health. Among equals, the last to join is the first out.
#[derive(Default)]
struct Queue(BTreeMap<Amount, Vec<u32>>);

impl Queue {
    #[inline]
    fn push(&mut self, (health, place): (Amount, u32)) {
        self.0.entry(health).or_default().push(place);
    }

    #[inline]
    fn pop(&mut self) -> Option<(Amount, u32)> {
        loop {
            // An emptied bucket stays until the next pop, since a winner often goes straight back.
            let mut top = self.0.last_entry()?;
            match top.get_mut().pop() {
                Some(place) => return Some((*top.key(), place)),
                None => top.remove(),
            };
        }
    }
}

pub(super) fn hold(venue: &mut Venue, widest: usize) -> Result<Scores> {
    let Venue { rings: [ring, ..], field, narrator, draw, .. } = venue else {
        return Ok(Scores::default());
    };
    let mut scores = Scores::new(field.len());
    let (mut queue, mut left) = (Queue::default(), field.len());
    (0..left as u32).for_each(|place| queue.push((field.health(place), place)));
    // The card of each who has won a duel.
    let mut wounded: Vec<Card> = vec![Card::new(); left];

    let (mut batch, mut streak) = (Vec::new(), 0);
    while left > 1 {
        batch.clear();
        for lane in 0..(streak / 4).clamp(1, widest.min(ring.lanes()).min(left / 2)) {
            let Some((second, first)) = queue.pop().zip(queue.pop()) else { break };
            let hands = [first.1, second.1].map(|place| match &wounded[place as usize] {
                card if card.is_empty() => field.hand(place),
                card => Hand { card, ..field.hand(place) },
            });
            draw.open(ring, lane, scores.bouts + lane as u64, hands);
            batch.push([first, second]);
        }
        match narrator {
            Some(tell) => narrate(ring, field, batch[0].map(|(_, place)| place), tell)?,
            None => ring.fight(batch.len()),
        }

        let mut winners = smallvec::SmallVec::<[(Amount, u32); WIDEST]>::new();
        let (mut accepted, mut healthiest) = (0, Amount::ZERO);
        while let Some(&[first, second]) =
            batch.get(accepted).filter(|[first, _]| healthiest < first.0)
        {
            let pair: Pair = [first.1, second.1];
            let decision = draw.decision(ring, accepted, scores.bouts, field, pair)?;
            let (corner, place) = (decision.survivor(), pair[decision.survivor()]);
            let health = decision.health[corner];
            if health > Amount::ZERO {
                wounded[place as usize].clear();
                ring.save(accepted, corner, &mut wounded[place as usize]);
                scores.wins[place as usize] += 1;
                winners.push((health, place));
                healthiest = healthiest.max(health);
            }
            left -= if health > Amount::ZERO { 1 } else { 2 };
            scores.bouts += 1;
            accepted += 1;
        }
        batch[accepted..].iter().rev().flatten().for_each(|&entry| queue.push(entry));
        winners.into_iter().for_each(|winner| queue.push(winner));

        // The guess would have held for one more pair if nobody came back as healthy as the last.
        let held = accepted == batch.len() && healthiest < batch[accepted - 1][0].0;
        streak = if held { streak + accepted } else { 0 };
        if scores.bouts % 1_024 < accepted as u64 {
            venue.control.report(scores.bouts, venue.expected);
        }
    }
    scores.winner = queue.pop().map(|(health, place)| (place, health));
    Ok(scores)
}
