//! When an output keeps the promise of its pin.

use serde_json::Value;

/// Fields that tell how a result was reached, are prose, or name the release.
const FREE: &[&str] = &["states", "unresolved", "probes", "description", "release", "checksum"];

/// How far exact odds may move, since a solver may add them up in another order.
const ROUNDING: f64 = 1e-9;

/// A result without its free fields.
pub fn promised(result: Value) -> Value {
    match result {
        Value::Array(entries) => entries.into_iter().map(promised).collect(),
        Value::Object(fields) => (fields.into_iter())
            .filter(|(key, _)| !FREE.contains(&key.as_str()))
            .map(|(key, field)| (key, promised(field)))
            .collect(),
        plain => plain,
    }
}

/// Whether `found` has all that `pinned` has. It may add fields, and entries anywhere in a list.
/// Numbers must be the same unless they are `solved`, or inside an object with `"exact": true`.
pub fn json(pinned: &Value, found: &Value, solved: bool) -> Result<(), String> {
    let same = match (pinned, found) {
        (Value::Object(fields), Value::Object(others)) => {
            let solved = solved || pinned["exact"] == true;
            return fields.iter().try_for_each(|(key, field)| {
                let other = others.get(key).ok_or_else(|| format!(".{key} is missing"))?;
                json(field, other, solved).map_err(|why| format!(".{key}{why}"))
            });
        }
        (Value::Array(entries), Value::Array(others)) => return list(entries, others, solved),
        (Value::Number(number), Value::Number(other)) if solved => {
            let [number, other] = [number, other].map(|it| it.as_f64().unwrap());
            (number - other).abs() <= ROUNDING * number.abs().max(1.0)
        }
        _ => pinned == found,
    };
    if same { Ok(()) } else { Err(format!(" is {found}, not {pinned}")) }
}

fn list(pinned: &[Value], mut found: &[Value], solved: bool) -> Result<(), String> {
    for (index, entry) in pinned.iter().enumerate() {
        let Some(at) = found.iter().position(|other| json(entry, other, solved).is_ok()) else {
            let namesake = found.iter().find(|other| other["name"] == entry["name"]);
            let why = namesake.and_then(|other| json(entry, other, solved).err());
            return Err(format!("[{index}]{}", why.unwrap_or(format!(" is missing: {entry}"))));
        };
        found = &found[at + 1..];
    }
    Ok(())
}

/// Whether `found` has the same lines, up to a line `…`.
pub fn text(pinned: &str, found: &str) -> Result<(), String> {
    let (mut pinned, mut found) = (pinned.lines(), found.trim_end().lines());
    for number in 1.. {
        match (pinned.next(), found.next()) {
            (Some("…"), _) | (None, None) => break,
            (line, other) if line == other => {}
            (line, other) => return Err(format!("line {number} is {other:?}, not {line:?}")),
        }
    }
    Ok(())
}

mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn additions_are_allowed_and_nothing_else_is() {
        let pinned = json!({ "list": [{ "name": "a", "p": 0.5 }, { "name": "b" }] });
        let keeps = |list| json(&pinned, &json!({ "list": list, "new": 1 }), false);
        let (a, b) = (json!({ "name": "a", "p": 0.5, "new": 1 }), json!({ "name": "b" }));
        assert_eq!(keeps(json!([{ "name": "c" }, a, b])), Ok(()));
        assert!(keeps(json!([b, a])).is_err() && keeps(json!([a])).is_err());
        assert_eq!(keeps(json!([{ "name": "a" }, b])), Err(".list[0].p is missing".into()));
        assert!(keeps(json!([{ "name": "a", "p": 0.500_000_000_001 }, b])).is_err());
    }

    #[test]
    fn exact_odds_may_move_by_rounding_alone() {
        let result = |p| json!({ "exact": true, "points": [{ "p": p }] });
        assert!(json(&result(0.5), &result(0.5 + 1e-10), false).is_ok());
        assert!(json(&result(0.5), &result(0.5 + 1e-8), false).is_err());
    }

    #[test]
    fn text_can_neither_grow_nor_shrink_before_an_ellipsis() {
        let kept = ["a\nb\n", "a\n", "a\nb\nc\n", "a\nB\n"].map(|it| text("a\nb", it).is_ok());
        assert_eq!(kept, [true, false, false, false]);
        assert!(text("a\n…", "a\nb\nc").is_ok() && text("a\n…", "b").is_err());
    }
}
