//! Runs with sampled dice, in which nobody plans.

use super::{Ending, Guess, Question, State, Walker};
use crate::base::{Amount, Result};
use crate::dice::{Dice, Streams};
use crate::engine::{Answer, Move, NamedMoment, Policy, Seat};

/// A sampled future that is under way.
pub(crate) struct Future {
    luck: Streams,
    /// How far the clock had come when it was last given dice.
    dealt_at: Option<u64>,
    /// Only those that the reference mode has too, so that it plans alike.
    pub steps: u32,
    ending: Option<Ending>,
}

impl Future {
    /// A future is judged as it stands after this many steps.
    const HORIZON: u32 = 2_000;

    pub fn is_over(&self) -> bool {
        self.ending.is_some() || self.steps >= Self::HORIZON
    }
}

/// What a step of a sampled run came to.
pub(crate) enum Sighting {
    Nothing,
    /// It is between two turns, or at a decision of one who plays its best.
    State(State),
    End,
}

impl Walker<'_> {
    /// Has everyone who plans or is played follow the policy for its team instead.
    pub fn stop_planning(&mut self, policy: impl Fn(u32) -> Policy) {
        let scenario = self.runner.scenario;
        for (seat, member) in self.runner.arena.bout().members.iter_mut().enumerate() {
            let own = scenario.policy(seat);
            member.policy = if own.waits() { policy(member.team) } else { own };
        }
    }

    /// Has those who look ahead play at random, since they could do anything.
    pub(in crate::play::solver) fn stop_looking_ahead(&mut self) {
        let members = self.runner.arena.bout().members.iter_mut();
        let planners = members.filter(|member| matches!(member.policy, Policy::Lookahead(_)));
        planners.for_each(|member| member.policy = Policy::Random);
    }

    /// The health of all who stand in the run that it has just observed.
    pub fn healths(&self) -> impl Iterator<Item = Amount> {
        let bout = self.runner.arena.seen();
        bout.attendance.standing().iter().map(|seat| bout.members[seat.index()].health.current())
    }

    /// Whether that run asks where to go, after as many rounds without damage as it counts.
    pub fn moves_in_a_lull(&self) -> bool {
        let (position, longest) =
            (&self.arena().seen().position, self.arena().seen().format.longest_lull);
        longest > 0
            && position.lull == longest
            && position.decision().is_some_and(|(_, decision)| decision.is_of_places())
    }

    /// Begins the future with a number, from a state or else from the start of a run. It has the same
    /// dice whatever is chosen, turn by turn, so that little but the choices makes two differ.
    pub fn imagine(&mut self, state: Option<&[u32]>, streams: Streams, number: u64) -> Future {
        match state {
            Some(state) => self.load(state),
            None => self.set_out(streams.dice(number)),
        }
        self.runner.arena.bout().dice = streams.dice(number);
        Future { luck: streams.branch(number), dealt_at: None, steps: 0, ending: None }
    }

    /// Begins a future with a move, and with the enemies' choice if they make one at the same time.
    /// Any others declare by habit, and all that the team cannot see is dealt anew.
    pub fn try_move(&mut self, question: Question, choice: u32, theirs: Option<(&Guess, usize)>) {
        let (bout, answer) = (self.runner.arena.bout(), Answer::Move(choice as usize));
        match question.declaration {
            Some(at) => bout.position.declared[at].decision.answer = Some(answer),
            None => bout.answer(answer),
        }
        theirs.into_iter().for_each(|(guess, theirs)| Guess::answer(guess.moves(1, theirs), bout));
        bout.heed_answers();
        while bout.is_waiting() {
            bout.answer(Answer::Habit);
        }
        for seat in self.runner.scenario.secretive_to(question.team) {
            self.runner.arena.fight().announce_first(NamedMoment::IMAGINED, seat);
        }
    }

    /// The move that the list would take, at the decision that its run waits for.
    pub fn habit(&mut self) -> Option<usize> {
        let moves = self.asked()?.1.to_vec();
        let habit = self.runner.arena.habit()?;
        moves.iter().position(|one| *one == habit)
    }

    /// Who its run waits for, and that one's moves.
    pub fn asked(&self) -> Option<(Seat, &[Move])> {
        let bout = Some(self.arena().seen()).filter(|bout| bout.is_waiting())?;
        bout.position.decision().map(|(seat, decision)| (seat, &decision.moves[..]))
    }

    pub fn answer(&mut self, answer: Answer) {
        self.runner.arena.bout().answer(answer);
    }

    /// How many turns its run will have had, once all who stand have had about so many more.
    pub fn turns_after(&self, rounds: f64) -> u64 {
        let bout = self.arena().seen();
        bout.position.clock.turns
            + (rounds * bout.attendance.standing().len() as f64).max(2.0) as u64
    }

    /// How its run stands, in numbers: which fight it is; and for each group, how many are left, and
    /// the sums of their health, of its square root and of each stat. `groups` has each seat's.
    pub fn describe(&self, groups: &[usize], numbers: &mut Vec<f64>) {
        let bout = self.arena().seen();
        let width = 3 + bout.width;
        numbers.clear();
        numbers.resize(1 + width * groups.iter().max().map_or(0, |last| last + 1), 0.0);
        numbers[0] = bout.position.clock.encounter.into();
        for seat in bout.attendance.standing().iter().chain(&bout.position.bench) {
            let member = &bout.members[seat.index()];
            let health = member.health.current().get().max(0.0);
            let own = [1.0, health, health.sqrt()];
            let sums = &mut numbers[1 + width * groups[seat.index()]..];
            let own = own.iter().chain(&bout.cells[bout.row(member)]);
            sums.iter_mut().zip(own).for_each(|(sum, number)| *sum += number);
        }
    }

    /// Goes on until a future is over, waits for a decision, or has had so many `turns` in its run.
    pub fn go_on(&mut self, future: &mut Future, turns: u64) -> Result<()> {
        let runner = &mut self.runner;
        while !(future.is_over() || runner.arena.seen().is_waiting()) {
            future.steps += u32::from(!runner.arena.seen().position.is_at_a_chore());
            runner.arena.step();
            if runner.arena.bout().is_over() {
                future.ending = runner.proceed()?;
            }
            let bout = runner.arena.bout();
            if !future.is_over() && bout.is_between_turns() {
                let now = bout.position.clock.progress();
                if future.dealt_at.replace(now) != Some(now) {
                    bout.dice = future.luck.dice(now);
                }
                if bout.position.clock.turns >= turns {
                    break;
                }
            }
        }
        Ok(())
    }

    /// What a future that is over was worth to a team.
    pub fn worth(&mut self, future: &Future, team: u32) -> Result<f64> {
        self.runner.worth(future.ending.clone(), team)
    }

    /// On a scale where winning is worth 1: the share of its health that a team has left less that
    /// of its enemies, and the encounters that it has come through.
    pub fn advantage(&self, team: u32) -> f64 {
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

    /// The work since this was last called that a count of steps does not show.
    pub(in crate::play::solver) fn take_bulk(&mut self) -> u64 {
        std::mem::take(&mut self.runner.arena.bout().record.bulk)
    }

    /// Takes one step. At a decision, any move is as likely as another.
    pub(in crate::play::solver) fn wander(&mut self) -> Sighting {
        while let Some(Question { moves, .. }) = Question::of(self.arena()) {
            let bout = self.runner.arena.bout();
            let choice = (moves > 0).then(|| bout.dice.pick(moves as usize));
            bout.answer(choice.map_or(Answer::Habit, Answer::Move));
        }
        self.runner.arena.step();
        if self.arena().seen().is_over() && !matches!(self.runner.proceed(), Ok(None)) {
            return Sighting::End;
        }
        let bout = self.arena().seen();
        if !bout.is_between_turns() && !bout.is_waiting() {
            return Sighting::Nothing;
        }
        let (state, _) = self.save();
        self.load(&state);
        Sighting::State(state)
    }
}
