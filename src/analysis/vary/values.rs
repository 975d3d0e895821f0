//! The values of one path: a list, or a range.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::relative::Percentages;
use super::steps::Steps;
use crate::base::{Diagnostic, Error, Name, Result, Source};
use crate::scenario::{Loader, Quantity, path_keys};

/// One value of a varied path. In JSON it is the TOML value that it reads as, or else a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(inline, with = "serde_json::Value")]
pub struct Setting(pub(crate) Name);

impl Setting {
    /// The value as [`Loader::set`](crate::Loader::set) takes it.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match self.toml()? {
            toml::Value::Integer(number) => Some(number as f64),
            toml::Value::Float(number) => Some(number),
            _ => None,
        }
    }

    fn toml(&self) -> Option<toml::Value> {
        self.as_str().parse().ok().filter(|value: &toml::Value| !value.is_datetime())
    }
}

impl From<String> for Setting {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.toml() {
            Some(value) => value.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

/// At least one value.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    List(Vec<Setting>),
    Range(Steps),
}

impl Values {
    /// Reads `1,2,5`, `FROM..TO[:STEP]`, `-25%..+25%[:5%]` or `@FILE`, for a sweep.
    pub fn parse(loader: &Loader, path: &str, text: &str) -> Result<Self> {
        Self::read(loader, path, text, false)
    }

    /// Likewise for a search, in which a range needs no step to be fine enough.
    pub fn parse_finely(loader: &Loader, path: &str, text: &str) -> Result<Self> {
        Ok(match Self::read(loader, path, text, true)? {
            Self::Range(steps) => Self::Range(steps.refined()),
            list @ Self::List(_) => list,
        })
    }

    fn read(loader: &Loader, path: &str, text: &str, is_fine: bool) -> Result<Self> {
        let source = Source::new("--vary", format!("{path}={text}"));
        let blame = |problem: Diagnostic| {
            Error::from(problem.at(&source.span(path.len() + 1..source.text.len())))
        };
        let refuse = |message: String| {
            let hint = "write a list such as 1,2,5, or a range such as 1..10 or 0.5..2:0.25";
            blame(Diagnostic::error(message).hint(hint))
        };
        let items = items(text);
        if let Some(file) = class_file(text) {
            Self::classes(loader, file).map_err(blame)
        } else if let Some(percentages) = Percentages::parse(&items) {
            let percentages = percentages.map_err(refuse)?;
            Ok(match &loader.quantities("--vary", path)?[..] {
                [(_, today)] if is_fine && let Some(wholes) = percentages.wholes(today) => {
                    Self::Range(wholes)
                }
                [(path, today)] => Self::scaled(&percentages, today, loader, path.as_str()),
                // Paths that move together start from different values.
                _ => Self::List(
                    percentages.each.iter().map(|it| format!("{it:+}%").into()).collect(),
                ),
            })
        } else if let [range] = items[..]
            && !range.starts_with(['"', '\'', '[', '{'])
            && let Some((from, rest)) = range.split_once("..")
        {
            Steps::parse(from, rest).map(Self::Range).map_err(refuse)
        } else if items.contains(&"") {
            Err(refuse("a value is missing".into()))
        } else {
            Ok(Self::List(items.into_iter().map(|item| Setting(item.into())).collect()))
        }
    }

    /// The different values that percentages make of `today`. None is above 1 if the path is a probability.
    fn scaled(by: &Percentages, today: &Quantity, loader: &Loader, path: &str) -> Self {
        let mut values: Vec<Setting> =
            by.each.iter().map(|&it| today.scaled(it).to_string().into()).collect();
        let is_over = |value: &Setting| value.number().is_some_and(|number| number > 1.0);
        let loads = |value| {
            let changed = loader.clone().assign("--vary", path, value).ok();
            changed.map(|it| [it.scenario().is_ok(), it.roster().is_ok()])
        };
        let is_chance = || {
            path_keys(path).ends_with(&["chance".into()])
                && !path_keys(path).contains(&"stats".into())
                || loads("1") != loads("1.5")
        };
        if today.number().is_some_and(|today| today <= 1.0)
            && values.iter().any(is_over)
            && is_chance()
        {
            values.iter_mut().filter(|it| is_over(it)).for_each(|it| *it = Setting("1.0".into()));
        }
        values.dedup();
        Self::List(values)
    }

    fn classes(loader: &Loader, file: &Path) -> Result<Self, Diagnostic> {
        loader.check_rows_can_fight(Some(file))?;
        let classes = loader.classes_from(file).unwrap_or_default();
        if classes.is_empty() {
            let problem = format!("no class with a `health` was read from `{}`", file.display());
            let hint = "name the file that defines them, and give it to `include` or `--rules`";
            return Err(Diagnostic::error(problem).hint(hint));
        }
        // A name such as `7` or `true` must not be read as a number or a truth.
        let setting = |name: Name| match name.as_str().parse::<toml::Value>() {
            Ok(_) => toml::Value::from(name.as_str()).to_string().into(),
            Err(_) => Setting(name),
        };
        Ok(Self::List(classes.into_iter().map(setting).collect()))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::List(items) => items.len() as u64,
            Self::Range(steps) => steps.len(),
        }
    }

