//! A headless Bevy game that ships on the rules it was balanced with. It runs tiltyard's schedule
//! in its own world, one step a frame, and pays a bounty for each ogre that falls.
//!
//! ```sh
//! cargo run --example bevy_game
//! ```

use bevy_app::{App, AppExit, Update};
use bevy_ecs::prelude::*;
use tiltyard::events::Out;
use tiltyard::{Bout, Character, Combat, Health, Loader, Rules};

/// The game's own component, on entities that are also tiltyard's fighters.
#[derive(Component)]
struct Bounty(u32);

#[derive(Resource, Default)]
struct Gold(u32);

/// Installs the rules of the built-in `heroes-v-ogres`, and opens a battle.
fn muster(world: &mut World) -> tiltyard::Result<()> {
    let mut catalog = Loader::new(&Rules::standard()).open("heroes-v-ogres")?.catalog()?;
    catalog.install(world)?;

    let (mut heroes, mut ogres) = (Vec::new(), Vec::new());
    for name in ["Aude", "Bors", "Cai"] {
        heroes.push(catalog.spawn(world, &Character::new(name, "hero"))?);
    }
    for (name, bounty) in [("Grub", 30), ("Maw", 50)] {
        let ogre = catalog.spawn(world, &Character::new(name, "ogre"))?;
        ogres.push(world.entity_mut(ogre).insert(Bounty(bounty)).id());
    }
    let seed = 7;
    catalog.battle(world, &[&heroes, &ogres], seed)?;
    Ok(())
}

/// Resolves one step in every open bout. A game with animations would wait for them here.
fn step(world: &mut World) {
    world.run_schedule(Combat);
}

fn watch(mut bouts: Query<&mut Bout>, bounties: Query<&Bounty>, mut gold: ResMut<Gold>) {
    for mut bout in &mut bouts {
        for event in bout.take_events() {
            print!("{event}");
            if let Some(out) = event.get::<Out>()
                && let Ok(Bounty(bounty)) = bounties.get(out.name.entity())
            {
                println!("  +{bounty} gold");
                gold.0 += bounty;
            }
        }
    }
}

fn finish(bouts: Query<(Entity, &Bout)>, mut commands: Commands) -> Result {
    for (entity, bout) in bouts.iter().filter(|(_, bout)| bout.is_over()) {
        bout.fault().map_or(Ok(()), Err)?;
        commands.entity(entity).despawn();
        commands.write_message(AppExit::Success);
    }
    Ok(())
}

fn main() -> tiltyard::Result<()> {
    let mut app = App::new();
    app.init_resource::<Gold>().add_systems(Update, (step, watch, finish).chain());
    muster(app.world_mut())?;
    while app.should_exit().is_none() {
        app.update();
    }

    let world = app.world_mut();
    let gold = world.resource::<Gold>().0;
    println!("\nThe party has {gold} gold.");
    let mut ogres = world.query::<(&Health, &Bounty)>();
    let fallen = ogres.iter(world).filter(|(health, _)| health.is_out());
    assert_eq!(gold, fallen.map(|(_, bounty)| bounty.0).sum::<u32>());
    assert!(gold > 0, "with this seed an ogre falls");
    Ok(())
}
