//! Loaded rules for a world that someone else owns.

use bevy_ecs::prelude::*;

use super::cast::Listing;
use super::needs::{self, Participant};
use super::{Character, Loader, Mode, overrides};
use crate::dice::{Purpose, Streams};
use crate::document::Node;
use crate::engine::{Bout, Driver, Format, Health, Kit, Linker, Member, Seat};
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
}

/// What a catalog keeps on each fighter that it spawned.
#[derive(Component)]
struct Recruit {
    name: Name,
}

impl Loader {
    /// Checks the definitions that have been read, and makes a catalog of them.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut linker = self.linker();
        let format = self.format(&mut linker, Mode::Battle);
        linker.problems.check()?;
        Ok(Catalog { loader: self.clone(), kit: linker.whole_kit(), linker, format })
    }
}

impl Catalog {
    /// Adds the [`Combat`](crate::Combat) schedule, with every rule, to a world. Nothing else in
    /// the world is touched.
    pub fn install(&self, world: &mut World) -> Result<()> {
        let schedule = self.kit.install(world, Driver::Host)?;
        world.add_schedule(schedule);
        Ok(())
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
        self.kit.refresh(&self.linker.book, world);
        let entity = template.spawn(world, &self.kit);
        world.entity_mut(entity).insert(Recruit { name });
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
        let mut bout = bout(world, &[&[first], &[second]], format, seed)?;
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
        let bout = bout(world, teams, self.format, seed)?;
        Ok(world.spawn(bout).id())
    }

    /// Spawns a bout that only works out a fighter's starting values.
    pub(crate) fn muster(&self, world: &mut World, fighter: Entity, seed: u64) -> Result<Entity> {
        let mut bout = bout(world, &[&[fighter]], self.format, seed)?;
        bout.gather([Seat(0)]);
        bout.enter([Seat(0)].into_iter());
        Ok(world.spawn(bout).id())
    }
}

fn bout(world: &World, teams: &[&[Entity]], format: Format, seed: u64) -> Result<Bout> {
    let seated = || {
        (0..)
            .zip(teams)
            .flat_map(|(team, fighters)| fighters.iter().map(move |&fighter| (team, fighter)))
    };
    if !Kit::is_installed(world) {
        return Err(Error::new("this world has no rules yet: call `Catalog::install` first"));
    }
    let (mut members, mut names) = (Vec::new(), Vec::new());
    for (team, entity) in seated() {
        let stranger = || {
            Error::new(format!(
                "the entity {entity} is no fighter: spawn fighters through the catalog"
            ))
        };
        names.push(world.get::<Recruit>(entity).ok_or_else(stranger)?.name.clone());
        members.push(Member::of(world, entity).in_team(team));
    }
    let is_new = |(_, entity)| world.get(entity) == Some(&Health::default());
    let newcomers: Vec<bool> = seated().map(is_new).collect();
    let seats = (0..members.len() as u32).map(Seat);
    let mut bout = Bout::new(members, format);
    (bout.names, bout.log) = (names, Some(Vec::new()));
    bout.restart(Streams::new(seed, Purpose::Trial).dice(0));
    bout.open(seats.clone());
    bout.enter(seats.filter(|seat| newcomers[seat.index()]));
    Ok(bout)
}
