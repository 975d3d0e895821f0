//! What an app may do to the fighters and the catalog in its own world.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::World;
use tiltyard::events::Out;
use tiltyard::prelude::*;
use tiltyard::{Bout, Catalog, Combat, Fireballs, Hidden};

fn catalog() -> Catalog {
    Loader::new(&Rules::standard()).catalog().unwrap()
}

fn fighter(name: &str) -> Character {
    Character::new(name, "").with("health", 5)
}

#[test]
fn a_fighter_that_the_app_kills_falls_like_any_other() {
    let (mut world, mut catalog) = (World::new(), catalog());
    catalog.install(&mut world).unwrap();
    let [victim, witness] = [fighter("Victim").with("revive", 1), fighter("Witness")]
        .map(|character| catalog.spawn(&mut world, &character).unwrap());
    let bout = catalog.duel(&mut world, victim, witness, 0).unwrap();
    (0..5).for_each(|_| world.run_schedule(Combat));

    for health_after in [5, 0] {
        world.get_mut::<Health>(victim).unwrap().set(0);
        world.run_schedule(Combat);
        assert_eq!(world.get::<Health>(victim).unwrap().current(), Amount::from(health_after));
    }
    let mut bout = world.get_mut::<Bout>(bout).unwrap();
    assert_eq!(bout.winners().collect::<Vec<_>>(), [witness]);
    assert_eq!(bout.take_events().iter().filter_map(|event| event.get::<Out>()).count(), 1);
}

#[test]
fn a_world_has_one_catalog_at_a_time() {
    let (mut world, mut old, mut new) = (World::new(), catalog(), catalog());
    old.install(&mut world).unwrap();
    let veteran = old.spawn(&mut world, &fighter("Veteran").with("melee", "health - 1")).unwrap();
    let recruit = new.spawn(&mut world, &fighter("Recruit")).unwrap();
    let refusal = |result: tiltyard::Result<_>| result.map(drop).unwrap_err().to_string();
    assert!(refusal(new.duel(&mut world, recruit, recruit, 0)).contains("`Catalog::install`"));
    assert!(refusal(old.duel(&mut world, veteran, recruit, 0)).contains("through this catalog"));

    let bout = old.duel(&mut world, veteran, veteran, 0).unwrap();
    (0..4).for_each(|_| world.run_schedule(Combat));
    assert_eq!(world.get::<Health>(veteran).unwrap().current(), Amount::from(1));

    assert!(new.install(&mut world).unwrap_err().to_string().contains("despawn them first"));
    world.despawn(bout);
    new.install(&mut world).unwrap();
    new.duel(&mut world, recruit, recruit, 0).unwrap();
}

#[test]
fn a_stat_that_the_enemy_lacks_is_an_error_and_not_0() {
    let mut yard = Yard::new(catalog()).unwrap();
    let lancer = yard.spawn(fighter("Lancer").with("melee", "9 - target.armour")).unwrap();
    let peasant = yard.spawn(fighter("Peasant")).unwrap();
    let message = yard.attack(lancer, peasant).unwrap_err().to_string();
    assert!(message.contains("`Peasant` has no stat `armour`"), "{message}");
}

#[test]
fn a_disabled_fighter_fights_on() {
    let (mut world, mut catalog) = (World::new(), catalog());
    catalog.install(&mut world).unwrap();
    let [ghost, rival] = [("Ghost", 2), ("Rival", 1)].map(|(name, melee)| {
        catalog.spawn(&mut world, &fighter(name).with("melee", melee)).unwrap()
    });
    let bout = catalog.duel(&mut world, ghost, rival, 0).unwrap();
    world.run_schedule(Combat);
    world.entity_mut(ghost).insert(Disabled);
    (0..20).for_each(|_| world.run_schedule(Combat));
    assert_eq!(world.get::<Bout>(bout).unwrap().winners().collect::<Vec<_>>(), [ghost]);
    assert_eq!(world.get::<Health>(ghost).unwrap().current(), Amount::from(3));
}

