//! A first file for a game that is in tables, as `tiltyard new --from` writes it.
//!
//! Headings and the names of sheets only suggest what is what. The file is then loaded, and a column
//! that fails falls back on its next meaning, and in the end on being a comment.

use std::path::Path;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::include::RowKind;
use crate::base::{Diagnostic, Name, Plain, Problems, Result, Source, Span, finite, fold};
use crate::compile::Rules;
use crate::input::document::{Key, Node, Quoted};
use crate::input::table::{self, Heading, Likeness, Sheet, Wanted};
use crate::scenario::Loader;
use crate::scenario::columns::Holds;
use crate::scenario::outline::Outline;

/// How the words in a sheet's name may start, for each kind of row.
const TITLES: [(RowKind, &[&str]); 4] = [
    (RowKind::Action, &["action", "skill", "abilit", "move", "spell", "attack"]),
    (RowKind::Status, &["status", "condition", "effect", "buff"]),
    (RowKind::Item, &["item", "weapon", "armor", "armour", "equipment", "gear"]),
    (RowKind::Class, &["class", "character", "hero", "monster", "enem", "unit", "creature"]),
];

const HEALTH: [&str; 5] = ["health", "hp", "hit_points", "max_hp", "max_health"];

/// One error can hide another, so a draft is loaded up to so many times.
const MOST_TRIES: usize = 8;

/// A sheet, and how it is to be included.
struct SheetDraft {
    title: Option<Name>,
    sheet: Sheet,
    /// `None` if nothing tells what its rows are.
    kind: Option<RowKind>,
    names: Vec<usize>,
    columns: Vec<Column>,
}

struct Column {
    at: usize,
    /// The paths that it may stand for, the likeliest first.
    paths: Vec<String>,
    /// How many of those have failed, and why the first did.
    failed: usize,
    reason: Option<String>,
}

/// A sheet of a table, from [`Loader::preview`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SheetPreview {
    /// Its name, if the file has several sheets.
    pub sheet: Option<Name>,
    /// Those that have a heading of their own, from left to right.
    pub columns: Vec<ColumnPreview>,
}

/// A column of a [`SheetPreview`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ColumnPreview {
    /// As the table has it.
    pub heading: Name,
    /// Its cell in the first row.
    pub example: Name,
    /// What it is likely to be in a class, such as `name`, `health` or `stats.ac`.
    pub path: Option<String>,
}

impl Loader {
    /// The columns of each sheet of a table that can be read, for a form that maps them.
    ///
    /// ```
    /// let sheets = tiltyard::Loader::new(&tiltyard::Rules::standard())
    ///     .with_file("beasts.csv", "Monster,HP,AC\nImp,3,13")
    ///     .preview("beasts.csv")?;
    /// let paths: Vec<_> = sheets[0].columns.iter().flat_map(|it| &it.path).collect();
    /// assert_eq!(paths, ["name", "health", "stats.ac"]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn preview(&self, table: impl AsRef<Path>) -> Result<Vec<SheetPreview>> {
        let (table, outline) = (table.as_ref(), Outline::of(&self.rules_in_use()));
        let titles = self.titles(table)?;
        let previews = titles.iter().map(|title| {
            let sheet = self.any_table(table, title.as_ref())?;
            let title = title.clone().filter(|_| titles.len() > 1);
            Ok(SheetDraft::new(title, sheet, None, &outline, &self.rules).preview())
        });
        let (read, unread): (Vec<_>, Vec<_>) = previews.partition(Result::is_ok);
        if read.is_empty() { unread } else { read }.into_iter().collect()
    }

    /// The text of a file that includes each sheet of `table`, which it calls `written`.
    pub fn draft(&self, table: &Path, written: &Path) -> Result<String> {
        let (file, titles) = (table.display().to_string(), self.titles(table)?);

        let outline = Outline::of(&self.rules_in_use());
        let (mut drafts, mut unread) = (Vec::new(), String::new());
        for title in &titles {
            match (self.any_table(table, title.as_ref()), title) {
                (Ok(sheet), _) => {
                    let kind = kind_of(table, title.as_ref(), &sheet, titles.len() == 1);
                    drafts.push(SheetDraft::new(title.clone(), sheet, kind, &outline, &self.rules));
                }
                (Err(error), Some(title)) if titles.len() > 1 => {
                    let reason = error.diagnostics().first().map_or("", Diagnostic::message);
                    unread += &format!("\n# The sheet `{title}` is left out: {}.\n", Plain(reason));
                }
                (Err(error), _) => return Err(error),
            }
        }
        for _ in 0..MOST_TRIES {
            let loaded = self.clone().text("the draft", &text(&drafts, &file));
            let Err(error) = loaded.and_then(|it| it.roster_of_part().map(drop)) else { break };
            let changes = drafts.iter_mut().map(|draft| draft.fall_back(error.diagnostics()));
            if changes.sum::<usize>() == 0 {
                break;
            }
        }
        Ok(text(&drafts, &written.display().to_string()) + &unread)
    }

    /// The name of each sheet. The one table of a CSV file has none.
    fn titles(&self, table: &Path) -> Result<Vec<Option<Name>>> {
        let (file, limit) = (table.display().to_string(), Source::LIMIT);
        let titles = table::sheets(&file, self.files.bytes(table, limit)?, limit)?;
        Ok(titles.map_or(vec![None], |all| all.into_iter().map(Some).collect()))
    }

    fn any_table(&self, path: &Path, title: Option<&Name>) -> Result<Sheet> {
        let header = |cells: &[&str]| {
            let words = cells.iter().filter(|cell| !cell.is_empty());
            match words.clone().count() > 1 && words.clone().all(|cell| finite(cell).is_none()) {
                true if cells.iter().any(|cell| table::key(cell) == "name") => Likeness::Certain,
                true => Likeness::Some,
                false => Likeness::None,
            }
        };
        let sheet = title.map(|title| Node::text(title.as_str(), &Span::default()));
        let (lack, example) = ("no row of headings", "`name,health,melee`");
        let (limit, sheet) = (Source::LIMIT, sheet.as_ref());
        self.files.sheet(path, &Wanted { limit, sheet, header: &header, lack, example })
    }
}

