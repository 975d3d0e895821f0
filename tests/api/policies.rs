//! How characters choose, and the merged states that put best play within reach.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use tiltyard::{Control, Loader, Rules, Scenario, TournamentFormat};

use crate::support::scenario;

const BOSS: &str = include_str!("../cases/boss.toml");
const PIG: &str = include_str!("../cases/pig.toml");
const RATS: &str = include_str!("../cases/rats.toml");

const POLICIES: [&str; 4] = ["list", "random", "best", "{ lookahead = 8 }"];

fn changed(rules: &Rules, toml: &str, changes: &[(&str, &str)]) -> Scenario {
    let loader = Loader::new(rules).text("test.toml", toml).unwrap();
    let loader = changes.iter().try_fold(loader, |loader, (path, value)| loader.set(path, value));
    loader.unwrap().scenario().unwrap()
}

fn small_boss(rules: &Rules, policy: &str) -> Scenario {
    let changes = [
        ("character.Hero.policy", policy),
        ("character.Hero.health", "6"),
        ("character.Boss.health", "13"),
    ];
    changed(rules, BOSS, &changes)
}

fn chance(scenario: &Scenario, outcome: &str) -> f64 {
    scenario.odds().run().unwrap().probability(outcome).unwrap()
}

#[track_caller]
fn assert_close(found: f64, known: f64) {
    assert!((found - known).abs() < 1e-9, "{found} is not {known}");
}

/// A hero with these actions against a dummy of 4 health, which never strikes back.
fn practice(policy: &str, actions: &str) -> Scenario {
    scenario(&format!(
        "mode = 'battle'
        character = [
          {{ name = 'Hero', health = 1, policy = '{policy}', stats = {{ mark = 0 }}, actions = [{actions}] }},
          {{ name = 'Dummy', health = 4 }},
        ]
        metric = {{ mark = 'character.Hero.mark' }}"
    ))
}

/// An action that leaves its number in the metric `mark`.
fn marked(mark: u32, keys: &str) -> String {
    let note = format!("{{ name = 'note', target = 'self', set = {{ mark = {mark} }} }}");
    format!("{{ name = 'blow {mark}', {keys}, then = [{note}] }},")
}

fn mean_mark(policy: &str, keys: [&str; 2]) -> f64 {
    // The dummy outlasts the marked blow, so that the fight does not end before it is noted.
    let [first, second] = [1, 2]
        .map(|mark| marked(mark, &format!("when = 'mark == 0', {}", keys[mark as usize - 1])));
    let actions = format!("{first}{second}{{ name = 'poke', when = 'mark > 0', damage = 1 }}");
    practice(policy, &actions).odds().run().unwrap().metric("mark").unwrap().mean
}

#[test]
fn a_boss_under_each_policy_and_without_each_action() {
    let tactics = scenario(BOSS).tactics().team("Hero").run().unwrap();
    let policies = tactics.policies.iter().map(|policy| (policy.name.as_str(), policy.p));
    let actions = tactics.actions.iter().map(|action| (action.name.as_str(), action.p_without));
    let known = [
        ("list", 0.000729924475),
        ("random", 0.095589968986),
        ("best", 0.999448062767),
        ("strike", 0.809901280),
        ("gamble", 0.999392021),
        ("block", 0.322813823),
        ("potion", 0.937508696),
    ];
    let found: Vec<_> = policies.chain(actions).collect();
    assert_eq!(found.len(), known.len());
    for (found, known) in found.into_iter().zip(known) {
        assert_eq!(found.0, known.0);
        assert_close(found.1, known.1);
    }
    assert!(tactics.mistakes.iter().any(|one| one.best == "block" && one.list == "strike"));
}

#[test]
fn lookahead_wins_most_fights_with_the_boss() {
    let boss = changed(&Rules::standard(), BOSS, &[("character.Hero.policy", "lookahead")]);
    assert!(boss.sim().seed(1).trials(10).run().unwrap().probability("Hero").unwrap() >= 0.8);
}

/// The figure is from value iteration in a separate program.
#[test]
fn two_best_teams_play_pig_to_ten() {
    let pig = changed(&Rules::standard(), PIG, &[("class.player.health", "10")]);
    assert_close(chance(&pig, "First"), 0.709424322598);
}

#[test]
fn sampling_agrees_with_exact_odds_under_each_policy() {
    const TRIALS: u64 = 1_000;
    for policy in POLICIES {
        let boss = small_boss(&Rules::standard(), policy);
        let exact = chance(&boss, "Hero");
        let sampled = boss.sim().seed(1).trials(TRIALS).run().unwrap().probability("Hero").unwrap();
        let error = (exact * (1.0 - exact) / TRIALS as f64).sqrt();
        assert!((exact - sampled).abs() < 4.0 * error, "{policy}: {sampled} is not {exact}");
    }
}

#[test]
fn threads_change_nothing() {
    for policy in POLICIES {
        let [one, three] = [1, 3].map(|threads| {
            let (boss, control) =
                (small_boss(&Rules::standard(), policy), Control::new().threads(threads));
            let sampled = boss.sim().seed(1).trials(1_001).control(control.clone()).run().unwrap();
            serde_json::to_string(&(sampled, boss.odds().control(control).run().unwrap())).unwrap()
        });
        assert_eq!(one, three, "{policy}");
    }
}

