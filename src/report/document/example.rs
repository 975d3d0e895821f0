//! A run to read.

use std::collections::VecDeque;
use std::fmt::Display;

use super::{clip, short};
use crate::narration::LoggedEvent;
use crate::report::numbers::counted;

/// The start and the end of a transcript of any length.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub start: Vec<String>,
    pub skipped: u64,
    pub end: VecDeque<String>,
}

impl Excerpt {
    const START: usize = 120;
    const END: usize = 40;

    pub fn add(&mut self, event: &LoggedEvent) {
        for line in event.to_string().lines().map(|line| clip(line, 240)) {
            if self.start.len() < Self::START {
                self.start.push(line);
                continue;
            }
            self.end.push_back(line);
            if self.end.len() > Self::END {
                self.end.pop_front();
                self.skipped += 1;
            }
        }
    }
}

pub(crate) struct Example {
    pub title: String,
    pub outcome: Option<String>,
    pub excerpt: Excerpt,
    pub command: String,
}

impl Example {
    /// `command` prints the whole of it.
    pub fn new(title: impl Display, excerpt: Excerpt, command: String) -> Self {
        Self { title: clip(&title.to_string(), 120), outcome: None, excerpt, command }
    }

    pub fn ending_in(self, outcome: impl Display) -> Self {
        Self { outcome: Some(short(outcome)), ..self }
    }

    /// Says which of several versions of a scenario it is from.
    pub fn of(self, version: impl Display) -> Self {
        Self { title: format!("{}, {}", self.title, clip(&version.to_string(), 120)), ..self }
    }

    pub fn gap(&self) -> Option<String> {
        (self.excerpt.skipped > 0).then(|| counted(self.excerpt.skipped, "line"))
    }
}
