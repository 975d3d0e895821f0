//! A largest matching in a graph, by Edmonds' blossom algorithm.
//!
//! petgraph's cannot start from a given matching, and so would part neighbours who need not be parted.

/// Makes a matching as large as any, by flipping short augmenting paths. A vertex that has a mate
/// may get another, but is never left without.
pub(super) fn enlarge(mates: &mut [Option<usize>], joined: impl Fn(usize, usize) -> bool) {
    for root in 0..mates.len() {
        if mates[root].is_none() {
            Tree::new(mates, root).augment(&joined);
        }
    }
}

/// The alternating paths from one vertex that has no mate.
struct Tree<'m> {
    mates: &'m mut [Option<usize>],
    /// The vertices that a path of even length reaches, in the order found.
    even: Vec<usize>,
    is_even: Vec<bool>,
    /// The way back to the root from each vertex that a path of odd length reaches.
    parents: Vec<Option<usize>>,
    /// The base of the blossom, or odd cycle, that each vertex has been shrunk into.
    bases: Vec<usize>,
}

impl<'m> Tree<'m> {
    fn new(mates: &'m mut [Option<usize>], root: usize) -> Self {
        let count = mates.len();
        let (is_even, parents) = (vec![false; count], vec![None; count]);
        let mut tree = Self { mates, even: vec![], is_even, parents, bases: (0..count).collect() };
        tree.reach(root);
        tree
    }

    fn reach(&mut self, vertex: usize) {
        if !std::mem::replace(&mut self.is_even[vertex], true) {
            self.even.push(vertex);
        }
    }

    /// Grows until it touches another vertex without a mate, if it can, and flips the path there.
    fn augment(mut self, joined: &impl Fn(usize, usize) -> bool) {
        let lone = |&vertex: &usize| self.mates[vertex].is_none() && !self.is_even[vertex];
        let ends: Vec<usize> = (0..self.mates.len()).filter(lone).collect();
        let (mut tried, mut grown) = (0, 0);
        while let Some(&vertex) = self.even.get(grown) {
            // The ends are few, so trying them first saves nearly all the growing in a dense graph.
            while let Some(&last) = self.even.get(tried) {
                if let Some(&end) = ends.iter().find(|&&end| joined(last, end)) {
                    self.parents[end] = Some(last);
                    return self.flip(end);
                }
                tried += 1;
            }
            self.grow(vertex, joined);
            grown += 1;
        }
    }

    fn grow(&mut self, vertex: usize, joined: &impl Fn(usize, usize) -> bool) {
        for other in 0..self.mates.len() {
            if self.bases[vertex] == self.bases[other] || !joined(vertex, other) {
                continue;
            }
            if self.is_even[other] {
                self.shrink(vertex, other);
            } else if let (None, Some(mate)) = (self.parents[other], self.mates[other]) {
                self.parents[other] = Some(vertex);
                self.reach(mate);
            }
        }
    }

    /// The bases on the way from an even vertex to the root.
    fn stem(&self, vertex: usize) -> Vec<usize> {
        let next = |&base: &usize| Some(self.bases[self.parents[self.mates[base]?]?]);
        std::iter::successors(Some(self.bases[vertex]), next).collect()
    }

    /// Shrinks the odd cycle that an edge between two even vertices closes.
    fn shrink(&mut self, a: usize, b: usize) {
        let stems = [a, b].map(|vertex| self.stem(vertex));
        let shared = stems[0].iter().rev().zip(stems[1].iter().rev()).take_while(|(a, b)| a == b);
        let Some((&base, _)) = shared.last() else { return };
        let mut inside = vec![false; self.mates.len()];
        for (mut vertex, mut across) in [(a, b), (b, a)] {
            while self.bases[vertex] != base
                && let Some(mate) = self.mates[vertex]
                && let Some(next) = self.parents[mate]
            {
                (inside[self.bases[vertex]], inside[self.bases[mate]]) = (true, true);
                self.parents[vertex] = Some(across);
                (vertex, across) = (next, mate);
            }
        }
        for vertex in 0..self.mates.len() {
            if inside[self.bases[vertex]] {
                self.bases[vertex] = base;
                self.reach(vertex);
            }
        }
    }

    fn flip(self, end: usize) {
        let mut next = Some(end);
        while let Some(vertex) = next
            && let Some(parent) = self.parents[vertex]
        {
            next = self.mates[parent].replace(vertex);
            self.mates[vertex] = Some(parent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size of the largest matching among a set of vertices, by trying them all.
    fn largest(neighbours: &[u32], left: u32) -> usize {
        if left == 0 {
            return 0;
        }
        let (first, rest) = (left.trailing_zeros() as usize, left & (left - 1));
        let mates =
            (0..neighbours.len()).filter(|mate| (neighbours[first] & rest) >> mate & 1 == 1);
        let with = mates.map(|mate| 1 + largest(neighbours, rest & !(1 << mate)));
        with.fold(largest(neighbours, rest), usize::max)
    }

    #[test]
    fn it_finds_as_many_pairs_as_trying_everything_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let count = rng.usize(2..=14);
            let (mut neighbours, mut mates) = (vec![0_u32; count], vec![None; count]);
            for _ in 0..rng.usize(count..2 * count) {
                let (a, b) = (rng.usize(..count), rng.usize(..count));
                if a != b {
                    neighbours[a] |= 1 << b;
                    neighbours[b] |= 1 << a;
                    if mates[a].or(mates[b]).is_none() {
                        (mates[a], mates[b]) = (Some(b), Some(a));
                    }
                }
            }
            let (before, joined) = (mates.clone(), |a: usize, b| neighbours[a] >> b & 1_u32 == 1);
            enlarge(&mut mates, joined);
            for (vertex, mate) in mates.iter().enumerate() {
                match *mate {
                    Some(mate) => assert!(joined(vertex, mate) && mates[mate] == Some(vertex)),
                    None => assert_eq!(before[vertex], None),
                }
            }
            let pairs = mates.iter().flatten().count() / 2;
            assert_eq!(pairs, largest(&neighbours, (1 << count) - 1), "{neighbours:?}");
        }
    }
}
