//! In an app's world, items come and go between steps.
//!
//! Queued steps and bonuses name a holder by its place among its fighter's, so no holder ever moves.
//! An item that goes leaves its place empty, and one that comes takes an empty place or a new one.

use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::template::{Enlisted, HolderTemplate};
use crate::engine::bout::{Bout, Member};
use crate::engine::fighter::{Grant, Health, Inventory, Item, Source, Stats};
use crate::engine::seat::Seat;
use crate::formula::Stat;
use crate::paper;

/// On each item of a fighter.
#[derive(Component)]
#[component(on_despawn = leave_inventory)]
pub(super) struct Carried {
    by: Entity,
    /// Whether it was given to a fighter that had entered, and so has yet to enter by itself.
    is_new: bool,
}

/// On a fighter: what its items added to its stats as they entered.
#[derive(Component, Default)]
pub(super) struct Granted(Vec<(Entity, Stat, f64)>);

/// Spawns an item and gives it to a fighter. Its `grants` are worked out as it enters.
pub(crate) fn give_item(
    world: &mut World,
    fighter: Entity,
    item: &HolderTemplate,
    grants: &[Grant],
) -> Entity {
    let item = item.spawn_item(world, &[]);
    let is_new = world.get(fighter) != Some(&Health::default());
    world.entity_mut(item).insert(Carried { by: fighter, is_new });
    if let Some(mut inventory) = world.get_mut::<Inventory>(fighter) {
        inventory.0.push(item);
    }
    place_items(world, fighter);
    if let Some(mut enlisted) = world.get_mut::<Enlisted>(fighter)
        && let Some(holder) = enlisted.place_of(item)
    {
        let grants = grants.iter().map(|&grant| Grant { holder, ..grant });
        Arc::make_mut(&mut enlisted.sheet).grants.extend(grants);
    }
    update_members(world, fighter);
    item
}

fn leave_inventory(mut world: DeferredWorld, HookContext { entity: item, .. }: HookContext) {
    let Some(fighter) = world.get::<Carried>(item).map(|carried| carried.by) else { return };
    world.commands().queue(move |world: &mut World| {
        if let Some(mut inventory) = world.get_mut::<Inventory>(fighter) {
            inventory.0.retain(|&other| other != item);
            place_items(world, fighter);
            update_members(world, fighter);
        }
    });
}

/// Makes a fighter's holders agree with its [`Inventory`].
pub(crate) fn place_items(world: &mut World, fighter: Entity) {
    let Some(mut holders) = world.get::<Enlisted>(fighter).map(|it| it.holders.clone()) else {
        return;
    };
    let mut items = world.get::<Inventory>(fighter).cloned().unwrap_or_default().0;
    items.retain(|&item| world.get::<Item>(item).is_some());
    world.entity_mut(fighter).insert_if_new(Granted::default());

    // In the middle of a turn, a queued step may still name whoever had a place.
    let mut bouts = world.query::<&Bout>();
    let is_busy = |bout: &Bout| !bout.is_over() && !bout.is_between_turns();
    let may_reuse = holders.contains(&Entity::PLACEHOLDER)
        && !bouts.iter(world).any(|bout| is_busy(bout) && bout.seats_of(fighter).next().is_some());
    for &item in &items {
        if !holders.contains(&item) {
            match holders.iter_mut().find(|place| may_reuse && **place == Entity::PLACEHOLDER) {
                Some(place) => *place = item,
                None => holders.push(item),
            }
        }
        let is_new = world.get::<Carried>(item).is_some_and(|carried| carried.is_new);
        world.entity_mut(item).insert(Carried { by: fighter, is_new });
    }
    for (place, holder) in (1..).zip(&mut holders) {
        let is_status = world.get_entity(*holder).is_ok_and(|it| !it.contains::<Item>());
        if *holder != Entity::PLACEHOLDER && !is_status && !items.contains(holder) {
            take_back(world, fighter, std::mem::replace(holder, Entity::PLACEHOLDER), place);
        }
    }
    if let Some(mut enlisted) = world.get_mut::<Enlisted>(fighter) {
        enlisted.holders = holders;
    }
}

/// Undoes what the item in a place has done to anyone's stats.
fn take_back(world: &mut World, fighter: Entity, item: Entity, place: u16) {
    let mut fighters = world.query::<(&mut Enlisted, &mut Granted, &mut Stats)>();
    if let Ok((mut enlisted, mut granted, mut stats)) = fighters.get_mut(world, fighter) {
        Arc::make_mut(&mut enlisted.sheet).grants.retain(|grant| grant.holder != place);
        for (_, stat, value) in granted.0.extract_if(.., |grant| grant.0 == item) {
            let base = stats.base(stat);
            stats.set(stat, paper::add(base, -value));
        }
    }
    let mut bearers: Vec<(Entity, Option<Seat>)> = vec![(fighter, None)];
    for mut bout in world.query::<&mut Bout>().iter_mut(world) {
        for seat in bout.seats_of(fighter).collect::<Vec<_>>() {
            bout.position.weakened.retain(|weak| (weak.0, weak.1) != (seat, place));
            bearers.extend(bout.members.iter().map(|member| (member.entity(), Some(seat))));
        }
    }
    for (bearer, giver) in bearers {
        let is_given = |from: Source, _| (from.giver, from.holder) == (giver, place);
        if let Some(mut stats) = world.get_mut::<Stats>(bearer).filter(|it| it.has_bonus(is_given))
        {
            stats.remove_bonuses(is_given);
        }
    }
}

/// Tells the open bouts that a fighter is in of its holders.
fn update_members(world: &mut World, fighter: Entity) {
    let fresh = Member::of(world, fighter);
    for mut bout in world.query::<&mut Bout>().iter_mut(world).filter(|bout| !bout.is_over()) {
        for seat in bout.seats_of(fighter).collect::<Vec<_>>() {
            let Member { holders, interest, sheet, .. } = fresh.clone();
            let member = &mut bout.members[seat.index()];
            (member.holders, member.interest, member.sheet) = (holders, interest, sheet);
            bout.gauge_interest();
            bout.offer_again();
        }
    }
}

/// Before a step: has one item that is new to each open bout enter.
pub(super) fn admit_items(mut bouts: Query<&mut Bout>, mut items: Query<&mut Carried>) {
    for mut bout in bouts.iter_mut().filter(|bout| !bout.is_over()) {
        let members = bout.position.lineup.iter().map(|seat| &bout.members[seat.index()]);
        let mut holders = members.flat_map(|member| {
            (0..).zip(&member.holders).map(|(place, it)| (member.seat, place, it.location.entity))
        });
        let is_new = |item| items.get(item).is_ok_and(|carried| carried.is_new);
        let found = holders.find(|holder| is_new(holder.2));
        drop(holders);
        if let Some((seat, place, item)) = found {
            items.get_mut(item).into_iter().for_each(|mut carried| carried.is_new = false);
            bout.admit_item(seat, place);
        }
    }
}

/// After a step: has each fighter remember what its items have granted it.
pub(super) fn note_grants(mut bouts: Query<&mut Bout>, mut fighters: Query<&mut Granted>) {
    for mut bout in bouts.iter_mut().filter(|bout| !bout.grants_made.is_empty()) {
        for (Grant { stat, holder, .. }, seat, value) in std::mem::take(&mut bout.grants_made) {
            let member = &bout.members[seat.index()];
            if let Ok(mut granted) = fighters.get_mut(member.entity()) {
                granted.0.push((member.holders[usize::from(holder)].location.entity, stat, value));
            }
        }
    }
}
