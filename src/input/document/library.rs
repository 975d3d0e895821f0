//! Named definitions (`[class.NAME]`, `[item.NAME]`, …) and what `extends` makes of them.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Field, Node, Table};
use crate::base::{Diagnostic, Name, Problems, Span, fold};

/// Every definition so far, by section and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    /// Each name keeps its earlier definitions, since one may extend the one it replaces.
    sections: HashMap<&'static str, IndexMap<String, Vec<Entry>>>,
    resolved: HashMap<Version, Entry>,
    /// What goes at the end of definitions' lists, by their sections and names.
    appended: Arc<IndexMap<(&'static str, String), Vec<Appendix>>>,
}

/// An entry for a list of a definition that may not have been read yet.
#[derive(Clone, Debug)]
struct Appendix {
    definition: Node,
    key: &'static str,
    entry: Node,
}

/// One definition.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: Name,
    pub span: Span,
    pub keys: Arc<Table>,
    /// The links in its longest chain of `extends`, once it is resolved.
    pub depth: usize,
}

impl Entry {
    /// A value that names this definition.
    pub fn reference(&self) -> Node {
        Node::text(self.name.as_str(), &self.span)
    }

    /// What narration calls it: its `name` key, or else the name that it is defined under.
    pub fn title(&self) -> &Name {
        self.keys.text("name").unwrap_or(&self.name)
    }

    pub fn is_built_in(&self) -> bool {
        self.span.source.is_built_in()
    }

