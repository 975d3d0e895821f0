//! A workbook's sheets, each written out as CSV with a line for every row. So one reader serves
//! both, and an error can show its row.

mod archive;
mod excel;
mod filled;
mod json;
mod ods;

use std::fmt;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use self::archive::Archive;
use self::excel::Excel;
use self::filled::{Filled, Room};
use self::json::Json;
use crate::base::{Diagnostic, Name, Result, Source, fold, grouped};
use crate::input::document::Node;
use crate::input::file::too_large;

/// The most cells in the sheets that are read, with the empty ones from A1 on.
const MOST_CELLS: u64 = 100_000_000;

type File = Cursor<Arc<[u8]>>;

/// Keeps the workbook that was last opened, since opening one for each of its sheets is slow.
#[derive(Clone, Default)]
pub(crate) struct Desk(Arc<Mutex<Option<Workbook>>>);

impl fmt::Debug for Desk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Desk").finish_non_exhaustive()
    }
}

impl Desk {
    /// What `read` makes of a file. `None` if that is neither a workbook nor JSON.
    pub(super) fn with<T>(
        &self,
        file: &str,
        bytes: &[u8],
        read: impl FnOnce(&mut Workbook) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = last.take().filter(|it| it.file == file && *it.bytes == *bytes);
        let Some(workbook) = kept.map_or_else(|| Workbook::open(file, bytes), |it| Ok(Some(it)))?
        else {
            return Ok(None);
        };
        let mut workbook = Workbook { cells_left: MOST_CELLS, room: Room::WHOLE, ..workbook };
        let found = read(&mut workbook);
        *last = Some(workbook);
        found.map(Some)
    }
}

pub(super) struct Workbook {
    file: String,
    bytes: Arc<[u8]>,
    format: Format,
    tabs: Vec<Tab>,
    /// What the sheets that have been read leave for the others.
    cells_left: u64,
    room: Room,
}

enum Format {
    Excel(Box<Excel>),
    OpenDocument(Archive),
    Json(Json),
}

/// A sheet, before it is read.
struct Tab {
    name: Name,
    is_shown: bool,
}

/// Why a workbook, or a sheet of one, is not read.
enum Fault {
    Damaged(String),
    /// The limit that it goes past.
    Beyond(&'static str),
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Workbook {
    /// `None` if the file is neither a workbook nor JSON.
    fn open(file: &str, bytes: &[u8]) -> Result<Option<Self>> {
        let is_json = Path::new(file).extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let is_binary = bytes.starts_with(ZIP) || bytes.starts_with(OLDER_EXCEL);
        if !(is_binary || is_json) {
            return Ok(None);
        }
        let bytes = Arc::<[u8]>::from(bytes);
        let (format, tabs) = if is_binary {
            Format::open(&Cursor::new(Arc::clone(&bytes))).map_err(|fault| match fault {
                Fault::Beyond(limit) => beyond(file, limit),
                Fault::Damaged(_) => {
                    Diagnostic::error(format!("`{file}` is no workbook that can be read"))
                        .hint("save it again as .xlsx, .ods or CSV, without a password")
                }
            })?
        } else {
            let (json, tabs) = Json::open(file, &bytes)?;
            (Format::Json(json), tabs)
        };
        Ok(Some(Self {
            file: file.into(),
            bytes,
            format,
            tabs,

            cells_left: MOST_CELLS,
            room: Room::WHOLE,
        }))
    }

    /// The sheet that is `wanted`, or else all that show.
    pub fn sheets(&self, wanted: Option<&Node>) -> Result<Vec<Name>, Diagnostic> {
        let Some(wanted) = wanted else {
            let shown = self.tabs.iter().filter(|tab| tab.is_shown);
            return Ok(shown.map(|tab| tab.name.clone()).collect());
        };
        let (name, names) = (wanted.name()?.as_str(), self.tabs.iter().map(|it| it.name.as_str()));
        match names.clone().find(|known| fold(known.trim()) == fold(name.trim())) {
            Some(found) => Ok(vec![found.into()]),
            None => Err(Diagnostic::unknown("sheet", name, names).at(&wanted.span)),
        }
    }

    pub fn empty(&self) -> Diagnostic {
        Diagnostic::error(format!("`{}` shows no sheet", self.file)).hint("unhide the one you mean")
    }

    /// A sheet as text, of at most `limit` bytes.
    pub fn text(&mut self, sheet: &Name, limit: u64) -> Result<Arc<Source>, Diagnostic> {
        let name = format!("{}: {sheet}", self.file);
        let mut cells = Filled::new(&mut self.room);
        let read = match &mut self.format {
            Format::Excel(excel) => excel.read(sheet.as_str(), &mut cells),
            Format::OpenDocument(archive) => ods::read(archive, sheet.as_str(), &mut cells),
            Format::Json(json) => json.read(sheet.as_str(), &mut cells),
        };
        read.and_then(|()| cells.spread_merged()).map_err(|fault| match fault {
            Fault::Beyond(limit) if matches!(self.format, Format::Json(_)) => {
                Diagnostic::error(format!("`{}` goes past the limit of {limit}", self.file))
                    .hint("keep only the fields that you use")
            }
            Fault::Beyond(limit) => beyond(&name, limit),
            Fault::Damaged(why) => {
                let problem = format!("cannot read the sheet `{sheet}` of `{}`: {why}", self.file);
                Diagnostic::error(problem).hint("save it again")
            }
        })?;

        let (rows, columns) = cells.extent();
        let area = rows.saturating_mul(columns);
        let blame_extent = |problem: Diagnostic| {
            let note = format!("it spans {} rows of {} cells", grouped(rows), grouped(columns));
            problem.note(note).hint("remove any stray cells far from the table")
        };
        if area > self.cells_left {
            return Err(blame_extent(beyond(&name, "100,000,000 cells")));
        } else if area > limit {
            return Err(blame_extent(too_large(&name, limit)));
        } else if area + cells.bytes() > limit {
            return Err(too_large(&name, limit));
        }
        self.cells_left -= area;
        let source = Source::new(&self.file, cells.into_csv(rows, columns));
        _ = source.sheet.set(sheet.clone());
        Ok(source)
    }
}

impl Format {
    fn open(file: &File) -> Result<(Self, Vec<Tab>), Fault> {
        let excel = if file.get_ref().starts_with(ZIP) {
            let mut archive = Archive::open(file.clone())?;
            if archive.has(archive::CONTENT) {
                let tabs = ods::tabs(&mut archive)?;
                return Ok((Self::OpenDocument(archive), tabs));
            }
            Excel::zipped(file, &mut archive)?
        } else {
            Excel::older(file)?
        };
        let tabs = excel.tabs();
        Ok((Self::Excel(excel.into()), tabs))
    }
}

/// How the two containers of workbooks start.
const ZIP: &[u8] = b"PK\x03\x04";
const OLDER_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

fn beyond(name: &str, limit: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` goes past the limit of {limit} in a workbook"))
        .hint("save the sheet that you mean as CSV")
}
