//! The JSON Schema of a file: the keys that the loader reads itself, and those that rules bring.

mod derived;

use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::Mode;
use crate::compile::Rules;
use crate::engine::{Formula, Rounding, TurnOrder};
use crate::rules::cauldron::Recipe;

/// The schema of each key of a table.
type Keys = Map<String, Value>;

impl Rules {
    /// A JSON Schema of the files that these rules can load, for editors to complete and check them.
    ///
    /// It has keys and choices in their usual spelling only, and cannot see into names or formulas;
    /// [`Loader::check`](crate::Loader::check) has the last word.
    ///
    /// ```
    /// let schema = tiltyard::Rules::standard().schema();
    /// assert!(schema.pointer("/$defs/class/properties/fireballs").is_some());
    /// ```
    pub fn schema(&self) -> Schema {
        let generator = &mut SchemaGenerator::default();
        let (mut class, mut item) = (Keys::new(), Keys::new());
        for (keys, on_item) in [(&mut class, false), (&mut item, true)] {
            keys.extend(labels());
            keys.extend(components(self, generator, on_item));
        }
        let lack = "What it lacks of what it stands for. `sweep` and `matchups` mark such a class.";
        class.entry("incomplete").or_insert(about(lack, json!({ "type": ["string", "boolean"] })));
        let mut character = class.clone();
        character.extend(character_keys());
        let base = "It is only there to be extended, so no roster of classes enters it.";
        class.entry("abstract").or_insert(about(base, any("boolean")));
        let mut definitions = Keys::from_iter([
            ("character".into(), table(character)),
            ("class".into(), definition(table(class))),
            ("item".into(), definition(table(item))),
        ]);

        let mut top = top_keys(generator);
        top.insert("class".into(), about("Kinds of fighter, by name.", named(refer("class"))));
        top.insert("item".into(), about("Things to carry, by name.", named(refer("item"))));
        for section in self.sections() {
            let mut own = adapted((section.schema)(generator));
            if let Some(Value::Object(keys)) = own.get_mut("properties").filter(|_| section.lends) {
                for (key, lent) in components(self, generator, true) {
                    keys.entry(key).or_insert(lent);
                }
            }
            if let Some(Value::Object(keys)) =
                own.get_mut("properties").filter(|_| section.attack_keys.is_some())
            {
                let theirs = self.mechanics().iter().filter(|mechanic| mechanic.on_attacks);
                for mechanic in theirs.filter(|mechanic| !mechanic.key.starts_with('#')) {
                    keys.insert(mechanic.key.into(), adapted((mechanic.schema)(generator)));
                }
            }
            let tables =
                if section.single { refer(section.name) } else { named(refer(section.name)) };
            top.insert(section.name.into(), about(description(&own), tables));
            definitions.insert(section.name.into(), definition(own));
        }
        for (name, shared) in generator.take_definitions(false) {
            definitions.insert(name, adapted(shared.try_into().unwrap_or_default()));
        }
        schemars::json_schema!({
            "$schema": generator.settings().meta_schema,
            "title": "tiltyard scenario",
            "description": "A scenario, or a file of definitions for `include` and `--rules`.",
            "type": "object",
            "properties": top,
            "additionalProperties": false,
            "$defs": definitions,
        })
    }
}

/// Each component's key, and its description.
pub(super) fn descriptions(rules: &Rules) -> impl Iterator<Item = (String, String)> {
    let generator = &mut SchemaGenerator::default();
    let mut all = components(rules, generator, false);
    all.extend(components(rules, generator, true));
    all.into_iter().map(|(key, schema)| (key, description(&schema).to_owned()))
}

/// The components of an item, or else of a fighter. `false` removes any of them.
fn components(rules: &Rules, generator: &mut SchemaGenerator, on_item: bool) -> Keys {
    let stats = "Numbers for formulas to read, by name. An item's add to its carrier's.";
    let mut all = keys([("stats", stats, named(formula()))]);
    if !on_item {
        all.extend(keys([
            ("health", "The health that it starts with, and can heal to.", formula()),
            ("inventory", "The names of the items that it carries.", list(text())),
        ]));
    }
    for mechanic in rules.mechanics() {
        if mechanic.is_allowed(on_item) {
            all.insert(mechanic.key.into(), adapted((mechanic.schema)(generator)));
        }
    }
    let policies: Vec<_> = rules.policies().iter().map(|policy| policy.0).collect();
    if let Some(policy) = all.get_mut("policy").filter(|_| !policies.is_empty()) {
        let text = policy["description"].as_str().unwrap_or_default().trim_end_matches('.');
        let text = format!("{text}: {}.", policies.join(", "));
        *policy = about(&text, json!({ "anyOf": [{ "enum": policies }, policy] }));
    }
    for schema in all.values_mut() {
        let description = schema.as_object_mut().and_then(|own| own.shift_remove("description"));
        let description = description.as_ref().and_then(Value::as_str).unwrap_or_default();
        *schema = about(description, json!({ "anyOf": [schema, off()] }));
    }
    all
}

