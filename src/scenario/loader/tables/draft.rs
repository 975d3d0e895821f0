//! A first file for a game that is in tables, as `tiltyard new --from` writes it.
//!
//! Headings and the names of sheets only suggest what is what. The file is then loaded, and a column
//! that fails falls back on its next meaning, and in the end on being a comment.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::include::RowKind::{self, Action, Character, Class, Item, Map, Status};
use crate::base::{Diagnostic, Error, Name, Plain, Problems, Result, Source, Span, finite, fold};
use crate::compile::Rules;
use crate::input::document::{Key, Node, Quoted};
use crate::input::table::{self, Heading, Likeness, Sheet, Wanted};
use crate::scenario::Loader;
use crate::scenario::columns::Holds;
use crate::scenario::outline::Outline;

/// How the words in a sheet's name may start, for each kind of row.
const TITLES: [(RowKind, &[&str]); 4] = [
    (Action, &["action", "skill", "abilit", "move", "spell", "attack"]),
    (Status, &["status", "condition", "effect", "buff"]),
    (Item, &["item", "weapon", "armor", "armour", "equipment", "gear"]),
    (Class, &["class", "character", "hero", "monster", "enem", "unit", "creature"]),
];

const HEALTH: [&str; 5] = ["health", "hp", "hit_points", "max_hp", "max_health"];
const TEAM: [&str; 3] = ["team", "side", "army"];
const CHANCE: [&str; 6] = ["hit", "to_hit", "hit_chance", "hit_rate", "chance", "accuracy"];

/// Where a chance to hit is kept that is written as 90 for 90%.
const PERCENT: &str = "let.percent_to_hit";

/// In a sheet of the first kind, a column with names of the second kind is this key.
const LINKS: [(RowKind, RowKind, &str); 5] = [
    (Action, Class, "owner"),
    (Class, Action, "actions"),
    (Class, Item, "inventory"),
    (Character, Class, "class"),
    (Character, Item, "inventory"),
];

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
    /// Whether there is no game without it, so that its errors are the user's to mend.
    is_vital: bool,
    /// How many of those have failed, and why the first did.
    failed: usize,
    reason: Option<String>,
    /// Why it has no path, if it has none.
    remark: &'static str,
}

/// The filled cells of a column.
#[derive(Clone, Default)]
struct Cells {
    /// In lower case.
    texts: Vec<String>,
    /// NaN for any that is no number.
    numbers: Vec<f64>,
    has_words: bool,
}

/// The names of a sheet's rows, in lower case.
type Names = HashSet<String>;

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
            let mut draft = SheetDraft::new(title, sheet, None);
            draft.guess(&[], &outline, &self.rules);
            Ok(draft.preview())
        });
        let (read, unread): (Vec<_>, Vec<_>) = previews.partition(Result::is_ok);
        if read.is_empty() { unread } else { read }.into_iter().collect()
    }

    /// The text of a file that includes each sheet of `table`, which it calls `written`.
    pub fn draft(&self, table: &Path, written: &Path) -> Result<String> {
        let (file, titles) = (table.display().to_string(), self.titles(table)?);

        let (mut drafts, mut map, mut unread) = (Vec::new(), None, String::new());
        for title in &titles {
            let sheet = self.any_table(table, title.as_ref());
            let has_rows =
                sheet.as_ref().is_ok_and(|it| kind_of(table, title.as_ref(), it, false).is_some());
            let is_named = title.as_ref().is_some_and(|it| has_word(it.as_str(), &["map"]));
            let is_drawn =
                |grid: &str| grid.contains(['.', '#']) && grid.contains(char::is_alphabetic);
            let node = title.as_ref().map(|it| Node::text(it.as_str(), &Span::default()));
            let sheet = match self.open_grid(table, node.as_ref()) {
                Ok(grid) if is_named || !has_rows && is_drawn(grid.text()) => match map {
                    Some(_) => Err(Error::new("it is a second map, and a file includes only one")),
                    None => {
                        map = Some((title.clone(), grid));
                        continue;
                    }
                },
                Err(error) if is_named && !has_rows => Err(error),
                _ => sheet,
            };
            match (sheet, title) {
                (Ok(sheet), _) => {
                    let kind = kind_of(table, title.as_ref(), &sheet, titles.len() == 1);
                    drafts.push(SheetDraft::new(title.clone(), sheet, kind));
                }
                (Err(error), Some(title)) if titles.len() > 1 => {
                    let reason = error.diagnostics().first().map_or("", Diagnostic::message);
                    unread += &format!("\n# The sheet `{title}` is left out: {}.\n", Plain(reason));
                }
                (Err(error), _) => return Err(error),
            }
        }
        let is_written = |key: &str| key == "map" && map.is_some() || self.is_written(key);
        let (outline, mut known) =
            (Outline::of(&self.rules.clone().where_only(is_written)), Vec::new());
        // Classes come again, since they may list actions and items.
        for kind in [Class, Item, Action, Status, Class, Character] {
            for draft in drafts.iter_mut().filter(|it| it.kind.unwrap_or_default() == kind) {
                let names = draft.guess(&known, &outline, &self.rules);
                known.extend(draft.kind.map(|kind| (kind, names)));
            }
        }
        for _ in 0..MOST_TRIES {
            let loaded = self.clone().text("the draft", &text(&drafts, map.as_ref(), &file));
            let Err(error) = loaded.and_then(|it| it.roster_of_part().map(drop)) else { break };
            let changes = drafts.iter_mut().map(|draft| draft.fall_back(error.diagnostics()));
            if changes.sum::<usize>() == 0 {
                break;
            }
        }
        Ok(text(&drafts, map.as_ref(), &written.display().to_string()) + &unread)
    }

    /// The name of each sheet. The one table of a CSV file has none.
    fn titles(&self, table: &Path) -> Result<Vec<Option<Name>>> {
        let (file, limit) = (table.display().to_string(), Source::LIMIT);
        let titles = table::sheets(&file, &self.files.bytes(table, limit)?, &self.files.desk)?;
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
        let (lack, hint) =
            ("no row of headings", "start it with a header such as `name,health,melee`");
        let (limit, sheet) = (Source::LIMIT, sheet.as_ref());
        self.files.sheet(path, &Wanted { limit, sheet, header: &header, lack, hint })
    }
}

