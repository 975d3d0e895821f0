//! One document, as each drawer draws it.

use anstream::adapter::strip_str;

use super::document::{Axis, Bars, Colour, Document, Phrase, Position, Row, Rows, Section, Tone};
use super::{Context, Report, html, text};
use crate::analysis::RollJob;
use crate::base::Diagnostic;

fn drawn(document: &Document) -> (String, String) {
    (strip_str(&text::draw(document)).to_string(), html::draw(document, &Context::default()))
}

#[test]
fn a_table_is_columns_in_a_terminal_and_labels_its_chart_on_a_page() {
    let all = [("class.ogre.health", 0.5), ("class.imp.melee", 0.25), ("round_limit", 0.0)];
    let rows = Rows::first(2, "largest", all)
        .name("number", |(path, _)| Phrase::new(Tone::Path, path))
        .value("share", |(_, share)| share.to_string())
        .interval(|_| None)
        .blocks(4, |(_, share)| *share)
        .chart(Bars::on(Axis::shares("share")), |(_, share)| Row::bar(Colour::BLUE, *share));
    let mut document = Document::default();
    document.add(Section::new("Shares").table(rows));

    let (text, page) = drawn(&document);
    let lines = [
        "  number             share",
        "  class.ogre.health    0.5  ██",
        "  class.imp.melee     0.25  █",
        "  … and 1 more, which --json lists",
    ];
    assert_eq!(Vec::from_iter(text.lines()), lines);
    for part in [">imp melee<", "<b>0.25</b>", "width:25%", "Showing 2 of 3: the largest."] {
        assert!(page.contains(part), "no `{part}`");
    }
    assert!(!page.contains("<table"));
}

#[test]
fn a_terminal_ends_with_what_a_page_opens_with() {
    let mut document = Document::new("Trial", "Den", "seed 1").headed();
    document
        .add(Section::new("Detail").at(Position::Last).table(Rows::of(["a"]).name("x", |it| *it)));
    document.add(Section::new("Gist").finding("All is level."));
    document.add(Section::new("Nothing"));
    document.judge(false, "<b>\u{1b}[2J won.".into());

    let (text, page) = drawn(&document);
    assert_eq!(text, "Den: seed 1\n\n  x\n  a\n\nFAILED: <b>\\u{1b}[2J won.\n");
    let parts = ["Failed: &#60;b&#62;", "<h2>Gist", "<h2>Detail"];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted() && !page.contains("Nothing"));
}

#[test]
fn a_program_can_put_warnings_on_any_page() {
    let warnings = vec![Diagnostic::warning("<i> is unused"); 53];
    let page = RollJob::new(["d6"]).run().unwrap().to_html_with(&warnings);
    assert_eq!(page.matches("&#60;i&#62; is unused").count(), 50);
    assert!(page.contains("… and 3 more"));
}
