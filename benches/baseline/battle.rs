//! Four heroes with their items against four ogres, in random order.

/// The exact share of these battles that the heroes win.
pub const HEROES_WIN: f64 = 0.690_481_595;

#[derive(Clone, Copy)]
struct Hero {
    health: i32,
    sharp_blows: i32,
    has_potion: bool,
}

/// The share of `trials` battles that the heroes win.
pub fn heroes_share(trials: u64) -> f64 {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..trials).filter(|_| heroes_win(&mut rng)).count() as f64 / trials as f64
}

fn heroes_win(rng: &mut fastrand::Rng) -> bool {
    let mut heroes =
        [(); 4].map(|()| Hero { health: rng.i32(150..=500), sharp_blows: 5, has_potion: true });
    let mut ogres = [1000; 4];
    // Those who stand are at the front.
    let (mut good, mut bad) = (heroes.len(), ogres.len());
    while good > 0 && bad > 0 {
        if let Some(hero) = heroes[..good].get_mut(rng.usize(..good + bad)) {
            if hero.health < 200 && std::mem::take(&mut hero.has_potion) {
                hero.health = 500;
            }
            let victim = rng.usize(..bad);
            ogres[victim] -= if hero.sharp_blows > 0 { 500 } else { 250 };
            hero.sharp_blows -= 1;
            if ogres[victim] <= 0 {
                bad -= 1;
                ogres.swap(victim, bad);
            }
        } else {
            let victim = rng.usize(..good);
            heroes[victim].health -= if rng.bool() { 125 } else { 250 };
            if heroes[victim].health <= 0 {
                good -= 1;
                heroes.swap(victim, good);
            }
        }
    }
    good > 0
}
