//! The cheapest ways across a map, for the fighter whose rule this is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::{SmallVec, smallvec};

use super::board::{Board, hundredths};
use super::grid::Place;
use crate::extend::*;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Nobody,
    Ally,
    Enemy,
}

#[derive(Clone, Copy)]
struct Spot {
    cost: u32,
    from: Place,
    holder: Holder,
}

/// A way to go: each place after the first, and what it costs to step there.
pub(super) type Path = SmallVec<[(Place, u32); 4]>;

pub(super) struct Survey<'b> {
    board: &'b Board,
    here: Place,
    spots: SmallVec<[Spot; 64]>,
    /// By terrain.
    tolls: SmallVec<[u32; 4]>,
    /// Those where I could stop: the cheapest first, and then in reading order.
    pub places: SmallVec<[Place; 32]>,
}

impl<'b> Survey<'b> {
    /// Finds all that I can get to for so much.
    pub fn new(board: &'b Board, budget: u32, fight: &mut Fight) -> Self {
        let (me, blank) = (fight.me(), Spot { cost: UNREACHED, from: 0, holder: Holder::Nobody });
        let mut survey = Self {
            board,
            here: board.place(me, fight),
            spots: smallvec![blank; board.ground.len()],
            tolls: board
                .terrains
                .iter()
                .map(|terrain| hundredths(fight.eval(terrain.cost)))
                .collect(),
            places: SmallVec::new(),
        };
        for seat in fight.standing().filter(|&seat| seat != me && board.layout.is_grid()) {
            let holder = if fight.is_enemy(seat) { Holder::Enemy } else { Holder::Ally };
            survey.spots[usize::from(board.place(seat, fight))].holder = holder;
        }
        survey.explore(budget);
        survey
    }

    fn spot(&self, place: Place) -> Spot {
        self.spots[usize::from(place)]
    }

    fn toll(&self, place: Place) -> u32 {
        self.board.ground[usize::from(place)]
            .map_or(100, |terrain| self.tolls[usize::from(terrain)])
    }

    fn explore(&mut self, budget: u32) {
        let mut open = BinaryHeap::with_capacity(32);
        open.push(Reverse((0, self.here)));
        self.spots[usize::from(self.here)].cost = 0;
        while let Some(Reverse((cost, place))) = open.pop() {
            if cost > self.spot(place).cost {
                continue;
            }
            if self.spot(place).holder == Holder::Nobody || place == self.here {
                self.places.push(place);
            }
            for &next in &self.board.neighbours[usize::from(place)] {
                let (cost, spot) =
                    (cost.saturating_add(self.toll(next)), &mut self.spots[usize::from(next)]);
                if cost <= budget && cost < spot.cost && spot.holder != Holder::Enemy {
                    (spot.cost, spot.from) = (cost, place);
                    open.push(Reverse((cost, next)));
                }
            }
        }
    }

    /// The way to one of its places.
    pub fn path(&self, to: Place) -> Path {
        let back = std::iter::successors(Some(to), |&place| Some(self.spot(place).from));
        let mut path: Path =
            back.take_while(|&it| it != self.here).map(|it| (it, self.toll(it))).collect();
        path.reverse();
        path
    }

    /// Those of its places from which the way to an enemy is cheapest. None, if there is no way.
    pub fn nearest_to_enemies(&self, fight: &Fight) -> SmallVec<[Place; 32]> {
        let mut left: SmallVec<[u32; 64]> = smallvec![UNREACHED; self.spots.len()];
        let starts = fight.enemies().map(|enemy| self.board.place(enemy, fight));
        let mut open: BinaryHeap<_> = starts.map(|place| Reverse((0, place))).collect();
        open.iter().for_each(|start| left[usize::from(start.0.1)] = 0);
        let mut least = UNREACHED;
        while let Some(Reverse((cost, place))) = open.pop().filter(|next| next.0.0 <= least) {
            let spot = self.spot(place);
            if cost > left[usize::from(place)] {
                continue;
            } else if spot.cost != UNREACHED
                && (spot.holder == Holder::Nobody || place == self.here)
            {
                least = cost;
            }
            // Nobody enters an enemy's tile, so its terrain is not paid for.
            let cost = cost.saturating_add(if spot.holder == Holder::Enemy {
                100
            } else {
                self.toll(place)
            });
            for &next in &self.board.neighbours[usize::from(place)] {
                if cost < left[usize::from(next)] {
                    left[usize::from(next)] = cost;
                    open.push(Reverse((cost, next)));
                }
            }
        }
        let is_nearest = |place: &Place| least != UNREACHED && left[usize::from(*place)] == least;
        self.places.iter().copied().filter(is_nearest).collect()
    }
}
