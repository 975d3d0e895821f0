//! Narration, sampling and exact odds drive the same rules in three ways, with shortcuts and without,
//! and must agree.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tiltyard::results::{Odds, Simulation};
use tiltyard::{Control, Error, Loader, Luck, Result, Scenario, Shard};

use crate::invented::{self, BEST, LOOKAHEAD};
use crate::outsiders;

fn check_all(count: u64, mut check: impl FnMut(&Scenario) -> Result<Vec<String>>) {
    check_files(count, invented::extended_scenario, |file| check(&file.scenario()?));
}

/// Checks each invented file, and reports all that fail with the shortest of them in full.
fn check_files(
    count: u64,
    invent: fn(u64) -> String,
    mut check: impl FnMut(Loader) -> Result<Vec<String>>,
) {
    let rules = outsiders::rules();
    let mut failures = Vec::new();
    for seed in invented::seeds(count) {
        let text = invent(seed);
        let file = Loader::new(&rules).text("invented.toml", &text);
        let found = catch_unwind(AssertUnwindSafe(|| check(file?)));
        let found = found.unwrap_or_else(|_| Ok(vec!["a panic".into()]));
        let differences = found.unwrap_or_else(|error| vec![error.to_string()]);
        if !differences.is_empty() {
            eprintln!("seed {seed}: {}", differences.join("; "));
            failures.push(format!("# seed {seed}\n{text}"));
        }
    }
    if let Some(shortest) = failures.iter().min_by_key(|text| text.len()) {
        panic!("{} scenarios disagree, among them:\n{shortest}", failures.len());
    }
}

/// Where the two are more than five standard errors apart. The rest of each margin is for what is
/// too rare to show in the sample's own spread.
fn differences(exact: &Odds, sampled: &Simulation) -> Vec<String> {
    let trials = sampled.trials as f64;
    let total = exact.outcomes.iter().map(|outcome| outcome.p).sum::<f64>() + exact.unresolved;
    let mut claims =
        vec![("total", total, 1.0, 1e-9), ("unresolved", exact.unresolved, 0.0, 1e-10)];
    let names = exact.outcomes.iter().map(|outcome| &outcome.name);
    for name in names.chain(sampled.outcomes.iter().map(|outcome| &outcome.name)) {
        let (name, p) = (name.as_str(), exact.probability(name.as_str()).unwrap());
        let margin = 5.0 * (p * (1.0 - p) / trials).sqrt() + f64::from(p > 0.0) * 4.0 / trials;
        claims.push((name, p, sampled.probability(name).unwrap(), margin));
    }
    for (name, metric) in &sampled.metrics {
        let error = (metric.high - metric.low) / (2.0 * 1.96);
        let margin = 5.0 * error + 8.0 * (metric.max - metric.min + 5.0) / trials;
        claims.push((name.as_str(), exact.metrics[name].mean, metric.mean, margin));
    }
    // Put this way round, a number that is not one disagrees with everything.
    let agrees = |gap: f64, margin: f64| gap.abs() <= margin;
    claims.retain(|(_, exact, sampled, margin)| !agrees(exact - sampled, *margin));
    claims.iter().map(|(name, exact, sampled, _)| format!("{name} {exact} ≠ {sampled}")).collect()
}

/// A game that `best` cannot solve at once is played at random, or seldom by `lookahead`, whose
/// practice takes a second.
fn quickly_planned(seed: u64) -> String {
    let text = invented::planned_scenario(seed);
    let at_best = text.replace(LOOKAHEAD, BEST);
    let solve = || {
        let file = Loader::new(&outsiders::rules()).text("invented.toml", &at_best)?;
        file.scenario()?.odds().max_states(500).run()
    };
    let is_refusal = |error: Error| error.to_string().contains("best");
    if at_best.contains(BEST) && solve().is_err_and(is_refusal) {
        let stand_in = if seed % 400 >= 392 { LOOKAHEAD } else { "policy = \"random\"" };
        return at_best.replace(BEST, stand_in);
    }
    text
}

fn on(threads: usize) -> Control {
    Control::new().threads(threads)
}

/// The ways of dividing a sample that change it.
fn divisions(scenario: &Scenario) -> Result<Vec<String>> {
    let job = scenario.sim().seed(3).trials(24).control(on(1));
    let shard = |number| Shard::from_json("shard", &job.clone().run_shard(number, 2)?.to_json());
    let whole = job.clone().run()?;
    let divided = [
        ("threads", job.clone().control(on(3)).run()?),
        ("shards", Shard::merge(&[shard(2)?, shard(1)?])?),
    ];
    let changed = divided.into_iter().filter(|(_, divided)| *divided != whole);
    Ok(changed.map(|(way, _)| format!("{way} change the sample")).collect())
}

