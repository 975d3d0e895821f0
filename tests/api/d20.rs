//! Each rule of the library `d20`: its exact odds, against numbers that were worked out on paper.

use crate::support::scenario;

/// A fights B for some rounds, and goes first. Unless its keys say otherwise, each has 1,000 health and an
/// `ac` of 15. Asserts the mean of a formula, in which `A.` and `B.` are those characters.
#[track_caller]
fn expect(rounds: u32, [a, b]: [&str; 2], more: &str, formula: &str, mean: f64) {
    let formula = formula.replace("A.", "character.A.").replace("B.", "character.B.");
    let scenario = scenario(&format!(
        "include = ['d20']\nmode = 'battle'\nturn_order = 'listed'\nround_limit = {rounds}
        stats.ac = 15\nclass.sturdy.health = 1000\nclass.a = {{ {a} }}\nclass.b = {{ {b} }}
        metric.it = '{formula}'\n{more}
        [[character]]\nname = 'A'\nteam = 'us'\nclass = ['sturdy', 'a']
        [[character]]\nname = 'B'\nteam = 'them'\nclass = ['sturdy', 'b']"
    ));
    let found = scenario.odds().run().unwrap().metric("it").unwrap().mean;
    assert!((found - mean).abs() < 1e-9, "{formula} is {found}, and not {mean}");
}

/// At +4 it hits on 11 or more, and so half the time.
const JAB: &str = "stats.to_hit = 4, actions = [{ extends = 'attack', damage = 1 }]";
const DART: &str = "stats.to_hit = 4, actions = [{ extends = 'ranged', damage = 1 }]";
/// At DC 11, half of all saves fail.
const BLAST: &str =
    "stats.dc = 11, actions = [{ extends = ['spell', 'dex_save', 'for_half'], let.full = 9 }]";
const CURSE: &str = "stats.dc = 11, actions = [{ extends = ['spell', 'wis_save'], damage = 1 }]";
const DEALT: &str = "A.damage_dealt";

#[test]
fn a_twenty_always_hits_and_doubles_the_dice_and_a_one_always_misses() {
    let sword = "stats = { level = 5, str = 4 }, actions = [{ extends = 'attack', damage = 'crit(2, 6) + str' }]";
    expect(1, [sword, ""], "", DEALT, 0.65 * 11.0 + 0.05 * 7.0);
    expect(1, [sword, "stats.ac = 40"], "", DEALT, 0.05 * 18.0);
    expect(1, [sword, "stats.ac = 0"], "", DEALT, 0.95 * 11.0 + 0.05 * 7.0);
    expect(1, [sword, ""], "stats.crit_on = 19", DEALT, 0.65 * 11.0 + 0.1 * 7.0);
}

#[test]
fn advantage_and_disadvantage_cancel_however_many_there_are_of_each() {
    expect(1, [JAB, ""], "stats.advantage = 1", DEALT, 0.75);
    expect(1, [JAB, ""], "stats.disadvantage = 1", DEALT, 0.25);
    expect(1, [JAB, "stats.exposed = 2"], "stats.disadvantage = 1", DEALT, 0.5);
    let reckless = "stats.to_hit = 4, actions = [{ extends = 'attack', tags = ['...', 'advantage'], damage = 1 }]";
    expect(1, [reckless, ""], "", DEALT, 0.75);
}

#[test]
fn a_save_halves_or_negates() {
    expect(1, [BLAST, ""], "", DEALT, 0.5 * 9.0 + 0.5 * 4.0);
    expect(1, [BLAST, "stats.dex = 5"], "", DEALT, 0.25 * 9.0 + 0.75 * 4.0);
    expect(1, [BLAST, "stats.evasion = 1"], "", DEALT, 0.5 * 4.0);
    expect(1, [CURSE, "stats.wis_save = 2"], "", DEALT, 0.4);
    expect(1, [CURSE, "stats.magic_resistance = 1"], "", DEALT, 0.25);
    let harder = "actions = [{ extends = ['for_half', 'con_save'], let = { dc = 16, full = 2 } }]";
    expect(1, [harder, ""], "", DEALT, 0.75 * 2.0 + 0.25);
}

