//! Results that are known from separate programs, from counting, or from a puzzle's solution.

use tiltyard::results::Simulation;
use tiltyard::{Loader, Rules, Scenario};

/// A file in `tests/cases`, or a built-in scenario, with some values changed.
fn open(name: &str, changes: &[(&str, &str)]) -> Scenario {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/");
    let path = format!("{}{name}", if name.ends_with(".toml") { folder } else { "" });
    let loader = Loader::new(&Rules::standard()).open(path).unwrap();
    let changed = changes.iter().try_fold(loader, |loader, (path, value)| loader.set(path, value));
    changed.unwrap().scenario().unwrap()
}

fn sample(name: &str, changes: &[(&str, &str)], trials: u64) -> Simulation {
    open(name, changes).sim().seed(1).trials(trials).run().unwrap()
}

/// Within the width of the 95% interval, which is four standard errors.
#[track_caller]
fn assert_mean(result: &Simulation, metric: &str, known: f64) {
    let found = result.metric(metric).unwrap();
    assert!((found.mean - known).abs() < found.high - found.low, "{found:?} is not {known}");
}

#[track_caller]
fn assert_share(result: &Simulation, outcome: &str, known: f64) {
    let found = result.outcomes.iter().find(|one| one.name == outcome).unwrap();
    assert!((found.p - known).abs() < found.high - found.low, "{found:?} is not {known}");
}

#[track_caller]
fn assert_odds(scenario: &Scenario, known: &[(&str, f64)]) {
    let odds = scenario.odds().run().unwrap();
    for (outcome, p) in known {
        assert!(
            (odds.probability(outcome).unwrap() - p).abs() < 1e-9,
            "{outcome} is not {p} in {odds:?}"
        );
    }
}

#[test]
fn kills_in_survival() {
    assert_mean(&sample("survival.toml", &[], 10_000), "kills", 9.17);
    let wary = [("character.You.defend_when", "target.anger >= 3")];
    assert_mean(&sample("survival.toml", &wary, 10_000), "kills", 10.54);
    assert_mean(&sample("menagerie.toml", &[], 10_000), "kills", 10.30);
}

#[test]
fn heroes_against_ogres() {
    assert_share(&sample("heroes-v-ogres", &[], 50_000), "heroes", 0.690481595);
    let unarmed = [("class.hero.inventory", "[]")];
    assert_share(&sample("heroes-v-ogres", &unarmed, 10_000), "heroes", 0.019);
    let single = [("character.Hero.count", "1"), ("character.Ogre.count", "1")];
    assert_odds(&open("heroes-v-ogres", &single), &[("heroes", 0.606951156573)]);
}

#[test]
fn a_potion() {
    let known = [
        ("perfect", 729.0 / 2000.0),
        ("unstable", 4293.0 / 16000.0),
        ("failed", 15.0 / 128.0),
        ("exploded", 0.25),
    ];
    assert_odds(&open("potion.toml", &[]), &known);
    let sampled = sample("potion.toml", &[], 20_000);
    known.iter().for_each(|&(outcome, p)| assert_share(&sampled, outcome, p));
}

#[test]
fn a_d20_duel() {
    assert_odds(&open("d20-duel.toml", &[]), &[("Knight", 0.585814449136)]);
}

#[test]
fn the_truel() {
    let known = [("A", 25.0 / 63.0), ("B", 24.0 / 63.0), ("C", 14.0 / 63.0)];
    assert_odds(&open("truel.toml", &[]), &known);
}

#[test]
fn trolls_that_outheal_each_other() {
    let trolls = open("trolls.toml", &[]);
    assert_eq!(trolls.run(1).unwrap().outcome, "stalemate");
    assert_eq!(sample("trolls.toml", &[], 50).probability("stalemate").unwrap(), 1.0);
    assert_odds(&trolls, &[("stalemate", 1.0)]);
}

