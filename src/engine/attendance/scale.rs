//! A crowd in order of health: finds a team's weakest or strongest enemies.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::face::{Exposure, Face};
use crate::base::Amount;
use crate::engine::fighter::Aim;
use crate::engine::seat::Seat;

/// The lower a fighter's key, the sooner it is picked.
type Key = (Exposure, Amount, u32, Seat);

#[derive(Debug)]
pub(super) struct Scale {
    /// `Weakest` or `Strongest`.
    pub aim: Aim,
    /// Any who are more exposed than this count as no more so.
    pub most_exposed: Exposure,
    /// The largest teams have a set each, so that a search never passes over many allies.
    sets: Vec<BTreeSet<Key>>,
    /// By team: its set, and how many it has there.
    teams: Vec<(usize, usize)>,
}

impl Scale {
    const MOST_SETS: usize = 8;

    pub fn new(aim: Aim, most_exposed: Exposure, standing: &[Seat], faces: &[Face]) -> Self {
        let count = faces.iter().map(|face| face.team as usize + 1).max().unwrap_or(0);
        let mut teams = vec![(0, 0); count];
        standing.iter().for_each(|seat| teams[faces[seat.index()].team as usize].1 += 1);
        let mut by_size: Vec<usize> = (0..count).collect();
        by_size.sort_by_key(|&team| Reverse(teams[team].1));
        (0..).zip(by_size).for_each(|(at, team)| teams[team].0 = at % Self::MOST_SETS);

        let mut scale = Self { aim, most_exposed, sets: Vec::new(), teams };
        let mut keys = vec![Vec::new(); count.min(Self::MOST_SETS)];
        for &seat in standing {
            let face = faces[seat.index()];
            keys[scale.teams[face.team as usize].0].push(scale.key(seat, face));
        }
        scale.sets = keys.into_iter().map(BTreeSet::from_iter).collect();
        scale
    }

    fn key(&self, seat: Seat, face: Face) -> Key {
        let health = if self.aim == Aim::Weakest { face.health } else { -face.health };
        (face.exposure.max(self.most_exposed), health, face.rank, seat)
    }

    pub fn update(&mut self, seat: Seat, before: Face, after: Face) {
        let (old, new) = (self.key(seat, before), self.key(seat, after));
        let (set, size) = &mut self.teams[after.team as usize];
        let set = &mut self.sets[*set];
        *size -= usize::from(before.exposure != Exposure::Out && set.remove(&old));
        *size += usize::from(after.exposure != Exposure::Out && set.insert(new));
    }

    pub fn allies<'s>(&'s self, team: u32, faces: &'s [Face]) -> impl Iterator<Item = Seat> {
        let seats = self.sets[self.teams[team as usize].0].iter().map(|key| key.3);
        seats.filter(move |seat| faces[seat.index()].team == team)
    }

    /// The first so many of a team's enemies.
    pub fn enemies(&self, team: u32, count: usize, faces: &[Face]) -> impl Iterator<Item = Seat> {
        let own = self.teams.get(team as usize).copied();
        let is_enemy = |key: &&Key| faces[key.3.index()].team != team;
        let mut keys = SmallVec::<[Key; 8]>::new();
        for (at, set) in self.sets.iter().enumerate() {
            if own != Some((at, set.len())) {
                set.iter().filter(is_enemy).take(count).for_each(|&key| keys.push(key));
            }
        }
        keys.sort_unstable();
        keys.into_iter().take(count).map(|key| key.3)
    }
}
