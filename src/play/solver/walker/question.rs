//! A decision that a bout cannot go on without.

use crate::base::error::Result;
use crate::engine::{Answer, Arena, Policy, Seat};

pub(crate) struct Question {
    chooser: Seat,
    /// Who is to answer.
    pub policy: Policy,
}

impl Question {
    /// The one that a bout waits at, if any.
    #[inline]
    pub fn of(arena: &Arena) -> Option<Self> {
        let bout = Some(arena.seen()).filter(|bout| bout.is_waiting())?;
        let (chooser, _) = bout.position.decision()?;
        Some(Self { chooser, policy: bout.members[chooser.index()].policy })
    }

    /// Answers with the move at an index. An error stops the bout, as its fault.
    pub fn answer(self, arena: &mut Arena, choice: Result<u32>) {
        match choice {
            Ok(choice) => arena.bout().answer(Answer::Move(choice as usize)),
            Err(error) => arena.bout().stop_with(&error, self.chooser),
        }
    }
}
