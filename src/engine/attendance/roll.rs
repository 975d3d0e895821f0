//! The roll of those who stand.

use super::crowd::Crowd;
use super::face::{Exposure, Face};
use crate::base::Amount;
use crate::engine::seat::Seat;

/// One seat on the roll.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub team: u32,
    /// It rises along the lineup, with gaps for those who may be summoned.
    pub rank: u32,
    /// The seat in its present generation, once it has stood.
    seat: Seat,
    pub standing: bool,
    pub hidden: bool,
}

impl Entry {
    fn exposure(self) -> Exposure {
        match self {
            Self { standing: false, .. } => Exposure::Out,
            Self { hidden: true, .. } => Exposure::Hidden,
            _ => Exposure::InSight,
        }
    }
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
    /// A bit for each mechanic since whose last look at its ties no anchor has fallen or had a stat
    /// change, and one for each seat that may be an anchor.
    pub unstrained: u64,
    pub anchors: u64,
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
        for seat in &self.standing {
            let entry = &mut self.entries[seat.index()];
            (entry.standing, entry.hidden) = (false, false);
            self.strengths[entry.team as usize] = 0;
        }
        self.standing.clear();
        self.unstrained = 0;
        (self.teams_left, self.hiders, self.is_mixed, self.crowd) = (0, 0, false, None);
    }

    /// Calls the roll afresh. `look` says whether a fighter stands, and whether it hides.
    #[inline]
    pub fn call(&mut self, lineup: &[Seat], look: impl Fn(Seat) -> (bool, bool)) {
        self.clear();
        self.standing.extend_from_slice(lineup);
        let (entries, strengths) = (&mut self.entries[..], &mut self.strengths[..]);
        let (mut count, mut teams, mut hiders, mut is_mixed, mut last_team) = (0, 0, 0, false, 0);
        let roll = &mut self.standing[..];
        let spacing = (lineup.len() as u32 + 1).leading_zeros().min(24);
        for (place, &seat) in (1_u32..).zip(lineup) {
            let rank = place << spacing;
            let ((standing, hidden), entry) = (look(seat), &mut entries[seat.index()]);
            *entry = Entry { rank, seat, standing, hidden: standing && hidden, ..*entry };
            if standing {
                let strength = &mut strengths[entry.team as usize];
                teams += u32::from(*strength == 0);
                *strength += 1;
                hiders += u32::from(hidden);
                is_mixed |= std::mem::replace(&mut last_team, entry.team) > entry.team;
                (roll[count], count) = (seat, count + 1);
            }
        }
        self.standing.truncate(count);
        (self.teams_left, self.hiders, self.is_mixed) = (teams, hiders, is_mixed);
    }

    /// Takes note that a fighter has fallen, or had a stat change.
    #[inline]
    pub fn strain(&mut self, seat: Seat) {
        if self.anchors & seat.bit() != 0 {
            self.unstrained = 0;
        }
    }

    #[inline]
    pub fn strike_off(&mut self, seat: Seat) {
        let entry = self.entry(seat);
        if !entry.standing {
            return;
        }
        let rank = |other: &Seat| self.entries[other.index()].rank;
        if self.crowd.is_some() {
            self.standing.remove(self.standing.partition_point(|other| rank(other) < entry.rank));
        } else {
            // Among a few, carrying each one forward beats a search and a call to move the rest.
            let mut carried = self.standing.pop().unwrap_or(seat);
            for other in self.standing.iter_mut().rev() {
                if carried == seat {
                    break;
                }
                std::mem::swap(other, &mut carried);
            }
        }
        self.entries[seat.index()] = Entry { standing: false, hidden: false, ..entry };
        self.hiders -= u32::from(entry.hidden);
        self.strengths[entry.team as usize] -= 1;
        self.teams_left -= u32::from(self.strengths[entry.team as usize] == 0);
        if let Some(crowd) = &mut self.crowd {
            crowd.update(seat, |face| face.exposure = Exposure::Out);
        }
    }

    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        let entry = &mut self.entries[seat.index()];
        if entry.standing && entry.hidden != hidden {
            entry.hidden = hidden;
            self.hiders = if hidden { self.hiders + 1 } else { self.hiders - 1 };
            if let Some(crowd) = &mut self.crowd {
                crowd.update(seat, |face| face.exposure = entry.exposure());
                crowd.doubt_taunt(seat);
            }
        }
    }

    #[inline]
    pub fn entry(&self, seat: Seat) -> Entry {
        const NOBODY: Entry =
            Entry { team: u32::MAX, rank: 0, seat: Seat::NOBODY, standing: false, hidden: false };
        *self.entries.get(seat.index()).unwrap_or(&NOBODY)
    }

    #[inline]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.entries.get(seat.index()).is_some_and(|entry| entry.standing)
    }

    /// The same, but false for a seat that is left from an earlier duel.
    #[inline]
    pub fn is_standing_now(&self, seat: Seat) -> bool {
        self.entries.get(seat.index()).is_some_and(|entry| entry.standing && entry.seat == seat)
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
    #[inline(always)]
    pub fn enemy(&self, team: u32, index: usize) -> Option<Seat> {
        let is_enemy = |seat: &Seat| self.entries[seat.index()].team != team;
        if self.is_mixed {
            return self.standing.iter().copied().filter(is_enemy).nth(index);
        }
        let is_before = self.entries[self.standing.get(index)?.index()].team < team;
        let own = if is_before { 0 } else { self.strength(team) };
        self.standing.get(index + own).copied()
    }

    /// How many teams have seats.
    pub fn teams(&self) -> usize {
        self.strengths.len()
    }

    #[inline]
    pub fn teams_left(&self) -> u32 {
        self.teams_left
    }

    /// Whether [`enemy`](Self::enemy) has to count.
    #[inline]
    pub fn is_mixed(&self) -> bool {
        self.is_mixed
    }

    #[inline]
    pub fn anyone_hides(&self) -> bool {
        self.hiders > 0
    }

    /// How many of `seats`, which are as listed, come before a fighter.
    #[inline]
    pub fn count_before(&self, seats: &[Seat], seat: Seat) -> usize {
        let own = self.entry(seat).rank;
        seats.partition_point(|&other| self.entry(other).rank < own)
    }

    /// 1, plus the standing team-mates that are listed before a seat.
    pub fn place(&mut self, seat: Seat) -> usize {
        let own = self.entry(seat);
        if let Some((crowd, standing)) = self.indexed() {
            return 1 + crowd.allies_before(seat, standing);
        }
        let others = self.standing.iter().map(|&other| self.entry(other));
        1 + others.filter(|other| other.team == own.team && other.rank < own.rank).count()
    }
}

