//! `tiltyard test`.

use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::wildcards::expanded;
use super::{Status, examples};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::TestRequest;

/// Check each file's [[expect]] tables: balance tests for a game's CI
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard test encounters/*.toml\n  tiltyard test ambush.toml --set class.goblin.health=12",
    mut_arg("seed", |flag| flag.default_value("0").help(
        "The seed is fixed, so that the verdicts are the same every time"
    ))

)]
pub(super) struct Args {
    /// TOML files, or the names of built-in scenarios
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,

    #[command(flatten)]
    request: TestRequest,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(None)?;
        let load = |path: &PathBuf| {
            Ok((path.display().to_string().into(), changes.scenario(rules, path)?))
        };
        let paths = expanded(&self.scenarios);
        let files: Vec<_> = paths.iter().map(load).collect::<Result<_>>()?;
        let seed = self.request.method.seed.get();
        let result = self.request.answer(&files, &mut threads.host())?;
        let examples = outputs.examples(|| {
            let at = result.files.iter().position(|file| !file.report.passed).unwrap_or(0);
            let replay = changes.command("run", &paths[at]);
            Ok(vec![examples::trial(&files[at].1, seed, 0, &replay)?.of(&files[at].0)])
        })?;
        outputs.show(&result, Context { examples, ..context(Some(seed)) })?;
        Ok(Status::of_check(result.passed))
    }
}
