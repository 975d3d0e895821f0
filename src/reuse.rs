//! Copying into memory that is already there.

/// Implements `Clone` with a `clone_from` that goes field by field, as the derived one does not.
/// Restoring a saved bout then allocates nothing.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident)* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

pub(crate) use clone_in_place;
