//! No two modules of `src/` import each other, however indirectly, and each folder at the top uses only
//! those that `lib.rs` lists before it.
//!
//! A folder's `mod.rs` has what its files share, such as a type that they all add methods to. So it
//! may use them, and they it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A path from the crate's root, to a module or to something in one.
type Route = Vec<String>;
type Imports = BTreeMap<Route, BTreeSet<Route>>;

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn route(path: &str) -> Route {
    path.split("::").map(String::from).collect()
}

/// The code of a file or a folder, without its comments and its tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).map(|inner| code(&inner)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

/// The names of the modules that some code declares, in order, but for those that are only for tests.
fn declared(code: &str) -> Vec<&str> {
    let items = code.split(';').filter(|item| !item.contains("#[cfg(test)]"));
    let name = |item| match Vec::from_iter(str::split_whitespace(item))[..] {
        [.., "mod", name] => Some(name),
        _ => None,
    };
    items.filter_map(name).collect()
}

/// The paths of a `use` tree.
fn branches(tree: &str) -> Vec<String> {
    let Some((before, after)) = tree.split_once('}') else {
        return tree
            .split(',')
            .map(|it| it.trim().into())
            .filter(|it: &String| !it.is_empty())
            .collect();
    };
    let (before, inside) = before.rsplit_once('{').unwrap();
    let (before, stem) = before.split_at(before.rfind([',', '{']).map_or(0, |at| at + 1));
    let inside: String = branches(inside).iter().map(|it| format!("{stem}{it},")).collect();
    branches(&format!("{before}{inside}{after}"))
}

#[derive(Default)]
struct Crate {
    /// By module, all that it names.
    named: Imports,
    /// What each name that a module imports stands for.
    aliases: BTreeMap<Route, Route>,
}

impl Crate {
    fn read() -> Self {
        let mut all = Self::default();
        all.add(Route::new(), &src().join("lib.rs"));
        all
    }

    fn add(&mut self, module: Route, file: &Path) {
        let code = code(file);
        let (children, mut named) = (declared(&code), BTreeSet::new());
        let inside = |name: &str| [module.clone(), route(name)].concat();
        let resolve = |path: &str| {
            let (steps, up) = (route(path), path.matches("super::").count());
            match &*steps[0] {
                "crate" => Some(steps[1..].to_vec()),
                "super" => Some([&module[..module.len() - up], &steps[up..]].concat()),
                "self" => Some([&module, &steps[1..]].concat()),
                first => children.contains(&first).then(|| inside(path)),
            }
        };
        for statement in code.split(';') {
            let is_use = |before: &str| {
                before
                    .rsplit('\n')
                    .next()
                    .is_some_and(|it| it.trim().is_empty() || it.starts_with("pub"))
            };
            if let Some((_, tree)) = statement.rsplit_once("use ").filter(|it| is_use(it.0)) {
                for path in branches(tree) {
                    let found = resolve(path.split(' ').next().unwrap());
                    let alias = inside(path.rsplit([':', ' ']).next().unwrap());
                    self.aliases.extend(found.clone().map(|found| (alias, found)));
                    named.extend(found);
                }
            }
            let words = statement.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let paths = words.filter(|word| word.contains("::") && !word.ends_with(':'));
            named.extend(paths.filter_map(resolve));
        }
        for &child in &children {
            let files = [format!("{child}.rs"), format!("{child}/mod.rs")]
                .map(|it| file.with_file_name(it));
            self.add(inside(child), files.iter().find(|file| file.is_file()).unwrap());
        }
        self.named.insert(module, named);
    }

    /// The module that defines something, whichever others pass it on.
    fn home<'c>(&'c self, route: &'c [String]) -> &'c [String] {
        let depth = (0..=route.len()).rfind(|&it| self.named.contains_key(&route[..it])).unwrap();
        match route.get(..=depth).and_then(|name| self.aliases.get(name)) {
            Some(original) => self.home(original),
            None => &route[..depth],
        }
    }

    /// For each file or folder, those beside it that it uses.
    fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (module, named) in &self.named {
            for home in named.iter().map(|route| self.home(route)) {
                if let Some(fork) = module.iter().zip(home).position(|(ours, its)| ours != its) {
                    imports.entry(module[..=fork].into()).or_default().insert(home[..=fork].into());
                }
            }
        }
        imports
    }
}

/// The modules that are in a circle, or between two.
fn tangled(mut imports: Imports) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|used| used.contains(module))
        });
        if imports.len() == before.len() {
            return imports.into_keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(tangled(Crate::read().imports()), [""; 0]);
}

#[test]
fn a_circle_is_seen_even_through_a_name_that_is_passed_on() {
    let mut all = Crate::read();
    all.named.get_mut(&route("engine::seat")).unwrap().insert(route("Bout"));
    assert!(tangled(all.imports()).contains(&"engine::seat".into()));
}

#[test]
fn each_folder_uses_only_those_that_are_listed_before_it() {
    let (lib, imports) = (code(&src().join("lib.rs")), Crate::read().imports());
    let folders: Vec<Route> = declared(&lib).into_iter().map(route).collect();
    for (at, folder) in folders.iter().enumerate() {
        let later =
            imports.get(folder).into_iter().flatten().find(|it| !folders[..at].contains(it));
        assert_eq!(later, None, "used by {folder:?}");
    }
    let engine = &imports[&route("engine")];
    assert!(engine.contains(&route("dice")) && !engine.contains(&route("input")));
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
    let play = src().join("play");
    let (solver, policy) = (play.join("solver"), play.join("policy"));
    let walker = solver.join("walker");
    for path in entries(&solver).chain(entries(&policy)).filter(|path| *path != walker) {
        assert_eq!(named(&path), [""; 0], "in {}", path.display());
    }
    assert!(["clock", "Plan", "bout"].iter().all(|word| named(&walker).contains(word)));
}