fn has_word(title: &str, starts: &[&str]) -> bool {
    let fits = |word: &str| starts.iter().any(|start| word.starts_with(start));
    fold(title).split(|c: char| !c.is_alphabetic()).any(fits)
}

fn kind_of(file: &Path, title: Option<&Name>, sheet: &Sheet, is_alone: bool) -> Option<RowKind> {
    let named = |title: &str| TITLES.iter().find(|it| has_word(title, it.1)).map(|it| it.0);
    let has_health = sheet.headings.iter().any(|heading| HEALTH.contains(&heading.key.as_str()));
    let of_file = || named(file.file_stem().filter(|_| is_alone)?.to_str()?);
    let by_name = title.and_then(|title| named(title.as_str())).or_else(of_file);
    let has_teams = sheet.headings.iter().any(|heading| TEAM.contains(&heading.key.as_str()));
    by_name.or((has_health || is_alone).then_some(Class)).or(has_teams.then_some(Character))
}

impl SheetDraft {
    fn new(title: Option<Name>, sheet: Sheet, kind: Option<RowKind>) -> Self {
        Self { title, sheet, kind, names: Vec::new(), columns: Vec::new() }
    }

    /// Guesses what each column is, and returns the names of the rows. `known` has those of other sheets.
    fn guess(&mut self, known: &[(RowKind, Names)], outline: &Outline, rules: &Rules) -> Names {
        let (sheet, row) = (&self.sheet, self.kind.unwrap_or_default());
        let (mut rows, mut cells) = (sheet.rows(), vec![Cells::default(); sheet.headings.len()]);
        while rows.advance(&mut Problems::default()) {
            for (at, column) in
                cells.iter_mut().enumerate().filter(|it| !rows.cell(it.0).is_empty())
            {
                let cell = rows.cell(at);
                let is_number = rows.has_number(at) || table::fraction(cell).is_some();
                column.has_words |= !is_number && !table::is_dice(cell);
                column.texts.push(fold(cell));
                column.numbers.push(rows.read_number(at, "").ok().flatten().unwrap_or(f64::NAN));
            }
        }
        let link = |&at: &usize| {
            let is_of = |kind| known.iter().any(|it| it.0 == kind && cells[at].are_among(&it.1));
            LINKS.iter().find(|link| link.0 == row && is_of(link.1)).map(|link| link.2)
        };
        let headed = || (0..cells.len()).filter(|&at| sheet.headings[at].key != "");
        let find =
            |keys: &[&str]| headed().find(|&at| keys.contains(&sheet.headings[at].key.as_str()));
        let worded = || headed().filter(|&at| cells[at].has_words);
        let height = cells.iter().map(|it| it.texts.len()).max().unwrap_or(0);
        let is_unique = |&at: &usize| {
            let texts = &cells[at].texts;
            2 * texts.len() > height && HashSet::from_iter(texts).len() == texts.len()
        };
        let class = worded().find(|at| link(at) == Some("class"));
        let own = || worded().find(|at| is_unique(at) && link(at).is_none());
        self.names = match (find(&["name"]), class) {
            _ if !self.names.is_empty() => self.names.clone(),
            (Some(at), _) => vec![at],
            (_, Some(at)) if is_unique(&at) => vec![at],
            (_, Some(at)) => find(&TEAM).into_iter().chain([at]).collect(),
            _ => own().map_or_else(|| worded().take(2).collect(), |at| vec![at]),
        };

        let mut taken = HashSet::default();
        let column = |at: usize| {
            let (heading, cells) = (&sheet.headings[at], &cells[at]);
            let key = own_key(row, &heading.key, cells, outline, rules);
            let number =
                (!cells.has_words && cells.have_digits()).then(|| number_path(row, heading));
            let is_new =
                |it: &String| it == "actions" || it == "inventory" || taken.insert(it.clone());
            let paths = key.or(link(&at).map(String::from)).into_iter().chain(number);
            let paths: Vec<_> = paths.filter(is_new).collect();
            let is_vital = paths.first().is_some_and(|it| it == "health" || link(&at) == Some(it));
            let remark = match cells.texts.iter().any(|it| table::ends(it).is_some()) {
                true => "only `range` takes a span such as `2-4`, and only with a map",
                false if cells.has_words => "words, which no formula can read",
                false => "it is empty, or means the same as another column",
            };
            Column { at, paths, is_vital, failed: 0, reason: None, remark }
        };
        // Two columns of one heading can only be mapped together.
        let is_single = |&at: &usize| {
            sheet.headings.iter().filter(|it| it.key == sheet.headings[at].key).count() == 1
        };
        let is_more_than_name = |at: &usize| {
            let is_given = find(&["name"]) == Some(*at);
            !self.names.contains(at)
                || !is_given && (row == Character || row == Action && link(at).is_some())
        };
        self.columns = headed().filter(is_more_than_name).filter(is_single).map(column).collect();
        self.kind =
            self.kind.filter(|_| !self.names.is_empty() && (row != Character || class.is_some()));
        // Actions that have their owners are not to be listed by those as well.
        let name = self.names.first().filter(|_| !self.maps("owner"));
        name.into_iter().flat_map(|&at| cells[at].texts.clone()).collect()
    }

