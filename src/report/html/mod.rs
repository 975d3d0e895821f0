//! Draws a document as a web page: one file, with no scripts and nothing to fetch.
//!
//! Only the templates write markup, and they escape all that they are given. Marks are placed in
//! percentages and all text is ordinary HTML. So a chart takes the width of the screen while its
//! words keep their size, which those in a scaled picture would not.

use askama::Template;

use super::Context;
use super::document::{Column, Document, Figure, Heat, Medium, Role, Section, short};

use crate::base::grouped;

const MOST_WARNINGS: usize = 50;
/// A curve with more points than this has no dot on each.
const MOST_DOTS: usize = 30;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'d> {
    document: &'d Document,
    context: &'d Context,
    sections: Vec<(&'d Section, Vec<&'d Figure>)>,
}

pub(super) fn draw(document: &Document, context: &Context) -> String {
    let sections = document.sections().into_iter().filter_map(|section| {
        let is_shown = |it: &&Figure| !matches!(it, Figure::Table(it) if !it.is_in(Medium::Page));
        let figures: Vec<_> = section.figures.iter().filter(is_shown).collect();
        (!figures.is_empty() || !section.findings.is_empty()).then_some((section, figures))
    });
    Page { document, context, sections: sections.collect() }.to_string()
}

impl Page<'_> {
    fn title(&self) -> String {
        short(&self.document.title)
    }

    fn unlisted_warnings(&self) -> Option<String> {
        let count = self.context.warnings.len().saturating_sub(MOST_WARNINGS);
        (count > 0).then(|| grouped(count as u64))
    }
}

impl Column {
    fn in_words(&self, row: usize) -> String {
        match &self.cells[row] {
            cell if cell.as_typed() == "-" => "–".into(),
            cell if self.role == Role::Remark => cell.in_words(),
            cell => cell.briefly(),
        }
    }
}

impl Heat {
    /// With many columns, a cell has no room for its number.
    fn is_dense(&self) -> bool {
        self.columns.len() > 14
    }

    /// The style of the columns' names, which stand on end where they do not fit side by side.
    fn posture(&self) -> &'static str {
        match (widest(&self.columns) + 1) * self.columns.len() {
            ..=40 if !self.is_dense() => "level-names",
            ..=88 if !self.is_dense() => "upright-on-phones",
            _ => "upright",
        }
    }

    /// The width of the rows' names, in characters.
    fn gutter(&self) -> usize {
        widest(self.rows.iter().map(|(name, _)| name)) + 2
    }

    /// The width that a cell needs for its number, in characters.
    fn cell_width(&self) -> usize {
        let cells = self.rows.iter().flat_map(|(_, cells)| cells).flatten();
        if self.is_dense() { 0 } else { widest(cells.map(|cell| &cell.text)) + 1 }
    }
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0)
}
