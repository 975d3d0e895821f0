//! Each command: what to load for the library's request, and the views of its answer.

use std::fs::File;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use tiltyard::answer::{self, Host, Matched, Narrator, Problem, Tuned};
use tiltyard::request::{
    BalanceRequest, CompareRequest, MatchupsRequest, OddsRequest, PageRequest, RollRequest,
    SimRequest, SweepRequest, TacticsRequest, TestRequest, TournamentRequest, TuneRequest,
    WeightsRequest,
};
use tiltyard::{Control, Error, Loader, LoggedEvent, Name, Result, Rules, Scenario, Shard};

use crate::request::{Request, Source};
use crate::rows::Rows;
use crate::shell::{Shell, Views};

/// What `--json` prints, for a result that is no `Report`.
pub fn versioned(result: &impl Serialize) -> Value {
    let fields = json!(result).as_object().cloned().unwrap_or_default();
    [("version".into(), json!(1))].into_iter().chain(fields).collect()
}

pub fn run(command: &str, request: &Request, control: Control) -> Result<Views> {
    let control = control.threads(request.get("threads")?.unwrap_or(0));
    let mut shell = Shell::new(control, request.get("drawn_seed")?);
    let views = answer(command, request, &mut shell)?;
    Ok(Views { warnings: shell.untold, ..views })
}

fn answer(command: &str, request: &Request, shell: &mut Shell) -> Result<Views> {
    let source = || request.source(0);
    Ok(match command {
        "load" => load(source()?, request.needed("is_roster")?, shell)?,
        "check" => check(source()?),
        "run" => {
            let transcript = source()?.scenario()?.run(request.luck()?)?;
            Views { text: Some(transcript.to_string()), ..Views::data(versioned(&transcript)) }
        }
        "sim" => sim(&scenario(source()?, shell)?, request, shell)?,
        "merge" => {
            let shards: Vec<(&str, &str)> = request.needed("shards")?;
            let shards = shards.into_iter().map(|(name, json)| Shard::from_json(name, json));
            shell.views(&Shard::merge(&shards.collect::<Result<Vec<_>>>()?)?)
        }
        "odds" => {
            let odds =
                request.read::<OddsRequest>()?.answer(&scenario(source()?, shell)?, shell)?;
            shell.views(&odds)
        }
        "roll" => {
            let odds = request.read::<RollRequest>()?.answer(shell)?;
            shell.views(&odds)
        }
        "tactics" => {
            let scenario = scenario(source()?, shell)?;
            let tactics = request.read::<TacticsRequest>()?.answer(&scenario, shell)?;
            shell.views(&tactics)
        }
        "compare" => {
            let (old, new) = (scenario(source()?, shell)?, scenario(request.source(1)?, shell)?);
            let comparison = request.read::<CompareRequest>()?.answer([&old, &new], shell)?;
            shell.views(&comparison)
        }
        "test" => {
            let files = request.needed::<Vec<Name>>("files")?.into_iter().zip(&request.sources);
            let files = files.map(|(file, source)| Ok((file, scenario(source, shell)?)));
            let files: Vec<_> = files.collect::<Result<_>>()?;
            let suite = request.read::<TestRequest>()?.answer(&files, shell)?;
            shell.views(&suite)
        }
        "sweep" => {
            let sweep =
                request.read::<SweepRequest>()?.answer(&loader(source()?, shell)?, shell)?;
            shell.views(&sweep)
        }
        "weights" if request.get("is_roster")? == Some(true) => {
            let (loader, entrants) = (source()?.loader()?, source()?.entrants());
            let weights =
                request.read::<WeightsRequest>()?.answer_for_roster(&loader, &entrants, shell)?;
            shell.views(&weights)
        }
        "weights" => {
            let loader = loader(source()?, shell)?;
            let weights = request.read::<WeightsRequest>()?.answer(&loader, shell)?;
            shell.views(&weights)
        }
        "tune" => {
            let tuned = request.read::<TuneRequest>()?.answer(&loader(source()?, shell)?, shell)?;
            let views = match &tuned {
                Tuned::Nearest(tuning) => shell.views(tuning),
                Tuned::Least(patch) => shell.views(patch),
            };
            views.setting(tuned.sets())
        }
        "tournament" => tournament(source()?, request, shell)?,
        "matchups" => {
            let (loader, entrants) = (source()?.loader()?, source()?.entrants());
            match request.read::<MatchupsRequest>()?.answer(&loader, &entrants, shell)? {
                Matched::Once(matchups) => shell.views(&matchups),
                Matched::Swept(sweep) => shell.views(&sweep),
            }
        }
        "balance" => {
            let (loader, entrants) = (source()?.loader()?, source()?.entrants());
            let mut patch = request.read::<BalanceRequest>()?.answer(&loader, &entrants, shell)?;
            patch.title = request.needed("title")?;
            shell.views(&patch).setting(patch.sets())
        }
        "write" => {
            let sets: Vec<(String, String)> = request.needed("sets")?;
            let sets: Vec<_> = sets.iter().map(|(path, value)| (&**path, &**value)).collect();
            let files = answer::rewritten(&source()?.loader()?, &source()?.files()?, &sets, shell)?;
            let files = files.iter().map(|(path, text)| json!([path.to_string_lossy(), text]));
            Views::data(files.collect::<Value>())
        }
        "page" => {
            let (files, sets) = (source()?.files()?, &source()?.set);
            shell.recall(source()?.scenario()?.warnings());
            let page = request.read::<PageRequest>()?.answer(&files, sets, shell)?;
            Views { html: Some(page), ..Views::default() }
        }
        "playground" => Views { html: Some(PageRequest::playground()?.into()), ..Views::default() },
        "list" => Views::data(versioned(&source()?.loader()?.index()?)),
        "show" => Views::data(json!(source()?.loader()?.show(request.needed("name")?)?)),
        "schema" => Views::data(Rules::standard().schema().as_value()),
        _ => return Err(Error::new(format!("unknown command `{command}`"))),
    })
}

