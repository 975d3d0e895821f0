//! The flags that several commands share.

use std::path::{Path, PathBuf};

use super::output;
use super::terminal::Threads;
use super::views::Views;
use crate::Rules;
use crate::answer::Entrants;
use crate::base::{Result, Source};
use crate::input::file::read_bytes;
use crate::request::Varied;
use crate::request::words::assignment;
use crate::scenario::{Loader, Roster, Scenario};

/// The flags of every command that measures something that it loads.
#[derive(clap::Args)]
pub(super) struct Common {
    #[command(flatten)]
    pub threads: Threads,

    #[command(flatten)]
    pub views: Views,

    #[command(flatten)]
    pub changes: Changes,
}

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

#[derive(Default, clap::Args)]
pub(super) struct Sets {
    /// Change a value, as in class.ogre.health=800, "class.*.health*=1.1" or stats.ac+=2 (repeatable)
    #[arg(id = "sets", long = "set", value_name = "PATH=VALUE", value_parser = assignment)]
    pub each: Vec<(String, String)>,
}

/// What is loaded besides the file itself.
#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct Changes {
    #[command(flatten)]
    rules: RuleFiles,

    #[command(flatten)]
    sets: Sets,
}

impl Changes {
    /// The scenario and `--rules`, and then `--set`.
    pub fn loader(&self, rules: &Rules, scenario: Option<&Path>) -> Result<Loader> {
        let loader = Loader::new(rules).open_with_rules(scenario, &self.rules.files)?;
        output::OutputFile::spare(loader.files())?;
        self.sets.each.iter().try_fold(loader, |loader, (path, value)| loader.set(path, value))
    }

    pub fn has_sets(&self) -> bool {
        !self.sets.each.is_empty()
    }

    pub fn without_sets(&self) -> Self {
        Self { rules: RuleFiles { files: self.rules.files.clone() }, sets: Sets::default() }
    }

    /// Has each `@FILE` that the files do not include read as if `--rules` named it.
    pub fn include(
        &mut self,
        varied: &Varied,
        rules: &Rules,
        scenario: Option<&Path>,
    ) -> Result<()> {
        if varied.vary.iter().any(|(_, values)| values.trim().starts_with('@')) {
            let unread = varied.unread(&self.without_sets().loader(rules, scenario)?);
            self.rules.files.extend(unread.into_iter().map(PathBuf::from));
        }
        Ok(())
    }

    /// Loads a scenario, and shows its warnings.
    pub fn scenario(&self, rules: &Rules, path: &Path) -> Result<Scenario> {
        let scenario = self.loader(rules, Some(path))?.scenario()?;
        output::diagnose(scenario.warnings());
        Ok(scenario)
    }

    /// Loads a roster from CSV, standard input or a scenario.
    pub fn roster(&self, rules: &Rules, path: &Path) -> Result<Roster> {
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
            self.sets
                .each
                .iter()
                .flat_map(|(path, value)| ["--set".into(), format!("{path}={value}")]),
        );
        output::command_line(words)
    }
}

/// A roster that can be loaded many times, even from standard input.
pub(super) fn entrants(path: &Path) -> Result<Entrants> {
    Ok(match path == "-" {
        true => Entrants::Piped(read_bytes("<stdin>", std::io::stdin().lock(), Source::LIMIT)?),
        false => Entrants::File(path.into()),
    })
}
