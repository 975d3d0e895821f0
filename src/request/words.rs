//! Options as they are typed on a command line.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};

use super::format::TournamentFormat;
use super::shared::{Between, EITHER_WAY, MaxStates, Trials};
use crate::base::suggest;

/// A count, which may have its thousands set apart: `1_000_000` or `1,000,000`.
pub fn count(text: &str) -> Result<u64, String> {
    let mut groups = text.trim().split(['_', ',']);
    let first = groups.next().unwrap_or_default().to_owned();
    let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group));
    digits
        .and_then(|digits| digits.parse().ok())
        .ok_or_else(|| "write a whole number, such as 10000".into())
}

impl FromStr for Trials {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        count(text).map(Self)
    }
}

impl FromStr for MaxStates {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        count(text).map(Self)
    }
}

/// Reads `LOW,HIGH` or `LOW..HIGH`.
impl FromStr for Between {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |end: &str| end.trim().parse().ok();
        // `0...5` must not pass for `0` to `.5`.
        let ends = text.split_once(',').or(text.split_once("..")).filter(|_| !text.contains("..."));
        ends.and_then(|(low, high)| Some(Self(number(low)?, number(high)?)))
            .ok_or("write LOW,HIGH or LOW..HIGH, as in 0.45..0.55")
    }
}

/// Splits `PATH=VALUE` at its first `=`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) =
        text.split_once('=').ok_or("write PATH=VALUE, as in class.ogre.health=800")?;
    Ok((path.into(), value.into()))
}

/// Splits `PATH=VALUES` likewise.
pub(super) fn values(text: &str) -> Result<(String, String), &'static str> {
    assignment(text).map_err(|_| "write PATH=VALUES, as in class.ogre.health=600..1000:100")
}

/// Likewise for a search, in which a path needs no range.
pub(super) fn range(text: &str) -> Result<(String, String), &'static str> {
    assignment(text).or_else(|_| Ok((text.into(), EITHER_WAY.into())))
}

/// Likewise for a slider.
pub fn slider(text: &str) -> Result<(String, Option<String>), Infallible> {
    Ok(assignment(text).map_or((text.into(), None), |(path, range)| (path, Some(range))))
}

pub(super) fn path(text: &str) -> Result<String, &'static str> {
    match text.contains('=') {
        true => Err("write only the path: each number takes one step from today's value"),
        false => Ok(text.into()),
    }
}

/// Reads a format however it is spelt, and lists them all for help and completions.
#[derive(Clone)]
pub(super) struct Formats;

impl TypedValueParser for Formats {
    type Value = TournamentFormat;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let read = |text: &str| text.parse().map_err(|_| suggest(text, TournamentFormat::names()));
        read.parse_ref(command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(TournamentFormat::names().map(PossibleValue::from)))
    }
}
