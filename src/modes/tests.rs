//! The promises of the engine that every driver rests on.

use bevy_ecs::prelude::World;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};

use super::{Audience, Runner};
use crate::dice::Dice;
use crate::engine::Driver;
use crate::scenario::Scenario;

const GAMES: [&str; 6] = ["duel", "heroes-v-ogres", "survival", "party", "arena", "dungeon"];

/// Runs the first `lanes` to their ends, and returns all that happened in each.
fn finish(runner: &mut Runner, lanes: usize) -> Vec<String> {
    let (mut stories, mut ended) = (vec![String::new(); lanes], vec![false; lanes]);
    while ended.contains(&false) {
        runner.arena.step(lanes);
        for lane in 0..lanes {
            if !ended[lane] && runner.arena.bout(lane).is_over() {
                ended[lane] = runner.proceed(lane).unwrap().is_some();
            }
            let events = runner.arena.bout(lane).take_events();
            // The roll call is made of tallies, which lanes share.
            let events = events.iter().filter(|event| event.kind() != "roll_call");
            stories[lane].extend(events.map(ToString::to_string));
        }
    }
    stories
}

#[test]
fn a_bout_saved_in_mid_fight_ends_the_same_in_another() {
    // These stops fall within turns too, with blows queued, statuses ticking and items half worn.
    for (game, steps) in ["heroes-v-ogres", "party", "arena"]
        .into_iter()
        .flat_map(|game| (2..9).map(move |steps| (game, steps)))
    {
        let scenario = Scenario::open(game).unwrap();
        let mut runner = Runner::new(&scenario, 2, Audience::Reader).unwrap();
        runner.start(0, Dice::sampling(1));
        (0..steps).for_each(|_| runner.arena.step(1));
        assert!(!runner.arena.bout(0).is_over());
        runner.arena.bout(0).take_events();

        for seat in scenario.character_seats() {
            let snapshot = runner.arena.snapshot(0, seat);
            runner.arena.load(1, seat, &snapshot);
        }
        runner.arena.bout(1).position = runner.arena.bout(0).position.clone();
        runner.arena.bout(1).resume();
        (0..2).for_each(|lane| runner.arena.bout(lane).dice = Dice::sampling(2));

        let stories = finish(&mut runner, 2);
        assert!(stories[0].contains("Victory"));
        assert_eq!(stories[0], stories[1], "{game} after {steps} steps");
    }
}

#[test]
fn bouts_in_lockstep_end_as_each_does_alone() {
    const LANES: usize = 20;
    for game in GAMES {
        let scenario = Scenario::open(game).unwrap();
        let mut crowd = Runner::new(&scenario, LANES as u64, Audience::Reader).unwrap();
        (0..LANES).for_each(|lane| crowd.start(lane, Dice::sampling(lane as u64)));
        // One runner for them all, so that this also shows a run leaving nothing behind.
        let mut alone = Runner::new(&scenario, 1, Audience::Reader).unwrap();
        for (lane, story) in finish(&mut crowd, LANES).into_iter().enumerate() {
            alone.start(0, Dice::sampling(lane as u64));
            assert_eq!(finish(&mut alone, 1), [story], "{game}, lane {lane}");
        }
    }
}

#[test]
fn a_run_dealt_from_rehearsed_entrances_is_the_run_that_enters_afresh() {
    for game in GAMES {
        let scenario = Scenario::open(game).unwrap();
        let mut dealt = Runner::new(&scenario, 1, Audience::Reader).unwrap();
        let mut entered = Runner::new(&scenario, 1, Audience::Reader).unwrap();
        for seed in 0..20 {
            dealt.start(0, Dice::sampling(seed));
            entered.arena.bout(0).dice = Dice::sampling(seed);
            entered.begin(0);
            assert_eq!(finish(&mut dealt, 1), finish(&mut entered, 1), "{game}, seed {seed}");
        }
    }
}

#[test]
fn every_system_has_one_place_in_the_order() {
    let ruleset = crate::Loader::new(&crate::Rules::standard()).linker().whole_ruleset();
    for driver in [Driver::Headless, Driver::Host] {
        let mut world = World::new();
        let mut schedule = ruleset.install(&mut world, driver).unwrap().schedule;
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..Default::default()
        });
        assert!(schedule.initialize(&mut world).is_ok());
    }
}
