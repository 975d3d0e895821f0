//! The gallery's games, each against a separate program that plays only that game.

#[path = "../../benches/baseline/gallery/mod.rs"]
mod by_hand;

use tiltyard::Scenario;

#[test]
fn each_game_agrees_with_its_hard_coded_twin() {
    for game in by_hand::GAMES {
        let scenario = Scenario::open(game.scenario).unwrap();
        assert!(scenario.warnings().is_empty(), "{} has warnings", game.scenario);
        let result = scenario.sim().seed(1).trials(5_000).run().unwrap();
        let found = result.outcomes.iter().find(|one| one.name == game.outcome).unwrap();
        let known = game.share(100_000);
        assert!((0.1..0.9).contains(&known), "{} is too one-sided to tell: {known}", game.scenario);
        // The interval is four standard errors wide.
        let is_near = (found.p - known).abs() < found.high - found.low;
        assert!(is_near, "{}: {found:?} is not {known}", game.scenario);
    }
}
