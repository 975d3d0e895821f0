//! What a mechanic's author might well write works, or is refused by name.

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard::extend::*;
use tiltyard::{Character, Health, Loader, Result, Roster, Scenario, TournamentFormat};

use crate::outsiders::{self, Bane, Scout};

/// Stands for any mechanic.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Quirk(i32);

/// `A` fights `B` for three rounds, going first.
fn fight(rules: &Rules, a: &str, b: &str, more: &str) -> Result<Scenario> {
    let file = format!(
        "mode = 'battle'\nturn_order = 'listed'\nround_limit = 3\nstats.might = 1\n{more}
        character = [{{ name = 'A', health = 100, {a} }}, {{ name = 'B', health = 100, {b} }}]
        metric = {{ a = 'character.A.health', b = 'character.B.health' }}"
    );
    Loader::new(rules).text("fight.toml", &file)?.scenario()
}

/// The health that the two end with, by narration, sampling, exact odds and the reference mode.
#[track_caller]
fn assert_ends(scenario: Result<Scenario>, expected: [f64; 2]) {
    let scenario = scenario.unwrap();
    let (run, odds) = (scenario.run(1).unwrap(), scenario.odds().run().unwrap());
    assert_eq!(["a", "b"].map(|name| run.metrics[name]), expected, "{run}");
    assert_eq!(["a", "b"].map(|name| odds.metric(name).unwrap().mean), expected);
    assert!(scenario.verify(150).unwrap().has_odds);
}

#[track_caller]
fn assert_refused(register: impl FnOnce(Mechanic<Quirk>), words: &str) {
    let mut rules = Rules::standard();
    register(rules.component("quirk"));
    let run = fight(&rules, "quirk = 1, melee = 1", "melee = 1", "").and_then(|it| it.run(1));
    let message = run.unwrap_err().to_string();
    assert!(message.contains("`quirk`") && message.contains(words), "{message}");
}

#[test]
fn an_aura_and_a_status_add_up_and_end_apart() {
    let leader = "melee = 'might', aura.might = 10, statuses = ['keen']";
    let keen = "status.keen = { stats.might = 4, turns = 2, ticks = 'turn end' }";
    assert_ends(fight(&outsiders::rules(), leader, "", keen), [100.0, 100.0 - 15.0 - 15.0 - 11.0]);
}

#[test]
fn a_status_lends_a_users_key_and_takes_its_bonus_back() {
    let lends = "status.heroic = { aura.might = 10, turns = 1, ticks = 'turn end' }";
    let leader = "melee = 'might', aura.might = 4, statuses = ['heroic']";
    assert_ends(fight(&outsiders::rules(), leader, "", lends), [100.0, 100.0 - 15.0 - 5.0 - 5.0]);
}

#[test]
fn a_bonus_is_taken_back_from_the_bench_too() {
    let lends = "active = 1\nstatus.heroic = { aura.might = 10, turns = 1, ticks = 'turn end' }";
    let team = "team = 'red', statuses = ['heroic'], actions = [{ target = 'bench', swap = true, when = 'turn == 2' }] }, \
        { name = 'C', team = 'red', health = 1, melee = 'might'";
    assert_ends(fight(&outsiders::rules(), team, "", lends), [100.0, 99.0]);
}

#[test]
fn an_aura_that_is_switched_off_leaves_another_bearers_alone() {
    #[derive(Component, Clone, Deserialize, JsonSchema)]
    struct Banner {
        flies: bool,
        #[serde(skip)]
        might: Stat,
    }
    fn fly(mut bearers: Rule<&Banner>) {
        bearers.on(Moment::RoundStart, |banner, fight| {
            for ally in fight.allies().collect::<Vec<_>>() {
                fight.set_bonuses(ally, banner.flies.then_some((banner.might, 4.0)));
            }
        });
    }
    let mut rules = Rules::standard();
    let banner = rules.component::<Banner>("banner");
    banner.link(|banner, linker| banner.might = linker.stat("might")).system(Phase::Round, fly);
    for (first, second) in [(true, false), (false, true)] {
        let ally = |flies| format!("team = 'red', melee = 'might', banner.flies = {flies}");
        let pair = format!("{} }}, {{ name = 'C', health = 1, {}", ally(first), ally(second));
        assert_ends(fight(&rules, &pair, "", ""), [100.0, 100.0 - 3.0 * 2.0 * 5.0]);
    }
}

#[test]
fn a_stun_needs_no_statuses() {
    let brute = "melee = 1, daze = 'turn < 3'";
    assert_ends(fight(&outsiders::rules(), brute, "melee = 7", ""), [93.0, 97.0]);
}

#[test]
fn defending_needs_no_defend_when() {
    let turtle = "melee = 1, turtle = 'turn == 2'";
    assert_ends(fight(&outsiders::rules(), turtle, "melee = 8", ""), [80.0, 98.0]);
}

