//! A decision that a bout cannot go on without.

use crate::base::Result;
use crate::engine::{Answer, Arena, Policy, Seat};

#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub chooser: Seat,
    pub moves: u32,
    /// Its place among the round's declarations, if it is one.
    pub declaration: Option<usize>,
    pub team: u32,
    /// Who is to answer.
    pub policy: Policy,
}

impl Question {
    /// The one that a bout waits at, if any.
    #[inline]
    pub fn of(arena: &Arena) -> Option<Self> {
        let bout = Some(arena.seen()).filter(|bout| bout.is_waiting())?;
        let (chooser, decision) = bout.position.decision()?;
        let member = &bout.members[chooser.index()];
        let (moves, declaration) = (decision.moves.len() as u32, bout.position.next_to_declare());
        Some(Self { chooser, moves, declaration, team: member.team, policy: member.policy })
    }

    /// Answers with one of some moves, which the bout's dice draw by weight. An error stops the
    /// bout, as its fault.
    pub fn answer(self, arena: &mut Arena, moves: Result<impl AsRef<[(u32, f64)]>>) {
        let bout = arena.bout();
        let moves = match &moves {
            Ok(moves) => moves.as_ref(),
            Err(error) => return bout.stop_with(error, self.chooser),
        };
        let left = |at: usize| moves[at..].iter().map(|one| one.1).sum::<f64>();
        let drawn = (0..moves.len()).find(|&at| bout.dice.chance(moves[at].1 / left(at)));
        bout.answer(Answer::Move(drawn.map_or(0, |at| moves[at].0 as usize)));
    }
}
