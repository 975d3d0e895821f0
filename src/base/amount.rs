//! Health, damage and healing, in whole hundredths.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::base::paper;

/// An amount of health, damage or healing, exact to a hundredth.
///
/// ```
/// use tiltyard::Amount;
///
/// let blow = Amount::new(0.05).unwrap();
/// assert_eq!(blow.scaled(0.5).unwrap().to_string(), "0.03");
/// assert_eq!(Amount::from(12).to_string(), "12");
/// assert_eq!(format!("{:#}", Amount::from(12)), "12.00");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(inline, with = "f64")]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Clone, Debug, PartialEq))]
pub struct Amount(i64);

impl Amount {
    /// Nothing.
    pub const ZERO: Self = Self(0);

    /// The largest size of any amount or stat.
    pub(crate) const LIMIT: f64 = 1e12;
    const MOST: i64 = Self::LIMIT as i64 * 100;

    /// Rounds to a hundredth, halves away from zero. `None` beyond ±10¹².
    #[inline]
    pub fn new(value: f64) -> Option<Self> {
        Self::rounded(value * 100.0)
    }

    /// This amount times `factor`, rounded again. `None` beyond ±10¹².
    #[inline]
    pub fn scaled(self, factor: f64) -> Option<Self> {
        Self::rounded(self.0 as f64 * factor)
    }

    /// The amount as a plain number.
    #[inline]
    pub fn get(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub(crate) const fn from_hundredths(hundredths: i64) -> Self {
        Self(hundredths)
    }

    pub(crate) const fn hundredths(self) -> i64 {
        self.0
    }

    /// The difference of two amounts that are not negative, which cannot overflow.
    #[inline]
    pub(crate) fn less(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }

    #[inline]
    fn rounded(hundredths: f64) -> Option<Self> {
        paper::whole_hundredths(hundredths, Self::MOST).map(Self)
    }
}

impl From<i32> for Amount {
    fn from(whole: i32) -> Self {
        Self(i64::from(whole) * 100)
    }
}

impl Add for Amount {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Amount {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Whole amounts print without decimals, unless the format is `{:#}`.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, cents) = (self.0.unsigned_abs() / 100, self.0.unsigned_abs() % 100);
        let digits = if cents == 0 && !f.alternate() {
            whole.to_string()
        } else {
            format!("{whole}.{cents:02}")
        };
        f.pad_integral(self.0 >= 0, "", &digits)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.get())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(value: f64) -> String {
        Amount::new(value).unwrap().to_string()
    }

    #[test]
    fn halves_round_away_from_zero() {
        assert_eq!(shown(1.005), "1.01");
        assert_eq!(shown(-1.005), "-1.01");
        assert_eq!(shown(2.675), "2.68");
        assert_eq!(shown(1.004_999), "1");
        assert_eq!(shown(-0.004), "0");
        assert_eq!(shown(-0.5), "-0.50");
    }

    #[test]
    fn every_hundredth_is_itself_at_any_size() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let amount = Amount(rng.i64(-Amount::MOST..=Amount::MOST) >> rng.u32(..48));
            assert_eq!(Amount::new(amount.get()), Some(amount));
        }
    }

    #[test]
    fn the_limit_itself_is_an_amount_and_nothing_beyond_it() {
        assert_eq!(shown(1e12), "1000000000000");
        assert_eq!(Amount::new(1.000_001e12), None);
        for beyond in [f64::NAN, f64::INFINITY, f64::MAX, 1e12 + 0.01, 6.755_399_441_055_744e13] {
            assert_eq!((Amount::new(beyond), Amount::new(-beyond)), (None, None), "{beyond}");
        }
    }
}
