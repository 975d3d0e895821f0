//! The entrants as they start: every starting value worked out, once for the whole tournament.

use bevy_ecs::prelude::Resource;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::pairs::Pair;
use super::ring::{CORNERS, Decision, Entrant, Ring};
use crate::base::{Amount, Diagnostic, Error, Result};
use crate::dice::{Purpose, Streams, shuffle};

/// Entrants go by their place, which is their order in the roster unless that was shuffled.
#[derive(Resource, Default)]
pub(super) struct StartingField {
    /// Each place's entrant. Empty if they are as in the roster.
    lineup: Vec<u32>,
    /// Each entrant's starter, in the roster's order.
    starters: Vec<u32>,
    /// Each distinct way to start.
    states: IndexSet<Entrant, foldhash::fast::RandomState>,
    /// Whether each of the roster's kinds rolled for its starting values.
    pub rolled: Vec<bool>,
    /// Whether every seed gives the starters that it has.
    is_settled: bool,
}

impl StartingField {
    pub fn muster(&mut self, ring: &mut Ring, seed: u64, is_shuffled: bool) -> Result<()> {
        if !self.is_settled {
            self.work_out_starts(ring, seed)?;
        }
        self.lineup.clear();
        if is_shuffled {
            self.lineup.extend(0..self.starters.len() as u32);
            shuffle(&mut self.lineup, &mut Streams::new(seed, Purpose::Shuffle).rng(0));
        }
        Ok(())
    }

    fn work_out_starts(&mut self, ring: &mut Ring, seed: u64) -> Result<()> {
        let (roster, takes_shortcuts) = (ring.roster, !ring.roster.ruleset.is_reference);
        self.states.clear();
        self.starters.clear();
        self.rolled.resize(roster.kinds(), false);
        // A kind whose starting values leave nothing to chance is worked out only once.
        let mut settled = vec![None; roster.kinds()];
        for (entrant, kind) in roster.entrants.iter().map(|&kind| kind as usize).enumerate() {
            let starter = match settled[kind] {
                Some(starter) => starter,
                None => {
                    let (start, is_rolled) = ring.enter(entrant, seed)?;
                    let starter = self.states.insert_full(start).0 as u32;
                    self.rolled[kind] = is_rolled;
                    settled[kind] = (takes_shortcuts && !is_rolled).then_some(starter);
                    starter
                }
            };
            self.starters.push(starter);
        }
        self.is_settled = settled.iter().all(Option::is_some);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.starters.len()
    }

    /// Whether any two start with the same health.
    pub fn has_level_health(&self) -> bool {
        let mut seen = foldhash::HashSet::default();
        !(0..self.len() as u32).all(|place| seen.insert(self.health(place)))
    }

    /// The roster's number for the entrant at a place.
    #[inline]
    pub fn entrant_at(&self, place: u32) -> usize {
        self.lineup.get(place as usize).copied().unwrap_or(place) as usize
    }

    /// How each starter starts.
    pub fn states(&self) -> impl Iterator<Item = &Entrant> {
        self.states.iter()
    }

    /// How the entrant at a place starts.
    #[inline]
    pub fn start(&self, place: u32) -> &Entrant {
        &self.states[self.starter(place) as usize]
    }

    #[inline]
    pub fn starter(&self, place: u32) -> u32 {
        self.starters[self.entrant_at(place)]
    }

    #[inline]
    pub fn health(&self, place: u32) -> Amount {
        self.start(place).state.health.current()
    }
}

impl Ring<'_> {
    /// Before the duel at `index`: has the processor fetch the entrants of the next few all at once,
    /// if there are too many kinds of them for its cache.
    #[inline]
    pub fn warm(&mut self, field: &StartingField, pairs: &[Pair], index: usize) {
        const MANY_STARTERS: usize = 2_048;
        const AHEAD: usize = 16;
        if index.is_multiple_of(AHEAD) && field.states.len() > MANY_STARTERS {
            let places = pairs[index..].iter().take(AHEAD).flatten();
            let states: SmallVec<[_; 2 * AHEAD]> =
                places.map(|&it| field.start(it).state).collect();
            self.runner.arena.store.warm(states.iter());
        }
    }

    /// Has an entrant's starting values worked out in the first corner, and says whether it rolled.
    fn enter(&mut self, entrant: usize, seed: u64) -> Result<(Entrant, bool)> {
        let roster = self.roster;
        let (mould, values) = roster.kind(roster.entrants[entrant]);
        self.runner.arena.bout().renumber(0);
        self.runner.arena.bout().restart(Streams::new(seed, Purpose::Entrant).dice(entrant as u64));
        for (corner, mould) in CORNERS.into_iter().zip([mould as u32, 0]) {
            self.runner.arena.set_kind(corner, mould);
            self.runner.arena.make_fresh(corner);
        }
        let (fight, blanks) = (self.runner.arena.fight(), roster.moulds[mould].blanks.iter());
        blanks.zip(values).for_each(|(&stat, value)| fight.set_stat(CORNERS[0], stat, value));
        fight.bout.gather(CORNERS);
        fight.bout.enter(CORNERS.into_iter().take(1), |_| false);

        let blame =
            |error: Error| error.note(format!("in working out starting values with seed {seed}"));
        let Decision { health: [health, _], drawn, .. } = self.fight(|_| entrant).map_err(blame)?;
        if health <= Amount::ZERO {
            let problem =
                format!("`{}` starts out, with {health} health", roster.name(entrant).as_str());
            let problem =
                Diagnostic::error(problem).hint("give it more than 0 health, or remove it");
            return Err(roster.locate(problem, entrant).into());
        }
        Ok((self.entrant(0), drawn))
    }
}
