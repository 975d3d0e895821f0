//! The best play against the clock, in a graph whose states do not know the time.
//!
//! Each [`Term`] is worked out from its deadline backwards, a tick at a time, until more time changes
//! nothing. Only the moments at which a decision's best move changes are kept.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::budget::{Budget, Stop};
use super::components;
use super::equilibrium::Mix;
use super::explorer::Explorer;
use super::graph::{Graph, Node};
use super::prospects::{FOR_EVER, Prospects, has_moved};
use super::walker::{Term, Time, Wait};

/// A value that dwindles for ever has stopped changing when it changes by less than this.
const FAINT: f64 = 1e-30;

/// A value, and the turns to come.
type Prospect = (f64, f64);

pub(super) struct Timetable {
    /// As each node's term begins.
    prospects: Prospects,
    parts: BTreeMap<Term, Part>,
    /// By node.
    terms: Vec<Term>,
    /// By decision, each mix with the fewest ticks left at which it is the best, in order.
    choices: Vec<Vec<(u64, Mix)>>,
}

/// The nodes of one term.
#[derive(Default)]
struct Part {
    /// Those that wait for a tick, each with the node for what comes of it at the deadline.
    ticks: Vec<(Node, Node)>,
    /// What those are worth at the deadline, once that is known.
    at_deadline: Option<Vec<Prospect>>,
    /// The others, each after all that it leads to, and where each of their components ends.
    others: Vec<Node>,
    ends: Vec<usize>,
    decisions: Vec<Node>,
    /// The moves along branches that one tick counts as.
    work: u64,
}

impl Timetable {
    /// For a graph that has been explored up to its deadlines.
    pub fn new(
        mut prospects: Prospects,
        explorer: &mut Explorer,
        graph: &mut Graph,
    ) -> Result<Self, Stop> {
        prospects.grow(graph, explorer.scenario);
        let terms = terms(explorer, graph)?;
        let mut parts = parts(&terms, graph)?;
        let mut choices = vec![Vec::new(); graph.nodes()];
        for (term, part) in parts.iter_mut().rev() {
            // A term that can follow itself is gone through until its deadline has settled.
            while part.look_past_deadline(&mut prospects, explorer, graph)? {
                part.decisions.iter().for_each(|&node| choices[node as usize].clear());
                let mut bytes = explorer.spent.bytes;
                part.wind_back(
                    term.ticks(),
                    &mut prospects,
                    explorer,
                    graph,
                    |left, now, budget| {
                        for &node in &part.decisions {
                            let (known, choice) =
                                (&mut choices[node as usize], now.mix(node, graph));
                            if known.last().is_none_or(|last: &(u64, Mix)| last.1 != choice) {
                                bytes += 48 + 16 * choice.len() as u64;
                                known.push((left, choice));
                            }
                        }
                        budget.check(&Budget { bytes, ..budget.scaled(0.0) })
                    },
                )?;
            }
        }
        Ok(Self { prospects, parts, terms, choices })
    }

    pub fn has(&self, node: Node) -> bool {
        (node as usize) < self.terms.len()
    }

    pub fn mix(&self, node: Node, time: Time) -> Mix {
        let left = time.ticks_left(self.terms[node as usize]);
        let choices = &self.choices[node as usize];
        let known = choices[..choices.partition_point(|choice| choice.0 <= left)].last();
        known.map_or(smallvec::smallvec![(0, 1.0)], |it| it.1.clone())
    }

