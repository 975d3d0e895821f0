//! The mix of entrants that no entrant beats: a linear programme over their shares.
//!
//! Most entrants of a large field have no part in the mix. So it is solved among a few, whoever
//! beats that mix is let in, and it is solved again, until nobody does.

use foldhash::HashMap;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::base::ranked;

/// The most entrants in the programme, whose time grows with more than the cube of this.
const MOST_PLAYERS: usize = 256;

/// How many are let in at a time, at least.
const INTAKE: usize = 16;

/// A lead that is only the solver's rounding.
const TOLERANCE: f64 = 1e-6;

pub(super) struct Equilibrium {
    /// For each entrant. They add up to 1.
    pub weights: Vec<f64>,
    /// Each entrant's share against the mix. None is above a half, unless the mix needs more
    /// entrants than the programme has room for, or the solver gave up.
    pub shares: Vec<f64>,
}

/// `share(a, b)` is what `a` takes against `b`, and a half against itself.
pub(super) fn solve(count: usize, share: impl Fn(usize, usize) -> f64) -> Equilibrium {
    let lead = |a, b| share(a, b) - 0.5;
    // Those who fare alike against everyone are one player, and share its weight evenly.
    let mut alike: HashMap<Vec<u64>, usize> = HashMap::default();
    let row = |a| (0..count).map(|b| share(a, b).to_bits()).collect();
    let first_alike: Vec<usize> = (0..count).map(|a| *alike.entry(row(a)).or_insert(a)).collect();
    drop(alike);

    let mut mix: Vec<(usize, f64)> = (0..count).map(|at| (at, 1.0 / count as f64)).collect();
    let mut players: Vec<usize> = Vec::new();
    let against = |mix: &[(usize, f64)], a| mix.iter().map(|&(b, it)| it * lead(a, b)).sum::<f64>();
    loop {
        let outsiders = (0..count).filter(|&a| first_alike[a] == a && !players.contains(&a));
        let replies = outsiders.map(|a| (a, against(&mix, a)));
        let replies = replies.filter(|&(_, lead)| lead > TOLERANCE || players.is_empty());
        let replies = ranked(replies, |&(_, lead)| lead);
        let room = INTAKE.max(players.len() / 2).min(MOST_PLAYERS - players.len());
        if replies.is_empty() || room == 0 {
            break;
        }
        players.extend(replies.iter().take(room).map(|&(reply, _)| reply));
        let Some(weights) = unbeaten(&players, lead) else { break };
        mix = players.iter().copied().zip(weights).collect();
    }
    let leads: Vec<f64> = (0..count).map(|a| against(&mix, a)).collect();

    let mut weights = vec![0.0; count];
    for (player, weight) in mix {
        let twins: Vec<usize> =
            (0..count).filter(|&at| first_alike[at] == first_alike[player]).collect();
        twins.iter().for_each(|&twin| weights[twin] += weight / twins.len() as f64);
    }
    // A lead that is only rounding is none.
    let shares = leads.iter().map(|&lead| if lead.abs() < TOLERANCE { 0.5 } else { 0.5 + lead });
    Equilibrium { weights, shares: shares.collect() }
}

/// The weights of a mix of `players` over which none of them has a lead.
fn unbeaten(players: &[usize], lead: impl Fn(usize, usize) -> f64) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let weights: Vec<_> = players.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    let best_lead = problem.add_var(1.0, (-1.0, 1.0));
    for &reply in players {
        let leads = weights.iter().zip(players).map(|(&weight, &b)| (weight, lead(reply, b)));
        let terms = leads.filter(|term| term.1 != 0.0).chain([(best_lead, -1.0)]);
        problem.add_constraint(terms, ComparisonOp::Le, 0.0);
    }
    problem.add_constraint(weights.iter().map(|&weight| (weight, 1.0)), ComparisonOp::Eq, 1.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let found = weights.iter().map(|&weight| solution.var_value(weight));
    let found: Vec<f64> = found.map(|weight| if weight < 1e-9 { 0.0 } else { weight }).collect();
    let sum: f64 = found.iter().sum();
    Some(found.iter().map(|weight| weight / sum).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights<const N: usize>(shares: [[f64; N]; N]) -> [f64; N] {
        let solved = solve(N, |a, b| shares[a][b]);
        std::array::from_fn(|at| (solved.weights[at] * 1e9).round() / 1e9)
    }

    #[test]
    fn in_a_cycle_each_is_weighed_by_the_margin_between_the_other_two() {
        assert_eq!(
            weights([[0.5, 0.6, 0.2], [0.4, 0.5, 0.9], [0.8, 0.1, 0.5]]),
            [0.5, 0.375, 0.125]
        );
    }

    #[test]
    fn one_that_beats_all_is_the_whole_mix_even_if_another_has_the_higher_share() {
        assert_eq!(
            weights([[0.5, 0.51, 0.51], [0.49, 0.5, 1.0], [0.49, 0.0, 0.5]]),
            [1.0, 0.0, 0.0]
        );
    }

    #[test]
    fn twins_share_their_weight() {
        assert_eq!(weights([[0.5, 1.0, 0.5], [0.0, 0.5, 0.0], [0.5, 1.0, 0.5]]), [0.5, 0.0, 0.5]);
    }

    #[test]
    fn nobody_in_a_large_field_beats_its_mix() {
        let mut rng = fastrand::Rng::with_seed(1);
        let luck: Vec<f64> = (0..60 * 60).map(|_| rng.f64() / 2.0).collect();
        let share = |a: usize, b: usize| 0.5 + (luck[a * 60 + b] - luck[b * 60 + a]);
        let Equilibrium { weights, shares } = solve(60, share);
        let against_mix = |a| (0..60).map(|b| weights[b] * share(a, b)).sum::<f64>();
        assert!(
            (0..60).all(|a| against_mix(a) < 0.5 + TOLERANCE) && shares.iter().all(|&it| it <= 0.5)
        );
        assert!(weights.iter().filter(|&&weight| weight > 0.0).count() > INTAKE);
    }
}
