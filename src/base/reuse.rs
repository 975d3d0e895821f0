//! Using again what is already there: memory, and what has been worked out.

use std::any::Any;
use std::sync::{Arc, OnceLock};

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

/// Room for what a higher layer works out from its owner, whose type the owner need not know.
/// Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Memo(Arc<OnceLock<Box<dyn Any + Send + Sync>>>);

impl Memo {
    pub fn get<T: Any + Default + Send + Sync>(&self) -> &T {
        let kept = self.0.get_or_init(|| Box::new(T::default()));
        kept.downcast_ref().expect("a memo is only ever asked for one type")
    }
}
