//! Tables as people really save them: CSV, Excel and OpenDocument workbooks, and JSON.
//!
//! This is the one reader for rosters, classes and points. It finds the header, and hands out rows
//! whose cells know their places. What a column means is the caller's business.

mod cells;
mod grid;
mod marks;
mod quotes;
mod revision;
mod rows;
mod summaries;
mod workbook;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use self::cells::{ends, formula, fraction, is_dice, truth};
use self::marks::Marks;
pub(crate) use self::revision::{Change, Revision};
pub(crate) use self::rows::Rows;
pub(crate) use self::workbook::Desk;
use self::workbook::Workbook;
use crate::base::{Diagnostic, Name, Result, Source, Span, fold};
use crate::input::document::Node;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How many rows and bytes are looked through for the header.
const MOST_TITLE_ROWS: usize = 100;
const MOST_TITLE_BYTES: usize = 1 << 20;

const MOST_COLUMNS: usize = 2_000;

/// Whether a file's name says that it is a table.
pub(crate) fn is_table(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let endings = ["csv", "tsv", "tab", "xlsx", "xlsm", "xlsb", "xls", "ods", "json"];
    endings.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The sheets that a file shows, or `None` if it is one table and has no sheets.
pub(crate) fn sheets(file: &str, bytes: &[u8], desk: &Desk) -> Result<Option<Vec<Name>>> {
    desk.with(file, bytes, |workbook| Ok(workbook.sheets(None)?))
}

/// Whether the text of a file has a row with the heading `name`.
pub(crate) fn has_names(source: &Arc<Source>) -> bool {
    let header = |cells: &[&str]| {
        Likeness::of_names(|name| cells.iter().any(|cell| key(cell) == name), &["name"])
    };
    SEPARATORS.into_iter().any(|separator| find_header(source, separator, &header).is_some())
}

/// The form in which headings are compared: `Sneak Attack` is `sneak_attack`.
pub(crate) fn key(heading: &str) -> Name {
    let steps: Vec<&str> = heading.split('.').map(str::trim).collect();
    fold(&steps.join(".")).replace(|c: char| c.is_whitespace() || c == '-', "_").into()
}

/// How much a row is like the header that is wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    None,
    /// It will do, unless another such row has more cells.
    Some,
    /// No later row need be looked at.
    Certain,
}

impl Likeness {
    /// Judges a row by the keys that it `has`. A header needs a `name`, and any of the `telling` keys
    /// makes it certain.
    pub fn of_names(has: impl Fn(&str) -> bool, telling: &[&str]) -> Self {
        match has("name") {
            true if telling.iter().any(|key| has(key)) => Self::Certain,
            true => Self::Some,
            false => Self::None,
        }
    }
}

/// What table is wanted of a file.
pub(crate) struct Wanted<'a> {
    /// The most bytes in the file, and in a workbook's sheet as text.
    pub limit: u64,
    /// Which sheet of a workbook. By default it is the first that has the header.
    pub sheet: Option<&'a Node>,
    /// Judges a row by its cells.
    pub header: &'a dyn Fn(&[&str]) -> Likeness,
    /// For the error if there is no header: what the file lacks, and what to do.
    pub lack: &'a str,
    pub hint: &'a str,
}

/// One table.
pub(crate) struct Sheet {
    pub source: Arc<Source>,
    pub headings: Vec<Heading>,
    /// The whole header.
    pub header: Span,
    layout: Layout,
    /// Its name in a workbook, and those of the sheets that would have done as well.
    name: Option<Name>,
    passed_over: Vec<Name>,
    /// The numbers of the rows that sum up others, in order.
    skipped: Vec<u32>,
    /// Looked into once a number is in doubt.
    marks: OnceLock<Marks>,
}

pub(crate) struct Heading {
    pub text: Name,
    pub key: Name,
    pub span: Span,
}

#[derive(Clone, Copy)]
struct Layout {
    separator: u8,
    /// Empty ones are not counted.
    rows_above: usize,
    /// How like a header its row is, and how many of its cells are filled.
    merit: (Likeness, usize),
}

impl Sheet {
    /// The table in the bytes of a file that errors call `name`.
    pub fn read(name: &str, bytes: Vec<u8>, wanted: &Wanted, desk: &Desk) -> Result<Self> {
        if let Some(sheet) = desk.with(name, &bytes, |it| Self::of_workbook(it, wanted))? {
            return Ok(sheet);
        } else if let Some(sheet) = wanted.sheet {
            let problem = sheet.span.error(format!("`{name}` is no workbook, and has no sheets"));
            return Err(problem.hint("remove `sheet`").into());
        }
        let source = Source::decode(name.into(), bytes)?;
        let separators = SEPARATORS.into_iter().rev().chain(declared_separator(&source.text));
        let layouts =
            separators.filter_map(|separator| find_header(&source, separator, wanted.header));
        let layout = layouts.max_by_key(|layout| layout.merit);
        Self::new(&source, layout.ok_or_else(|| no_header(&source, wanted))?, None)
    }

