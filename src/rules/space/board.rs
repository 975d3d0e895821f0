//! A map as a fight has it: where each fighter is, and what it has left to move with.

use std::sync::Arc;

use smallvec::SmallVec;

use super::events::Moved;
use super::grid::Place;
use super::keys::Move;
use super::layout::Layout;
use super::terrain::Terrain;
use crate::extend::*;

pub(super) struct Board {
    pub layout: Layout,
    pub terrains: Arc<Vec<Terrain>>,
    /// By place: its terrain, if it has one, and the places that can be stepped to.
    pub ground: Vec<Option<u16>>,
    pub neighbours: Vec<Vec<Place>>,
    /// A number that it shares with all that can be walked to.
    pub regions: Vec<Place>,
    /// What a menu calls going there.
    pub options: Vec<Name>,
    pub drawn: Ground,
    pub kept: Kept,
    /// Where it is written.
    pub site: Site,
}

/// The stats in which each fighter keeps all that changes.
pub(super) struct Kept {
    /// Its place, and the other end of the step that it is taking. Each is 1 more, or 0 for none.
    place: Stat,
    beyond: Stat,
    /// What formulas read by these names.
    pub speed: Stat,
    pub range: Stat,
    pub moved: Stat,
    /// In this turn: 1 more than its `move`, if that is rolled and has been; what it has spent; its [`Leg`].
    rolled: Stat,
    spent: Stat,
    leg: Stat,
    /// If it could neither act nor get anywhere in its last turn, the health that it had.
    pub stuck: Stat,
}

impl Kept {
    pub fn new(linker: &mut Linker) -> Self {
        let names = [
            "#.place", "#.beyond", "move", "range", "moved", "#.rolled", "#.spent", "#.leg",
            "#.stuck",
        ];
        let [place, beyond, speed, range, moved, rolled, spent, leg, stuck] =
            names.map(|name| linker.stat(name));
        Self { place, beyond, speed, range, moved, rolled, spent, leg, stuck }
    }
}

/// Has an agent see where a fighter is, and how far its turn has got.
pub(super) fn show(gauges: &mut Gauges<()>) {
    for name in ["place", "rolled", "spent", "leg"] {
        let stat = gauges.stat(&format!("#.{name}"));
        stat.into_iter().for_each(|stat| gauges.add_stat(format!("map.{name}"), stat));
    }
}

/// How far a fighter's turn has got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leg {
    Fresh,
    /// It has chosen where to act from.
    Placed,
    /// It has acted on an enemy.
    Acted,
    /// It has acted, but on no enemy.
    Prepared,
}

/// For each place, the first of those that it is joined to.
pub(super) fn regions(neighbours: &[Vec<Place>]) -> Vec<Place> {
    let (mut regions, mut open) = (vec![None; neighbours.len()], Vec::new());
    for first in 0..neighbours.len() as Place {
        open.push(first);
        while let Some(place) = open.pop() {
            if regions[usize::from(place)].is_none() {
                regions[usize::from(place)] = Some(first);
                open.extend(&neighbours[usize::from(place)]);
            }
        }
    }
    regions.into_iter().flatten().collect()
}

/// Costs are counted in hundredths.
pub(super) fn hundredths(cost: f64) -> u32 {
    (cost * 100.0).round().min(1e9) as u32
}

fn read(stat: Stat, seat: Seat, fight: &Fight) -> Option<Place> {
    (fight.stat(seat, stat) as Place).checked_sub(1)
}

/// Writing what is there already would have the fighter saved anew.
pub(super) fn keep(stat: Stat, value: f64, fight: &mut Fight) {
    if fight.stat(fight.me(), stat) != value {
        fight.set_stat(fight.me(), stat, value);
    }
}

impl Board {
    #[inline]
    pub fn place(&self, seat: Seat, fight: &Fight) -> Place {
        self.placed(seat, fight).unwrap_or(0)
    }

    /// `None` before its fight has begun, and after it.
    #[inline]
    pub fn placed(&self, seat: Seat, fight: &Fight) -> Option<Place> {
        read(self.kept.place, seat, fight).map(|place| place.min(self.ground.len() as Place - 1))
    }

    pub fn beyond(&self, seat: Seat, fight: &Fight) -> Option<Place> {
        read(self.kept.beyond, seat, fight)
    }

    pub fn set_beyond(&self, place: Option<Place>, fight: &mut Fight) {
        keep(self.kept.beyond, place.map_or(0.0, |place| f64::from(place) + 1.0), fight);
    }

