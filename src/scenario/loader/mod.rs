//! Gathers built-ins, files and overrides into one merged document.

mod additions;
#[cfg(feature = "cli")]
mod bundle;
mod entrants;
mod files;
mod hold;
mod index;
mod lints;
mod merged;
mod numbers;
mod overrides;
mod pared;
mod paths;
mod points;
mod quantity;
mod readback;
mod revisions;
mod rewrite;

mod survey;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use self::additions::Addition;
#[cfg(feature = "cli")]
pub(crate) use self::bundle::Bundle;
pub(crate) use self::entrants::OwnNumber;
use self::files::Files;
pub use self::index::{Index, IndexEntry};
pub(crate) use self::merged::Match;

pub(crate) use self::pared::Pared;
pub(super) use self::paths::entry;
pub(crate) use self::paths::path_keys;
pub(crate) use self::points::Points;
pub(crate) use self::quantity::{Quantity, percentage};
use self::readback::Opened;
pub use self::tables::{ColumnPreview, SheetPreview};
use self::tables::{Include, KeyedColumn, LooseColumn};

use super::builtin;
use super::keys::{self, KEYS};
use crate::base::{
    Diagnostic, Name, Problems, Result, Source, Span, nearest, same_choice, stable_hash,
};
use crate::compile::{Linker, Rules};
use crate::input::document::{Entry, Field, Library, Node, Table, Value};
use crate::input::file::too_large;

/// The version of the file format that this release reads.
const VERSION: f64 = 1.0;

/// The longest chain of `include`.
const MOST_INCLUDES: usize = 64;

/// Reads files, and makes a [`Scenario`](super::Scenario), a [`Roster`](super::Roster) or a
/// [`Catalog`](super::Catalog) of them. What is read later replaces what was read earlier, and the
/// built-in classes and items come first of all.
///
/// ```
/// use tiltyard::{Loader, Rules};
///
/// let scenario = Loader::new(&Rules::standard())
///     .open("heroes-v-ogres")?
///     .set("class.ogre.health", "750")?
///     .scenario()?;
/// assert!(scenario.sim().seed(1).trials(2_000).run()?.probability("heroes")? > 0.6);
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader {
    pub(super) rules: Rules,
    pub(super) library: Library,
    /// The merged top-level keys that are not definitions.
    pub(super) top: Table,
    problems: Problems,
    /// The start of the latest scenario file, for problems that concern all of it.
    pub(super) origin: Option<Span>,
    /// Where an override brought a stat into being. One that no rule reads is a mistyped path.
    new_stats: Vec<Span>,
    /// The cards that overrides put in a deck which did not name them.
    new_cards: Vec<Span>,
    /// The columns of included tables that may be stats.
    loose_columns: Vec<Arc<LooseColumn>>,
    /// And those that are headed like a key.
    keyed_columns: Vec<Arc<KeyedColumn>>,
    /// The files that were read for their definitions, and have top-level rules.
    rules_files: Vec<Arc<Source>>,
    /// A varied path whose value must take hold.
    watched: Option<hold::Watched>,
    pub(super) fingerprint: u64,
    pub(super) files: Files,
    /// What it was asked to read, in order.
    opened: Vec<Opened>,
    /// The files that have been read, and those that are being read.
    read: Vec<(PathBuf, Take)>,
    reading: Vec<PathBuf>,
    /// The keys in the files being read that bring mechanics into use. An included table must know
    /// of them, since its columns may be keys of those mechanics.
    keys_to_come: Vec<&'static str>,
    /// Each file that includes another, and that other.
    includes: Vec<(PathBuf, PathBuf)>,
    /// Each file, by every path that it was asked for with.
    paths: IndexSet<PathBuf>,
    /// The built-in files of definitions that have been read.
    built_ins: IndexSet<&'static str>,
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("paths", &self.paths).finish_non_exhaustive()
    }
}

/// How much of a file is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Take {
    Everything,
    Definitions,
}

impl Loader {
    /// A loader that knows the built-in classes, items and ingredients.
    pub fn new(rules: &Rules) -> Self {
        let mut loader = Self {
            rules: rules.clone(),
            library: Library::default(),
            top: Table::default(),
            problems: Problems::default(),
            origin: None,
            new_stats: Vec::new(),
            new_cards: Vec::new(),
            loose_columns: Vec::new(),
            keyed_columns: Vec::new(),
            rules_files: Vec::new(),
            watched: None,
            fingerprint: 0,
            files: Files::default(),
            opened: Vec::new(),
            read: Vec::new(),
            reading: Vec::new(),
            keys_to_come: Vec::new(),
            includes: Vec::new(),
            paths: IndexSet::new(),
            built_ins: IndexSet::new(),
        };
        for &file in builtin::WORLD {
            let merged = loader.merge_built_in(file);
            loader.problems.keep(merged);
        }
        loader
    }

