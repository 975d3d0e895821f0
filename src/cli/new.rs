//! `tiltyard new`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Status, output};
use crate::Rules;
use crate::base::error::{Diagnostic, Result};
use crate::base::text::same_choice;
use crate::scenario::Loader;

const SCHEMA: &str = "tiltyard.schema.json";

const USUAL_START: &str = "party";

/// Start a scenario file from a built-in one, ready for an editor to check
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard new ambush\n  tiltyard new volley\n  tiltyard new warden --from card-boss\n\nIt also writes tiltyard.schema.json beside the file, if that is missing. It never replaces a file."
)]
pub(super) struct Args {
    /// The file to make, with or without `.toml`
    name: PathBuf,

    /// The built-in scenario to copy [default: the one called NAME, or else party]
    #[arg(long, value_name = "SCENARIO")]
    from: Option<String>,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let (path, loader) = (self.path()?, Loader::new(rules));
        let index = loader.index()?;
        let gallery = || index.scenarios.iter().map(|scenario| scenario.name.as_str());
        let find = |wanted: &str| gallery().find(|name| same_choice(name, wanted));
        let start = match &self.from {
            Some(from) => {
                find(from).ok_or_else(|| Diagnostic::unknown("scenario", from, gallery()))?
            }
            None => path.file_stem().and_then(|stem| find(stem.to_str()?)).unwrap_or(USUAL_START),
        };

        let text = format!("#:schema ./{SCHEMA}\n\n{}", loader.show(start)?);
        if !create(&path, &text)? {
            let problem = Diagnostic::error(format!("`{}` already exists", path.display()));
            return Err(problem.hint("choose another name, or move that file away").into());
        }
        create(&path.with_file_name(SCHEMA), &format!("{:#}\n", rules.schema().as_value()))?;

        let next = |verb: &str| output::command_line([verb.into(), path.display().to_string()]);
        output::print(format_args!(
            "Wrote {}, a copy of `{start}`. Next:\n  {}\n  {}\n",
            output::quote(path.display().to_string()),
            next("run"),
            next("sim")
        ))?;
        Ok(Status::Done)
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