    /// The index of the value that a path has today, if that is one of them.
    pub fn today(&self, loader: &Loader, path: &str) -> Option<u64> {
        let [(_, today)] = &loader.quantities("--vary", path).ok()?[..] else { return None };
        let text = today.to_string();
        let is_it = |item: &Setting| {
            item.as_str() == text || item.number().is_some_and(|it| Some(it) == today.number())
        };
        match self {
            Self::List(items) => items.iter().position(is_it).map(|at| at as u64),
            Self::Range(steps) => steps.position(&text),
        }
    }

    pub fn get(&self, index: u64) -> Setting {
        match self {
            Self::List(items) => items[index as usize].clone(),
            Self::Range(steps) => Setting(steps.get(index).into()),
        }
    }
}

/// The file in `@FILE`.
pub(super) fn class_file(text: &str) -> Option<&Path> {
    text.trim().strip_prefix('@').map(Path::new)
}

/// Splits a list at the commas that are outside all brackets and quotes.
fn items(text: &str) -> Vec<&str> {
    let (mut depth, mut quote, mut escaped, mut previous) = (0_usize, None, false, ',');
    let divides = |c: char| {
        match (quote, c) {
            (Some(_), _) if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            // An apostrophe inside a word opens nothing.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        previous = c;
        c == ',' && depth == 0 && quote.is_none()
    };
    text.split(divides).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(values: &Values) -> Vec<String> {
        (0..values.len()).map(|at| values.get(at).to_string()).collect()
    }

    const PATH: &str = "class.ogre.melee";

    fn loader() -> Loader {
        Loader::new(&crate::Rules::standard())
    }

    fn read(text: &str) -> Vec<String> {
        all(&Values::parse(&loader(), PATH, text).unwrap())
    }

    #[test]
    fn percentages_are_of_todays_value() {
        assert_eq!(read("-25%..+25%:25%"), ["188", "250", "312"]);
        assert_eq!(read("0%,+0.1%,+100%"), ["250", "500"]);
        assert_eq!(read("-10%..+10%").len(), 21);
        let fine = all(&Values::parse_finely(&loader(), PATH, "-1%..+1%").unwrap());
        assert_eq!(fine, ["248", "249", "250", "251", "252"]);
        let together = Values::parse(&loader(), "class.*.health", "-5%..+5%:5%").unwrap();
        assert_eq!(all(&together), ["-5%", "+0%", "+5%"]);
        for text in ["10%..20%", "-5%..+5%:1", "-5..+5%", "0%..+1e9%"] {
            assert!(Values::parse(&loader(), PATH, text).is_err(), "{text}");
        }
    }

    #[test]
    fn ranges_include_their_ends_and_print_as_typed() {
        assert_eq!(read("0.1..0.3:0.1"), ["0.1", "0.2", "0.3"]);
        assert_eq!(read("-0.5..0.5:0.5"), ["-0.5", "0", "0.5"]);
        assert_eq!(read("-3..-1"), ["-3", "-2", "-1"]);
        assert_eq!(read("30..5:10"), ["30", "20", "10"]);
        assert_eq!(read("3..1:-2"), ["3", "1"]);
        assert_eq!(read("1e3..1_000"), ["1000"]);
    }

    #[test]
    fn commas_inside_a_value_do_not_split_it() {
        assert_eq!(read("2d6, max(1, d4),\"a,\\\"b\""), ["2d6", "max(1, d4)", "\"a,\\\"b\""]);
        assert_eq!(read("['a', 'b'],[],Mira's,'1..2'"), ["['a', 'b']", "[]", "Mira's", "'1..2'"]);
    }

    #[test]
    fn a_search_steps_finely_only_through_fractions_without_a_step() {
        let count = |text| Values::parse_finely(&loader(), PATH, text).unwrap().len();
        assert_eq!(["1..5", "0.0..1.0", "0.001..0.01", "0.5..2:0.5"].map(count), [5, 101, 10, 4]);
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "1,,2", "1..", "a..b", "1..5:0", "1..5:-1", "1...5", "0..inf", "0..1e13"] {
            assert!(Values::parse(&loader(), PATH, text).is_err(), "{text}");
        }
    }

    #[test]
    fn json_has_the_value_that_the_scenario_got() {
        let settings = ["5", "0.5", "2d6", "\"d4\"", "true", "[1]"].map(|it| Setting(it.into()));
        assert_eq!(serde_json::to_string(&settings).unwrap(), r#"[5,0.5,"2d6","d4",true,[1]]"#);
    }
}
