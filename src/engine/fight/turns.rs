//! Whose turn it is, and when a fight is over.

use std::hint::cold_path;

use super::Fight;
use crate::amount::Amount;
use crate::engine::bout::{Order, Progress, Seat, TurnOrder};
use crate::engine::event::Voice;
use crate::engine::narration::{BattleBegan, FightEnded, Inspected, RoundBegan, Vitals};
use crate::engine::position::{Position, Seats, Verdict};
use crate::engine::step::{ACTING, JUDGE, Moment, Step, WHOLE_TURN};
use crate::error::Diagnostic;

/// The most blows in one turn.
const MOST_BLOWS: u32 = 10_000;

/// The most steps in one turn, which ends a rule that queues tasks for ever.
const MOST_STEPS: u32 = 1_000_000;

impl Fight<'_, '_> {
    /// Gives each open bout its next step: one that was queued, or else the next turn.
    #[inline(always)]
    pub(super) fn begin(&mut self) {
        let struck = self.bout.cue.moments & (Moment::Attack.bit() | Moment::Hit.bit()) != 0;
        self.bout.effort.blows += u32::from(struck);
        self.bout.cue.moments = 0;
        if self.bout.progress != Progress::Open {
            return;
        }
        if self.bout.dice.fault().is_some() {
            cold_path();
            self.bout.progress = Progress::Over;
        } else if self.bout.position.agenda.is_empty() || !self.aside(|fight| fight.resume()) {
            self.next_turn();
        }
    }

    /// Ends each fight that has one team left and nothing more to resolve.
    pub(super) fn judge(&mut self) {
        if self.bout.position.agenda.is_empty() && self.is_decided() {
            self.conclude();
        }
    }

    /// Holds a player's turn until they give an order, and then follows it.
    pub(super) fn obey(&mut self) {
        let bout = &mut *self.bout;
        let Some((seat, order)) = &mut bout.pilot else { return };
        if *seat != bout.step.actor || !bout.step.has(Moment::TurnEnd) {
            return;
        }
        match order.take() {
            None => {
                bout.position
                    .agenda
                    .push(Step::new(Moment::Choice.bit() | Moment::TurnEnd.bit(), *seat));
                (bout.cue.moments, bout.progress) = (0, Progress::Waiting);
            }
            Some(Order::Attack) => {}
            Some(Order::Defend) => self.defend(),
            Some(Order::Inspect) => {
                self.watch(Order::Inspect);
                self.log(|fight| Inspected(fight.vitals(fight.other)));
            }
        }
    }

    /// Whether no two teams stand, or the fight has otherwise ended.
    #[inline(always)]
    pub fn is_decided(&self) -> bool {
        let position = &self.bout.position;
        position.teams_left <= u32::from(!self.bout.format.brawl) || position.verdict.is_some()
    }

    /// Takes up the next queued step. False if it was over at once, and has left room for a turn.
    fn resume(&mut self) -> bool {
        let Some(mut step) = self.bout.position.agenda.pop() else { return false };
        if step.has(Moment::Enter) && step.holder.is_none() {
            // Starting values can count enemies and allies before anyone has health.
            if self.bodies.stage.reads.surroundings && self.bout.position.standing.is_empty() {
                self.count_standing(true);
            }
        } else if step.has(Moment::FightStart) {
            self.open();
            // Exact odds keep their own clock, and so must see a fight before its first round.
            if !self.bodies.stage.answers_open && self.bout.dice.steer().is_none() {
                return false;
            }
        } else if step.has(Moment::Fall) {
            self.find_falling();
        } else {
            self.bout.effort.steps += 1;
            if let Some(problem) = self.overwork() {
                self.me = step.actor;
                self.stop(problem);
                return true;
            }
        }
        if self.is_decided() || !self.is_standing(step.actor) {
            step.moments &= !ACTING;
        }
        self.take_up(step);
        self.bout.cue.moments |= u16::from(self.is_decided()) * JUDGE;
        true
    }

    fn overwork(&self) -> Option<Diagnostic> {
        let (limit, hint) = if self.bout.effort.blows > MOST_BLOWS {
            ("10,000 blows", "lower the action's `times` or `targets`")
        } else if self.bout.effort.steps > MOST_STEPS {
            ("1,000,000 steps", "look for a rule that keeps queuing tasks")
        } else {
            return None;
        };
        Some(Diagnostic::error(format!("more than the limit of {limit} in one turn")).hint(hint))
    }