#[test]
fn conditions_change_attacks_at_their_bearer_and_its_saves() {
    expect(1, [JAB, "statuses = ['blinded']"], "", DEALT, 0.75);
    expect(1, [JAB, "statuses = ['invisible']"], "", DEALT, 0.25);
    expect(1, [JAB, "statuses = ['dodging']"], "", DEALT, 0.25);
    expect(1, [JAB, "statuses = ['prone']"], "", DEALT, 0.75);
    expect(1, [DART, "statuses = ['prone']"], "", DEALT, 0.25);
    expect(2, [JAB, "statuses = ['prone']"], "", DEALT, 0.75 + 0.5);
    expect(1, [BLAST, "statuses = ['restrained']"], "", DEALT, 0.75 * 9.0 + 0.25 * 4.0);
    expect(1, [BLAST, "statuses = ['dodging']"], "", DEALT, 0.25 * 9.0 + 0.75 * 4.0);
    expect(1, [BLAST, "statuses = ['stunned'], stats.dex = 9"], "", DEALT, 9.0);
    expect(1, [BLAST, "statuses = ['petrified']"], "", DEALT, 4.0);
    let club = "stats.to_hit = 4, actions = [{ extends = 'attack', damage = 'crit(1, 1)' }]";
    expect(1, [club, "statuses = ['paralyzed']"], "", DEALT, 0.75 * 2.0);
    expect(1, [club, "statuses = ['unconscious']"], "", DEALT, 0.75 * 2.0);
}

#[test]
fn conditions_change_their_bearers_attacks() {
    let b = "actions = [{ extends = 'attack', hit = 'hits(4)', damage = 1 }]";
    expect(1, ["actions = [{ apply = 'poisoned' }]", b], "", "B.damage_dealt", 0.25);
    expect(1, ["actions = [{ apply = 'frightened' }]", b], "", "B.damage_dealt", 0.25);
    expect(1, ["actions = [{ apply = 'incapacitated' }]", b], "", "B.damage_dealt", 0.0);
}

#[test]
fn a_save_ends_a_status_and_immunity_to_its_condition_keeps_it_off() {
    let hold = "stats.dc = 16, actions = [{ uses = 1, apply = 'held' }]";
    let held = "status.held.extends = ['paralyzed', 'wis_ends']";
    expect(3, [hold, "melee = 1"], held, "B.damage_dealt", 0.25 + (1.0 - 0.75 * 0.75));
    expect(3, [hold, "melee = 1, immune = ['paralyzed']"], held, "B.damage_dealt", 3.0);
}

#[test]
fn concentration_is_lost_to_any_damage_to_a_stun_and_to_the_next_such_spell() {
    let cleric = "extends = 'caster', actions = [{ extends = 'bless', uses = 1 }]";
    let lost = "A.uses.\"lose focus\"";
    // The blessing adds 2.5 to the save, whose DC is 10, or half the damage.
    expect(1, [cleric, "melee = 4"], "", lost, 6.5 / 20.0);
    expect(1, [cleric, "melee = 31"], "", lost, 11.5 / 20.0);
    expect(
        2,
        [cleric, "actions = [{ apply = 'burn' }]"],
        "status.burn.damage = 1",
        lost,
        6.5 / 20.0,
    );
    let stunner =
        "actions = [{ uses = 1, apply = 'stunned' }, { damage = '1 + target.status.blessed' }]";
    expect(2, [cleric, stunner], "", "B.damage_dealt", 1.0);
    let fickle = "extends = 'caster', actions = [{ extends = 'bless', uses = 1 }, { extends = 'concentration', prefer = true, apply = 'hexed' }]";
    let witness = "melee = '10 * target.status.blessed + status.hexed'";
    expect(
        2,
        [fickle, witness],
        "status.hexed.linked = 'concentrating'",
        "B.damage_dealt",
        10.0 + 1.0,
    );
}

#[test]
fn there_is_one_reaction_between_turns_and_a_shield_is_not_spent_on_a_save() {
    let thorny = "actions = [{ extends = 'reaction', on = 'hurt', damage = 1 }, { extends = 'reaction', on = 'hurt', damage = 10 }]";
    expect(2, ["actions = [{ times = 3, damage = 1 }]", thorny], "", "B.damage_dealt", 2.0);
    let wizard = "extends = 'caster', actions = ['shield']";
    expect(1, [JAB, wizard], "", DEALT, 0.25);
    expect(1, [JAB, wizard], "", "B.left_1", 2.0 - 0.25);
    expect(1, [BLAST, wizard], "", "B.left_1", 2.0);
}

