//! Paths and their values, in a designer's words.

use super::figures::short;
use crate::analysis::Setting;
use crate::base::text::Name;

/// `class.ogre.stats.rage_limit` as `ogre rage limit`, and `class.*.health` as `health of every class`.
pub(super) fn path_words(path: &Name) -> String {
    /// Tables that only hold other keys.
    const HOLDERS: [&str; 3] = ["stats", "actions", "formulas"];
    let mut quoted = false;
    let keys = path.as_str().split(|c| {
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
pub(super) fn setting_words(setting: &Setting) -> String {
    fn words(value: &toml::Value) -> String {
        match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Array(items) if items.is_empty() => "none".into(),
            toml::Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
    match setting.as_str().parse() {
        Ok(value @ (toml::Value::String(_) | toml::Value::Array(_))) => short(words(&value)),
        _ => short(setting),
    }
}

/// `ogre health = 800, ogre melee = 200`.
pub(super) fn described<'s>(settings: impl IntoIterator<Item = (&'s Name, &'s Setting)>) -> String {
    let each = |(path, to)| format!("{} = {}", path_words(path), setting_words(to));
    settings.into_iter().map(each).collect::<Vec<_>>().join(", ")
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
            assert_eq!(path_words(&path.into()), words);
        }
    }
}
