//! Where a loader finds files: among those it was handed, and then on disk.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::Loader;
use crate::base::{Result, Source};
use crate::input::file::{open_bytes, read_bytes};
use crate::input::table::{self, Desk, Sheet, Wanted};

/// The files that are held in memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    held: HashMap<PathBuf, Arc<[u8]>>,
    pub desk: Desk,
}

impl Files {
    pub fn held(&self, path: &Path) -> Option<&[u8]> {
        self.held.get(&tidy(path)).map(|bytes| &**bytes)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.held(path).is_some() || path.is_file()
    }

    /// Whether a file is a table, and no TOML. A `.txt` file may be either.
    pub fn is_table(&self, path: &Path) -> bool {
        let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let has_table = |source: Arc<Source>| {
            source.text.parse::<toml::Table>().is_err() && table::has_names(&source)
        };
        table::is_table(path)
            || is_text && self.is_file(path) && self.open(path, Source::LIMIT).is_ok_and(has_table)
    }

    pub fn open(&self, path: &Path, limit: u64) -> Result<Arc<Source>> {
        Source::decode(path.display().to_string(), self.bytes(path, limit)?)
    }

    pub fn sheet(&self, path: &Path, wanted: &Wanted) -> Result<Sheet> {
        Sheet::read(
            &path.display().to_string(),
            self.bytes(path, wanted.limit)?,
            wanted,
            &self.desk,
        )
    }

    pub fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        match self.held(path) {
            Some(bytes) => read_bytes(&path.display().to_string(), bytes, limit),
            None => open_bytes(path, limit),
        }
    }

    /// Equal for two paths to the same file.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let on_disk = self.held(path).is_none().then(|| path.canonicalize().ok());
        on_disk.flatten().unwrap_or_else(|| tidy(path))
    }
}

/// A path without the detours of `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

impl Loader {
    /// Holds a file in memory, for a game's assets or a browser. Whatever is read from `path`
    /// afterwards, by name or through an `include`, gets these bytes and not the disk's.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let fight = "mode = 'duel'\ninclude = '../imps.toml'\n\
    ///     character = [{ name = 'Ash', class = 'imp' }, { name = 'Soot', class = 'imp' }]";
    /// let scenario = Loader::new(&Rules::standard())
    ///     .with_file("imps.toml", "class.imp = { health = 3, melee = 5 }")
    ///     .with_file("fights/imps.toml", fight)
    ///     .open("fights/imps.toml")?
    ///     .scenario()?;
    /// assert_eq!(scenario.run(1)?.outcome, "Ash");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn with_file(mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        self.files.held.insert(tidy(path.as_ref()), bytes.as_ref().into());
        self
    }
}
