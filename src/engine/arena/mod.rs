//! A world of bouts in lockstep, for one thread. Each bout has a numbered lane.

mod memory;

use std::hash::Hasher;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use indexmap::IndexSet;

use self::memory::Memory;
use super::bout::{Bout, Member, Tally};
use super::fight::Fight;
use super::rulebook::Reads;
use super::schedule::{Bouts, Common, Driver, FighterTemplate, Ruleset};
use super::seat::Seat;
use super::shortcuts::{CROWD, MOST_TABLES, TableNumber, WORTH_SLICING};
use super::snapshot::{SharedValues, Snapshot, Store};
use crate::error::Result;

pub(crate) struct Arena {
    world: World,
    schedule: Schedule,
    store: Store,
    /// Bouts are never despawned and never change archetype, so a lane is also a row of their table.
    lanes: Vec<Entity>,
    /// The ids of the tables that holders are in, by [`TableNumber`].
    tables: IndexSet<u32>,
    bouts: QueryState<&'static mut Bout>,
    fights: SystemState<Bouts<'static, 'static>>,
    width: usize,
    memory: Memory,
    is_reference: bool,
    /// Whether a system sees every entity in the world, so that there can be only one bout.
    sees_all: bool,
}

/// The bouts of an arena, between two steps.
pub(crate) struct Lanes<'a> {
    pub bouts: &'a mut [Bout],
    store: &'a mut Store,
}

impl Lanes<'_> {
    /// Gives the fighter in a seat the state of one of the same template.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, seat: Seat, snapshot: &Snapshot) {
        let member = &mut self.bouts[lane].members[seat.index()];
        match member.twin {
            None => self.store.load(member, snapshot),
            Some(twin) => self.load_twins(lane, [twin, seat], snapshot),
        }
    }

    /// The snapshot of a fighter whose state has been saved or loaded, if it has not changed since.
    #[inline]
    fn known(&self, lane: usize, seat: Seat) -> Option<Snapshot> {
        self.store.known(&self.bouts[lane].members[seat.index()])
    }

    /// They share their components, so neither knows what those hold.
    #[cold]
    fn load_twins(&mut self, lane: usize, seats: [Seat; 2], snapshot: &Snapshot) {
        for seat in seats {
            let member = &mut self.bouts[lane].members[seat.index()];
            member.components_changed = true;
            self.store.load(member, snapshot);
        }
    }
}

impl Arena {
    pub fn new(ruleset: &Ruleset) -> Result<Self> {
        let mut world = World::new();
        let installed = ruleset.install(&mut world, Driver::Headless)?;
        let (mut schedule, sees_all) = (installed.schedule, installed.sees_all);
        // No rule can take `Commands`, so there is never anything to apply.
        schedule.set_apply_final_deferred(false);
        let columns = ruleset
            .states
            .iter()
            .map(|state| ((state.register)(&mut world), (state.column)(&mut world)));
        Ok(Self {
            store: Store::new(columns.collect(), !(ruleset.is_reference || sees_all)),
            lanes: Vec::new(),
            tables: IndexSet::new(),
            bouts: world.query(),
            fights: SystemState::new(&mut world),
            width: usize::MAX,
            memory: Memory::new(ruleset, sees_all),
            is_reference: ruleset.is_reference,
            sees_all,
            world,
            schedule,
        })
    }

    /// Whether it can hold several bouts at once.
    pub fn allows_lockstep(&self) -> bool {
        !(self.is_reference || self.sees_all)
    }

    pub fn spawn(
        &mut self,
        template: &FighterTemplate,
        ruleset: &Ruleset,
        is_summons: bool,
    ) -> Member {
        let fighter = template.spawn(&mut self.world, ruleset, is_summons);
        for entity in Member::entities(&self.world, fighter).collect::<smallvec::SmallVec<[_; 8]>>()
        {
            let mut entity = self.world.entity_mut(entity);
            let (number, _) = self.tables.insert_full(entity.location().table_id.as_u32());
            if let Some(mut table) = entity.get_mut() {
                *table = TableNumber(number as u8);
            }
        }
        let slices_from = match self.world.entities().len() {
            _ if self.tables.len() > MOST_TABLES || !self.allows_lockstep() => usize::MAX,
            CROWD.. => 1,
            _ => WORTH_SLICING,
        };
        if self.store.slices_from != slices_from {
            (self.store.slices_from, self.common().slices_from) = (slices_from, slices_from);
        }
        let mut member = Member::of(&self.world, fighter);
        self.store.enrol(&self.world, &mut member);
        member
    }

    /// Says whether a fighter has a seat in some bout. If not, no system may see it.
    #[inline]
    pub fn set_seated(&mut self, member: &Member, is_seated: bool) {
        if self.sees_all {
            self.store.flush(&mut self.world);
            for holder in &member.holders {
                let mut entity = self.world.entity_mut(holder.location.entity);
                _ = if is_seated { entity.remove::<Disabled>() } else { entity.insert(Disabled) };
            }
        }
    }

    pub fn add_lane(&mut self, mut bout: Bout) {
        bout.indexes_crowds = !self.is_reference;
        self.lanes.push(self.world.spawn(bout).id());
    }

    pub fn len(&self) -> usize {
        self.lanes.len()
    }

