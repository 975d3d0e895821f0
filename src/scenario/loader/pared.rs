//! A scenario without the classes that nothing names, which is far quicker to load again and again.
//!
//! A class that nobody uses still tells the loader something: that a mechanic is in use, or that a
//! column is read. So one is kept for each key that any class has, and for each word under that key.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::Loader;
use super::paths::{LABELS, Path, entry};
use crate::base::{Name, Span, fold};
use crate::input::document::{Entry, Library, Node, Table, Value};
use crate::scenario::compile::INCOMPLETE;

/// What every point of a sweep needs of a loader.
#[derive(Clone, Debug)]
pub(crate) struct Pared {
    /// All but the classes.
    rest: Loader,
    /// Every version of each class, and the places of those that are always kept.
    classes: Library,
    kept: BTreeSet<usize>,
}

impl Loader {
    /// `None` if every class is needed, or shortcuts are off.
    pub(crate) fn pared(&self) -> Option<Pared> {
        let mut wanted = NamedClasses::new(&self.library, BTreeSet::new());
        wanted.table(&self.top);
        let others = self.sections().filter(|section| section.0 != "class");
        let others = others.flat_map(|section| self.library.versions(section.0).flatten());
        others.for_each(|entry| wanted.table(&entry.keys));
        // A linker's classes are rid of the columns that are only notes.
        let (mut library, mut seen) = (self.linker().library, HashSet::default());
        for (at, versions) in self.library.versions("class").enumerate() {
            let known = seen.len();
            note_words(&library.resolve_at("class", at).ok()?.keys, "", &mut seen);
            if seen.len() > known || versions.iter().any(Entry::is_built_in) {
                wanted.class(at);
            }
        }
        let kept = wanted.finish();
        let is_worthwhile = kept.len() < self.library.entries("class").count();
        (is_worthwhile && !self.rules.is_reference()).then(|| {
            let mut rest = self.clone();
            rest.library.adopt("class", &self.library, []);
            Pared { rest, classes: self.library.clone(), kept }
        })
    }

    /// For each entrant, the places of those `paths` that may bear on its duels. `classes` has the class
    /// of each character, or else each class that entered.
    pub(crate) fn bearings<'p>(
        &self,
        classes: &[Option<Name>],
        paths: impl Iterator<Item = &'p Name>,
    ) -> Vec<Vec<usize>> {
        // A class that anything names may bear on anyone, unless that is a character who is of it.
        let (characters, mut named) =
            (self.list("character"), NamedClasses::new(&self.library, BTreeSet::new()));
        named.except(&self.top, &["character"]);
        characters.iter().flat_map(Node::table).for_each(|keys| named.except(keys, &["class"]));
        for (section, _) in self.sections() {
            self.library.versions(section).flatten().for_each(|it| named.except(&it.keys, &[]));
        }
        let class = |name: &Name| {
            self.library.position("class", &Node::text(name.as_str(), &Span::typed("", "")))
        };
        let classes: Vec<_> = classes.iter().map(|name| class(name.as_ref()?)).collect();

        let mut bearings = vec![Vec::new(); classes.len()];
        for (at, path) in paths.enumerate() {
            let path = Path::typed("", path.as_str()).unwrap_or_default();
            let class = class_of(&self.library, &path).filter(|it| !named.found.contains(it));
            let character = match &path.0[..] {
                [first, name, ..]
                    if fold(first.span.text()) == "character"
                        && characters.len() == classes.len() =>
                {
                    entry(characters, name, "").ok()
                }
                _ => None,
            };
            for (entrant, own) in bearings.iter_mut().enumerate() {
                let is_borne = character.is_none_or(|it| it == entrant)
                    && (class.is_none() || class == classes[entrant]);
                own.extend(is_borne.then_some(at));
            }
        }
        bearings
    }
}

/// The place of the class that a path is within.
fn class_of(library: &Library, path: &Path) -> Option<usize> {
    path.keys().next().filter(|&first| fold(first) == "class")?;
    library.position("class", path.0.get(1)?)
}

impl Pared {
    /// Whether a path is within a class that the scenario can do without.
    pub fn is_spare(&self, path: &str) -> bool {
        let class = Path::typed("", path).ok().and_then(|path| class_of(&self.classes, &path));
        class.is_some_and(|class| !self.kept.contains(&class))
    }

    /// The loader with the classes that it needs to give these paths these values, if they can be read.
    pub fn for_values<'v>(
        &self,
        values: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Option<Loader> {
        let mut wanted = NamedClasses::new(&self.classes, self.kept.clone());
        for (path, value) in values {
            let path = Path::typed("", path).ok()?;

            path.0.iter().for_each(|step| wanted.value(step));
            wanted.value(&Node::loose(&Span::typed("", value.trim())).ok()?);
        }
        let mut loader = self.rest.clone();
        loader.library.adopt("class", &self.classes, wanted.finish());
        Some(loader)
    }
}