#[test]
fn prefer_is_for_the_list_alone_and_weight_for_random() {
    let keys = ["damage = 3, prefer = false, weight = 3", "damage = 1"];
    assert_close(mean_mark("list", keys), 2.0);
    assert_close(mean_mark("best", keys), 1.0);
    assert_close(mean_mark("random", keys), 0.75 + 0.25 * 2.0);
}

#[test]
fn a_list_that_prefers_nothing_passes() {
    let shy = "{ name = 'poke', damage = 1, prefer = false }";
    assert_close(chance(&practice("list", shy), "stalemate"), 1.0);
    assert_close(chance(&practice("best", shy), "Hero"), 1.0);
}

#[test]
fn ties_go_to_fewer_turns_and_then_to_the_first_listed() {
    assert_close(mean_mark("best", ["damage = 1", "damage = 2"]), 2.0);
    assert_close(mean_mark("best", ["damage = 2", "damage = 2"]), 1.0);
}

#[test]
fn a_goal_changes_what_is_best() {
    // The sure way to win costs most of the hero's health.
    let fight = "mode = 'battle'
        character = [
          { name = 'Hero', health = 10, policy = 'best', actions = [
            { name = 'hack', damage = 1 }, { name = 'lunge', damage = 2, chance = 0.5, uses = 1 },
          ] },
          { name = 'Ogre', health = 2, melee = 9 },
        ]\n";
    assert_close(chance(&scenario(fight), "Hero"), 1.0);
    let vain = format!("{fight}goal = {{ Hero = 'outcome.Hero * team.Hero.health' }}");
    assert_close(chance(&scenario(&vain), "Hero"), 0.5);
}

#[test]
fn a_policy_counts_in_a_tournament() {
    let rules = "[class.fencer]
        health = 6
        actions = [{ name = 'poke', damage = 1 }, { name = 'lunge', damage = 3 }]";
    for policy in ["best", "lookahead"] {
        let csv = format!("name,class,policy\nA,fencer,list\nB,fencer,{policy}\nC,fencer,list\n");
        let loader = Loader::new(&Rules::standard()).text("rules.toml", rules).unwrap();
        let roster = loader.csv_roster("field.csv", csv.as_bytes()).unwrap();
        for format in [TournamentFormat::Ladder, TournamentFormat::RoundRobin] {
            let result = roster.tournament().format(format).run().unwrap();
            assert_eq!(result.winner.unwrap().name, "B", "{policy} in {format:?}");
        }
    }
}

#[test]
fn how_the_fallen_fell_is_forgotten() {
    let odds = scenario(RATS).odds().run().unwrap();
    assert_close(odds.probability("knight").unwrap(), 0.999138595475);
    assert!(odds.states < 2_000, "{} states", odds.states);
}

#[test]
fn alike_fighters_share_their_states_whichever_is_hurt() {
    // A hound falls in only one way, so no state is spared by forgetting how.
    let text = "mode = 'battle'
        turn_order = 'random'
        character = [
          { name = 'Boar', team = 'boar', health = 9, melee = 1 },
          { name = 'Hound', team = 'hounds', count = 3, health = 4, melee = 0 },
        ]";
    let [merged, plain] = [Rules::standard(), Rules::standard().reference()]
        .map(|rules| changed(&rules, text, &[]).odds().run().unwrap());
    // Three hounds can have five healths in 125 ways, or 35 if their order does not count.
    assert!(merged.states < 40 && plain.states >= 124, "{} of {}", merged.states, plain.states);
    let [merged, plain] = [merged, plain].map(|odds| odds.metric("turns").unwrap().mean);
    assert!((merged - plain).abs() < 1e-9, "{merged} turns is not {plain}");
}

#[test]
fn merging_states_changes_no_odds() {
    let few = [("character.Rat.count", "2"), ("character.Knight.health", "4")];
    let more: [&[_]; 3] = [
        &[],
        &[("character.Knight.policy", "best")],
        &[("turn_order", "random"), ("character.Knight.aim", "random")],
    ];
    for changes in more.map(|more| [&few, more].concat()) {
        let [merged, plain] = [Rules::standard(), Rules::standard().reference()]
            .map(|rules| changed(&rules, RATS, &changes).odds().run().unwrap());
        assert!(merged.states < plain.states, "nothing was merged with {changes:?}");
        assert_close(merged.probability("knight").unwrap(), plain.probability("knight").unwrap());
        let [merged, plain] = [merged, plain].map(|odds| odds.metric("turns").unwrap().mean);
        assert!((merged - plain).abs() < 1e-6, "{merged} turns is not {plain}");
    }
}

#[test]
fn a_game_too_large_for_best_play_points_to_lookahead() {
    let boss = small_boss(&Rules::standard(), "best");
    let error = boss.odds().max_states(100).run().unwrap_err().to_string();
    assert!(error.contains("too large") && error.contains("lookahead"), "{error}");
}

