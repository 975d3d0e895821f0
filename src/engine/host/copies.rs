//! Prepares each bout's copy of its fighters before a step, and writes it back afterwards.
//!
//! Fighters are reached by entity and not by query, so one that is disabled fights on.

use std::sync::Arc;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::enlisted::{DependsOn, Enlisted, Holds, Kit, Unsummoned};
use super::inventory::place_items;
use crate::engine::bout::{Bout, Member, Moments};
use crate::engine::fight::Kind;
use crate::engine::fighter::{ComponentType, Health, Hidden, Slot, States, Stats};
use crate::engine::ruleset::{Contents, Ruleset};
use crate::engine::schedule::{Bouts, Cast, Common};
use crate::engine::snapshot;

#[derive(Resource)]
pub(super) struct Installed(pub Ruleset);

/// Beside each bout.
#[derive(Component, Default)]
struct Sources {
    /// By seat, the holders that its kind was made from.
    holders: Vec<Vec<Option<(Entity, ArchetypeId)>>>,
    /// Whether the bout takes a step in this run of the schedule.
    is_stepping: bool,
}

/// A bout's components, while they are out of the world.
struct Working {
    bout: Bout,
    cast: Cast,
    sources: Sources,
}

/// Spawns a bout whose members have their entities, and has `open` start it. Its summonses last as
/// long as it does.
pub(crate) fn spawn_bout(
    world: &mut World,
    mut bout: Bout,
    open: impl FnOnce(&mut Bout),
) -> Entity {
    bout.members.iter().for_each(|member| place_items(world, member.entity));
    (bout.record.log, bout.record.grants) = (Some(Vec::new()), Some(Vec::new()));
    bout.format.takes_shortcuts = true;
    let mut copy = Working { bout, cast: Cast::default(), sources: Sources::default() };
    copy.prepare(world);
    open(&mut copy.bout);

    let summonses = copy.bout.members.iter().filter(|member| member.is_summons);
    let summonses: Vec<Entity> = summonses.map(|member| member.entity).collect();
    summonses.iter().for_each(|&it| _ = world.entity_mut(it).insert((Unsummoned, Disabled)));
    let mut bout = world.spawn((copy.bout, copy.cast, copy.sources));
    if !summonses.is_empty() {
        bout.add_related::<DependsOn>(&summonses);
    }
    bout.id()
}

pub(super) fn prepare_bouts(world: &mut World, bouts: &mut QueryState<(Entity, &Bout)>) {
    let open = bouts.iter(world).filter(|(_, bout)| !bout.is_over());
    let (entities, fighters): (Vec<_>, Vec<Vec<_>>) = open
        .map(|(entity, bout)| (entity, bout.members.iter().map(|it| it.entity).collect()))
        .unzip();
    fighters.into_iter().flatten().for_each(|fighter| place_items(world, fighter));
    for entity in entities {
        Working::of(world, entity, |copy, world| {
            copy.prepare(world);
            copy.admit_item(world);
            copy.sources.is_stepping = true;
        });
    }
}

pub(super) fn notice_changes(mut bouts: Bouts) {
    bouts.each(|bout| !bout.is_over(), |fight, _| fight.notice_changes());
}

pub(super) fn write_back(world: &mut World) {
    let mut bouts = world.query::<(Entity, &Sources)>();
    let stepping = bouts.iter(world).filter(|(_, sources)| sources.is_stepping);
    for entity in stepping.map(|(entity, _)| entity).collect::<Vec<_>>() {
        Working::of(world, entity, Working::write_back);
        // A bout that only went on waiting has not changed.
        let has_moved = |it: &Mut<Bout>| it.now.pending != Moments::NONE || it.decision().is_none();
        world.get_mut(entity).filter(has_moved).into_iter().for_each(|mut it| it.set_changed());
    }
}

impl Working {
    /// Calls `act` with a bout's components and the rest of the world.
    fn of(world: &mut World, entity: Entity, act: impl FnOnce(&mut Self, &mut World)) {
        let mut copy =
            Self { bout: Bout::empty(), cast: Cast::default(), sources: Sources::default() };
        copy.exchange(world.entity_mut(entity));
        act(&mut copy, world);
        copy.exchange(world.entity_mut(entity));
    }

    fn exchange(&mut self, mut entity: EntityWorldMut) {
        if let Ok((mut bout, mut cast, mut sources)) =
            entity.get_components_mut::<(&mut Bout, &mut Cast, &mut Sources)>()
        {
            std::mem::swap(bout.bypass_change_detection(), &mut self.bout);
            std::mem::swap(&mut *cast, &mut self.cast);
            std::mem::swap(&mut *sources, &mut self.sources);
        }
    }