    /// The names that it `extends`, in lower case.
    pub fn parents(&self) -> impl Iterator<Item = String> {
        self.keys.list("extends").iter().filter_map(Node::as_str).map(fold)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Version {
    section: &'static str,
    index: usize,
    number: usize,
}

impl Library {
    /// The longest chain of `extends`.
    const DEPTH: usize = 200;

    pub fn define(&mut self, section: &'static str, field: &Field) -> Result<(), Diagnostic> {
        let keys = Arc::new(field.node.table()?.clone());
        let entry = Entry { name: field.name.clone(), span: field.span.clone(), keys, depth: 0 };
        let names = self.sections.entry(section).or_default();
        names.entry(fold(field.name.as_str())).or_default().push(entry);
        self.resolved.clear();
        Ok(())
    }

    /// Adds the name `entry` to the list under `key` of `definition`, which may be read later.
    pub fn append(
        &mut self,
        section: &'static str,
        definition: Node,
        key: &'static str,
        entry: Node,
    ) -> Result<(), Diagnostic> {
        let name = fold(definition.name()?.as_str());
        let all = Arc::make_mut(&mut self.appended).entry((section, name)).or_default();
        all.push(Appendix { definition, key, entry });
        self.resolved.clear();
        Ok(())
    }

    /// Reports what was appended to a definition that never came.
    pub fn check_appended(&self, problems: &mut Problems) {
        for ((section, _), all) in self.appended.iter() {
            for appendix in all {
                if !problems.is_full() {
                    problems.keep(self.find(section, &appendix.definition));
                }
            }
        }
    }

    /// The latest definition of each name in a section, as written, in order of first appearance.
    pub fn entries(&self, section: &str) -> impl Iterator<Item = &Entry> {
        self.versions(section).filter_map(<[Entry]>::last)
    }

    /// The user's own among them, or all if there are none, each with its position.
    pub fn own_entries(&self, section: &str) -> impl Iterator<Item = (usize, &Entry)> {
        let has_own = self.entries(section).any(|entry| !entry.is_built_in());
        self.entries(section).enumerate().filter(move |(_, it)| !(has_own && it.is_built_in()))
    }

    pub fn names(&self, section: &str) -> impl Iterator<Item = &str> {
        self.entries(section).map(|entry| entry.name.as_str())
    }

    /// Every definition of each name in a section, the earliest first.
    pub fn versions(&self, section: &str) -> impl Iterator<Item = &[Entry]> {
        self.sections.get(section).into_iter().flat_map(IndexMap::values).map(Vec::as_slice)
    }

    /// Every definition of the name at `index`, the earliest first.
    pub fn versions_at(&self, section: &str, index: usize) -> &[Entry] {
        &self.sections[section][index]
    }

    /// Replaces a section with some of the names that it has in another library.
    pub fn adopt(
        &mut self,
        section: &'static str,
        other: &Self,
        indices: impl IntoIterator<Item = usize>,
    ) {
        let names = indices.into_iter().filter_map(|at| other.sections.get(section)?.get_index(at));
        self.sections
            .insert(section, names.map(|(name, all)| (name.clone(), all.clone())).collect());
        let appended = self.sections[section]
            .keys()
            .filter_map(|name| other.appended.get_key_value(&(section, name.clone())));
        let elsewhere = self.appended.iter().filter(|(key, _)| key.0 != section);
        self.appended = Arc::new(
            elsewhere.chain(appended).map(|(key, all)| (key.clone(), all.clone())).collect(),
        );
        self.resolved = HashMap::default();
    }

    /// The position among [`entries`](Self::entries) of the definition that `name` names.
    pub fn position(&self, section: &str, name: &Node) -> Option<usize> {
        self.sections.get(section)?.get_index_of(&fold(name.as_str()?))
    }

    /// Likewise, with an error that suggests a name.
    pub fn find(&self, section: &str, name: &Node) -> Result<usize, Diagnostic> {
        let text = name.name()?.as_str();
        let unknown = || Diagnostic::unknown(section, text, self.names(section)).at(&name.span);
        self.position(section, name).ok_or_else(unknown)
    }

    /// The keys of a definition as written, for an override to change.
    pub fn edit(&mut self, section: &'static str, index: usize) -> Option<&mut Table> {
        self.resolved.clear();
        let entry = self.sections.get_mut(section)?.get_index_mut(index)?.1.last_mut()?;
        Some(Arc::make_mut(&mut entry.keys))
    }

    /// The same of every definition in a section, those that were replaced too.
    pub fn edit_all(&mut self, section: &str) -> impl Iterator<Item = &mut Table> {
        self.resolved.clear();
        let names = self.sections.get_mut(section).into_iter().flat_map(IndexMap::values_mut);
        names.flatten().map(|entry| Arc::make_mut(&mut entry.keys))
    }

    /// The definition at `index`, with all that it inherits.
    pub fn resolve_at(&mut self, section: &'static str, index: usize) -> Result<Entry, Diagnostic> {
        self.version(self.latest(section, index), &mut Vec::new())
    }

    /// The definition that `name` names, with all that it inherits.
    pub fn resolve(&mut self, section: &'static str, name: &Node) -> Result<Entry, Diagnostic> {
        self.resolve_at(section, self.find(section, name)?)
    }

    /// A nameless table, with all that it inherits from a section's definitions. If it was to amend
    /// an entry that its list lacks, it starts from the definition of that name instead.
    pub fn extend(&mut self, section: &'static str, keys: &Table) -> Result<Table, Diagnostic> {
        let own = self.inherit(section, keys, &mut Vec::new())?.0;
        if let Some(name) = keys.amends().map(|name| fold(name.as_str()))
            && let Some(names) = self.sections.get(section)
            && let Some(at) =
                names.get_index_of(&name).or(names.get_index_of(&name.replace('_', " ")))
        {
            let mut all = Arc::unwrap_or_clone(self.resolve_at(section, at)?.keys);
            all.merge(&own);
            return Ok(all);
        }
        Ok(own)
    }

    fn latest(&self, section: &'static str, index: usize) -> Version {
        Version { section, index, number: self.sections[section][index].len() - 1 }
    }

    fn entry(&self, version: Version) -> &Entry {
        &self.sections[version.section][version.index][version.number]
    }

    fn version(&mut self, version: Version, heirs: &mut Vec<Version>) -> Result<Entry, Diagnostic> {
        if let Some(entry) = self.resolved.get(&version) {
            return Ok(entry.clone());
        }
        let mut entry = self.entry(version).clone();
        if entry.keys.get("extends").is_some() {
            heirs.push(version);
            let (keys, depth) = self.inherit(version.section, &entry.keys, heirs)?;
            (entry.keys, entry.depth) = (Arc::new(keys), depth);
            heirs.pop();
        }
        if !self.appended.is_empty() && version == self.latest(version.section, version.index) {
            let all = self.appended.get(&(version.section, fold(entry.name.as_str())));
            for run in all.into_iter().flat_map(|all| all.chunk_by(|a, b| a.key == b.key)) {
                Arc::make_mut(&mut entry.keys).append(run[0].key, run.iter().map(|it| &it.entry));
            }
        }
        self.resolved.insert(version, entry.clone());
        Ok(entry)
    }

    /// The keys of `own` with all that it inherits, and its depth.
    fn inherit(
        &mut self,
        section: &'static str,
        own: &Table,
        heirs: &mut Vec<Version>,
    ) -> Result<(Table, usize), Diagnostic> {
        let (mut keys, mut depth) = (Table::default(), 0);
        for name in own.list("extends") {
            let index = self.find(section, name)?;
            // Under its own name, a definition extends the one that it replaces.
            let parent = match heirs.last() {
                Some(&heir) if heir.index == index && heir.number > 0 => {
                    Version { number: heir.number - 1, ..heir }
                }
                _ => self.latest(section, index),
            };
            if let Some(start) = heirs.iter().position(|&heir| heir == parent) {
                // Named from the same member wherever it is entered, so that it is reported once.
                let mut cycle = heirs[start..].to_vec();
                let first = (0..cycle.len()).min_by_key(|&at| cycle[at].index).unwrap_or(0);
                cycle.rotate_left(first);
                cycle.push(cycle[0]);
                let names: Vec<_> =
                    cycle.iter().map(|&one| self.entry(one).name.as_str()).collect();
                let problem =
                    name.span.error(format!("a cycle in `extends`: {}", names.join(" → ")));
                return Err(problem.hint("remove one link of the cycle").once());
            }
            let known = self.resolved.get(&parent).map_or(0, |known| known.depth);
            if heirs.len() + known > Self::DEPTH {
                let message = format!("`extends` goes deeper than the limit of {}", Self::DEPTH);
                return Err(name.span.error(message).hint("shorten the chain").once());
            }
            let parent = self.version(parent, heirs)?;
            keys.merge(&parent.keys);
            depth = depth.max(parent.depth + 1);
        }
        keys.merge(own);
        keys.remove("extends");
        Ok((keys, depth))
    }
}
