//! The native half of the Python package: requests come in as JSON, and views of results go out.
//!
//! It keeps nothing between two requests, games apart. That is what lets the Python half pickle.

mod commands;
mod environments;
mod game;
mod parts;
mod request;
mod rows;
mod schemas;
mod shell;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use tiltyard::{Control, Rules};

use crate::request::{Files, Request};
use crate::shell::Views;

pyo3::create_exception!(
    tiltyard,
    Error,
    pyo3::exceptions::PyValueError,
    "Bad input or a limit, with the message that the command line gives."
);

fn raise(error: impl ToString) -> PyErr {
    Error::new_err(error.to_string())
}

/// One request, which one thread runs while another watches it.
#[pyclass(frozen)]
#[derive(Default)]
struct Job {
    stop: Arc<AtomicBool>,
    progress: Arc<Mutex<(u64, u64)>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// With `parts`, it [leads](parts::lead).
    fn run(
        &self,
        py: Python,
        command: &str,
        options: &str,
        files: Vec<Files>,
        parts: Option<(u64, Py<PyAny>)>,
    ) -> PyResult<Views> {
        let progress = Arc::clone(&self.progress);
        let control = Control::new().stop_when(Arc::clone(&self.stop));
        let control = control.on_progress(move |done, expected| {
            *progress.lock().unwrap_or_else(PoisonError::into_inner) = (done, expected);
        });
        let control = match parts {
            Some((parts, dispatch)) => parts::lead(control, parts, dispatch),
            None => control,
        };
        py.detach(|| commands::run(command, &Request::new(options, files)?, control)).map_err(raise)
    }

    /// The work done, and the work expected.
    fn progress(&self) -> (u64, u64) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// JSON as a TOML document, or as a value on one line.
#[pyfunction]
fn to_toml(json: &str, is_document: bool) -> PyResult<String> {
    let value: toml::Value = serde_json::from_str(json).map_err(raise)?;
    if is_document { toml::to_string(&value).map_err(raise) } else { Ok(value.to_string()) }
}

/// The `tiltyard` command.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| tiltyard::cli::main_with(Rules::standard(), words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error, Job, environments::Environments, game::Game, main, parts::run_part,
        schemas::schemas, to_toml,
    };
}
