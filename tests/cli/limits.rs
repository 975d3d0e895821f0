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
fn a_flag_past_a_limit_is_refused() {
    let entrants = tiltyard(&["tournament", "--random", "10000001"]).refusal();
    assert!(entrants.contains("10,000,000 entrants"), "{entrants}");
    let vary = "class.ogre.health=1..100001";
    let points = tiltyard(&["sweep", "heroes-v-ogres", "--vary", vary]).refusal();
    assert!(points.contains("100,000 points"), "{points}");
}
