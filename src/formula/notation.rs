//! How dice are written.

use std::ops::Range;

use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, not, opt, peek, terminated};
use winnow::prelude::*;
use winnow::token::one_of;

use super::Expr;
use super::foreign::translation;
use super::functions::pool;
use super::mistake::Mistake;
use super::words::{Lexed, in_word};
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
            || translation(word).is_some(),
            |dice| dice.kind == Kind::Fudge || dice.selection.is_some_and(|it| !it.keeps),
        )
}

/// How to write the dice that a stat's name may have been meant for.
pub(crate) fn dice_hint(name: &str) -> Option<String> {
    let ours = of_word(name).map(|_| format!("for dice, put their count first: `1{name}`"));
    ours.or_else(|| Some(translation(name)?.0)).filter(|_| looks_like_dice(name))
}
