//! One bout outside any app's world, and all that it takes to fight, save and restore it.

use bevy_ecs::prelude::*;

use super::bout::{Answer, Bout, Member, Move, Progress};
use super::fight::{Fight, Kind};
use super::fighter::{StateCell, States};
use super::ruleset::Playbook;
use super::schedule::{self, Cast, Common};
use super::seat::Seat;
use super::snapshot::{self, Snapshot, Store};

pub(crate) struct Arena<'g> {
    fight: Fight<'g>,
    states: States,
    pub store: Store,
    /// Present if its steps are runs of the schedule, and not direct calls.
    stage: Option<Box<Stage>>,
}

/// A world with one bout in it.
struct Stage {
    world: World,
    schedule: Schedule,
    bout: Entity,
}

impl<'g> Arena<'g> {
    /// Each member's kind is one of the playbook's. A bout that `is_watched` runs on the schedule.
    pub fn new(playbook: &'g Playbook, mut bout: Bout, is_watched: bool) -> Self {
        let Playbook { ruleset, setting, kinds } = playbook;
        bout.make_rows(setting.rulebook.stats.len());
        bout.format.takes_shortcuts = !ruleset.is_reference;
        let is_staged = ruleset.is_reference || is_watched && !ruleset.forces_shortcuts;
        let mut arena = Self {
            states: bout.members.iter().map(|_| Vec::new()).collect(),
            fight: Fight::new(bout, setting, kinds),
            store: Store::default(),
            stage: is_staged.then(|| Box::new(Stage::new(playbook))),
        };
        for seat in (0..arena.states.len() as u32).map(Seat) {
            let member = &mut arena.bout().members[seat.index()];
            member.entity = Entity::from_raw_u32(member.home).unwrap_or(Entity::PLACEHOLDER);
            member.interest = kinds[member.kind as usize].interest;
            arena.make_fresh(seat);
        }
        arena
    }

    #[inline]
    pub fn bout(&mut self) -> &mut Bout {
        &mut self.fight.bout
    }

    #[inline]
    pub fn seen(&self) -> &Bout {
        &self.fight.bout
    }

    /// A fighter's kind, and the states of its holders.
    #[inline]
    pub fn parts(&self, member: &Member) -> (&'g Kind, &[StateCell]) {
        (&self.fight.kinds[member.kind as usize], &self.states[member.home as usize])
    }

