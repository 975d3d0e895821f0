//! The roll of those who stand.

use super::crowd::Crowd;
use crate::engine::seat::Seat;

/// One seat on the roll.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub team: u32,
    /// Its place in the lineup.
    pub rank: u32,
    pub standing: bool,
    pub hidden: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Attendance {
    /// By seat.
    entries: Vec<Entry>,
    /// Those who stand, as listed.
    standing: Vec<Seat>,
    /// How many of each team stand, how many teams do, and how many of the standing are hidden.
    strengths: Vec<u32>,
    teams_left: u32,
    hiders: u32,
    /// Whether the standing are not listed team after team.
    is_mixed: bool,
    /// An index that spares a large battle from looking at everyone.
    pub crowd: Option<Box<Crowd>>,
}

impl Attendance {
    /// An empty roll for seats of these teams.
    pub fn new(teams: impl Iterator<Item = u32>) -> Self {
        let entries: Vec<_> = teams.map(|team| Entry { team, ..Entry::default() }).collect();
        let teams = entries.iter().map(|entry| entry.team as usize + 1).max().unwrap_or(0);
        Self { entries, strengths: vec![0; teams], ..Self::default() }
    }

    #[inline]
    pub fn clear(&mut self) {
        for seat in self.standing.drain(..) {
            let entry = &mut self.entries[seat.index()];
            (entry.standing, entry.hidden) = (false, false);
            self.strengths[entry.team as usize] = 0;
        }
        (self.teams_left, self.hiders, self.is_mixed, self.crowd) = (0, 0, false, None);
    }

    /// Enters the next of the lineup on a roll that was [cleared](Self::clear).
    #[inline]
    pub fn call(&mut self, seat: Seat, rank: u32, standing: bool, hidden: bool) {
        let entry = &mut self.entries[seat.index()];
        (entry.rank, entry.standing, entry.hidden) = (rank, standing, standing && hidden);
        if standing {
            let strength = &mut self.strengths[entry.team as usize];
            self.teams_left += u32::from(*strength == 0);
            *strength += 1;
            self.hiders += u32::from(hidden);
            let team = entry.team;
            self.is_mixed |=
                self.standing.last().is_some_and(|last| self.entries[last.index()].team > team);
            self.standing.push(seat);
        }
    }

    #[inline]
    pub fn strike_off(&mut self, seat: Seat) {
        let entry = self.entry(seat);
        if !entry.standing {
            return;
        }
        let rank = |other: &Seat| self.entries[other.index()].rank;
        self.standing.remove(self.standing.partition_point(|other| rank(other) < entry.rank));
        self.entries[seat.index()] = Entry { standing: false, hidden: false, ..entry };
        self.hiders -= u32::from(entry.hidden);
        self.strengths[entry.team as usize] -= 1;
        self.teams_left -= u32::from(self.strengths[entry.team as usize] == 0);
        if let Some(crowd) = &mut self.crowd {
            crowd.strike_off(entry.rank);
        }
    }

    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        let entry = &mut self.entries[seat.index()];
        if entry.standing && entry.hidden != hidden {
            entry.hidden = hidden;
            self.hiders = if hidden { self.hiders + 1 } else { self.hiders - 1 };
            if let Some(crowd) = &mut self.crowd {
                crowd.set_hidden(entry.rank, hidden);
            }
        }
    }

    #[inline]
    pub fn entry(&self, seat: Seat) -> Entry {
        self.entries
            .get(seat.index())
            .copied()
            .unwrap_or(Entry { team: u32::MAX, ..Entry::default() })
    }

    #[inline]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.entries.get(seat.index()).is_some_and(|entry| entry.standing)
    }

    #[inline]
    pub fn standing(&self) -> &[Seat] {
        &self.standing
    }

    /// How many of a team stand.
    #[inline]
    pub fn strength(&self, team: u32) -> usize {
        self.strengths.get(team as usize).map_or(0, |&strength| strength as usize)
    }

    /// The standing enemy of a team that has `index` others before it.
    #[inline]
    pub fn enemy(&self, team: u32, index: usize) -> Option<Seat> {
        if self.is_mixed {
            return self
                .standing
                .iter()
                .copied()
                .filter(|&seat| self.entry(seat).team != team)
                .nth(index);
        }
        let before: u32 = self.strengths.iter().take(team as usize).sum();
        let own = if index < before as usize { 0 } else { self.strength(team) };
        self.standing.get(index + own).copied()
    }

    #[inline]
    pub fn teams_left(&self) -> u32 {
        self.teams_left
    }

    #[inline]
    pub fn anyone_hides(&self) -> bool {
        self.hiders > 0
    }

    /// 1, plus the standing team-mates that are listed before a seat.
    pub fn place(&self, seat: Seat) -> usize {
        let own = self.entry(seat);
        if let Some(crowd) = &self.crowd {
            return 1 + crowd.standing_before(own.team, own.rank);
        }
        let others = self.standing.iter().map(|&other| self.entry(other));
        1 + others.filter(|other| other.team == own.team && other.rank < own.rank).count()
    }
}
