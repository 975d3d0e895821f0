//! The grammar of formulas, with Python's precedence.

use std::ops::Range;

use indexmap::IndexSet;

use super::lex::{Token, is_word, tokens};
use super::mistake::Mistake;
use super::{Comparison, Expr, Function, Gather, Operator, Variable, doubts, foreign, notation};
use crate::base::{Amount, Diagnostic, fold};

const MOST_CHARACTERS: usize = 4096;
const MOST_LEVELS: usize = 64;

/// What a name before a parenthesis stands for.
#[derive(Clone, Copy)]
enum Form {
    /// A function that takes from so many arguments to so many.
    Call(Function, usize, usize),
    If,
    Over(Gather),
    Draw,
}

const ANY: usize = usize::MAX;

/// An example of each function, which begins with its name.
const FUNCTIONS: [(&str, Form); 24] = [
    ("min(a, b)", Form::Call(Function::Min, 1, ANY)),
    ("max(a, b)", Form::Call(Function::Max, 1, ANY)),
    ("floor(a)", Form::Call(Function::Floor, 1, 1)),
    ("ceil(a)", Form::Call(Function::Ceil, 1, 1)),
    ("round(a)", Form::Call(Function::Round, 1, 1)),
    ("abs(a)", Form::Call(Function::Abs, 1, 1)),
    ("if(condition, a, b)", Form::If),
    ("dice(count, sides)", Form::Call(Function::Dice, 2, 2)),
    ("chance(0.1)", Form::Call(Function::Chance, 1, 1)),
    ("random(low, high)", Form::Call(Function::Random, 2, 2)),
    ("uniform(low, high)", Form::Call(Function::Uniform, 2, 2)),
    ("clamp(a, low, high)", Form::Call(Function::Clamp, 3, 3)),
    ("sqrt(a)", Form::Call(Function::Sqrt, 1, 1)),
    ("log(a)", Form::Call(Function::Log, 1, 2)),
    ("exp(a)", Form::Call(Function::Exp, 1, 1)),
    ("pick(a, b, c)", Form::Call(Function::Pick, 1, ANY)),
    ("nth(i, a, b, c)", Form::Call(Function::Nth, 2, ANY)),
    ("nth_highest(k, a, b, c)", Form::Call(Function::NthHighest, 2, ANY)),
    ("repeat(5, d10 >= 8)", Form::Call(Function::Repeat, 2, 2)),
    ("reroll(d6, 2)", Form::Call(Function::Reroll, 2, 2)),
    ("total(allies, each.health)", Form::Over(Gather::Total)),
    ("most(allies, each.health)", Form::Over(Gather::Most)),
    ("least(allies, each.health)", Form::Over(Gather::Least)),
    ("draw(luck)", Form::Draw),
];

fn name_of(example: &str) -> &str {
    example.split('(').next().unwrap_or(example)
}

/// What the words of a formula stand for.
pub(crate) trait Names {
    /// A dotted name, at a place in the text. The group of a `total`, `most` or `least` comes after
    /// `#group`, the deck of a `draw` after `#deck`, and the ends of a `distance` after
    /// `#distance`. A word that
    /// [looks like dice](notation::looks_like_dice) is taken for them if it is refused.
    fn variable(&mut self, path: &[&str], place: Range<usize>) -> Result<Variable, Diagnostic>;

    /// The names of the file's own functions.
    fn functions(&self) -> Option<&IndexSet<String>> {
        None
    }

    /// The formula of the one at `index` among them, for a call with so many arguments.
    fn function(&mut self, _index: usize, _count: usize, _: Nesting) -> Result<Expr, Diagnostic> {
        Ok(Expr::Number(0.0))
    }
}

impl<F: FnMut(&[&str], Range<usize>) -> Result<Variable, Diagnostic>> Names for F {
    fn variable(&mut self, path: &[&str], place: Range<usize>) -> Result<Variable, Diagnostic> {
        self(path, place)
    }
}

/// How many levels are open, and how many of them are calls that go over a group.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    level: usize,
    groups: usize,
}

impl Nesting {
    /// That of a function's formula where nothing calls it, and so anything might.
    pub const ANYWHERE: Self = Self { level: 0, groups: 1 };
}

