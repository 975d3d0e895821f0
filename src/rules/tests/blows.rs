//! Tags, damage in parts, `on_hit`, and targets that go by the list.

use crate::rules::story::{battle, duel};

#[test]
fn an_action_and_its_target_read_its_tags() {
    let mage = "actions = [
        { tags = 'loud', when = 'not tag.loud', damage = 50 },
        { tags = ['spell', 'save'], damage = '10 + tag.save + tag.loud' },
    ]";
    assert_eq!(duel(1, mage, "damage_taken = 'blow - 5 * tag.spell'").told().damage_by("A"), [6.0]);
}

#[test]
fn a_tag_that_is_spelt_in_two_ways_is_a_warning() {
    let stage = duel(1, "actions = [{ tags = 'spell', damage = 1 }]", "damage_taken = 'tag.spel'");
    assert!(stage.warnings().contains("no action has the tag `spel`"));
}

#[test]
fn takes_applies_to_each_part_and_all_else_to_the_sum() {
    let knight = "actions = [{ damage = { slashing = 10, fire = 'd6' } }]";
    let imp = "takes.fire = 0.5, damage_taken = 'blow - type.fire - type.slashing - type.ice'";
    assert_eq!(duel(1, knight, imp).rolls("4").damage_by("A"), [10.0]);
    let doubled = duel(1, &format!("{knight}, inventory = 'charm'"), imp)
        .with("item.charm.boost = { hits = 1, factor = 2 }");
    assert_eq!(doubled.rolls("4").damage_by("A"), [22.0]);
}

#[test]
fn on_hit_follows_each_blow_that_lands_and_reads_its_roll() {
    let knight = "actions = [{
        name = 'cut', times = 3, roll = 'd20', hit = 'roll > 10', damage = 1, let = { heat = 100 },
        on_hit = [{ name = 'burn', when = 'roll > 11', damage = 'roll + heat' }],
        then = [{ name = 'bow', target = 'self' }],
    }]";
    let story = duel(1, knight, "health = 500").rolls("12 2 20");
    assert_eq!(story.blows(), ["A cut B", "A burn B", "A cut B", "A burn B", "A bow A"]);
    assert_eq!(story.damage_by("A"), [1.0, 112.0, 1.0, 120.0]);
}

#[test]
fn beside_is_the_first_targets_neighbours_as_the_action_began() {
    for list in ["then", "on_hit"] {
        let actor = format!(
            "actions = [{{ name = 'smash', aim = 'weakest', damage = 9, {list} = [{{ name = 'splash', target = 'beside', damage = 1 }}] }}]"
        );
        let story = battle(1, &[&actor], &["", "health = 1", ""]).told();
        assert_eq!(story.blows(), ["A smash Y", "A splash X", "A splash Z"]);
    }
}

#[test]
fn one_who_has_just_fallen_still_has_allies_ahead_and_behind() {
    let ant = "health = 1, actions = [
        { on = 'out', target = 'ally behind', gain.health = 2 },
        { on = 'out', target = 'ally ahead', gain.health = -1 },
    ]";
    let stage = battle(1, &["", ant, ""], &["aim = 'weakest', melee = 1"]);
    let story = stage.with("metric.most = 'character.C.max_health'").told();
    assert_eq!([story.health("A"), story.health("C"), story.metric("most")], [99.0, 102.0, 102.0]);
}

#[test]
fn the_fallen_can_be_targets() {
    let ghoul = "aim = 'first', melee = 1, actions = [{ name = 'feast', target = 'fallen enemy' }]";
    let story = battle(2, &[ghoul], &["health = 1", ""]).told();
    assert_eq!(story.blows(), ["A melee X", "A feast X"]);
    let priest = "actions = [{ target = 'ally', fallen = true, targets = 'all', heal = 5 }]";
    let story = battle(1, &["aim = 'first', melee = 7"], &["health = 6", priest]).told();
    assert_eq!(story.health("X"), 5.0);
}

#[test]
fn shuffle_puts_a_decks_cards_back() {
    let gambler = "decks.luck = [1, 2], actions = [{ damage = 'draw(luck)', shuffle = 'luck' }]";
    assert_eq!(duel(2, gambler, "").rolls("2 2").damage_by("A"), [2.0, 2.0]);
    assert!(duel(1, "actions = [{ shuffle = 'luck' }]", "").error().contains("has no deck `luck`"));
}

#[test]
fn narration_shows_the_dice_of_a_let_and_a_resisted_action() {
    let mage = "actions = [{ name = 'blast', tags = 'save', let = { fire = '2d6', dc = 12 }, hit = 'd20 < dc', damage = 'fire' }]";
    let lines = duel(1, mage, "").rolls("3 4 15").lines();
    assert_eq!(lines, ["A rolls 2d6 for blast: fire = 7", "A uses blast on B and it is resisted"]);
}
