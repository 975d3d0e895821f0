use crate::rules::story::{Stage, battle, duel};

fn on(grid: &str, stage: Stage) -> Stage {
    stage.with(&format!("map.grid = \"{}\"", grid.replace(' ', "\\n")))
}

/// The narration, without its drawings.
fn deeds(stage: Stage) -> Vec<String> {
    let mut lines = stage.told().lines();
    lines.retain(|line| line.split(' ').any(|word| word.len() > 3));
    lines
}

#[test]
fn the_list_closes_in_and_strikes_as_soon_as_it_can() {
    let stage = on("A.....B", duel(3, "at = 'A', move = 2, melee = 1", "at = 'B'"));
    assert_eq!(
        deeds(stage),
        ["A moves to [3, 1]", "A moves to [5, 1]", "A moves to [6, 1]", "A attacks B for 1 damage"]
    );
}

#[test]
fn it_goes_round_walls_and_pays_for_terrain_unless_it_flies() {
    for (flies, first) in [(0, "A moves to [2, 2]"), (1, "A moves to [3, 1]")] {
        let walker = format!("at = 'A', move = 2, stats.flies = {flies}");
        let stage = on("Aww.B ....#", duel(1, &walker, "at = 'B', stats.flies = 0"))
            .with("terrain.water = { symbol = 'w', cost = 'if(flies, 1, 5)' }");
        assert_eq!(deeds(stage), [first]);
    }
}

#[test]
fn a_policy_walks_at_the_costs_that_it_chose_by() {
    let stage = on("AwwB", duel(1, "at = 'A', move = 2, policy = 'random'", "at = 'B'"))
        .with("terrain.water = { symbol = 'w', cost = 'd6' }");
    // Only a roll of 1 takes it so far, and the next roll would seldom be another.
    assert!((0..200).any(|seed| stage.seeded(seed).lines().contains(&"A moves to [3, 1]".into())));
}

#[test]
fn allies_can_be_passed_and_enemies_cannot() {
    let runner = "at = 'A', move = 9, melee = 1, aim = 'weakest'";
    let stage = battle(1, &[runner, "at = 'B'"], &["at = 'X'", "at = 'Y', health = 5"]);
    assert_eq!(deeds(on("AB.X.Y", stage)), ["A moves to [3, 1]", "A attacks X for 1 damage"]);
}

#[test]
fn a_wall_blocks_a_shot_and_an_archer_keeps_away() {
    let archer = "at = 'A', move = 2, range = 5, stand = 'distance', melee = 'distance'";
    let story = on("..A.B", duel(1, archer, "at = 'B'")).told();
    assert_eq!(story.damage_by("A"), [4.0]);
    assert!(on("A#B", duel(1, archer, "at = 'B'")).told().blows().is_empty());
}

#[test]
fn terrain_lends_its_keys_to_whoever_stands_there() {
    let ranger =
        "at = 'A', move = 1, stand = 'ac', stats.ac = 0, melee = '1 + terrain.forest + 10 * moved'";
    let stage = on(
        "Af B. ",
        duel(2, &format!("{ranger}, range = 2"), "at = 'B', range = 2, melee = '10 - target.ac'"),
    )
    .with("terrain.forest = { symbol = 'f', stats.ac = 2, damage_taken = 'blow / 2' }");
    let story = stage.told();
    assert_eq!((story.damage_by("A"), story.damage_by("B")), (vec![12.0, 2.0], vec![4.0, 4.0]));
}

#[test]
fn an_area_strikes_each_in_it_that_its_target_admits() {
    let them = ["at = 'X'", "at = 'Y'", "at = 'Z'"];
    for (keys, hit) in [
        ("area.burst = 1, range = 3", "XY"),
        ("area.burst = 1, range = 3, target = 'anyone', when = 'distance == 2'", "XBY"),
        ("area.line = 5", "XZ"),
        ("area.cone = 3", "XY"),
    ] {
        let mage = format!("at = 'A', aim = 'first', actions = [{{ damage = 1, {keys} }}]");
        let story = on("..Y.. A.XBZ", battle(1, &[&mage, "at = 'B'"], &them)).told();
        let targets: String = story.blows().iter().filter_map(|blow| blow.chars().last()).collect();
        assert_eq!(targets, hit, "{keys}");
    }
}