pub(crate) fn parse(
    text: &str,
    names: &mut impl FnMut(&[&str], Range<usize>) -> Result<Variable, Diagnostic>,
) -> Result<Expr, Mistake> {
    parse_within(text, &[], Nesting::default(), names)
}

/// The name and the parameters of `degree(total, dc)`, folded.
pub(crate) fn parse_header(text: &str) -> Result<(String, Vec<String>), Diagnostic> {
    let refuse = |message: String| {
        Err(Diagnostic::error(message)
            .hint("write a name and its arguments in quotes, as in `\"degree(total, dc)\"`"))
    };
    if text.chars().count() > MOST_CHARACTERS {
        return refuse("this heading is longer than the limit of 4,096 characters".into());
    }
    let tokens: Vec<_> = tokens(text).into_iter().flatten().map(|token| token.0).collect();
    let word = |token: &Token| match token {
        Token::Path(path) if let [word] = path[..] => Some(fold(word)),
        _ => None,
    };
    let parts = match &tokens[..] {
        [name, Token::Open, inner @ .., Token::Close, Token::End] => {
            let each = inner.split(|token| *token == Token::Comma).filter(|_| !inner.is_empty());
            let parameters = each.map(|one| if let [one] = one { word(one) } else { None });
            word(name).zip(parameters.collect::<Option<Vec<_>>>())
        }
        _ => None,
    };
    let Some((name, parameters)) = parts else {
        return refuse("this is no function's heading".into());
    };
    let is_keyword =
        |word: &&String| ["and", "or", "not", "true", "false"].contains(&word.as_str());
    if FUNCTIONS.iter().any(|known| name_of(known.0) == name) {
        Err(Diagnostic::error(format!("there is already a function `{name}`"))
            .hint("choose another name"))
    } else if let Some(word) = parameters.iter().chain([&name]).find(is_keyword) {
        Err(Diagnostic::error(format!("`{word}` cannot be a name")).hint("choose another"))
    } else if (1..parameters.len()).any(|at| parameters[..at].contains(&parameters[at])) {
        refuse(format!("two arguments of `{name}` have the same name"))
    } else {
        Ok((name, parameters))
    }
}

