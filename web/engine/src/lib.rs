//! The library's calls, as the playground's workers make them.
//!
//! Requests and answers are JSON, from whose schemas `src/engine/types.ts` is generated. An error is
//! thrown as the JSON of its problems. Nothing is worked out here.

mod game;
mod pieces;
mod problems;
mod replay;
mod schemas;
mod text;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tiltyard::answer::Problem;
use tiltyard::request::{self, OddsRequest, RollRequest, RunRequest, SimRequest};
use tiltyard::results::Index;
use tiltyard::{Control, Error, Loader, Mode, Name, Report, Rules, Scenario, Shard, SimJob};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::game::Table;
use crate::problems::Refusal;

type Answer = Result<String, Refusal>;

fn answer(value: impl Serialize) -> Answer {
    Ok(json!(value).to_string())
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| Error::new(error.to_string()))
}

fn read<R: DeserializeOwned + JsonSchema>(json: &str) -> Result<R, Error> {
    request::read(parse(json)?)
}

/// A result, as `--json` prints it and as `--html` draws it.
#[derive(Serialize, JsonSchema)]
struct Reported {
    json: String,
    html: String,
}

fn reported(result: &impl Report) -> Answer {
    answer(Reported { json: result.to_json(), html: result.to_html() })
}

/// What the page shows of a scenario before any run.
#[derive(Serialize, JsonSchema)]
struct Description {
    title: Name,
    mode: Mode,
    players: Vec<Name>,
    /// Every way in which a run can end, and those of them in which a team wins.
    outcomes: Vec<Name>,
    sides: Vec<Name>,
    warnings: Vec<Problem>,
    index: Index,
}

/// The files that a scenario can read.
#[wasm_bindgen]
pub struct Folder(Loader);

#[wasm_bindgen]
impl Folder {
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        thread_local! {
            /// The built-in definitions are read once, since a search loads a scenario many times.
            static BUILT_IN: Loader = Loader::new(&Rules::standard());
        }
        Self(BUILT_IN.with(Loader::clone))
    }

    pub fn with(self, name: &str, bytes: &[u8]) -> Self {
        Self(self.0.with_file(name, bytes))
    }

    pub fn open(self, name: &str) -> Result<Fight, Refusal> {
        let loader = self.0.open(name)?;
        Ok(Fight { scenario: loader.scenario()?.into(), loader, table: None })
    }

    /// For each of some files that a scenario includes, the classes in it that can fight.
    pub fn classes(self, name: &str, files: Vec<String>) -> Answer {
        let loader = self.0.open(name)?;
        let classes = |file: &String| loader.classes_from(file.as_ref()).unwrap_or_default();
        answer(Vec::from_iter(files.iter().map(classes)))
    }

    /// The columns of each sheet of a table.
    pub fn preview(self, name: &str) -> Answer {
        answer(self.0.preview(name)?)
    }
}

/// A scenario that has loaded.
#[wasm_bindgen]
pub struct Fight {
    loader: Loader,
    scenario: Rc<Scenario>,
    table: Option<Table>,
}

#[wasm_bindgen]
impl Fight {
    pub fn describe(&self) -> Answer {
        answer(Description {
            title: self.scenario.title().clone(),
            mode: self.scenario.mode(),
            players: self.scenario.players(),
            outcomes: self.scenario.outcomes().into(),
            sides: self.scenario.sides().into(),
            warnings: problems::first(self.scenario.warnings()),
            index: self.loader.index()?,
        })
    }

    /// A definition as this scenario has it, as TOML.
    pub fn show(&self, name: &str) -> Answer {
        Ok(self.loader.show(name)?)
    }

    pub fn sim(&self, request: &str) -> Answer {
        reported(&self.simulation(request)?.run()?)
    }

    pub fn shard(&self, request: &str, number: u32, shards: u32) -> Answer {
        Ok(self.simulation(request)?.run_shard(number.into(), shards.into())?.to_json())
    }

    fn simulation(&self, request: &str) -> Result<SimJob<'_>, Error> {
        Ok(read::<SimRequest>(request)?.job(&self.scenario, &mut Control::new()))
    }

    pub fn odds(&self, request: &str) -> Answer {
        reported(&read::<OddsRequest>(request)?.answer(&self.scenario, &mut Control::new())?)
    }

    /// The share of each outcome and no report, for a search that asks many times.
    pub fn sampled_shares(&self, request: &str) -> Answer {
        let outcomes = self.simulation(request)?.run()?.outcomes;
        answer(outcomes.iter().map(|it| (&it.name, it.p)).collect::<Vec<_>>())
    }

    /// The same, exactly.
    pub fn solved_shares(&self, request: &str) -> Answer {
        let odds = read::<OddsRequest>(request)?.answer(&self.scenario, &mut Control::new())?;
        answer(odds.outcomes.iter().map(|it| (&it.name, it.p)).collect::<Vec<_>>())
    }

    pub fn replay(&self, request: &str) -> Answer {
        let luck = read::<RunRequest>(request)?.luck(&mut Control::new())?;
        answer(replay::record(&self.scenario, luck)?)
    }

    /// Where a game has come to.
    pub fn play(&mut self, moves: &str) -> Answer {
        answer(self.table(moves)?.turn())
    }

    pub fn hints(&mut self, moves: &str) -> Answer {
        answer(self.table(moves)?.hints()?)
    }

    fn table(&mut self, moves: &str) -> Result<&mut Table, Error> {
        let table = Table::after(parse(moves)?, &self.scenario, self.table.take())?;
        Ok(self.table.insert(table))
    }
}

/// The result of the first so many shards.
#[wasm_bindgen]
pub fn merge(shards: Vec<String>) -> Answer {
    let read = shards.iter().map(|json| Shard::from_json("a worker's shard", json));
    reported(&Shard::merge_first(&read.collect::<Result<Vec<_>, _>>()?)?)
}

#[wasm_bindgen]
pub fn roll(request: &str) -> Answer {
    reported(&read::<RollRequest>(request)?.answer(&mut Control::new())?)
}

/// What an editor can offer before any scenario has loaded.
#[wasm_bindgen]
pub fn reference() -> Answer {
    let rules = Rules::standard();
    answer(json!({ "schema": rules.schema(), "index": Loader::new(&rules).index()? }))
}

#[wasm_bindgen]
pub fn contents(toml: &str) -> Answer {
    answer(text::contents(toml))
}

/// A TOML text after an edit.
#[wasm_bindgen]
pub fn edit(toml: &str, edit: &str) -> Answer {
    Ok(text::edited(toml, &parse(edit)?)?)
}

/// A built-in scenario or definition, as TOML.
#[wasm_bindgen]
pub fn show(name: &str) -> Answer {
    Ok(Loader::new(&Rules::standard()).show(name)?)
}
