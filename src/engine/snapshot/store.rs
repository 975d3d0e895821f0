//! Snapshots of whole fighters.

use std::any::Any;
use std::hash::{Hash, Hasher};

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::column::{Column, Load};
use super::numbering::Numbering;
use crate::engine::bout::{Cell, Member, Saved};
use crate::engine::fighter::{Health, Stats};

/// A fighter's whole state. It can be loaded into any fighter of the same template.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Snapshot {
    pub health: Health,
    /// The numbers of its stats and of its [`Row`].
    body: u32,
    row: u32,
    hidden: bool,
}

impl Snapshot {
    #[inline]
    fn of(member: &Member) -> Self {
        let Saved { body, row, .. } = member.saved;
        Self { health: member.health, body, row, hidden: member.body.hidden }
    }
}

/// The number of each state component of each of a fighter's holders.
type Row = SmallVec<[u32; 6]>;

/// Stands for the state of a holder that is switched off, and will start afresh.
const IDLE: u32 = u32::MAX - 1;

/// What it takes for another store of the same ruleset to understand this one's snapshots.
pub(crate) struct SharedValues(Numbering<Row>, Numbering<Stats>, Vec<Box<dyn Any + Send>>);

pub(in crate::engine) struct Store {
    rows: Numbering<Row>,
    bodies: Numbering<Stats>,
    columns: Vec<(ComponentId, Box<dyn Column>)>,
    /// For each column, the loads that wait to be made together.
    pending: Vec<Vec<Load>>,
    waiting: usize,
    /// Whether a fighter that says it is unchanged since it was last saved or loaded is believed.
    trusts: bool,
    /// How many loads it takes to go over to slices of tables.
    pub slices_from: usize,
    /// How many rows and bodies there were when loads began to be [owed](Member::owe), if they are.
    lazy_from: Option<usize>,
}

