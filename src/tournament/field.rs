//! The entrants as they start: every starting value worked out, once for the whole tournament.

use indexmap::IndexSet;

use super::ring::{CORNERS, Hand, Ring};
use crate::amount::Amount;
use crate::dice::{Purpose, Streams, shuffle};
use crate::engine::Card;
use crate::error::{Diagnostic, Result};
use crate::scenario::Roster;

/// Each place's entrant. Empty if they are as in the roster.
#[derive(Default)]
pub(super) struct Lineup(Vec<u32>);

impl Lineup {
    /// The roster's number for the entrant at a place.
    pub fn entrant(&self, place: u32) -> usize {
        self.0.get(place as usize).copied().unwrap_or(place) as usize
    }
}

/// Entrants go by their place, which is their order in the roster unless that was shuffled.
pub(super) struct Field {
    pub lineup: Lineup,
    /// Each place's starter.
    starters: Vec<u32>,
    /// Each distinct way to start: a mould's number, and then a card.
    cards: IndexSet<Card, foldhash::fast::RandomState>,
    healths: Vec<Amount>,
    /// Whether each of the roster's kinds rolled for its starting values.
    pub rolled: Vec<bool>,
}

impl Field {
    pub fn muster(roster: &Roster, ring: &mut Ring, seed: u64, shuffled: bool) -> Result<Self> {
        const UNKNOWN: u32 = u32::MAX;
        let mut field = Self {
            lineup: Lineup::default(),
            starters: vec![UNKNOWN; roster.len()],
            cards: IndexSet::default(),
            healths: Vec::new(),
            rolled: Vec::new(),
        };
        // A kind whose starting values leave nothing to chance is worked out only once.
        let mut settled = vec![UNKNOWN; roster.kinds()];
        let mut entrants = 0..roster.len();
        let mut batch = Vec::new();
        loop {
            batch.clear();
            while batch.len() < ring.lanes()
                && let Some(entrant) = entrants.next()
            {
                field.starters[entrant] = settled[roster.entrants[entrant] as usize];
                if field.starters[entrant] == UNKNOWN {
                    ring.call(batch.len(), entrant, Streams::new(seed, Purpose::Entrant));
                    batch.push(entrant);
                }
            }
            if batch.is_empty() {
                break;
            }
            ring.fight(batch.len());
            for (lane, &entrant) in batch.iter().enumerate() {
                let blame = |error: crate::Error| {
                    error.note(format!("in working out starting values with seed {seed}"))
                };
                let entrance = ring.decision(lane, |_| entrant).map_err(blame)?;
                field.starters[entrant] = field.enrol(ring, lane, entrant, entrance.health[0])?;
                if !entrance.drawn {
                    settled[roster.entrants[entrant] as usize] = field.starters[entrant];
                }
            }
        }
        field.rolled = settled.iter().map(|&starter| starter == UNKNOWN).collect();
        if shuffled {
            let mut order: Vec<u32> = (0..roster.len() as u32).collect();
            shuffle(&mut order, &mut Streams::new(seed, Purpose::Shuffle).rng(0));
            field.starters =
                order.iter().map(|&entrant| field.starters[entrant as usize]).collect();
            field.lineup = Lineup(order);
        }
        Ok(field)
    }

    fn enrol(
        &mut self,
        ring: &mut Ring,
        lane: usize,
        entrant: usize,
        health: Amount,
    ) -> Result<u32> {
        let roster = ring.roster;
        if health <= Amount::ZERO {
            let problem = Diagnostic::error(format!(
                "`{}` starts out, with {health} health",
                roster.name(entrant).as_str()
            ));
            return Err(roster
                .locate(problem.hint("give it more than 0 health, or remove it"), entrant)
                .into());
        }
        let mut card = Card::from_slice(&[roster.kind(roster.entrants[entrant]).0 as u32]);
        ring.save(lane, 0, &mut card);
        let (starter, new) = self.cards.insert_full(card);
        self.healths.extend(new.then_some(health));
        Ok(starter as u32)
    }

    pub fn len(&self) -> usize {
        self.starters.len()
    }

    /// Whether any two start with the same health.
    pub fn has_level_health(&self) -> bool {
        let mut seen = foldhash::HashSet::default();
        !(0..self.len() as u32).all(|place| seen.insert(self.health(place)))
    }

    /// Each place's group, and how many groups there are, when entrants are told apart only by the
    /// stats whose bits `read` has for their mould.
    pub fn likeness(&self, ring: &mut Ring, read: &[u64]) -> (Vec<u32>, usize) {
        let reduce = |card: &Card| {
            let (engine, fighter) = ring.seat(0, 0, card[0]);
            engine.load(fighter, &card[1..]);
            engine.change_stats(fighter, |stats| stats.retain(read[card[0] as usize]));
            let mut likeness = Card::from_slice(&card[..1]);
            engine.save(fighter, &mut likeness);
            likeness
        };
        let likenesses: Vec<Card> = self.cards.iter().map(reduce).collect();
        // In order, so that the duels in lockstep are much alike: the processor then guesses their
        // branches, and a corner seldom changes its mould.
        let mut groups = likenesses.clone();
        groups.sort_unstable();
        groups.dedup();
        let group = |&starter: &u32| {
            groups.partition_point(|group| *group < likenesses[starter as usize]) as u32
        };
        (self.starters.iter().map(group).collect(), groups.len())
    }

    /// How the entrant at a place starts.
    #[inline]
    pub fn hand(&self, place: u32) -> Hand<'_> {
        self.hand_of(self.starter(place))
    }

    #[inline]
    pub fn starter(&self, place: u32) -> u32 {
        self.starters[place as usize]
    }

    #[inline]
    pub fn hand_of(&self, starter: u32) -> Hand<'_> {
        let card = &self.cards[starter as usize];
        Hand { mould: card[0], card: &card[1..] }
    }

    #[inline]
    pub fn health(&self, place: u32) -> Amount {
        self.healths[self.starters[place as usize] as usize]
    }
}

impl Ring<'_> {
    /// Has an entrant's starting values worked out in the first corner of a lane.
    fn call(&mut self, lane: usize, entrant: usize, streams: Streams) {
        let roster = self.roster;
        let (mould, values) = roster.kind(roster.entrants[entrant]);
        let blank = self.blank(mould);
        let (engine, fighter) = self.seat(lane, 0, mould as u32);
        engine.load(fighter, &blank);
        let blanks = roster.moulds[mould].blanks.iter().zip(values);
        engine.change_stats(fighter, |stats| {
            blanks.for_each(|(&stat, value)| stats.set(stat, value))
        });
        let bout = engine.bout(lane);
        bout.restart(streams.dice(entrant as u64));
        bout.gather(CORNERS);
        bout.enter(CORNERS.into_iter().take(1));
    }
}
