use super::*;
use crate::dice::{Dice, Rolls};

/// Every name is 7.
struct Sevens(Dice);

impl Context for Sevens {
    fn read(&mut self, _: Variable) -> f64 {
        7.0
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.0
    }
}

fn parsed(text: &str) -> Result<Expr, parse::Mistake> {
    parse(text, &mut |_, _| Ok(Variable::Round))
}

fn rolled(text: &str, rolls: &str) -> Result<f64, Trouble> {
    let mut context = Sevens(Dice::scripted(Rolls::parse(rolls).unwrap()));
    let value = parsed(text).unwrap().value(&mut context);
    context.0.finish().unwrap();
    value
}

#[test]
fn arithmetic_and_conditions_follow_python() {
    for (text, value) in [
        ("2 + 3 * 4", 14.0),
        ("(2 + 3) * 4", 20.0),
        ("10 - 4 - 3", 3.0),
        ("7 / 2", 3.5),
        ("-7 % 3", 2.0),
        ("7 % -3", -2.0),
        ("-1", -1.0),
        (".5 + 1e2", 100.5),
        ("not 1 == 2", 1.0),
        ("1 or 0 and 0", 1.0),
        ("2 AND 3", 1.0),
        ("1 < 5 < 3", 0.0),
        ("1 < dex <= 7", 1.0),
        ("min(4, 2, 3) + Max(1, dex)", 9.0),
        ("floor(-1.5) + ceil(1.2) + round(2.5) + abs(-4)", 7.0),
    ] {
        assert_eq!(rolled(text, ""), Ok(value), "{text}");
    }
}

#[test]
fn decimals_decide_as_they_do_on_paper() {
    for (text, rolls, value) in [
        ("floor(100 * 1.15)", "", 115.0),
        ("ceil(100 * 1.1)", "", 110.0),
        ("round(100 * 1.005)", "", 101.0),
        ("63 <= 90 * 0.7", "", 1.0),
        ("100.1 - 100 == 0.1", "", 1.0),
        ("not 0.1 + 0.2 - 0.3", "", 1.0),
        ("0.3 % 0.1", "", 0.0),
        ("dice(0.3 / 0.1, 0.6 / 0.1)", "6 6 6", 18.0),
        ("random(100 * 1.1, 100 * 1.1)", "", 110.0),
        ("chance(1 / 49 * 49) + chance(0.1 * 3 - 0.3)", "", 1.0),
    ] {
        assert_eq!(rolled(text, rolls), Ok(value), "{text}");
    }
}

#[test]
fn dice_are_written_in_all_the_usual_ways() {
    for (text, rolls, value) in [
        ("d10", "7", 7.0),
        ("1D10", "7", 7.0),
        ("1d20+-5", "7", 2.0),
        ("9 + 2d6", "3 4", 16.0),
        ("d% % 10", "97", 7.0),
        ("4d6kh3", "1 4 5 6", 15.0),
        ("2d20KL1", "17 3", 3.0),
        ("dice(2.9, dex)", "7 1", 8.0),
        ("random(150, 500) + uniform(0, 1)", "150 0.25", 150.25),
        ("chance(0.1)", "1", 1.0),
    ] {
        assert_eq!(rolled(text, rolls), Ok(value), "{text}");
    }
}

#[test]
fn only_the_chosen_side_is_rolled() {
    assert_eq!(rolled("if(0, d6, d8)", "8"), Ok(8.0));
    assert_eq!(rolled("0 and d6", ""), Ok(0.0));
    assert_eq!(rolled("1 or 1 / 0", ""), Ok(1.0));
}

#[test]
fn a_formula_without_a_value_says_why() {
    assert_eq!(rolled("1 % (dex - 7)", ""), Err(Trouble::DivisionByZero));
    assert_eq!(rolled("dice(10001, 6)", ""), Err(Trouble::TooManyDice));
    assert_eq!(rolled("random(3, 1)", ""), Err(Trouble::EmptyRange));
    assert_eq!(rolled(&["1e12"; 30].join("*"), ""), Err(Trouble::BeyondLimit));
}

#[test]
fn mistakes_are_pointed_at() {
    for (text, marked) in [
        ("2d", "2d"),
        ("3 + d0", "d0"),
        ("2d6kh3", "2d6kh3"),
        ("10001d6", "10001d6"),
        ("a = 1", "="),
        ("flor(1)", "flor"),
        ("if(1, 2)", "if"),
        ("1 2", "2"),
        ("(1))", ")"),
        ("1 +", ""),
    ] {
        assert_eq!(&text[parsed(text).unwrap_err().place], marked, "{text}");
    }
}

#[test]
fn limits_allow_what_they_say_and_no_more() {
    let nested = |levels| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    assert!(parsed(&nested(64)).is_ok());
    assert!(parsed(&nested(65)).unwrap_err().problem.message().contains("64 levels"));
    assert_eq!(rolled(&format!("{}1 ", "1+".repeat(2047)), ""), Ok(2048.0));
    assert!(parsed(&"1".repeat(4097)).unwrap_err().problem.message().contains("4,096"));
}
