//! A tournament as a world, and the schedule that is run on it once for each round.
//!
//! A format is the systems that it puts in the [`Stage`]s.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

use super::entrants::Title;
use super::field::StartingField;
use super::round::{Grounds, Round, is_fought, is_last};
use super::venue::Venue;
use crate::base::{Control, Result};
use crate::narration::LoggedEvent;
use crate::scenario::Roster;

pub(super) type Narrator<'n> = &'n mut dyn FnMut(LoggedEvent) -> Result<()>;

/// The parts of a round, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    /// Says who meets whom, and whether the round is the last.
    Pair,
    Fight,
    Score,
    Eliminate,
    /// After the last round, awards the [`Title`].
    Crown,
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Opening;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EachRound;

/// It can be held any number of times.
pub(super) struct Contest {
    pub world: World,
    /// Clears what is left of the time before.
    pub opening: Schedule,
    pub round: Schedule,
}

impl Contest {
    /// One without entrants or a format, whose duels are fought on so many threads.
    pub fn new(
        roster: &Arc<Roster>,
        threads: usize,
        is_narrated: bool,
        control: &Control,
    ) -> Result<Self> {
        let venue = Grounds::try_new(Arc::clone(roster), |roster| {
            Venue::new(roster, threads, is_narrated, control)
        });
        let mut world = World::new();
        world.insert_non_send(venue?);
        world.init_resource::<StartingField>();
        world.init_resource::<Round>();
        world.init_resource::<Title>();

        let (mut opening, mut round) = (Schedule::new(Opening), Schedule::new(EachRound));
        opening.set_executor(SingleThreadedExecutor::new());
        round.set_executor(SingleThreadedExecutor::new()).configure_sets(
            (
                Stage::Pair.run_if(is_fought),
                Stage::Fight,
                (Stage::Score, Stage::Eliminate, Stage::Crown.run_if(is_last))
                    .chain()
                    .run_if(is_fought),
            )
                .chain(),
        );
        Ok(Self { world, opening, round })
    }

    /// Holds it once. Progress is reported as a share of the `expected` duels.
    pub fn hold(
        &mut self,
        seed: u64,
        is_shuffled: bool,
        expected: u64,
        mut narrator: Option<Narrator>,
    ) -> Result<()> {
        let world = &mut self.world;
        let mut field = std::mem::take(&mut *world.resource_mut::<StartingField>());
        world
            .non_send_mut::<Grounds>()
            .with_dependent_mut(|_, venue| venue.muster(&mut field, seed, is_shuffled, expected))?;
        *world.resource_mut::<StartingField>() = field;
        world.resource_mut::<Round>().reset();
        self.opening.run(world);
        loop {
            self.round.run(world);
            if let Some(tell) = &mut narrator {
                let mut grounds = world.non_send_mut::<Grounds>();
                let events = grounds.with_dependent_mut(|_, venue| venue.take_events());
                events.into_iter().try_for_each(tell)?;
            }
            if world.resource_mut::<Round>().ends_tournament()? {
                return Ok(());
            }
        }
    }
}
