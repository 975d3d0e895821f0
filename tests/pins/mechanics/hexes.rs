//! A section of definitions, and state that one fighter puts on another.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard::extend::*;

pub fn register(rules: &mut Rules) {
    rules
        .section::<Hex>()
        .section::<Knack>()
        .component::<Hexable>("hexable")
        .fighters_only()
        .state::<Hexed>()
        .system(Phase::Turn, suffer);
    rules.component::<Hexer>("hexer").system(Phase::Effect, lay);
    rules.component::<Trained>("trained").system(Phase::Empower, apply_knack);
}

/// Damage at the start of each of its victim's turns.
#[derive(Deserialize, JsonSchema)]
struct Hex {
    #[schemars(with = "Option<String>")]
    name: Label,
    damage: Formula,
    #[serde(skip)]
    source: Traits,
    #[serde(skip)]
    stacks: Stat,
}

impl Definition for Hex {
    const SECTION: &'static str = "hex";
    const OFFERS: &'static [&'static str] = &["hex"];
    const SCOPE: Option<Scope> = Some(Scope::STATUS);

    fn link(&mut self, name: &str, linker: &mut Linker) {
        self.source = linker.source_traits();
        self.stacks = linker.stat(&format!("hex.{name}"));
    }
}

/// Whether hexes take hold of it.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Hexable(bool);

/// The hex's place in its section, who laid it, and that one's numbers at the time.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Hexed(Option<(usize, Seat, Imprint)>);

/// Its blows lay the hex at this place in the section.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Hexer(usize);

fn lay(
    mut hexers: Rule<&Hexer>,
    mut victims: Query<(&Hexable, &mut Hexed)>,
    hexes: Res<Definitions<Hex>>,
) {
    hexers.on(Moment::Harm, |hexer, fight| {
        let (Some(victim), Some(hex)) = (fight.other(), hexes.get(hexer.0)) else { return };
        let entity: Entity = fight.entity(victim);
        if let Ok((Hexable(true), mut hexed)) = victims.get_mut(entity) {
            hexed.0 = Some((hexer.0, fight.me(), fight.imprint(&hex.source)));
            let stacks = fight.stat(victim, hex.stacks);
            fight.set_stat(victim, hex.stacks, (stacks + 1.0).min(2.0));
        }
    });
}

fn suffer(mut victims: Rule<&Hexed>, hexes: Res<Definitions<Hex>>) {
    victims.on(Moment::TurnStart, |hexed, fight| {
        let Some((index, hexer, source)) = &hexed.0 else { return };
        let (me, hex) = (fight.me(), &hexes[*index]);
        let stacks = fight.stat(me, hex.stacks) as u32;
        let value = fight.eval_borne(hex.damage, me, stacks, source);
        let damage = fight.round(value, hex.damage);
        fight.credit(*hexer, hex.name);
        fight.hurt(me, damage);
        fight.log(|fight| Suffered { name: fight.who(me), hex: fight.name(hex.name), damage });
    });
}

#[derive(Serialize)]
struct Suffered {
    name: Who,
    hex: Name,
    damage: Amount,
}

impl Narrate for Suffered {
    const TYPE: &'static str = "hex";

    fn narrate(&self, _: Voice) -> String {
        format!("{} loses {} to {}", self.name.name(), self.damage, self.hex)
    }
}

/// An addition to blows.
#[derive(Clone, Deserialize, JsonSchema)]
struct Knack {
    more: Formula,
    #[serde(default)]
    less: i32,
}

impl Definition for Knack {
    const SECTION: &'static str = "knack";

    fn check(&self) -> Result<(), String> {
        if self.less < 0 { Err("`less` cannot be negative: use `more`".into()) } else { Ok(()) }
    }
}

/// A knack, by name or written out.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Trained(Named<Knack>);

fn apply_knack(mut trained: Rule<&Trained>) {
    trained.on(Moment::Harm, |Trained(knack), fight| {
        let more = fight.amount(knack.more) - Amount::from(knack.less);
        fight.set_damage(fight.damage() + more);
    });
}