#[test]
fn a_shield_is_cast_only_when_it_turns_a_spell_attack_aside() {
    let mage = "stats.int = 5, actions = [{ extends = 'spell_attack', damage = 1 }]";
    let wizard = "extends = 'caster', actions = ['shield']";
    // At +7 it hits on 8 or more, and through a shield on 13 or more.
    expect(1, [mage, wizard], "", DEALT, 0.4);
    expect(1, [mage, wizard], "", "B.uses.shield", 0.25);
    expect(1, [mage, wizard], "", "B.uses.shield and A.damage_dealt", 0.0);
}

#[test]
fn nobody_concentrates_on_a_spell_that_is_resisted_or_shaken_off() {
    let mage = "stats.dc = 11, actions = [{ name = 'hold', extends = ['wis_save', 'concentration'], apply = 'held' }]";
    let held = "status.held = { extends = ['poisoned', 'wis_ends'], linked = 'concentrating' }";
    // Half are resisted, and half of the rest end with the target's turn.
    expect(2, [mage, ""], held, "A.uses.hold", 1.0 + 0.75);
    expect(1, [mage, "melee = 1"], held, "A.uses.\"lose focus\"", 0.5 * 0.45);
    // A spell that no save ends outlasts the target's other statuses.
    let lasting = "status.held.linked = 'concentrating'\nstatus.dazed.extends = 'wis_ends'";
    expect(3, [mage, "statuses = ['dazed']"], lasting, "A.uses.hold", 1.0 + 0.5 + 0.25);
}

#[test]
fn there_is_one_bonus_action_in_a_turn_besides_the_action() {
    let rogue = "melee = 100, actions = [{ extends = 'bonus_action', damage = 1 }, { extends = 'bonus_action', damage = 10 }]";
    expect(2, [rogue, ""], "", DEALT, 202.0);
}

#[test]
fn a_spell_spends_the_lowest_slot_that_will_do() {
    let mage =
        "extends = 'caster', stats.level = 5, actions = [{ extends = 'spell_2', damage = 'slot' }]";
    expect(9, [mage, ""], "", DEALT, 3.0 * 2.0 + 2.0 * 3.0);
    expect(9, [mage, ""], "", "A.left_1", 4.0);
    let archmage = "extends = 'caster', stats.level = 20, actions = [{ extends = 'spell_1', damage = 'slot' }]";
    expect(
        30,
        [archmage, ""],
        "",
        DEALT,
        4.0 + 3.0 * (2.0 + 3.0 + 4.0 + 5.0) + 2.0 * (6.0 + 7.0) + 8.0 + 9.0,
    );
}

#[test]
fn a_counterspell_stops_a_spell_of_its_level_and_must_roll_for_a_higher_one() {
    let abjurer = "extends = 'caster', stats = { level = 5, int = 4 }, actions = ['counterspell']";
    let third =
        "extends = 'caster', stats.level = 9, actions = [{ extends = 'spell_3', damage = 1 }]";
    let fifth =
        "extends = 'caster', stats.level = 9, actions = [{ extends = 'spell_5', damage = 1 }]";
    expect(3, [third, abjurer], "", DEALT, 1.0);
    expect(1, [fifth, abjurer], "", DEALT, 0.5);
    expect(1, [CURSE, abjurer], "", "B.left_3", 2.0);
}

#[test]
fn a_breath_recharges_as_each_turn_starts() {
    expect(
        4,
        ["actions = [{ extends = 'recharge_4', damage = 1 }]", ""],
        "",
        DEALT,
        1.0 + 3.0 / 2.0,
    );
    expect(
        4,
        ["actions = [{ extends = 'recharge_5', damage = 1 }]", ""],
        "",
        DEALT,
        1.0 + 3.0 / 3.0,
    );
    expect(
        4,
        ["actions = [{ extends = 'recharge_6', damage = 1 }]", ""],
        "",
        DEALT,
        1.0 + 3.0 / 6.0,
    );
}

#[test]
fn legendary_actions_come_one_at_a_time_and_three_in_a_round() {
    let wyrm = "inventory = ['legendary_actions'], actions = [{ extends = 'legendary', cost.legend = 2, damage = 10 }, { extends = 'legendary', damage = 1 }]";
    expect(2, [wyrm, ""], "", DEALT, 20.0);
    expect(
        1,
        [wyrm, ""],
        "[[character]]\nname = 'C'\nteam = 'them'\ncount = 4\nhealth = 99",
        DEALT,
        11.0 + 10.0,
    );
}

