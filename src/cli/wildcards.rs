//! `*` and `?` in the names of files, which the shells of Windows leave for the program to expand.

use std::path::{Path, PathBuf};

/// Each pattern gives way to its matches, in order. One that has none stays, for the error to name.
pub(super) fn expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists())?;
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: false,
    };
    // On Windows a bracket is only part of a name.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
    Some(found.flatten().collect::<Vec<_>>()).filter(|found| !found.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_way_to_the_files_that_it_matches() {
        let folder = tempfile::tempdir().unwrap();
        let paths = |names: &str| Vec::from_iter(names.split(' ').map(|it| folder.path().join(it)));
        for path in paths("b.json a.json [a]1.json notes.txt") {
            std::fs::write(path, "").unwrap();
        }
        assert_eq!(expanded(&paths("?.json notes.txt")), paths("a.json b.json notes.txt"));
        assert_eq!(expanded(&paths("[a]*")), paths("[a]1.json"));
        assert_eq!(expanded(&paths("*.csv a**b missing")), paths("*.csv a**b missing"));
    }
}
