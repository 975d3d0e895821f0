//! What `tune` and `balance` do with a patch: show it, and put it into the user's files.

use std::path::PathBuf;

use super::options::Changes;
use super::output::OutputFile;
use super::views::{Outputs, Views, context};
use super::{Status, output};
use crate::analysis::Patch;
use crate::base::error::{Diagnostic, Result};
use crate::base::text::{Name, Plain};
use crate::scenario::Loader;

#[derive(clap::Args)]
pub(super) struct Delivery {
    /// Put the new values into your TOML files, if they reach the targets
    #[arg(long)]
    write: bool,

    /// Write each path's old and new value to this file, as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    views: Views,
}

/// Where a patch goes.
pub(super) struct Claimed {
    write: bool,
    /// With `--write`, the files as they are, without what `--set` changes.
    files: Option<Loader>,
    pub outputs: Outputs,
}

impl Delivery {
    /// Fails now, before the work, if a file cannot be written.
    pub fn claim(&self) -> Result<Claimed> {
        Ok(Claimed {
            write: self.write,
            files: None,
            outputs: self.views.claim(self.csv.as_deref())?,
        })
    }
}

impl Claimed {
    /// Fails now, before the work, if `--write` would have no place for one of the varied paths.
    /// `load` reads the files with some changes.
    pub fn rehearse(
        &mut self,
        changes: &Changes,
        load: impl Fn(&Changes) -> Result<Loader>,
        varied: &[(String, String)],
    ) -> Result<()> {
        if !self.write {
            return Ok(());
        }
        let (loader, mut today) = (load(changes)?, Vec::new());
        for (pattern, _) in varied {
            today.extend(loader.matches("--vary", pattern)?);
        }
        today.iter().try_for_each(|it| loader.check_unset(it.path.as_str()))?;
        if changes.has_sets() {
            let warning = Diagnostic::warning("`--write` leaves out what `--set` changes")
                .hint("put those values into the files too, or the patch may not hold there");
            output::diagnose(&[warning]);
        }
        // Only the place matters, so any value will do where there is none.
        let sets =
            today.iter().map(|it| (it.path.as_str(), it.value.as_ref().map_or("1", Name::as_str)));
        let files = self.files.insert(load(&changes.without_sets())?).rewritten(sets)?;
        files.iter().try_for_each(|(file, _)| OutputFile::for_rewriting(file).map(drop))
    }

    pub fn deliver(&mut self, patch: &Patch) -> Result<Status> {
        self.outputs.show(patch, context(patch.seed))?;
        self.conclude(patch.reached, patch.sets())
    }

    /// Does `--write`. It comes last, so that the patch has been shown even if this fails.
    pub fn conclude<'v>(
        &self,
        reached: bool,
        sets: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Result<Status> {
        if self.write && !reached {
            output::remark("\nNo file was changed, since the search fell short.");
        } else if let Some(loader) = &self.files {
            let sets: Vec<_> = sets.into_iter().collect();
            let files = loader.rewritten(sets.iter().copied())?;
            let claims = files.iter().map(|(file, _)| OutputFile::for_rewriting(file));
            for (claim, (file, text)) in claims.collect::<Result<Vec<_>>>()?.iter().zip(&files) {
                claim.write(&|out| out.write_all(text.as_bytes()))?;
                let here = std::env::current_dir().and_then(|here| here.canonicalize());
                let name = here.ok().and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file);
                output::remark(format_args!("changed {}", Plain(&name.to_string_lossy())));
            }
            output::diagnose(loader.overridden_cells(sets.iter().map(|set| set.0)).as_slice());
        }
        Ok(Status::of_check(reached))
    }
}
