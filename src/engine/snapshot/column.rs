//! The values of one state component, whatever its type.

use std::any::Any;
use std::hash::Hash;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::numbering::Numbering;
use crate::engine::bout::Location;
use crate::engine::shortcuts::{InTable, Tables};

/// A holder, and the number of the value that it is to have.
pub(in crate::engine) type Load = (Location, u32);

pub(in crate::engine) trait Column: Send + Sync {
    /// Takes note of newly spawned entities.
    fn update(&mut self, world: &World);
    /// Numbers the entity's value. It is most often the same as when `last` saved or loaded.
    fn save(&mut self, world: &World, entity: Entity, last: u32) -> u32;
    fn load(&mut self, world: &mut World, loads: &[Load], sliced: bool);
    fn copy(&self, to: (&mut World, Entity), from: (&World, Entity));
    fn stable_hash(&mut self, number: u32) -> u64;
    fn bytes(&self) -> usize;
    fn share(&mut self) -> Box<dyn Any + Send>;
    fn adopt(&mut self, numbering: Box<dyn Any + Send>);
}

struct Values<T: Component<Mutability = Mutable>> {
    query: QueryState<InTable<&'static mut T>>,
    numbering: Numbering<T>,
}

pub(in crate::engine) fn column_of<T>(world: &mut World) -> Box<dyn Column>
where
    T: Component<Mutability = Mutable> + Clone + Eq + Hash,
{
    Box::new(Values::<T> { query: world.query(), numbering: Numbering::default() })
}

impl<T: Component<Mutability = Mutable> + Clone + Eq + Hash> Column for Values<T> {
    fn update(&mut self, world: &World) {
        self.query.update_archetypes(world);
    }

    fn save(&mut self, world: &World, entity: Entity, last: u32) -> u32 {
        self.query
            .get_manual(world, entity)
            .map_or(last, |(_, value)| self.numbering.number_like(value, last))
    }

    fn load(&mut self, world: &mut World, loads: &[Load], sliced: bool) {
        let mut tables = Tables::Query(self.query.query_mut(world));
        if sliced {
            tables.slice();
        }
        for &(at, number) in loads {
            if let Some(value) = tables.get(at) {
                value.clone_from(self.numbering.get(number));
            }
        }
    }

    fn copy(&self, (world, entity): (&mut World, Entity), (source, original): (&World, Entity)) {
        if let Some((mut value, original)) =
            world.get_mut::<T>(entity).zip(source.get::<T>(original))
        {
            (*value).clone_from(original);
        }
    }

    fn stable_hash(&mut self, number: u32) -> u64 {
        self.numbering.stable_hash(number)
    }

    fn bytes(&self) -> usize {
        // A hash, an index and a box for each, and a guess at what a large value keeps on the heap.
        self.numbering.len()
            * (size_of::<T>() * if std::mem::needs_drop::<T>() { 4 } else { 1 } + 80)
    }

    fn share(&mut self) -> Box<dyn Any + Send> {
        Box::new(self.numbering.share())
    }

    fn adopt(&mut self, numbering: Box<dyn Any + Send>) {
        if let Ok(numbering) = numbering.downcast() {
            self.numbering = *numbering;
        }
    }
}
