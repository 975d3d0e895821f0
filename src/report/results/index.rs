//! What there is to use: names and their descriptions, kind by kind.

use crate::report::document::{Document, Rows, Section};
use crate::report::text;
use crate::scenario::Index;

pub(crate) fn index(index: &Index) -> String {
    let known = [
        ("scenario", &index.scenarios),
        ("class", &index.classes),
        ("item", &index.items),
        ("ingredient", &index.ingredients),
    ];
    let others = index.sections.iter().map(|(section, entries)| (section.as_str(), entries));
    let kinds = known.into_iter().chain(others).chain([("component", &index.components)]);
    let mut document = Document::default();
    for (kind, entries) in kinds {
        let rows = Rows::of(entries).name(kind, |one| &one.name).name("", |one| &one.description);
        document.add(Section::new(kind).table(rows));
    }
    text::draw(&document)
}