    /// Looks into the bout as a rule would, between two steps.
    pub fn fight(&mut self) -> &mut Fight<'g> {
        self.fight.act_as_engine();
        &mut self.fight
    }

    /// What the policy `list` would take at the decision that the bout is waiting for. Where it would
    /// go is found by having it take its turn, so the bout is of no use afterwards.
    pub fn habit(&mut self) -> Option<Move> {
        let (seat, decision) = self.seen().position.decision()?;
        if !decision.is_of_places() {
            return self.fight().habit();
        }
        let moves = decision.moves.clone();
        self.bout().answer(Answer::Habit);
        while self.seen().progress == Progress::Open
            && self.seen().position.verdict.is_none()
            && !self.seen().is_between_turns()
        {
            self.step();
        }
        let place = self.fight().place_of(seat);
        moves.iter().find(|one| one.place == place).or(moves.first()).cloned()
    }

    /// Resolves one step, if the bout is open.
    pub fn step(&mut self) {
        self.go_on(false);
    }

    /// Steps until the bout is over, waits for a decision or pauses.
    pub fn run(&mut self) {
        self.go_on(true);
    }

    fn go_on(&mut self, is_to_the_end: bool) {
        // Seats may have been given other kinds or numbers.
        self.fight.turn_to(Seat::NOBODY);
        if let Some(stage) = &mut self.stage {
            return stage.go_on(&mut self.fight.bout, &mut self.states, is_to_the_end);
        }
        self.fight.go_on(&self.states, is_to_the_end);
    }

    /// Puts another kind of fighter in a seat. It must then be loaded, or made fresh.
    #[inline]
    pub fn set_kind(&mut self, seat: Seat, kind: u32) {
        let member = &mut self.fight.bout.members[seat.index()];
        if member.kind != kind {
            let Kind { interest, sheet, .. } = &self.fight.kinds[kind as usize];
            (member.kind, member.interest, member.policy) = (kind, *interest, sheet.policy);
            member.has_changed = true;
        }
    }

    /// Puts a fighter as it is before it enters.
    pub fn make_fresh(&mut self, seat: Seat) {
        let Member { seat, kind, home, .. } = self.fight.bout.members[seat.index()];
        self.fight.make_fresh(seat);
        snapshot::fill(&mut self.states[home as usize], &self.fight.kinds[kind as usize].states);
    }

    #[inline]
    pub fn snapshot(&mut self, seat: Seat) -> Snapshot {
        let Member { kind, home, .. } = self.fight.bout.members[seat.index()];
        let (kind, states) = (&self.fight.kinds[kind as usize], &mut self.states[home as usize]);
        self.store.save(&mut self.fight.bout, seat, kind, states)
    }

    /// Gives the fighter in a seat the state of one of the same kind.
    #[inline]
    pub fn load(&mut self, seat: Seat, snapshot: &Snapshot) {
        let Member { home, twin, .. } = self.fight.bout.members[seat.index()];
        let (Fight { bout, kinds, .. }, states) =
            (&mut self.fight, &mut self.states[home as usize]);
        self.store.load(bout, seat, snapshot, kinds, states);
        if let Some(twin) = twin {
            std::hint::cold_path();
            self.store.load(bout, twin, snapshot, kinds, states);
        }
    }

    /// Exchanges snapshots with the arena that `store` came from. Its own so far mean nothing any more.
    pub fn adopt(&mut self, store: Store) {
        self.store = store;
        self.bout().members.iter_mut().for_each(|member| member.has_changed = true);
    }

    /// Puts its bout as that of another arena is, which has the same seats. Only the fighters in
    /// `seats` are copied, and its dice stay as they are.
    pub fn copy(&mut self, source: &Arena, seats: &[Seat]) {
        let (bout, original) = (&mut self.fight.bout, &source.fight.bout);
        let twins = seats.iter().filter_map(|seat| original.members[seat.index()].twin);
        for seat in seats.iter().copied().chain(twins).map(Seat::index) {
            let (member, from) = (&mut bout.members[seat], &original.members[seat]);
            (member.health, member.hidden, member.has_changed) = (from.health, from.hidden, true);
            member.marks.clone_from(&from.marks);
            let row = &original.cells[original.row(from)];
            member.awake = self.fight.kinds[member.kind as usize].awake(row);
            bout.cells[original.row(from)].copy_from_slice(row);
            let states = self.states[seat].iter_mut().zip(&source.states[seat]);
            states.for_each(|(state, from)| from.borrow().copy_to(state.get_mut()));
        }
        bout.fault = None;
        bout.renumber(original.members[0].seat.generation());
        bout.position.clone_from(&original.position);
        bout.resume();
    }
}

impl Stage {
    fn new(Playbook { ruleset, setting, kinds }: &Playbook) -> Self {
        let mut world = World::new();
        world.insert_resource(Common(setting.clone()));
        let bout = world.spawn((Bout::empty(), Cast::new(kinds.clone()))).id();
        Self { world, schedule: schedule::combat(ruleset, setting), bout }
    }

    #[inline(never)]
    fn go_on(&mut self, bout: &mut Bout, states: &mut States, is_to_the_end: bool) {
        loop {
            self.exchange(bout, states);
            self.schedule.run(&mut self.world);
            self.exchange(bout, states);
            if !(is_to_the_end && bout.is_open()) {
                return;
            }
        }
    }

    /// Moves the bout into the world, or out again.
    fn exchange(&mut self, bout: &mut Bout, states: &mut States) {
        let mut entity = self.world.entity_mut(self.bout);
        if let Ok((mut own, mut cast)) = entity.get_components_mut::<(&mut Bout, &mut Cast)>() {
            std::mem::swap(&mut *own, bout);
            std::mem::swap(cast.parts().1, states);
        }
    }
}
