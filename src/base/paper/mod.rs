//! Decisions on numbers, made as a person would make them on paper.
//!
//! Binary fractions leave crumbs: `100 * 1.15` is a hair under 115, and `0.1 + 0.2 - 0.3` a hair
//! over 0. Two things keep a crumb from deciding anything. Numbers that differ by no more than their
//! [slack] are the same number. And a sum, the one step that can make a crumb large beside its
//! result, is put back on the short decimal that it missed.

use std::cmp::Ordering;

/// The slack of the largest numbers, which keeps neighbouring hundredths apart.
const WIDEST: f64 = 0.004;

/// How far a few steps of arithmetic can stray, as a share of the numbers in them.
const STRAY: f64 = 4.0 * f64::EPSILON;

/// Added to this, a number below [`FRACTIONAL`] is rounded to a whole one, which then stands in the
/// low bits. That is several times quicker than a cast or a call.
const SHIFT: f64 = (3_u64 << 51) as f64;
const FRACTIONAL: f64 = (1_u64 << 51) as f64;

/// How far apart two numbers of this size can be and still be the same: half of the twelfth digit,
/// but less in large numbers, whose decimals matter more than that.
#[inline]
fn slack(size: f64) -> f64 {
    (size * 5e-13).min(1e-9 + size * STRAY).min(WIDEST)
}

#[inline(always)]
fn nearest(number: f64) -> f64 {
    number + SHIFT - SHIFT
}

/// Whether a number has no fraction at all. It may say no of a very large one.
#[inline(always)]
pub(crate) fn is_whole(number: f64) -> bool {
    nearest(number) == number
}

/// Whether `a` is below `b` by more than a crumb.
#[inline(always)]
pub(crate) fn is_less(a: f64, b: f64) -> bool {
    let gap = b - a;
    if (gap > 0.0) & (gap <= WIDEST) { are_apart(a, b) } else { gap > 0.0 }
}

/// Whether `a` and `b` differ by no more than a crumb.
#[inline(always)]
pub(crate) fn is_equal(a: f64, b: f64) -> bool {
    let gap = (a - b).abs();
    !(gap > WIDEST || gap > 0.0 && are_apart(a, b))
}

#[cold]
fn are_apart(a: f64, b: f64) -> bool {
    (a - b).abs() > slack(a.abs().max(b.abs()))
}

/// The order of two numbers. It is not transitive within a crumb, so it is no key to sort by.
#[inline(always)]
pub(crate) fn compare(a: f64, b: f64) -> Ordering {
    // Which is the greater is often down to the dice, so that is found without a branch.
    let gap = (a - b).abs();
    if (gap > 0.0) & (gap <= WIDEST) && !are_apart(a, b) {
        return Ordering::Equal;
    }
    (i8::from(a > b) - i8::from(a < b)).cmp(&0)
}

/// The least and the greatest of the numbers that [`compare`] as equal to `number`.
pub(crate) fn equals_of(number: f64) -> (f64, f64) {
    let edge = |direction: f64| {
        let (mut equal, mut apart) = (number, number + direction * 2.0 * slack(number.abs()));
        loop {
            match f64::midpoint(equal, apart) {
                middle if middle == equal || middle == apart => return equal,
                middle if is_equal(middle, number) => equal = middle,
                middle => apart = middle,
            }
        }
    };
    (edge(-1.0), edge(1.0))
}

/// Whether a number counts as true. However small, it is meant: [`add`] leaves no crumb near 0.
#[inline(always)]
pub(crate) fn is_true(number: f64) -> bool {
    number != 0.0
}

/// The greatest whole number that is not above `number`.
#[inline]
pub(crate) fn floor(number: f64) -> f64 {
    if number.abs() >= FRACTIONAL {
        return number.floor();
    }
    let whole = nearest(number);
    if is_less(number, whole) { whole - 1.0 } else { whole }
}

/// [`floor`] as an integer, or the nearer end of their range.
#[inline(always)]
pub(crate) fn floor_to_whole(number: f64) -> i64 {
    as_small(number).map_or_else(|| floor(number) as i64, i64::from)
}

/// The same number, if it is a whole one from 0 to 2³².
#[inline(always)]
fn as_small(number: f64) -> Option<u32> {
    let whole = (number + SHIFT).to_bits() as u32;
    (f64::from(whole) == number).then_some(whole)
}

/// The least whole number that is not below `number`.
#[inline]
pub(crate) fn ceil(number: f64) -> f64 {
    0.0 - floor(-number)
}

/// The nearest whole number, halves away from zero.
#[inline]
pub(crate) fn round(number: f64) -> f64 {
    if number.abs() >= FRACTIONAL {
        return number.round();
    }
    let size = floor(number.abs() + 0.5);
    if number < 0.0 { 0.0 - size } else { size }
}

/// A number of hundredths as a whole one, halves away from zero. `None` beyond ±`most`.
#[inline]
pub(crate) fn whole_hundredths(hundredths: f64, most: i64) -> Option<i64> {
    let shifted = hundredths + SHIFT;
    let whole = shifted.to_bits().wrapping_sub(SHIFT.to_bits()) as i64;
    if !(-most..=most).contains(&whole) {
        return None;
    }
    if shifted - SHIFT == hundredths {
        return Some(whole);
    }
    // Amounts also come from mechanics that do their own sums, so small ones get more slack.
    let size = hundredths.abs();
    let half = 0.5 + 1e-9 + size * (STRAY / 2.0);
    (size <= most as f64).then(|| (hundredths + half.copysign(hundredths)) as i64)
}

/// A sum that leaves no crumbs, however often it is added to: 0.3 less 0.1 three times is 0.
#[inline(always)]
pub(crate) fn add(a: f64, b: f64) -> f64 {
    let sum = a + b;
    if is_whole(sum) { sum } else { tidy_sum(a, b) }
}

#[cold]
fn tidy_sum(a: f64, b: f64) -> f64 {
    tidy(a + b, a.abs().max(b.abs()))
}

/// What is left of `a` after whole multiples of `b`, with the sign of `b`, which is not 0.
pub(crate) fn remainder(a: f64, b: f64) -> f64 {
    if let Some((whole, divisor)) = as_small(a).zip(as_small(b)) {
        return (whole % divisor).into();
    }
    let rest = match a % b {
        rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
        rest => rest + 0.0,
    };
    if nearest(a) == a && nearest(b) == b {
        return rest;
    }
    let size = a.abs().max(rest.abs());
    if (b - rest).abs() <= slack(size) { 0.0 } else { tidy(rest, size) }
}

/// The short decimal that `result` missed, having come from numbers as large as `size`. A result
/// that is near none, such as a third, is left as it is.
fn tidy(result: f64, size: f64) -> f64 {
    /// Every power of ten that a float holds exactly.
    const SCALES: [f64; 23] = {
        let mut scales = [1.0; 23];
        let mut places = 1;
        while places < scales.len() {
            scales[places] = scales[places - 1] * 10.0;
            places += 1;
        }
        scales
    };
    if result.abs() <= slack(size) {
        return 0.0;
    }
    // A power of two is three tenths of a digit. Keep about thirteen digits, and always hundredths.
    let digits = ((size.to_bits() >> 52) as i32 - 1023) * 3 / 10;
    let scale = SCALES[(12 - digits).clamp(2, 22) as usize];
    let decimal = nearest(result * scale) / scale;
    if (decimal - result).abs() <= (size * STRAY).min(WIDEST) { decimal } else { result }
}

#[cfg(test)]
mod tests;
