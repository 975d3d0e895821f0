//! What has been tried after each move, at a team's later decisions in the futures of one search.
//!
//! A node stands for a sequence of choices, whatever the dice did between them. It begins by keeping
//! to its team's habit, and tries one more move each time that it has been visited often enough.

use crate::engine::{Answer, Move, Seat};

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    /// Who took what to come here. `None` is anyone's habit.
    choice: Option<(Seat, Move)>,
    visits: u32,
    total: f64,
    children: Vec<usize>,
}

impl Tree {
    /// A node has no children until it has had this many visits.
    const RIPE: u32 = 16;

    /// How much doubt about a move counts for, on the scale of scores.
    const CURIOSITY: f64 = 0.15;

    /// Has it be a bare node for each of so many first moves.
    pub fn plant(&mut self, roots: usize) {
        self.nodes.clear();
        self.nodes.resize_with(roots, Node::default);
    }

    pub fn is_ripe(&self, node: usize) -> bool {
        self.nodes[node].visits >= Self::RIPE
    }

    /// The child of a node to go on to, and the answer that leads there if it is not by habit.
    pub fn descend(
        &mut self,
        node: usize,
        chooser: Seat,
        moves: &[Move],
    ) -> (usize, Option<Answer>) {
        let Node { visits, children, .. } = &self.nodes[node];
        let answer = |child: usize| match &self.nodes[child].choice {
            None => Some(None),
            Some((seat, taken)) => {
                let at = moves.iter().position(|one| *seat == chooser && one.is_like(taken))?;
                Some(Some(Answer::Move(at)))
            }
        };
        let open: Vec<_> =
            children.iter().filter_map(|&child| Some((child, answer(child)?))).collect();
        let is_new = |at: &usize| open.iter().all(|one| one.1 != Some(Answer::Move(*at)));
        let untried = (0..moves.len()).map(|at| (at + *visits as usize) % moves.len()).find(is_new);
        let has_room = open.len() < (visits / 4).isqrt() as usize;
        if open.is_empty() || has_room && untried.is_some() {
            let at = untried.filter(|_| !open.is_empty());
            let (child, choice) = (self.nodes.len(), at.map(|at| (chooser, moves[at].clone())));
            self.nodes.push(Node { choice, ..Node::default() });
            self.nodes[node].children.push(child);
            return (child, at.map(Answer::Move));
        }
        let hope = |child: usize| {
            let (own, doubt) = (&self.nodes[child], f64::from(visits.ilog2()));
            let tries = f64::from(own.visits.max(1));
            own.total / tries + Self::CURIOSITY * (doubt / tries).sqrt()
        };
        open.iter()
            .copied()
            .fold(open[0], |best, one| if hope(one.0) > hope(best.0) { one } else { best })
    }

    /// Counts a future's score for all the nodes that it went through.
    pub fn record(&mut self, path: &[usize], score: f64) {
        for &node in path {
            self.nodes[node].visits += 1;
            self.nodes[node].total += score;
        }
    }
}
