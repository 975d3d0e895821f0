//! `--write`: putting what `tune` or `balance` has found into the user's files.

use super::options::Changes;
use super::output::OutputFile;
use super::terminal::Terminal;
use super::{Status, output};
use crate::answer::rewritten;
use crate::base::{Diagnostic, Name, Plain, Result};
use crate::scenario::Loader;

#[derive(clap::Args)]
pub(super) struct Writing {
    /// Put the new values into your TOML and CSV files, if they reach the targets. A sheet of a
    /// workbook is written beside it as CSV
    #[arg(long)]
    write: bool,
}

/// With `--write`, the files as they are, without what `--set` changes.
pub(super) struct Files(Option<Loader>);

impl Writing {
    /// Fails now, before the work, if `--write` would have no place for one of the varied paths.
    /// `load` reads the files with some changes, and made `loader` with these.
    pub fn rehearse(
        &self,
        loader: &Loader,
        varied: &[(String, String)],
        changes: &Changes,
        load: impl Fn(&Changes) -> Result<Loader>,
    ) -> Result<Files> {
        if !self.write {
            return Ok(Files(None));
        }
        let mut today = Vec::new();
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
        let files = load(&changes.without_sets())?;
        files
            .rewritten(sets)?
            .iter()
            .try_for_each(|it| OutputFile::for_rewriting(&it.0).map(drop))?;
        Ok(Files(Some(files)))
    }
}

impl Files {
    /// Does `--write`. It comes last, so that the patch has been shown even if this fails.
    pub fn conclude(self, reached: bool, sets: Vec<(&str, &str)>) -> Result<Status> {
        let Some(loader) = self.0 else { return Ok(Status::of_check(reached)) };
        if !reached {
            output::remark("\nNo file was changed, since the search fell short.");
            return Ok(Status::Failed);
        }
        let files = rewritten(&loader, &loader, &sets, &mut Terminal::default())?;
        let claims = files.iter().map(|(file, _)| OutputFile::for_rewriting(file));
        for (claim, (file, text)) in claims.collect::<Result<Vec<_>>>()?.iter().zip(&files) {
            let verb = if file.exists() { "changed" } else { "wrote" };
            claim.write(&|out| out.write_all(text.as_bytes()))?;
            let here = std::env::current_dir().and_then(|here| here.canonicalize());
            let name = here.ok().and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file);
            output::remark(format_args!("{verb} {}", Plain(&name.to_string_lossy())));
        }
        Ok(Status::Done)
    }
}
