//! Loaded rules for a world that someone else owns.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::listing::Listing;
use super::loader::entry;
use super::needs::{self, Participant};
use super::summons::Summonses;
use super::{Character, Loader, Mode, compile};
use crate::base::{Error, Name, Result};
use crate::compile::{Linker, Template};
use crate::dice::{Purpose, Streams};
use crate::engine::{
    self, Bout, Format, Inventory, Member, Pace, Policy, Ruleset, Seat, TurnOrder,
};
use crate::formula::Stat;
use crate::input::document::Node;
use crate::narration::Voice;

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

/// On a fighter: the last bout that was opened with it.
#[derive(Component)]
struct LastBout(Entity);

impl Loader {
    /// Checks the definitions that have been read, and makes a catalog of them.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut linker = self.linker_for(None);
        let format = self.format(&mut linker, Mode::Battle);
        linker.problems.check()?;
        static CATALOGS: AtomicU64 = AtomicU64::new(0);
        let id = CatalogId(CATALOGS.fetch_add(1, Ordering::Relaxed));
        let (ruleset, summonses) = (linker.whole_ruleset(), Summonses::default());
        Ok(Catalog { loader: self.clone(), linker, ruleset, summonses, format, id })
    }
}

impl Catalog {
    /// Adds the [`Combat`](crate::Combat) schedule, with every rule, to a world. With the feature
    /// `reflect`, it also registers the core components' types. Nothing else in the world is touched.
    ///
    /// A world has one catalog at a time. To replace it, despawn its bouts, install the new one and
    /// spawn the fighters again.
    pub fn install(&self, world: &mut World) -> Result<()> {
        if !self.is_installed(world) && world.query::<&Bout>().iter(world).next().is_some() {
            return Err(Error::new("this world has bouts of another catalog: despawn them first"));
        }
        engine::install(world, &self.ruleset)?;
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
        let at = entry(listed, &Node::typed("<id>", id), "character")?;
        self.spawn_node(world, &listed[at].clone())
    }

    fn spawn_node(&mut self, world: &mut World, node: &Node) -> Result<Entity> {
        let listing =
            Listing::read(&mut self.linker, &self.loader.top, node, (u32::MAX, "copies"), false);
        if let Some(Listing { name, template, .. }) = &listing {
            self.check(name, template, node);
        }
        self.linker.problems.check()?;
        let Listing { name, template, .. } =
            listing.ok_or_else(|| Error::new("this is no character"))?;
        self.publish(world)?;
        let entity = engine::spawn_fighter(world, &template, &self.ruleset);
        world.entity_mut(entity).insert(Recruit { name, template, catalog: self.id });

        Ok(entity)
    }

    /// Reports whatever would stop a fighter, or one that it can summon, from fighting in an app.
    fn check(&mut self, name: &Name, template: &Template, node: &Node) {
        needs::check_fight(&mut self.linker, &[Participant { name, template, team: 0 }]);
        self.summonses.add(&mut self.linker, &self.loader.top, name, template);
        let summoned = self.summonses.all().filter(|_| !template.demands.summonses.is_empty());
        let mut fighters = summoned.map(|summons| &summons.1).chain([template]);
        if fighters.any(|one| matches!(one.sheet.policy, Policy::Best | Policy::Lookahead(_))) {
            let problem =
                node.span.error("`best` and `lookahead` need a whole scenario to plan in");
            let hint = "give it another `policy`, or make its choices with `Bout::hand_over`";
            self.linker.problems.add(problem.hint(hint));
        }
    }

    /// Passes on to the world's rules what has been compiled since the last call.
    fn publish(&mut self, world: &mut World) -> Result<()> {
        if self.linker.rulebook.size() != self.ruleset.rulebook.size() {
            self.ruleset.rulebook = self.linker.sealed_rulebook();
        }
        if self.is_installed(world) { engine::update(world, &self.ruleset) } else { Ok(()) }
    }

