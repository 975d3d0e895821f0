//! One run, kept so that a reader can step through it.

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard::results::{Ground, HealthBar};
use tiltyard::{Error, Luck, Result, Scenario};

use crate::pieces::{Piece, in_words, pieces};

/// The most scenes that are kept of one run, and the most health bars and stats in all of them.
const MOST_SCENES: usize = 5_000;
const MOST_BARS: usize = 400_000;

#[derive(Default, Serialize, JsonSchema)]
pub struct Replay {
    scenes: Vec<Scene>,
    /// The maps that they are on.
    grounds: Vec<Ground>,
    /// Whether the run goes on after them.
    is_cut_short: bool,
}

#[derive(Serialize, JsonSchema)]
struct Scene {
    text: String,
    /// Everyone in the fight just before, unless they are as the last scene left them.
    before: Option<Vec<HealthBar>>,
    /// Everyone in the fight afterwards.
    fighters: Vec<HealthBar>,
    /// The number of its map, if it has one, and who is on that.
    ground: Option<usize>,
    pieces: Vec<Piece>,
}

impl Replay {
    fn number(&mut self, ground: Ground) -> usize {
        self.grounds.iter().position(|known| *known == ground).unwrap_or_else(|| {
            self.grounds.push(ground);
            self.grounds.len() - 1
        })
    }
}

pub fn record(scenario: &Scenario, luck: Luck) -> Result<Replay> {
    let (mut replay, mut bars) = (Replay::default(), 0);
    let watched = scenario.watch(luck, |scene| {
        let text: String = scene.events.iter().map(in_words).collect();
        if replay.scenes.len() == MOST_SCENES || bars > MOST_BARS {
            replay.is_cut_short = true;
            return Err(Error::new("no more scenes are wanted"));
        } else if !text.is_empty() {
            let last = replay.scenes.last().map(|last| &last.fighters);
            let before = Some(scene.before).filter(|before| Some(before) != last);
            let sent = before.iter().flatten().chain(&scene.fighters);
            bars += sent.map(|one| 1 + one.stats.len()).sum::<usize>();
            let pieces = pieces(scene.picture.as_ref());
            let ground = scene.picture.map(|picture| replay.number(picture.ground));
            replay.scenes.push(Scene { text, before, fighters: scene.fighters, ground, pieces });
        }
        Ok(())
    });
    if replay.is_cut_short { Ok(replay) } else { watched.map(|_| replay) }
}
