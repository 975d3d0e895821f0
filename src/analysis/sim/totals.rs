//! All that is kept of many trials. It is counts and integer sums, so parts add up to the same
//! whole in any order. Shard files store these fields as they are.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::footfall::MapTotals;
use crate::analysis::spread::Histogram;
use crate::analysis::stats::{Sums, Wide};
use crate::base::parts::Mergeable;
use crate::base::{Name, Result};
use crate::play::modes::{Ending, Runner};
use crate::scenario::{Captions, Mode, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub title: Name,
    pub mode: Mode,
    pub trials: u64,
    pub outcomes: Vec<OutcomeTotals>,
    /// How many of the outcomes, from the first, are listed even if they never happen.
    pub sides: usize,
    pub metrics: Vec<(Name, Sums)>,
    #[serde(default, skip_serializing_if = "Captions::is_empty")]
    pub captions: Captions,
    /// For the metrics whose distributions were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histograms: Vec<Histogram>,
    /// Each trial and its ending, in no order, if someone is waiting to read them.
    #[serde(skip)]
    pub endings: Option<Vec<(u64, Ending)>>,
    /// How many runs had each length.
    pub lengths: BTreeMap<u64, u64>,
    pub characters: Vec<CharacterTotals>,
    pub encounters: Vec<EncounterTotals>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub maps: Vec<MapTotals>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OutcomeTotals {
    pub name: Name,
    pub count: u64,
    /// The lowest trial that ended so.
    pub example: Option<u64>,
}

/// Amounts are in hundredths.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CharacterTotals {
    pub name: Name,
    pub team: Option<Name>,
    pub met: Wide,
    pub survived: Wide,
    pub dealt: Wide,
    pub overkill: Wide,
    pub taken: Wide,
    pub healing: Wide,
    /// Uses, hits, damage and healing, by the action's name. Boxed, since even a map of one has room
    /// for eleven, which adds up in a battle of thousands.
    pub actions: BTreeMap<String, Box<[Wide; 4]>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EncounterTotals {
    pub title: Option<Name>,
    pub reached: Wide,
    pub cleared: Wide,
    pub health: Wide,
    /// The party's health after its rest, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rested: Option<Wide>,
}

/// Each seat's place among the characters of the totals. Monsters of one name share a place.
fn places(scenario: &Scenario) -> (Vec<usize>, Vec<CharacterTotals>) {
    let mut characters = IndexMap::new();
    let place = |(seat, actor): (usize, &crate::scenario::Actor)| {
        let seat = actor.twin.map_or(seat, |twin| twin.index().min(seat));
        let (key, name) = if seat < scenario.characters {
            (Ok(seat), &actor.name)
        } else {
            (Err((actor.id.clone(), actor.team)), &actor.id)
        };
        let entry = characters.entry(key);
        let place = entry.index();
        entry.or_insert_with(|| CharacterTotals {
            name: name.clone(),
            team: actor.team_name.clone(),
            ..Default::default()
        });
        place
    };
    let places = scenario.cast.iter().enumerate().map(place).collect();
    (places, characters.into_values().collect())
}

impl Mergeable for Totals {
    fn merge_next(&mut self, next: Self) {
        self.merge(&next);
    }
}

impl Totals {
    pub fn new(scenario: &Scenario) -> Self {
        let outcome = |name: &Name| OutcomeTotals { name: name.clone(), count: 0, example: None };
        let encounters = scenario.encounters().iter();
        // What is never used gets a line too, since that is worth knowing.
        let (places, mut characters) = places(scenario);
        for (actor, place) in scenario.cast.iter().zip(places) {
            let deeds = scenario.templates[actor.template].demands.deeds.iter();
            for (name, _) in deeds.filter(|(_, is_quiet)| !is_quiet) {
                characters[place].actions.entry(name.as_str().into()).or_default();
            }
        }
        Self {
            title: scenario.title.clone(),
            mode: scenario.mode(),
            trials: 0,
            outcomes: scenario.outcomes.iter().map(outcome).collect(),
            sides: scenario.sides,
            metrics: (scenario.metrics.names.iter().zip(&scenario.metrics.bounds))
                .map(|(name, bounds)| (name.clone(), Sums::within(*bounds)))
                .collect(),
            captions: scenario.metrics.captions.clone(),
            histograms: Vec::new(),
            endings: None,
            maps: MapTotals::all(scenario),
            lengths: BTreeMap::new(),
            characters,
            encounters: encounters
                .map(|one| EncounterTotals {
                    title: one.title.clone(),
                    rested: one.rests.then(Wide::default),
                    ..Default::default()
                })
                .collect(),
        }
    }

    /// Which metric is a run's length.
    pub fn length_metric(&self) -> Option<usize> {
        match self.mode {
            Mode::Duel | Mode::Battle => Some(0),
            Mode::Survival => Some(2),
            Mode::Brew => None,
        }
    }

    pub fn count(&mut self, trial: u64, ending: &Ending) {
        self.trials += 1;
        let outcome = &mut self.outcomes[ending.outcome];
        outcome.count += 1;
        outcome.example = Some(outcome.example.map_or(trial, |example| example.min(trial)));
        self.metrics
            .iter_mut()
            .zip(&ending.metrics)
            .for_each(|((_, sums), value)| sums.add(*value));
        if let Some(length) = self.length_metric() {
            *self.lengths.entry(ending.metrics[length] as u64).or_default() += 1;
        }
        self.histograms.iter_mut().for_each(|all| all.add(ending.metrics[all.metric], 1));
        if let Some(endings) = &mut self.endings {
            endings.push((trial, ending.clone()));
        }
    }

    /// Fails once a histogram has outgrown its limit.
    pub fn check(&self) -> Result<()> {
        self.histograms.iter().try_for_each(|all| all.check(&self.metrics[all.metric].0))
    }

    /// Adds what a runner's bout and ledger have counted.
    pub fn collect(&mut self, runner: &mut Runner) {
        let (scenario, places) = (runner.scenario, places(runner.scenario).0);
        for (tally, &place) in runner.arena.bout().record.tallies.iter().zip(&places) {
            let character = &mut self.characters[place];
            character.taken += tally.taken;
            character.met += tally.arrivals;
            for deeds in &tally.deeds {
                character.dealt += deeds.damage;
                character.overkill += deeds.overkill;
                character.healing += deeds.healing;
                if !deeds.is_listed() {
                    continue;
                }
                let sums = character
                    .actions
                    .entry(deeds.means.name(&scenario.ruleset.rulebook).as_str().into())
                    .or_default();
                let more = [deeds.uses.into(), deeds.hits.into(), deeds.damage, deeds.healing];
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            }
        }
        MapTotals::collect(&mut self.maps, scenario, &runner.arena.bout().record.tallies);
        for (appearances, &place) in runner.ledger.appearances.iter().zip(&places) {
            self.characters[place].met += appearances.met;
            self.characters[place].survived += appearances.survived;
        }
        for (encounter, room) in self.encounters.iter_mut().zip(&runner.ledger.rooms) {
            encounter.reached += room.reached;
            encounter.cleared += room.cleared;
            encounter.health += room.health;
            encounter.rested.iter_mut().for_each(|rested| *rested += room.rested);
        }
    }

    /// Adds the totals of other trials of the same scenario.
    pub fn merge(&mut self, other: &Self) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.trials, other.trials);
        for (ours, theirs) in self.outcomes.iter_mut().zip(&other.outcomes) {
            add(&mut ours.count, theirs.count);
            ours.example = ours.example.into_iter().chain(theirs.example).min();
        }
        self.metrics
            .iter_mut()
            .zip(&other.metrics)
            .for_each(|(ours, theirs)| ours.1.merge(&theirs.1));
        for (ours, theirs) in self.histograms.iter_mut().zip(&other.histograms) {
            ours.merge(theirs);
        }
        if let Some((ours, theirs)) = self.endings.as_mut().zip(other.endings.as_ref()) {
            ours.extend_from_slice(theirs);
        }
        other
            .lengths
            .iter()
            .for_each(|(length, runs)| add(self.lengths.entry(*length).or_default(), *runs));
        for (ours, theirs) in self.characters.iter_mut().zip(&other.characters) {
            ours.met += theirs.met.0;
            ours.survived += theirs.survived.0;
            ours.dealt += theirs.dealt.0;
            ours.overkill += theirs.overkill.0;
            ours.taken += theirs.taken.0;
            ours.healing += theirs.healing.0;
            for (name, more) in &theirs.actions {
                let sums = ours.actions.entry(name.clone()).or_default();
                sums.iter_mut().zip(**more).for_each(|(sum, more)| *sum += more.0);
            }
        }
        self.maps.iter_mut().zip(&other.maps).for_each(|(ours, theirs)| ours.merge(theirs));
        for (ours, theirs) in self.encounters.iter_mut().zip(&other.encounters) {
            ours.reached += theirs.reached.0;
            ours.cleared += theirs.cleared.0;
            ours.health += theirs.health.0;
            ours.rested.iter_mut().zip(theirs.rested).for_each(|(ours, theirs)| *ours += theirs.0);
        }
    }

    /// The totals of these trials happening `times` times over, by doubling.
    pub fn times(self, times: u64) -> Self {
        if times <= 1 {
            return self;
        }
        let mut product = self.clone().times(times / 2);
        product.merge(&product.clone());
        if times % 2 == 1 {
            product.merge(&self);
        }
        product
    }
}
