//! Draws a document for a terminal. Its colour is dropped on the way out where it is unwanted.

use anstyle::{AnsiColor, Style};
use comfy_table::CellAlignment;

use super::document::{Document, Figure, Medium, Part, Phrase, Role, Table, Tone};
use crate::analysis::Verdict;
use crate::base::grouped;

const FAINT: Style = Style::new().dimmed();
const BLOCKS: Style = AnsiColor::Cyan.on_default();

pub(super) fn draw(document: &Document) -> String {
    let mut paragraphs: Vec<String> = Vec::new();
    for part in &document.parts {
        match part {
            Part::Paragraph(lines) => paragraphs.push(lines.iter().map(line).collect()),
            Part::Section(section) => {
                paragraphs.extend(section.figures.iter().filter_map(|figure| match figure {
                    Figure::Table(it) if it.is_in(Medium::Terminal) => Some(table(it)),
                    _ => None,
                }));
            }
        }
    }
    if !document.flags.is_empty() {
        paragraphs.push(format!("  {}\n", document.flags.join(" \\\n  ")));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

fn line(phrase: &Phrase) -> String {
    let spans = phrase.spans.iter().map(|(tone, text)| {
        let style = match tone {
            Tone::Plain | Tone::Path | Tone::Value => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => FAINT,
            Tone::Verdict(Verdict::Passed) => AnsiColor::Green.on_default(),
            Tone::Verdict(Verdict::Borderline) => AnsiColor::Yellow.on_default(),
            Tone::Verdict(Verdict::Failed) => AnsiColor::Red.on_default(),
        };
        format!("{style}{text}{style:#}")
    });
    spans.collect::<String>() + "\n"
}

/// Columns under a faint header, aligned by how wide their text shows.
fn table(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    let headings = table.columns.iter().map(|column| &column.heading);
    let headings = headings.chain(table.blocks.iter().map(|(heading, _)| heading));
    grid.load_style(comfy_table::presets::NOTHING).set_header(headings.map(Phrase::as_typed));
    for at in 0..table.height() {
        let cells = table.columns.iter().map(|column| column.cells[at].as_typed());
        grid.add_row(cells.chain(table.blocks.iter().map(|(_, all)| blocks(all[at]))));
    }
    grid.column_iter_mut().for_each(|column| _ = column.set_padding((2, 0)));
    for (drawn, column) in grid.column_iter_mut().zip(&table.columns) {
        if !matches!(column.role, Role::Name | Role::Remark) {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
    }
    let lines = grid.lines().enumerate().map(|(number, line)| {
        let line = line.trim_end();
        match line.split_at(line.trim_end_matches(|c| ('█'..='▏').contains(&c)).len()) {
            _ if number == 0 => format!("{FAINT}{line}{FAINT:#}\n"),
            (text, "") => format!("{text}\n"),
            (text, blocks) => format!("{text}{BLOCKS}{blocks}{BLOCKS:#}\n"),
        }
    });
    let (omitted, _) = table.omitted.unwrap_or_default();
    let more = format!("  … and {} more, which --json lists\n", grouped(omitted as u64));
    lines.chain((omitted > 0).then_some(more)).collect()
}

fn blocks(length: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (length * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
