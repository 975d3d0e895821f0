//! How dice are written: here, and by other dice rollers.

use std::ops::Range;

use winnow::ascii::{Caseless, alpha1, digit0, digit1};
use winnow::combinator::{alt, not, opt, peek, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::Expr;
use super::functions::pool;
use super::lex::{Lexed, in_word};
use super::parse::Mistake;
use crate::dice::{Keep, Kind, Pool};

/// Dice as they are written, before their numbers are checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Written {
    count: f64,
    sides: f64,
    kind: Kind,
    selection: Option<Selection>,
}

/// `kh3`, `dl1` and their kin.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Selection {
    keeps: bool,
    highest: bool,
    count: f64,
}

impl Written {
    /// Their count and sides, if they are a plain sum.
    pub fn plain(self) -> Option<(f64, f64)> {
        (self.kind == Kind::Plain && self.selection.is_none()).then_some((self.count, self.sides))
    }

    pub fn checked(self, place: Range<usize>) -> Result<Expr, Mistake> {
        let keep = match self.selection {
            None => Keep::All,
            Some(Selection { keeps, count, .. }) if count > self.count => {
                let (verb, hint) = match keeps {
                    true => ("keep", "`4d6kh3` keeps the highest 3 of 4"),
                    false => ("drop", "`4d6dl1` drops the lowest 1 of 4"),
                };
                let message = format!("cannot {verb} {count} dice out of {}", self.count);
                return Err(Mistake::new(message, hint, place));
            }
            Some(Selection { keeps, highest, count }) => {
                let kept = if keeps { count } else { self.count - count } as u32;
                if keeps == highest { Keep::Highest(kept) } else { Keep::Lowest(kept) }
            }
        };
        match pool(self.count, self.sides).map(|pool| Pool { keep, kind: self.kind, ..pool }) {
            Ok(pool) if pool == Pool::plain(1, pool.sides) => Ok(Expr::Die(pool.sides)),
            Ok(pool) => Ok(Expr::Dice(pool)),
            Err(trouble) => Err(Mistake::new(trouble.to_string(), trouble.remedy(), place)),
        }
    }
}

fn whole(input: &mut &str) -> Lexed<f64> {
    digit1.parse_to().parse_next(input)
}

fn either(yes: &'static str, no: &'static str) -> impl FnMut(&mut &str) -> Lexed<bool> {
    move |input| alt((Caseless(yes).value(true), Caseless(no).value(false))).parse_next(input)
}

pub(super) fn dice(input: &mut &str) -> Lexed<Written> {
    let count = terminated(opt(whole), one_of(['d', 'D'])).parse_next(input)?.unwrap_or(1.0);
    // `d6!=3` is a comparison, and so is `d6!==3`.
    let explodes = terminated('!', alt((peek("==").void(), not('='))));
    let numbered = (alt((whole, '%'.value(100.0))), opt(explodes))
        .map(|(sides, explodes)| (sides, explodes.map_or(Kind::Plain, |_| Kind::Exploding)));
    let (sides, kind) =
        alt((numbered, one_of(['f', 'F']).value((3.0, Kind::Fudge)))).parse_next(input)?;
    let selection = opt((either("k", "d"), either("h", "l"), opt(whole)))
        .parse_next(input)?
        .map(|(keeps, highest, count)| Selection { keeps, highest, count: count.unwrap_or(1.0) });
    not(one_of(in_word)).parse_next(input)?;
    if kind == Kind::Exploding && selection.is_none() {
        // Elsewhere `3d6!>5` explodes on a 5 or a 6, so it must not quietly be a comparison here.
        not(alt((('!', not('=')).void(), (one_of(['<', '>']), digit1).void())))
            .parse_next(input)?;
    }
    Ok(Written { count, sides, kind, selection })
}

/// The dice that a word could be.
pub(super) fn of_word(word: &str) -> Option<Written> {
    dice.parse(word).ok()
}

