//! Users' text: shown as text, and matched forgivingly.

use std::cmp::Reverse;
use std::fmt::{self, Write};
use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A name that a user wrote. It prints with control characters escaped, so that it cannot steer
/// a terminal; [`as_str`](Self::as_str) and JSON have it as written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)
)]
#[serde(transparent)]
pub struct Name(Arc<str>);

impl Name {
    /// The name exactly as written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// So that a map of names can be asked with a `&str`.
impl std::borrow::Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Plain(&self.0).fmt(f)
    }
}

/// Prints text with everything that could steer a terminal escaped.
pub(crate) struct Plain<'a>(pub &'a str);

/// Control characters, and the overrides that make a line read backwards.
pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(steers_terminal) {
            return f.pad(self.0);
        }
        self.0.chars().try_for_each(|c| {
            if steers_terminal(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}

/// The form in which names are compared: in lower case, with accents composed, and with one plain
/// space between words.
pub(crate) fn fold(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    if lower.bytes().all(|byte| byte.is_ascii_graphic()) {
        return lower;
    }
    let seen: String = lower.nfc().filter(|c| !matches!(c, '\u{200b}' | '\u{feff}')).collect();
    seen.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether two names that [`fold`] alike differ in how their accents or spaces are encoded.
pub(crate) fn is_reencoded(a: &Name, b: &Name) -> bool {
    a.0.trim().to_lowercase() != b.0.trim().to_lowercase()
}

/// Whether two spellings mean the same choice: `Round Robin` is `round-robin`.
pub(crate) fn same_choice(a: &str, b: &str) -> bool {
    let plain = |text: &str| fold(text).replace(['_', '-'], " ");
    plain(a) == plain(b)
}

/// The most names that a hint looks through.
const MOST_COMPARED: usize = 10_000;

/// The known name that `wrong` is most likely a slip for.
pub(crate) fn nearest<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and the start of a long name tells enough.
    let start = |name: &str| fold(&name[..name.floor_char_boundary(60)]);
    let wrong = start(wrong);
    let slips = shortlist(&wrong, known).into_iter().filter_map(|name| {
        let known = start(name);
        let edits = strsim::osa_distance(&wrong, &known);
        let length = wrong.chars().count().max(known.chars().count());
        let is_shortened =
            2 * edits <= length && (shortens(&wrong, &known) || shortens(&known, &wrong));
        (3 * edits <= length || is_shortened).then_some((1_000 * edits / length.max(1), name))
    });
    slips.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// Whether `short` is `long` with letters left out after the first, as `dmg` is `damage`.
fn shortens(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.chars().next() == long.chars().next() && short.chars().all(|c| letters.any(|it| it == c))
}

/// Of very many names, those that share the most with `wrong` at their two ends. This keeps a file
/// with thousands of slips among thousands of names quick to check.
fn shortlist<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const FEW: usize = 100;
    let known: Vec<&str> = known.into_iter().take(MOST_COMPARED).collect();
    if known.len() <= FEW {
        return known;
    }
    let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let shared = |name: &str| {
        wrong.bytes().zip(name.bytes()).take_while(same).count()
            + wrong.bytes().rev().zip(name.bytes().rev()).take_while(same).count()
    };
    let mut scored: Vec<_> =
        known.iter().zip(0..).map(|(name, at)| (Reverse(shared(name)), at)).collect();
    scored.select_nth_unstable(FEW / 4).0.iter().map(|&(_, at): &(_, usize)| known[at]).collect()
}

/// What to tell someone who wrote `wrong`: the nearest known name, or else some of them.
pub(crate) fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let known: Vec<&str> = known.into_iter().take(MOST_COMPARED).collect();
    if let Some(name) = nearest(wrong, known.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    if known.is_empty() {
        return "none is defined".into();
    }
    let listed: Vec<String> = known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    format!("expected one of {}{more}", listed.join(", "))
}

/// A count with its thousands set apart: `1,000,000`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Folds `text` into a hash that is the same on every platform and in every release (FNV-1a).
pub(crate) fn stable_hash(hash: u64, text: &str) -> u64 {
    let bytes = text.bytes().chain([0xff]);
    bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The number that text is, unless that is infinite or no number.
pub(crate) fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Users' text as a cell that a spreadsheet will not take for a formula, even one that starts a new
/// cell at each `;` or reads `＝` as `=`.
pub(crate) fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let first = part.nfkc().find(|&c| !c.is_whitespace() && c != '"');
        let guard = if matches!(first, Some('=' | '+' | '-' | '@')) { "'" } else { "" };
        format!("{guard}{}", Plain(part))
    };
    text.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_print_without_escape_sequences_but_keep_their_script() {
        assert_eq!(Name::from("a\u{1b}[2J\nb").to_string(), "a\\u{1b}[2J\\nb");
        assert_eq!(Name::from("Zoë 武士").to_string(), "Zoë 武士");
    }

    #[test]
    fn a_slip_gets_the_nearest_name_and_a_stranger_gets_the_list() {
        assert_eq!(suggest("Wizzard", ["thief", "wizard"]), "did you mean `wizard`?");
        assert_eq!(suggest("monk", ["thief", "wizard"]), "expected one of `thief`, `wizard`");
        assert_eq!(nearest("dmg", ["damage", "drag"]), Some("damage"));
        assert_eq!(nearest("team", ["tell"]), None);
        let many: Vec<String> = (0..500).map(|at| format!("goblin{at}")).collect();
        assert_eq!(nearest("gobiln321", many.iter().map(String::as_str)), Some("goblin321"));
    }
}
