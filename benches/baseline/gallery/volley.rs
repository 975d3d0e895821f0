//! Two squads that fire at once, until one breaks or night falls.

use fastrand::Rng;

pub fn grenadiers_win(rng: &mut Rng) -> bool {
    let (mut grenadiers, mut militia) = (6, 15);
    for _ in 0..5 {
        let militia_lost = losses(rng, 2 * grenadiers, true, [3, 3, 6]);
        grenadiers -= losses(rng, 2 * militia, false, [4, 5, 3]);
        militia -= militia_lost;
        if grenadiers <= 2 || militia <= 5 {
            return grenadiers > 2 || grenadiers > 0 && militia <= 0;
        }
    }
    false
}

/// The shots that hit, wound and are not saved, given the roll that each of those needs.
fn losses(rng: &mut Rng, shots: i32, rerolls_ones: bool, [hit, wound, save]: [u8; 3]) -> i32 {
    let mut d6 = || rng.u8(1..=6);
    let kills = (0..shots).filter(|_| {
        let roll = Some(d6()).filter(|&roll| roll > 1 || !rerolls_ones).unwrap_or_else(&mut d6);
        roll >= hit && d6() >= wound && d6() < save
    });
    kills.count() as i32
}
