//! An environment is the game that a player has, in numbers.

use std::collections::{BTreeSet, HashMap};

use tiltyard::extend::*;
use tiltyard::{Environment, Loader, Mode, Scenario};

use crate::invented;
use crate::support::scenario;

fn environment<'s>(scenario: &'s Scenario, player: &str) -> Environment<'s> {
    let mut env = scenario.environments(player, 1).unwrap().remove(0);
    env.reset(1).unwrap();
    env
}

fn observation(env: &Environment) -> Vec<f32> {
    let mut row = vec![f32::NAN; env.observation_names().len()];
    env.observe(&mut row);
    row
}

#[track_caller]
fn seen(env: &Environment, name: &str) -> f32 {
    let at = env.observation_names().iter().position(|known| known == name);
    observation(env)[at.unwrap_or_else(|| panic!("{name} in {:?}", env.observation_names()))]
}

#[track_caller]
fn take(env: &mut Environment, name: &str) {
    env.step(env.action_names().iter().position(|known| known == name).unwrap()).unwrap();
}

/// Plays some runs both ways, and compares every prompt, health and ending.
fn compare_with_games(scenario: &Scenario, player: &str, runs: u64) {
    let mut env = match scenario.environments(player, 1) {
        Err(error) if error.to_string().contains("never has anything to choose") => {
            return assert!(scenario.game(player, 0).unwrap().prompt().is_none());
        }
        made => made.unwrap().remove(0),
    };
    for names in [env.action_names(), env.observation_names()] {
        assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len());
    }
    let names = env.observation_names().iter().enumerate();
    let healths: Vec<_> = names.filter(|it| it.1.ends_with(".health")).map(|it| it.0).collect();
    for seed in 0..runs {
        let (mut game, mut luck) =
            (scenario.game(player, seed).unwrap(), fastrand::Rng::with_seed(seed));
        env.reset(seed).unwrap();
        while let Some(prompt) = game.prompt() {
            let legal = env.legal_actions().to_vec();
            assert_eq!(legal.iter().collect::<BTreeSet<_>>().len(), prompt.options.len());
            for (&action, option) in legal.iter().zip(&prompt.options) {
                assert!(env.action_names()[action].starts_with(option.action.as_str()));
            }
            let row = observation(&env);
            for one in game.fighters() {
                assert_eq!(row[healths[one.seat]], one.state.health.get() as f32);
            }
            let option = luck.usize(..legal.len());
            game.choose(option).unwrap();
            env.step(legal[option]).unwrap();
        }
        let (ending, score) = (game.ending().unwrap(), env.score().unwrap());
        assert_eq!(scenario.outcomes()[score.outcome], ending.outcome);
        assert!(score.metrics.iter().eq(ending.metrics.values()));
    }
}

#[test]
fn a_run_is_the_game_with_the_same_seed_and_choices() {
    let names = "duel heroes-v-ogres party arena dungeon adventuring-day crystal-cave barnyard card-boss volley beast-league bell-tower ten-floors river-crossing";
    for scenario in names.split(' ').map(|name| Scenario::open(name).unwrap()) {
        scenario
            .players()
            .iter()
            .for_each(|player| compare_with_games(&scenario, player.as_str(), 2));
    }
}

#[test]
fn so_it_is_in_invented_scenarios() {
    for seed in invented::seeds(150) {
        let text = invented::scenario(seed);
        eprintln!("seed {seed}");
        let scenario = scenario(&text);
        if matches!(scenario.mode(), Mode::Duel | Mode::Battle) {
            compare_with_games(&scenario, scenario.players()[0].as_str(), 3);
        }
    }
}

#[test]
fn so_it_is_where_a_summons_adds_a_random_turn() {
    let scenario = scenario(
        "mode = 'battle'
        turn_order = 'random'
        round_limit = 6
        class.imp.health = 9
        character = [
          { name = 'A', health = 9, melee = 1, actions = [{ on = 'turn', target = 'self', uses = 1, summon = 'imp' }] },
          { name = 'B', health = 9, count = 2 },
        ]",
    );
    compare_with_games(&scenario, "A", 3);
}

const DEN: &str = r#"
    mode = "duel"
    round_limit = 6
    status.braced = { turns = 2, absorb = 4 }
    status.unused = { turns = 1 }
    [[character]]
    name = "Hero"
    health = 12
    stats = { mana = 2, might = 3 }
    actions = [
      { name = "strike", damage = "might" },
      { name = "brace", target = "self", apply = "braced", cooldown = 2 },
      { name = "potion", target = "self", heal = 2, uses = 2 },
      { name = "blast", targets = "all", cost = { mana = 1 }, damage = 1 },
      { name = "never", when = false, damage = 9 },
      { name = "riposte", on = "hurt", damage = 0 },
    ]
    [[character]]
    name = "Wolf"
    health = 40
    melee = 1
