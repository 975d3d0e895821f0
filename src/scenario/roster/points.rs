//! `--points`: a table with paths for headings, and their values in rows.

use std::path::Path;

use super::cells::{self, Cell};
use super::sheet::Sheet;
use crate::error::{Diagnostic, Result};
use crate::scenario::Loader;
use crate::source::Source;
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
        let source = self.files.open(file, Source::LIMIT)?;
        let mut sheet =
            Sheet::at_headings(&source, |cell| self.is_path(cell))?.ok_or_else(|| {
                Diagnostic::error(format!("`{}` has no heading that is a path", source.name))
                    .hint("start it with a header such as `class.ogre.health,class.ogre.melee`")
            })?;
        let (mut points, mut columns, width) = (Points::default(), Vec::new(), sheet.width());
        for at in (0..width).filter(|&at| !sheet.cell(at).is_empty()) {
            let (heading, span) = (sheet.cell(at), sheet.span(at));
            if self.is_path(heading) {
                let today = self.matches("--points", heading)?;
                let today = today.first().filter(|_| today.len() == 1);
                columns.push((at, today.and_then(|one| one.value.clone())));
                points.paths.push(heading.into());
            } else if heading.contains('.') {
                return Err(self.unknown_path(heading).at(&span).into());
            } else {
                let warning = Diagnostic::warning(format!("the column `{heading}` is ignored"));
                points.warnings.push(warning.at(&span).hint("its heading is no path"));
            }
        }
        while sheet.advance() {
            if let Some(at) = (width..sheet.width()).find(|&at| !sheet.cell(at).is_empty()) {
                let problem = format!("row {} has more cells than the header", sheet.line());
                let hint = "put a cell that contains the separator in double quotes";
                return Err(Diagnostic::error(problem).at(&sheet.span(at)).hint(hint).into());
            }
            let row = columns.iter().map(|(at, today)| value(&sheet, *at, today.as_ref()));
            points.rows.push(row.collect::<Result<_, _>>()?);
        }
        if points.rows.is_empty() {
            let problem = Diagnostic::error(format!("`{}` has no rows of values", source.name));
            return Err(problem.hint("add a row for each point, below the header").into());
        }
        Ok(points)
    }
}

fn value(sheet: &Sheet, at: usize, today: Option<&Name>) -> Result<Name, Diagnostic> {
    let refuse = |what: &str, hint: &str| {
        let problem = Diagnostic::error(format!("a cell of row {} {what}", sheet.line()));
        problem.at(&sheet.span(at)).hint(hint)
    };
    let text = sheet.cell(at);
    match cells::read(text, sheet.separator) {
        Cell::Number(number) => Ok(number.to_string().into()),
        Cell::Text if ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)) => {
            Ok(text.to_lowercase().into())
        }
        Cell::Text | Cell::BeyondLimit => Ok(text.into()),
        Cell::Empty => today
            .cloned()
            .ok_or_else(|| refuse("is empty, and its path has no one value today", "fill it in")),
        Cell::Ambiguous | Cell::Range | Cell::Date => Err(refuse(
            "could be read in two ways",
            "write a plain number, with no thousands separator, or a formula",
        )),
    }
}
