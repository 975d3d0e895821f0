//! Writing a result to a file without risking what was there.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::Kind;
use super::paths::{Destination, is_same_file, redirection};
use super::signals::watch;
use crate::base::{Diagnostic, Result};
use crate::scenario::Loader;

/// Every output of this command.
static CLAIMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

const IN_USE: &str = "this command uses that file for something else";

/// An output. A file is replaced whole or not at all, and a link to it stays a link. A stream that
/// the shell opened is added to.
pub(in crate::cli) struct OutputFile {
    path: PathBuf,
    destination: Destination,
}

impl OutputFile {
    /// Fails now, before the work, if the path cannot be written.
    pub fn claim(path: &Path, kind: Kind) -> Result<Self> {
        let destination = Destination::of(path).map_err(|error| unwritable(path, error))?;
        let file = Self { path: path.into(), destination };
        if let Some(why) = file.refusal(kind) {
            return Err(refuse(path, &why).into());
        }
        file.probe().map_err(|error| unwritable(path, error))?;
        CLAIMED.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
        Ok(file)
    }

    /// One of the user's own files, which only `--write` may replace, or a new one beside it. `path`
    /// has no links.
    pub fn for_rewriting(path: &Path) -> Result<Self> {
        let file = Self { path: path.into(), destination: Destination::Entry(path.into()) };
        let checked = match path.metadata().is_ok_and(|it| it.permissions().readonly()) {
            true => Err(io::Error::other("it is read-only")),
            false => file.probe(),
        };
        let hint = "make it and its folder writable, or leave out `--write`";
        checked.map_err(|error| unwritable(path, error).hint(hint))?;
        Ok(file)
    }

    fn probe(&self) -> io::Result<()> {
        let _watch = watch();
        match &self.destination {
            Destination::Entry(entry) => draft(entry).map(drop),
            Destination::Descriptor(_) => self.path.metadata().map(drop),
        }
    }

    /// Fails if an output would replace one of these inputs, which need not be on the command line.
    pub fn spare<'p>(mut inputs: impl Iterator<Item = &'p Path>) -> Result<()> {
        let claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        let clash = inputs.find_map(|input| claimed.iter().find(|it| is_same_file(it, input)));
        clash.map_or(Ok(()), |output| Err(refuse(output, IN_USE).into()))
    }

    fn refusal(&self, kind: Kind) -> Option<String> {
        let (path, stream) = (&*self.path, redirection(&self.path));
        let why = match (&self.destination, path.metadata()) {
            _ if path == "-" => "this output goes to a file, and not to standard output",
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => "it names a folder",
            (Destination::Entry(_), Ok(it)) if !it.is_file() => "it is not a regular file",
            _ if is_named_twice(path) => IN_USE,
            (Destination::Descriptor(0), _) => "it is this command's standard input",
            (Destination::Descriptor(_), _) if stream != Some("standard input") => return None,
            _ if let Some(stream) = stream => {
                return Some(format!("it is this command's {stream}"));
            }
            (Destination::Entry(entry), Ok(_)) if Loader::is_toml(entry) => {
                "it would replace a TOML file"
            }
            (_, Ok(existing)) if existing.permissions().readonly() => "it is read-only",
            (_, Ok(_)) if !kind.has(path) => kind.refusal(),
            (_, Err(error)) if error.kind() == ErrorKind::InvalidFilename => {
                "its name is not valid"
            }
            _ => return None,
        };
        Some(why.into())
    }

    /// Writes a finished result. A reader that has gone is no error.
    pub fn write(&self, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = self.stream(|out| Ok(fill(out)?));
        written.or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })
    }

    /// Does `work` that writes as it goes. If it fails, a file stays as it was.
    pub fn stream<T>(&self, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let done = match &self.destination {
            Destination::Entry(entry) => replace(entry, work),
            // Opened again, these would have a place of their own in the file, and overwrite.
            Destination::Descriptor(1) => pour(&mut io::stdout(), work),
            Destination::Descriptor(2) => pour(&mut io::stderr(), work),
            Destination::Descriptor(_) => match File::options().append(true).open(&self.path) {
                Ok(mut file) => pour(&mut file, work),
                Err(error) => Err(error.into()),
            },
        };
        done.map_err(|error| match error.io() {
            Some(cause) if !error.is_closed_pipe() => unwritable(&self.path, cause).into(),
            _ => error,
        })
    }
}

fn pour<T>(out: &mut dyn Write, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::new(out);
    let result = work(&mut out)?;
    out.flush()?;
    Ok(result)
}

/// A temporary file beside `entry`, to be renamed once it is whole.
pub(in crate::cli) fn draft(entry: &Path) -> io::Result<NamedTempFile> {
    // Created like any other file, so that it gets the usual permissions.
    tempfile::Builder::new()
        .prefix(".tiltyard-")
        .make_in(entry.parent().unwrap_or(entry), |path| File::create_new(path))
}

fn replace<T>(entry: &Path, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let (file, draft) = {
        let mut watch = watch();
        let draft = draft(entry)?;
        watch.draft = Some(draft.path().into());
        draft.into_parts()
    };
    let result = pour(&mut &file, work)?;
    if let Ok(existing) = entry.metadata() {
        file.set_permissions(existing.permissions())?;
    }
    file.sync_all()?;
    draft.persist(entry).map_err(io::Error::from)?;
    Ok(result)
}

pub(in crate::cli) fn unwritable(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
        .hint("choose a file in a folder that exists, that you may write to, and that has room")
}

fn refuse(path: &Path, why: &str) -> Diagnostic {
    unwritable(path, why).hint("give the name of another file")
}

/// Whether two of the command's words lead to this file, as when an output would replace an input.
fn is_named_twice(path: &Path) -> bool {
    let leads_there = |word: &std::ffi::OsString| {
        let text = word.to_str().unwrap_or_default();
        let flagged = text.strip_prefix("--").and_then(|flag| flag.split_once('='));
        // As in `--vary character.foe.class=@monsters.csv`.
        let listed = text.rsplit_once('=').and_then(|parts| parts.1.trim().strip_prefix('@'));
        let named = flagged.map_or(Path::new(word), |(_, value)| Path::new(value));
        is_same_file(named, path) || listed.is_some_and(|file| is_same_file(file.as_ref(), path))
    };
    super::typed().skip(2).filter(leads_there).count() > 1
}
