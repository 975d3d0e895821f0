//! Monsters in the JSON form of 5e-bits' database, as classes on the library `d20`.
//!
//! Numbers come from the data's fields. Its prose is read only to choose among those, and to notice
//! what they leave out.

mod class;
mod deed;
mod form;
mod repertoire;

use std::sync::Arc;

use foldhash::HashSet;

use self::form::Monster;
use super::Imported;
use crate::base::{Diagnostic, Result, Source, fold};

const HEADING: &str = "\
# Monsters, as `tiltyard import srd` wrote them. They remain under the licence of their data.
# Each takes the first of its actions that it can, and the most harmful are listed first.
include = [\"d20\"]
";

/// Each part of a multiattack is looked for among all the actions.
const MOST_PARTS: usize = 200;

const FORM: &str = "it should be a list of monsters, as in `5e-SRD-Monsters.json` from 5e-bits";

pub(super) fn import(source: &Arc<Source>) -> Result<Imported> {
    let mut imported = Imported { toml: HEADING.into(), classes: Vec::new() };
    let mut names = HashSet::default();
    for (at, monster) in (1..).zip(read(source)?) {
        let refuse = |what: String, hint| {
            Err(Diagnostic::error(format!("monster {at} of `{}` {what}", source.name)).hint(hint))
        };
        if monster.name.trim().is_empty() {
            refuse("has an empty `name`".into(), "give it one")?;
        } else if monster.bulk() > MOST_PARTS {
            let what = format!("has more than the limit of {MOST_PARTS} actions and parts of them");
            refuse(what, "give it fewer")?;
        } else if !names.insert(fold(monster.name.trim())) {
            refuse(format!("is a second `{}`", monster.name), "rename it, or remove it")?;
        }
        let (toml, class) = class::write(&monster);
        imported.toml += &toml;
        imported.classes.push(class);
    }
    if imported.classes.is_empty() {
        let problem = Diagnostic::error(format!("`{}` has no monsters", source.name));
        return Err(problem.hint(FORM).into());
    }
    Ok(imported)
}

/// A list of monsters, or one by itself.
fn read(source: &Arc<Source>) -> Result<Vec<Monster>, Diagnostic> {
    let text = &source.text;
    let monsters = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text).map(|monster| vec![monster]),
        false => serde_json::from_str(text),
    };
    monsters.map_err(|error| {
        let (why, at) = source.json_fault(&error);
        let (problem, hint) = match () {
            _ if text.trim().is_empty() => ("is empty".into(), FORM),
            _ if error.is_eof() => ("is cut short".into(), "copy it again"),
            _ if error.is_syntax() => (format!("is not JSON: {why:.200}"), FORM),
            _ => (format!("is not in the form that `srd` reads: {why:.200}"), FORM),
        };
        source.span(at..at).error(format!("`{}` {problem}", source.name)).hint(hint)
    })
}
