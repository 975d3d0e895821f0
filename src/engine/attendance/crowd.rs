//! A shortcut for large battles: finds the enemy that an aim picks without looking at them all.
//!
//! Fighters go by their rank in the lineup here.

use std::collections::BTreeSet;

use crate::amount::Amount;
use crate::engine::fighter::NamedFlag;

/// Which end of the scale of health.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extreme {
    Weakest,
    Strongest,
}

#[derive(Clone, Copy, Debug)]
struct Fighter {
    team: u32,
    health: Amount,
    standing: bool,
    hidden: bool,
}

/// Sorted ranks, for everyone and for each team.
#[derive(Debug, Default)]
struct Ranks {
    all: Vec<u32>,
    teams: Vec<Vec<u32>>,
}

/// The standing, ordered by whether they hide and then from one extreme of health. The largest
/// teams have a set each, so that looking for an enemy never passes over many allies.
type Scale = Vec<BTreeSet<(bool, Amount, u32)>>;

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    fighters: Vec<Fighter>,
    standing: Ranks,
    /// Kept only if someone has hidden.
    in_sight: Option<Ranks>,
    /// By [`Extreme`], each built when it is first asked for.
    scales: [Option<Scale>; 2],
    /// By team, its set in a scale.
    sets: Vec<usize>,
    /// Those who have each flag that has been asked about.
    flagged: Vec<(NamedFlag, BTreeSet<u32>)>,
}

impl Crowd {
    /// The smallest lineup for which an index pays.
    pub const WORTHWHILE: usize = 24;

    /// The most sets in a scale.
    const SETS: usize = 8;

    /// Each of the lineup's team and health, and whether it stands and hides.
    pub fn new(lineup: impl Iterator<Item = (u32, Amount, bool, bool)>) -> Self {
        let fighter = |(team, health, standing, hidden)| Fighter { team, health, standing, hidden };
        let mut crowd = Self { fighters: lineup.map(fighter).collect(), ..Self::default() };
        crowd.standing = crowd.ranks(|_| true);
        if crowd.fighters.iter().any(|fighter| fighter.hidden) {
            crowd.in_sight = Some(crowd.ranks(|fighter| !fighter.hidden));
        }
        let mut by_size: Vec<usize> = (0..crowd.standing.teams.len()).collect();
        by_size.sort_by_key(|&team| std::cmp::Reverse(crowd.standing.teams[team].len()));
        crowd.sets = vec![0; by_size.len()];
        (0..).zip(by_size).for_each(|(at, team)| crowd.sets[team] = at % Self::SETS);
        crowd
    }

    fn ranks(&self, wanted: impl Fn(&Fighter) -> bool) -> Ranks {
        let teams = self.fighters.iter().map(|one| one.team as usize + 1).max().unwrap_or(0);
        let mut ranks = Ranks { all: Vec::new(), teams: vec![Vec::new(); teams] };
        for (rank, one) in (0..).zip(&self.fighters).filter(|(_, one)| one.standing && wanted(one))
        {
            ranks.all.push(rank);
            ranks.teams[one.team as usize].push(rank);
        }
        ranks
    }

    pub fn strike_off(&mut self, rank: u32) {
        let team = self.fighters[rank as usize].team;
        self.standing.set(team, rank, false);
        self.in_sight.iter_mut().for_each(|ranks| ranks.set(team, rank, false));
        self.change(rank, |fighter| fighter.standing = false);
    }

    pub fn set_hidden(&mut self, rank: u32, hidden: bool) {
        let mut in_sight = self.in_sight.take().unwrap_or_else(|| self.ranks(|_| true));
        in_sight.set(self.fighters[rank as usize].team, rank, !hidden);
        self.in_sight = Some(in_sight);
        self.change(rank, |fighter| fighter.hidden = hidden);
    }

    pub fn set_health(&mut self, rank: u32, health: Amount) {
        self.change(rank, |fighter| fighter.health = health);
    }

