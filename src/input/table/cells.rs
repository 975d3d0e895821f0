//! Numbers and dice as spreadsheets and their users write them.

use crate::base::{Amount, Name};

/// What a cell holds.
#[derive(Debug, PartialEq)]
pub(super) enum Cell {
    Number(f64),
    /// What would be misread as a number or as a formula.
    Doubtful(Doubt),
    Other,
}

/// What is wrong with a cell, and what to do about it.
pub(super) type Doubt = [&'static str; 2];

/// A number that is a thousand times more in some countries than in others.
pub(super) const AMBIGUOUS: Doubt = [
    "could have a decimal mark or a thousands separator",
    "write it without a separator, or with more or fewer than three decimals",
];
const RANGE: Doubt =
    ["could be a range or a subtraction", "write a range as in `random(1, 6)`, or else one number"];
const DATE: Doubt =
    ["looks like a date", "write a number or a formula; a spreadsheet may have changed it"];
const BRACKETED: Doubt = [
    "could be negative, as accountants write it",
    "write it without parentheses, as in `-5` or `5`",
];
pub(super) const SLASHED: Doubt = [
    "could be two numbers or a division",
    "write the one number that counts, as in `12`, or a division as in `(12/20)`",
];
pub(super) const UNWORKED: Doubt = [
    "has a spreadsheet's formula or error in place of its value",
    "open the file in a spreadsheet, mend the cell if it shows an error, and save it",
];
const BEYOND_LIMIT: Doubt = ["is beyond the limit of ±10¹²", "use a smaller number"];

/// The usual case, which is worth a path of its own: nothing but a few digits.
#[inline]
pub(super) fn digits(cell: &[u8]) -> Option<f64> {
    let digit = |number: u32, byte: &u8| {
        byte.is_ascii_digit().then(|| number * 10 + u32::from(byte - b'0'))
    };
    (1..=9).contains(&cell.len()).then(|| cell.iter().try_fold(0, digit))?.map(f64::from)
}

pub(super) fn read(cell: &str, separator: u8) -> Cell {
    if cell.is_empty() {
        return Cell::Other;
    }
    if let Some(hundredths) = cell.strip_suffix('%').map(str::trim_end) {
        return match read_plain(hundredths, separator) {
            // Moving the point gives the number that `0.07` is, where dividing may miss it.
            Cell::Number(number) => Cell::Number(format!("{number}e-2").parse().unwrap_or(number)),
            other => other,
        };
    }
    // The roll to reach, as wargames write it.
    if let Some(least) = cell.strip_suffix('+').and_then(|it| digits(it.trim_end().as_bytes())) {
        return Cell::Number(least);
    }
    let inner = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')'));
    match inner.map(|inner| read_plain(inner.trim().trim_end_matches('%'), separator)) {
        Some(Cell::Number(number)) if number > 0.0 => Cell::Doubtful(BRACKETED),
        Some(Cell::Doubtful(AMBIGUOUS)) => Cell::Doubtful(BRACKETED),
        _ => read_plain(cell, separator),
    }
}

fn read_plain(cell: &str, separator: u8) -> Cell {
    // Files with semicolons come from where a point groups thousands and a comma marks decimals.
    if could_group_thousands(cell, ',') || separator == b';' && could_group_thousands(cell, '.') {
        return Cell::Doubtful(AMBIGUOUS);
    }
    match cell.replacen(',', ".", 1).replacen('−', "-", 1).parse::<f64>() {
        Ok(number) if number.abs() <= Amount::LIMIT => Cell::Number(number + 0.0),
        Ok(_) if cell.contains(|c: char| c.is_ascii_digit()) => Cell::Doubtful(BEYOND_LIMIT),
        _ if is_range(cell) => Cell::Doubtful(RANGE),
        _ if is_groups(cell, &['-'], 3) || is_groups(cell, &['/'], 3) => Cell::Doubtful(DATE),
        _ if cell.starts_with(['=', '#']) => Cell::Doubtful(UNWORKED),
        _ => Cell::Other,
    }
}

/// Whether the cell is like `1.250`, with `mark` for the point.
pub(super) fn could_group_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+', '−']).split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.bytes().chain(rest.bytes()).all(|byte| byte.is_ascii_digit())
    })
}

/// How to write each of the numbers that one like `1.250` could be.
pub(super) fn both_readings(cell: &str) -> Option<String> {
    let (whole, rest) = cell.split_once(['.', ',']).filter(|_| !cell.ends_with('%'))?;
    let mark = &cell[whole.len()..=whole.len()];
    // Three decimals would be as doubtful again.
    let decimals = rest.strip_suffix('0').map_or(format!("{rest}0"), String::from);
    Some(format!("write `{whole}{rest}` or `{whole}{mark}{decimals}`"))
}

