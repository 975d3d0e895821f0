//! `policy = "best"`: the game is solved from the first state that is asked about, and later
//! decisions are looked up.

use std::sync::{Mutex, PoisonError};

use crate::base::Control;

use crate::engine::{Arena, Policy};
use crate::play::solver::{Budget, Explorer, Graph, Guess, Mix, Node, Share, Stop, Strategy, Time};
use crate::scenario::Scenario;

/// What has been solved of a scenario, for all its runs on all threads.
#[derive(Default)]
pub(super) struct Solved {
    /// How many times it has been started afresh.
    edition: u32,
    tables: Option<(Graph, Strategy)>,
    /// The limit that it is beyond.
    refusal: Option<String>,
}

pub(super) struct Best<'s> {
    scenario: &'s Scenario,
    shared: &'s Mutex<Solved>,
    control: Control,
    /// For the edition with this number.
    explorer: Option<(u32, Explorer<'s>)>,
}

impl<'s> Best<'s> {
    pub fn new(scenario: &'s Scenario, shared: &'s Mutex<Solved>, control: &Control) -> Self {
        Self { scenario, shared, control: control.quiet(), explorer: None }
    }

    pub fn choose(&mut self, arena: &Arena) -> Result<Mix, Stop> {
        self.consult(arena, |strategy, explorer, graph, decision, share| {
            let mix = strategy.mix(explorer, graph, decision)?;
            Ok(share.map(|share| share.mix(&mix)).unwrap_or(mix))
        })
    }

    /// What each move is worth to the team that has the decision.
    pub fn chances(&mut self, arena: &Arena) -> Result<Vec<f64>, Stop> {
        self.consult(arena, |strategy, explorer, graph, decision, share| {
            let worths = strategy.worths(explorer, graph, &[decision])?;
            let worths = match share {
                Some(share) => {
                    share.worths(&strategy.mix(explorer, graph, decision)?, worths[0].moves())
                }
                None => worths[0].moves().to_vec(),
            };
            // Against another best team, a chance less the other's is shown as a share of the points.
            let shown =
                |value: f64| if strategy.is_contested() { value.midpoint(1.0) } else { value };
            Ok(worths.into_iter().map(shown).collect())
        })
    }

    fn consult<T>(
        &mut self,
        arena: &Arena,
        read: impl Fn(
            &mut Strategy,
            &mut Explorer,
            &mut Graph,
            (Node, Time),
            Option<Share>,
        ) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (scenario, shared) = (self.scenario, self.shared);
        let solved = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            if let Some(limit) = &solved.refusal {
                return Err(Stop::TooLarge(limit.clone()));
            }
            let is_fresh = solved.tables.is_none();
            let (mut graph, mut strategy) = match solved.tables.take() {
                Some(tables) => tables,
                None => {
                    solved.edition += 1;
                    (Graph::new(), Strategy::required(scenario)?)
                }
            };
            let explorer = self.explorer(solved.edition);
            let walker = explorer.walker(&mut graph)?;
            let (state, wait, time) = walker.observe_in_time(arena);
            if wait.is_vast() {
                let most = crate::base::text::grouped(Guess::MOST as u64);
                return Err(Stop::TooLarge(format!("{most} pairs of choices in a round")));
            }
            let share = walker.share(arena);

            let node = graph.node_of(&state, wait);
            explorer.refresh();
            match read(&mut strategy, explorer, &mut graph, (node, time), share) {
                Ok(answer) => {
                    solved.tables = Some((graph, strategy));
                    return Ok(answer);
                }
                Err(Stop::TooLarge(limit)) => solved.refusal = is_fresh.then_some(limit),
                Err(fault) => return Err(fault),
            }
        }
    }

    fn explorer(&mut self, edition: u32) -> &mut Explorer<'s> {
        self.explorer.take_if(|explorer| explorer.0 != edition);
        let (_, explorer) = self.explorer.get_or_insert_with(|| {
            // Someone at a prompt would rather have an estimate than wait.
            let is_needed = (0..self.scenario.cast.len())
                .any(|seat| self.scenario.policy(seat) == Policy::Best);
            let budget = if is_needed { Budget::default() } else { Budget::default().quick() };
            (edition, Explorer::new(self.scenario, budget, &self.control))
        });
        explorer
    }
}