    /// Whether it is included, with a column for `path`.
    fn maps(&self, path: &str) -> bool {
        let mut paths = self.columns.iter().filter_map(|it| it.paths.get(it.failed));
        self.kind.is_some() && paths.any(|it| it == path)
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
            if !column.is_vital
                && column.failed < column.paths.len()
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
        let mut lines = vec![opening(file, self.title.as_ref(), kind)];
        if matches!(self.kind, Some(Class | Action)) {
            lines.push(format!("extends = \"every_{}\"", kind.name()));
        }
        lines.push(format!("name = [{}]", names.join(", ")));
        lines.push("only = true\n\n[include.columns]".into());
        for Column { at, paths, failed, reason, remark, .. } in &self.columns {
            let key = Key(heading(*at));
            let line = match (paths.get(*failed), paths.first()) {
                (Some(path), _) => format!("{key} = {}", Quoted(path)),
                (None, Some(path)) => format!("# {key} = {}", Quoted(path)),
                (None, None) => format!("# {key} = \"\" # {remark}"),
            };
            let reason = paths.first().zip(reason.as_ref());
            let reason = reason.map(|(path, reason)| format!(" # as `{}`: {reason}", Plain(path)));
            let is_idle =
                paths.get(*failed).is_some_and(|it| it.starts_with("let.") && it != PERCENT);
            let idle = is_idle.then(|| " # does nothing until a formula reads it".into());
            lines.push(line + &reason.or(idle).unwrap_or_default());
        }
        let text = lines.join("\n") + "\n";
        if self.kind.is_some() {
            return text;
        }
        let lines = text.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        format!("# To use this sheet, say `as` what.\n{}", lines.collect::<String>())
    }
}