#[test]
fn a_moment_of_a_users_own_reaches_another_mechanic() {
    let mouse = "melee = 1, timid = 5";
    assert_ends(fight(&outsiders::rules(), "roar = true", mouse, ""), [97.0, 85.0]);
}

#[test]
fn a_phase_and_a_moment_that_make_no_sense_together_are_refused() {
    fn soften(mut rule: Rule<&Quirk>) {
        rule.on(Moment::Hurt, |quirk, fight| fight.set_damage(quirk.0.into()));
    }
    fn choose(mut rule: Rule<&Quirk>) {
        rule.on(Moment::Choice, |_, fight| fight.spend_turn());
    }
    assert_refused(|quirk| _ = quirk.system(Phase::React, soften), "`Phase::Mitigate`");
    assert_refused(|quirk| _ = quirk.system(Phase::Turn, soften), "belongs in `Phase::Mitigate`");
    assert_refused(|quirk| _ = quirk.system(Phase::End, choose), "belongs in `Phase::Choose`");
}

#[test]
fn asking_for_health_is_refused() {
    fn peek(_: Rule<&Quirk>, _: Others<&Health>) {}
    assert_refused(|quirk| _ = quirk.system(Phase::Turn, peek), "use `fight.health`");
}

fn scouts(rules: &Rules) -> Scenario {
    let file = "mode = 'battle'\nround_limit = 1\nmetric.scout = 'character.Scout.health'
        character = [{ name = 'Scout', health = 1, scout = 10 }, { name = 'Rat', health = 1, team = 'rats', count = 3 }]";
    Loader::new(rules).text("scouts.toml", file).unwrap().scenario().unwrap()
}

#[test]
fn an_entrance_sees_every_enemy() {
    let scenario = scouts(&outsiders::rules());
    assert_eq!(scenario.sim().trials(200).run().unwrap().metric("scout").unwrap().mean, 31.0);
    assert_eq!(scenario.odds().run().unwrap().metric("scout").unwrap().mean, 31.0);
}

fn roster(rules: &Rules, entrants: &[(&str, u32, &str, &str)]) -> Roster {
    let entrant = |&(name, health, key, value): &(&str, u32, &str, &str)| {
        Character::new(name, "").with("health", health).with("melee", 1).with(key, value)
    };
    Loader::new(rules).roster_of(entrants.iter().map(entrant)).unwrap()
}

#[test]
fn a_seat_does_not_follow_a_ladders_winner_into_its_next_duel() {
    let entrants = [("A", 50, "vendetta", "9"), ("B", 11, "melee", "1"), ("C", 11, "melee", "1")];
    let roster = roster(&outsiders::rules(), &entrants);
    // In each duel it strikes second, for 1 and then for 10, and so takes two blows.
    assert_eq!(roster.tournament().run().unwrap().winner.unwrap().health, 46.into());
    roster.verify(1).unwrap();
}

const NAMESAKES: [(&str, u32, &str, &str); 3] =
    [("Slayer", 3, "bane", "Wyrm"), ("Wyrm", 4, "melee", "1"), ("Worm", 4, "melee", "1")];

#[test]
fn names_are_known_in_a_tournament_that_is_not_narrated() {
    let roster = roster(&outsiders::rules(), &NAMESAKES);
    let result = roster.tournament().format(TournamentFormat::RoundRobin).run().unwrap();
    let wins = result.standings.iter().map(|one| (one.name.as_str(), one.wins));
    assert_eq!(wins.collect::<Vec<_>>(), [("Worm", 3), ("Slayer", 2), ("Wyrm", 1)]);
    roster.verify(1).unwrap();
}

#[test]
fn verifying_finds_a_false_promise_and_says_where() {
    fn stun(mut rule: Rule<&Quirk>) {
        rule.on(Moment::TurnEnd, |_, fight| fight.set(fight.me(), Flag::Stunned, true));
    }
    let mut rules = Rules::standard();
    rules.component::<Quirk>("quirk").transparent().system(Phase::End, stun);
    rules.component::<Scout>("scout").transparent().system(Phase::Enter, outsiders::scout);
    rules.component::<Bane>("bane").transparent().system(Phase::Empower, outsiders::curse);

    let stunned = fight(&rules, "quirk = 1, melee = 1", "", "").unwrap().verify(9).unwrap_err();
    let expected =
        "trial 0 of seed 0: `metrics.b` is 97.0 with them, and 99.0 in the reference mode";
    assert!(stunned.to_string().contains(expected), "{stunned}");
    let blind = scouts(&rules).verify(9).unwrap_err();
    assert!(blind.to_string().contains("`metrics.scout`"), "{blind}");
    let nameless = roster(&rules, &NAMESAKES).verify(1).unwrap_err();
    assert!(nameless.to_string().contains("tournament of seed 0: `"), "{nameless}");

    // Here each run ends alike, and only the count of blows differs.
    let harmless = fight(&rules, "quirk = 1, melee = 0", "", "").unwrap().verify(9).unwrap_err();
    assert!(harmless.to_string().contains("up to trial 0 of seed 0: `characters.A"), "{harmless}");
}
