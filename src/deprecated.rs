//! Released names that new code should not use, each in terms of what replaced it.

#![allow(deprecated)]

use std::any::TypeId;

use crate::engine::{Fight, Moment, NamedMoment, Parts, Rule};

impl Moment {
    #[inline(always)]
    pub(crate) fn renamed(self) -> Option<NamedMoment> {
        (self == Self::Watch).then_some(NamedMoment::WATCHED)
    }
}

/// A task as a type that names it, and two numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Noted(TypeId, [u32; 2]);

impl Fight<'_, '_> {
    /// Queues a task that is named by the type `Task` and carries a `note`.
    #[deprecated(since = "0.1.1", note = "`queue` takes a task of any plain type")]
    pub fn later<Task: 'static>(&mut self, note: [u32; 2]) {
        self.queue(Noted(TypeId::of::<Task>(), note));
    }

    /// The note of the `Task` that this step began as, if it began as one.
    #[deprecated(since = "0.1.1", note = "use `queue` and `task`")]
    pub fn note<Task: 'static>(&self) -> Option<[u32; 2]> {
        self.task::<Noted>().filter(|noted| noted.0 == TypeId::of::<Task>()).map(|noted| noted.1)
    }
}

impl<D: Parts + 'static> Rule<'_, '_, D> {
    /// Calls `answer` for each task that was queued with [`Fight::later`] and is now due.
    #[deprecated(since = "0.1.1", note = "use `queue` and `take_up`")]
    pub fn resume<Task: 'static>(
        &mut self,
        mut answer: impl FnMut(D::Refs<'_>, &mut Fight, [u32; 2]),
    ) {
        self.take_up(|parts, fight, Noted(task, note)| {
            if task == TypeId::of::<Task>() {
                answer(parts, fight, note);
            }
        });
    }
}