    fn open(&mut self) {
        let health = self.take_attendance().hundredths() / Amount::from(1).hundredths();
        let (format, position) = (self.bout.format, &mut self.bout.position);
        position.round_limit = format.round_limit.unwrap_or(health.clamp(1_000, 1_000_000) as u32);
        position.order.clone_from(&position.lineup);
        position.cursor = position.order.len() as u32;
        if format.voice == Voice::Battle && !format.brawl {
            self.log(|fight| {
                let standing = fight.bout.position.standing.iter();
                BattleBegan { fighters: standing.map(|&seat| fight.vitals(seat)).collect() }
            });
        }
        if format.order == TurnOrder::Initiative && !self.is_decided() {
            self.roll_initiative(|_, _| true);
        }
    }

    #[inline(always)]
    fn next_turn(&mut self) {
        if self.is_decided() {
            cold_path();
            return self.aside(|fight| fight.conclude());
        }
        let actor = loop {
            if let Some(actor) = self.next_in_round() {
                break actor;
            }
            if self.bout.position.round >= self.bout.position.round_limit {
                cold_path();
                return self.aside(|fight| fight.conclude());
            }
            self.next_round();
        };
        let position = &mut self.bout.position;
        position.turns += 1;
        let place = &mut position.places[actor.index()];
        place.turn = place.turn.saturating_add(1);
        self.bout.effort = Default::default();
        self.take_up(Step::new(u16::from(self.bout.fault.is_none()) * WHOLE_TURN, actor));
    }

    #[inline(always)]
    fn next_in_round(&mut self) -> Option<Seat> {
        let (position, dice) = (&mut self.bout.position, &mut self.bout.dice);
        if self.bout.format.order != TurnOrder::Random {
            let at = position.next_in_order()?;
            position.cursor = at as u32 + 1;
            return Some(position.order[at]);
        }
        if position.cursor as usize >= position.order.len() {
            return None;
        }
        position.cursor += 1;
        Some(position.standing[dice.pick(position.standing.len())])
    }

    #[inline(always)]
    fn next_round(&mut self) {
        let position = &mut self.bout.position;
        position.round += 1;
        position.rounds += 1;
        position.cursor = 0;
        self.log(|fight| RoundBegan {
            round: fight.bout.position.round,
            fighters: fight.duellists(),
        });
        if self.bout.format.order == TurnOrder::InitiativeEachRound {
            self.aside(|fight| fight.roll_initiative(|position, seat| position.is_standing(seat)));
        }
    }

    /// Sorts those who `roll` among the places in the order that they have. The rest keep theirs.
    fn roll_initiative(&mut self, rolls: impl Fn(&Position, Seat) -> bool) {
        let mut ranked: smallvec::SmallVec<[(f64, Seat); 16]> = Default::default();
        for seat in Seats::from_slice(&self.bout.position.lineup) {
            if rolls(&self.bout.position, seat) {
                (self.me, self.other) = (seat, Seat::NOBODY);
                ranked.push((self.eval(self.bout.members[seat.index()].initiative) + 0.0, seat));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for tied in ranked.chunk_by_mut(|a, b| a.0 == b.0) {
            for first in 0..tied.len() {
                tied.swap(first, first + self.dice().pick(tied.len() - first));
            }
        }
        let mut ranked = ranked.into_iter();
        for at in 0..self.bout.position.order.len() {
            if rolls(&self.bout.position, self.bout.position.order[at])
                && let Some((_, seat)) = ranked.next()
            {
                self.bout.position.order[at] = seat;
            }
        }
    }

    /// Gives the fight its verdict and lets rules answer that. Called again, it closes the bout.
    fn conclude(&mut self) {
        let position = &self.bout.position;
        if position.verdict.is_none() {
            let verdict = match position.standing.first() {
                _ if !self.is_decided() => Verdict::Stalemate,
                Some(&winner) => Verdict::Won(winner),
                None => Verdict::Nobody,
            };
            self.bout.position.verdict = Some(verdict);
            self.log(|fight| fight.ending(verdict));
            if self.bodies.stage.answers_close {
                self.bout.effort = Default::default();
                return self
                    .bout
                    .position
                    .agenda
                    .push(Step::new(Moment::FightEnd.bit(), Seat::NOBODY));
            }
        }
        (self.bout.cue.moments, self.bout.progress) = (0, Progress::Over);
    }

    fn ending(&self, verdict: Verdict) -> FightEnded {
        let stalemate = verdict == Verdict::Stalemate;
        let winners = self.bout.position.standing.iter().filter(|_| !stalemate);
        FightEnded {
            winners: winners.map(|&seat| self.who(seat)).collect(),
            stalemate,
            rounds: self.bout.position.round,
            fighters: self.duellists(),
        }
    }

    fn vitals(&self, seat: Seat) -> Vitals {
        Vitals { name: self.who(seat), health: self.health(seat) }
    }

    fn duellists(&self) -> Vec<Vitals> {
        let lineup = self.bout.position.lineup.iter();
        lineup
            .take_while(|_| self.bout.format.voice == Voice::Duel)
            .map(|&seat| self.vitals(seat))
            .collect()
    }
}
