//! Snapshots of whole fighters.

use std::any::Any;
use std::hash::{Hash, Hasher};

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::column::{Column, Load};
use super::numbering::Numbering;
use crate::engine::bout::{Body, Cell, Member, Saved};
use crate::engine::fighter::Health;

/// A fighter's whole state. It can be loaded into any fighter of the same template.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Snapshot {
    pub health: Health,
    /// The number of its body, and then of each state component of each of its holders.
    numbers: SmallVec<[u32; 4]>,
}

/// Stands for the state of a holder that is switched off, and will start afresh.
const IDLE: u32 = u32::MAX - 1;

/// What it takes for another store of the same ruleset to understand this one's snapshots.
pub(crate) struct SharedValues(Numbering<Body>, Vec<Box<dyn Any + Send>>);

pub(in crate::engine) struct Store {
    bodies: Numbering<Body>,
    columns: Vec<(ComponentId, Box<dyn Column>)>,
    /// For each column, the loads that wait to be made together.
    pending: Vec<Vec<Load>>,
    any_pending: bool,
    /// Whether a fighter that says it is unchanged since it was last saved or loaded is believed.
    trusts: bool,
    /// How many loads it takes to go over to slices of tables.
    pub slices_from: usize,
}

impl Store {
    pub fn new(columns: Vec<(ComponentId, Box<dyn Column>)>, trusts: bool) -> Self {
        let pending = vec![Vec::new(); columns.len()];
        Self {
            bodies: Numbering::default(),
            columns,
            pending,
            any_pending: false,
            trusts,
            slices_from: usize::MAX,
        }
    }

    /// Finds the state components of a newly spawned fighter.
    pub fn enrol(&mut self, world: &World, member: &mut Member) {
        self.columns.iter_mut().for_each(|(_, column)| column.update(world));
        let mut cells = Vec::new();
        for holder in &member.holders {
            let entity = world.entity(holder.location.entity);
            let held = (0..).zip(&self.columns).filter(|(_, (id, _))| entity.contains_id(*id));
            let cell = |(column, _)| Cell {
                at: holder.location,
                switch: holder.switch,
                column,
                number: Saved::NONE,
            };
            cells.extend(held.map(cell));
        }
        member.saved = Saved { body: Saved::NONE, cells: cells.into() };
    }

    /// With `is_calm`, nothing is queued, so the holders that are switched off have no state.
    #[inline]
    pub fn save(
        &mut self,
        world: &World,
        member: &mut Member,
        is_calm: bool,
        snapshot: &mut Snapshot,
    ) {
        let Member { saved, body, .. } = member;
        if std::mem::take(&mut member.body_changed) || !self.trusts {
            saved.body = self.bodies.number_like(body, saved.body);
        }
        snapshot.health = member.health;
        snapshot.numbers.clear();
        snapshot.numbers.push(saved.body);
        let changed = std::mem::take(&mut member.components_changed) || !self.trusts;
        for cell in &mut saved.cells {
            if is_calm && cell.switch.is_some_and(|switch| body.stats.get(switch) == 0.0) {
                cell.number = Saved::NONE;
                snapshot.numbers.push(IDLE);
                continue;
            }
            if changed || cell.number == Saved::NONE {
                cell.number = self.columns[usize::from(cell.column)].1.save(
                    world,
                    cell.at.entity,
                    cell.number,
                );
            }
            snapshot.numbers.push(cell.number);
        }
    }

    /// Its components take their values at the next [`flush`](Self::flush).
    #[inline(always)]
    pub fn load(&mut self, member: &mut Member, snapshot: &Snapshot) {
        let (saved, [body, numbers @ ..]) = (&mut member.saved, &snapshot.numbers[..]) else {
            return;
        };
        member.health = snapshot.health;
        if std::mem::take(&mut member.body_changed) || !self.trusts || saved.body != *body {
            self.load_body(&mut member.body, *body);
            saved.body = *body;
        }
        let changed = std::mem::take(&mut member.components_changed) || !self.trusts;
        for (cell, &number) in saved.cells.iter_mut().zip(numbers) {
            if number == IDLE {
                cell.number = Saved::NONE;
            } else if changed || cell.number != number {
                self.pending[usize::from(cell.column)].push((cell.at, number));
                (cell.number, self.any_pending) = (number, true);
            }
        }
    }

    #[inline(never)]
    fn load_body(&mut self, body: &mut Body, number: u32) {
        body.clone_from(self.bodies.get(number));
    }

    #[inline]
    pub fn flush(&mut self, world: &mut World) {
        if std::mem::take(&mut self.any_pending) {
            for ((_, column), loads) in
                self.columns.iter_mut().zip(&mut self.pending).filter(|one| !one.1.is_empty())
            {
                column.load(world, loads, loads.len() >= self.slices_from);
                loads.clear();
            }
        }
    }

    #[inline]
    pub fn needs_flush(&self) -> bool {
        self.any_pending
    }

    /// Gives a fighter the state of one of the same template in another world.
    pub fn copy(
        &mut self,
        (world, member): (&mut World, &mut Member),
        (source, original): (&World, &Member),
    ) {
        member.health = original.health;
        member.body.clone_from(&original.body);
        member.forget_saved();
        for (cell, from) in member.saved.cells.iter().zip(&original.saved.cells) {
            self.columns[usize::from(cell.column)]
                .1
                .copy((world, cell.at.entity), (source, from.at.entity));
        }
    }

    /// A hash of a snapshot of `member` that is the same in every run, on any threads.
    pub fn stable_hash(&mut self, member: &Member, snapshot: &Snapshot, hasher: &mut impl Hasher) {
        snapshot.health.hash(hasher);
        hasher.write_u64(self.bodies.stable_hash(snapshot.numbers[0]));
        for (cell, &number) in
            member.saved.cells.iter().zip(&snapshot.numbers[1..]).filter(|one| *one.1 != IDLE)
        {
            hasher.write_u64(self.columns[usize::from(cell.column)].1.stable_hash(number));
        }
    }

    /// Roughly the memory that its values take, where a fighter has so many stats.
    pub fn bytes(&self, stats: usize) -> usize {
        self.bodies.len() * (200 + 8 * stats)
            + self.columns.iter().map(|(_, column)| column.bytes()).sum::<usize>()
    }

    pub fn share(&mut self) -> SharedValues {
        SharedValues(
            self.bodies.share(),
            self.columns.iter_mut().map(|(_, column)| column.share()).collect(),
        )
    }

    /// Gives up its own numbers for another store's. Every fighter must then be made to forget them.
    pub fn adopt(&mut self, SharedValues(bodies, values): SharedValues) {
        self.bodies = bodies;
        self.columns.iter_mut().zip(values).for_each(|((_, column), values)| column.adopt(values));
    }
}
