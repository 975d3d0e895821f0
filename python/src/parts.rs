//! A request whose work Python has done elsewhere, and one such part of it.

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use tiltyard::{Control, Error, Result};

use crate::request::{Files, Request};
use crate::{commands, raise};

/// Has each stage done by `dispatch`, which is given tickets and yields their results. What that
/// raises only ends the job here, so it must keep the exception for itself.
pub fn lead(control: Control, parts: u64, dispatch: Py<PyAny>) -> Control {
    let failed = |error: PyErr| Error::new(error.to_string());
    control.in_parts(parts, move |tickets| {
        let start = |py: Python| Ok(dispatch.bind(py).call1((tickets,))?.try_iter()?.unbind());
        let results: Result<Py<PyIterator>> = Python::attach(start).map_err(failed);
        std::iter::from_fn(move || match &results {
            Ok(results) => Python::attach(|py| {
                let next = results.bind(py).clone().next()?;
                Some(next.and_then(|it| it.extract()).map_err(failed))
            }),
            Err(error) => Some(Err(error.clone())),
        })
    })
}

/// Does the part of a request that a ticket stands for.
#[pyfunction]
pub fn run_part(
    py: Python,
    command: &str,
    options: &str,
    files: Vec<Files>,
    ticket: &str,
) -> PyResult<String> {
    let job = |control| commands::run(command, &Request::new(options, files)?, control);
    py.detach(|| Control::new().run_part(ticket, job)).map_err(raise)
}
