//! Sentences, tables and charts, which know nothing of fights and nothing of how they are drawn.
//!
//! | | in a terminal | on a page |
//! |---|---|---|
//! | the answer, and facts | | at the top |
//! | what is [said](Document::say) | in its place | under the answer |
//! | a [`Table`] | columns, and bars of blocks | its chart if it has one, and else its numbers |
//! | the rest of a [`Section`] | | in its place |

mod axis;
mod bars;
mod colour;
mod example;
mod heat;
mod phrase;
mod plot;
mod section;
mod table;
mod tiles;

use std::fmt::Display;

pub(super) use self::axis::{Axis, Place, Stretch, Unit};
pub(super) use self::bars::{Bars, Row};
pub(super) use self::colour::{Colour, Palette};
pub(crate) use self::example::{Example, Excerpt};
pub(super) use self::heat::{Heat, Scale, Side};
pub(super) use self::phrase::{Phrase, Tone, clip, path_words, short, value_words};
pub(super) use self::plot::{Plot, Point};
pub(super) use self::section::{Figure, Position, Section};
pub(super) use self::table::{Column, Medium, Role, Rows, Table, ends};
pub(super) use self::tiles::{Lattice, Tiles};
use crate::analysis::Verdict;
use crate::base::sorted_by_key;

/// All that a result has to say.
#[derive(Default)]
pub struct Document {
    pub(super) kind: &'static str,
    pub(super) title: String,
    /// How the numbers were come by: `1,000 trials, seed 1`.
    pub(super) method: String,
    /// The one sentence for someone who will read no more.
    pub(super) answer: String,
    /// The 95% interval of what the answer says, if that was sampled.
    pub(super) interval: Option<String>,
    /// For a command that is also a check.
    pub(super) passed: Option<bool>,
    /// Sentences that qualify the answer.
    pub(super) remarks: Vec<Phrase>,
    /// A few numbers to take in at a glance, under their names.
    pub(super) facts: Vec<(String, String)>,
    /// For the reader to copy.
    pub(super) flags: Vec<String>,
    /// In the order in which a terminal shows them.
    pub(super) parts: Vec<Part>,
}

pub(super) enum Part {
    Paragraph(Vec<Phrase>),
    Section(Section),
}

impl Document {
    pub(super) fn new(kind: &'static str, title: impl Display, method: impl Display) -> Self {
        Self { kind, title: title.to_string(), method: method.to_string(), ..Self::default() }
    }

    /// Has the terminal open with the title and the method, as a page always does.
    pub(super) fn headed(mut self) -> Self {
        self.print([Phrase::strong(&self.title) + ": " + &self.method]);
        self
    }

    pub(super) fn add(&mut self, section: Section) {
        self.parts.push(Part::Section(section));
    }

    /// In the order in which a page has them.
    pub(super) fn sections(&self) -> Vec<&Section> {
        let sections = self.parts.iter().filter_map(|part| match part {
            Part::Section(section) => Some(section),
            Part::Paragraph(_) => None,
        });
        sorted_by_key(sections, |section| section.position)
    }

    /// Sentences for every reader.
    pub(super) fn say(&mut self, sentences: impl IntoIterator<Item = impl Into<Phrase>>) {
        let sentences: Vec<Phrase> = sentences.into_iter().map(Into::into).collect();
        self.print(sentences.clone());
        self.explain(sentences);
    }

    /// Sentences for a page alone, whose reader may not know the command.
    pub(super) fn explain(&mut self, sentences: impl IntoIterator<Item = impl Into<Phrase>>) {
        self.remarks.extend(sentences.into_iter().map(Into::into));
    }

    /// Lines for a terminal alone, where a page has its answer or a chart.
    pub(super) fn print(&mut self, lines: impl IntoIterator<Item = impl Into<Phrase>>) {
        let lines = lines.into_iter().map(Into::into);
        match self.parts.last_mut() {
            Some(Part::Paragraph(paragraph)) => paragraph.extend(lines),
            _ => self.parts.push(Part::Paragraph(lines.collect())),
        }
    }

    /// Begins a new paragraph.
    pub(super) fn pause(&mut self) -> &mut Self {
        self.parts.push(Part::Paragraph(Vec::new()));
        self
    }

    /// Says whether a check passed, and why.
    pub(super) fn judge(&mut self, passed: bool, reason: String) {
        self.passed = Some(passed);
        let verdict = if passed { Verdict::Passed } else { Verdict::Failed };
        self.say([Phrase::verdict(verdict, 0) + ": " + reason]);
    }
}