    /// Reads a built-in file of definitions, but only once: a second time would undo any changes to them.
    fn merge_built_in(&mut self, (name, text): (&'static str, &str)) -> Result<()> {
        if !self.built_ins.insert(name) {
            return Ok(());
        }
        let source = Source::new(format!("<built-in {name}>"), text);
        self.merge(&source, Path::new(""), Take::Definitions)
    }

    /// The built-in library that `name` means, unless there is a file at `path`.
    fn built_in_library(&self, name: &str, path: &Path) -> Option<(&'static str, &'static str)> {
        let library = builtin::LIBRARIES.iter().find(|library| same_choice(library.0, name));
        library.copied().filter(|_| !self.files.is_file(path))
    }

    /// Whether [`open`](Self::open) would take `scenario` for the name of a built-in one.
    pub(crate) fn builtin(scenario: &Path) -> Option<(&'static str, &'static str)> {
        let wanted = scenario.to_str().filter(|_| !scenario.is_file())?;
        builtin::SCENARIOS.iter().copied().find(|(name, _)| same_choice(name, wanted))
    }

    /// Reads a scenario file, or the built-in scenario of that name if there is no such file.
    pub fn open(mut self, scenario: impl AsRef<Path>) -> Result<Self> {
        let path = scenario.as_ref();
        let is_held = self.files.held(path).is_some();
        if let Some((name, text)) = Self::builtin(path).filter(|_| !is_held) {
            return self.text(name, text);
        }
        if !is_held && !path.exists() {
            return Err(no_such_scenario(path).into());
        }
        if self.files.is_table(path) {
            let problem = format!("`{}` is a table, and no scenario", path.display());
            let hint = "name it in a scenario's `include`, or after `--rules`";
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        self.opened.push(Opened::Scenario(path.into()));
        self.merge_file(path, Take::Everything)?;
        Ok(self.settle_columns())
    }

    /// Reads a scenario's text. Errors call it `name`, and its `include`s are relative to the
    /// working directory.
    pub fn text(mut self, name: &str, text: &str) -> Result<Self> {
        if text.len() as u64 > Source::LIMIT {
            return Err(too_large(name, Source::LIMIT).into());
        }
        let source = Source::new(name, text);
        self.merge(&source, Path::new(""), Take::Everything)?;
        self.opened.push(Opened::Text(source));
        Ok(self.settle_columns())
    }

    /// Reads the definitions, default `stats` and top-level rules of a file, as `--rules` does. Those
    /// rules hold unless a scenario sets them. CSV and workbooks have a class in each row.
    ///
    /// ```
    /// use tiltyard::{Character, Loader, Rules};
    ///
    /// let bestiary = "Name;Health;Melee;Rank\nImp;3;d4;1\nTroll;40;2d6;5";
    /// let loader = Loader::new(&Rules::standard()).with_file("beasts.csv", bestiary);
    /// let pair = [Character::new("Soot", "imp"), Character::new("Moss", "troll")];
    /// let result = loader.rules_file("beasts.csv")?.roster_of(pair)?.tournament().run()?;
    /// assert_eq!(result.winner.unwrap().name, "Moss");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn rules_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        self.opened.push(Opened::Rules(path.into()));
        if let Some((name, text)) = Self::builtin(path).filter(|_| self.files.held(path).is_none())
        {
            self.merge(&Source::new(name, text), Path::new(""), Take::Definitions)?;
        } else if let Some(library) = self.built_in_library(&path.to_string_lossy(), path) {
            self.merge_built_in(library)?;
        } else {
            self.merge_file(path, Take::Definitions)?;
        }
        Ok(self.settle_columns())
    }

    /// Reads files of definitions and then a scenario, as a command with `--rules` does. A built-in
    /// scenario is read first instead, so that the files can replace its classes.
    pub fn open_with_rules(self, scenario: Option<&Path>, rules: &[PathBuf]) -> Result<Self> {
        let is_builtin = |name| self.files.held(name).is_none() && Self::builtin(name).is_some();
        let (builtin, file) = match scenario {
            Some(name) if is_builtin(name) => (Some(name), None),
            file => (None, file),
        };
        let loader = builtin.into_iter().try_fold(self, Self::open)?;
        let loader = rules.iter().try_fold(loader, Self::rules_file)?;
        file.into_iter().try_fold(loader, Self::open)
    }

    /// Every path that has been read, included ones too. Another loader needs no disk to do the
    /// same if it is given each of them by [`with_file`](Self::with_file).
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// Every file that has been read, included ones too.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(|(path, _)| &**path)
    }