fn labels() -> Keys {
    keys([
        ("name", "What narration calls it.", text()),
        ("description", "One line about it.", text()),
    ])
}

fn character_keys() -> Keys {
    keys([
        ("id", "What `duels`, metrics and `--set` call it. The default is its name.", text()),
        ("class", "Its class, or a list of them; later ones win.", list(text())),
        ("team", "Its team. Without one, it is a team of its own.", text()),
        ("count", "How many copies there are, each rolled by itself.", formula()),
    ])
}

fn top_keys(generator: &mut SchemaGenerator) -> Keys {
    let place = json!({ "anyOf": [text(), { "type": "integer" }, pair(any("integer"))] });
    let group = table(keys([
        ("count", "How many there are.", formula()),
        ("at", "Where they start on the map.", place.clone()),
    ]));
    let count = json!({ "anyOf": [formula(), place, group, any("array")] });
    let enemies = list(json!({ "anyOf": [text(), named(count)] }));
    let places = json!({ "anyOf": [place, named(place.clone())] });
    let reward = table(keys([
        ("offer", "How many different ones are drawn (1).", formula()),
        ("from", "The names of items, cards and actions.", list(text())),
    ]));
    let rest = list(json!({ "anyOf": [text(), refer("action")] }));
    let who = "The class of each enemy, a table of how many of each class, or `one_of` a list of such tables.";
    let encounter = table(keys([
        ("title", "Its name in reports.", text()),
        ("enemies", who, enemies),
        ("at", "Where its enemies start on the map, or a table of that by class.", places),
        ("repeat", "How many such fights come in a row.", any("integer")),
        ("reward", "After a win, some are offered and one is taken.", reward),
        ("map", "A map of its own, with the keys of `[map]`.", any("object")),
        ("rest", "Actions that each of the party takes afterwards, if it can.", rest),
    ]));
    let expectation = table(keys([
        ("title", "Its name in reports.", text()),
        ("outcome", "The outcome whose share is tested.", text()),
        ("metric", "The metric whose mean is tested.", text()),
        ("between", "The least and the most that pass.", pair(any("number"))),
    ]));
    let kinds = json!({ "enum": ["class", "action", "item", "status", "character", "map"] });
    let rows = table(keys([
        ("file", "A CSV file, a workbook or a JSON file.", text()),
        ("sheet", "Which sheet. The default is the first with a `name` column.", text()),
        ("as", "What each row is (a class), or `map` for a sheet that is a grid.", kinds),
        ("extends", "What each row extends.", list(text())),
        ("name", "The columns that make up a row's name.", list(text())),
        (
            "columns",
            "For a heading, the paths that it stands for, `true` for its own, or `false` for none.",
            named(json!({ "anyOf": [list(text()), { "type": ["boolean", "object"] }] })),
        ),
        ("only", "Whether columns that are not mapped are left alone.", any("boolean")),
        ("where", "A condition on a row's cells, as in \"side == 'red' and cost < 100\".", text()),
    ]));
    let included = json!({ "anyOf": [text(), rows] });
    let mut metric = table(keys([
        ("formula", "What it comes to as a run ends.", formula()),
        ("given", "A condition. Its mean is over only the runs in which that holds.", formula()),
        ("label", "Its name in reports.", text()),
        ("headline", "Whether reports lead with it.", any("boolean")),
    ]));
    metric["required"] = json!(["formula"]);
    let metric = json!({ "anyOf": [formula(), metric] });
    let [mode, order, rounding, recipe] = [
        generator.subschema_for::<Mode>(),
        generator.subschema_for::<TurnOrder>(),
        generator.subschema_for::<Rounding>(),
        generator.subschema_for::<Recipe>(),
    ]
    .map(Schema::to_value);
    keys([
        ("version", "The version of the file format.", json!({ "const": 1 })),
        ("include", "Files to read first, relative to this one: TOML, or tables.", list(included)),
        ("mode", "Which game it is.", mode),
        ("title", "Its name in reports. The default is the file's.", text()),
        ("stats", "Everyone's default stats.", named(formula())),
        (
            "function",
            "Formulas with arguments, as in \"half(x)\" = \"floor(x / 2)\".",
            named(formula()),
        ),
        ("character", "Those who take part.", list(refer("character"))),
        ("metric", "Formulas of your own, worked out as each run ends.", named(metric)),
        ("expect", "Balance tests, for `tiltyard test`.", list(expectation)),
        (
            "duels",
            "Pairs of ids, fought in order.",
            json!({ "type": "array", "items": pair(text()) }),
        ),
        ("round_limit", "A fight still open after this round is a stalemate.", formula()),
        ("turn_order", "Who acts when in a battle.", order),
        ("encounter", "Fights in a row, for a battle's party.", list(encounter)),
        ("monsters", "The classes that survival draws from.", list(text())),
        ("encounter_limit", "How many kills it takes to survive.", formula()),
        ("recipe", "What to brew.", recipe),
        ("chain", "Whether a blow that another blow triggered can trigger more.", any("boolean")),
        ("rounding", "Makes health, damage and healing whole at each stage.", rounding),
        ("active", "How many of each team fight at once. The others wait on a bench.", formula()),
        ("team_limit", "Summonses do not come to a team that has this many standing.", formula()),
        (
            "turn_cost",
            "What a turn takes from a gauge, where `turn_order` is speed (100).",
            any("number"),
        ),
        (
            "ending",
            "Conditions that end a run, each under the name of its outcome.",
            named(formula()),
        ),
        (
            "goal",
            "What a team's best play maximises, if not its chance of winning.",
            named(formula()),
        ),
    ])
}

