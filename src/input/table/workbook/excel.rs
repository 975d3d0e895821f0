//! The cells of Excel's formats, as calamine reads them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{
    CellType, Data, Range, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsb, Xlsx,
    XlsxFormulaMetadata,
};
use quick_xml::events::Event;

use super::archive::{Archive, attribute};
use super::filled::{Filled, Place, number};
use super::{Fault, File, Tab};

/// An `.xls` file is unpacked whole as it is opened, at 32 bytes for each cell, empty or not.
const MOST_OLDER_CELLS: usize = 8_000_000;

pub(super) enum Excel {
    /// With whether its formulas wait to be calculated.
    Xlsx(Xlsx<File>, bool),
    Xlsb(Xlsb<File>),
    Xls(Xls<File>),
}

impl Excel {
    pub fn zipped(file: &File, archive: &mut Archive) -> Result<Self, Fault> {
        guarded(|| match Xlsx::new(file.clone()) {
            Ok(file) => Ok(Self::Xlsx(file, awaits_calculation(archive).unwrap_or(false))),
            Err(_) => Ok(Self::Xlsb(Xlsb::new(file.clone())?)),
        })
    }

    pub fn older(file: &File) -> Result<Self, Fault> {
        let mut options = XlsOptions::default();
        options.max_cells = MOST_OLDER_CELLS;
        guarded(|| Ok(Self::Xls(Xls::new_with_options(file.clone(), options)?)))
    }

    pub fn tabs(&self) -> Vec<Tab> {
        let sheets = match self {
            Self::Xlsx(file, _) => file.sheets_metadata(),
            Self::Xlsb(file) => file.sheets_metadata(),
            Self::Xls(file) => file.sheets_metadata(),
        };
        let tab = |sheet: &calamine::Sheet| Tab {
            name: sheet.name.as_str().into(),
            is_shown: sheet.visible == SheetVisible::Visible,
        };
        sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(tab).collect()
    }

    pub fn read(&mut self, sheet: &str, cells: &mut Filled) -> Result<(), Fault> {
        guarded(|| {
            let merged = match self {
                Self::Xlsx(file, awaits_calculation) => {
                    read_xlsx(file, sheet, *awaits_calculation, cells)?;
                    file.merge_cells_by_sheet_name(sheet)?
                }
                Self::Xlsb(file) => {
                    let mut reader = file.worksheet_cells_reader(sheet)?;
                    while let Some(cell) = reader.next_cell()? {
                        let value = Data::from(cell.get_value().clone());
                        cells.add(cell.get_position(), &written(&value))?;
                    }
                    drop(reader);
                    file.merge_cells_by_sheet_name(sheet)?
                }
                Self::Xls(file) => {
                    let values = file.worksheet_range(sheet)?;
                    used(&values).try_for_each(|(place, it)| cells.add(place, &written(it)))?;
                    for (place, formula) in used(&file.worksheet_formula(sheet)?) {
                        if values.get_value(place).is_none_or(|value| *value == Data::Empty) {
                            cells.add(place, &format!("={formula}"))?;
                        }
                    }
                    file.merge_cells_by_sheet_name(sheet)?
                }
            };
            merged.iter().try_for_each(|range| cells.merge(range.start, range.end))
        })
    }
}

/// A formula that was never calculated stands in place of its value.
fn read_xlsx(
    file: &mut Xlsx<File>,
    sheet: &str,
    awaits_calculation: bool,
    cells: &mut Filled,
) -> Result<(), Fault> {
    use XlsxFormulaMetadata::{Normal, Shared};
    let mut reader = file.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        let value = Data::from(cell.value);
        let is_unworked = value == Data::Empty || awaits_calculation && value == Data::Float(0.0);
        let text = match cell.formula.filter(|_| is_unworked) {
            Some(Normal { formula } | Shared { formula, .. }) => format!("={formula}"),
            Some(_) => "=…".into(),
            None => written(&value),
        };
        cells.add(cell.pos, &text)?;
    }
    Ok(())
}

/// A program that writes formulas saves 0 for each result, and asks whoever opens the file to
/// calculate them. A spreadsheet that has done so drops the request.
fn awaits_calculation(archive: &mut Archive) -> Result<bool, Fault> {
    let (mut xml, mut buffer) = (archive.xml("xl/workbook.xml")?, Vec::new());
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Start(element) if element.local_name().as_ref() == "calcPr" => {
                let asked = attribute(&element, "fullCalcOnLoad")?;
                return Ok(matches!(asked.as_deref(), Some("1" | "true")));
            }
            Event::Eof => return Ok(false),
            _ => buffer.clear(),
        }
    }
}

/// The cells of a range that are not empty, each with its place in the sheet.
fn used<T: CellType>(range: &Range<T>) -> impl Iterator<Item = (Place, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, it)| ((top + row as u32, left + column as u32), it))
}

fn written(value: &Data) -> String {
    match value {
        Data::Float(value) => number(*value),
        // As a date, and never as the count of days that it is kept as.
        Data::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::DateTimeIso(moment) => moment.split('T').next().unwrap_or_default().into(),
        other => other.to_string(),
    }
}

/// calamine can panic on a damaged file, which must not end a program that reads one.
fn guarded<T>(read: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Fault::Damaged("it is damaged".into())))
}
