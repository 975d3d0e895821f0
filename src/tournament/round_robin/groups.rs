//! A shortcut: one duel stands for all between two [groups](Likeness) of entrants.

use bevy_ecs::prelude::*;

use crate::base::{Error, Result};

use crate::tournament::entrants::{Draws, Place, Wins};
use crate::tournament::field::StartingField;
use crate::tournament::likeness::Likeness;
use crate::tournament::pairs::{Pair, ordered_pair, ordered_pairs};
use crate::tournament::ring::{Decision, Ring};
use crate::tournament::round::Grounds;
use crate::tournament::venue::Venue;

#[derive(Clone, Copy, Default)]
struct Record {
    wins: u32,
    draws: u32,
}

/// Fills in every record and leaves no duel to be held, or else changes nothing.
pub(super) fn settle_by_groups(
    mut entrants: Query<(&Place, &mut Wins, &mut Draws)>,
    field: Res<StartingField>,
    mut grounds: NonSendMut<Grounds>,
) {
    grounds.with_dependent_mut(|_, venue| {
        let (records, all) = (by_likeness(venue, &field), ordered_pairs(field.len()));
        (venue.held, venue.expected) = (if records.is_some() { all } else { 0 }, all);
        if let Some(records) = records {
            for (place, mut wins, mut draws) in &mut entrants {
                let record = records[place.0 as usize];
                (wins.0, draws.0) = (record.wins, record.draws);
            }
        }
    });
}

/// Each place's record. `None` if grouping is no help, or if a duel draws dice or fails; that is then
/// met again in the duel that it belongs to.
fn by_likeness(venue: &mut Venue, field: &StartingField) -> Option<Vec<Record>> {
    const MOST_TRIES: usize = 4;
    for _ in 0..MOST_TRIES {
        let likeness = Likeness::of(venue, field)?;
        let records = by_group(venue, field, &likeness).ok()?;
        if likeness.holds(venue) {
            return Some(likeness.groups.iter().map(|&group| records[group as usize]).collect());
        }
    }
    None
}

/// The record of a member of each group.
fn by_group(venue: &mut Venue, field: &StartingField, likeness: &Likeness) -> Result<Vec<Record>> {
    let Likeness { ref groups, ref examples, variety, .. } = *likeness;
    let mut sizes = vec![0; variety];
    groups.iter().for_each(|&group| sizes[group as usize] += 1);
    // A group of one never meets itself.
    let mirrors: Vec<_> = (0..variety).filter(|&group| sizes[group] > 1).collect();
    let crossings = ordered_pairs(variety);
    let pair = |_: &mut Ring, index: u64| match index.checked_sub(crossings) {
        Some(mirror) => [examples[mirrors[mirror as usize]]; 2],
        None => ordered_pair(index, variety).map(|group| examples[group as usize]),
    };
    let score = |records: &mut Vec<Record>, _, pair: Pair, decision: Decision| {
        let sides = pair.map(|place| groups[place as usize] as usize);
        let opponents = |corner: usize| sizes[sides[1 - corner]] - u32::from(pair[0] == pair[1]);
        match decision.winner {
            Some(corner) => records[sides[corner]].wins += opponents(corner),
            None => (0..2).for_each(|corner| records[sides[corner]].draws += opponents(corner)),
        }
        if decision.drawn { Err(Error::new("this duel is left to chance")) } else { Ok(()) }
    };
    (venue.held, venue.expected) = (0, crossings + mirrors.len() as u64);
    let blank = || vec![Record::default(); variety];
    let mut records = blank();
    for part in venue.hold(field, venue.expected, pair, blank, score)? {
        for (record, more) in records.iter_mut().zip(part) {
            (record.wins, record.draws) = (record.wins + more.wins, record.draws + more.draws);
        }
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::control::Control;
    use crate::{Loader, Rules};

    /// The wins of those who have these rows, and how many duels the last grouping took.
    fn settle(rows: &str) -> Option<(Vec<u32>, u64)> {
        let rules = r#"class.ox = { melee = "strength" }"#;
        let loader = Loader::new(&Rules::standard()).text("rules.toml", rules).unwrap();
        let csv = format!("name,class,health,strength,melee\n{rows}");
        let roster = loader.csv_roster("oxen.csv", csv.as_bytes()).unwrap();
        let mut venue = Venue::new(&roster, 1, false, &Control::new()).unwrap();
        let mut field = StartingField::default();
        venue.muster(&mut field, 0, false, 0).unwrap();
        let records = by_likeness(&mut venue, &field)?;
        Some((records.iter().map(|record| record.wins).collect(), venue.held))
    }

    #[test]
    fn one_duel_stands_for_all_between_two_groups() {
        // Only the last two read their strength, so the first three are alike.
        let rows = "A,ox,9,1,2\nB,ox,9,2,2\nC,ox,9,3,2\nD,ox,9,1,\nE,ox,9,9,\n";
        assert_eq!(settle(rows), Some((vec![4, 4, 4, 0, 8], 3 * 2 + 1)));
    }

    #[test]
    fn a_column_that_is_a_key_tells_groups_apart() {
        let rows = "A,ox,9,1,1\nB,ox,9,2,1\nC,ox,9,3,1\nD,ox,9,1,9\n";
        assert_eq!(settle(rows), Some((vec![2, 2, 2, 6], 2 + 1)));
    }

    #[test]
    fn no_duel_stands_for_another_where_dice_are_rolled() {
        assert_eq!(settle(&"A,ox,9,1,d4\n".repeat(5)), None);
    }
}