#[test]
fn threads_shards_the_reference_mode_and_exact_odds_agree() {
    let (mut solved, mut too_large) = (0, 0);
    check_files(48, quickly_planned, |file| {
        let scenario = file.scenario()?;
        let mut found = divisions(&scenario)?;
        if !scenario.verify(24)?.has_odds {
            too_large += 1;
            return Ok(found);
        }
        solved += 1;
        let [exact, shared] = [1, 3].map(|threads| scenario.odds().control(on(threads)).run());
        let (exact, sampled) = (exact?, scenario.sim().trials(1_000).control(on(1)).run()?);
        found.extend((exact != shared?).then(|| "threads change the odds".into()));
        Ok([found, differences(&exact, &sampled)].concat())
    });
    eprintln!("{solved} were solved, and {too_large} were too large");
    assert!(5 * solved > too_large);
}

/// More trials than there are lanes, so that whatever a run leaves behind would reach another.
#[test]
fn each_sampled_trial_is_the_run_that_replays_it() {
    const TRIALS: u64 = 80;
    check_all(25, |scenario| {
        let sampled = scenario.sim().seed(7).trials(TRIALS).run()?;
        let runs = (0..TRIALS).map(|trial| scenario.run(Luck::Trial { seed: 7, trial }));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let outcomes = sampled.outcomes.iter().filter(|outcome| {
            runs.iter().filter(|run| run.outcome == outcome.name).count() as u64 != outcome.count
        });
        let metrics = sampled.metrics.iter().filter(|(name, metric)| {
            let sum: f64 = runs.iter().map(|run| run.metrics[*name]).sum();
            !(-1e-6..=1e-6).contains(&(sum / TRIALS as f64 - metric.mean))
        });
        let names = outcomes.map(|outcome| &outcome.name).chain(metrics.map(|(name, _)| name));
        Ok(names.map(|name| format!("`{name}` differs")).collect())
    });
}

/// Nobody takes damage from a blow, so many fights settle into a circle long before time is up.
#[test]
fn skipped_rounds_change_no_trial() {
    let futile = |seed| {
        let text = invented::extended_scenario(seed);
        let lines = text.lines().map(|line| match line.split_once(" = ") {
            // The default limit has several deadlines, and watches the health between them.
            Some(("round_limit", _)) if seed % 3 == 0 => String::new(),
            Some(("round_limit", _)) => "round_limit = 61".into(),
            Some(("class.base", _)) => line.replacen('{', "{ damage_taken = 0,", 1),
            _ => line.to_owned(),
        });
        lines.collect::<Vec<_>>().join("\n")
    };
    check_files(24, futile, |file| file.scenario()?.verify(12).map(|_| Vec::new()));
}

#[test]
fn a_card_drawn_for_initiative_stays_drawn() {
    for order in ["initiative", "initiative each round"] {
        let file = format!(
            "mode = 'battle'\nturn_order = '{order}'
            class.x = {{ health = 9, decks.luck = [0, 1, 2, 3], initiative = 'draw(luck)', melee = 'draw(luck)' }}
            character = [{{ name = 'A', class = 'x' }}, {{ name = 'B', class = 'x' }}]"
        );
        crate::support::scenario(&file).verify(400).unwrap();
    }
}

#[test]
fn random_turns_wait_for_the_bench_when_nobody_stands() {
    let file = "mode = 'battle'
        turn_order = 'random'
        active = 1
        class.bomb = { health = 1, actions = [{ damage = 1, recoil = 1 }] }
        character = [
          { name = 'A', class = 'bomb', team = 'us', count = 2 },
          { name = 'B', class = 'bomb', team = 'them', count = 3 },
        ]";
    assert_eq!(crate::support::scenario(file).run(1).unwrap().outcome, "them");
}

/// A falls, B takes its tile, and only as the round ends does A get up.
#[test]
fn one_who_raises_itself_makes_room() {
    let file = "mode = 'battle'
        turn_order = 'simultaneous'
        round_limit = 1
        map.grid = 'CAB.'
        character = [
          { name = 'C', at = 'C', team = 'us', health = 9, melee = 9 },
          { name = 'B', at = 'B', team = 'them', health = 9, melee = 1, move = 1 },
          { name = 'A', at = 'A', team = 'them', health = 1, actions = [{ on = 'out', target = 'self', heal = 1 }] },
        ]";
    let story = crate::support::scenario(file).run(1).unwrap().to_string();
    assert!(story.contains("A is forced to [3, 1]"), "{story}");
}

#[test]
fn the_shortcuts_change_no_crowded_battle() {
    check_files(6, invented::crowded_battle, |file| file.scenario()?.verify(1).map(|_| Vec::new()));
}

#[test]
fn the_shortcuts_change_no_tournament() {
    check_files(24, invented::roster, |file| file.roster()?.verify(1).map(|()| Vec::new()));
}
