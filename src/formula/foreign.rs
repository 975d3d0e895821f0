//! How other dice rollers write dice, and the formulas that mean the same here.

use winnow::ascii::{Caseless, alpha1, digit0, digit1};
use winnow::combinator::{alt, opt, preceded};
use winnow::prelude::*;
use winnow::token::one_of;

use super::mistake::Mistake;
use super::words::{Lexed, in_word};

/// An error that shows our spelling, if another roller's begins at `start`.
pub(super) fn mistake(text: &str, start: usize) -> Option<Mistake> {
    let (hint, length) = translation(&text[start..])?;
    let place = start..start + length;
    let (spelling, rest) = (&text[place.clone()], &text[place.end..]);
    let message = format!("`{spelling}` is another dice roller's spelling");
    let mut mistake = Mistake::new(message, &hint, place);
    if rest.starts_with(|c| in_word(c) || "!<>".contains(c)) {
        mistake.problem =
            mistake.problem.note(format!("that leaves out what follows `{spelling}`"));
    }
    Some(mistake)
}

/// What to write in place of the foreign spelling that `text` begins with, and that one's length.
pub(super) fn translation(text: &str) -> Option<(String, usize)> {
    let rest = &mut { text };
    let hint = spelling(rest).ok()?.hint()?;
    Some((hint, text.len() - rest.len()))
}

/// Dice, what is done with them, and to which faces: `2d6`, `ro` and `<2`.
struct Spelling<'a> {
    count: &'a str,
    sides: i64,
    suffix: String,
    sign: &'a str,
    number: Option<i64>,
}

fn spelling<'a>(input: &mut &'a str) -> Lexed<Spelling<'a>> {
    let whole = || digit1.parse_to::<u32>().map(i64::from);
    let sides = preceded(one_of(['d', 'D']), alt((whole(), '%'.value(100))));
    let suffix = alt(("!!", Caseless("!p"), "!", alpha1)).map(str::to_ascii_lowercase);
    let sign = alt(("<=", ">=", "==", "<", ">", "=", ""));
    (digit0, sides, suffix, sign, opt(whole()))
        .map(|(count, sides, suffix, sign, number)| Spelling { count, sides, suffix, sign, number })
        .parse_next(input)
}

/// Whose reading of `<` and `>`. Roll20's take in the number itself.
#[derive(Clone, Copy, PartialEq)]
enum Roller {
    Roll20,
    Foundry,
}

