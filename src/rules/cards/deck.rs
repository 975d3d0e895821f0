//! Where a fighter's cards are. Each place is a count of each kind, kept in stats. So a pile has no
//! order until a card is drawn, and nobody can know what comes next.

use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use crate::extend::*;

/// As a deck is written, and with the cards that are worked out or added.
const MOST_CARDS: f64 = 1_000.0;
const MOST_IN_PLAY: f64 = 1_000_000.0;

/// Its deck: how many it has of each named action. The list prefers them in this order.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Cards {
    written: Counted<Label>,
    /// The stat that each of those counts is added to.
    #[serde(skip)]
    decks: Vec<Stat>,
    #[serde(skip)]
    pub kinds: Vec<Kind>,
    #[serde(skip)]
    pub all: Kind,
    /// What a menu calls discarding each kind.
    #[serde(skip)]
    pub discarding: Vec<Label>,
}

/// The stats that count one kind of card, or all of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Kind {
    pub name: Label,
    deck: Stat,
    pub pile: Stat,
    pub hand: Stat,
    pub discards: Stat,
}

/// Picks the stat of one place.
pub(super) type Place = fn(&Kind) -> Stat;

pub(super) const PILE: Place = |kind| kind.pile;
pub(super) const HAND: Place = |kind| kind.hand;
pub(super) const DISCARDS: Place = |kind| kind.discards;

/// How many of each kind.
pub(super) type Counts = SmallVec<[u32; 16]>;

impl Kind {
    pub fn new(name: Label, linker: &mut Linker) -> Self {
        Self { name, ..Self::called(linker.name(name).as_str(), linker) }
    }

    fn called(card: &str, linker: &mut Linker) -> Self {
        let [pile, hand, discards] =
            ["pile", "hand", "discards"].map(|place| linker.stat(&format!("{place}.{card}")));
        Self { name: Label::default(), deck: linker.in_deck(card), pile, hand, discards }
    }
}

pub(super) fn count(stat: Stat, fight: &Fight) -> u32 {
    fight.stat(fight.me(), stat) as u32
}

/// Counts are whole, and so need none of the care that `Fight::gain` takes over decimals.
#[inline]
fn add(stat: Stat, more: f64, fight: &mut Fight) {
    fight.set_stat(fight.me(), stat, fight.stat(fight.me(), stat) + more);
}

impl Cards {
    pub fn link(&mut self, linker: &mut Linker) {
        linker.can(Capability::HOLD_CARDS);
        self.all = Kind::called(Linker::SIZE, linker);
        for &(name, _) in self.written.iter() {
            let kind = Kind::new(name, linker);
            if self.kinds.iter().all(|known| known.deck != kind.deck) {
                self.kinds.push(kind);
                self.discarding
                    .push(linker.label(&format!("discard {}", linker.name(name).as_str())));
            }
        }
        let size: Option<f64> =
            self.written.iter().map(|card| Some(card.1.number()?.max(0.0).floor())).sum();
        if size.is_some_and(|size| !(1.0..=MOST_CARDS).contains(&size)) {
            let problem = if size == Some(0.0) {
                "this deck is empty"
            } else {
                "more than the limit of 1,000 cards"
            };
            linker.refuse(problem, "give it from 1 to 1,000 cards, as in `cards = { strike = 5 }`");
        }
        self.decks = self.written.iter().map(|card| Kind::new(card.0, linker).deck).collect();
    }

    /// Has an agent see how many of each kind are where. An enemy's hand and pile are only counted.
    pub fn show(&self, gauges: &mut Gauges<()>) {
        for kind in &self.kinds {
            gauges.add_stat(format!("deck.{}", gauges.name(kind.name)), kind.deck);
            gauges.add_secret(gauges.stat_name(kind.hand), kind.hand);
            gauges.add_secret(gauges.stat_name(kind.pile), kind.pile);
            gauges.add_stat(gauges.stat_name(kind.discards), kind.discards);
        }
        for stat in [self.all.hand, self.all.pile] {
            gauges.add_stat(gauges.stat_name(stat), stat);
        }
    }

    /// Counts the cards that I start each fight with.
    pub fn build(&self, fight: &mut Fight) {
        for (card, &deck) in self.written.iter().zip(&self.decks) {
            let count = fight.count(card.1) as f64;
            [deck, self.all.deck].into_iter().for_each(|stat| add(stat, count, fight));
        }
        self.gather(fight);
    }

