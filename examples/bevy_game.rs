//! A headless Bevy game that ships on the rules it was balanced with. You choose what Aude does, and
//! the game pays a bounty for each ogre that falls. The first also drops a wand.
//!
//! ```sh
//! cargo run --example bevy_game --features bevy
//! ```

use bevy_app::{App, AppExit, Startup, Update};
use bevy_ecs::prelude::*;
use tiltyard::events::Out;
use tiltyard::{Bout, BoutEvent, Catalog, Character, CombatStep, Health, TiltyardPlugin};
use tiltyard::{Loader, Rules};

/// What this game changes in the built-in `heroes-v-ogres`.
const HOUSE_RULES: &str = r#"
    turn_order = "listed"
    item.wand.actions = [{ name = "lightning", damage = "400 + 4d100", uses = 1 }]
"#;

/// The game's own components, on entities that are also tiltyard's fighters.
#[derive(Component)]
struct Player;

#[derive(Component)]
struct Bounty(u32);

#[derive(Resource, Default)]
struct Gold(u32);

fn main() -> tiltyard::Result<()> {
    let rules =
        Loader::new(&Rules::standard()).open("heroes-v-ogres")?.text("house.toml", HOUSE_RULES)?;
    let mut app = App::new();
    app.add_plugins(TiltyardPlugin::new(rules.catalog()?)?)
        .init_resource::<Gold>()
        .add_systems(Startup, muster)
        .add_systems(Update, (narrate, loot, choose, finish).chain().after(CombatStep));
    while app.should_exit().is_none() {
        app.update();
    }

    let world = app.world_mut();
    let gold = world.resource::<Gold>().0;
    println!("\nThe party has {gold} gold.");
    let mut ogres = world.query::<(&Health, &Bounty)>();
    let fallen = ogres.iter(world).filter(|(health, _)| health.is_out());
    assert_eq!(gold, fallen.map(|(_, bounty)| bounty.0).sum::<u32>());
    Ok(())
}

fn muster(world: &mut World) -> Result {
    world.resource_scope(|world, mut catalog: Mut<Catalog>| {
        let (mut heroes, mut ogres) = (Vec::new(), Vec::new());
        for name in ["Aude", "Bors", "Cai"] {
            let hero = catalog.spawn(world, &Character::new(name, "hero"))?;
            heroes.push(world.entity_mut(hero).insert(Name::new(name)).id());
        }
        for (name, bounty) in [("Grub", 30), ("Maw", 50), ("Snag", 20)] {
            let ogre = catalog.spawn(world, &Character::new(name, "ogre"))?;
            ogres.push(world.entity_mut(ogre).insert((Name::new(name), Bounty(bounty))).id());
        }
        let (player, seed) = (world.entity_mut(heroes[0]).insert(Player).id(), 7);
        let bout = catalog.battle(world, &[&heroes, &ogres], seed)?;
        world.get_mut::<Bout>(bout).ok_or("the bout is gone")?.hand_over(player);
        Ok(())
    })
}

fn narrate(mut events: MessageReader<BoutEvent>) {
    events.read().for_each(|message| print!("{}", message.event));
}

fn loot(
    mut events: MessageReader<BoutEvent>,
    bounties: Query<&Bounty>,
    player: Single<Entity, With<Player>>,
    mut gold: ResMut<Gold>,
    mut commands: Commands,
) {
    for out in events.read().filter_map(|event| event.get::<Out>()) {
        let Ok(Bounty(bounty)) = bounties.get(out.name.entity()) else { continue };
        if gold.0 == 0 {
            println!("  Aude picks up a wand");
            let player = *player;
            commands.queue(move |world: &mut World| {
                world.resource_scope(|world, mut catalog: Mut<Catalog>| {
                    catalog.give(world, player, "wand").map(drop)
                })
            });
        }
        println!("  +{bounty} gold");
        gold.0 += bounty;
    }
}

/// A game with a window would show a menu here, and leave the bout waiting until it is clicked.
fn choose(mut bouts: Query<&mut Bout>, fighters: Query<(&Name, &Health)>) -> Result {
    for mut bout in &mut bouts {
        let Some((chooser, moves)) = bout.decision() else { continue };
        println!("What does {} do?", fighters.get(chooser)?.0);
        for (number, option) in (1..).zip(moves) {
            print!("  {number}. {}", option.action);
            if let Some(target) = option.target.and_then(|seat| bout.fighter(seat)) {
                let (name, health) = fighters.get(target)?;
                print!(" on {name} ({} HP)", health.current());
            }
            println!();
        }
        // An empty line, or the end of the input, takes the first.
        let line = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
        let number = if line.trim().is_empty() { Ok(1) } else { line.trim().parse() };
        match number {
            Ok(number) if (1..=moves.len()).contains(&number) => bout.choose(number - 1)?,
            _ => println!("Type one of those numbers."),
        }
    }
    Ok(())
}

fn finish(bouts: Query<(Entity, &Bout), Changed<Bout>>, mut commands: Commands) -> Result {
    for (entity, bout) in bouts.iter().filter(|(_, bout)| bout.is_over()) {
        bout.fault().map_or(Ok(()), Err)?;
        commands.entity(entity).despawn();
        commands.write_message(AppExit::Success);
    }
    Ok(())
}