    /// Spawns one of the files' `[item.NAME]`s, and puts it in a fighter's [`Inventory`]. To take it
    /// away again, despawn it.
    ///
    /// The item enters in the fighter's next step, in this bout or a later one: its `stats` are added
    /// and its counts are filled. Taking it undoes those `stats`, and any bonus that it gives. Neither
    /// changes what has been worked out from the stats already, such as health. A decision that the
    /// bout is waiting for is offered again.
    pub fn give(&mut self, world: &mut World, fighter: Entity, item: &str) -> Result<Entity> {
        self.check_installed(world)?;
        let Recruit { name, template, .. } = self.recruit(world, fighter)?;
        let (name, mut template) = (name.clone(), template.clone());
        if world.get(fighter).is_none_or(|it: &Inventory| it.items().len() >= compile::MOST_ITEMS) {
            return Err(Error::new(format!(
                "`{name}` has no `Inventory`, or has the limit of 1,000 items in it"
            )));
        }
        let (summonses, node) = (template.demands.summonses.len(), Node::typed("<item>", item));
        let compiled = compile::extra_item(&mut self.linker, &node, &mut template);
        self.check(&name, &template, &node);
        self.linker.problems.check()?;
        let (item, grants) = compiled.ok_or_else(|| Error::new("this is no item"))?;

        let mut bouts = world.query::<&Bout>();
        for bout in bouts.iter(world).filter(|bout| !bout.is_over()) {
            if bout.seats_of(fighter).next().is_none() {
                continue;
            }
            if template.demands.summonses.len() > summonses {
                return Err(Error::new(format!(
                    "`{}` summons, and an open bout has no seats for that: give it between bouts",
                    item.name
                )));
            }
            let participant = |member: &Member| {
                let Recruit { name, template: own, .. } = world.get(member.entity)?;
                let template = if member.entity == fighter { &template } else { own };
                Some(Participant { name, template, team: member.team })
            };
            self.check_needs(&bout.members.iter().filter_map(participant).collect::<Vec<_>>())?;
        }
        self.publish(world)?;
        world.entity_mut(fighter).insert(Recruit { name, template, catalog: self.id });
        Ok(engine::give_item(world, fighter, &item, grants))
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
        let pace = Pace { order: TurnOrder::Listed, ..self.format.pace };
        let format = Format { voice: Voice::Duel, pace, ..self.format };
        self.fight(world, &[&[first], &[second]], format, seed)
    }

    /// Spawns the [`Bout`] of a battle among `teams`, with the files' `turn_order`. A fighter can
    /// be in only one open bout at a time.
    pub fn battle(&self, world: &mut World, teams: &[&[Entity]], seed: u64) -> Result<Entity> {
        let mut seen = bevy_ecs::entity::EntityHashSet::new();
        if let Some(twice) = teams.iter().copied().flatten().find(|&&fighter| !seen.insert(fighter))
        {
            return Err(Error::new(format!("the fighter {twice} is in this battle twice")));
        }
        self.fight(world, teams, self.format, seed)
    }

    /// Spawns a bout that only works out the starting values of a fighter, or of its new item.
    pub(crate) fn muster(&self, world: &mut World, fighter: Entity, seed: u64) -> Result<Entity> {
        let bout = self.bout(world, &[&[fighter]], self.format, seed)?;
        Ok(engine::spawn_bout(world, bout, |bout| {
            bout.gather([Seat(0)]);
            enter(bout);
        }))
    }

    fn fight(
        &self,
        world: &mut World,
        teams: &[&[Entity]],
        format: Format,
        seed: u64,
    ) -> Result<Entity> {
        let fighters = teams.concat();
        fighters.iter().try_for_each(|&fighter| self.check_free(world, fighter))?;
        let bout = self.bout(world, teams, format, seed)?;
        let bout = engine::spawn_bout(world, bout, |bout| {
            bout.open((0..fighters.len() as u32).map(Seat));
            enter(bout);
        });
        fighters.iter().for_each(|&fighter| _ = world.entity_mut(fighter).insert(LastBout(bout)));
        Ok(bout)
    }

