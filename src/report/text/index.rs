//! What there is to use: names and their descriptions, kind by kind.

use super::layout::Table;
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
    let tables = kinds.map(|(kind, entries)| {
        let mut table = Table::new(&[kind, ""]);
        entries
            .iter()
            .for_each(|one| table.row([&one.name, &one.description].map(|text| text.to_string())));
        table.to_string()
    });
    tables.collect::<Vec<_>>().join("\n")
}
