//! Shows where the round limit cannot matter, since the fight will be long over by then.
//!
//! Each node has a *risk*. At a node in round `r`, the chance of coming to the limit is at most its
//! risk times `GROWTH` to the power `r`. That must hold for each best team's play, whatever a rival
//! does who might gain by the limit. Neither side can then do better than with no limit at all.
//!
//! Where states know the round, a risk is simply the chance of coming to a [late](Wait::is_late) one.

use super::budget::Stop;
use super::explorer::Explorer;
use super::graph::{Graph, Node};
use super::prospects::{Prospects, matrix};
use super::walker::{self, Wait};
use crate::scenario::Scenario;

/// With more, slow circles would have no finite risk. With less, a near limit would have no small one.
const GROWTH: f64 = 1.12;

/// Limits beyond this round count as this one, which keeps risks within the range of a float.
const FARTHEST: u32 = 4_000;

const NEGLIGIBLE: f64 = 1e-13;

/// A circle whose risks still grow by this share after so many laps has none that is finite.
const SETTLED: f64 = 1e-3;
const MOST_LAPS: u32 = 300;

/// A circle whose values take this many laps to settle is slow. It may take for ever with no limit.
const SLOW_LAPS: u64 = 10_000;

pub(super) struct Risks {
    pub states_keep_time: bool,
    /// The teams that may play for time, one at a time, while the others keep to their best moves.
    stallers: Vec<Option<u32>>,
    /// By node, for each of those.
    risks: Vec<[f64; 2]>,
    /// By decision: its best move with no limit, and in how many rounds that is surely the best.
    choices: Vec<(u32, u32)>,
    /// Whether a slow circle has been met, after which no prospects or risks are worked out.
    pub is_slow: bool,
}

impl Risks {
    pub fn new(scenario: &Scenario, teams: (u32, Option<u32>)) -> Self {
        let states_keep_time = walker::states_keep_time(scenario);
        let only_wins = walker::only_wins_count(scenario);
        let stallers = match teams {
            (first, Some(second)) => vec![Some(first), Some(second)],
            // A stalemate is worth no more to it than a defeat.
            (_, None) if only_wins && !states_keep_time => vec![None],
            (only, None) => vec![Some(only)],
        };
        Self { states_keep_time, stallers, risks: Vec::new(), choices: Vec::new(), is_slow: false }
    }

    pub fn is_negligible(&self, node: Node, round: u32) -> bool {
        let round = if self.states_keep_time { 0 } else { round };
        !self.is_slow && self.highest(node) * GROWTH.powi(round.min(FARTHEST) as i32) <= NEGLIGIBLE
    }

    fn highest(&self, node: Node) -> f64 {
        self.risks[node as usize].into_iter().fold(0.0, f64::max)
    }

    /// The best move at a decision, if the risk there is well short of mattering in this round.
    #[inline]
    pub fn sure_choice(&self, node: Node, round: u32) -> Option<u32> {
        let &(choice, rounds) = self.choices.get(node as usize)?;
        (round < rounds && !self.is_slow).then_some(choice)
    }

    /// Works out a component's prospects and then its risks, once those of its exits are known.
    pub fn settle(
        &mut self,
        nodes: &[Node],
        prospects: &mut Prospects,
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<(), Stop> {
        self.is_slow = self.is_slow || !prospects.settle(nodes, SLOW_LAPS, explorer, graph)?;
        if !self.is_slow {
            self.weigh(nodes, prospects, graph);
        }
        Ok(())
    }

    fn weigh(&mut self, nodes: &[Node], prospects: &Prospects, graph: &Graph) {
        self.risks.resize(graph.nodes(), [0.0; 2]);
        let is_circle = graph.is_circle(nodes);
        for case in 0..self.stallers.len() {
            let has_settled = (0..MOST_LAPS).any(|_| {
                let mut has_grown = false;
                for &node in nodes {
                    let new = self.risk_of(node, case, prospects, graph);
                    let old = std::mem::replace(&mut self.risks[node as usize][case], new);
                    has_grown |= new > old * (1.0 + SETTLED);
                }
                !(is_circle && has_grown)
            });
            if !has_settled {
                nodes.iter().for_each(|&node| self.risks[node as usize][case] = f64::INFINITY);
            }
        }
        self.choices.resize(graph.nodes(), (0, 0));
        for &node in
            nodes.iter().filter(|&&it| matches!(graph.wait(it), Wait::Decision { columns: 1, .. }))
        {
            let rounds = (NEGLIGIBLE / self.highest(node)).log(GROWTH);
            self.choices[node as usize] = (prospects.choice(node, graph), rounds as u32);
        }
    }

    fn risk_of(&self, node: Node, case: usize, prospects: &Prospects, graph: &Graph) -> f64 {
        let (staller, risk) = (self.stallers[case], |node: Node| self.risks[node as usize][case]);
        // One who only wants to win, and cannot, has nothing to lose by the limit.
        if staller.is_none() && prospects.values[node as usize] == 0.0 {
            return 0.0;
        }
        let branches = graph.branches(node).iter().filter(|branch| branch.p > 0.0);
        let ahead = branches.map(|it| it.p * it.target.node().map_or(0.0, risk)).sum::<f64>();
        match (graph.wait(node), graph.tick(node)) {
            (Wait::Decision { team, columns: 2.., .. }, _) => {
                // An infinite risk that is never run counts for nothing.
                let risks = matrix(node, graph, |one| risk(one).min(f64::MAX));
                let side = usize::from(staller != Some(team));
                risks.replies(side, &prospects.mixes(node, graph)).into_iter().fold(0.0, f64::max)
            }
            (Wait::Decision { team, moves, .. }, _) if staller == Some(team) => {
                (node + 1..=node + moves).map(risk).fold(0.0, f64::max)
            }
            (Wait::Decision { .. }, _) => risk(node + 1 + prospects.choice(node, graph)),
            (wait, _) if self.states_keep_time && wait.is_late() => 1.0,
            _ if self.states_keep_time => ahead,
            // The next fight counts its rounds afresh.
            (wait, _) if wait.is_after_a_fight() && ahead <= NEGLIGIBLE / 100.0 => 0.0,
            (wait, _) if wait.is_after_a_fight() => f64::INFINITY,
            (wait, Some(rounds)) => (ahead * GROWTH.powf(rounds))
                .max(GROWTH.powi(-(wait.earliest().min(FARTHEST) as i32))),
            (_, None) => ahead,
        }
    }
}
