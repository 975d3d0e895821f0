//! Faults that other combat simulators have shipped.

use tiltyard::Scenario;

use crate::support::scenario;

fn duel(a: &str, b: &str) -> Scenario {
    scenario(&format!("mode = 'duel'\ncharacter = [{{ name = 'A', {a} }}, {{ name = 'B', {b} }}]"))
}

#[test]
fn when_nobody_can_do_damage_it_is_a_stalemate() {
    let futile = duel("health = 9, melee = 0", "health = 9, melee = 'd4 - 4'");
    assert_eq!(futile.run(1).unwrap().outcome, "stalemate");
    assert_eq!(futile.sim().trials(50).run().unwrap().probability("stalemate").unwrap(), 1.0);
    let odds = futile.odds().run().unwrap();
    assert!(odds.probability("stalemate").unwrap() > 1.0 - 1e-9 && odds.states < 20, "{odds:?}");
}

#[test]
fn an_unbroken_run_of_wins_still_leaves_doubt() {
    let result = duel("health = 1, melee = 'd6'", "health = 1").sim().trials(200).run().unwrap();
    let wins = &result.outcomes[0];
    // Wilson's lower bound is n / (n + 1.96²).
    assert_eq!((wins.count, wins.high), (200, 1.0));
    assert!((wins.low - 0.98115).abs() < 1e-5, "{wins:?}");
}

#[test]
fn overkill_is_not_counted_as_damage() {
    let result = duel("health = 1, melee = 100", "health = 5").sim().trials(3).run().unwrap();
    let [a, b] = &result.characters[..] else { panic!("{result:?}") };
    assert_eq!((a.damage_dealt, a.overkill, b.damage_taken), (5.0, 95.0, 5.0));
}

#[test]
fn a_negative_roll_neither_hurts_nor_heals() {
    let b = "health = 50, actions = [{ target = 'self', uses = 1, damage = 10 }]";
    let run = duel("health = 1, melee = '1d4 - 5'", b).run(1).unwrap();
    assert_eq!(run.characters[1].health.get(), 40.0);
}

#[test]
fn with_equal_initiative_the_dead_neither_act_nor_are_aimed_at() {
    let mirror = scenario(
        "
        mode = 'battle'
        turn_order = 'initiative'
        class.x = { health = 1, melee = 1 }
        character = [
          { name = 'Red', class = 'x', team = 'red', count = 3 },
          { name = 'Blue', class = 'x', team = 'blue', count = 3 },
        ]",
    );
    assert!((mirror.odds().run().unwrap().probability("red").unwrap() - 0.5).abs() < 1e-12);
    for seed in 0..20 {
        let told = mirror.run(seed).unwrap().to_string();
        for line in told.lines().filter(|line| line.ends_with(" is out")) {
            let (_, afterwards) = told.split_once(line).unwrap();
            assert!(!afterwards.contains(line.trim_end_matches(" is out")), "{told}");
        }
    }
}

#[test]
fn dice_are_understood_however_they_are_written() {
    for (melee, mean) in
        [("d10", 5.5), ("1D10", 5.5), ("1d20+-5", 6.0), ("9 + 2d6", 16.0), ("-1", 0.0)]
    {
        let blow = scenario(&format!("
            mode = 'duel'
            round_limit = 1
            character = [{{ name = 'A', health = 1, melee = '{melee}' }}, {{ name = 'B', health = 99 }}]
            metric.damage = '99 - character.B.health'"));
        assert!(
            (blow.odds().run().unwrap().metric("damage").unwrap().mean - mean).abs() < 1e-9,
            "{melee}"
        );
    }
}

#[test]
fn a_bonus_lapses_in_exact_odds_as_it_does_in_sampling() {
    // A needs three blows while above 50 health, and so wins only if B's first two are misses.
    let a = "health = 60, melee = 'if(health > 50, 14, 10)'";
    let fight = duel(a, "health = 42, melee = 'if(turn == 3, 60, 10 * chance(0.5))'");
    assert_eq!(fight.odds().run().unwrap().probability("A").unwrap(), 0.25);
    assert!(
        (fight.sim().trials(10_000).run().unwrap().probability("A").unwrap() - 0.25).abs() < 0.02
    );
}

#[test]
fn a_drain_is_tallied_as_damage_and_as_healing() {
    let leech = "health = 20, actions = [{ name = 'bite', damage = 10, drain = 'dealt / 2' }]";
    let result = duel("health = 10, melee = 8", leech).sim().trials(3).run().unwrap();
    let leech = &result.characters[1];
    assert_eq!((leech.damage_dealt, leech.healing, leech.damage_taken), (10.0, 5.0, 8.0));
    assert_eq!((leech.actions[0].damage, leech.actions[0].healing), (10.0, 5.0));
}

#[test]
fn a_misspelt_outcome_is_an_error_and_one_that_never_happens_is_0() {
    let loader =
        tiltyard::Loader::new(&tiltyard::Rules::standard()).open("heroes-v-ogres").unwrap();
    let loader = loader
        .set("class.ogre.health", "1")
        .unwrap()
        .set("character.Hero.count", "1")
        .unwrap()
        .set("character.Ogre.count", "1")
        .unwrap();
    let scenario = loader.scenario().unwrap();
    let (odds, sampled) = (scenario.odds().run().unwrap(), scenario.sim().trials(1).run().unwrap());
    let sweep = loader.sweep().vary("class.ogre.health", "1").trials(1).run().unwrap();
    let ask = |name| {
        [odds.probability(name), sampled.probability(name), sweep.points[0].probability(name)]
    };
    for answer in ask("heros") {
        assert!(answer.unwrap_err().to_string().contains("did you mean `heroes`?"));
    }
    assert_eq!(ask("Nobody").map(Result::unwrap), [0.0; 3]);
}
