//! `tiltyard new`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Status, output};
use crate::Rules;
use crate::base::{Diagnostic, Result, same_choice};
use crate::input::table::is_table;
use crate::scenario::Loader;

const SCHEMA: &str = "tiltyard.schema.json";

const USUAL_START: &str = "party";

/// Start a scenario file from a built-in one or from your tables, ready for an editor to check
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard new ambush\n  tiltyard new volley\n  tiltyard new warden --from card-boss\n\nWith `--from game.xlsx`, or a CSV or JSON file, it includes each sheet, and maps the columns that it safely can.\n\nIt also writes tiltyard.schema.json beside the file, if that is missing. It never replaces a file."
)]
pub(super) struct Args {
    /// The file to make, with or without `.toml`
    name: PathBuf,

    /// The built-in scenario to copy, or a workbook, CSV or JSON file to include [default: the one called NAME, or else party]
    #[arg(long, value_name = "SOURCE")]
    from: Option<String>,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let (path, loader) = (self.path()?, Loader::new(rules));
        let (text, what, verbs) = match self.from.as_ref().map(Path::new) {
            Some(table) if is_table(table) => {
                let text = loader.draft(table, &as_seen_from(&path, table)?)?;
                let what = format!("which includes {}", output::quote(table.display().to_string()));
                (text, what + ". Look over its columns", ["check", "matchups"])
            }
            _ => {
                let start = self.built_in(&loader, &path)?;
                (loader.show(&start)?, format!("a copy of `{start}`"), ["run", "sim"])
            }
        };

        if !create(&path, &format!("#:schema ./{SCHEMA}\n\n{text}"))? {
            let problem = Diagnostic::error(format!("`{}` already exists", path.display()));
            return Err(problem.hint("choose another name, or move that file away").into());
        }
        create(&path.with_file_name(SCHEMA), &format!("{:#}\n", rules.schema().as_value()))?;

        let file = path.display().to_string();
        let [first, second] = verbs.map(|verb| output::command_line([verb.into(), file.clone()]));
        let file = output::quote(file);
        output::print(format_args!("Wrote {file}, {what}. Next:\n  {first}\n  {second}\n"))?;
        Ok(Status::Done)
    }

    /// The name of the built-in scenario to copy.
    fn built_in(&self, loader: &Loader, path: &Path) -> Result<String> {
        let index = loader.index()?;
        let gallery = || index.scenarios.iter().map(|scenario| scenario.name.as_str());
        let find = |wanted: &str| gallery().find(|name| same_choice(name, wanted));
        let start = match &self.from {
            Some(from) => {
                find(from).ok_or_else(|| Diagnostic::unknown("scenario", from, gallery()))?
            }
            None => path.file_stem().and_then(|stem| find(stem.to_str()?)).unwrap_or(USUAL_START),
        };
        Ok(start.into())
    }

    fn path(&self) -> Result<PathBuf> {
        let typed = self.name.to_string_lossy();
        if self.name.file_name().is_none() || typed.ends_with(std::path::is_separator) {
            let problem = Diagnostic::error(format!("`{typed}` names a folder"));
            return Err(problem.hint("give the name of a file, such as `ambush`").into());
        }
        let is_whole = Loader::is_toml(&self.name);
        Ok(if is_whole { self.name.clone() } else { self.name.with_added_extension("toml") })
    }
}

/// The path to `table` in an `include` of `file`.
fn as_seen_from(file: &Path, table: &Path) -> Result<PathBuf> {
    let (file, table) = (std::path::absolute(file)?, std::path::absolute(table)?);
    let below = file.parent().and_then(|folder| table.strip_prefix(folder).ok());
    Ok(below.unwrap_or(&table).into())
}

/// Writes a file whole or not at all. False if there already is one.
fn create(path: &Path, text: &str) -> Result<bool> {
    let written = output::draft(path).and_then(|mut draft| {
        draft.write_all(text.as_bytes())?;
        draft.persist_noclobber(path).map_err(io::Error::from)
    });
    match written {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(output::unwritable(path, error).into()),
    }
}
