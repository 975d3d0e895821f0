//! The filled cells of a workbook's sheet. Only they take memory, however far apart they are.

use std::io::Cursor;

use calamine::{CellType, Data, Range, Reader, Sheets};

pub(super) type File<'b> = Sheets<Cursor<&'b [u8]>>;

pub(super) struct Filled {
    /// Each one's row and column, from 0, and its text as CSV has it.
    cells: Vec<((u32, u32), String)>,
    pub bytes: u64,
    /// Once there are more bytes than this, no more cells are kept.
    limit: u64,
}

impl Filled {
    pub fn new(limit: u64) -> Self {
        Self { cells: Vec::new(), bytes: 0, limit }
    }

    pub fn read_values(&mut self, sheets: &mut File, sheet: &str) -> Result<(), calamine::Error> {
        match sheets {
            Sheets::Xlsx(file) => {
                let mut reader = file.worksheet_cells_reader(sheet)?;
                while let Some(cell) = reader.next_cell()? {
                    self.add_value(cell.get_position(), &cell.get_value().clone().into());
                }
            }
            Sheets::Xlsb(file) => {
                let mut reader = file.worksheet_cells_reader(sheet)?;
                while let Some(cell) = reader.next_cell()? {
                    self.add_value(cell.get_position(), &cell.get_value().clone().into());
                }
            }
            _ => used(&sheets.worksheet_range(sheet)?).for_each(|(at, it)| self.add_value(at, it)),
        }
        Ok(())
    }

    /// A formula stands where there is no value: a program wrote it, and no spreadsheet has worked
    /// it out since.
    pub fn read_formulas(&mut self, sheets: &mut File, sheet: &str) -> Result<(), calamine::Error> {
        self.sort();
        let values = self.cells.len();
        let mut add = |place, formula: &String| {
            let has_value = self.cells[..values].binary_search_by_key(&place, |it| it.0).is_ok();
            if !has_value && !formula.is_empty() {
                self.add(place, &format!("={formula}"));
            }
        };
        match sheets {
            Sheets::Xlsx(file) => {
                let mut reader = file.worksheet_cells_reader(sheet)?;
                while let Some(cell) = reader.next_formula()? {
                    add(cell.get_position(), cell.get_value());
                }
            }
            Sheets::Xlsb(file) => {
                let formulas = file.worksheet_cells_reader(sheet)?.formulas()?;
                formulas.iter().for_each(|cell| add(cell.get_position(), cell.get_value()));
            }
            _ => used(&sheets.worksheet_formula(sheet)?).for_each(|(place, it)| add(place, it)),
        }
        Ok(())
    }

    fn add_value(&mut self, place: (u32, u32), value: &Data) {
        if *value != Data::Empty {
            self.add(place, &written(value));
        }
    }

    fn add(&mut self, place: (u32, u32), text: &str) {
        if self.bytes > self.limit {
            return;
        }
        let mut text = text.replace(['\r', '\n'], " ");
        if text.contains([',', '"']) {
            text = format!("\"{}\"", text.replace('"', "\"\""));
        }
        self.bytes += text.len() as u64;
        self.cells.push((place, text));
    }

    /// How many rows and columns it takes to reach every cell from A1.
    pub fn extent(&self) -> (u64, u64) {
        self.cells.iter().fold((0, 0), |(rows, columns), &((row, column), _)| {
            (rows.max(u64::from(row) + 1), columns.max(u64::from(column) + 1))
        })
    }

    pub fn into_csv(mut self, rows: u64, columns: u64) -> String {
        self.sort();
        let mut text = String::with_capacity((self.bytes + rows * columns) as usize);
        let mut filled = self.cells.into_iter().peekable();
        for row in 0..rows {
            for column in 0..columns {
                let here = (row as u32, column as u32);
                if let Some((_, cell)) = filled.next_if(|(place, _)| *place == here) {
                    text += &cell;
                }
                text.push(if column + 1 < columns { ',' } else { '\n' });
            }
        }
        text
    }

    /// Row by row, with one cell for each place.
    fn sort(&mut self) {
        self.cells.sort_unstable_by_key(|(place, _)| *place);
        self.cells.dedup_by_key(|(place, _)| *place);
    }
}

/// The cells of a range that are not empty, each with its place in the sheet.
fn used<T: CellType>(range: &Range<T>) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, it)| ((top + row as u32, left + column as u32), it))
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
