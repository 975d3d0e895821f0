//! Figures under a heading.

use super::table::showing;
use super::{Bars, Heat, Plot, Table, Tiles};

#[derive(Default)]
pub(crate) struct Section {
    pub heading: String,
    /// How to read the figures.
    pub notes: Vec<String>,
    pub figures: Vec<Figure>,
    /// What is too plain to need a figure, such as that something never changes.
    pub findings: Vec<String>,
    pub position: Position,
}

pub(crate) enum Figure {
    Table(Table),
    Bars(Bars),
    Plot(Plot),
    Heat(Heat),
    Tiles(Tiles),
}

/// Where a page has a section. A page is read from its top, and a terminal from its prompt.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Position {
    First,
    Second,
    #[default]
    InTurn,
    Last,
}

impl Section {
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..Self::default() }
    }

    pub fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    /// Adds a sentence, unless it has been said.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self
    }

    pub fn note_if(self, applies: bool, note: impl Into<String>) -> Self {
        if applies { self.note(note) } else { self }
    }

    /// Owns up to showing only `most` of `all` things, if that is fewer. `which` describes those shown.
    pub fn showing(self, most: usize, all: usize, which: &str) -> Self {
        showing(most, all, which).into_iter().fold(self, Self::note)
    }

    pub fn finding(mut self, sentence: impl Into<String>) -> Self {
        self.findings.push(sentence.into());
        self
    }

    pub fn table(self, table: impl Into<Table>) -> Self {
        self.figures([Figure::Table(table.into())])
    }

    pub fn figures(mut self, figures: impl IntoIterator<Item = Figure>) -> Self {
        self.figures.extend(figures);
        self
    }
}