impl Cells {
    fn have_digits(&self) -> bool {
        self.texts.iter().any(|it| it.contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether most list nothing but those names. The rest are slips, which loading will point out.
    fn are_among(&self, names: &Names) -> bool {
        let fits =
            |cell: &&String| cell.split([',', ';', '|', '+']).all(|it| names.contains(it.trim()));
        self.has_words && 2 * self.texts.iter().filter(fits).count() > self.texts.len()
    }

    fn are_within(&self, least: f64, most: f64) -> bool {
        self.have_digits() && self.numbers.iter().all(|it| (least..=most).contains(it))
    }
}

/// The key that a heading surely means. Published data has its own `defense` and `special`, so a
/// component's is not sure unless it is spelled as only we spell it.
fn own_key(
    kind: RowKind,
    heading: &Name,
    cells: &Cells,
    outline: &Outline,
    rules: &Rules,
) -> Option<String> {
    let is_chance = CHANCE.contains(&heading.as_str().trim_matches(['%', '_', '(', ')']));
    // Without a `%`, a small number is more likely a bonus.
    let is_percent =
        cells.are_within(if heading.as_str().contains('%') { 0.0 } else { 25.0 }, 100.0);
    let has_fraction = cells.numbers.iter().any(|it| it.fract() != 0.0);
    let are_shares = cells.are_within(0.01, 1.0) || has_fraction && cells.are_within(0.0, 2.0);
    match (kind, heading.as_str()) {
        (Class, key) if HEALTH.contains(&key) => Some("health".into()),
        (Action, "owner" | "class" | "classes") => Some("owner".into()),
        (Action, _) if is_chance && are_shares => Some("chance".into()),
        (Action, _) if is_chance && is_percent => Some(PERCENT.into()),
        // A number there would pass for a condition that always holds.
        (Action, "hit") if !cells.has_words => None,
        (Character, key) if TEAM.contains(&key) => Some("team".into()),
        (Character, "number" | "quantity" | "qty") => Some("count".into()),
        (Character, "at" | "start" | "position") => {
            outline.route("character", &["at"]).map(|_| "at".into())
        }
        (_, "name") => None,
        (_, key) => {
            let route = outline.route(kind.name(), &key.split('.').collect::<Vec<_>>())?;
            let is_component = kind != Action && rules.find(key).is_some();
            let is_sure = !is_component || ["melee", "actions", "move", "range"].contains(&key);
            // Any word would pass for a formula.
            let fits =
                route.entries.is_empty() && (route.holds != Holds::Formula || cells.have_digits());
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

/// The keys of an `include` that any sheet has.
fn opening(file: &str, title: Option<&Name>, kind: RowKind) -> String {
    let sheet = title.map(|it| format!("sheet = {}\n", Quoted(it.as_str()))).unwrap_or_default();
    format!("[[include]]\nfile = {}\n{sheet}as = \"{}\"", Quoted(file), kind.name())
}

fn text(drafts: &[SheetDraft], map: Option<&(Option<Name>, Span)>, file: &str) -> String {
    let has = |kind| drafts.iter().any(|draft| draft.kind == Some(kind));
    let maps = |path| drafts.iter().any(|draft| draft.maps(path));
    let fight = match has(Character) {
        true => "\nmode = \"battle\"\n",
        false => {
            " As it stands, this file enters every class in\n\
             # `matchups`. For one fight, to `run` or `sim`, fill in these two lines.\n\
             # mode = \"duel\"\n# character = [{ class = \"\" }, { class = \"\" }]\n"
        }
    };
    let mut parts = vec![format!("# Only the columns that are mapped are read.{fight}")];
    parts.extend(drafts.iter().map(|draft| draft.include(file)));
    parts.extend(map.map(|(title, _)| opening(file, title.as_ref(), Map) + "\n"));
    let grid = map.map_or("", |(_, grid)| grid.text());
    let symbols = BTreeSet::from_iter(grid.chars().filter(|c| !".#\n".contains(*c)));
    let (marks, terrains): (Vec<char>, Vec<char>) =
        symbols.iter().partition(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    for (number, symbol) in (1..).zip(terrains.into_iter().map(String::from)) {
        let (symbol, note) = (Quoted(&symbol), "the `move` that it takes to enter");
        parts.push(format!("[terrain.ground_{number}]\nsymbol = {symbol}\ncost = 1 # {note}\n"));
    }
    if has(Class) {
        let note = "Put your game's plain attack here. It can read the stats above, as `NAME` or `target.NAME`.";
        let mark = marks.into_iter().find(|&mark| grid.matches(mark).count() > 1);
        let at = mark
            .map(|it| format!("at = \"{it}\" # unless a character has its own\n"))
            .unwrap_or_default();
        parts.push(format!("[class.every_class]\nabstract = true\n{at}# {note}\nmelee = 1\n"));
    }
    if has(Action) {
        let mut lines = vec![
            "[action.every_action]".to_owned(),
            "# Put here what all actions have in common, such as a `damage` that reads a `let` above.".into(),
        ];
        if maps(PERCENT) {
            lines.push(format!("{PERCENT} = 100\nchance = \"percent_to_hit / 100\""));
        }
        if !maps("owner") && !maps("actions") {
            lines.push("# Nobody has these actions yet: map a column of classes to `owner`, or give classes `actions`.".into());
        }
        parts.push(lines.join("\n") + "\n");
    }
    parts.join("\n")
}
