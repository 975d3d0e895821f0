//! `--json`, `--html` and `--csv`: where a result goes, and the command that its report says will
//! reproduce it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{self, Kind, OutputFile};
use crate::base::error::Result;
use crate::report::html::Page;

#[derive(clap::Args)]
pub(super) struct Views {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Also write a report with charts, as one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Views {
    /// Fails now, before the work, if a file cannot be written. Each command has its own `--csv`.
    pub fn claim(&self, csv: Option<&Path>) -> Result<Outputs> {
        let html = OutputFile::claim(self.html.as_deref(), Kind::Html)?;
        let csv = OutputFile::claim(csv, Kind::Csv)?;
        Ok(Outputs { json: self.json, html, csv })
    }
}

/// Where a result goes. A view is made only if it was asked for.
pub(super) struct Outputs {
    json: bool,
    html: Option<OutputFile>,
    pub csv: Option<OutputFile>,
}

impl Outputs {
    pub fn table(&self, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.csv.iter().try_for_each(|file| file.write(fill))
    }

    /// `seed` is the one that was used, given or drawn.
    pub fn page(&self, seed: Option<u64>, page: &dyn Fn() -> Result<Page>) -> Result<()> {
        self.page_for(this_command(seed), page)
    }

    /// Likewise, where the way to reproduce it is another command than the one that is running.
    pub fn page_for(&self, command: String, page: &dyn Fn() -> Result<Page>) -> Result<()> {
        let Some(file) = &self.html else { return Ok(()) };
        let page = page()?.warnings(output::take_warnings()).command(command);
        file.write(&|out| page.write(out))
    }

    pub fn show<T: Serialize>(&self, result: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        output::show(result, self.json, text)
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
