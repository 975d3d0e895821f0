//! Runs with sampled dice, in which nobody plans.

use super::{State, Walker};
use crate::base::amount::Amount;
use crate::base::error::Result;
use crate::dice::{Dice, Streams};
use crate::engine::{Answer, NamedMoment, Policy};

/// How one sampled future went for a team.
pub(crate) struct Future {
    pub worth: f64,
    /// On a scale where winning is worth 1: the share of its health that it has left less that of
    /// its enemies, and the encounters that it has come through.
    pub advantage: f64,
    pub steps: u32,
}

/// What a step of a sampled run came to.
pub(crate) enum Sighting {
    Nothing,
    BetweenTurns(State),
    End,
}

impl Walker<'_> {
    /// A future is judged as it stands after this many steps.
    const HORIZON: u32 = 2_000;

    /// Has everyone who plans or is played follow `policy` instead.
    pub fn stop_planning(&mut self, policy: Policy) {
        let scenario = self.runner.scenario;
        for (seat, member) in self.runner.arena.bout().members.iter_mut().enumerate() {
            member.policy =
                if scenario.policy(seat).waits() { policy } else { scenario.policy(seat) };
        }
    }

    /// The health of all who stand in the run that it has just observed.
    pub fn healths(&self) -> impl Iterator<Item = Amount> {
        let bout = self.runner.arena.seen();
        bout.attendance.standing().iter().map(|seat| bout.members[seat.index()].health.current())
    }

    /// Plays out the future with a number, after a team's move. It has the same dice after any
    /// move, turn by turn, so that little but the move makes them differ.
    pub fn play_out(
        &mut self,
        state: &[u32],
        (team, choice): (u32, u32),
        (streams, number): (Streams, u64),
    ) -> Result<Future> {
        self.load(state);
        let (runner, luck) = (&mut self.runner, streams.branch(number));
        runner.arena.bout().dice = streams.dice(number);
        runner.arena.bout().answer(Answer::Move(choice as usize));
        for seat in runner.scenario.secretive_to(team) {
            runner.arena.fight().announce_first(NamedMoment::IMAGINED, seat);
        }

        // How far the clock had come when the future was last given dice.
        let (mut dealt_at, mut steps, mut ending) = (None, 0, None);
        while ending.is_none() && steps < Self::HORIZON {
            runner.arena.step();
            steps += 1;
            if runner.arena.bout().is_over() {
                ending = runner.proceed()?;
            }
            let bout = runner.arena.bout();
            let now = bout.position.clock.progress();
            let goes_on = ending.is_none() && steps < Self::HORIZON;
            if goes_on && bout.is_between_turns() && dealt_at.replace(now) != Some(now) {
                bout.dice = luck.dice(now);
            }
        }
        let worth = runner.worth(ending, team)?;
        Ok(Future { worth, advantage: self.advantage(team), steps })
    }

    fn advantage(&self, team: u32) -> f64 {
        let (bout, mut sums) = (self.runner.arena.seen(), [[0.0; 2]; 2]);
        let members = bout.position.lineup.iter().map(|seat| &bout.members[seat.index()]);
        for member in members.filter(|member| !member.is_summons) {
            let [left, whole] = &mut sums[usize::from(member.team != team)];
            // How much health a fighter that is out once had may have been forgotten.
            *left += member.health.current().max(Amount::ZERO).get()
                / member.health.max().get().max(0.01);
            *whole += 1.0;
        }
        let [own, others] = sums.map(|[left, whole]| left / f64::max(whole, 1.0));
        let encounters = f64::from(bout.position.clock.encounter);
        0.5 * (own - others + if team == 0 { encounters } else { -encounters })
    }

    /// Begins a run to [`wander`](Self::wander) through.
    pub(in crate::play::solver) fn set_out(&mut self, dice: Dice) {
        self.runner.arena.bout().restart(dice);
        self.runner.begin();
    }

    /// Takes one step, and leaves any decision to chance.
    pub(in crate::play::solver) fn wander(&mut self) -> Sighting {
        self.runner.arena.step();
        let bout = self.runner.arena.bout();
        bout.answer(Answer::Chance);
        if bout.is_over() && !matches!(self.runner.proceed(), Ok(None)) {
            return Sighting::End;
        }
        if !self.runner.arena.bout().is_between_turns() {
            return Sighting::Nothing;
        }
        let (state, _) = self.save();
        self.load(&state);
        Sighting::BetweenTurns(state)
    }
}
