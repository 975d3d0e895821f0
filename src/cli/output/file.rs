//! Writing a result to a file without risking what was there.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::signals::interrupt;
use crate::error::{Diagnostic, Result};
use crate::scenario::Loader;

/// An output file, which is replaced whole or not at all.
pub(in crate::cli) struct OutputFile(PathBuf);

impl OutputFile {
    /// Fails now, before the work, if the path cannot be written.
    pub fn claim(path: Option<&Path>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        // A link stays a link: the file behind it is what gets replaced.
        let behind = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        let file = Self(behind.unwrap_or_else(|| path.into()));
        let refusal = match file.0.metadata() {
            _ if path == "-" => Some("this output goes to a file, and not to standard output"),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                Some("it names a folder")
            }
            Ok(existing) if !existing.is_file() => Some("it is not a regular file"),
            _ if is_named_twice(path) => Some("this command uses that file for something else"),
            Ok(_) if Loader::is_toml(&file.0) => Some("it would replace a TOML file"),
            Ok(existing) if existing.permissions().readonly() => Some("it is read-only"),
            Err(error) if error.kind() == ErrorKind::InvalidFilename => {
                Some("its name is not valid")
            }
            _ => None,
        };
        if let Some(why) = refusal {
            return Err(file.refuse(why).hint("give the name of another file").into());
        }
        file.draft().map_err(|error| file.refuse(error))?;
        Ok(Some(file))
    }

    fn draft(&self) -> std::io::Result<NamedTempFile> {
        let folder = self
            .0
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // Created like any other file, so that it gets the usual permissions.
        tempfile::Builder::new()
            .prefix(".tiltyard-")
            .make_in(folder, |path| std::fs::File::create_new(path))
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        let replace = || {
            let (file, draft) = {
                let mut interrupt = interrupt();
                let draft = self.draft()?;
                interrupt.draft = Some(draft.path().into());
                draft.into_parts()
            };
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            let file = out.into_inner()?;
            if let Ok(existing) = self.0.metadata() {
                file.set_permissions(existing.permissions())?;
            }
            file.sync_all()?;
            draft.persist(&self.0).map_err(std::io::Error::from)
        };
        Ok(replace().map_err(|error| self.refuse(error))?)
    }

    fn refuse(&self, error: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("cannot write `{}`: {error}", self.0.display()))
            .hint("choose a file in a folder that exists, that you may write to, and that has room")
    }
}

/// Whether two of the command's words lead to this file, as when an output would replace an input.
fn is_named_twice(path: &Path) -> bool {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let Some(file) = resolve(path) else { return false };
    let leads_there = |word: &std::ffi::OsString| {
        let value = word.to_str().and_then(|word| word.strip_prefix("--")?.split_once('='));
        let named = value.map_or(Path::new(word), |(_, value)| Path::new(value));
        resolve(named).is_some_and(|named| named == file)
    };
    std::env::args_os().skip(2).filter(leads_there).count() > 1
}
