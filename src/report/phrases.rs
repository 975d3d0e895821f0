//! Words that several results use.

use indexmap::IndexMap;

use super::document::{path_words, value_words};
use super::quantity::Quantity;
use super::shell::quote;
use crate::analysis::Setting;
use crate::base::{Name, grouped};
use crate::scenario::{Caption, Captions, LeftOut};

/// The first few of some names: `a, b and 7 more`.
pub(super) fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 8;
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(MOST).map(|name| name.to_string()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {} more", first.join(", "), grouped(more as u64)),
    }
}

/// Two names or more, as the subject of a sentence: `a, b and c`.
pub(super) fn all_of(names: Vec<String>) -> String {
    match names.split_last() {
        Some((last, others)) if others.len() < 8 => format!("{} and {last}", some_of(others)),
        _ => some_of(names),
    }
}

/// The classes that did not enter, each with its reason.
pub(super) fn left_out(classes: &[LeftOut]) -> Option<String> {
    let all = some_of(classes.iter().map(|class| format!("{} ({})", class.name, class.reason)));
    (!classes.is_empty()).then(|| format!("Left out: {all}."))
}

/// The remark on a row that has anyone `incomplete` in it.
pub(super) const INCOMPLETE: &str = "incomplete";

/// Who is `incomplete`, and if there is room, what each lacks.
pub(super) fn incomplete<'n>(
    all: impl IntoIterator<Item = (&'n Name, &'n Name)>,
) -> Option<String> {
    let all: IndexMap<_, _> = all.into_iter().collect();
    let each = all.iter().map(|(name, lack)| format!("{name} (lacks {lack})"));
    let names = if all.len() <= 3 { some_of(each) } else { some_of(all.keys()) };
    (!all.is_empty())
        .then(|| format!("Incomplete, and so perhaps stronger than this shows: {names}."))
}

/// A sentence on each metric that has a `given`. `place` is where one that has no mean lacks it.
pub(super) fn givens(
    captions: &Captions,
    has_mean: impl Fn(&Name) -> bool,
    place: &str,
) -> Vec<String> {
    let sentence = |(name, caption): (&Name, &Caption)| {
        let (metric, given) = (Quantity::metric(name, captions).mention(), caption.given.as_ref()?);
        Some(match has_mean(name) {
            true => format!("{metric} counts only the runs in which `{given}` holds."),
            false => format!("{metric} has no mean{place}, since `{given}` never held."),
        })
    };
    captions.iter().filter_map(sentence).collect()
}

/// `ogre health = 800, ogre melee = 200`.
pub(super) fn described<'s>(settings: impl IntoIterator<Item = (&'s Name, &'s Setting)>) -> String {
    let each = |(path, to): (&Name, &Setting)| {
        format!("{} = {}", path_words(path.as_str()), value_words(to.as_str()))
    };
    settings.into_iter().map(each).collect::<Vec<_>>().join(", ")
}

/// The flag that gives a path a value.
pub(super) fn set_flag((path, value): (&str, &str)) -> String {
    format!("--set {}", quote(format!("{path}={value}")))
}