    /// Makes my whole deck the pile.
    pub fn gather(&self, fight: &mut Fight) {
        for kind in self.kinds.iter().chain([&self.all]) {
            for (stat, count) in
                [(kind.pile, count(kind.deck, fight)), (kind.hand, 0), (kind.discards, 0)]
            {
                fight.set_stat(fight.me(), stat, count.into());
            }
        }
        self.check_size(fight);
    }

    /// Stops the fight if I have come by too many.
    pub fn check_size(&self, fight: &mut Fight) {
        let counts = [PILE, HAND, DISCARDS].map(|place| fight.stat(fight.me(), place(&self.all)));
        if counts.iter().sum::<f64>() > MOST_IN_PLAY {
            fight.fail("more than the limit of 1,000,000 cards in one deck: lower its `cards`, or an `add_cards`");
            // The rest of this step must not count them.
            for kind in &self.kinds {
                [kind.pile, kind.discards]
                    .into_iter()
                    .for_each(|stat| fight.set_stat(fight.me(), stat, 0.0));
            }
        }
    }

    /// Adds cards of a kind to a place, or takes some away.
    pub fn put(&self, kind: &Kind, place: Place, more: f64, fight: &mut Fight) {
        [kind, &self.all].into_iter().for_each(|kind| add(place(kind), more, fight));
    }

    /// Moves all the cards of one place to another.
    #[inline]
    pub fn move_all(&self, from: Place, to: Place, fight: &mut Fight) {
        for kind in self.kinds.iter().chain([&self.all]) {
            if let moved @ 1.. = count(from(kind), fight) {
                fight.set_stat(fight.me(), from(kind), 0.0);
                add(to(kind), moved.into(), fight);
            }
        }
    }

    pub fn discard_hand(&self, fight: &mut Fight) {
        self.move_all(HAND, DISCARDS, fight);
    }

    /// Draws from the pile, as far as that goes, and adds what came to `drawn`.
    pub fn draw(&self, wanted: u32, drawn: &mut Counts, fight: &mut Fight) -> u32 {
        let mut left = self.kinds.iter().map(|kind| count(kind.pile, fight)).sum::<u32>();
        let (total, mut to_come) = (wanted.min(left), wanted.min(left));
        for (kind, drawn) in self.kinds.iter().zip(drawn) {
            let alike = count(kind.pile, fight);
            if to_come == 0 {
                break;
            } else if let some @ 1.. = how_many(to_come, alike, left, fight.dice()) {
                add(kind.pile, -f64::from(some), fight);
                add(kind.hand, some.into(), fight);
                (*drawn, to_come) = (*drawn + some, to_come - some);
            }
            left -= alike;
        }
        add(self.all.pile, -f64::from(total), fight);
        add(self.all.hand, total.into(), fight);
        total
    }

    pub fn none(&self) -> Counts {
        smallvec::smallvec![0; self.kinds.len()]
    }

    /// Swaps my hand for as many cards from among it and the pile.
    pub fn deal_anew(&self, fight: &mut Fight) {
        let held = count(self.all.hand, fight);
        self.move_all(HAND, PILE, fight);
        self.draw(held, &mut self.none(), fight);
    }
}

/// How many of one kind are among some cards drawn from a pile. Drawing a hand kind by kind has exact
/// odds branch on hands, and not on the orders in which they could come.
fn how_many(drawn: u32, alike: u32, pile: u32, dice: &mut Dice) -> u32 {
    let (others, most) = (pile - alike, drawn.min(alike));
    let least = drawn.saturating_sub(others);
    if least == most {
        return least;
    }
    // The hypergeometric weights, each from the one before.
    let ratio = |k: u32| {
        f64::from(alike - k) * f64::from(drawn - k)
            / (f64::from(k + 1) * f64::from(others + k + 1 - drawn))
    };
    // The weight of each count and all above it, over its own.
    let mut tails = SmallVec::<[f64; 8]>::new();
    (least..most).rev().for_each(|k| tails.push(1.0 + ratio(k) * tails.last().unwrap_or(&1.0)));
    least + tails.iter().rev().take_while(|&tail| !dice.chance(1.0 / tail)).count() as u32
}
