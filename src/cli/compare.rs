//! `tiltyard compare`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::{Status, examples, output};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::CompareRequest;
use crate::request::words::assignment;

/// Measure what a patch changed, with both versions on the same luck
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard compare before.toml after.toml --tolerance 0.02\n  tiltyard compare heroes-v-ogres heroes-v-ogres --set-new class.ogre.melee=260"
)]
pub(super) struct Args {
    /// The scenario before the patch: a TOML file, or the name of a built-in one
    old: PathBuf,

    /// The scenario after it
    new: PathBuf,

    /// Change one value in NEW alone; --set changes both (repeatable)
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    set_new: Vec<(String, String)>,

    #[command(flatten)]
    request: CompareRequest,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(None)?;
        let old = changes.scenario(rules, &self.old)?;
        let mut patched = changes.loader(rules, Some(&self.new))?;
        for (path, value) in &self.set_new {
            patched = patched.assign("--set-new", path, value)?;
        }
        let new = patched.scenario()?;
        let shown: HashSet<_> = old.warnings().iter().map(ToString::to_string).collect();
        let mut warnings = new.warnings().to_vec();
        warnings.retain(|warning| !shown.contains(&warning.to_string()));
        output::diagnose(&warnings);
        let result = self.request.answer([&old, &new], &mut threads.host())?;
        let examples = outputs.examples(|| {
            let [before, after] = [&self.old, &self.new].map(|it| changes.command("run", it));
            let (seed, after) =
                (result.seed.unwrap_or(0), examples::with_sets(&after, self.set_new));
            Ok(vec![
                examples::trial(&old, seed, 0, &before)?.of("before the patch"),
                examples::trial(&new, seed, 0, &after)?.of("after the patch"),
            ])
        })?;
        outputs.show(&result, Context { examples, ..context(result.seed) })?;
        Ok(Status::of_check(result.passed))
    }
}
