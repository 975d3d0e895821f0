//! `--json`, `--html`, `--svg` and `--csv`: where a result goes, and the command that its report says will
//! reproduce it.

use std::path::{Path, PathBuf};

use super::output::{self, Kind, OutputFile};
use crate::base::Result;
use crate::report::{Context, Example, Report};

#[derive(clap::Args)]
pub(super) struct Views {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Also write a report with charts, as one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Also write the answer and its main chart as a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Views {
    /// Fails now, before the work, if a file cannot be written. Each command has its own `--csv`.
    pub fn claim(&self, csv: Option<&Path>) -> Result<Outputs> {
        let claim =
            |path: Option<&Path>, kind| path.map(|it| OutputFile::claim(it, kind)).transpose();
        let html = claim(self.html.as_deref(), Kind::Html)?;
        let svg = claim(self.svg.as_deref(), Kind::Svg)?;
        let csv = claim(csv, Kind::Csv)?;
        Ok(Outputs { json: self.json, html, svg, csv })
    }
}

/// Where a result goes. A view is made only if it was asked for.
pub(super) struct Outputs {
    json: bool,
    html: Option<OutputFile>,
    svg: Option<OutputFile>,
    pub csv: Option<OutputFile>,
}

impl Outputs {
    /// Sends a result to all the places that were asked for. The page gets the warnings so far.
    pub fn show(&mut self, result: &impl Report, context: Context) -> Result<()> {
        self.table(result)?;
        let text = (!self.json).then(|| result.text(&context));
        if let Some(file) = &self.svg {
            file.write(&|out| out.write_all(result.svg(&context).as_bytes()))?;
        }
        if let Some(file) = &self.html {
            let page = result.html(Context { warnings: output::take_warnings(), ..context });
            file.write(&|out| out.write_all(page.as_bytes()))?;
        }
        output::show(result, self.json, |_| text.unwrap_or_default())
    }

    /// Writes the CSV ahead of [`show`](Self::show), for a result that is to be cut short.
    pub fn table<R: Report>(&mut self, result: &R) -> Result<()> {
        let Some((file, csv)) = self.csv.take().zip(R::CSV) else { return Ok(()) };
        file.write(&|out| csv(result, out))
    }

    /// Narrates runs, if there is to be a page to read them on.
    pub fn examples(&self, narrate: impl FnOnce() -> Result<Vec<Example>>) -> Result<Vec<Example>> {
        if self.html.is_some() { narrate() } else { Ok(Vec::new()) }
    }
}

/// The context of the command that is running. `seed` is the one that was used, given or drawn.
pub(super) fn context(seed: Option<u64>) -> Context {
    Context { command: Some(this_command(seed)), ..Context::default() }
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
            Some("--html" | "--svg" | "--csv" | "--threads" | "--seed") if !word.contains('=') => {
                typed.next();
            }
            Some(
                "--html" | "--svg" | "--csv" | "--threads" | "--seed" | "--json" | "--narrate"
                | "--write",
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
