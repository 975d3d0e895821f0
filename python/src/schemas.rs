//! What `generate.py` makes the package's types from.

use pyo3::prelude::*;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::json;
use tiltyard::answer::Problem;
use tiltyard::{request, results};

/// The JSON Schema of each request and of each result, by its name.
#[pyfunction]
pub fn schemas() -> String {
    let mut requests = SchemaGenerator::default();
    requests.subschema_for::<request::BalanceRequest>();
    requests.subschema_for::<request::CompareRequest>();
    requests.subschema_for::<request::MatchupsRequest>();
    requests.subschema_for::<request::OddsRequest>();
    requests.subschema_for::<request::RollRequest>();
    requests.subschema_for::<request::RunRequest>();
    requests.subschema_for::<request::SimRequest>();
    requests.subschema_for::<request::SweepRequest>();
    requests.subschema_for::<request::TacticsRequest>();
    requests.subschema_for::<request::TestRequest>();
    requests.subschema_for::<request::TournamentRequest>();
    requests.subschema_for::<request::TuneRequest>();
    requests.subschema_for::<request::WeightsRequest>();

    let mut results = SchemaSettings::default().for_serialize().into_generator();
    results.subschema_for::<Problem>();
    results.subschema_for::<results::Comparison>();
    results.subschema_for::<results::Contestant>();
    results.subschema_for::<results::Hints>();
    results.subschema_for::<results::Index>();
    results.subschema_for::<results::MatchupSweep>();
    results.subschema_for::<results::Matchups>();
    results.subschema_for::<results::Odds>();
    results.subschema_for::<results::Patch>();
    results.subschema_for::<results::Prompt>();
    results.subschema_for::<results::RollOdds>();
    results.subschema_for::<results::RosterWeights>();
    results.subschema_for::<results::Simulation>();
    results.subschema_for::<results::Sweep>();
    results.subschema_for::<results::Tactics>();
    results.subschema_for::<results::TestSuite>();
    results.subschema_for::<results::Tournament>();
    results.subschema_for::<results::Transcript>();
    results.subschema_for::<results::Tuning>();
    results.subschema_for::<results::Weights>();
    json!({ "requests": requests.definitions(), "results": results.definitions() }).to_string()
}
