//! Where things go: results to standard output or a file, and all else to standard error.

mod file;
mod kind;
mod paths;
mod progress;
mod shell;
mod signals;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{BufWriter, Write, stderr};

use serde::Serialize;

pub(super) use file::{OutputFile, draft, unwritable};
pub(super) use kind::Kind;
pub(super) use progress::Progress;
pub(super) use shell::{command_line, program, remember, typed};
pub(super) use signals::{catch_interrupt, die_if_interrupted, survive_size_limit};

pub(super) use crate::report::quote;

use crate::base::{Diagnostic, Error, Result, grouped};
use crate::report;

thread_local! {
    /// The warnings that have been shown, which a report repeats.
    static WARNINGS: RefCell<Vec<Diagnostic>> = const { RefCell::new(Vec::new()) };
}

/// Standard output, for text without colour.
pub(super) fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, std::io::stdout().lock())
}

/// Writes text that may be coloured. The colour is dropped off a terminal, and under `NO_COLOR`.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.to_string().as_bytes())?;
    Ok(out.flush()?)
}

/// Writes a result as JSON, or else as the `text` that it makes. A reader that has gone is no
/// error, so that a failed check keeps its exit status.
pub(super) fn show<T: Serialize>(
    result: &T,
    json: bool,
    text: impl FnOnce(&T) -> String,
) -> Result<()> {
    let written = if json {
        let mut out = stdout();
        report::json::write(result, &mut out).and_then(|()| out.flush()).map_err(Error::from)
    } else {
        print(text(result))
    };
    written.or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })
}

/// A line on standard error. Failing to write it is no reason to stop.
pub(super) fn remark(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Shows the first problems: more would only bury them.
pub(super) fn diagnose(problems: &[Diagnostic]) {
    const SHOWN: usize = 50;
    let (shown, rest) = problems.split_at(problems.len().min(SHOWN));
    diagnose_all(shown);
    WARNINGS.with_borrow_mut(|all| all.extend_from_slice(problems));
    if !rest.is_empty() {
        let rest = grouped(rest.len() as u64);
        remark(format_args!("… and {rest} more, which `tiltyard check` lists\n"));
    }
}

/// What has been [diagnosed](diagnose) since the last call.
pub(super) fn take_warnings() -> Vec<Diagnostic> {
    WARNINGS.take()
}

pub(super) fn diagnose_all(problems: &[Diagnostic]) {
    let renderer = annotate_snippets::Renderer::styled();
    // Standard error has no buffer, and would be written once for each change of colour.
    let mut out = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&stderr()));
    for problem in problems {
        _ = writeln!(out, "{}\n", problem.render(&renderer));
    }
    _ = anstream::stderr().write_all(&out.into_inner());
}
