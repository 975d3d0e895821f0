//! Changes one value in the text of a TOML file, and no other byte.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike};

use super::Key;
use crate::base::fold;

/// One step from a table or a list to what it holds.
#[derive(Clone, Debug)]
pub(crate) enum Hop {
    Key(String),
    /// The position of an entry, and the length of its list if that is known.
    Entry(usize, Option<usize>),
}

/// A file's text, while it is being changed.
pub(crate) struct TomlText(pub String);

/// Where a way through a file ends.
struct End<'d> {
    item: &'d Item,
    /// How many hops were made.
    hops: usize,
    /// The last table on the way that has a header or braces, and the keys from there on.
    anchor: &'d Item,
    keys: Vec<String>,
}

impl TomlText {
    /// How many hops of a way the file has.
    pub fn reach(&self, way: &[Hop]) -> usize {
        self.parsed().map_or(0, |(document, _)| follow(document.as_item(), way).hops)
    }

    /// Adds a table that the file lacks, with one line in it or none.
    pub fn add_table(&mut self, way: &[Hop], line: &str) -> Option<()> {
        let (document, _) = self.parsed()?;
        if follow(document.as_item(), way).anchor.is_inline_table() {
            return self.put(way, |_| Some(format!("{{ {line} }}")));
        }
        let (mut header, mut table) = (Vec::new(), document.as_item().as_table_like());
        for hop in way {
            let Hop::Key(key) = hop else { return None };
            let key = table.and_then(|table| spelling(table, key)).unwrap_or(key);
            table = table.and_then(|table| table.get(key)?.as_table_like());
            header.push(key.to_owned());
        }
        let gap = if self.0.ends_with('\n') { "\n" } else { "\n\n" };
        let lines = format!("{gap}[{}]\n{line}\n", dotted(&header));
        self.splice(self.0.len()..self.0.len(), &format!("{}\n", lines.trim_end()))
    }

    /// Puts a value at the end of a way, or as far along it as the file goes. `value` gives the text
    /// of what belongs after so many hops. `None` if the file has no place for it.
    pub fn put(&mut self, way: &[Hop], value: impl Fn(usize) -> Option<String>) -> Option<()> {
        let (document, start) = self.parsed()?;
        let End { item, hops, anchor, mut keys } = follow(document.as_item(), way);
        let Some(Hop::Key(key)) = way.get(hops).filter(|_| item.is_table_like()) else {
            let place = item.as_value()?.span().filter(|_| !is_dotted(item))?;
            return self.splice(start + place.start..start + place.end, &value(hops)?);
        };
        keys.push(key.clone());
        let pair = format!("{} = {}", dotted(&keys), value(hops + 1)?);
        let (at, added) = match (anchor.is_inline_table(), last_value(item).or(last_value(anchor)))
        {
            (true, _) if let Some(end) = last_value(anchor) => (start + end, format!(", {pair}")),
            (true, _) => (start + anchor.span()?.start + 1, format!(" {pair} ")),
            (false, None) if std::ptr::eq(anchor, document.as_item()) => {
                (start, format!("{pair}\n"))
            }
            (false, end) => {
                let end = start + end.or_else(|| Some(anchor.span()?.end))?;
                let line = self.0[end..].find(['\r', '\n']).map_or(self.0.len(), |at| end + at);
                (line, format!("\n{pair}"))
            }
        };
        self.splice(at..at, &added)
    }

    /// The document, and where it starts after any byte-order mark.
    fn parsed(&self) -> Option<(Document<String>, usize)> {
        let text = self.0.trim_start_matches('\u{feff}');
        Some((Document::parse(text.to_owned()).ok()?, self.0.len() - text.len()))
    }

    /// New lines end as the file's first does. `None` if the result is not TOML.
    fn splice(&mut self, place: Range<usize>, new: &str) -> Option<()> {
        let has_returns = self.0.split_once('\n').is_some_and(|first| first.0.ends_with('\r'));
        self.0.replace_range(place, &new.replace('\n', if has_returns { "\r\n" } else { "\n" }));
        self.parsed().map(drop)
    }
}

fn follow<'d>(root: &'d Item, way: &[Hop]) -> End<'d> {
    let mut end = End { item: root, hops: 0, anchor: root, keys: Vec::new() };
    for hop in way {
        let item = end.item;
        let next = match (hop, item.as_table_like()) {
            (Hop::Key(key), Some(table)) => spelling(table, key).and_then(|key| {
                end.keys.push(key.into());
                table.get(key)
            }),
            // One table stands for a list of one.
            (Hop::Entry(0, None), Some(_)) => Some(item),
            (&Hop::Entry(at, length), None) => {
                let is_whole = length.is_none_or(|it| {
                    item.get(it.saturating_sub(1)).is_some() && item.get(it).is_none()
                });
                item.get(at).filter(|_| is_whole)
            }
            _ => None,
        };
        let Some(next) = next else { break };
        (end.item, end.hops) = (next, end.hops + 1);
        if next.is_table_like()
            && !is_dotted(next)
            && !next.as_table().is_some_and(|it| it.is_implicit())
        {
            (end.anchor, end.keys) = (next, Vec::new());
        }
    }
    end
}

/// A key as the table has it, in whatever letter case.
fn spelling<'d>(table: &'d dyn TableLike, key: &str) -> Option<&'d str> {
    table.iter().map(|(known, _)| known).find(|known| fold(known) == fold(key))
}

fn is_dotted(item: &Item) -> bool {
    item.as_table_like().is_some_and(TableLike::is_dotted)
}

/// Where the last value ends that is written among a table's own keys.
fn last_value(table: &Item) -> Option<usize> {
    let values = table.as_table_like()?.get_values();
    values.iter().filter_map(|(_, value)| Some(value.span()?.end)).max()
}

fn dotted(keys: &[String]) -> String {
    keys.iter().map(|key| Key(key).to_string()).collect::<Vec<_>>().join(".")
}
