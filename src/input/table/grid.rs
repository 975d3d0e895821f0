//! A sheet on which a map is drawn, one symbol to a cell.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Likeness, Rows, Sheet};
use crate::base::{CellName, Diagnostic, Source, Span};

/// Room for the largest map and its labels.
const MOST_CELLS: usize = 200_000;

/// A cell with fewer characters is a label or a slip, and no title.
const SHORTEST_WORD: usize = 3;

/// A row and a column, from 0.
type Place = [usize; 2];

/// Some rows, and some columns.
type Area = [Range<usize>; 2];

/// The text of each filled cell, and where it is written.
type Cells = BTreeMap<Place, (String, Span)>;

impl Likeness {
    /// How much a row is like one of a map.
    pub fn of_symbols(cells: &[&str]) -> Self {
        match cells.iter().filter(|cell| length(cell) == 1).count() {
            0 => Self::None,
            2.. if cells.iter().all(|cell| length(cell) <= 1) => Self::Certain,
            _ => Self::Some,
        }
    }
}

impl Sheet {
    /// Its map, as the text of a `grid`. Any message about a symbol there names its cell.
    pub fn grid(&self) -> Result<Span, Diagnostic> {
        let cells = self.drawn_cells();
        let whole: Area = [0, 1].map(|axis| {
            let all = || cells.keys().map(|place| place[axis]);
            all().min().unwrap_or(0)..all().max().map_or(0, |last| last + 1)
        });
        let size = whole[0].len().saturating_mul(whole[1].len());
        if let Some((&place, (_, span))) = cells.last_key_value().filter(|_| size > MOST_CELLS) {
            let problem = format!("the map spans {} rows of {}", whole[0].len(), whole[1].len());
            let hint = "that is beyond the limit of 62,500 tiles: remove any stray cells";
            return Err(self.named(span.clone(), place).error(problem).hint(hint));
        }

        let ([rows, columns], doubtful) = without_labels(&cells, &whole);
        let inside =
            cells.iter().filter(|(at, _)| rows.contains(&at[0]) && columns.contains(&at[1]));
        let longest = inside.rev().max_by_key(|(_, (text, _))| length(text));
        let most = longest.map_or(0, |(_, (text, _))| length(text));
        if let Some(place) = doubtful.filter(|_| most < SHORTEST_WORD) {
            let problem = "the cells along this edge of the map could be labels or marks";
            let hint = "label every row and every column, or none; put marks in another order";
            return Err(self.named(cells[&place].1.clone(), place).error(problem).hint(hint));
        } else if let Some((&place, (text, span))) = longest.filter(|_| most > 1) {
            let problem = format!("`{text}` is more than one symbol");
            let hint = "put one in each cell, and a title or a legend above or below, in words";
            return Err(self.named(span.clone(), place).error(problem).hint(hint));
        }

        // The empty lines give each row its number in the sheet.
        let (mut text, mut symbols) = ("\n".repeat(rows.start), Vec::new());
        for row in rows.clone() {
            for place in columns.clone().map(|column| [row, column]) {
                let start = text.len();
                text += cells.get(&place).map_or(".", |cell| &cell.0);
                symbols.push((start..text.len(), place));
            }
            text.push('\n');
        }
        let source = Source::new(&self.source.name, text);
        symbols.into_iter().for_each(|(bytes, place)| _ = self.named(source.span(bytes), place));
        Ok(source.span(rows.start..source.text.len()))
    }

    /// All but the rows of words above and below the map.
    fn drawn_cells(&self) -> Cells {
        let (mut rows, mut cells, mut end) =
            (Rows::of(self, self.source.text.len()), Cells::new(), 0);
        while cells.len() <= MOST_CELLS && rows.next_filled() {
            let row = rows.number().saturating_sub(1) as usize;
            let filled = || (0..rows.width()).filter(|&at| !rows.cell(at).is_empty());
            let lengths = || filled().map(|at| length(rows.cell(at)));
            if lengths().any(|it| it == 1) || lengths().all(|it| it < SHORTEST_WORD) {
                end = row + 1;
            }
            let cell = |at| ([row, at], (rows.cell(at).into(), rows.span(at)));
            cells.extend(filled().take_while(|_| end > 0).take(MOST_CELLS + 1).map(cell));
        }
        cells.retain(|place, _| place[0] < end);
        cells
    }

    fn named(&self, span: Span, [row, column]: Place) -> Span {
        let letters = CellName::letters(column);
        span.name_cell(CellName {
            row: row as u32 + 1,
            column,
            heading: letters.as_str().into(),
            written: letters.into(),
            sheet: self.name.clone(),
            separator: self.layout.separator,
            summary: None,
        });
        span
    }
}

/// The area inside any labels, and the start of an edge that may have labels or marks. Capitals and
/// digits are marks too, so they are sure to be labels only if rows and columns both have them.
fn without_labels(cells: &Cells, whole: &Area) -> (Area, Option<Place>) {
    let (mut inner, mut edges) = (whole.clone(), Vec::new());
    for (axis, is_first) in [(0, true), (0, false), (1, true), (1, false)] {
        let at = if is_first { whole[axis].start } else { whole[axis].end.saturating_sub(1) };
        let edge = cells.iter().filter(|(place, _)| place[axis] == at);
        let (places, labels): (Vec<Place>, Vec<&str>) = edge.map(|(at, it)| (*at, &*it.0)).unzip();
        if labels.len() > 1 && labels.len() + 2 >= whole[1 - axis].len() && is_count(&labels) {
            if is_first {
                inner[axis].start += 1
            } else {
                inner[axis].end -= 1
            }
            edges.push((axis, places[0], labels));
        }
    }
    let is_no_mark = |label: &&str| label.len() > 1 || label.contains(char::is_lowercase);
    let fit = edges.iter().all(|(axis, _, labels)| labels.len() == inner[1 - axis].len());
    let are_sure = edges.iter().any(|(axis, _, labels)| {
        *axis != edges[0].0 || labels.len() > 2 && labels.iter().any(is_no_mark)
    });
    let doubtful = edges.iter().find(|(.., labels)| labels.len() > 2).map(|edge| edge.1);
    if fit && are_sure { (inner, None) } else { (whole.clone(), doubtful) }
}

/// Whether some cells count up from 0, 1 or `A`, in either direction.
fn is_count(cells: &[&str]) -> bool {
    let ways: [fn(usize) -> String; 3] =
        [|at| at.to_string(), |at| (at + 1).to_string(), CellName::letters];
    ways.into_iter().any(|label| {
        let fits = |(at, cell): (usize, &&str)| cell.eq_ignore_ascii_case(&label(at));
        cells.iter().enumerate().all(fits) || cells.iter().rev().enumerate().all(fits)
    })
}

fn length(cell: &str) -> usize {
    cell.chars().count()
}
