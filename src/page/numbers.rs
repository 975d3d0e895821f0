//! Numbers as the playground finds them: by a value's path, and by their order within its formula.
//!
//! Saved pages depend on both, so they agree with `web/src/editor/` and do not change.

use std::ops::Range;

use crate::base::{Problems, Result, finite};
use crate::input::document::{Node, Table, Value};

/// Where each number of a formula is. Dice have up to two: how many, and of how many sides.
pub(super) fn places(formula: &str) -> Vec<Range<usize>> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let (mut found, mut end) = (Vec::new(), 0);
    for piece in formula.split_inclusive(|c| !is_in_word(c)) {
        let (start, word) = (end, piece.trim_end_matches(|c| !is_in_word(c)));
        end += piece.len();
        if word.chars().all(|c| c.is_ascii_digit() || c == '.') && finite(word).is_some() {
            let is_operand = |c: char| c.is_alphanumeric() || "_)%!".contains(c);
            let before = formula[..start].strip_suffix('-');
            let is_negative = before.is_some_and(|it| !it.trim_end().ends_with(is_operand));
            found.push(start - usize::from(is_negative)..start + word.len());
        } else if let Some((count, sides)) = dice(piece) {
            found.extend([start..start + count, start + count + 1..start + count + 1 + sides]);
        }
    }
    found.retain(|place| !place.is_empty());
    found
}

/// If `text` begins with dice, how many digits they have before the `d` and after it.
fn dice(text: &str) -> Option<(usize, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let count = digits(text);
    let rest = text[count..].strip_prefix(['d', 'D'])?;
    let sides = digits(rest);
    let suffix = if sides > 0 { &rest[sides..] } else { rest.strip_prefix(['%', 'f', 'F'])? };
    let suffix = suffix.trim_start_matches(|c: char| c.is_ascii_digit() || "kdhlKDHL".contains(c));
    (!suffix.starts_with(|c: char| c.is_alphanumeric() || c == '_')).then_some((count, sides))
}

/// The path of a value in the text that has it, with each key spelt as it is there.
pub(super) fn path_of(value: &Node) -> Result<String> {
    let top = Table::parse(&value.span.source, &mut Problems::default())?;
    let steps = steps_to(value, &Node::from_table(top, &value.span)).unwrap_or_default();
    let quoted = |step: String| if step.contains('.') { format!("\"{step}\"") } else { step };
    Ok(steps.into_iter().rev().map(quoted).collect::<Vec<_>>().join("."))
}

/// The last step comes first.
fn steps_to(value: &Node, from: &Node) -> Option<Vec<String>> {
    let (mut steps, step) = match &from.value {
        Value::Table(table) => table.iter().find_map(|(_, field)| {
            Some((steps_to(value, &field.node)?, unquoted(field.span.text()).into()))
        })?,
        Value::List(items) => (items.iter().enumerate())
            .find_map(|(at, item)| Some((steps_to(value, item)?, entry_name(items, at))))?,
        _ => return (from.span.range() == value.span.range()).then(Vec::new),
    };
    steps.push(step);
    Some(steps)
}

/// An entry goes by its id or its name if no other has that, and else by its position.
fn entry_name(items: &[Node], at: usize) -> String {
    fn label(item: &Node) -> Option<&str> {
        let field = |key| item.table().ok()?.field(key).filter(|field| field.name == key);
        Some(unquoted(field("id").or_else(|| field("name"))?.node.span.text()))
    }
    let is_unique = |name: &&str| {
        let others = items.iter().filter_map(label);
        others.filter(|other| other.to_lowercase() == name.to_lowercase()).count() == 1
    };
    label(&items[at]).filter(is_unique).map_or_else(|| (at + 1).to_string(), Into::into)
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    fn numbers(formula: &str) -> Vec<&str> {
        super::places(formula).into_iter().map(|place| &formula[place]).collect()
    }

    #[test]
    fn dice_have_numbers_and_names_have_none() {
        assert_eq!(numbers("2d6 + d8 - 1.5"), ["2", "6", "8", "1.5"]);
        assert_eq!(numbers("4d6kh3 + 3d% + 2dF + d6!kh1"), ["4", "6", "3", "2", "6"]);
        assert_eq!(numbers("d20_bonus + foe.tier2 + défense3 + dodge"), [""; 0]);
    }

    #[test]
    fn a_minus_sign_belongs_to_its_number_unless_it_subtracts() {
        assert_eq!(numbers("max(-2, str -1) * -3"), ["-2", "1", "-3"]);
    }
}
