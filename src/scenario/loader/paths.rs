//! Paths such as `class.*.health`, as they are typed and shown.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::base::{Diagnostic, Source, fold};
use crate::input::document::Node;

/// The keys whose text is a label, and neither a formula nor the name of a definition.
pub(super) const LABELS: [&str; 5] = ["id", "name", "title", "description", "team"];

/// Keys that lead to a value. Each is text, with the place where it was typed.
#[derive(Clone, Debug, Default)]
pub(super) struct Path(pub Vec<Node>);

impl Path {
    /// The path that takes up the first `length` bytes of `source`.
    pub fn parse(source: &Arc<Source>, length: usize) -> Result<Self, Diagnostic> {
        const MOST_STEPS: usize = 32;
        let (mut steps, mut start, mut quoted) = (Vec::new(), 0, false);
        for (at, c) in source.text[..length].char_indices().chain([(length, '.')]) {
            quoted ^= c == '"';
            if c == '.' && (!quoted || at == length) {
                let span = source.span(start..at);
                let name = span.text().trim().trim_matches(['"', '\'']);
                if name.is_empty() || steps.len() == MOST_STEPS {
                    let hint = "write keys joined by dots, as in `class.ogre.health=800`";
                    return Err(span.error("this is not a path").hint(hint));
                }
                steps.push(Node::text(name, &span));
                start = at + 1;
            }
        }
        Ok(Self(steps))
    }

    /// All of `text` as a path. Errors blame `flag`.
    pub fn typed(flag: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::parse(&Source::new(flag, text.trim()), text.trim().len())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(Node::as_str)
    }

    pub fn and(&self, step: Node) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.iter().any(is_wildcard)
    }

    /// Whether it ends in a key such as `name`, whose text is no formula.
    pub fn is_label(&self) -> bool {
        self.keys().next_back().is_some_and(|key| LABELS.contains(&&*fold(key)))
    }

    /// An error about all of it.
    pub fn refuse(&self, message: impl Into<String>) -> Diagnostic {
        let ends = self.0.first().zip(self.0.last());
        let span = ends.map(|(a, b)| a.span.source.span(a.span.range().start..b.span.range().end));
        Diagnostic::error(message).at(&span)
    }
}

/// As it can be typed.
impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |(key, step): (&str, &Node)| {
            let is_plain = !key.contains('.') && !key.ends_with(['*', '+', '-']);
            if is_plain || is_wildcard(step) { key.to_owned() } else { format!("\"{key}\"") }
        };
        f.write_str(&self.keys().zip(&self.0).map(quoted).collect::<Vec<_>>().join("."))
    }
}

/// In quotes, `*` is a name like any other.
pub(super) fn is_wildcard(step: &Node) -> bool {
    step.span.text().trim() == "*" && step.as_str() == Some("*")
}

/// Equal for two paths that differ at most in letter case, spaces and quotes.
pub(crate) fn path_keys(path: &str) -> Vec<String> {
    Path::typed("", path).map_or_else(|_| vec![path.into()], |it| it.keys().map(fold).collect())
}

/// Which of `items` a step means: the one with that `id`, or that `name`, or at that position.
pub(crate) fn entry(items: &[Node], step: &Node, kind: &str) -> Result<usize, Diagnostic> {
    let wanted = step.name()?.as_str();
    for key in ["id", "name", "title", "extends"] {
        let is_it = |&at: &usize| label(&items[at], key).is_some_and(|it| fold(it) == fold(wanted));
        match (0..items.len()).filter(is_it).collect::<Vec<_>>()[..] {
            [] => {}
            [at] => return Ok(at),
            _ => {
                let problem = step.span.error(format!("more than one {kind} is called `{wanted}`"));
                return Err(problem.hint("give each an `id`, or use its position from 1"));
            }
        }
    }
    let position = wanted.parse::<usize>().ok().filter(|at| (1..=items.len()).contains(at));
    position.map(|at| at - 1).ok_or_else(|| {
        let known = items.iter().filter_map(|item| label(item, "id").or(label(item, "name")));
        Diagnostic::unknown(kind, wanted, known).at(&step.span)
    })
}

/// The text of an entry's `key`, or the entry itself if it is only a name.
fn label<'n>(item: &'n Node, key: &str) -> Option<&'n str> {
    item.as_str().or_else(|| item.get(key)?.as_str())
}
