//! Two teams of three beasts, which fight one at a time and choose at once.

use fastrand::Rng;

#[derive(Clone, Copy)]
enum Plan {
    Strike { is_blast: bool },
    Pounce,
    Switch(usize),
}

/// By team, and then fire, water and leaf. Each element is weak to the next.
const HEALTH: [[i32; 3]; 2] = [[38, 44, 50], [40, 50, 40]];
const SPEED: [[i32; 3]; 2] = [[7, 5, 2], [7, 3, 6]];

pub fn red_wins(rng: &mut Rng) -> bool {
    // In halves of a point.
    let mut health = HEALTH.map(|team| team.map(|health| 2 * health));
    let (mut active, mut has_switched) = ([0; 2], [[false; 3]; 2]);
    loop {
        let plans = [0, 1].map(|team| {
            let (me, foe, own) = (active[team], active[1 - team], health[team]);
            let relief = (0..3).find(|&other| own[other] > own[me]);
            match relief.filter(|_| own[me] < 30 && !has_switched[team][me]) {
                _ if health[1 - team][foe] <= 14 => Plan::Pounce,
                Some(other) => Plan::Switch(other),
                None => Plan::Strike { is_blast: foe != (me + 1) % 3 },
            }
        });
        let [red, blue] = [0, 1].map(|team| match plans[team] {
            Plan::Strike { .. } => (0, SPEED[team][active[team]]),
            Plan::Pounce => (1, SPEED[team][active[team]]),
            Plan::Switch(_) => (2, 0),
        });
        let first = usize::from(if red == blue { rng.bool() } else { red < blue });
        for team in [first, 1 - first] {
            let (me, foe) = (active[team], active[1 - team]);
            let factor = [2, 1, 4][(3 + foe - me) % 3];
            health[1 - team][foe] -= match plans[team] {
                _ if health[team][me] <= 0 => 0,
                Plan::Switch(other) => {
                    (active[team], has_switched[team][me]) = (other, true);
                    0
                }
                Plan::Pounce => 14,
                Plan::Strike { is_blast: false } => 2 * rng.i32(9..=12),
                Plan::Strike { is_blast: true } if rng.f64() < 0.85 => factor * rng.i32(11..=16),
                Plan::Strike { is_blast: true } => 0,
            };
        }
        for team in 0..2 {
            if health[team][active[team]] <= 0 {
                let Some(next) = health[team].iter().position(|&left| left > 0) else {
                    return team == 1;
                };
                active[team] = next;
            }
        }
    }
}
