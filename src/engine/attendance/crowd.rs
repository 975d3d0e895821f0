//! A shortcut for large battles: an index that answers without looking at everyone.
//!
//! Each part of it is built when it is first asked for, and kept up to date from then on.

use std::any::Any;
use std::collections::BTreeSet;

use foldhash::HashMap;

use super::face::{Exposure, Face, Listed};
use super::pool::Pool;
use super::scale::Scale;
use super::ties::Ties;
use crate::base::Amount;
use crate::engine::fighter::{Aim, MechanicId, NamedFlag};
use crate::engine::seat::Seat;

/// What formulas read of a team.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Total {
    pub health: Amount,
    pub standing: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    /// By seat.
    faces: Vec<Face>,
    /// By exposure, all who are at least that exposed.
    pools: [Option<Pool>; 3],
    scales: Vec<Scale>,
    flagged: Vec<(NamedFlag, BTreeSet<Listed>)>,
    ties: Vec<(MechanicId, Ties)>,
    /// The round for which taunts were worked out, and those whose taunts may have changed since.
    pub taunts: Option<(u32, BTreeSet<Listed>)>,
    /// By the number that formulas have for each team.
    pub totals: Vec<(u32, Total)>,
    /// How many a team began with, and how many of a reserve's first seats are taken.
    pub founders: HashMap<u32, u32>,
    pub taken: HashMap<usize, usize>,
    pub space: Option<SpaceIndex>,
}

/// A space's own index, and the changes that it has yet to hear of: who, and whether it is on the roll.
type SpaceIndex = (Box<dyn Any + Send + Sync>, Vec<(Seat, bool)>);

impl Crowd {
    /// The smallest lineup for which an index pays.
    pub const WORTHWHILE: usize = 24;

    pub fn new(faces: Vec<Face>) -> Self {
        Self { faces, ..Self::default() }
    }

    #[inline]
    pub fn face(&self, seat: Seat) -> Face {
        self.faces[seat.index()]
    }

    /// Only a scale needs it, but any may be asked for later.
    #[inline]
    pub fn set_health(&mut self, seat: Seat, health: Amount) {
        if self.scales.is_empty() {
            self.faces[seat.index()].health = health;
        } else {
            self.update(seat, |face| face.health = health);
        }
    }

    /// A rank may change only while its fighter is out.
    pub fn update(&mut self, seat: Seat, change: impl FnOnce(&mut Face)) {
        let before = self.face(seat);
        change(&mut self.faces[seat.index()]);
        let after = self.face(seat);
        self.tell_space(seat);
        self.scales.iter_mut().for_each(|scale| scale.update(seat, before, after));
        for (least, pool) in self.pools.iter_mut().enumerate() {
            let [was_in, is_in] = [before, after].map(|face| face.exposure as usize <= least);
            if let Some(pool) = pool.as_mut().filter(|_| was_in != is_in) {
                pool.set(seat, is_in, &self.faces);
            }
        }
    }

    /// A fighter's stats or marks have changed.
    #[inline(never)]
    pub fn note_change(&mut self, seat: Seat) {
        self.doubt_taunt(seat);
        self.strain_ties(seat);
        self.tell_space(seat);
    }

    #[inline]
    fn tell_space(&mut self, seat: Seat) {
        let Some(((_, changes), face)) = self.space.as_mut().zip(self.faces.get(seat.index()))
        else {
            return;
        };
        let change = (seat, face.exposure != Exposure::Out);
        if changes.len() > 4 * self.faces.len() {
            // Making it anew is now quicker than catching up.
            self.space = None;
        } else if changes.last() != Some(&change) {
            changes.push(change);
        }
    }

    /// Whether a fighter taunts may have changed.
    #[inline]
    pub fn doubt_taunt(&mut self, seat: Seat) {
        if let Some(((_, doubts), face)) = self.taunts.as_mut().zip(self.faces.get(seat.index())) {
            doubts.insert((face.rank, seat));
        }
    }

    /// Ties to a fighter may have broken.
    #[inline]
    pub fn strain_ties(&mut self, anchor: Seat) {
        self.ties.iter_mut().for_each(|ties| ties.1.note_change(anchor));
    }

