//! A file's own functions.

use crate::rules::story::duel;

#[test]
fn each_argument_is_worked_out_once() {
    let stage =
        duel(1, "melee = 'Square(d6) + both(d4, 1)', stats = { x = 50, y = 100 }", "health = 999")
            .with("function = { 'square(x)' = 'x * x', 'both(a, b)' = 'square(b + a) + a + y' }");
    assert_eq!(stage.rolls("3 2").damage_by("A"), [9.0 + 9.0 + 2.0 + 100.0]);
}

#[test]
fn exact_odds_know_that_an_argument_is_one_roll() {
    let text = "mode = 'duel'
        round_limit = 1
        function.'square(x)' = 'x * x'
        metric.dealt = 'character.A.damage_dealt'
        character = [{ name = 'A', health = 1, melee = 'repeat(2, square(d3))' }, { name = 'B', health = 99 }]";
    let scenario = crate::Loader::new(&crate::Rules::standard()).text("f.toml", text).unwrap();
    let mean = scenario.scenario().unwrap().odds().run().unwrap().metric("dealt").unwrap().mean;
    assert!((mean - 2.0 * 14.0 / 3.0).abs() < 1e-9, "{mean}");
}

#[test]
fn mistakes_are_named() {
    let doubling: String =
        (0..30).map(|n| format!("'f{n}(x)' = 'f{0}(x) + f{0}(x)', ", n + 1)).collect();
    for (functions, call, message) in [
        ("'f(x)' = 'x'", "f(1, 2)", "`f` cannot take 2 arguments"),
        ("'f(x)' = 'g(x)', 'g(x)' = 'f(x)'", "1", "leads back to itself"),
        ("'f(x)' = 'x +'", "1", "expected a number"),
        ("'f(x)' = 'might'", "f(1)", "`A` has no stat `might`"),
        ("'f(x, X)' = 1", "1", "have the same name"),
        ("'min(x)' = 1", "1", "already a function `min`"),
        ("f = 1", "1", "no function's heading"),
        (&format!("{doubling} 'f30(x)' = 'x'"), "1", "100,000 characters"),
    ] {
        let stage = duel(1, &format!("melee = '{call}'"), "");
        let error = stage.with(&format!("function = {{ {functions} }}")).error();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn vast_calls_share_a_limit() {
    let (long, calls) = ("x + ".repeat(999) + "x", "f(1) + ".repeat(20));
    let actions =
        |count| (0..count).map(|at| format!("{{ damage = '{calls}{at}' }},")).collect::<String>();
    let stage = |count| {
        duel(1, &format!("actions = [{}]", actions(count)), "")
            .with(&format!("function.'f(x)' = '{long}'"))
    };
    assert_eq!(stage(2).told().outcome(), "A");
    assert!(stage(200).error().contains("limit of 4,000,000 characters"));
}
