//! The four games are one world: any class can enter any fight and carry any item.

use tiltyard::prelude::*;

use crate::support::scenario;

#[test]
fn a_vampire_in_the_ladder_revives_and_retaliates() {
    let roster = Loader::new(&Rules::standard())
        .text(
            "ladder.toml",
            "
        character = [
          { name = 'Vlad', class = 'vampire', melee = 3 },
          { name = 'Bruno', class = 'fighter', stats = { level = 1, strength = 0 } },
        ]",
        )
        .unwrap()
        .roster()
        .unwrap();
    // Bruno's fourth blow of 6 would kill Vlad, who by then has taken 9 of Bruno's 12 health.
    let winner = roster.tournament().run().unwrap().winner.unwrap();
    assert_eq!((winner.name.as_str(), winner.health), ("Vlad", Amount::from(20)));
}

#[test]
fn a_thief_with_a_sword_doubles_its_sneak_attack() {
    let duel = scenario(
        "
        mode = 'duel'
        stats = { level = 2, strength = 1, speed = 3 }
        character = [
          { name = 'Lift', class = 'thief', inventory = ['sword'] },
          { name = 'Bruno', class = 'fighter' },
        ]",
    );
    let told = duel.run(0).unwrap().to_string();
    assert!(told.contains("Lift sneak attacks Bruno for 50 damage\n"), "{told}");
}

#[test]
fn an_ogre_in_survival_has_no_anger_and_so_takes_its_turns() {
    let game =
        scenario("mode = 'survival'\nmonsters = ['ogre']\ncharacter = [{ class = 'survivor' }]");
    let run = game.run(0).unwrap();
    assert!(run.to_string().starts_with("You encounter an Ogre\n"));
    assert_eq!((run.outcome.as_str(), run.characters[0].health), ("died", Amount::from(-150)));
}

#[test]
fn a_wizard_among_the_heroes_casts_its_fireballs_at_the_ogres() {
    let battle = scenario("
        mode = 'battle'
        character = [
          { name = 'Hero', class = 'hero', team = 'heroes' },
          { name = 'Wim', class = 'wizard', team = 'heroes', stats = { level = 100, strength = 1, power = 1 } },
          { class = 'ogre', team = 'ogres', aim = 'strongest' },
        ]");
    let run = battle.run(0).unwrap();
    assert!(run.to_string().contains("Wim casts fireball on Ogre for 300 damage\n"));
    assert_eq!((run.outcome.as_str(), run.characters[2].health), ("heroes", Amount::from(-300)));
}

#[test]
fn a_monster_that_falls_with_the_player_counts() {
    let game = scenario(
        "
        mode = 'survival'
        monsters = ['vampire']
        character = [{ name = 'You', health = 30, actions = [{ damage = 20, recoil = 15 }] }]",
    );
    let result = game.sim().trials(1).run().unwrap();
    assert_eq!(
        (result.probability("died").unwrap(), result.metric("kills").unwrap().mean),
        (1.0, 1.0)
    );
}

#[test]
fn a_fresh_player_who_only_attacks_beats_each_monster_four_times_in_five() {
    let first_fight = Loader::new(&Rules::standard()).open("survival").unwrap();
    let first_fight = first_fight.set("encounter_limit", "1").unwrap().scenario().unwrap();
    let result = first_fight.sim().trials(10_000).run().unwrap();
    let monsters = &result.characters[1..];
    assert!(monsters.len() >= 8);
    for monster in monsters {
        assert!(monster.damage_dealt > 0.0 && monster.survival < 0.15, "{monster:?}");
    }
}
