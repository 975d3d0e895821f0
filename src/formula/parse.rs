//! The grammar of formulas, with Python's precedence.

use std::ops::{Range, RangeInclusive};

use super::doubts::per_cent_hint;
use super::lex::{Token, tokens};
use super::{Expr, Function, Operator, Variable};
use crate::amount::Amount;
use crate::dice::{Keep, Pool};
use crate::error::Diagnostic;
use crate::text::fold;

const MOST_CHARACTERS: usize = 4096;
const MOST_LEVELS: usize = 64;

/// Each function: its name, how many arguments it takes, and an example.
const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 11] = [
    ("min", Function::Min, 1..=usize::MAX, "min(a, b)"),
    ("max", Function::Max, 1..=usize::MAX, "max(a, b)"),
    ("floor", Function::Floor, 1..=1, "floor(a)"),
    ("ceil", Function::Ceil, 1..=1, "ceil(a)"),
    ("round", Function::Round, 1..=1, "round(a)"),
    ("abs", Function::Abs, 1..=1, "abs(a)"),
    ("if", Function::If, 3..=3, "if(condition, a, b)"),
    ("dice", Function::Dice, 2..=2, "dice(count, sides)"),
    ("chance", Function::Chance, 1..=1, "chance(0.1)"),
    ("random", Function::Random, 2..=2, "random(low, high)"),
    ("uniform", Function::Uniform, 2..=2, "uniform(low, high)"),
];

/// What is wrong with a formula, and where in its text.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub problem: Diagnostic,
    pub place: Range<usize>,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>, hint: &str, place: Range<usize>) -> Self {
        Self { problem: Diagnostic::error(message).hint(hint), place }
    }
}

/// Says what a dotted name, at a place in the text, stands for.
type Resolve<'r> = &'r mut dyn FnMut(&[&str], Range<usize>) -> Result<Variable, Diagnostic>;

pub(crate) fn parse(text: &str, resolve: Resolve) -> Result<Expr, Mistake> {
    if let Some((at, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        let message = "this formula is longer than the limit of 4,096 characters";
        return Err(Mistake::new(message, "move parts of it into stats", at..at));
    }
    let mut parser = Parser { tokens: tokens(text)?, next: 0, level: 0, resolve };
    let expr = parser.any()?;
    parser.expect(&Token::End, "an operator", "put an operator such as `+` or `*` before this")?;
    Ok(expr)
}

struct Parser<'a, 'r> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    level: usize,
    resolve: Resolve<'r>,
}

type Parsed = Result<Expr, Mistake>;

