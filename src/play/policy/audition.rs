//! A fit has less luck in it than a future that is played out, but it can mislead. So both are tried
//! on pairs of moves, and the fit is kept only where its error is the smaller.

use super::judge::Judge;
use super::lookahead::{Lookahead, mean_and_variance};
use crate::base::{Control, Result};
use crate::dice::{Purpose, Streams};
use crate::engine::{Answer, Policy};
use crate::play::solver::{Numberings, Question, Walker};
use crate::scenario::Scenario;

/// The most pairs that are tried, and in how many futures each.
const PAIRS: u32 = 400;
const FUTURES: u32 = 8;

/// About how many futures a move gets in a search.
const IN_A_SEARCH: f64 = 20.0;

/// A judge with the same styles, and with the fits that do more good than harm.
pub(super) fn fitted(judge: &Judge, scenario: &Scenario, control: &Control) -> Result<Judge> {
    let mut judge = judge.clone().with_fits(scenario, control)?;
    for team in judge.fitted() {
        let mut plain = judge.clone();
        plain.forget_fit(team);
        if is_worse(scenario, team, [&judge, &plain], control)? {
            judge = plain;
        }
    }
    Ok(judge)
}

/// Whether the first judge's bias is more than the luck that it saves.
fn is_worse(
    scenario: &Scenario,
    team: u32,
    judges: [&Judge; 2],
    control: &Control,
) -> Result<bool> {
    let mut stage = Walker::new(scenario, &mut Numberings::default())?;
    stage.stop_planning(|it| if it == team { Policy::Best } else { judges[0].style(it) });
    let [mut fitted, mut plain] =
        [Lookahead::new(scenario, judges[0])?, Lookahead::new(scenario, judges[1])?];
    let (mut rng, mut pairs, mut bias, mut luck) = (fastrand::Rng::with_seed(0), 0, 0.0, 0.0);
    for number in 0..PAIRS.into() {
        let mut run = stage.imagine(None, Streams::new(1, Purpose::Future), number);
        stage.go_on(&mut run, u64::MAX)?;
        while let Some(question) =
            Question::of(stage.arena()).filter(|_| !run.is_over() && pairs < PAIRS)
        {
            control.check()?;
            let first = rng.u32(..question.moves);
            let moves = [first, (first + rng.u32(1..question.moves.max(2))) % question.moves];
            let foreseen = fitted.leads(stage.arena(), question, moves, FUTURES)?;
            let played = plain.leads(stage.arena(), question, moves, FUTURES)?;
            let errors: Vec<f64> =
                foreseen.iter().zip(&played).map(|(one, other)| one - other).collect();
            let (mean, variance) = mean_and_variance(&errors);
            bias += mean * mean - variance / f64::from(FUTURES);
            luck += (mean_and_variance(&played).1 - mean_and_variance(&foreseen).1) / IN_A_SEARCH;
            pairs += 1;
            stage.answer(if rng.u8(..4) == 0 { Answer::Chance } else { judges[0].habit(team) });
            stage.go_on(&mut run, u64::MAX)?;
        }
        if pairs == PAIRS {
            break;
        }
    }
    Ok(bias > luck)
}