#[test]
fn components_are_read_and_written_between_steps() {
    let (mut world, mut catalog) = (World::new(), catalog());
    catalog.install(&mut world).unwrap();
    let mage = fighter("Mage").with("fireballs", 0).with("fireball_damage", 1);
    let [mage, rogue] = [mage, fighter("Rogue")].map(|it| catalog.spawn(&mut world, &it).unwrap());
    catalog.duel(&mut world, mage, rogue, 0).unwrap();
    let go_on = |world: &mut World| {
        (0..8).for_each(|_| world.run_schedule(Combat));
        let left = world.get::<Fireballs>(mage).unwrap().left();
        (left, world.get::<Hidden>(rogue).unwrap().0, world.get::<Health>(rogue).unwrap().current())
    };
    assert_eq!(go_on(&mut world), (0, false, Amount::from(5)));

    world.get_mut::<Fireballs>(mage).unwrap().set(2);
    world.get_mut::<Hidden>(rogue).unwrap().0 = true;
    assert_eq!(go_on(&mut world), (0, false, Amount::from(3)));
}

#[test]
fn a_fighter_can_enter_wounded() {
    let (mut world, mut catalog) = (World::new(), catalog());
    catalog.install(&mut world).unwrap();
    let bomber = fighter("Bomber").with("actions", "[{ uses = 1, damage = 2 }]");
    let [bomber, post] =
        [bomber, fighter("Post")].map(|it| catalog.spawn(&mut world, &it).unwrap());
    world.get_mut::<Health>(bomber).unwrap().set(3);
    catalog.duel(&mut world, bomber, post, 0).unwrap();
    (0..20).for_each(|_| world.run_schedule(Combat));
    let ends = |fighter| world.get(fighter).map(|it: &Health| [it.current().get(), it.max().get()]);
    assert_eq!([bomber, post].map(ends), [Some([3.0, 5.0]); 2]);
}

#[test]
fn a_fighter_is_in_one_open_bout_at_a_time() {
    let (mut world, mut catalog) = (World::new(), catalog());
    catalog.install(&mut world).unwrap();
    let [a, b, c] = ["A", "B", "C"].map(|name| catalog.spawn(&mut world, &fighter(name)).unwrap());
    let first = catalog.duel(&mut world, a, b, 0).unwrap();
    let error = catalog.duel(&mut world, c, a, 0).unwrap_err().to_string();
    assert!(error.contains("`A` is still in the bout"), "{error}");
    world.despawn(first);
    catalog.duel(&mut world, c, a, 0).unwrap();
}

#[test]
fn a_query_finds_a_summons_only_once_it_has_come() {
    let loader =
        Loader::new(&Rules::standard()).text("imps.toml", "class.imp = { health = 3, melee = 1 }");
    let (mut world, mut catalog) = (World::new(), loader.unwrap().catalog().unwrap());
    catalog.install(&mut world).unwrap();
    let witch =
        fighter("Witch").with("actions", "[{ target = 'self', uses = 1, summon = ['imp'] }]");
    let [witch, post] = [witch, fighter("Post")].map(|it| catalog.spawn(&mut world, &it).unwrap());
    let bout = catalog.duel(&mut world, witch, post, 0).unwrap();
    assert_eq!(world.query::<&Health>().iter(&world).count(), 2);
    (0..60).for_each(|_| world.run_schedule(Combat));
    assert_eq!(world.query::<&Health>().iter(&world).count(), 3);
    assert!(world.get::<Health>(post).unwrap().is_out());
    world.despawn(bout);
    let mut all = world.query_filtered::<&Health, bevy_ecs::query::Allow<Disabled>>();
    assert_eq!(all.iter(&world).count(), 2);
}

#[test]
fn a_characters_key_can_be_a_path() {
    let mut yard = Yard::new(catalog()).unwrap();
    let brute =
        fighter("Brute").with("stats.might", 2).with("stats.size", 1).with("melee", "might + size");
    let [brute, post] = [brute, fighter("Post")].map(|it| yard.spawn(it).unwrap());
    yard.attack(brute, post).unwrap();
    assert_eq!(yard.get::<Health>(post).unwrap().current(), Amount::from(2));
}