#[test]
fn a_push_stops_at_what_is_in_the_way_and_provokes_nothing() {
    let guard = "at = 'B', actions = [{ on = 'enemy leaves', damage = 1 }]";
    for (push, end) in [(1, "[4, 1]"), (9, "[5, 1]"), (-9, "[2, 1]")] {
        let shover =
            format!("at = 'A', actions = [{{ name = 'shove', range = 2, push = {push} }}]");
        let lines = deeds(on("A.X..# ##B###", battle(1, &[&shover, guard], &["at = 'X'"])));
        assert_eq!(lines, ["A uses shove on X".to_owned(), format!("X is forced to {end}")]);
    }
}

#[test]
fn stepping_into_range_and_out_of_it_each_fire_once() {
    let pikeman = "at = 'A', range = 2, actions = [
        { name = 'brace', on = 'enemy enters', damage = 1 },
        { name = 'swipe', on = 'enemy leaves', damage = 1 },
    ]";
    let runner = "at = 'X', move = 9, aim = 'weakest', melee = 1";
    let story =
        on("X......B ###A####", battle(1, &[pikeman, "at = 'B', health = 9"], &[runner])).told();
    assert_eq!(story.blows(), ["A brace X", "A swipe X", "X melee B"]);
}

#[test]
fn an_ally_beside_the_target_flanks_it() {
    let rogue = "at = 'A', melee = '1 + 9 * total(allies, distance(each, target) == 1)'";
    let damage =
        |grid| on(grid, battle(1, &[rogue, "at = 'B'"], &["at = 'X'"])).told().damage_by("A");
    assert_eq!([damage("AXB"), damage("AX.B")], [[10.0], [1.0]]);
}

#[test]
fn what_is_left_of_a_move_can_be_spent_between_actions() {
    let reaper = "at = 'A', move = 2, aim = 'nearest', actions = [{ name = 'reap', damage = 100, again = true }]";
    let story = on("AXY.Z", battle(1, &[reaper], &["at = 'X'", "at = 'Y'", "at = 'Z'"])).told();
    assert_eq!(story.blows(), ["A reap X", "A reap Y"]);
}

#[test]
fn the_summoned_come_at_the_nearest_free_place() {
    let caller = "at = 'A', actions = [{ target = 'self', summon = ['extra', 'extra'], uses = 1 }]";
    let lines = on("B..A#.", duel(2, caller, "at = 'B'")).told().lines();
    assert!(lines.contains(&"B  e2 e  A  #  .".to_owned()), "{lines:#?}");
}

#[test]
fn each_encounter_can_have_its_own_map() {
    let story = battle(5, &["at = 'A', range = 'any', melee = '99 + distance'"], &[])
        .with("map.grid = 'A.E'")
        .with("encounter = [{ enemies = 'extra', at = 'E' }, { enemies = { extra = 1, at = [5, 1] }, map.grid = 'A....' }]");
    assert_eq!(story.told().damage_by("A"), [101.0, 103.0]);
}

#[test]
fn those_who_can_never_meet_are_told_so_at_once() {
    let fighter = |at| format!("at = '{at}', move = 3, melee = 1");
    let lines = deeds(on("A.#.B", duel(1_000, &fighter('A'), &fighter('B'))));
    assert_eq!(lines, ["Nobody can ever get within range of an enemy."]);
    let slow = "at = 'A', actions = [{ range = 4, cooldown = 5, damage = 50 }]";
    assert_eq!(on("A...B", duel(99, slow, "at = 'B'")).told().outcome(), "A");
}

#[test]
fn so_are_those_who_choose_their_own_way_unless_it_could_lead_into_range() {
    let wanderer = |at, range| {
        format!("at = '{at}', move = 1, range = {range}, melee = 99, policy = 'random'")
    };
    let told =
        |range| on("A..#. ..#.B", duel(1_000, &wanderer('A', range), &wanderer('B', 1))).seeded(1);
    assert!(told(1).lines().contains(&"Nobody can ever get within range of an enemy.".to_owned()));
    assert_eq!(told(2).outcome(), "A");
}

#[test]
fn without_a_map_its_names_are_the_users_own() {
    let story = duel(
        1,
        "stats = { move = 1, range = 2, distance = 4, moved = 8 }, melee = 'move + range + distance + moved'",
        "",
    );
    assert_eq!(story.told().damage_by("A"), [15.0]);
    assert!(
        duel(1, "actions = [{ range = 2 }]", "")
            .error()
            .contains("only in a scenario that has `map`")
    );
}

