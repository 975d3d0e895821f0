//! The situations in which a list loses most against the best play.
//!
//! At each decision that the list comes to, it gives up the difference between the best move's
//! value and its own. Over all decisions, that adds up to the whole gap between the two policies.

use std::fmt;

use foldhash::HashSet;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Name, ranked};
use crate::engine::{Bout, Move, Seat};
use crate::formula::Stat;
use crate::play::solver::flow::Visit;
use crate::play::solver::{Graph, Strategy, Wait, Walker, Worths};
use crate::scenario::Scenario;

const MOST_LISTED: usize = 5;

/// A kind of situation in which the list does not take the best move. It prints as
/// `with 9 health, Boss wound 2: block, not strike (+41%)`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mistake {
    /// Whose decision it is.
    pub character: Name,
    /// Its health, and whatever has changed about anyone's stats and statuses.
    pub situation: String,
    /// The best move, in words.
    pub best: String,
    /// The list's move.
    pub list: String,
    /// How much the best move adds to the team's chance there, or to its goal, on average.
    pub gain: f64,
    /// How often the list comes to it in a run.
    pub times: f64,
    /// Whether the team plays for a `[goal]`, and not simply to win.
    #[serde(skip)]
    has_goal: bool,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (gain, unit) = if self.has_goal { (self.gain, "") } else { (self.gain * 100.0, "%") };
        let decimals = (1.0 - gain.log10().floor()).clamp(0.0, 6.0) as usize;
        write!(f, "{}: {}, not {} (+{gain:.decimals$}{unit})", self.situation, self.best, self.list)
    }
}

/// The costliest case of each lesson, which is one move in place of another, and then the rest.
/// `visits` has how often the list comes to each decision, with the best move there.
pub(super) fn costliest(
    (visits, worths): (&[(Visit, u32)], &[Worths]),
    strategy: &Strategy,
    graph: &Graph,
    walker: &mut Walker,
) -> Vec<Mistake> {
    let scenario = walker.runner.scenario;
    let mut kinds = IndexMap::<_, Mistake>::new();
    for (&(Visit { node, mass: times, .. }, choice), worths) in visits.iter().zip(worths) {
        let Wait::Decision { team, .. } = graph.wait(node) else { continue };
        // Against another best team, values run from -1 to 1.
        let scale = if strategy.is_contested() { 0.5 } else { 1.0 };
        let loss = scale * (worths.best() - worths.habit());
        if loss * times < 1e-9 {
            continue;
        }
        walker.load(graph.state_of(node));
        let habit = walker.runner.arena.habit();
        walker.load(graph.state_of(node));
        let bout = walker.runner.arena.bout();
        bout.restart(crate::dice::Dice::steered());
        let Some((seat, decision)) = bout.position.decision() else { continue };
        let words = |one: &Move| in_words(one, &decision.moves, scenario);
        let mut best = words(&decision.moves[choice as usize]);
        let (situation, mut list) =
            (situation(scenario, bout, seat), habit.as_ref().map_or("pass".into(), words));
        if decision.is_of_places() && best == list {
            best += " and another action";
            list += " and the list's";
        }
        let kind =
            kinds.entry((seat, situation.clone(), best.clone(), list.clone())).or_insert(Mistake {
                character: scenario.cast[seat.index()].name.clone(),
                situation,
                best,
                list,
                gain: 0.0,
                times: 0.0,
                has_goal: scenario.metrics.goals.iter().any(|goal| goal.0 == team)
                    || scenario.mode() == crate::Mode::Survival,
            });
        (kind.gain, kind.times) = (kind.gain + loss * times, kind.times + times);
    }
    // Costs that differ only in their last digits are equal.
    let cost = |kind: &Mistake| f64::from(kind.gain as f32);
    let mut lessons = HashSet::default();
    let (firsts, repeats): (Vec<_>, Vec<_>) = ranked(kinds.into_values(), cost)
        .into_iter()
        .partition(|it| lessons.insert((it.character.clone(), it.best.clone(), it.list.clone())));
    firsts
        .into_iter()
        .chain(repeats)
        .take(MOST_LISTED)
        .map(|kind| Mistake { gain: kind.gain / kind.times, ..kind })
        .collect()
}

/// A move, with its target if others have the same action.
pub(super) fn in_words(one: &Move, all: &[Move], scenario: &Scenario) -> String {
    let has_rivals = all.iter().filter(|other| other.action == one.action).count() > 1;
    match one.target.filter(|_| has_rivals) {
        Some(target) => format!("{} on {}", one.action, scenario.cast[target.index()].name),
        None => one.action.to_string(),
    }
}

pub(super) fn situation(scenario: &Scenario, bout: &Bout, chooser: Seat) -> String {
    let mut words = format!("with {} health", bout.members[chooser.index()].health.current());
    for &seat in bout.attendance.standing() {
        let member = &bout.members[seat.index()];
        let (row, sheet) =
            (&bout.cells[bout.row(member)], &scenario.templates[member.kind as usize].sheet);
        let whose = if seat == chooser {
            String::new()
        } else {
            format!("{} ", scenario.cast[seat.index()].name)
        };
        for (stat, name) in (0..).map(Stat).zip(&scenario.ruleset.rulebook.stats) {
            let (value, start) = (member.marks.base(row, stat), sheet.stats.get(stat));
            let is_rolled = sheet.grants.iter().any(|grant| grant.stat == stat);
            let name = Name::from(name.as_str().trim_start_matches("status."));
            if value != start && !is_rolled && !name.as_str().contains('.') {
                words += &format!(", {whose}{name} {value}");
            }
        }
    }
    words
}
