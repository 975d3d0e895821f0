//! When each `on` fires, and what its action can read and reach.

use crate::rules::story::{battle, duel};

/// The keys of one who notes each of these events, in an action named after it.
fn noting(events: &[&str]) -> String {
    let note = |on| format!("{{ name = '{on}', on = '{on}', target = 'self' }},");
    format!("actions = [{}]", events.iter().map(note).collect::<String>())
}

#[test]
fn the_clock_fires_characters_as_listed_whatever_the_turn_order() {
    let all = noting(&["round end", "turn end", "round start", "fight start"]);
    let story = battle(1, &[&all], &[&format!("initiative = 1, {all}")]);
    let told = story.with("turn_order = 'initiative'").told().blows().join(", ");
    assert_eq!(
        told,
        "A fight start A, X fight start X, A round start A, X round start X, \
         X turn end X, A turn end A, A round end A, X round end X"
    );
}

#[test]
fn a_blow_is_attacked_and_then_dodged_or_struck() {
    let jabber = "actions = [
        { name = 'jab', roll = 'turn', hit = 'roll > 1', damage = 5 },
        { name = 'graze', on = 'miss', damage = 'trigger.roll' },
    ]";
    let story = duel(2, jabber, &noting(&["hurt", "dodge", "struck", "attacked"])).told();
    assert_eq!(
        story.blows().join(", "),
        "B attacked B, A graze B, B dodge B, B attacked B, B struck B, A jab B, B hurt B"
    );
    assert_eq!(story.damage_by("A"), [1.0, 5.0]);
}

#[test]
fn the_attacked_can_make_a_blow_miss_and_its_enemy_is_the_attacker() {
    let jabber =
        "stats.skill = 4, actions = [{ roll = 10, hit = 'roll + skill >= target.ac', damage = 5 }]";
    let warder = "aim = 'first', stats.ac = 0, actions = [
        { on = 'attacked', target = 'self', set = { ac = 'trigger.roll + enemy.skill + 1' } },
    ]";
    let story = battle(1, &["stats.skill = 0", jabber], &[warder]).told();
    assert_eq!((story.stat("X", "ac"), story.health("X")), (15.0, 100.0));
}

#[test]
fn an_attacker_who_is_put_out_first_strikes_no_blow() {
    let story = duel(1, "melee = 10", "actions = [{ on = 'attacked', damage = 100 }]").told();
    assert_eq!((story.outcome(), story.health("B")), ("B", 100.0));
}

#[test]
fn the_struck_read_the_blow_and_replace_it_before_it_is_cut() {
    let fencer = "takes.fire = 0.5, actions = [
        { name = 'parry', on = 'struck', target = 'self', damage_taken = 'blow - 4' },
        { name = 'reflect', on = 'struck', when = 'type.fire', damage = 'blow' },
    ]";
    let story = duel(1, "actions = [{ name = 'burn', type = 'fire', damage = 10 }]", fencer).told();
    assert_eq!(
        story.lines(),
        [
            "B uses parry",
            "B turns the coming blow from 10 into 6",
            "B uses reflect on A for 6 damage",
            "A uses burn on B for 3 damage",
            "B's resistance to fire turns 6 into 3",
        ]
    );
}

#[test]
fn what_follows_a_parry_strikes_the_attacker() {
    let fencer = "aim = 'first', actions = [
        { name = 'parry', on = 'struck', target = 'self', then = [{ name = 'riposte' }] },
    ]";
    let story = battle(1, &["", "melee = 1"], &[fencer]).told();
    assert_eq!(story.blows(), ["X parry X", "X riposte B", "B melee X"]);
}

#[test]
fn a_fall_is_answered_before_the_next_blow() {
    let sweeper = "actions = [
        { name = 'sweep', targets = 'all', damage = 100 },
        { name = 'gloat', on = 'enemy out', target = 'same' },
    ]";
    let bomb = "actions = [{ name = 'burst', on = 'out', target = 'same' }]";
    let mourner = "health = 200, actions = [{ name = 'weep', on = 'ally out', target = 'same' }]";
    assert_eq!(
        battle(1, &[sweeper], &[bomb, mourner]).told().blows(),
        ["A sweep X", "X burst A", "A gloat X", "Y weep X", "A sweep Y"]
    );
}

#[test]
fn going_out_fires_whatever_the_cause_and_though_stunned() {
    let story = duel(1, "statuses = ['doom'], actions = [{ on = 'out', damage = 1 }]", "").with(
        "status.doom = { damage = 100, stun = true, actions = [{ on = 'out', damage = 2 }] }",
    );
    assert_eq!(story.told().damage_by("A"), [1.0, 2.0]);

    let thorny = "actions = [{ on = 'hurt', damage = 100 }]";
    let story = duel(1, "melee = 1, actions = [{ on = 'out', damage = 7 }]", thorny).told();
    assert_eq!(story.damage_by("A"), [1.0, 7.0]);
}

#[test]
fn the_verdict_waits_for_those_who_go_out() {
    let bomb = "actions = [{ on = 'out', damage = 100 }]";
    assert_eq!(duel(1, "melee = 100", bomb).told().outcome(), "nobody");
    let phoenix = "melee = 100, actions = [{ on = 'out', target = 'self', heal = 5 }]";
    let story = duel(1, "melee = 100", phoenix).told();
    assert_eq!((story.outcome(), story.health("B")), ("B", 5.0));
}

