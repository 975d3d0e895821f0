//! What good play is worth to a team.

use crate::analysis::{ActionWorth, Sampled, Tactics};
use crate::base::{Name, grouped};
use crate::report::document::{Axis, Bars, Colour, Document, Medium, Role, Row, Rows, Section};
use crate::report::numbers::{figure, percent, percents, settled, span};
use crate::report::{Context, Views};

const LIST: &str =
    "By its list, a character takes the first of its actions that it can, as it does by default.";
const LOOKAHEAD: &str =
    "With lookahead, it tries each option in imagined futures, and takes the one that does best.";

const BELOW: &str = "Best play wins less than the list where it plays for a goal, or where turns are simultaneous: it must then choose as the round begins, while a list chooses when its turn comes.";

impl Views for Tactics {
    fn document(&self, _: &Context) -> Document {
        let subject = format!("tactics for {}", self.team);
        let mut document = Document::new("Tactics", &self.title, subject).headed();
        // The last is the best policy that was within reach.
        let [list, .., good] = &self.policies[..] else { return document };
        let [by_list, at_best] = [list, good].map(|one| chance(one.p, one.sampled));
        document.answer = format!(
            "With good play, {} can win {at_best} of the time. Its list wins {by_list}.",
            self.team
        );
        let told = [("with good play", good.sampled), ("by its list", list.sampled)].into_iter();
        let spans = told.filter_map(|(how, it)| Some(format!("{} {how}", span(it?.low, it?.high))));
        document.interval = spans.reduce(|first, second| format!("{first}, and {second}"));
        document.say([method(good.sampled, self.seed)]);
        document.say([LIST]);
        document.say(good.sampled.map(|_| LOOKAHEAD));
        let is_below =
            good.sampled.is_none() && good.p + 1e-9 < list.sampled.map_or(list.p, |it| it.low);
        document.say(is_below.then_some(BELOW));

        let bars = || Bars::on(Axis::shares(format!("chance for {}", self.team)));
        let policies = Rows::of(&self.policies)
            .name("policy", |one| &one.name)
            .value("chance", |one| chance(one.p, one.sampled))
            .interval(|one| interval(one.sampled))
            .blocks(30, |one| one.p)
            .chart(bars(), |one| bar(Colour::BLUE, one.p, one.sampled));
        document.add(Section::new("How much play matters").table(policies));
        document.add(actions(self, bars().rule(good.p), good.sampled.map_or(good.p, |it| it.low)));

        let mixes = Rows::of(&self.mixes)
            .column(Role::Remark, "situation", |one| Some(whose(self, &one.character, one)))
            .number("times in a run", |one| figure(one.times));
        document.add(
            Section::new("Where best play keeps the enemy guessing")
                .table(mixes.only(Medium::Page)),
        );
        document
            .print((!self.mixes.is_empty()).then_some("Where best play keeps the enemy guessing:"));
        document
            .print(self.mixes.iter().map(|one| format!("  {}", whose(self, &one.character, one))));

        let mistakes = Rows::of(&self.mistakes)
            .column(Role::Remark, "situation", |one| Some(whose(self, &one.character, one)))
            .number("times in a run", |one| figure(one.times));
        document.add(Section::new("Where the list loses most").table(mistakes.only(Medium::Page)));
        document.print((!self.mistakes.is_empty()).then_some("Where the list loses most:"));
        document.print(
            self.mistakes.iter().map(|one| format!("  {}", whose(self, &one.character, one))),
        );
        document
    }
}

fn method(good_play: Option<Sampled>, seed: Option<u64>) -> String {
    match (good_play, seed) {
        (Some(sampled), Some(seed)) => format!(
            "This game is too large for best play, so lookahead stands in for it: up to {} trials each, seed {seed}.",
            grouped(sampled.trials)
        ),
        (None, Some(seed)) => format!(
            "Best play is worked out exactly. Chances with an interval are sampled, with seed {seed}."
        ),
        (_, None) => "Best play is worked out exactly.".into(),
    }
}

fn chance(p: f64, sampled: Option<Sampled>) -> String {
    percent(settled(p), if sampled.is_some() { 1 } else { 2 })
}

fn interval(sampled: Option<Sampled>) -> Option<String> {
    sampled.map(|it| percents(it.low, it.high, 1))
}

fn bar(colour: Colour, p: f64, sampled: Option<Sampled>) -> Row {
    Row { interval: sampled.map(|it| (it.low, it.high)), ..Row::bar(colour, p) }
}

/// `with` is the least that good play may win with all its actions.
fn actions(result: &Tactics, bars: Bars, with: f64) -> Section {
    let verdict = |action: &ActionWorth| match action.sampled.map_or(action.p_without, |it| it.high)
    {
        without if action.uses == 0.0 && without < with * 0.999 => "a threat",
        _ if action.uses == 0.0 => "never chosen",
        without if without < with / 2.0 => "vital",
        without if action.sampled.is_none() && without > with * 0.999 => "hardly matters",
        _ => "",
    };
    let row = |one: &&ActionWorth| {
        let aside = format!("{} uses, {}", figure(one.uses), verdict(one));
        bar(if one.uses == 0.0 { Colour::Grey } else { Colour::ORANGE }, one.p_without, one.sampled)
            .named(format!("{}: {}", one.character, one.name))
            .aside(aside.trim_end_matches(", "))
    };
    let rows = Rows::first(60, "first", &result.actions)
        .name("character", |one| &one.character)
        .name("action", |one| &one.name)
        .number("uses", |one| figure(one.uses))
        .value("chance without it", |one| chance(one.p_without, one.sampled))
        .interval(|one| interval(one.sampled))
        .remark(|one| verdict(one))
        .ranked_chart(bars, |one| -one.p_without, row);
    Section::new("Good play without each action")
        .note("The line is the chance with them all. The shorter a bar, the more that action matters.")
        .table(rows)
}

/// With its character's name, if the team has several.
fn whose(result: &Tactics, character: &Name, remark: impl std::fmt::Display) -> String {
    let is_alone = result.actions.windows(2).all(|pair| pair[0].character == pair[1].character);
    if is_alone { remark.to_string() } else { format!("{character} {remark}") }
}
