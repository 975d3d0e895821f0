//! Draws a document's answer and its first chart as one picture, which needs nothing else to show.

mod canvas;
mod charts;

use self::canvas::{Canvas, Font, MARGIN};
use super::document::{Document, Figure, Medium, Section, short};

pub(super) fn draw(document: &Document) -> String {
    let mut canvas = Canvas::new(&document.answer);
    let colon = if document.method.is_empty() { "" } else { ": " };
    canvas.paragraph(Font::SMALL, &format!("{}{colon}{}", short(&document.title), document.method));
    canvas.bottom += 4.0;
    canvas.paragraph(Font { size: 21.0, ..Font::STRONG }, &document.answer);
    if let Some(interval) = &document.interval {
        canvas.paragraph(Font::SMALL, &format!("95% interval: {interval}."));
    }
    canvas.bottom += 14.0;
    let sections = document.sections();
    let mut figures = sections.iter().flat_map(|it| it.figures.iter().map(move |one| (it, one)));
    figures.any(|(section, figure)| canvas.chart(section, figure));
    canvas.bottom += MARGIN / 2.0;
    format!("{canvas}\n")
}

impl Canvas {
    /// Draws a figure under its section's heading. False if it is no chart.
    fn chart(&mut self, section: &Section, figure: &Figure) -> bool {
        let mut notes = section.notes.clone();
        let draw: &dyn Fn(&mut Self) = match figure {
            Figure::Bars(bars) => &|canvas| canvas.bars(bars),
            Figure::Plot(plot) => &|canvas| canvas.plot(plot),
            Figure::Heat(heat) => &|canvas| canvas.heat(heat),
            Figure::Table(table)
                if table.is_in(Medium::Page)
                    && let Some(bars) = &table.chart =>
            {
                notes.extend(table.shortfall());
                &|canvas| canvas.bars(bars)
            }
            _ => return false,
        };
        self.paragraph(Font::STRONG, &section.heading);
        self.paragraph(Font::SMALL, &notes.join(" "));
        self.bottom += 8.0;
        draw(self);
        true
    }
}