    fn of_workbook(workbook: &mut Workbook, wanted: &Wanted) -> Result<Self> {
        let (mut found, mut failure) = (Vec::new(), None);
        for name in workbook.sheets(wanted.sheet)? {
            // Later sheets can only add a warning, and one is enough.
            let is_certain = |(.., layout): &(_, _, Layout)| layout.merit.0 == Likeness::Certain;
            if found.len() > 1 && found.iter().any(is_certain) {
                break;
            }
            match workbook.text(&name, wanted.limit) {
                Ok(source) if let Some(layout) = find_header(&source, b',', wanted.header) => {
                    found.push((name, source, layout));
                }
                Ok(source) => _ = failure.get_or_insert(no_header(&source, wanted)),
                // It might have been the one.
                Err(problem) if found.is_empty() => return Err(problem.into()),
                Err(_) => break,
            }
        }
        let best = found.iter().map(|(.., layout)| layout.merit.0).max();
        let Some(at) = found.iter().position(|(.., layout)| Some(layout.merit.0) == best) else {
            return Err(failure.unwrap_or_else(|| workbook.empty()).into());
        };
        let (name, source, layout) = found.remove(at);
        let passed_over = found.into_iter().map(|(name, ..)| name).collect();
        Ok(Self { passed_over, ..Self::new(&source, layout, Some(name))? })
    }

    fn new(source: &Arc<Source>, layout: Layout, name: Option<Name>) -> Result<Self> {
        let mut rows = Rows::bare(source, layout.separator, source.text.len());
        rows.check_quotes()?;
        (0..=layout.rows_above).for_each(|_| _ = rows.next_filled());
        if let Some(at) = (MOST_COLUMNS..rows.width()).find(|&at| !rows.cell(at).is_empty()) {
            let problem = rows.span(at).error("more than the limit of 2,000 columns");
            return Err(problem.hint("remove those that no rule reads").into());
        }
        let heading = |at| Heading {
            text: rows.cell(at).into(),
            key: key(rows.cell(at)),
            span: rows.span(at),
        };
        let headings = (0..rows.width().min(MOST_COLUMNS)).map(heading).collect();
        let (source, header) = (Arc::clone(source), rows.row());
        let (passed_over, skipped, marks) = Default::default();
        Ok(Self { source, headings, header, layout, name, passed_over, skipped, marks })
    }

    /// The rows below the header.
    pub fn rows(&self) -> Rows<'_> {
        let mut rows = Rows::of(self, self.source.text.len());
        (0..=self.layout.rows_above).for_each(|_| _ = rows.next_filled());
        rows
    }

    /// Refuses a row above the header that has rows of its own, if its filled cells `are_headings`.
    pub fn check_one_header(&self, are_headings: impl Fn(&[&str]) -> bool) -> Result<()> {
        let mut rows = Rows::of(self, MOST_TITLE_BYTES);
        for _ in 1..self.layout.rows_above {
            rows.next_filled();
            let cells = (0..rows.width()).map(|at| rows.cell(at)).filter(|it| !it.is_empty());
            if are_headings(&cells.collect::<Vec<_>>()) {
                let message =
                    format!("row {} is a second header, with other columns", rows.number());
                return Err(rows
                    .row()
                    .error(message)
                    .hint("put all the rows under one header")
                    .into());
            }
        }
        Ok(())
    }

    /// Refuses a row above the header that is too full for a title, and that `is_entry` knows.
    pub fn check_titles(&self, entry: &str, is_entry: impl Fn(&Rows) -> bool) -> Result<()> {
        let mut rows = Rows::of(self, MOST_TITLE_BYTES);
        for _ in 0..self.layout.rows_above {
            rows.next_filled();
            if 2 * rows.filled() > self.layout.merit.1 && is_entry(&rows) {
                let message = format!("row {} is {entry} above the header", rows.number());
                let problem = rows.row().error(message);
                return Err(problem.hint("move the header back to the top").into());
            }
        }
        Ok(())
    }
}

/// The first row that is certainly the header, or else the fullest that might be.
fn find_header(
    source: &Arc<Source>,
    separator: u8,
    header: &dyn Fn(&[&str]) -> Likeness,
) -> Option<Layout> {
    let mut rows = Rows::bare(source, separator, MOST_TITLE_BYTES);
    let mut best: Option<Layout> = None;
    for rows_above in 0..=MOST_TITLE_ROWS {
        if best.is_some_and(|best| best.merit.0 == Likeness::Certain) || !rows.next_filled() {
            break;
        }
        let cells: Vec<&str> = (0..rows.width()).map(|at| rows.cell(at)).collect();
        let merit = (header(&cells), rows.filled());
        if merit.0 != Likeness::None && best.is_none_or(|best| best.merit < merit) {
            best = Some(Layout { separator, rows_above, merit });
        }
    }
    best
}

/// The separator that a first line such as `sep=;` names.
fn declared_separator(text: &str) -> Option<u8> {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => {
            Some(*separator).filter(|c| c.is_ascii() && !b"\"\r\n".contains(c))
        }
        _ => None,
    }
}

fn no_header(source: &Arc<Source>, wanted: &Wanted) -> Diagnostic {
    let text = source.text.trim_start();
    let place = source.span(source.text.len() - text.len()..source.text.len());
    let what = if text.is_empty() { "is empty".into() } else { format!("has {}", wanted.lack) };
    let is_csv = source.sheet.get().is_none();
    let note = is_csv.then_some("in CSV, commas, semicolons or tabs separate the cells");
    let notes =
        note.into_iter().chain(["titles above the header have a limit of 100 rows and 1 MiB"]);
    notes.fold(place.error(format!("this table {what}")).hint(wanted.hint), Diagnostic::note)
}