#[test]
fn the_fallen_have_a_turn_in_their_place_or_else_as_a_round_begins() {
    let dying = "initiative = 100, actions = [
        { name = 'groan', on = 'fallen turn', target = 'ally', targets = 'all' },
    ]";
    let killer = "initiative = 100, aim = 'first', melee = 'if(round == 1, 100, 1)'";
    let blows = |order| {
        let stage = battle(2, &[killer], &[dying, ""]);
        stage.with(&format!("turn_order = '{order}'")).told().blows()
    };
    assert_eq!(blows("listed"), ["A melee X", "X groan Y", "A melee Y", "X groan Y"]);
    assert_eq!(blows("speed"), ["A melee X", "X groan Y", "A melee Y"]);
}

#[test]
fn an_ally_can_mend_whoever_was_hurt() {
    let nurse = "actions = [{ on = 'ally hurt', target = 'same', heal = 'trigger.dealt / 2' }]";
    let story = battle(1, &["actions = [{ targets = 'all', damage = 10 }]"], &["", nurse]).told();
    assert_eq!((story.health("X"), story.health("Y")), (95.0, 90.0));
}

#[test]
fn a_chain_goes_depth_first() {
    let echoer = "actions = [
        { name = 'jab', damage = 1 },
        { name = 'flinch', on = 'hurt', target = 'self' },
    ]";
    let thorny = "actions = [{ name = 'thorn', on = 'hurt', damage = 1 }, { name = 'sigh', on = 'hurt', target = 'self' }]";
    let blows = |chain| duel(1, echoer, thorny).with(&format!("chain = {chain}")).told().blows();
    assert_eq!(blows(false), ["A jab B", "B thorn A", "B sigh B"]);
    assert_eq!(blows(true), ["A jab B", "B thorn A", "A flinch A", "B sigh B"]);
}

#[test]
fn an_endless_chain_is_named() {
    let thorny = "melee = 0, actions = [{ name = 'thorn', on = 'hurt', damage = 0 }]";
    let error = duel(1, thorny, thorny).with("chain = true").error();
    assert!(error.contains("10,000 blows in one turn, the last by `thorn`"), "{error}");
}

#[test]
fn a_blow_at_the_fallen_lands_though_they_have_a_reaction() {
    let ghoul = "actions = [{ aim = 'first', damage = 100, uses = 1 }, { name = 'gnaw', target = 'fallen enemy', gain.wounds = 1 }]";
    let wary =
        "stats.wounds = 0, actions = [{ on = 'attacked', target = 'self', when = 'wounds > 5' }]";
    assert_eq!(
        crate::rules::story::battle(2, &[ghoul], &[wary, "stats.wounds = 0"])
            .told()
            .stat("X", "wounds"),
        1.0
    );
}

const IDLE: &str = "{ on = 'attacked', target = 'self', when = 'health > 999' }";

#[test]
fn a_blow_by_the_fallen_lands_though_its_target_has_a_reaction() {
    let bomb = "statuses = ['fuse'], actions = [{ on = 'out', damage = 30 }]";
    let story = duel(1, bomb, &format!("actions = [{IDLE}]")).with("status.fuse.damage = 100");
    assert_eq!(story.told().health("B"), 70.0);
}

#[test]
fn a_parry_can_fail_though_the_attacker_has_a_reaction() {
    let parry = "actions = [{ on = 'struck', hit = 'd2 == 1', damage_taken = 0 }]";
    let stage = duel(1, &format!("melee = 10, actions = [{IDLE}]"), parry);
    assert_eq!(["1", "2"].map(|roll| stage.rolls(roll).health("B")), [100.0, 90.0]);
}

#[test]
fn a_blow_that_waits_keeps_its_enemy() {
    let wary = format!("stats.armour = 0, actions = [{IDLE}]");
    let stage = battle(1, &["melee = '10 - enemy.armour'"], &[&wary, "stats.armour = 10"]);
    assert_eq!(stage.rolls("1").health("X"), 90.0);
}

#[test]
fn the_enemy_of_a_killing_blow_is_the_one_who_fell() {
    let hunter = "stats.xp = 0, aim = 'first', melee = 100, actions = [{ on = 'kill', target = 'self', gain.xp = 'enemy.worth' }]";
    let story = battle(2, &[hunter], &["stats.worth = 1", "stats.worth = 20"]).told();
    assert_eq!(story.stat("A", "xp"), 21.0);
}

#[test]
fn one_who_goes_out_knows_what_type_of_damage_did_it() {
    let troll = "actions = [{ on = 'out', target = 'self', when = 'not type.fire', heal = 5 }]";
    for (attack, outcome) in [
        ("type = 'fire', damage = 100", "A"),
        ("type = 'cold', damage = 100", "stalemate"),
        ("apply = 'burning'", "A"),
        ("apply = 'smouldering'", "A"),
    ] {
        let stage = duel(1, &format!("actions = [{{ {attack} }}]"), troll)
            .with("status.burning = { type = 'fire', damage = 100 }")
            .with("status.smouldering = { type = 'fire', damage = 100, ticks = 'turn end' }");
        assert_eq!(stage.told().outcome(), outcome, "{attack}");
    }
}
