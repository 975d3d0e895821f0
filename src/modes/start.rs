//! How fighters start a run, found once by rehearsing their entrances.

use super::Runner;
use crate::dice::Dice;
use crate::engine::{Card, Reset, Seat};

/// The most entrances that are rehearsed to find the results of rolls.
const MOST_REHEARSALS: u64 = 2_048;

/// How the fighters of one template start a run.
enum Start {
    /// As this card, since their starting values are the same every time.
    Alike(Card),
    /// As a blank card, and must then enter.
    Varied { blank: Card, results: Option<Results> },
}

/// What comes of an entrance that takes just one even draw, such as a roll for health.
struct Results {
    /// A card for each result of the draw.
    cards: Vec<Card>,
    /// The cells in which those differ.
    cells: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Starts {
    /// By template.
    known: Vec<Option<Start>>,
    /// By lane, what puts back all that is the same at the start of every run.
    resets: Vec<Reset>,
    /// The characters that vary, with their templates, and whether each of those has `results`.
    varied: Vec<(Seat, usize)>,
    tabled: bool,
}

impl Runner<'_> {
    /// Finds how each template starts.
    pub(super) fn rehearse(&mut self) {
        let (scenario, mut budget) = (self.scenario, MOST_REHEARSALS);
        self.starts.known = scenario.templates.iter().map(|_| None).collect();
        self.starts.tabled = true;
        for (seat, actor) in (0..).map(Seat).zip(&scenario.cast) {
            let is_character = seat.index() < scenario.characters;
            if self.starts.known[actor.template].is_none() {
                budget *= u64::from(is_character && self.starts.tabled);
                self.starts.known[actor.template] = Some(self.find_start(seat, &mut budget));
            }
            if let Some(Start::Varied { results, .. }) = &self.starts.known[actor.template]
                && is_character
            {
                self.starts.tabled &= results.is_some();
                self.starts.varied.push((seat, actor.template));
            }
        }
        for cast in &mut self.casts {
            let characters = cast.iter_mut().zip(&scenario.cast[..scenario.characters]);
            let loads = characters.filter_map(|(fighter, actor)| {
                match &self.starts.known[actor.template] {
                    Some(Start::Alike(card)) => Some((fighter, &card[..])),
                    Some(Start::Varied { results, .. }) => {
                        Some((fighter, &results.as_ref()?.cards[0][..]))
                    }
                    None => None,
                }
            });
            self.starts.resets.push(self.engine.load_all(loads));
        }
    }

    fn find_start(&mut self, seat: Seat, budget: &mut u64) -> Start {
        let blank = self.engine.card(&mut self.casts[0][seat.index()]);
        let template = &self.scenario.templates[self.scenario.cast[seat.index()].template];
        self.engine.bout(0).dice = Dice::sampling(0);
        let card = self.entrance(seat, &blank).filter(|_| !template.reads.surroundings);
        match card {
            Some(card) if !self.engine.bout(0).dice.take_drawn() => Start::Alike(card),
            Some(_) => Start::Varied { results: self.results(seat, &blank, budget), blank },
            None => Start::Varied { results: None, blank },
        }
    }

    fn results(&mut self, seat: Seat, blank: &Card, budget: &mut u64) -> Option<Results> {
        self.engine.bout(0).dice = Dice::steered();
        let mut cards = Vec::new();
        loop {
            *budget = budget.checked_sub(1)?;
            cards.push(self.entrance(seat, blank)?);
            let steer = self.engine.bout(0).dice.steer()?;
            steer.only_draw().filter(|&ways| ways <= *budget + cards.len() as u64)?;
            if !steer.advance() {
                let differs =
                    |&at: &usize| cards.iter().any(|card: &Card| card[at] != cards[0][at]);
                return Some(Results { cells: (0..blank.len()).filter(differs).collect(), cards });
            }
        }
    }

    /// Has a fighter enter by itself in the first lane. `None` if that ends in a fault.
    fn entrance(&mut self, seat: Seat, blank: &Card) -> Option<Card> {
        let fighter = &mut self.casts[0][seat.index()];
        self.engine.load(fighter, blank);
        let bout = self.engine.bout(0);
        bout.rewind();
        bout.gather([seat]);
        bout.enter([seat].into_iter());
        while !self.engine.bout(0).is_over() {
            self.engine.step(1);
        }
        (!self.engine.bout(0).has_fault()).then(|| self.engine.card(fighter))
    }

    /// Puts the characters of a lane, in which they are never saved, as they start a run. Where
    /// each that varies has its results tabled, a draw stands for its whole entrance. False if
    /// they have yet to be [introduced](Self::introduce_varied).
    #[inline]
    pub(super) fn deal(&mut self, lane: usize, dice: &mut Dice) -> bool {
        self.engine.reset(&self.starts.resets[lane]);
        if !(self.starts.tabled && dice.is_sampling()) {
            return self.starts.varied.is_empty();
        }
        for &(seat, template) in &self.starts.varied {
            if let Some(Start::Varied { results: Some(Results { cards, cells }), .. }) =
                &self.starts.known[template]
            {
                let card = &cards[dice.pick(cards.len())];
                self.engine.amend(&self.casts[lane][seat.index()], card, cells);
            }
        }
        true
    }

    /// Has the characters enter whose starting values vary.
    pub(super) fn introduce_varied(&mut self, lane: usize) {
        let varied = std::mem::take(&mut self.starts.varied);
        self.introduce(lane, varied.iter().map(|(seat, _)| *seat));
        self.starts.varied = varied;
    }

    /// Resets `seats`, and has those enter whose starting values vary. They go before any fighter
    /// that was introduced earlier.
    pub(super) fn introduce(
        &mut self,
        lane: usize,
        seats: impl DoubleEndedIterator<Item = Seat> + Clone,
    ) {
        let start = |seat: &Seat| &self.starts.known[self.scenario.cast[seat.index()].template];
        for seat in seats.clone() {
            if let Some(Start::Alike(card) | Start::Varied { blank: card, .. }) = start(&seat) {
                self.engine.load(&mut self.casts[lane][seat.index()], card);
            }
        }
        let varies = |seat: &Seat| matches!(start(seat), Some(Start::Varied { .. }));
        self.engine.bout(lane).enter(seats.filter(varies));
    }
}
