//! A workbook's sheets, each written out as CSV with a line for every row. So one reader serves
//! both, and an error can show its row.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use crate::document::Node;
use crate::error::Diagnostic;
use crate::input::too_large;
use crate::source::Source;
use crate::text::{Name, fold};

pub(super) struct Workbook<'b> {
    file: &'b str,
    sheets: Sheets<Cursor<&'b [u8]>>,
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
        Ok(Self { file, sheets })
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
        let unreadable = |error: calamine::Error| {
            Diagnostic::error(format!(
                "cannot read the sheet `{sheet}` of `{}`: {error}",
                self.file
            ))
            .hint("remove any stray cells far from the table, or save it again")
        };
        let values = guarded(|| self.sheets.worksheet_range(sheet.as_str())).map_err(unreadable)?;
        let formulas =
            guarded(|| self.sheets.worksheet_formula(sheet.as_str())).unwrap_or_default();
        let Some((bottom, right)) = values.end().into_iter().chain(formulas.end()).reduce(
            |(a_row, a_column), (b_row, b_column)| (a_row.max(b_row), a_column.max(b_column)),
        ) else {
            return Ok(Source::new(self.file, ""));
        };
        let mut text = String::new();
        for row in 0..=bottom {
            for column in 0..=right {
                let cell =
                    match (values.get_value((row, column)), formulas.get_value((row, column))) {
                        // A program wrote it, and no spreadsheet has worked it out since.
                        (None | Some(Data::Empty), Some(formula)) if !formula.is_empty() => {
                            format!("={formula}")
                        }
                        (value, _) => value.map(written).unwrap_or_default(),
                    };
                let cell = cell.replace(['\r', '\n'], " ");
                match cell.contains([',', '"']) {
                    true => text += &format!("\"{}\"", cell.replace('"', "\"\"")),
                    false => text += &cell,
                }
                text.push(if column < right { ',' } else { '\n' });
            }
            if text.len() as u64 > limit {
                return Err(too_large(&format!("{}: {sheet}", self.file), limit));
            }
        }
        Ok(Source::new(self.file, text))
    }
}

/// calamine can panic on a damaged `.xls` file, which must not end a program that reads one.
fn guarded<T>(read: impl FnOnce() -> Result<T, calamine::Error>) -> Result<T, calamine::Error> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(calamine::Error::Msg("it is damaged")))
}

fn written(value: &Data) -> String {
    match value {
        // A spreadsheet keeps 17 digits and shows 15, so that 0.1 + 0.2 is 0.3.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        // As a date, and never as the count of days that it is kept as.
        Data::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::DateTimeIso(moment) => moment.split('T').next().unwrap_or_default().into(),
        other => other.to_string(),
    }
}