/// Its first steps have few states between them, so only a long look shows how many there are.
#[test]
fn a_very_long_duel_is_refused_for_its_states_before_its_branches_run_out() {
    let duel = "mode = 'duel'
        character = [
          { name = 'A', health = 100000, policy = 'best', melee = 'd6', actions = [{ damage = 'd8 - 1' }] },
          { name = 'B', health = 100000, melee = 'd6' },
        ]";
    let scenario =
        Loader::new(&Rules::standard()).text("long.toml", duel).unwrap().scenario().unwrap();
    let most = Arc::new(AtomicU64::new(0));
    let seen = Arc::clone(&most);
    let control =
        Control::new().on_progress(move |states, _| _ = seen.fetch_max(states, Ordering::Relaxed));
    let error = scenario.odds().control(control).run().unwrap_err().to_string();
    assert!(error.contains("5,000,000 states"), "{error}");
    assert!((1..500_000).contains(&most.load(Ordering::Relaxed)));
}

#[test]
fn two_best_teams_cannot_have_a_third() {
    let truel = "mode = 'battle'
        class.duellist = { health = 1, melee = 1, policy = 'best' }
        character = [
          { name = 'A', class = 'duellist' },
          { name = 'B', class = 'duellist' },
          { name = 'C', class = 'duellist', policy = 'list' },
        ]";
    let loaded = Loader::new(&Rules::standard()).text("truel.toml", truel).unwrap().scenario();
    let error = loaded.and_then(|truel| truel.odds().run()).unwrap_err().to_string();
    assert!(error.contains("no third"), "{error}");
}

#[test]
fn a_policy_of_your_own_is_in_the_index_and_the_schema() {
    let mut rules = Rules::standard();
    rules.policy("hasty", |_, _| 0);
    let index = Loader::new(&rules).index().unwrap();
    let policy = index.components.iter().find(|one| one.name == "policy").unwrap();
    assert!(policy.description.as_str().ends_with("written in Rust: hasty."));
    assert!(rules.schema().as_value().to_string().contains(r#"{"enum":["hasty"]}"#));
}

#[test]
fn every_job_that_plans_can_be_stopped_while_it_does() {
    // Far too large for best play, so a job that went on would fail at the budget, and much later.
    let toml = r#"
        mode = "battle"
        class.giant = { health = 9000, actions = [{ damage = "d20" }, { damage = "2d10" }] }
        character = [{ name = "A", class = "giant", policy = "best" }, { name = "B", class = "giant" }]
    "#;
    let loader = Loader::new(&Rules::standard()).text("giants.toml", toml).unwrap();
    let (scenario, roster) = (loader.scenario().unwrap(), loader.roster().unwrap());
    let soon_stopped = || {
        let stop = Arc::new(AtomicBool::new(false));
        let control = Control::new().threads(1).stop_when(stop.clone());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(50));
            stop.store(true, Ordering::Relaxed);
        });
        control
    };
    for error in [
        loader
            .tune("character.B.health", "8000..9000", "A", 0.5)
            .control(soon_stopped())
            .run()
            .err(),
        scenario.compare(&scenario).control(soon_stopped()).run().err(),
        roster.matchups().team_size(1).control(soon_stopped()).run().err(),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains("stopped before it had finished"), "{message}");
    }
}

/// Whoever comes first is struck first, so each would wait for the other.
#[test]
fn those_who_look_ahead_do_not_wait_each_other_out() {
    let game = scenario(
        "mode = 'battle'
        round_limit = 30
        map.grid = 'A.....B'
        class.lancer = { health = 40, move = 2, melee = 'd20 + d12 + 9', policy.lookahead = 12 }
        character = [{ name = 'A', class = 'lancer', at = 'A' }, { name = 'B', class = 'lancer', at = 'B' }]",
    );
    assert_eq!(game.sim().trials(6).run().unwrap().probability("stalemate").unwrap(), 0.0);
}

#[test]
fn a_vast_menu_is_refused_before_it_fills_the_memory() {
    let row = ".".repeat(249);
    let game = scenario(&format!(
        "mode = 'battle'
        map.grid = \"A{row}\\n{}{row}B\"
        class.x = {{ health = 5, move = 1000, melee = 1, policy = 'best' }}
        character = [{{ name = 'A', class = 'x', at = 'A' }}, {{ name = 'B', class = 'x', at = 'B' }}]",
        format!(".{row}\\n").repeat(248)
    ));
    assert!(game.run(1).unwrap_err().to_string().contains("too large"));
}

#[test]
fn a_long_approach_leaves_the_choice_of_attack_to_one_who_looks_ahead() {
    let game = scenario(
        "mode = 'battle'
        round_limit = 40
        map.grid = 'A........B'
        action = { poke.damage = 'd20', smash = { uses = 1, damage = '500 + 10d20' } }
        character = [
          { name = 'A', health = 150, at = 'A', move = 1, policy.lookahead = 20, actions = ['poke', 'smash'] },
          { name = 'B', health = 500, at = 'B', melee = '150 + 10d20' },
        ]",
    );
    assert_eq!(game.sim().trials(4).run().unwrap().probability("A").unwrap(), 1.0);
}
