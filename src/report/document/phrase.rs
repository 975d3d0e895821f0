//! A sentence or a cell, which a terminal shows as it is typed, and a page in a designer's words.

use std::fmt::Display;
use std::ops::Add;

use crate::analysis::Verdict;
use crate::base::Plain;

/// Whatever can be displayed makes one, and `+` joins them. None can steer a terminal.
#[derive(Clone)]
pub(crate) struct Phrase {
    pub spans: Vec<(Tone, String)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    /// As `--set` takes it.
    Path,
    /// As TOML has it.
    Value,
    Verdict(Verdict),
}

impl Phrase {
    pub fn new(tone: Tone, text: impl Display) -> Self {
        Self { spans: vec![(tone, Plain(&text.to_string()).to_string())] }
    }

    pub fn strong(text: impl Display) -> Self {
        Self::new(Tone::Strong, text)
    }

    pub fn faint(text: impl Display) -> Self {
        Self::new(Tone::Faint, text)
    }

    /// A test runner's word for it, padded to `width`.
    pub fn verdict(verdict: Verdict, width: usize) -> Self {
        let word = match verdict {
            Verdict::Passed => "ok",
            Verdict::Borderline => "close",
            Verdict::Failed => "FAILED",
        };
        Self::new(Tone::Verdict(verdict), format_args!("{word:width$}"))
    }

    pub fn as_typed(&self) -> String {
        self.spans.iter().map(|(_, text)| text.as_str()).collect()
    }

    pub fn in_words(&self) -> String {
        let words = self.spans.iter().map(|(tone, text)| match tone {
            Tone::Path => path_words(text),
            Tone::Value => value_words(text),
            Tone::Verdict(Verdict::Failed) => "Failed".into(),
            Tone::Verdict(_) => "Passed".into(),
            Tone::Plain | Tone::Strong | Tone::Faint => text.clone(),
        });
        words.collect()
    }

    /// In words, and no longer than a name may be.
    pub fn briefly(&self) -> String {
        short(self.in_words())
    }
}

impl<T: Display> From<T> for Phrase {
    fn from(text: T) -> Self {
        Self::new(Tone::Plain, text)
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.spans.extend(more.into().spans);
        self
    }
}

/// A name, cut to a length that leaves room for the rest of the page.
pub(crate) fn short(name: impl Display) -> String {
    clip(&name.to_string(), 60)
}

/// Cuts near the end but not at it, since that is where copies of a character have their numbers.
pub(crate) fn clip(text: &str, most: usize) -> String {
    const KEPT: usize = 6;
    if text.chars().nth(most).is_none() {
        return Plain(text).to_string();
    }
    let start: String = text.chars().take(most - KEPT - 1).collect();
    let end = text.char_indices().nth_back(KEPT - 1).map_or("", |(at, _)| &text[at..]);
    format!("{}…{}", Plain(&start), Plain(end))
}

/// `class.ogre.stats.rage_limit` as `ogre rage limit`, and `class.*.health` as `health of every class`.
pub(crate) fn path_words(path: &str) -> String {
    /// Tables that only hold other keys.
    const HOLDERS: [&str; 3] = ["stats", "actions", "formulas"];
    let mut quoted = false;
    let keys = path.split(|c| {
        quoted ^= c == '"';
        c == '.' && !quoted
    });
    let keys: Vec<_> = keys.map(|key| key.trim().trim_matches(['"', '\''])).collect();
    let words = |keys: &[&str]| {
        let is_telling =
            |(at, key): &(usize, &&str)| at + 1 == keys.len() || !HOLDERS.contains(key);
        let telling = keys.iter().enumerate().filter(is_telling);
        let word =
            |(_, key): (_, &&str)| if *key == "*" { "all".into() } else { key.replace('_', " ") };
        telling.map(word).collect::<Vec<String>>().join(" ")
    };
    short(match &keys[..] {
        [kind, "*", rest @ ..] if !rest.is_empty() => format!("{} of every {kind}", words(rest)),
        // A name tells what it is, and a position in a list does not.
        ["class" | "character" | "item" | "action" | "status", name, rest @ ..]
            if !rest.is_empty() && name.parse::<usize>().is_err() =>
        {
            format!("{} {}", name.replace('_', " "), words(rest))
        }
        all => words(all),
    })
}

/// `["sword", "shield"]` as `sword, shield`.
pub(crate) fn value_words(setting: &str) -> String {
    fn words(value: &toml::Value) -> String {
        match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Array(items) if items.is_empty() => "none".into(),
            toml::Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
    match setting.parse() {
        Ok(value @ (toml::Value::String(_) | toml::Value::Array(_))) => short(words(&value)),
        _ => short(setting),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_what_only_the_file_needs() {
        for (path, words) in [
            ("class.ogre.health", "ogre health"),
            ("character.\"Dr. No\".stats.max_mana", "Dr. No max mana"),
            ("class.mage.actions.fire_bolt.damage", "mage fire bolt damage"),
            ("class.*.health", "health of every class"),
            ("character.2.melee", "character 2 melee"),
            ("recipe.stirs", "recipe stirs"),
            ("stats.skill", "skill"),
            ("round_limit", "round limit"),
        ] {
            assert_eq!(path_words(path), words);
        }
    }
}