/// Adds the keys that every definition has.
fn definition(mut schema: Value) -> Value {
    if let Some(Value::Object(own)) = schema.get_mut("properties") {
        own.extend(keys([
            ("extends", "A definition to start from, or a list; later ones win.", list(text())),
            ("description", "One line about it.", text()),
        ]));
        schema["type"] = "object".into();
    }
    schema
}

fn adapted(mut schema: Schema) -> Value {
    derived::adapt(&mut schema);
    schema.to_value()
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

fn about(description: &str, mut schema: Value) -> Value {
    schema["description"] = description.into();
    schema
}

fn keys<const N: usize>(rows: [(&str, &str, Value); N]) -> Keys {
    rows.into_iter().map(|(key, text, schema)| (key.into(), about(text, schema))).collect()
}

fn table(keys: Keys) -> Value {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

/// A table whose keys are the user's to choose.
fn named(value: Value) -> Value {
    json!({ "type": "object", "additionalProperties": value })
}

/// A list, or the lone value that stands for a list of one.
fn list(item: Value) -> Value {
    json!({ "anyOf": [{ "type": "array", "items": item }, item] })
}

fn pair(item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": 2, "maxItems": 2 })
}

fn refer(definition: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{definition}") })
}

fn any(json_type: &str) -> Value {
    json!({ "type": json_type })
}

fn text() -> Value {
    any("string")
}

fn formula() -> Value {
    SchemaGenerator::default().subschema_for::<Formula>().to_value()
}

fn off() -> Value {
    json!({ "const": false })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::compile::{CHARACTER_KEYS, CLASS_KEYS, ITEM_KEYS};
    use super::super::keys::KEYS;
    use super::*;

    #[test]
    fn it_has_exactly_the_keys_that_the_loader_reads_itself() {
        let rules = Rules::bare();
        let schema = rules.schema();
        let character_keys = [&CHARACTER_KEYS[..], &["incomplete"]].concat();
        for (table, expected) in [
            ("", [&KEYS.map(|key| key.0)[..], &["class", "item", "function"]]),
            ("/$defs/class", [&CLASS_KEYS, &["extends", "abstract", "incomplete"]]),
            ("/$defs/item", [&ITEM_KEYS, &["extends"]]),
            ("/$defs/character", [&CLASS_KEYS, &character_keys]),
        ] {
            let keys = schema.pointer(&format!("{table}/properties")).unwrap().as_object().unwrap();
            let own = keys.keys().map(String::as_str).filter(|key| rules.find(key).is_none());
            assert_eq!(BTreeSet::from_iter(own), BTreeSet::from_iter(expected.concat()), "{table}");
        }
    }
}