    /// A file, and all that it has included, directly or not.
    pub(super) fn with_includes(&self, file: &Path) -> IndexSet<PathBuf> {
        let (mut files, mut next) = (IndexSet::from([self.files.identity(file)]), 0);
        while let Some(file) = files.get_index(next).cloned() {
            files.extend(self.includes.iter().filter(|it| it.0 == file).map(|it| it.1.clone()));
            next += 1;
        }
        files
    }

    fn merge_file(&mut self, path: &Path, take: Take) -> Result<()> {
        self.paths.insert(path.into());
        self.reading.push(self.files.identity(path));
        if self.files.is_table(path) {
            self.merge_table(path, &Default::default(), take)?;
        } else {
            let source = self.files.open(path, Source::LIMIT)?;
            self.merge(&source, path.parent().unwrap_or(path), take)?;
        }
        self.read.extend(self.reading.pop().map(|path| (path, take)));
        Ok(())
    }

    fn merge(&mut self, source: &Arc<Source>, folder: &Path, take: Take) -> Result<()> {
        let file = Table::parse(source, &mut self.problems)?;
        if let Some(version) = file.get("version").filter(|it| it.number() != Some(VERSION)) {
            let message = format!("this release cannot read version {}", version.span.text());
            let hint = "it reads `version = 1`; a later file needs a later tiltyard";
            return Err(version.span.error(message).hint(hint).into());
        }
        let known_before = self.keys_to_come.len();
        self.keys_to_come
            .extend(self.rules.needed_keys().filter(|key| survey::has_key(&file, key)));
        for entry in file.list("include") {
            self.include(&Include::read(entry)?, folder, take)?;
        }
        self.keys_to_come.truncate(known_before);
        self.remember(&source.text);

        let sections = self.sections().map(|section| section.0);
        let known: Vec<_> = KEYS.iter().map(|key| key.0).chain(sections).collect();
        file.check_keys(&known, &mut self.problems);
        let mut rest = Table::default();
        for (key, field) in file.iter() {
            if let Some((section, single)) = self.section(key) {
                let defined = self.define(section, single, field);
                self.problems.keep(defined);
            } else if key == "stats" || take == Take::Everything && keys::kept().any(|it| it == key)
            {
                rest.put(self.with_earlier(key, field));
            } else if keys::is_rule(key) {
                // What a scenario has said of a rule holds over this.
                let earlier = self.top.field(key).filter(|it| !self.is_from_rules(&it.node.span));
                rest.put(field.clone());
                rest.merge(&earlier.cloned().into_iter().collect());
                self.rules_files.push(Arc::clone(source));
            }
        }
        self.top.merge(&rest);
        if take == Take::Everything {
            self.origin = Some(source.span(0..0));
        }
        Ok(())
    }

    /// Whether a rule was written in a file that was read for its definitions. It then serves many
    /// fights, and is no mistake in one where it has no meaning.
    pub(crate) fn is_from_rules(&self, span: &Span) -> bool {
        self.rules_files.iter().any(|file| Arc::ptr_eq(file, &span.source))
    }

    fn include(&mut self, include: &Include, folder: &Path, take: Take) -> Result<()> {
        let (name, span) = (include.file.name()?.as_str(), &include.file.span);
        let path = &folder.join(name);
        if let Some(library) =
            self.built_in_library(name, path).filter(|_| include.options.is_none())
        {
            return self.merge_built_in(library);
        }
        let refuse = |message: String, hint| Err(span.error(message).hint(hint).into());
        let shown = path.display();
        self.paths.insert(path.clone());
        let identity = self.files.identity(path);
        self.includes.extend(self.reading.last().map(|file| (file.clone(), identity.clone())));
        if self.reading.contains(&identity) {
            let message = format!("a cycle in `include`: `{shown}` includes itself");
            refuse(message, "remove one link of the cycle")
        } else if self.reading.len() > MOST_INCLUDES {
            let message = format!("`include` goes deeper than the limit of {MOST_INCLUDES}");
            refuse(message, "shorten the chain")
        } else if !self.files.is_file(path) {
            let hint = "the path is relative to the file that includes it";
            refuse(format!("there is no file `{shown}`"), hint)
        } else if include.options.is_some() && Self::is_toml(path) {
            let hint = "write only its name: the other keys are for CSV, JSON and workbooks";
            refuse(format!("`{shown}` is no table"), hint)
        } else if let Some(options) = &include.options {
            // It may be read again, for another sheet.
            self.read.push((identity, take));
            self.merge_table(path, options, take)
        } else if self.read.contains(&(identity, take)) {
            Ok(())
        } else {
            self.merge_file(path, take)
        }
    }

