//! Numbers to look up.

use std::fmt::Display;

use askama::Template;

use super::short;
use crate::base::text::Plain;

/// Its first column names the rows, and the rest are numbers.
#[derive(Template)]
#[template(path = "table.html")]
pub(in crate::report::html) struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    folded_under: Option<&'static str>,
}

impl Table {
    pub fn new<Cells: IntoIterator<Item = String>>(
        headings: impl IntoIterator<Item = impl Display>,
        rows: impl IntoIterator<Item = Cells>,
    ) -> Self {
        Self {
            headings: headings.into_iter().map(short).collect(),
            rows: rows.into_iter().map(|cells| cells.into_iter().map(short).collect()).collect(),
            folded_under: None,
        }
    }

    /// One whose rows begin with sentences, which are kept whole where a name would be cut short.
    pub fn of_sentences(headings: [&str; 2], rows: impl Iterator<Item = [String; 2]>) -> Self {
        let rows = rows.map(|cells| cells.map(|cell| Plain(&cell).to_string()).into()).collect();
        Self { headings: headings.map(short).into(), rows, folded_under: None }
    }

    /// Shows only `summary` until the reader asks for more.
    pub fn folded(self, summary: &'static str) -> Self {
        Self { folded_under: Some(summary), ..self }
    }
}
