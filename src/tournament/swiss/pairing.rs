//! Who meets whom in a round: neighbours in the ranking, with as few rematches as there can be.
//!
//! From the top down, each takes the next that it has not met. That can strand a few at the bottom
//! who have all met each other, and then the lowest pairs are reopened for them. After `r` rounds,
//! any `2r + 2` entrants can be paired without a rematch (by Dirac's theorem, since each has yet
//! to meet at least half of them), so the repair never grows with the field.

use bevy_ecs::prelude::Resource;

use super::matching;
use crate::tournament::pairs::Pair;

/// Whom each place has met. A bye is a meeting with a phantom, whose place follows the last.
#[derive(Resource)]
pub(in crate::tournament) struct History {
    /// A row of `rounds` for each place, of which the first `played` are filled.
    opponents: Vec<u32>,
    /// By place, in how many duels it has struck first.
    first_strikes: Vec<u16>,
    pub rounds: usize,
    played: usize,
    /// The duels so far between two who had already met.
    pub rematches: u64,
}

impl History {
    pub fn new(entrants: usize, rounds: usize) -> Self {
        let (opponents, first_strikes) = (vec![0; (entrants + 1) * rounds], vec![0; entrants + 1]);
        Self { opponents, first_strikes, rounds, played: 0, rematches: 0 }
    }

    /// Whether every round has been paired.
    pub fn is_full(&self) -> bool {
        self.played == self.rounds
    }

    /// Whom a place has met, the phantom included.
    pub fn opponents(&self, place: u32) -> &[u32] {
        &self.opponents[place as usize * self.rounds..][..self.played]
    }

    /// The next round's duels from the top down, and who has the bye. That is the lowest who has had
    /// none, unless giving it to another avoids a rematch.
    pub fn pair_off(&mut self, ranking: &[u32]) -> (Vec<Pair>, Option<u32>) {
        let phantom = ranking.len() as u32;
        let place = |rank: u32| ranking.get(rank as usize).copied().unwrap_or(phantom);
        let are_strangers = |[a, b]: Pair| !self.opponents(place(a)).contains(&place(b));
        let bye = (phantom % 2 == 1)
            .then(|| (0..phantom).rfind(|&rank| are_strangers([rank, phantom])))
            .flatten();

        let mut draft = Draft::default();
        for rank in (0..phantom).filter(|&rank| Some(rank) != bye) {
            draft.add(rank, are_strangers);
        }
        draft.repair(self.played + 1, are_strangers);
        if let Some(rank) = bye {
            draft.pairs.push([rank, phantom]);
            draft.repair(self.played + 1, are_strangers);
        }
        let Draft { mut pairs, waiting } = draft;
        self.rematches += waiting.len() as u64 / 2;
        pairs.extend(waiting.as_chunks::<2>().0);
        pairs.sort();

        for pair in &mut pairs {
            let [higher, lower] = [place(pair[0]), place(pair[1])];
            self.opponents[higher as usize * self.rounds + self.played] = lower;
            self.opponents[lower as usize * self.rounds + self.played] = higher;
            *pair = [higher, lower];
        }
        self.played += 1;
        let bye = pairs.iter().rposition(|pair| pair[1] == phantom).map(|at| pairs.remove(at)[0]);
        pairs.iter_mut().for_each(|pair| self.give_first_strike(pair));
        (pairs, bye)
    }

    /// Whoever has had it less often strikes first, or else the higher ranked.
    fn give_first_strike(&mut self, pair: &mut Pair) {
        if self.first_strikes[pair[1] as usize] < self.first_strikes[pair[0] as usize] {
            pair.reverse();
        }
        self.first_strikes[pair[0] as usize] += 1;
    }
}

/// A round that is being paired, by rank.
#[derive(Default)]
struct Draft {
    pairs: Vec<Pair>,
    /// Those without an opponent, from the top down. They have all met each other.
    waiting: Vec<u32>,
}

impl Draft {
    fn add(&mut self, rank: u32, are_strangers: impl Fn(Pair) -> bool) {
        match self.waiting.iter().position(|&higher| are_strangers([higher, rank])) {
            Some(at) => self.pairs.push([self.waiting.remove(at), rank]),
            None => self.waiting.push(rank),
        }
    }

    /// Finds opponents for as many of the waiting as it can, by changing the last `depth` pairs.
    fn repair(&mut self, depth: usize, are_strangers: impl Fn(Pair) -> bool) {
        if self.waiting.is_empty() {
            return;
        }
        let reopened = self.pairs.split_off(self.pairs.len().saturating_sub(depth));
        let mut ranks = [reopened.as_flattened(), &self.waiting].concat();
        // The search tries vertices in order, and those nearest the stranded should come first.
        ranks.sort_by(|a, b| b.cmp(a));
        let mut mates = vec![None; ranks.len()];
        for pair in reopened {
            let [a, b] = pair.map(|rank| ranks.partition_point(|&lower| lower > rank));
            (mates[a], mates[b]) = (Some(b), Some(a));
        }
        matching::enlarge(&mut mates, |a, b| are_strangers([ranks[a], ranks[b]]));

        self.waiting.clear();
        for (&rank, mate) in ranks.iter().zip(mates).rev() {
            match mate.map(|mate| ranks[mate]) {
                Some(other) => self.pairs.extend((rank < other).then_some([rank, other])),
                None => self.waiting.push(rank),
            }
        }
    }
}
