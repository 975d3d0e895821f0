//! The cheapest way to an enemy, from everywhere on a map.

use smallvec::{SmallVec, smallvec};

use super::board::Board;
use super::frontier::{Frontier, UNREACHED};
use super::gait::Tolls;
use super::grid::Place;

#[derive(Clone, Copy)]
struct Signpost {
    left: u32,
    /// The next place on the way.
    via: Place,
    has_enemy: bool,
}

/// By place.
pub(super) struct Trails(SmallVec<[Signpost; 64]>);

impl Trails {
    /// With no enemy anywhere.
    pub fn new(board: &Board) -> Self {
        Self(smallvec![Signpost { left: UNREACHED, via: 0, has_enemy: false }; board.ground.len()])
    }

    /// What the way from a place costs.
    pub fn left(&self, place: Place) -> u32 {
        self.0[usize::from(place)].left
    }

    /// Takes note of whether each of some places has an enemy, and works out again only the ways
    /// that this changes. Once it comes to a place that `is_goal`, it leaves out all dearer ways,
    /// and cannot be mended again. It says how many places it came to.
    pub fn mend(
        &mut self,
        (board, tolls): (&Board, &Tolls),
        changes: impl Iterator<Item = (Place, bool)>,
        is_goal: impl Fn(Place) -> bool,
    ) -> usize {
        let (lost, posts) = (self.forget(board, changes), &mut self.0[..]);
        let through = |place: Place, post: Signpost| {
            // Nobody enters an enemy's tile, so its terrain is not paid for.
            let is_taken = post.has_enemy && board.layout.is_grid();
            post.left.saturating_add(if is_taken { Tolls::OPEN } else { tolls.at(place, board) })
        };
        let mut open = Frontier::new();
        for place in lost {
            let at = usize::from(place);
            let ways = board.neighbours[at].iter();
            let ways = ways.map(|&next| (through(next, posts[usize::from(next)]), next));
            let best = if posts[at].has_enemy { Some((0, place)) } else { ways.min() };
            if let Some((left, via)) = best.filter(|way| way.0 != UNREACHED) {
                (posts[at].left, posts[at].via) = (left, via);
                open.push(left, place);
            }
        }
        let (mut most, mut visits) = (UNREACHED, 0);
        while let Some((left, place)) = open.pop().filter(|next| next.0 <= most) {
            let post = posts[usize::from(place)];
            if left > post.left {
                continue;
            } else if is_goal(place) {
                most = left;
            }
            visits += 1;
            let left = through(place, post);
            for &next in &board.neighbours[usize::from(place)] {
                let post = &mut posts[usize::from(next)];
                if left < post.left {
                    (post.left, post.via) = (left, place);
                    open.push(left, next);
                }
            }
        }
        visits
    }

    /// Wipes out every way that goes through a place that has changed, and says where those began.
    fn forget(
        &mut self,
        board: &Board,
        changes: impl Iterator<Item = (Place, bool)>,
    ) -> SmallVec<[Place; 32]> {
        let (mut lost, posts) = (SmallVec::<[Place; 32]>::new(), &mut self.0[..]);
        for (place, has_enemy) in changes {
            let post = &mut posts[usize::from(place)];
            if post.has_enemy != has_enemy {
                (post.left, post.has_enemy) = (UNREACHED, has_enemy);
                lost.push(place);
            }
        }
        let mut done = 0;
        while let Some(&place) = lost.get(done) {
            for &next in &board.neighbours[usize::from(place)] {
                let post = &mut posts[usize::from(next)];
                if post.left != UNREACHED && post.via == place {
                    post.left = UNREACHED;
                    lost.push(next);
                }
            }
            done += 1;
        }
        lost
    }
}
