//! What one rule has begun, another may come between: walks, volleys, links, declarations and rests.

use crate::support::scenario;

/// The story of one round of a battle.
fn round(keys: &str) -> String {
    scenario(&format!("mode = 'battle'\nround_limit = 1\n{keys}")).run(1).unwrap().to_string()
}

#[test]
fn a_trigger_that_never_fires_shortens_no_walk() {
    for walker in ["move = 4", "move = 'if(distance > 3, 7, 4)'"] {
        let told = |actions| {
            round(&format!(
                "map.grid = 'Am...B'
                terrain.mud = {{ symbol = 'm', move = -3 }}
                character = [
                  {{ name = 'A', health = 9, at = 'A', melee = 5, {walker} }},
                  {{ name = 'B', health = 9, at = 'B', melee = 1, actions = [{actions}] }},
                ]"
            ))
        };
        for told in ["", "{ on = 'enemy leaves', when = false, damage = 1 }"].map(told) {
            assert!(told.contains("A moves to [5, 1]\nA attacks B"), "{told}");
        }
    }
}

#[test]
fn nobody_strikes_from_the_bench() {
    let told = round(
        "active = 1
        action.flee = { on = 'damaged', target = 'bench', swap = true }
        action.roar = { on = 'fight start', target = 'self', heal = 0, then = [{ name = 'zap', damage = 5 }] }
        character = [
          { name = 'A', team = 'x', health = 9, actions = ['flee', { name = 'flurry', times = 3, damage = 1 }] },
          { name = 'Sub', team = 'x', health = 9, melee = 2, actions = ['roar'] },
          { name = 'B', health = 9, melee = 1, actions = [{ name = 'thorns', on = 'hurt', damage = 1 }] },
        ]",
    );
    assert_eq!([told.matches("flurry").count(), told.matches("zap").count()], [1, 0], "{told}");
}

#[test]
fn a_new_link_outlasts_the_loss_of_anothers_anchor() {
    let told = round(
        "status.focus.actions = [{ name = 'lose', on = 'damaged', target = 'self', remove = 'focus' }]
        status.held = { linked = 'focus', stun = true }
        action.hold = { damage = 1, apply = 'held', then = [{ name = 'fix', target = 'self', apply = 'focus' }] }
        character = [
          { name = 'A', health = 9, actions = ['hold'] },
          { name = 'B', health = 9, melee = 1, statuses = ['focus'] },
        ]",
    );
    assert!(told.contains("B uses lose") && !told.contains("B attacks"), "{told}");
}

#[test]
fn a_declared_turn_has_the_targets_of_any_other() {
    let casts = [
        (
            "{ name = 'A', team = 'x', health = 1, initiative = 0, melee = 0 },
            { name = 'B', health = 9, initiative = 5, melee = 1, aim = 'first' },
            { name = 'C', team = 'x', health = 9, initiative = 1, actions = ['raise'] }",
            "raise on A",
        ),
        (
            "{ name = 'A', health = 9, initiative = 5, actions = ['snipe'] },
            { name = 'Loud', team = 'y', health = 9, taunt = true, melee = 0 },
            { name = 'Weak', team = 'y', health = 3, melee = 0 }",
            "snipe on Weak",
        ),
    ];
    for (cast, line) in casts {
        let told = scenario(&format!(
            "mode = 'battle'
            round_limit = 2
            turn_order = 'declared'
            action.raise = {{ target = 'ally', fallen = true, targets = 'all', heal = 3 }}
            action.snipe = {{ prefer = 'target.health < 5', damage = 1 }}
            character = [{cast}]"
        ));
        let told = told.run(1).unwrap().to_string();
        assert!(told.contains(line), "{told}");
    }
}

#[test]
fn chance_declares_only_what_can_reach() {
    let game = scenario(
        "mode = 'battle'
        round_limit = 1
        turn_order = 'declared'
        map.grid = 'A....B'
        action = { knife.damage = 1, bow = { range = 9, damage = 9 } }
        character = [
          { name = 'A', health = 9, at = 'A', initiative = 1, policy = 'random', actions = ['knife', 'bow'] },
          { name = 'B', health = 9, at = 'B', melee = 0 },
        ]",
    );
    assert_eq!(game.odds().run().unwrap().probability("A").unwrap(), 1.0);
}

#[test]
fn the_stunned_take_no_rest() {
    let told = round(
        "status.dazed = { stun = true, turns = 1 }
        class.bomb = { health = 1, actions = [{ on = 'out', target = 'same', damage = 5, apply = 'dazed' }] }
        character = [{ name = 'Hero', health = 10, melee = 1 }]
        encounter = [{ enemies = ['bomb'], rest = [{ name = 'bandage', heal = 5 }] }, { enemies = ['bomb'] }]",
    );
    assert!(told.contains("rests") && !told.contains("bandage"), "{told}");
}

#[test]
fn a_snare_holds_a_walker_whom_the_ground_has_slowed() {
    let told = round(
        "map.grid = \"Am....B\\n#S#####\"
        terrain.mud = { symbol = 'm', stats.move = -4 }
        status.rooted.stats.move = -99
        character = [
          { name = 'Runner', at = 'A', health = 9, move = 5, melee = 1, aim = 'target.health' },
          { name = 'Guard', team = 'b', at = 'S', health = 5, actions = [{ on = 'enemy leaves', apply = 'rooted' }] },
          { name = 'Far', team = 'b', at = 'B', health = 50 },
        ]
        turn_order = 'listed'",
    );
    assert!(told.contains("rooted") && !told.contains("attacks Far"), "{told}");
}

#[test]
fn lava_burns_the_stunned() {
    let told = round(
        "map.grid = 'l.B'
        terrain.lava = { symbol = 'l', actions = [{ name = 'burn', on = 'turn', target = 'self', damage = 2 }] }
        status.dazed.stun = true
        character = [
          { name = 'A', health = 9, at = [1, 1], statuses = ['dazed'] },
          { name = 'B', health = 9, at = 'B' },
        ]",
    );
    assert!(told.contains("burn"), "{told}");
}

#[test]
fn one_who_duels_itself_loses_a_link_with_its_anchor() {
    let game = scenario(
        "mode = 'duel'
        round_limit = 1
        duels = [['A', 'A']]
        status = { focus = {}, hex.linked = 'focus' }
        action.probe = { target = 'enemy', damage = '1 + 5 * target.status.hex' }
        action.drop = { target = 'self', when = 'status.focus', remove = 'focus', then = 'probe' }
        action.hex = { apply = 'hex', then = { target = 'self', apply = 'focus' } }
        character = [{ name = 'A', health = 30, actions = ['drop', 'hex'] }]",
    );
    let told = game.run(1).unwrap().to_string();
    assert!(told.contains("probe") && told.contains("for 1 damage"), "{told}");
}
