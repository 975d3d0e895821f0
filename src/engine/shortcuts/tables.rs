//! Finds a holder's components without asking the world where it is.
//!
//! `Query::get` takes some forty instructions. In a world that the engine has to itself no entity
//! ever moves, so each holder can remember its table and its row. With many bouts in lockstep it
//! then pays to take each table's columns as slices, once for all of them.

use bevy_ecs::prelude::*;

use super::parts::Parts;
use crate::engine::bout::Location;

/// The most tables that can be taken as slices.
pub(in crate::engine) const MOST_TABLES: usize = 32;

/// How many lookups it takes for slices to pay.
pub(in crate::engine) const WORTH_SLICING: usize = 8;

/// How many entities it takes for slices to pay even for one lookup: by then the world's own record
/// of where each is no longer fits the cache.
pub(in crate::engine) const CROWD: u32 = 16_384;

/// The engine's number for the table that a holder is in.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(in crate::engine) struct TableNumber(pub u8);

pub(in crate::engine) type InTable<D> = (&'static TableNumber, D);

pub(in crate::engine) fn locate(entity: EntityRef) -> Location {
    let table = entity.get::<TableNumber>().map_or(0, |table| table.0);
    Location { entity: entity.id(), table, row: entity.location().table_row.index_u32() }
}

/// The results of a query, by [`Location`].
pub(in crate::engine) enum Tables<'w, D: Parts> {
    Query(Query<'w, 'w, InTable<D>>),
    Slices([D::Columns<'w>; MOST_TABLES]),
}

impl<D: Parts> Tables<'_, D> {
    /// Goes over to slices, which requires that every entity is still where it was spawned.
    #[inline(never)]
    pub fn slice(&mut self) {
        if D::IS_DENSE
            && matches!(self, Self::Query(_))
            && let Self::Query(query) = std::mem::replace(self, Self::Slices(Default::default()))
            && let (Ok(tables), Self::Slices(slices)) = (query.contiguous_iter_inner(), self)
        {
            for (numbers, table) in tables {
                slices[usize::from(numbers[0].0) % MOST_TABLES] = D::columns(table);
            }
        }
    }

    #[inline(always)]
    pub fn get(&mut self, at: Location) -> Option<D::Refs<'_>> {
        match self {
            Self::Query(query) => query.get_mut(at.entity).ok().map(|found| D::refs(found.1)),
            Self::Slices(slices) => {
                D::row(&mut slices[usize::from(at.table) % MOST_TABLES], at.row as usize)
            }
        }
    }
}
