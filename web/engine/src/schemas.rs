//! What `generate.ts` makes the page's types from.

use schemars::generate::SchemaSettings;
use serde_json::json;
use tiltyard::request::{OddsRequest, RollRequest, RunRequest, SimRequest};
use tiltyard::results::{Hints, SheetPreview, Simulation};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::game::{Moves, Turn};
use crate::replay::Replay;
use crate::text::{Contents, Edit};
use crate::{Description, Reported};

/// The JSON Schema of each argument and of each answer, by its name.
#[wasm_bindgen]
pub fn schemas() -> String {
    let mut arguments = SchemaSettings::draft07().into_generator();
    arguments.subschema_for::<Edit>();
    arguments.subschema_for::<Moves>();
    arguments.subschema_for::<OddsRequest>();
    arguments.subschema_for::<RollRequest>();
    arguments.subschema_for::<RunRequest>();
    arguments.subschema_for::<SimRequest>();

    let mut answers = SchemaSettings::draft07().for_serialize().into_generator();
    answers.subschema_for::<Contents>();
    answers.subschema_for::<Description>();
    answers.subschema_for::<Hints>();
    answers.subschema_for::<Replay>();
    answers.subschema_for::<Reported>();
    answers.subschema_for::<SheetPreview>();
    answers.subschema_for::<Simulation>();
    answers.subschema_for::<Turn>();

    let mut all = arguments.take_definitions(true);
    all.extend(answers.take_definitions(true));
    json!(all).to_string()
}