impl<'a> Parser<'a, '_> {
    fn peek(&self) -> &(Token<'a>, Range<usize>) {
        &self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    /// Takes the next token if `accept` makes something of it.
    fn take<T>(&mut self, accept: impl Fn(&Token) -> Option<T>) -> Option<T> {
        let taken = accept(&self.peek().0)?;
        self.next += 1;
        Some(taken)
    }

    fn eat(&mut self, wanted: &Token) -> bool {
        self.take(|token| (token == wanted).then_some(())).is_some()
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.take(|token| is_word(token, word).then_some(())).is_some()
    }

    fn expect(&mut self, wanted: &Token, name: &str, hint: &str) -> Result<(), Mistake> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(name, hint)) }
    }

    fn expected(&self, name: &str, hint: &str) -> Mistake {
        match self.peek().clone() {
            (Token::Close, place) if self.level == 0 => {
                Mistake::new("this `)` closes nothing", "remove it, or add its `(`", place)
            }
            (_, place) => Mistake::new(format!("expected {name} in this formula"), hint, place),
        }
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.level == MOST_LEVELS {
            let message = "this formula is nested deeper than the limit of 64 levels";
            return Err(Mistake::new(
                message,
                "move parts of it into stats",
                self.peek().1.clone(),
            ));
        }
        self.level += 1;
        let expr = inner(self);
        self.level -= 1;
        expr
    }

    fn any(&mut self) -> Parsed {
        self.joined("or", Self::all, Expr::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined("and", Self::not, Expr::All)
    }

    fn joined(
        &mut self,
        word: &str,
        operand: fn(&mut Self) -> Parsed,
        join: fn(Box<[Expr]>) -> Expr,
    ) -> Parsed {
        let mut operands = vec![operand(self)?];
        while self.eat_word(word) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands.into()) })
    }

    fn not(&mut self) -> Parsed {
        if self.eat_word("not") {
            return Ok(Expr::Not(Box::new(self.nested(Self::not)?)));
        }
        self.chain(Self::sum, Expr::Compare, |token| match token {
            Token::Comparison(comparison) => Some(*comparison),
            _ => None,
        })
    }

    fn sum(&mut self) -> Parsed {
        self.chain(Self::product, Expr::Chain, sign)
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::signed, Expr::Chain, |token| match token {
            Token::Operator(operator) if sign(token).is_none() => Some(*operator),
            _ => None,
        })
    }

    fn chain<Link>(
        &mut self,
        operand: fn(&mut Self) -> Parsed,
        join: impl Fn(Box<Expr>, Box<[(Link, Expr)]>) -> Expr,
        link: fn(&Token) -> Option<Link>,
    ) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(link) = self.take(link) {
            rest.push((link, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { join(Box::new(first), rest.into()) })
    }

    fn signed(&mut self) -> Parsed {
        match self.take(sign) {
            Some(Operator::Subtract) => Ok(Expr::Negate(Box::new(self.nested(Self::signed)?))),
            Some(_) => self.nested(Self::signed),
            None => self.atom(),
        }
    }

    fn atom(&mut self) -> Parsed {
        let (token, place) = self.peek().clone();
        let keyword = ["and", "or", "not"].iter().any(|word| is_word(&token, word));
        let expr = match token {
            Token::Number(number) if number > Amount::LIMIT => return Err(beyond_limit(place)),
            Token::Number(number) => Expr::Number(number),
            Token::Dice { count, sides, keep } => Expr::Dice(pool(count, sides, keep, place)?),
            _ if is_word(&token, "true") => Expr::Number(1.0),
            _ if is_word(&token, "false") => Expr::Number(0.0),
            Token::Path(parts) if !keyword => {
                self.next += 1;
                if self.eat(&Token::Open) {
                    return self.call(&parts.join("."), place);
                }
                let variable = (self.resolve)(&parts, place.clone());
                return variable.map(Expr::Variable).map_err(|problem| Mistake { problem, place });
            }
            Token::Open => {
                self.next += 1;
                let inner = self.nested(Self::any)?;
                self.expect(&Token::Close, "`)`", "close the parenthesis")?;
                return Ok(inner);
            }
            _ => return Err(self.missing_operand()),
        };
        self.next += 1;
        Ok(expr)
    }

    fn missing_operand(&self) -> Mistake {
        match &self.tokens[..self.next] {
            [.., (Token::Number(number), start), (Token::Operator(Operator::Remainder), end)] => {
                let message = "`%` takes a remainder, and does not mean per cent";
                Mistake::new(message, &per_cent_hint(*number), start.start..end.end)
            }
            _ => self
                .expected("a number, a name or dice", "write something like `3`, `level` or `d6`"),
        }
    }

    fn call(&mut self, name: &str, place: Range<usize>) -> Parsed {
        let Some((_, function, takes, example)) = FUNCTIONS.iter().find(|f| f.0 == fold(name))
        else {
            let problem = Diagnostic::unknown("function", name, FUNCTIONS.iter().map(|f| f.0));
            return Err(Mistake { problem, place });
        };
        let mut arguments = Vec::new();
        if !self.eat(&Token::Close) {
            arguments.push(self.nested(Self::any)?);
            while self.eat(&Token::Comma) {
                arguments.push(self.nested(Self::any)?);
            }
            self.expect(&Token::Close, "`,` or `)`", "close the parenthesis")?;
        }
        if !takes.contains(&arguments.len()) {
            let message = format!(
                "`{name}` cannot take {} here",
                match arguments.len() {
                    1 => "1 argument".into(),
                    count => format!("{count} arguments"),
                }
            );
            return Err(Mistake::new(message, &format!("write `{example}`"), place));
        }
        if let (Function::Random | Function::Uniform, &[Expr::Number(low), Expr::Number(high)]) =
            (function, &arguments[..])
            && let Ok(between) = function.between(low, high)
        {
            return Ok(between);
        }
        Ok(Expr::Call(*function, arguments.into()))
    }
}

pub(super) fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Token::Path(parts) if parts.len() == 1 && parts[0].eq_ignore_ascii_case(word))
}

fn sign(token: &Token) -> Option<Operator> {
    match token {
        Token::Operator(sign @ (Operator::Add | Operator::Subtract)) => Some(*sign),
        _ => None,
    }
}

fn beyond_limit(place: Range<usize>) -> Mistake {
    Mistake::new("this number is beyond the limit of ±10¹²", "use a smaller one", place)
}

fn pool(
    count: f64,
    sides: f64,
    keep: Option<(bool, f64)>,
    place: Range<usize>,
) -> Result<Pool, Mistake> {
    let keep = match keep {
        None => Keep::All,
        Some((_, kept)) if kept > count => {
            let message = format!("cannot keep {kept} dice out of {count}");
            return Err(Mistake::new(message, "`4d6kh3` keeps the highest 3 of 4", place));
        }
        Some((true, kept)) => Keep::Highest(kept as u32),
        Some((false, kept)) => Keep::Lowest(kept as u32),
    };
    let pool = super::eval::pool(count, sides);
    pool.map(|pool| Pool { keep, ..pool })
        .map_err(|trouble| Mistake::new(trouble.to_string(), trouble.remedy(), place))
}
