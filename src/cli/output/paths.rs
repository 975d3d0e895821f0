//! Where a path really leads.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The end of a path's chain of links.
#[derive(PartialEq)]
pub(super) enum Destination {
    /// A name in a folder, whether or not anything has that name yet.
    Entry(PathBuf),
    /// Something that the shell opened for us, such as `/dev/stdout` or `/dev/fd/63`.
    Descriptor(u32),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..=MOST_LINKS {
            let Some((folder, name)) = path.parent().zip(path.file_name()) else {
                return Ok(Self::Entry(path));
            };
            let folder = folder.canonicalize()?;
            if folder.ends_with("fd")
                && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
                && let Some(number) = name.to_str().and_then(|name| name.parse().ok())
            {
                return Ok(Self::Descriptor(number));
            }
            match path.read_link() {
                Ok(link) => path = folder.join(link),
                Err(_) => return Ok(Self::Entry(folder.join(name))),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// Whether two paths lead to one file, or would once it is written.
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let [first, second] = [a, b].map(|path| Destination::of(path).ok());
    first.is_some() && first == second
        || identity(a.metadata()).is_some_and(|it| Some(it) == identity(b.metadata()))
}

/// Which of the standard streams is redirected to or from the regular file at `path`.
pub(super) fn redirection(path: &Path) -> Option<&'static str> {
    let file = identity(path.metadata())?;
    let streams = standard_streams().into_iter();
    let mut streams = streams.zip(["standard input", "standard output", "standard error"]);
    streams.find_map(|(stream, name)| (identity(stream?.metadata())? == file).then_some(name))
}

/// What tells a regular file from all others, whatever it is called.
#[cfg(unix)]
fn identity(metadata: io::Result<std::fs::Metadata>) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    metadata.ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()))
}

#[cfg(unix)]
fn standard_streams() -> [Option<File>; 3] {
    use std::os::fd::AsFd;
    [io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd()]
        .map(|stream| stream.try_clone_to_owned().ok().map(File::from))
}

#[cfg(not(unix))]
fn identity(_: io::Result<std::fs::Metadata>) -> Option<(u64, u64)> {
    None
}

#[cfg(not(unix))]
fn standard_streams() -> [Option<File>; 3] {
    [None, None, None]
}
