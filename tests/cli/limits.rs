//! Each limit is refused once, by name.

use crate::errors::{DUEL, assert_refused};
use crate::support::tiltyard;

#[test]
fn a_formula_past_a_limit_is_refused() {
    for (formula, limit) in [
        ("1+".repeat(2_048) + "1", "4,096 characters"),
        (format!("{}1{}", "(".repeat(100), ")".repeat(100)), "64 levels"),
        ("-".repeat(4_000) + "1", "64 levels"),
        ("10001d6".into(), "10,000 dice"),
        ("10000000000000".into(), "±10¹²"),
    ] {
        assert_refused(&DUEL.replacen('5', &format!("'{formula}'"), 1), &[limit]);
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let stats: String = (0..1_100).map(|at| format!("s{at} = 1\n")).collect();
    let chain: String =
        (0..300).map(|at| format!("c{at} = {{ extends = 'c{}' }}\n", at + 1)).collect();
    let parents_first: String =
        (0..300).map(|at| format!("c{} = {{ extends = 'c{at}' }}\n", at + 1)).collect();
    for (more, limit) in [
        (format!("[class]\nc0 = {{}}\n{parents_first}"), "deeper than the limit of 200"),
        ("#".repeat(16 << 20), "16 MiB"),
        ("count = 100_001".into(), "100,000 characters"),
        (format!("stats = {}", "[".repeat(10_000)), "nested deeper than the limit of 80 levels"),
        (format!("[stats]\n{stats}"), "1,024 different stats"),
        (format!("[class]\n{chain}c300 = {{}}"), "deeper than the limit of 200"),
    ] {
        assert_refused(&format!("{DUEL}{more}"), &[limit]);
    }
}

#[test]
fn functions_past_a_limit_are_refused() {
    let many: String = (0..1_001).map(|at| format!("'f{at}(x)' = 'x'\n")).collect();
    let long = format!("{}x", "x + ".repeat(1_000));
    let doubling: String =
        (0..9).map(|at| format!("'f{}(x)' = 'f{at}(x) + f{at}(x)'\n", at + 1)).collect();
    for (functions, limit) in [
        (many, "1,000 functions"),
        (format!("'f({})' = 1", "x".repeat(4_096)), "4,096 characters"),
        (format!("'f0(x)' = '{long}'\n{doubling}"), "100,000 characters"),
    ] {
        assert_refused(&format!("{DUEL}[function]\n{functions}"), &[limit]);
    }
}

#[test]
fn a_run_past_a_limit_is_refused() {
    const HERO: &str = "mode = 'battle'
        class.rat = { health = 1, at = 'R' }
        character = [{ name = 'Hero', health = 9, melee = 1, at = 'H' }]
        map.grid = 'HR'\n";
    let encounters = |count, keys: &str| format!("[[encounter]]\n{keys}\n").repeat(count);
    let on_tiles =
        |count: usize| format!("enemies = 'rat'\nmap.grid = 'HR{}'", "#".repeat(count - 2));
    let zones = format!(
        "enemies = 'rat'\nmap.zones = {:?}",
        Vec::from_iter((0..251).map(|at| format!("z{at}")))
    );
    for (more, limit) in [
        (encounters(1, "enemies = 'rat'\nrepeat = 1_001"), "1 to 1,000"),
        (encounters(102, "enemies = 'rat'\nrepeat = 1_000"), "100,000 fights"),
        (encounters(1, "enemies.rat = 'd2 * 1e6'"), "100,000 enemies"),
        (
            encounters(1, "enemies = 'rat'\nreward = { offer = 1e12, from = 'sword' }"),
            "1,000 rewards",
        ),
        (encounters(1, &on_tiles(62_501)), "62,500 tiles"),
        (encounters(16, &on_tiles(62_500)), "1,000,000 tiles"),
        (encounters(1, &zones), "limit of 250"),
    ] {
        assert_refused(&format!("{HERO}{more}"), &[limit]);
    }
}

#[test]
fn an_aim_that_leads_back_to_itself_is_refused() {
    for keys in ["aim = 'enemy.health'", "taunt = 'enemy.health > 1'"] {
        let file = format!(
            "mode = 'battle'
            class.x = {{ health = 5, melee = 1, {keys} }}
            character = [{{ name = 'A', class = 'x', count = 9 }}]"
        );
        assert_refused(&file, &["limit of 32 deep", "leads back to itself"]);
    }
}

#[test]
fn a_flag_past_a_limit_is_refused() {
    let entrants = tiltyard(&["tournament", "--random", "10000001"]).refusal();
    assert!(entrants.contains("10,000,000 entrants"), "{entrants}");
    let vary = "class.ogre.health=1..100001";
    let points = tiltyard(&["sweep", "heroes-v-ogres", "--vary", vary]).refusal();
    assert!(points.contains("100,000 points"), "{points}");
}