#[test]
fn legendary_resistance_turns_only_so_many_failures() {
    let wyrm = "inventory = ['legendary_resistance'], stats.resistances = 1";
    // Of three saves, 1.5 fail, and the first of those is turned unless there is none.
    expect(3, [CURSE, wyrm], "", DEALT, 1.5 - 0.875);
    expect(1, [BLAST, wyrm], "", DEALT, 4.0);
    let twice = "actions = [{ extends = 'wis_save', let.dc = 30, times = 2, damage = 1 }]";
    expect(1, [twice, wyrm], "", DEALT, 1.0);
}

#[test]
fn weapons_that_are_not_magical_can_be_resisted() {
    let wraith = "takes.slashing = 'mundane(0.5)'";
    expect(1, ["actions = [{ damage.slashing = 9 }]", wraith], "", DEALT, 4.0);
    expect(1, ["actions = [{ tags = ['magical'], damage.slashing = 9 }]", wraith], "", DEALT, 9.0);
}

/// The chance to die from no successes and so many failures, where a 20 ends it too.
fn doom(saves: u8, failures: u8) -> f64 {
    match (saves, failures) {
        (_, 3..) => 1.0,
        (3.., _) => 0.0,
        _ => {
            0.05 * doom(saves, failures + 2)
                + 0.4 * doom(saves, failures + 1)
                + 0.5 * doom(saves + 1, failures)
        }
    }
}

const HERO: &str = "extends = 'pc', health = 10";
const FRIEND: &str = "[[character]]\nname = 'C'\nteam = 'them'\nclass = 'pc'\nhealth = 1000";

#[test]
fn death_saves_are_settled_however_the_fight_ends() {
    let once = "aim = 'weakest', actions = [{ uses = 1, damage = 10 }]";
    expect(1, [once, HERO], "", "B.dead", doom(0, 0));
    expect(1, [once, HERO], FRIEND, "B.dead", doom(0, 0));
    expect(9, [once, HERO], FRIEND, "B.dead", doom(0, 0));
    let frail = "[[character]]\nname = 'C'\nteam = 'them'\nclass = 'pc'\nhealth = 10";
    expect(
        1,
        ["actions = [{ targets = 2, damage = 10 }]", HERO],
        frail,
        "total(team.them, each.dead)",
        2.0 * doom(0, 0),
    );
    expect(1, ["melee = 20", HERO], "", "B.dead", 1.0);
}

/// The same as `doom`, where a save succeeds on a die of 10 or more after a d4 is added.
fn blessed_doom(saves: u8, failures: u8) -> f64 {
    match (saves, failures) {
        (_, 3..) => 1.0,
        (3.., _) => 0.0,
        _ => {
            0.05 * blessed_doom(saves, failures + 2)
                + 0.275 * blessed_doom(saves, failures + 1)
                + 0.625 * blessed_doom(saves + 1, failures)
        }
    }
}

#[test]
fn a_blessing_helps_death_saves_while_its_caster_stands() {
    let late = "aim = 'weakest', actions = [{ uses = 1, when = 'round == 2', damage = 10 }]";
    let cleric = format!("{FRIEND}\nstats.caster_level = 1\nactions = ['bless']");
    expect(2, [late, HERO], &cleric, "B.dead", blessed_doom(0, 0));
    expect(8, [late, HERO], &cleric, "B.dead", blessed_doom(0, 0));
    let alone = format!("{HERO}, stats.caster_level = 1, actions = ['bless']");
    expect(2, [late, &alone], "", "B.dead", doom(0, 0));
}

#[test]
fn each_death_is_told_and_nobody_is_credited_with_anothers_saves() {
    let frail = "[[character]]\nname = 'C'\nteam = 'them'\nclass = 'pc'\nhealth = 10";
    let blast = "actions = [{ targets = 2, damage = 10 }]";
    let once = "aim = 'weakest', actions = [{ uses = 1, damage = 10 }]";
    expect(1, [blast, HERO], frail, "total(team.them, each.died)", 2.0 * doom(0, 0));
    expect(1, [blast, HERO], frail, "total(team.them, each.died + each.stable)", 2.0);
    expect(1, [once, HERO], FRIEND, "B.died + B.stable + (B.health > 0)", 1.0);
    expect(1, [once, HERO], FRIEND, "character.C.uses.\"death save\"", 0.0);
    expect(1, ["melee = 20", HERO], "", "B.died", 1.0);
    let claws = "aim = 'weakest', actions = [{ extends = 'merciless', times = 4, damage = 10 }]";
    expect(1, [claws, HERO], FRIEND, "B.died", 1.0);
}

