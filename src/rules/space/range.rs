//! How far an offer reaches, and where it is best carried out from.

use super::board::{Board, unhindered};
use super::grid::Place;
use super::keys::{Area, Range, Shape, Stand};
use crate::extend::*;

/// The least distance and the most.
#[derive(Clone, Copy)]
pub(super) struct Span([u32; 2]);

fn steps(formula: Formula, fight: &mut Fight) -> u32 {
    fight.count(formula).min(u32::MAX.into()) as u32
}

/// An offer's area and its size, if it has one.
pub(super) fn area(offer: &Offer, fight: &mut Fight) -> Option<(Shape, u32)> {
    let (shape, size) = fight.attack_key::<Area>(offer.nature())?.shapes().next()?;
    Some((shape, steps(size, fight)))
}

/// My `range`, with what statuses and terrain add to the stat of that name.
fn own_range(board: &Board, fight: &mut Fight) -> [u32; 2] {
    let (me, stat) = (fight.me(), board.kept.range);
    let written = fight.attribute(me, Attribute::Stat(stat));
    let bonus = (fight.stat(me, stat) - written) as i32;
    let Some(ends) = fight.key::<Range>(me).map(Range::ends) else {
        // A table that was read before the map has its column as a stat.
        return [
            0,
            (written as u32).max(board.layout.is_grid().into()).saturating_add_signed(bonus),
        ];
    };
    // A formula can read the stat for itself.
    let bonus = if ends[1].number().is_some() { bonus } else { 0 };
    [steps(ends[0], fight), steps(ends[1], fight).saturating_add_signed(bonus)]
}

impl Span {
    /// An offer's own range, or else the length of its cone or line, or else its fighter's range.
    /// `None` if it needs none.
    pub fn of(board: &Board, offer: &Offer, fight: &mut Fight) -> Option<Self> {
        let own = fight.attack_key::<Range>(offer.nature());
        let length = area(offer, fight).filter(|area| area.0 != Shape::Burst).map(|area| area.1);
        let [least, most] = match (own, length) {
            (Some(range), _) => range.ends().map(|end| steps(end, fight)),
            (None, _) if offer.is_at_hand() => return None,
            (None, Some(length)) => [0, length],
            (None, None) => own_range(board, fight),
        };
        Some(Self([least, most.min(length.unwrap_or(most))]))
    }

    pub fn most(self) -> u32 {
        self.0[1]
    }

    #[inline]
    pub fn reaches(self, board: &Board, from: Place, to: Place) -> bool {
        (self.0[0]..=self.0[1]).contains(&board.layout.distance(from, to))
            && board.layout.is_in_sight(from, to)
    }
}

/// A distance that no attack in this fight can pass.
pub(super) fn longest_range(board: &Board, fight: &Fight) -> u32 {
    let own = fight.fighters().flat_map(|seat| fight.keys::<Range>(seat));
    let ranges = fight.attack_keys::<Range>().chain(own).map(|range| range.ends()[1]);
    let areas = fight.attack_keys::<Area>().flat_map(Area::shapes).map(|shape| shape.1);
    let written = ranges.chain(areas).map(|most| most.number().unwrap_or(f64::MAX));
    let stats = fight.fighters().map(|seat| unhindered(seat, board.kept.range, fight));
    let lent = board.terrains.iter().filter_map(|terrain| terrain.stats.get(&board.kept.range));
    let more = stats.chain(lent.map(|it| it.number().unwrap_or(f64::MAX))).fold(0.0, f64::max);
    (written.fold(f64::from(board.layout.is_grid()), f64::max) + more) as u32
}

/// The first of some places where my `stand` is highest, as I face the other party.
pub(super) fn best_place(
    board: &Board,
    mut places: impl Iterator<Item = Place>,
    fight: &mut Fight,
) -> Option<Place> {
    let Some(&Stand(stand)) = fight.key(fight.me()) else { return places.next() };
    let (here, mut best) = (board.place(fight.me(), fight), None);
    for place in places {
        board.imagine(place, fight);
        let score = fight.eval(stand);
        if best.is_none_or(|(_, highest)| !Fight::reaches(highest, score)) {
            best = Some((place, score));
        }
    }
    board.imagine(here, fight);
    best.map(|best| best.0)
}
