//! The raw words of the two generators. Every seeded result rests on them, so if an upgrade of
//! `fastrand` or `rand` fails these, keep the older version or take over its algorithm.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// One number that any change to the first thousand words of several seeds would move.
fn digest<G>(seeded: fn(u64) -> G, next: fn(&mut G) -> u64) -> u64 {
    let words = [0, 1, (1 << 53) - 1, u64::MAX].into_iter().flat_map(|seed| {
        let mut generator = seeded(seed);
        (0..1_000).map(move |_| next(&mut generator))
    });
    words.fold(0, |hash, word| (hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

#[test]
fn fastrand_gives_the_words_that_the_dice_were_released_with() {
    assert_eq!(digest(fastrand::Rng::with_seed, |rng| rng.u64(..)), 7_856_554_479_373_928_412);
}

#[test]
fn rand_gives_the_words_that_seeds_shuffles_and_rosters_were_released_with() {
    assert_eq!(digest(Xoshiro256PlusPlus::seed_from_u64, Rng::next_u64), 2_543_859_447_108_845_866);
}