#[test]
fn the_fall_of_a_party_is_told_without_false_lines() {
    let wipe = scenario(
        "include = ['d20']\nmode = 'battle'\nturn_order = 'listed'\nstats.ac = 10
        [[character]]\nname = 'Wyrm'\nteam = 'foes'\nhealth = 99
        actions = [{ extends = 'recharge_6', damage = 10 }]
        [[character]]\nname = 'Hero'\nteam = 'party'\nclass = 'pc'\ncount = 3\nhealth = 10",
    );
    let stories: String = (0..40_u64).map(|seed| wipe.run(seed).unwrap().to_string()).collect();
    for line in ["died is now 1", "stable is now 1", "gets back up with 1 HP"] {
        assert!(stories.contains(line), "{line}");
    }
    for line in ["death save on", "with 1 HP\n  Hero", "recharging ends\n\nVictory"] {
        assert!(!stories.contains(line), "{line}");
    }
}

#[test]
fn a_blow_at_the_dying_fails_a_death_save_and_one_in_melee_two() {
    let arrows = "aim = 'weakest', actions = [{ extends = 'merciless', times = 2, damage = 10 }]";
    expect(1, [arrows, HERO], FRIEND, "B.dead", doom(0, 1));
    let claws = "aim = 'weakest', actions = [{ extends = ['attack', 'merciless'], hit = true, times = 2, damage = 10 }]";
    expect(1, [claws, HERO], FRIEND, "B.dead", doom(0, 2));
}

#[test]
fn healing_raises_the_dying_and_not_the_dead() {
    let medic = "[[character]]\nname = 'C'\nteam = 'them'\nclass = 'pc'\nhealth = 1000\nactions = [{ target = 'fallen ally', heal = 5 }]";
    expect(
        2,
        ["aim = 'weakest', actions = [{ uses = 1, damage = 20 }]", HERO],
        medic,
        "B.health > 0",
        0.0,
    );
    expect(
        2,
        ["aim = 'weakest', actions = [{ uses = 1, damage = 10 }]", HERO],
        medic,
        "B.health > 0",
        1.0,
    );
}

/// What a hero of level 4 has after a fight that costs it 20 health and its two best slots, and a rest.
fn rested(rest: &str, stat: &str) -> f64 {
    let scenario = scenario(&format!(
        "include = ['d20']\nmode = 'battle'\nturn_order = 'listed'\nmetric.it = 'character.Hero.{stat}'
        class.ogre = {{ health = 2, melee = 20 }}\nencounter = [{{ enemies = ['ogre'], rest = ['{rest}'] }}, {{ enemies = ['rat'] }}]
        class.rat.health = 1\n[[character]]\nname = 'Hero'\nclass = 'pc'\nhealth = 30\nmelee = 1
        stats = {{ level = 4, caster_level = 4, hit_die = 1, con = 5, hit_dice = 1 }}
        actions = [{{ extends = 'spell_2', when = 'encounter == 1', damage = 1 }}]"
    ));
    scenario.odds().run().unwrap().metric("it").unwrap().mean
}

#[test]
fn a_short_rest_spends_hit_dice_and_a_long_one_restores() {
    let after = |rest| ["health", "hit_dice", "left_2"].map(|stat| rested(rest, stat));
    assert_eq!(after("short_rest"), [16.0, 0.0, 1.0]);
    assert_eq!(after("long_rest"), [30.0, 3.0, 3.0]);
}

#[test]
fn what_is_not_used_adds_no_state() {
    let states = |include: &str, attack: &str| {
        let fight = format!(
            "mode = 'battle'\nturn_order = 'listed'\n{include}\nstats.ac = 12
            character = [{{ name = 'Orc', count = 2, health = 9, actions = [{{ {attack}, damage = 'd6' }}] }}]"
        );
        scenario(&fight).odds().run().unwrap().states
    };
    let by_hand = states("", "roll = 'd20', hit = 'roll + 2 >= target.ac'");
    assert_eq!(states("include = ['d20']", "extends = 'attack'"), by_hand);
}

/// A line of tiles, on which A and B start at their own letters.
fn on(grid: &str) -> String {
    format!("map.grid = '{grid}'\nclass.sturdy.move = 3\n")
}

