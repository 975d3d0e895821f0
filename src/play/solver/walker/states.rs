//! Turns a run into a short row of numbers and back.

use std::hash::{BuildHasher, Hasher};

use smallvec::SmallVec;

use super::merging::Merging;
use super::time::Wait;
use crate::engine::{Health, Numbering, Position, Seat, Snapshot, Store};
use crate::play::modes::Runner;
use crate::scenario::Plan;

/// The number of a position, and then of each fighter that is present.
pub(crate) type State = SmallVec<[u32; 16]>;

/// Stands for a fighter that is out, and that nothing will look at again.
const GONE: u32 = u32::MAX;

/// What the numbers in states mean. Walkers on any threads can share them.
#[derive(Default)]
pub(crate) struct Numberings {
    positions: Numbering<Position>,
    fighters: Numbering<Snapshot>,
    pub(super) store: Store,
}

impl Numberings {
    /// Roughly the memory that they take on each thread that shares them.
    pub fn bytes(&mut self) -> usize {
        let position = if self.positions.len() > 0 {
            self.positions.get(self.positions.len() as u32 - 1).bytes()
        } else {
            0
        };
        self.positions.len() * position + self.fighters.len() * 160 + self.store.bytes()
    }
}

/// What was last loaded into a seat. A step leaves most fighters as they were.
struct Loaded {
    number: u32,
    snapshot: Snapshot,
    /// Whether it would be saved as it is. Between turns, more of a fighter is forgotten than in one.
    is_final: bool,
}

/// Saves and loads the states of one runner.
pub(super) struct Codec {
    pub merging: Merging,
    positions: Numbering<Position>,
    /// By their numbers, its own copies of some recent positions that have decisions. Threads that
    /// loaded the same copy would wait on its counts of owners.
    recent: [Option<(u32, Position)>; 16],
    fighters: Numbering<Snapshot>,
    /// By seat, what is loaded for one who is [`GONE`]. Whatever was there before could still
    /// be given steps, which `lookahead` counts.
    remains: Vec<Snapshot>,
    loaded: Vec<Loaded>,
    /// By fighter's number, what alike fighters are put in order by. 0 until it is needed.
    ranks: Vec<u64>,
    /// The state that was last saved.
    saved: Vec<u32>,
    /// Room for lists that are made anew for each state.
    present: Vec<Seat>,
    ranked: Vec<(u64, u32)>,
}

impl Codec {
    pub fn new(Runner { scenario, arena, .. }: &mut Runner, numberings: &mut Numberings) -> Self {
        let mut remains = Vec::new();
        for seat in (0..scenario.cast.len() as u32).map(Seat) {
            remains.push(arena.snapshot(seat));
            remains[seat.index()].health = Health::GONE;
        }
        Self {
            merging: Merging::of(scenario),
            positions: numberings.positions.share(),
            recent: Default::default(),
            fighters: numberings.fighters.share(),
            loaded: remains
                .iter()
                .map(|&snapshot| Loaded { number: GONE, snapshot, is_final: false })
                .collect(),
            remains,
            ranks: Vec::new(),
            saved: vec![0],
            present: scenario.character_seats().collect(),
            ranked: Vec::new(),
        }
    }

    fn position(&mut self, number: u32) -> &Position {
        let shared = self.positions.get(number);
        if !shared.has_decisions() {
            return shared;
        }
        let recent = &mut self.recent[number as usize % self.recent.len()];
        recent.take_if(|recent| recent.0 != number);
        let copy = || {
            let mut own = shared.clone();
            own.unshare();
            (number, own)
        };
        &recent.get_or_insert_with(copy).1
    }

    pub fn saved(&self) -> &[u32] {
        &self.saved
    }

    pub fn load(&mut self, state: &[u32], runner: &mut Runner) {
        runner.arena.bout().position.clone_from(self.position(state[0]));
        self.list_present(runner);
        let is_between_turns = runner.arena.seen().is_between_turns();
        for (&seat, &number) in self.present.iter().zip(&state[1..]) {
            let loaded = &mut self.loaded[seat.index()];
            if loaded.number != number {
                let remains = &self.remains[seat.index()];
                let snapshot = if number == GONE { remains } else { self.fighters.get(number) };
                (loaded.number, loaded.snapshot) = (number, *snapshot);
            }
            loaded.is_final = is_between_turns && number != GONE;
            if !loaded.snapshot.surely_shows(&runner.arena.seen().members[seat.index()]) {
                runner.arena.load(seat, &loaded.snapshot);
            }
        }
        let bout = runner.arena.bout();
        bout.fault = None;
        bout.resume();
    }

    /// Says what the state waits for. The run itself is left unfit to go on.
    pub fn save(&mut self, runner: &mut Runner) -> Wait {
        let (Runner { arena, scenario, .. }, merging) = (&mut *runner, &self.merging);
        let (beat, gone) =
            arena.fight().settle(merging.kept, |seat| merging.is_forgettable[seat.index()]);
        let bout = arena.bout();
        let is_survival = matches!(scenario.plan, Plan::Survival { .. });
        if is_survival && !(scenario.ruleset.reads.encounter || merging.kept.encounter) {
            bout.position.clock.encounter = bout.position.clock.encounter.min(1);
        }
        let wait = Wait::of(bout, beat, scenario);
        let may_swap = bout.is_between_turns() && bout.position.weakened.is_empty();
        self.saved[0] = self.positions.number(&bout.position, self.saved[0]);

        self.list_present(runner);
        self.saved.resize(1 + self.present.len(), GONE);
        for (&seat, saved) in self.present.iter().zip(&mut self.saved[1..]) {
            let (loaded, arena) = (&self.loaded[seat.index()], &mut runner.arena);
            let member = &arena.seen().members[seat.index()];
            *saved = if !arena.seen().attendance.is_standing(seat) && gone.contains(&seat) {
                GONE
            } else if loaded.is_final && loaded.snapshot.surely_shows(member) {
                loaded.number
            } else {
                self.fighters.number(&arena.snapshot(seat), loaded.number)
            };
        }
        if may_swap {
            self.put_in_order(&mut runner.arena.store);
        }
        wait
    }

    #[inline]
    fn list_present(&mut self, Runner { scenario, arena, .. }: &Runner) {
        // The characters always are.
        if scenario.cast.len() > scenario.characters {
            self.present.clear();
            self.present.extend(scenario.present(&arena.seen().position.lineup));
        }
    }

    /// Sorts each group of alike characters, by what they are and not by their numbers.
    #[inline]
    fn put_in_order(&mut self, store: &mut Store) {
        let characters = &mut self.saved[1..];
        for group in &self.merging.alike {
            self.ranked.clear();
            for number in group.iter().map(|seat| characters[seat.index()]) {
                let rank = match self.ranks.get(number as usize) {
                    _ if number == GONE => 0,
                    Some(&rank @ 1..) => rank,
                    _ => new_rank(number, &mut self.ranks, self.fighters.get(number), store),
                };
                self.ranked.push((rank, number));
            }
            self.ranked.sort_unstable_by_key(|one| one.0);
            group.iter().zip(&self.ranked).for_each(|(seat, one)| characters[seat.index()] = one.1);
        }
    }
}

#[cold]
fn new_rank(number: u32, ranks: &mut Vec<u64>, fighter: &Snapshot, store: &mut Store) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    store.stable_hash(fighter, &mut hasher);
    ranks.resize(ranks.len().max(number as usize + 1), 0);
    ranks[number as usize] = hasher.finish() | 1;
    ranks[number as usize]
}
