//! The reference has each key of the schema exactly once, and no other.
//!
//! A key is compared as its whole path, such as `item.guard.chance`. The page gives that in two
//! parts. The first cell of a row, in a table headed `Key`, has the key. What the key goes in is in
//! the row's column `In`, or else in the line above the table, as in "In `[item.NAME]`:". A table
//! with neither is about the top level.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::tiltyard;

const REFERENCE: &str = include_str!("../../docs/reference.md");

/// The path of every key that a scenario can have.
fn keys_in_schema() -> BTreeSet<String> {
    let schema = tiltyard(&["schema"]).json();
    let mut keys = BTreeSet::new();
    gather(&schema, &schema, &[], &mut keys);
    keys
}

fn gather(schema: &Value, part: &Value, path: &[&str], keys: &mut BTreeSet<String>) {
    for (key, value) in part["properties"].as_object().into_iter().flatten() {
        let path = [path, &[key.as_str()]].concat();
        keys.insert(path.join("."));
        gather(schema, value, &path, keys);
    }
    // A definition's keys count under its own table, and not again wherever one can be written out.
    let reference = part["$ref"].as_str().filter(|_| path.len() == 1);
    let definition = reference.and_then(|to| schema.pointer(to.trim_start_matches('#')));
    let forms = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|word| part[word].as_array());
    let entries = ["items", "additionalProperties"].into_iter().filter_map(|word| part.get(word));
    for inner in forms.flatten().chain(entries).chain(definition) {
        gather(schema, inner, path, keys);
    }
}

/// What stands between backticks, with a table's header such as `[class.NAME]` cut to its key.
fn quoted(text: &str) -> Vec<&str> {
    let spans = text.split('`').skip(1).step_by(2);
    spans.map(|span| span.trim_matches(['[', ']']).trim_end_matches(".NAME")).collect()
}

/// The path of each key that the page's tables explain, as often as they do.
fn keys_in(page: &str) -> Vec<String> {
    let paragraphs: Vec<_> = page.split("\n\n").collect();
    let mut keys = Vec::new();
    for (above, table) in paragraphs.iter().zip(&paragraphs[1..]) {
        if !table.starts_with("| Key |") {
            continue;
        }
        let is_caption = above.starts_with("In `") || above.starts_with("Only in `");
        let caption = if is_caption { above } else { "" };
        for row in table.lines().skip(2) {
            let cells: Vec<_> = row.split('|').collect();
            let owners = quoted(if table.starts_with("| Key | In |") { cells[2] } else { caption });
            for key in quoted(cells[1]) {
                if owners.is_empty() {
                    keys.push(key.to_owned());
                }
                keys.extend(owners.iter().map(|owner| format!("{owner}.{key}")));
            }
        }
    }
    keys
}

fn faults_of(page: &str) -> Vec<String> {
    let (known, mut seen, mut faults) = (keys_in_schema(), BTreeSet::new(), Vec::new());
    for key in keys_in(&page.replace("\r\n", "\n")) {
        if !known.contains(&key) {
            faults.push(format!("{key} is not in the schema"));
        } else if !seen.insert(key.clone()) {
            faults.push(format!("{key} stands twice"));
        }
    }
    faults.extend(known.difference(&seen).map(|key| format!("{key} is missing")));
    faults
}

#[test]
fn each_key_of_the_schema_stands_once_in_the_reference() {
    let faults = faults_of(REFERENCE);
    assert!(faults.is_empty(), "in docs/reference.md:\n{}", faults.join("\n"));
}

#[test]
fn a_key_that_is_missing_doubled_or_unknown_is_caught() {
    let with_symbol_as = |key: &str| faults_of(&REFERENCE.replace("| `symbol` |", key));
    let missing = "terrain.symbol is missing";
    assert_eq!(with_symbol_as("| symbol |"), [missing]);
    assert_eq!(with_symbol_as("| `cost` |"), ["terrain.cost stands twice", missing]);
    assert_eq!(with_symbol_as("| `sign` |"), ["terrain.sign is not in the schema", missing]);
}