#[test]
fn the_mage_who_wins_by_poison() {
    let run = open("spells.toml", &[]).run(1).unwrap();
    let mage = &run.characters[0];
    let mana = mage.stats.iter().find(|(stat, _)| **stat == "mana").unwrap().1;
    assert_eq!((run.outcome.as_str(), mage.health.get(), *mana), ("Mage", 2.0, 24.0));
    assert_eq!(run.to_string().matches("Boss attacks").count(), 1);
}

#[test]
fn a_party_an_arena_and_a_dungeon() {
    assert_share(&sample("party", &[], 10_000), "party", 0.814);
    assert_share(&sample("arena", &[], 10_000), "dawn", 0.562);
    let dungeon = sample("dungeon", &[], 5_000);
    assert_share(&dungeon, "delvers", 0.561);
    assert_mean(&dungeon, "cleared", 5.37);
}

/// The chances of outcomes and the means of metrics, by `odds` and by `sim`.
#[track_caller]
fn assert_known(name: &str, shares: &[(&str, f64)], means: &[(&str, f64)]) {
    let (scenario, sampled) = (open(name, &[]), sample(name, &[], 10_000));
    assert_odds(&scenario, shares);
    shares.iter().for_each(|&(outcome, p)| assert_share(&sampled, outcome, p));
    let odds = scenario.odds().run().unwrap();
    for &(metric, mean) in means {
        assert!((odds.metric(metric).unwrap().mean - mean).abs() < 1e-9, "{metric} in {odds:?}");
        assert_mean(&sampled, metric, mean);
    }
}

#[test]
fn armies_whose_dice_are_paired_off() {
    assert_known("risk.toml", &[("Attacker", 0.769_374_856_649)], &[]);
}

#[test]
fn fleets_that_fire_at_once_and_retreat() {
    let shares =
        [("red", 0.528_223_172_486), ("retreat", 0.387_218_288_690), ("blue", 0.084_558_538_824)];
    assert_known("fleets.toml", &shares, &[]);
}

#[test]
fn pets_that_leave_something_behind() {
    let shares = [("left", 1.0 / 3.0), ("right", 5.0 / 18.0), ("nobody", 7.0 / 18.0)];
    assert_known("pets.toml", &shares, &[]);
}

#[test]
fn a_ward_and_a_spell_that_needs_concentration() {
    let means = [("damage", 18.675), ("blessed", 0.692_113_103_207), ("slots", 0.5625)];
    assert_known("reactions.toml", &[], &means);
}

#[test]
fn one_who_is_raised_after_a_fight_rests_wherever_it_is_listed() {
    let swapped = [("character.A.stats.frail", "0"), ("character.B.stats.frail", "1")];
    for changes in [&[][..], &swapped] {
        let odds = open("faults/rest-order.toml", changes).odds().run().unwrap();
        assert!((odds.metric("hp").unwrap().mean - 20.0).abs() < 1e-9, "{odds:?}");
    }
}

#[test]
fn a_status_that_was_never_borne_is_not_said_to_end() {
    let told = open("faults/phantom.toml", &[]).run(1).unwrap().to_string();
    assert!(told.contains("A uses dispel on B") && !told.contains("bless"), "{told}");
}

