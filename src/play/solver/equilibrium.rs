//! The best mixes in a game where two choose at once, and what one gains the other loses.

/// The answers to a decision, each with how likely it is.
pub(crate) type Mix = smallvec::SmallVec<[(u32, f64); 1]>;

/// What each pair of choices is worth to the side that picks the row.
pub(crate) struct Matrix {
    /// Row by row.
    pub cells: Vec<f64>,
    pub columns: usize,
}

/// How likely each row is to be picked, and each column.
pub(crate) type Mixes = [Vec<f64>; 2];

/// Less than this share of the payoffs' range is rounding.
const SLIGHT: f64 = 1e-12;

impl Matrix {
    fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.cells.chunks(self.columns)
    }

    /// The mean payoff.
    pub fn value(&self, mixes: &Mixes) -> f64 {
        self.replies(0, mixes).iter().zip(&mixes[0]).map(|(worth, p)| worth * p).sum()
    }

    /// The mean payoff of each of one side's choices, against the other's mix.
    pub fn replies(&self, side: usize, [rows, columns]: &Mixes) -> Vec<f64> {
        let of_row = |row: &[f64]| row.iter().zip(columns).map(|(cell, p)| cell * p).sum();
        let of_column = |at: usize| self.rows().zip(rows).map(|(row, p)| row[at] * p).sum();
        match side {
            0 => self.rows().map(of_row).collect(),
            _ => (0..self.columns).map(of_column).collect(),
        }
    }

    /// The mixes with which a side makes sure of the equilibrium: each single choice that does, or
    /// else its part of `mixes`.
    pub fn sure_mixes(&self, side: usize, mixes: &Mixes) -> Vec<Vec<f64>> {
        let (value, count) = (self.value(mixes), mixes[side].len());
        let slack = value.abs() * SLIGHT + 1e-300;
        let is_sure = |&at: &usize| match side {
            0 => self.cells[at * self.columns..][..self.columns]
                .iter()
                .all(|&it| it >= value - slack),
            _ => self.rows().all(|row| row[at] <= value + slack),
        };
        let only = |at| (0..count).map(|other| f64::from(other == at)).collect();
        let single: Vec<_> = (0..count).filter(is_sure).map(only).collect();
        if single.is_empty() { vec![mixes[side].clone()] } else { single }
    }

    /// Mixes that neither side can gain by leaving, from the simplex method with Bland's rule.
    /// microlp, which `balance` uses, stops at a tolerance far wider than exact odds allow.
    pub fn equilibrium(&self) -> Mixes {
        let (rows, columns) = (self.cells.len() / self.columns, self.columns);
        let low = self.cells.iter().copied().fold(f64::MAX, f64::min);
        let range = self.cells.iter().map(|cell| cell - low).fold(f64::MIN_POSITIVE, f64::max);
        // With payoffs from 1 to 2, the columns' weights are made as large as no row's passes 1.
        let scaled =
            |row: &[f64]| row.iter().map(|it| 1.0 + (it - low) / range).chain([1.0]).collect();
        let mut tableau: Vec<Vec<f64>> = self.rows().map(scaled).collect();
        tableau.push(std::iter::repeat_n(-1.0, columns).chain([0.0]).collect());
        // The variables that head its columns and its rows. The game's columns are numbered first.
        let mut across = Vec::from_iter(0..columns);
        let mut down = Vec::from_iter(columns..columns + rows);
        // The rule cannot go round in a circle, but rounding might.
        for _ in 0..100 * (rows + columns) {
            let gains = (0..columns).filter(|&at| tableau[rows][at] < -SLIGHT);
            let Some(column) = gains.min_by_key(|&at| across[at]) else { break };
            let room = |at: usize| tableau[at][columns] / tableau[at][column];
            let limits = (0..rows).filter(|&at| tableau[at][column] > 1e3 * SLIGHT);
            let tightest =
                |&a: &usize, &b: &usize| room(a).total_cmp(&room(b)).then(down[a].cmp(&down[b]));
            let Some(row) = limits.min_by(tightest) else { break };
            pivot(&mut tableau, row, column);
            std::mem::swap(&mut across[column], &mut down[row]);
        }
        let mut weights = vec![0.0; columns + rows];
        (0..rows)
            .filter(|&at| down[at] < columns)
            .for_each(|at| weights[down[at]] = tableau[at][columns]);
        (0..columns)
            .filter(|&at| across[at] >= columns)
            .for_each(|at| weights[across[at]] = tableau[rows][at]);
        [&weights[columns..], &weights[..columns]].map(|weights| {
            let weights = weights.iter().map(|&weight| if weight > SLIGHT { weight } else { 0.0 });
            let total: f64 = weights.clone().sum();
            weights.map(|weight| weight / total).collect()
        })
    }
}

/// Exchanges the variable of a row with that of a column.
fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let mut own = std::mem::take(&mut tableau[row]);
    let divisor = std::mem::replace(&mut own[column], 1.0);
    own.iter_mut().for_each(|cell| *cell /= divisor);
    for other in tableau.iter_mut().filter(|other| !other.is_empty()) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&own).for_each(|(cell, own)| *cell -= factor * own);
    }
    tableau[row] = own;
}

#[cfg(test)]
mod tests {
    use super::Matrix;

    #[test]
    fn no_single_choice_gains_against_the_mixes() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..2_000 {
            let (rows, columns, levels) = (rng.usize(1..8), rng.usize(1..8), rng.i32(1..9));
            let cells = (0..rows * columns).map(|_| rng.i32(-levels..levels).into()).collect();
            let matrix = Matrix { cells, columns };
            let mixes = matrix.equilibrium();
            let value = matrix.value(&mixes);
            assert!(mixes.iter().all(|mix| (mix.iter().sum::<f64>() - 1.0).abs() < 1e-12));
            assert!(matrix.replies(0, &mixes).iter().all(|&worth| worth < value + 1e-9));
            assert!(matrix.replies(1, &mixes).iter().all(|&worth| worth > value - 1e-9));
        }
    }
}
