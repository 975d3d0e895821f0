//! What each column of a roster means.

use crate::compile::{Linker, Rules};
use crate::document::Node;
use crate::error::{Diagnostic, Error, Result};
use crate::scenario::columns::{self, KeyColumn, is_read};
use crate::source::Span;
use crate::table::{Likeness, Sheet, Wanted};
use crate::text::{Name, nearest};

/// The keys of release 0.1, which ignored any other column that no rule read. This list never grows.
const FIRST_KEYS: &str = "health inventory hidden aim initiative special guard damage_taken defense \
    defend_when statuses revive recover drain_defender restore actions anger enrage tell boost \
    sneak_attack fireballs fireball_damage melee";

pub(super) const WANTED: Wanted = Wanted {
    limit: 512 << 20,
    sheet: None,
    header: &likeness,
    lack: "no `name` column",
    example: "`name,class,level,strength,speed,power`",
};

/// Without these headings nobody could fight.
fn likeness(cells: &[&str]) -> Likeness {
    let has = |key| cells.iter().any(|cell| cell.eq_ignore_ascii_case(key));
    match has("name") {
        true if has("class") || has("health") => Likeness::Certain,
        true => Likeness::Some,
        false => Likeness::None,
    }
}

pub(super) struct Column {
    pub key: Name,
    pub heading: Span,
    pub meaning: Meaning,
    /// Whether its meaning came after the first release. Older rosters may use its heading for
    /// something of their own, so it gives way to a stat, and is ignored if its cells do not fit.
    is_new: bool,
}

pub(super) enum Meaning {
    Name,
    Class,
    Team,
    /// A class key or a stat.
    Key(KeyColumn),
    /// A new key, with the first thing that is wrong with its cells.
    Misfit(Diagnostic),
    Ignored,
}

pub(super) fn read(sheet: &Sheet, linker: &Linker) -> Result<Vec<Column>> {
    let (standard, mut columns) = (Rules::standard(), Vec::<Column>::new());
    let find = |key: &str| sheet.headings.iter().position(|heading| heading.key == key);
    sheet.check_titles("an entrant", |row| {
        let class = find("class").map(|at| Node::text(row.cell(at), &sheet.header));
        class.is_some_and(|class| linker.library.position("class", &class).is_some())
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
        let is_new = match key.as_str() {
            "name" | "class" => false,
            key if FIRST_KEYS.split_whitespace().any(|first| first == key) => false,
            // A program's own keys are as old as its rosters.
            key => linker.rules.find(key).is_none() || standard.find(key).is_some(),
        };
        let meaning = match find(key.as_str()) == Some(at) {
            true => meaning,
            false if is_new => Meaning::Ignored,
            false => return Err(columns::repeated(&key, &heading).into()),
        };
        columns.push(Column { key, heading, meaning, is_new });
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
        // What a key offers to formulas under its own name, such as `takes.fire`, is no user's stat.
        let is_offered = matches!(column.meaning, Meaning::Key(_) | Meaning::Misfit(_))
            && linker
                .rulebook
                .stat(column.key.as_str())
                .is_some_and(|stat| linker.is_offered(stat));
        if column.is_new && !is_offered && is_read(linker, column.key.as_str()) {
            if found.contains(&column.key) {
                return Err(columns::repeated(&column.key, &column.heading));
            }
            found.push(column.key.clone());
            column.meaning = Meaning::Key(KeyColumn::of_stat(at, &column.key, &column.heading));
            column.is_new = false;
        }
    }
    Ok(!found.is_empty())
}

/// Ignores each new key that has a part in `failure`. False if there is none.
pub(super) fn drop_misfits(columns: &mut [Column], failure: &Error) -> bool {
    let mut any = false;
    for (at, column) in columns.iter_mut().enumerate() {
        let is_its = |problem: &&Diagnostic| {
            problem.is_in(&column.heading) || problem.cell().is_some_and(|cell| cell.column == at)
        };
        if column.is_new
            && matches!(column.meaning, Meaning::Key(_))
            && let Some(problem) = failure.diagnostics().iter().find(is_its)
        {
            (column.meaning, any) = (Meaning::Misfit(problem.clone()), true);
        }
    }
    any
}
