//! Splits a formula into tokens.

use std::ops::Range;

use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, terminated};

use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::mistake::Mistake;
use super::notation::{self, Written, looks_like_dice};
use super::words::{Lexed, in_word};
use super::{Comparison, Operator, foreign};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Dice(Written),
    /// Words joined by dots, such as `target.status.poison`.
    Path(Vec<&'a str>),
    Operator(Operator),
    Comparison(Comparison),
    Power,
    Open,
    Close,
    Comma,
    End,
}

/// Every token with its place, the last being [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let token = alt((dice, number, path, symbol)).parse_next(&mut rest);
        tokens.push((token.map_err(|_| stray(text, start))?, start..text.len() - rest.len()));
        rest = rest.trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

fn stray(text: &str, start: usize) -> Mistake {
    if let Some(mistake) = foreign::mistake(text, start) {
        return mistake;
    }
    let rest = &text[start..];
    let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
    let found = &rest[..rest.ceil_char_boundary(word.max(1))];
    let hint = match found {
        "=" => "compare with `==`",
        "&" => "write `and`",
        "|" => "write `or`",
        "!" => "write `not`; dice that explode look like `3d6!`",
        "^" => "for a power, write `**`",
        _ if word > 0 => "dice look like `2d6` or `4d6kh3`, and a product needs a `*`",
        _ => "formulas use + - * / %, comparisons, parentheses and functions such as `min`",
    };
    Mistake::new(format!("cannot read `{found}` in this formula"), hint, start..start + found.len())
}

/// A word that the first version read as a name is still one here: see [`looks_like_dice`].
fn dice<'a>(input: &mut &'a str) -> Lexed<Token<'a>> {
    let is_dice = |(_, text): &(Written, &str)| !looks_like_dice(text);
    notation::dice.with_taken().verify(is_dice).map(|(dice, _)| Token::Dice(dice)).parse_next(input)
}

fn number<'a>(input: &mut &'a str) -> Lexed<Token<'a>> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    let number: f64 =
        terminated((digits, exponent).take().parse_to(), not(one_of(in_word))).parse_next(input)?;
    // `10%3` is a remainder.
    let operand = alt((one_of(in_word).void(), '('.void(), ('.', digit1).void()));
    let per_cent = opt(('%', not(operand))).parse_next(input)?;
    Ok(Token::Number(per_cent.map_or(number, |_| hundredth(number))))
}

/// The number that its digits are with the point moved. Dividing can give 0.011000000000000001.
pub(super) fn hundredth(number: f64) -> f64 {
    format!("{number}e-2").parse().unwrap_or(number)
}

fn path<'a>(input: &mut &'a str) -> Lexed<Token<'a>> {
    let first = preceded(not(digit1), take_while(1.., in_word)).parse_next(input)?;
    let quoted = |quote| delimited(quote, take_till(1.., quote), quote);
    let part = alt((take_while(1.., in_word), quoted('"'), quoted('\'')));
    let mut parts: Vec<&str> = repeat(0.., preceded('.', part)).parse_next(input)?;
    parts.insert(0, first);
    Ok(Token::Path(parts))
}

fn symbol<'a>(input: &mut &'a str) -> Lexed<Token<'a>> {
    let comparison = alt((
        "==".value(Comparison::Equal),
        "!=".value(Comparison::Unequal),
        "<=".value(Comparison::AtMost),
        ">=".value(Comparison::AtLeast),
        '<'.value(Comparison::Less),
        '>'.value(Comparison::Greater),
    ));
    let operator = alt((
        '+'.value(Operator::Add),
        '-'.value(Operator::Subtract),
        '*'.value(Operator::Multiply),
        '/'.value(Operator::Divide),
        '%'.value(Operator::Remainder),
    ));
    alt((
        comparison.map(Token::Comparison),
        "**".value(Token::Power),
        operator.map(Token::Operator),
        '('.value(Token::Open),
        ')'.value(Token::Close),
        ','.value(Token::Comma),
    ))
    .parse_next(input)
}

pub(super) fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Token::Path(parts) if parts.len() == 1 && parts[0].eq_ignore_ascii_case(word))
}
