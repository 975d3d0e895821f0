//! A JSON file as a workbook: each list of objects in it, or object of them, is a sheet.

use std::fmt;

use foldhash::HashMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::filled::{self, Filled};
use super::{Fault, Tab};
use crate::base::{Diagnostic, Name, Result, Source};
use crate::input::document::Quoted;
use crate::input::file::too_large;
use crate::input::table::{MOST_COLUMNS, key};

const MOST_LEVELS: usize = 32;
const MOST_SHEETS: usize = 1_000;
const LONGEST_HEADING: usize = 500;

/// The name of the sheet that is the whole file.
const WHOLE: &str = "entries";

/// Unlike `serde_json`'s own, it keeps both fields of one name, so that neither is lost unseen.
pub(super) enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn open(file: &str, bytes: &[u8]) -> Result<(Self, Vec<Tab>)> {
        if bytes.len() as u64 > Source::LIMIT {
            return Err(too_large(file, Source::LIMIT).into());
        }
        let source = Source::decode(file.into(), bytes.into())?;
        let mut reader = serde_json::Deserializer::from_str(&source.text);
        let json = Level(0).deserialize(&mut reader).and_then(|json| reader.end().map(|()| json));
        let example = r#"as in `[{"name": "Rat", "health": 7}]`"#;
        let json = json.map_err(|error| {
            let (reason, at) = source.json_fault(&error);
            let problem = source.span(at..at + 1).error(format!("cannot read this JSON: {reason}"));
            problem.hint(format!("a table is one list of objects, {example}"))
        })?;
        let tabs = json.tabs();
        if tabs.is_empty() {
            let problem = format!("`{file}` has no list of objects, and no object of them");
            let hint = format!("write an object for each row, {example}");
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        Ok((json, tabs))
    }

    /// The file is one table, unless all that it holds are tables themselves.
    fn tabs(&self) -> Vec<Tab> {
        let inner = || self.fields().iter().filter(|(_, value)| value.is_table());
        let is_wrapper = !self.fields().is_empty() && inner().count() == self.fields().len();
        let is_shown = self.is_table() && !is_wrapper;
        let whole = self.is_table().then(|| Tab { name: WHOLE.into(), is_shown });
        let tab = |(name, _): &(String, _)| Tab { name: name.as_str().into(), is_shown: !is_shown };
        inner().take(MOST_SHEETS).map(tab).chain(whole).collect()
    }

    pub fn read(&self, sheet: &str, cells: &mut Filled) -> Result<(), Fault> {
        let inner = self.fields().iter().find(|(name, value)| name == sheet && value.is_table());
        let mut grid = Grid { cells, row: 0, width: 0, columns: HashMap::default() };
        for (name, entry) in inner.map_or(self, |(_, table)| table).parts() {
            grid.row += 1;
            let is_name = |(field, value): &(String, Self)| {
                field.trim().eq_ignore_ascii_case("name") && value.cell().is_some()
            };
            if let Some(name) = name.filter(|_| !entry.fields().iter().any(is_name)) {
                grid.put("name", name)?;
            }
            entry.fields().iter().try_for_each(|(field, value)| grid.add(field, value))?;
        }
        Ok(())
    }

    fn fields(&self) -> &[(String, Self)] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    /// What a list or an object holds, and under which names.
    fn parts(&self) -> impl Iterator<Item = (Option<&str>, &Self)> {
        let items = if let Self::List(items) = self { &items[..] } else { &[] };
        let fields = self.fields().iter().map(|(name, value)| (Some(name.as_str()), value));
        fields.chain(items.iter().map(|item| (None, item)))
    }

    fn is_table(&self) -> bool {
        let mut entries = self.parts().filter(|(_, it)| !matches!(it, Self::Null)).peekable();
        entries.peek().is_some() && entries.all(|(_, entry)| matches!(entry, Self::Object(_)))
    }

    /// Its text as one cell. `None` if it takes several.
    fn cell(&self) -> Option<String> {
        Some(match self {
            Self::Null => String::new(),
            Self::Bool(truth) => truth.to_string(),
            Self::Number(number) => filled::number(*number),
            Self::Text(text) => text.clone(),
            Self::List(items) => list(items)?,
            Self::Object(_) => return None,
        })
    }
}

/// Plain values as people list them, or as TOML where that could be misread.
fn list(items: &[Json]) -> Option<String> {
    let items = items.iter().filter(|item| !matches!(item, Json::Null));
    let words = items.clone().map(|item| match item {
        Json::Text(text) if !text.contains([',', ';', '|', '+']) => Some(text.as_str()),
        _ => None,
    });
    if let Some(words) = words.collect::<Option<Vec<_>>>() {
        return Some(words.join(", "));
    }
    let values = items.map(|item| match item {
        Json::Bool(truth) => Some(truth.to_string()),
        Json::Number(number) => Some(format!("{number:?}")),
        Json::Text(text) => Some(Quoted(text).to_string()),
        _ => None,
    });
    Some(format!("[{}]", values.collect::<Option<Vec<_>>>()?.join(", ")))
}

/// Lays entries out in rows, below a header that grows as they bring new fields.
struct Grid<'g, 'r> {
    cells: &'g mut Filled<'r>,
    row: u32,
    width: u32,
    columns: HashMap<Name, Namesakes>,
}

/// The columns of one heading. There are several if an entry has a field more than once.
#[derive(Default)]
struct Namesakes {
    places: Vec<u32>,
    /// The last row to have any, and how many it has.
    row: u32,
    used: usize,
}

impl Grid<'_, '_> {
    fn add(&mut self, heading: &str, value: &Json) -> Result<(), Fault> {
        if heading.len() > LONGEST_HEADING {
            return Err(Fault::Beyond("500 bytes in a heading"));
        }
        match value.cell() {
            Some(text) => self.put(heading, &text),
            None => {
                (1..).zip(value.parts()).try_for_each(|(at, (name, part)): (u32, _)| match name {
                    Some(name) => self.add(&format!("{heading}.{name}"), part),
                    None => self.add(&format!("{heading}.{at}"), part),
                })
            }
        }
    }

    fn put(&mut self, heading: &str, text: &str) -> Result<(), Fault> {
        let columns = self.columns.entry(key(heading)).or_default();
        let earlier = if columns.row == self.row { columns.used } else { 0 };
        (columns.row, columns.used) = (self.row, earlier + 1);
        if earlier == columns.places.len() {
            if self.width as usize == MOST_COLUMNS {
                return Err(Fault::Beyond("2,000 different fields"));
            }
            self.cells.add((0, self.width), heading)?;
            columns.places.push(self.width);
            self.width += 1;
        }
        self.cells.add((self.row, columns.places[earlier]), text)
    }
}

/// Reads a value that is inside so many others.
#[derive(Clone, Copy)]
struct Level(usize);

impl Level {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let problem =
            || E::custom(format!("it is nested deeper than the limit of {MOST_LEVELS} levels"));
        (self.0 < MOST_LEVELS).then_some(Self(self.0 + 1)).ok_or_else(problem)
    }
}

impl<'de> DeserializeSeed<'de> for Level {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Json, E> {
        Ok(Json::Bool(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        let inner = self.inner()?;
        let items = std::iter::from_fn(|| list.next_element_seed(inner).transpose());
        items.collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let (inner, mut fields) = (self.inner()?, Vec::new());
        while let Some(name) = object.next_key()? {
            fields.push((name, object.next_value_seed(inner)?));
        }
        Ok(Json::Object(fields))
    }
}
