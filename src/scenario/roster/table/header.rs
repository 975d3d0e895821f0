//! What each column of a roster means.

use foldhash::HashSet;

use crate::base::{Diagnostic, Error, Name, Problems, Result, Span, nearest};
use crate::compile::Linker;
use crate::input::document::Node;
use crate::input::table::{self, Likeness, Sheet, Wanted};
use crate::scenario::columns::{self, KeyColumn, is_read};
use crate::scenario::fit::{CellTester, is_read_as_stat};

pub(super) const WANTED: Wanted = Wanted {
    limit: 512 << 20,
    sheet: None,
    header: &likeness,
    lack: "no `name` column",
    hint: "start it with a header such as `name,class,level,strength,speed,power`",
};

/// Without these headings nobody could fight.
fn likeness(cells: &[&str]) -> Likeness {
    Likeness::of_names(
        |key| cells.iter().any(|it| it.eq_ignore_ascii_case(key)),
        &["class", "health"],
    )
}

pub(super) struct Column {
    pub key: Name,
    pub heading: Span,
    pub meaning: Meaning,
    /// Whether it is a stat if a formula turns out to read its heading.
    could_be_stat: bool,
}

pub(super) enum Meaning {
    Name,
    Class,
    Team,
    /// A class key or a stat.
    Key(KeyColumn),
    /// Headed like a key that none of its cells fits. It has the warning that says so.
    Misfit(Diagnostic),
    Ignored,
}

pub(super) fn keys(sheet: &Sheet) -> Vec<Name> {
    sheet.headings.iter().map(|heading| heading.key.clone()).collect()
}

pub(super) fn read(sheet: &Sheet, linker: &Linker) -> Result<Vec<Column>> {
    let (keys, mut columns) = (keys(sheet), Vec::<Column>::new());
    let find = |key: &str| sheet.headings.iter().position(|heading| heading.key == key);
    sheet.check_titles("an entrant", |row| {
        let class = find("class").map(|at| Node::text(row.cell(at), &sheet.header));
        class.is_some_and(|class| linker.library.position("class", &class).is_some())
            || row.is_full()
                && find("health")
                    .is_some_and(|at| row.has_number(at) || table::is_dice(row.cell(at)))
    })?;
    for (at, heading) in sheet.headings.iter().enumerate() {
        let (key, heading) = (heading.key.clone(), heading.span.clone());
        let meaning = match key.as_str() {
            "name" => Meaning::Name,
            "class" => Meaning::Class,
            "team" => Meaning::Team,
            "description" => Meaning::Ignored,
            _ => KeyColumn::of(linker, at, &key, &heading).map_or(Meaning::Ignored, Meaning::Key),
        };
        let could_be_stat = match &meaning {
            Meaning::Name | Meaning::Class => false,
            Meaning::Key(column) => column.could_be_stat(&keys),
            _ => true,
        };
        if find(key.as_str()) != Some(at) && !matches!(meaning, Meaning::Ignored) {
            return Err(columns::repeated(&key, &heading).into());
        }
        columns.push(Column { key, heading, meaning, could_be_stat });
    }
    find_stats(&mut columns, linker)?;
    if find("class").or(find("health")).is_none() {
        let near =
            nearest("class", columns.iter().map(|column| column.key.as_str())).and_then(find);
        let problem = Diagnostic::error("this roster has no `class` column");
        return Err(match near {
            Some(at) => problem.at(&columns[at].heading).hint("did you mean `class`?"),
            None => problem
                .at(&sheet.header)
                .hint("add one, or a `health` column")
                .note("a table of classes is named in a scenario's `include`, or after `--rules`"),
        }
        .into());
    }
    Ok(columns)
}

/// Makes a stat of each column that a rule has come to read. False if there is none.
pub(super) fn find_stats(columns: &mut [Column], linker: &Linker) -> Result<bool, Diagnostic> {
    let mut found: Vec<Name> = Vec::new();
    for (at, column) in columns.iter_mut().enumerate() {
        let is_wanted = match column.meaning {
            Meaning::Key(_) | Meaning::Misfit(_) => is_read_as_stat,
            _ => is_read,
        };
        if column.could_be_stat && is_wanted(linker, column.key.as_str()) {
            if found.contains(&column.key) {
                return Err(columns::repeated(&column.key, &column.heading));
            }
            found.push(column.key.clone());
            column.meaning = Meaning::Key(KeyColumn::of_stat(at, &column.key, &column.heading));
            column.could_be_stat = false;
        }
    }
    Ok(!found.is_empty())
}

/// Ignores each column that has a part in `failure`, and no cell that fits its key. False if there
/// is none.
pub(super) fn drop_misfits(
    columns: &mut [Column],
    sheet: &Sheet,
    mut tester: CellTester,
    failure: &Error,
) -> bool {
    let mut any = false;
    for column in columns {
        let Meaning::Key(key) = &column.meaning else { continue };
        if !key.has_part_in(failure) || key.is_needed(&tester.linker) {
            continue;
        }
        let (mut rows, mut is_meant, mut seen) = (sheet.rows(), false, HashSet::default());
        let cells = std::iter::from_fn(|| {
            while rows.advance(&mut Problems::default()) {
                let text = rows.cell(key.at);
                if !text.is_empty()
                    && table::key(text) != column.key
                    && seen.insert(text.to_owned())
                {
                    is_meant |= key.is_meant(&rows);
                    return Some(key.read(&rows));
                }
            }
            None
        });
        if let Some(misfit) = tester.misfit(key, cells).filter(|_| !is_meant) {
            (column.meaning, any) = (Meaning::Misfit(misfit.warning(key)), true);
        }
    }
    any
}