impl Spelling<'_> {
    fn hint(&self) -> Option<String> {
        let Self { count, sides, sign, number, .. } = *self;
        let (die, dice) = (format!("d{sides}"), format!("{count}d{sides}"));
        let or = |usual| number.unwrap_or(usual);
        let write = |one: String| format!("write `{}`", self.each(one));
        Some(match (&*self.suffix, sign) {
            ("ro" | "r" | "rr", _) => self.by_roller(|roller| self.rerolled(roller)),
            ("cs" | "cf" | "t" | "f", _) => self.by_roller(|roller| self.counted(roller)),
            ("x", "") if number.is_some() => {
                let exploded = self.exploded(Roller::Foundry);
                format!("for a product, write `{dice} * {}`; {exploded}", or(1))
            }
            ("!", "<" | "<=" | ">" | ">=") => {
                let (exploded, goal) = (self.by_roller(|roller| self.exploded(roller)), or(sides));
                format!("to compare their sum, write `({dice}!) {sign} {goal}`; {exploded}")
            }
            ("!" | "!!" | "!p" | "x" | "xo" | "e" | "ie", _) => {
                self.by_roller(|roller| self.exploded(roller))
            }
            ("k" | "b" | "h", "") => format!("to keep the highest, write `{dice}kh{}`", or(1)),
            ("w" | "l", "") => format!("to keep the lowest, write `{dice}kl{}`", or(1)),
            ("d" | "p" | "pl", "") => format!("to drop the lowest, write `{dice}dl{}`", or(1)),
            ("ph", "") => format!("to drop the highest, write `{dice}dh{}`", or(1)),
            ("min" | "mi", "") => write(format!("max({die}, {})", or(2))),
            ("max" | "ma", "") => write(format!("min({die}, {})", or(2))),
            _ => return None,
        })
    }

    /// One hint if the rollers agree, and else each one's.
    fn by_roller(&self, hint: impl Fn(Roller) -> String) -> String {
        let (roll20, foundry) = (hint(Roller::Roll20), hint(Roller::Foundry));
        match &*self.suffix {
            _ if roll20 == foundry => roll20,
            "rr" | "x" | "xo" | "e" | "ie" | "t" => foundry,
            _ => format!("as in Roll20, {roll20}; as in Foundry, {foundry}"),
        }
    }

    /// A formula for all the dice, from one for a die. A sum comes in parentheses.
    fn each(&self, one: String) -> String {
        match self.count {
            "" | "1" => one,
            count => {
                let bare = one.strip_prefix('(').and_then(|one| one.strip_suffix(')'));
                format!("repeat({count}, {})", bare.unwrap_or(&one))
            }
        }
    }

    /// The faces that the sign and the number pick out. Without a number it is the `usual` one.
    fn faces(&self, roller: Roller, usual: i64) -> Faces {
        let (number, sides) = (self.number.unwrap_or(usual), self.sides);
        let strict = i64::from(roller == Roller::Foundry && !self.sign.ends_with('='));
        let (low, high) = match self.sign {
            "<" | "<=" => (1, number - strict),
            ">" | ">=" => (number + strict, sides),
            _ => (number, number),
        };
        Faces { low: low.max(1), high: high.min(sides), sides }
    }

    fn rerolled(&self, roller: Roller) -> String {
        let faces = self.faces(roller, 1);
        let Faces { low, high, sides } = faces;
        let is_once = self.suffix == "ro" || self.suffix == "r" && roller == Roller::Foundry;
        let one = match () {
            () if !faces.are_some() => return self.plain(),
            () if !is_once => faces.any_other(),
            () if low == 1 => format!("reroll(d{sides}, {high})"),
            () if high == sides => {
                format!("({} - reroll(d{sides}, {}))", sides + 1, faces.count())
            }
            () => format!("if(d{sides} == {low}, d{sides}, {})", faces.any_other()),
        };
        let how = if is_once { "once more" } else { "until it is another" };
        format!("to roll {faces} {how}, write `{}`", self.each(one))
    }

    fn counted(&self, roller: Roller) -> String {
        if roller == Roller::Roll20 && self.suffix.starts_with('c') && !self.sign.ends_with('=') {
            return format!(
                "to mark a die and keep the sum, write `{}d{}`",
                self.count, self.sides
            );
        }
        let sign = match (self.sign, &*self.suffix, roller) {
            ("", "t", _) | (">", _, Roller::Roll20) => ">=",
            ("<", _, Roller::Roll20) => "<=",
            ("" | "=", ..) => "==",
            (sign, ..) => sign,
        };
        let goal = self.number.unwrap_or(if self.suffix.contains('f') { 1 } else { self.sides });
        format!(
            "to count such dice, write `{}`",
            self.each(format!("d{} {sign} {goal}", self.sides))
        )
    }

    fn exploded(&self, roller: Roller) -> String {
        let faces = self.faces(roller, self.sides);
        if !faces.are_some() {
            return self.plain();
        }
        let Faces { low, sides, .. } = faces;
        let (count, one, last) = (faces.count(), faces.any(), faces.any_other());
        // How often one die explodes. Few chances are those of a smaller die's highest face.
        let (times, how) = match sides % count {
            0 => (format!("floor(d{0}! / {0})", sides / count), ""),
            _ => (format!("log(d10000 / 10000, {count} / {sides})"), ", to within 0.01%"),
        };
        let (how, formula) = match &*self.suffix {
            "xo" => {
                (" once", self.each(format!("if(d{sides} <= {count}, {one} + d{sides}, {last})")))
            }
            "!p" => (how, self.each(format!("(repeat({times}, {one} - 1) + {last})"))),
            _ if low == sides => ("", format!("{}d{sides}!", self.count)),
            _ => (how, self.each(format!("(repeat({times}, {one}) + {last})"))),
        };
        format!("to explode on {faces}{how}, write `{formula}`")
    }

    fn plain(&self) -> String {
        format!("it sets no face apart, so write `{}d{}`", self.count, self.sides)
    }
}

/// Some neighbouring faces of a die: one, or else all up to one of its ends.
#[derive(Clone, Copy)]
struct Faces {
    low: i64,
    high: i64,
    sides: i64,
}

impl Faces {
    fn count(self) -> i64 {
        self.high - self.low + 1
    }

    /// Whether they are neither none nor all.
    fn are_some(self) -> bool {
        (1..self.sides).contains(&self.count())
    }

    /// A formula that draws one of them.
    fn any(self) -> String {
        between(self.low, self.high)
    }

    /// A formula that draws one of the rest.
    fn any_other(self) -> String {
        let (below, above) = (between(1, self.low - 1), between(self.high + 1, self.sides));
        match (self.low == 1, self.high == self.sides) {
            (true, _) => above,
            (_, true) => below,
            _ => format!("if(d{} < {}, {below}, {above})", self.sides - 1, self.low),
        }
    }
}

impl std::fmt::Display for Faces {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self { low, high, .. } if low == high => write!(f, "each {low}"),
            Self { low, high, .. } => write!(f, "each of {low} to {high}"),
        }
    }
}

fn between(low: i64, high: i64) -> String {
    if low == high { low.to_string() } else { format!("random({low}, {high})") }
}
