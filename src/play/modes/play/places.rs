//! Choosing a tile at a prompt. The map has each option's number on it, so the menu need not list them.

use super::{Choice, Hints, Prompt};
use crate::base::{ranked, same_choice};
use crate::narration::Picture;

/// How many of the best tiles a menu lists with their hints.
const MOST_HINTED: usize = 5;

/// The options that go to a tile: its place, and the option's number from 1.
#[derive(Default)]
pub(super) struct Tiles(Vec<(u32, usize)>);

impl Tiles {
    /// Zones are few and have names, so they stay in the menu.
    pub fn of(prompt: &Prompt, picture: &Picture) -> Self {
        let numbered = prompt.options.iter().zip(1..).filter(|_| picture.ground.zones.is_empty());
        Self(numbered.filter_map(|(option, number)| Some((option.place?, number))).collect())
    }

    pub fn drawn(&self, prompt: &Prompt, picture: &Picture) -> String {
        picture.numbered(&self.0, &prompt.name)
    }

    /// The options, from 0, that get a line of their own.
    pub fn listed(&self, prompt: &Prompt, hints: Option<&Hints>) -> Vec<usize> {
        let is_tile = |at: &usize| !self.0.is_empty() && prompt.options[*at].place.is_some();
        let mut listed: Vec<_> = (0..prompt.options.len()).filter(|at| !is_tile(at)).collect();
        if let Some(hints) = hints {
            let best = ranked(&self.0, |tile| hints.chances[tile.1 - 1]).into_iter();
            listed.extend(best.take(MOST_HINTED).map(|tile| tile.1 - 1));
        }
        listed
    }

    /// The line that stands for them all.
    pub fn line(&self) -> Option<String> {
        let (first, last) = (self.0.first()?.1, self.0.last()?.1);
        let numbers = if first == last { first.to_string() } else { format!("{first}-{last}") };
        Some(format!("{numbers}. move to the tile with that number"))
    }
}

/// Whether an answer names where an option goes: a zone, or a column and a row in any punctuation.
pub(super) fn is_named(option: &Choice, answer: &str) -> bool {
    let Some(place) = option.action.as_str().strip_prefix("move to ") else { return false };
    let words = |text: &str| {
        let words = text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ")
    };
    option.place.is_some() && same_choice(&words(place), &words(answer))
}
