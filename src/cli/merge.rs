//! `tiltyard merge`.

use std::path::PathBuf;

use super::views::Views;
use super::wildcards::expanded;
use super::{Status, output};
use crate::analysis::Shard;
use crate::base::{Problems, Result};
use crate::report::Context;

/// Join the shards of one `sim` into the result of the whole
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tiltyard sim party --seed 1 --shard 1/2 > a.json\n  tiltyard sim party --seed 1 --shard 2/2 > b.json\n  tiltyard merge a.json b.json"
)]
pub(super) struct Args {
    /// What `sim --shard` printed, in any order
    #[arg(required = true, value_name = "PART.json")]
    parts: Vec<PathBuf>,

    #[command(flatten)]
    views: Views,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut outputs = self.views.claim(None)?;
        let mut problems = Problems::default();
        let shards: Vec<_> = expanded(&self.parts)
            .iter()
            .filter_map(|path| problems.keep(Shard::open(path)))
            .collect();
        let merged = Shard::merge(&shards);
        // Merging what could be read shows which shards the damaged files should have been.
        if !shards.is_empty() {
            problems.keep(merged.as_ref().map_err(Clone::clone));
        }
        problems.check()?;

        // Machines may keep the scenario at different paths. The order of the files must not tell.
        let first = shards.iter().find(|shard| shard.number() == 1);
        let replay = first.and_then(|shard| shard.replay.as_ref()).map_or_else(
            || output::command_line(["run", "SCENARIO"].map(String::from)),
            ToString::to_string,
        );
        let result = merged?;
        let whole = replay.replacen(" run ", " sim ", 1);
        let whole = format!("{whole} --trials {} --seed {}", result.trials, result.seed);
        outputs.show(
            &result,
            Context { command: Some(whole), replay: Some(replay), ..Context::default() },
        )?;
        Ok(Status::Done)
    }
}
