//! Saving, restoring and comparing fighters without knowing any rule.
//!
//! All of a fighter but its health seldom changes, so each distinct value of that is kept once and
//! numbered. Two fighters of one kind are alike exactly when their snapshots are equal.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::Equivalent;

use super::bout::{Bout, Member};
use super::fight::Kind;
use super::fighter::{Health, Marks, State, StateCell};
use super::numbering::Numbering;
use super::seat::Seat;

/// A fighter's whole state. It can be loaded into any fighter of the same kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Snapshot {
    pub health: Health,
    hidden: bool,
    /// The number of its [`Saved`].
    rest: u32,
}

impl Snapshot {
    /// Whether a fighter is known to be in this state, without a look at its row or its components.
    #[inline(always)]
    pub fn surely_shows(&self, member: &Member) -> bool {
        !member.has_changed
            && member.twin.is_none()
            && (member.saved, member.hidden, member.health) == (self.rest, self.hidden, self.health)
    }
}

/// What the numbers in snapshots stand for.
#[derive(Default)]
pub(crate) struct Store(Numbering<Saved>);

struct Saved {
    row: Box<[f64]>,
    marks: Marks,
    states: Box<[Box<dyn State>]>,
}

/// The same, as a bout has it.
struct Live<'a> {
    row: &'a [f64],
    marks: &'a Marks,
    states: &'a [StateCell],
}

fn hash_numbers(row: &[f64], marks: &Marks, hasher: &mut impl Hasher) {
    row.iter().for_each(|value| hasher.write_u64(value.to_bits()));
    if !marks.is_empty() {
        marks.hash(hasher);
    }
}

impl Hash for Saved {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_numbers(&self.row, &self.marks, hasher);
        self.states.iter().for_each(|state| state.hash_into(hasher));
    }
}

impl Hash for Live<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash_numbers(self.row, self.marks, hasher);
        self.states.iter().for_each(|state| state.borrow().hash_into(hasher));
    }
}

impl PartialEq for Saved {
    fn eq(&self, other: &Self) -> bool {
        (&self.row, &self.marks, self.states.len())
            == (&other.row, &other.marks, other.states.len())
            && self.states.iter().zip(&other.states).all(|(one, other)| one.equals(&**other))
    }
}

/// No stat is ever NaN.
impl Eq for Saved {}

impl Equivalent<Arc<Saved>> for Live<'_> {
    #[inline]
    fn equivalent(&self, saved: &Arc<Saved>) -> bool {
        let mut pairs = self.states.iter().zip(&saved.states);
        self.states.len() == saved.states.len()
            && pairs.all(|(one, other)| one.borrow().equals(&**other))
            && (self.row, self.marks) == (&saved.row, &saved.marks)
    }
}

/// Gives a fighter's cells these states, and more cells if it needs them.
#[inline]
pub(super) fn fill(cells: &mut Vec<StateCell>, states: &[Box<dyn State>]) {
    cells.iter_mut().zip(states).for_each(|(cell, state)| state.copy_to(cell.get_mut()));
    if let Some(more) = states.get(cells.len()..) {
        cells.extend(more.iter().map(|state| state.boxed().into()));
    }
}

impl Store {
    /// One for another arena of the same rules, which can then exchange snapshots with this one's.
    pub fn share(&mut self) -> Self {
        Self(self.0.share())
    }

    /// Roughly the memory that its values take.
    pub fn bytes(&mut self) -> usize {
        let last = self.0.len().checked_sub(1).map(|last| self.0.get(last as u32));
        last.map_or(0, |last| 250 + 8 * last.row.len() + 150 * last.states.len()) * self.0.len()
    }

    /// Draws into the processor's cache what loading these will read. Done for several at once, the
    /// waits for memory overlap.
    pub fn warm<'s>(&mut self, snapshots: impl Iterator<Item = &'s Snapshot>) {
        for snapshot in snapshots {
            let Saved { row, marks, states } = self.0.get(snapshot.rest);
            let state = states.first().map(|state| &**state);
            let (first, last) = (row.first().copied(), row.last().copied());
            std::hint::black_box((first, last, marks.is_empty(), state));
        }
    }

    /// A hash of a snapshot that is the same in every run, on any threads.
    pub fn stable_hash(&mut self, snapshot: &Snapshot, hasher: &mut impl Hasher) {
        (snapshot.health, snapshot.hidden, self.0.stable_hash(snapshot.rest)).hash(hasher);
    }

    #[inline(always)]
    pub(super) fn save(
        &mut self,
        bout: &mut Bout,
        seat: Seat,
        kind: &Kind,
        states: &mut [StateCell],
    ) -> Snapshot {
        let member = &bout.members[seat.index()];
        if member.has_changed || member.twin.is_some() || kind.has_switched_states {
            let saved = self.number(bout, seat, kind, &mut states[..kind.states.len()]);
            let member = &mut bout.members[seat.index()];
            (member.saved, member.has_changed) = (saved, false);
        }
        let member = &bout.members[seat.index()];
        Snapshot { health: member.health, hidden: member.hidden, rest: member.saved }
    }

    #[inline(never)]
    fn number(&mut self, bout: &Bout, seat: Seat, kind: &Kind, states: &mut [StateCell]) -> u32 {
        let member = &bout.members[seat.index()];
        // With nothing queued, a holder that is switched off will start afresh before it is next used.
        if kind.has_switched_states && bout.is_between_turns() {
            let is_off = |switch| bout.stat(member, switch) == 0.0;
            let idle = kind.holders.iter().filter(|holder| holder.switch.is_some_and(is_off));
            for at in idle.flat_map(|holder| holder.states.clone()) {
                kind.states[at].copy_to(states[at].get_mut());
            }
        }
        let live = Live { row: &bout.cells[bout.row(member)], marks: &member.marks, states };
        self.0.number_of(&live, member.saved, || Saved {
            row: live.row.into(),
            marks: live.marks.clone(),
            states: live.states.iter().map(|state| state.borrow().boxed()).collect(),
        })
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        bout: &mut Bout,
        seat: Seat,
        snapshot: &Snapshot,
        kinds: &[Kind],
        states: &mut Vec<StateCell>,
    ) {
        let member = &mut bout.members[seat.index()];
        (member.health, member.hidden) = (snapshot.health, snapshot.hidden);
        if member.has_changed || member.saved != snapshot.rest || member.twin.is_some() {
            self.load_rest(bout, seat, snapshot.rest, kinds, states);
        }
    }

    #[inline(never)]
    fn load_rest(
        &mut self,
        bout: &mut Bout,
        seat: Seat,
        rest: u32,
        kinds: &[Kind],
        states: &mut Vec<StateCell>,
    ) {
        let (row, saved) = (bout.row(&bout.members[seat.index()]), self.0.get(rest));
        let member = &mut bout.members[seat.index()];
        bout.cells[row].copy_from_slice(&saved.row);
        if !(member.marks.is_empty() && saved.marks.is_empty()) {
            member.marks.clone_from(&saved.marks);
        }
        member.awake = kinds[member.kind as usize].awake(&saved.row);
        fill(states, &saved.states);
        (member.saved, member.has_changed) = (rest, false);
    }
}
