//! The queries whose results can also be taken from [slices of a table](super::tables).

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{ContiguousQueryData, SingleEntityQueryData};

/// What a [`Rule`](crate::extend::Rule) can ask for: `&T`, `&mut T`, an `Option` of either, or a tuple of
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
