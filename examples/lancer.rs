//! A new class with an attack of its own, in a knockout of 100,000 beside the built-in classes.
//!
//! ```sh
//! cargo run --example lancer
//! ```

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard::extend::*;
use tiltyard::{Character, Loader, TournamentFormat, Yard};

/// The damage of a charge. The turn after each one goes on wheeling about.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Charge(Formula);

/// Whether the rider has gone past the enemy.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Overshot(bool);

const CHARGE: Attack = Attack::new("charge", "charges");

fn ride(mut riders: Rule<(&Charge, &mut Overshot)>) {
    riders.on(Moment::Choice, |(charge, overshot), fight| {
        if overshot.0 {
            fight.spend_turn();
            fight.log(|fight| Wheeled { name: fight.who(fight.me()) });
        } else {
            fight.strike(CHARGE, charge.0);
        }
        overshot.0 = !overshot.0;
    });
}

#[derive(Serialize)]
struct Wheeled {
    name: Who,
}

impl Narrate for Wheeled {
    const TYPE: &'static str = "wheel";

    fn narrate(&self, _: Voice) -> String {
        format!("{} about", self.name.does("wheel", "wheels"))
    }
}

/// The mechanic is Rust, but the class is still data.
const LANCER: &str = r#"
    [class.lancer]
    health = "level * 11"
    charge = "4 * speed + level"
"#;

fn main() -> tiltyard::Result<()> {
    let mut rules = Rules::standard();
    rules.component::<Charge>("charge").state::<Overshot>().system(Phase::Choose, ride);
    let loader = Loader::new(&rules).text("lancer.toml", LANCER)?;

    // One duel, to see that it works: two charges of 24 fell a fighter with 48 health.
    let mut yard = Yard::new(loader.catalog()?)?;
    let lancer = yard.spawn(Character::new("Aude", "lancer").stat("level", 4).stat("speed", 5))?;
    let rival = Character::new("Bors", "fighter").stat("level", 4).stat("strength", 3);
    let rival = yard.spawn(rival)?;
    let duel = yard.duel(lancer, rival)?;
    println!("{duel}");
    assert_eq!(duel.winner, Some(lancer));
    assert_eq!(duel.events.iter().filter(|event| event.get::<Wheeled>().is_some()).count(), 1);

    // And a great many, to see whether it is fair.
    let classes = ["fighter", "thief", "wizard", "lancer"];
    let roster = loader.random_roster(100_000, &classes, 1)?;
    let result = roster.tournament().format(TournamentFormat::Knockout).top(usize::MAX).run()?;
    println!("Share of {} duels won:", result.bouts);
    for class in classes {
        let of_class = result.standings.iter().filter(|one| one.class == Some(class.into()));
        let share = of_class.map(|one| f64::from(one.wins)).sum::<f64>() / result.bouts as f64;
        println!("{class:>9} {:5.1}%", 100.0 * share);
        assert!(class != "lancer" || (0.2..0.3).contains(&share), "a fair share is a quarter");
    }
    Ok(())
}
