//! Headings, bars and aligned columns.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use comfy_table::CellAlignment;

use crate::base::text::grouped;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const BAR: Style = AnsiColor::Cyan.on_default();

pub(super) fn bold(text: impl Display) -> String {
    format!("{BOLD}{text}{BOLD:#}")
}

pub(super) fn dim(text: impl Display) -> String {
    format!("{DIM}{text}{DIM:#}")
}

/// A bar that is `width` characters long at a share of 1. It goes in a table's last column.
pub(super) fn bar(share: f64, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    format!("{}{}", "█".repeat(eighths / 8), EIGHTHS[eighths % 8])
}

/// Columns under a dim header, aligned by how wide their text shows.
pub(super) struct Table {
    table: comfy_table::Table,
    /// Rows that were left out.
    omitted: u64,
    most_rows: usize,
}

impl Table {
    /// A heading that starts with `>` has its column aligned right.
    pub fn new(headings: &[&str]) -> Self {
        let mut table = comfy_table::Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(headings.iter().map(|heading| heading.trim_start_matches('>')));
        for (column, heading) in table.column_iter_mut().zip(headings) {
            column.set_padding((2, 0));
            if heading.starts_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        Self { table, omitted: 0, most_rows: usize::MAX }
    }

    /// Rows beyond this many are only counted.
    pub fn at_most(self, most_rows: usize) -> Self {
        Self { most_rows, ..self }
    }

    /// The cells have no colour, and users' text in them has been made plain.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        if self.table.row_count() < self.most_rows {
            self.table.add_row(cells.into_iter().collect::<Vec<_>>());
        } else {
            self.omitted += 1;
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, line) in self.table.lines().enumerate() {
            let line = line.trim_end();
            let (text, bar) =
                line.split_at(line.trim_end_matches(|c| ('█'..='▏').contains(&c)).len());
            match number {
                0 => writeln!(f, "{}", dim(line))?,
                _ if bar.is_empty() => writeln!(f, "{text}")?,
                _ => writeln!(f, "{text}{BAR}{bar}{BAR:#}")?,
            }
        }
        if self.omitted > 0 {
            writeln!(f, "  … and {} more, which --json lists", grouped(self.omitted))?;
        }
        Ok(())
    }
}
