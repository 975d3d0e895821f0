use super::*;
use crate::base::Diagnostic;
use crate::dice::{Dice, Distribution, Rolls};

/// The group `allies` has members 2, 3 and 5, and `each.NAME` is the member. Other names are 7.
struct Sevens {
    dice: Dice,
    each: u32,
    name: f64,
    work: Work,
    arguments: Arguments,
}

impl Sevens {
    fn new(dice: Dice) -> Self {
        Self { dice, each: 0, name: 7.0, work: Work::FULL, arguments: Arguments::new() }
    }
}

const EACH: Variable = Variable::Given(0);
const ALLIES: Variable = Variable::Given(1);

impl Context for Sevens {
    fn read(&mut self, variable: Variable) -> f64 {
        if variable == EACH { self.each.into() } else { self.name }
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    fn work(&mut self) -> &mut Work {
        &mut self.work
    }

    fn arguments(&mut self) -> &mut Arguments {
        &mut self.arguments
    }

    fn members(&mut self, group: Variable) -> SmallVec<[u32; 8]> {
        if group == ALLIES { [2, 3, 5][..].into() } else { SmallVec::new() }
    }

    fn visit(&mut self, member: u32) -> u32 {
        std::mem::replace(&mut self.each, member)
    }
}

fn parsed(text: &str) -> Result<Expr, mistake::Mistake> {
    parse(text, &mut |path, _| match path {
        ["each", _] => Ok(EACH),
        ["#group", "allies"] => Ok(ALLIES),
        [word] if notation::looks_like_dice(word) => Err(Diagnostic::error("unknown name")),
        _ => Ok(Variable::Round),
    })
}

/// Its value with these rolls, which must be the same whether or not it is folded.
fn rolled(text: &str, rolls: &str) -> Result<f64, Trouble> {
    let expr = parsed(text).unwrap();
    let [plain, folded] = [expr.clone(), expr.folded()].map(|expr| {
        let mut context = Sevens::new(Dice::scripted(Rolls::parse(rolls).unwrap()));
        let value = expr.value(&mut context);
        context.dice.finish().unwrap();
        value
    });
    assert_eq!(plain, folded, "{text}");
    plain
}

/// Its value and probability on each path of steered dice.
fn paths(text: &str) -> Vec<(f64, f64)> {
    let (expr, mut paths) = (parsed(text).unwrap().folded(), Vec::new());
    let context = &mut Sevens::new(Dice::steered());
    while paths.is_empty() || context.dice.steer().unwrap().advance() {
        paths.push((expr.value(context).unwrap(), context.dice.steer().unwrap().probability()));
    }
    paths
}

fn odds(text: &str) -> Result<Distribution, Trouble> {
    parsed(text).unwrap().folded().distribution(&mut Sevens::new(Dice::sampling(0)))
}

fn assert_alike(found: &Distribution, wanted: &Distribution, text: &str) {
    let [found, wanted] = [found, wanted].map(Distribution::possibilities);
    assert_eq!(found.len(), wanted.len(), "{text}");
    for (a, b) in found.iter().zip(wanted) {
        assert!(a.value == b.value && (a.p - b.p).abs() < 1e-12, "{text}: {a:?}, {b:?}");
    }
}

#[test]
fn bounds_follow_from_the_text_where_it_sets_any() {
    for (text, bounds) in [
        ("x < 3 or not y", Some([0.0, 1.0])),
        ("1 - (x > 2) * chance(y)", Some([0.0, 1.0])),
        ("if(x, -4d6kh3, uniform(0, 0.5)) / 2", Some([-9.0, 0.25])),
        ("min(d20, 5) + max(d4, 2)", Some([3.0, 9.0])),
        ("clamp(x, 0, 50) + 4dF", Some([-4.0, 54.0])),
        ("x * (y > 2)", None),
        ("1 / (d3 - 2)", None),
    ] {
        assert_eq!(parsed(text).unwrap().folded().bounds(), bounds, "{text}");
    }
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
fn powers_and_their_kin_follow_python() {
    for (text, value) in [
        ("2 ** 3 ** 2", 512.0),
        ("-2 ** 2", -4.0),
        ("(-2) ** 3", -8.0),
        ("2 ** -1", 0.5),
        ("3 * 2 ** 2", 12.0),
        ("0 ** 0", 1.0),
        ("sqrt(dex + 2)", 3.0),
        ("log(1) + exp(0)", 1.0),
        ("floor(log(1000, 10))", 3.0),
        ("clamp(dex, 1, 5) + clamp(dex, 10, 20) + clamp(dex, 0, 9)", 22.0),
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
fn dice_explode_and_are_dropped_counted_and_rolled_again() {
    for (text, rolls, value) in [
        ("2d6!", "6 6 1 3", 16.0),
        ("2d6!kh1", "6 2 5", 8.0),
        ("d2!", &"2 ".repeat(21), 42.0),
        ("d6!=3", "6", 1.0),
        ("d6!==8", "6 2", 1.0),
        ("4d6dl1", "1 4 5 6", 15.0),
        ("4d6DH2", "1 4 5 6", 5.0),
        ("4dF + dF", "-1 0 1 1 -1", 0.0),
        ("repeat(3, d10 >= 8)", "8 7 10", 2.0),
        ("repeat(0, d6) + repeat(-2, d6) + repeat(1.9, d6)", "4", 4.0),
        ("reroll(d6, 2)", "3", 3.0),
        ("reroll(d6, 2)", "2 1", 1.0),
        ("nth_highest(2, d6, d8, 5)", "1 8", 5.0),
        ("nth_highest(9, 3, 1, 2)", "", 1.0),
    ] {
        assert_eq!(rolled(text, rolls), Ok(value), "{text}");
    }
}

#[test]
fn groups_are_gone_over_member_by_member() {
    for (text, rolls, value) in [
        ("total(allies, each.x * dex)", "", 70.0),
        ("most(allies, -each.x)", "", -2.0),
        ("least(allies, each.x + d6)", "6 1 1", 4.0),
        ("total(allies, most(allies, each.x) - each.x)", "", 5.0),
        ("total(enemies, d6) + most(enemies, -1) + least(enemies, 1)", "", 0.0),
    ] {
        assert_eq!(rolled(text, rolls), Ok(value), "{text}");
    }
}

#[test]
fn steered_dice_branch_on_totals() {
    assert_eq!(paths("repeat(40, d10 >= 8)").len(), 41);
    assert_eq!(paths("total(allies, d20 > each.x)").len(), 4);
    assert_eq!(paths("10d6dl2").len(), 41);
}

#[test]
fn odds_agree_with_trying_every_path() {
    for (text, same) in [
        ("repeat(3, reroll(d4, 1))", "reroll(d4, 1) + reroll(d4, 1) + reroll(d4, 1)"),
        ("repeat(d2, d4)", "if(d2 == 1, d4, d4 + d4)"),
        ("nth_highest(2, d4, d6, 3)", "nth_highest(dex - 5, d4, d6, 3)"),
        ("most(allies, d4 + each.x)", "max(d4 + 2, d4 + 3, d4 + 5)"),
        ("d4 - d6 * d2 / 3", "d4 - d6 * d2 / 3"),
        ("1 < d4 <= d6 or chance(0.1) and d2 - 1", "1 < d4 <= d6 or chance(0.1) and d2 - 1"),
        ("pick(d4, 10) + dice(d2, 4)", "if(chance(0.5), d4, 10) + nth(d2, d4, d4 + d4)"),
        ("if(d6 > 6, 1 / 0, min(d4, d6))", "min(d4, d6)"),
    ] {
        let wanted = Distribution::new(paths(same));
        assert_alike(&odds(text).unwrap(), &wanted, text);
        assert_alike(&Distribution::new(paths(text)), &wanted, text);
    }
    assert_eq!(odds("1 / (d6 - 6)"), Err(Trouble::DivisionByZero));
}

#[test]
fn folding_a_comparison_keeps_its_answer_at_the_very_edge() {
    for number in [0.0, 0.3, -7.0, 1e-20, 123_456.78, 1e12] {
        let (low, high) = crate::base::paper::equals_of(number);
        for sign in ["<", "<=", "==", "!=", ">=", ">"] {
            let plain = parsed(&format!("dex {sign} {number}")).unwrap();
            let folded = plain.clone().folded();
            for name in [low.next_down(), low, number, high, high.next_up(), -0.0] {
                let context = &mut Sevens { name, ..Sevens::new(Dice::sampling(0)) };
                assert_eq!(plain.value(context), folded.value(context), "{name} {sign} {number}");
            }
        }
    }
}

/// A formula whose dice can fall in few ways.
fn invented(rng: &mut fastrand::Rng, depth: u32) -> String {
    let leaves =
        "0; 2; 0.5; -1; dex; d2; d3; 2d2kh1; 1dF; chance(0.3); random(0, 1); dex > 6; dex < 7";
    let forms = "@ + @; @ - @; @ * @; @ / 4; @ % 2; @ ** 2; @ >= @; @ < @ <= 2; @ and @; @ or @; not @; \
        if(@, @, 1); min(@, @); max(@, 1); clamp(@, 0, @); floor(@); abs(@); pick(@, @); nth(@, 1, @); \
        nth_highest(2, @, @, 1); repeat(2, @); reroll(@, 1); dice(d2, 2) + @; least(allies, each.x + d2)";
    let choices: Vec<_> = (if depth == 0 { leaves } else { forms }).split("; ").collect();
    let mut pieces = choices[rng.usize(..choices.len())].split('@');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| format!("{text}({}){piece}", invented(rng, depth - 1)))
}

#[test]
fn invented_formulas_roll_as_their_odds_say_folded_or_not() {
    const ROLLS: usize = 500;
    for seed in 0..200 {
        let text = invented(&mut fastrand::Rng::with_seed(seed), 2);
        let odds = odds(&text).unwrap();
        assert_alike(&odds, &Distribution::new(paths(&text)), &text);

        let plain = parsed(&text).unwrap();
        let [rolls, folded_rolls] = [plain.clone(), plain.folded()].map(|expr| {
            let context = &mut Sevens::new(Dice::sampling(seed));
            [(); ROLLS].map(|()| expr.value(context).unwrap())
        });
        assert_eq!(rolls, folded_rolls, "{text}");
        let gap = (rolls.iter().sum::<f64>() / ROLLS as f64 - odds.mean()).abs();
        assert!(gap <= 1e-9 + 5.0 * odds.sd() / (ROLLS as f64).sqrt(), "{text}");
    }
}

#[test]
fn other_rollers_spellings_are_answered_with_ours() {
    for (text, marked, ours) in [
        ("2d6ro<2 + 3", "2d6ro<2", "`repeat(2, reroll(d6, 2))`"),
        ("d6ro1", "d6ro1", "`reroll(d6, 1)`"),
        ("5d10cs>=8", "5d10cs>=8", "`repeat(5, d10 >= 8)`"),
        ("4d6k3", "4d6k3", "`4d6kh3`"),
        ("4d6d1", "4d6d1", "`4d6dl1`"),
        ("(dex + 1)d6", "d6", "`dice(count, 6)`"),
        ("3d6!!", "3d6!!", "`3d6!`"),
        ("3d6!>5", "3d6!>5", "`(3d6!) > 5`"),
        ("2d6min2", "2d6min2", "`repeat(2, max(d6, 2))`"),
    ] {
        let mistake = parsed(text).unwrap_err();
        assert_eq!(&text[mistake.place], marked);
        assert!(mistake.problem.to_string().contains(ours), "{}", mistake.problem);
    }
}

#[test]
fn a_stat_keeps_a_name_that_is_now_a_function_or_dice() {
    for name in ["total", "pick", "log", "exp", "each", "draw", "dF", "d20dl1", "d6ro"] {
        let expr = parse(name, &mut |_, _| Ok(Variable::Round));
        assert!(matches!(expr, Ok(Expr::Variable(_))), "{name}");
    }
}

#[test]
fn only_the_chosen_side_is_rolled() {
    assert_eq!(rolled("if(0, d6, d8)", "8"), Ok(8.0));
    assert_eq!(rolled("0 and d6", ""), Ok(0.0));
    assert_eq!(rolled("1 or 1 / 0", ""), Ok(1.0));
    assert_eq!(rolled("pick(d4, d6, d8)", "3 8"), Ok(8.0));
    assert_eq!(
        rolled("nth(0, d4, d6) + nth(2.9, 1 / 0, 10, d6) + nth(dex, d4, 20)", "4"),
        Ok(34.0)
    );
}

#[test]
fn a_formula_without_a_value_says_why() {
    assert_eq!(rolled("1 % (dex - 7)", ""), Err(Trouble::DivisionByZero));
    assert_eq!(rolled("dice(10001, 6)", ""), Err(Trouble::TooManyDice));
    assert_eq!(rolled("random(3, 1)", ""), Err(Trouble::EmptyRange));
    assert_eq!(rolled(&["1e12"; 30].join("*"), ""), Err(Trouble::BeyondLimit));
    assert_eq!(rolled("10 ** 1000", ""), Err(Trouble::BeyondLimit));
    assert_eq!(rolled("0 ** -1", ""), Err(Trouble::DivisionByZero));
    assert_eq!(rolled("(-8) ** 0.5", ""), Err(Trouble::NegativeRoot));
    assert_eq!(rolled("sqrt(-1)", ""), Err(Trouble::NegativeRoot));
    assert_eq!(rolled("log(0)", ""), Err(Trouble::NoLogarithm));
    assert_eq!(rolled("repeat(1e12, dex)", ""), Err(Trouble::TooMuchWork));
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
        ("2d6dl3", "2d6dl3"),
        ("1 + each.health", "each.health"),
        ("total(3, 1)", "3"),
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
