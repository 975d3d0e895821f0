//! What a large battle asks its [`Crowd`], and how that is kept up to date. Each answer is the one
//! that looking at everyone would give, with the same dice.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::view::Fight;
use crate::base::Amount;
use crate::dice::Dice;
use crate::engine::attendance::{Exposure, Total};
use crate::engine::bout::Circle;
use crate::engine::fighter::{Aim, Provision};
use crate::engine::seat::{Seat, Seats};
use crate::formula::{Expr, Party, Stat, Trait, Variable};

impl Fight<'_> {
    /// The most targets that are picked from the index.
    const MOST_PICKS: u64 = 64;

    /// My enemies that `aim` picks one after another, if the index can tell. Taunts bind only an
    /// attack on one.
    #[inline(never)]
    pub(super) fn pick_in_crowd(&mut self, aim: Aim, wanted: u64) -> Option<Seats> {
        let (team, enemies) = (self.member(self.me)?.team, self.enemies_of(self.me));
        let has_index = self.bout.attendance.crowd.is_some();
        let taunt = self.rulebook.taunt.filter(|_| wanted == 1 && enemies > 1);
        if !has_index || wanted > Self::MOST_PICKS || matches!(aim, Aim::Nearest | Aim::Highest(_))
        {
            return None;
        }
        taunt.into_iter().for_each(|taunt| self.work_out_taunts(taunt));
        let most_exposed = if taunt.is_some() { Exposure::Taunting } else { Exposure::InSight };
        let (wanted, attendance) = (enemies.min(wanted as usize), &mut self.bout.attendance);
        if matches!(aim, Aim::Weakest | Aim::Strongest) {
            let (crowd, standing) = attendance.indexed()?;
            let order = (aim, most_exposed);
            return Some(crowd.extreme_enemies((team, wanted), order, standing).collect());
        }

        let (mut picked, mut least) = (Seats::new(), most_exposed);
        while picked.len() < wanted {
            // Those who are more exposed have all been picked, if there were any.
            let (earlier, count) = (picked.len(), attendance.exposed_enemies(team, least));
            if earlier > 0 && count > earlier {
                // Too few were in sight, and so the rest are hidden.
                let rest = self.enemies().filter(|seat| !picked.contains(seat)).collect();
                self.pick_each(aim, (wanted - earlier) as u64, rest, &mut picked);
                return Some(picked);
            }
            for index in
                places(aim, count - earlier, None, &mut self.bout.dice).take(wanted - earlier)
            {
                picked.extend(attendance.exposed_enemy(team, least, index));
            }
            least = if least == Exposure::Taunting { Exposure::InSight } else { Exposure::Hidden };
        }
        Some(picked)
    }

    /// The same for my standing allies, with or without myself.
    #[inline(never)]
    pub(super) fn pick_allies_in_crowd(
        &mut self,
        aim: Aim,
        wanted: u64,
        circle: Circle,
    ) -> Option<Seats> {
        let (team, me) = (self.member(self.me)?.team, self.me);
        let left_out = (circle == Circle::OtherAllies && self.is_on_the_roll(me)).then_some(me);
        let can_tell = matches!(circle, Circle::Allies | Circle::OtherAllies)
            && wanted <= Self::MOST_PICKS
            && !matches!(aim, Aim::Nearest | Aim::Highest(_))
            && self.bout.position.falling.is_empty();
        let (crowd, standing) = self.bout.attendance.indexed().filter(|_| can_tell)?;
        if matches!(aim, Aim::Weakest | Aim::Strongest) {
            let allies = crowd.extreme_allies(team, aim, standing);
            return Some(allies.filter(|&it| Some(it) != left_out).take(wanted as usize).collect());
        }
        let skipped = left_out.map(|me| crowd.allies_before(me, standing));
        let allies = crowd.allies(team, standing);
        let places = places(aim, allies.len(), skipped, &mut self.bout.dice);
        Some(places.take(wanted as usize).map(|at| allies[at]).collect())
    }

    /// Settles who taunts, among those of whom that is in doubt.
    fn work_out_taunts(&mut self, taunt: Stat) {
        let (round, attendance) = (self.bout.position.clock.round, &mut self.bout.attendance);
        let Some((crowd, standing)) = attendance.indexed() else { return };
        let mut doubts: BTreeSet<_> = match crowd.taunts.take() {
            Some((known, doubts)) if known == round => doubts,
            _ => standing.iter().map(|&seat| (crowd.face(seat).rank, seat)).collect(),
        };
        doubts.retain(|&(_, seat)| {
            if !self.is_on_the_roll(seat) || self.is_hidden(seat) {
                return false;
            }
            let steady = self.steady_taunt(seat, taunt);
            let value = steady.or_else(|| self.is_enemy(seat).then(|| self.value(seat, taunt)));
            let taunts = value.is_some_and(|value| value != 0.0);
            let exposure = if taunts { Exposure::Taunting } else { Exposure::InSight };
            let crowd = self.bout.attendance.crowd.as_mut();
            if let Some(crowd) = crowd.filter(|crowd| crowd.face(seat).exposure != exposure) {
                crowd.update(seat, |face| face.exposure = exposure);
            }
            steady.is_none()
        });
        if let Some(crowd) = &mut self.bout.attendance.crowd {
            crowd.taunts = Some((round, doubts));
        }
    }

    /// A fighter's taunt, if that will stay as it is until the fighter or the round changes.
    fn steady_taunt(&mut self, seat: Seat, taunt: Stat) -> Option<f64> {
        let mut provisions = self.kind(seat)?.provisions_for(taunt);
        let is_steady = provisions.all(|it| {
            let Provision::Formula(formula) = it.provision else { return false };
            let program = self.rulebook.program(formula);
            !self.is_in_use(seat, it.holder, it.switch)
                || program.is_none_or(|program| self.is_about_itself(&program.expr))
        });
        // One who takes a simultaneous turn reads its own numbers as they were.
        let clock = &self.bout.position.clock;
        if !is_steady || clock.is_simultaneous() && clock.actor == Some(seat) {
            return None;
        }
        self.try_value(seat, taunt).ok()
    }

    fn is_about_itself(&self, formula: &Expr) -> bool {
        let mut is_so = true;
        formula.walk(&mut |part| {
            is_so &= match part.variable() {
                None => !part.is_chance(),
                Some(Variable::Of(Party::Own, Trait::Stat(stat))) => {
                    self.rulebook.derivation(stat).is_none()
                }
                Some(Variable::Of(Party::Own, Trait::Health | Trait::MaxHealth)) => true,
                Some(name) => matches!(name, Variable::Round | Variable::Encounter),
            };
        });
        is_so
    }

    /// The health of a team as formulas know it, and how many of it have any.
    pub(super) fn total(&mut self, team: u32) -> Total {
        let crowd = self.bout.attendance.crowd.as_ref();
        if let Some(known) = crowd.and_then(|crowd| crowd.totals.iter().find(|it| it.0 == team)) {
            return known.1;
        }
        let mut total = Total::default();
        self.members_of(team).for_each(|seat| total.count(self.health(seat), 1));
        self.bout.attendance.crowd.iter_mut().for_each(|crowd| crowd.totals.push((team, total)));
        total
    }

    /// Tells the index that a fighter's health has changed.
    pub(super) fn index_health(&mut self, seat: Seat, before: Amount, after: Amount) {
        let has_totals =
            self.bout.attendance.crowd.as_ref().is_some_and(|it| !it.totals.is_empty());
        let is_listed = has_totals && self.bout.is_in_lineup(seat);
        let Some(crowd) = &mut self.bout.attendance.crowd else { return };
        crowd.set_health(seat, after);
        crowd.doubt_taunt(seat);
        if after <= Amount::ZERO {
            crowd.strain_ties(seat);
        }
        for (team, total) in &mut crowd.totals {
            let team = &self.rulebook.teams[*team as usize];
            if team.members.binary_search(&seat).is_ok()
                || is_listed && team.visitors.binary_search(&seat.in_generation(0)).is_ok()
            {
                total.count(before, -1);
                total.count(after, 1);
            }
        }
    }
}

/// The places among so many that are picked one after another, at random or from the first.
fn places(
    aim: Aim,
    count: usize,
    skipped: Option<usize>,
    dice: &mut Dice,
) -> impl Iterator<Item = usize> {
    let mut taken: SmallVec<[usize; 8]> = skipped.into_iter().collect();
    (1..=count - taken.len()).rev().map(move |left| {
        let index = if aim == Aim::Random { dice.pick(left) } else { 0 };
        let index = taken.iter().fold(index, |index, &it| index + usize::from(it <= index));
        taken.insert(taken.partition_point(|&it| it < index), index);
        index
    })
}

impl Total {
    fn count(&mut self, health: Amount, sign: i32) {
        if health > Amount::ZERO {
            self.health = if sign > 0 { self.health + health } else { self.health - health };
            self.standing = self.standing.saturating_add_signed(sign);
        }
    }
}
