//! What every report has: an answer, sections of figures, and the command that made it.

use std::fmt::Display;

use askama::{DynTemplate, Template};

use super::figures::{Example, short};
use crate::base::error::Diagnostic;
use crate::base::text::grouped;

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    kind: &'static str,
    title: String,
    answer: String,
    interval: Option<String>,
    warnings: Vec<String>,
    passed: Option<bool>,
    remarks: Vec<String>,
    flag: Option<String>,
    facts: Vec<(String, String)>,
    sections: Vec<Section>,
    command: String,
}

impl Page {
    /// `answer` is the one sentence for someone who will read no more.
    pub(super) fn new(kind: &'static str, title: impl Display, answer: String) -> Self {
        let (passed, remarks, flag, facts, sections, command) = Default::default();
        let (title, interval, warnings) = (short(title), None, Vec::new());
        Self {
            kind,
            title,
            answer,
            interval,
            warnings,
            passed,
            remarks,
            flag,
            facts,
            sections,
            command,
        }
    }

    /// The 95% interval of what the answer says, if that was sampled.
    pub(super) fn interval(self, interval: Option<String>) -> Self {
        Self { interval, ..self }
    }

    /// What the terminal warned of, since the reader of a page never saw that.
    pub fn warnings(self, all: &[Diagnostic]) -> Self {
        let (shown, rest) = all.split_at(all.len().min(50));
        let count = grouped(rest.len() as u64);
        let more =
            (!rest.is_empty()).then(|| format!("… and {count} more, which `tiltyard check` lists"));
        Self { warnings: shown.iter().map(ToString::to_string).chain(more).collect(), ..self }
    }

    /// Sentences that qualify the answer.
    pub(super) fn remarks(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks);
        self
    }

    pub(super) fn fact(mut self, name: impl Display, value: impl Display) -> Self {
        self.facts.push((short(name), short(value)));
        self
    }

    /// How the numbers were come by: from so many trials of a seed, or else exactly.
    pub(super) fn method(self, name: &str, trials: Option<u64>, seed: Option<u64>) -> Self {
        match trials.zip(seed) {
            Some((trials, seed)) => self.fact(name, grouped(trials)).fact("seed", seed),
            None => self.fact("method", "exact odds"),
        }
    }

    /// For a command that is also a check.
    pub(super) fn verdict(self, passed: bool) -> Self {
        Self { passed: Some(passed), ..self }
    }

    /// A flag for the reader to copy.
    pub(super) fn flag(self, flag: String) -> Self {
        Self { flag: Some(flag), ..self }
    }

    /// Those that have nothing to show are left out.
    pub(super) fn sections(mut self, sections: impl IntoIterator<Item = Section>) -> Self {
        let has_content = |it: &Section| !it.figures.is_empty() || !it.findings.is_empty();
        self.sections.extend(sections.into_iter().filter(has_content));
        self
    }

    /// Adds runs to read. The first is open, and the rest are folded.
    pub fn examples(self, mut examples: Vec<Example>) -> Self {
        let heading = if examples.len() == 1 { "An example" } else { "Examples" };
        if let Some(first) = examples.first_mut() {
            first.open = true;
        }
        self.sections([Section::new(heading).figures(examples)])
    }

    /// The command that gives the same result again.
    pub fn command(self, command: String) -> Self {
        Self { command, ..self }
    }
}

/// A heading, a few words on how to read what follows, and figures.
pub(super) struct Section {
    heading: String,
    notes: Vec<String>,
    findings: Vec<String>,
    figures: Vec<Box<dyn DynTemplate>>,
}

impl Section {
    pub fn new(heading: impl Into<String>) -> Self {
        Self {
            heading: heading.into(),
            notes: Vec::new(),
            findings: Vec::new(),
            figures: Vec::new(),
        }
    }

    /// Adds a sentence, unless it has been said.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self
    }

    /// States what is too plain to need a figure, such as that something never changes.
    pub fn finding(mut self, sentence: String) -> Self {
        self.findings.push(sentence);
        self
    }

    pub fn note_if(self, applies: bool, note: impl Into<String>) -> Self {
        if applies { self.note(note) } else { self }
    }

    /// Owns up to showing only `most` of `all` things, if that is fewer. `which` describes those shown.
    pub fn showing(self, most: usize, all: usize, which: &str) -> Self {
        let (shown, of) = (grouped(most as u64), grouped(all as u64));
        self.note_if(all > most, format!("Showing {shown} of {of}: the {which}."))
    }

    pub fn figure(self, figure: impl Template + 'static) -> Self {
        self.figures([figure])
    }

    pub fn figures<F: Template + 'static>(mut self, figures: impl IntoIterator<Item = F>) -> Self {
        self.figures.extend(figures.into_iter().map(|figure| Box::new(figure) as _));
        self
    }
}
