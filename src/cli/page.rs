//! `tiltyard page`.

use std::path::PathBuf;

use super::options::Sets;
use super::output::{Kind, OutputFile};
use super::terminal::Terminal;
use super::{Status, output};
use crate::Rules;
use crate::base::{Plain, Result};
use crate::request::PageRequest;
use crate::scenario::Loader;

/// Write a scenario as one web page, on which players can watch it, play it and move sliders
#[derive(clap::Args)]
#[command(
    mut_arg("slider", |flag| flag.requires("scenario")),
    mut_arg("sets", |flag| flag.requires("scenario")),
    after_help = "Examples:\n  tiltyard page heroes-v-ogres --slider class.ogre.health=500..1500 -o ogres.html\n  tiltyard page -o playground.html\n\nThe page works offline. It holds every file that the scenario includes, whole, for anyone to read."
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario [default: none, for the playground itself]
    scenario: Option<PathBuf>,

    #[command(flatten)]
    request: PageRequest,

    /// The HTML file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    sets: Sets,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let file = OutputFile::claim(&self.output, Kind::Html)?;
        let page = match &self.scenario {
            Some(scenario) => {
                let loader = Loader::new(rules).open(scenario)?;
                OutputFile::spare(loader.files())?;
                self.request.answer(&loader, &self.sets.each, &mut Terminal::default())?
            }
            None => PageRequest::playground()?.into(),
        };
        file.write(&|out| out.write_all(page.as_bytes()))?;
        let name = self.output.to_string_lossy();
        output::remark(format_args!("Wrote {}. Open it in a browser, or send it.", Plain(&name)));
        Ok(Status::Done)
    }
}