#[test]
fn mistakes_are_named_at_their_place() {
    let huge = format!("AB{}", ".".repeat(62_500));
    for (grid, b, message) in [
        ("A.B ..", "at = 'B'", "this row has 2 tiles, and the first has 3"),
        ("A?B", "at = 'B'", "no terrain has the symbol `?`"),
        ("A.B", "at = 'A'", "`B` has too few tiles"),
        ("A.B", "at = 'C'", "the map has no mark `C`"),
        ("A#B", "at = [2, 1]", "no open ground at [2, 1]"),
        ("A.B", "", "`B` has no place on the map"),
        ("A.B", "at = 'B', range = [3, 2]", "nothing is within this `range`"),
        (&huge, "at = 'B'", "limit of 62,500 tiles"),
    ] {
        let error = on(grid, duel(1, "at = 'A'", b)).error();
        assert!(error.contains(message) && error.contains("story.toml:"), "{error}");
    }
}

#[test]
fn a_fight_is_not_called_off_while_chance_could_still_decide_it() {
    let hatch =
        "actions = [{ on = 'turn', target = 'self', summon = 'imp', uses = 1, when = 'd9 == 1' }]";
    let leap = "cards = { leap = 1, jab = 8 }, hand = 1";
    for (a, b) in [(hatch, ""), (leap, ""), ("", "statuses = ['venom']")] {
        let stage =
            on("A..B", duel(999, &format!("at = 'A', {a}"), &format!("at = 'B', health = 3, {b}")))
                .with("class.imp = { health = 1, move = 3, melee = 9 }")
                .with("action = { leap = { target = 'self', apply = 'fast' }, jab.damage = 9 }")
                .with("status = { fast.move = 3, venom.damage = 'd9 == 1' }");
        assert!((0..5).all(|seed| stage.seeded(seed).outcome() == "A"), "{a}{b}");
    }
}

#[test]
fn what_was_declared_goes_by_who_is_in_reach_when_its_turn_comes() {
    let runner = "at = 'X', initiative = 3, move = 4, melee = 1, range = 9, stand = 'distance'";
    let charger = "at = 'Y', initiative = 2, move = 4, melee = 1";
    let declared = |a: &str, them: &[&str]| {
        let stage = battle(1, &[&format!("at = 'A', {a}")], them).with("turn_order = 'declared'");
        on("Y...AX....", stage).told()
    };
    for a in ["melee = 1", "actions = [{ name = 'melee', targets = 'all', damage = 1 }]"] {
        assert_eq!(declared(a, &[runner, charger]).blows().last().unwrap(), "A melee Y");
    }
    let chase = declared("melee = 1, move = 1", &[runner]).lines();
    assert!(chase.contains(&"A moves to [6, 1]".into()), "{chase:?}");
}

#[test]
fn one_who_plans_can_declare_against_an_enemy_who_is_still_far_off() {
    let waiter =
        "at = 'A', policy = 'best', actions = [{ target = 'self', heal = 0 }, { damage = 100 }]";
    let stage =
        on("B...A", battle(1, &[waiter], &["at = 'B', initiative = 1, move = 3, melee = 1"]));
    assert_eq!(stage.with("turn_order = 'declared'").told().outcome(), "us");
}

#[test]
fn statuses_and_terrain_add_to_a_fighters_range() {
    for archer in ["range = 1, move = 1", "statuses = ['keen']"] {
        let stage = on(
            "Ah.B",
            duel(2, &format!("at = 'A', melee = 1, stand = 'terrain.hill', {archer}"), "at = 'B'"),
        )
        .with("terrain.hill = { symbol = 'h', stats.range = 1 }")
        .with("status.keen.stats.range = 2");
        assert!(!stage.told().blows().is_empty(), "{archer}");
    }
}

#[test]
fn one_who_loses_its_move_on_the_way_stops_there() {
    let trapper = "at = 'A', actions = [{ on = 'enemy enters', range = 3, apply = 'snared' }]";
    let stage = on("A....B", duel(1, trapper, "at = 'B', move = 9, melee = 1"))
        .with("status.snared.move = -9");
    let moves: Vec<_> = deeds(stage).into_iter().filter(|line| line.contains("moves")).collect();
    assert_eq!(moves.last().unwrap(), "B moves to [4, 1]");
}

#[test]
fn a_fight_goes_on_while_a_stat_for_moving_or_reaching_is_lowered() {
    for stat in ["move", "range"] {
        let hero = format!("at = 'A', melee = 99, stats.{stat} = 6, statuses = ['web']");
        let story = on("A....B", duel(9, &hero, "at = 'B'"))
            .with(&format!("status.web = {{ turns = 3, stats.{stat} = -6 }}"));
        assert_eq!(story.told().outcome(), "A", "{stat}");
    }
}
