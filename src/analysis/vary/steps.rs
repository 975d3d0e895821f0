//! `FROM..TO[:STEP]`, counted in whole units so that 0.1 + 0.2 is 0.3.

use crate::base::Amount;

/// The most decimals in a range.
const DECIMALS: usize = 12;

/// How many units make 1.
const ONE: i128 = 10_i128.pow(DECIMALS as u32);

/// Evenly spaced numbers, in units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps {
    from: i128,
    to: i128,
    /// Its size, if one was given. The ends decide its direction.
    step: Option<i128>,
    /// Whether an end was written with a decimal point.
    decimal: bool,
}

impl Steps {
    /// The error is what is wrong.
    pub fn parse(from: &str, rest: &str) -> Result<Self, String> {
        let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
        let decimal = from.contains('.') || to.contains('.');
        let (from, to, step) = (units(from)?, units(to)?, step.map(units).transpose()?);
        match step {
            Some(0) => Err("a step of 0 never reaches the end".into()),
            Some(..0) if from < to => Err("this step leads away from the end".into()),
            _ => Ok(Self { from, to, step: step.map(i128::abs), decimal }),
        }
    }

    /// Gives a range of decimals that has no step steps of a hundredth or finer.
    pub fn refined(self) -> Self {
        let fits = |step: &i128| self.from % step == 0 && self.to % step == 0;
        let fine = || (0..=DECIMALS as u32 - 2).rev().map(|power| 10_i128.pow(power)).find(fits);
        Self {
            step: self.step.or_else(|| if fits(&ONE) && !self.decimal { None } else { fine() }),
            ..self
        }
    }

    /// Whether its first step already goes past its end.
    pub fn overshoots(&self) -> bool {
        self.len() == 1 && self.from != self.to
    }

    pub fn len(&self) -> u64 {
        let steps = (self.to - self.from).abs() / self.step.unwrap_or(ONE);
        (steps + 1).try_into().unwrap_or(u64::MAX)
    }

    /// The index of a number, if a step lands on it.
    pub fn position(&self, number: &str) -> Option<u64> {
        let way = (units(number).ok()? - self.from) * if self.to < self.from { -1 } else { 1 };
        let step = self.step.unwrap_or(ONE);
        u64::try_from(way / step).ok().filter(|&index| way % step == 0 && index < self.len())
    }

    /// The number at `index`, with no more decimals than it needs.
    pub fn get(&self, index: u64) -> String {
        let stride = self.step.unwrap_or(ONE) * (self.to - self.from).signum();
        let units = self.from + stride * i128::from(index);
        let (sign, size) = (if units < 0 { "-" } else { "" }, units.abs());
        let digits = format!("{sign}{}.{:0DECIMALS$}", size / ONE, size % ONE);
        digits.trim_end_matches('0').trim_end_matches('.').into()
    }
}

fn units(text: &str) -> Result<i128, String> {
    let text = text.trim();
    let not_a_number = || format!("`{text}` is not a number");
    // `1...5` must not pass for `1` to `.5`.
    let number = text.replace('_', "").parse::<f64>().ok().filter(|_| !text.starts_with('.'));
    let number = number.filter(|number| number.is_finite()).ok_or_else(not_a_number)?;
    if number.abs() > Amount::LIMIT {
        return Err(format!("{text} is beyond the limit of ±10¹²"));
    }
    // A float prints as the shortest decimal that reads back as it, which is what was typed.
    let decimal = number.to_string();
    let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
    if fraction.len() > DECIMALS {
        return Err(format!("{text} has more than the limit of {DECIMALS} decimals"));
    }
    format!("{whole}{fraction:0<DECIMALS$}").parse().map_err(|_| not_a_number())
}
