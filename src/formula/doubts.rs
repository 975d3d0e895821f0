//! Spellings that are valid, and seldom mean what their writer thinks.
//!
//! These read tokens and not the tree, since spacing and parentheses show the intent.

use std::ops::Range;

use super::lex::{Token, tokens};
use super::parse::{Mistake, is_word};
use super::{Comparison, Operator};
use crate::error::Diagnostic;

/// A warning for each doubtful part of a formula.
pub(crate) fn doubts(text: &str) -> Vec<Mistake> {
    let Ok(tokens) = tokens(text) else { return Vec::new() };
    let written = Written { text, tokens: &tokens };
    let at = |at| written.per_cent(at).or_else(|| written.chance(at)).or_else(|| written.pool(at));
    (0..tokens.len()).filter_map(at).chain(range(text)).collect()
}

/// What to write in place of `number%`.
pub(super) fn per_cent_hint(number: f64) -> String {
    // Dividing can leave a tail of digits, as in 0.011000000000000001.
    let share: f64 = format!("{number}e-2").parse().unwrap_or_default();
    format!("write {number}% as `{share}`")
}

fn doubt(message: String, hint: String, place: Range<usize>) -> Mistake {
    Mistake { problem: Diagnostic::warning(message).hint(hint), place }
}

/// `1-6`.
fn range(text: &str) -> Option<Mistake> {
    let (low, high) = text.split_once('-')?;
    let (low, high) = (low.parse::<u64>().ok()?, high.parse::<u64>().ok()?);
    let hint = format!("for a roll, write `random({low}, {high})`; to vary it, `{low}..{high}`");
    (low < high).then(|| doubt(format!("`{text}` is a subtraction"), hint, 0..text.len()))
}

struct Written<'a> {
    text: &'a str,
    tokens: &'a [(Token<'a>, Range<usize>)],
}

impl Written<'_> {
    fn token(&self, at: usize) -> &Token<'_> {
        self.tokens.get(at).map_or(&Token::End, |token| &token.0)
    }

    fn number(&self, at: usize) -> Option<f64> {
        if let Token::Number(number) = self.token(at) { Some(*number) } else { None }
    }

    /// From the start of one token to the end of another.
    fn place(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].1.start..self.tokens[last].1.end
    }

    /// Whether no space lies between a token and the next.
    fn touches_next(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_some_and(|next| self.tokens[at].1.end == next.1.start)
    }

    /// `10% + 5` and `50% health`, but not `round % 2` or `7 % -3`.
    fn per_cent(&self, at: usize) -> Option<Mistake> {
        if *self.token(at + 1) != Token::Operator(Operator::Remainder) {
            return None;
        }
        let is_suffix = self.number(at).is_some() && self.touches_next(at);
        let is_doubtful = match self.token(at + 2) {
            Token::Operator(Operator::Add) => true,
            Token::Operator(Operator::Subtract) => is_suffix || !self.touches_next(at + 2),
            _ => is_suffix && !self.touches_next(at + 1),
        };
        let hint = self.number(at).map_or("for per cent, write `/ 100`".into(), per_cent_hint);
        let message = "`%` takes a remainder, and does not mean per cent";
        is_doubtful.then(|| doubt(message.into(), hint, self.place(at, at + 1)))
    }

    /// `chance(25)`.
    fn chance(&self, at: usize) -> Option<Mistake> {
        let is_call = is_word(self.token(at), "chance")
            && (self.token(at + 1), self.token(at + 3)) == (&Token::Open, &Token::Close);
        let problem = certainty(self.number(at + 2).filter(|_| is_call)?)?;
        Some(Mistake { problem, place: self.place(at + 2, at + 2) })
    }

    /// Several dice, as `5d10` or `dice(n, 10)`: how many as written, how many at the least, their
    /// sides, and their last token.
    fn dice(&self, at: usize) -> Option<(&str, f64, f64, usize)> {
        if let Token::Dice(dice) = *self.token(at)
            && let Some((count, sides)) = dice.plain()
        {
            let written = self.text[self.place(at, at)].split(['d', 'D']).next()?;
            return (count > 1.0).then_some((written, count, sides, at));
        }
        if !is_word(self.token(at), "dice") || *self.token(at + 1) != Token::Open {
            return None;
        }
        let mut depth = 0;
        let close = (at + 1..self.tokens.len()).find(|&at| {
            depth += i32::from(*self.token(at) == Token::Open);
            depth -= i32::from(*self.token(at) == Token::Close);
            depth == 0
        })?;
        let sides = self.number(close - 1).filter(|_| *self.token(close - 2) == Token::Comma)?;
        let count = self.number(at + 2).filter(|_| close == at + 5);
        let written = self.text.get(self.place(at + 2, close - 3))?;
        (count != Some(1.0)).then_some((written, count.unwrap_or(1.0), sides, close))
    }

    /// `5d10 >= 8`, but not `2d6 >= 7`, which no one die could meet.
    fn pool(&self, at: usize) -> Option<Mistake> {
        let (count, least, sides, last) = self.dice(at)?;
        let Token::Comparison(comparison) = *self.token(last + 1) else { return None };
        let goal = self.number(last + 2).filter(|&goal| goal <= sides)?;

        // Dice rollers write it as one word, which a space sets apart from any sum around it.
        let is_one_word = self.touches_next(last) && self.touches_next(last + 1);
        let is_operand = |operator: usize, gap: usize| {
            matches!(self.token(operator), Token::Operator(_))
                && (!is_one_word || self.touches_next(gap))
        };
        if at > 0 && is_operand(at - 1, at - 1) || is_operand(last + 3, last + 2) {
            return None;
        }
        // A low total is a common test for a fumble, as long as the dice can give it.
        let is_doubtful = match comparison {
            Comparison::AtLeast => true,
            Comparison::Greater => goal < sides,
            Comparison::Less => is_one_word || goal <= least,
            Comparison::AtMost | Comparison::Equal => is_one_word || goal < least,
            Comparison::Unequal => false,
        };
        let (dice, sign) =
            (&self.text[self.place(at, last)], &self.text[self.place(last + 1, last + 1)]);
        let message = format!("this compares the sum of `{dice}`, and does not count successes");
        let hint = format!(
            "to count them, write `repeat({count}, d{sides} {sign} {goal})`; \
             for the sum, `({dice}) {sign} {goal}`"
        );
        let mut doubt = is_doubtful.then(|| doubt(message, hint, self.place(at, last + 2)))?;
        if matches!(comparison, Comparison::Greater | Comparison::Less) {
            doubt.problem = doubt.problem.note(format!("Roll20's `{sign}` is `{sign}=` here"));
        }
        Some(doubt)
    }
}