    fn change(&mut self, rank: u32, change: impl FnOnce(&mut Fighter)) {
        let fighter = &mut self.fighters[rank as usize];
        let before = *fighter;
        change(fighter);
        for (extreme, scale) in
            [Extreme::Weakest, Extreme::Strongest].into_iter().zip(&mut self.scales)
        {
            if let Some(scale) = scale {
                let set = &mut scale[self.sets[fighter.team as usize]];
                set.remove(&before.key(extreme, rank));
                set.extend(fighter.standing.then(|| fighter.key(extreme, rank)));
            }
        }
    }

    /// Those who have a flag. `has_it` is asked about everyone, the first time only.
    pub fn flagged(&mut self, flag: NamedFlag, has_it: impl Fn(u32) -> bool) -> &BTreeSet<u32> {
        let at = self.flagged.iter().position(|known| known.0 == flag).unwrap_or_else(|| {
            let ranks = (0..self.fighters.len() as u32).filter(|&rank| has_it(rank));
            self.flagged.push((flag, ranks.collect()));
            self.flagged.len() - 1
        });
        &self.flagged[at].1
    }

    pub fn set_flag(&mut self, rank: u32, flag: NamedFlag, is_up: bool) {
        for (_, ranks) in self.flagged.iter_mut().filter(|known| known.0 == flag) {
            _ = if is_up { ranks.insert(rank) } else { ranks.remove(&rank) };
        }
    }

    pub fn standing_before(&self, team: u32, rank: u32) -> usize {
        self.standing.of(team).partition_point(|&other| other < rank)
    }

    /// The enemy of a team at `pick(how many there are)`: among those in sight, if any are.
    pub fn enemy(&self, team: u32, pick: impl FnOnce(usize) -> usize) -> Option<u32> {
        let count = |ranks: &Ranks| ranks.all.len() - ranks.of(team).len();
        let ranks =
            self.in_sight.as_ref().filter(|ranks| count(ranks) > 0).unwrap_or(&self.standing);
        let index = (count(ranks) > 0).then(|| pick(count(ranks)))?;
        if let ([first, second], 0 | 1) = (&ranks.teams[..], team) {
            return Some(if team == 0 { second[index] } else { first[index] });
        }
        // Step over each of the team that has no more than `index` enemies before it.
        let (ours, mut low, mut high) = (ranks.of(team), 0, ranks.of(team).len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if ours[middle] <= ranks.all[index + middle] {
                (middle + 1, high)
            } else {
                (low, middle)
            };
        }
        Some(ranks.all[index + low])
    }

    /// A team's first enemy from one extreme of health: among those in sight, if any are.
    pub fn extreme_enemy(&mut self, team: u32, extreme: Extreme) -> Option<u32> {
        let (fighters, sets, standing) = (&self.fighters, &self.sets, &self.standing);
        let scale = self.scales[extreme as usize].get_or_insert_with(|| {
            let mut scale = vec![BTreeSet::new(); sets.len().min(Self::SETS)];
            for &rank in &standing.all {
                let fighter = fighters[rank as usize];
                scale[sets[fighter.team as usize]].insert(fighter.key(extreme, rank));
            }
            scale
        });
        let own = sets.get(team as usize).copied();
        let is_enemy = |key: &&(bool, Amount, u32)| fighters[key.2 as usize].team != team;
        let sets = scale.iter().enumerate();
        let mixed =
            sets.filter(|(at, set)| Some(*at) != own || set.len() > standing.of(team).len());
        mixed.filter_map(|(_, set)| set.iter().find(is_enemy)).min().map(|key| key.2)
    }
}

impl Fighter {
    fn key(self, extreme: Extreme, rank: u32) -> (bool, Amount, u32) {
        let health = match extreme {
            Extreme::Weakest => self.health,
            Extreme::Strongest => -self.health,
        };
        (self.hidden, health, rank)
    }
}

impl Ranks {
    fn of(&self, team: u32) -> &[u32] {
        self.teams.get(team as usize).map_or(&[], Vec::as_slice)
    }

    fn set(&mut self, team: u32, rank: u32, present: bool) {
        for ranks in [&mut self.all, &mut self.teams[team as usize]] {
            match ranks.binary_search(&rank) {
                Ok(at) if !present => _ = ranks.remove(at),
                Err(at) if present => ranks.insert(at, rank),
                _ => {}
            }
        }
    }
}
