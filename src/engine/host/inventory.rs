//! Who carries which items, as they come and go between steps.

use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;

use super::enlisted::{DependsOn, Enlisted, Kit};
use crate::base::paper;
use crate::engine::bout::Bout;
use crate::engine::fighter::{Grant, Health, Source, Stats};

/// On an item: the fighter that has it in its [`Inventory`].
///
/// Insert another to hand the item over, and it enters anew there. Remove it to drop the item.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Inventory)]
#[component(on_discard = leave_carrier)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component, Clone, Debug))]
pub struct CarriedBy(pub Entity);

/// The items that a fighter carries, in order: those that are [`CarriedBy`] it. They are despawned
/// with it. Every fighter has one, even if it is empty.
///
/// [`Catalog::give`](crate::Catalog::give) adds an item, and despawning one takes it away.
#[derive(Component, Clone, Debug, Default)]
#[relationship_target(relationship = CarriedBy, linked_spawn)]
#[component(on_remove = stay)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct Inventory(Vec<Entity>);

impl Inventory {
    /// The items, each an entity with an [`Item`](crate::Item) and the components of its keys.
    pub fn items(&self) -> &[Entity] {
        &self.0
    }
}

/// Bevy removes the target of a relationship with its last source.
fn stay(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().entity(entity).try_insert_if_new(Inventory::default());
}

fn leave_carrier(mut world: DeferredWorld, HookContext { entity: item, .. }: HookContext) {
    if let Some(&CarriedBy(fighter)) = world.get(item) {
        world.commands().queue(move |world: &mut World| place_items(world, fighter));
    }
}

/// Makes a fighter's holders agree with its [`Inventory`]. If they did not, a decision that one of
/// its bouts is waiting for is offered again.
pub(super) fn place_items(world: &mut World, fighter: Entity) {
    let Some(before) = world.get::<Enlisted>(fighter).map(|it| it.holders.clone()) else { return };
    let mut items = world.get::<Inventory>(fighter).cloned().unwrap_or_default().0;
    items.retain(|&item| world.get::<Kit>(item).is_some());
    let stays = |holder: &Entity| {
        *holder == fighter || items.contains(holder) || world.get::<DependsOn>(*holder).is_some()
    };
    let mut holders: Vec<_> = before.iter().map(|holder| holder.filter(stays)).collect();
    items.retain(|&item| !holders.contains(&Some(item)));
    if holders == before && items.is_empty() {
        return;
    }

    // In the middle of a turn, a queued step may still name whoever had a place.
    let mut is_calm = true;
    for mut bout in world.query::<&mut Bout>().iter_mut(world) {
        if !bout.is_over() && bout.seats_of(fighter).next().is_some() {
            is_calm &= bout.is_between_turns();
            bout.offer_again();
        }
    }
    for (place, (was, is)) in (0..).zip(before.iter().zip(&holders)) {
        if let (Some(item), None) = (was, is) {
            take_back(world, fighter, *item, place);
        }
    }
    for item in items {
        let empty = holders.iter().position(Option::is_none).filter(|_| is_calm);
        let place = empty.unwrap_or(holders.len());
        holders.resize(holders.len().max(place + 1), None);
        holders[place] = Some(item);
        bring_in(world, fighter, item, place as u16);
    }
    if let Some(mut enlisted) = world.get_mut::<Enlisted>(fighter) {
        enlisted.holders = holders;
    }
}

/// Has what an item adds to stats be worked out as it enters.
fn bring_in(world: &mut World, fighter: Entity, item: Entity, holder: u16) {
    let has_entered = world.get(fighter).is_none_or(Health::has_entered);
    let Some(mut kit) = world.get_mut::<Kit>(item) else { return };
    kit.is_new = has_entered;
    let grants: Vec<_> = kit.grants.iter().map(|&grant| Grant { holder, ..grant }).collect();
    if let Some(mut enlisted) = world.get_mut::<Enlisted>(fighter) {
        Arc::make_mut(&mut enlisted.sheet).grants.extend(grants);
    }
}

/// Undoes what the item in a place has done to anyone's stats.
fn take_back(world: &mut World, fighter: Entity, item: Entity, place: u16) {
    let mut carrier = world.entity_mut(fighter);
    if let Ok((mut enlisted, mut stats)) =
        carrier.get_components_mut::<(&mut Enlisted, &mut Stats)>()
    {
        Arc::make_mut(&mut enlisted.sheet).grants.retain(|grant| grant.holder != place);
        for (_, stat, value) in enlisted.granted.extract_if(.., |grant| grant.0 == item) {
            let base = stats.marks.base(&stats.values, stat);
            stats.set(stat, paper::add(base, -value));
        }
    }

    let mut bearers = vec![(fighter, None)];
    for mut bout in world.query::<&mut Bout>().iter_mut(world) {
        for seat in bout.seats_of(fighter).collect::<Vec<_>>() {
            bout.position.weakened.retain(|weak| (weak.0, weak.1) != (seat, place));
            bearers.extend(bout.members.iter().map(|member| (member.entity, Some(seat))));
        }
    }
    for (bearer, giver) in bearers {
        let is_given = |from: Source| (from.giver, from.holder) == (giver, place);
        if let Some(stats) =
            world.get_mut::<Stats>(bearer).filter(|it| it.marks.has_bonus(is_given))
        {
            let Stats { values, marks } = stats.into_inner();
            marks.remove_bonuses(values, is_given);
        }
    }
}
