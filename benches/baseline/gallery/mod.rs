//! The gallery's games, a file each.

mod adventuring_day;
mod barnyard;
mod beast_league;
mod bell_tower;
mod card_boss;
mod crystal_cave;
mod dragons_lair;
mod river_crossing;
mod ten_floors;
mod volley;

use fastrand::Rng;

/// One of the built-in scenarios, written out by hand.
pub struct Game {
    pub scenario: &'static str,
    /// The outcome whose share is counted.
    pub outcome: &'static str,
    /// Plays once, and says whether it had that outcome.
    play: fn(&mut Rng) -> bool,
}

pub const GAMES: [Game; 10] = [
    Game { scenario: "adventuring-day", outcome: "party", play: adventuring_day::party_wins },
    Game { scenario: "crystal-cave", outcome: "party", play: crystal_cave::party_wins },
    Game { scenario: "barnyard", outcome: "coop", play: barnyard::coop_wins },
    Game { scenario: "card-boss", outcome: "Rogue", play: card_boss::rogue_wins },
    Game { scenario: "volley", outcome: "Grenadiers", play: volley::grenadiers_win },
    Game { scenario: "beast-league", outcome: "red", play: beast_league::red_wins },
    Game { scenario: "river-crossing", outcome: "crown", play: river_crossing::crown_wins },
    Game { scenario: "dragons-lair", outcome: "party", play: dragons_lair::party_wins },
    Game { scenario: "bell-tower", outcome: "Climber", play: bell_tower::climber_wins },
    Game { scenario: "ten-floors", outcome: "Delver", play: ten_floors::delver_wins },
];

impl Game {
    /// The share of `trials` runs that have its outcome.
    pub fn share(&self, trials: u64) -> f64 {
        let mut rng = Rng::with_seed(1);
        (0..trials).filter(|_| (self.play)(&mut rng)).count() as f64 / trials as f64
    }
}

/// The earlier of two different places in a list of rewards, which is never the last.
fn first_of_two(rewards: usize, rng: &mut Rng) -> usize {
    let (one, other) = (rng.usize(..rewards), rng.usize(..rewards - 1));
    one.min(other + usize::from(other >= one))
}
