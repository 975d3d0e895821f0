//! `--points`: a table with paths for headings, and their values in rows.

use std::path::Path;

use super::Loader;
use crate::error::{Diagnostic, Problems, Result};
use crate::source::Source;
use crate::table::{Heading, Likeness, Rows, Wanted};
use crate::text::Name;

/// The points of a table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points {
    pub paths: Vec<Name>,
    /// A value for each path, as `--set` takes it.
    pub rows: Vec<Vec<Name>>,
    pub warnings: Vec<Diagnostic>,
}

impl Loader {
    /// Reads a table of points. An empty cell stands for today's value.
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
            example: "`class.ogre.health,class.ogre.melee`",
        };
        let sheet = self.files.sheet(file, &wanted)?;
        let (mut points, mut columns) = (Points::default(), Vec::new());
        for (at, Heading { text, span, .. }) in sheet.headings.iter().enumerate() {
            let heading = text.as_str();
            if self.is_path(heading) {
                let today = self.matches("--points", heading)?;
                let today = today.first().filter(|_| today.len() == 1);
                columns.push((at, today.and_then(|one| one.value.clone())));
                points.paths.push(heading.into());
            } else if heading.contains('.') {
                return Err(self.unknown_path(heading).at(span).into());
            } else if !heading.is_empty() {
                let warning = Diagnostic::warning(format!("the column `{heading}` is ignored"));
                points.warnings.push(warning.at(span).hint("its heading is no path"));
            }
        }
        let (mut rows, mut faults) = (sheet.rows(), Problems::default());
        while rows.advance(&mut faults) {
            let row = columns.iter().map(|(at, today)| value(&mut rows, *at, today.as_ref()));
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

fn value(rows: &mut Rows, at: usize, today: Option<&Name>) -> Result<Name, Diagnostic> {
    match (rows.read_number(at)?, rows.cell(at)) {
        (Some(number), _) => Ok(number.to_string().into()),
        (_, "") => today.cloned().ok_or_else(|| {
            rows.refuse(at, "is empty, and its path has no one value today", "fill it in")
        }),
        (_, text) if ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)) => {
            Ok(text.to_lowercase().into())
        }
        (_, text) => Ok(text.into()),
    }
}
