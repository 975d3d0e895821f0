//! The fights that decide one entrant's share, and no others.

use rand::Rng;

use super::battles::Battles;
use super::pool::{Pool, Team};
use super::{Plan, Sides};
use crate::base::{Diagnostic, Result};
use crate::dice::below;
use crate::tournament::matchups::Meet;

/// How one entrant's side fared against sides that lack it.
pub(in crate::tournament::matchups) struct OwnFights {
    /// Its half points in each fight.
    pub halves: Vec<u64>,
    /// The part of its fights that are like these. In the rest it is on both sides, and takes half.
    pub part: f64,
}

impl Meet<'_> {
    /// With the same seed, another roster of as many entrants has the same pairings and the same luck.
    pub(in crate::tournament::matchups) fn own_fights(
        &self,
        entrant: usize,
        count: u64,
    ) -> Result<OwnFights> {
        let ((plan, scenario), entrant) = (self.plan()?, entrant as u32);
        let field = match plan {
            Plan::Paired { mut teams, .. } if self.terms.sides == Sides::Written => {
                let own = teams.iter().position(|team| team.contains(&entrant)).unwrap_or(0);
                Field::Written(teams.remove(own), teams)
            }
            _ => Field::Drawn(self.pool()?),
        };
        let part = match field {
            Field::Written(..) => 1.0,
            Field::Drawn(pool) if pool.without_one() == 0 => {
                let problem = Diagnostic::error("every team of this size has every entrant");
                return Err(problem.hint("choose a smaller `--team-size`").into());
            }
            Field::Drawn(pool) => pool.without_one() as f64 / (pool.len() - 1) as f64,
        };
        // Its side is listed first in every other fight.
        let pairing = |number: u64, rng: &mut _| {
            let mut sides = field.sides(entrant, rng);
            sides.rotate_left(number as usize % 2);
            sides
        };
        let record = |own: &mut [u64], number: u64, _: &[Team; 2], first: u64| {
            own[number as usize] = [first, 2 - first][number as usize % 2];
        };
        let mut battles = Battles::new(self.roster, &scenario, &self.terms, count);
        Ok(OwnFights { halves: battles.fight(count, pairing, count as usize, record)?, part })
    }
}

enum Field {
    /// The entrant's team, and the others.
    Written(Team, Vec<Team>),
    Drawn(Pool),
}

impl Field {
    /// A team that has the entrant and one that lacks it, each drawn evenly.
    fn sides(&self, entrant: u32, rng: &mut impl Rng) -> [Team; 2] {
        match self {
            Self::Written(own, others) => {
                [own.clone(), others[below(rng.next_u64(), others.len() as u64) as usize].clone()]
            }
            Self::Drawn(pool) => {
                let mut teams = std::iter::repeat_with(|| pool.draw(rng));
                let own = teams.find(|team| team.contains(&entrant)).unwrap_or_default();
                let rival = Pool { entrants: pool.entrants - 1, ..*pool }.draw(rng);
                [own, rival.into_iter().map(|it| it + u32::from(it >= entrant)).collect()]
            }
        }
    }
}
