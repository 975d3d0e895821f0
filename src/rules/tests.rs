//! The order in which the mechanics take effect, within a turn and within a blow.

mod bench;
mod blows;
mod declarations;
mod endings;
mod events;
mod functions;
mod lasting;
mod names;
mod orders;
mod sequels;
mod stacks;
mod summons;
mod triggers;

use super::story::duel;

#[test]
fn a_turn_is_ticks_then_a_potion_then_bonus_actions_then_defending() {
    let busy = "health = 200, statuses = ['rot'], inventory = ['potion'], melee = 1,
        defend_when = 'target.health < 100', actions = [{ name = 'dart', on = 'turn', damage = 1 }]";
    assert_eq!(
        duel(1, busy, "").with("status.rot.damage = 1").told().lines(),
        [
            "A takes 1 damage from the status rot (HP: 199)",
            "A drinks the potion, going from 199 to 500 HP",
            "A uses dart on B for 1 damage",
            "A defends",
        ]
    );
}

#[test]
fn own_actions_come_before_those_of_items_then_a_sneak_attack_a_fireball_and_melee() {
    let versatile =
        "melee = 1, fireballs = 1, fireball_damage = 1, hidden = true, sneak_attack = 1,
        inventory = ['wand'], actions = [{ name = 'kick', uses = 1 }]";
    let stage = duel(5, versatile, "").with("item.wand.actions = [{ name = 'zap', uses = 1 }]");
    assert_eq!(
        stage.told().blows(),
        ["A kick B", "A zap B", "A sneak attack B", "A fireball B", "A melee B"]
    );
}

/// Each stage rounds, so no other order gives these numbers.
#[test]
fn a_blow_is_multiplied_by_special_then_enrage_then_boost() {
    let brute = "melee = 1.01, defend_when = 1, anger = { threshold = 1 },
        special = { every = 1, factor = 0.5 }, enrage = { factor = 2.5 }, boost = { factor = 10 }";
    // 0.505 is 0.51, and then 1.275 is 1.28.
    assert_eq!(duel(2, "melee = 1", brute).told().damage_by("B"), [12.8]);
}

#[test]
fn a_blow_is_cut_by_guard_then_damage_taken_defense_defending_and_absorb() {
    let turtle = "guard = { chance = 1, limit = 50 }, damage_taken = 'blow - 9.95', defense = 50,
        defend_when = 1, statuses = ['ward']";
    // 50, 40.05, 26.7, 13.35, 10.35
    let story = duel(1, turtle, "melee = 1000").with("status.ward.absorb = 3").told();
    assert_eq!(story.damage_by("B"), [10.35]);
}

#[test]
fn what_follows_a_blow_comes_in_order_and_before_the_next() {
    let target = "revive = 1, defend_when = 1, melee = 1, anger = { threshold = 1 },
        stats = { scars = 0 }, actions = [{ name = 'thorns', on = 'hurt', damage = 1 }]";
    let attacker = "statuses = ['bleed'], drain_defender = 0.01, actions = [
        { name = 'bite', times = 2, damage = 200, gain = { scars = 1 }, apply = 'mark', drain = 2, recoil = 3 },
        { name = 'echo', on = 'hit' },
    ]";
    let stage = duel(1, target, attacker).with("status.mark = {}").with("status.bleed.damage = 50");
    assert_eq!(
        stage.told().lines()[2..15],
        [
            "B uses bite on A for 100 damage",
            "A dies, but comes back to life!",
            "B drains 1 HP through A's guard",
            "A gains 1 scars",
            "A gets the status mark",
            "B heals 2 (HP: 53)",
            "B takes 3 recoil damage",
            "B uses echo on A",
            "A uses thorns on B for 1 damage",
            "A is provoked!",
            "A attacks B for 1 damage",
            "B uses bite on A for 100 damage",
            "B drains 1 HP through A's guard",
        ]
    );
}

#[test]
fn recovery_is_judged_before_the_action_heals() {
    let story = duel(1, "actions = [{ damage = 96, heal = 10 }]", "recover = {}").told();
    assert_eq!(story.health("B"), 100.0);
}

#[test]
fn an_items_stats_count_towards_starting_values_and_outlast_its_wear() {
    let carrier = "stats = { level = 1 }, health = 'level * 10', melee = 'level + edge', inventory = ['relic']";
    let relic = "item.relic = { stats = { level = 2, edge = 1 }, boost = { hits = 1 } }";
    let story = duel(2, carrier, "").with(relic).told();
    assert_eq!((story.health("A"), story.damage_by("A")), (30.0, vec![8.0, 4.0]));
}

#[test]
fn one_who_duels_itself_has_one_body_and_one_set_of_uses() {
    let stage = duel(
        9,
        "health = 10, melee = 2, fireballs = 1, fireball_damage = 3, boost = { hits = 1 }",
        "",
    );
    let story = stage.with("duels = [['A', 'A']]").told();
    assert_eq!((story.damage_by("A"), story.outcome()), (vec![6.0, 2.0, 2.0], "nobody"));
}
