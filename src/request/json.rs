//! Options as a program sends them.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::base::{Diagnostic, Error, Result};

/// Reads a request from its options, by their names. One that is `null` has its default, and one that
/// can be repeated may be a text in place of a list. An error names the option.
///
/// ```
/// use tiltyard::request::{self, SimRequest};
///
/// let read = |json| request::read::<SimRequest>(serde_json::from_str(json).unwrap());
/// assert!(read(r#"{ "trials": 500, "seed": null, "distribution": "rounds" }"#).is_ok());
/// assert!(read(r#"{ "trails": 500 }"#).unwrap_err().to_string().contains("`trials`"));
/// assert!(read(r#"{ "trials": -1 }"#).unwrap_err().to_string().contains("`trials`"));
/// ```
pub fn read<R: DeserializeOwned + JsonSchema>(mut options: Map<String, Value>) -> Result<R> {
    let schema = schemars::schema_for!(R).to_value();
    let known = &schema["properties"];
    for (name, value) in &mut options {
        let Some(option) = known.get(name) else {
            let names = known.as_object().into_iter().flat_map(Map::keys);
            return Err(Diagnostic::unknown("option", name, names.map(String::as_str)).into());
        };
        if option["type"] == "array" && value.is_string() {
            *value = json!([value.take()]);
        }
    }
    options.retain(|_, value| !value.is_null());
    // Serde cannot say where an error is in a flattened struct, so each is first read by itself.
    for (name, value) in &options {
        let alone = serde_json::from_value::<R>(json!({ name: value }));
        alone.map_err(|error| Error::new(format!("cannot use this `{name}`: {error}")))?;
    }
    serde_json::from_value(options.into()).map_err(|error| Error::new(error.to_string()))
}
