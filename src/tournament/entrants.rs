//! Entrants as entities: what is counted of them, their ranking, and who has the title.
//!
//! Each has a [`Place`] and [`Wins`], and whichever of the rest its format has a use for.

use std::cmp::Reverse;

use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::component::Mutable;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

use super::field::StartingField;
use super::round::Round;
use crate::base::Amount;

/// Where an entrant stands in the draw, which breaks every tie. The [`StartingField`] says who is there,
/// and how it starts.
#[derive(Component)]
pub(super) struct Place(pub u32);

#[derive(Component, Default)]
pub(super) struct Wins(pub u32);

#[derive(Component, Default)]
pub(super) struct Draws(pub u32);

#[derive(Component, Default)]
pub(super) struct Byes(pub u32);

/// The half points of all its opponents, which rank those of equal points.
#[derive(Component, Default)]
pub(super) struct Opposition(pub u32);

/// All that an entrant is ranked by.
#[derive(QueryData)]
pub(super) struct Record {
    pub place: &'static Place,
    pub wins: &'static Wins,
    pub draws: Option<&'static Draws>,
    pub byes: Option<&'static Byes>,
    pub opposition: Option<&'static Opposition>,
}

impl RecordItem<'_, '_> {
    pub fn half_points(&self) -> u32 {
        2 * (self.wins.0 + self.byes.map_or(0, |it| it.0)) + self.draws.map_or(0, |it| it.0)
    }

    /// Its merit, which sorts the best first, and then its place.
    pub fn rank(&self) -> (Reverse<(u32, u32)>, u32) {
        (Reverse((self.half_points(), self.opposition.map_or(0, |it| it.0))), self.place.0)
    }
}

/// The entity at each place. None is ever despawned, so its index is enough; and those come in runs,
/// each of which is kept as its first place and index.
#[derive(Resource, Default)]
pub(super) struct Roll(Vec<(u32, u32)>);

impl Roll {
    fn add(&mut self, place: u32, entrant: Entity) {
        if self.0.is_empty() || self.at(place) != entrant {
            self.0.push((place, entrant.index_u32()));
        }
    }

    #[inline]
    pub fn at(&self, place: u32) -> Entity {
        let (first, index) = self.0[self.0.partition_point(|run| run.0 <= place) - 1];
        Entity::from_raw_u32(index + place - first).unwrap_or(Entity::PLACEHOLDER)
    }
}

/// One component of the entrants, by place.
#[derive(SystemParam)]
pub(super) struct ByPlace<'w, 's, C: Component<Mutability = Mutable>> {
    roll: Res<'w, Roll>,
    entrants: Query<'w, 's, &'static mut C>,
}

impl<C: Component<Mutability = Mutable>> ByPlace<'_, '_, C> {
    #[inline]
    pub fn at(&mut self, place: u32) -> Mut<'_, C> {
        self.entrants.get_mut(self.roll.at(place)).expect("the format gave it to every entrant")
    }
}

#[derive(Resource, Default)]
pub(super) struct Title {
    /// Its place, and the health that the result gives for it.
    pub winner: Option<(u32, Amount)>,
    /// Those whom only their place kept behind the winner.
    pub equals: Vec<u32>,
}

/// Spawns so many entrants, each with the components `B`.
pub(super) fn spawn<B: Bundle<Effect: NoBundleEffect> + Default>(world: &mut World, count: usize) {
    let entrants = (0..count as u32).map(|place| (Place(place), B::default()));
    let mut roll = Roll::default();
    (0..).zip(world.spawn_batch(entrants)).for_each(|(place, entrant)| roll.add(place, entrant));
    world.insert_resource(roll);
}

pub(super) fn reset<C: Component<Mutability = Mutable> + Default>(mut entrants: Query<&mut C>) {
    entrants.iter_mut().for_each(|mut component| *component = C::default());
}

/// Counts a duel without a winner as a draw for both.
pub(super) fn score(round: Res<Round>, mut wins: ByPlace<Wins>, mut draws: ByPlace<Draws>) {
    for (pair, decision) in round.duels() {
        match decision.winner {
            Some(corner) => wins.at(pair[corner]).0 += 1,
            None => pair.into_iter().for_each(|place| draws.at(place).0 += 1),
        }
    }
}

pub(super) fn crown_leader(
    entrants: Query<Record>,
    field: Res<StartingField>,
    mut title: ResMut<Title>,
) {
    let ranks = || entrants.iter().map(|record| record.rank());
    *title = ranks().min().map_or_else(Title::default, |(best, winner)| Title {
        winner: Some((winner, field.health(winner))),
        equals: ranks().filter(|it| it.0 == best && it.1 != winner).map(|it| it.1).collect(),
    });
}
