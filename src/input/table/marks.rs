//! Whether the point in a number like `1.250` marks decimals, as the rest of its table tells.

use super::Sheet;
use super::cells::{self, Cell};

/// The numbers of a table, by how they are written.
pub(super) struct Marks {
    columns: Vec<Column>,
    has_decimal_commas: bool,
}

#[derive(Clone, Default)]
struct Column {
    /// How many are like `1.250`.
    doubtful: usize,
    has_whole: bool,
    /// Whether any is like `2.5` or `0.125`, which no country reads as thousands.
    has_decimal_point: bool,
}

impl Marks {
    pub fn of(sheet: &Sheet) -> Self {
        let mut columns = vec![Column::default(); sheet.headings.len()];
        let (mut rows, mut has_decimal_commas) = (sheet.rows(), false);
        while rows.next_entry() {
            for (at, column) in columns.iter_mut().enumerate().take(rows.width()) {
                let cell = rows.cell(at).trim_end_matches('%').trim_end();
                match cells::read(cell, b',') {
                    _ if cells::could_group_thousands(cell, '.') => column.doubtful += 1,
                    Cell::Number(_) if cell.contains('.') => column.has_decimal_point = true,
                    Cell::Number(_) if cell.contains(',') => has_decimal_commas = true,
                    Cell::Number(_) => column.has_whole = true,
                    _ => {}
                }
            }
        }
        Self { columns, has_decimal_commas }
    }

    /// Whether a column's points plainly mark decimals. Where all its numbers have three, those are
    /// decimals, unless the column is of something that often runs to thousands.
    pub fn mark_decimals(&self, at: usize, runs_high: bool) -> bool {
        let column = &self.columns[at];
        let is_uniform = !column.has_whole && column.doubtful > 1 && !runs_high;
        !self.has_decimal_commas && (column.has_decimal_point || is_uniform)
    }
}
