//! A shortcut. In a large field the same two [groups](Likeness) meet again and again, and if their
//! first duel left nothing to chance, it decides all the later ones.

use bevy_ecs::prelude::*;

use crate::tournament::field::StartingField;
use crate::tournament::likeness::Likeness;
use crate::tournament::pairs::Pair;
use crate::tournament::ring::Decision;
use crate::tournament::round::{Grounds, Round};
use crate::tournament::venue::Venue;

/// In a smaller field, grouping takes about as long as the duels that it spares.
const FEWEST_ENTRANTS: usize = 1_000;

/// The most pairs of groups: for each entrant, and in all.
const PAIRS_EACH: usize = 64;
const MOST_PAIRS: usize = 1 << 26;

/// It has no table once that has proved to be of no use.
#[derive(Resource, Default)]
pub(super) struct Precedents(Option<Table>);

struct Table {
    likeness: Likeness,
    /// For each ordered pair of groups.
    precedents: Vec<Precedent>,
}

#[derive(Clone, Copy, PartialEq)]
enum Precedent {
    Unknown,
    Drawn,
    WonByFirst,
    WonBySecond,
}

pub(super) fn begin(
    mut precedents: ResMut<Precedents>,
    field: Res<StartingField>,
    mut grounds: NonSendMut<Grounds>,
) {
    precedents.0 = grounds.with_dependent_mut(|roster, venue| {
        let pays = field.len() >= FEWEST_ENTRANTS || roster.ruleset.forces_shortcuts;
        pays.then(|| Table::new(venue, &field))?
    });
}

/// Decides all the duels of the round, or none. A decision has only its winner.
pub(super) fn follow(
    mut precedents: ResMut<Precedents>,
    mut round: ResMut<Round>,
    field: Res<StartingField>,
    mut grounds: NonSendMut<Grounds>,
) {
    grounds.with_dependent_mut(|_, venue| {
        let held = venue.held;
        while let Some(table) = &mut precedents.0 {
            let decisions = table.decide(venue, &field, &round.pairs);
            venue.held = held;
            match decisions {
                Some(decisions) if table.likeness.holds(venue) => {
                    venue.held += decisions.len() as u64;
                    return round.decisions = decisions;
                }
                Some(_) => precedents.0 = Table::new(venue, &field),
                None => precedents.0 = None,
            }
        }
    });
}

impl Table {
    fn new(venue: &mut Venue, field: &StartingField) -> Option<Self> {
        let likeness = Likeness::of(venue, field)?;
        let pairs = likeness.variety.saturating_mul(likeness.variety);
        (pairs <= MOST_PAIRS.min(PAIRS_EACH * field.len()))
            .then(|| Self { likeness, precedents: vec![Precedent::Unknown; pairs] })
    }

    /// Holds the duels that have no precedent. `None` if one draws dice or fails.
    fn decide(
        &mut self,
        venue: &mut Venue,
        field: &StartingField,
        pairs: &[Pair],
    ) -> Option<Vec<Decision>> {
        let Self { likeness: Likeness { groups, examples, variety, .. }, precedents } = self;
        let group = |place: u32| groups[place as usize] as usize;
        let cells: Vec<_> = pairs.iter().map(|&[a, b]| group(a) * *variety + group(b)).collect();

        let mut new = cells.clone();
        new.retain(|&cell| precedents[cell] == Precedent::Unknown);
        new.sort_unstable();
        new.dedup();
        let duels = new.iter().map(|cell| [examples[cell / *variety], examples[cell % *variety]]);
        let mut decisions = Vec::new();
        venue.hold_round(field, &Vec::from_iter(duels), &mut decisions).ok()?;
        for (cell, decision) in new.into_iter().zip(decisions) {
            precedents[cell] = match decision.winner {
                _ if decision.drawn => return None,
                None => Precedent::Drawn,
                Some(0) => Precedent::WonByFirst,
                Some(_) => Precedent::WonBySecond,
            };
        }

        let winner = |cell: usize| match precedents[cell] {
            Precedent::WonByFirst => Some(0),
            Precedent::WonBySecond => Some(1),
            Precedent::Drawn | Precedent::Unknown => None,
        };
        let decision = |cell| Decision { winner: winner(cell), ..Decision::default() };
        Some(cells.into_iter().map(decision).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::control::Control;
    use crate::{Loader, Rules};

    /// The winners of a round among eight of two kinds, and how many duels that took.
    fn decide(melee: &str) -> Option<(Vec<Option<usize>>, u64)> {
        let rows = format!("Ox,9,{melee}\nHen,2,1\n").repeat(4);
        let csv = format!("name,health,melee\n{rows}");
        let roster =
            Loader::new(&Rules::standard()).csv_roster("yard.csv", csv.as_bytes()).unwrap();
        let mut venue = Venue::new(&roster, 1, false, &Control::new()).unwrap();
        let mut field = StartingField::default();
        venue.muster(&mut field, 0, false, 0).unwrap();
        let pairs = [[0, 1], [2, 3], [5, 4], [6, 7]];
        let decisions = Table::new(&mut venue, &field)?.decide(&mut venue, &field, &pairs)?;
        Some((decisions.iter().map(|decision| decision.winner).collect(), venue.held))
    }

    #[test]
    fn two_groups_duel_once_in_each_seating_unless_they_roll() {
        assert_eq!(decide("2"), Some((vec![Some(0), Some(0), Some(1), Some(0)], 2)));
        assert_eq!(decide("d4"), None);
    }
}
