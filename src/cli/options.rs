//! The flags that several commands share.

use std::path::{Path, PathBuf};

use super::output;
use crate::Rules;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::dice::{Rolls, draw_seed};
use crate::play::modes::Luck;
use crate::scenario::{Loader, Roster, Scenario};

#[derive(clap::Args)]
pub(super) struct RuleFiles {
    /// A TOML file of more classes, items and statuses, or a table of classes (repeatable)
    #[arg(long = "rules", value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl RuleFiles {
    pub fn read(&self, loader: Loader) -> Result<Loader> {
        self.files.iter().try_fold(loader, Loader::rules_file)
    }
}

/// What is loaded besides the file itself.
#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct Changes {
    #[command(flatten)]
    rules: RuleFiles,

    /// Change a value, as in class.ogre.health=800, 'class.*.health*=1.1' or stats.ac+=2 (repeatable)
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = assignment)]
    sets: Vec<(String, String)>,
}

/// Splits `PATH=VALUE` at its first `=`.
pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (path, value) =
        text.split_once('=').ok_or("write PATH=VALUE, as in class.ogre.health=800")?;
    Ok((path.into(), value.into()))
}

impl Changes {
    /// The scenario and `--rules`, and then `--set`.
    pub fn loader(&self, rules: &Rules, scenario: Option<&Path>) -> Result<Loader> {
        let loader = Loader::new(rules).open_with_rules(scenario, &self.rules.files)?;
        output::OutputFile::spare(loader.files())?;
        self.sets.iter().try_fold(loader, |loader, (path, value)| loader.set(path, value))
    }

    pub fn has_sets(&self) -> bool {
        !self.sets.is_empty()
    }

    pub fn without_sets(&self) -> Self {
        Self { rules: RuleFiles { files: self.rules.files.clone() }, sets: Vec::new() }
    }

    pub fn add_rules(&mut self, files: Vec<&Path>) {
        self.rules.files.extend(files.into_iter().map(PathBuf::from));
    }

    /// Loads a scenario, and shows its warnings.
    pub fn scenario(&self, rules: &Rules, path: &Path) -> Result<Scenario> {
        let scenario = self.loader(rules, Some(path))?.scenario()?;
        output::diagnose(scenario.warnings());
        Ok(scenario)
    }

    /// Loads a roster from CSV, standard input or a scenario, and shows its warnings.
    pub fn roster(&self, rules: &Rules, path: &Path) -> Result<Roster> {
        let roster = self.quiet_roster(rules, path)?;
        output::diagnose(roster.warnings());
        Ok(roster)
    }

    pub fn quiet_roster(&self, rules: &Rules, path: &Path) -> Result<Roster> {
        if Loader::is_scenario(path) {
            self.loader(rules, Some(path))?.roster()
        } else if path == "-" {
            self.loader(rules, None)?.csv_roster("<stdin>", std::io::stdin().lock())
        } else {
            self.loader(rules, None)?.open_roster(path)
        }
    }

    /// A command that loads `path` with these changes, as a shell would take it.
    pub fn command(&self, verb: &str, path: &Path) -> String {
        let mut words = vec![verb.to_owned(), path.display().to_string()];
        words.extend(
            self.rules.files.iter().flat_map(|file| ["--rules".into(), file.display().to_string()]),
        );
        words.extend(
            self.sets.iter().flat_map(|(path, value)| ["--set".into(), format!("{path}={value}")]),
        );
        output::command_line(words)
    }
}

#[derive(clap::Args)]
pub(super) struct Seed {
    /// The same seed gives the same result [default: drawn afresh, and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    /// The seed that was given, or else a fresh one, which is shown on standard error.
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = draw_seed();
            output::remark(format_args!("seed: {seed}"));
            seed
        })
    }

    /// Likewise, for work that may need no seed, and whose result shows it if it did.
    pub fn get_quietly(&self) -> u64 {
        self.seed.unwrap_or_else(draw_seed)
    }

    /// The luck of one run: a file of rolls, or else a trial of the seed.
    pub fn luck(&self, rolls: Option<&Path>, trial: u64) -> Result<Luck> {
        rolls.map_or_else(
            || Ok(Luck::Trial { seed: self.get(), trial }),
            |path| Rolls::open(path).map(Luck::from),
        )
    }
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// How many threads to use; it changes no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

impl Threads {
    pub fn control(&self) -> Control {
        Control::new().threads(self.threads.unwrap_or(0) as usize)
    }

    /// Does `work` under a progress bar that counts `unit`.
    pub fn with_progress<T>(&self, unit: &str, work: impl FnOnce(Control) -> T) -> T {
        let progress = output::Progress::new(unit);
        work(progress.control(self.control()))
    }
}

/// A count, which may have its thousands set apart: `1_000_000` or `1,000,000`.
pub(super) fn count(text: &str) -> Result<u64, String> {
    let mut groups = text.trim().split(['_', ',']);
    let first = groups.next().unwrap_or_default().to_owned();
    let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group));
    digits
        .and_then(|digits| digits.parse().ok())
        .ok_or_else(|| "write a whole number, such as 10000".into())
}
