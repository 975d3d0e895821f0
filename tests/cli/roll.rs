//! `tiltyard roll`. `.ci/agreement` checks its numbers on many more formulas.

use crate::support::{Folder, tiltyard};

#[test]
fn every_view_has_the_same_odds() {
    let folder = Folder::new();
    let roll = ["roll", "--csv", "a.csv", "--html", "a.html", "--json", "--", "2d2", "-1 + d4"];
    let json = folder.run(&roll).json();
    assert_eq!(
        json["formulas"][0]["distribution"],
        serde_json::json!([
            { "value": 2.0, "p": 0.25 }, { "value": 3.0, "p": 0.5 }, { "value": 4.0, "p": 0.25 },
        ])
    );
    assert_eq!(json["formulas"][1]["mean"], 1.5);

    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    let csv =
        "formula,value,p,at_least\n2d2,2,0.25,1\n2d2,3,0.5,0.75\n2d2,4,0.25,0.25\n'-1 + d4,0,";
    assert!(read("a.csv").starts_with(csv), "{}", read("a.csv"));
    assert!(read("a.html").contains("2d2 averages the most, 3.00, and -1 + d4 the least, 1.50."));
}

#[test]
fn threads_change_nothing() {
    let on =
        |threads| tiltyard(&["roll", "3d6!", "4dF", "d8 / 3", "--json", "--threads", threads]).ok();
    assert_eq!(on("1"), on("2"));
}

#[test]
fn what_cannot_be_counted_is_refused_with_its_limit() {
    for (formula, limit) in [
        ("1000d1000", "limit of 1,500,000,000"),
        ("10000d1000kh5000", "limit of 1,500,000,000"),
        ("d1000000000", "limit of 1,500,000,000"),
        ("repeat(999, repeat(999, repeat(999, d2)))", "limit of 1,500,000,000"),
        ("repeat(1e9, d6)", "limit of 10,000,000"),
        ("10001d6", "limit of 10,000 dice"),
        ("10 ** d20", "limit of ±10¹²"),
    ] {
        let error = tiltyard(&["roll", formula]).refusal();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn mistakes_are_named() {
    for (words, told) in [
        (&["d20 + strength"][..], "`strength` has no value outside a fight"),
        (&["6 / (d6 - 1)"], "can lead to division by zero"),
        (&["2d6", "+3"], "'2d6 +3'"),
        (&["d6", "2d6ro<2"], "repeat(2, reroll(d6, 2))"),
        (&[""], "expected a number"),
    ] {
        let error = tiltyard(&[&["roll"], words].concat()).refusal();
        assert!(error.contains(told), "{error}");
    }
}

#[test]
fn conditions_are_given_as_chances() {
    let table = tiltyard(&["roll", "d20 >= 15", "d6 >= 1"]).ok();
    assert!(table.contains(" 30.00%") && table.contains("100.00%"), "{table}");
    assert!(!table.contains("mean"), "{table}");
    let mixed = tiltyard(&["roll", "d20 >= 15", "2d6"]).ok();
    assert!(mixed.lines().nth(1).is_some_and(|line| line.contains("30.00%")), "{mixed}");
}