"#;

#[test]
fn the_spaces_have_only_what_can_be_chosen_and_what_can_change() {
    let den = scenario(DEN);
    let env = environment(&den, "Hero");
    assert_eq!(env.action_names(), ["strike → Wolf", "brace → Hero", "potion → Hero", "blast"]);
    let hero = "deciding health max_health mana brace.cooldown potion.uses \
                status.braced status.braced.ticks status.braced.absorb";
    let hero = hero.split(' ').map(|fact| format!("Hero.{fact}"));
    let all = hero.chain(["round", "Wolf.health", "Wolf.max_health"].map(String::from));
    assert_eq!(BTreeSet::from_iter(env.observation_names().iter().cloned()), all.collect());
}

#[test]
fn cooldowns_uses_and_shields_are_seen() {
    let den = scenario(DEN);
    let mut env = environment(&den, "Hero");
    take(&mut env, "brace → Hero");
    assert_eq!(seen(&env, "Hero.brace.cooldown"), 2.0);
    assert_eq!(seen(&env, "Hero.status.braced.absorb"), 3.0);
    assert!(env.step(1).unwrap_err().to_string().contains("cannot be taken now"));
    take(&mut env, "potion → Hero");
    let facts = ["round", "Hero.brace.cooldown", "Hero.potion.uses"];
    assert_eq!(facts.map(|name| seen(&env, name)), [3.0, 1.0, 1.0]);
}

/// Without dice, whatever the observation left out would sooner or later tell two runs apart.
#[test]
fn what_comes_next_follows_from_the_observation_and_the_action() {
    let mut text = DEN.replace("melee = 1", "melee = 1\nspecial = { every = 3 }\nrevive = 1");
    text = text.replace("health = 40", "health = 5").replace("round_limit = 6", "");
    text = text.replace("health = 12", "health = 12\nboost = { hits = 2 }\ndefend_when = 1");
    let (den, mut luck, mut sequels) =
        (scenario(&text), fastrand::Rng::with_seed(1), HashMap::new());
    let (mut env, mut repeats) = (environment(&den, "Hero"), 0);
    // The round would give away what is counted in turns.
    let timeless =
        |env: &Environment| format!("{:?} {:?}", &observation(env)[1..], env.legal_actions());
    for _ in 0..5_000 {
        let Some(&action) = luck.choice(env.legal_actions()) else {
            env.reset(1).unwrap();
            continue;
        };
        let before = (format!("{:?}", &observation(&env)[1..]), action);
        env.step(action).unwrap();
        if let Some(earlier) = sequels.insert(before, timeless(&env)) {
            assert_eq!(earlier, timeless(&env));
            repeats += 1;
        }
    }
    assert!(repeats > 1_000 && sequels.len() > 500, "{repeats} of {}", sequels.len());
}

#[test]
fn only_the_round_limit_truncates() {
    let den = scenario(DEN);
    let short = scenario(&DEN.replace("health = 40", "health = 3"));
    let endings = [&den, &short].map(|scenario| {
        let mut env = environment(scenario, "Hero");
        while env.score().is_none() {
            take(&mut env, "strike → Wolf");
        }
        env.score().map(|score| (score.is_truncated, score.is_won))
    });
    assert_eq!(endings, [Some((true, false)), Some((false, true))]);
}

#[test]
fn fighters_and_deeds_of_one_name_are_told_apart() {
    let battle = scenario(
        r#"
        mode = "battle"
        character = [
          { name = "Al", team = "us", health = 9, actions = [{ name = "jab", damage = 1 }, { name = "jab", damage = 2 }] },
          { name = "Rat", id = "a", team = "them", health = 9, decks = { luck = [1, 1, 2] }, melee = "draw(luck)" },
          { name = "Rat", id = "b", team = "them", health = 9 },
        ]"#,
    );
    let mut env = environment(&battle, "us");
    let names = ["jab → Rat", "jab → Rat (2)", "jab → Rat (3)", "jab → Rat (4)"];
    assert_eq!(env.action_names(), names);
    take(&mut env, "jab → Rat (4)");
    assert_eq!([seen(&env, "Rat.health"), seen(&env, "Rat (2).health")], [9.0, 7.0]);
    assert_eq!(seen(&env, "Rat.deck.luck.1") + seen(&env, "Rat.deck.luck.2"), 2.0);
}