    fn prepare(&mut self, world: &World) {
        let (Self { bout, cast, sources }, ruleset) = (self, &world.resource::<Installed>().0);
        let (kinds, states) = cast.parts();
        // Only an arena shares its kinds.
        let Some(kinds) = Arc::get_mut(kinds) else { return };
        // The catalog may have compiled more, and an app may change any stat: none is a fixed number.
        let setting = &world.resource::<Common>().0;
        kinds.iter_mut().for_each(|kind| kind.formulas = Arc::clone(&setting.formulas));
        bout.make_rows(ruleset.rulebook.stats.len());
        states.resize_with(bout.members.len(), Vec::new);
        sources.holders.resize_with(bout.members.len(), Vec::new);

        for seat in 0..bout.members.len() {
            let Some(enlisted) = world.get::<Enlisted>(bout.members[seat].entity) else {
                // It has been despawned, and so is out.
                bout.members[seat].health = Health::default();
                continue;
            };
            let holders = enlisted.holders.iter().map(|holder| world.get_entity((*holder)?).ok());
            let holders: Vec<Option<EntityRef>> = holders.collect();
            let now = holders.iter().map(|holder| holder.map(|it| (it.id(), it.archetype().id())));
            if !now.clone().eq(sources.holders[seat].iter().copied())
                || is_outdated(&kinds[seat], &holders, &ruleset.types)
            {
                let contents = holders.iter().map(|holder| contents(*holder, &ruleset.types));
                let kind = ruleset.kind(setting, &enlisted.sheet, contents.collect());
                snapshot::fill(&mut states[seat], &kind.states);
                (bout.members[seat].interest, sources.holders[seat]) =
                    (kind.interest, now.collect());
                kinds.splice(seat..kinds.len().min(seat + 1), [kind]);
            }
            read(bout, seat, (&kinds[seat], &holders), states);
        }
        bout.gauge_interest();
    }

    /// Has one item that is new to the bout enter.
    fn admit_item(&mut self, world: &mut World) {
        let mut holders = self.bout.position.lineup.iter().flat_map(|&seat| {
            let holders = (0..).zip(&self.sources.holders[seat.index()]);
            holders.filter_map(move |(place, holder)| Some((seat, place, holder.as_ref()?.0)))
        });
        let found = holders.find(|it| world.get::<Kit>(it.2).is_some_and(|kit| kit.is_new));
        drop(holders);
        if let Some((seat, place, item)) = found {
            world.get_mut::<Kit>(item).into_iter().for_each(|mut kit| kit.is_new = false);
            self.bout.admit_item(seat, place);
        }
    }

    fn write_back(&mut self, world: &mut World) {
        let Self { bout, cast, sources } = self;
        let (kinds, states) = cast.parts();
        sources.is_stepping = false;
        for (grant, seat, value) in bout.record.grants.replace(Vec::new()).unwrap_or_default() {
            let item = sources.holders[seat.index()][usize::from(grant.holder)];
            let carrier = world.get_mut::<Enlisted>(bout.members[seat.index()].entity);
            if let Some(((item, _), mut carrier)) = item.zip(carrier) {
                carrier.granted.push((item, grant.stat, value));
            }
        }
        for (seat, member) in
            bout.members.iter().enumerate().filter(|it| it.0 == it.1.home as usize)
        {
            let Ok(mut fighter) = world.get_entity_mut(member.entity) else { continue };
            if member.health.has_entered() && fighter.contains::<Unsummoned>() {
                fighter.remove::<(Unsummoned, Disabled)>();
            }
            write(bout, member, fighter);
            for (holder, source) in kinds[seat].holders.iter().zip(&sources.holders[seat]) {
                if let Some(mut entity) = source.and_then(|it| world.get_entity_mut(it.0).ok()) {
                    let own = &states[seat][holder.states.clone()];
                    own.iter().for_each(|state| state.borrow().write(&mut entity));
                }
            }
        }
    }
}

/// Whether the app has changed a component that a kind's hooks have in hand.
fn is_outdated(kind: &Kind, holders: &[Option<EntityRef>], types: &[ComponentType]) -> bool {
    kind.holders.iter().zip(holders).any(|(holder, entity)| {
        let fixed = holder.slots.iter().filter(|slot| matches!(slot.1, Slot::Fixed(_)));
        let mut types = fixed.filter_map(|slot| types.iter().find(|known| known.id == slot.0));
        entity.is_some_and(|entity| types.any(|known| (known.has_changed)(entity)))
    })
}

/// A holder's components as they are now, but its states as they were loaded.
fn contents(holder: Option<EntityRef>, types: &[ComponentType]) -> Contents {
    let Some((holder, Holds((holding, loaded)))) = holder.and_then(|it| Some((it, it.get()?)))
    else {
        return Contents::default();
    };
    let value = |known: &ComponentType| {
        let is_state = types.iter().any(|it| it.id == known.id && it.as_state.is_some());
        let first = loaded.iter().rfind(|value| is_state && value.id() == known.id);
        (known.read)(holder).map(|now| first.cloned().unwrap_or(now))
    };
    (Arc::clone(holding), types.iter().filter_map(value).collect())
}

fn read(
    bout: &mut Bout,
    seat: usize,
    (kind, holders): (&Kind, &[Option<EntityRef>]),
    states: &mut States,
) {
    let row = bout.row(&bout.members[seat]);
    let body = holders[0].and_then(|it| it.get_components::<(&Health, &Stats, &Hidden)>().ok());
    if let Some((health, stats, hidden)) = body {
        let member = &mut bout.members[seat];
        (member.health, member.hidden) = (*health, hidden.0);
        member.marks.clone_from(&stats.marks);
        stats.fill(&mut bout.cells[row]);
    }
    for (holder, entity) in kind.holders.iter().zip(holders) {
        let own = &mut states[seat][holder.states.clone()];
        entity.iter().for_each(|&it| own.iter_mut().for_each(|state| state.get_mut().read(it)));
    }
}

/// Touches only the components that differ.
fn write(bout: &Bout, member: &Member, mut fighter: EntityWorldMut) {
    if let Ok((mut health, mut stats, mut hidden)) =
        fighter.get_components_mut::<(&mut Health, &mut Stats, &mut Hidden)>()
    {
        health.set_if_neq(member.health);
        hidden.set_if_neq(Hidden(member.hidden));
        let row = &bout.cells[bout.row(member)];
        if stats.values != row || stats.marks != member.marks {
            *stats = Stats { values: row.into(), marks: member.marks.clone() };
        }
    }
}
