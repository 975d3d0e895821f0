//! Results as CSV, for a spreadsheet.

use std::io::{self, Write};

use crate::text::Plain;
use crate::tournament::Tournament;

/// Users' text as a cell that a spreadsheet will not take for a formula.
fn text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", Plain(text))
}

pub(crate) fn standings(result: &Tournament, out: &mut dyn Write) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(["rank", "name", "class", "wins", "draws", "points"])?;
    for (rank, one) in (1_u64..).zip(&result.standings) {
        let class = one.class.as_ref().map_or("", |class| class.as_str());
        let (name, class) = (text(one.name.as_str()), text(class));
        out.write_record([
            rank.to_string(),
            name,
            class,
            one.wins.to_string(),
            one.draws.to_string(),
            one.points.to_string(),
        ])?;
    }
    out.flush()
}
