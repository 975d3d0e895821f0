//! Coming into a fight: starting values, and summonses.

use super::view::Fight;
use crate::base::Diagnostic;
use crate::engine::bout::{
    Attack, Bout, BoxedTask, Format, Means, Moments, NewItem, Potency, Reserve, Step,
};
use crate::engine::fighter::{Attribute, Health, Marks, States};
use crate::engine::rulebook::ClassId;
use crate::engine::seat::Seat;
use crate::narration::Summoned;

/// The task of bringing in these classes, one after another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Summoning {
    classes: Vec<ClassId>,
    /// Whom the first is listed behind.
    behind: Seat,
    means: Means,
}

impl Fight<'_> {
    /// Queues new members of my team, who are listed directly behind me and first act in the next
    /// round. Their starting values read me as `source`.
    pub fn summon(&mut self, classes: &[ClassId]) {
        if !classes.is_empty() {
            let (blow, key) = (&self.bout.now.blow, self.caller.key);
            let means = if blow.swung { blow.attack.means } else { Attack::new(key, "").means };
            self.queue_summoning(Summoning { classes: classes.to_vec(), behind: self.me, means });
        }
    }

    /// As I enter: who has summoned me, if anyone has.
    pub fn summoner(&self) -> Option<Seat> {
        let step = &self.bout.now.step;
        (self.bout.is_summons(self.me) && step.holder.is_none()).then_some(step.target)
    }

    fn queue_summoning(&mut self, summoning: Summoning) {
        if !summoning.classes.is_empty() && self.bout.position.verdict.is_none() {
            let (task, cause) = (Some(BoxedTask::new(summoning)), self.cause());
            self.queue_step(Step { task, cause, ..Step::new(Moments::RESET, self.me) });
        }
    }

    /// Turns the step under way into the entrance of the first who is summoned, if there is room.
    pub(super) fn seat_summons(&mut self, mut summoning: Summoning) {
        self.exert(Attack::by(summoning.means, None));
        let (summoner, class) = (self.me, summoning.classes.remove(0));
        self.bout.now.pending.take(Moments::RESET);
        let Some(seat) = self.find_room(class, summoning.means) else { return };
        // What one who fell in this seat has done still counts towards its team's totals.
        let was_taken = self.bout.is_in_lineup(seat);
        let counters = self.bout.members[seat.index()].counters.iter().filter(|_| was_taken);
        let counts: Vec<_> = counters.map(|one| (one.1, self.stat(seat, one.1))).collect();
        self.dismiss(seat);
        self.make_fresh(seat);
        counts.into_iter().for_each(|(stat, count)| self.set_stat(seat, stat, count));
        self.bout.position.weakened.retain(|item| item.0 != seat);
        self.bout.list_behind(seat, summoning.behind);

        let cause = self.cause();
        self.queue_summoning(Summoning { behind: seat, ..summoning });
        self.queue_first(Step { cause, ..Step::new(Moments::SUMMONED, seat) });
        let entrance = Step::new(Moments::RESET | Moments::ENTER, seat);
        self.begin_step(Step { target: summoner, cause, ..entrance });
    }

    /// Gives a seat the numbers of one of its kind that has yet to enter.
    pub(in crate::engine) fn make_fresh(&mut self, seat: Seat) {
        let Some(kind) = self.kind(seat) else { return };
        self.change(seat, |row, marks| {
            kind.sheet.stats.fill(row);
            *marks = Marks::default();
        });
        self.bout.members[seat.index()].hidden = kind.sheet.hidden;
        self.set_health(seat, Health::default());
        self.heed_switches(seat);
    }

    /// Gives the step's actor, or the one holder that the step is for, its states as they were loaded.
    pub(super) fn reset_states(&mut self, states: &States) {
        let Step { actor, holder, .. } = self.bout.now.step;
        let Some(kind) = self.kind(actor) else { return };
        let holder = holder.and_then(|holder| kind.holders.get(usize::from(holder)));
        let member = &mut self.bout.members[actor.index()];
        member.has_changed = true;
        for at in holder.map_or(0..kind.states.len(), |holder| holder.states.clone()) {
            kind.states[at].copy_to(&mut states[member.home as usize][at].borrow_mut());
        }
    }

    /// A seat for one more of a class on my team: one that is empty, or else that of one who fell.
    fn find_room(&mut self, class: ClassId, means: Means) -> Option<Seat> {
        let team = self.bout.members[self.me.index()].team;
        let limit = self.bout.format.team_limit;
        let most = limit.unwrap_or_else(|| self.founders(team) + Format::MOST_GROWTH);
        let is_full = self.bout.attendance.strength(team) >= most as usize;
        if is_full && limit.is_some() {
            return None;
        }
        let is_it = |reserve: &Reserve| (reserve.class, reserve.team) == (class, team);
        let at = self.bout.reserves.iter().position(is_it).filter(|_| !is_full);
        let Some((seat, at)) = at.and_then(|at| self.free_seat(at)).zip(at) else {
            let (limit, or) = match at.map(|at| self.bout.reserves[at].seats.len()) {
                Some(seats) => {
                    (format!("{seats} of a class that stand or have yet to finish acting"), "")
                }
                None => (
                    format!("{} beyond those that its team began with", Format::MOST_GROWTH),
                    ", or set a `team_limit`",
                ),
            };
            let problem =
                format!("`{}` summons more than the limit of {limit}", means.name(self.rulebook));
            let hint = format!("give the action `uses` or a `when`{or}");
            self.stop(Diagnostic::error(problem).hint(hint));
            return None;
        };
        self.bout.record.arrivals[at] += 1;
        if self.bout.record.log.is_some() {
            let (name, number) =
                (self.bout.reserves[at].name.as_str(), self.bout.record.arrivals[at]);
            let name = if number == 1 { name.into() } else { format!("{name} {number}").into() };
            self.bout.record.names[seat.index()] = name;
        }
        if let Some(tally) = self.bout.record.tallies.get_mut(seat.index()) {
            tally.arrivals += 1;
        }
        Some(seat)
    }

    /// How many of the lineup a team began with.
    fn founders(&mut self, team: u32) -> u32 {
        let Bout { position, members, attendance, .. } = &mut self.bout;
        let lineup = position.lineup.iter().map(|seat| &members[seat.index()]);
        let count = || lineup.filter(|one| one.team == team && !one.is_summons).count() as u32;
        match &mut attendance.crowd {
            Some(crowd) => *crowd.founders.entry(team).or_insert_with(count),
            None => count(),
        }
    }

    /// The first of a reserve's seats that is empty, or else the first whose fighter has left.
    fn free_seat(&mut self, reserve: usize) -> Option<Seat> {
        let (bout, seats) = (&self.bout, self.bout.reserves[reserve].seats.clone());
        let seats = &bout.members[seats.start as usize..seats.end as usize];
        let known = bout.attendance.crowd.as_ref().and_then(|crowd| crowd.taken.get(&reserve));
        let mut unknown = known.map_or(0, |&taken| taken)..seats.len();
        let Some(at) = unknown.find(|&at| !bout.is_in_lineup(seats[at].seat)) else {
            return seats.iter().map(|member| member.seat).find(|&seat| self.has_left(seat));
        };
        let seat = seats[at].seat;
        self.bout.attendance.crowd.iter_mut().for_each(|crowd| _ = crowd.taken.insert(reserve, at));
        Some(seat)
    }

    /// Whether a fighter is out, and has nothing more to do in this round.
    pub(super) fn has_left(&self, seat: Seat) -> bool {
        let position = &self.bout.position;
        let queued = position.agenda.iter().filter(|step| !step.is_routine());
        let mut steps = queued.chain(&position.deferred).chain([&self.bout.now.step]);
        !self.bout.attendance.is_standing(seat)
            && !self.is_benched(seat)
            && !position.clock.needs(&self.bout.format.pace, seat)
            && !steps.any(|step| step.concerns(seat))
    }

    /// Takes one who fell out of the lineup, if it is in it.
    pub(super) fn dismiss(&mut self, seat: Seat) {
        if self.bout.is_in_lineup(seat) {
            self.with_clock(|clock, pace, field, _| clock.dismiss(pace, field, seat));
            let position = &mut self.bout.position;
            position.lineup.retain(|&other| other != seat);
            position.declared.iter_mut().for_each(|one| one.decision.redirect(seat, None));
            let own = position.agenda.iter_mut().filter(|it| it.actor == seat && it.is_routine());
            own.for_each(|step| *step = Step::default());
            self.bout.take_attendance(false);
        }
    }

    /// Takes all who were summoned out of a fight that is over.
    pub(crate) fn dismiss_summonses(&mut self) {
        for seat in self.fighters() {
            if self.bout.is_summons(seat) {
                self.dismiss(seat);
            }
        }
    }

    /// Has them stand aside, where metrics still count them.
    pub(crate) fn bench_summonses(&mut self) {
        let mut bench: Vec<_> = self.fighters().filter(|&it| self.bout.is_summons(it)).collect();
        bench.sort_unstable();
        self.bout.position.bench = bench;
        self.bout.take_attendance(false);
    }

    /// Works out each newcomer's stats, and then its health.
    #[inline(never)]
    pub(super) fn enter(&mut self) {
        self.act_as_engine();
        self.other = Seat::NOBODY;
        if let Some(holder) = self.bout.now.step.holder {
            if self.task::<NewItem>().is_some() {
                self.grant_stats(Some(holder));
            }
            return;
        }
        for me in self.bout.now.step.newcomers() {
            let Some(kind) = self.turn_to(me) else { continue };
            self.other = Seat::NOBODY;
            self.grant_stats(None);
            let max = self.eval(kind.sheet.health);
            let max = self.signed_amount(max, kind.sheet.health);
            // An app may have it enter wounded.
            let given = Some(self.bout.members[me.index()].health)
                .filter(|it| !it.has_entered() && !it.is_out());
            self.set_health(me, Health { current: given.map_or(max, |it| it.current), max });
        }
        if self.bout.is_summons(self.me) {
            self.bout.stand_up(self.me);
            self.log(|fight| Summoned {
                name: fight.who(fight.me),
                by: fight.who(fight.bout.now.step.target),
                health: fight.health(fight.me),
            });
        }
    }

    /// Adds to my stats what my holders grant, or `only` one of them.
    fn grant_stats(&mut self, only: Option<u16>) {
        let me = self.me;
        for &grant in self.kind(me).map_or(&[][..], |kind| &kind.sheet.grants) {
            self.holder = grant.holder;
            if only.is_none_or(|only| only == grant.holder) && self.potency() != Potency::Absent {
                let value = self.eval_to_keep(grant.formula);
                self.gain(me, Attribute::Stat(grant.stat), value);
                if let Some(grants) = self.bout.record.grants.as_mut().filter(|_| grant.holder != 0)
                {
                    grants.push((grant, me, value));
                }
            }
        }
    }
}
