//! A run that is being played.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::{Game as Run, Result, Scenario};

use crate::commands::versioned;
use crate::environments::Environments;
use crate::raise;
use crate::request::{Files, Request};

self_cell::self_cell!(
    /// A run, with the scenario that it borrows.
    struct Owned {
        owner: Arc<Scenario>,
        #[not_covariant]
        dependent: Run,
    }
);

#[pyclass(frozen)]
pub struct Game(Mutex<Owned>);

impl Game {
    fn start(scenario: Arc<Scenario>, request: &Request) -> Result<Self> {
        let (player, luck) = (request.needed("player")?, request.luck()?);
        Ok(Self(Mutex::new(Owned::try_new(scenario, |it| it.game(player, luck))?)))
    }

    /// Works on the run without the GIL.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Arc<Scenario>, &mut Run) -> Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut owned = self.0.lock().map_err(raise)?;
            owned.with_dependent_mut(|scenario, run| work(scenario, run)).map_err(raise)
        })
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, options: &str, files: Vec<Files>) -> PyResult<Self> {
        let start = || {
            let request = Request::new(options, files)?;
            Self::start(request.source(0)?.scenario()?.into(), &request)
        };
        py.detach(start).map_err(raise)
    }

    /// Another run of the same scenario, which is not loaded again.
    fn again(&self, py: Python, options: &str) -> PyResult<Self> {
        self.with(py, |scenario, _| {
            Self::start(scenario.clone(), &Request::new(options, Vec::new())?)
        })
    }

    /// Environments of the same scenario, which is not loaded again.
    fn environments(&self, py: Python, player: &str, count: usize) -> PyResult<Environments> {
        self.with(py, |scenario, _| Environments::new(scenario.clone(), player, count))
    }

    /// How the run stands, as JSON, with the events after the first `told`.
    fn state(&self, py: Python, told: usize) -> PyResult<String> {
        self.with(py, |_, run| {
            let fighters = run.fighters();
            let events = run.events().get(told..).unwrap_or_default();
            let state = json!({
                "events": events,
                "text": events.iter().map(ToString::to_string).collect::<String>(),
                "fighters": fighters,
                "prompt": run.prompt(),
                "ending": run.ending().map(versioned),
            });
            Ok(state.to_string())
        })
    }

    fn hints(&self, py: Python) -> PyResult<String> {
        self.with(py, |_, run| Ok(json!(run.hints()?).to_string()))
    }

    fn choose(&self, py: Python, option: usize) -> PyResult<()> {
        self.with(py, |_, run| run.choose(option))
    }
}