/// A scenario that Python has loaded before, and warned of then.
fn scenario(source: &Source, shell: &mut Shell) -> Result<Scenario> {
    source.scenario().inspect(|scenario| shell.recall(scenario.warnings()))
}

/// The files of such a scenario.
fn loader(source: &Source, shell: &mut Shell) -> Result<Loader> {
    let loader = source.loader()?;
    shell.recall(loader.scenario()?.warnings());
    Ok(loader)
}

/// Loads a scenario or a roster, and says which files that took.
fn load(source: &Source, is_roster: bool, shell: &mut Shell) -> Result<Views> {
    let (loader, entrants) = (source.loader()?, source.entrants());
    let paths = loader.paths().chain(entrants.table()).map(|path| path.to_string_lossy());
    let paths: Vec<_> = paths.collect();
    if is_roster {
        // Each command gives its warnings.
        let entrants = entrants.roster(&loader)?.len();
        return Ok(Views::data(json!({ "paths": paths, "entrants": entrants })));
    }
    let scenario = loader.scenario()?;
    shell.warn(scenario.warnings());
    Ok(Views::data(json!({
        "paths": paths,
        "title": scenario.title(),
        "mode": scenario.mode(),
        "outcomes": scenario.outcomes(),
        "players": scenario.players(),
    })))
}

fn check(source: &Source) -> Views {
    let checked = source.loader().and_then(|loader| match source.entrants().table() {
        Some(table) => loader.open_roster(table)?.check(),
        None => loader.check(),
    });
    let problems = checked.unwrap_or_else(|error| error.diagnostics().to_vec());
    Views::data(json!(Vec::from_iter(problems.iter().map(Problem::from))))
}

fn sim(scenario: &Scenario, request: &Request, shell: &mut Shell) -> Result<Views> {
    let job = request.read::<SimRequest>()?.job(scenario, shell);
    Ok(if let Some((number, shards)) = request.get("shard")? {
        Views::data(job.run_shard(number, shards)?.to_json())
    } else if let Some(path) = request.get::<PathBuf>("csv")? {
        shell.views(&job.run_to_csv(&mut File::create(path)?)?)
    } else if request.get("rows")? == Some(true) {
        let mut rows = Rows::default();
        let result = job.run_each(|trial| rows.add(trial))?;
        Views { rows: Some(rows), ..shell.views(&result) }
    } else {
        shell.views(&job.run()?)
    })
}

fn tournament(source: &Source, request: &Request, shell: &mut Shell) -> Result<Views> {
    const MOST_BYTES: usize = 200_000_000;
    let roster = source.entrants().roster(&source.loader()?)?;
    shell.warn(roster.warnings());
    let (is_told, mut narration) = (request.get("narrate")? == Some(true), String::new());
    let mut tell = |event: LoggedEvent| {
        narration += &event.to_string();
        let problem = "the narration is longer than the limit of 200 MB: leave out `narrate`";
        if narration.len() > MOST_BYTES { Err(Error::new(problem)) } else { Ok(()) }
    };
    let narrator = is_told.then_some::<Narrator>(&mut tell);
    let result = request.read::<TournamentRequest>()?.answer(&roster, narrator, shell)?;
    Ok(Views { narration: is_told.then_some(narration), ..shell.views(&result) })
}
