//! Words of a command, written so that the user's shell takes each one whole.

use crate::base::Plain;

/// For the shells of the platform that this runs on.
pub(crate) fn quote(word: String) -> String {
    let word = Plain(&word).to_string();
    if cfg!(windows) { for_windows(word) } else { for_unix(word) }
}

fn is_bare(word: &str, harmless: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || harmless.contains(c))
}

fn for_unix(word: String) -> String {
    if is_bare(&word, "-_./=,:+@") { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// PowerShell and the Command Prompt both read double quotes. Only PowerShell, which is the usual
/// one, is served where it would expand something between them.
fn for_windows(word: String) -> String {
    if is_bare(&word, r"-_./=:+\") {
        word
    } else if word.contains(['$', '`', '“', '”', '„']) {
        let doubled = |word: String, mark: char| word.replace(mark, &format!("{mark}{mark}"));
        format!("'{}'", "'‘’‚‛".chars().fold(word, doubled))
    } else {
        // A backslash before a quote would escape it.
        let guarded = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
        format!("\"{}\"", word.split('"').map(guarded).collect::<Vec<_>>().join("\"\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_has_its_own_quotes() {
        for [word, unix, windows] in [
            ["class.ogre.health=800", "class.ogre.health=800", "class.ogre.health=800"],
            ["", "''", r#""""#],
            ["heat=1,2", "heat=1,2", r#""heat=1,2""#],
            ["class.*.melee=d6 + 1", "'class.*.melee=d6 + 1'", r#""class.*.melee=d6 + 1""#],
            ["turns<=50", "'turns<=50'", r#""turns<=50""#],
            ["Mira's.toml", r"'Mira'\''s.toml'", r#""Mira's.toml""#],
            [r"games\cave.toml", r"'games\cave.toml'", r"games\cave.toml"],
            [r"my games\", r"'my games\'", r#""my games\\""#],
            [r#"name="Al""#, r#"'name="Al"'"#, r#""name=""Al""""#],
            ["Mira's $5", r"'Mira'\''s $5'", "'Mira''s $5'"],
        ] {
            assert_eq!([for_unix(word.into()), for_windows(word.into())], [unix, windows]);
        }
    }
}
