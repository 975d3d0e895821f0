//! Fights in a Bevy app, through the plugin.

use bevy_app::{App, FixedUpdate, Update};
use bevy_ecs::prelude::*;
use tiltyard::prelude::*;
use tiltyard::{Bout, BoutEvent, Catalog, CombatStep, TiltyardPlugin};

fn plugin() -> TiltyardPlugin {
    TiltyardPlugin::new(Loader::new(&Rules::standard()).catalog().unwrap()).unwrap()
}

/// A duel of three blows, all on the second fighter. Returns the bout and the fighters.
fn duel(app: &mut App) -> (Entity, [Entity; 2]) {
    app.world_mut().resource_scope(|world, mut catalog: Mut<Catalog>| {
        let fighter = |name| Character::new(name, "").with("health", 3);
        let [a, b] = [fighter("A").with("melee", 1), fighter("B")]
            .map(|character| catalog.spawn(world, &character).unwrap());
        (catalog.duel(world, a, b, 0).unwrap(), [a, b])
    })
}

#[derive(Resource, Default)]
struct Seen(Vec<(Entity, String)>);

/// An app with a system that notes what it sees after each step.
fn watched<M>(watch: impl IntoSystem<(), (), M>) -> App {
    let mut app = App::new();
    app.add_plugins(plugin()).init_resource::<Seen>();
    app.add_systems(Update, IntoSystem::into_system(watch).after(CombatStep));
    app
}

fn seen_in(app: &mut App, frames: u32) -> Vec<(Entity, String)> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Seen>().0)
}

#[test]
fn events_arrive_as_messages_in_order_and_name_their_bout() {
    let mut app = watched(|mut events: MessageReader<BoutEvent>, mut seen: ResMut<Seen>| {
        let told = events.read().filter(|event| event.kind() != "round");
        seen.0.extend(told.map(|event| (event.bout, event.kind().into())));
    });
    let bouts = [duel(&mut app).0, duel(&mut app).0];
    let seen = seen_in(&mut app, 30);
    for bout in bouts {
        let kinds: Vec<_> = seen.iter().filter(|it| it.0 == bout).map(|it| &it.1).collect();
        assert_eq!(kinds, ["blow", "blow", "blow", "out", "fight_ended"]);
    }
}

#[test]
fn health_is_changed_when_the_engine_writes_it_and_only_then() {
    let mut app =
        watched(|changed: Query<(Entity, &Health), Changed<Health>>, mut seen: ResMut<Seen>| {
            seen.0.extend(
                changed.iter().map(|(entity, health)| (entity, health.current().to_string())),
            );
        });
    let (_, [a, b]) = duel(&mut app);
    let seen = seen_in(&mut app, 30);
    let of = |fighter| seen.iter().filter(move |it| it.0 == fighter).map(|it| &it.1);
    assert_eq!(of(a).collect::<Vec<_>>(), ["3"]);
    assert_eq!(of(b).collect::<Vec<_>>(), ["3", "2", "1", "0"]);
}

#[test]
fn a_bout_is_changed_by_each_step_and_not_while_it_waits_or_is_over() {
    let mut app =
        watched(|changed: Query<(Entity, &Bout), Changed<Bout>>, mut seen: ResMut<Seen>| {
            for (entity, bout) in &changed {
                let state = if bout.decision().is_some() { "waiting" } else { "open" };
                seen.0.push((entity, if bout.is_over() { "over" } else { state }.into()));
            }
        });
    let (bout, [a, _]) = duel(&mut app);
    app.world_mut().get_mut::<Bout>(bout).unwrap().hand_over(a);
    for last in ["waiting", "waiting", "waiting", "over"] {
        let seen = seen_in(&mut app, 20);
        let (end, before) = seen.split_last().unwrap();
        assert!(end.1 == last && !before.is_empty(), "{seen:?}");
        assert!(before.iter().all(|it| it.1 == "open"), "{seen:?}");
        let answer = app.world_mut().get_mut::<Bout>(bout).unwrap().choose(0);
        assert_eq!(answer.is_ok(), last == "waiting");
    }
}

#[test]
fn the_step_can_be_put_in_another_schedule() {
    let mut app = App::new();
    app.add_plugins(plugin().in_schedule(FixedUpdate));
    let (bout, _) = duel(&mut app);
    (0..30).for_each(|_| app.update());
    assert!(!app.world().get::<Bout>(bout).unwrap().is_over());
    (0..30).for_each(|_| app.world_mut().run_schedule(FixedUpdate));
    assert!(app.world().get::<Bout>(bout).unwrap().is_over());
}

#[cfg(feature = "reflect")]
#[test]
fn an_inspector_can_change_health() {
    use bevy_reflect::GetPath;

    let mut app = App::new();
    app.add_plugins(plugin());
    let (bout, [a, b]) = duel(&mut app);
    (0..3).for_each(|_| app.update());

    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component =
        |name| registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
    for name in ["Combatant", "Hidden", "Inventory", "Stats"] {
        assert!(component(name).contains(app.world().entity(a)), "{name}");
    }
    let mut health = component("Health").reflect_mut(app.world_mut().entity_mut(a)).unwrap();
    *health.path_mut::<Amount>("current").unwrap() = Amount::ZERO;
    (0..3).for_each(|_| app.update());
    assert!(app.world().get::<Bout>(bout).unwrap().winners().eq([b]));
}
