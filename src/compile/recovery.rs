//! Finds every error in a value, though serde stops at the first: the value is read again, each
//! time without the part that was at fault.

use foldhash::HashSet;
use serde::de::DeserializeOwned;

use super::Linker;
use super::reader::Reader;
use crate::base::{Diagnostic, Span};
use crate::input::document::{Node, Value};

type Place = (usize, u32);

/// What the reader is to leave out, and where it failed.
#[derive(Clone, Default)]
pub(super) struct Recovery {
    left_out: HashSet<Place>,
    /// How often something has been left out.
    pub gaps: usize,
    /// The parts that the latest error passed through, innermost first.
    trail: Vec<Place>,
    /// Whether that error may come only from leaving something out, as a missing key would.
    is_echo: bool,
    /// Whether the items of a list that have been read without fault are left out too.
    is_searching: bool,
}

impl Recovery {
    pub fn leaves_out(&mut self, span: &Span) -> bool {
        let is_left_out = self.left_out.contains(&span.identity());
        self.gaps += usize::from(is_left_out);
        is_left_out
    }

    /// The items from where the search stands, so that a long list is read only once.
    pub fn resume<'n>(&mut self, items: &'n [Node]) -> &'n [Node] {
        if !self.is_searching {
            return items;
        }
        &items[items.partition_point(|item| self.leaves_out(&item.span))..]
    }

    pub fn passed(&mut self, item: &Span) {
        if self.is_searching {
            self.left_out.insert(item.identity());
        }
    }

    /// Reading the part at `span` failed. `gaps` is how many there were as it began.
    pub fn failed(&mut self, span: &Span, gaps: usize) {
        if self.trail.is_empty() {
            self.is_echo = self.gaps > gaps;
        }
        self.trail.push(span.identity());
    }
}

impl Linker {
    /// Reads a value as any type. Problems are kept, and then there may be no value, or only the
    /// sound items of a list.
    pub(crate) fn read<T: DeserializeOwned>(&mut self, node: &Node) -> Option<T> {
        self.reading = Some(node.span.clone());
        let held = self.held.len();
        let attempt = |linker: &mut Self| {
            linker.held.truncate(held);
            linker.recovery.trail.clear();
            T::deserialize(Reader { node, linker }).map_err(|problem| problem.at(&node.span))
        };
        let problem = match attempt(self) {
            Ok(value) => return Some(value),
            Err(problem) => problem,
        };
        let faulty = self.search(problem, |linker| attempt(linker).err());
        self.recovery = Recovery { left_out: faulty, ..Recovery::default() };
        let sound = matches!(node.value, Value::List(_)).then(|| attempt(self).ok()).flatten();
        self.recovery = Recovery::default();
        sound
    }

    /// Keeps `first` and every error behind it. Returns the outermost parts that have any.
    fn search(
        &mut self,
        first: Diagnostic,
        mut next: impl FnMut(&mut Self) -> Option<Diagnostic>,
    ) -> HashSet<Place> {
        let (mut faulty, mut problem) = (HashSet::default(), Some(first));
        while let Some(found) = problem {
            let Recovery { trail, left_out, is_echo, is_searching, .. } = &mut self.recovery;
            let is_last = found.is_once();
            if !*is_searching || !*is_echo && !trail.is_empty() {
                self.problems.add(found);
            }
            *is_searching = true;
            faulty.extend(trail.last());
            let is_new = trail.iter().any(|part| left_out.insert(*part));
            problem =
                if is_new && !is_last && !self.problems.is_full() { next(self) } else { None };
        }
        faulty
    }
}
