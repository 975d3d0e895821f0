//! What states wait for, and the time that passes for them all.

use std::hash::{Hash, Hasher};

use super::guess::Guess;
use crate::engine::{Beat, Bout, Deadline, Position, SharedClock, Term};
use crate::play::modes::monster;
use crate::scenario::{Plan, Scenario};

/// What a state waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wait {
    /// Its time to come.
    Time(Pause),
    /// One of this team has so many moves. The nodes after the state's own are what comes of each,
    /// and then what comes of its habit.
    ///
    /// With more than one column it is a [`Guess`], and a move is a pair: this team picks a row of
    /// them, and the other a column.
    Decision { team: u32, moves: u32, columns: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pause {
    beat: Beat,
    deadline: Deadline,
    earliest: u32,
    is_late: bool,
    /// After a fight of a run that counts kills: whether it was one, and how many fights there are.
    hunt: Option<(bool, u32)>,
}

impl Hash for Pause {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (std::mem::discriminant(&self.beat), self.deadline, self.earliest).hash(hasher);
    }
}

impl Pause {
    const NONE: Self = Self {
        beat: Beat::Step,
        deadline: Deadline::NONE,
        earliest: 0,
        is_late: false,
        hunt: None,
    };
}

impl Wait {
    pub const NOTHING: Self = Self::Time(Pause::NONE);

    /// For a bout whose next step will begin `beat`.
    #[inline]
    pub(super) fn of(bout: &Bout, beat: Beat, scenario: &Scenario) -> Self {
        if bout.is_waiting()
            && let Some((seat, decision)) = bout.position.decision()
        {
            let (team, moves, columns) = match Guess::as_solved(bout) {
                Some((team, guess)) => {
                    (team, guess.choices(0).saturating_mul(guess.choices(1)), guess.choices(1))
                }
                None => (bout.members[seat.index()].team, decision.moves.len(), 1),
            };
            let [moves, columns] =
                [moves, columns].map(|count| count.try_into().unwrap_or(u32::MAX));
            return Self::Decision { team, moves, columns };
        }
        let limit = &bout.position.clock.limit;
        Self::Time(match (beat, &scenario.plan) {
            (Beat::Fight, &Plan::Survival { encounter_limit }) => {
                let is_kill = monster(bout).is_some_and(|it| !bout.attendance.is_standing(it));
                Pause { beat, hunt: Some((is_kill, encounter_limit)), ..Pause::NONE }
            }
            (Beat::Fight, _) => Pause { beat, ..Pause::NONE },
            _ => Pause {
                beat,
                deadline: limit.stretch.deadline,
                earliest: limit.earliest,
                is_late: limit.is_watching(),
                hunt: None,
            },
        })
    }

    #[inline]
    fn pause(&self) -> &Pause {
        if let Self::Time(pause) = self { pause } else { &Pause::NONE }
    }

    /// What part of a round then begins, if it is a tick of the clock.
    #[inline]
    pub fn tick(self) -> Option<f64> {
        match self.pause().beat {
            Beat::Round => Some(1.0),
            Beat::AnyTurn { per_round } => Some(f64::from(per_round).recip()),
            _ => None,
        }
    }

    /// How many moves it has, if it is the decision of one fighter.
    #[inline]
    pub fn moves(self) -> u64 {
        if let Self::Decision { moves, columns: 1, .. } = self { moves.into() } else { 0 }
    }

    /// Whether it is a guess with too many pairs of choices to solve.
    pub fn is_vast(self) -> bool {
        matches!(self, Self::Decision { moves, columns: 2.., .. } if moves as usize > Guess::MOST)
    }

    /// The round before whose end there is no stalemate.
    pub fn earliest(self) -> u32 {
        self.pause().earliest
    }

    /// Whether the default limit has begun to watch the fight, which makes for many more states.
    pub fn is_late(self) -> bool {
        self.pause().is_late
    }

    /// Whether a fight is over, and what follows has yet to begin.
    #[inline]
    pub fn is_after_a_fight(self) -> bool {
        self.pause().beat == Beat::Fight
    }

    /// Whether its first draw picks one of those who stand, as listed, to take a turn.
    #[inline]
    pub(super) fn draws_an_actor(self) -> bool {
        matches!(self.pause().beat, Beat::AnyTurn { .. })
    }

    /// Makes a bout that waits for this as it would be at the limit of rounds or of fights.
    pub(super) fn run_out(self, Position { clock, .. }: &mut Position) {
        match self.pause().hunt {
            Some((_, fights)) => clock.encounter = fights,
            None => clock.run_out(),
        }
    }
}

/// The expected numbers of what states leave uncounted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub rounds: f64,
    pub turns: f64,
    pub kills: f64,
}

impl Counts {
    /// Puts them in their places among the means of a scenario's metrics.
    pub fn fill_in(self, means: &mut [f64], scenario: &Scenario) {
        let counted = match scenario.plan {
            Plan::Brew { .. } => 0,
            Plan::Survival { .. } => 3,
            _ => 2,
        };
        means[..counted].copy_from_slice(&[self.rounds, self.turns, self.kills][..counted]);
    }
}

/// The time for many states at once. Each waits at one of a few *gates*, and all that wait at one
/// must go through before any that waits at a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Time(SharedClock);

impl Time {
    pub const GATES: usize = SharedClock::BEATS.len();

    /// The gate between two steps of a turn.
    pub const WITHIN_A_TURN: usize = 0;

    pub(super) fn of(position: &Position) -> Self {
        Self(SharedClock::of(&position.clock))
    }

    /// Whether a fight that loops comes to a gate again and again.
    pub fn ends_a_lap(gate: usize) -> bool {
        matches!(SharedClock::BEATS[gate], Beat::Round | Beat::Fight)
    }

    pub fn round(self) -> u32 {
        self.0.round
    }

    /// How many [ticks](Wait::tick) of a term are still to come.
    pub fn ticks_left(self, term: Term) -> u64 {
        term.ticks_left(self.0)
    }

    /// Whether a turn has paused more often than it may have blows.
    pub fn is_turn_overdue(self) -> bool {
        self.0.is_turn_overdue()
    }

    #[inline]
    pub fn gate(self, wait: Wait) -> usize {
        self.0.resolve(wait.pause().beat)
    }

    /// Counts a state that goes through a gate with probability `p`, and says whether it is then at
    /// the limit of rounds or of fights.
    #[inline]
    pub fn admit(self, gate: usize, wait: Wait, p: f64, counts: &mut Counts) -> bool {
        let pause = wait.pause();
        if let Some((is_kill, fights)) = pause.hunt {
            counts.kills += if is_kill { p } else { 0.0 };
            return self.0.fights == fights;
        }
        let is_round = SharedClock::BEATS[gate] == Beat::Round;
        let is_at_limit = is_round && self.0.has_come_to(pause.deadline);
        // No branch of such a state begins a round: only the count of turns does.
        if is_round && !is_at_limit && matches!(pause.beat, Beat::AnyTurn { .. }) {
            counts.rounds += p;
        }
        is_at_limit
    }

    /// Moves on, once all have gone through a gate.
    pub fn pass(&mut self, gate: usize) {
        self.0.advance(SharedClock::BEATS[gate]);
    }
}
