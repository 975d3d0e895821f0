//! One attack or saving throw, as an action.

use indexmap::{IndexMap, IndexSet};

use super::form::{Damage, Feature, Save, Usage};
use crate::base::Name;
use crate::import::keys::Keys;

pub(super) const ABILITIES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];

pub(super) const DAMAGE_TYPES: [&str; 13] = [
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
];

/// The library's conditions.
pub(super) const CONDITIONS: [&str; 12] = [
    "blinded",
    "charmed",
    "frightened",
    "grappled",
    "incapacitated",
    "paralyzed",
    "petrified",
    "poisoned",
    "prone",
    "restrained",
    "stunned",
    "unconscious",
];

/// To rank actions by: about how often a blow lands or a save fails, and the library's `area`.
const LANDS: f64 = 0.6;
const AREA: f64 = 2.0;

/// A sum such as `2d6 + 3`.
#[derive(Clone, Copy)]
pub(super) struct Dice {
    count: u8,
    sides: u8,
    bonus: i16,
}

impl Dice {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(' ', "");
        let Some((count, rest)) = text.split_once('d') else {
            return Some(Self { count: 0, sides: 1, bonus: text.parse().ok()? });
        };
        let (sides, bonus) = rest.find(['+', '-']).map_or((rest, "0"), |at| rest.split_at(at));
        let sides = sides.parse().ok().filter(|&sides| sides > 0)?;
        Some(Self { count: count.parse().ok()?, sides, bonus: bonus.parse().ok()? })
    }

    pub fn mean(self) -> f64 {
        f64::from(self.count) * (f64::from(self.sides) + 1.0) / 2.0 + f64::from(self.bonus)
    }

    pub fn formula(self, can_crit: bool) -> String {
        let Self { count, sides, bonus } = self;
        let dice =
            if can_crit { format!("crit({count}, {sides})") } else { format!("{count}d{sides}") };
        match bonus {
            _ if count == 0 => bonus.max(0).to_string(),
            0 => dice,
            1.. => format!("{dice} + {bonus}"),
            _ => format!("{dice} - {}", bonus.unsigned_abs()),
        }
    }
}

/// The type and the dice of some damage. Of several to choose from, it is the first.
fn typed(damage: &Damage) -> Option<(&'static str, Dice)> {
    let damage = damage.from.as_ref().map_or(Some(damage), |from| from.options.first())?;
    let name = damage.damage_type.as_ref()?.name.trim();
    let known = DAMAGE_TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
    Some((known, Dice::parse(damage.damage_dice.as_ref()?)?))
}

/// An action as it will be written.
#[derive(Clone, Default)]
pub(super) struct Deed {
    pub name: String,
    pub extends: Vec<String>,
    pub keys: Keys,
    /// About how much damage it deals.
    pub worth: f64,
    pub is_limited: bool,
}

impl Deed {
    /// Has it be usable only so often. `None` if the library has no such rule.
    pub fn limited(mut self, usage: Option<&Usage>) -> Option<Self> {
        let Some(usage) = usage else { return Some(self) };
        match (usage.r#type.as_str(), usage.min_value, usage.times) {
            ("recharge on roll", Some(least @ 4..=6), _) => {
                self.extends.push(format!("recharge_{least}"))
            }
            ("per day", _, Some(times)) => self.keys.set("uses", times),
            ("recharge after rest", ..) => self.keys.set("uses", 1),
            _ => return None,
        }
        Some(Self { is_limited: true, ..self })
    }

    pub fn written(&self) -> Keys {
        let mut keys = Keys::default();
        keys.text("name", &self.name);
        match &self.extends[..] {
            [only] => keys.text("extends", only),
            several => keys.names("extends", several),
        }
        keys.append(&self.keys);
        keys
    }
}

/// Writes one monster's actions, and keeps a list of what they lose.
#[derive(Default)]
pub(super) struct Scribe {
    /// The monster's stats of these names: those of the first attack and the first save that are written.
    pub to_hit: Option<i8>,
    pub dc: Option<u8>,
    pub has_magic_weapons: bool,
    pub left_out: IndexSet<Name>,
    pub ignored: IndexSet<Name>,
}

impl Scribe {
    /// `None` if its fields give it no damage. `desc` is its own, or that of what it is an option of.
    pub fn deed(&mut self, feature: &Feature, desc: &str) -> Option<Deed> {
        let desc = desc.to_lowercase();
        let (deed, does_more) = match (feature.attack_bonus, &feature.dc, &feature.damage[..]) {
            (Some(bonus), ..) if !feature.damage.is_empty() => {
                self.attack(bonus, &feature.damage, &desc)?
            }
            (_, Some(save), [damage, more @ ..]) => {
                let mut deed = self.save(save, damage, &desc)?;
                if desc.is_empty() || desc.contains("each ") {
                    deed.keys.text("targets", "area");
                    deed.worth *= AREA;
                }
                let afflicts = CONDITIONS.iter().any(|condition| desc.contains(condition));
                (deed, !more.is_empty() || afflicts && !feature.desc.is_empty())
            }
            _ => return None,
        };
        if does_more {
            self.left_out.insert(
                format!("part of {}", feature.name.split(" (").next().unwrap_or_default()).into(),
            );
        }
        Some(Deed { name: feature.name.clone(), ..deed })
    }

