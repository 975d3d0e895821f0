//! Spellings that the grammar takes, and that can honestly mean two things.
//!
//! These read tokens and not the tree, since spacing and parentheses show the intent.

use std::ops::Range;

use super::lex::{Token, hundredth, is_word, tokens};
use super::mistake::Mistake;
use super::{Comparison, Expr, Operator, foreign};
use crate::base::Diagnostic;

/// An error for each doubtful part of a formula. `expr` is what it parses as.
pub(crate) fn doubts(text: &str, expr: &Expr) -> Vec<Mistake> {
    let Ok(tokens) = tokens(text) else { return Vec::new() };
    let written = Written { text, tokens: &tokens };
    let kinds = [Written::per_cent, Written::range, Written::pool, Written::explosion];
    let at = |at| kinds.iter().find_map(|kind| kind(&written, at));
    let calls = (0..tokens.len()).filter(|&at| {
        is_word(written.token(at), "chance") && *written.token(at + 1) == Token::Open
    });
    let chances = calls.zip(expr.chances()).filter_map(|(at, chance)| written.chance(at, chance));
    (0..tokens.len()).filter_map(at).chain(chances).collect()
}

/// The error for a `%` that was meant as per cent, and does not directly follow a number.
pub(super) fn loose_per_cent(before: &str, place: Range<usize>) -> Mistake {
    let share = match before.parse::<f64>() {
        Ok(_) => format!("write `{before}%`, with no space"),
        Err(_) => "write `/ 100` in place of the `%`".into(),
    };
    let hint = format!("for per cent, {share}; for a remainder, put its divisor in parentheses");
    Mistake::new("`%` is per cent only directly after a number", &hint, place)
}

/// An error if a probability that comes to `chance` may be meant as per cent. `120%` and `3 / 2`
/// are not.
pub(crate) fn certainty(chance: f64, text: &str) -> Option<Diagnostic> {
    let is_plain = text.trim().parse::<f64>().is_ok() || !text.contains(['%', '/', '.']);
    (chance > 1.0 && is_plain).then(|| {
        let share = hundredth(chance);
        Diagnostic::error(format!("a chance lies between 0 and 1, and this is {chance}"))
            .hint(format!("for per cent, write `{share}` or `{chance}%`; for always, `1`"))
    })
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

    /// The `)` that closes the `(` at a token.
    fn close(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.len()).find(|&at| {
            depth += i32::from(*self.token(at) == Token::Open);
            depth -= i32::from(*self.token(at) == Token::Close);
            depth == 0
        })
    }

    /// `10 % + 5` and `bonus% - 1`, but not `round % 2` or `7 % -3`.
    fn per_cent(&self, at: usize) -> Option<Mistake> {
        let is_doubtful = *self.token(at + 1) == Token::Operator(Operator::Remainder)
            && match self.token(at + 2) {
                Token::Operator(Operator::Add) => true,
                Token::Operator(Operator::Subtract) => !self.touches_next(at + 2),
                _ => false,
            };
        is_doubtful.then(|| loose_per_cent(&self.text[self.place(at, at)], self.place(at, at + 1)))
    }

    /// `1-6` and `2-7 + might`, but not `1 - 6`, `6-1`, `d6+1-2` or `1-2 * luck`.
    fn range(&self, at: usize) -> Option<Mistake> {
        self.number(at).and(self.number(at + 2))?;
        let place = self.place(at, at + 2);
        let text = &self.text[place.clone()];
        let (low, high) = text.split_once('-')?;
        let (low, high) = (low.parse::<u64>().ok()?, high.parse::<u64>().ok()?);
        let binds = |token: usize| match self.token(token) {
            Token::Operator(Operator::Add) => token < at && self.touches_next(token),
            Token::Operator(Operator::Subtract) => token < at,
            token => matches!(token, Token::Operator(_) | Token::Power),
        };
        let hint = format!(
            "for a roll, write `random({low}, {high})`; to subtract, `{low} - {high}`; \
             to vary it, `{low}..{high}`"
        );
        (low < high && !(at > 0 && binds(at - 1) || binds(at + 3))).then(|| {
            Mistake::new(format!("`{text}` can be a range or a subtraction"), &hint, place)
        })
    }

    /// `chance(25)`.
    fn chance(&self, at: usize, chance: &Expr) -> Option<Mistake> {
        let place = self.place(at + 2, self.close(at + 1)? - 1);
        let problem = certainty(chance.bounds()?[0], self.text.get(place.clone())?)?;
        Some(Mistake { problem, place })
    }

    /// `2d6!>=5`, which elsewhere says on which faces they explode.
    fn explosion(&self, at: usize) -> Option<Mistake> {
        let dice = self.place(at, at);
        let is_doubtful = self.text[dice.clone()].ends_with('!')
            && self.text[dice.end..].starts_with(['<', '>'])
            && self.number(at + 2).is_some();
        let place = is_doubtful.then(|| self.place(at, at + 2))?;
        let text: String = self.text[place.clone()].split_whitespace().collect();
        let message = format!("`{text}` can compare a sum, or say on which faces dice explode");
        Some(Mistake::new(message, &foreign::translation(&text)?.0, place))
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
        let close = self.close(at + 1)?;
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
            Comparison::Greater => is_one_word || goal < sides,
            Comparison::Less => is_one_word || goal <= least,
            Comparison::AtMost | Comparison::Equal => is_one_word || goal < least,
            Comparison::Unequal => false,
        };
        let (dice, sign) =
            (&self.text[self.place(at, last)], &self.text[self.place(last + 1, last + 1)]);
        let counted = |sign: &str| format!("`repeat({count}, d{sides} {sign} {goal})`");
        let counts = match comparison {
            Comparison::Greater | Comparison::Less => format!(
                "as in Roll20, write {}; as in Foundry, {}",
                counted(&format!("{sign}=")),
                counted(sign)
            ),
            _ => format!("write {}", counted(sign)),
        };
        let message = format!("this can count successes, or compare the sum of `{dice}`");
        let hint = format!("to count them, {counts}; for the sum, `({dice}) {sign} {goal}`");
        is_doubtful.then(|| Mistake::new(message, &hint, self.place(at, last + 2)))
    }
}

#[cfg(test)]
mod tests {
    use crate::formula::{Variable, parse};

    fn doubts(text: &str) -> Vec<super::Mistake> {
        super::doubts(text, &parse(text, &mut |_, _| Ok(Variable::Round)).unwrap())
    }

    #[test]
    fn doubtful_spellings_are_pointed_at() {
        for (text, marked) in [
            ("x * 10 % + 5", "10 %"),
            ("x * bonus% - 1", "bonus%"),
            ("chance(0.5) + chance(20 + d6)", "20 + d6"),
            ("2d6!>=5", "2d6!>=5"),
            ("2-7 + might", "2-7"),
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
            dice(1, 6) >= 4; 6-1; 1 - 6; d6+1-2; 1-2 * luck; x * 10% + 5; chance(25%); \
            chance(120%); 2d6! >= 5; d6!=3";
        for text in meant.split("; ") {
            assert!(doubts(text).is_empty(), "{text}");
        }
    }
}
