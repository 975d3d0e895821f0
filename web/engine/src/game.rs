//! A fight that is being played.

use std::rc::Rc;

use schemars::JsonSchema;
use self_cell::self_cell;
use serde::{Deserialize, Serialize};
use tiltyard::results::{Ground, HealthBar, Hints, Prompt};
use tiltyard::{Game, Luck, Name, Result, Scenario};

use crate::pieces::{Piece, in_words, pieces};

/// The most events that are sent, which are the latest.
const MOST_EVENTS: usize = 300;

/// All that a game follows from: `side`, a team or a character, has made these choices.
#[derive(Deserialize, JsonSchema)]
pub struct Moves {
    side: String,
    seed: u64,
    trial: u64,
    choices: Vec<usize>,
}

/// Where a game has come to: a decision, or else its outcome.
#[derive(Serialize, JsonSchema)]
pub struct Turn {
    /// The latest events in words.
    lines: Vec<String>,
    /// How many came before them.
    first: usize,
    fighters: Vec<HealthBar>,
    /// The map, if there is one, and who is on it.
    ground: Option<Ground>,
    pieces: Vec<Piece>,
    prompt: Option<Prompt>,
    /// What each of its options costs: stats and their amounts.
    costs: Vec<Vec<(Name, Name)>>,
    outcome: Option<Name>,
    /// The outcome in which the player wins.
    side: Name,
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

    pub fn turn(&mut self) -> Turn {
        self.game.with_dependent_mut(|_, game| {
            let first = game.events().len().saturating_sub(MOST_EVENTS);
            let (picture, fighters) = (game.picture(), game.health_bars());
            let options = game.prompt().into_iter().flat_map(|prompt| &prompt.options);
            Turn {
                lines: game.events()[first..].iter().map(in_words).collect(),
                first,
                fighters,
                pieces: pieces(picture.as_ref()),
                ground: picture.map(|picture| picture.ground),
                prompt: game.prompt().cloned(),
                costs: options.map(|option| game.cost(option).into_iter().collect()).collect(),
                outcome: game.ending().map(|ending| ending.outcome.clone()),
                side: game.side().clone(),
            }
        })
    }

    pub fn hints(&mut self) -> Result<Hints> {
        self.game.with_dependent_mut(|_, game| game.hints())
    }
}
