//! Makes the schema that a type derives say what the loader accepts for that type.

use schemars::Schema;
use schemars::transform::transform_subschemas;
use serde_json::{Value, json};

use super::{list, off};

pub(super) fn adapt(schema: &mut Schema) {
    transform_subschemas(&mut adapt, schema);
    let Some(keywords) = schema.as_object_mut() else { return };

    // Any key may come from a parent or an earlier file, so none is required. That can leave
    // alternatives overlapping.
    keywords.shift_remove("required");
    if let Some(alternatives) = keywords.shift_remove("oneOf") {
        keywords.insert("anyOf".into(), alternatives);
    }
    // Validators warn of formats such as `uint32`, and TOML has no null to default to.
    keywords.retain(|keyword, value| keyword != "format" && !value.is_null());

    let mut types = match keywords.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let is_struct = types.contains(&json!("object"))
        && !keywords.contains_key("patternProperties")
        && keywords.get("additionalProperties").is_none_or(|others| others == false);
    if is_struct {
        keywords.insert("additionalProperties".into(), false.into());
    }
    // `true` stands for a unit or for a struct's defaults, and `false` for `None`.
    if is_struct || types.contains(&json!("null")) {
        types.retain(|one| one != "null" && one != "boolean");
        types.push(json!("boolean"));
        keywords.insert("type".into(), types.into());
    }
    if let Some(Value::Array(choices)) = keywords.get_mut("enum") {
        choices.iter_mut().filter(|choice| choice.is_null()).for_each(|none| *none = false.into());
    }
    if !keywords.contains_key("minItems")
        && let Some(item) = keywords.shift_remove("items")
    {
        keywords.shift_remove("type");
        keywords.insert("anyOf".into(), json!([list(item), off()]));
    }
}
