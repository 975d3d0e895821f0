//! A shortcut for a large battle on a grid: who is on each tile, and each side's ways to its enemies.
//! Each answer is the one that looking at everyone would give.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::board::Board;
use super::gait::Tolls;
use super::grid::Place;
use super::trail::Trails;
use crate::extend::*;

/// Each side's trails take room for the whole map.
const MOST_SIDES: usize = 16;

/// Looking at a fighter costs about as much as looking at this many tiles.
const TILES_FOR_A_FIGHTER: usize = 8;

#[derive(Default)]
struct Index {
    places: HashMap<Seat, Place>,
    /// By place. One who passes an ally shares its tile for a moment.
    tiles: Vec<SmallVec<[Seat; 1]>>,
    sides: Vec<Side>,
}

/// Those of one team who pay the same tolls.
struct Side {
    member: Seat,
    tolls: Tolls,
    trails: Trails,
    /// Where enemies have come or gone since the trails were mended.
    changed: Vec<Place>,
}

impl Index {
    fn update(&mut self, seat: Seat, now: Option<Place>, fight: &Fight) {
        let before = match now {
            Some(place) => self.places.insert(seat, place),
            None => self.places.remove(&seat),
        };
        if before == now {
            return;
        }
        if let Some(place) = before {
            self.tiles[usize::from(place)].retain(|other| *other != seat);
        }
        if let Some(place) = now {
            self.tiles[usize::from(place)].push(seat);
        }
        for side in self.sides.iter_mut().filter(|side| fight.are_enemies(side.member, seat)) {
            side.changed.extend(before.into_iter().chain(now));
        }
        // Trails that nobody asks for would collect changes for ever.
        self.sides.retain(|side| side.changed.len() <= 4 * self.tiles.len());
    }

    /// My side's trails and how many places it took to mend them, unless there is no room for them.
    fn trails(&mut self, board: &Board, tolls: &Tolls, fight: &Fight) -> Option<(&Trails, usize)> {
        let is_mine = |side: &Side| !fight.is_enemy(side.member) && side.tolls == *tolls;
        let at = self.sides.iter().position(is_mine).unwrap_or(self.sides.len());
        if at == self.sides.len() && at < MOST_SIDES {
            let changed = fight.enemies().map(|enemy| board.place(enemy, fight)).collect();
            let (member, tolls, trails) = (fight.me(), tolls.clone(), Trails::new(board));
            self.sides.push(Side { member, tolls, trails, changed });
        }
        let side = self.sides.get_mut(at)?;
        let has_enemy = |place| self.tiles[usize::from(place)].iter().any(|&it| fight.is_enemy(it));
        let changes = side.changed.drain(..).map(|place| (place, has_enemy(place)));
        let visits = side.trails.mend((board, tolls), changes, |_| false);
        Some((&side.trails, visits))
    }
}

#[inline]
fn consult<T>(
    board: &Board,
    fight: &mut Fight,
    ask: impl FnOnce(&mut Index, &Fight) -> Option<T>,
) -> Option<T> {
    board.layout.grid()?;
    fight.with_index(|index: &mut Index, changes, fight| {
        index.tiles.resize(board.ground.len(), SmallVec::new());
        for &(seat, is_in) in changes {
            index.update(seat, is_in.then(|| board.place(seat, fight)), fight);
        }
        ask(index, fight)
    })?
}

/// In no order, all who are not yet out and are within so many steps of a place, with perhaps
/// some from further off. `None` where it is as quick to look at everyone.
#[inline]
pub(super) fn near(board: &Board, place: Place, steps: u32, fight: &mut Fight) -> Option<Seats> {
    consult(board, fight, |index, _| {
        let rows = board.layout.grid()?.square(place, steps);
        let tiles: usize = rows.clone().map(|row| row.len()).sum();
        let seats = rows.flat_map(|row| &index.tiles[row]).flatten().copied();
        (tiles <= TILES_FOR_A_FIGHTER * index.places.len()).then(|| seats.collect())
    })
}

/// Calls `visit` with each other fighter who stands within so many steps of a place, and perhaps
/// with some from further off.
#[inline]
pub(super) fn others_near(
    board: &Board,
    (place, steps): (Place, u32),
    fight: &mut Fight,
    mut visit: impl FnMut(Seat, &Fight),
) {
    let (me, near) = (fight.me(), near(board, place, steps, fight));
    let visit = |seat| {
        if seat != me {
            visit(seat, fight);
        }
    };
    match near {
        Some(seats) => seats.into_iter().filter(|&seat| fight.is_standing(seat)).for_each(visit),
        None => fight.standing().for_each(visit),
    }
}

/// Whether someone else who `counts` stands on a tile. A zone always has room.
pub(super) fn is_taken(
    board: &Board,
    place: Place,
    fight: &mut Fight,
    counts: impl Fn(&Fight, Seat) -> bool,
) -> bool {
    let mut is_taken = false;
    if board.layout.is_grid() {
        others_near(board, (place, 0), fight, |seat, fight| {
            is_taken |= board.placed(seat, fight) == Some(place) && counts(fight, seat);
        });
    }
    is_taken
}

/// Calls `read` with my ways to my enemies. They are right at least for the cheapest places of
/// those that are my goals.
pub(super) fn with_trails<T>(
    (board, tolls): (&Board, &Tolls),
    is_goal: impl Fn(Place) -> bool,
    fight: &mut Fight,
    read: impl Fn(&Trails) -> T,
) -> T {
    let kept = consult(board, fight, |index, fight| {
        index.trails(board, tolls, fight).map(|(trails, visits)| (read(trails), visits))
    });
    let (found, visits) = kept.unwrap_or_else(|| {
        let mut trails = Trails::new(board);
        let enemies = fight.enemies().map(|enemy| (board.place(enemy, fight), true));
        let visits = trails.mend((board, tolls), enemies, is_goal);
        (read(&trails), visits)
    });
    fight.count_search(visits);
    found
}
