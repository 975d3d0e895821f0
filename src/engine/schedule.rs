//! The whole schedule. One run of it resolves one step in every open bout.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::SystemParam;

use super::bout::{Bout, Combat, Moments, Phase};
use super::fight::{Fight, Kind, Setting, Station};
use super::fighter::States;
use super::ruleset::Ruleset;

/// For each of the engine's systems and of the rules', one of the same name that visits its stations.
pub(super) fn combat(ruleset: &Ruleset, setting: &Setting) -> Schedule {
    let mut schedule = Schedule::new(Combat);
    schedule.set_executor(SingleThreadedExecutor::new());
    for pair in Phase::IN_ORDER.windows(2) {
        schedule.configure_sets(pair[0].before(pair[1]));
    }
    let (mut next, mut systems) = (0, vec![begin.in_set(Phase::Begin)]);
    for stations in setting.stations.all.chunk_by(Station::is_with) {
        let (numbers, caller) = (next..next + stations.len(), stations[0].caller);
        next = numbers.end;
        let moments = stations.iter().fold(Moments::NONE, |all, one| all | one.cue.moments);
        let system = IntoSystem::into_system(move |mut bouts: Bouts| {
            bouts.at(moments, |fight, states| {
                numbers.clone().for_each(|at| fight.visit(at, states))
            });
        });
        let name = match ruleset.system_at(&stations[0]) {
            Some(system) => system.name.to_owned(),
            None => format!("{}::{}", module_path!(), caller.key),
        };
        systems.push(system.with_name(name).in_set(caller.phase));
    }
    systems.push(judge.in_set(Phase::Judge));
    if let Some(all) = systems.into_iter().reduce(|earlier, later| (earlier, later).chain()) {
        schedule.add_systems(all);
    }
    schedule
}

fn begin(mut bouts: Bouts) {
    bouts.each(|_| true, |fight, states| fight.begin(states));
}

fn judge(mut bouts: Bouts) {
    bouts.at(Moments::JUDGE, |fight, _| fight.judge());
}

/// What all the bouts of a world have in common.
#[derive(Resource)]
pub(super) struct Common(pub Arc<Setting>);

/// Beside each [`Bout`]: its members' kinds, and its copy of their state components.
#[derive(Component, Default)]
pub(super) struct Cast {
    pub kinds: Arc<Vec<Kind>>,
    /// It is never locked. A component must be `Sync`, and this makes it so.
    states: Mutex<States>,
}

impl Cast {
    pub fn new(kinds: Arc<Vec<Kind>>) -> Self {
        Self { kinds, states: Mutex::default() }
    }

    pub fn parts(&mut self) -> (&mut Arc<Vec<Kind>>, &mut States) {
        (&mut self.kinds, self.states.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

#[derive(SystemParam)]
pub(super) struct Bouts<'w, 's> {
    bouts: Query<'w, 's, (&'static mut Bout, &'static mut Cast)>,
    common: Res<'w, Common>,
}

impl Bouts<'_, '_> {
    /// Calls `act` in each bout for which any of some moments has come.
    fn at(&mut self, moments: Moments, act: impl Fn(&mut Fight, &States)) {
        self.each(|bout| bout.now.pending.has(moments), act);
    }

    pub fn each(&mut self, is_due: impl Fn(&Bout) -> bool, act: impl Fn(&mut Fight, &States)) {
        for (mut bout, cast) in self.bouts.iter_mut().filter(|(bout, _)| is_due(bout)) {
            let (bout, (kinds, states)) =
                (bout.bypass_change_detection(), cast.into_inner().parts());
            let mut fight =
                Fight::new(std::mem::replace(bout, Bout::empty()), &self.common.0, kinds);
            act(&mut fight, states);
            *bout = fight.bout;
        }
    }
}
