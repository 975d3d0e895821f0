//! The bench, where those wait whom `active` leaves out. They are in the lineup, and not on the roll.

use serde::Serialize;

use super::questions::Errand;
use super::view::Fight;
use crate::base::Diagnostic;
use crate::engine::bout::{Answer, Decision, Declaration, Declaring, Moments, Step};
use crate::engine::capability::Capability;
use crate::engine::clock::TurnOrder;
use crate::engine::seat::{Seat, gather};
use crate::narration::{Narrate, Voice, Who};

/// Each who comes on is chosen from among them all.
const MOST_BENCHED: usize = 1_000;

impl Fight<'_> {
    /// Whether a fighter waits on the bench, where it neither acts nor can be aimed at.
    #[inline]
    pub fn is_benched(&self, seat: Seat) -> bool {
        self.bout.position.is_benched(seat)
    }

    /// As a fight opens: benches all but the first so many of each team.
    #[inline(never)]
    pub(super) fn fill_bench(&mut self, active: u32) {
        if self.has_space() {
            let problem = Diagnostic::error("a fight on a map has no bench");
            return self.stop(problem.hint("remove `active`, or the `[map]`"));
        }
        let mut counts = vec![0; self.bout.attendance.teams()];
        let is_extra = |seat: &Seat| {
            let count = &mut counts[self.bout.members[seat.index()].team as usize];
            *count += 1;
            *count > active
        };
        let mut bench: Vec<_> = self.roll_call().filter(is_extra).collect();
        if bench.len() > MOST_BENCHED {
            let problem = Diagnostic::error("more than the limit of 1,000 wait on the bench");
            return self.stop(problem.hint("raise `active`, or have fewer characters"));
        }
        bench.sort_unstable();
        self.bout.position.bench = bench;
        self.bout.take_attendance(false);
    }

    /// Has me change places with one on my bench, who gets no turn of its own in this round. What
    /// enemies have aimed at me falls on it.
    pub fn swap_with(&mut self, newcomer: Seat) {
        let me = self.me;
        if !(self.is_standing(me) && self.bout.substitutes().any(|seat| seat == newcomer)) {
            return;
        }
        self.bout.position.bench.push(me);
        self.bout.position.bench.sort_unstable();
        self.exchange_in_lineup([me, newcomer]);
        self.bring_on(newcomer, Some(me));

        let bout = &mut self.bout;
        let (position, team) = (&mut bout.position, bout.members[me.index()].team);
        let is_enemy =
            |seat: Seat| bout.members.get(seat.index()).is_some_and(|it| it.team != team);
        for step in position.agenda.iter_mut().filter(|step| is_enemy(step.actor)) {
            let task = step.task.as_mut().filter(|_| step.moments.has(Moments::DECISION));
            match task.and_then(|task| task.get_mut::<Decision>()) {
                Some(decision) => decision.redirect(me, Some(newcomer)),
                None if step.target == me => step.target = newcomer,
                None => {}
            }
        }
        let theirs = position.declared.iter_mut().filter(|one| is_enemy(one.seat));
        theirs.for_each(|one| one.decision.redirect(me, Some(newcomer)));
        position.clock.exchange(me, newcomer);
        let declares = |step: &Step| step.actor == newcomer && step.task::<Declaring>().is_some();
        if bout.format.pace.order == TurnOrder::Declared && !position.agenda.iter().any(declares) {
            let decision = Decision { answer: Some(Answer::Declared), ..Decision::default() };
            position.declared.push(Declaration { seat: newcomer, decision, is_asked_late: false });
        }
    }

    /// Where nothing could tell, it leaves the lineup as it is, which spares the solver states.
    fn exchange_in_lineup(&mut self, mates: [Seat; 2]) {
        let [one, other] = mates.map(|seat| self.bout.place_in_lineup(seat).unwrap_or(0));
        let between = &self.bout.position.lineup[one.min(other)..one.max(other)];
        let could_tell = self.bout.format.active != Some(1)
            || self.bout.format.pace.summons
            || self.anyone_can(Capability::REACH_THE_FALLEN)
            || between.iter().any(|&seat| self.is_enemy(seat));
        if could_tell {
            self.bout.position.lineup.swap(one, other);
        }
    }

    pub(super) fn bring_on(&mut self, seat: Seat, leaver: Option<Seat>) {
        self.bout.position.bench.retain(|&other| other != seat);
        self.bout.take_attendance(false);
        self.log(|fight| CameOn {
            name: fight.who(seat),
            replaces: leaver.map(|it| fight.who(it)),
        });
    }

    /// As a round ends: has the first team that is short choose who comes on, and then looks again.
    pub(super) fn relieve(&mut self) {
        let (bout, active) = (&self.bout, self.bout.format.active.unwrap_or(0) as usize);
        let team = |seat: Seat| bout.members[seat.index()].team;
        let first = bout.substitutes().find(|&seat| bout.attendance.strength(team(seat)) < active);
        let Some(first) = first.filter(|_| !self.is_decided()) else { return };
        let candidates = gather(bout.substitutes().filter(|&seat| team(seat) == team(first)));
        // A player chooses even if it plays only one of the team.
        let mut mates = bout.position.lineup.iter().copied().filter(|&it| team(it) == team(first));
        let planner = mates.find(|seat| bout.members[seat.index()].policy.waits());
        self.bout.position.agenda.push(Errand::Relieve.step());
        self.begin_step(Step::new(Moments::NONE, planner.unwrap_or(first)));
        let options = candidates.iter().map(|&seat| (Errand::BringOn(seat), Some(seat)));
        self.put_question(options, |_, _| "enter".into());
    }
}

#[derive(Serialize)]
struct CameOn {
    name: Who,
    replaces: Option<Who>,
}

impl Narrate for CameOn {
    const TYPE: &'static str = "came_on";

    fn narrate(&self, _: Voice) -> String {
        let entrance = self.name.does("come on", "comes on");
        self.replaces.as_ref().map_or(entrance.clone(), |leaver| format!("{entrance} for {leaver}"))
    }
}