    /// Each of two bouts would write over what the other did to a fighter.
    fn check_free(&self, world: &World, fighter: Entity) -> Result<()> {
        let last = world.get(fighter).and_then(|last: &LastBout| world.get_entity(last.0).ok());
        let is_open = |it: &EntityRef| {
            !it.contains::<Disabled>() && it.get().is_some_and(|it: &Bout| !it.is_over())
        };
        let Some(bout) = last.filter(is_open).map(|bout| bout.id()) else { return Ok(()) };
        let name = &self.recruit(world, fighter)?.name;
        Err(Error::new(format!(
            "`{name}` is still in the bout {bout}: finish or despawn that first"
        )))
    }

    fn bout(
        &self,
        world: &mut World,
        teams: &[&[Entity]],
        mut format: Format,
        seed: u64,
    ) -> Result<Bout> {
        self.check_installed(world)?;

        let (mut members, mut fight) = (Vec::<Member>::new(), Vec::new());
        // Each has a kind of its own, since the app can change any of them.
        let member = |seat, team, entity, template: &Template| Member {
            entity,
            policy: template.sheet.policy,
            ..Member::new(seat, team)
        };
        for (team, fighters) in (0..).zip(teams) {
            for &entity in *fighters {
                let Recruit { name, template, .. } = self.recruit(world, entity)?;
                members.push(member(members.len(), team, entity, template));
                fight.push(Participant { name, template, team });
            }
        }
        self.check_needs(&fight)?;
        if let [first, second] = &mut members[..]
            && first.entity == second.entity
        {
            (first.twin, second.twin) = (Some(Seat(1)), Some(Seat(0)));
        }
        let mut names: Vec<Name> = fight.iter().map(|fighter| fighter.name.clone()).collect();
        let fighters = fight.iter().map(|fighter| (fighter.team, fighter.template));
        let size = |team: u32| teams[team as usize].len() as u32;
        let reserves = self.summonses.reserves(fighters, size, members.len(), &format);
        for reserve in &reserves {
            for _ in reserve.seats.clone() {
                let template = &self.summonses.get(reserve.class).1;
                let summons = engine::spawn_fighter(world, template, &self.ruleset);
                members.push(member(members.len(), reserve.team, summons, template));
                names.push(reserve.name.clone());
            }
        }
        format.pace.summons = !reserves.is_empty();
        let mut bout = Bout::new(members, format, reserves);
        bout.record.names = names;
        bout.restart(Streams::new(seed, Purpose::Trial).dice(0));

        Ok(bout)
    }

    fn check_installed(&self, world: &World) -> Result<()> {
        let message = "this world does not have the catalog's rules: call `Catalog::install` first";
        if self.is_installed(world) { Ok(()) } else { Err(Error::new(message)) }
    }

    /// Checks that those in a fight have every stat that they will read of each other.
    fn check_needs(&self, fight: &[Participant]) -> Result<()> {
        match needs::unmet(&self.linker.rulebook, fight).first() {
            Some(&(need, owner, lacker)) => {
                Err(needs::lacking(&self.linker, need, &fight[owner], &fight[lacker]).into())
            }
            None => Ok(()),
        }
    }

    fn recruit<'w>(&self, world: &'w World, entity: Entity) -> Result<&'w Recruit> {
        let stranger =
            || format!("the entity {entity} is no fighter: spawn fighters through this catalog");
        let recruit = world.get::<Recruit>(entity).filter(|recruit| recruit.catalog == self.id);
        recruit.ok_or_else(|| Error::new(stranger()))
    }
}

/// Has each fighter in a bout's lineup enter, unless it has been in a bout before.
fn enter(bout: &mut Bout) {
    let mut newcomers = bout.position.lineup.clone();
    newcomers.retain(|seat| !bout.members[seat.index()].health.has_entered());
    bout.enter(newcomers.into_iter(), |_| true);
}
