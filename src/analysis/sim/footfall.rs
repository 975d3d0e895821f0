//! Where each team stands and falls, on each of a scenario's maps.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::stats::Wide;
use crate::base::Name;
use crate::engine::Tally;
use crate::narration::Ground;
use crate::scenario::{Actor, Scenario};

/// Where each team stood and fell on one map.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MapSummary {
    /// The map.
    #[serde(flatten)]
    pub ground: Ground,
    /// If it is an encounter's own, the number of the first fight on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encounter: Option<u32>,
    /// Each team that was ever on it.
    pub teams: Vec<TeamPlaces>,
}

/// Where one team stood and fell.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TeamPlaces {
    /// Its name.
    pub name: Name,
    /// Each place where it ever did, in reading order.
    pub places: Vec<PlaceSummary>,
}

/// What a team did at one place, in means per run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlaceSummary {
    /// The number of the tile or zone, from 0 in reading order.
    pub place: u32,
    /// The turns that its members ended there.
    pub turns: f64,
    /// The times that they went out there.
    pub falls: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MapTotals {
    ground: Ground,
    encounter: Option<u32>,
    /// Each team's turns and falls, by place.
    teams: Vec<(Name, BTreeMap<u32, [Wide; 2]>)>,
}

fn sides(scenario: &Scenario) -> IndexSet<&Name> {
    scenario.cast.iter().map(Actor::side).collect()
}

fn add(places: &mut BTreeMap<u32, [Wide; 2]>, place: u32, more: [i128; 2]) {
    places.entry(place).or_default().iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

impl MapTotals {
    /// One for each of a scenario's maps.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let maps = scenario.ruleset.spaces.iter().map(|(encounters, space)| Self {
            ground: space.ground().clone(),
            encounter: encounters.as_ref().map(|encounters| encounters.start),
            teams: sides(scenario).into_iter().map(|it| (it.clone(), BTreeMap::new())).collect(),
        });
        maps.collect()
    }

    /// Adds what each seat's tally has counted to [all](Self::all) of them.
    pub fn collect(maps: &mut [Self], scenario: &Scenario, tallies: &[Tally]) {
        if maps.is_empty() {
            return;
        }
        let sides = sides(scenario);
        for (actor, tally) in scenario.cast.iter().zip(tallies) {
            let Some(team) = sides.get_index_of(actor.side()) else { continue };
            for (&(map, place), counts) in &tally.presences {
                add(&mut maps[map as usize].teams[team].1, place, counts.map(i128::from));
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.teams.iter_mut().zip(&other.teams) {
            theirs.1.iter().for_each(|(&place, more)| add(&mut ours.1, place, more.map(|it| it.0)));
        }
    }

    pub fn summarize(&self, runs: u64) -> MapSummary {
        let place = |(&place, counts): (&u32, &[Wide; 2])| {
            let [turns, falls] = counts.map(|count| count.0 as f64 / runs.max(1) as f64);
            PlaceSummary { place, turns, falls }
        };
        let teams = self.teams.iter().filter(|team| !team.1.is_empty()).map(|(name, places)| {
            TeamPlaces { name: name.clone(), places: places.iter().map(place).collect() }
        });
        MapSummary {
            ground: self.ground.clone(),
            encounter: self.encounter,
            teams: teams.collect(),
        }
    }
}
