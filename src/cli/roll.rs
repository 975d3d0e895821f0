//! `tiltyard roll`.

use std::path::PathBuf;

use super::terminal::Threads;
use super::views::{Views, context};
use super::{Status, output};
use crate::base::{Diagnostic, Result};
use crate::request::RollRequest;

/// Show the exact odds of each result of some dice
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard roll 4d6dl1\n  tiltyard roll 2d6 d12 --html axes.html\n  tiltyard roll \"repeat(5, d10 >= 8)\""
)]
pub(super) struct Args {
    #[command(flatten)]
    request: RollRequest,

    /// Write every value of every formula to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    views: Views,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
        self.refuse_pieces()?;
        let result = self.request.answer(&mut self.threads.host())?;
        outputs.show(&result, context(None))?;
        Ok(Status::Done)
    }

    /// Without quotes, `2d6 +3` would pass for two formulas.
    fn refuse_pieces(&self) -> Result<(), Diagnostic> {
        let goes_on = |word: &String| word.starts_with(['+', '*', '/', '%', '=']) || word == "-";
        if !self.request.formulas.iter().skip(1).any(goes_on) {
            return Ok(());
        }
        let whole = output::quote(self.request.formulas.join(" "));
        Err(Diagnostic::error("the shell has cut a formula apart at its spaces")
            .hint(format!("put each formula in quotes: {whole}")))
    }
}
