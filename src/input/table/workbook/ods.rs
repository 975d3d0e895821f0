//! The cells of an OpenDocument workbook. calamine would unpack every sheet at once, with each
//! repeated cell copied out, and it tells neither merged cells nor a formula whose result is empty.

use std::io::BufRead;

use foldhash::HashSet;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, CONTENT, attribute};
use super::filled::{Filled, number};
use super::{Fault, Tab};

/// Each sheet is found by reading up to it.
const MOST_SHEETS: usize = 1_000;

const MOST_CELL_BYTES: usize = 1 << 20;

pub(super) fn tabs(archive: &mut Archive) -> Result<Vec<Tab>, Fault> {
    let (mut xml, mut buffer) = (archive.xml(CONTENT)?, Vec::new());
    let (mut tabs, mut style, mut hiding) = (Vec::new(), None, HashSet::default());
    while let Some(element) = next_start(&mut xml, &mut buffer, "")? {
        match element.name().as_ref() {
            "style:style" => style = attribute(&element, "style:name")?,
            "style:table-properties"
                if attribute(&element, "table:display")?.is_some_and(|it| it == "false") =>
            {
                hiding.extend(style.take());
            }
            "table:table" if tabs.len() == MOST_SHEETS => {
                return Err(Fault::Beyond("1,000 sheets"));
            }
            "table:table" => {
                let name = attribute(&element, "table:name")?.unwrap_or_default();
                let style = attribute(&element, "table:style-name")?;
                let is_shown = style.is_none_or(|style| !hiding.contains(&style));
                tabs.push(Tab { name: name.into(), is_shown });
            }
            _ => {}
        }
    }
    Ok(tabs)
}

pub(super) fn read(archive: &mut Archive, sheet: &str, cells: &mut Filled) -> Result<(), Fault> {
    let (mut xml, mut buffer) = (archive.xml(CONTENT)?, Vec::new());
    while let Some(element) = next_start(&mut xml, &mut buffer, "")? {
        if element.name().as_ref() == "table:table"
            && attribute(&element, "table:name")?.unwrap_or_default() == sheet
        {
            return read_rows(&mut xml, cells);
        }
    }
    Ok(())
}

fn read_rows(xml: &mut Reader<impl BufRead>, cells: &mut Filled) -> Result<(), Fault> {
    let (mut row, mut column, mut height, mut buffer) = (0_u32, 0, 0, Vec::new());
    while let Some(element) = next_start(xml, &mut buffer, "table:table")? {
        match element.name().as_ref() {
            "table:table-row" => {
                (row, column) = (row.saturating_add(height), 0);
                height = count(&element, "table:number-rows-repeated")?;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let width = count(&element, "table:number-columns-repeated")?;
                let down = count(&element, "table:number-rows-spanned")? - 1;
                let across = count(&element, "table:number-columns-spanned")? - 1;
                let text = value(&element, shown_text(xml, element.name().as_ref())?)?;
                cells.add_block((row, column), (height, width), &text)?;
                if (down, across) != (0, 0) {
                    let corner = (row.saturating_add(down), column.saturating_add(across));
                    cells.merge((row, column), corner)?;
                }
                column = column.saturating_add(width);
            }
            _ => {}
        }
    }
    Ok(())
}

/// A formula that was never calculated has no value and shows nothing, not even an empty line. It
/// stands in place of its value.
fn value(cell: &BytesStart, shown: Option<String>) -> Result<String, Fault> {
    let get = |name| attribute(cell, name);
    let is_error = [get("office:value-type")?, get("calcext:value-type")?]
        .iter()
        .any(|kind| kind.as_deref() == Some("error"));
    let formula = get("table:formula")?.map(|it| format!("={}", it.trim_start_matches("of:=")));
    Ok(if is_error {
        format!("#{}", shown.unwrap_or_default().trim_start_matches('#'))
    } else if let Some(value) = get("office:value")? {
        let value: f64 = value.trim().parse()?;
        // Some programs save 0 for a result that they have not calculated.
        formula.filter(|_| value == 0.0 && shown.is_none()).unwrap_or_else(|| number(value))
    } else if let Some(moment) = get("office:date-value")? {
        moment.split('T').next().unwrap_or_default().into()
    } else {
        let value = get("office:string-value")?.or(get("office:boolean-value")?);
        value.or(get("office:time-value")?).or(shown).or(formula).unwrap_or_default()
    })
}

/// The paragraphs of the cell that has just started, if it has any. Comments and pictures are no
/// part of them.
fn shown_text(xml: &mut Reader<impl BufRead>, cell: &str) -> Result<Option<String>, Fault> {
    let (mut text, mut buffer, mut is_in_paragraph) = (None::<String>, Vec::new(), false);
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer)?;
        match (event, text.as_mut().filter(|_| is_in_paragraph)) {
            (Event::End(end), _) if end.name().as_ref() == cell => return Ok(text),
            (Event::Eof, _) => return Err(cut_short()),
            (_, Some(text)) if text.len() > MOST_CELL_BYTES => {
                return Err(Fault::Beyond("1 MiB for one cell"));
            }
            (Event::End(end), _) if matches!(end.name().as_ref(), "text:p" | "text:h") => {
                is_in_paragraph = false;
            }
            (Event::Start(element), _) => match element.name().as_ref() {
                "text:p" | "text:h" => {
                    text = Some(text.map_or_else(String::new, |text| text + " "));
                    is_in_paragraph = true;
                }
                "text:s" | "text:tab" | "text:line-break" => {
                    let spaces = count(&element, "text:c")?.min(100) as usize;
                    text.get_or_insert_default().extend(std::iter::repeat_n(' ', spaces));
                }
                name if name.starts_with("text:") => {}
                name => while next_start(xml, &mut Vec::new(), name)?.is_some() {},
            },
            (Event::Text(part), Some(text)) => text.push_str(&part.xml10_content()),
            (Event::GeneralRef(entity), Some(text)) => match entity.resolve_char_ref()? {
                Some(character) => text.push(character),
                None => text.push_str(resolve_xml_entity(entity.as_ref()).unwrap_or_default()),
            },
            _ => {}
        }
    }
}

/// The next element that starts before the end of `parent`, or of the file if that is empty.
fn next_start(
    xml: &mut Reader<impl BufRead>,
    buffer: &mut Vec<u8>,
    parent: &str,
) -> Result<Option<BytesStart<'static>>, Fault> {
    loop {
        buffer.clear();
        match xml.read_event_into(buffer)? {
            Event::Start(element) => return Ok(Some(element.into_owned())),
            Event::End(end) if end.name().as_ref() == parent => return Ok(None),
            Event::Eof if parent.is_empty() => return Ok(None),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

/// An attribute that counts from 1.
fn count(element: &BytesStart, name: &str) -> Result<u32, Fault> {
    let count = attribute(element, name)?.map_or(Ok(1), |count| count.trim().parse::<u64>())?;
    Ok(count.clamp(1, u32::MAX.into()) as u32)
}

fn cut_short() -> Fault {
    Fault::Damaged("it is cut short".into())
}
