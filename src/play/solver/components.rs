//! The strongly connected components of a graph, by Tarjan's method without recursion.
//!
//! petgraph's recurses, which would overflow the stack on a long chain of states, and its other method
//! needs every branch reversed too.

use super::graph::Node;

/// Calls `settle` with each component among the nodes from `first` to before `end`, after all the
/// components that it leads to. In it, a node comes after its successors, but for those that close a
/// circle. `successor` gives a node's successor at an index, until it has no more.
pub(super) fn in_order<E>(
    (first, end): (Node, Node),
    successor: impl Fn(Node, usize) -> Option<Node>,
    mut settle: impl FnMut(&[Node]) -> Result<(), E>,
) -> Result<(), E> {
    const UNSEEN: u32 = 0;
    const SETTLED: u32 = u32::MAX;
    // By node, its place from 1 among those that have been seen and are not settled.
    let (mut places, mut unsettled) = (vec![UNSEEN; (end - first) as usize], 0);
    // Those of them that have tried all their successors.
    let mut finished = Vec::new();
    // A node, how many successors it has tried, and the lowest place that it reaches.
    let mut path: Vec<(Node, usize, u32)> = Vec::new();
    for root in first..end {
        let mut next = Some(root).filter(|_| places[(root - first) as usize] == UNSEEN);
        loop {
            if let Some(node) = next.take() {
                unsettled += 1;
                places[(node - first) as usize] = unsettled;
                path.push((node, 0, unsettled));
            }
            let Some((node, tried, lowest)) = path.last_mut() else { break };
            *tried += 1;
            if let Some(other) = successor(*node, *tried - 1) {
                match (first..end).contains(&other).then(|| places[(other - first) as usize]) {
                    Some(UNSEEN) => next = Some(other),
                    place => *lowest = place.unwrap_or(SETTLED).min(*lowest),
                }
                continue;
            }
            let (place, lowest) = (places[(*node - first) as usize], *lowest);
            finished.push(*node);
            path.pop();
            if lowest == place {
                let start = finished.len() - (unsettled - place + 1) as usize;
                settle(&finished[start..])?;
                finished.drain(start..).for_each(|node| places[(node - first) as usize] = SETTLED);
                unsettled = place - 1;
            } else if let Some(parent) = path.last_mut() {
                parent.2 = parent.2.min(lowest);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_component_comes_after_those_that_it_leads_to() {
        let edges: [&[u32]; 6] = [&[1], &[2, 4], &[1, 3], &[], &[5], &[4, 3]];
        let mut order = Vec::new();
        let keep = |nodes: &[u32]| {
            order.push(nodes.to_vec());
            Ok::<(), ()>(())
        };
        super::in_order((0, 6), |node, at| edges[node as usize].get(at).copied(), keep).unwrap();
        assert_eq!(order, [vec![3], vec![5, 4], vec![2, 1], vec![0]]);
    }
}
