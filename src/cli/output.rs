//! Where things go: results to standard output or a file, and all else to standard error.

use std::fmt::Display;
use std::io::{BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::Status;
use super::options::Threads;
use crate::control::Control;
use crate::error::{Diagnostic, Result};
use crate::report;
use crate::text::Plain;

/// Standard output, for text without colour.
pub(super) fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, std::io::stdout().lock())
}

/// Writes text that may be coloured. The colour is dropped off a terminal, and under `NO_COLOR`.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.to_string().as_bytes())?;
    Ok(out.flush()?)
}

/// Writes a result as JSON, or else as the `text` that it makes.
pub(super) fn show<T: Serialize>(
    result: &T,
    json: bool,
    text: impl FnOnce(&T) -> String,
) -> Result<()> {
    if !json {
        return print(text(result));
    }
    let mut out = stdout();
    report::json::write(result, &mut out)?;
    Ok(out.flush()?)
}

/// A line on standard error. Failing to write it is no reason to stop.
pub(super) fn remark(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

pub(super) fn diagnose(problems: &[Diagnostic]) {
    for problem in problems {
        remark(format_args!("{}\n", problem.render(&annotate_snippets::Renderer::styled())));
    }
}

/// The name that this program was started by, which a binary with rules of its own chooses.
pub(super) fn program() -> String {
    let invoked = std::env::args_os().next().map(PathBuf::from);
    let name = invoked.as_deref().and_then(Path::file_stem);
    name.map_or("tiltyard".into(), |name| name.to_string_lossy().into_owned())
}

/// A command of this program, quoted so that a shell takes each word whole.
pub(super) fn command_line(words: impl IntoIterator<Item = String>) -> String {
    [program()].into_iter().chain(words).map(quote).collect::<Vec<_>>().join(" ")
}

/// A word that a shell takes whole.
pub(super) fn quote(word: String) -> String {
    let bare =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:+@".contains(c));
    if bare { word } else { format!("'{}'", Plain(&word).to_string().replace('\'', r"'\''")) }
}

/// A progress bar on a terminal, for as long as this lives, and then the time taken if it was long.
pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    /// Work that is over sooner than this shows no bar.
    const PATIENCE: Duration = Duration::from_millis(200);

    /// `unit` is what is being counted.
    pub fn new(unit: &str) -> Self {
        let template =
            format!("{{spinner}} {{wide_bar}} {{human_pos}} of {{human_len}} {unit} ({{elapsed}})");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::no_length().with_style(style), started: Instant::now() }
    }

    pub fn control(&self, threads: &Threads) -> Control {
        let (control, bar, started) =
            (Control::new().threads(threads.get()), self.bar.clone(), self.started);
        if bar.is_hidden() {
            return control;
        }
        control.on_progress(move |done, expected| {
            if started.elapsed() > Self::PATIENCE {
                if bar.length() != Some(expected) {
                    bar.set_length(expected);
                }
                bar.set_position(done);
            }
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if self.started.elapsed() > Self::PATIENCE && std::io::stderr().is_terminal() {
            remark(format_args!("took {:.1?}", self.started.elapsed()));
        }
    }
}

/// What Ctrl-C has to see to. A program can have only one handler.
struct Interrupt {
    /// Set by the first Ctrl-C, for work that can stop early.
    flag: Option<Arc<AtomicBool>>,
    /// A half-written file, which must not be left behind.
    draft: Option<PathBuf>,
}

fn interrupt() -> MutexGuard<'static, Interrupt> {
    static STATE: Mutex<Interrupt> = Mutex::new(Interrupt { flag: None, draft: None });
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler, Ctrl-C simply ends the program.
        _ = ctrlc::set_handler(|| {
            let state = interrupt();
            if state.flag.as_ref().is_none_or(|flag| flag.swap(true, Ordering::Relaxed)) {
                if let Some(draft) = &state.draft {
                    _ = std::fs::remove_file(draft);
                }
                std::process::exit(Status::Interrupted as i32);
            }
        });
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the first Ctrl-C set the flag, and the second end the program.
pub(super) fn catch_interrupt() -> Arc<AtomicBool> {
    Arc::clone(interrupt().flag.insert(Arc::default()))
}

/// An output file, which is replaced whole or not at all.
pub(super) struct OutputFile(PathBuf);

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
            Ok(_) if is_named_twice(path) => Some("this command uses that file for something else"),
            Ok(existing) if existing.permissions().readonly() => Some("it is read-only"),
            Err(error) if error.kind() == ErrorKind::InvalidFilename => {
                Some("its name is not valid")
            }
            _ => None,
        };
        refusal
            .map_or_else(|| file.draft().map(drop), |why| Err(std::io::Error::other(why)))
            .map_err(|error| file.refuse(&error))?;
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
        Ok(replace().map_err(|error| self.refuse(&error))?)
    }

    fn refuse(&self, error: &std::io::Error) -> Diagnostic {
        Diagnostic::error(format!("cannot write `{}`: {error}", self.0.display()))
            .hint("choose a file in a folder that exists, that you may write to, and that has room")
    }
}

/// Whether two of the command's words lead to this file, as when an output would replace an input.
fn is_named_twice(path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    let leads_there = |word: &std::ffi::OsString| {
        let value = word.to_str().and_then(|word| word.strip_prefix("--")?.split_once('='));
        let named = value.map_or(Path::new(word), |(_, value)| Path::new(value));
        named.canonicalize().is_ok_and(|named| named == file)
    };
    std::env::args_os().skip(2).filter(leads_there).count() > 1
}

/// Has a write past `ulimit -f` fail as on a full disk. It would otherwise kill the process, and
/// leave a draft behind.
pub(super) fn survive_size_limit() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}
