//! A workbook's sheets, each written out as CSV with a line for every row. So one reader serves
//! both, and an error can show its row.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use calamine::{Reader, SheetType, SheetVisible};

use super::filled::{File, Filled};
use crate::document::Node;
use crate::error::Diagnostic;
use crate::input::too_large;
use crate::source::Source;
use crate::text::{Name, fold, grouped};

/// The most cells in the sheets that are read, with the empty ones from A1 on.
const MOST_CELLS: u64 = 100_000_000;

pub(super) struct Workbook<'b> {
    file: &'b str,
    sheets: File<'b>,
    cells_left: u64,
}

impl<'b> Workbook<'b> {
    /// Whether the bytes start as a zip archive does, or as Excel's older container.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
    }

    pub fn open(file: &'b str, bytes: &'b [u8]) -> Result<Self, Diagnostic> {
        let sheets =
            guarded(|| calamine::open_workbook_auto_from_rs(Cursor::new(bytes))).map_err(|_| {
                Diagnostic::error(format!("`{file}` is no workbook that can be read"))
                    .hint("save it again as .xlsx, .ods or CSV, without a password")
            })?;
        Ok(Self { file, sheets, cells_left: MOST_CELLS })
    }

    /// The sheet that is `wanted`, or else all that show.
    pub fn sheets(&self, wanted: Option<&Node>) -> Result<Vec<Name>, Diagnostic> {
        let sheets = self.sheets.sheets_metadata().iter();
        let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let Some(wanted) = wanted else {
            let shown = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
            return Ok(shown.map(|sheet| sheet.name.as_str().into()).collect());
        };
        let (name, names) = (wanted.name()?.as_str(), sheets.map(|sheet| sheet.name.as_str()));
        match names.clone().find(|known| fold(known.trim()) == fold(name.trim())) {
            Some(found) => Ok(vec![found.into()]),
            None => Err(Diagnostic::unknown("sheet", name, names).at(&wanted.span)),
        }
    }

    pub fn empty(&self) -> Diagnostic {
        Diagnostic::error(format!("`{}` shows no sheet", self.file)).hint("unhide the one you mean")
    }

    pub fn text(&mut self, sheet: &Name, limit: u64) -> Result<Arc<Source>, Diagnostic> {
        let name = format!("{}: {sheet}", self.file);
        let mut cells = Filled::new(limit);
        guarded(|| cells.read_values(&mut self.sheets, sheet.as_str())).map_err(|error| {
            let problem = format!("cannot read the sheet `{sheet}` of `{}`: {error}", self.file);
            Diagnostic::error(problem).hint("save it again")
        })?;
        _ = guarded(|| cells.read_formulas(&mut self.sheets, sheet.as_str()));

        let (rows, columns) = cells.extent();
        let area = rows.saturating_mul(columns);
        let blame_extent = |problem: Diagnostic| {
            let note = format!("it spans {} rows of {} cells", grouped(rows), grouped(columns));
            problem.note(note).hint("remove any stray cells far from the table")
        };
        if area > self.cells_left {
            let problem =
                format!("`{name}` goes past the limit of 100,000,000 cells in a workbook");
            return Err(blame_extent(Diagnostic::error(problem)));
        } else if area > limit {
            return Err(blame_extent(too_large(&name, limit)));
        } else if area + cells.bytes > limit {
            return Err(too_large(&name, limit));
        }
        self.cells_left -= area;
        Ok(Source::new(self.file, cells.into_csv(rows, columns)))
    }
}

/// calamine can panic on a damaged `.xls` file, which must not end a program that reads one.
fn guarded<T>(read: impl FnOnce() -> Result<T, calamine::Error>) -> Result<T, calamine::Error> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(calamine::Error::Msg("it is damaged")))
}
