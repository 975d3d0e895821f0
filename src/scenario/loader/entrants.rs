//! The numbers that belong to each entrant of a roster.

use super::Loader;
use super::merged::{Merged, entry_names};
use super::paths::{Path, entry};
use super::quantity::Quantity;
use crate::base::{Name, Result, Source, Span, fold};
use crate::input::document::{Entry, Field, Node, Table};

/// A number of one entrant.
pub(crate) struct OwnNumber {
    /// The entrant's place among the characters, or else among the classes that entered.
    pub owner: usize,
    pub path: Name,
    /// The path from the entrant on, in lower case.
    pub stat: Name,
    pub today: Quantity,
}

impl Loader {
    /// The numbers at or below `patterns`. With none, each entrant's `health`, `melee` and stats, and
    /// its other keys that are numbers. `classes` has the class of each that entered.
    pub(crate) fn own_numbers(
        &self,
        classes: &[Option<Name>],
        patterns: &[String],
    ) -> Result<Vec<OwnNumber>> {
        let mut found = Vec::new();
        for pattern in patterns {
            let before = found.len();
            for (path, today) in self.numbers(std::slice::from_ref(pattern))? {
                let path = Path::typed("--vary", path.as_str())?;
                found.extend(self.owner(classes, &path).map(|it| OwnNumber::new(it, &path, today)));
            }
            if found.len() == before {
                let problem = format!("`{}` is a number of no entrant", pattern.trim());
                let hint = "write `class.*.KEY`, or for characters and the rows of a roster, \
                            `character.*.KEY`";
                return Err(Path::typed("--vary", pattern)?.refuse(problem).hint(hint).into());
            }
        }
        Ok(if patterns.is_empty() { self.usual_numbers(classes) } else { found })
    }

    /// The paths at which the classes that extend a number's class may inherit it.
    pub(crate) fn heirs_of(&self, number: &OwnNumber) -> Vec<String> {
        let Ok(Path(steps)) = Path::typed("", number.path.as_str()) else { return Vec::new() };
        let [section, class] = [0, 1].map(|at| fold(steps[at].as_str().unwrap_or_default()));
        let is_heir = |it: &Entry| {
            section == "class"
                && fold(it.name.as_str()) != class
                && it.parents().any(|it| it == class)
        };
        let heirs = self.library.versions("class").filter(|all| all.iter().any(is_heir));
        let mut paths = Vec::new();
        for heir in heirs.filter_map(<[Entry]>::last) {
            let mut path = Path(steps.clone());
            path.0[1] = heir.reference();
            paths.push(path.to_string());
            // An entry without a name may have another position in the heir's list.
            if steps.len() > 3 && steps[3].as_str().is_some_and(|it| it.parse::<usize>().is_ok()) {
                path.0[3] = Node::text("*", &Source::new("", "*").span(0..1));
                let all = self.matches("--vary", &path.to_string()).into_iter().flatten();
                paths.extend(all.map(|it| it.path.to_string()));
            }
        }
        paths
    }

    fn owner(&self, classes: &[Option<Name>], path: &Path) -> Option<usize> {
        match &path.keys().map(fold).collect::<Vec<_>>()[..] {
            [kind, _, _, ..] if kind == "character" => {
                entry(self.list("character"), &path.0[1], "").ok()
            }
            [kind, name, _, ..] if kind == "class" => {
                classes.iter().position(|it| it.iter().any(|it| fold(it.as_str()) == *name))
            }
            _ => None,
        }
    }

    fn usual_numbers(&self, classes: &[Option<Name>]) -> Vec<OwnNumber> {
        let (kind, names) = match self.list("character") {
            [] => ("class", classes.iter().flatten().cloned().collect()),
            characters => ("character", entry_names(characters)),
        };
        let step = |name: &str| Node::text(name, &Span::default());
        let (mut merged, mut found) = (Merged::of(self), Vec::new());
        for (owner, name) in names.iter().enumerate() {
            let entrant = Path(vec![step(kind), step(name.as_str())]);
            let keys = merged.get(&entrant);
            let Some(Ok(keys)) = keys.as_ref().map(Node::table) else { continue };
            let is_usual = |(key, field): &(&str, &Field)| {
                ["health", "melee"].contains(key)
                    || !["count", "at"].contains(key) && field.node.number().is_some()
            };
            let stats = entrant.and(step("stats"));
            let own = keys.iter().filter(is_usual).map(|it| (&entrant, it.1));
            let all_stats = keys.inner("stats").into_iter().flat_map(Table::fields);
            for (above, field) in own.chain(all_stats.map(|it| (&stats, it))) {
                let path = above.and(step(field.name.as_str()));
                let today = Quantity::of(&path, &field.node);
                found.extend(today.map(|today| OwnNumber::new(owner, &path, today)));
            }
        }
        found
    }
}

impl OwnNumber {
    fn new(owner: usize, path: &Path, today: Quantity) -> Self {
        let stat = fold(&Path(path.0[2..].into()).to_string()).into();
        Self { owner, path: path.to_string().into(), stat, today }
    }
}
