//! A user's own mechanics in the check, the index and the schema.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tiltyard::Loader;
use tiltyard::extend::*;

/// Grows a little
/// with each blow.
///
/// This paragraph is for the schema alone.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Moss {
    depth: u32,
}

/// It flies.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Flying;

/// What the sky is doing.
#[derive(Deserialize, JsonSchema)]
struct Weather {
    wind: u32,
}

impl Definition for Weather {
    const SECTION: &'static str = "weather";

    fn check(&self) -> Result<(), String> {
        if self.wind <= 12 { Ok(()) } else { Err("the wind goes up to 12".into()) }
    }
}

fn grow(mut mossy: Rule<&mut Moss>) {
    mossy.on(Moment::Hurt, |moss, _| moss.depth += 1);
}

const FILE: &str = r#"
    class.stone = { health = 9, moss = true, flying = true }
    weather.gale = { wind = 8, description = "Hats fly." }
"#;

fn rules() -> Rules {
    let mut rules = Rules::standard();
    rules.component::<Moss>("moss").mutable().system(Phase::React, grow);
    rules.component::<Flying>("flying").fighters_only();
    rules.section::<Weather>();
    rules
}

#[test]
fn check_finds_state_that_a_mechanic_has_not_registered() {
    let check = |rules: &Rules| Loader::new(rules).text("own.toml", FILE).unwrap().check();
    let mut rules = rules();
    assert!(check(&rules).unwrap().is_empty());
    rules.component::<Moss>("moss").system(Phase::React, grow);
    let error = check(&rules).unwrap_err().to_string();
    assert!(error.contains("`moss`") && error.contains("not registered as state"), "{error}");
}

#[test]
fn the_index_has_a_users_components_and_sections() {
    let loader = Loader::new(&rules()).text("own.toml", FILE).unwrap();
    let index = loader.index().unwrap();
    let moss = index.components.iter().find(|one| one.name == "moss").unwrap();
    assert_eq!(moss.description, "Grows a little with each blow.");
    assert_eq!(index.sections[&Name::from("weather")][0].description, "Hats fly.");
    assert_eq!(
        loader.show("gale").unwrap(),
        "[weather.gale]\nwind = 8\ndescription = \"Hats fly.\"\n"
    );
}

#[test]
fn the_schema_has_a_users_components_and_sections() {
    let [own, standard] = [rules(), Rules::standard()]
        .map(|rules| jsonschema::validator_for(rules.schema().as_value()).unwrap());
    let file = toml::from_str(FILE).unwrap();
    assert!(own.is_valid(&file) && !standard.is_valid(&file));
    assert!(own.is_valid(&json!({ "item": { "a": { "moss": { "depth": 2 } } } })));
    assert!(!own.is_valid(&json!({ "item": { "a": { "moss": { "dept": 2 } } } })));
    assert!(!own.is_valid(&json!({ "item": { "a": { "flying": true } } })));
    assert!(!own.is_valid(&json!({ "weather": { "gale": { "wind": "strong" } } })));
}
