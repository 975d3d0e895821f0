//! `--html`: where a report goes, and the command that it says will reproduce it.

use std::path::PathBuf;

use super::output::{self, OutputFile};
use crate::error::Result;
use crate::report::html::Page;

#[derive(clap::Args)]
pub(super) struct Html {
    /// Also write a report with charts, as one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Html {
    /// Fails now, before the work, if the file cannot be written.
    pub fn claim(&self) -> Result<Report> {
        OutputFile::claim(self.html.as_deref()).map(Report)
    }
}

/// Where the report goes, if one was asked for.
pub(super) struct Report(Option<OutputFile>);

impl Report {
    /// Makes the page only if it is wanted. `seed` is the one that was used, given or drawn.
    pub fn write(&self, seed: Option<u64>, page: impl FnOnce() -> Result<Page>) -> Result<()> {
        self.write_for(this_command(seed), page)
    }

    /// Likewise, where the way to reproduce it is another command than the one that is running.
    pub fn write_for(&self, command: String, page: impl FnOnce() -> Result<Page>) -> Result<()> {
        let Some(file) = &self.0 else { return Ok(()) };
        let page = page()?;
        file.write(|out| page.write(command, out))
    }
}

/// The command that is running, with its seed spelt out.
pub(super) fn this_command(seed: Option<u64>) -> String {
    let typed = output::typed().skip(1).map(|word| word.to_string_lossy().into_owned());
    let seed = seed.into_iter().flat_map(|seed| ["--seed".into(), seed.to_string()]);
    output::command_line(restated(typed, seed))
}

/// The words that were typed, with `added` flags in place of the seed and of all that cannot change
/// a result. That keeps a report's bytes the same wherever it is written, on any number of threads.
fn restated(
    typed: impl Iterator<Item = String>,
    added: impl Iterator<Item = String>,
) -> Vec<String> {
    let (mut typed, mut words) = (typed.peekable(), Vec::new());
    while let Some(word) = typed.next_if(|word| word != "--") {
        match word.split('=').next() {
            Some("--html" | "--csv" | "--threads" | "--seed") if !word.contains('=') => {
                typed.next();
            }
            Some(
                "--html" | "--csv" | "--threads" | "--seed" | "--json" | "--narrate" | "--write",
            ) => {}
            _ => words.push(word),
        }
    }
    words.into_iter().chain(added).chain(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restated_command_loses_only_what_changes_no_result() {
        let words = |line: &'static str| line.split(' ').map(String::from);
        let typed = words("sim --threads 2 --html=a --set x=--json --json --seed=1 -- --html");
        assert_eq!(
            restated(typed, words("--seed 7")).join(" "),
            "sim --set x=--json --seed 7 -- --html"
        );
    }
}