/// The roll of a large battle, which is changed and not called afresh.
impl Attendance {
    pub fn index(&mut self, health: impl Iterator<Item = Amount>) {
        let face = |(entry, health): (&Entry, Amount)| Face {
            team: entry.team,
            rank: entry.rank,
            health,
            exposure: entry.exposure(),
        };
        self.crowd =
            Some(Box::new(Crowd::new(self.entries.iter().zip(health).map(face).collect())));
    }

    /// The index, and those who stand.
    pub fn indexed(&mut self) -> Option<(&mut Crowd, &[Seat])> {
        Some((self.crowd.as_mut()?, &self.standing))
    }

    /// Gives a rank to one who has just been put in the lineup. False if there is none to give.
    pub fn rank_newcomer(&mut self, lineup: &[Seat], at: usize) -> bool {
        let rank = |at: usize| lineup.get(at).map(|&seat| self.entry(seat).rank);
        let (before, after) =
            (rank(at.wrapping_sub(1)).unwrap_or(0), rank(at + 1).unwrap_or(u32::MAX));
        let (seat, rank) = (lineup[at], before.midpoint(after));
        let Some(crowd) = self.crowd.as_mut().filter(|_| rank > before) else { return false };
        self.entries[seat.index()].rank = rank;
        crowd.update(seat, |face| face.rank = rank);
        true
    }

    /// Has one of the lineup stand who did not.
    pub fn put_back(&mut self, seat: Seat, hidden: bool) {
        let (at, team) = (self.count_before(&self.standing, seat), self.entry(seat).team);
        self.standing.insert(at, seat);
        let around = self.standing[at.saturating_sub(1)..].iter().take(3);
        self.is_mixed |= !around.map(|&other| self.entry(other).team).is_sorted();
        self.teams_left += u32::from(self.strengths[team as usize] == 0);
        self.strengths[team as usize] += 1;
        self.hiders += u32::from(hidden);
        let entry = &mut self.entries[seat.index()];
        (entry.seat, entry.standing, entry.hidden) = (seat, true, hidden);
        if let Some(crowd) = &mut self.crowd {
            crowd.update(seat, |face| face.exposure = entry.exposure());
            crowd.doubt_taunt(seat);
        }
    }

    /// Whether all who stand are at least so exposed.
    fn includes_all(&self, least: Exposure) -> bool {
        least == Exposure::Hidden || least == Exposure::InSight && !self.anyone_hides()
    }

    /// How many of a team's enemies are at least so exposed.
    pub fn exposed_enemies(&mut self, team: u32, least: Exposure) -> usize {
        let (is_all, all) = (self.includes_all(least), self.standing.len() - self.strength(team));
        let index = self.indexed().filter(|_| !is_all);
        index.map_or(all, |(crowd, standing)| crowd.enemies(team, least, standing))
    }

    /// The one among them that has `index` others before it.
    pub fn exposed_enemy(&mut self, team: u32, least: Exposure, index: usize) -> Option<Seat> {
        let least = if self.includes_all(least) { Exposure::Hidden } else { least };
        if least == Exposure::Hidden && !self.is_mixed {
            return self.enemy(team, index);
        }
        self.indexed().map(|(crowd, standing)| crowd.enemy(team, least, index, standing))
    }
}
