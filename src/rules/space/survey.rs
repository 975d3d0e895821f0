//! The cheapest ways to all that the fighter whose rule this is can get to.

use smallvec::{SmallVec, smallvec};

use super::board::Board;
use super::frontier::{Frontier, UNREACHED};
use super::gait::{Gait, Tolls};
use super::grid::Place;
use super::index::{others_near, with_trails};
use super::trail::Trails;
use crate::extend::*;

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

pub(super) type Places = SmallVec<[Place; 32]>;

pub(super) struct Survey<'b> {
    board: &'b Board,
    gait: Gait,
    here: Place,
    /// For only the stretch of places that my steps could come to, which begins at `first`.
    spots: SmallVec<[Spot; 64]>,
    first: usize,
    open: Frontier,
    /// Those found so far where I could stop: the cheapest first, and then in reading order.
    pub places: Places,
}

impl<'b> Survey<'b> {
    /// Finds all that I can get to for so much.
    pub fn new(board: &'b Board, budget: u32, fight: &mut Fight) -> Self {
        let mut survey = Self::begin(board, Gait::new(board, budget, fight), fight);
        while survey.explore().is_some() {}
        survey
    }

    /// One that goes no further than it must to [`find`](Self::find) what it is asked for.
    pub fn begin(board: &'b Board, gait: Gait, fight: &mut Fight) -> Self {
        let (here, steps) = (board.place(fight.me(), fight), gait.steps());
        let stretch = board.layout.stretch(here, steps);
        let blank = Spot { cost: UNREACHED, from: 0, holder: Holder::Nobody };
        let (spots, first) = (smallvec![blank; stretch.len()], stretch.start);
        let (open, places) = (Frontier::new(), Places::new());
        let mut survey = Self { board, gait, here, spots, first, open, places };
        if board.layout.is_grid() {
            others_near(board, (here, steps), fight, |seat, fight| {
                let at = usize::from(board.place(seat, fight)).wrapping_sub(first);
                if let Some(spot) = survey.spots.get_mut(at) {
                    spot.holder = if fight.is_enemy(seat) { Holder::Enemy } else { Holder::Ally };
                }
            });
        }
        survey.spots[usize::from(here) - first] = Spot { cost: 0, ..blank };
        survey.open.push(0, here);
        survey
    }

    /// Goes on to the next place where I could stop.
    fn explore(&mut self) -> Option<Place> {
        let Self { board, gait, spots, first, open, places, .. } = self;
        let spots = &mut spots[..];
        loop {
            let (cost, place) = open.pop()?;
            let Spot { cost: least, holder, .. } = spots[usize::from(place) - *first];
            if cost > least {
                continue;
            }
            // With nothing left to spend, not even a free step is taken, or a turn could go on for ever.
            let can_step = gait.budget > 0 && cost + gait.least <= gait.budget;
            for &next in if can_step { &board.neighbours[usize::from(place)][..] } else { &[] } {
                let cost = cost + gait.tolls.at(next, board);
                let spot = &mut spots[usize::from(next) - *first];
                if cost <= gait.budget && cost < spot.cost && spot.holder != Holder::Enemy {
                    (spot.cost, spot.from) = (cost, place);
                    open.push(cost, next);
                }
            }
            if holder == Holder::Nobody {
                places.push(place);
                return Some(place);
            }
        }
    }

    /// Its places, and what it took moving to cost.
    pub fn into_findings(self) -> (Gait, Places) {
        (self.gait, self.places)
    }

    /// The first of its places that will do.
    pub fn find(&mut self, will_do: impl Fn(Place) -> bool) -> Option<Place> {
        let known = self.places.iter().copied().find(|&place| will_do(place));
        known.or_else(|| std::iter::from_fn(|| self.explore()).find(|&place| will_do(place)))
    }

    /// The way to one of its places.
    pub fn path(&self, to: Place) -> Path {
        let (mut path, mut place) = (Path::new(), to);
        while place != self.here {
            path.push((place, self.gait.tolls.at(place, self.board)));
            place = self.spots[usize::from(place) - self.first].from;
        }
        path.reverse();
        path
    }

    /// Those of its places from which the way to an enemy is cheapest. None, if there is no way.
    /// With them comes whether even that way leads over terrain that I can never enter.
    pub fn nearest_to_enemies(&self, fight: &mut Fight) -> (Places, bool) {
        let tolls = self.gait.tolls.barring(self.board.top_speed(fight));
        let can_stop = |place: Place| {
            let spot = self.spots.get(usize::from(place).wrapping_sub(self.first));
            spot.is_some_and(|spot| spot.cost != UNREACHED && spot.holder == Holder::Nobody)
        };
        with_trails((self.board, &tolls), can_stop, fight, |trails: &Trails| {
            let places = self.places.iter().copied();
            let least = places.clone().map(|place| trails.left(place)).min();
            let least = least.filter(|&least| least != UNREACHED);
            let nearest = places.filter(|&place| Some(trails.left(place)) == least).collect();
            (nearest, least >= Some(Tolls::BARRED))
        })
    }
}