/// FNV-1a, which unlike the standard hasher will never change.
fn digest(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// A seed that someone has written down must go on meaning the same, on every platform. If these
/// change, so has a built-in scenario, the wording of a transcript or the order of draws.
#[test]
fn seeded_results_are_pinned() {
    let pin = |name| {
        let scenario = open(name, &[]);
        let told: String = (0..20).map(|seed| scenario.run(seed).unwrap().to_string()).collect();
        let sampled = scenario.sim().seed(1).trials(500).run().unwrap();
        let numbers = (&sampled.outcomes, &sampled.metrics, &sampled.characters);
        format!(
            "{name} {:016x} {:016x}",
            digest(&told),
            digest(&serde_json::to_string(&numbers).unwrap())
        )
    };
    assert_eq!(
        ["heroes-v-ogres", "survival", "potions", "party", "arena", "dungeon"].map(pin),
        [
            "heroes-v-ogres 842a4229013898ec 4d84c2801a97e167",
            "survival 469ca7ea43d310ea 3977a2551ecf68bd",
            "potions 73d6b5a5e0cf2872 5c07ae4eeaaf4e8d",
            "party f092b85260c8228d 91152180dcd9e0d7",
            "arena f7e13d17808cdafb 41d3125cc21e9bc3",
            "dungeon a5a811fad273252c f8e0b74e08562686"
        ]
    );
}

#[test]
fn answers_to_the_turns_and_acts_of_others() {
    assert_odds(&open("wyrm.toml", &[]), &[("party", 0.669333411455)]);
    assert_share(&sample("wyrm.toml", &[], 10_000), "party", 0.669333411455);
    assert_known("counter.toml", &[], &[("by_knight", 13.4), ("by_mage", 2.0), ("checks", 1.35)]);
}

#[test]
fn fights_on_a_map() {
    assert_known("corridor.toml", &[("Archer", 0.489_614_030_572)], &[]);
    assert_known("bridge.toml", &[("Guard", 0.575_800_283_260)], &[]);
    assert_known("lair.toml", &[("party", 0.232_554_754_095)], &[]);
}

#[test]
fn a_deck_and_a_run_with_rewards() {
    assert_known("deck.toml", &[("Hero", 0.502_435_442_243)], &[]);
    assert_known("tower.toml", &[("hero", 0.361_970_674_231)], &[]);
    let best = [("character.Hero.policy", "best")];
    for (name, winner, known) in
        [("deck.toml", "Hero", 0.842_265_727_143), ("tower.toml", "hero", 0.887_329_857_967)]
    {
        assert_odds(&open(name, &best), &[(winner, known)]);
        assert_share(&sample(name, &best, 2_000), winner, known);
    }
}

#[test]
fn choices_that_are_made_at_once_whoever_is_listed_first() {
    assert_known("penalty.toml", &[("Kicker", 0.795_833_333_333)], &[]);
    assert_known("priority.toml", &[("Badger", 0.933_361_1)], &[]);
    let text = include_str!("../cases/penalty.toml");
    let [top, kicker, keeper] = text.split("[[character]]").collect::<Vec<_>>()[..] else {
        panic!()
    };
    let turned = crate::support::scenario(&[top, keeper, kicker].join("[[character]]"));
    assert_odds(&turned, &[("Kicker", 0.795_833_333_333)]);
    let mixes = turned.tactics().team("Kicker").run().unwrap().mixes;
    assert_eq!(mixes[0].to_string(), "with 1 health: left 38%, right 62%");
    assert!((mixes[0].moves["left"] - 23.0 / 60.0).abs() < 1e-12);
}

#[test]
fn lookahead_searches_a_small_game_to_its_end() {
    for (name, player, outcome, best) in [
        ("deck.toml", "Hero", "Hero", 0.842_265_727_143),
        ("tower.toml", "Hero", "hero", 0.887_329_857_967),
        ("boss.toml", "Hero", "Hero", 0.999_448_062_767),
        ("penalty.toml", "Kicker", "Kicker", 0.795_833_333_333),
    ] {
        let policy = format!("character.{player}.policy");
        assert_odds(&open(name, &[(&policy, "lookahead")]), &[(outcome, best)]);
    }
}

#[test]
fn a_step_with_too_many_ways_is_refused_long_before_they_are_counted() {
    for changes in [
        &[][..],
        &[("character.Blue.melee", "repeat(100000, d6)"), ("character.Red.actions", "[]")],
    ] {
        let error = open("pools.toml", changes).odds().run().unwrap_err().to_string();
        assert!(error.contains("too large for exact odds"), "{error}");
    }
}
