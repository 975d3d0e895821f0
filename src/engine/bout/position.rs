//! How a bout stands between two steps. With its fighters' state, this is all there is to save.

use super::decision::{Decision, Declaration};
use super::moment::Moments;
use super::step::Step;
use crate::engine::clock::Clock;
use crate::engine::seat::Seat;

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// Queued steps, the next one last.
    pub agenda: Vec<Step>,
    /// Items that do not work in full in this fight, by seat and holder.
    pub weakened: Vec<(Seat, u16, Potency)>,
    /// Those whose health has run out, and who are neither out nor rescued yet.
    pub falling: Vec<Seat>,
    pub verdict: Option<Verdict>,
    pub clock: Clock,
    /// Who is in this fight, as listed.
    pub lineup: Vec<Seat>,
    /// The last words that wait for the end of simultaneous turns.
    pub deferred: Vec<Step>,
    /// What was chosen as this round began, and is still to be done.
    pub declared: Vec<Declaration>,
    /// Those of the lineup who wait to come on, in order of seat.
    pub bench: Vec<Seat>,
    /// How many rounds have begun since anyone was last dealt damage, up to the format's `longest_lull`.
    pub lull: u8,
}

crate::base::reuse::clone_in_place!(Position { agenda weakened falling verdict clock lineup deferred declared bench lull });

/// How well an item works in this fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Potency {
    /// As written.
    #[default]
    Full,
    /// It gives half the health that it would.
    Half,
    /// It is not carried.
    Absent,
}

/// How a fight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Verdict {
    /// This team stands alone.
    Won(u32),
    Nobody,
    Stalemate,
    /// The rulebook's ending with this number held.
    Ending(u32),
}

impl Position {
    #[inline]
    pub fn is_benched(&self, seat: Seat) -> bool {
        self.bench.binary_search(&seat).is_ok()
    }

    /// The decision that the bout is waiting for, and whose it is.
    #[inline]
    pub fn decision(&self) -> Option<(Seat, &Decision)> {
        let step = self.agenda.last().filter(|step| step.moments.has(Moments::DECISION))?;
        if step.actor == Seat::NOBODY {
            let next = &self.declared[self.next_to_declare()?];
            return Some((next.seat, &next.decision));
        }
        let open = step.task::<Decision>().filter(|decision| decision.answer.is_none());
        open.map(|decision| (step.actor, decision))
    }

    /// That decision, to be answered.
    pub fn decision_mut(&mut self) -> Option<&mut Decision> {
        match self.next_to_declare() {
            Some(at) => Some(&mut self.declared[at].decision),
            None => self.agenda.last_mut()?.task.as_mut()?.get_mut(),
        }
    }

    /// Whether it has any decision, answered or not, whose lists a copy of it would share.
    pub fn has_decisions(&self) -> bool {
        !self.declared.is_empty() || self.agenda.iter().any(|it| it.moments.has(Moments::DECISION))
    }

    /// Gives those decisions lists of their own.
    pub fn unshare(&mut self) {
        let queued = self.agenda.iter_mut().filter_map(|step| step.task.as_mut()?.get_mut());
        for decision in queued.chain(self.declared.iter_mut().map(|one| &mut one.decision)) {
            (decision.deeds, decision.moves) = ((*decision.deeds).into(), (*decision.moves).into());
        }
    }

    /// Once the options of all who declare together are known: which of them is asked next.
    pub fn next_to_declare(&self) -> Option<usize> {
        self.agenda.last().filter(|step| step.is_question() && step.actor == Seat::NOBODY)?;
        let open = self.declared.iter().enumerate().filter(|one| one.1.decision.answer.is_none());
        open.min_by_key(|one| one.1.is_asked_late).map(|one| one.0)
    }

    /// Whether the next step is a question, which is asked even of the fallen and after a fight.
    pub fn is_at_a_question(&self) -> bool {
        self.agenda.last().is_some_and(Step::is_question)
    }

    /// Whether the next step is of a kind that a shortcut can spare, or join to another.
    pub fn is_at_a_chore(&self) -> bool {
        self.agenda.last().is_some_and(|step| {
            step.moments == Moments::TURN_END
                || step.moments.has(Moments::ENTER | Moments::FIGHT_END)
        })
    }

    /// Roughly the memory that a copy takes.
    pub fn bytes(&self) -> usize {
        let steps = self.agenda.len() + self.deferred.len() + 2 * self.declared.len();
        let moves = self.decision().map_or(0, |(_, decision)| decision.moves.len());
        size_of::<Self>() + self.clock.bytes() + steps * 3 * size_of::<Step>() + moves * 200
    }
}
