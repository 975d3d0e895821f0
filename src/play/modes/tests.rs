//! The promises of the engine that every driver rests on.

use bevy_ecs::prelude::World;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};

use super::{Audience, Runner};
use crate::dice::Dice;
use crate::scenario::Scenario;
use crate::{Combat, Loader, Rules};

const GAMES: [&str; 6] = ["duel", "heroes-v-ogres", "survival", "party", "arena", "dungeon"];

/// Runs it to its end, and returns all that happened.
fn finish(runner: &mut Runner) -> String {
    runner.fight_on();
    while runner.proceed().unwrap().is_none() {
        runner.fight_on();
    }
    // The roll call is made of tallies, which outlast a run.
    let events = runner.arena.bout().take_events().into_iter();
    events.filter(|event| event.kind() != "roll_call").map(|event| event.to_string()).collect()
}

fn reader(scenario: &Scenario) -> Runner<'_> {
    Runner::new(scenario, Audience::Reader).unwrap()
}

#[test]
fn a_bout_saved_in_mid_fight_ends_the_same_in_another() {
    // These stops fall within turns too, with blows queued, statuses ticking and items half worn.
    for game in ["heroes-v-ogres", "party", "arena"] {
        let scenario = Scenario::open(game).unwrap();
        for steps in 2..9 {
            let mut first = reader(&scenario);
            let store = first.arena.store.share();
            let mut second = Runner::sharing(&scenario, Audience::Reader, store).unwrap();
            first.start(Dice::sampling(1));
            (0..steps).for_each(|_| first.step());
            assert!(!first.arena.bout().is_over());
            first.arena.bout().take_events();

            for seat in scenario.character_seats() {
                second.arena.load(seat, &first.arena.snapshot(seat));
            }
            second.arena.bout().position = first.arena.bout().position.clone();
            second.arena.bout().resume();

            let stories = [&mut first, &mut second].map(|runner| {
                runner.arena.bout().dice = Dice::sampling(2);
                finish(runner)
            });
            assert!(stories[0].contains("Victory"));
            assert_eq!(stories[0], stories[1], "{game} after {steps} steps");
        }
    }
}

#[test]
fn a_run_leaves_nothing_behind() {
    for game in GAMES {
        let scenario = Scenario::open(game).unwrap();
        let mut used = reader(&scenario);
        for seed in 0..10 {
            let stories = [&mut used, &mut reader(&scenario)].map(|runner| {
                runner.start(Dice::sampling(seed));
                finish(runner)
            });
            assert_eq!(stories[0], stories[1], "{game}, seed {seed}");
        }
    }
}

#[test]
fn a_run_dealt_from_rehearsed_entrances_is_the_run_that_enters_afresh() {
    for game in GAMES {
        let scenario = Scenario::open(game).unwrap();
        let (mut dealt, mut entered) = (reader(&scenario), reader(&scenario));
        for seed in 0..20 {
            dealt.start(Dice::sampling(seed));
            entered.arena.bout().dice = Dice::sampling(seed);
            entered.begin();
            if game == "heroes-v-ogres" {
                let steps = [&dealt, &entered].map(|it| it.arena.seen().position.agenda.len());
                assert_eq!(steps, [1, 2], "the heroes were not dealt");
            }
            assert_eq!(finish(&mut dealt), finish(&mut entered), "{game}, seed {seed}");
        }
    }
}

#[test]
fn the_schedule_reads_like_the_game_in_one_order() {
    let mut world = World::new();
    Loader::new(&Rules::standard()).catalog().unwrap().install(&mut world).unwrap();
    let names: Vec<String> = world.schedule_scope(Combat, |world, schedule| {
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection,
            ..Default::default()
        });
        schedule.initialize(world).unwrap();
        schedule.systems().unwrap().map(|(_, system)| system.name().to_string()).collect()
    });
    let place = |name| names.iter().position(|it| it.ends_with(name)).expect(name);
    let story = ["melee::attack", "guard::cut", "::deal_damage", "::eliminate", "::judge"];
    assert!(story.map(place).is_sorted(), "{names:?}");
}

#[test]
fn only_a_large_battle_asks_an_index_who_taunts() {
    let asks = |count: usize| {
        let text = format!(
            "mode = 'battle'\nround_limit = 1\nclass.x = {{ health = 9, melee = 0, taunt = true }}
                character = [{{ name = 'A', class = 'x', count = {count} }}]"
        );
        let scenario = Loader::new(&Rules::standard()).text("crowd.toml", &text)?.scenario()?;
        let mut runner = Runner::new(&scenario, Audience::Nobody)?;
        runner.start(Dice::sampling(1));
        runner.fight_on();
        let crowd = &runner.arena.bout().attendance.crowd;
        Ok::<_, crate::Error>(crowd.as_ref().is_some_and(|crowd| crowd.taunts.is_some()))
    };
    assert_eq!([asks(5).unwrap(), asks(50).unwrap()], [false, true]);
}