#[test]
fn on_a_map_a_multiattack_closes_in_for_its_last_attack_or_gives_way() {
    let beast = "at = 'A', actions = [
        { extends = 'multiattack', then = [{ range = 2, damage = 10 }, { damage = 1 }] },
        { range = 9, damage = 100, uses = 1 },
    ]";
    expect(1, [beast, "at = 'B'"], &on("A...B"), DEALT, 11.0);
    expect(3, [beast, "at = 'B', move = 0"], &on("A......B"), DEALT, 100.0 + 0.0 + 11.0);
}

#[test]
fn on_a_map_bows_and_spells_reach_whoever_is_in_sight() {
    for (keys, mean) in [(DART, 0.5), (CURSE, 0.5), (JAB, 0.0)] {
        let a = format!("at = 'A', {keys}");
        expect(1, [&a, "at = 'B'"], &on("A.........B"), DEALT, mean);
        expect(1, [&a, "at = 'B'"], &on("A....#....B"), DEALT, 0.0);
    }
}

#[test]
fn on_a_map_a_bonus_action_does_not_stop_an_advance_and_a_grapple_does() {
    let brute = "at = 'A', melee = 1, actions = [{ extends = 'bonus_action', target = 'self' }]";
    expect(2, [brute, "at = 'B', move = 0"], &on("A......B"), DEALT, 1.0);
    let held = format!("{brute}, statuses = ['grappled']");
    expect(2, [&held, "at = 'B', move = 0"], &on("A..B"), DEALT, 0.0);
}

#[test]
fn on_a_map_the_dying_roll_on_wherever_the_last_of_them_falls() {
    let far = "[[character]]\nname = 'C'\nteam = 'them'\nclass = 'pc'\nhealth = 10\nat = 'C'";
    let blast = "at = 'A', actions = [{ targets = 2, range = 9, damage = 10 }]";
    let (hero, more) = (format!("at = 'B', {HERO}"), on("B..A..C") + far);
    expect(1, [blast, &hero], &more, "total(team.them, each.dead)", 2.0 * doom(0, 0));
}

#[test]
fn a_reaction_rolls_by_its_own_tags() {
    let riposte = "stats.to_hit = 4, actions = [{ extends = 'attack', on = 'hurt', damage = 1 }]";
    expect(1, [riposte, "actions = [{ tags = ['advantage'], damage = 1 }]"], "", DEALT, 0.5);
    let bask = "actions = [{ tags = ['spell'], on = 'hurt', damage = '5 * type.fire' }]";
    expect(1, [bask, "actions = [{ type = 'fire', damage = 1 }]"], "", DEALT, 5.0);
    let rebuke = "actions = [{ extends = ['dex_save', 'for_half'], on = 'hurt', let.full = 20 }]";
    expect(1, [rebuke, "melee = 1, stats = { evasion = 1, dex_save = 30 }"], "", DEALT, 0.0);
}

#[test]
fn death_saves_are_settled_beside_a_creature_too() {
    let wolf = FRIEND.replace("'pc'", "'creature'");
    let once = "aim = 'weakest', actions = [{ uses = 1, damage = 10 }]";
    expect(1, [once, HERO], &wolf, "B.dead", doom(0, 0));
}

#[test]
fn a_bonus_action_that_is_countered_is_spent() {
    let quick = "extends = 'caster', stats.level = 3
        actions = [{ extends = ['spell_1', 'bonus_action'], damage = 5 }, { damage = 1 }]";
    let counter = "extends = 'caster', stats.level = 5, actions = ['counterspell']";
    expect(1, [&quick.replace('\n', ","), counter], "", DEALT, 1.0);
}

#[test]
fn the_woken_start_the_next_fight_on_their_feet() {
    let scenario = scenario(
        "include = ['d20']\nmode = 'battle'\nstats.ac = 13
        class.foe = { extends = 'creature', health = 10, aim = 'first', initiative = 50 }
        class.orc = { extends = 'foe', melee = 10 }
        class.guard = { extends = 'foe', actions = [{ extends = 'attack', damage = 1 }] }
        character = [
          { name = 'Ann', team = 'party', class = 'pc', health = 10 },
          { name = 'Bo', team = 'party', class = 'pc', health = 10, melee = 10 },
        ]
        encounter = [{ enemies = ['orc'], rest = ['long_rest'] }, { enemies = ['guard'] }]
        metric.hit = { formula = 'character.Ann.health < 10', given = 'not character.Ann.dead' }",
    );
    let hit = scenario.odds().run().unwrap().metric("hit").unwrap().mean;
    assert!((hit - 0.5).abs() < 1e-9, "{hit}");
}