    /// Has formulas find me at a place, with the numbers that its terrain gives.
    pub fn imagine(&self, place: Place, fight: &mut Fight) {
        keep(self.kept.place, f64::from(place) + 1.0, fight);
        let (me, ground) = (fight.me(), self.ground[usize::from(place)]);
        let mut terrains = (0..).zip(self.terrains.iter());
        if terrains
            .any(|(at, terrain)| (fight.stat(me, terrain.is_here) != 0.0) != (ground == Some(at)))
        {
            fight.set_bonuses(me, []);
            for (at, terrain) in (0..).zip(self.terrains.iter()) {
                keep(terrain.is_here, f64::from(ground == Some(at)), fight);
            }
            let stats = ground.iter().flat_map(|&at| &self.terrains[usize::from(at)].stats);
            let bonuses: SmallVec<[_; 4]> =
                stats.map(|(&stat, &add)| (stat, fight.eval(add))).collect();
            fight.set_bonuses(me, bonuses);
        }
    }

    /// Puts me at a place, with all that its terrain lends.
    pub fn put(&self, place: Place, fight: &mut Fight) {
        self.imagine(place, fight);
        for (at, terrain) in (0..).zip(self.terrains.iter()) {
            let is_here = self.ground[usize::from(place)] == Some(at);
            terrain.lent.iter().for_each(|lent| fight.lend(fight.me(), lent, is_here));
        }
    }

    /// Takes me off the map, and all that its terrain gave away from me.
    pub fn lift(&self, fight: &mut Fight) {
        fight.set_bonuses(fight.me(), []);
        for terrain in self.terrains.iter() {
            keep(terrain.is_here, 0.0, fight);
            terrain.lent.iter().for_each(|lent| fight.lend(fight.me(), lent, false));
        }
        [self.kept.place, self.kept.beyond, self.kept.stuck]
            .into_iter()
            .for_each(|stat| keep(stat, 0.0, fight));
        self.end_turn(fight);
    }

    /// Says where I have got to.
    pub fn tell(&self, pushed: bool, fight: &mut Fight) {
        fight.log(|fight| {
            let place = self.place(fight.me(), fight);
            Moved { name: fight.who(fight.me()), to: self.layout.name(place), place, pushed }
        });
    }

    pub fn leg(&self, fight: &Fight) -> Leg {
        [Leg::Fresh, Leg::Placed, Leg::Acted, Leg::Prepared]
            [(fight.stat(fight.me(), self.kept.leg) as usize).min(3)]
    }

    pub fn set_leg(&self, leg: Leg, fight: &mut Fight) {
        keep(self.kept.leg, f64::from(leg as u8), fight);
    }

    /// What I can still spend before my next action.
    pub fn budget(&self, fight: &mut Fight) -> u32 {
        if self.leg(fight) == Leg::Placed { 0 } else { self.unspent(fight) }
    }

    /// What is left of my `move` in this turn.
    pub fn unspent(&self, fight: &mut Fight) -> u32 {
        hundredths(self.speed(fight)).saturating_sub(fight.stat(fight.me(), self.kept.spent) as u32)
    }

    /// My `move` as it stands, which can be below 0. Dice in it are rolled once in a turn.
    pub fn speed(&self, fight: &mut Fight) -> f64 {
        let (me, kept) = (fight.me(), &self.kept);
        if !fight.is_rolled(kept.speed) {
            return fight.value(me, kept.speed);
        }
        if fight.stat(me, kept.rolled) == 0.0 {
            keep(kept.rolled, fight.value(me, kept.speed).max(0.0) + 1.0, fight);
        }
        fight.stat(me, kept.rolled) - 1.0
    }

    /// The most that I could spend in a turn, once whatever slows me has passed.
    pub fn top_speed(&self, fight: &mut Fight) -> u32 {
        if fight.is_rolled(self.kept.speed) {
            return u32::MAX;
        }
        let written = fight.keys::<Move>(fight.me()).filter_map(|speed| speed.0.number());
        let written: f64 = written.filter(|&speed| speed > 0.0).sum();
        let written = written + unhindered(fight.me(), self.kept.speed, fight).max(0.0);
        hundredths(written.max(fight.value(fight.me(), self.kept.speed)))
    }

    pub fn spend(&self, cost: u32, steps: usize, fight: &mut Fight) {
        fight.gain(fight.me(), Attribute::Stat(self.kept.spent), cost.into());
        fight.gain(fight.me(), Attribute::Stat(self.kept.moved), steps as f64);
    }

    pub fn end_turn(&self, fight: &mut Fight) {
        let Kept { moved, rolled, spent, leg, .. } = self.kept;
        [moved, rolled, spent, leg].into_iter().for_each(|stat| keep(stat, 0.0, fight));
    }
}

/// A fighter's stat, without whatever lowers it for a while.
pub(super) fn unhindered(seat: Seat, stat: Stat, fight: &Fight) -> f64 {
    fight.stat(seat, stat).max(fight.attribute(seat, Attribute::Stat(stat)))
}
