//! Calls the hooks of those for whom a moment has come.

use super::duty::Duty;
use super::station::{Audience, Station, Stations};
use super::view::{Fight, Hook, Hooks};
use crate::engine::bout::{Moments, Step};
use crate::engine::fighter::States;
use crate::engine::seat::{Seat, Seats, gather};

impl<'g> Fight<'g> {
    /// Until there is a blow, only the step's actor and onlookers are asked.
    #[inline(always)]
    pub(super) fn give_target_a_say(&mut self) {
        let stations = self.bout.members[self.bout.now.step.target.index()].awake;
        self.bout.now.manned |= stations & self.setting.stations.of_targets;
    }

    /// Calls the hooks of one station, if its moment has come.
    #[inline(always)]
    pub(in crate::engine) fn visit(&mut self, at: usize, states: &States) {
        let station: &'g Station = &self.setting.stations.all[at];
        let (moment, step) = (station.cue.moments, &self.bout.now.step);
        if !self.bout.now.pending.has(moment) {
            return;
        }
        let (me, other) = match station.cue.audience {
            Audience::Actor => (step.actor, step.target),
            Audience::Target => (step.target, step.actor),
            Audience::Engine(duty) => return self.perform(duty),
            _ => return self.call_on_several(at, states),
        };
        (self.caller, self.moment) = (&station.caller, moment);
        self.call_hooks(at, me, other, states);
        self.moment = Moments::NONE;
    }

    #[inline(always)]
    fn perform(&mut self, duty: Duty) {
        match duty {
            Duty::Enter => self.enter(),
            Duty::OpenChoice => self.open_choice(),
            Duty::CloseChoice => self.close_choice(),
            Duty::JudgeAttack => self.judge_attack(),
            Duty::AwaitParries => self.await_parries(),
            Duty::DealDamage => self.deal_damage(),
            Duty::Eliminate => self.eliminate(),
        }
    }

    #[inline(never)]
    fn call_on_several(&mut self, at: usize, states: &States) {
        let station: &'g Station = &self.setting.stations.all[at];
        (self.caller, self.moment) = (&station.caller, station.cue.moments);
        let (bout, nobody) = (&self.bout, Seat::NOBODY);
        let (seats, other) = match station.cue.audience {
            Audience::Newcomers => (gather(bout.now.step.newcomers()), nobody),
            Audience::Falling => (Seats::from_slice(&bout.position.falling), nobody),
            Audience::NewlyOut => (Seats::from_slice(&bout.now.newly_out), nobody),
            Audience::Flagged(flag) => (gather(self.flagged(flag)), self.bout.now.step.actor),
            _ => {
                let has_hooks = |seat: &Seat| {
                    let member = &bout.members[seat.index()];
                    member.interest.stations & Stations::bit(at) != 0 && member.is_first_seat()
                };
                let lineup = bout.position.lineup.iter().copied();
                let Step { actor, target, .. } = bout.now.step;
                let other = if station.cue.audience == Audience::Everyone { actor } else { target };
                (gather(lineup.filter(has_hooks)), other)
            }
        };
        seats.iter().for_each(|&seat| self.call_hooks(at, seat, other, states));
        self.moment = Moments::NONE;
    }

    /// Those of the fighter itself, then of its items, and then of its statuses.
    #[inline(always)]
    fn call_hooks(&mut self, station: usize, me: Seat, other: Seat, states: &States) {
        let Some(kind) = (if me == self.me { self.kind } else { self.turn_to(me) }) else { return };
        match &kind.hooks[station] {
            Hooks::One(hook) if self.surely_has_a_say(hook) => self.call(hook, other, states),
            Hooks::One(hook) => self.call_each(std::slice::from_ref(hook), other, states),
            Hooks::Any(hooks) => self.call_each(hooks, other, states),
        }
    }

    /// The usual cases, which take no more than a glance.
    #[inline(always)]
    fn surely_has_a_say(&self, hook: &Hook) -> bool {
        let is_own_task = || self.moment == Moments::TASK && self.bout.now.step.holder == Some(0);
        hook.is_plain && self.bout.position.weakened.is_empty() || hook.holder == 0 && is_own_task()
    }

    #[inline(never)]
    fn call_each(&mut self, hooks: &[Hook], other: Seat, states: &States) {
        self.done = false;
        for hook in hooks {
            if self.has_a_say(hook) {
                self.call(hook, other, states);
                // A task is one holder's.
                let is_taken_up =
                    self.moment == Moments::TASK && self.bout.now.step.holder.is_some();
                if self.done || is_taken_up || !self.bout.now.pending.has(self.moment) {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    fn call(&mut self, hook: &Hook, other: Seat, states: &States) {
        (self.holder, self.other, self.credit) = (hook.holder, other, None);
        (hook.answer)(self, states);
    }
}