fn kind_of(file: &Path, title: Option<&Name>, sheet: &Sheet, is_alone: bool) -> Option<RowKind> {
    let named = |title: &str| {
        let title = fold(title);
        let words = || title.split(|c: char| !c.is_alphabetic());
        let fits =
            |starts: &[&str]| words().any(|word| starts.iter().any(|it| word.starts_with(it)));
        TITLES.iter().find(|(_, starts)| fits(starts)).map(|(kind, _)| *kind)
    };
    let has_health = sheet.headings.iter().any(|heading| HEALTH.contains(&heading.key.as_str()));
    let of_file = || named(file.file_stem().filter(|_| is_alone)?.to_str()?);
    let by_name = title.and_then(|title| named(title.as_str())).or_else(of_file);
    by_name.or((has_health || is_alone).then_some(RowKind::Class))
}

impl SheetDraft {
    fn new(
        title: Option<Name>,
        sheet: Sheet,
        kind: Option<RowKind>,
        outline: &Outline,
        rules: &Rules,
    ) -> Self {
        let mut cells = vec![Vec::new(); sheet.headings.len()];
        let (mut rows, mut has_words) = (sheet.rows(), vec![false; cells.len()]);
        while rows.advance(&mut Problems::default()) {
            for at in (0..cells.len()).filter(|&at| !rows.cell(at).is_empty()) {
                let cell = rows.cell(at);
                let is_number = rows.has_number(at) || table::fraction(cell).is_some();
                has_words[at] |= !is_number && !table::is_dice(cell);
                cells[at].push(cell.to_owned());
            }
        }
        let headed = || (0..cells.len()).filter(|&at| sheet.headings[at].key != "");
        let worded = || headed().filter(|&at| has_words[at]);
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        let is_unique = |&at: &usize| {
            2 * cells[at].len() > height && HashSet::from_iter(&cells[at]).len() == cells[at].len()
        };
        let name = headed().find(|&at| sheet.headings[at].key == "name");
        let names = match name.or_else(|| worded().find(is_unique)) {
            Some(at) => vec![at],
            None => worded().take(2).collect(),
        };

        let (row, mut taken) = (kind.unwrap_or_default(), HashSet::default());
        let column = |at: usize| {
            let heading = &sheet.headings[at];
            let has_digits = cells[at].iter().any(|it| it.contains(|c: char| c.is_ascii_digit()));
            let key = own_key(row, &heading.key, has_digits, has_words[at], outline, rules);
            let number = (!has_words[at] && has_digits).then(|| number_path(row, heading));
            let paths = key.into_iter().chain(number).filter(|it| taken.insert(it.clone()));
            Column { at, paths: paths.collect(), failed: 0, reason: None }
        };
        // Two columns of one heading can only be mapped together.
        let is_single = |&at: &usize| {
            sheet.headings.iter().filter(|it| it.key == sheet.headings[at].key).count() == 1
        };
        let columns = headed().filter(|at| !names.contains(at)).filter(is_single).map(column);
        let columns = columns.collect();
        Self { title, kind: kind.filter(|_| !names.is_empty()), names, columns, sheet }
    }

    fn preview(self) -> SheetPreview {
        let mut rows = self.sheet.rows();
        let has_row = rows.advance(&mut Problems::default());
        let column = |(at, heading): (usize, &Heading)| {
            let path = match self.columns.iter().find(|column| column.at == at) {
                Some(column) => column.paths.first().cloned(),
                None => self.names.contains(&at).then(|| Some("name".into()))?,
            };
            let example = if has_row { rows.cell(at) } else { "" }.into();
            Some(ColumnPreview { heading: heading.text.clone(), example, path })
        };
        let columns = self.sheet.headings.iter().enumerate().filter_map(column).collect();
        SheetPreview { sheet: self.title.clone(), columns }
    }

