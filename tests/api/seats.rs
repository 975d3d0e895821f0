//! Seats that change hands. Exact odds free a fallen summons's seat at once, and a sampled run only
//! when it has no other, so anything that follows a seat makes the two differ.

use crate::support::scenario;

/// The metric `m` of a battle without dice, on which a run and exact odds must agree.
#[track_caller]
fn measured(toml: &str) -> f64 {
    let game = scenario(&format!("mode = 'battle'\n{toml}"));
    let told = *game.run(1).unwrap().metrics.iter().find(|it| *it.0 == "m").unwrap().1;
    let exact = game.odds().run().unwrap().metrics.into_iter().find(|it| it.0 == "m").unwrap().1;
    assert!((exact.mean - told).abs() < 1e-9, "{} ≠ {told}", exact.mean);
    told
}

/// Whenever it is alone as a round ends, it summons an imp.
const CALL: &str = "{ on = 'round end', target = 'self', when = 'allies == 0', summon = 'imp' }";

#[test]
fn a_summons_is_fitted_into_the_initiative_past_the_fallen() {
    let toml = "
        metric.m = 'outcome.us'
        class.imp = { health = 1, initiative = 1, melee = 100 }
        action.call = { target = 'self', when = 'round == 2', summon = 'imp' }
        action.slash = { cooldown = 1, damage = 10, aim = 'weakest' }
        character = [
          { name = 'Witch', team = 'them', health = 10, initiative = 9, actions = ['call'] },
          { name = 'Bat', team = 'them', health = 1, initiative = 7 },
          { name = 'Hero', team = 'us', health = 50, initiative = 5, actions = ['slash'] },
        ]";
    assert_eq!(measured(toml), 1.0);
}

#[test]
fn the_fallen_give_up_their_seats_as_a_round_starts() {
    for order in ["declared", "speed", "teams"] {
        let toml = format!(
            "turn_order = '{order}'
            team_limit = 2
            round_limit = 9
            metric.m = 'rounds'
            class.imp = {{ health = 1, actions = [{{ on = 'out', damage = 1 }}] }}
            action.call = {{ on = 'round start', target = 'self', summon = 'imp' }}
            character = [
              {{ name = 'Hero', health = 50, initiative = 101, melee = 1, aim = 'weakest' }},
              {{ name = 'Witch', health = 50, initiative = 100, actions = ['call'] }},
            ]"
        );
        assert_eq!(measured(&toml), 9.0, "{order}");
    }
}

#[test]
fn the_fallen_give_up_their_seats_before_a_rounds_last_ticks() {
    let toml = format!(
        "team_limit = 2
        round_limit = 9
        metric.m = 'rounds'
        class.imp.health = 1
        status.rot = {{ ticks = 'round end', damage = 1 }}
        character = [
          {{ name = 'Hero', health = 50, melee = 1, aim = 'weakest', statuses = ['rot'] }},
          {{ name = 'Witch', health = 50, actions = [{{ on = 'round end', target = 'self' }}, {CALL}] }},
        ]"
    );
    assert_eq!(measured(&toml), 9.0);
}

#[test]
fn a_team_goes_on_from_its_fallen_summons() {
    let toml = format!(
        "turn_order = 'teams'
        round_limit = 5
        metric.m = 'character.Hero.health'
        class.imp = {{ health = 1, melee = 1 }}
        character = [
          {{ name = 'Witch', health = 50, initiative = 2, melee = 10, actions = [{CALL}] }},
          {{ name = 'Hero', health = 500, initiative = 1, melee = 1, aim = 'weakest' }},
        ]"
    );
    assert_eq!(measured(&toml), 468.0);
}

#[test]
fn what_was_declared_at_one_who_fell_is_aimed_again() {
    let toml = "
        turn_order = 'declared'
        round_limit = 1
        metric.m = 'character.Witch.health'
        status.mark = {}
        class.imp.health = 1
        action.open = { on = 'fight start', target = 'self', summon = 'imp' }
        action.call = { target = 'self', summon = 'imp', apply = 'mark' }
        class.hero = { health = 50, melee = 1, aim = '1000 * target.status.mark - target.health' }
        character = [
          { name = 'A', class = 'hero', team = 'us', initiative = 9 },
          { name = 'B', class = 'hero', team = 'us', initiative = 1 },
          { name = 'Witch', health = 50, initiative = 5, actions = ['open', 'call'] },
        ]";
    assert_eq!(measured(toml), 49.0);
}

#[test]
fn a_rage_does_not_pass_to_the_next_summons() {
    let toml = format!(
        "round_limit = 5
        metric.m = 'character.Bull.damage_dealt'
        class.imp = {{ health = 1, melee = 1 }}
        class.bull = {{ health = 500, anger.threshold = 1, enrage = true, melee = 1 }}
        character = [
          {{ name = 'Bull', class = 'bull', actions = [{{ name = 'wait', target = 'self' }}] }},
          {{ name = 'Witch', health = 50, actions = [{CALL}] }},
        ]"
    );
    assert_eq!(measured(&toml), 2.0);
}

#[test]
fn a_status_ticks_for_its_bearer_once_its_appliers_seat_is_anothers() {
    let hex = "round_limit = 4
        metric.m = 'character.Hero.damage_taken'
        status.hex = { ticks = 'source turn', damage = 1 }
        class.imp = { health = 1, actions = [{ on = 'out', apply = 'hex', when = 'not target.status.hex' }] }
        class.hero = { health = 50, melee = 1, aim = 'weakest' }";
    let summoned = format!(
        "{hex}
        character = [
          {{ name = 'Hero', class = 'hero' }},
          {{ name = 'Witch', health = 50, actions = [{CALL}] }},
        ]"
    );
    assert_eq!(measured(&summoned), 2.0);
    let in_a_row = format!(
        "{hex}
        character = [{{ name = 'Hero', class = 'hero' }}]
        encounter = [{{ repeat = 4, enemies = ['imp'] }}]"
    );
    assert_eq!(measured(&in_a_row), 3.0);
}

#[test]
fn a_last_rest_leaves_the_summoned_in_the_totals() {
    let toml = "
        metric.m = 'total(team.us, each.damage_dealt)'
        class = { dog = { health = 5, melee = 10 }, rat.health = 10 }
        action.whistle = { on = 'fight start', target = 'self', summon = 'dog' }
        character = [{ name = 'A', team = 'us', health = 50, actions = ['whistle'] }]
        encounter = [{ repeat = 2, enemies = ['rat'], rest = [{ heal = 1 }] }]";
    assert_eq!(measured(toml), 10.0);
}
