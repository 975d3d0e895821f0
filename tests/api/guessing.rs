//! Hidden choices, against a plain solver.

use std::collections::HashMap;

use fastrand::Rng;

use crate::invented::seeds;
use crate::support::scenario;

/// For some rounds, both pick one of two stances. The pair then says how likely each is to lose a
/// point of health, with Left striking first.
struct Duel {
    health: [u32; 2],
    rounds: u32,
    /// By striker, its stance, and the other's.
    chances: [[[f64; 2]; 2]; 2],
}

impl Duel {
    fn invent(rng: &mut Rng) -> Self {
        let chances = [[[(); 2]; 2]; 2]
            .map(|all| all.map(|row| row.map(|()| f64::from(rng.u8(0..=10)) / 10.0)));
        Self { health: [rng.u32(1..4), rng.u32(1..4)], rounds: rng.u32(1..5), chances }
    }

    fn toml(&self, order: &str, policies: [&str; 2]) -> String {
        let character = |side: usize| {
            let row = |row: [f64; 2]| format!("nth(target.stance, {}, {})", row[0], row[1]);
            let [low, high] = self.chances[side].map(row);
            format!(
                "{{ name = '{}', health = {}, {} actions = ['low', 'high', \
                 {{ on = 'round end', chance = 'nth(stance, {low}, {high})', damage = 1 }}] }}",
                ["Left", "Right"][side],
                self.health[side],
                policies[side]
            )
        };
        format!(
            "mode = 'battle'\nturn_order = '{order}'\nround_limit = {}\nstats.stance = 1
            action.low = {{ target = 'self', set.stance = 1 }}
            action.high = {{ target = 'self', set.stance = 2 }}
            character = [{}, {}]",
            self.rounds,
            character(0),
            character(1)
        )
    }

    /// Left's chance less Right's.
    fn value(&self, state: ([u32; 2], u32), known: &mut HashMap<([u32; 2], u32), f64>) -> f64 {
        let ([left, right], rounds) = state;
        if left == 0 || right == 0 || rounds == 0 {
            return f64::from(right == 0) - f64::from(left == 0);
        } else if let Some(&value) = known.get(&state) {
            return value;
        }
        let [[a, b], [c, d]] = [0, 1].map(|row| {
            [0, 1].map(|column| {
                let (hit, reply) = (self.chances[0][row][column], self.chances[1][column][row]);
                let mut after = |right: u32| match right {
                    0 => 1.0,
                    _ => {
                        reply * self.value(([left - 1, right], rounds - 1), known)
                            + (1.0 - reply) * self.value(([left, right], rounds - 1), known)
                    }
                };
                hit * after(right - 1) + (1.0 - hit) * after(right)
            })
        });
        let (floor, ceiling) = (a.min(b).max(c.min(d)), a.max(c).min(b.max(d)));
        let value = if ceiling - floor < 1e-12 { floor } else { (a * d - b * c) / (a + d - b - c) };
        known.insert(state, value);
        value
    }
}

fn lead(text: &str) -> f64 {
    let odds = scenario(text).odds().run().unwrap();
    odds.probability("Left").unwrap() - odds.probability("Right").unwrap()
}

const BEST: &str = "policy = 'best',";

#[test]
fn best_play_is_the_equilibrium_that_a_plain_solver_finds() {
    for seed in seeds(60) {
        let duel = Duel::invent(&mut Rng::with_seed(seed));
        let known = duel.value((duel.health, duel.rounds), &mut HashMap::new());
        for order in ["simultaneous", "declared"] {
            let text = duel.toml(order, [BEST; 2]);
            assert!(
                (lead(&text) - known).abs() < 1e-9,
                "{} is not {known} in\n{text}",
                lead(&text)
            );
        }
    }
}

/// In a game so small `lookahead` plays the equilibrium, and a `best` enemy plays the best reply to
/// it. No fixed policy could do better than that.
#[test]
fn nobody_who_knows_the_mix_can_exploit_it() {
    for seed in seeds(30) {
        let duel = Duel::invent(&mut Rng::with_seed(seed));
        let known = duel.value((duel.health, duel.rounds), &mut HashMap::new());
        let goal = "\ngoal = { Left = 'outcome.Left - outcome.Right', Right = 'outcome.Right - outcome.Left' }";
        for policies in [["policy = 'lookahead',", BEST], [BEST, "policy = 'lookahead',"]] {
            let text = duel.toml("simultaneous", policies) + goal;
            assert!(
                (lead(&text) - known).abs() < 1e-9,
                "{} is not {known} in\n{text}",
                lead(&text)
            );
        }
    }
}

