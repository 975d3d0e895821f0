//! Loaded rules for a world that someone else owns.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::prelude::*;

use super::cast::Listing;
use super::needs::{self, Participant};
use super::{Character, Loader, Mode, overrides};
use crate::dice::{Purpose, Streams};
use crate::document::Node;
use crate::engine::{Bout, Driver, Format, Health, Kit, Linker, Member, Seat, Template};
use crate::error::{Error, Result};
use crate::formula::Stat;
use crate::source::Source;
use crate::text::Name;

/// The classes, items and characters of some files, for a game that runs fights in its own world.
///
/// [`install`](Self::install) it, [`spawn`](Self::spawn) fighters, open bouts among them, and run
/// the [`Combat`](crate::Combat) schedule whenever they should take a step.
#[derive(Resource)]
pub struct Catalog {
    loader: Loader,
    linker: Linker,
    kit: Kit,
    format: Format,
    id: CatalogId,
}

/// Tells catalogs apart, since compiled formulas and stats mean something only to their own. As a
/// resource, it names the one that is installed.
#[derive(Resource, Clone, Copy, PartialEq)]
struct CatalogId(u64);

/// What a catalog keeps on each fighter that it spawned.
#[derive(Component)]
struct Recruit {
    name: Name,
    template: Template,
    catalog: CatalogId,
}

impl Loader {
    /// Checks the definitions that have been read, and makes a catalog of them.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut linker = self.linker();
        let format = self.format(&mut linker, Mode::Battle);
        linker.problems.check()?;
        static CATALOGS: AtomicU64 = AtomicU64::new(0);
        let id = CatalogId(CATALOGS.fetch_add(1, Ordering::Relaxed));
        Ok(Catalog { loader: self.clone(), kit: linker.whole_kit(), linker, format, id })
    }
}

impl Catalog {
    /// Adds the [`Combat`](crate::Combat) schedule, with every rule, to a world. Nothing else in
    /// the world is touched.
    ///
    /// A world has one catalog at a time. To replace it, despawn its bouts, install the new one and
    /// spawn the fighters again.
    pub fn install(&self, world: &mut World) -> Result<()> {
        if !self.is_installed(world) && world.query::<&Bout>().iter(world).next().is_some() {
            return Err(Error::new("this world has bouts of another catalog: despawn them first"));
        }
        let schedule = self.kit.install(world, Driver::Host)?;
        world.add_schedule(schedule);
        world.insert_resource(self.id);
        Ok(())
    }

    fn is_installed(&self, world: &World) -> bool {
        world.get_resource() == Some(&self.id)
    }

    /// Spawns a fighter and its items. Its stats and health are worked out as its first bout opens.
    pub fn spawn(&mut self, world: &mut World, character: &Character) -> Result<Entity> {
        self.spawn_node(world, &character.node()?)
    }

    /// Spawns one of the `[[character]]`s of the files, by its id or name.
    pub fn spawn_listed(&mut self, world: &mut World, id: &str) -> Result<Entity> {
        let listed = self.loader.list("character");
        let at = overrides::entry(
            listed,
            &Node::text(id, &Source::new("<id>", id).whole()),
            "character",
        )?;
        self.spawn_node(world, &listed[at].clone())
    }

    fn spawn_node(&mut self, world: &mut World, node: &Node) -> Result<Entity> {
        let listing =
            Listing::read(&mut self.linker, &self.loader.top, node, (u32::MAX, "copies"), false);
        if let Some(Listing { name, template, .. }) = &listing {
            needs::check_fight(&mut self.linker, &[Participant { name, template, team: 0 }]);
        }
        self.linker.problems.check()?;
        let Listing { name, template, .. } =
            listing.ok_or_else(|| Error::new("this is no character"))?;
        self.kit.refresh(&self.linker.book);
        if self.is_installed(world) {
            self.kit.update(world);
        }
        let entity = template.spawn(world, &self.kit);
        world.entity_mut(entity).insert(Recruit { name, template, catalog: self.id });
        Ok(entity)
    }

    /// Where a stat is among a fighter's [`Stats`](crate::Stats), if anything has it or reads it.
    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.linker.book.stat(name)
    }

    /// Spawns the [`Bout`] of a duel in which `first` strikes first. The two may be the same.
    pub fn duel(
        &self,
        world: &mut World,
        first: Entity,
        second: Entity,
        seed: u64,
    ) -> Result<Entity> {
        let format = Format { round_limit: self.format.round_limit, ..Format::default() };
        let mut bout = self.bout(world, &[&[first], &[second]], format, seed)?;
        if first == second {
            (bout.members[0].twin, bout.members[1].twin) = (Some(Seat(1)), Some(Seat(0)));
        }
        Ok(world.spawn(bout).id())
    }

    /// Spawns the [`Bout`] of a battle among `teams`, with the files' `turn_order`. A fighter must
    /// be in only one open bout at a time.
    pub fn battle(&self, world: &mut World, teams: &[&[Entity]], seed: u64) -> Result<Entity> {
        let mut seen = bevy_ecs::entity::EntityHashSet::new();
        if let Some(twice) = teams.iter().copied().flatten().find(|&&fighter| !seen.insert(fighter))
        {
            return Err(Error::new(format!("the fighter {twice} is in this battle twice")));
        }
        let bout = self.bout(world, teams, self.format, seed)?;
        Ok(world.spawn(bout).id())
    }

    /// Spawns a bout that only works out a fighter's starting values.
    pub(crate) fn muster(&self, world: &mut World, fighter: Entity, seed: u64) -> Result<Entity> {
        let mut bout = self.bout(world, &[&[fighter]], self.format, seed)?;
        bout.gather([Seat(0)]);
        bout.enter([Seat(0)].into_iter());
        Ok(world.spawn(bout).id())
    }

    fn bout(&self, world: &World, teams: &[&[Entity]], format: Format, seed: u64) -> Result<Bout> {
        if !self.is_installed(world) {
            return Err(Error::new(
                "this world does not have the catalog's rules: call `Catalog::install` first",
            ));
        }
        let (mut members, mut fight, mut is_new) = (Vec::new(), Vec::new(), Vec::new());
        for (team, fighters) in (0..).zip(teams) {
            for &entity in *fighters {
                let Recruit { name, template, .. } = self.recruit(world, entity)?;
                members.push(Member::of(world, entity).in_team(team));
                fight.push(Participant { name, template, team });
                is_new.push(world.get(entity) == Some(&Health::default()));
            }
        }
        if let Some(&(need, owner, lacker)) = needs::unmet(&fight).first() {
            return Err(needs::lacking(&self.linker, need, &fight[owner], &fight[lacker]).into());
        }
        let seats = (0..members.len() as u32).map(Seat);
        let mut bout = Bout::new(members, format);
        bout.names = fight.iter().map(|fighter| fighter.name.clone()).collect();
        bout.log = Some(Vec::new());
        bout.restart(Streams::new(seed, Purpose::Trial).dice(0));
        bout.open(seats.clone());
        bout.enter(seats.filter(|seat| is_new[seat.index()]));
        Ok(bout)
    }

    fn recruit<'w>(&self, world: &'w World, entity: Entity) -> Result<&'w Recruit> {
        world.get::<Recruit>(entity).filter(|recruit| recruit.catalog == self.id).ok_or_else(|| {
            Error::new(format!(
                "the entity {entity} is no fighter: spawn fighters through this catalog"
            ))
        })
    }
}