    fn pool(&mut self, least: Exposure, standing: &[Seat]) -> (&Pool, &[Face]) {
        let is_in = |seat: &Seat| self.faces[seat.index()].exposure <= least;
        let new = || Pool::new(standing.iter().copied().filter(is_in), &self.faces);
        (self.pools[least as usize].get_or_insert_with(new), &self.faces)
    }

    /// How many of a team's enemies are at least so exposed.
    pub fn enemies(&mut self, team: u32, least: Exposure, standing: &[Seat]) -> usize {
        self.pool(least, standing).0.enemies(team)
    }

    /// The one among them that has `index` others before it.
    pub fn enemy(&mut self, team: u32, least: Exposure, index: usize, standing: &[Seat]) -> Seat {
        let (pool, faces) = self.pool(least, standing);
        pool.enemy(team, index, faces)
    }

    /// Those of a team who stand, as listed.
    pub fn allies(&mut self, team: u32, standing: &[Seat]) -> &[Seat] {
        self.pool(Exposure::Hidden, standing).0.of(team)
    }

    pub fn allies_before(&mut self, seat: Seat, standing: &[Seat]) -> usize {
        let (pool, faces) = self.pool(Exposure::Hidden, standing);
        let own = faces[seat.index()];
        pool.of(own.team).partition_point(|other| faces[other.index()].rank < own.rank)
    }

    fn scale(&mut self, order: (Aim, Exposure), standing: &[Seat]) -> (&Scale, &[Face]) {
        let is_it = |scale: &Scale| (scale.aim, scale.most_exposed) == order;
        let at = self.scales.iter().position(is_it).unwrap_or_else(|| {
            self.scales.push(Scale::new(order.0, order.1, standing, &self.faces));
            self.scales.len() - 1
        });
        (&self.scales[at], &self.faces)
    }

    /// Those of a team who stand, from one extreme of health.
    pub fn extreme_allies(
        &mut self,
        team: u32,
        aim: Aim,
        standing: &[Seat],
    ) -> impl Iterator<Item = Seat> {
        let (scale, faces) = self.scale((aim, Exposure::Hidden), standing);
        scale.allies(team, faces)
    }

    /// The first so many of a team's enemies from one extreme of health, the most exposed first.
    pub fn extreme_enemies(
        &mut self,
        (team, count): (u32, usize),
        order: (Aim, Exposure),
        standing: &[Seat],
    ) -> impl Iterator<Item = Seat> {
        let (scale, faces) = self.scale(order, standing);
        scale.enemies(team, count, faces)
    }

    /// Those who have a flag, as listed. `all` gives them the first time.
    pub fn flagged(
        &mut self,
        flag: NamedFlag,
        all: impl Iterator<Item = Seat>,
    ) -> impl Iterator<Item = Seat> {
        let at = self.flagged.iter().position(|known| known.0 == flag).unwrap_or_else(|| {
            let listed = all.map(|seat| (self.faces[seat.index()].rank, seat)).collect();
            self.flagged.push((flag, listed));
            self.flagged.len() - 1
        });
        self.flagged[at].1.iter().map(|listed| listed.1)
    }

    pub fn set_flag(&mut self, seat: Seat, flag: NamedFlag, is_up: bool) {
        let listed = (self.face(seat).rank, seat);
        for (_, all) in self.flagged.iter_mut().filter(|known| known.0 == flag) {
            _ = if is_up { all.insert(listed) } else { all.remove(&listed) };
        }
    }

    /// A mechanic's ties. `all` gives each fighter with each of its anchors, the first time.
    pub fn ties(&mut self, by: MechanicId, all: impl Iterator<Item = (Seat, Seat)>) -> &mut Ties {
        let at = self.ties.iter().position(|known| known.0 == by).unwrap_or_else(|| {
            self.ties.push((by, Ties::default()));
            all.for_each(|tie| self.set_tie(by, tie, true));
            self.ties.len() - 1
        });
        &mut self.ties[at].1
    }

    pub fn set_tie(&mut self, by: MechanicId, (seat, anchor): (Seat, Seat), is_tied: bool) {
        let listed = (self.face(seat).rank, seat);
        for (_, ties) in self.ties.iter_mut().filter(|known| known.0 == by) {
            ties.set(listed, anchor, is_tied);
        }
    }
}
