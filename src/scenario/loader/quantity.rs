//! Arithmetic on the values that paths have: `+=`, `*=` and `+10%`.

use std::fmt::{self, Display};

use super::paths::Path;
use crate::base::{Name, finite};
use crate::compile::is_in_parentheses;
use crate::input::document::{Node, Value};

/// A number or a formula, as a path has it today.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Quantity {
    Whole(i64),
    Decimal(f64),
    Formula(Name),
}

impl Quantity {
    pub(super) fn of(path: &Path, node: &Node) -> Option<Self> {
        match &node.value {
            Value::Integer(number) => Some(Self::Whole(*number)),
            Value::Float(number) => Some(Self::Decimal(*number)),
            Value::Text(text) if !path.is_label() => Some(Self::Formula(text.clone())),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Decimal(number) => Some(number),
            Self::Formula(_) => None,
        }
    }

    /// This plus, less or times `other`. With a formula on either side, that is a longer formula.
    pub fn combine(&self, sign: char, other: &Self) -> Self {
        let Some((a, b)) = self.number().zip(other.number()) else {
            let text = format!("{} {sign} {}", self.operand(), other.operand());
            // Parentheses around all of a stat ask for one roll, and so must stay around all of it.
            let is_one_roll =
                matches!(self, Self::Formula(it) if is_in_parentheses(it.as_str().trim()));
            return Self::Formula(if is_one_roll { format!("({text})") } else { text }.into());
        };
        let result = match sign {
            '*' => a * b,
            '-' => a - b,
            _ => a + b,
        };
        // Twelve figures, so that 0.1 + 0.2 is 0.3.
        let result: f64 = format!("{result:.11e}").parse().unwrap_or(result);
        match self {
            Self::Whole(_) if result.fract() == 0.0 => Self::Whole(result as i64),
            _ => Self::Decimal(result),
        }
    }

    /// This changed by so many in a hundred. A whole number stays whole, and a half goes back
    /// towards where it came from.
    pub fn scaled(&self, percent: f64) -> Self {
        let factor = Self::Decimal(percent + 100.0).combine('*', &Self::Decimal(0.01));
        match (self, self.combine('*', &factor)) {
            _ if percent == 0.0 => self.clone(),
            (&Self::Whole(old), Self::Decimal(new)) if new > old as f64 => {
                Self::Whole((new - 0.5).ceil() as i64)
            }
            (Self::Whole(_), Self::Decimal(new)) => Self::Whole((new + 0.5).floor() as i64),
            (_, scaled) => scaled,
        }
    }

    fn operand(&self) -> String {
        match self.to_string() {
            text if text.chars().all(|c| c.is_alphanumeric() || "._".contains(c)) => text,
            text if is_in_parentheses(&text) => text,
            text => format!("({text})"),
        }
    }
}

/// As `--set` takes it.
impl Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Decimal(number) if number.fract() == 0.0 => write!(f, "{number:.1}"),
            Self::Decimal(number) => number.fmt(f),
            // By itself, `-10%` would be a change of today's value.
            Self::Formula(text) if percentage(text.as_str()).is_some() => write!(f, "({text})"),
            Self::Formula(text) => f.write_str(text.as_str()),
        }
    }
}

/// The number in `+10%`, `-2.5%` or `0%`. Without its sign, `10%` might be meant as 0.1.
pub(crate) fn percentage(text: &str) -> Option<f64> {
    let digits = text.trim().strip_suffix('%')?.trim();
    let number = finite(digits)?;
    (number == 0.0 || digits.starts_with(['+', '-'])).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::Quantity::{Decimal, Formula, Whole};

    #[test]
    fn sums_are_as_on_paper_and_formulas_grow() {
        assert_eq!(Decimal(0.1).combine('+', &Decimal(0.2)), Decimal(0.3));
        assert_eq!(Whole(30).combine('*', &Decimal(1.1)), Whole(33));
        assert_eq!(Whole(25).combine('*', &Decimal(1.1)), Decimal(27.5));
        assert_eq!(Formula("d8 + 1".into()).combine('*', &Whole(2)).to_string(), "(d8 + 1) * 2");
        assert_eq!(Whole(-3).combine('+', &Formula("d4".into())).to_string(), "(-3) + d4");
    }

    #[test]
    fn a_percentage_keeps_a_whole_number_whole() {
        assert_eq!(
            [-25.0, 0.0, 25.0, 26.0].map(|it| Whole(10).scaled(it)),
            [8, 10, 12, 13].map(Whole)
        );
        assert_eq!(Decimal(0.5).scaled(-25.0), Decimal(0.375));
        assert_eq!(Formula("2d6".into()).scaled(7.0).to_string(), "2d6 * 1.07");
    }
}
