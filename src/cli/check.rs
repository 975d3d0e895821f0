//! `tiltyard check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::Changes;
use super::wildcards::expanded;
use super::{Status, output};
use crate::Rules;
use crate::base::{Diagnostic, Result};
use crate::report;

/// Find every error and warning in scenarios, files of rules and rosters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard check party.toml classes.toml\n  tiltyard check roster.csv --rules classes.toml"
)]
pub(super) struct Args {
    /// TOML files, or rosters: workbooks, files that end in .csv, .tsv, .txt or .json, and - for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    changes: Changes,
}

fn is_sheet(path: &Path) -> bool {
    let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    path == "-" || is_text || crate::input::table::is_table(path)
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let (mut status, mut shown, mut verdicts) = (Status::Done, HashSet::new(), String::new());
        for path in &expanded(&self.paths) {
            let mut problems = self.check(rules, path).unwrap_or_else(|error| {
                status = Status::Refused;
                error.diagnostics().to_vec()
            });
            verdicts += &report::verdict(&path.display().to_string(), &problems);
            // Files that include the same one have its problems in common.
            problems.retain(|problem| shown.insert(problem.to_string()));
            output::diagnose_all(&problems);
        }
        output::print(verdicts)?;
        Ok(status)
    }

    fn check(&self, rules: &Rules, path: &Path) -> Result<Vec<Diagnostic>> {
        if is_sheet(path) {
            self.changes.roster(rules, path)?.check()
        } else {
            self.changes.loader(rules, Some(path))?.check()
        }
    }
}
