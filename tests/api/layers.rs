//! No part of the engine imports in a circle, and none reads a file or knows a mechanic.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Imports = BTreeMap<String, BTreeSet<String>>;

fn engine() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/engine")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The code of a file or a folder, without its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).map(|inner| code(&inner)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

/// Each name that follows `prefix`, alone or in braces.
fn names_after(code: &str, prefix: &str) -> BTreeSet<String> {
    let name = |path: &str| -> String {
        path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(name).filter(|name| !name.is_empty()).collect()
}

/// Which of a folder's modules each one names.
fn imports(folder: &Path) -> Imports {
    let own = folder.file_name().unwrap().to_str().unwrap();
    let module = |path: PathBuf| {
        let (name, code) = (path.file_stem()?.to_str()?.to_owned(), code(&path));
        let mut used = names_after(&code, &format!("{own}::"));
        if path.is_file() {
            used.extend(names_after(&code, "super::"));
        }
        used.remove(&name);
        (name != "mod").then_some((name, used))
    };
    entries(folder).filter_map(module).collect()
}

/// The modules that are in a circle, or that import one which is.
fn tangled(mut imports: Imports) -> Vec<String> {
    let leaf = |imports: &Imports| {
        let is_leaf = |used: &BTreeSet<_>| !used.iter().any(|name| imports.contains_key(name));
        imports.iter().find(|module| is_leaf(module.1)).map(|module| module.0.clone())
    };
    while let Some(leaf) = leaf(&imports) {
        imports.remove(&leaf);
    }
    imports.into_keys().collect()
}

#[test]
fn no_folder_of_the_engine_imports_in_a_circle() {
    let engine = engine();
    let folders = entries(&engine).filter(|path| path.is_dir()).chain([engine.clone()]);
    let circles = folders.map(|folder| (tangled(imports(&folder)), folder));
    assert_eq!(circles.filter(|found| !found.0.is_empty()).collect::<Vec<_>>(), []);

    let mut imports = imports(&engine);
    // A name that `engine/mod.rs` exports again would hide where it comes from.
    let hidden = imports.values().flatten().find(|name| name.starts_with(char::is_uppercase));
    assert_eq!(hidden, None);
    imports.get_mut("snapshot").unwrap().insert("arena".into());
    assert!(tangled(imports).contains(&"snapshot".into()), "a circle would go unseen");
}

#[test]
fn the_engine_imports_no_file_reading_no_mechanic_and_no_game() {
    let used = names_after(&code(&engine()), "crate::");
    assert!(used.contains("dice"));
    for above in ["input", "compile", "rules", "scenario", "play"] {
        assert!(!used.contains(above), "the engine uses `{above}`");
    }
}

#[test]
fn only_the_walker_shows_the_solver_and_the_policies_a_clock_or_a_mode() {
    const INSIDE_A_BOUT: [&str; 14] = [
        "Beat",
        "Deadline",
        "Limit",
        "Pace",
        "SharedClock",
        "TurnOrder",
        "clock",
        "modes",
        "Mode",
        "Plan",
        "runner",
        "bout",
        "seen",
        "fight",
    ];
    let named = |path: &Path| -> Vec<&str> {
        let code = code(path);
        let words: BTreeSet<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        INSIDE_A_BOUT.into_iter().filter(|word| words.contains(word)).collect()
    };
    let play = engine().with_file_name("play");
    let (solver, policy) = (play.join("solver"), play.join("policy"));
    let walker = solver.join("walker");
    for path in entries(&solver).chain(entries(&policy)).filter(|path| *path != walker) {
        assert_eq!(named(&path), [""; 0], "in {}", path.display());
    }
    assert!(["clock", "Plan", "bout"].iter().all(|word| named(&walker).contains(word)));
}