/// A warning if a probability seems to be given in per cent.
pub(crate) fn certainty(chance: f64) -> Option<Diagnostic> {
    (chance > 1.0).then(|| {
        Diagnostic::warning(format!("a chance of {chance} means always"))
            .hint(format!("a chance lies between 0 and 1: {}", per_cent_hint(chance)))
    })
}

#[cfg(test)]
mod tests {
    use super::doubts;

    #[test]
    fn doubtful_spellings_are_pointed_at() {
        for (text, marked) in [
            ("max_health * 10% + 5", "10%"),
            ("x * 10 % + 5", "10 %"),
            ("x*12.5%-1", "12.5%"),
            ("x * bonus% - 1", "bonus%"),
            ("50% max_health", "50%"),
            ("if(Chance(25), 2, 1)", "25"),
            ("5d10 >= 8", "5d10 >= 8"),
            ("3d6>3", "3d6>3"),
            ("1 + 10d6<4", "10d6<4"),
            ("2 * (6d6 == 1)", "6d6 == 1"),
            ("dice(max(1, n), 10) >= 8", "dice(max(1, n), 10) >= 8"),
            ("1-6", "1-6"),
        ] {
            let found: Vec<_> = doubts(text).into_iter().map(|one| &text[one.place]).collect();
            assert_eq!(found, [marked], "{text}");
        }
    }

    #[test]
    fn what_is_plainly_meant_is_let_be() {
        let meant = "round % 2; round%2; 7 % -3; 10%3; d% + 5; chance(0.25); chance(1); \
            chance(25 / 100); 2d6 >= 7; 2d6 > 6; d10 >= 8; 2d20kh1 >= 11; (5d10) >= 8; \
            2d6 + 3 >= 5; level + 2d6 >= 6; 2d6 >= 4 + speed; 2d6>=4+speed; 3d6 <= 4; 2d6 == 2; \
            dice(1, 6) >= 4; 6-1";
        for text in meant.split("; ") {
            assert!(doubts(text).is_empty(), "{text}");
        }
    }
}
