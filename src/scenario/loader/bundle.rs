//! A scenario and all that it includes, as files that can leave this machine.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::Loader;
use super::merged::Merged;
use super::paths::Path;
use crate::base::{Diagnostic, Error, Result, Source, Span};
use crate::compile::Rules;
use crate::input::document::{Hop, Node, TomlText, Value};

/// Only the scenario's own text is ever changed. The files that it includes stay as they are.
pub(crate) struct Bundle {
    pub name: String,
    pub text: String,
    /// By their paths from the scenario's folder.
    pub files: IndexMap<PathBuf, Vec<u8>>,
    /// What all those load as.
    pub loader: Loader,
}

impl Bundle {
    /// Gathers what `original` has read, for a program that has only these `rules`.
    pub fn of(original: &Loader, rules: &Rules) -> Result<Self> {
        let origin = original.origin.as_ref().ok_or_else(|| Error::new("a scenario is missing"))?;
        let scenario = FilePath::new(&origin.source.name);
        let mut files = IndexMap::new();
        for path in original.paths().filter(|path| path.to_string_lossy() != origin.source.name) {
            let bytes = original.files.bytes(path, Source::LIMIT)?;
            // An absolute path may have been written out, or be due to the scenario's own.
            if path.is_absolute() {
                files.insert(path.into(), bytes.clone());
            }
            let relative = scenario.parent().and_then(|folder| path.strip_prefix(folder).ok());
            files.insert(relative.unwrap_or(path).into(), bytes);
        }
        let mut name = scenario.file_name().unwrap_or_default().display().to_string();
        if scenario.extension().is_none() {
            name += ".toml";
        }

        let text = origin.source.text.clone();
        let loader = load(rules, &name, &text, &files)?;
        if loader.fingerprint != original.fingerprint {
            let problem = "a page holds only a scenario and the files that it includes";
            let hint = "name every file of rules in `include`, and each always by the same path";
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        let held = |path| Some((loader.files.identity(path), loader.files.held(path)?.into()));
        let files = loader.paths().skip(1).filter_map(held).collect();
        Ok(Self { name, text, files, loader })
    }

    /// Writes into the scenario's text what `--set PATH=VALUE` would change.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        let patched = self.loader.clone().set(path, value)?;
        patched.scenario()?;
        let typed = Source::new("--set", format!("{}={value}", path.trim()));
        let (pattern, _) = self.loader.operator(&typed, path.trim().len())?;
        let mut merged = Merged::of(&patched);
        let mut paths = Merged::of(&self.loader).matches(&pattern)?;
        paths.retain(|path| !pattern.has_wildcard() || merged.get(path).is_some());
        self.write(&patched, &paths)
    }

    /// Gives each path its value in the scenario's own text, if it has been inheriting that value or
    /// taking it from another file. Returns those values. Errors blame `flag`.
    pub fn adopt(&mut self, flag: &str, paths: &[&str]) -> Result<Vec<Node>> {
        let paths = paths.iter().map(|path| Path::typed(flag, path));
        let paths: Vec<_> = paths.collect::<Result<_, _>>()?;
        let (mut today, mut patched) = (Merged::of(&self.loader), self.loader.clone());
        for path in &paths {
            patched.put(&path.0, today.get(path).ok_or_else(|| no_place(path))?)?;
        }
        self.write(&patched, &paths)?;
        let mut merged = Merged::of(&self.loader);
        let own = |path| {
            let value = merged.get(path).filter(|value| self.has(&value.span));
            value.ok_or_else(|| no_place(path).into())
        };
        paths.iter().map(own).collect()
    }

    /// Makes the text agree with `patched` at these paths.
    fn write(&mut self, patched: &Loader, paths: &[Path]) -> Result<()> {
        for path in paths {
            let mut draft = TomlText(self.text.clone());
            self.write_one(&mut draft, patched, path).ok_or_else(|| no_place(path))?;
            // A value that was there already keeps its spelling.
            if draft.0.parse::<toml::Table>().ok() != self.text.parse().ok() {
                self.text = draft.0;
            }
        }
        self.loader = load(&self.loader.rules, &self.name, &self.text, &self.files)?;
        Ok(())
    }

    fn write_one(&self, text: &mut TomlText, patched: &Loader, path: &Path) -> Option<()> {
        let mut site = self.loader.site(patched, path)?;
        match (&site.opening, &site.way[..]) {
            // A later file can extend a definition, but has no way to reach a character.
            (None, [_, _]) if !self.has(&site.own.span) => return None,
            (Some(_), [Hop::Key(section), _]) => {
                let library = &self.loader.library;
                let definition =
                    library.entries(section).nth(library.position(section, &path.0[1])?)?;
                if !self.has(&definition.span) {
                    site.own = Merged::of(patched).get(&Path(path.0[..2].into()))?;
                }
            }
            _ => {}
        }

        self.spell_out(&mut site.own);
        site.write(text)
    }

    /// Whether something is written in the scenario's own text.
    fn has(&self, span: &Span) -> bool {
        span.source.name == self.name
    }

    /// Readies a value from another file for the scenario's text. Its lists have inherited all that
    /// they will, and an entry that a table's column has made must name the definition that it extends.
    fn spell_out(&self, node: &mut Node) {
        let span = node.span.clone();
        if let Value::List(items) = &mut node.value {
            let items = Arc::make_mut(items);
            items.retain(|item| !item.is_ellipsis() || self.has(&item.span));
            items.iter_mut().for_each(|item| self.spell_out(item));
        }
        let Some(keys) = node.table_mut() else { return };
        for key in Vec::from_iter(keys.iter().map(|(key, _)| key.to_owned())) {
            keys.get_mut(&key).into_iter().for_each(|value| self.spell_out(value));
        }
        let Some(name) = keys.amends() else { return };
        let is_defined = |name: &Node| {
            let mut sections = self.loader.sections().filter(|section| section.0 != "class");
            sections.any(|section| self.loader.library.position(section.0, name).is_some())
        };
        let spellings = [name.as_str(), &name.as_str().replace('_', " ")];
        if let Some(parent) = spellings.map(|it| Node::text(it, &span)).into_iter().find(is_defined)
        {
            let parents = [&[parent], keys.list("extends")].concat();
            keys.set("extends", Node::new(Value::List(parents.into()), &span));
        }
    }
}

fn load(
    rules: &Rules,
    name: &str,
    text: &str,
    files: &IndexMap<PathBuf, Vec<u8>>,
) -> Result<Loader> {
    let hold = |loader: Loader, (path, bytes)| loader.with_file(path, bytes);
    files.iter().fold(Loader::new(rules), hold).with_file(name, text).open(name)
}

fn no_place(path: &Path) -> Diagnostic {
    path.refuse(format!("the scenario's own text has no place for `{path}`"))
        .note("a page changes only that text, which cannot reach another file's characters or encounters")
        .hint("move this one into the scenario, or keep the number in a class and name it there")
}