impl Store {
    pub fn new(columns: Vec<(ComponentId, Box<dyn Column>)>, trusts: bool) -> Self {
        let pending = vec![Vec::new(); columns.len()];
        Self {
            rows: Numbering::default(),
            lazy_from: None,
            bodies: Numbering::default(),
            columns,
            pending,
            waiting: 0,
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
        member.saved =
            Saved { row: Saved::NONE, is_owed: false, body: Saved::NONE, cells: cells.into() };
    }

    /// Says whether loads are only owed, until the fighters [catch up](Self::catch_up).
    pub fn set_lazy(&mut self, is_lazy: bool) {
        self.lazy_from = is_lazy.then(|| self.rows.known() + self.bodies.known());
    }

    /// Roughly the memory of the states that it has met since it became lazy.
    pub fn grown_bytes(&self) -> usize {
        (self.rows.known() + self.bodies.known() - self.lazy_from.unwrap_or(0)) * 300
    }

    /// With `is_calm`, nothing is queued, so the holders that are switched off have no state.
    #[inline]
    pub fn save(&mut self, world: &World, member: &mut Member, is_calm: bool) -> Snapshot {
        if std::mem::take(&mut member.body_changed) || !self.trusts {
            member.saved.body = self.bodies.number_like(&member.body.stats, member.saved.body);
        }
        let may_be_idle = || member.saved.cells.iter().any(|cell| cell.switch.is_some());
        if !member.saved.is_owed && (member.components_changed || !self.trusts || may_be_idle()) {
            self.save_row(world, member, is_calm);
        }
        Snapshot::of(member)
    }

    /// What [`save`](Self::save) would give, where a memo has kept the numbers up to date.
    #[inline]
    pub fn known(&self, member: &Member) -> Option<Snapshot> {
        (self.lazy_from.is_some() && !member.has_changed()).then(|| Snapshot::of(member))
    }

    fn save_row(&mut self, world: &World, member: &mut Member, is_calm: bool) {
        let changed = std::mem::take(&mut member.components_changed) || !self.trusts;
        let (Member { saved, body, .. }, mut row) = (member, Row::new());
        for cell in &mut saved.cells {
            let switch = cell.switch.map(|switch| body.stats.get(switch));
            let was_idle = !changed && cell.number == Saved::NONE;
            if switch.is_some_and(|switch| is_calm && switch == 0.0 || was_idle && switch <= 0.0) {
                cell.number = Saved::NONE;
                row.push(IDLE);
                continue;
            }
            if changed || cell.number == Saved::NONE {
                let column = &mut self.columns[usize::from(cell.column)].1;
                cell.number = column.save(world, cell.at.entity, cell.number);
            }
            row.push(cell.number);
        }
        saved.row = self.rows.number_like(&row, saved.row);
    }

    /// Its components take their values at the next [`flush`](Self::flush).
    #[inline(always)]
    pub fn load(&mut self, member: &mut Member, snapshot: &Snapshot) {
        (member.health, member.body.hidden) = (snapshot.health, snapshot.hidden);
        if member.saved.body != snapshot.body || member.body_changed || !self.trusts {
            self.load_body(member, snapshot.body);
        }
        let is_same = member.saved.row == snapshot.row && !member.components_changed && self.trusts;
        if self.lazy_from.is_none() && (!is_same || member.saved.is_owed) {
            self.load_row(member, snapshot.row);
        } else if !is_same {
            member.owe(snapshot.row);
        }
    }

    #[inline(never)]
    pub fn load_body(&mut self, member: &mut Member, body: u32) {
        member.body.stats.clone_from(self.bodies.get(body));
        (member.saved.body, member.body_changed) = (body, false);
    }

    /// Loads the rows that fighters are owed.
    #[inline]
    pub fn catch_up(&mut self, members: &mut [Member]) {
        for member in members.iter_mut().filter(|member| member.saved.is_owed) {
            self.load_row(member, member.saved.row);
        }
    }

    fn load_row(&mut self, member: &mut Member, row: u32) {
        (member.saved.row, member.saved.is_owed) = (row, false);
        let changed = std::mem::take(&mut member.components_changed) || !self.trusts;
        for (cell, &number) in member.saved.cells.iter_mut().zip(self.rows.get(row)) {
            if number == IDLE {
                cell.number = Saved::NONE;
            } else if changed || cell.number != number {
                self.pending[usize::from(cell.column)].push((cell.at, number));
                (cell.number, self.waiting) = (number, self.waiting + 1);
            }
        }
    }

    #[inline]
    pub fn flush(&mut self, world: &mut World) {
        if std::mem::take(&mut self.waiting) > 0 {
            for ((_, column), loads) in
                self.columns.iter_mut().zip(&mut self.pending).filter(|one| !one.1.is_empty())
            {
                column.load(world, loads, loads.len() >= self.slices_from);
                loads.clear();
            }
        }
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
        (snapshot.health, snapshot.hidden).hash(hasher);
        hasher.write_u64(self.bodies.stable_hash(snapshot.body));
        let row = self.rows.get(snapshot.row);
        for (cell, &number) in member.saved.cells.iter().zip(row).filter(|one| *one.1 != IDLE) {
            hasher.write_u64(self.columns[usize::from(cell.column)].1.stable_hash(number));
        }
    }

    /// Roughly the memory that its values take, where a fighter has so many stats.
    pub fn bytes(&self, stats: usize) -> usize {
        self.rows.len() * 100
            + self.bodies.len() * (200 + 8 * stats)
            + self.columns.iter().map(|(_, column)| column.bytes()).sum::<usize>()
    }

    pub fn share(&mut self) -> SharedValues {
        SharedValues(
            self.rows.share(),
            self.bodies.share(),
            self.columns.iter_mut().map(|(_, column)| column.share()).collect(),
        )
    }

    /// Gives up its own numbers for another store's. Every fighter must then be made to forget them.
    pub fn adopt(&mut self, SharedValues(rows, bodies, values): SharedValues) {
        (self.rows, self.bodies) = (rows, bodies);
        self.columns.iter_mut().zip(values).for_each(|((_, column), values)| column.adopt(values));
    }
}
