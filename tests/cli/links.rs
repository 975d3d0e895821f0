//! Whatever points at a page of the manual, or at a heading in one, finds it.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The project's text files in `folder` and below, each with its text.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    const ENDINGS: [&str; 8] = ["md", "rs", "toml", "py", "ts", "html", "yml", "out"];
    const GENERATED: [&str; 5] = [".git", "target", "node_modules", "dist", "corpus"];
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = entry.path();
        if entry.file_type().unwrap().is_dir() {
            let is_generated = GENERATED.iter().any(|name| path.ends_with(name));
            if !is_generated && !path.join("pyvenv.cfg").exists() {
                found.extend(sources(&path));
            }
        } else if ENDINGS.iter().any(|ending| path.extension().is_some_and(|it| it == *ending)) {
            // A few cases are in other encodings on purpose.
            found.extend(fs::read_to_string(&path).ok().map(|text| (path, text)));
        }
    }
    found
}

/// A page without its blocks of code, where `#` starts no heading and `](` no link.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
}

/// Whether `link`, written in the file `from`, leads to a file and to any heading that it names.
fn resolves(link: &str, from: &Path) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.with_file_name(file) };
    if wanted.is_empty() {
        return target.exists();
    }
    let text = prose(&fs::read_to_string(target).unwrap_or_default());
    text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
}

/// Where a page's links lead, other than to the web.
fn links(page: &str) -> Vec<String> {
    let prose = prose(page);
    let all = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    all.filter(|link| !link.contains("://")).map(str::to_owned).collect()
}

/// The pages that any text names by their path from the project's folder.
fn mentions(text: &str) -> Vec<String> {
    let is_in_path = |c: char| c.is_alphanumeric() || "-_./#".contains(c);
    let paths = text.split(|c| !is_in_path(c)).map(|word| word.trim_matches(['.', '/']));
    paths.filter(|path| path.starts_with("docs/") && path.contains(".md")).map(Into::into).collect()
}

#[test]
fn every_link_and_mention_leads_to_a_page_and_a_heading() {
    let (readme, mut dead) = (root().join("README.md"), Vec::new());
    for (path, text) in sources(root()) {
        let is_page = path.extension().is_some_and(|ending| ending == "md");
        let (found, from) =
            if is_page { (links(&text), &path) } else { (mentions(&text), &readme) };
        let lost = found.iter().filter(|link| !resolves(link, from));
        dead.extend(lost.map(|link| format!("{}: {link}", path.display())));
    }
    assert!(dead.is_empty(), "these lead nowhere:\n{}", dead.join("\n"));
}

#[test]
fn the_readme_leads_to_every_page() {
    let linked = links(&fs::read_to_string(root().join("README.md")).unwrap());
    for (page, _) in sources(&root().join("docs")) {
        assert!(linked.iter().any(|link| page.ends_with(link)), "{}", page.display());
    }
}

#[test]
fn a_dead_link_is_caught() {
    let page = root().join("docs/tutorial.md");
    assert!(resolves("reference.md#the-top-level", &page) && resolves("#next", &page));
    assert!(!resolves("reference.md#the-bottom-level", &page) && !resolves("gone.md", &page));
    assert!(!resolves("#bridgetoml", &page), "a comment in a block of code is no heading");
    assert_eq!(mentions("//! See `../docs/odds.md#bounds`."), ["docs/odds.md#bounds"]);
}
