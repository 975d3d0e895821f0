//! Matchups of teams, and the equilibrium.

use tiltyard::results::{EntrantShare, Matchups};
use tiltyard::{Control, Loader, Roster, Rules};

use crate::support::scenario;

const CLASSES: &str = r#"
    turn_order = "initiative"
    [class.guard]
    health = "3 + d2"
    melee = "d2"
    initiative = 1
    [class.lancer]
    health = 2
    melee = "d2 + 1"
    initiative = 2
    [class.medic]
    health = 3
    melee = 2
    initiative = 2
    actions = [{ target = "ally", when = "target.health < 3", heal = 2, uses = 1 }]
"#;

fn loader(text: &str) -> Loader {
    Loader::new(&Rules::standard()).text("test.toml", text).unwrap()
}

fn trio() -> Roster {
    let listed = "character = [{ class = 'guard' }, { class = 'lancer' }, { class = 'medic' }]";
    loader(&format!("{listed}\n{CLASSES}")).roster().unwrap()
}

/// Entrants `U1` to `U{count}`, each with more health than the last.
fn ranks(count: u32) -> Roster {
    let rows: String = (1..=count).map(|rank| format!("U{rank},{},d6\n", 2 * rank)).collect();
    loader("").csv_roster("ranks.csv", format!("name,health,melee\n{rows}").as_bytes()).unwrap()
}

fn best(result: &Matchups) -> &EntrantShare {
    result.entrants.iter().max_by(|a, b| a.p.total_cmp(&b.p)).unwrap()
}

#[test]
fn each_pair_of_teams_has_the_odds_of_that_battle_written_out() {
    let result = trio().matchups().team_size(2).repeats(true).trials(600).run().unwrap();
    assert_eq!((result.entrants.len(), result.pairs.len()), (6, 30));
    for (a, b) in [(0, 1), (1, 0), (2, 3), (4, 2), (3, 4)] {
        let side = |team, at: usize| {
            let member = move |(number, class)| {
                format!("{{ id = '{team}{number}', class = '{class}', team = '{team}' }}")
            };
            result.entrants[at].members.iter().enumerate().map(member)
        };
        let listed = side("a", a).chain(side("b", b)).collect::<Vec<_>>().join(", ");
        let battle = scenario(&format!("mode = 'battle'\ncharacter = [{listed}]\n{CLASSES}"));
        let exact = battle.odds().run().unwrap().probability("a").unwrap();
        let sampled = result.pair(a, b).unwrap().first;
        assert!((sampled - exact).abs() < 0.07, "{listed}: {sampled}, and exactly {exact}");
    }
}

#[test]
fn a_members_share_is_the_mean_of_its_teams() {
    for repeats in [false, true] {
        let result = ranks(5).matchups().team_size(3).repeats(repeats).trials(3).run().unwrap();
        for member in &result.members {
            let mean = |has: bool| {
                let teams = result.entrants.iter();
                let teams = teams.filter(|team| team.members.contains(&member.name) == has);
                teams.clone().map(|team| team.p).sum::<f64>() / teams.count() as f64
            };
            assert!((member.p - mean(true)).abs() < 1e-12, "{member:?}");
            assert!((member.adds - (mean(true) - mean(false))).abs() < 1e-12, "{member:?}");
            assert!(member.low < member.p && member.p < member.high);
        }
    }
}

#[test]
fn the_best_of_many_teams_is_found_though_its_members_are_poor_by_themselves() {
    // A wolf is the weakest of all, until it is with two more.
    let wolf = "name = 'Wolf', count = 3, health = 6, melee = 'if(pack >= 3, 100, 1)'";
    let pack = "{ on = 'turn', target = 'ally', targets = 'all', gain = { pack = 1 } }";
    let text = format!(
        "stats = {{ pack = 0 }}
         character = [{{ name = 'Ox', count = 17, health = 9, melee = 'd4' }}, {{ {wolf}, actions = [{pack}] }}]"
    );
    let result = loader(&text).roster().unwrap().matchups().team_size(3).trials(10).run().unwrap();
    let teams = result.teams.clone().unwrap();
    assert_eq!((teams.count, teams.sampled, result.members.len()), (1_140, true, 20));
    assert_eq!(best(&result).members, ["Wolf 1", "Wolf 2", "Wolf 3"]);
}

