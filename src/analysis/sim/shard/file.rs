//! A shard as a stored file: JSON, with a version and a checksum.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Shard, Whole};
use crate::analysis::sim::Totals;
use crate::base::{Diagnostic, Name, Result, Source, sorted_by_key, stable_hash};
use crate::request::MOST_TRIALS;

/// Any change to the fields of [`Stored`], or of the totals in it, needs a new version, except for
/// a new field that may be missing.
const VERSION: u64 = 1;

/// Room for the tallies of the largest battle.
const LIMIT: u64 = 256 << 20;

/// A shard's fields in its file. `Shard` has no serde of its own, which would skip the checks.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Shard")]
struct Stored {
    #[serde(rename = "shard")]
    number: u64,
    #[serde(rename = "of")]
    whole: Whole,
    partial: bool,
    replay: Option<Name>,
    totals: Totals,
    #[serde(skip)]
    origin: Option<String>,
}

impl Shard {
    /// The shard as `sim --shard` prints it.
    pub fn to_json(&self) -> String {
        let mut file = json!({ "version": VERSION });
        let fields = Stored::serialize(self, serde_json::value::Serializer);
        if let (Value::Object(file), Ok(Value::Object(fields))) = (&mut file, fields) {
            file.extend(fields);
        }
        file["checksum"] = checksum(&file).into();
        format!("{file}\n")
    }

    /// Reads a shard's file, and checks that it is intact.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let source = Source::open(path.as_ref(), LIMIT)?;
        Self::from_json(&source.name, &source.text)
    }

    /// Reads a shard, and checks that it is intact. Errors call it `name`.
    pub fn from_json(name: &str, json: &str) -> Result<Self> {
        let damaged = |why: String| {
            Diagnostic::error(format!("`{name}` is damaged: {why}"))
                .hint("copy it again, or run that shard again")
        };
        let stranger = || {
            Diagnostic::error(format!("`{name}` is not a shard"))
                .hint("a shard is what `sim --shard I/N` prints")
        };
        let mut file: Value = serde_json::from_str(json).map_err(|error| match json.trim() {
            "" => damaged("it is empty".into()),
            _ if error.is_eof() => damaged("it is cut short".into()),
            _ if !json.contains("\"shard\"") => stranger(),
            _ => damaged(format!("it is not JSON ({error})")),
        })?;
        if file.get("shard").is_none() && file.get("checksum").is_none() {
            return Err(stranger().into());
        }
        if let Some(version) = file["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(Diagnostic::error(format!("`{name}` is a shard of version {version}"))
                .hint(format!("this release reads version {VERSION}; use a later tiltyard"))
                .into());
        }
        let stated = file.as_object_mut().and_then(|file| file.shift_remove("checksum"));
        if stated != Some(checksum(&file).into()) {
            return Err(damaged("its checksum does not match".into()).into());
        }
        let shard = Stored::deserialize(&file).map_err(|error| damaged(error.to_string()))?;
        if !shard.adds_up() {
            return Err(damaged("its counts do not add up".into()).into());
        }
        Ok(Self { origin: Some(name.into()), ..shard })
    }

    /// A checksum only shows accidents, since anyone can work out a new one.
    fn adds_up(&self) -> bool {
        let (Ok(own), totals) = (self.whole.trials_of(self.number), &self.totals) else {
            return false;
        };
        let trials = u128::from(totals.trials);
        let outcomes: u128 = totals.outcomes.iter().map(|one| u128::from(one.count)).sum();
        let lengths: u128 = totals.lengths.values().copied().map(u128::from).sum();
        (1..=MOST_TRIALS).contains(&self.whole.trials)
            && (self.partial || totals.trials == own.end - own.start)
            && outcomes == trials
            && totals.metrics.iter().all(|(name, sums)| {
                let has_given = totals.captions.get(name).is_some_and(|it| it.given.is_some());
                sums.runs() == totals.trials && (has_given || sums.count() == totals.trials)
            })
            && totals.histograms.iter().all(|histogram| {
                totals
                    .metrics
                    .get(histogram.metric)
                    .is_some_and(|it| histogram.adds_up_to(it.1.count()))
            })
            && (lengths == trials || totals.lengths.is_empty())
            && totals.lengths.keys().all(|&length| length <= MOST_TRIALS)
    }
}

fn checksum(file: &Value) -> String {
    format!("{:016x}", digest(0, file))
}

/// A hash of the values and not of their layout, so that a shard can pass through any JSON tool.
fn digest(hash: u64, value: &Value) -> u64 {
    match value {
        Value::Array(items) => stable_hash(items.iter().fold(stable_hash(hash, "["), digest), "]"),
        Value::Object(fields) => {
            let fields = sorted_by_key(fields, |(key, _)| *key);
            let field = |hash, (key, value): (&String, _)| digest(stable_hash(hash, key), value);
            stable_hash(fields.into_iter().fold(stable_hash(hash, "{"), field), "}")
        }
        Value::String(text) => stable_hash(stable_hash(hash, "\""), text),
        // Rust prints 4.0 as 4, and some tools rewrite it so.
        _ => match value.as_f64().filter(|_| value.is_f64()) {
            Some(number) => stable_hash(hash, &number.to_string()),
            None => stable_hash(hash, &value.to_string()),
        },
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    /// The JSON pointer of every value in `value`.
    fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
        let items = value.as_array().into_iter().flatten().enumerate();
        let fields = value.as_object().into_iter().flatten();
        items.for_each(|(at, item)| pointers(item, format!("{path}/{at}"), all));
        fields.for_each(|(key, field)| pointers(field, format!("{path}/{key}"), all));
        all.push(path);
    }

    #[test]
    fn no_edit_causes_a_panic_even_under_a_fresh_checksum() {
        let scenario = Scenario::open("dungeon").unwrap();
        let [first, second] = [1, 2].map(|at| scenario.sim().trials(9).run_shard(at, 2).unwrap());
        let mut file: Value = serde_json::from_str(&first.to_json()).unwrap();
        file.as_object_mut().unwrap().shift_remove("checksum");
        let mut places = Vec::new();
        pointers(&file, String::new(), &mut places);
        places.pop();

        let (most, least) = (i128::MAX.to_string(), i128::MIN.to_string());
        let longest = json!({ u64::MAX.to_string(): 4 });
        let values = json!([0, u64::MAX, -1e308, most, least, [], null, longest]);
        let (mut merged, mut refused) = (0, 0);
        for place in &places {
            for value in values.as_array().unwrap() {
                let mut edited = file.clone();
                *edited.pointer_mut(place).unwrap() = value.clone();
                edited["checksum"] = checksum(&edited).into();
                let shard = Shard::from_json("edited", &edited.to_string());
                match shard.and_then(|shard| Shard::merge(&[shard, second.clone()])) {
                    Ok(result) => merged += serde_json::to_string(&result).unwrap().len().min(1),
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(merged > 100 && refused > 100, "{merged} merged, {refused} refused");
    }
}
