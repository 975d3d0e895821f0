//! Finding a fighter's or an item's components.
//!
//! `Query::get` takes some forty instructions, and a turn needs half a dozen components. In a
//! world that the engine has to itself no entity ever moves, so each can remember its table and
//! its row. With many bouts in lockstep it then pays to take each table's columns as slices, once
//! for all of them.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{ContiguousQueryData, SingleEntityQueryData};

/// The most tables that can be taken as slices.
pub(super) const SHELVES: usize = 16;

/// How many lookups it takes for slices to pay.
pub(super) const WORTH_SLICING: usize = 8;

/// How many entities it takes for slices to pay even for one bout: by then the world's own record
/// of where each is no longer fits the cache.
pub(super) const CROWD: u32 = 16_384;

/// The engine's number for the table that a fighter or an item is in.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(super) struct Shelf(pub u8);

/// An entity, and where it was spawned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub entity: Entity,
    shelf: Shelf,
    row: u32,
}

impl Spot {
    pub(super) fn of(entity: EntityRef) -> Self {
        let shelf = entity.get().copied().unwrap_or_default();
        Self { entity: entity.id(), shelf, row: entity.location().table_row.index_u32() }
    }
}

pub(super) type Shelved<D> = (&'static Shelf, D);

/// The results of a query, by [`Spot`].
pub(super) enum Shelves<'w, D: Parts> {
    Query(Query<'w, 'w, Shelved<D>>),
    Slices([D::Columns<'w>; SHELVES]),
}

impl<'w, D: Parts> Shelves<'w, D> {
    /// Goes over to slices, which requires that every entity is still at its spot.
    #[inline(never)]
    pub fn slice(&mut self) {
        if D::IS_DENSE
            && let Self::Query(query) = std::mem::replace(self, Self::Slices(Default::default()))
            && let (Ok(tables), Self::Slices(slices)) = (query.contiguous_iter_inner(), self)
        {
            for (shelf, table) in tables {
                slices[usize::from(shelf[0].0) % SHELVES] = D::columns(table);
            }
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, spot: Spot) -> Option<D::Refs<'_>> {
        match self {
            Self::Query(query) => query.get_mut(spot.entity).ok().map(|found| D::refs(found.1)),
            Self::Slices(slices) => {
                D::row(&mut slices[usize::from(spot.shelf.0) % SHELVES], spot.row as usize)
            }
        }
    }
}

impl<T: Component<Mutability = Mutable>> Shelves<'_, &'static mut T> {
    #[inline(always)]
    pub fn get(&self, spot: Spot) -> Option<&T> {
        match self {
            Self::Query(query) => query.get(spot.entity).ok().map(|found| found.1),
            Self::Slices(slices) => {
                slices[usize::from(spot.shelf.0) % SHELVES].get(spot.row as usize)
            }
        }
    }
}

/// What a [`Rule`](super::Rule) can ask for: `&T`, `&mut T`, an `Option` of either, or a tuple of
/// up to six of those. Its answers are given plain references in the same shape.
#[diagnostic::on_unimplemented(
    message = "a `Rule` cannot ask for `{Self}`",
    note = "ask for `&T`, `&mut T`, an `Option` of either, or a tuple of those"
)]
pub trait Parts: sealed::Access {}

impl<D: sealed::Access> Parts for D {}

pub(super) mod sealed {
    use super::{ContiguousQueryData, SingleEntityQueryData};

    pub trait Access: SingleEntityQueryData + ContiguousQueryData {
        type Refs<'a>;
        type Columns<'a>: Default;

        fn refs<'a>(item: Self::Item<'a, '_>) -> Self::Refs<'a>;
        fn columns<'a>(table: Self::Contiguous<'a, '_>) -> Self::Columns<'a>;
        fn row<'a>(columns: &'a mut Self::Columns<'_>, row: usize) -> Option<Self::Refs<'a>>;
    }
}

impl<T: Component> sealed::Access for &T {
    type Refs<'a> = &'a T;
    type Columns<'a> = &'a [T];

    fn refs<'a>(item: Self::Item<'a, '_>) -> Self::Refs<'a> {
        item
    }

    fn columns<'a>(table: Self::Contiguous<'a, '_>) -> Self::Columns<'a> {
        table
    }

    fn row<'a>(column: &'a mut &[T], row: usize) -> Option<&'a T> {
        column.get(row)
    }
}

impl<T: Component<Mutability = Mutable>> sealed::Access for &mut T {
    type Refs<'a> = &'a mut T;
    type Columns<'a> = &'a mut [T];

    fn refs<'a>(item: Self::Item<'a, '_>) -> Self::Refs<'a> {
        item.into_inner()
    }

    /// Nothing looks for changes in a world that the engine has to itself.
    fn columns<'a>(table: Self::Contiguous<'a, '_>) -> Self::Columns<'a> {
        ContiguousMut::bypass_change_detection_split(table).0
    }

    fn row<'a>(column: &'a mut &mut [T], row: usize) -> Option<&'a mut T> {
        column.get_mut(row)
    }
}

impl<D: sealed::Access> sealed::Access for Option<D> {
    type Refs<'a> = Option<D::Refs<'a>>;
    type Columns<'a> = D::Columns<'a>;

    fn refs<'a>(item: Self::Item<'a, '_>) -> Self::Refs<'a> {
        item.map(D::refs)
    }

    fn columns<'a>(table: Self::Contiguous<'a, '_>) -> Self::Columns<'a> {
        table.map(D::columns).unwrap_or_default()
    }

    fn row<'a>(columns: &'a mut Self::Columns<'_>, row: usize) -> Option<Self::Refs<'a>> {
        Some(D::row(columns, row))
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),*))*) => {$(
        impl<$($part: sealed::Access),*> sealed::Access for ($($part,)*) {
            type Refs<'a> = ($($part::Refs<'a>,)*);
            type Columns<'a> = ($($part::Columns<'a>,)*);

            fn refs<'a>(item: Self::Item<'a, '_>) -> Self::Refs<'a> {
                ($($part::refs(item.$at),)*)
            }

            fn columns<'a>(table: Self::Contiguous<'a, '_>) -> Self::Columns<'a> {
                ($($part::columns(table.$at),)*)
            }

            fn row<'a>(columns: &'a mut Self::Columns<'_>, row: usize) -> Option<Self::Refs<'a>> {
                Some(($($part::row(&mut columns.$at, row)?,)*))
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