/// Whether the cell is like `12/20` or `d8/d10`, which may be two values.
pub(super) fn is_slashed(cell: &str) -> bool {
    let is_number = |part: &str| matches!(read_plain(part.trim(), b','), Cell::Number(_));
    cell.split_once('/').is_some_and(|(left, right)| {
        is_number(left) && is_number(right) || is_dice(left) && is_dice(right)
    })
}

/// Whether the cell is like `1-6` or `1.5-4.5`.
fn is_range(cell: &str) -> bool {
    let is_end = |end: &str| is_groups(end, &['.', ','], 1) || is_groups(end, &['.', ','], 2);
    cell.split_once(['-', '–']).is_some_and(|(least, most)| is_end(least) && is_end(most))
}

/// The value of a cell like `1/4`, as the rank of a weak monster may be.
pub(crate) fn fraction(cell: &str) -> Option<f64> {
    let (above, below) = cell.split_once('/')?;
    let [above, below] = [above, below].map(|part| digits(part.trim().as_bytes()));
    Some(above? / below.filter(|&below| below > 0.0)?)
}

/// The two ends of a cell like `2-3`.
pub(crate) fn ends(cell: &str) -> Option<[f64; 2]> {
    let (least, most) = cell.split_once(['-', '–'])?;
    Some([digits(least.trim().as_bytes())?, digits(most.trim().as_bytes())?])
}

/// What a cell says, if it is yes or no.
pub(crate) fn truth(cell: &str) -> Option<bool> {
    let words = [("yes", true), ("true", true), ("no", false), ("false", false)];
    words.into_iter().find(|word| word.0.eq_ignore_ascii_case(cell)).map(|word| word.1)
}

/// Whether a cell has dice, and nothing else but numbers and signs.
pub(crate) fn is_dice(cell: &str) -> bool {
    cell.contains(['d', 'D'])
        && cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "dD+-−–×*".contains(c))
}

/// A cell as a formula has it. Dice may be typed as a book prints them: `2 D6 − 1`, `d4 × 10`.
pub(crate) fn formula(cell: &str) -> Name {
    if !is_dice(cell) {
        return cell.into();
    }
    let mut text = String::new();
    for word in cell.replace(['−', '–'], "-").replace('×', "*").split_whitespace() {
        let is_digit = |c: char| c.is_ascii_digit();
        let goes_on = text.ends_with(is_digit) && word.starts_with(['d', 'D'])
            || text.ends_with(['d', 'D']) && word.starts_with(is_digit);
        text.extend([if goes_on || text.is_empty() { "" } else { " " }, word]);
    }
    text.into()
}

/// Whether the cell is `count` whole numbers with one of `marks` between each two.
fn is_groups(cell: &str, marks: &[char], count: usize) -> bool {
    let mut groups = cell.split(marks);
    groups.clone().count() == count && groups.all(|group| digits(group.trim().as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_decimal_mark_reads_unless_it_could_group_thousands() {
        assert_eq!(read("4.0", b','), Cell::Number(4.0));
        assert_eq!(read("4,5", b';'), Cell::Number(4.5));
        assert_eq!(read("0,125", b';'), Cell::Number(0.125));
        assert_eq!(read("1.250", b','), Cell::Number(1.25));
        assert_eq!(read("1.250", b';'), Cell::Doubtful(AMBIGUOUS));
        assert_eq!(read("1,250", b','), Cell::Doubtful(AMBIGUOUS));
        assert_eq!(read("1e13", b','), Cell::Doubtful(BEYOND_LIMIT));
        assert_eq!(read("7%", b','), Cell::Number(0.07));
        assert_eq!(read("12,5\u{a0}%", b';'), Cell::Number(0.125));
        assert_eq!(read("NaN", b','), Cell::Other);
    }

    #[test]
    fn rolls_and_dice_read_as_they_are_typed() {
        assert_eq!(read("4+", b','), Cell::Number(4.0));
        assert_eq!(read("4++", b','), Cell::Other);
        assert_eq!(formula("2 D 6 − 1"), "2D6 - 1");
        assert_eq!(formula("1d8 + 2"), "1d8 + 2");
        assert_eq!(formula("d6 2"), "d6 2");
        assert_eq!(formula("speed × 2"), "speed × 2");
    }
}
