//! `--points`: a table with paths for headings, and their values in rows.

use std::path::Path;

use super::Loader;
use super::quantity::percentage;
use crate::base::{Diagnostic, Name, Problems, Result, Source};
use crate::input::table::{self, Heading, Likeness, Rows, Sheet, Wanted};

/// The points of a table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points {
    pub paths: Vec<Name>,
    /// A value for each path, as `--set` takes it.
    pub rows: Vec<Vec<Name>>,
    pub warnings: Vec<Diagnostic>,
}

impl Loader {
    /// Reads a table of points. An empty cell stands for today's value, so a row of them is the
    /// baseline.
    pub(crate) fn points(&self, file: &Path) -> Result<Points> {
        let header = |cells: &[&str]| match cells {
            // A separator that the file does not use leaves a whole row in one cell.
            [row] if row.contains([',', ';', '\t', '|']) => Likeness::None,
            _ if cells.iter().any(|cell| self.is_path(cell)) => Likeness::Some,
            _ => Likeness::None,
        };
        let wanted = Wanted {
            limit: Source::LIMIT,
            sheet: None,
            header: &header,
            lack: "no heading that is a path",
            hint: "start it with a header such as `class.ogre.health,class.ogre.melee`",
        };
        let sheet = self.files.sheet(file, &wanted)?;
        sheet.check_one_header(|cells| cells.iter().any(|cell| self.is_path(cell)))?;
        let (mut points, mut columns) = (Points::default(), Vec::new());
        for (at, Heading { text, span, .. }) in sheet.headings.iter().enumerate() {
            let heading = text.as_str();
            if self.is_path(heading) {
                let today = self.matches("--points", heading)?;
                let one =
                    today.first().filter(|_| today.len() == 1).and_then(|it| it.value.clone());
                // Each of the values that a `*` matches stays as it is when it changes by nothing.
                let several = || self.quantities("--points", heading).ok().map(|_| "+0%".into());
                let key = table::key(heading.rsplit('.').next().unwrap_or_default());
                let key = if heading.contains(".stats.") { Name::default() } else { key };
                let has_shares = has_shares(&sheet, at);
                columns.push(Column { at, key, today: one.or_else(several), has_shares });
                points.paths.push(heading.into());
            } else if heading.contains('.') {
                return Err(self.unknown_path(heading).at(span).into());
            } else if !heading.is_empty() {
                let warning = span.warning(format!("the column `{heading}` is ignored"));
                points.warnings.push(warning.hint("its heading is no path"));
            }
        }
        let (mut rows, mut faults) = (sheet.rows().with_empty_row(), Problems::default());
        while rows.advance(&mut faults) {
            let row = columns.iter().map(|column| column.value(&rows));
            points.rows.extend(faults.keep(row.collect::<Result<_, _>>()));
        }
        faults.check()?;
        points.warnings.extend(rows.review());
        if points.rows.is_empty() {
            let problem = Diagnostic::error(format!("`{}` has no rows of values", file.display()));
            return Err(problem.hint("add a row for each point, below the header").into());
        }
        Ok(points)
    }
}

struct Column {
    at: usize,
    /// The key that its path ends in.
    key: Name,
    today: Option<Name>,
    /// If so, its `0%` is 0, and not a change by nothing.
    has_shares: bool,
}

/// Whether a column has a share such as `25%` or `0.25`, which is a value and no change.
fn has_shares(sheet: &Sheet, at: usize) -> bool {
    let (mut rows, mut faults) = (sheet.rows(), Problems::default());
    let is_share = |rows: &Rows| {
        let is_fraction = matches!(rows.read_number(at, ""), Ok(Some(it)) if 0.0 < it && it < 1.0);
        (is_fraction || rows.cell(at).ends_with('%')) && as_change(rows.cell(at)).is_none()
    };
    std::iter::from_fn(|| rows.advance(&mut faults).then(|| is_share(&rows))).any(|is| is)
}

/// A cell as `--set` takes a change of today's value, if it can be one.
fn as_change(text: &str) -> Option<String> {
    Some(text.replace(',', ".").replace('−', "-")).filter(|it| percentage(it).is_some())
}

impl Column {
    fn value(&self, rows: &Rows) -> Result<Name, Diagnostic> {
        let text = rows.cell(self.at);
        let is_meant = |change: &String| change.starts_with(['+', '-']) || !self.has_shares;
        if let Some(change) = as_change(text).filter(is_meant) {
            rows.read_number(self.at, "")?;
            return Ok(change.into());
        }
        match (rows.read_number(self.at, self.key.as_str())?, text) {
            (Some(number), _) => Ok(number.to_string().into()),
            (_, "") => self.today.clone().ok_or_else(|| {
                rows.refuse(self.at, "is empty, and its path has no one value today", "fill it in")
            }),
            _ if ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)) => {
                Ok(text.to_lowercase().into())
            }
            _ => Ok(text.into()),
        }
    }
}
