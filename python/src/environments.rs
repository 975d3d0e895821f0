//! Runs that an agent plays side by side. They cross the border as the bytes of arrays.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tiltyard::{Environment, Error, Result, Scenario};

use crate::raise;

/// An environment, and all that its run follows from.
struct Episode<'s> {
    env: Environment<'s>,
    seed: u64,
    /// The options taken, by their places at each prompt.
    choices: Vec<usize>,
}

impl Episode<'_> {
    fn restart(&mut self, seed: u64) -> Result<()> {
        self.seed = seed;
        self.choices.clear();
        self.env.reset(seed)
    }

    fn choose(&mut self, option: usize) -> Result<()> {
        let action = self.env.legal_actions().get(option);
        let action = *action.ok_or_else(|| Error::new("this run has failed: call `reset`"))?;
        self.choices.push(option);
        self.env.step(action)
    }

    /// Gymnasium needs an action at every step, so a run that is over has the first.
    fn legal_actions(&self) -> &[usize] {
        if self.env.score().is_some() { &[0] } else { self.env.legal_actions() }
    }

    /// Takes an action if it is legal, and else the first that is. True if it was replaced.
    fn step(&mut self, action: i64) -> Result<bool> {
        let option = self.legal_actions().iter().position(|&legal| legal as i64 == action);
        if self.env.score().is_none() {
            self.choose(option.unwrap_or(0))?;
        }
        Ok(option.is_none())
    }
}

type Episodes<'s> = Vec<Episode<'s>>;

self_cell::self_cell!(
    /// Episodes, with the scenario that they borrow.
    struct Owned {
        owner: Arc<Scenario>,
        #[not_covariant]
        dependent: Episodes,
    }
);

/// What a step shows of all the games, as arrays in this machine's order.
struct Arrays {
    games: usize,
    /// A row of `f32` for each game.
    observations: Vec<u8>,
    /// A row of truths for each game.
    masks: Vec<u8>,
    /// Four rows of truths: by game, whether its action was replaced, and whether it was terminated,
    /// truncated or won.
    flags: Vec<u8>,
    /// By game, its outcome as a `u32`.
    outcomes: Vec<u8>,
    /// A row of `f64` for each metric.
    metrics: Vec<u8>,
}

impl Arrays {
    fn new(games: usize, names: &Environments) -> Self {
        Self {
            games,
            observations: vec![0; games * names.observation_names.len() * size_of::<f32>()],
            masks: vec![0; games * names.action_names.len()],
            flags: vec![0; games * 4],
            outcomes: vec![0; games * size_of::<u32>()],
            metrics: vec![0; games * names.metric_names.len() * size_of::<f64>()],
        }
    }

    /// `row` has room for one observation.
    fn show(&mut self, game: usize, episode: &Episode, row: &mut [f32]) {
        episode.env.observe(row);
        let cells = &mut self.observations.as_chunks_mut().0[game * row.len()..];
        cells.iter_mut().zip(row).for_each(|(cell, value)| *cell = value.to_ne_bytes());
        let mask = &mut self.masks[game * episode.env.action_names().len()..];
        episode.legal_actions().iter().for_each(|&action| mask[action] = 1);
    }

    fn show_step(&mut self, game: usize, episode: &Episode, is_replaced: bool) {
        self.flags[game] = is_replaced.into();
        let Some(score) = episode.env.score() else { return };
        for (row, flag) in (1..).zip([!score.is_truncated, score.is_truncated, score.is_won]) {
            self.flags[row * self.games + game] = flag.into();
        }
        self.outcomes.as_chunks_mut().0[game] = (score.outcome as u32).to_ne_bytes();
        let cells = self.metrics.as_chunks_mut().0[game..].iter_mut().step_by(self.games);
        cells.zip(score.metrics).for_each(|(cell, value)| *cell = value.to_ne_bytes());
    }
}

#[pyclass(frozen)]
pub struct Environments {
    episodes: Mutex<Owned>,
    #[pyo3(get)]
    action_names: Vec<String>,
    #[pyo3(get)]
    observation_names: Vec<String>,
    #[pyo3(get)]
    metric_names: Vec<String>,
}

impl Environments {
    pub fn new(scenario: Arc<Scenario>, player: &str, count: usize) -> Result<Self> {
        let episodes = Owned::try_new(scenario, |scenario| {
            let start = |env| {
                let mut episode = Episode { env, seed: 0, choices: Vec::new() };
                episode.restart(0).map(|()| episode)
            };
            scenario.environments(player, count)?.into_iter().map(start).collect()
        })?;
        let names = episodes.with_dependent(|_, episodes| {
            let env = &episodes.first()?.env;
            let metrics = env.metric_names().map(String::from).collect();
            Some((env.action_names().to_vec(), env.observation_names().to_vec(), metrics))
        });
        let (action_names, observation_names, metric_names) =
            names.ok_or_else(|| Error::new("`num_envs` must be at least 1"))?;
        Ok(Self { episodes: Mutex::new(episodes), action_names, observation_names, metric_names })
    }

    /// Works on the episodes without the GIL.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Episodes) -> Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut owned = self.episodes.lock().map_err(raise)?;
            owned.with_dependent_mut(|_, episodes| work(episodes)).map_err(raise)
        })
    }
}

#[pymethods]
impl Environments {
    /// Starts the games in `restarts` afresh, which are in order and each with a seed, and has each
    /// other game take its action, if it has one. It gives the fields of [`Arrays`].
    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: Vec<i64>,
        restarts: Vec<(usize, u64)>,
    ) -> PyResult<[Bound<'py, PyByteArray>; 5]> {
        let Arrays { observations, masks, flags, outcomes, metrics, .. } =
            self.with(py, |all| {
                let mut arrays = Arrays::new(all.len(), self);
                let mut row = vec![0.0; self.observation_names.len()];
                let mut restarts = restarts.into_iter().peekable();
                for (game, episode) in all.iter_mut().enumerate() {
                    if let Some((_, seed)) = restarts.next_if(|restart| restart.0 == game) {
                        episode.restart(seed)?;
                    } else if let Some(&action) = actions.get(game) {
                        let is_replaced = episode.step(action)?;
                        arrays.show_step(game, episode, is_replaced);
                    }
                    arrays.show(game, episode, &mut row);
                }
                Ok(arrays)
            })?;
        Ok([observations, masks, flags, outcomes, metrics].map(|it| PyByteArray::new(py, &it)))
    }

    /// The seed and the choices that have brought a game to where it is.
    fn history(&self, py: Python, game: usize) -> PyResult<(u64, Vec<usize>)> {
        self.with(py, |all| {
            Ok(all.get(game).map(|it| (it.seed, it.choices.clone())).unwrap_or_default())
        })
    }

    /// Brings each game to the end of a history.
    fn replay(&self, py: Python, histories: Vec<(u64, Vec<usize>)>) -> PyResult<()> {
        self.with(py, |all| {
            all.iter_mut().zip(histories).try_for_each(|(episode, (seed, choices))| {
                episode.restart(seed)?;
                choices.into_iter().try_for_each(|option| episode.choose(option))
            })
        })
    }
}