#[test]
fn team_mates_mix_together_and_a_game_can_go_round_in_circles() {
    // The thieves get away if both take the door that the guard does not watch. If they take
    // different doors, all try again.
    let text = "mode = 'battle'
        turn_order = 'simultaneous'
        stats.door = 0
        action.north = { target = 'self', set.door = 1 }
        action.south = { target = 'self', set.door = 2 }
        ending.thieves = 'round > 1 and character.Ann.door == character.Bo.door and character.Ann.door != character.Guard.door'
        ending.Guard = 'round > 1 and character.Ann.door == character.Bo.door'
        class.one = { health = 1, policy = 'best', actions = ['north', 'south'] }
        character = [
          { name = 'Ann', class = 'one', team = 'thieves' },
          { name = 'Guard', class = 'one' },
          { name = 'Bo', class = 'one', team = 'thieves' },
        ]";
    let game = scenario(text);
    let odds = game.odds().run().unwrap();
    let [thieves, guard] = ["thieves", "Guard"].map(|side| odds.probability(side).unwrap());
    assert!((thieves - 0.5).abs() < 1e-9 && (guard - 0.5).abs() < 1e-9, "{odds:?}");
    let sampled = game.sim().seed(1).trials(2_000).run().unwrap();
    assert!(sampled.outcomes.iter().take(2).all(|one| (one.p - 0.5).abs() < 0.05), "{sampled:?}");
}

#[test]
fn a_search_in_a_large_game_mixes_too() {
    // A third team keeps it from being searched to its end.
    let text = include_str!("../cases/penalty.toml")
        .replacen("policy = \"best\"", "policy = { lookahead = 2000 }", 1)
        .replace("damage = 1 }", "damage = 1, aim = \"first\" }")
        .replace("ending.Keeper", "ending.Kicker = \"team.Keeper.standing == 0\"\nending.Keeper")
        + "[[character]]\nname = \"Crowd\"\nhealth = 1";
    let wins = scenario(&text).odds().run().unwrap().probability("Kicker").unwrap();
    assert!((0.74..0.7959).contains(&wins), "{wins}");
}

#[test]
fn sampling_follows_the_odds_where_invented_fighters_plan_in_secret() {
    let texts = seeds(300).map(crate::invented::scenario);
    let is_secret = |text: &String| {
        ["\"declared", "simultaneous", "active ="].iter().any(|it| text.contains(it))
            && text.contains("name = \"B\"")
    };
    let mut compared = 0;
    for (text, rival) in texts.filter(is_secret).zip(["best", "lookahead"].into_iter().cycle()) {
        let loader =
            tiltyard::Loader::new(&tiltyard::Rules::standard()).text("test.toml", &text).unwrap();
        let loader = loader.set("character.A.policy", "best").unwrap();
        let solve = |loader: &tiltyard::Loader| {
            let game = loader.scenario().ok()?;
            Some((game.odds().max_states(3_000).run().ok()?, game))
        };
        // Only a game that is small for `best` is quick for `lookahead`.
        if solve(&loader.clone().set("character.B.policy", "best").unwrap()).is_none() {
            continue;
        }
        let Some((odds, game)) = solve(&loader.set("character.B.policy", rival).unwrap()) else {
            continue;
        };
        for found in game.sim().seed(1).trials(400).run().unwrap().outcomes {
            let known = odds.probability(found.name.as_str()).unwrap();
            assert!(
                (found.p - known).abs() < 1.2 * (found.high - found.low),
                "{found:?} is not {known} in\n{text}"
            );
        }
        compared += 1;
    }
    assert!(compared >= 10, "only {compared} were small enough");
}

#[test]
fn two_teams_that_search_at_once_play_alike_on_any_threads() {
    let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("beast-league").unwrap();
    let game = loader.set("class.*.policy", "{ lookahead = 16 }").unwrap().scenario().unwrap();
    let on = |threads| {
        let control = tiltyard::Control::new().threads(threads);
        game.sim().seed(1).trials(40).control(control).run().unwrap().outcomes
    };
    assert_eq!(on(1), on(2));
    assert!(on(1).iter().take(2).all(|team| team.p > 0.1));
}
