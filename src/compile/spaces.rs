//! What a definition needs in order to give fights a [`Space`], and what `distance` means then.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::{Definition, Linker};
use crate::base::{Diagnostic, Span, fold};
use crate::engine::{Label, Space, space_of};
use crate::formula::{Party, Variable};

/// A place in a file, for a mistake that shows only later.
#[derive(Clone, Debug, Default)]
pub struct Site(Option<Span>);

impl Linker {
    /// Has fights take place in a space: those of some encounters, or else all that have no other.
    pub fn add_space(&mut self, encounters: Option<Range<u32>>, space: impl Space) {
        self.spaces.push((encounters, Arc::new(space)));
    }

    /// How many places the spaces so far have between them.
    pub fn places(&self) -> usize {
        self.spaces.iter().map(|space| space.1.places() as usize).sum()
    }

    /// The space of an encounter's fight, if it has one and that is an `S`.
    pub fn space<S: Space>(&self, encounter: u32) -> Option<Arc<S>> {
        let space = Arc::clone(space_of(&self.spaces, encounter)?);
        (space as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// The definitions of a section that was registered before the one being loaded.
    pub fn definitions<T: Definition>(&self) -> Arc<Vec<T>> {
        self.sections.iter().find_map(|it| Arc::clone(it).downcast().ok()).unwrap_or_default()
    }

    /// Where the component or the definition being loaded is written.
    pub fn site(&self) -> Site {
        Site(self.reading.clone())
    }

    /// Where some bytes of a label's text were last written.
    pub fn site_in(&self, label: Label, bytes: Range<usize>) -> Site {
        let span = self.rulebook.label_spans.get(&label);
        Site(span.map(|span| span.narrow(self.name(label).as_str(), bytes)))
    }

    /// Reports a mistake there, and what to do about it.
    pub fn refuse_at(&mut self, site: &Site, message: impl Into<String>, hint: impl Into<String>) {
        let problem = Diagnostic::error(message).hint(hint);
        self.problems.add(self.here(problem.at(&site.0)));
    }

    /// Whether any fight has a space, so that `distance` is no stat.
    pub(super) fn has_distances(&self) -> bool {
        let mut sections = self.rules.sections().iter().filter(|section| section.measures);
        sections.any(|section| self.library.entries(section.name).next().is_some())
    }

    /// `distance(a, b)`, where one alone is measured from the fighter itself.
    pub(super) fn distance(&self, ends: &[&str]) -> Result<Variable, Diagnostic> {
        const PARTIES: [(&str, Party); 4] = [
            ("self", Party::Own),
            ("target", Party::Target),
            ("enemy", Party::Enemy),
            ("each", Party::Each),
        ];
        let party = |name: &str| {
            let found = PARTIES.iter().find(|party| party.0 == fold(name)).map(|party| party.1);
            found.ok_or_else(|| Diagnostic::unknown("fighter", name, PARTIES.map(|party| party.0)))
        };
        match *ends {
            _ if !self.has_distances() => {
                Err(Diagnostic::error("there is no `distance` without a map").hint("add a `[map]`"))
            }
            [other] => Ok(Variable::Distance(Party::Own, party(other)?)),
            [one, other] => Ok(Variable::Distance(party(one)?, party(other)?)),
            _ => Err(Diagnostic::error("a `distance` has two ends")
                .hint("write `distance(each, target)`")),
        }
    }
}
