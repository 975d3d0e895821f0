//! `--write`: putting new values into the user's own files, with their comments and layout.

use std::path::{Path as FilePath, PathBuf};

use indexmap::IndexMap;

use super::Loader;
use super::files::Files;
use super::merged::Merged;

use super::paths::{Path, entry};
use super::revisions::Revisions;
use crate::base::{Diagnostic, Result, Span, fold};
use crate::input::document::{Hop, Node, Table, TomlText, Value};

const BY_HAND: &str = "leave out `--write`, and copy the new values by hand";

fn open(files: &Files, file: &FilePath) -> Result<TomlText, Diagnostic> {
    let refuse = |why: &dyn std::fmt::Display| {
        Diagnostic::error(format!("cannot change `{}`: {why}", file.display()))
            .hint("check that it is still there, and is TOML in UTF-8")
    };
    let bytes = files.held(file).map_or_else(|| std::fs::read(file), |held| Ok(held.into()));
    let text = String::from_utf8(bytes.map_err(|error| refuse(&error))?);
    text.map(TomlText).map_err(|_| refuse(&"it is not UTF-8"))
}

impl Loader {
    /// The files that would give these paths these values, each with its new text. Nothing is
    /// written. A value changes where it stands, in TOML or in a cell of CSV. For a cell of a workbook,
    /// the file is a new one beside it, with that sheet as CSV. A built-in definition is extended in the
    /// last TOML file that was read.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard())
    ///     .with_file("imps.toml", "[class.imp]\nhealth = 3 # frail\n")
    ///     .open("imps.toml")?;
    /// let files = loader.rewritten([("class.imp.health", "4")])?;
    /// assert_eq!(files, [("imps.toml".into(), "[class.imp]\nhealth = 4 # frail\n".into())]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn rewritten<'v>(
        &self,
        values: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Result<Vec<(PathBuf, String)>> {
        self.rewrite(&Vec::from_iter(values), &mut Vec::new())
    }

    /// Likewise. What is then left for the user to do goes to `warnings`.
    pub(crate) fn rewrite(
        &self,
        values: &[(&str, &str)],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(PathBuf, String)>> {
        let patched = self.patched(values)?;
        let mut drafts = IndexMap::<PathBuf, TomlText>::new();
        let mut tables = Revisions::new(self, &patched);
        for (path, _) in values {
            let path = Path::typed("--write", path)?;
            self.check_card(&path)?;
            if tables.take(&path)? {
                continue;
            }
            let site = self.site(&patched, &path).ok_or_else(|| {
                path.refuse(format!("there is no TOML file of yours to put `{path}` in"))
                    .hint(BY_HAND)
            })?;
            if !drafts.contains_key(&site.file) {
                drafts.insert(site.file.clone(), open(&self.files, &site.file)?);
            }
            site.write(&mut drafts[&site.file]).ok_or_else(|| {
                path.refuse(format!("`{}` has no one place for `{path}`", site.file.display()))
                    .hint(BY_HAND)
            })?;
        }
        let drafts = drafts.into_iter().map(|(file, text)| (file, text.0));
        let can_be_read_back = tables.can_be_read_back();
        let texts: Vec<_> = drafts.chain(tables.finish(warnings)?).collect();
        if can_be_read_back {
            self.check_by_reading(values, &texts)?;
        }
        Ok(texts)
    }

    pub(super) fn patched(&self, values: &[(&str, &str)]) -> Result<Self> {
        self.clone().assign_all("--write", values.iter().copied())
    }

    /// Refuses to write to a path whose value today is not the file's, but that of a `--set`.
    pub(crate) fn check_unset(&self, path: &str) -> Result<(), Diagnostic> {
        let typed = Path::typed("--write", path)?;
        self.check_card(&typed)?;
        let today = Merged::of(self).get(&typed);
        today.filter(|node| node.span.source.name == "--set").map_or(Ok(()), |node| {
            let message =
                format!("`--write` would put a value that starts from this over your `{path}`");
            Err(node.span.error(message).hint(
                "to start from the file's value, leave out this `--set`; to start from this one, \
                 put it into the file, or leave out `--write`",
            ))
        })
    }

    /// Refuses a card that its deck does not name. It is tried first, but would be written last.
    fn check_card(&self, path: &Path) -> Result<(), Diagnostic> {
        match &path.0[..] {
            [_, _, table, card]
                if fold(table.span.text()) == "cards" && Merged::of(self).get(path).is_none() =>
            {
                let card = card.span.text();
                Err(path.refuse(format!("this deck does not name `{card}`, so it has no place in the order"))
                    .hint(format!("write `{card} = 0` first among its `cards`, or wherever it is to be preferred")))
            }
            _ => Ok(()),
        }
    }

    /// Where a path's value belongs. `patched` has that value.
    pub(super) fn site<'p>(&self, patched: &Self, path: &'p Path) -> Option<Destination<'p>> {
        let key = fold(path.keys().next()?);
        let written_in = Merged::of(self).get(path).and_then(|node| self.file_of(&node.span));
        let last = || self.files().filter(|file| Self::is_toml(file)).last().map(PathBuf::from);
        let scenario = || self.file_of(self.origin.as_ref()?);
        let table = |keys| Node::new(Value::Table(keys), &path.0[0].span);
        Some(match self.section(&key) {
            Some((section, false)) => {
                let index = self.library.position(section, &path.0[1])?;
                let entry = patched.library.entries(section).nth(index)?;
                Destination {
                    file: self.file_of(&entry.span).or_else(scenario).or_else(last)?,
                    way: vec![Hop::Key(key), Hop::Key(entry.name.as_str().into())],
                    opening: Some(format!("extends = {}", entry.reference())),
                    is_abstract: section == "class"
                        && self.library.entries(section).nth(index)?.is_built_in()
                        && self.list("character").is_empty(),
                    own: table(entry.keys.clone()),
                    steps: &path.0[2..],
                }
            }
            Some((section, true)) => Destination {
                file: written_in.or_else(scenario).or_else(last)?,
                way: vec![Hop::Key(key)],
                opening: Some(String::new()),
                is_abstract: false,
                own: table(patched.library.entries(section).next()?.keys.clone()),
                steps: &path.0[1..],
            },
            // These lists run on from one file to the next.
            None if ["character", "encounter", "expect"].contains(&&*key) => {
                let all = self.list(&key);
                let at = entry(all, path.0.get(1)?, "").ok()?;
                let is_beside = |it: &&Node| it.span.shares_source(&all[at].span);
                let in_file = all[..at].iter().filter(is_beside).count();
                Destination {
                    file: self.file_of(&all[at].span)?,
                    own: patched.list(&key).get(at)?.clone(),
                    way: vec![Hop::Key(key), Hop::Entry(in_file, None)],
                    opening: None,
                    is_abstract: false,
                    steps: &path.0[2..],
                }
            }
            None => Destination {
                file: written_in.or_else(scenario).or_else(|| last().filter(|_| key == "stats"))?,
                way: Vec::new(),
                opening: None,
                is_abstract: false,
                own: table(patched.top.clone().into()),
                steps: &path.0,
            },
        })
    }

    /// The TOML file in which something was written.
    fn file_of(&self, span: &Span) -> Option<PathBuf> {
        let file = PathBuf::from(&span.source.name);
        let is_scenario = self.origin.iter().any(|it| it.shares_source(span));
        let identity = self.files.identity(&file);
        let was_read = self.files().any(|read| read == identity);
        (was_read && (is_scenario || Self::is_toml(&file))).then_some(identity)
    }
}

