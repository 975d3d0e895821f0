//! Whether a varied value takes hold, or is overridden wherever it could count.

use indexmap::IndexSet;

use super::Loader;

use super::paths::path_keys;
use crate::base::{Diagnostic, Name, Result, Span, fold};
use crate::compile::{Evidence, Linker, ReadOf};
use crate::input::document::Entry;

#[derive(Clone)]
pub(super) struct Watched {
    /// The path as it was typed, and its keys.
    path: Span,
    keys: Vec<String>,
    meets_itself: bool,
}

impl Loader {
    /// Whether a path leads into a default or a definition, whose value nobody may come to have.
    pub(crate) fn can_be_idle(path: &str) -> bool {
        let keys = path_keys(path);
        ["stats", "class", "item", "action", "status"].contains(&&*keys[0])
            && !keys.iter().any(|key| key == "extends")
    }

    /// [`assign`](Self::assign), for one of the values that [`watching`](Self::watching) follows.
    pub(crate) fn assign_watched(self, path: &str, value: &str) -> Result<Self> {
        self.assign(Evidence::WATCHED, path, value)
    }

    /// Makes loading an error unless a watched value takes hold. They are all at or below `path`.
    pub(crate) fn watching(mut self, path: &str, meets_itself: bool) -> Self {
        let (keys, path) = (path_keys(path), Span::typed("--vary", path.trim()));
        self.watched = Some(Watched { path, keys, meets_itself });
        self
    }

    /// The stat that fighters inherit from the watched path.
    pub(super) fn watched_stat(&self) -> Option<ReadOf> {
        let Watched { keys, meets_itself, .. } = self.watched.as_ref()?;
        match keys.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["stats", stat] | ["class", _, "stats", stat] => {
                Some(ReadOf { stat: stat.into(), meets_itself: *meets_itself, ..ReadOf::default() })
            }
            _ => None,
        }
    }

    pub(super) fn check_hold(&self, linker: &Linker) -> Result<(), Diagnostic> {
        let Some(Watched { path, keys, .. }) = &self.watched else { return Ok(()) };
        let refuse = |why: &str| {
            path.error(format!("varying `{}` changes nothing, since {why}", path.text()))
        };
        if let Some(ReadOf { stat, is_held: false, others, .. }) = &linker.lints.read_of
            && !linker.rulebook.stat(stat.as_str()).is_some_and(|it| linker.is_read_by_rules(it))
            && let Some((name, _)) = others.iter().find(|(_, class)| {
                keys[0] == "stats" || class.as_ref().is_some_and(|it| self.descends(it, &keys[1]))
            })
        {
            let hint = format!(
                "`{name}` has: vary that one, as `character.ID.stats.{stat}` or \
                 `class.NAME.stats.{stat}`, or remove it"
            );
            return Err(refuse(&format!("everyone whose `{stat}` is read has its own")).hint(hint));
        }
        if linker.lints.is_watched_used {
            return Ok(());
        }
        Err(refuse("nobody in the fight has that value").hint(
            "vary it where it is overridden, on a character or on what extends this; \
             or, if this is unused, give it to someone",
        ))
    }

    /// Whether a class is `ancestor`, or extends it at any remove. `*` is any class.
    fn descends(&self, class: &Name, ancestor: &str) -> bool {
        let (mut line, mut next) = (IndexSet::from([fold(class.as_str())]), 0);
        while let Some(name) = line.get_index(next).cloned() {
            let versions = self.library.versions("class").flatten();
            let own = versions.filter(|entry| fold(entry.name.as_str()) == name);
            line.extend(own.flat_map(Entry::parents));
            next += 1;
        }
        ancestor == "*" || line.contains(ancestor)
    }
}
