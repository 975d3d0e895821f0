//! The filled cells of a workbook's sheet. Only they take memory, however far apart they are.

use super::Fault;
use crate::input::table::cells::could_group_thousands;

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

/// What a workbook's sheets may still fill.
pub(super) struct Room {
    cells: u64,
    bytes: u64,
}

impl Room {
    pub const WHOLE: Self = Self { cells: 16_000_000, bytes: 128 << 20 };

    fn take(&mut self, cells: u64, bytes_each: usize) -> Result<(), Fault> {
        let left = self.cells.checked_sub(cells).ok_or(Fault::Beyond("16,000,000 filled cells"))?;
        let bytes = self.bytes.checked_sub(cells.saturating_mul(bytes_each as u64));
        *self = Self { cells: left, bytes: bytes.ok_or(Fault::Beyond("128 MiB of text"))? };
        Ok(())
    }
}

pub(super) struct Filled<'r> {
    cells: Vec<Cell>,
    /// The texts of all the cells, end to end, as CSV has them.
    texts: String,
    /// The first and last place of each range that is shown as one cell.
    merged: Vec<(Place, Place)>,
    room: &'r mut Room,
}

#[derive(Clone, Copy)]
struct Cell {
    place: Place,
    start: u32,
    end: u32,
}

impl<'r> Filled<'r> {
    pub fn new(room: &'r mut Room) -> Self {
        Self { cells: Vec::new(), texts: String::new(), merged: Vec::new(), room }
    }

    pub fn add(&mut self, place: Place, text: &str) -> Result<(), Fault> {
        self.add_block(place, (1, 1), text)
    }

    /// Adds so many rows and columns of cells that are alike.
    pub fn add_block(&mut self, first: Place, size: (u32, u32), text: &str) -> Result<(), Fault> {
        if text.is_empty() {
            return Ok(());
        }
        let mut text = text.replace(['\r', '\n'], " ");
        if text.contains([',', '"']) {
            text = format!("\"{}\"", text.replace('"', "\"\""));
        }
        self.room.take(u64::from(size.0.max(1)) * u64::from(size.1), text.len())?;
        let start = self.texts.len() as u32;
        self.texts += &text;
        let end = self.texts.len() as u32;
        for row in (0..size.0).map(|down| first.0.saturating_add(down)) {
            let places = (0..size.1).map(|across| (row, first.1.saturating_add(across)));
            self.cells.extend(places.map(|place| Cell { place, start, end }));
        }
        Ok(())
    }

    pub fn merge(&mut self, first: Place, last: Place) -> Result<(), Fault> {
        self.merged.push((first, last));
        self.room.take(1, 0)
    }

    /// Gives a merged cell's value to each of its rows. A row with nothing of its own only makes
    /// the one above it taller. A number or dice go to each column too, but a title is said once.
    pub fn spread_merged(&mut self) -> Result<(), Fault> {
        self.sort();
        let rows = self.cells.chunk_by(|a, b| a.place.0 == b.place.0);
        let rows: Vec<u32> = rows.map(|row| row[0].place.0).collect();
        let mut copies = Vec::new();
        for &(first, last) in &self.merged {
            let Ok(at) = self.cells.binary_search_by_key(&first, |it| it.place) else { continue };
            let (cell, text) = (self.cells[at], self.text(self.cells[at]));
            let is_amount = text.contains(|c: char| c.is_ascii_digit())
                && text.chars().all(|c| c.is_ascii_digit() || "dD+-. ".contains(c));
            let length = text.len();
            let right = if is_amount { last.1.max(first.1) } else { first.1 };
            let below = &rows[rows.partition_point(|&row| row < first.0)..];
            for &row in below.iter().take_while(|&&row| row <= last.0) {
                self.room.take(u64::from(right - first.1) + 1, length)?;
                copies.extend((first.1..=right).map(|at| Cell { place: (row, at), ..cell }));
            }
        }
        if !copies.is_empty() {
            // They come first, since what a merged cell covers is not shown.
            self.cells.splice(..0, copies);
            self.sort();
        }
        Ok(())
    }

    /// How many rows and columns it takes to reach every cell from A1.
    pub fn extent(&self) -> (u64, u64) {
        self.cells.iter().fold((0, 0), |(rows, columns), &Cell { place: (row, column), .. }| {
            (rows.max(u64::from(row) + 1), columns.max(u64::from(column) + 1))
        })
    }

    pub fn bytes(&self) -> u64 {
        self.cells.iter().map(|cell| u64::from(cell.end - cell.start)).sum()
    }

    pub fn into_csv(self, rows: u64, columns: u64) -> String {
        let mut text = String::with_capacity((self.bytes() + rows * columns) as usize);
        let mut filled = self.cells.iter().peekable();
        for row in 0..rows {
            for column in 0..columns {
                match filled.next_if(|cell| cell.place == (row as u32, column as u32)) {
                    Some(&cell) => text += self.text(cell),
                    // An empty line would be no row at all.
                    None if columns == 1 => text += "\"\"",
                    None => {}
                }
                text.push(if column + 1 < columns { ',' } else { '\n' });
            }
        }
        text
    }

    fn text(&self, cell: Cell) -> &str {
        &self.texts[cell.start as usize..cell.end as usize]
    }

    /// Row by row, with the first cell for each place.
    fn sort(&mut self) {
        if !self.cells.is_sorted_by_key(|cell| cell.place) {
            self.cells.sort_by_key(|cell| cell.place);
        }
        self.cells.dedup_by_key(|cell| cell.place);
    }
}

/// A number as text that can mean nothing else.
pub(super) fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        return (value as i64).to_string();
    }
    // A spreadsheet keeps 17 digits and shows 15, so that 0.1 + 0.2 is 0.3.
    let text = format!("{value:.14e}").parse().unwrap_or(value).to_string();
    if could_group_thousands(&text, '.') { text + "0" } else { text }
}
