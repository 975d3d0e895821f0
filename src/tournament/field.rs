//! The entrants as they start: every starting value worked out, once for the whole tournament.

use indexmap::IndexSet;

use super::ring::{CORNERS, Entrant, Ring};
use crate::amount::Amount;
use crate::dice::{Purpose, Streams, shuffle};
use crate::engine::Snapshot;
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
    /// Each distinct way to start: a mould, and a snapshot.
    states: IndexSet<(u32, Snapshot), foldhash::fast::RandomState>,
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
            states: IndexSet::default(),
            healths: Vec::new(),
            rolled: Vec::new(),
        };
        // A kind whose starting values leave nothing to chance is worked out only once.
        let mut settled = vec![UNKNOWN; roster.kinds()];
        let mut rolled = vec![false; roster.kinds()];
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
                rolled[roster.entrants[entrant] as usize] = entrance.drawn;
                if !entrance.drawn && !roster.ruleset.is_reference {
                    settled[roster.entrants[entrant] as usize] = field.starters[entrant];
                }
            }
        }
        field.rolled = rolled;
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
        let mould = roster.kind(roster.entrants[entrant]).0 as u32;
        let (starter, new) =
            self.states.insert_full((mould, ring.arena.snapshot(lane, CORNERS[0])));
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
        let reduce = |(mould, state): &(u32, Snapshot)| {
            ring.seat(0, 0, *mould);
            ring.arena.load(0, CORNERS[0], state);
            ring.arena.bout(0).members[0].stats_mut().retain(read[*mould as usize]);
            (*mould, ring.arena.snapshot(0, CORNERS[0]))
        };
        let likenesses: Vec<(u32, Snapshot)> = self.states.iter().map(reduce).collect();
        // In order, so that the duels in lockstep are much alike: the processor then guesses their
        // branches, and a corner seldom changes its mould.
        let mut groups: IndexSet<_, foldhash::fast::RandomState> = likenesses.iter().collect();
        groups.sort_by_key(|(mould, state)| (*mould, state.health.current()));
        let group = |&starter: &u32| {
            groups.get_index_of(&&likenesses[starter as usize]).unwrap_or(0) as u32
        };
        (self.starters.iter().map(group).collect(), groups.len())
    }

    /// How the entrant at a place starts.
    #[inline]
    pub fn entrant(&self, place: u32) -> Entrant<'_> {
        self.entrant_of(self.starter(place))
    }

    #[inline]
    pub fn starter(&self, place: u32) -> u32 {
        self.starters[place as usize]
    }

    #[inline]
    pub fn entrant_of(&self, starter: u32) -> Entrant<'_> {
        let (mould, state) = &self.states[starter as usize];
        Entrant { mould: *mould, state }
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
        self.seat_blank(lane, mould as u32);
        self.name(lane, |_| entrant);
        let bout = self.arena.bout(lane);
        bout.renumber(0);
        let stats = bout.members[0].stats_mut();
        roster.moulds[mould]
            .blanks
            .iter()
            .zip(values)
            .for_each(|(&stat, value)| stats.set(stat, value));
        bout.restart(streams.dice(entrant as u64));
        bout.gather(CORNERS);
        bout.enter(CORNERS.into_iter().take(1), |_| false);
    }
}
