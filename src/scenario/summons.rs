//! The classes that can be summoned, and the seats that wait for them.
//!
//! A fight never spawns an entity, so each team has its seats for summonses from the start.

use indexmap::{IndexMap, IndexSet};

use super::{compile, needs};
use crate::base::Name;
use crate::compile::{Linker, Side, Template};
use crate::engine::{ClassId, Format, Reserve};
use crate::input::document::Table;

#[derive(Clone, Default)]
pub(crate) struct Summonses(IndexMap<ClassId, (Name, Template)>);

impl Summonses {
    /// Compiles all that `summoner` can summon, and all that those can in turn.
    pub(super) fn add(
        &mut self,
        linker: &mut Linker,
        top: &Table,
        name: &Name,
        summoner: &Template,
    ) {
        let summons = !summoner.demands.summonses.is_empty();
        let mut waiting = Vec::from_iter(summons.then(|| (name.clone(), summoner.clone())));
        while let Some((name, summoner)) = waiting.pop() {
            for &(class, side) in &summoner.demands.summonses {
                if !self.0.contains_key(&class)
                    && let Some(summons) = compile::summons(linker, top, class)
                {
                    waiting.push(summons.clone());
                    self.0.insert(class, summons);
                }
                if let Some((_, summons)) = self.0.get(&class).filter(|_| side == Side::Own) {
                    needs::check_summoner(linker, &name, &summoner, summons);
                }
            }
        }
    }

    pub fn get(&self, class: ClassId) -> &(Name, Template) {
        &self.0[&class]
    }

    pub fn all(&self) -> impl Iterator<Item = &(Name, Template)> + Clone {
        self.0.values()
    }

    /// The reserves of a bout, from the seat `first` on. It has fighters of these teams and
    /// templates, and a team begins with at most its `size`.
    pub fn reserves<'t>(
        &self,
        fighters: impl Iterator<Item = (u32, &'t Template)>,
        size: impl Fn(u32) -> u32,
        first: usize,
        format: &Format,
    ) -> Vec<Reserve> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let calls_of = |team, template: &Template| {
            Vec::from_iter(template.demands.summonses.iter().map(|&call| (team, call)))
        };
        let (mut teams, mut calls, mut wanted) = (IndexSet::new(), Vec::new(), IndexSet::new());
        for (team, template) in fighters {
            teams.insert(team);
            calls.extend(calls_of(team, template));
        }
        while let Some((own, (class, side))) = calls.pop() {
            // A status can have an enemy summon.
            let is_anyones = matches!(side, Side::Enemies | Side::Anyone);
            for team in if is_anyones { teams.iter().copied().collect() } else { vec![own] } {
                if self.0.contains_key(&class) && wanted.insert((team, class)) {
                    calls.extend(calls_of(team, &self.get(class).1));
                }
            }
        }
        let mut next = first as u32;
        let reserve = |(team, class): (u32, ClassId)| {
            // In simultaneous turns, as many may have fallen and be waiting to act as can stand.
            let count = 2 * format.team_limit.unwrap_or_else(|| size(team) + Format::MOST_GROWTH);
            let seats = next..next.saturating_add(count);
            next = seats.end;
            Reserve { class, team, seats, name: self.get(class).0.clone() }
        };
        wanted.into_iter().rev().map(reserve).collect()
    }
}
