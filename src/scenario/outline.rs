//! Where a path leads among the keys of a class, an action or the like, as the schema tells.

use serde_json::Value;

use super::columns::Holds;
use crate::compile::Rules;

/// The keys that some rules have in use.
pub(super) struct Outline {
    definitions: Value,
    /// The keys of mechanics that need something which no file has.
    dormant: Vec<&'static str>,
}

/// What a path goes through, and ends at.
pub(super) struct Route {
    /// The places of those steps that name an entry of a list.
    pub entries: Vec<usize>,
    pub holds: Holds,
}

impl Outline {
    pub fn of(rules: &Rules) -> Self {
        let keys = rules.mechanics().iter().map(|mechanic| mechanic.key);
        let dormant = keys.filter(|key| rules.awake().all(|it| it.key != *key)).collect();
        Self { definitions: rules.schema().to_value()["$defs"].take(), dormant }
    }

    /// The keys of a `kind`, such as `"action"`.
    pub fn keys(&self, kind: &str) -> impl Iterator<Item = &str> {
        let all = self.definitions[kind]["properties"].as_object().into_iter().flatten();
        all.map(|(key, _)| key.as_str()).filter(|key| !self.dormant.contains(key))
    }

    pub fn route(&self, kind: &str, steps: &[&str]) -> Option<Route> {
        self.keys(kind).find(|key| steps.first() == Some(key))?;
        self.follow(&self.definitions[kind], steps, 0)
    }

    /// A step is a key if the rest of the path bears that out, so an action can be called `heal`.
    fn follow(&self, schema: &Value, steps: &[&str], at: usize) -> Option<Route> {
        let forms = self.forms(schema);
        let Some(&step) = steps.get(at) else {
            return Some(Route { entries: Vec::new(), holds: holds(&forms) });
        };
        let as_key = |form: &&Value| {
            let any = form.get("additionalProperties").filter(|it| it.is_object());
            self.follow(form["properties"].get(step).or(any)?, steps, at + 1)
        };
        let as_entry = |form: &&Value| {
            let items = self.forms(form.get("items").filter(|_| at + 1 < steps.len())?);
            let named = items.into_iter().find(|it| it["properties"].get("extends").is_some())?;
            let mut route = self.follow(named, steps, at + 1)?;
            route.entries.push(at);
            Some(route)
        };
        forms.iter().find_map(as_key).or_else(|| forms.iter().find_map(as_entry))
    }

    /// Each way in which a value can be written.
    fn forms<'s>(&'s self, schema: &'s Value) -> Vec<&'s Value> {
        let (mut forms, mut next) = (vec![schema], 0);
        while let Some(&form) = forms.get(next) {
            let shared = form["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/"));
            let choices = ["anyOf", "oneOf"].into_iter().filter_map(|key| form[key].as_array());
            for inner in choices.flatten().chain(shared.map(|name| &self.definitions[name])) {
                // A mechanic's type may be one of its own forms.
                if !forms.iter().any(|known| std::ptr::eq(*known, inner)) {
                    forms.push(inner);
                }
            }
            next += 1;
        }
        forms
    }
}

fn holds(forms: &[&Value]) -> Holds {
    let can_be = |wanted: &str| {
        forms.iter().map(|form| &form["type"]).any(|types| {
            types == wanted || types.as_array().is_some_and(|all| all.iter().any(|it| it == wanted))
        })
    };
    if can_be("array") {
        Holds::List
    } else if can_be("number") {
        Holds::Formula
    } else if can_be("string") && !can_be("object") && !can_be("integer") {
        Holds::Text
    } else {
        Holds::Other
    }
}