    /// An attack, and whether the prose gives it more than its fields do.
    fn attack(&mut self, bonus: i8, damage: &[Damage], desc: &str) -> Option<(Deed, bool)> {
        let on_a_hit =
            desc.split_once("hit:").map_or("", |it| it.1).replace(" if used with two hands", "");
        let (riders, parts): (Vec<_>, Vec<_>) = damage.iter().partition(|it| it.dc.is_some());
        // The data also lists damage that comes much later, such as a disease's.
        let told =
            if on_a_hit.is_empty() { parts.len() } else { 1 + on_a_hit.matches(" plus ").count() };
        let (mut deed, mut formulas) = (Deed::default(), IndexMap::<_, Vec<_>>::new());
        for part in parts.iter().take(told) {
            let (kind, dice) = typed(part)?;
            formulas.entry(kind).or_default().push(dice.formula(true));
            deed.worth += LANDS * dice.mean();
        }

        deed.extends.push(if desc.starts_with("ranged") { "ranged" } else { "attack" }.into());
        if desc.contains("spell attack") {
            deed.extends.push("spell".into());
        } else if self.has_magic_weapons {
            deed.keys.names("tags", &["...", "magical"]);
        }
        if *self.to_hit.get_or_insert(bonus) != bonus {
            deed.keys.text("hit", &format!("hits({bonus})"));
        }
        let mut table = Keys::default();
        formulas.iter().for_each(|(kind, parts)| table.formula(kind, &parts.join(" + ")));
        deed.keys.table("damage", &table);

        let rider = |it: &&Damage| self.save(it.dc.as_ref()?, it, desc);
        let riders: Vec<Deed> = riders.iter().map(rider).collect::<Option<_>>()?;
        deed.worth += LANDS * riders.iter().map(|rider| rider.worth).sum::<f64>();
        deed.keys.tables("on_hit", riders.iter().map(Deed::written));
        let goes_on = on_a_hit.trim().contains(". ")
            || riders.is_empty() && [" and ", " if "].iter().any(|word| on_a_hit.contains(word));
        Some((deed, goes_on || told != parts.len()))
    }

    fn save(&mut self, save: &Save, damage: &Damage, desc: &str) -> Option<Deed> {
        let ability = ABILITIES.iter().find(|it| it.eq_ignore_ascii_case(&save.dc_type.name))?;
        let (kind, dice) = typed(damage)?;
        let mut deed =
            Deed { name: kind.into(), extends: vec![format!("{ability}_save")], ..Deed::default() };
        // Where the field and the prose disagree, it is the field that is wrong.
        let halves = save.success_type.as_deref() == Some("half") || desc.contains("half as much");
        let mut values = Keys::default();
        values.formula("full", &dice.formula(false));
        if *self.dc.get_or_insert(save.dc_value) != save.dc_value {
            values.set("dc", save.dc_value);
        }
        deed.keys.text("type", kind);
        deed.keys.table("let", &values);
        if halves {
            deed.extends.push("for_half".into());
        } else {
            deed.keys.text("damage", "full");
        }
        if desc.contains("this magic") {
            deed.keys.names("tags", &["...", "magical"]);
        }
        deed.worth = dice.mean() * if halves { (1.0 + LANDS) / 2.0 } else { LANDS };
        Some(deed)
    }

    /// Notes a feature that has not been written.
    pub fn leave_out(&mut self, name: &str) {
        let plain = plain(name);
        let is_idle = plain.starts_with("keen ")
            || ["camouflage", "telepathy", " sense", " sight"]
                .iter()
                .any(|end| plain.ends_with(end))
            || IDLE.contains(&plain.as_str());
        if is_idle { &mut self.ignored } else { &mut self.left_out }.insert(name.into());
    }
}

/// A name in lower case, without what it has in parentheses.
pub(super) fn plain(name: &str) -> String {
    name.split('(').next().unwrap_or_default().trim().to_lowercase()
}

/// Features that do nothing in a fight without a map, surprise or weather.
const IDLE: [&str; 30] = [
    "aggressive",
    "amorphous",
    "amphibious",
    "beast of burden",
    "detect",
    "earth glide",
    "echolocation",
    "false appearance",
    "flyby",
    "hold breath",
    "ice walk",
    "illumination",
    "immutable form",
    "incorporeal movement",
    "inscrutable",
    "labyrinthine recall",
    "mimicry",
    "move",
    "rejuvenation",
    "running leap",
    "shapechanger",
    "siege monster",
    "spider climb",
    "standing leap",
    "swarm",
    "telepathic bond",
    "teleport",
    "tunneler",
    "water breathing",
    "web walker",
];
