use fastrand::Rng;

use super::*;
use crate::base::amount::Amount;

/// A number twice over: as floats work it out, and as an exact fraction.
#[derive(Clone, Copy, Debug)]
struct Twin {
    float: f64,
    over: i128,
    under: i128,
}

impl Twin {
    fn new(over: i128, under: i128) -> Self {
        Self { float: over as f64 / under as f64, over, under }
    }

    /// A number as a designer writes them: whole, or in tenths or hundredths.
    fn written(rng: &mut Rng) -> Self {
        let under = [1, 10, 100][rng.usize(..3)];
        let most = [3, 20, 200][rng.usize(..3)] * under;
        Self::new(rng.i128(-most..=most), under)
    }

    fn invented(rng: &mut Rng, depth: u32) -> Self {
        if depth == 0 {
            return Self::written(rng);
        }
        let (a, b) = (Self::invented(rng, depth - 1), Self::written(rng));
        match rng.u8(..4) {
            0 => {
                let by = rng.i128(1..=12);
                Self { float: a.float / by as f64, over: a.over, under: a.under * by }
            }
            1 => Self { float: a.float * b.float, over: a.over * b.over, under: a.under * b.under },
            _ => a.plus(b),
        }
    }

    fn plus(self, other: Self) -> Self {
        let over = self.over * other.under + other.over * self.under;
        Self { float: add(self.float, other.float), over, under: self.under * other.under }
    }

    fn rounded(self, parts: i128) -> i128 {
        (2 * parts * self.over.abs() + self.under) / (2 * self.under) * self.over.signum()
    }
}

#[test]
fn every_decision_agrees_with_exact_fractions() {
    let (mut rng, mut mended) = (Rng::with_seed(1), 0);
    for case in 0..200_000 {
        let x = Twin::invented(&mut rng, 1 + case % 3);
        let Twin { float, over, under } = x;
        assert_eq!(floor(float), over.div_euclid(under) as f64, "{x:?}");
        assert_eq!(ceil(float), -(-over).div_euclid(under) as f64, "{x:?}");
        assert_eq!(round(float), x.rounded(1) as f64, "{x:?}");
        assert_eq!(is_true(float), over != 0, "{x:?}");
        assert_eq!(i128::from(Amount::new(float).unwrap().hundredths()), x.rounded(100), "{x:?}");

        let near = Twin::new(x.rounded(100), 100);
        let order = (over * 100).cmp(&(near.over * under));
        assert_eq!(compare(float, near.float), order, "{x:?}");
        assert_eq!(is_equal(float, near.float), order.is_eq(), "{x:?}");
        assert_eq!(is_true(add(float, -near.float)), order.is_ne(), "{x:?}");
        mended += u32::from(order.is_eq() && float != near.float);

        let by = Twin::new(rng.i128(1..=30) * [-1, 1][rng.usize(..2)], 10);
        let (a, b) = (over * 10, by.over * under);
        let rest = Twin::new((a % b + b) % b, under * 10);
        let found = remainder(float, by.float);
        assert!(
            (found - rest.float).abs() < 1e-12 + float.abs() * 1e-13,
            "{x:?} % {by:?} is not {found}"
        );
        assert_eq!(is_true(found), rest.over != 0, "{x:?} % {by:?}");
    }
    assert!(mended > 1000, "only {mended} cases had a crumb");
}

#[test]
fn a_running_total_stays_on_its_decimals() {
    let (mut rng, mut total, mut hundredths) = (Rng::with_seed(2), 0.0, 0);
    for _ in 0..100_000 {
        let change = rng.i64(-1_000_000..=1_000_000) >> rng.u32(..20);
        hundredths += change;
        total = add(total, change as f64 / 100.0);
        assert_eq!(total, hundredths as f64 / 100.0);
    }
    assert_eq!([-0.1; 3].into_iter().fold(0.3, add), 0.0);
}

#[test]
fn neighbouring_hundredths_stay_apart_at_any_size() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100_000 {
        let hundredths = rng.i64(0..100_000_000_000_000) >> rng.u32(..40);
        let [low, high] = [hundredths, hundredths + 1].map(|at| at as f64 / 100.0);
        assert_eq!(compare(low, high), Ordering::Less, "{low}");
        assert_eq!(floor(low), (hundredths / 100) as f64, "{low}");
        assert_eq!(round(low), ((hundredths + 50) / 100) as f64, "{low}");
        assert_eq!(add(high, -low), 0.01, "{low}");
        assert_eq!(remainder(low, 1.0), (hundredths % 100) as f64 / 100.0, "{low}");
    }
}

#[test]
fn small_numbers_and_small_differences_are_meant() {
    assert!(is_true(add(2e-30, -1e-30)) && is_less(0.0, 1e-300) && is_less(1.0, 1.000_000_000_001));
    assert_eq!([floor(0.999_999_999_999), ceil(1e-20), round(0.499_999_999_99)], [0.0, 1.0, 0.0]);
}