/// The table of a file in which a value belongs.
pub(super) struct Destination<'p> {
    file: PathBuf,
    /// How to reach it from the top of the file.
    pub way: Vec<Hop>,
    /// The first line of the table, if it has to be added. `None` if the file must have it already.
    pub opening: Option<String>,
    /// Whether it is a built-in class, which must not enter a roster by being added to the file.
    is_abstract: bool,
    /// Its own keys, as they are to be.
    pub own: Node,
    /// The rest of the path.
    steps: &'p [Node],
}

impl Destination<'_> {
    /// Makes the file agree with `own` at the end of `steps`.
    pub fn write(&self, text: &mut TomlText) -> Option<()> {
        if text.reach(&self.way) < self.way.len() {
            text.add_table(&self.way, self.opening.as_ref()?)?;
            if self.is_abstract {
                let way = [&self.way[..], &[Hop::Key("abstract".into())]].concat();
                text.put(&way, |_| Some("true".into()))?;
            }
        }
        let (mut way, mut nodes) = (self.way.clone(), vec![&self.own]);
        for step in self.steps {
            let (hop, node) = match &nodes.last()?.value {
                Value::Table(table) => {
                    let field = table.field(step.as_str()?)?;
                    (Hop::Key(field.name.as_str().into()), &field.node)
                }
                Value::List(items) => {
                    let at = entry(items, step, "").ok()?;
                    (Hop::Entry(at, Some(items.len())), &items[at])
                }
                _ => break,
            };
            way.push(hop);
            nodes.push(node);
        }
        let known = text.reach(&way);
        text.put(&way, |hops| {
            let at = hops.checked_sub(self.way.len())?;
            // A name or `true` is replaced by a table, which must be whole to say all that it did.
            let value =
                if hops == known { nodes[at].clone() } else { only(&nodes[at..], &way[hops..]) };
            Some(value.to_string())
        })
    }
}

/// The first of `nodes`, with only the keys that lead along `way`. A list is written whole.
fn only(nodes: &[&Node], way: &[Hop]) -> Node {
    let Some((Hop::Key(key), rest)) = way.split_first() else { return nodes[0].clone() };
    Node::from_table(Table::of(key, only(&nodes[1..], rest)), &nodes[0].span)
}
