//! What a turn order works with.

use crate::base::Amount;
use crate::dice::Dice;
use crate::engine::attendance::Attendance;
use crate::engine::seat::Seat;

/// Who is in the fight.
#[derive(Clone, Copy)]
pub(crate) struct Turnout<'f> {
    pub lineup: &'f [Seat],
    pub attendance: &'f Attendance,
    pub fighters: &'f dyn Fighters,
}

/// What an order may ask about a fighter.
pub(crate) trait Fighters {
    fn health(&self, seat: Seat) -> Amount;
    /// Whether it would do anything with a turn while it is out.
    fn is_restless(&self, seat: Seat) -> bool;
    /// Whether it was summoned.
    fn is_summons(&self, seat: Seat) -> bool;
}

/// The state of any turn order.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Queue {
    /// The turns of this round, and how far it has come through them.
    pub seats: Vec<Seat>,
    pub cursor: usize,
    /// Those who were summoned in this round, and have no turn before the next.
    pub newcomers: Vec<Seat>,
    /// The same, sorted.
    sorted_newcomers: Vec<Seat>,
    /// A number that the order keeps for each seat, if it keeps any.
    numbers: Vec<Bits>,
    /// How each seat stood as the turns began, in an order that acts on that.
    pub outsets: Vec<Option<Outset>>,
}

/// A number that can be hashed. A list of bare integers would be compared by `memcmp`, which with
/// AVX-512 takes longer over an empty one than a whole turn does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Bits(u64);

/// What a fighter knew of itself as a round's turns began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Outset {
    pub health: Amount,
    pub place: u32,
    pub allies: u32,
    pub enemies: u32,
}

/// Whose `initiative` an order wants worked out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rollers {
    Nobody,
    Everyone,
    Standing,
    Newcomers,
}

/// Those who rolled, as listed, with their results.
pub(super) type Scores = [(f64, Seat)];

/// A way of taking turns. The defaults go through the lineup, round after round.
pub(super) trait Order {
    /// Who rolls as the fight opens, and who as each round begins.
    fn rollers(&self) -> [Rollers; 2] {
        [Rollers::Nobody; 2]
    }

    /// Whether a fighter has a place in each round, which comes even while it is out.
    fn has_places(&self) -> bool {
        true
    }

    /// `queue.seats` is the lineup when this is called.
    fn open(&self, _: &mut Queue, _: Turnout, _: &mut Scores, _: &mut Dice) {}

    /// Sets out the round's turns, and admits the newcomers.
    #[inline]
    fn begin_round(&self, queue: &mut Queue, turnout: Turnout, _: &mut Scores, _: &mut Dice) {
        if !queue.newcomers.is_empty() {
            queue.line_up(turnout.lineup);
        }
    }

    /// How many rounds the slowest of those who stand needs for a turn.
    fn rounds_per_turn(&self, _: Turnout, _: &Scores) -> f64 {
        1.0
    }

    /// Called when whatever happens as a round begins is over.
    fn begin_turns(&self, _: &mut Queue, _: Turnout) {}

    /// Where in the queue the next turn is, if the round has one left.
    #[inline(always)]
    fn find_next(&self, queue: &Queue, turnout: Turnout) -> Option<usize> {
        let is_due =
            |seat| turnout.attendance.is_standing(seat) || turnout.fighters.is_restless(seat);
        let left = queue.seats.get(queue.cursor..)?;
        left.iter().position(|&seat| is_due(seat)).map(|at| queue.cursor + at)
    }

    /// Who gets the turn that was found at `at`.
    #[inline(always)]
    fn take(&self, queue: &mut Queue, at: usize, _: Turnout, _: &mut Dice) -> Seat {
        queue.seats[at]
    }

    /// Forgets a fighter that is about to leave the lineup.
    fn dismiss(&self, queue: &mut Queue, seat: Seat, _: Turnout) {
        queue.remove(seat);
    }
}

impl Queue {
    pub fn reset(&mut self) {
        self.seats.clear();
        self.forget_newcomers();
        self.numbers.clear();
        self.outsets.clear();
        self.cursor = 0;
    }

    #[inline]
    pub fn line_up(&mut self, lineup: &[Seat]) {
        self.seats.clear();
        self.seats.extend_from_slice(lineup);
    }

    pub fn admit(&mut self, seat: Seat) {
        self.newcomers.push(seat);
        self.sorted_newcomers.insert(self.sorted_newcomers.partition_point(|&it| it < seat), seat);
    }

    pub fn is_newcomer(&self, seat: Seat) -> bool {
        self.sorted_newcomers.binary_search(&seat).is_ok()
    }

    pub fn forget_newcomer(&mut self, seat: Seat) {
        self.newcomers.retain(|&other| other != seat);
        self.sorted_newcomers.retain(|&other| other != seat);
    }

    #[inline]
    pub fn forget_newcomers(&mut self) {
        self.newcomers.clear();
        self.sorted_newcomers.clear();
    }

    pub fn remove(&mut self, seat: Seat) {
        self.cursor -= self.seats[..self.cursor].iter().filter(|&&other| other == seat).count();
        self.seats.retain(|&other| other != seat);
    }

    pub fn number(&self, seat: Seat) -> f64 {
        self.numbers.get(seat.index()).map_or(0.0, |bits| f64::from_bits(bits.0))
    }

    #[inline]
    pub fn set_number(&mut self, seat: Seat, number: f64) {
        if seat.index() >= self.numbers.len() {
            if number == 0.0 {
                return;
            }
            self.numbers.resize(seat.index() + 1, Bits(0));
        }
        self.numbers[seat.index()] = Bits((number + 0.0).to_bits());
        while self.numbers.pop_if(|bits| bits.0 == 0).is_some() {}
    }

    /// Whether a fighter stands and may have a turn in this round.
    pub fn is_ready(&self, seat: Seat, attendance: &Attendance) -> bool {
        attendance.is_standing(seat) && !self.is_newcomer(seat)
    }
}

crate::base::reuse::clone_in_place!(Queue { seats cursor newcomers sorted_newcomers numbers outsets });

/// Sorts from the highest score down, and draws the order of those who tie.
pub(super) fn rank(scores: &mut Scores, dice: &mut Dice) {
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    for tied in scores.chunk_by_mut(|a, b| crate::base::paper::is_equal(a.0, b.0)) {
        for first in 0..tied.len() - 1 {
            tied.swap(first, first + dice.pick(tied.len() - first));
        }
    }
}