    /// Each section of definitions, and whether it is a single table.
    pub(super) fn sections(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let registered = self.rules.sections().iter().map(|section| (section.name, section.single));
        [("class", false), ("item", false), (Linker::FUNCTIONS, true)].into_iter().chain(registered)
    }

    fn section(&self, key: &str) -> Option<(&'static str, bool)> {
        self.sections().find(|section| section.0 == key)
    }

    /// Every definition of every section, those that were replaced too.
    fn definitions(&self) -> impl Iterator<Item = &Entry> {
        self.sections().flat_map(|(section, _)| self.library.versions(section).flatten())
    }

    fn define(
        &mut self,
        section: &'static str,
        single: bool,
        field: &Field,
    ) -> Result<(), Diagnostic> {
        let hint = || format!("write each as `[{section}.NAME]`, with its keys below");
        let table = field.node.table().map_err(|problem| problem.hint(hint()))?;
        if !single {
            for definition in table.fields() {
                let defined = self.library.define(section, definition);
                self.problems.keep(defined.map_err(|problem| problem.hint(hint())));
            }
        } else if let Some(earlier) = self.library.edit(section, 0) {
            earlier.merge(table);
        } else {
            self.library.define(section, field)?;
        }
        Ok(())
    }

    /// A field as it is kept: the tables of `[[character]]` and the like come after any earlier ones.
    fn with_earlier(&self, key: &str, field: &Field) -> Field {
        let mut field = field.clone();
        if ["character", "encounter", "expect"].contains(&key) {
            let earlier = self.top.list(key);
            field.node.value = Value::List(Arc::new([earlier, field.node.items()].concat()));
        }
        field
    }

    /// Makes the fingerprint depend on some text.
    pub(super) fn remember(&mut self, text: &str) {
        // Line by line, so that a copy with other line endings is the same scenario.
        self.fingerprint = text.lines().fold(self.fingerprint, stable_hash);
    }

    /// The tables of a top-level list, such as `[[character]]`.
    pub(super) fn list(&self, key: &str) -> &[Node] {
        self.top.list(key)
    }

    /// A linker that has compiled every definition, whether or not anyone uses it.
    pub(crate) fn linker(&self) -> Linker {
        self.linker_for(Some(&[]))
    }

    /// Likewise, for fighters that are in no file, and bring these `stats`. With `None` they may
    /// bring any.
    pub(super) fn linker_for(&self, stats: Option<&[Name]>) -> Linker {
        self.without_notes(stats, |mut library| {
            let mut problems = self.problems.clone();
            self.define_maps(&mut library, &mut problems);
            library.check_appended(&mut problems);
            let rules = self.rules_in_use();
            self.drop_idle_keys(&rules, &mut library);
            let mut linker = Linker::new(rules, library, problems);
            if linker.has_cards() {
                linker.extra_cards = self.added_cards();
                linker.new_cards.clone_from(&self.new_cards);
            }
            super::compile::check_definitions(&mut linker);
            linker.lints.read_of = self.watched_stat();
            linker
        })
    }

    /// Ends a load: its errors if it had any, and else its warnings.
    pub(super) fn conclude(&self, linker: &mut Linker) -> Result<Vec<Diagnostic>> {
        linker.check_dice_columns();
        linker.problems.check()?;
        linker.lint_self_targets();
        linker.lint_damage_types(|span| self.is_in_library(span));
        linker.lint_tags(|span| self.is_in_library(span));
        self.warn_of_idle_doubts(linker);
        self.review_columns(linker);
        self.spare_built_in_stats(linker);
        super::needs::check_unread(linker, &self.new_stats, |span| self.is_in_library(span));
        linker.problems.check()?;
        self.check_hold(linker)?;
        Ok(linker.problems.warnings().to_vec())
    }
}

fn no_such_scenario(path: &Path) -> Diagnostic {
    let name = path.display().to_string();
    let builtins = builtin::SCENARIOS.iter().map(|(name, _)| *name);
    let hint = match nearest(&name, builtins.clone()) {
        _ if path.with_extension("toml").is_file() => {
            format!("did you mean `{}`?", path.with_extension("toml").display())
        }
        _ if builtin::LIBRARIES.iter().any(|library| same_choice(library.0, &name)) => {
            "that is a library: name it in a scenario's `include`, or print it with `show`".into()
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the built-in scenarios are {}", builtins.collect::<Vec<_>>().join(", ")),
    };
    Diagnostic::error(format!("there is no file or built-in scenario `{name}`")).hint(hint)
}