/// Parses a formula that may be a function's, and so have `parameters`.
pub(crate) fn parse_within(
    text: &str,
    parameters: &[String],
    Nesting { level, groups }: Nesting,
    names: &mut dyn Names,
) -> Result<Expr, Mistake> {
    if let Some((at, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        let message = "this formula is longer than the limit of 4,096 characters";
        return Err(Mistake::new(message, "move parts of it into stats", at..at));
    }
    let mut parser =
        Parser { text, tokens: tokens(text)?, next: 0, level, groups, parameters, names };
    let expr = parser.any()?;
    parser.expect(&Token::End, "an operator", "put an operator such as `+` or `*` before this")?;
    Ok(expr)
}

struct Parser<'a, 'r> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    level: usize,
    /// How many calls that go over a group are open.
    groups: usize,
    parameters: &'r [String],
    names: &'r mut dyn Names,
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
            // With the `*` that any other hint suggests, `(n)d6` would be one die times n.
            (Token::Dice(dice), place)
                if let Some((1.0, sides)) = dice.plain()
                    && self.text[place.clone()].starts_with(['d', 'D']) =>
            {
                let hint = format!(
                    "for so many dice, write `dice(count, {sides})`; or put an operator before this"
                );
                Mistake::new(format!("expected {name} in this formula"), &hint, place)
            }
            (Token::Number(_) | Token::Path(_) | Token::Open, place)
                if let [.., (Token::Number(_), share)] = &self.tokens[..self.next]
                    && let Some(number) = self.text[share.clone()].strip_suffix('%') =>
            {
                let hint = format!(
                    "for a share of this, write `{number}% * …`; for a remainder, `{number} % …`"
                );
                Mistake::new(format!("expected {name} after `{number}%`"), &hint, place)
            }
            (Token::Close, place) if self.level == 0 => {
                Mistake::new("this `)` closes nothing", "remove it, or add its `(`", place)
            }
            (_, place) => Mistake::new(format!("expected {name} in this formula"), hint, place),
        }
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.level >= MOST_LEVELS {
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
        self.chain(Self::sum, comparisons, |token| match token {
            Token::Comparison(comparison) => Some(*comparison),
            _ => None,
        })
    }

    fn sum(&mut self) -> Parsed {
        self.chain(Self::product, operations, sign)
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::signed, operations, |token| match token {
            Token::Operator(operator) if sign(token).is_none() => Some(*operator),
            _ => None,
        })
    }

    fn chain<Link>(
        &mut self,
        operand: fn(&mut Self) -> Parsed,
        join: fn(Expr, Vec<(Link, Expr)>) -> Expr,
        link: fn(&Token) -> Option<Link>,
    ) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(link) = self.take(link) {
            rest.push((link, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { join(first, rest) })
    }

    fn signed(&mut self) -> Parsed {
        match self.take(sign) {
            Some(Operator::Subtract) => Ok(operations(
                Expr::Number(0.0),
                vec![(Operator::Subtract, self.nested(Self::signed)?)],
            )),
            Some(_) => self.nested(Self::signed),
            None => self.power(),
        }
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        if !self.eat(&Token::Power) {
            return Ok(base);
        }
        Ok(Expr::Call(Function::Power, [base, self.nested(Self::signed)?].into()))
    }

    fn atom(&mut self) -> Parsed {
        let (token, place) = self.peek().clone();
        let keyword = ["and", "or", "not"].iter().any(|word| is_word(&token, word));
        let expr = match token {
            Token::Number(number) if number > Amount::LIMIT => return Err(beyond_limit(place)),
            Token::Number(number) => Expr::Number(number),
            Token::Dice(dice) => dice.checked(place)?,
            _ if is_word(&token, "true") => Expr::Number(1.0),
            _ if is_word(&token, "false") => Expr::Number(0.0),
            Token::Path(parts) if !keyword => {
                self.next += 1;
                if self.eat(&Token::Open) {
                    return self.call(&parts.join("."), place);
                }
                return self.name(&parts, place);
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
            [.., (_, start), (Token::Operator(Operator::Remainder), end)] => {
                doubts::loose_per_cent(&self.text[start.clone()], start.start..end.end)
            }
            _ => self
                .expected("a number, a name or dice", "write something like `3`, `level` or `d6`"),
        }
    }

    fn variable(&mut self, path: &[&str], place: Range<usize>) -> Result<Variable, Mistake> {
        if self.groups == 0 && path.len() > 1 && path[0].eq_ignore_ascii_case("each") {
            let message = "`each` can only be read inside `total`, `most` or `least`";
            let hint = format!("write `total(allies, {})`, or the like", &self.text[place.clone()]);
            return Err(Mistake::new(message, &hint, place));
        }
        self.names.variable(path, place.clone()).map_err(|problem| Mistake { problem, place })
    }

    fn name(&mut self, path: &[&str], place: Range<usize>) -> Parsed {
        if let [word] = path
            && let Some(at) = self.parameters.iter().position(|known| *known == fold(word))
        {
            return Ok(Expr::Argument(at));
        }
        self.variable(path, place.clone()).map(Expr::Variable).or_else(|mistake| {
            match (notation::of_word(&self.text[place.clone()]), path.len()) {
                (Some(dice), _) => dice.checked(place),
                (None, 1) => Err(foreign::mistake(self.text, place.start).unwrap_or(mistake)),
                _ => Err(mistake),
            }
        })
    }

    fn call(&mut self, name: &str, place: Range<usize>) -> Parsed {
        let Some(&(example, form)) = FUNCTIONS.iter().find(|f| name_of(f.0) == fold(name)) else {
            return self.call_own(name, place);
        };
        let hint = format!("write `{example}`");
        let miscounted = |count| {
            let plural = if count == 1 { "" } else { "s" };
            let message = format!("`{name}` cannot take {count} argument{plural} here");
            Mistake::new(message, &hint, place.clone())
        };
        match form {
            Form::Call(function, least, most) => match self.arguments()? {
                all if (least..=most).contains(&all.len()) => Ok(Expr::Call(function, all.into())),
                all => Err(miscounted(all.len())),
            },
            Form::If => {
                self.arguments()?.try_into().map(Expr::If).map_err(|all| miscounted(all.len()))
            }
            Form::Over(gather) => {
                let group = self.named("#group", "a group", &hint)?;
                self.expect(&Token::Comma, "`,`", &hint)?;
                self.groups += 1;
                let each = self.nested(Self::any)?;
                self.groups -= 1;
                self.expect(&Token::Close, "`)`", &hint)?;
                Ok(Expr::Over(gather, group, each.into()))
            }
            Form::Draw => {
                let deck = self.named("#deck", "the name of a deck", &hint)?;
                self.expect(&Token::Close, "`)`", &hint)?;
                Ok(Expr::Variable(deck))
            }
        }
    }

    /// A call of one of the file's own functions.
    fn call_own(&mut self, name: &str, place: Range<usize>) -> Parsed {
        let (own, folded) = (self.names.functions(), fold(name));
        let Some(index) = own.and_then(|own| own.get_index_of(&folded)) else {
            if folded == "distance" {
                return self.distance(place);
            }
            let own = own.into_iter().flatten().map(String::as_str);
            let known = FUNCTIONS.iter().map(|f| name_of(f.0)).chain(own);
            return Err(Mistake { problem: Diagnostic::unknown("function", name, known), place });
        };
        let arguments = self.arguments()?;
        let nesting = Nesting { level: self.level + 1, groups: self.groups };
        match self.names.function(index, arguments.len(), nesting) {
            Ok(body) => Ok(Expr::With(arguments.into(), body.into())),
            Err(problem) => Err(Mistake { problem, place }),
        }
    }

    /// `distance(each, target)`, whose arguments are fighters.
    fn distance(&mut self, place: Range<usize>) -> Parsed {
        const HINT: &str = "write `distance(each, target)`, or `self` or `enemy` for either";
        let mut path = vec!["#distance"];
        while path.len() == 1 || self.eat(&Token::Comma) {
            match self.peek().clone() {
                (Token::Path(word), at) if self.groups == 0 && fold(word[0]) == "each" => {
                    return Err(Mistake::new(
                        "`each` can only be read inside `total`, `most` or `least`",
                        HINT,
                        at,
                    ));
                }
                (Token::Path(word), _) if word.len() == 1 => path.push(word[0]),
                _ => return Err(self.expected("a fighter", HINT)),
            }
            self.next += 1;
        }
        self.expect(&Token::Close, "`)`", HINT)?;
        self.variable(&path, place).map(Expr::Variable)
    }

    /// An argument that names a `kind` of thing, and is no number.
    fn named(&mut self, kind: &str, wanted: &str, hint: &str) -> Result<Variable, Mistake> {
        let (Token::Path(path), place) = self.peek().clone() else {
            return Err(Mistake::new(
                format!("expected {wanted} here"),
                hint,
                self.peek().1.clone(),
            ));
        };
        self.next += 1;
        self.variable(&[&[kind], &path[..]].concat(), place)
    }

    fn arguments(&mut self) -> Result<Vec<Expr>, Mistake> {
        let mut arguments = Vec::new();
        if !self.eat(&Token::Close) {
            arguments.push(self.nested(Self::any)?);
            while self.eat(&Token::Comma) {
                arguments.push(self.nested(Self::any)?);
            }
            self.expect(&Token::Close, "`,` or `)`", "close the parenthesis")?;
        }
        Ok(arguments)
    }
}

fn operations(first: Expr, mut rest: Vec<(Operator, Expr)>) -> Expr {
    match rest[..] {
        [(Operator::Add, _)] => Expr::Sum([first, rest.remove(0).1].into()),
        _ => Expr::Chain(first.into(), rest.into()),
    }
}

fn comparisons(first: Expr, mut rest: Vec<(Comparison, Expr)>) -> Expr {
    match rest[..] {
        [(comparison, _)] => Expr::Test(comparison, [first, rest.remove(0).1].into()),
        _ => Expr::Compare(first.into(), rest.into()),
    }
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