/// Whether a word could be dice, ours or another roller's, and could also be the name of a stat:
/// `dF`, `d20dl1`, `d6ro2`. Files of the first version can have such stats, which keep their names.
pub(super) fn looks_like_dice(word: &str) -> bool {
    let is_name = word.starts_with(['d', 'D']) && word.chars().all(in_word);
    is_name
        && of_word(word).map_or_else(
            || foreign(word, 0).is_some(),
            |dice| dice.kind == Kind::Fudge || dice.selection.is_some_and(|it| !it.keeps),
        )
}

/// How to write the dice that a stat's name may have been meant for.
pub(crate) fn dice_hint(name: &str) -> Option<String> {
    let ours = of_word(name).map(|_| format!("for dice, put their count first: `1{name}`"));
    ours.or_else(|| Some(translation(name)?.0)).filter(|_| looks_like_dice(name))
}

/// An error that shows our spelling, if another roller's begins at `start`.
pub(super) fn foreign(text: &str, start: usize) -> Option<Mistake> {
    let (hint, length) = translation(&text[start..])?;
    let place = start..start + length;
    let message = format!("`{}` is another dice roller's spelling", &text[place.clone()]);
    Some(Mistake::new(message, &hint, place))
}

/// What to write in place of the foreign spelling that `text` begins with, and that one's length.
fn translation(text: &str) -> Option<(String, usize)> {
    let rest = &mut { text };
    let (count, sides, suffix, sign, number) = foreign_parts(rest).ok()?;
    let (die, dice) = (format!("d{sides}"), format!("{count}d{sides}"));
    let each = |one: String| match count {
        "" | "1" => one,
        _ => format!("repeat({count}, {one})"),
    };
    let or = |usual| if number.is_empty() { usual } else { number };
    let hint = match (&*suffix.to_ascii_lowercase(), sign) {
        ("ro" | "r" | "rr", _) => {
            let (most, once) = (or("1"), each(format!("reroll({die}, {})", or("1"))));
            let hint = format!("to roll each die of {most} or less once more, write `{once}`");
            match most.parse::<u32>() {
                Ok(most) if !suffix.eq_ignore_ascii_case("ro") => {
                    let above = each(format!("random({}, {sides})", u64::from(most) + 1));
                    format!("{hint}; to go on until it is higher, `{above}`")
                }
                _ => hint,
            }
        }
        (counted @ ("cs" | "cf" | "t" | "f"), _) => {
            let sign = match (sign, counted) {
                ("", "cs" | "t") => ">=",
                ("", _) => "<=",
                ("=", _) => "==",
                _ => sign,
            };
            let goal = or(if counted.contains('f') { "1" } else { sides });
            format!("to count such dice, write `{}`", each(format!("{die} {sign} {goal}")))
        }
        ("!", ">" | "<") => format!(
            "dice explode on their highest face only, as `{dice}!`; to compare their sum, write \
             `{dice}! {sign} {number}`"
        ),
        ("x", "") if !number.is_empty() => {
            format!("for a product, write `{dice} * {number}`; for dice that explode, `{dice}!`")
        }
        ("!" | "!!" | "!p" | "x" | "xo" | "e" | "ie", _) => {
            format!("for dice that explode on their highest face, write `{dice}!`")
        }
        ("k" | "b" | "h", "") => format!("to keep the highest, write `{dice}kh{}`", or("1")),
        ("w" | "l", "") => format!("to keep the lowest, write `{dice}kl{}`", or("1")),
        ("d" | "p" | "pl", "") => format!("to drop the lowest, write `{dice}dl{}`", or("1")),
        ("ph", "") => format!("to drop the highest, write `{dice}dh{}`", or("1")),
        ("min" | "mi", "") => format!("write `{}`", each(format!("max({die}, {})", or("2")))),
        ("max" | "ma", "") => format!("write `{}`", each(format!("min({die}, {})", or("2")))),
        _ => return None,
    };
    Some((hint, text.len() - rest.len()))
}

/// The count, the sides, what is done with the dice, and the sign and the number for that.
fn foreign_parts<'a>(input: &mut &'a str) -> Lexed<(&'a str, &'a str, &'a str, &'a str, &'a str)> {
    let sides = preceded(one_of(['d', 'D']), digit1);
    let suffix = alt(("!!", Caseless("!p"), "!", alpha1));
    (digit0, sides, suffix, take_while(0..=2, ['<', '>', '=']), digit0).parse_next(input)
}
