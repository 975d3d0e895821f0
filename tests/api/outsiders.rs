//! Mechanics and a policy written outside the crate, which between them use each way into the engine.

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard::extend::*;

/// The standard rules, and all of these.
pub fn rules() -> Rules {
    let mut rules = Rules::standard();
    rules
        .component::<Aura>("aura")
        .link(|aura, linker| aura.stat = linker.stat("might"))
        .system(Phase::Turn, inspire);
    rules
        .component::<Daze>("daze")
        .transparent()
        .link(|_, linker| linker.can(Capability::STUN))
        .system(Phase::Effect, daze)
        .system(Phase::End, recover);
    rules.component::<Turtle>("turtle").system(Phase::Choose, withdraw);
    rules.component::<Roar>("roar").system(Phase::Provoke, roar);
    rules.component::<Timid>("timid").transparent().system(Phase::Turn, flinch);
    rules.component::<Bandage>("bandage").transparent().system(Phase::Choose, bind);
    rules
        .component::<Riposte>("riposte")
        .transparent()
        .system(Phase::Provoke, prepare)
        .system(Phase::Resume, riposte);
    rules.component::<Vendetta>("vendetta").state::<Foe>().system(Phase::Empower, avenge);
    rules.component::<Scout>("scout").system(Phase::Enter, scout);
    rules.component::<Bane>("bane").system(Phase::Empower, curse);
    rules.policy("bully", bully);
    rules
}

/// From its first turn on, its team has this much more might.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Aura {
    might: f64,
    #[serde(skip)]
    stat: Stat,
}

fn inspire(mut leaders: Rule<&Aura>) {
    leaders.on(Moment::TurnStart, |aura, fight| {
        for ally in fight.allies().collect::<Vec<_>>() {
            fight.set_bonuses(ally, [(aura.stat, aura.might)]);
        }
    });
}

/// A condition on which its blow costs the target its next turn.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Daze(Formula);

fn daze(mut brutes: Rule<&Daze>) {
    brutes.on(Moment::Harm, |daze, fight| {
        if let Some(target) = fight.other().filter(|&target| fight.is_enemy(target))
            && fight.holds(daze.0)
        {
            fight.set(target, Flag::Stunned, true);
        }
    });
}

fn recover(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::TurnEnd, |_, fight| fight.set(fight.me(), Flag::Stunned, false));
}

/// A condition on which it defends. It answers the choice without offering, as in the first release.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Turtle(Formula);

fn withdraw(mut turtles: Rule<&Turtle>) {
    turtles.on(Moment::Choice, |turtle, fight| {
        if fight.cause() == Cause::Turn && fight.holds(turtle.0) {
            fight.defend();
        }
    });
}

const ROAR: NamedMoment = NamedMoment("roar");

/// When hurt, it roars at those enemies who are timid.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub struct Roar(bool);

/// It takes this much damage from each roar.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub struct Timid(Formula);

fn roar(mut lions: Rule<&Roar>, mut timid: Others<&Timid>) {
    lions.on(Moment::Hurt, |roar, fight| {
        for enemy in fight.enemies().collect::<Vec<_>>() {
            if roar.0 && timid.any(fight, enemy, |_| true) {
                fight.announce(ROAR, enemy);
            }
        }
    });
}

fn flinch(mut timid: Rule<&Timid>) {
    timid.on_named(ROAR, |timid, fight| {
        let fright = fight.amount(timid.0);
        fight.hurt(fight.me(), fright);
    });
}

/// Below 3 health, it can spend a turn to heal this much.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Bandage(Formula);

fn bind(mut medics: Rule<&Bandage>) {
    medics.offer(
        |_, offers| {
            if offers.health(offers.me()) < 3.into() {
                offers.add(Offer::named("bandage"), ());
            }
        },
        |bandage, fight, (), _| {
            let healing = fight.amount(bandage.0);
            fight.heal(fight.me(), healing);
        },
    );
}

/// It answers a blow in an enemy's turn with this much damage.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Riposte(Formula);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Opening;

fn prepare(mut fencers: Rule<&Riposte>) {
    fencers.on(Moment::Hurt, |_, fight| {
        if fight.cause() == Cause::Turn && fight.other().is_some_and(|it| fight.is_enemy(it)) {
            fight.queue(Opening);
        }
    });
}

fn riposte(mut fencers: Rule<&Riposte>) {
    fencers.take_up(|riposte, fight, Opening| {
        let is_open = fight.other().is_some_and(|attacker| fight.is_standing(attacker));
        if is_open && fight.is_standing(fight.me()) && fight.swing(Attack::new("riposte", "cuts")) {
            let damage = fight.amount(riposte.0);
            fight.land(Some(damage));
        }
    });
}

/// Its blows do this much more to whoever it struck last.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Vendetta(i32);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Foe(Option<Seat>);

fn avenge(mut avengers: Rule<(&Vendetta, &mut Foe)>) {
    avengers.on(Moment::Harm, |(vendetta, foe), fight| {
        if std::mem::replace(&mut foe.0, fight.other()) == fight.other() {
            fight.set_damage(fight.damage() + vendetta.0.into());
        }
    });
}

/// It enters with this much more health for each enemy.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub struct Scout(i32);

pub fn scout(mut scouts: Rule<&Scout>) {
    scouts.on(Moment::Enter, |scout, fight| {
        let (me, more) = (fight.me(), scout.0 * fight.enemies().count() as i32);
        fight.heal_to(me, fight.health(me) + more.into());
    });
}

/// Its blows do double damage to whoever has this name.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub struct Bane(String);

pub fn curse(mut slayers: Rule<&Bane>) {
    slayers.on(Moment::Harm, |bane, fight| {
        if fight.other().is_some_and(|target| fight.who(target).name().as_str() == bane.0) {
            fight.scale_damage(Formula::constant(2.0));
        }
    });
}

/// Whatever can be done to whoever has the least health.
fn bully(fight: &mut Fight, moves: &[Move]) -> usize {
    let health = |at: &usize| moves[*at].target.map(|target| fight.health(target));
    (0..moves.len()).filter(|at| health(at).is_some()).min_by_key(health).unwrap_or(0)
}
