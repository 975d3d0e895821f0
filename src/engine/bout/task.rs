//! What a rule leaves for a later step.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};

/// What a rule can [queue](crate::extend::Fight::queue) or [offer](crate::extend::Rule::offer): any
/// plain value. It is part of the bout's state while it waits, and its type says whose it is.
pub trait Task: Clone + Eq + Hash + Send + Sync + 'static {}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Task for T {}

trait AnyTask: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn AnyTask>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_into(&self, hasher: &mut dyn Hasher);
}

impl<T: Task> AnyTask for T {
    fn boxed(&self) -> Box<dyn AnyTask> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A task of any type.
pub(crate) struct BoxedTask(Box<dyn AnyTask>);

impl BoxedTask {
    pub const MOST_SPARE: usize = 8;

    #[inline]
    pub fn new(task: impl Task) -> Self {
        Self(Box::new(task))
    }

    /// In one of the `spare` boxes, if any is of its type.
    #[inline(always)]
    pub fn reusing<T: Task>(spare: &mut Vec<Self>, task: T) -> Self {
        for at in (0..spare.len()).rev() {
            if let Some(old) = spare[at].get_mut() {
                *old = task;
                return spare.swap_remove(at);
            }
        }
        if spare.len() == Self::MOST_SPARE {
            spare.clear();
        }
        Self::new(task)
    }

    #[inline]
    pub fn get<T: Task>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn get_mut<T: Task>(&mut self) -> Option<&mut T> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    #[inline]
    pub fn id(&self) -> TypeId {
        (&*self.0 as &dyn Any).type_id()
    }

    pub fn into_inner<T: Task>(self) -> Option<T> {
        (self.0 as Box<dyn Any>).downcast().ok().map(|task| *task)
    }
}

impl Clone for BoxedTask {
    fn clone(&self) -> Self {
        Self((*self.0).boxed())
    }
}

impl PartialEq for BoxedTask {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for BoxedTask {}

impl Hash for BoxedTask {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (*self.0).hash_into(state);
    }
}

impl fmt::Debug for BoxedTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Task")
    }
}
