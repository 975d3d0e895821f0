//! One fighter's part in what two teams declare at once.

use super::guess::Guess;
use crate::engine::Bout;
use crate::play::solver::equilibrium::{Matrix, Mix};

pub(crate) struct Share {
    guess: Guess,
    side: usize,
    /// The choices of its side that agree with what its team-mates have answered, each with the
    /// move that it means for this fighter.
    fitting: Vec<(usize, usize)>,
}

impl Share {
    /// That of whoever is `asked`, if the solver, which has it as `solved`, sees a guess there.
    pub(super) fn of(solved: &Bout, asked: &Bout) -> Option<Self> {
        let (_, guess) = Guess::as_solved(solved)?;
        let side = guess.side_of(asked.position.next_to_declare()?);
        Some(Self { fitting: guess.fitting(asked), guess, side })
    }

    /// Each side's own mix, from that of the pairs.
    fn mixes(&self, pairs: &Mix) -> [Vec<f64>; 2] {
        let mut mixes = [0, 1].map(|side| vec![0.0; self.guess.choices(side)]);
        for &(pair, p) in pairs {
            mixes.iter_mut().zip(self.guess.split(pair)).for_each(|(mix, choice)| mix[choice] += p);
        }
        mixes
    }

    /// The weight of each of its moves. They are even if a team-mate has left the mix.
    pub fn mix(&self, pairs: &Mix) -> Mix {
        let own = &self.mixes(pairs)[self.side];
        let is_followed = self.fitting.iter().any(|&(choice, _)| own[choice] > 0.0);
        let weights =
            self.by_move(0.0, |sum, choice| sum + if is_followed { own[choice] } else { 1.0 });
        (0..).zip(weights).filter(|one| one.1 > 0.0).collect()
    }

    /// What each of its moves is worth against the enemy's mix, from what each pair is to the rows.
    pub fn worths(&self, pairs: &Mix, worths: &[f64]) -> Vec<f64> {
        let payoffs = Matrix { cells: worths.to_vec(), columns: self.guess.choices(1) };
        let (replies, sign) =
            (payoffs.replies(self.side, &self.mixes(pairs)), [1.0, -1.0][self.side]);
        self.by_move(f64::MIN, |best, choice| best.max(sign * replies[choice]))
    }

    fn by_move(&self, start: f64, add: impl Fn(f64, usize) -> f64) -> Vec<f64> {
        let mut totals = vec![start; self.fitting.iter().map(|one| one.1 + 1).max().unwrap_or(0)];
        self.fitting.iter().for_each(|&(choice, at)| totals[at] = add(totals[at], choice));
        totals
    }
}
