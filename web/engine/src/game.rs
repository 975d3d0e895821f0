//! A fight that is being played.

use std::rc::Rc;

use self_cell::self_cell;
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard::results::Hints;
use tiltyard::{Game, Luck, Result, Scenario};

/// The most events that are sent, which are the latest.
const MOST_EVENTS: usize = 300;

/// All that a game follows from.
#[derive(Deserialize)]
pub struct Moves {
    side: String,
    seed: u64,
    trial: u64,
    choices: Vec<usize>,
}

self_cell!(
    struct OwnedGame {
        owner: Rc<Scenario>,
        #[not_covariant]
        dependent: Game,
    }
);

/// A game, kept from one call to the next so that what its hints have solved stays solved.
pub struct Table {
    game: OwnedGame,
    made: Moves,
}

impl Table {
    /// The game after `moves`. It goes on from `kept` if that is an earlier point of the same one.
    pub fn after(moves: Moves, scenario: &Rc<Scenario>, kept: Option<Self>) -> Result<Self> {
        let Moves { side, seed, trial, choices } = &moves;
        let leads_there = |Self { made, .. }: &Self| {
            (&made.side, made.seed, made.trial) == (side, *seed, *trial)
                && choices.starts_with(&made.choices)
        };
        let luck = Luck::Trial { seed: *seed, trial: *trial };
        let (mut game, made) = match kept.filter(leads_there) {
            Some(kept) => (kept.game, kept.made.choices.len()),
            None => (OwnedGame::try_new(Rc::clone(scenario), |it| it.game(side, luck))?, 0),
        };
        game.with_dependent_mut(|_, game| {
            choices[made..].iter().try_for_each(|&it| game.choose(it))
        })?;
        Ok(Self { game, made: moves })
    }

    pub fn turn(&mut self) -> Value {
        self.game.with_dependent_mut(|_, game| {
            let first = game.events().len().saturating_sub(MOST_EVENTS);
            let lines: Vec<_> = game.events()[first..].iter().map(ToString::to_string).collect();
            json!({
                "first": first,
                "lines": lines,
                "fighters": game.fighters(),
                "prompt": game.prompt(),
                "outcome": game.ending().map(|ending| &ending.outcome),
                "side": game.side(),
            })
        })
    }

    pub fn hints(&mut self) -> Result<Hints> {
        self.game.with_dependent_mut(|_, game| game.hints())
    }
}
