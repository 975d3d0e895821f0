//! A shortcut. Entrants who differ only in stats that no duel reads fare alike, as long as nothing is
//! left to chance. So one duel can stand for all between two such groups.

use bevy_ecs::prelude::*;
use indexmap::IndexSet;

use crate::base::error::{Error, Result};
use crate::formula::Stat;
use crate::tournament::entrants::{Draws, Place, Wins};
use crate::tournament::field::StartingField;
use crate::tournament::pairs::{Pair, ordered_pair, ordered_pairs};
use crate::tournament::ring::{CORNERS, Decision, Entrant, Ring};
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

/// Which stats are read is found by trial: the entrants are grouped by those known so far, and
/// grouped again if the duels turn out to read more. `None` if grouping is no help, or if a duel
/// draws or fails; that is then met again in the duel that it belongs to.
fn by_likeness(venue: &mut Venue, field: &StartingField) -> Option<Vec<Record>> {
    const MOST_TRIES: usize = 4;
    let scenario = venue.ring().runner.scenario;
    // One who plans looks at everything.
    let plans = scenario.templates.iter().any(|it| it.sheet.policy.waits());
    if venue.is_narrated || scenario.ruleset.is_reference || plans {
        return None;
    }
    let playbook = scenario.playbook().ok()?;
    let mut read = playbook.consulted();
    for _ in 0..MOST_TRIES {
        let (members, variety) = group(field, venue.ring(), &read);
        if variety * 10 >= members.len() * 9 {
            break;
        }
        let records = by_group(venue, field, &members, variety).ok()?;
        let known = std::mem::replace(&mut read, playbook.consulted());
        if read == known {
            return Some(members.iter().map(|&group| records[group as usize]).collect());
        }
    }
    None
}

/// Each place's group, and how many groups there are, when entrants are told apart only by the
/// stats whose bits `read` has for their mould.
fn group(field: &StartingField, ring: &mut Ring, read: &[u64]) -> (Vec<u32>, usize) {
    let reduce = |entrant: &Entrant| {
        ring.load(0, entrant);
        let stats = (0..ring.runner.arena.bout().width as u16).map(Stat);
        let unread = stats.filter(|stat| stat.bit() & read[entrant.mould as usize] == 0);
        unread.for_each(|stat| ring.runner.arena.fight().set_stat(CORNERS[0], stat, 0.0));
        ring.entrant(0)
    };
    let likenesses: Vec<Entrant> = field.states().map(reduce).collect();

    // In order, so that each duel is much like the last: the processor then guesses its branches.
    let mut groups: IndexSet<_, foldhash::fast::RandomState> = likenesses.iter().collect();
    groups.sort_by_key(|group| (group.mould, group.state.health.current()));
    let likeness = |place| &likenesses[field.starter(place) as usize];
    let group = |place| groups.get_index_of(&likeness(place)).unwrap_or(0) as u32;
    ((0..field.len() as u32).map(group).collect(), groups.len())
}

/// The record of a member of each group. `members` has each place's group, numbered below `variety`.
fn by_group(
    venue: &mut Venue,
    field: &StartingField,
    members: &[u32],
    variety: usize,
) -> Result<Vec<Record>> {
    // One place that is in each group, and how many are.
    let mut groups = vec![(0, 0); variety];
    for (place, &group) in (0..).zip(members) {
        groups[group as usize] = (place, groups[group as usize].1 + 1);
    }

    // A group of one never meets itself.
    let mirrors: Vec<u32> = groups.iter().filter(|it| it.1 > 1).map(|it| it.0).collect();
    let crossings = ordered_pairs(variety);
    let pair = |index: u64| match index.checked_sub(crossings) {
        Some(mirror) => [mirrors[mirror as usize]; 2],
        None => ordered_pair(index, variety).map(|group| groups[group as usize].0),
    };
    let score = |records: &mut Vec<Record>, _, pair: Pair, decision: Decision| {
        let sides = pair.map(|place| members[place as usize] as usize);
        let opponents = |corner: usize| groups[sides[1 - corner]].1 - u32::from(pair[0] == pair[1]);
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
    fn no_duel_stands_for_another_where_dice_are_rolled() {
        assert_eq!(settle(&"A,ox,9,1,d4\n".repeat(5)), None);
    }
}
