//! Reports speak the designer's language: labels, percentages, rankings and plain sentences.

use crate::errors::{DUEL, assert_refused};
use crate::html::{between, headline, report};
use crate::selection::{FOES, ZOO};
use crate::support::Folder;
use crate::workbench::run;

const LEAD: &str = "--set metric.death.headline=true";

fn zoo() -> Folder {
    let expect = "[[expect]]\nmetric = 'death'\nbetween = [0.1, 0.3]";
    Folder::new().with("zoo.toml", format!("{ZOO}{expect}"))
}

fn page(command: &str) -> String {
    report(&zoo(), command, "r.html")
}

#[test]
fn a_condition_is_a_percentage_under_its_label_in_every_view() {
    for command in [
        "sim zoo.toml --trials 300",
        "odds zoo.toml",
        "test zoo.toml",
        "weights zoo.toml --exact --of death --vary class.rat.stats.dodge",
        "tune zoo.toml --exact --vary class.rat.stats.dodge=20..40 --target death=0.3",
        "tune zoo.toml --exact --vary class.rat.stats.dodge=20..40 --target death>=0.3",
        "compare zoo.toml zoo.toml --exact --set-new class.rat.stats.dodge=21 --tolerance 1",
    ] {
        let text = run(&zoo(), command).ok();
        let line = text.lines().find(|line| line.contains("Someone dies") && line.contains('%'));
        assert!(line.is_some(), "{text}");
        let page = page(command);
        assert!(between(&page, "<h1>", "<footer>").contains("Someone dies"), "{command}");
    }
    let text = run(&zoo(), "sweep zoo.toml --exact --vary class.rat.stats.dodge=25,35").ok();
    assert!(text.contains("Someone dies") && text.matches("35.000%").count() == 2, "{text}");

    let metric = &run(&zoo(), "odds zoo.toml --json").json()["metrics"]["death"];
    assert_eq!((&metric["label"], &metric["condition"]), (&"Someone dies".into(), &true.into()));
}

#[test]
fn a_headline_leads() {
    let odds = format!("odds zoo.toml {LEAD}");
    assert_eq!(headline(&page(&odds)), "Someone dies: 20.0% of battles.");
    assert_eq!(run(&zoo(), &odds).ok().lines().nth(2), Some("  Someone dies: 20.0% of battles"));
    assert!(
        headline(&page(&format!("sim zoo.toml --trials 99 {LEAD}"))).starts_with("Someone dies")
    );
    let sweep = page(&format!("sweep zoo.toml --exact --vary class.rat.stats.dodge=10,20 {LEAD}"));
    let answer =
        "As rat dodge goes from 10 to 20, the share for “Someone dies” rises from 10.0% to 20.0%.";
    assert_eq!(headline(&sweep), answer);
}

#[test]
fn a_metric_that_is_a_table_is_checked() {
    for (table, words) in [
        ("{ label = 'x' }", "the key `formula` is missing"),
        ("{ formula = 1, lable = 'x' }", "did you mean `label`?"),
        ("{ formula = 1, headline = 'yes' }", "true"),
    ] {
        assert_refused(&format!("{DUEL}[metric]\nx = {table}"), &[words]);
    }
}

#[test]
fn classes_and_a_number_make_a_line_for_each_class() {
    let page =
        page(&format!("sweep zoo.toml --exact --vary character.Hero.stats.aim=0..20:10 {FOES}"));
    let plot = between(&page, "<figure class=\"plot", "</figure>");
    assert_eq!(plot.matches("<polyline").count(), 5);
    assert!(plot.contains(">wyrm<") && plot.contains(">Hero aim<"), "{plot}");
    assert!(!between(&page, "<h1>", "<h2>An example").contains("character."));
}

#[test]
fn a_long_ranking_is_sorted_and_shows_both_its_ends() {
    let dodges = (0..50).map(|at| at * 7 % 50);
    let classes = dodges.clone().map(|it| format!("m{it}.stats = {{ rank = 1, dodge = {it} }}\n"));
    let names: Vec<_> = dodges.map(|it| format!("m{it}")).collect();
    let folder = zoo().with("more.toml", format!("[class]\n{}", classes.collect::<String>()));
    let sweep = "sweep zoo.toml --rules more.toml --exact --vary character.Foe.class";
    let page = report(&folder, &format!("{sweep}={}", names.join(",")), "r.html");
    let bars = between(&page, "<figure class=\"bars", "</figure>").split("\"name\">").skip(1);
    let drawn: Vec<_> = bars.map(|row| row.split('<').next().unwrap()).collect();
    let name = |dodge| format!("m{dodge}");
    let wanted: Vec<_> = (0..12).map(name).chain(["…".into()]).chain((38..50).map(name)).collect();
    assert_eq!(drawn, wanted);
}

#[test]
fn what_is_constant_gets_a_sentence_and_no_chart() {
    let flat = page("sweep zoo.toml --exact --vary round_limit=5..7");
    assert!(flat.contains("The mean of rank is 1.00 at every point.") && !flat.contains("<figure"));
    let sure = page("sim zoo.toml --trials 9 --set class.rat.stats.dodge=0 --distribution rank");
    assert!(
        sure.contains("Every one lasted 1 round.") && sure.contains("It is 1 in every battle.")
    );
    assert!(!sure.contains("class=\"plot") && !sure.contains("How battles end"));
}
