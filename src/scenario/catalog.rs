//! Loaded rules for a world that someone else owns.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::prelude::*;

use super::cast::Listing;
use super::needs::{self, Participant};
use super::summons::Summonses;
use super::{Character, Loader, Mode, overrides};
use crate::compile::{Linker, Template};
use crate::dice::{Purpose, Streams};
use crate::document::Node;
use crate::engine::{Bout, Driver, Format, Health, Member, Pace, Policy, Ruleset, Seat, TurnOrder};
use crate::error::{Diagnostic, Error, Result};
use crate::formula::Stat;
use crate::narration::Voice;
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
    ruleset: Ruleset,
    summonses: Summonses,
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
        Ok(Catalog {
            loader: self.clone(),
            ruleset: linker.whole_ruleset(),
            summonses: Summonses::default(),
            linker,
            format,
            id,
        })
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
        let installed = self.ruleset.install(world, Driver::Host)?;
        world.add_schedule(installed.schedule);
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
            self.summonses.add(&mut self.linker, &self.loader.top, name, template);
            let mut fighters = self.summonses.all().map(|summons| &summons.1).chain([template]);
            if fighters.any(|one| matches!(one.sheet.policy, Policy::Best | Policy::Lookahead(_))) {
                let problem =
                    Diagnostic::error("`best` and `lookahead` need a whole scenario to plan in")
                        .at(&node.span);
                self.linker.problems.add(
                    problem.hint(
                        "give it another `policy`, or make its choices with `Bout::hand_over`",
                    ),
                );
            }
        }
        self.linker.problems.check()?;
        let Listing { name, template, .. } =
            listing.ok_or_else(|| Error::new("this is no character"))?;
        if self.linker.rulebook.size() != self.ruleset.rulebook.size() {
            self.ruleset.rulebook = self.linker.sealed_rulebook();
        }
        if self.is_installed(world) {
            self.ruleset.update(world);
        }
        let entity = template.spawn(world, &self.ruleset, false);
        world.entity_mut(entity).insert(Recruit { name, template, catalog: self.id });
        Ok(entity)
    }

    /// Where a stat is among a fighter's [`Stats`](crate::Stats), if anything has it or reads it.
    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.linker.rulebook.stat(name)
    }

    /// Spawns the [`Bout`] of a duel in which `first` strikes first. The two may be the same.
    pub fn duel(
        &self,
        world: &mut World,
        first: Entity,
        second: Entity,
        seed: u64,
    ) -> Result<Entity> {
        let format = Format {
            voice: Voice::Duel,
            pace: Pace { order: TurnOrder::Listed, ..self.format.pace },
            ..self.format
        };
        let mut bout = self.bout(world, &[&[first], &[second]], format, seed)?;
        if first == second {
            (bout.members[0].twin, bout.members[1].twin) = (Some(Seat(1)), Some(Seat(0)));
        }
        Ok(spawn_bout(world, bout))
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
        Ok(spawn_bout(world, bout))
    }

    /// Spawns a bout that only works out a fighter's starting values.
    pub(crate) fn muster(&self, world: &mut World, fighter: Entity, seed: u64) -> Result<Entity> {
        let mut bout = self.bout(world, &[&[fighter]], self.format, seed)?;
        bout.gather([Seat(0)]);
        bout.enter([Seat(0)].into_iter(), |_| true);
        Ok(spawn_bout(world, bout))
    }

    fn bout(
        &self,
        world: &mut World,
        teams: &[&[Entity]],
        mut format: Format,
        seed: u64,
    ) -> Result<Bout> {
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
        if let Some(&(need, owner, lacker)) = needs::unmet(&self.ruleset.rulebook, &fight).first() {
            return Err(needs::lacking(&self.linker, need, &fight[owner], &fight[lacker]).into());
        }
        let seats = (0..members.len() as u32).map(Seat);
        let mut names: Vec<Name> = fight.iter().map(|fighter| fighter.name.clone()).collect();
        let fighters = fight.iter().map(|fighter| (fighter.team, fighter.template));
        let reserves = self.summonses.reserves(
            fighters,
            |team| teams[team as usize].len() as u32,
            members.len(),
            &format,
        );
        for reserve in &reserves {
            for _ in reserve.seats.clone() {
                let summons = self.summonses.get(reserve.class).1.spawn(world, &self.ruleset, true);
                members.push(Member::of(world, summons).in_team(reserve.team));
                names.push(reserve.name.clone());
            }
        }
        format.pace.summons = !reserves.is_empty();
        let mut bout = Bout::new(members, format, reserves);
        bout.names = names;
        bout.log = Some(Vec::new());
        bout.restart(Streams::new(seed, Purpose::Trial).dice(0));
        bout.open(seats.clone());
        bout.enter(seats.filter(|seat| is_new[seat.index()]), |_| true);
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

/// On each entity of a summons, which lasts as long as its bout does.
#[derive(Component)]
#[relationship(relationship_target = Summoned)]
struct SummonedTo(Entity);

#[derive(Component)]
#[relationship_target(relationship = SummonedTo, linked_spawn)]
struct Summoned(Vec<Entity>);

fn spawn_bout(world: &mut World, bout: Bout) -> Entity {
    let summonses = bout.members.iter().filter(|member| bout.is_summons(member.seat));
    let entities: Vec<Entity> =
        summonses.flat_map(|member| &member.holders).map(|holder| holder.location.entity).collect();
    let mut bout = world.spawn(bout);
    if !entities.is_empty() {
        bout.add_related::<SummonedTo>(&entities);
    }
    bout.id()
}
