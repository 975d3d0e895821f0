//! A round-robin: every ordered pair duels once, fresh.

use super::results::Scores;
use super::ring::Decision;
use super::venue::{Pair, Venue};
use crate::error::{Error, Result};

/// Wins and draws, by place.
type Table = Vec<[u32; 2]>;

pub(super) fn hold(venue: &mut Venue) -> Result<Scores> {
    let count = venue.field.len() as u64;
    let bouts = count * count.saturating_sub(1);
    let alike = venue.narrator.is_none() && venue.field.variety() < venue.field.len() * 9 / 10;
    let table = match alike.then(|| by_starter(venue)) {
        Some(Ok(table)) => table,
        // Chance, or a fault, is met again below in the duel that it belongs to.
        Some(Err(_)) | None => {
            (venue.held, venue.expected) = (0, bouts);
            by_place(venue, bouts)?
        }
    };
    let (wins, draws) = table.into_iter().map(<(u32, u32)>::from).unzip();
    let mut scores = Scores { wins, draws, bouts, ..Scores::default() };
    scores.crown_leader(&venue.field);
    Ok(scores)
}

fn by_place(venue: &mut Venue, bouts: u64) -> Result<Table> {
    let count = venue.field.len();
    let pair = |index| ordered_pair(index, count);
    let record = |table: &mut Table, _, pair: Pair, decision| {
        score(table, pair.map(|place| place as usize), decision, [1, 1]);
        Ok(())
    };
    Ok(sum(venue.hold(bouts, pair, || vec![[0; 2]; count], record)?))
}

/// Entrants who start alike fare alike in a duel that leaves nothing to chance, so one duel between
/// two starters stands for all between their entrants. Fails if any duel draws.
fn by_starter(venue: &mut Venue) -> Result<Table> {
    let (variety, starters) = (venue.field.variety(), venue.field.starters.clone());
    // One place that has each starter, and how many do.
    let mut groups = vec![(0, 0); variety];
    (0..).zip(&starters).for_each(|(place, &starter)| {
        groups[starter as usize] = (place, groups[starter as usize].1 + 1)
    });

    // A starter that only one entrant has never meets itself.
    let groups = &groups;
    let mirrors: Vec<u32> =
        groups.iter().filter(|group| group.1 > 1).map(|group| group.0).collect();
    let crossings = (variety * (variety - 1)) as u64;
    let pair = |index: u64| match index.checked_sub(crossings) {
        Some(mirror) => [mirrors[mirror as usize]; 2],
        None => ordered_pair(index, variety).map(|starter| groups[starter as usize].0),
    };
    let record = |table: &mut Table, _, pair: Pair, decision: Decision| {
        let [first, second] = pair.map(|place| starters[place as usize] as usize);
        let opponents =
            [second, first].map(|starter| groups[starter].1 - u32::from(first == second));
        score(table, [first, second], decision, opponents);
        if decision.drawn { Err(Error::new("this duel is left to chance")) } else { Ok(()) }
    };
    venue.expected = crossings + mirrors.len() as u64;
    let table = sum(venue.hold(venue.expected, pair, || vec![[0; 2]; variety], record)?);
    Ok(starters.iter().map(|&starter| table[starter as usize]).collect())
}

/// The pair at `index` when all ordered pairs of `count` are listed by first striker.
#[inline]
fn ordered_pair(index: u64, count: usize) -> Pair {
    let (first, other) = (index / (count as u64 - 1), index % (count as u64 - 1));
    [first as u32, (other + u64::from(other >= first)) as u32]
}

/// Scores a duel for the rows of its two corners, each as if against that many opponents.
#[inline]
fn score(table: &mut Table, rows: [usize; 2], decision: Decision, opponents: [u32; 2]) {
    match decision.winner {
        Some(corner) => table[rows[corner]][0] += opponents[corner],
        None => (0..2).for_each(|corner| table[rows[corner]][1] += opponents[corner]),
    }
}

fn sum(tables: Vec<Table>) -> Table {
    let add = |mut sum: Table, table: Table| {
        sum.iter_mut()
            .flatten()
            .zip(table.into_iter().flatten())
            .for_each(|(sum, more)| *sum += more);
        sum
    };
    tables.into_iter().reduce(add).unwrap_or_default()
}