    /// Gives up the present meaning of each column that has a part in a failure. Returns how many have.
    fn fall_back(&mut self, errors: &[Diagnostic]) -> usize {
        let mut count = 0;
        for column in &mut self.columns {
            let heading = &self.sheet.headings[column.at].span;
            let is_about_it = |error: &&Diagnostic| match (error.cell(), error.span()) {
                (Some(cell), _) => cell.sheet == self.title && cell.column == column.at,
                (_, Some(span)) => {
                    span.range() == heading.range() && span.source.text == heading.source.text
                }
                _ => false,
            };
            // Nobody could fight without health, so its errors are the user's to mend.
            if column.paths.get(column.failed).is_some_and(|path| path != "health")
                && let Some(error) = errors.iter().find(is_about_it)
            {
                column.reason.get_or_insert_with(|| Plain(error.message()).to_string());
                column.failed += 1;
                count += 1;
            }
        }
        count
    }

    fn include(&self, file: &str) -> String {
        let kind = self.kind.unwrap_or_default();
        let heading = |at: usize| self.sheet.headings[at].text.as_str();
        let names: Vec<_> = self.names.iter().map(|&at| Quoted(heading(at)).to_string()).collect();
        let mut lines = vec!["[[include]]".into(), format!("file = {}", Quoted(file))];
        lines.extend(self.title.iter().map(|it| format!("sheet = {}", Quoted(it.as_str()))));
        lines.push(format!("as = \"{}\"", kind.name()));
        if matches!(self.kind, Some(RowKind::Class | RowKind::Action)) {
            lines.push(format!("extends = \"every_{}\"", kind.name()));
        }
        lines.push(format!("name = [{}]", names.join(", ")));
        lines.push("only = true\n\n[include.columns]".into());
        for Column { at, paths, failed, reason } in &self.columns {
            let key = Key(heading(*at));
            let line = match (paths.get(*failed), paths.first()) {
                (Some(path), _) => format!("{key} = {}", Quoted(path)),
                (None, Some(path)) => format!("# {key} = {}", Quoted(path)),
                (None, None) => format!("# {key} = \"\""),
            };
            let reason = paths.first().zip(reason.as_ref());
            let reason = reason.map(|(path, reason)| format!(" # as `{}`: {reason}", Plain(path)));
            lines.push(line + &reason.unwrap_or_default());
        }
        let text = lines.join("\n") + "\n";
        if self.kind.is_some() {
            return text;
        }
        let lines = text.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        format!("# To use this sheet, say `as` what.\n{}", lines.collect::<String>())
    }
}

/// The key that a heading surely means. Published data has its own `defense` and `special`, so a
/// component's is not sure unless it is spelled as only we spell it.
fn own_key(
    kind: RowKind,
    heading: &Name,
    has_digits: bool,
    has_words: bool,
    outline: &Outline,
    rules: &Rules,
) -> Option<String> {
    match (kind, heading.as_str()) {
        (RowKind::Class, key) if HEALTH.contains(&key) => Some("health".into()),
        (RowKind::Action, "owner" | "class" | "classes") => Some("owner".into()),
        // A number there is a bonus or a chance, and would pass for a condition that always holds.
        (RowKind::Action, "hit") if !has_words => None,
        (_, "name") => None,
        (_, key) => {
            let route = outline.route(kind.name(), &key.split('.').collect::<Vec<_>>())?;
            let is_component = kind != RowKind::Action && rules.find(key).is_some();
            let is_sure = !is_component || ["melee", "actions"].contains(&key);
            // Any word would pass for a formula.
            let fits = route.entries.is_empty() && (route.holds != Holds::Formula || has_digits);
            (is_sure && fits).then(|| key.into())
        }
    }
}

/// Where a column of numbers is kept, under a name that formulas can read.
fn number_path(kind: RowKind, heading: &Heading) -> String {
    let words = heading.key.as_str().split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    format!("{}.{}", kind.numbers_key(), words.join("_"))
}

fn text(drafts: &[SheetDraft], file: &str) -> String {
    let mut parts = vec![
        "# Only the columns that are mapped are read. As it stands, this file enters every class in\n\
         # `matchups`. For one fight, to `run` or `sim`, fill in these two lines.\n\
         # mode = \"duel\"\n# character = [{ class = \"\" }, { class = \"\" }]\n"
            .to_owned(),
    ];
    parts.extend(drafts.iter().map(|draft| draft.include(file)));
    let has = |kind| drafts.iter().any(|draft| draft.kind == Some(kind));
    if has(RowKind::Class) {
        let note = "Put your game's plain attack here. It can read the stats above, as `NAME` or `target.NAME`.";
        parts.push(format!("[class.every_class]\nabstract = true\n# {note}\nmelee = 1\n"));
    }
    if has(RowKind::Action) {
        let note = "Put here what all actions have in common, such as a `damage` that reads a `let` above.";
        parts.push(format!("[action.every_action]\n# {note}\n"));
    }
    parts.join("\n")
}