    #[inline]
    pub fn lanes(&mut self) -> Lanes<'_> {
        let tables = self.bouts.query_mut(&mut self.world).contiguous_iter_inner();
        let table = tables.ok().and_then(|mut tables| tables.next());
        let bouts = table
            .map_or(&mut [][..], |table| ContiguousMut::bypass_change_detection_split(table).0);
        Lanes { bouts, store: &mut self.store }
    }

    /// Every lane's bout, in order.
    #[inline]
    pub fn bouts(&mut self) -> &mut [Bout] {
        self.lanes().bouts
    }

    #[inline]
    pub fn bout(&mut self, lane: usize) -> &mut Bout {
        &mut self.bouts()[lane]
    }

    /// Resolves one step in each open bout among the first `width` lanes.
    #[inline]
    pub fn step(&mut self, width: usize) {
        if self.width != width {
            (self.width, self.common().width) = (width, width);
        }
        if self.remembers() { self.step_from_memory() } else { self.run_systems() }
    }

    #[inline]
    fn run_systems(&mut self) {
        self.store.flush(&mut self.world);
        self.schedule.run(&mut self.world);
    }

    fn common(&mut self) -> &mut Common {
        self.world.resource_mut::<Common>().into_inner()
    }

    /// Has the start of each fight take a step of its own, so that no step is two beats; and has
    /// states keep some counts that no formula reads.
    pub fn serve_solver(&mut self, kept: Reads) {
        let setting = &mut self.common().setting;
        (setting.opens_apart, setting.reads) = (true, setting.reads.or(kept));
    }

    /// Puts a lane as one of another arena is, which has the same seats. Only the fighters in
    /// `seats` are copied, and its dice stay as they are.
    pub fn copy(&mut self, lane: usize, source: &mut Self, source_lane: usize, seats: &[Seat]) {
        source.catch_up(source_lane);
        self.store.flush(&mut self.world);
        source.store.flush(&mut source.world);
        let Some(original) = source.world.get::<Bout>(source.lanes[source_lane]) else { return };
        let mut members = std::mem::take(&mut self.bout(lane).members);
        let twins = seats.iter().filter_map(|seat| original.members[seat.index()].twin);
        for seat in seats.iter().copied().chain(twins).map(Seat::index) {
            self.store.copy(
                (&mut self.world, &mut members[seat]),
                (&source.world, &original.members[seat]),
            );
        }
        let bout = self.bout(lane);
        (bout.members, bout.fault) = (members, None);
        bout.renumber(original.members[0].seat.generation());
        bout.position.clone_from(&original.position);
        bout.resume();
    }

    /// The sums over all lanes, by seat. Nothing is counted until it has been given a length.
    pub fn tallies(&mut self) -> &mut Vec<Tally> {
        let tallies = &mut self.world.resource_mut::<Common>().into_inner().tallies;
        self.memory.tally(tallies);
        tallies
    }

    /// Appends the lanes among the first `width` whose bouts are over or wait for a decision.
    #[inline]
    pub fn stopped(&mut self, width: usize, lanes: &mut Vec<usize>) {
        let bouts = self.bouts()[..width].iter().enumerate();
        lanes.extend(bouts.filter(|(_, bout)| !bout.is_open()).map(|(lane, _)| lane));
    }

    /// Looks into a bout as a rule would, between two steps.
    pub fn with_fight<T: Default>(&mut self, lane: usize, act: impl FnOnce(&mut Fight) -> T) -> T {
        let fights = self.fights.get_mut(&mut self.world).ok();
        fights.and_then(|mut fights| fights.with(self.lanes[lane], act)).unwrap_or_default()
    }

    #[inline]
    pub fn load(&mut self, lane: usize, seat: Seat, snapshot: &Snapshot) {
        self.lanes().load(lane, seat, snapshot);
    }

    pub fn snapshot(&mut self, lane: usize, seat: Seat) -> Snapshot {
        if let Some(snapshot) = self.lanes().known(lane, seat) {
            return snapshot;
        }
        let mut snapshot = Snapshot::default();
        self.save(lane, &[seat], |_, saved| snapshot.clone_from(saved));
        snapshot
    }

    /// Calls `keep` with a snapshot of the fighter in each of `seats`.
    #[inline]
    pub fn save(&mut self, lane: usize, seats: &[Seat], mut keep: impl FnMut(Seat, &Snapshot)) {
        self.store.flush(&mut self.world);
        // The members leave their bout for the while, so that the world can be read beside them.
        let bout = self.bout(lane);
        let (mut members, is_calm) = (std::mem::take(&mut bout.members), bout.is_between_turns());
        for &seat in seats {
            let member = &mut members[seat.index()];
            member.components_changed |= member.twin.is_some();
            keep(seat, &self.store.save(&self.world, member, is_calm));
        }
        self.bout(lane).members = members;
    }

    /// Feeds `hasher` the values that a snapshot of the fighter in a seat stands for.
    pub fn stable_hash(&mut self, seat: Seat, snapshot: &Snapshot, hasher: &mut impl Hasher) {
        let Lanes { bouts, store } = self.lanes();
        store.stable_hash(&bouts[0].members[seat.index()], snapshot, hasher);
    }

    /// Roughly the memory that saved values take.
    pub fn saved_bytes(&mut self) -> usize {
        let stats = self.common().setting.rulebook.stats.len();
        self.store.bytes(stats)
    }

    /// What another arena of the same ruleset needs in order to exchange snapshots with this one.
    pub fn share(&mut self) -> SharedValues {
        self.store.share()
    }

    /// Exchanges snapshots with another arena from now on. Its own so far mean nothing any more,
    /// and fighters outside its bouts must be told to [forget](Member::forget_saved) them.
    pub fn adopt(&mut self, values: SharedValues) {
        self.forget();
        self.store.flush(&mut self.world);
        self.store.adopt(values);
        self.bouts().iter_mut().flat_map(|bout| &mut bout.members).for_each(Member::forget_saved);
    }
}