#[test]
fn threads_change_nothing() {
    let roster = ranks(13);
    for size in [2, 3] {
        let job = roster.matchups().team_size(size).seed(5).trials(2);
        let on = |threads| job.clone().control(Control::new().threads(threads)).run().unwrap();
        assert_eq!(on(1), on(7));
    }
}

#[test]
fn written_teams_meet_whole_and_share_members_by_name() {
    let roster = loader(
        "character = [
            { name = 'Cat', team = 'pets', health = 9, melee = 3 },
            { name = 'Rat', team = 'vermin', health = 1, melee = 1 },
            { name = 'Rat', team = 'PETS', health = 1, melee = 1 },
            { name = 'Bear', health = 99, melee = 9 },
        ]",
    );
    let result = roster.roster().unwrap().matchups().teams().between(0.4, 0.6).run().unwrap();
    let teams = result.entrants.iter().map(|team| (team.name.as_str(), team.members.len(), team.p));
    assert!(teams.eq([("pets", 2, 0.5), ("vermin", 1, 0.0), ("Bear", 1, 1.0)]));
    let members = result.members.iter().map(|member| (member.name.as_str(), member.p));
    assert!(members.eq([("Cat", 0.5), ("Rat", 0.25), ("Bear", 1.0)]));
    assert_eq!(result.outside().map(|name| name.as_str()).collect::<Vec<_>>(), ["vermin", "Bear"]);
}

#[test]
fn rock_paper_scissors_is_an_even_mix_and_what_loses_to_all_has_no_weight() {
    let hand =
        |name, sign| format!("{{ name = '{name}', class = 'hand', stats = {{ sign = {sign} }} }}");
    let hands = [hand("Rock", 0), hand("Paper", 1), hand("Scissors", 2)].join(", ");
    let roster = loader(&format!(
        "character = [{hands}, {{ name = 'Twig', health = 1, stats = {{ sign = 0 }} }}]
         class.hand = {{ health = 9, melee = 'if((sign + 3 - target.sign) % 3 == 1, 9, 1)' }}"
    ));
    let result = roster.roster().unwrap().matchups().run().unwrap();
    let weights = result.equilibrium.iter().map(|one| (one.weight * 3e9).round() / 1e9);
    assert!(weights.eq([1.0, 1.0, 1.0, 0.0]), "{:?}", result.equilibrium);
}

#[test]
fn what_is_too_large_or_makes_no_sense_is_refused_with_a_way_out() {
    let (few, many) = (ranks(3), ranks(300));
    for (job, words) in [
        (many.matchups().team_size(8), ["1,481,062,243,936,275 teams of 8", "at most 7"]),
        (few.matchups().team_size(2).trials(1 << 32), ["25,769,803,776 battles", "`--trials`"]),
        (few.matchups().team_size(3), ["cannot form two different teams of 3", "`--repeats`"]),
        (few.matchups().team_size(0), ["team size of 0", "from 1 to 50"]),
        (few.matchups().teams(), ["nobody in this roster has a `team`", "`--team-size 3`"]),
    ] {
        let message = job.run().unwrap_err().to_string();
        assert!(words.iter().all(|words| message.contains(words)), "{message}");
    }
}

#[test]
fn a_stat_that_only_an_ally_reads_is_missed_only_in_teams() {
    let roster = loader(
        "[[character]]
         name = 'Bard'
         health = 5
         stats = { nerve = 1 }
         actions = [{ target = 'ally', heal = 'target.nerve' }]
         [[character]]
         name = 'Ox'
         count = 2
         health = 9",
    );
    let roster = roster.roster().unwrap();
    assert!(roster.matchups().trials(1).run().is_ok());
    let message = roster.matchups().team_size(2).run().unwrap_err().to_string();
    assert!(
        message.contains("`Ox 1` has no stat `nerve`, which its ally `Bard` needs"),
        "{message}"
    );
}
