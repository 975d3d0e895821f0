//! The one public way to each view of a result.

use std::io;

use anstream::adapter::strip_str;
use serde::Serialize;

use super::context::Context;
use super::document::Document;
use super::{html, json, svg, text};
use crate::base::Diagnostic;

/// A result, laid out as its command lays it out. Every job's result is one. It needs the feature
/// `report`, which `cli` includes.
///
/// JSON and CSV are for programs, and keep their fields. Text and HTML are for people, and their
/// wording and layout may improve in any release.
///
/// ```
/// use tiltyard::{Report, Scenario};
///
/// let odds = Scenario::open("potions")?.odds().run()?;
/// assert!(odds.to_text().contains("exploded"));
/// assert!(odds.to_json().starts_with("{\n  \"version\": 1,"));
/// assert!(odds.to_html().contains("come out perfect.</h1>"));
/// # Ok::<(), tiltyard::Error>(())
/// ```
pub trait Report: Views {
    /// What the command prints, without colour.
    fn to_text(&self) -> String {
        strip_str(&self.text(&Context::default())).to_string()
    }

    /// What `--json` prints.
    fn to_json(&self) -> String {
        written(|out| json::write(self, out))
    }

    /// What `--csv` writes, if the result is a table.
    fn to_csv(&self) -> Option<String> {
        Self::CSV.map(|csv| written(|out| csv(self, out)))
    }

    /// The page that `--html` writes, without the examples and the command that reproduces it.
    fn to_html(&self) -> String {
        self.to_html_with(&[])
    }

    /// The same page, with the warnings of the scenario or roster that the result came from.
    fn to_html_with(&self, warnings: &[Diagnostic]) -> String {
        self.html(Context { warnings: warnings.to_vec(), ..Context::default() })
    }

    /// The picture that `--svg` writes: the page's answer, and its first chart.
    fn to_svg(&self) -> String {
        self.svg(&Context::default())
    }
}

/// What each result supplies. Other crates cannot name it, so [`Report`] is free to grow.
pub trait Views: Serialize + Sized {
    /// How it is written as a table, if it is one.
    const CSV: Option<WriteCsv<Self>> = None;

    fn document(&self, context: &Context) -> Document;

    /// With colour.
    fn text(&self, context: &Context) -> String {
        text::draw(&self.document(context))
    }

    fn svg(&self, context: &Context) -> String {
        svg::draw(&self.document(context))
    }

    fn html(&self, context: Context) -> String {
        html::draw(&self.document(&context), &context)
    }
}

impl<T: Views> Report for T {}

pub type WriteCsv<R> = fn(&R, &mut dyn io::Write) -> io::Result<()>;

/// Every view writes UTF-8, and writing to memory cannot fail.
fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    _ = write(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