#[test]
fn discards_and_rewards_are_actions_and_only_ones_own_hand_is_seen() {
    let run = scenario(
        r#"
        mode = "battle"
        action = { sift = { target = "self", discard = 1 }, jab.damage = 1, kick.damage = 2 }
        item.mail.damage_taken = "blow / 2"
        class.imp = { health = 1, cards = ["jab"] }
        character = [{ name = "Al", health = 9, cards = ["sift", "jab", "kick"] }]
        encounter = [{ repeat = 2, enemies = "imp", reward = { offer = 2, from = ["kick", "mail"] } }]"#,
    );
    let mut env = environment(&run, "Al");
    assert_eq!(env.action_names().iter().filter(|name| name.starts_with("kick")).count(), 1);
    take(&mut env, "sift → Al");
    take(&mut env, "discard kick");
    assert_eq!([seen(&env, "Al.hand.jab"), seen(&env, "Al.discards.kick")], [1.0, 1.0]);
    assert_eq!(seen(&env, "imp.pile.size"), 1.0);
    assert!(!env.observation_names().iter().any(|name| name == "imp.hand.jab"));
    take(&mut env, "jab → imp");
    take(&mut env, "take mail → Al");
    assert_eq!([seen(&env, "Al.mail.given"), seen(&env, "Al.deck.kick")], [1.0, 1.0]);
}

#[test]
fn each_place_of_a_map_is_an_action() {
    let hall = scenario(include_str!("../cases/corridor.toml"));
    compare_with_games(&hall, "Archer", 5);
    let mut env = environment(&hall, "Archer");
    let (before, legal) = (observation(&env), env.legal_actions().to_vec());
    assert_eq!(env.action_names()[legal[0]], "stay");
    env.step(legal[1]).unwrap();
    let mut facts = env.observation_names().iter().zip(before).zip(observation(&env));
    assert!(facts.any(|((name, was), is)| name.ends_with(".map.place") && was != is));
}

#[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
struct Focus(i32);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Calm(i32, bool);

fn meditate(mut monks: Rule<(&Focus, &mut Calm)>) {
    monks.offer(
        |_, offers| offers.add(Offer::named("meditate"), ()),
        |(focus, calm), _, (), _| *calm = Calm(calm.0 + focus.0, true),
    );
}

#[test]
fn a_mechanic_from_outside_is_seen_unasked_and_must_declare_its_offers() {
    let load = |more: fn(Mechanic<Focus>) -> Mechanic<Focus>| {
        let mut rules = Rules::standard();
        more(rules.component::<Focus>("focus").state::<Calm>().system(Phase::Choose, meditate));
        let text = DEN.replace("melee = 1", "melee = 1\nfocus = -3");
        Loader::new(&rules).text("monk.toml", &text).unwrap().scenario().unwrap()
    };
    let undeclared = load(|it| it);
    let undeclared = undeclared.environments("Wolf", 1).unwrap()[0].reset(1).unwrap_err();
    assert!(undeclared.to_string().contains("`meditate`"), "{undeclared}");

    let declared = load(|it| it.may_offer(|_| vec![Offer::named("meditate")]));
    let mut env = environment(&declared, "Wolf");
    take(&mut env, "meditate");
    assert_eq!([seen(&env, "Wolf.focus.1"), seen(&env, "Wolf.focus.2")], [-3.0, 1.0]);

    let named = load(|it| {
        it.may_offer(|_| vec![Offer::named("meditate")])
            .shows(|_, gauges| gauges.add("calm", |calm: &Calm| calm.0.into()))
    });
    let mut env = environment(&named, "Wolf");
    take(&mut env, "meditate");
    assert_eq!(seen(&env, "Wolf.calm"), -3.0);
    assert!(!env.observation_names().iter().any(|name| name.contains("focus")));
}

#[test]
fn a_kind_of_monster_is_played_alone_after_its_whole_team_has_been() {
    let dungeon = Scenario::open("dungeon").unwrap();
    let only_rats_decide = |player| {
        let mut game = dungeon.game(player, 1).unwrap();
        while game.prompt().is_some_and(|it| it.name.as_str().to_lowercase().contains("rat")) {
            game.choose(0).unwrap();
        }
        game.ending().is_some()
    };
    assert_eq!(["enemies", "rat"].map(only_rats_decide), [false, true]);
}

#[test]
fn too_many_games_are_refused() {
    let refused = scenario(DEN).environments("Hero", usize::MAX).unwrap_err().to_string();
    assert!(refused.contains("play fewer games"), "{refused}");
}
