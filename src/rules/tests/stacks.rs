//! Statuses that end with a fight, soak by the stack, or run out stack by stack.

use crate::rules::story::{battle, duel};

#[test]
fn a_status_that_lasts_a_fight_is_gone_in_the_next() {
    let hero = "melee = '100 + rage', stats.rage = 0, statuses = 'angry'";
    let story = battle(1, &[hero], &[])
        .with("status.angry = { lasts = 'fight', stats.rage = 5 }")
        .with("encounter = [{ enemies = ['extra'] }, { enemies = ['extra'] }]");
    assert_eq!(story.told().damage_by("A"), [105.0, 100.0]);
}

#[test]
fn block_that_is_kept_does_not_refill() {
    let stage = duel(3, "actions = [{ target = 'self', apply.block = 5 }]", "melee = 'd20'")
        .with("status.block = { max_stacks = 99, absorb_stacks = true }");
    assert_eq!(stage.rolls("3 20 1").damage_by("B"), [0.0, 13.0, 0.0]);
}

#[test]
fn separate_stacks_each_tick_as_often_as_they_would_alone() {
    for ticks in ["own turn", "turn end", "round end"] {
        let stage = duel(6, "actions = [{ uses = 2, apply.bleed = 2 }]", "").with(&format!(
            "status.bleed = {{ separate = true, turns = 3, ticks = '{ticks}', damage = 'stacks' }}"
        ));
        assert_eq!(stage.told().health("B"), 100.0 - 2.0 * 2.0 * 3.0, "{ticks}");
    }
}

#[test]
fn past_its_most_the_separate_stacks_that_would_end_first_give_way() {
    let stage = duel(6, "actions = [{ uses = 3, apply = 'bleed' }]", "")
        .with("status.bleed = { separate = true, turns = 3, max_stacks = 2, damage = 'stacks' }");
    assert_eq!(stage.told().health("B"), 100.0 - (1.0 + 2.0 + 2.0 + 2.0 + 1.0));
}
