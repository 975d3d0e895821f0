//! Using again what is already there: memory, and what has been worked out.

use std::sync::OnceLock;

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

/// What is worked out from its owner when it is first needed. A clone starts without it, since an
/// owner is cloned in order to be changed.
pub(crate) struct Lazy<T>(OnceLock<T>);

impl<T> Lazy<T> {
    pub fn get<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        match self.0.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.0.get_or_init(|| value)),
        }
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