    /// The [worths](Prospects::worths) of decisions at their times, which are worked out again.
    pub fn worths(
        &self,
        decisions: &[(Node, Time)],
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<Vec<Vec<f64>>, Stop> {
        let mut wanted = BTreeMap::<Term, BTreeMap<u64, Vec<usize>>>::new();
        for (at, &(node, time)) in decisions.iter().enumerate() {
            let term = self.terms[node as usize];
            wanted.entry(term).or_default().entry(time.ticks_left(term)).or_default().push(at);
        }
        let (mut worths, mut prospects) =
            (vec![Vec::new(); decisions.len()], self.prospects.clone());
        // The earliest first, since a term needs those after it as they begin.
        for (term, mut times) in wanted {
            let mut read = |places: Vec<usize>, now: &Prospects| {
                places.into_iter().for_each(|at| worths[at] = now.worths(decisions[at].0, graph))
            };
            let most = times.keys().next_back().copied().unwrap_or(0);
            self.parts[&term].wind_back(
                most,
                &mut prospects,
                explorer,
                graph,
                |left, now, _| {
                    read(times.remove(&left).unwrap_or_default(), now);
                    Ok(())
                },
            )?;
            times.into_values().for_each(|places| read(places, &prospects));
        }
        Ok(worths)
    }
}

impl Part {
    /// Works out what its states are worth at the deadline. False if that is as it was.
    fn look_past_deadline(
        &mut self,
        prospects: &mut Prospects,
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<bool, Stop> {
        if self.at_deadline.is_none() {
            self.settle_others(prospects, explorer, graph)?;
        }
        let outlook = |&(_, last): &(Node, Node)| {
            let is_stalemate = graph.begun(last).rounds == 0.0;
            let turns = if is_stalemate { FOR_EVER } else { prospects.turns_of(last, graph) };
            (prospects.value_of(last, graph), turns)
        };
        let new: Vec<Prospect> = self.ticks.iter().map(outlook).collect();
        let differs =
            |old: &Vec<Prospect>| old.iter().zip(&new).any(|(old, new)| differ(*old, *new));
        let has_changed = self.at_deadline.as_ref().is_none_or(differs);
        self.at_deadline = Some(new);
        Ok(has_changed)
    }

    /// Has `prospects` be those with no tick left, then one, and so on up to `most`, and shows each.
    /// It stops early once they stay the same.
    fn wind_back(
        &self,
        most: u64,
        prospects: &mut Prospects,
        explorer: &mut Explorer,
        graph: &Graph,
        mut show: impl FnMut(u64, &Prospects, &Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut next = self.at_deadline.clone().unwrap_or_default();
        for left in 0..=most {
            for (&(node, _), &prospect) in self.ticks.iter().zip(&next) {
                (prospects.values[node as usize], prospects.turns[node as usize]) = prospect;
            }
            self.settle_others(prospects, explorer, graph)?;
            show(left, prospects, &explorer.budget)?;
            let mut has_changed = false;
            for (&(node, _), prospect) in self.ticks.iter().zip(&mut next) {
                let new = (prospects.value_of(node, graph), prospects.turns_of(node, graph));
                has_changed |= differ(std::mem::replace(prospect, new), new);
            }
            if !has_changed {
                break;
            }
        }
        Ok(())
    }

    fn settle_others(
        &self,
        prospects: &mut Prospects,
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<(), Stop> {
        let mut start = 0;
        for &end in &self.ends {
            prospects.settle(&self.others[start..end], u64::MAX, explorer, graph)?;
            start = end;
        }
        explorer.spend(self.work / 2 + 1)
    }
}

fn differ(old: Prospect, new: Prospect) -> bool {
    has_moved(old.0, new.0, false) && (old.0 - new.0).abs() > FAINT || has_moved(old.1, new.1, true)
}

/// By node.
fn terms(explorer: &mut Explorer, graph: &mut Graph) -> Result<Vec<Term>, Stop> {
    let (walker, mut by_position) = (explorer.walker(graph)?, HashMap::default());
    let term = |node| match graph.state_of(node) {
        [] => Term::default(),
        state => *by_position.entry(state[0]).or_insert_with(|| walker.term(state)),
    };
    Ok((0..graph.nodes() as Node).map(term).collect())
}

fn parts(terms: &[Term], graph: &mut Graph) -> Result<BTreeMap<Term, Part>, Stop> {
    let (mut parts, end) = (BTreeMap::<Term, Part>::new(), graph.nodes() as Node);
    let mut is_set_apart = vec![false; graph.nodes()];
    for node in Graph::START + 1..end {
        let part = parts.entry(terms[node as usize]).or_default();
        part.work += graph.branches(node).len() as u64 + 1;
        if graph.tick(node).is_some() {
            let last = graph.at_limit(node);
            part.ticks.push((node, last));
            (is_set_apart[node as usize], is_set_apart[last as usize]) = (true, true);
        } else if let Wait::Decision { .. } = graph.wait(node) {
            part.decisions.push(node);
        }
    }
    let successor = |node, at| graph.successor(node, at).filter(|_| !is_set_apart[node as usize]);
    components::in_order((Graph::START + 1, end), successor, |nodes| {
        if !is_set_apart[nodes[0] as usize] {
            let part = parts.entry(terms[nodes[0] as usize]).or_default();
            part.others.extend(nodes);
            part.ends.push(part.others.len());
        }
        Ok::<(), Stop>(())
    })?;
    Ok(parts)
}