/// Follows names to classes. Any key or text may be the name of one.
struct NamedClasses<'l> {
    library: &'l Library,
    found: BTreeSet<usize>,
    /// Those whose own keys have yet to be looked through.
    unread: Vec<&'l Entry>,
}

impl<'l> NamedClasses<'l> {
    fn new(library: &'l Library, found: BTreeSet<usize>) -> Self {
        Self { library, found, unread: Vec::new() }
    }

    fn class(&mut self, at: usize) {
        if self.found.insert(at) {
            self.unread.extend(self.library.versions_at("class", at));
        }
    }

    fn table(&mut self, table: &Table) {
        for field in table.fields() {
            self.value(&field.key());
            self.value(&field.node);
        }
    }

    /// Looks through a table, but for its labels and some other keys.
    fn except(&mut self, table: &Table, others: &[&str]) {
        let fields = table.iter().filter(|(key, _)| !LABELS.contains(key) && !others.contains(key));
        fields.for_each(|(_, field)| self.value(&field.node));
    }

    fn value(&mut self, node: &Node) {
        match &node.value {
            Value::Table(table) => self.table(table),
            Value::List(items) => items.iter().for_each(|item| self.value(item)),
            Value::Text(_) if let Some(at) = self.library.position("class", node) => self.class(at),
            _ => {}
        }
    }

    fn finish(mut self) -> BTreeSet<usize> {
        while let Some(class) = self.unread.pop() {
            self.table(&class.keys);
        }
        self.found
    }
}

/// Notes each path in a table, and each word in its value other than numbers and dice.
fn note_words(table: &Table, above: &str, seen: &mut HashSet<(Name, Name)>) {
    let is_word = |word: &&str| {
        word.strip_prefix(['d', 'D']).unwrap_or(word).starts_with(|c: char| !c.is_ascii_digit())
    };
    let is_label = |key| above.is_empty() && (LABELS.contains(&key) || key == INCOMPLETE);
    for (key, field) in table.iter().filter(|&(key, _)| !is_label(key)) {
        let path = Name::from(format!("{above}.{key}"));
        seen.insert((path.clone(), if field.node.is_false() { "false" } else { "" }.into()));
        for item in field.node.items() {
            match &item.value {
                Value::Table(inner) => note_words(inner, path.as_str(), seen),
                Value::Text(text) => {
                    let words = text.as_str().split(|c: char| !c.is_alphanumeric() && c != '_');
                    seen.extend(words.filter(is_word).map(|word| (path.clone(), word.into())));
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Loader, Rules};

    #[test]
    fn of_a_thousand_rows_a_point_keeps_those_that_it_names_and_one_of_each_kind() {
        let rows = (0..1_000).map(|at| match at {
            500 => "Odd,9,d4 + rage,,3,note\n".into(),
            600 => "Heir,,,m7,,note\n".into(),
            _ => format!("m{at},{},{}d6,,1,note{at}\n", at + 1, at % 9 + 1),
        });
        let table = format!("name,health,melee,extends,rage,lore\n{}", rows.collect::<String>());
        let loader = Loader::new(&Rules::standard()).with_file("all.csv", table);
        let loader = loader.text("a.toml", "include = 'all.csv'\nmonsters = ['m3']").unwrap();
        let pared = loader.pared().unwrap();

        let point =
            pared.for_values([("class.m40.health", "9"), ("monsters", "['m50', 'heir']")]).unwrap();
        let own = point.library.entries("class").filter(|class| !class.is_built_in());
        let names: Vec<_> = own.map(|class| class.name.as_str()).collect();
        assert_eq!(names, ["m0", "m3", "m7", "m40", "m50", "Odd", "Heir"]);
        assert!(pared.is_spare("class.m40.health") && !pared.is_spare("class.m3.health"));
    }

    #[test]
    fn a_class_bears_on_its_own_entrants_unless_something_else_names_it() {
        let text =
            "class = { ox = { health = 9 }, hen = { health = 2 }, chick = { extends = 'hen' } }
            character = [{ name = 'A', class = 'ox' }, { name = 'B', class = 'hen' }]";
        let loader = Loader::new(&Rules::standard()).text("yard.toml", text).unwrap();
        let paths = ["class.ox.health", "class.hen.health", "character.B.health", "stats.luck"]
            .map(crate::Name::from);
        let bearings = loader.bearings(&[Some("ox".into()), Some("hen".into())], paths.iter());
        assert_eq!(bearings, [[0, 1, 3], [1, 2, 3]]);
    }
}
