//! What Python asks for: a command's options, and what to load.

use std::path::PathBuf;

use pyo3::pybacked::PyBackedBytes;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tiltyard::answer::Entrants;
use tiltyard::request::{self, RunRequest};
use tiltyard::{Error, Loader, Luck, Result, Rules, Scenario};

use crate::shell::Shell;

/// The files that a [`Source`] is read from, in place of the disk's.
pub type Files = Vec<(PathBuf, PyBackedBytes)>;

/// A scenario or a roster, with what `--rules` and `--set` would add to it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    scenario: Option<PathBuf>,
    text: Option<String>,
    roster: Option<PathBuf>,
    /// How many entrants to draw, from which classes, and with which seed.
    random: Option<(usize, Vec<String>, u64)>,
    rules: Vec<PathBuf>,
    pub set: Vec<(String, String)>,
    #[serde(skip)]
    files: Files,
}

impl Source {
    pub fn loader(&self) -> Result<Loader> {
        self.set.iter().try_fold(self.files()?, |loader, (path, value)| loader.set(path, value))
    }

    /// The files as they are, without what `set` changes.
    pub fn files(&self) -> Result<Loader> {
        let hold = |loader: Loader, (path, bytes): &_| loader.with_file(path, bytes);
        let loader = self.files.iter().fold(Loader::new(&Rules::standard()), hold);
        let entrants = self.entrants();
        let scenario = self.scenario.as_deref().or(entrants.scenario());
        let loader = loader.open_with_rules(scenario, &self.rules)?;
        self.text.iter().try_fold(loader, |loader, text| loader.text("scenario", text))
    }

    pub fn scenario(&self) -> Result<Scenario> {
        self.loader()?.scenario()
    }

    pub fn entrants(&self) -> Entrants {
        match (self.random.clone(), self.roster.clone()) {
            (Some((count, classes, seed)), _) => Entrants::Random(count, classes, seed),
            (_, Some(file)) => Entrants::File(file),
            _ => Entrants::Loaded,
        }
    }
}

pub struct Request {
    /// Under the names of Python's arguments. One that was left out is null, or missing.
    options: Map<String, Value>,
    pub sources: Vec<Source>,
}

impl Request {
    /// `files` has those of each source.
    pub fn new(options: &str, files: Vec<Files>) -> Result<Self> {
        let options = serde_json::from_str(options).map_err(|it| Error::new(it.to_string()))?;
        let request = Self { options, sources: Vec::new() };
        let sources = request.get::<Vec<Source>>("sources")?.into_iter().flatten().zip(files);
        let sources = sources.map(|(source, files)| Source { files, ..source }).collect();
        Ok(Self { sources, ..request })
    }

    pub fn source(&self, index: usize) -> Result<&Source> {
        self.sources.get(index).ok_or_else(|| Error::new("a scenario is missing"))
    }

    pub fn get<'r, T: Deserialize<'r>>(&'r self, name: &str) -> Result<Option<T>> {
        let read = Option::deserialize(self.options.get(name).unwrap_or(&Value::Null));
        read.map_err(|error| Error::new(format!("cannot use this `{name}`: {error}")))
    }

    pub fn needed<'r, T: Deserialize<'r>>(&'r self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| Error::new(format!("give `{name}` a value")))
    }

    /// The library's request, from all the options that are not the package's own.
    pub fn read<R: DeserializeOwned + JsonSchema>(&self) -> Result<R> {
        const OWN: &[&str] = &[
            "sources",
            "threads",
            "drawn_seed",
            "player",
            "files",
            "title",
            "shard",
            "rows",
            "csv",
            "narrate",
            "is_roster",
        ];
        let mut options = self.options.clone();
        options.retain(|name, _| !OWN.contains(&name.as_str()));
        request::read(options)
    }

    pub fn luck(&self) -> Result<Luck> {
        self.read::<RunRequest>()?.luck(&mut Shell::default())
    }
}
