//! A duel or a battle as an agent plays it: numbered actions in, a row of numbers out, and no words.

mod actions;
mod observation;
mod survey;

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use self::actions::Actions;
use self::observation::Layout;
use self::survey::Survey;
use crate::base::{Diagnostic, Error, Result, grouped};
use crate::engine::Verdict;
use crate::play::modes::{Audience, Ending, Luck, Runner};
use crate::scenario::Scenario;

/// One run after another, each of which waits at the decisions of a team or a character. With the
/// same luck and choices, a run is that of a [`Game`](crate::Game). [`Scenario::environments`] makes some.
pub struct Environment<'s> {
    runner: Runner<'s>,
    spaces: Arc<Spaces>,
    luck: Luck,
    /// The action that each option of the decision that is due stands for.
    legal: Vec<usize>,
    ending: Option<Ending>,
}

/// What is the same in every run.
struct Spaces {
    actions: Actions,
    layout: Layout,
    team: u32,
}

/// How a run of an [`Environment`] ended.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score<'e> {
    /// Its place among [`Scenario::outcomes`].
    pub outcome: usize,
    /// Whether the played side won.
    pub is_won: bool,
    /// Whether the round limit stopped it.
    pub is_truncated: bool,
    /// The value of each of the [`metric_names`](Environment::metric_names).
    pub metrics: &'e [f64],
}

impl Scenario {
    /// Makes `count` environments, in which an agent decides for a team or a character. Each must
    /// be [`reset`](Environment::reset) before its first step.
    ///
    /// ```
    /// let battle = tiltyard::Scenario::open("party")?;
    /// let mut env = battle.environments("party", 1)?.remove(0);
    /// let mut observation = vec![0.0; env.observation_names().len()];
    /// env.reset(1)?;
    /// while env.score().is_none() {
    ///     env.observe(&mut observation);
    ///     env.step(env.legal_actions()[0])?;
    /// }
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn environments(&self, player: &str, count: usize) -> Result<Vec<Environment<'_>>> {
        const MOST_SEATS: usize = 10_000;
        const MOST_FIGHTERS: usize = 1_000_000;
        let beyond = |limit: usize, what: &str, hint: &str| {
            let problem = format!("more than the limit of {} {what}", grouped(limit as u64));
            Err(Diagnostic::error(problem).hint(hint).into())
        };
        let played = self.played_seats(player)?;
        if self.cast.len() > MOST_SEATS {
            return beyond(MOST_SEATS, "seats in an environment", "lower a `count`");
        } else if self.cast.len().saturating_mul(count) > MOST_FIGHTERS {
            return beyond(MOST_FIGHTERS, "fighters in all the games", "play fewer games at once");
        }
        let runner = || Runner::new(self.played_by(&played), Audience::Nobody);
        let first = runner()?;
        let survey = Survey::new(&first);
        let spaces = Arc::new(Spaces {
            actions: Actions::new(&survey, &played, player)?,
            layout: Layout::new(&survey, &played),
            team: self.cast[played[0].index()].team,
        });
        let environment = |_| {
            let (spaces, luck) = (Arc::clone(&spaces), Luck::from(0));
            Ok(Environment { runner: runner()?, spaces, luck, legal: Vec::new(), ending: None })
        };
        (0..count).map(environment).collect()
    }
}

impl Environment<'_> {
    /// What each action does, such as "strike → Wolf". No two are the same.
    pub fn action_names(&self) -> &[String] {
        &self.spaces.actions.names
    }

    /// What each number of an observation is, such as "Wolf.health". No two are the same.
    pub fn observation_names(&self) -> &[String] {
        &self.spaces.layout.names
    }

    /// The names of a [`Score`]'s metrics.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.runner.scenario.metrics.names.iter().map(|name| name.as_str())
    }

    /// Starts a run, and goes on to its first decision or its end.
    pub fn reset(&mut self, luck: impl Into<Luck>) -> Result<()> {
        (self.luck, self.ending) = (luck.into(), None);
        self.runner.start(self.luck.dice());
        self.advance()
    }

    /// The actions that can be taken now, in the order of a [`Prompt`](crate::results::Prompt)'s
    /// options. There is at least one until the run is over.
    pub fn legal_actions(&self) -> &[usize] {
        &self.legal
    }

    /// Takes an action, and goes on to the next decision or the end. One that is not legal is an
    /// error, and changes nothing.
    pub fn step(&mut self, action: usize) -> Result<()> {
        let Some(option) = self.legal.iter().position(|&legal| legal == action) else {
            let problem = Diagnostic::error(format!("action {action} cannot be taken now"));
            return Err(problem.hint("take a legal one, or reset a run that is over").into());
        };
        self.runner.arena.bout().choose(option)?;
        self.advance()
    }

    /// Writes how the run stands, with a number for each of the
    /// [`observation_names`](Self::observation_names), as far as `row` has room.
    pub fn observe(&self, row: &mut [f32]) {
        self.spaces.layout.observe(&self.runner.arena, row);
    }

    /// How the run ended, once it has.
    pub fn score(&self) -> Option<Score<'_>> {
        let (Ending { outcome, metrics }, runner) = (self.ending.as_ref()?, &self.runner);
        Some(Score {
            outcome: *outcome,
            is_won: runner.scenario.victory(self.spaces.team) == Some(*outcome),
            is_truncated: runner.arena.seen().position.verdict == Some(Verdict::Stalemate),
            metrics,
        })
    }

    fn advance(&mut self) -> Result<()> {
        self.legal.clear();
        let blame = |error: Error| self.luck.blame(error);
        while self.ending.is_none() {
            self.runner.fight_on();
            if !self.runner.arena.seen().is_over() {
                return self.spaces.actions.list_legal(&self.runner, &mut self.legal);
            }
            self.ending = self.runner.proceed().map_err(blame)?;
        }
        Ok(self.runner.arena.bout().dice.finish()?)
    }
}

impl fmt::Debug for Environment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment").field("legal", &self.legal).finish_non_exhaustive()
    }
}

/// The same names, with " (2)" and so on after any that has come before.
fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let (mut taken, mut repeats) = (IndexSet::new(), foldhash::HashMap::default());
    for name in names {
        let (mut free, number) = (name.clone(), repeats.entry(name.clone()).or_insert(1));
        while !taken.insert(free) {
            *number += 1;
            free = format!("{name} ({number})");
        }
    }
    taken.into_iter().collect()
}
